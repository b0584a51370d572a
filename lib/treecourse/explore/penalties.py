"""The explorer of XGBoost's two penalties: lambda shrinks the leaves, and gamma prices a split."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.ensembles.gradient_boosting import GradientBoostingRegressor
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.points import Points, points
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED, colour
from treecourse.words import leaves

LAMBDAS, DEPTH, MAX_ROWS = [0, 0.5, 1, 2, 5, 10, 20, 50], 4, 250
GAMMAS = [0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 1]  # as shares of the sum of squared residuals


def lambda_gamma(
    x: Any = None, y: Any = None, leaf_weight: Callable[..., Any] | None = None
) -> Explorer:
    """Penalise the first tree of a boosted model, on a noisy sine or on your own `x` and `y`.

    Your own `leaf_weight(gradients, hessians, reg_lambda)` is compared.
    """
    data = points(*(datasets.noisy_sine(40) if x is None and y is None else (x, y)), MAX_ROWS)
    gammas = [float(f"{share * len(data.y) * data.y.var():.1g}") for share in GAMMAS]
    scene = Penalised(data, leaf_weight and Yours("leaf_weight", leaf_weight))
    return Explorer(
        lambda reg_lambda, gamma: scene.view((reg_lambda, gamma)),
        "Residuals under one tree's steps, which fall short of their leaves' means, beside a bar "
        "for the gain of each split and a line at gamma.",
        reg_lambda=notches("λ", LAMBDAS, start=LAMBDAS.index(1)),
        gamma=notches("γ", list(dict.fromkeys(gammas)), start=0),
    )


class Penalised(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.data, self.residuals, self.yours = data, data.y - data.y.mean(), yours
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        x, whole = self.data.x, (self.residuals**2).sum()
        left.axhline(0, color=FAINT, linewidth=1)
        left.plot(x, self.residuals, "o", color=colour(0), markersize=4, mew=0)
        style: dict[str, Any] = {"drawstyle": "steps-mid"}
        [self.means] = left.plot(x, 0 * x, ":", color=MUTED, label="leaf's mean", **style)
        [self.steps] = left.plot(x, 0 * x, color=INK, label="leaf's weight", **style)
        left.set(xlabel=self.data.names[0], ylabel="residual")

        self.floor = whole / 2000
        [self.bars] = right.plot([], [], color=colour(0), linewidth=9, solid_capstyle="butt")
        self.price = right.axhline(self.floor, color=ACCENT, linestyle="--", label="γ")
        right.set(yscale="log", ylim=(self.floor, 2 * whole), xlim=(0, 2**DEPTH), ylabel="gain")
        right.set(xticks=[], xlabel="the tree's splits, best first")
        right.yaxis.set_major_formatter("{x:g}")
        right.minorticks_off()
        for ax in (left, right):
            legend_above(ax, ncols=2)
        return [self.means, self.steps, self.bars, self.price]

    def move(self, value: Any) -> str:
        (reg_lambda, gamma), rows = value, self.data.x[:, None]
        settings: Any = {"max_depth": DEPTH, "min_samples_leaf": 1, "learning_rate": 1}
        model = GradientBoostingRegressor(
            n_estimators=1, reg_lambda=reg_lambda, gamma=gamma, **settings
        )
        first = model.fit(rows, self.data.y).estimators_[0, 0]
        tree, leaf, steps = first.tree_, first.apply(rows), first.predict(rows)
        sums, sizes = (
            np.array(tree.summed_below(np.bincount(leaf, weights, len(tree.weight))))
            for weights in (self.residuals, np.ones(len(leaf)))
        )
        scores = sums**2 / (sizes + reg_lambda)
        gains = sorted(
            (scores[tree.children(n)].sum() - scores[n] for n in np.flatnonzero(tree.n_children)),
            reverse=True,
        )
        self.means.set_ydata(sums[leaf] / sizes[leaf])
        self.steps.set_ydata(steps)
        heights = [y for gain in gains for y in (self.floor, max(gain, 1.1 * self.floor), np.nan)]
        self.bars.set_data(np.arange(len(heights)) // 3 + 1, heights)
        self.price.set_ydata([max(gamma, self.floor)] * 2)
        if self.yours:
            own = self.residuals[leaf == leaf[0]]
            asked = (-own).tolist(), [1.0] * len(own), reg_lambda
            self.remark = self.yours.verdict(asked, float(steps[0]))
        smallest, largest = (
            f"holds {n:g} of the rows, and steps {n / (n + reg_lambda):.0%}"
            for n in (sizes[leaf].min(), sizes[leaf].max())
        )
        return (
            f"With λ = {reg_lambda:g} and γ = {gamma:g}, the tree has {leaves(tree.n_leaves)}. "
            f"The smallest {smallest} of the way to their mean. The largest {largest}."
        )
