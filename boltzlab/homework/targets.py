"""What an answer should be. Each target's `check` raises `Wrong` unless the answer meets it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from boltzlab.checks import Array
from boltzlab.homework.verdicts import NotDone, Wrong, intelligible, shown

DIFFERENT = "The answer is not the expected one. Try working out the case below by hand."


def as_numbers(got: Any, shape: tuple[int, ...] | None = None, binary: bool = False) -> Array:
    """`got` as an array of floats, however it was stored, or else a plain complaint.

    >>> as_numbers((True, 0), shape=(2,), binary=True)
    array([1., 0.])
    """
    if got is None:
        raise Wrong("The answer is None. Is a `return` missing?")
    try:
        array = np.asarray(got.toarray() if sparse.issparse(got) else got)
        if array.dtype == object and any(item is ... for item in array.flat):
            raise NotDone
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError):
        hint = "The answer should be a number, or an array of numbers with rows of equal length."
        raise Wrong(hint, shown("yours", got)) from None
    if shape is not None and array.shape != shape:
        wanted = f"{shape}" if shape else "(), a single number"
        raise Wrong("The answer has the wrong shape.", f"expected: {wanted}\nyours: {array.shape}")
    if np.isnan(array).any():
        raise Wrong("The answer holds NaN. Look for 0/0, inf - inf or 0 * log(0).")
    if binary and not ((array == 0) | (array == 1)).all():
        raise Wrong("The answer should hold only 0s and 1s.", shown("yours", array))
    return array


def as_parts(got: Any, n_parts: int) -> list[Any]:
    """The parts of an answer such as `return weights, biases`."""
    if not isinstance(got, tuple | list | np.ndarray) or not np.iterable(got):
        got = [got]
    if len(got) != n_parts:
        raise Wrong(f"The answer should have {n_parts} parts, as in `return first, second`.")
    return list(got)


class Target:
    """The base of all targets."""

    def check(self, got: Any) -> None:
        """Raise `Wrong` unless the answer `got` meets the target."""
        raise NotImplementedError

    def verdict(self, got: Any) -> Wrong | None:
        """What is wrong with the answer `got`, or None if it meets the target."""
        try:
            with intelligible():
                self.check(got)
        except Wrong as wrong:
            return wrong
        return None

    def accepts(self, got: Any) -> bool:
        """Whether the answer `got` meets the target."""
        return self.verdict(got) is None


@dataclass
class Numbers(Target):
    """These numbers, give or take `tolerance` and the rounding of a float32.

    >>> Numbers([0.1, 2]).accepts(np.float32([0.1, 2])), Numbers([0.1, 2]).accepts([[0.1, 2]])
    (True, False)
    """

    values: Any
    tolerance: Any = 1e-5

    def check(self, got: Any) -> None:
        values = np.asarray(self.values, dtype=float)
        got = as_numbers(got, values.shape)
        if not np.isclose(got, values, rtol=1e-5, atol=self.tolerance).all():
            raise Wrong(DIFFERENT, f"{shown('expected', values)}\n{shown('yours', got)}")


@dataclass
class Between(Target):
    """Any numbers of this shape in this range: all that a student is told about an experiment.

    >>> [Between(0, 1, shape=(2,)).accepts(got) for got in ([0.2, 1], [0.2, 7], 0.2)]
    [True, False, False]
    """

    low: float
    high: float
    shape: tuple[int, ...] = ()

    def check(self, got: Any) -> None:
        got = as_numbers(got, self.shape)
        if (got < self.low - 1e-6).any() or (got > self.high + 1e-6).any():
            hint = f"Every number should lie between {self.low:g} and {self.high:g}."
            raise Wrong(hint, shown("yours", got))


@dataclass
class Satisfies(Target):
    """Any answer for which `test` is true. Others get the `hint`.

    >>> Satisfies(lambda s: sum(s) == 1, "Turn on just one unit.").verdict([1, 1]).hint
    'Turn on just one unit.'
    """

    test: Callable[[Any], Any]
    hint: str = DIFFERENT

    def check(self, got: Any) -> None:
        if not self.test(got):
            raise Wrong(self.hint, shown("yours", got))


@dataclass
class Equal(Target):
    """Exactly this string, set or other value that is not made of numbers.

    >>> Equal({"cat", "dog"}).accepts({"dog", "cat"}), Equal("cat").accepts("Cat")
    (True, False)
    """

    value: Any

    def check(self, got: Any) -> None:
        if isinstance(got, np.ndarray | np.generic):
            got = got.tolist()
        if got != self.value:
            raise Wrong(DIFFERENT, f"{shown('expected', self.value)}\n{shown('yours', got)}")


@dataclass
class Parts(Target):
    """Several things returned together, or the values of a dict, each with its own target."""

    parts: tuple | Mapping

    def check(self, got: Any) -> None:
        if not isinstance(self.parts, Mapping):
            wanted, got = dict(enumerate(self.parts)), as_parts(got, len(self.parts))
        elif isinstance(got, Mapping) and set(got) == set(self.parts):
            wanted = dict(self.parts)
        else:
            detail = f"{shown('expected keys', list(self.parts))}\n{shown('yours', got)}"
            raise Wrong("The answer should be a dict with exactly the keys asked for.", detail)
        for key, part in wanted.items():
            try:
                target(part).check(got[key])
            except Wrong as wrong:
                wrong.detail = f"in part [{key!r}] of the answer,\n{wrong.detail}"
                raise


def target(expected: Any) -> Target:
    """A target as it is; a tuple or a dict part by part; a string or a set exactly; or numbers."""
    if isinstance(expected, Target):
        return expected
    if isinstance(expected, tuple | Mapping):
        return Parts(expected)
    return Equal(expected) if isinstance(expected, str | set) else Numbers(expected)
