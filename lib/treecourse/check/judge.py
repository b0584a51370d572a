"""Try a student's function on cases, and put any failure into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from treecourse.check.compare import same
from treecourse.check.seam import Outcome, Student
from treecourse.check.verdict import Findings, shown, shown_call

Comparison = Callable[[Any, Any], bool]

# These come from a slip in the code, whatever the example is about, so its hint would mislead.
SLIPS = {"AttributeError", "NameError", "TypeError", "UnboundLocalError"}


class Case(NamedTuple):
    args: tuple[Any, ...]
    expected: Any
    mistakes: Mapping[str, Any] = {}  # a hint, and the wrong result that calls for it
    hint: str = ""  # for any other way to fail


@dataclass(frozen=True)
class Judge:
    student: Student
    function: str
    compare: Comparison

    def findings(self, examples: list[Case], hidden: list[Case]) -> Findings:
        """What is wrong, under headings, or nothing if every case passes."""
        for case in examples:
            if found := self._try_example(case):
                break
        else:
            found = self._try_hidden(hidden)
        if found and self.student.needs and self.student.standing_in:
            # Right work may lean on its own earlier answers, say for an array in place of a list.
            unaided = replace(self, student=replace(self.student, standing_in=False))
            if not unaided.findings(examples, hidden):
                return {}
        return found

    def _try_example(self, case: Case) -> Findings:
        outcome = self.student.call(self.function, case.args)
        if self._passes(outcome, case):
            return {}
        if outcome.kind in ("missing", "unwritten", "borrowed"):
            return {"Problem": outcome.trouble(self.function)}
        returned = outcome.kind == "returned"
        return {
            "Call": shown_call(self.function, case.args),
            "Returned": shown(outcome.value) if returned else "",
            "Problem": "" if returned else outcome.trouble(self.function),
            "Expected": shown(case.expected),
            "Printed": outcome.printed,
            "Hint": "" if outcome.error in SLIPS else self._diagnose(outcome, case) or case.hint,
        }

    def _try_hidden(self, cases: list[Case]) -> Findings:
        hints = []
        for case in cases:
            outcome = self.student.call(self.function, case.args)
            if outcome.kind != "returned":
                trouble = outcome.trouble(self.function, discreet=True)
                return {"Problem": f"On a hidden case, {trouble}"}
            if not self._passes(outcome, case):
                hints.append(self._diagnose(outcome, case))
        if not hints:
            return {}
        return {
            "Problem": f"The result is wrong for {len(hints)} of {len(cases)} hidden cases.",
            # One match could be chance, so a mistake is named only if it explains most failures.
            "Hint": max(hints, key=hints.count)
            or "Read the docstring again, and try other inputs.",
        }

    def _passes(self, outcome: Outcome, case: Case) -> bool:
        return outcome.kind == "returned" and self.compare(outcome.value, case.expected)

    def _diagnose(self, outcome: Outcome, case: Case) -> str:
        if outcome.kind != "returned":
            return ""
        for hint, result in case.mistakes.items():
            if self.compare(outcome.value, result):
                return hint
        if outcome.value is None:
            return "Every path through the function needs a `return`, even after a recursive call."
        if isinstance(outcome.value, set) and isinstance(case.expected, list):
            return "A set has no order. Return a list."
        if same(outcome.value, case.expected, tolerance=0.005):
            return "Very close. Do not round, and do not add a small number inside a logarithm."
        return ""
