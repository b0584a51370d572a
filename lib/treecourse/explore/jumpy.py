"""The resampling explorer: one tree jumps about, and a forest holds still."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.ensembles.forest import RandomForestClassifier
from treecourse.explore.frame import Explorer, notches, slider
from treecourse.explore.openers import tumours
from treecourse.explore.samples import Part, plane
from treecourse.explore.scene import Scene
from treecourse.explore.weighted_rows import WeightedRows
from treecourse.explore.yours import Yours
from treecourse.trees.cart import CARTClassifier
from treecourse.words import counted

N_SAMPLES, MAX_ROWS, SIZES = 20, 800, [1, 3, 10, 30, 100]


def resample(X: Any = None, y: Any = None, bootstrap: Callable[..., Any] | None = None) -> Explorer:
    """Refit a tree and a forest to bootstrap samples of the tumours, or of two columns of `X`.

    Your own `bootstrap(n, draws)` is compared.
    """
    train, test = plane(*(tumours() if X is None and y is None else (X, y)), MAX_ROWS)
    scene = Twins(train, test, bootstrap and Yours("bootstrap", bootstrap))
    return Explorer(
        lambda sample, trees: scene.view((sample, trees)),
        "The regions of one tree and of a forest, both fitted on the same resample of the rows. "
        "From one sample to the next, the tree's regions change far more than the forest's.",
        sample=slider(widgets.IntSlider, "Sample", value=1, min=1, max=N_SAMPLES),
        trees=notches("Trees in the forest", SIZES, start=len(SIZES) - 1),
    )


class Twins(Scene):
    def __init__(self, train: Part, test: Part, yours: Yours | None) -> None:
        self.train, self.test, self.yours, n = train, test, yours, len(train.y)
        self.draws = np.random.RandomState(0).random((N_SAMPLES + 1, n))
        self.counts = [np.bincount((n * draws).astype(int), minlength=n) for draws in self.draws]
        self.fitted: dict[tuple[int, int], tuple[Any, np.ndarray]] = {}
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        axes = figure.subplots(1, 2)
        self.planes = [WeightedRows(ax, self.train) for ax in axes]
        for ax, title in zip(axes, ("One tree", "A forest"), strict=True):
            ax.get_legend().set_title(title, {"size": 13, "weight": "bold"})
        return [patch for plane in self.planes for patch in plane.patches]

    def fit(self, sample: int, trees: int) -> tuple[Any, np.ndarray]:
        """A forest, or with 0 `trees` a plain tree, and what it says of the test rows."""
        if (sample, trees) not in self.fitted:
            forest = RandomForestClassifier(trees, random_state=sample)
            rows = np.arange(len(self.train.y)).repeat(self.counts[sample])
            model = forest if trees else CARTClassifier()
            model.fit(self.train.X.to_numpy()[rows], self.train.y[rows])
            self.fitted[sample, trees] = model, model.predict(self.test.X.to_numpy())
        return self.fitted[sample, trees]

    def move(self, value: Any) -> str:
        (sample, trees), changed, missed = value, [], []
        for side, size in zip(self.planes, (0, trees), strict=True):
            model, said = self.fit(sample, size)
            side.show(model)
            changed.append(np.mean(said != self.fit(sample - 1, size)[1]))
            missed.append(np.mean(said != self.test.y))
        counts = self.counts[sample]
        self.overlay = "".join(side.marks(counts) for side in self.planes)
        if self.yours:
            bag = (len(counts) * self.draws[sample]).astype(int).tolist()
            self.remark = self.yours.verdict(
                (len(counts), self.draws[sample].tolist()),
                (bag, np.flatnonzero(counts == 0).tolist()),
            )
        return (
            f"Between sample {sample} and the one before, the tree changes its mind on "
            f"{changed[0]:.1%} of the test rows, and the forest of {counted(trees, 'tree')} on "
            f"{changed[1]:.1%}. They misclassify {missed[0]:.1%} and {missed[1]:.1%}."
        )
