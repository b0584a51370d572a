"""What each split of a fitted tree does for rows that it was not grown on."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treecourse.data.targets import row_weights, weight_by_class
from treecourse.trees.fork import landings
from treecourse.trees.model import TreeClassifier, TreeModel


class Losses(NamedTuple):
    """Sums of the rows' weighted losses, with sums of their squares as a second line.

    A row's loss is 0 or 1 for a class, and the squared error for a number.
    """

    as_leaf: np.ndarray  # [line, node]: of the rows that reach the node, were it a leaf
    savings: np.ndarray  # [line, node]: how much of that its own split takes off
    weight: float


def losses_on(model: TreeModel, X: Any, y: Any, sample_weight: Any = None) -> Losses:
    rows, tree = model.encoded(X), model.tree_
    weights = row_weights(sample_weight, len(rows))
    target, classes = model.read_target(y, len(rows))
    if target.shape[1] != model.n_outputs_:
        raise ValueError(
            f"y has {target.shape[1]} columns, and the model predicts {model.n_outputs_}."
        )
    predicted = model.value_
    if isinstance(model, TreeClassifier):
        predicted = np.stack(
            [model.class_indices(s) for s in model.by_output(model.value_)], axis=1
        )
        for output, (theirs, ours) in enumerate(zip(classes, model.output_classes(), strict=True)):
            places = pd.Index(ours, dtype=object).get_indexer(theirs.astype(object))
            target[:, output] = places[target[:, output].astype(int)]
        if model.class_weights_:
            weights *= weight_by_class(model.class_weights_, target)

    def loss(landed: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        miss = target[landed] - predicted[nodes]
        each = (miss != 0 if classes else miss**2).mean(axis=1)
        return np.stack([each, each**2])

    parents = tree.parents
    as_leaf, savings = np.zeros((2, len(parents))), np.zeros((2, len(parents)))
    for landed, nodes, shares in landings(tree, rows):
        amounts = shares * weights[landed]
        here = amounts * loss(landed, nodes)
        while len(nodes):  # every row climbs to the root, a level at a time
            for line in range(2):
                np.add.at(as_leaf[line], nodes, here[line])
            climbing = nodes > 0
            landed, amounts, nodes = landed[climbing], amounts[climbing], parents[nodes[climbing]]
            below, here = here[:, climbing], amounts * loss(landed, nodes)
            for line in range(2):
                np.add.at(savings[line], nodes, here[line] - below[line])
    return Losses(as_leaf, savings, weights.sum())
