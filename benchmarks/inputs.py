"""Inputs of any size, and fitted models, for the jobs that calls.py times."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import boltzlab as bl
from boltzlab.checks import Array
from boltzlab.plot.style import image_tag

plt.switch_backend("agg")
Call = Callable[[], Any]
DIGITS, NEWS, FRENCH = bl.data.digits(binary=True), bl.data.newsgroups(), bl.data.french()
SEED: dict[str, Any] = {"random_state": 0}
SHORT: dict[str, Any] = {"layers": (100, 30), "rbm": bl.RBM(n_epochs=2), **SEED}


def coins(n_rows: int, n_units: int) -> Array:
    return bl.data.random_patterns(n_rows, n_units, 0)


def uniform(*shape: int) -> Array:
    return np.random.default_rng(0).random(shape)


def glass(n_units: int) -> bl.Network:
    return bl.maxcut.network(bl.maxcut.random_graph(n_units, 3 * n_units, 0))


def digits(n: int) -> Array:
    return np.resize(DIGITS.train, (n, 784))


def labels(n: int) -> Array:
    return np.resize(DIGITS.train_labels, n)


def holes(n: int) -> Array:
    return np.where(uniform(n, 19) < 0.3, np.nan, coins(n, 19))


def french(n: int) -> tuple[list[str], list[str]]:
    """Pairs from all over the corpus, so that a small sample's sentences are no shorter."""
    source, target = FRENCH.train
    picks = np.random.default_rng(0).permutation(len(source))[:n]
    return [source[i] for i in picks], [target[i] for i in picks]


def tokens(n: int) -> list[list[str]]:
    return [bl.mt.tokenise(line) for line in french(n)[1]]


def corpora(n: int) -> tuple[bl.mt.Corpus, bl.mt.Corpus]:
    source, target = (bl.mt.Corpus.of(map(bl.mt.tokenise, side)) for side in french(n))
    return source, target


def rbm(visible: Any = None, n_epochs: int = 2) -> bl.RBM:
    return bl.RBM(100, visible=visible, n_epochs=n_epochs, **SEED)


def machine_for(n_hidden: int, n_steps: int) -> bl.BoltzmannMachine:
    return bl.BoltzmannMachine(n_hidden, n_steps=n_steps, **SEED)


def long_documents(n_words: int) -> Array:
    return np.random.default_rng(0).multinomial(n_words, np.full(200, 1 / 200), 500)


def backprop(n: int) -> Call:
    network = bl.FeedForward.random((784, 100, 10), **SEED)
    return partial(bl.train, network, digits(n), np.eye(10)[labels(n)], 1, **SEED)


def word_features(n_pairs: int) -> Call:
    model = bl.text.WordFeatures(n_pairs=n_pairs, **SEED)
    return partial(model.fit, *bl.text.count_pairs(FRENCH.train[0], 200))


def partition(n_steps: int) -> Call:
    """A model remembers its ln Z, so each call makes a new one."""
    model = fitted("RBM")
    parts = model.weights_, model.visible_bias_, model.hidden_bias_
    return lambda: bl.RBM.from_weights(*parts, **SEED).log_partition(n_steps=n_steps)


def both_ways(n: int) -> tuple[bl.mt.Alignment, bl.mt.Alignment]:
    source, target = corpora(n)
    forward, backward = bl.mt.Model1(source, target), bl.mt.Model1(target, source)
    return forward.train().align(), backward.train().align()


def each(function: Callable[[Any], Any], items: Any) -> Call:
    return lambda: [function(item) for item in items]


def drawing(draw: Callable[..., Any], *arguments: Any) -> Call:
    """A figure's cost includes turning it into a picture."""
    return lambda: image_tag(draw(*arguments), "")


def round_trip(n_hidden: int) -> Call:
    model = bl.RBM.from_weights(uniform(784, n_hidden), uniform(784), uniform(n_hidden))

    def save_and_load() -> None:
        with TemporaryDirectory() as folder:
            bl.save(model, Path(folder, "model.npz"))
            bl.load(Path(folder, "model.npz"))

    return save_and_load


def method(name: str, *arguments: Any, **options: Any) -> Call:
    """A call such as "RBM.transform", on a model that is already fitted."""
    model, _, member = name.partition(".")
    return partial(getattr(fitted(model), member), *arguments, **options)


@cache
def fitted(name: str) -> Any:
    models = {
        "Hopfield": lambda: bl.Hopfield().fit(coins(20, 784)),
        "ModernHopfield": lambda: bl.ModernHopfield().fit(digits(500)),
        "machine": lambda: machine_for(2, 1).fit(coins(10, 19)),
        "RBM": lambda: rbm().fit(digits(1000)),
        "DBN": lambda: bl.DBN(**SHORT).fit(digits(500)),
        "classifier": lambda: bl.DBNClassifier(n_epochs=1, **SHORT).fit(digits(500), labels(500)),
        "dreamer": lambda: bl.DBNClassifier(fine_tuning="up-down", n_epochs=1, **SHORT).fit(
            digits(500), labels(500)
        ),
        "Autoencoder": lambda: bl.Autoencoder(n_epochs=1, **SHORT).fit(digits(500)),
        "FeedForward": lambda: bl.FeedForward.random((784, 100, 10), **SEED),
        "WordFeatures": lambda: word_features(3000)(),
        "LanguageModel": lambda: bl.mt.LanguageModel.of(corpora(2000)[1]),
        "DeepFeatures": lambda: bl.mt.DeepFeatures(**SEED).fit(uniform(3000, 4)),
        "Translator": lambda: bl.mt.Translator(**SEED).fit(*FRENCH.train),
    }
    return models[name]()
