"""Checks for assignment 5, in which a recogniser learns to diagnose a deep belief network.

The right answers come from listing every state, and the right gradients from nudges.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from boltzlab.checks import Array
from boltzlab.energy import exact
from boltzlab.homework.assignments.layers import EVEN_AND_ODD, even_and_odd, factors, states
from boltzlab.homework.cases import Case, question
from boltzlab.homework.chance import Distribution
from boltzlab.homework.targets import Between, as_numbers, as_parts

SIGN = "The sign is flipped. Here a higher number is better, and gradients point uphill."
TURNED_W = "W seems to be transposed. It has a row for each alarm, and a column for each fault."
TURNED_U = "U seems to be transposed. It has a row for each fault, and a column for each top unit."
TURNED_S = "S seems to be transposed. The deltas must cross it from the outputs to the middle."
NO_Z = "The prior does not add up to 1: the top RBM's Z is missing."
UNDIRECTED = "Given the faults, the alarms' probabilities do not add up to 1. W is not in an RBM."
NO_TOP = "The top units have no effect on the faults. They must be summed out, and not left off."
COINS = "Each fault is drawn by itself, at the right rate. But the prior makes some come together."
APART = "The alarms are not those of the faults in the same row."
EXCHANGED = "The two arrays seem to be the wrong way round. Return the alarms first."
SUMMED = "This is a sum over the rows. It should be their mean."
LOGISTIC = "The middle units have been given the slope of the logistic function. They use tanh."
NO_SLOPE = "The deltas seem to reach the middle units' inputs without meeting the slope of tanh."
NO_LOG_Q = "The term in ln Q is left out. Without it, nothing rewards Q for being unsure."
BY_CHANCES = "This is the gradient with respect to the probabilities q. It should be for z."
SLEEP = "This is what sleep does on average. It does not climb the bound."
NO_BASELINE = "No baseline has been taken off the rewards."
OWN_REWARD = "A guess's own reward seems to be in its baseline. Use only the other guesses."
UNWEIGHTED = "The choice is distributed as one guess is, so the weights have no effect."
TRUTH_ONLY = "The weights seem to be P(v, h) alone. They must allow for how often Q proposes h."
HEAVIEST = "The heaviest guess always wins. Each should win in proportion to its weight."
LIGHTEST = "The weights are upside down: the sign of their logarithm is flipped."

N_DRAWS = 3000


def data(rng: Generator) -> dict[str, Any]:
    """Two plants with the same 12 alarms and three pairs of twin faults, but different weather."""
    W = np.zeros((12, 6))
    for pair in range(3):
        W[4 * pair : 4 * pair + 3, 2 * pair : 2 * pair + 2] = rng.uniform(6, 8, (3, 2))
        W[4 * pair + 3, [2 * pair, (2 * pair + 3) % 6]] = rng.uniform(2, 3, 2)
    b, c = rng.uniform(-4, -3, 12), rng.uniform(-2.8, -2.2, 6)
    U = np.eye(2)[[0, 1, 0, 1, 0, 1]] * rng.uniform(1.5, 2.5, (6, 2))
    other_top = np.eye(2)[[0, 1, 1, 0, 0, 1]] * rng.uniform(4, 5, (6, 2)), c - 1, np.full(2, -5.0)
    plant = W, b, U, c, np.full(2, -2.0)

    def nights(n_nights: int, *dbn: Array) -> tuple[Array, Array]:
        joint = _joint(*dbn)
        v, h = np.divmod(rng.choice(joint.size, n_nights, p=joint.ravel()), joint.shape[1])
        return states(12)[v], states(6)[h]

    A, S = rng.normal(0, 0.5, (12, 8)), np.zeros((8, 6))
    return {
        "plant": plant,
        "practice": nights(500, *plant),
        "exam": nights(500, *plant),
        "start": (np.zeros((12, 6)), np.full(6, -1.5), A, np.zeros(8), S),
        "other_alarms": nights(600, W, b, *other_top)[0],
    }


@question()
def log_joints(rng: Generator) -> Iterator[Case]:
    # The square ones come first, where a transposed matrix raises no error.
    for sizes in (2, 2, 2), (3, 3, 3), (1, 2, 1), (4, 3, 2), (2, 3, 4):
        W, b, U, c, d = plant = _plant(rng, *sizes)
        V = 1.0 * rng.integers(2, size=(sizes[0] + 1, sizes[0]))
        tables = {NO_TOP: _joint(W, b, 0 * U, c, d)}
        tables[NO_Z] = _joint(*plant) * factors(U, c, d).sum()
        tables[UNDIRECTED] = _joint(*plant) * factors(W, b, 0 * c).sum(axis=0)
        if len(set(sizes)) == 1:
            tables |= {TURNED_W: _joint(W.T, b, U, c, d), TURNED_U: _joint(W, b, U.T, c, d)}
        rows = exact.index(V)
        right = np.log(_joint(*plant)[rows])
        mistakes = {hint: np.log(table[rows]) for hint, table in tables.items()}
        given = {"V": V, **dict(zip("WbUcd", plant, strict=True))}
        yield Case(given, right, {SIGN: -right, **mistakes})


@question()
def simulate(rng: Generator) -> Iterator[Case]:
    note = "(An outcome is a night's alarms followed by its faults.)"
    # Strong and lopsided, so that each mistake shows.
    W, U = np.array([[[5.0, -4], [1, 4]], [[6, 0], [5, -3]]])
    trap = W, np.array([-1.0, -3]), U, np.array([-3.0, -2]), np.array([-6.0, 0])
    for plant, n_nights in (trap, N_DRAWS), (_plant(rng, 3, 2, 1), N_DRAWS // 2):
        W, b, U, c, d = plant
        joint = _joint(*plant)
        prior = joint.sum(axis=0)
        rates = prior @ states(len(c))
        tables = {
            COINS: joint / prior * np.exp(_log_Q(np.log(rates / (1 - rates)))),
            APART: np.outer(joint.sum(axis=1), prior),
            NO_TOP: _joint(W, b, 0 * U, c, d),
        }
        if plant is trap:
            tables |= {TURNED_W: _joint(W.T, b, U, c, d), TURNED_U: _joint(W, b, U.T, c, d)}
            tables[EXCHANGED] = joint.T
        right, *wrong = (Distribution(p.ravel(), n_nights) for p in (joint, *tables.values()))
        given = {"n_nights": n_nights, **dict(zip("WbUcd", plant, strict=True)), "rng": rng}
        read = partial(_side_by_side, n_nights, W.shape)
        yield Case(given, right, dict(zip(tables, wrong, strict=True)), read, note=note)


@question()
def backward(rng: Generator) -> Iterator[Case]:
    for n_rows, n, middle, m in (1, 2, 2, 2), (2, 3, 2, 2), (3, 4, 3, 2):
        net = tuple(_some(rng, size) / 2 for size in ((n, m), m, (n, middle), middle, (middle, m)))
        V, deltas = 1.0 * rng.integers(2, size=(n_rows, n)), _some(rng, (n_rows, m))
        V[0, 0] = 1
        right = _through(V, net, deltas)
        lower = {
            LOGISTIC: _through(V, net, deltas, lambda x: np.log(np.cosh(x)) + np.tanh(x) - x),
            NO_SLOPE: _through(V, net, deltas, lambda x: x),
        }
        if middle == m:
            lower[TURNED_S] = _through(V, (*net[:4], net[4].T), deltas)
        mistakes = {
            SIGN: tuple(-part for part in right),
            SUMMED: tuple(n_rows * part for part in right),
            **{hint: (*right[:2], *parts[2:4], right[4]) for hint, parts in lower.items()},
        }
        yield Case({"V": V, "net": net, "deltas": deltas}, right, mistakes)


@question()
def bound_deltas(rng: Generator) -> Iterator[Case]:
    for n_rows, m in (1, 1), (1, 2), (2, 2), (3, 2), (2, 4):
        z, table = _some(rng, (n_rows, m)), 2 * _some(rng, (n_rows, 2**m)) - 5
        right = _slopes(partial(_bound, table, 1), z)
        mistakes = {
            SIGN: -right,
            NO_LOG_Q: _slopes(partial(_bound, table, 0), z),
            BY_CHANCES: right / (expit(z) * expit(-z)),
            SLEEP: softmax(table, axis=1) @ states(m) - expit(z),
        }
        yield Case({"z": z, "table": table}, right, mistakes)


@question()
def sampled_deltas(rng: Generator) -> Iterator[Case]:
    for n_rows, k, m in (1, 2, 1), (1, 3, 2), (2, 2, 2), (3, 4, 2), (2, 3, 4):
        z, guesses = _some(rng, (n_rows, m)), 1.0 * rng.integers(2, size=(n_rows, k, m))
        guesses[0, 1] = 1 - guesses[0, 0]
        which = np.arange(n_rows)[:, None], exact.index(guesses)
        truths = (2 * _some(rng, (n_rows, 2**m)) - 5)[which]
        rewards, less_others = truths - _log_Q(z)[which], (k * np.eye(k) - 1) / (k - 1)
        right, bare, no_log_Q = (
            _slopes(partial(_favour, which, pushes), z)
            for pushes in (rewards @ less_others, rewards, truths @ less_others)
        )
        mistakes = {
            SIGN: -right,
            NO_BASELINE: bare,
            OWN_REWARD: right * (k - 1) / k,
            NO_LOG_Q: no_log_Q,
        }
        yield Case({"z": z, "guesses": guesses, "truths": truths}, right, mistakes)


@question()
def second_opinion(rng: Generator) -> Iterator[Case]:
    trap = np.array([[1.5], [-1]]), np.array([[-1, -1.5], [-3, -1.2]])
    for z, table, k in (
        (*trap, 4),
        (_some(rng, (2, 2)) / 2, _some(rng, (2, 4)) - 3, 1),
        (_some(rng, (2, 3)) / 2, _some(rng, (2, 8)) - 1000, 2),
    ):
        log_Q = _log_Q(z)
        ratio = table - log_Q
        weights = {UNWEIGHTED: 0 * ratio, TRUTH_ONLY: table, HEAVIEST: 1e6 * ratio}
        weights[LIGHTEST] = -ratio
        right, *wrong = (
            tuple(Distribution(_winners(log_Q[i], logs[i], k), N_DRAWS // 2) for i in (0, 1))
            for logs in (ratio, *weights.values())
        )
        z, table = (np.tile(rows, (N_DRAWS // 2, 1)) for rows in (z, table))
        given = {"z": z, "table": table, "n_guesses": k, "rng": rng}
        read = partial(even_and_odd, z.shape)
        yield Case(given, right, dict(zip(weights, wrong, strict=True)), read, note=EVEN_AND_ODD)


@question(hidden=True)
def gaps(rng: Generator) -> Iterator[Case]:
    yield Case(None, Between(0, np.inf, shape=(4,)))


@question(hidden=True)
def surprises(rng: Generator) -> Iterator[Case]:
    yield Case(None, Between(0, np.inf, shape=(4,)))


def _some(rng: Generator, size: Any) -> Array:
    return rng.uniform(-2, 2, size).round(1)


def _plant(rng: Generator, n: int, m: int, top: int) -> tuple[Array, ...]:
    return tuple(_some(rng, size) for size in ((n, m), n, (m, top), m, top))


def _joint(W: Array, b: Array, U: Array, c: Array, d: Array) -> Array:
    """P(v, h), with a row for each state of the alarms and a column for each of the faults."""
    painter, prior = factors(W, b, c), factors(U, c, d).sum(axis=1)
    return painter / painter.sum(axis=0) * prior / prior.sum()


def _log_Q(z: Array) -> Array:
    odds = np.exp(z @ states(z.shape[-1]).T)
    return np.log(odds / odds.sum(axis=-1, keepdims=True))


def _slopes(function: Callable[[Array], Array], x: Array) -> Array:
    """The gradient at `x`, by nudges, of a function that takes a stack of such arrays."""
    nudges = 1e-5 * np.eye(x.size).reshape(-1, *x.shape)
    return (function(x + nudges) - function(x - nudges)).reshape(x.shape) / 2e-5


def _bound(table: Array, doubt: float, z: Array) -> Array:
    return np.sum(np.exp(_log_Q(z)) * (table - doubt * _log_Q(z)), axis=(1, 2))


def _favour(which: tuple[Array, Array], pushes: Array, z: Array) -> Array:
    """ln Q of the guesses, each weighted by a push that is held fixed."""
    return (pushes * _log_Q(z)[:, which[0], which[1]]).mean(axis=2).sum(axis=1)


def _through(
    V: Array, net: tuple[Array, ...], deltas: Array, squash: Callable = np.tanh
) -> tuple[Array, ...]:
    """The gradient of the mean of deltas . z. Another `squash` gives the middle another slope."""
    cuts = np.cumsum([part.size for part in net])[:-1]

    def unpacked(flat: Array, *stack: int) -> list[Array]:
        pieces = zip(np.split(flat, cuts, axis=-1), net, strict=True)
        return [piece.reshape(*stack, *part.shape) for piece, part in pieces]

    def agreement(flat: Array) -> Array:
        R, r, A, a, S = unpacked(flat, len(flat))
        z = r[:, None] + V @ R + squash(a[:, None] + V @ A) @ S
        return np.sum(deltas * z, axis=(1, 2)) / len(V)

    return tuple(unpacked(_slopes(agreement, np.concatenate(net, axis=None))))


def _winners(log_Q: Array, log_weights: Array, k: int) -> Array:
    """The chance that each pattern is chosen, over every list of k guesses."""
    lists = np.array(list(product(range(len(log_Q)), repeat=k)))
    chances = np.exp(log_Q[lists].sum(axis=1, keepdims=True)) * softmax(log_weights[lists], axis=1)
    return np.bincount(lists.ravel(), chances.ravel())


def _side_by_side(n_nights: int, sizes: tuple[int, ...], got: Any) -> Array:
    parts = zip(as_parts(got, 2), sizes, strict=True)
    return np.hstack([as_numbers(part, (n_nights, size), binary=True) for part, size in parts])
