"""The decision explorer: a threshold, its confusion matrix, its cost and each group's errors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.ensembles.gradient_boosting import GradientBoostingClassifier
from treecourse.explore.flags import THRESHOLDS, Task, n_flagged, task, threshold_slider
from treecourse.explore.frame import Explorer, chooser, notches
from treecourse.explore.samples import text_columns
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, INK, MUTED, colour, shorten

COSTS, MAX_GROUPS, CEILING = [0.25, 0.5, 1, 2, 4, 9], 5, 1.25
ERRORS = {"FP": "false positive rate", "FN": "false negative rate"}


def decision(
    X: Any = None, y: Any = None, cheapest_threshold: Callable[..., Any] | None = None
) -> Explorer:
    """Act on boosting's chances of the rarest class, in a held-out half of the census or of `X`.

    Your own `cheapest_threshold(actual, chances, miss_cost)` is tried on 200 of those rows.
    """
    rows = task(X, y)
    scene = Decision(rows, cheapest_threshold and Yours("cheapest_threshold", cheapest_threshold))
    return Explorer(
        lambda threshold, cost, groups: scene.view((threshold, cost, groups)),
        "A confusion matrix, a curve of the cost by threshold, and bars of each group's error "
        "rates. The dearer a false negative is, the lower the cheapest threshold.",
        threshold=threshold_slider(),
        cost=notches("Cost of a miss", COSTS, start=COSTS.index(4), length=240),
        groups=chooser("Groups", [(name, j) for j, (name, _) in enumerate(scene.groupings)], 0),
    )


def _errors(actual: np.ndarray, chances: np.ndarray, at: Any = THRESHOLDS) -> np.ndarray:
    """The false positives and the false negatives, at each threshold."""
    misses = actual.sum() - n_flagged(chances[actual], at)
    return np.array([n_flagged(chances[~actual], at), misses])


class Decision(Scene):
    def __init__(self, rows: Task, yours: Yours | None) -> None:
        (table, actual), chances = rows.held, rows.chances(GradientBoostingClassifier())
        self.name, self.sizes = shorten(rows.positive, 10), np.bincount(actual)
        self.errors = _errors(actual, chances)

        def group(name: Any, inside: np.ndarray) -> tuple[str, np.ndarray, np.ndarray]:
            sizes = np.bincount(actual[inside], minlength=2)
            return shorten(name, 20), sizes, _errors(actual[inside], chances[inside])

        self.groupings = []
        for name in sorted(text_columns(table), key=lambda name: table[name].nunique()):
            codes, values = table[name].factorize()
            if len(values) <= MAX_GROUPS:
                order = sorted(range(len(values)), key=lambda code: str(values[code]))
                groups = [group(values[code], codes == code) for code in order]
                self.groupings.append((f"by {shorten(name)}", groups))
        self.groupings.append(("all together", [group("all rows", np.ones_like(actual))]))
        few = rows.few(chances)
        self.remarks = {cost: _try(yours, *few, cost) if yours else "" for cost in COSTS}
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        figure.set_layout_engine("constrained", rect=(0.29, 0, 0.39, 1))
        ax = figure.subplots()
        ax.axhline(1, color=MUTED, linestyle=":", linewidth=1, label="with no model")
        [self.curve] = ax.plot([], [], color=INK)
        [self.lowest] = ax.plot([], [], "^", color=colour(2), markersize=8, label="cheapest")
        [self.dot] = ax.plot([], [], "o", color=ACCENT, markersize=10, clip_on=False)
        ax.set(xlabel="threshold", ylabel="cost, against no model", xlim=(0, 1), ylim=(0, CEILING))
        legend_above(ax, ncols=2, columnspacing=1)
        return [self.curve, self.lowest, self.dot]

    def move(self, value: Any) -> str:
        threshold, cost, grouping = value
        k, bills = THRESHOLDS.index(threshold), [1, cost] @ self.errors
        heights = bills / min(self.sizes * [1, cost])  # of flagging everybody, or nobody
        self.curve.set_data(THRESHOLDS, heights)
        self.lowest.set_data([THRESHOLDS[bills.argmin()]], [heights.min() - 0.06])
        self.dot.set_data([threshold], [min(heights[k], CEILING)])
        name, groups = self.groupings[grouping]
        self.overlay, self.remark = self._matrix(k) + _bars(groups, k), self.remarks[cost]
        alarms, misses = self.errors[:, k]
        rates = [errors[1, k] / sizes[1] for _, sizes, errors in groups if sizes[1]] or [0]
        span = " to ".join(dict.fromkeys(f"{rate:.0%}" for rate in (min(rates), max(rates))))
        return (
            f"At {threshold:g}, {alarms:,} false positives at 1 each and {misses:,} false "
            f"negatives at {cost:g} each cost {bills[k]:,.0f}. The cheapest threshold is "
            f"{THRESHOLDS[bills.argmin()]:g}, at {bills.min():,.0f}. "
            f"The false negative rate ({name}) is {span}."
        )

    def _matrix(self, k: int) -> str:
        (alarms, misses), (negatives, positives) = self.errors[:, k], self.sizes
        cells = [
            (negatives - alarms, "true", "negatives", "#F0F0F0"),
            (alarms, "false", "positives", "#B3D5E8"),
            (misses, "false", "negatives", "#F8DFA8"),
            (positives - misses, "true", "positives", "#F0F0F0"),
        ]
        shapes = [svg.text(155, 58, "predicted", 15), svg.text(4, 84, "actual", 15, "start")]
        for i, name in enumerate(["other", self.name]):
            shapes.append(svg.text(110 + 90 * i, 84, name, 14, fill=MUTED))
            shapes.append(svg.text(60, 150 + 104 * i, shorten(name, 8), 14, "end", MUTED))
        for i, (n, truth, kind, shade) in enumerate(cells):
            x, y = 66 + 90 * (i % 2), 94 + 104 * (i // 2)
            shapes += [svg.rect(x, y, 88, 102, shade), svg.text(x + 44, y + 42, f"{n:,}", 22)]
            shapes += [svg.text(x + 44, y + 66, truth), svg.text(x + 44, y + 83, kind)]
        return "".join(shapes)


def _bars(groups: list[tuple[str, np.ndarray, np.ndarray]], k: int) -> str:
    left, length, shapes = 615, 125, []
    for c, (short, words) in enumerate(ERRORS.items()):
        shapes += [svg.rect(left, 10 + 20 * c, 14, 14, colour(c))]
        shapes += [svg.text(left + 20, 22 + 20 * c, f"{short}: {words}", 14, "start")]
    for i, (name, sizes, errors) in enumerate(groups):
        y = 76 + 64 * i
        shapes.append(svg.text(left, y, name, 15, "start", bold=True))
        for c, (short, size, wrong) in enumerate(zip(ERRORS, sizes, errors[:, k], strict=True)):
            width = length * wrong / max(size, 1)
            words = f"{short} {wrong / size:.0%} of {size:,}" if size else f"{short}: no such rows"
            shapes.append(svg.rect(left, y + 6 + 19 * c, width, 16, colour(c)))
            shapes.append(svg.text(left + width + 5, y + 19 + 19 * c, words, 14, "start"))
    return "".join(shapes)


def _try(yours: Yours, actual: list[bool], chances: list[float], cost: float) -> str:
    candidates = np.append(np.inf, np.unique(chances)[::-1])
    bills = [1, cost] @ _errors(np.array(actual), np.array(chances), candidates)
    return yours.verdict((actual, chances, cost), float(candidates[bills.argmin()]))
