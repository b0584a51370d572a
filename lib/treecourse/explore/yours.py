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

    def compare(
        self, calls: Iterable[tuple[Any, ...]], expected: Sequence[Any]
    ) -> tuple[list[Any], str]:
        """Its results, unless one has the wrong shape to draw, and whether they are as expected."""
        results = []
        for args, model in zip(calls, expected, strict=True):
            results.append(result := self(*args))
            if not self.problem and not _drawable(result, model):
                form = "a usable number" if is_number(model) else f"{len(model)} usable numbers"
                self.problem = (
                    f"Your {self.name} differs from the reference: it "
                    f"returned {_brief(result)}, not {form}."
                )
            if self.problem:
                return [], self.problem
        if wrong := sum(not same(r, e) for r, e in zip(results, expected, strict=True)):
            return (
                results,
                f"Your {self.name} differs from the reference at {wrong} of {len(results)} points.",
            )
        return results, f"Your {self.name} agrees with the reference at all {len(results)} points."

    def plot(
        self,
        ax: Axes,
        x: Sequence[float],
        calls: Iterable[tuple[Any, ...]],
        expected: Sequence[float],
        marker: str = "x",
    ) -> str:
        """Mark its results over the reference's curve, and say whether the two agree."""
        results, remark = self.compare(calls, [float(height) for height in expected])
        if results:
            ax.plot(
                x, results, marker, color=ACCENT, markersize=5, label=f"your {self.name}", zorder=3
            )
        return remark

    def verdict(self, args: tuple[Any, ...], expected: Any) -> str:
        """Whether one call gives what the picture shows."""
        result = self(*args)
        if self.problem or same(result, expected):
            return self.problem or f"Your {self.name} agrees with the reference here."
        return f"Your {self.name} differs from the reference here: it returned {_brief(result)}."

    def binary_tree(self, model: Any, X: Any, y: Any, *settings: Any) -> str:
        """Whether it grows this model's tree from the same rows, in the assignments' form."""
        rows, target = as_rows(X, y)
        return self.verdict(
            (rows, X.columns.tolist(), target, *settings), model.to_dict(thresholds=True)
        )


def as_rows(X: Any, y: Any) -> tuple[list[dict[Any, Any]], str]:
    """A table as students' functions take it, and the name of its target."""
    target = f"target of {len(X)} rows"  # a name that no column has
    return X.assign(**{target: y}).to_dict("records"), target


def _drawable(result: Any, model: Any) -> bool:
    if is_number(model):
        return is_number(result) and abs(result) < 1e100
    result = result.tolist() if hasattr(result, "tolist") else result
    alike = isinstance(result, list | tuple) and len(result) == len(model)
    return alike and all(map(_drawable, result, model))


def _brief(result: Any) -> str:
    return shorten(repr(result), 60)
