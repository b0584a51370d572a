"""The gradient boosting explorer: each tree is fitted to what the others have left."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.ensembles.gradient_boosting import GradientBoostingRegressor
from treecourse.explore.errors import ErrorChart, log_axis
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.points import Points, points, train_and_test
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import ACCENT, FAINT, INK, colour
from treecourse.words import counted

ROUNDS = [0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300]
RATES, DEPTH, MAX_ROWS = [0.01, 0.03, 0.1, 0.3, 0.5, 1.0], 2, 600


def boosting(
    x: Any = None, y: Any = None, pseudo_residuals: Callable[..., Any] | None = None
) -> Explorer:
    """Boost small trees on every second point of a noisy sine, or of your own `x` and `y`.

    Your own `pseudo_residuals(targets, scores, loss)` is compared.
    """
    data = points(*(datasets.noisy_sine(160) if x is None and y is None else (x, y)), MAX_ROWS)
    scene = Shrinking(data, pseudo_residuals and Yours("pseudo_residuals", pseudo_residuals))
    return Explorer(
        lambda rounds, rate: scene.view((rounds, rate)),
        "Points under the model so far, their residuals with the next tree that is fitted to "
        "them, and the training and test error round by round.",
        rounds=notches("Trees", ROUNDS, start=1),
        rate=notches("Learning rate", RATES, start=RATES.index(0.3)),
    )


class Run(NamedTuple):
    fitted: np.ndarray  # [trees so far, training row]
    errors: dict[str, np.ndarray]  # at each of ROUNDS


def run(train: Points, test: Points, rate: float) -> Run:
    model = GradientBoostingRegressor(
        n_estimators=ROUNDS[-1] + 1, learning_rate=rate, max_depth=DEPTH, min_samples_leaf=1
    ).fit(train.x[:, None], train.y)
    rows, truth = np.r_[train.x, test.x][:, None], np.r_[train.y, test.y]
    stages = np.array([model.baseline_.repeat(len(rows)), *model.staged_predict(rows)])
    misses, n = (stages[ROUNDS] - truth) ** 2, len(train.y)
    return Run(stages[:, :n], {"training": misses[:, :n].mean(1), "test": misses[:, n:].mean(1)})


class Shrinking(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.train, self.test, self.yours = data.half(0), data.half(1), yours
        self.runs = {rate: run(self.train, self.test, rate) for rate in RATES}
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        axes = figure.subplot_mosaic("AC;BC", width_ratios=[3, 2], height_ratios=[5, 4])
        x, reach = self.train.x, 1.1 * np.abs(self.train.y - self.train.y.mean()).max()
        train_and_test(axes["A"], self.train, self.test)
        [self.model] = axes["A"].plot(x, self.train.y, color=INK, drawstyle="steps-mid")
        axes["A"].set(xlabel="", xticklabels=[])
        below = axes["B"]
        below.axhline(0, color=FAINT, linewidth=1)
        [self.left] = below.plot(x, 0 * x, "o", color=colour(0), markersize=4, mew=0)
        [self.next] = below.plot(x, 0 * x, color=ACCENT, drawstyle="steps-mid", label="next tree")
        below.set(xlabel=self.train.names[0], ylabel="residual", xlim=axes["A"].get_xlim())
        below.set_ylim(-reach, reach)
        below.legend(loc="lower right", bbox_to_anchor=(1, 0.93))

        places = [max(n, 0.5) for n in ROUNDS]  # a log scale has no 0
        self.chart = ErrorChart(axes["C"], places, self.runs[RATES[0]].errors, shares=False)
        log_axis(axes["C"], "trees")
        axes["C"].set_xticks([0.5, 1, 10, 100], ["0", "1", "10", "100"])
        axes["C"].set_ylim(
            0, 1.05 * max(max(map(max, r.errors.values())) for r in self.runs.values())
        )
        return [self.model, self.left, self.next, *self.chart.lines, *self.chart.moving]

    def move(self, value: Any) -> str:
        n, rate = value
        fitted, errors = self.runs[rate]
        residuals = self.train.y - fitted[n]
        self.model.set_ydata(fitted[n])
        self.left.set_ydata(residuals)
        self.next.set_ydata((fitted[n + 1] - fitted[n]) / rate)
        self.chart.replace(errors)
        train, test = self.chart.move(ROUNDS.index(n))
        if self.yours:
            asked = self.train.y.tolist(), fitted[n].tolist(), "squared"
            self.remark = self.yours.verdict(asked, residuals.tolist())
        return (
            f"After {counted(n, 'tree')} at a learning rate of {rate:g}, the mean squared error is "
            f"{train:.3g} in training and {test:.3g} in the test. The next tree is fitted to the "
            "residuals that are left."
        )
