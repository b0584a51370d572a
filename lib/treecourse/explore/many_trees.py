"""The forest explorer: more trees, and fewer attributes to choose from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse import reference
from treecourse.data import datasets
from treecourse.ensembles.forest import RandomForestClassifier
from treecourse.explore.errors import ErrorChart, log_axis
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.samples import Part, classified, dealt, thinned
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED
from treecourse.words import counted

SIZES, MAX_ROWS = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200], 2000
TREES_SHOWN, ROWS_SHOWN = 30, 60


def forest(X: Any = None, y: Any = None, vote: Callable[..., Any] | None = None) -> Explorer:
    """Grow forests on the votes of Congress, or on `X` and `y`, with half of the rows held out.

    Your own `vote(predictions)` is compared.
    """
    rows = classified(*(datasets.load_xy("vote") if X is None and y is None else (X, y)))
    train, test = dealt(thinned(rows, MAX_ROWS))
    offers = np.unique(np.geomspace(1, train.X.shape[1], 5).round().astype(int)).tolist()
    scene = Woods({m: grown(train, test, m) for m in offers}, test, vote and Yours("vote", vote))
    return Explorer(
        lambda trees, features: scene.view((trees, features)),
        "The test and out-of-bag error of a forest as trees are added, beside a chart of which "
        "trees get which test rows wrong.",
        trees=notches("Trees", SIZES, start=SIZES.index(30)),
        features=notches("Attributes a split", offers, start=len(offers) // 2),
    )


class Wood(NamedTuple):
    curves: dict[str, list[float]]  # at each of SIZES
    said: np.ndarray  # [tree, test row]: a class
    wrong: np.ndarray  # [tree, test row]


def grown(train: Part, test: Part, m: int) -> Wood:
    model = RandomForestClassifier(SIZES[-1], max_features=m, oob_score=True, random_state=0)
    shares = np.array(list(model.fit(*train).staged_predict_proba(test.X)))
    totals = shares * np.arange(1, len(shares) + 1)[:, None, None]
    said = model.classes_[np.diff(totals, axis=0, prepend=0).round(9).argmax(axis=2)]
    wrong, places = said != test.y, np.subtract(SIZES, 1)
    curves = {
        "test": np.array(test.staged_errors(model)),
        "out of bag": 1 - np.nan_to_num(model.oob_curve_),
        "a lone tree": np.full(SIZES[-1], wrong.mean()),
    }
    return Wood({name: curve[places].tolist() for name, curve in curves.items()}, said, wrong)


def correlation(wrong: np.ndarray) -> float:
    """The mean correlation of two trees' mistakes, from how much their average varies."""
    n, apart = len(wrong), wrong.var(axis=1).mean()
    return (n * wrong.mean(axis=0).var() / apart - 1) / (n - 1) if apart else 1.0


class Woods(Scene):
    def __init__(self, woods: dict[int, Wood], test: Part, yours: Yours | None) -> None:
        self.woods, self.test, self.yours = woods, test, yours
        difficulty = sum(wood.wrong.mean(axis=0) for wood in woods.values())
        self.hardest = np.argsort(-np.asarray(difficulty), kind="stable")[:ROWS_SHOWN]
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.frame, ax = self.leave_room(figure, 0.5), figure.subplots()
        worst = max(self.woods.values(), key=lambda wood: max(map(max, wood.curves.values())))
        self.chart = ErrorChart(ax, SIZES, worst.curves)
        log_axis(ax, "trees")
        return [*self.chart.lines, *self.chart.moving]

    def move(self, value: Any) -> str:
        n, m = value
        wood = self.woods[m]
        self.chart.replace(wood.curves)
        test, unseen, alone = self.chart.move(SIZES.index(n))
        self.overlay = self.mistakes(wood.wrong[:n, self.hardest])
        if self.yours:
            said = wood.said[:n, self.hardest].tolist()
            self.remark = self.yours.verdict((said,), reference.vote(said))
        return (
            f"With {counted(m, 'attribute')} a split, a lone tree misclassifies {alone:.1%} of the "
            "test rows, and two trees' mistakes have a correlation of "
            f"{correlation(wood.wrong):.2f}. With {counted(n, 'tree')}, the test error is "
            f"{test:.1%}, and the out-of-bag error {unseen:.1%}."
        )

    def mistakes(self, wrong: np.ndarray) -> str:
        """A cell for each tree and row, over a bar for the share of trees that miss each row."""
        left, top, width = self.frame[0] + 28, 34, self.frame[2] - 40
        step, height, floor = width / wrong.shape[1], 7, 352
        cells = "".join(
            f"M{left + row * step:.1f} {top + tree * height}h{step - 1:.1f}v6h{1 - step:.1f}z"
            for tree, row in np.argwhere(wrong[:TREES_SHOWN]).tolist()
        )
        bars = "".join(
            svg.rect(
                left + i * step, floor - 70 * p, step - 1, 70 * p, ACCENT if p > 0.5 else MUTED
            )
            for i, p in enumerate(wrong.mean(axis=0).tolist())
        )
        shown, middle = min(len(wrong), TREES_SHOWN), left + width / 2
        return "".join(
            [
                svg.text(middle, 22, f"Mistakes of the first {shown}: a line for each tree"),
                svg.rect(left - 1, top - 1, width + 1, shown * height + 1, "none", stroke=FAINT),
                f'<path d="{cells}" fill="{INK}"/>{bars}',
                svg.text(middle, 272, f"The share of all {len(wrong)} that are wrong"),
                f'<path d="M{left} {floor - 35}h{width}" stroke="{INK}" stroke-dasharray="4 3"/>',
                svg.text(left + width, floor - 40, "half", 13, "end"),
                svg.text(middle, floor + 22, f"the {wrong.shape[1]} hardest test rows"),
            ]
        )
