"""The regions explorer: CART carves a plane into rectangles, one level at a time."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explore.frame import Explorer, slider
from treecourse.explore.samples import Part, plane
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.miniature import tree_picture
from treecourse.figures.regions import Regions
from treecourse.trees.cart import CARTClassifier
from treecourse.words import leaves

MAX_DEPTH, MAX_ROWS = 12, 4000


def regions(X: Any = None, y: Any = None, cart: Callable[..., Any] | None = None) -> Explorer:
    """Deepen CART on two measurements of the penguins, or on the first two numeric columns of `X`.

    Half of the rows are held out. Your own `cart(rows, attributes, target, max_depth)` is compared.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("penguins")
        X = X[["flipper_length_mm", "bill_length_mm"]]
    train, test = plane(X, y, MAX_ROWS)
    scene = Plane(train, test, cart and Yours("cart", cart))
    deepest = len(scene.models) - 1
    return Explorer(
        lambda depth: scene.view(depth),
        "Training rows on a plane that is cut into rectangles, beside the tree that has a leaf for "
        "each rectangle.",
        depth=slider(widgets.IntSlider, "Depth", value=min(2, deepest), max=deepest),
    )


class Plane(Scene):
    def __init__(self, train: Part, test: Part, yours: Yours | None) -> None:
        self.train, self.yours = train, yours
        deepest = CARTClassifier(max_depth=MAX_DEPTH).fit(*train).get_depth()
        self.models = [CARTClassifier(max_depth=depth).fit(*train) for depth in range(deepest + 1)]
        self.errors = [(train.error(model), test.error(model)) for model in self.models]
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.frame = self.leave_room(figure, 0.44)
        self.regions = Regions(figure.subplots(), *self.train, self.models[0].classes_)
        return list(self.regions.patches)

    def move(self, value: Any) -> str:
        model, (train, test) = self.models[value], self.errors[value]
        self.regions.show(model)
        self.overlay = tree_picture(model, self.frame)
        if self.yours:
            self.remark = self.yours.binary_tree(model, *self.train, value)
        return (
            f"At depth {value}, the tree has {leaves(model.get_n_leaves())}, and misclassifies "
            f"{train:.1%} of these training rows and {test:.1%} of the test rows."
        )
