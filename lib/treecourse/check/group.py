"""A group of cases for one function: what a test cell declares."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any, NoReturn, Self

from treecourse import reference
from treecourse.check.compare import same
from treecourse.check.draws import Draws
from treecourse.check.judge import Case, Comparison, Judge
from treecourse.check.seam import Student
from treecourse.check.verdict import PASSED, Findings, failure, make_it_stick

READY_MADE = (
    "treecourse.reference",
    "treecourse.trees",
    "treecourse.linear",
    "treecourse.explain",
    "sklearn.tree",
)

Generator = Callable[[Draws], Iterable[tuple[Any, ...]]]


def group(
    function: str,
    about: str,
    *,
    needs: Sequence[str] = (),
    forbid: Sequence[str] = (),
    compare: Comparison = same,
) -> "Group":
    """Declare cases for `function` in a `with` block. They run as it ends, and pass or raise.

    `needs` names the earlier exercises for which the course's own versions stand in. `forbid`
    names library code that would do this exercise for the student.
    """
    student = Student(sys._getframe(1).f_globals, needs, [*READY_MADE, *forbid])
    return Group(Judge(student, function, compare), f"{function}, {about}")


class Group:
    def __init__(self, judge: Judge, title: str) -> None:
        self._judge, self._title = judge, title
        self._examples: list[Case] = []
        self._generators: list[Generator] = []
        self._open = False

    def example(
        self, *args: Any, gives: Any, mistakes: Mapping[str, Any] = {}, hint: str = ""
    ) -> None:
        """A visible case. If it fails, the student sees its input and both results."""
        self._require_with()
        self._examples.append(Case(args, gives, mistakes, hint))

    def hidden(self, generator: Generator) -> None:
        """Decorate a generator of `(args, expected)` or `(args, expected, mistakes)`.

        It sees none of the notebook's names, as a student may have rebound any of them, even
        `max`. It imports what it uses.
        """
        self._require_with()
        self._generators.append(FunctionType(generator.__code__, {}))

    def __enter__(self) -> Self:
        self._open = True
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._open = False
        try:
            if error:
                raise error
            draws = Draws.for_group(self._title)
            hidden = [Case(*case) for generator in self._generators for case in generator(draws)]
            findings = self._faults(hidden) or self._judge.findings(self._examples, hidden)
        except KeyboardInterrupt:
            findings = {"Problem": "It was interrupted before it ended."}
        except Exception as fault:
            # Its message could quote a hidden value, so only its kind is told.
            findings = _broken(type(fault).__name__)
        if findings:
            self._fail(findings)
        counts = [(len(self._examples), "example"), (len(hidden), "hidden case")]
        tally = " and ".join(f"{n} {noun}{'s' * (n > 1)}" for n, noun in counts if n)
        print(f"{PASSED}: {self._title} ({tally})")

    def _faults(self, hidden: list[Case]) -> Findings:
        if unknown := [name for name in self._judge.student.needs if not hasattr(reference, name)]:
            return _broken(f"nothing stands in for {', '.join(unknown)}")
        if not hidden and (self._generators or not self._examples):
            return _broken("it has no cases")
        return {}

    def _require_with(self) -> None:
        if not self._open:
            self._fail(_broken("its cases are outside a `with` block"))

    def _fail(self, findings: Findings) -> NoReturn:
        raise make_it_stick(failure(self._title, findings)) from None


def _broken(why: str) -> Findings:
    return {"Problem": f"The test itself could not run ({why}). Please tell the course staff."}
