"""The chart that explorers of overfitting share: error curves, and a rule that slides on them."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from treecourse.figures.canvas import legend_above
from treecourse.figures.style import DASHES, INK, colour


class ErrorChart:
    def __init__(
        self, ax: Axes, x: Sequence[float], curves: Mapping[str, Any], shares: bool = True
    ) -> None:
        """With `shares`, the errors are shares of rows; otherwise mean squared errors."""
        self._x, self._curves = x, curves
        self.lines = [
            ax.plot(x, errors, linestyle=DASHES[c], color=colour(c), label=name)[0]
            for c, (name, errors) in enumerate(curves.items())
        ]
        legend_above(ax, ncols=3, columnspacing=1, handlelength=1.8)
        ax.set_ylabel("rows misclassified" if shares else "mean squared error")
        if shares:
            ax.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
            ax.set_ylim(0, 1.12 * max(0.05, *(max(errors) for errors in curves.values())))
        self._rule = ax.axvline(x[0], color=INK, linewidth=1)
        [self._points] = ax.plot([], [], "o", color=INK, markersize=7)
        self.moving: list[Artist] = [self._rule, self._points]

    def replace(self, curves: Mapping[str, Any]) -> None:
        """Show other curves in their place. The `lines` must then be among the parts that move."""
        self._curves = curves
        for line, errors in zip(self.lines, curves.values(), strict=True):
            line.set_ydata(errors)

    def move(self, k: int) -> list[float]:
        """Go to the k-th place, and return each curve's height there."""
        heights = [errors[k] for errors in self._curves.values()]
        self._rule.set_xdata([self._x[k]] * 2)
        self._points.set_data([self._x[k]] * len(heights), heights)
        return heights


def log_axis(ax: Axes, label: str) -> None:
    """For rounds and trees, of which the first few change the most."""
    ax.set(xscale="log", xlabel=label)
    ax.xaxis.set_major_formatter(FuncFormatter(lambda n, _: f"{n:g}"))
    ax.minorticks_off()
