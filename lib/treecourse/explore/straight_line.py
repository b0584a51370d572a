"""The line explorer: a line through data, and its cost."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.points import Points, points, scatter
from treecourse.explore.samples import stride
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import ACCENT, FAINT, INK

MAX_RESIDUALS = 40


def line(
    x: Any = None, y: Any = None, mean_squared_error: Callable[..., float] | None = None
) -> Explorer:
    """Tilt and raise a line through SAT scores and grades, or through your own `x` and `y`.

    Your own `mean_squared_error(actual, predicted)` is drawn against the reference.
    """
    if x is None and y is None:
        table = datasets.load("sat_gpa")
        x, y = table["sat_sum"], table["fy_gpa"]
    scene = Line(
        points(x, y), mean_squared_error and Yours("mean_squared_error", mean_squared_error)
    )
    return Explorer(
        lambda slope, height: scene.view((slope, height)),
        "A line through a cloud of points, with its residuals, beside a bowl-shaped curve of the "
        "mean squared error for every slope.",
        slope=notches("Slope", scene.slopes.tolist(), start=8),
        height=notches("Height in the middle", scene.heights.tolist(), start=14),
    )


def _around(best: float, reach: float, n: int) -> np.ndarray:
    """2n + 1 round numbers with equal steps, centred as near to `best` as they can be."""
    step = float(f"{reach / n:.1g}")
    return (round(best / step) + np.arange(-n, n + 1)) * step


class Line(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.data, self.yours, self.middle = data, yours, data.x.mean()
        self.best = np.polyfit(data.x - self.middle, data.y, 1)[0]
        self.slopes = _around(self.best, 1.2 * data.y.std() / data.x.std(), 20)
        self.heights = _around(data.y.mean(), data.y.std(), 10)
        self.least = np.mean((data.y - self.predict(self.best, data.y.mean(), data.x)) ** 2)
        # Enough for the printed equation to give the same cost.
        self.decimals = 2 - int(np.floor(np.log10(data.y.std() / 2)))
        super().__init__()

    def predict(self, slope: float, height: float, x: Any) -> Any:
        return height + slope * (x - self.middle)

    def cost(self, slope: Any, height: float) -> Any:
        return (
            self.least
            + (slope - self.best) ** 2 * self.data.x.var()
            + (height - self.data.y.mean()) ** 2
        )

    def build(self, figure: Figure) -> list[Artist]:
        cloud, bowl = figure.subplots(1, 2, width_ratios=[3, 2])
        scatter(cloud, self.data)
        self.ends, level = np.array(cloud.get_xlim()), self.data.y.mean()
        [self.residuals] = cloud.plot([], [], color=ACCENT, linewidth=1, label="some residuals")
        [self.line] = cloud.plot([], [], color=INK, linewidth=2.5)
        cloud.legend(loc="lower right")

        lowest = self.cost(self.slopes, level)
        bowl.plot(self.slopes, lowest, color=FAINT, linewidth=4, label="at the best height")
        [self.curve] = bowl.plot([], [], color=INK, linewidth=1.5, label="at this height")
        if self.yours:
            x, y, slopes = self.data.x, self.data.y.tolist(), self.slopes[::4].tolist()
            calls = ((y, self.predict(slope, level, x).tolist()) for slope in slopes)
            self.remark = self.yours.plot(bowl, slopes, calls, lowest[::4].tolist())
        top = 1.05 * max(self.cost(self.slopes, height).max() for height in self.heights[[0, -1]])
        bowl.set(xlabel="slope", ylabel="mean squared error", ylim=(0, top))
        bowl.locator_params("x", nbins=4)
        bowl.legend(loc="upper center")
        [self.point] = bowl.plot([], [], "o", color=INK, markersize=9)
        return [self.residuals, self.line, self.curve, self.point]

    def move(self, value: Any) -> str:
        (slope, height), every = value, stride(len(self.data.x), MAX_RESIDUALS)
        x, y = self.data.x[::every], self.data.y[::every]
        self.residuals.set_data(
            x.repeat(3), np.c_[y, self.predict(slope, height, x), x * np.nan].ravel()
        )
        self.line.set_data(self.ends, self.predict(slope, height, self.ends))
        self.curve.set_data(self.slopes, self.cost(self.slopes, height))
        self.point.set_data([slope], [cost := self.cost(slope, height)])
        rank = ""
        if self.least > 1e-12 * cost:
            rank = ", about the lowest there is"
            if (excess := cost / self.least - 1) >= 0.005:
                rank = f", {excess:.0%} above the lowest"
        intercept = round(self.predict(slope, height, 0), self.decimals)
        equation = f"{intercept:.15g} + {slope:.3g}".replace("+ -", "− ")
        return (
            f"{self.data.names[1]} = {equation} × {self.data.names[0]} has "
            f"a mean squared error of {cost:.3g}{rank}."
        )
