"""The label-noise explorer: AdaBoost spends itself on rows whose labels are wrong."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from treecourse.data import datasets
from treecourse.ensembles.adaboost import AdaBoostClassifier
from treecourse.ensembles.forest import RandomForestClassifier
from treecourse.explore.errors import ErrorChart, log_axis
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.samples import Part, classified, dealt, thinned
from treecourse.explore.scene import Scene
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, MUTED

PERCENTAGES, N_ROUNDS, MAX_ROWS = [0, 2, 5, 10, 15, 20, 25], 200, 2000
STAGES = np.unique(np.geomspace(1, N_ROUNDS, 40).round().astype(int))


def label_noise(X: Any = None, y: Any = None) -> Explorer:
    """Spoil some training labels of the tumours, or of `y`, and race AdaBoost against a forest."""
    table = datasets.load_xy("breast_cancer_wisconsin") if X is None and y is None else (X, y)
    scene = Spoilt(*dealt(thinned(classified(*table), MAX_ROWS)))
    return Explorer(
        lambda wrong: scene.view(wrong),
        "The test errors of AdaBoost and a forest as trees are added, beside the share of "
        "AdaBoost's weight that lies on the rows with wrong labels, which climbs towards half.",
        wrong=notches("Wrong labels, %", PERCENTAGES, start=PERCENTAGES.index(10)),
    )


def race(train: Part, test: Part, percentage: int) -> tuple[dict[str, Any], np.ndarray]:
    """Both test errors at each of STAGES, and the share of the weight on the spoilt rows."""
    classes, codes = np.unique(train.y, return_inverse=True)
    spoilt = np.random.RandomState(0).permutation(len(codes)) < percentage / 100 * len(codes)
    y = classes[(codes + spoilt) % len(classes)]
    boosted = AdaBoostClassifier(n_estimators=N_ROUNDS).fit(train.X, y)
    forest = RandomForestClassifier(N_ROUNDS, random_state=0).fit(train.X, y)
    # AdaBoost may stop early, and then stays as it was.
    curves = {
        name: np.take(test.staged_errors(model), STAGES - 1, mode="clip")
        for name, model in {"AdaBoost": boosted, "forest": forest}.items()
    }
    return curves, (boosted.weights_ @ spoilt).take(STAGES - 1, mode="clip")


class Spoilt(Scene):
    def __init__(self, train: Part, test: Part) -> None:
        self.races = {percentage: race(train, test, percentage) for percentage in PERCENTAGES}
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2)
        self.chart = ErrorChart(left, STAGES.tolist(), self.races[PERCENTAGES[-1]][0])
        self.chart.moving[0].remove()  # there is no round to point at
        highest = max(max(map(max, curves.values())) for curves, _ in self.races.values())
        left.set(ylim=(0, 1.05 * highest or 1), ylabel="test rows misclassified")
        [self.held] = right.plot(STAGES, STAGES * 0, color=ACCENT, label="of AdaBoost's weight")
        self.fair = right.axhline(0, color=MUTED, linestyle=":", label="of the rows")
        legend_above(right, ncols=2)
        right.set(ylim=(-0.01, 1), ylabel="the wrong labels' share")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        log_axis(left, "trees")
        log_axis(right, "rounds")
        return [*self.chart.lines, self.held, self.fair]

    def move(self, value: Any) -> str:
        curves, held = self.races[value]
        self.chart.replace(curves)
        self.held.set_ydata(held)
        self.fair.set_ydata([held[0]] * 2)
        return (
            f"With {value}% of the training labels wrong, those rows hold {held[-1]:.0%} of the "
            f"weight after {N_ROUNDS} rounds. AdaBoost misclassifies {curves['AdaBoost'][-1]:.1%} "
            f"of the test rows, and the forest {curves['forest'][-1]:.1%}."
        )
