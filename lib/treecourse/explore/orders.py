"""The Shapley explorer: reveal a row's values in every order, and average what each one adds."""

from collections.abc import Callable
from itertools import combinations, permutations
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from treecourse.data import datasets
from treecourse.explain.dependence import response
from treecourse.explain.importance import impurity_importance
from treecourse.explain.shapley import shap_values
from treecourse.explore.frame import Explorer, slider
from treecourse.explore.samples import Part, classified
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, INK, colour, shorten
from treecourse.trees.c45 import C45Classifier

MAX_ATTRIBUTES, MAX_ROWS = 4, 100


def shapley(
    X: Any = None, y: Any = None, shapley_values: Callable[..., Any] | None = None
) -> Explorer:
    """Share out a C4.5 tree's prediction for a row of PlayTennis, or of `X`, order by order.

    Your own `shapley_values(attributes, worth)` is tried on each row.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("weather_nominal")
    scene = Orders(classified(X, y), shapley_values and Yours("shapley_values", shapley_values))
    return Explorer(
        lambda order, row: scene.view((order - 1, row - 1)),
        "A prediction moves in steps as a row's values are revealed in one order. Beside it, each "
        "attribute's mean step over the orders so far closes in on its Shapley value.",
        order=slider(widgets.IntSlider, "Order", min=1, max=len(scene.orders)),
        row=slider(widgets.IntSlider, "Row", min=1, max=len(scene.exact)),
    )


class Orders(Scene):
    def __init__(self, rows: Part, yours: Yours | None) -> None:
        shares = impurity_importance(C45Classifier().fit(*rows))
        if not len(kept := shares[shares > 0].nlargest(MAX_ATTRIBUTES).index):
            raise ValueError("C4.5 makes no test on this table, so there is nothing to share out.")
        table = rows.X.loc[:, rows.X.columns.isin(kept)]
        model, table = C45Classifier().fit(table, rows.y), table.iloc[:MAX_ROWS]
        self.yours, self.label = yours, shorten(model.classes_[-1], 16)
        self.names, places = [shorten(name, 16) for name in table], range(table.shape[1])
        self.orders = list(permutations(places))
        # To C4.5, a value that is not yet revealed is a gap.
        self.worth = {
            known: response(model, table.mask(np.tile(~np.isin(places, known), (len(table), 1))))
            for size in range(len(places) + 1)
            for known in combinations(places, size)
        }
        self.exact = shap_values(model, table)[..., -1]
        self.values = table.map(lambda v: "?" if pd.isna(v) else shorten(v, 16)).to_numpy()
        self.levels = np.array(  # [order, how many are known, row]
            [[self.worth[(*sorted(o[:n]),)] for n in range(len(o) + 1)] for o in self.orders]
        )
        turns = np.argsort(self.orders, axis=1)[..., None]
        self.steps = np.take_along_axis(np.diff(self.levels, axis=1), turns, axis=1)
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        figure.set_layout_engine("constrained", rect=(0.14, 0, 0.86, 1), wspace=0.08)
        self.walk, means = figure.subplots(1, 2)
        n, reach = len(self.names), 110 * np.abs(self.steps).max() + 1
        self.walk.set(title="Revealed in this order", xlabel=f"chance of {self.label}", yticks=[])
        self.walk.set(xlim=(-0.03, 1.03), ylim=(n + 0.5, -0.6))
        self.walk.xaxis.set_major_formatter(PercentFormatter(1))
        self.strides = self.walk.barh(range(1, n + 1), 0, height=0.5)
        [self.path] = self.walk.plot([], [], color=INK, linewidth=1)
        [self.stops] = self.walk.plot([], [], "o", color=INK)

        means.set(xlabel="step, in points of chance", xlim=(-reach, reach), ylim=(n - 0.5, -0.5))
        means.set_yticks(range(n), self.names)
        means.axvline(0, color=INK, linewidth=0.8)
        self.means = means.barh(range(n), 0, height=0.5, color=colour(4), label="their mean")
        [self.dots] = means.plot([], [], ".", color=INK, label="orders")
        [self.aims] = means.plot([], [], "|", color=ACCENT, ms=55, mew=3, label="Shapley")
        legend = legend_above(means, ncols=3, markerscale=0.3, columnspacing=0.6)
        legend.legend_handles[0].set_markersize(7)
        return [*self.strides, self.path, self.stops, *self.means, self.dots, self.aims]

    def move(self, value: Any) -> str:
        k, row = value
        levels, order, n = self.levels[k, :, row], self.orders[k], len(self.names)
        for bar, start, step in zip(self.strides, levels, np.diff(levels), strict=False):
            bar.set(x=start, width=step, color=colour(int(step < 0)))
        self.path.set_data(levels.repeat(2)[:-1], np.arange(n + 1).repeat(2)[1:])
        self.stops.set_data(levels, range(n + 1))
        facts = [
            (f"row {row + 1}:", "nothing known"),
            *((self.names[j], self.values[row, j]) for j in order),
        ]
        edge = self.pixels(self.walk, np.array([(-0.03, i) for i in range(n + 1)]))
        self.overlay = "".join(
            svg.text(x - 10, y - 3, name, 15, "end") + svg.text(x - 10, y + 15, said, 15, "end")
            for (x, y), (name, said) in zip(edge, facts, strict=True)
        )

        steps = 100 * self.steps[: k + 1, :, row]
        for bar, mean in zip(self.means, steps.mean(axis=0), strict=True):
            bar.set_width(mean)
        apart = np.linspace(-0.2, 0.2, len(self.orders))[: k + 1, None]
        self.dots.set_data(steps.ravel(), (np.arange(n) + apart).ravel())
        self.aims.set_data(100 * self.exact[row], range(n))
        self.remark = self._try_yours(self.yours, row) if self.yours else ""
        means = ", ".join(
            f"{name} {round(mean, 1) + 0:+.1f}"
            for name, mean in zip(self.names, steps.mean(axis=0), strict=True)
        )
        done = ". These are the Shapley values" * (k + 1 == len(self.orders))
        return (
            f"Row {row + 1} goes from {levels[0]:.1%} to {levels[-1]:.1%}. Over {k + 1} of the "
            f"{len(self.orders)} orders, the mean steps are {means}{done}."
        )

    def _try_yours(self, yours: Yours, row: int) -> str:
        names = self.names if len(set(self.names)) == len(self.names) else list("abcd")
        worth = {(*(names[j] for j in known),): float(w[row]) for known, w in self.worth.items()}
        expected = dict(zip(names, self.exact[row].tolist(), strict=False))
        return yours.verdict((list(expected), worth), expected)
