"""Targets for random answers, judged by their distribution and not by their random stream.

The first axis of an answer counts independent draws.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import bdtr, bdtrc, stdtr

from boltzlab.checks import Array
from boltzlab.energy import exact
from boltzlab.homework.targets import Target, as_numbers
from boltzlab.homework.verdicts import Wrong, shown

#: The chance that a right answer misses one target. A check of ten cases then wrongly fails
#: at most once in a million runs.
FALSE_ALARM = 1e-7

UNLIKELY = "The draws are too far from the right distribution for chance to explain it."


@dataclass
class Distribution(Target):
    """`n_draws` states, with `probabilities` in the order of `exact.states`.

    With `states=False`, each draw is instead the number of an outcome, counting from 0.

    >>> draws = np.random.default_rng(0).integers(2, size=(1000, 2))
    >>> [Distribution(p, 1000).accepts(draws) for p in ([0.25] * 4, [0.4, 0.1, 0.1, 0.4])]
    [True, False]
    """

    probabilities: Any
    n_draws: int
    states: bool = True

    def check(self, got: Any) -> None:
        n = len(self.probabilities)
        if self.states:
            outcomes = exact.index(as_numbers(got, (self.n_draws, n.bit_length() - 1), binary=True))
        else:
            outcomes = as_numbers(got, (self.n_draws,))
            if not np.isin(outcomes, range(n)).all():
                raise Wrong(f"Each draw should be a whole number from 0 to {n - 1}.")
        counts = np.bincount(outcomes.astype(int), minlength=n)
        _binomial(counts, self.n_draws, self.probabilities, "each outcome, in counting order")


@dataclass
class Rates(Target):
    """`n_draws` arrays of 0 and 1, each entry on with its own probability.

    The answer is (n_draws, ...), where `probabilities` has the shape of one draw. This cannot see
    whether entries depend on each other, as `Distribution` can.

    >>> draws = np.random.default_rng(0).random((1000, 2)) < [0.1, 0.8]
    >>> [Rates(p, 1000).accepts(draws) for p in ([0.1, 0.8], [0.1, 0.6])]
    [True, False]
    """

    probabilities: Any
    n_draws: int

    def check(self, got: Any) -> None:
        draws = as_numbers(got, (self.n_draws, *np.shape(self.probabilities)), binary=True)
        _binomial(draws.sum(axis=0).astype(int), self.n_draws, self.probabilities, "1s")


@dataclass
class Mean(Target):
    r"""`n_draws` arrays whose mean is `values`, by a t-test on each entry.

    The answer is (n_draws, ...), and $t = |\bar x - \mu| / (s / \sqrt n)$ along its first axis.
    The test needs the mean to be nearly Gaussian: use hundreds of draws, and no rare events.
    It allows one standard error more than theory asks, for the skew that is left.

    >>> draws = np.random.default_rng(0).normal([0, 3], size=(1000, 2))
    >>> [Mean(values, 1000).accepts(draws) for values in ([0, 3], [0, 3.5])]
    [True, False]
    """

    values: Any
    n_draws: int

    def check(self, got: Any) -> None:
        values = np.asarray(self.values, dtype=float)
        draws = as_numbers(got, (self.n_draws, *values.shape))
        with np.errstate(all="ignore"):
            mean, error = draws.mean(axis=0), draws.std(axis=0, ddof=1) / np.sqrt(self.n_draws)
            tails = stdtr(self.n_draws - 1, 1 - abs(mean - values) / (error + 1e-6))
        if not (tails >= FALSE_ALARM / (2 * values.size)).all():
            raise Wrong(UNLIKELY, f"{shown('expected mean', values)}\n{shown('yours', mean)}")


def _binomial(counts: Array, n_draws: int, probabilities: Any, what: str) -> None:
    """An exact two-sided test of each count. They share the false alarms between them."""
    p = np.clip(probabilities, 0, 1)
    tails = np.minimum(bdtr(counts, n_draws, p), bdtrc(counts - 1, n_draws, p))
    if tails.min() < FALSE_ALARM / (2 * tails.size):
        shares = shown("expected", p.round(3)), shown("yours", (counts / n_draws).round(3))
        raise Wrong(UNLIKELY, "\n".join([f"the share of {what}:", *shares]))
