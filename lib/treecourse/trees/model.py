"""What every tree learner shares: scikit-learn's conventions, prediction and display."""

import copy
import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning

import treecourse
from treecourse.data.encode import Encoded, encode
from treecourse.data.tables import as_table, in_order, is_plain
from treecourse.data.targets import (
    class_weights,
    encode_amounts,
    encode_classes,
    is_table,
    outputs,
    row_weights,
    weight_by_class,
)
from treecourse.learner import Learner
from treecourse.trees.labels import branch_labels
from treecourse.trees.nested import as_dicts
from treecourse.trees.route import landings, route
from treecourse.trees.tabulate import Cases, Examples, all_cases
from treecourse.trees.tree import Split, Tree


class Training(NamedTuple):
    """A training set, checked and encoded."""

    data: Encoded
    examples: Examples
    cases: Cases
    classes: list[np.ndarray]  # of each output; none for a numeric target


class TreeModel(Learner):
    """A learner only has to say how its tree is grown."""

    tree_: Tree

    def _grow(self, training: Training) -> Tree:
        raise NotImplementedError

    def read_target(self, y: Any, n_rows: int) -> tuple[np.ndarray, list[np.ndarray]]:
        """The target as [row, output], and each output's classes."""
        raise NotImplementedError

    def predictions(self, value: np.ndarray) -> np.ndarray:
        """What to predict from rows of `value_`."""
        raise NotImplementedError

    def read(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        """A table as this learner sees it. A row of no weight is as good as absent."""
        table = X if is_plain(X) else as_table(X)
        weights = row_weights(sample_weight, len(table))
        target, classes = self.read_target(y, len(table))
        if by_class := self._class_weights(target, classes):
            weights = row_weights(weights * weight_by_class(by_class, target), len(table))
        if not (kept := weights > 0).all():
            table, target, weights = table[kept], target[kept], weights[kept]
        data = encode(table)
        examples = Examples(data.codes, data.gap_codes, max(map(len, classes), default=0))
        return Training(data, examples, all_cases(target, weights), classes)

    def _class_weights(self, target: np.ndarray, classes: list[np.ndarray]) -> list[np.ndarray]:
        """For each output, the weight of each class; or nothing, if they are not weighted."""
        if (given := getattr(self, "class_weight", None)) is None:
            return []
        each = given if isinstance(given, list) else [given] * len(classes)
        if len(each) != len(classes):
            raise ValueError(f"class_weight has {len(each)} dicts, for {len(classes)} outputs.")
        return list(map(class_weights, each, classes, target.T.astype(int)))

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
        training = self.read(X, y, sample_weight)
        self.tree_ = self._grow(training)
        self.value_, self.n_outputs_ = self.tree_.value, training.cases.y.shape[1]
        if classes := training.classes:
            self.classes_: Any = classes[0] if len(classes) == 1 else classes
        self.class_weights_: list[np.ndarray] = []
        if getattr(self, "class_weight", None) is not None:
            self.class_weights_ = self._class_weights(*self.read_target(y, len(as_table(X))))
        self._remember(training.data.columns)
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

    def predict(self, X: Any) -> np.ndarray:
        return self.predictions(self._values(X))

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


class TreeClassifier(ClassifierMixin, TreeModel):
    def read_target(self, y: Any, n_rows: int) -> tuple[np.ndarray, list[np.ndarray]]:
        columns = outputs(y, n_rows)
        if not self._multi_output and is_table(y):
            if len(columns) > 1:
                raise ValueError(
                    f"y has {len(columns)} columns, and {type(self).__name__} predicts one. "
                    "CARTClassifier can predict several."
                )
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=4)
        classes, labels = zip(*(encode_classes(c, n_rows) for c in columns), strict=True)
        return np.stack(labels, axis=1, dtype=np.float64), list(classes)

    def predict_proba(self, X: Any) -> Any:
        """Each row's class shares; with several outputs, a list of such arrays."""
        shares = self.by_output(self._values(X))
        return shares[0] if self.n_outputs_ == 1 else shares

    def output_classes(self) -> list[np.ndarray]:
        return [self.classes_] if self.n_outputs_ == 1 else self.classes_

    def by_output(self, value: np.ndarray) -> list[np.ndarray]:
        width = value.shape[1] // self.n_outputs_
        return [value[:, o * width :][:, : len(c)] for o, c in enumerate(self.output_classes())]

    def class_indices(self, shares: np.ndarray) -> np.ndarray:
        """The most probable class; the first of `classes_` on a tie."""
        return shares.argmax(axis=1)

    def predictions(self, value: np.ndarray) -> np.ndarray:
        pairs = zip(self.output_classes(), self.by_output(value), strict=True)
        columns = [names.take(self.class_indices(shares)) for names, shares in pairs]
        if len(columns) == 1:
            return columns[0]
        alike = len({column.dtype.kind for column in columns}) == 1
        return np.stack(columns, axis=1, dtype=None if alike else object)


class TreeRegressor(RegressorMixin, TreeModel):
    def read_target(self, y: Any, n_rows: int) -> tuple[np.ndarray, list[np.ndarray]]:
        return encode_amounts(y, n_rows), []

    def predictions(self, value: np.ndarray) -> np.ndarray:
        return value[:, 0] if self.n_outputs_ == 1 else value
