"""The impurity explorer: one node's class mix, against the three measures of it."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from treecourse.explore.frame import Explorer, slider
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import FAINT, INK, MUTED, colour, marker
from treecourse.trees.criteria import CRITERIA
from treecourse.trees.criteria import impurity as impurity_of

ROWS, CLASSES = 60, "ABCD"
CURVES = {
    "entropy": ("entropy (bits)", "-", INK),
    "gini": ("Gini", "--", MUTED),
    "misclassification": ("misclassification", ":", MUTED),
}

Measure = Callable[[list[str]], float]


def impurity(
    entropy: Measure | None = None,
    gini: Measure | None = None,
    misclassification: Measure | None = None,
) -> Explorer:
    """Change the mix of classes in a node. Your own measures of labels are drawn too."""
    given = zip(CURVES, (entropy, gini, misclassification), strict=True)
    yours = [Yours(name, function) for name, function in given if function is not None]
    scene = ClassMix(yours)
    return Explorer(
        lambda rows, classes: scene.view((rows, classes)),
        "A node of 60 rows beside curves of entropy, Gini impurity and misclassification. "
        "All three peak where the classes are equally common.",
        rows=slider(widgets.IntSlider, "Rows of class A", value=45, max=ROWS),
        classes=slider(widgets.IntSlider, "Classes", length=200, min=2, max=len(CLASSES)),
    )


def _counts(first: int, n_classes: int) -> list[int]:
    """The rows that are not in class A are shared as evenly as they can be."""
    rest, others = ROWS - first, n_classes - 1
    return [first, *(rest // others + (c < rest % others) for c in range(others))]


class ClassMix(Scene):
    def __init__(self, yours: list[Yours]) -> None:
        self.yours = yours
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        node, chart = figure.subplots(1, 2, width_ratios=[1, 2.6])
        node.set(xlim=(-0.7, 5.7), ylim=(9.7, -0.7), title=f"A node of {ROWS} rows")
        node.axis("off")
        self.dots = [
            node.plot([], [], marker(c), color=colour(c), markersize=11, label=label)[0]
            for c, label in enumerate(CLASSES)
        ]
        node.legend(
            loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, columnspacing=0.4, handletextpad=0
        )

        # The axes are the same for any number of classes, so that the peaks can be compared.
        self.lines, self.remarks = {}, {}
        for n_classes in range(2, len(CLASSES) + 1):
            drawn = len(chart.lines)
            self.remarks[n_classes] = self._plot(chart, n_classes)
            self.lines[n_classes] = chart.lines[drawn:]
        chart.set(xlabel="share of class A", ylabel="impurity", xlim=(-0.02, 1.02))
        chart.legend(handles=self.lines[2], loc="upper left", bbox_to_anchor=(1, 1))
        self.rule = chart.axvline(0, color=FAINT, linewidth=1.5)
        [self.points] = chart.plot([], [], "o", color=colour(0), markersize=9)
        return [*self.dots, *chart.lines]

    def _plot(self, chart: Axes, n_classes: int) -> str:
        shares = [first / ROWS for first in range(ROWS + 1)]
        nodes = [_counts(first, n_classes) for first in range(ROWS + 1)]
        curves = {
            name: [impurity_of(counts, CRITERIA[name]) for counts in nodes] for name in CURVES
        }
        for name, (label, dashes, shade) in CURVES.items():
            chart.plot(shares, curves[name], dashes, color=shade, label=label)
        calls = [(np.repeat(list(CLASSES[:n_classes]), counts).tolist(),) for counts in nodes]
        return " ".join(
            own.plot(chart, shares, calls, curves[own.name], sign)
            for own, sign in zip(self.yours, "x+.", strict=False)
        )

    def move(self, value: Any) -> str:
        first, n_classes = value
        counts = _counts(first, n_classes)
        classes = np.repeat(range(n_classes), counts)
        for c, dots in enumerate(self.dots):
            seats = np.flatnonzero(classes == c)
            dots.set_data(seats % 6, seats // 6)
        for n, lines in self.lines.items():
            for line in lines:
                line.set_visible(n == n_classes)
        entropy, gini, error = heights = [impurity_of(counts, CRITERIA[name]) for name in CURVES]
        self.rule.set_xdata([first / ROWS] * 2)
        self.points.set_data([first / ROWS] * 3, heights)
        self.remark = self.remarks[n_classes]
        mix = ", ".join(f"{n} {label}" for n, label in zip(counts, CLASSES, strict=False))
        return (
            f"With {mix}, the entropy is {entropy:.3f} bits, the Gini impurity is {gini:.3f} "
            f"and the misclassification rate is {error:.3f}."
        )
