"""Checks for assignment 4, in which an RBM learns from a table with blanks in it.

The right answers come from listing every state of both layers, which students may not do.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from boltzlab.checks import Array
from boltzlab.energy import exact
from boltzlab.homework.assignments.layers import EVEN_AND_ODD, even_and_odd, factors, states
from boltzlab.homework.cases import Case, question
from boltzlab.homework.chance import FALSE_ALARM, Distribution
from boltzlab.homework.targets import Between, Numbers

SIGN = "The sign is flipped. A more probable state should get a higher number."
TRANSPOSED = "A matrix seems to be transposed. W has a row a film, and a column a hidden unit."
PEEKED = "What V holds at a blank is being used. Those entries mean nothing: look at `known`."
DROPPED = "A blank seems to be left out, which is the same as calling it 0. It may be 0 or 1."
NO_BIAS = "The hidden biases are left out."
NO_Z = "These are not yet probabilities: Z is missing. A row of blanks should get ln 1."
NOT_KEPT = "The known entries are changed too. They should come back as they were."
AVERAGED = "The hidden states seem to be averaged before the logistic function. Average after it."
SWAPPED = "The two phases are swapped, which flips the sign. The data's phase is the positive one."
SUMMED = "This is a sum over the rows. It should be their mean."
NO_GUESS = "Blanks add nothing to the positive phase. Each should add what the model expects of it."
PRODUCT = "A blank's mean is multiplied by a hidden unit's mean, but the two are not independent."
LOOSE = "The known entries seem to be put back only at the end. Hold them at every step."
NO_TOSS = "The hidden units seem to pass down their probabilities. A sampler must toss them."
ONE_STEP = "The chain seems to take just one step, however many are asked for."
HELD = "The negative phase still holds the known entries. It must let every unit go."
UNFILLED = "The positive phase seems to take each blank as 0. Fill the blanks in first."

#: Films and hidden units. The square ones come first, where a transposed W raises no error.
SHAPES = [(2, 2), (3, 3), (3, 3), (2, 1), (3, 2), (2, 3), (5, 3)]
N_DRAWS = 4000
RESULTS = {"score": Between(-50, 0, shape=(2,)), "liking": Between(0, 1, shape=(2,))}


def data(rng: Generator) -> dict[str, Any]:
    """Opinions of 12 films, which depend on three tastes, and who reports which in two clubs."""
    pulls = rng.choice([-1, 0, 1], (3, 12), p=[0.3, 0.4, 0.3]) * rng.uniform(1.5, 3.5, (3, 12))
    appeal = rng.uniform(-0.8, 0.8, 12) + rng.choice([-1, 1], (1500, 3)) @ pulls
    members, panel = np.split(1.0 * (rng.random(appeal.shape) < expit(appeal)), [500])
    by_lot, by_choice = (rng.random(members.shape) < p for p in (0.5, 0.2 + 0.6 * members))
    lot, choice = ((members * known, known) for known in (by_lot, by_choice))
    start = rng.normal(0, 0.5, (12, 4)), np.zeros(12), np.zeros(4)
    for array in *lot, *choice, panel, *start:
        array.flags.writeable = False  # or one run's += would silently spoil the next
    return {"lot": lot, "choice": choice, "panel": panel, "start": start}


@question()
def log_shares(rng: Generator) -> Iterator[Case]:
    for given in _tables(rng):
        V, known, W, b, c = given.values()
        right = np.log(_shares(**given).sum(axis=1))
        slips = {
            PEEKED: (V, known | True, W, b, c),
            DROPPED: (V * known, known | True, W, b, c),
            NO_BIAS: (V, known, W, b, 0 * c),
        } | ({TRANSPOSED: (V, known, W.T, b, c)} if len(b) == len(c) else {})
        mistakes = {hint: np.log(_shares(*slip).sum(axis=1)) for hint, slip in slips.items()}
        yield Case(given, right, {SIGN: -right, **mistakes})
    # Too wide to list, but ten copies of the last case, so each share is a tenth power.
    wide = np.tile(V, 10), np.tile(known, 10), np.tile(W, (10, 1)), np.tile(b, 10), 10 * c
    yield Case(dict(zip(given, wide, strict=True)), 10 * right)


@question()
def log_likelihoods(rng: Generator) -> Iterator[Case]:
    for given in _tables(rng):
        totals = np.log(_shares(**given).sum(axis=(1, 2)))
        right = totals - np.log(factors(given["W"], given["b"], given["c"]).sum())
        yield Case(given, right, {SIGN: -right, NO_Z: totals})


@question()
def recommend(rng: Generator) -> Iterator[Case]:
    for given in _tables(rng):
        V, known, W, b, c = given.values()
        v, h, p = states(len(b)), states(len(c)), _posterior(**given)
        tastes, as_zeros = p.sum(axis=1), _posterior(V * known, known | True, W, b, c).sum(axis=1)
        down = _down(W, b, c) @ v
        guesses = {AVERAGED: expit(b + tastes @ h @ W.T), DROPPED: as_zeros @ down}
        if len(b) == len(c):
            guesses[TRANSPOSED] = tastes @ _down(W.T, b, c) @ v
        mistakes = {hint: np.where(known, V, guess) for hint, guess in guesses.items()}
        yield Case(given, p.sum(axis=2) @ v, {NOT_KEPT: tastes @ down, **mistakes})


@question()
def exact_gradient(rng: Generator) -> Iterator[Case]:
    for given in _tables(rng):
        V, known, W, b, c = given.values()
        v, h, p = states(len(b)), states(len(c)), _posterior(**given)
        free = _posterior(V, known & False, W, b, c)
        dW, db, dc = _moments((p - free).mean(axis=0))
        apart = p.sum(axis=2, keepdims=True) * p.sum(axis=1, keepdims=True)
        zeros = _agrees(V * known, known | True)[:, :, None] * p.sum(axis=1, keepdims=True)
        mistakes = {
            SWAPPED: (-dW, -db, -dc),
            TRANSPOSED: (dW.T, db, dc),
            SUMMED: _moments((p - free).sum(axis=0)),
            PRODUCT: (v.T @ (apart - free).mean(axis=0) @ h, db, dc),
            NO_GUESS: _moments((zeros - free).mean(axis=0)),
        }
        yield Case(given, (dW, db, dc), mistakes)


@question()
def fill_in(rng: Generator) -> Iterator[Case]:
    for V, known, W, b, c, n_steps in _chains(rng):
        step, start = _step(W, b, c), V * known
        free = _ends(start, known & False, step, n_steps)
        ends = {
            NOT_KEPT: free,
            LOOSE: np.einsum("ru,ruv->rv", free, _restoring(V, known)),
            PEEKED: _ends(V, known, step, n_steps),
            NO_TOSS: _ends(start, known, _untossed(W, b, c), n_steps),
            ONE_STEP: _ends(start, known, step, 1),
        }
        if len(b) == len(c):
            ends[TRANSPOSED] = _ends(start, known, _down(W.T, c, b) @ _down(W.T, b, c), n_steps)
        right, *wrong = (
            tuple(Distribution(p, N_DRAWS // 2) for p in pair)
            for pair in (_ends(start, known, step, n_steps), *ends.values())
        )
        given = _repeated(V, known, W, b, c) | {"n_steps": n_steps, "rng": rng}
        read = partial(even_and_odd, (N_DRAWS, len(b)))
        yield Case(given, right, dict(zip(ends, wrong, strict=True)), read, note=EVEN_AND_ODD)


@question()
def cd_gradient(rng: Generator) -> Iterator[Case]:
    for V, known, W, b, c, k in _chains(rng):
        step, up = _step(W, b, c), _down(W.T, c, b)
        filled, zeros = _ends(V * known, known, step, k), 1.0 * _agrees(V * known, known | True)
        away = np.linalg.matrix_power(step, k)
        right, held, unfilled = (
            _moments(drift.mean(axis=0)[:, None] * up)
            for drift in (
                filled - filled @ away,
                filled - _ends(V * known, known, step, 2 * k),
                zeros - zeros @ away,
            )
        )
        # Each row adds a number between -1 and 1, so Hoeffding's inequality gives a safe margin.
        margin = np.sqrt(2 * np.log(2 * sum(map(np.size, right)) / FALSE_ALARM) / N_DRAWS)
        mistakes = {
            SWAPPED: _near(right, margin, times=-1),
            TRANSPOSED: _near((right[0].T, *right[1:]), margin),
            HELD: _near(held, margin),
            UNFILLED: _near(unfilled, margin),
            SUMMED: _near(right, margin, times=N_DRAWS),
        }
        given = _repeated(V, known, W, b, c) | {"k": k, "rng": rng}
        note = f"(Expected is the estimate's exact mean. Yours may differ by {margin:.2f}.)"
        yield Case(given, _near(right, margin), mistakes, note=note)


@question(hidden=True)
def lot_results(rng: Generator) -> Iterator[Case]:
    yield Case(None, RESULTS)


@question(hidden=True)
def choice_results(rng: Generator) -> Iterator[Case]:
    yield Case(None, RESULTS)


def _tables(rng: Generator) -> Iterator[dict[str, Array]]:
    """Small RBMs with rows to go with them. The last table has a full row and an empty one."""
    for n_rows, (n, m) in enumerate(SHAPES, start=2):
        known = rng.permuted(np.arange(n) < rng.integers(1, n, (n_rows, 1)), axis=1)
        if (n, m) == SHAPES[-1]:
            known[-2:] = [[True], [False]]
        W, b, c = (rng.uniform(-2, 2, size).round(1) for size in ((n, m), n, m))
        yield {"V": 1.0 * rng.integers(2, size=known.shape), "known": known, "W": W, "b": b, "c": c}


def _chains(rng: Generator) -> Iterator[tuple[Any, ...]]:
    """Two rows, an RBM and a number of steps. The fixed case tells the mistakes apart."""
    for n, m, n_steps in (2, 2, 1), (3, 3, 3), (3, 2, 2):
        V, known = 1.0 * rng.integers(2, size=(2, n)), np.eye(n, dtype=bool)[:2]
        W = 1.0 * rng.integers(-6, 7, (n, m))
        b, c = -W.sum(axis=1) / 2, -W.sum(axis=0) / 2
        if n == m == 3:
            V = np.array([[0.0, 1, 0], [0, 1, 1]])
            W = np.array([[8.0, -6, -3], [-3, 5, 6], [-3, -9, 3]])
            b, c = np.array([[4.0, -5, 3], [2, -2, 1]])
        yield V, known, W, b, c, n_steps


def _repeated(V: Array, known: Array, W: Array, b: Array, c: Array) -> dict[str, Any]:
    V, known = (np.tile(rows, (N_DRAWS // 2, 1)) for rows in (V, known))
    return {"V": V, "known": known, "W": W, "b": b, "c": c}


def _near(parts: tuple[Array, ...], margin: float, times: float = 1) -> tuple[Numbers, ...]:
    return tuple(Numbers(times * part, abs(times) * margin) for part in parts)


def _agrees(V: Array, known: Array) -> Array:
    """For each row, which visible states fit what is known of it."""
    return ((states(V.shape[1]) == V[:, None]) | ~known[:, None]).all(axis=2)


def _shares(V: Array, known: Array, W: Array, b: Array, c: Array) -> Array:
    return _agrees(V, known)[:, :, None] * factors(W, b, c)


def _posterior(V: Array, known: Array, W: Array, b: Array, c: Array) -> Array:
    shares = _shares(V, known, W, b, c)
    return shares / shares.sum(axis=(1, 2), keepdims=True)


def _moments(table: Array) -> tuple[Array, Array, Array]:
    """The sums of v h, v and h, weighted by a table laid out as `factors` is."""
    v, h = (states(size.bit_length() - 1) for size in table.shape)
    return v.T @ table @ h, table.sum(axis=1) @ v, table.sum(axis=0) @ h


def _down(W: Array, b: Array, c: Array) -> Array:
    """The chance of each visible state, given each hidden one. Turn the RBM over to go up."""
    table = factors(W, b, c)
    return (table / table.sum(axis=0)).T


def _step(W: Array, b: Array, c: Array) -> Array:
    return _down(W.T, c, b) @ _down(W, b, c)


def _untossed(W: Array, b: Array, c: Array) -> Array:
    on = expit(b + _down(W.T, c, b) @ states(len(c)) @ W.T)[:, None]
    return np.where(states(len(b)), on, 1 - on).prod(axis=2)


def _restoring(V: Array, known: Array) -> Array:
    """For each row, the matrix that sends a state to the one with the known entries put back."""
    v = states(V.shape[1])
    return np.eye(len(v))[exact.index(np.where(known[:, None], V[:, None], v))]


def _ends(start: Array, known: Array, step: Array, n_steps: int) -> Array:
    """For each row, the exact distribution of a chain that holds the known entries."""
    moves = np.linalg.matrix_power(step @ _restoring(start, known), n_steps)
    return moves[np.arange(len(start)), exact.index(start)]
