"""The threshold explorer: one cut through real data, its two children and its gain."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from treecourse.data import datasets
from treecourse.explain.working import work_out
from treecourse.explore.frame import Explorer, chooser, slider
from treecourse.explore.samples import classified, numeric_columns
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import INK, MUTED, colour, marker, shorten
from treecourse.trees.criteria import TIE

MAX_CUTS, MAX_DOTS = 400, 2000
READY_COLUMNS = 6  # these are drawn ahead, so that choosing one is as quick as a slide

Gain = Callable[[list[bool], list[Any]], float]


def threshold(
    X: Any = None, y: Any = None, column: Hashable = None, information_gain: Gain | None = None
) -> Explorer:
    """Move a cut along a numeric column, of the penguins unless `X` and `y` are given.

    Your own `information_gain(values, labels)` is drawn against the reference. Its `values` say
    whether each row is at or below the cut.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("penguins")
        X = X[["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "body_mass_g"]]
    table, labels = classified(X, y)
    names = numeric_columns(table)
    if not names:
        raise ValueError("A threshold needs a numeric column with two or more values; X has none.")
    if column is not None and column not in names:
        raise ValueError(f"{column!r} is not a numeric column that varies. Choose from {names}.")
    yours = information_gain and Yours("information_gain", information_gain)

    @lru_cache(maxsize=READY_COLUMNS + 1)
    def scene(name: Hashable) -> Cut:
        return Cut(table[name], labels, yours)

    for name in names[:READY_COLUMNS]:
        scene(name)
    column = names[0] if column is None else column
    cut = slider(widgets.SelectionSlider, "Threshold", **scene(column).slider_settings())

    def new_column(name: Hashable) -> None:
        cut.options, cut.value = scene(name).slider_settings().values()

    explorer = Explorer(
        lambda cut, column: scene(column).view(cut),
        "The rows of each class along one column, cut by a threshold. Bars count the classes on "
        "either side, and a curve gives the information gain of every threshold.",
        cut=cut,
        column=chooser("Column", [(shorten(name), name) for name in names], column),
    )
    explorer.before_redraw("column", new_column)
    return explorer


class Cut(Scene):
    def __init__(self, column: pd.Series, labels: np.ndarray, yours: Yours | None) -> None:
        known = column.notna().to_numpy()
        self.name, self.yours, self.n_gaps = shorten(column.name), yours, (~known).sum()
        self.values, self.labels = column[known].to_numpy(float), labels[known]
        self.contest = work_out(column[known], self.labels)
        assert self.contest.best.sweep
        self.sweep = self.contest.best.sweep
        self.best_gain = self.sweep.gains.max()
        self.cuts = self._spread(MAX_CUTS)
        super().__init__()

    def _spread(self, n: int) -> np.ndarray:
        """At most about `n` of the cuts, with the best among them."""
        evenly = np.linspace(0, len(self.sweep.gains) - 1, n).round().astype(int)
        return np.union1d(evenly, [self.sweep.best])

    def slider_settings(self) -> dict[str, Any]:
        options = [(f"{self.sweep.thresholds[cut]:.8g}", int(cut)) for cut in self.cuts]
        return {"options": options, "value": options[len(options) // 4][1]}

    def build(self, figure: Figure) -> list[Artist]:
        longest = max(len(shorten(label, 16)) for label in self.contest.classes)
        margins = {"left": 0.03 + 0.01 * longest, "right": 0.985, "top": 0.93, "bottom": 0.125}
        figure.set_layout_engine("none")
        axes = figure.subplot_mosaic(
            "LDR;.GK",
            width_ratios=[1, 4.2, 1],
            gridspec_kw=margins | {"wspace": 0.1, "hspace": 0.12},
        )
        data, curve, classes = axes["D"], axes["G"], self.contest.classes
        random = np.random.default_rng(0)
        shown = random.permutation(len(self.values))[:MAX_DOTS]
        for c, label in enumerate(classes):
            values = self.values[shown][self.labels[shown] == label]
            heights = c + random.uniform(-0.3, 0.3, len(values))
            data.plot(values, heights, marker(c), color=colour(c), markersize=4, alpha=0.7, mew=0)
        left_out = f" ({self.n_gaps} with no value left out)" if self.n_gaps else ""
        data.set_title(f"{len(self.values):,} rows{left_out}")
        data.sharex(curve)
        data.tick_params(labelbottom=False)

        self.bars: list[Rectangle] = []
        for ax, title in ((axes["L"], "Left: at most"), (axes["R"], "Right: above")):
            rows = range(len(classes))
            self.bars += ax.barh(rows, 0, height=0.6, color=[colour(c) for c in rows])
            ax.set(title=title, xlabel="rows", xlim=(0, 1.05 * self.contest.counts.max()))
        for ax in (axes["L"], data, axes["R"]):
            ax.set(ylim=(len(classes) - 0.5, -0.5), yticks=[])
        axes["L"].set_yticks(range(len(classes)), [shorten(label, 16) for label in classes])

        thresholds, gains = self.sweep.thresholds, self.sweep.gains
        curve.plot(thresholds[self.cuts], gains[self.cuts], color=MUTED)
        axes["K"].axis("off")
        if self.yours:
            cuts, labels = self._spread(min(40, 200_000 // len(self.values))), self.labels.tolist()
            calls = (((self.values <= t).tolist(), labels) for t in thresholds[cuts])
            self.remark = self.yours.plot(
                curve, thresholds[cuts].tolist(), calls, gains[cuts].tolist()
            )
            names = ["reference", "yours"][: len(curve.lines)]
            axes["K"].legend(curve.lines, names, loc="lower center")
        curve.set_xlabel(f"threshold on {self.name}")
        curve.set_ylabel("gain, bits", y=0.35)
        curve.set_ylim(bottom=min(0, curve.get_ylim()[0]))
        self.rules = [ax.axvline(thresholds[0], color=INK, linewidth=1.5) for ax in (data, curve)]
        [self.point] = curve.plot([], [], "o", color=INK, markersize=9, clip_on=False)
        return [*self.bars, *self.rules, self.point]

    def move(self, value: Any) -> str:
        at, gain = self.sweep.thresholds[value], self.sweep.gains[value]
        left, right = counts = self.sweep.counts[value]
        for bar, count in zip(self.bars, counts.flat, strict=True):
            bar.set_width(count)
        for rule in self.rules:
            rule.set_xdata([at, at])
        self.point.set_data([at], [gain])
        best = ", the best on this column" if gain > self.best_gain - TIE else ""
        return (
            f"{self.name} ≤ {at:.8g} sends {left.sum():,.0f} of the rows left (entropy "
            f"{self.contest.impurity(left):.3f}) and {right.sum():,.0f} right (entropy "
            f"{self.contest.impurity(right):.3f}), for a gain of {gain:.3f} bits{best}."
        )
