import gc
import re
import weakref

import matplotlib.pyplot as plt
import numpy as np
import pytest

import boltzlab as bl


@pytest.fixture
def shown(monkeypatch):
    displayed = []
    monkeypatch.setattr("boltzlab.widgets.explore.display", displayed.append)
    return displayed


@pytest.fixture
def in_book(monkeypatch):
    monkeypatch.setenv("BOLTZLAB_BOOK", "1")


def line(slope=2, colour="red"):
    """A straight line."""
    fig, ax = bl.plot.figure(height=1)
    ax.plot([0, 1], [0, 1 / slope], color=colour)
    return fig


def test_live_controls_start_at_the_defaults_and_redraw(shown):
    bl.explore(line, slope=np.array([1.0, 2.0, 4.0]), colour={"hot": "red", "cold": "blue"})
    slider, menu, picture = shown[0].children
    assert 'alt="A straight line. Shown for slope = 2, colour = hot."' in picture.value
    first = picture.value
    slider.index, menu.index = 2, 1
    assert "slope = 4, colour = cold" in picture.value
    assert picture.value.split("src=")[1] != first.split("src=")[1]
    assert plt.get_fignums() == []


def test_a_live_error_is_raised_at_first_and_shown_later(shown):
    with pytest.raises(ZeroDivisionError):
        bl.explore(line, slope=[0, 1])
    bl.explore(line, slope=[1, 0])
    slider, picture = shown[0].children
    slider.index = 1
    assert "ZeroDivisionError" in picture.value and "<img" not in picture.value
    slider.index = 0
    assert "<img" in picture.value and plt.get_fignums() == []


def test_the_book_gets_a_picture_for_each_setting(shown, in_book):
    bl.explore(line, slope=bl.Play(range(1, 4)), colour=["red", "blue"])
    page = shown[0].data
    assert re.findall(r'<template data-at="(.*?)"', page) == [
        "0,0",
        "0,1",
        "1,0",
        "1,1",
        "2,0",
        "2,1",
    ]
    assert len(set(re.findall(r'src="(.*?)"', page))) == 6
    assert page.count('type="range"') == page.count("<select>") == page.count("<button") == 1


def test_labels_stay_text_in_the_book(shown, in_book):
    labels = {'<b>"bold"</b>': 1, "a & b": 2}
    bl.explore(line, slope=bl.Play(labels), colour={"</select><b>": "red", "plain": "blue"})
    assert "<b>" not in shown[0].data and "&lt;b&gt;" in shown[0].data


def test_too_many_pictures_are_refused_before_any_is_drawn(in_book):
    with pytest.raises(ValueError, match="900 pictures.*fewer values"):
        bl.explore(lambda a, b: 1 / 0, a=range(30), b=range(30))


@pytest.mark.parametrize(
    "draw, controls, message",
    [
        (line, {}, "function and its controls"),
        (line, {"slope": 3}, "two or more values"),
        (line, {"colour": "red"}, "two or more values"),
        (line, {"slop": [1, 2]}, "slop"),
        (lambda size: None, {"size": [1, 2]}, "return fig"),
    ],
)
def test_slips_are_explained(draw, controls, message):
    with pytest.raises(ValueError, match=message):
        bl.explore(draw, **controls)


def test_a_drawn_figure_is_freed_without_a_full_collection(shown):
    figures = []

    def draw(slope):
        fig = line(slope)
        figures.append(weakref.ref(fig))
        return fig

    bl.explore(draw, slope=[1, 0])
    gc.collect(1)
    assert figures[0]() is None
    shown[0].children[0].index = 1  # this one fails
    assert gc.isenabled()
