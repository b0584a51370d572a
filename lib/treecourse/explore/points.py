"""One numeric column against a numeric target, and the clouds of dots that show them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from treecourse.data.tables import as_numbers, as_table, require_finite
from treecourse.data.targets import encode_amounts
from treecourse.explore.samples import stride
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import colour, shorten

MAX_DOTS = 1000


class Points(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    names: tuple[str, str]

    def half(self, which: int) -> "Points":
        return Points(self.x[which::2], self.y[which::2], self.names)


def points(x: Any, y: Any, most: int | None = None) -> Points:
    """One numeric column and a numeric target, in order of x, less the rows with no x."""
    table = as_table(x if getattr(x, "ndim", 1) == 2 or isinstance(x, dict) else pd.Series(x))
    heights = encode_amounts(y, len(table))
    if table.shape[1] != 1 or heights.shape[1] != 1:
        raise ValueError("This explorer takes one column as x, and one as y.")
    name, values = table.columns[0], as_numbers(table.iloc[:, 0]).astype(float)
    require_finite(values, [name])
    known = values.argsort(kind="stable")[: np.count_nonzero(~np.isnan(values))]
    known = known[:: stride(len(known), most)] if most else known
    if min(len(set(values[known][i::2])) for i in range(2)) < 2 or not np.ptp(heights[known]):
        raise ValueError("This explorer needs at least four rows, whose x and y both vary.")
    names = shorten(name or "x"), shorten(getattr(y, "name", None) or "y")
    return Points(values[known], heights[known, 0], names)


def scatter(ax: Axes, data: Points) -> None:
    faint = 0.8 if len(data.x) < 300 else 0.3
    every = stride(len(data.x), MAX_DOTS)
    ax.plot(
        data.x[::every], data.y[::every], "o", color=colour(0), markersize=4, mew=0, alpha=faint
    )
    ax.set(xlabel=data.names[0], ylabel=data.names[1], xlim=ax.get_xlim(), ylim=ax.get_ylim())


def train_and_test(ax: Axes, train: Points, test: Points) -> None:
    for c, (part, name, shape) in enumerate(((train, "training", "o"), (test, "test", "s"))):
        every, fill = stride(len(part.x), MAX_DOTS // 2), "none" if c else colour(c)
        ax.plot(
            part.x[::every], part.y[::every], shape, color=colour(c), mfc=fill, ms=4.5, label=name
        )
    low, high = ax.get_ylim()
    ax.set(xlabel=train.names[0], ylabel=train.names[1], xlim=ax.get_xlim())
    ax.set_ylim(low - 0.1 * (high - low), high + 0.1 * (high - low))
    legend_above(ax, ncols=2)
