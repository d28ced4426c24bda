"""Phrase scores on the scale that Gaussian units expect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from boltzlab.checks import Array

HUGE = 80  # a log beyond this is no measurement: toolkits write 99, 100 or more for "impossible"
MAX_DEVIATIONS = 6


@dataclass(eq=False)
class Scaling:
    """Gives each column of logs a mean of 0 and a spread of 1, and drops those that never vary.

    A huge value counts as the most extreme ordinary one, or it would flatten all the others.

    >>> logs = np.array([[-1, 5], [-3, 5], [-1, 5], [-np.inf, 5]])
    >>> Scaling.of(logs).apply(logs).ravel()
    array([ 1., -1.,  1., -1.])
    """

    low: Array  # each of these has an entry for every column
    high: Array
    mean: Array
    spread: Array  # 0 for a column that is dropped

    @classmethod
    def of(cls, logs: Array) -> Self:
        """Measure the columns of `logs`, (n_rules, n_columns)."""
        ordinary = np.abs(logs) < HUGE
        low = logs.min(axis=0, where=ordinary, initial=HUGE)
        high = logs.max(axis=0, where=ordinary, initial=-HUGE)
        logs, varies = logs.clip(low, high), high - low > 1e-6  # less than that is rounding
        if not varies.any():
            raise ValueError(
                "Every rule has the same scores, so there is nothing to learn. Use a larger table."
            )
        return cls(low, high, logs.mean(axis=0), logs.std(axis=0) * varies)

    def apply(self, logs: Array) -> Array:
        """(n_rules, n_columns) logs as (n_rules, n_varying_columns) inputs."""
        kept = self.spread > 0
        deviations = (logs.clip(self.low, self.high) - self.mean)[:, kept] / self.spread[kept]
        return deviations.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)
