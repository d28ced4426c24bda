"""Time what a student waits for: python benchmarks/waits.py

book/speed.md gives the method, and includes the table that this saves. To time only some lessons,
and save nothing, give their numbers: python benchmarks/waits.py 3-2 6-4
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbclient import NotebookClient
from timing import machine, publish, table, timed

import boltzlab as bl
from boltzlab.progress import progress

LESSONS = sorted(Path(__file__).parents[1].glob("nbs/[0-9]*/*.ipynb"))
BOLTZLAB = [sys.executable, "-c", "import sys, boltzlab.cli as c; sys.exit(c.main())"]

# These two run in the lesson's kernel. A lesson may reuse a name that a widget draws from, so each
# widget is moved as soon as it appears.
BEFORE = """
import time as _time
from boltzlab.widgets import live as _live

_redraws, _widget = [], _live.widget

def _timed_widget(panel, frame):
    widget, last = _widget(panel, frame), tuple(len(control.labels) - 1 for control in panel)
    middle = tuple(position // 2 for position in last)
    settings = (0,) * len(panel), middle, last
    times = []
    for positions in settings:
        start = _time.perf_counter()
        frame(positions)
        times.append(_time.perf_counter() - start)
    _redraws.append(times)
    return widget

_live.widget = _timed_widget
"""
AFTER = "print(_redraws)"


def lesson(path: Path) -> tuple[float, float, float]:
    """Seconds for a lesson with nothing compiled, its slowest widget and its slowest redraw."""
    notebook = nbformat.read(path, 4)
    first, last = map(nbformat.v4.new_code_cell, (BEFORE, AFTER))
    notebook.cells = [first, *notebook.cells, last]
    with TemporaryDirectory() as folder:
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
        seconds = timed(partial(client.execute, env=os.environ | {"NUMBA_CACHE_DIR": folder}))[0]
    redraws = np.array(json.loads(last.outputs[0].text))
    return seconds - redraws.sum(), np.median(redraws, axis=1).max(), redraws.max()


def process(command: list[str], lines: str = "") -> float:
    run = partial(subprocess.run, command, input=lines.encode(), check=True, capture_output=True)
    return float(np.median([timed(run)[0] for _ in range(3)]))


def commands(folder: Path) -> dict[str, float]:
    french, files = bl.data.french(), [str(folder / name) for name in "abcd"]
    for file, lines in zip(files, [*french.train, *french.dev], strict=True):
        Path(file).write_text("\n".join(lines), encoding="utf-8")
    model, rules = str(folder / "model"), str(folder / "rules")
    scores = np.random.default_rng(0).uniform(0.01, 1, (100_000, 4))
    np.savetxt(rules, scores, fmt="source ||| target ||| %g %g %g %g")
    train = ["--train", *files[:2], "--dev", *files[2:], "--out", model, "--force"]
    return {
        "`import boltzlab`": process([sys.executable, "-c", "import boltzlab"]),
        "`boltzlab --help`": process([*BOLTZLAB, "--help"]),
        "`boltzlab notebooks`": process([*BOLTZLAB, "notebooks", str(folder / "course")]),
        "`boltzlab mt train`, French": process([*BOLTZLAB, "mt", "train", *train]),
        "`boltzlab mt translate`, 250 lines": process(
            [*BOLTZLAB, "mt", "translate", model], "\n".join(french.test[0])
        ),
        "`boltzlab mt features`, 100,000 rules": process(
            [*BOLTZLAB, "mt", "features", rules, "--out", f"{rules}2", "--force"]
        ),
        "`boltzlab reproduce`, the list": process([*BOLTZLAB, "reproduce"]),
    }


def row(name: str, seconds: float, *redraws: float) -> dict[str, str]:
    widget, slowest = [f"{redraw:.2f} s" for redraw in redraws] or ["", ""]
    return {
        "Wait": name,
        "Time": f"{seconds:.{2 if seconds < 1 else 1}f} s",
        "Slowest widget": widget,
        "Slowest redraw": slowest,
    }


if __name__ == "__main__":
    hardware, wanted = machine("numpy", "numba", "matplotlib"), sys.argv[1:]
    paths = [path for path in LESSONS if not wanted or path.name[:3] in wanted]
    times = {path.name[:3].replace("-", "."): lesson(path) for path in progress(paths, "Lessons")}
    rows = [row(f"Lesson {number}", *found) for number, found in times.items()]
    if wanted:
        print(table(rows) if rows else f"No lesson is numbered {wanted}. Write them as 3-2.")
    else:
        rows.append(row(f"All {len(times)} lessons", sum(found[0] for found in times.values())))
        with TemporaryDirectory() as folder:
            rows += [row(*found) for found in commands(Path(folder)).items()]
        publish("waits.md", table(rows))
        publish("waits-machine.md", hardware)
