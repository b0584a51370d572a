"""Run a student's own function for an explorer, whatever state it is in."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes

from treecourse.check.compare import is_number, same
from treecourse.check.seam import Student
from treecourse.figures.style import ACCENT, shorten


class Yours:
    """After its first failure a function is not called again, and `problem` says what happened."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.problem = name, ""
        self._student = Student({name: function}, seconds=3.0)

    def __call__(self, *args: Any) -> Any:
        if self.problem:
            return None
        outcome = self._student.call(self.name, args)
        if outcome.kind != "returned":
            self.problem = shorten(outcome.trouble(self.name), 220).rstrip(".") + "."
        return outcome.value

    def plot(
        self,
        ax: Axes,
        x: Sequence[float],
        calls: Iterable[tuple[Any, ...]],
        expected: Sequence[float],
        marker: str = "x",
    ) -> str:
        """Mark its results over the reference's curve, and say whether the two agree."""
        results = []
        for args in calls:
            results.append(result := self(*args))
            if not self.problem and not (is_number(result) and abs(result) < 1e100):
                self.problem = (
                    f"Your {self.name} returned {shorten(repr(result), 60)}, not a usable number."
                )
            if self.problem:
                return self.problem
        ax.plot(x, results, marker, color=ACCENT, markersize=5, label=f"your {self.name}", zorder=3)
        wrong = sum(not same(r, float(e)) for r, e in zip(results, expected, strict=True))
        if wrong:
            return f"Your {self.name} differs from the reference at {wrong} of {len(x)} points."
        return f"Your {self.name} agrees with the reference at all {len(x)} points."
