"""What every tree learner shares: fitting, prediction and display."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

import treecourse
from treecourse.data.tables import as_table, in_order
from treecourse.trees.fork import landings
from treecourse.trees.labels import branch_labels
from treecourse.trees.nested import as_dicts
from treecourse.trees.predictor import Classifier, Predictor, Regressor, Training
from treecourse.trees.route import route
from treecourse.trees.tree import Split, Tree


class TreeModel(Predictor):
    """A learner only has to say how its tree is grown."""

    tree_: Tree

    def _grow(self, training: Training) -> Tree:
        raise NotImplementedError

    def read_again(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        """The very rows that this model was fitted on."""
        tree, names = self.fitted_tree(), [column.name for column in self.columns_]
        training = self.read(in_order(as_table(X), names, type(self).__name__), y, sample_weight)
        levels: Any = zip(self.columns_, training.data.columns, strict=True)
        alike = all(np.array_equal(ours.levels, theirs.levels) for ours, theirs in levels)
        if not (alike and _has_these_sums(tree, training)):
            raise ValueError("Pass the X, y and any sample_weight that the model was fitted on.")
        return training

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        training, _, class_weights = self._read(X, y, sample_weight)
        tree = self._grow(training)
        self.tree_, self.value_ = tree, tree.value
        return self.prepare(training, class_weights)

    def prepare(self, training: Training, class_weights: Sequence[np.ndarray] = ()) -> Self:
        """Take from a training set all that a fitted model needs, but its tree."""
        self.class_weights_ = list(class_weights)
        self._remember_training(training)
        return self

    def with_tree(self, tree: Tree) -> Self:
        """A copy of this model around another tree, such as a pruned one."""
        other = copy.copy(self)
        other.tree_, other.value_ = tree, tree.value
        return other

    def apply(self, X: Any) -> np.ndarray:
        """The node at which each row stops."""
        rows = self.encoded(X)
        return route(self.tree_, rows)

    def _values(self, X: Any) -> np.ndarray:
        stops = self.apply(X)
        return self.value_.take(stops, axis=0)

    def fitted_tree(self) -> Tree:
        self._require_fitted()
        return self.tree_

    def get_depth(self) -> int:
        return self.fitted_tree().depth

    def get_n_leaves(self) -> int:
        return self.fitted_tree().n_leaves

    def branches(self, node: int) -> list[Any]:
        """What leads down each branch of a node: a category, a tuple of them, or a comparison."""
        tree = self.fitted_tree()
        return self.labels(tree.split(node)) if tree.n_children[node] else []

    def labels(self, split: Split) -> list[Any]:
        return branch_labels(split, self.columns_[split.feature])

    def to_dict(self, thresholds: bool = False, counts: bool = False) -> Any:
        """The tree as nested dicts, the form that students build in the assignments.

        With `thresholds`, a cut on a number has "threshold", "left" and "right" for its branches.
        With `counts`, every node and leaf is a dict that has its class counts.
        """
        return as_dicts(self, thresholds, counts)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "tree_"):
            return {"text/plain": repr(self)}
        return treecourse.draw(self)._repr_mimebundle_() | {"text/plain": repr(self)}


def _has_these_sums(tree: Tree, training: Training) -> bool:
    """Whether these rows, sent down the tree, give each leaf the statistics that it has."""
    (_, weights, y), width = training.cases, training.examples.n_classes
    sums = np.zeros((len(tree.weight), max(width, 1) * y.shape[1]))
    if sums.shape != tree.statistics.shape:
        return False
    for rows, nodes, shares in landings(tree, training.data.numbers.astype(np.float64)):
        for output, own in enumerate(y[rows].T):
            place, amount = (output * width + own.astype(int), 1) if width else (output, own)
            np.add.at(sums, (nodes, np.asarray(place)), weights[rows] * shares * amount)
    ends, noise = tree.n_children == 0, 1e-5 * np.abs(tree.statistics).max()
    return np.allclose(sums[ends], tree.statistics[ends], atol=noise)


class TreeClassifier(Classifier, TreeModel):
    pass


class TreeRegressor(Regressor, TreeModel):
    pass
