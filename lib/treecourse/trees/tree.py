"""The one tree that every learner grows: flat arrays with an entry for each node."""

from typing import NamedTuple

import numpy as np

NONE = -1


class Tree(NamedTuple):
    """Node 0 is the root. A node's children are neighbours, and come after it.

    A numeric test sends `value <= threshold` down branch 0 and the rest down branch 1. A test on
    categories looks each one up in its own stretch of `branch_of_level`, which serves for one
    branch per level, for two subsets and for merged groups alike.
    """

    feature: np.ndarray  # the column that is tested; NONE at a leaf
    threshold: np.ndarray
    first_level: np.ndarray  # where the node's stretch starts; NONE for a threshold
    gap_branch: np.ndarray  # for a missing or unseen value; NONE stops the row at this node
    first_child: np.ndarray
    n_children: np.ndarray
    statistics: np.ndarray  # [node, s]: sums over the training rows, such as class weights
    branch_of_level: np.ndarray

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    @property
    def n_leaves(self) -> int:
        return int((self.n_children == 0).sum())

    @property
    def parents(self) -> np.ndarray:
        """Each node's parent. The root is its own."""
        splits = np.flatnonzero(self.n_children)
        splits = splits[np.argsort(self.first_child[splits])]
        return np.append(0, np.repeat(splits, self.n_children[splits]))

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        depths = [0]
        for parent in self.parents[1:].tolist():
            depths.append(depths[parent] + 1)
        return max(depths)

    @property
    def proportions(self) -> np.ndarray:
        """Each node's class distribution. A leaf that no row reached takes its parent's."""
        empty = ~self.statistics.any(axis=1, keepdims=True)
        counts = np.where(empty, self.statistics[self.parents], self.statistics)
        return counts / counts.sum(axis=1, keepdims=True)


def leaves(statistics: np.ndarray) -> Tree:
    """A leaf for each row of `statistics`, for a grower to link up."""
    n = len(statistics)
    return Tree(
        feature=np.full(n, NONE, np.int32),
        threshold=np.full(n, np.nan),
        first_level=np.full(n, NONE, np.int32),
        gap_branch=np.full(n, NONE, np.int32),
        first_child=np.zeros(n, np.int32),
        n_children=np.zeros(n, np.int32),
        statistics=statistics,
        branch_of_level=np.zeros(0, np.int32),
    )


def threshold_labels(threshold: float) -> list[str]:
    """The two branches of a numeric test, in words."""
    if threshold == np.inf:
        return ["known", "missing"]
    return [f"≤ {threshold:.12g}", f"> {threshold:.12g}"]
