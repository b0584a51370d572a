"""Two explorers that cut a grown tree back: by reduced error, and along the alpha path."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from treecourse.data import datasets
from treecourse.data.tables import is_numeric
from treecourse.explore.errors import ErrorChart
from treecourse.explore.frame import Explorer, slider
from treecourse.explore.openers import census
from treecourse.explore.samples import Part, classified, dealt
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours, as_rows
from treecourse.figures.miniature import Miniature
from treecourse.figures.style import ACCENT, colour, shorten
from treecourse.trees import prune
from treecourse.trees.cart import CARTClassifier
from treecourse.trees.id3 import ID3Classifier
from treecourse.trees.losses import losses_on
from treecourse.words import leaves


def reduced_error(
    X: Any = None, y: Any = None, reduced_error_prune: Callable[..., Any] | None = None
) -> Explorer:
    """Prune a tree for census data, or for `X` and `y`, cut by cut.

    The rows are dealt in three: to grow, to validate and to test. The tree is CART's, or ID3's if
    there are no numbers. On such a table, by default the votes of 1984, the result of your own
    `reduced_error_prune(tree, rows, target)` is compared.
    """
    if X is None and y is None and reduced_error_prune:
        X, y = datasets.load_xy("vote")
        X = X.drop(columns="physician_fee_freeze").fillna("neither")  # that one vote says it all
    elif X is None and y is None:
        X, y = census()
    train, validation, test = dealt(rows := classified(X, y), 3)
    plain = not any(is_numeric(column) for _, column in rows.X.items())
    model = (ID3Classifier() if plain else CARTClassifier()).fit(*train)
    if set(validation.y).isdisjoint(train.y):
        raise ValueError("The table is too small: its training and validation rows share no class.")
    path = prune.reduced_error(model, *validation)
    scene = Cuts(path, {"training": train, "test": test, "validation": validation})
    if reduced_error_prune:
        scene.remark = "This tree has thresholds or gaps, which your function is not meant for."
        if plain and not rows.X.isna().any(axis=None):
            yours = Yours("reduced_error_prune", reduced_error_prune)
            scene.remark = yours.verdict(
                (model.to_dict(), *as_rows(*validation)), path.pruned.to_dict()
            )
    return Explorer(
        lambda step: scene.view(step),
        "Training, validation and test error after each cut, beside the tree with its cut parts "
        "faded. The validation error only falls, and the training error only rises.",
        step=slider(widgets.IntSlider, "Cuts made", value=min(1, path.best), max=path.best),
    )


def alpha(
    X: Any = None, y: Any = None, one_se_choice: Callable[..., Any] | None = None
) -> Explorer:
    """Raise the price of a leaf for CART, on census data or on `X` and `y`.

    Half of the rows are held out. The choice of your own
    `one_se_choice(leaves, errors, standard_errors)` is compared.
    """
    train, test = dealt(classified(*(census() if X is None and y is None else (X, y))))
    path = prune.cross_validated(CARTClassifier(), *train, cv=min(10, len(train.y)), cost="error")
    scene, steps = Path(path, {"training": train, "test": test}), path.steps
    if one_se_choice:
        figures = tuple(steps[name].tolist() for name in ("leaves", "cv_error", "cv_se"))
        scene.remark = Yours("one_se_choice", one_se_choice).verdict(figures, figures[0][path.best])
    options = [(f"{price:.3g}" if step else "none", step) for step, price in steps["alpha"].items()]
    return Explorer(
        lambda step: scene.view(step),
        "Training, test and cross-validated error against the number of leaves, beside the tree "
        "with its pruned parts faded.",
        step=slider(widgets.SelectionSlider, "Alpha", options=options, value=len(options) // 2),
    )


class Pruned(Scene):
    def __init__(self, path: prune.Pruning, parts: dict[str, Part]) -> None:
        self.path, self.leaves = path, path.steps["leaves"].tolist()
        self.errors = {name: self._errors(part) for name, part in parts.items()}
        self.miniature = Miniature(path.grown, self.right_of(0.42))
        super().__init__()

    def _errors(self, part: Part) -> list[float]:
        """At every step. Each split that still stands saves what it saved in the grown tree."""
        as_leaf, savings, weight = losses_on(self.path.grown, *part)
        trees = map(self.path.uncompacted, self.path.steps.index)
        return [
            (as_leaf[0, 0] - savings[0, t.reached() & (t.n_children > 0)].sum()) / weight
            for t in trees
        ]


class Cuts(Pruned):
    def build(self, figure: Figure) -> list[Artist]:
        self.leave_room(figure, 0.42)
        self.chart = ErrorChart(ax := figure.subplots(), range(len(self.leaves)), self.errors)
        ax.set_xlabel("cuts made")
        ax.locator_params("x", integer=True)
        return self.chart.moving

    def move(self, value: Any) -> str:
        (train, test, validation), grown = self.chart.move(value), self.path.grown
        cut = [self.path.steps["node"][value]] if value else []
        self.overlay = self.miniature.shapes(self.path.uncompacted(value), ringed=cut)
        done = "The grown tree has"
        for node in cut:
            name = shorten(grown.columns_[grown.tree_.feature[node]].name)
            last = ", the last that does no harm," * (value == self.path.best)
            done = f"Cut {value}{last} makes a leaf of the ringed test on {name}. That leaves"
        return (
            f"{done} {leaves(self.leaves[value])}, with errors of {train:.1%} in training, "
            f"{validation:.1%} in validation and {test:.1%} in the test."
        )


class Path(Pruned):
    def build(self, figure: Figure) -> list[Artist]:
        self.leave_room(figure, 0.42)
        ax, best = figure.subplots(), self.path.best
        error, se = (self.path.steps[name].to_numpy() for name in ("cv_error", "cv_se"))
        self.chart = ErrorChart(ax, self.leaves, self.errors | {"cross-val.": error})
        ax.fill_between(self.leaves, error - se, error + se, color=colour(2), alpha=0.15, lw=0)
        ax.plot(self.leaves[best], error[best], "*", color=ACCENT, markersize=14)
        ax.set(xlabel="leaves (the star is the one-SE choice)", xscale="log")
        ax.invert_xaxis()
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if self.leaves[0] < 60 else (1,)))
        ax.xaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        return self.chart.moving

    def move(self, value: Any) -> str:
        train, test, cross_validated = self.chart.move(value)
        self.overlay = self.miniature.shapes(self.path.uncompacted(value))
        price = f"At alpha = {self.path.steps['alpha'][value]:.3g}" if value else "Unpruned"
        chosen = " The one-SE rule chooses this tree." * (value == self.path.best)
        return (
            f"{price}, the tree has {leaves(self.leaves[value])}, with "
            f"errors of {train:.1%} in training, "
            f"{cross_validated:.1%} by cross-validation and {test:.1%} in the test.{chosen}"
        )
