"""The descent explorer: gradient descent, step by step, on the cost's contour map."""

import warnings
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explore.frame import Explorer, notches, slider
from treecourse.explore.points import Points, scatter
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import ACCENT, FAINT, INK
from treecourse.linear import LinearRegression
from treecourse.words import counted

RATES, STEPS = [0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.44, 0.48], 25


def descent(gradient_step: Callable[..., Any] | None = None) -> Explorer:
    """Walk downhill from a line of all zeros, on SAT scores and grades.

    The path of your own `gradient_step(xs, ys, line, learning_rate)` is drawn too.
    """
    table = datasets.load("sat_gpa")
    x, y = (table["sat_sum"].to_numpy() - 100) / 10, table["fy_gpa"].to_numpy()
    yours = gradient_step and Yours("gradient_step", gradient_step)
    scene = Descent(Points(x, y, ("(sat_sum − 100) / 10", "fy_gpa")), yours)
    return Explorer(
        lambda step, rate: scene.view((step, rate)),
        "A line through a cloud of points, beside a contour map of the cost with a path on it that "
        "heads for the lowest point.",
        step=slider(widgets.IntSlider, "Steps", value=4, max=STEPS),
        rate=notches("Learning rate", RATES, start=2),
    )


class Descent(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.data, self.paths, self.costs, self.your_paths = data, {}, {}, {}
        self.best = LinearRegression().fit(data.x[:, None], data.y)
        for rate in RATES:
            with warnings.catch_warnings(action="ignore"):  # the largest rate is there to diverge
                model = LinearRegression("gradient_descent", rate, STEPS, None, standardize=False)
                model.fit(data.x[:, None], data.y)
            self.paths[rate] = np.c_[model.intercept_history_, model.coef_history_]
            self.costs[rate] = model.cost_history_
        if yours:
            xs = data.x.tolist()
            ys = data.y.tolist()
            starts = [(r, k) for r in RATES for k in range(5)]
            calls = ((xs, ys, tuple(self.paths[r][k].tolist()), r) for r, k in starts)
            results, self.remark = yours.compare(
                calls, [self.paths[r][k + 1].tolist() for r, k in starts]
            )
            self.your_paths = dict(zip(RATES, np.reshape(results, (-1, 5, 2)), strict=False))
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        cloud, chart = figure.subplots(1, 2)
        scatter(cloud, self.data)
        cloud.set_ylim(-0.6, 5)
        self.ends, (x, y, _) = np.array(cloud.get_xlim()), self.data
        [self.line] = cloud.plot([], [], color=INK, linewidth=2.5)

        b, w = np.meshgrid(np.linspace(-0.4, 4.6, 40), np.linspace(-1.7, 2.2, 40))
        costs = ((b[..., None] + w[..., None] * x - y) ** 2).mean(axis=2)
        chart.clabel(
            chart.contour(b, w, costs, [0.6, 1, 2, 4, 6, 9], colors=FAINT), colors="#777", fmt="%g"
        )
        chart.plot(self.best.intercept_, self.best.coef_[0], "+", color=INK, markersize=14)
        chart.set(xlabel="intercept", ylabel="slope", title="Contours of the mean squared error")
        chart.set(xlim=(-0.4, 4.6), ylim=(-1.7, 2.2))
        [self.path] = chart.plot([], [], "o-", color=INK, markersize=3.5, linewidth=1)
        [self.point] = chart.plot([], [], "o", color=INK, markersize=9)
        [self.marks] = chart.plot([], [], "x", color=ACCENT, markersize=8, label="your first steps")
        if self.your_paths:
            chart.legend(loc="lower left")
        return [self.line, self.path, self.point, self.marks]

    def move(self, value: Any) -> str:
        step, rate = value
        (intercept, slope), costs = self.paths[rate][step], self.costs[rate]
        self.line.set_data(self.ends, intercept + slope * self.ends)
        self.path.set_data(*self.paths[rate][: step + 1].T)
        self.point.set_data([intercept], [slope])
        self.marks.set_data(*self.your_paths.get(rate, np.zeros((0, 2)))[:step].T)
        trend = ", and rising" if step and costs[step] > costs[step - 1] + 1e-9 else ""
        return (
            f"After {counted(step, 'step')} at a learning rate of {rate}, the cost is "
            f"{costs[step]:.3f}{trend}. The lowest is {self.best.cost_history_[-1]:.3f}."
        )
