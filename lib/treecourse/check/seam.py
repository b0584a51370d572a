"""The judge's side of the seam. Every use of a student's function goes through `Student.call`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from treecourse import reference
from treecourse.check.codec import decode, encode
from treecourse.check.student import serve


class Outcome(NamedTuple):
    """How a call ended: returned, raised, slow, unwritten, missing, borrowed or not data."""

    kind: str
    value: Any = None
    error: str = ""  # the name of a built-in exception
    line: str = ""  # the student's own line that raised it
    detail: str = ""
    printed: str = ""

    def trouble(self, name: str, discreet: bool = False) -> str:
        """Why there is no result. When `discreet`, nothing that could quote the input is said."""
        detail = "" if discreet or not self.detail else f": {self.detail}"
        line = f" in the line `{self.line}`" if self.line else ""
        return {
            "missing": f"There is no function called {name} yet. Run the cell that defines it.",
            "unwritten": f"{name} is not written yet: it still raises NotImplementedError.",
            "raised": f"{name} raised {self.error}{line}{detail}",
            "slow": f"{name} ran out of time. Look for a loop that never ends.",
            "not data": f"{name} must return plain data, such as a number, list or dict{detail}",
            "borrowed": f"{name} calls {self.detail}, which earns no points here: the exercise is "
            "to write it yourself.",
        }[self.kind]


@dataclass(frozen=True)
class Student:
    """Someone's functions, and the terms on which they are called."""

    namespace: dict[str, Any]
    needs: Sequence[str] = ()
    forbid: Sequence[str] = ()
    standing_in: bool = True  # whether the course's versions replace `needs`
    seconds: float = 5.0  # of CPU time a call: enough to import a large library on the way

    def call(self, name: str, args: Sequence[Any]) -> Outcome:
        request = encode((name, args, self.needs, self.standing_in, self.forbid, self.seconds))
        outcome = Outcome(**decode(serve(self.namespace, request, self._answer)))
        return outcome._replace(value=decode(outcome.value)) if outcome.value else outcome

    def _answer(self, question: str) -> str:
        name, args, keywords = decode(question)
        if name not in self.needs:
            return encode((False, "it is not among the exercise's needs"))
        try:
            return encode((True, getattr(reference, name)(*args, **keywords)))
        except Exception as error:
            return encode((False, f"{type(error).__name__}: {error}"))
