"""The CHAID explorer: alpha decides how far a column's categories merge."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from treecourse.explain.chalk import from_log
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.openers import census
from treecourse.explore.samples import Part, classified, text_columns
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, INK, colour, shorten
from treecourse.trees.chaid import CHAIDClassifier, Predictors
from treecourse.trees.tabulate import independence

ALPHAS = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01, 0.001]
MAX_VALUES, LEAST_P = 17, 4e-4


def chaid(
    X: Any = None,
    y: Any = None,
    column: Hashable = None,
    chi_square: Callable[..., float] | None = None,
) -> Explorer:
    """Merge the occupations in a census, or the categories in a `column` of your own `X`.

    Your own `chi_square(table)` is tried on the table of each grouping.
    """
    if X is None and y is None:
        X, y = census()
    table, labels = classified(X, y)
    sizes = {name: table[name].nunique(dropna=False) for name in text_columns(table)}
    names = [name for name, size in sizes.items() if 3 <= size <= MAX_VALUES]
    if not names or (column is not None and column not in names):
        raise ValueError(
            f"This needs a column of 3 to {MAX_VALUES} categories. X has {names or 'none'}."
        )
    column = max(names, key=sizes.__getitem__) if column is None else column
    scene = Groups(Part(table[[column]], labels), chi_square and Yours("chi_square", chi_square))
    return Explorer(
        lambda alpha: scene.view(alpha),
        "A bar of class shares for each category, with a letter for its group, beside the p-value "
        "of each merge in turn. Merging stops at the first one that is not above alpha.",
        alpha=notches("Alpha for merging", ALPHAS, start=ALPHAS.index(0.05)),
    )


class Groups(Scene):
    def __init__(self, rows: Part, yours: Yours | None) -> None:
        self.name, self.yours = shorten(rows.X.columns[0]), yours
        model = CHAIDClassifier(max_depth=0).fit(*rows)
        training, self.classes = model.read(*rows), model.classes_
        self.groupings = {
            alpha: Predictors(training, CHAIDClassifier(alpha_merge=alpha)).groupings(
                training.cases
            )[0]
            for alpha in [*ALPHAS, 0.0]
        }
        self.counts = np.zeros((len(self.groupings[0].codes), len(self.classes)))
        np.add.at(self.counts, (training.data.codes[0], training.cases.y[:, 0].astype(int)), 1)
        self.levels = [*map(shorten, np.asarray(model.columns_[0].levels)), "missing"]
        shares = self.counts[:, 0] / self.counts.sum(axis=1)
        self.order = np.arange(len(shares)) if model.columns_[0].ordered else shares.argsort()
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.bars, merges = figure.subplots(1, 2, width_ratios=[3, 2])
        counts, places = self.counts[self.order], range(len(self.order))
        shares = counts / counts.sum(axis=1, keepdims=True)
        for c in range(len(self.classes)):
            self.bars.barh(
                places,
                shares[:, c],
                0.62,
                shares[:, :c].sum(axis=1),
                color=colour(c),
                hatch="//" * (c % 2),
                ec="white",
                lw=0,
            )
        names = [shorten(label, 12) for label in self.classes]
        self.bars.set_yticks(
            places, [f"{self.levels[v]} ({self.counts[v].sum():,.0f})" for v in self.order]
        )
        self.bars.set(
            xlabel="share of the category's rows", xlim=(0, 1.16), ylim=(len(places) - 0.5, -0.5)
        )
        self.bars.spines["bottom"].set_bounds(0, 1)
        [self.pooled] = self.bars.plot([], [], color=INK, linewidth=2.5, solid_capstyle="butt")

        self.bars.legend(
            [*self.bars.containers, self.pooled],
            [*names, "group"],
            loc="lower center",
            bbox_to_anchor=(0.4, 1),
            ncols=4,
        )

        self.p_values = self.groupings[0].merges[:, 2].clip(min=LEAST_P)
        self.turns = np.arange(1, len(self.p_values) + 1)
        merges.plot(
            self.turns, self.p_values, "o:", color=INK, mfc="white", linewidth=1, markersize=8
        )
        merges.set(
            xlabel="merge",
            ylabel="p-value of the most alike pair",
            yscale="log",
            ylim=(LEAST_P / 1.5, 1.4),
        )
        merges.set_yticks([1, 0.1, 0.05, 0.01, 0.001], ["1", "0.1", "0.05", "0.01", "0.001"])
        merges.set_xticks(self.turns[:: 1 + (len(self.turns) > 9)])
        merges.yaxis.set_minor_locator(NullLocator())
        [self.made] = merges.plot([], [], "o", color=INK, markersize=8, label="made")
        self.rule = merges.axhline(1, color=ACCENT, label="alpha")
        legend_above(merges, ncols=2)
        return [self.pooled, self.made, self.rule]

    def move(self, value: Any) -> str:
        grouping = self.groupings[value]
        groups, n_made = grouping.groups[self.order], len(grouping.merges)
        merged = np.array(
            [self.counts[grouping.groups == g].sum(axis=0) for g in range(groups.max() + 1)]
        )
        shares, places = (merged[:, 0] / merged.sum(axis=1))[groups], np.arange(len(groups))
        self.pooled.set_data(
            shares.repeat(3), np.c_[places - 0.5, places + 0.5, places * np.nan].ravel()
        )
        self.made.set_data(self.turns[:n_made], self.p_values[:n_made])
        self.rule.set_ydata([value, value])
        letters = {
            group: chr(ord("A") + i) for i, group in enumerate(dict.fromkeys(groups.tolist()))
        }
        spots = self.pixels(self.bars, np.c_[places * 0 + 1.08, places])
        self.overlay = "".join(
            svg.text(x, y + 6, letters[g], 17, bold=True)
            for (x, y), g in zip(spots, groups, strict=True)
        )
        statistic = independence(merged)[0]
        if self.yours:
            self.remark = self.yours.verdict((merged.astype(int).tolist(),), statistic)
        return (
            f"At alpha = {value:g}, the {len(groups)} values of {self.name} "
            f"make {len(merged)} groups, with "
            f"χ² = {statistic:.1f} and p = {from_log(grouping.log_p_value, 2)}. "
            "After Bonferroni's adjustment, "
            f"p = {from_log(min(-grouping.score, 0), 2)}."
        )
