"""The reduction explorer: one cut on a numeric target, and the variance that it removes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.points import Points, points
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED, colour
from treecourse.reference import candidate_thresholds, variance_reduction

MAX_ROWS = 100


def reduction(
    x: Any = None, y: Any = None, variance_reduction: Callable[..., float] | None = None
) -> Explorer:
    """Cut a sample of the abalone by their shells' weight, or your own `x`, into two leaves.

    Your own `variance_reduction(groups)` is drawn against the reference.
    """
    if x is None and y is None:
        shells, y = datasets.load_xy("abalone")
        x = shells["shell_weight"]
    yours = variance_reduction and Yours("variance_reduction", variance_reduction)
    scene = TwoMeans(points(x, y, MAX_ROWS), yours)
    return Explorer(
        lambda cut: scene.view(cut),
        "Points cut by a threshold, with a flat step at the mean of each side, over the curve of "
        "the variance that each threshold removes.",
        cut=notches("Threshold", scene.cuts, start=len(scene.cuts) * 4 // 5),
    )


class TwoMeans(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.data, self.yours, self.cuts = data, yours, candidate_thresholds(data.x.tolist())
        self.sides = [
            [data.y[data.x <= cut].tolist(), data.y[data.x > cut].tolist()] for cut in self.cuts
        ]
        self.removed = list(map(variance_reduction, self.sides))
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        x, y, names = self.data
        cloud, chart = figure.subplots(2, sharex=True, height_ratios=[2, 1])
        cloud.plot(x, y, "o", color=colour(0), markersize=4)
        cloud.axhline(y.mean(), color=MUTED, linestyle=":", linewidth=1.5, label="with no cut")
        [self.steps] = cloud.plot([], [], color=INK, label="each side's mean")
        [self.misses] = cloud.plot([], [], color=ACCENT, lw=0.8, alpha=0.6, label="residuals")
        cloud.set(ylabel=names[1], xlim=cloud.get_xlim())
        legend_above(cloud, ncols=3)
        chart.plot(self.cuts, self.removed, color=INK)
        if self.yours:
            calls = ((groups,) for groups in self.sides)
            self.remark = self.yours.plot(chart, self.cuts, calls, self.removed)
        chart.set(xlabel=f"threshold on {names[0]}", ylabel="reduction", ylim=(0, None))
        self.rules = [ax.axvline(x[0], color=FAINT, linewidth=1.5) for ax in (cloud, chart)]
        [self.dot] = chart.plot([], [], "o", color=ACCENT, markersize=9, clip_on=False)
        return [*self.rules, self.misses, self.steps, self.dot]

    def move(self, value: Any) -> str:
        (x, y, _), k = self.data, self.cuts.index(value)
        low, high = map(np.mean, self.sides[k])
        self.steps.set_data([x[0], value, value, x[-1]], [low, low, high, high])
        ends = np.column_stack([y, np.where(x <= value, low, high), np.full(len(y), np.nan)])
        self.misses.set_data(x.repeat(3), ends.ravel())
        for rule in self.rules:
            rule.set_xdata([value] * 2)
        self.dot.set_data([value], [self.removed[k]])
        best = ", the most of any cut" * (self.removed[k] == max(self.removed))
        return (
            f"A cut at {value:.8g} gives {len(self.sides[k][0])} rows a mean of {low:.3g}, and "
            f"{len(self.sides[k][1])} a mean of {high:.3g}. It removes {self.removed[k]:.3g} of "
            f"the variance of {y.var():.3g}{best}."
        )
