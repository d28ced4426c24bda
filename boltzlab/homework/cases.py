"""A question is a list of cases, each with the right answer and the answers of known mistakes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from boltzlab.energy import exact
from boltzlab.homework import calling
from boltzlab.homework.targets import target
from boltzlab.homework.verdicts import NotDone, Wrong, intelligible, shown


@dataclass
class Case:
    """One trial of an answer.

    Parameters
    ----------
    given : dict {name: value}, or None
        The function's arguments, in order. None means that the answer is a value.
    expected : a target, or numbers, or a tuple or dict of these
    mistakes : dict {hint: what that mistake would give in place of `expected`}
    read : function, optional
        Turns the answer into what is compared. It may raise `Wrong`.
    repeats : int, optional
        Call the function this many times, and judge the list of its answers.
    note : str, optional
        A line to show with a failure, such as what the numbers from `read` mean.

    Examples
    --------
    >>> case = Case({"x": 4}, 16, mistakes={"This is the root, not the square.": 2})
    >>> Question(lambda rng: [case]).judge(np.sqrt, [case])
    Traceback (most recent call last):
    boltzlab.homework.verdicts.Wrong: This is the root, not the square.
    """

    given: Mapping[str, Any] | None
    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    read: Callable[[Any], Any] = lambda got: got
    repeats: int | None = None
    note: str = ""


@dataclass
class Question:
    """The check of one name in a notebook. Make one with the decorator `question`.

    >>> square = Question(lambda rng: [Case({"x": x}, x**2) for x in rng.normal(size=3)])
    >>> square.judge(np.square, square.cases(np.random.default_rng(0)))  # no complaint
    """

    cases: Callable[[np.random.Generator], Iterable[Case]]
    allow: Iterable[Callable] = ()
    forbid: Iterable[str] = ("boltzlab",)
    hidden: bool = False

    def judge(self, answer: Any, cases: Iterable[Case]) -> None:
        """Raise `Wrong` for the first case that `answer` fails, with the likeliest mistake."""
        if answer is ...:
            raise NotDone
        cases = list(cases)  # before the clock starts
        results, stop = self._results(answer, cases)
        tried = list(zip(cases, results, strict=False))
        # If the answer broke down, that is the verdict on the case after the last result.
        verdicts = [target(case.expected).verdict(got) for case, got in tried] + [stop]
        failed = [(case, wrong) for case, wrong in zip(cases, verdicts, strict=False) if wrong]
        if failed:
            case, wrong = failed[0]
            if isinstance(wrong, NotDone):
                raise wrong
            given = [shown(*pair) for pair in (case.given or {}).items() if pair[0] != "rng"]
            detail = "\n".join(filter(None, [*given, case.note, wrong.detail]))
            raise Wrong(_diagnosis(tried) or wrong.hint, detail)

    def _results(self, answer: Any, cases: list[Case]) -> tuple[list[Any], Wrong | None]:
        """What the answer gives for each case until it breaks down, and why, if it does."""
        results = []
        try:
            with calling.patience(), intelligible():
                for case in cases:
                    results.append(case.read(self._result(answer, case)))
        except Wrong as wrong:
            return results, wrong
        return results, None

    def _result(self, answer: Any, case: Case) -> Any:
        if case.given is None:
            return answer
        allow = [exact.states, exact.index, *self.allow, *filter(callable, case.given.values())]
        with calling.from_scratch(self.forbid, allow):
            results = [calling.call(answer, case.given) for _ in range(case.repeats or 1)]
        return results if case.repeats else results[0]


def question(
    allow: Iterable[Callable] = (), forbid: Iterable[str] = ("boltzlab",), hidden: bool = False
) -> Callable[[Any], Question]:
    """Make a check from a function of a random generator that yields cases, smallest first.

    The answer may run no code from the packages in `forbid`, except through `exact.states`,
    `exact.index`, the functions in `allow` and any that it is given. `hidden` says that the
    check sees only the answer's form, and that the marker has a test of its own.

    >>> @question()
    ... def spins(rng):
    ...     state = rng.integers(2, size=3)
    ...     yield Case({"state": state}, 2 * state - 1)
    >>> spins.judge(np.sum, spins.cases(np.random.default_rng(0)))
    Traceback (most recent call last):
    boltzlab.homework.verdicts.Wrong: The answer has the wrong shape.
    """
    return lambda cases: Question(cases, tuple(allow), tuple(forbid), hidden)


def _diagnosis(tried: list[tuple[Case, Any]]) -> str | None:
    """The first mistake that explains a failure and fits every case: one could be coincidence."""
    failed = [case for case, got in tried if not target(case.expected).accepts(got)]
    for hint in dict.fromkeys(hint for case in failed for hint in case.mistakes):
        foreseen = [(case.mistakes[hint], got) for case, got in tried if hint in case.mistakes]
        if all(target(result).accepts(got) for result, got in foreseen):
            return hint
    return None
