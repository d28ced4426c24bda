"""Checks for the homework, which try an answer on fresh cases and name the likely mistake.

A student needs only `Assignment`. The other names are for writing checks: see
`boltzlab.homework.assignments`. A `Question` is made of `cases`. Each has one of the `targets`, or
one that allows for `chance`, and `calling` the answer ends in one of the `verdicts`.
"""

from boltzlab.homework.assignment import Assignment, names
from boltzlab.homework.cases import Case, Question, question
from boltzlab.homework.chance import Distribution, Mean, Rates
from boltzlab.homework.targets import Between, Equal, Numbers, Satisfies
from boltzlab.homework.verdicts import NotDone, Wrong

__all__ = [
    "Assignment",
    "Between",
    "Case",
    "Distribution",
    "Equal",
    "Mean",
    "NotDone",
    "Numbers",
    "Question",
    "Rates",
    "Satisfies",
    "Wrong",
    "names",
    "question",
]
