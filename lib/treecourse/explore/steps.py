"""The sine explorer: a regression tree as a staircase."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explore.frame import Explorer, notches, slider
from treecourse.explore.points import Points, points, train_and_test
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.miniature import tree_picture
from treecourse.figures.style import INK
from treecourse.trees.cart import CARTRegressor
from treecourse.words import leaves

MAX_DEPTH, LEAF_SIZES = 10, [1, 2, 3, 5, 8, 12, 20, 30]


def sine(x: Any = None, y: Any = None, grow: Callable[..., Any] | None = None) -> Explorer:
    """Fit a regression tree to every second point of a noisy sine, or of your own `x` and `y`.

    Your own `grow(rows, attributes, target, max_depth, min_leaf)` is compared.
    """
    if x is None and y is None:
        x, y = datasets.noisy_sine(160)
    scene = Staircase(points(x, y), grow and Yours("grow", grow))
    return Explorer(
        lambda depth, leaf_size: scene.view((depth, leaf_size)),
        "Training and test points under a staircase, beside a tree with a leaf for each step.",
        depth=slider(widgets.IntSlider, "Depth", value=2, max=MAX_DEPTH),
        leaf_size=notches("Least rows in a leaf", LEAF_SIZES, start=0),
    )


class Staircase(Scene):
    def __init__(self, data: Points, yours: Yours | None) -> None:
        self.train, self.test, self.yours = data.half(0), data.half(1), yours
        self.table = pd.DataFrame({data.names[0]: self.train.x})
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.frame, ax = self.leave_room(figure, 0.52), figure.subplots()
        train_and_test(ax, self.train, self.test)
        self.ends, self.stairs = ax.get_xlim(), ax.plot([], [], color=INK, drawstyle="steps-pre")[0]
        return [self.stairs]

    def move(self, value: Any) -> str:
        depth, leaf_size = value
        model = CARTRegressor(max_depth=depth, min_samples_leaf=leaf_size).fit(
            self.table, self.train.y
        )
        corners = np.sort([*self.ends, *model.tree_.threshold[model.tree_.n_children > 0]])
        self.stairs.set_data(corners, model.predict(corners[:, None]))
        self.overlay = tree_picture(model, self.frame)
        if self.yours:
            self.remark = self.yours.binary_tree(model, self.table, self.train.y, depth, leaf_size)
        train, test = (
            np.mean((model.predict(p.x[:, None]) - p.y) ** 2) for p in (self.train, self.test)
        )
        return (
            f"With depth up to {depth} and at least {leaf_size} in each leaf, the tree has "
            f"{leaves(model.get_n_leaves())}. Its mean squared error is {train:.3g} "
            f"in training and {test:.3g} in the test."
        )
