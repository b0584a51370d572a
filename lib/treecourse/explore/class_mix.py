"""The impurity explorer: one node's class mix, against the three measures of it."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.explore.frame import Explorer, chooser, slider
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import FAINT, INK, MUTED, colour, marker
from treecourse.trees import criteria

ROWS, CLASSES = 60, "ABCD"
CURVES = {"entropy": "-", "gini": "--", "misclassification": ":"}

Measure = Callable[[list[str]], float]


def impurity(
    entropy: Measure | None = None,
    gini: Measure | None = None,
    misclassification: Measure | None = None,
) -> Explorer:
    """Change the mix of classes in a node. Your own measures of labels are drawn too."""
    given = zip(CURVES, (entropy, gini, misclassification), strict=True)
    yours = [Yours(name, function) for name, function in given if function is not None]
    scenes = {n: ClassMix(n, yours) for n in range(2, len(CLASSES) + 1)}
    return Explorer(
        lambda rows, classes: scenes[classes].view(rows),
        "A node of 60 rows beside curves of entropy, Gini impurity and misclassification. "
        "All three peak where the classes are equally common.",
        rows=slider(widgets.IntSlider, "Rows of class A", value=45, max=ROWS),
        classes=chooser("Classes", list(scenes), 2),
    )


class ClassMix(Scene):
    def __init__(self, n_classes: int, yours: list[Yours]) -> None:
        self.classes, self.yours = CLASSES[:n_classes], yours
        # The rows that are not in class A are shared as evenly as they can be.
        self.counts = [
            [first, *map(len, np.array_split(range(ROWS - first), n_classes - 1))]
            for first in range(ROWS + 1)
        ]
        self.curves = {
            name: [criteria.impurity(counts, criteria.CRITERIA[name]) for counts in self.counts]
            for name in CURVES
        }
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        node, chart = figure.subplots(1, 2, width_ratios=[1, 2.6])
        node.set(xlim=(-0.7, 5.7), ylim=(9.7, -0.7), title=f"A node of {ROWS} rows")
        node.axis("off")
        self.dots = [
            node.plot([], [], marker(c), color=colour(c), markersize=11, label=label)[0]
            for c, label in enumerate(self.classes)
        ]
        node.legend(
            loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, columnspacing=0.4, handletextpad=0
        )

        shares = [first / ROWS for first in range(ROWS + 1)]
        for name, dashes in CURVES.items():
            label = {"entropy": "entropy (bits)", "gini": "Gini"}.get(name, name)
            chart.plot(
                shares,
                self.curves[name],
                dashes,
                color=INK if dashes == "-" else MUTED,
                label=label,
            )
        nodes = [(np.repeat(list(self.classes), counts).tolist(),) for counts in self.counts]
        self.remark = " ".join(
            own.plot(chart, shares, nodes, self.curves[own.name], sign)
            for own, sign in zip(self.yours, "x+.", strict=False)
        )
        chart.set(xlabel="share of class A", ylabel="impurity", xlim=(-0.02, 1.02))
        chart.legend(loc="upper left", bbox_to_anchor=(1, 1))
        self.rule = chart.axvline(0, color=FAINT, linewidth=1.5)
        self.points = chart.plot([], [], "o", color=colour(0), markersize=9)[0]
        return [*self.dots, self.rule, self.points]

    def move(self, value: Any) -> str:
        counts = self.counts[value]
        seats = np.split(np.arange(ROWS), np.cumsum(counts)[:-1])
        for dots, taken in zip(self.dots, seats, strict=True):
            dots.set_data(taken % 6, taken // 6)
        entropy, gini, error = heights = [curve[value] for curve in self.curves.values()]
        self.rule.set_xdata([value / ROWS] * 2)
        self.points.set_data([value / ROWS] * 3, heights)
        mix = ", ".join(f"{n} {label}" for n, label in zip(counts, self.classes, strict=True))
        return (
            f"With {mix}, the entropy is {entropy:.3f} bits, the Gini impurity is {gini:.3f} "
            f"and the misclassification rate is {error:.3f}."
        )
