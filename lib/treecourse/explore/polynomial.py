"""The degree explorer: a polynomial underfits, fits and overfits."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from treecourse.data import datasets
from treecourse.explore.errors import ErrorChart
from treecourse.explore.frame import Explorer, slider
from treecourse.explore.points import Points, points, train_and_test
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import INK
from treecourse.linear import LinearRegression

MAX_DEGREE, YOUR_DEGREES = 14, 4


def degree(
    x: Any = None, y: Any = None, multiple_regression: Callable[..., Any] | None = None
) -> Explorer:
    """Fit polynomials to every second point of a noisy sine, or of your own `x` and `y`.

    Your own `multiple_regression(X, ys)` is tried on the lower degrees.
    """
    if x is None and y is None:
        x, y = datasets.noisy_sine(40, seed=7)
    yours = multiple_regression and Yours("multiple_regression", multiple_regression)
    scene = Polynomial(points(x, y), yours)
    return Explorer(
        lambda degree: scene.view(degree),
        "A polynomial through training and test points, beside its errors by degree. The training "
        "error keeps falling, and the test error falls and then rises.",
        degree=slider(widgets.IntSlider, "Degree", value=1, max=scene.degrees[-1]),
    )


class Polynomial(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.train, self.test = train, test = data.half(0), data.half(1)
        self.grid = np.linspace(data.x.min(), data.x.max(), 300)
        self.degrees = range(min(MAX_DEGREE, len(set(train.x)) - 1) + 1)

        def powers(x: np.ndarray, degree: int) -> np.ndarray:
            """Of x scaled to lie from -1 to 1, so that high ones do not swamp the rest."""
            scaled = 2 * (x - data.x.min()) / np.ptp(data.x) - 1
            return scaled[:, None] ** np.arange(min(degree, 1), degree + 1)

        models = [LinearRegression().fit(powers(train.x, d), train.y) for d in self.degrees]
        self.curves = [model.predict(powers(self.grid, d)) for d, model in enumerate(models)]
        self.errors = {
            name: [
                np.mean((model.predict(powers(part.x, d)) - part.y) ** 2)
                for d, model in enumerate(models)
            ]
            for name, part in (("training", train), ("test", test))
        }
        if yours:
            tried = self.degrees[1 : YOUR_DEGREES + 1]
            calls = ((powers(train.x, d).tolist(), train.y.tolist()) for d in tried)
            expected = [[float(models[d].intercept_), *models[d].coef_.tolist()] for d in tried]
            _, self.remark = yours.compare(calls, expected)
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        cloud, errors = figure.subplots(1, 2, width_ratios=[3, 2])
        train_and_test(cloud, self.train, self.test)
        [self.curve] = cloud.plot([], [], color=INK)
        self.chart = ErrorChart(errors, self.degrees, self.errors, shares=False)
        flat = self.train.y.var() or 1
        errors.set(xlabel="degree", xticks=self.degrees[::2], yscale="log")
        errors.set_ylim(max(min(self.errors["training"]) / 1.5, flat / 1e4), flat * 30)
        errors.yaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        return [self.curve, *self.chart.moving]

    def move(self, value: Any) -> str:
        self.curve.set_data(self.grid, self.curves[value])
        train, test = self.chart.move(value)
        best = ", the lowest of any degree" if value == np.argmin(self.errors["test"]) else ""
        return (
            f"At degree {value}, the mean squared error is {train:.3g} in "
            f"training and {test:.3g} in the test{best}."
        )
