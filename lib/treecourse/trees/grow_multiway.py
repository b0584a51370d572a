"""Top-down induction, for trees whose nodes have any number of branches."""

from collections.abc import Callable
from functools import cache

import numpy as np

from treecourse.jit import in_place
from treecourse.trees.criteria import largest, total
from treecourse.trees.fork import Fork
from treecourse.trees.model import Training
from treecourse.trees.stops import Stops
from treecourse.trees.tabulate import MAX_CELLS, Cases, independence
from treecourse.trees.tree import Split, Tree, leaves

MAX_NODES = 2_000_000

Path = tuple[int, ...]  # the attributes that were tested on the way to a node
Chooser = Callable[[Cases, Path], Split | None]


def grow_multiway(training: Training, choose: Chooser, stops: Stops) -> Tree:
    """Ask `choose` for a test, deal the cases to its branches, and repeat in each mixed one."""
    root, n_classes = training.cases, training.examples.n_classes
    numbers, most_nodes = cache(training.data.column), min(MAX_NODES, MAX_CELLS // n_classes)
    counts = [np.bincount(root.y[:, 0].astype(int), root.weights, n_classes)[None]]
    splits: list[tuple[int, int, Split]] = []
    n_nodes = 1
    # A list of waiting nodes does the work of recursion, with no limit on depth.
    waiting: list[tuple[int, Path, Fork | None, int]] = []
    if _mixed(counts[0]):
        waiting.append((0, (), None, 0))
    while waiting:
        node, path, above, branch = waiting.pop()
        cases = above.cases(branch) if above else root
        if len(path) >= stops.max_depth or len(cases.rows) < stops.min_samples_split:
            continue
        if (split := choose(cases, path)) is None:
            continue
        fork = Fork(split, numbers(split.feature), cases, n_classes)
        if stops.max_p_value < 1 and np.exp(independence(fork.statistics)[2]) > stops.max_p_value:
            continue
        path = (*path, split.feature)
        waiting += [(n_nodes + b, path, fork, b) for b in _mixed(fork.statistics)]
        splits.append((node, n_nodes, split))
        counts.append(fork.statistics)
        n_nodes += split.n_branches
        if n_nodes > most_nodes:
            raise ValueError(
                f"The tree has passed the limit of {most_nodes:,} nodes. Drop the columns that "
                "have thousands of different values, or set max_depth."
            )
    return _link(leaves(n_nodes), splits).with_counts(np.concatenate(counts))


def _mixed(branches: np.ndarray) -> list[int]:
    """The branches that hold more than one class, from last to first."""
    mixed = np.empty(len(branches), np.uint32)
    return mixed[: _list_mixed(branches, mixed)].tolist()


@in_place
def _list_mixed(branches: np.ndarray, mixed: np.ndarray) -> int:
    n = 0
    for v in range(len(branches) - 1, -1, -1):
        mixed[n] = v
        n += largest(branches[v]) < total(branches[v])
    return n


def _link(tree: Tree, splits: list[tuple[int, int, Split]]) -> Tree:
    if not splits:
        return tree
    nodes, first_children, tests = zip(*splits, strict=True)
    at, every = np.array(nodes), Split._make(zip(*tests, strict=True))
    tree.first_child[at], tree.n_children[at] = first_children, every.n_branches
    for field in ("feature", "threshold", "exact", "gap_branch", "other_branch"):
        getattr(tree, field)[at] = getattr(every, field)
    tree.n_keys[at] = n_keys = np.array([len(keys) for keys in every.keys])
    tree.first_key[at] = n_keys.cumsum() - n_keys
    return tree._replace(
        keys=np.concatenate(every.keys), branch_of_key=np.concatenate(every.branch_of_key)
    )
