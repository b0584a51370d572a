"""What every tree classifier shares: scikit-learn's conventions, prediction and display."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

import treecourse
from treecourse.data.encode import Encoded, encode, encode_classes, encode_like
from treecourse.trees.route import route
from treecourse.trees.tabulate import Cases, Examples, classified, weighted
from treecourse.trees.tree import NONE, Tree, threshold_labels


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """A learner only has to say how its tree is grown."""

    def _grow(self, data: Encoded, examples: Examples, cases: Cases) -> Tree:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        data = encode(X)
        n_features, n_rows = data.codes.shape
        classes, labels = encode_classes(y, n_rows)
        cases = weighted(_row_weights(sample_weight, n_rows))
        self.tree_ = self._grow(data, classified(data, labels, len(classes)), cases)
        self.classes_, self.columns_, self.n_features_in_ = classes, data.columns, n_features
        self.proportions_ = self.tree_.proportions
        return self

    def apply(self, X: Any) -> np.ndarray:
        """The node at which each row stops."""
        return route(self.fitted_tree(), encode_like(X, self.columns_))

    def predict_proba(self, X: Any) -> np.ndarray:
        stops = self.apply(X)
        return self.proportions_.take(stops, axis=0)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's most probable class; the first of `classes_` on a tie."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(likeliest)

    def get_depth(self) -> int:
        return self.fitted_tree().depth

    def get_n_leaves(self) -> int:
        return self.fitted_tree().n_leaves

    def branches(self, node: int) -> list[Any]:
        """What leads down each branch of a node: a category, a tuple of them, or a comparison."""
        tree = self.fitted_tree()
        levels = self.columns_[tree.feature[node]].levels
        if levels is None:
            return threshold_labels(tree.threshold[node])
        if tree.first_level[node] == NONE:
            taken = (np.arange(len(levels)) > tree.threshold[node]).astype(int)
        else:
            taken = tree.branch_of_level[tree.first_level[node] :][: len(levels)]
        groups: list[list[Any]] = [[] for _ in tree.children(node)]
        for level, branch in zip(levels, taken, strict=True):
            groups[branch].append(level)
        return [group[0] if len(group) == 1 else tuple(group) or "missing" for group in groups]

    def to_dict(self) -> Any:
        """The tree as nested dicts, the form that students build in the assignments."""
        tree = self.fitted_tree()
        nodes = self.classes_[self.proportions_.argmax(axis=1)].tolist()
        for node in np.flatnonzero(tree.n_children)[::-1]:  # children before their parents
            subtrees = [nodes[child] for child in tree.children(node)]
            nodes[node] = {
                "attribute": self.columns_[tree.feature[node]].name,
                "majority": nodes[node],
                "branches": dict(zip(self.branches(node), subtrees, strict=True)),
            }
        return nodes[0]

    def fitted_tree(self) -> Tree:
        if not hasattr(self, "tree_"):
            raise NotFittedError(f"This {type(self).__name__} has no tree yet: call fit(X, y).")
        return self.tree_

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "tree_"):
            return {"text/plain": repr(self)}
        return treecourse.draw(self)._repr_mimebundle_() | {"text/plain": repr(self)}


def at_least(least: float, name: str, value: Any, if_none: float | None = None) -> Any:
    """A checked parameter. It must be a whole number if `least` is an int."""
    if value is None and if_none is not None:
        return if_none
    kind, words = (Integral, "a whole number") if isinstance(least, int) else (Real, "a number")
    if not isinstance(value, kind) or not float(value) >= least:
        raise ValueError(f"{name} must be {words}, {least:g} or more, not {value!r}.")
    return type(least)(value)


def _row_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise ValueError(f"X has {n_rows} rows, but sample_weight has shape {weights.shape}.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("sample_weight must be finite, never negative and not all zero.")
    return weights
