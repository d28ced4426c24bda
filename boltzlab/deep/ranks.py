"""Any column of numbers as a probability, which is what a binary unit takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils import gen_batches

from boltzlab.checks import Array

LEVELS = np.linspace(0, 1, 33)


@dataclass(eq=False)
class Ranks:
    """Spreads the distinct values of each column evenly from 0 to 1, in order.

    Neither a column's scale nor an outlier matters, and bits and grey levels hardly change.

    >>> X = np.array([[0, 1.0], [1, 2.0], [0, 1e9]])
    >>> Ranks.of(X).encode(X)
    array([[0. , 0. ],
           [1. , 0.5],
           [0. , 1. ]], dtype=float32)
    """

    knots: Array  # (n_columns, len(LEVELS)): the value that stands at each level

    @classmethod
    def of(cls, X: Array) -> Self:
        """The scale that the columns of `X` set."""
        return cls(np.array([np.quantile(np.unique(column), LEVELS) for column in X.T]))

    def encode(self, X: Array) -> Array:
        """Levels, with 0 for a constant column. Values beyond those first seen give 0 or 1."""
        levels = np.zeros(X.shape, np.float32)
        varying = np.flatnonzero(self.knots[:, 0] < self.knots[:, -1])
        for rows in gen_batches(len(X), 1000):  # down a whole column, every step misses the cache
            for i in varying:
                levels[rows, i] = np.interp(X[rows, i], self.knots[i], LEVELS)
        return levels

    def decode(self, levels: Array) -> Array:
        """The values at these levels. Columns run along the last axis."""
        columns = [np.interp(levels[..., i], LEVELS, knots) for i, knots in enumerate(self.knots)]
        return np.stack(columns, axis=-1)
