"""CART (Breiman, Friedman, Olshen and Stone 1984)."""

from treecourse.data.encode import Encoded
from treecourse.trees.base import TreeClassifier, at_least
from treecourse.trees.criteria import criterion_named
from treecourse.trees.grow_binary import Rules, grow_binary
from treecourse.trees.tabulate import Cases, Examples
from treecourse.trees.tree import Tree


class CARTClassifier(TreeClassifier):
    """Split in two, at the threshold that lowers impurity the most.

    A threshold lies midway between neighbouring values. The first column wins a tie, and then
    the lowest threshold. Missing values all go to whichever side scores better.

    Parameters
    ----------
    criterion : "gini", "entropy" or "misclassification".
    max_depth : the most tests on any path, or None for no limit.
    min_samples_split : the fewest rows that a node needs to be split.
    min_samples_leaf : the fewest rows that a split may leave on either side.
    min_impurity_decrease : the least gain worth a split, times the node's share of all rows.
    """

    def __init__(
        self,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity_decrease: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease

    def _grow(self, data: Encoded, examples: Examples, cases: Cases) -> Tree:
        _require_numbers(data)
        rules = Rules(
            criterion_named(self.criterion),
            at_least(0, "max_depth", self.max_depth, if_none=len(cases.rows)),
            at_least(2, "min_samples_split", self.min_samples_split),
            at_least(1, "min_samples_leaf", self.min_samples_leaf),
            at_least(0.0, "min_impurity_decrease", self.min_impurity_decrease),
        )
        return grow_binary(data, examples, cases, rules)


def _require_numbers(data: Encoded) -> None:
    """Two categories pass as well: a threshold between them is the only split there is."""
    for column, values in zip(data.columns, data.values, strict=True):
        if not column.numeric and len(values) > 2:
            raise ValueError(
                f"Column {column.name!r} has {len(values)} categories, and CARTClassifier splits "
                "only numbers and two-valued columns. Use pandas.get_dummies, or ID3Classifier."
            )
