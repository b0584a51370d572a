"""The AdaBoost explorer: weights swell on the rows that the stumps keep missing."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.ensembles.adaboost import AdaBoostClassifier
from treecourse.explore.frame import Explorer, slider
from treecourse.explore.openers import disc
from treecourse.explore.samples import Part, plane
from treecourse.explore.scene import Scene
from treecourse.explore.weighted_rows import WeightedRows
from treecourse.explore.yours import Yours
from treecourse.figures.regions import Regions

N_ROUNDS, MAX_ROWS = 60, 400


def adaboost(X: Any = None, y: Any = None, reweight: Callable[..., Any] | None = None) -> Explorer:
    """Boost stumps on simulated points around a circle, or on the first two numeric columns of `X`.

    Half of the rows are held out. Your own `reweight(weights, missed, alpha)` is compared.
    """
    train, test = plane(*(disc() if X is None and y is None else (X, y)), MAX_ROWS)
    scene = Rounds(train, test, reweight and Yours("reweight", reweight))
    last = scene.model.n_estimators_
    return Explorer(
        lambda round: scene.view(round),
        "The training rows, sized by their weights, with this round's stump and rings on the rows "
        "that it misses. Beside them are the regions of all the stumps' vote so far.",
        round=slider(widgets.IntSlider, "Round", value=min(2, last), min=1, max=last),
    )


class Rounds(Scene):
    def __init__(self, train: Part, test: Part, yours: Yours | None) -> None:
        self.train, self.yours = train, yours
        self.model = AdaBoostClassifier(n_estimators=N_ROUNDS).fit(*train)
        self.errors = [part.staged_errors(self.model) for part in (train, test)]
        self.missed = [stump.predict(train.X) != train.y for stump in self.model.estimators_]
        super().__init__()
        self.votes = list(self.model.staged_predict(self.vote.grid))

    def build(self, figure: Figure) -> list[Artist]:
        axes = figure.subplots(1, 2)
        self.stump = WeightedRows(axes[0], self.train)
        self.vote = Regions(axes[1], *self.train, self.train.y)
        for ax, title in zip(axes, ("This round's stump", "The vote so far"), strict=True):
            ax.get_legend().set_title(title, {"size": 13, "weight": "bold"})
        return [*self.stump.patches, *self.vote.patches]

    def move(self, value: Any) -> str:
        k, model = value - 1, self.model
        weights, missed, alpha = model.weights_[k], self.missed[k], float(model.alphas_[k])
        self.stump.show(model.estimators_[k])
        self.vote.paint(self.votes[k])
        self.overlay = self.stump.marks(weights, missed)
        if self.yours:
            after = weights * np.exp(alpha * missed)
            self.remark = self.yours.verdict(
                (weights.tolist(), missed.tolist(), alpha), (after / after.sum()).tolist()
            )
        train, test = (errors[k] for errors in self.errors)
        return (
            f"Stump {value} misses the ringed rows, {missed.mean():.1%} of them, which hold "
            f"{model.errors_[k]:.1%} of the weight. So its alpha is {alpha:.2f}. The vote now "
            f"misclassifies {train:.1%} of the training rows and {test:.1%} of the test rows."
        )
