"""Top-down induction, for trees whose nodes have any number of branches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treecourse.trees.jit import compiled
from treecourse.trees.tabulate import Cases, Examples, add_case, add_cases
from treecourse.trees.tree import Tree, leaves

MAX_NODES = 2_000_000


class Split(NamedTuple):
    """A test, as the branch that each of an attribute's codes takes."""

    feature: int
    n_branches: int
    branch_of_code: np.ndarray
    threshold: float | None = None  # the same test on raw numbers, for a numeric attribute


Path = tuple[int, ...]  # the attributes that were tested on the way to a node
Chooser = Callable[[Cases, Path], Split | None]


def grow_multiway(examples: Examples, root: Cases, choose: Chooser) -> Tree:
    """Ask `choose` for a test, share the cases among its branches, and repeat in each mixed one."""
    statistics = [np.zeros((1, examples.n_statistics))]
    add_cases(statistics[0][0], examples, root)
    splits: list[tuple[int, int, Split]] = []
    n_nodes = 1
    # A list of waiting nodes does the work of recursion, with no limit on depth.
    waiting: list[tuple[int, Cases, Path]] = []
    if np.count_nonzero(statistics[0]) > 1:
        waiting.append((0, root, ()))
    while waiting:
        node, cases, path = waiting.pop()
        split = choose(cases, path)
        if split is None:
            continue
        children, mixed, rows, weights = _share_out(examples, cases, *split[:3])
        for branch, start, end in mixed.tolist():
            part = Cases(rows[start:end], weights[start:end])
            waiting.append((n_nodes + branch, part, (*path, split.feature)))
        splits.append((node, n_nodes, split))
        statistics.append(children)
        n_nodes += split.n_branches
        if n_nodes > MAX_NODES:
            raise ValueError(
                f"The tree has passed the limit of {MAX_NODES:,} nodes. Drop the columns that "
                "have thousands of different values, or set max_depth."
            )
    return _link(leaves(np.concatenate(statistics)), splits)


@compiled
def _share_out(
    examples: Examples, cases: Cases, feature: int, n_branches: int, branch_of_code: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each branch's statistics, the mixed ones' (branch, start, end), and the cases by branch."""
    codes = examples.codes[feature]
    children = np.zeros((n_branches, examples.n_statistics))
    places = np.zeros(n_branches, np.int64)
    for i in range(len(cases.rows)):
        branch = branch_of_code[codes[cases.rows[i]]]
        add_case(children[branch], examples, cases.rows[i], cases.weights[i])
        places[branch] += 1

    mixed, n_mixed, end = np.empty((n_branches, 3), np.int64), 0, 0
    for branch in range(n_branches):
        places[branch], end = end, end + places[branch]
        n_classes = 0
        for weight in children[branch]:
            n_classes += weight > 0
        mixed[n_mixed, 0], mixed[n_mixed, 1], mixed[n_mixed, 2] = branch, places[branch], end
        n_mixed += n_classes > 1

    rows, weights = np.empty_like(cases.rows), np.empty_like(cases.weights)
    for i in range(len(cases.rows)):
        branch = branch_of_code[codes[cases.rows[i]]]
        rows[places[branch]], weights[places[branch]] = cases.rows[i], cases.weights[i]
        places[branch] += 1
    return children, mixed[:n_mixed], rows, weights


def _link(tree: Tree, splits: list[tuple[int, int, Split]]) -> Tree:
    lookups, n_levels = [tree.branch_of_level], 0
    for node, first_child, split in splits:
        tree.feature[node] = split.feature
        tree.first_child[node], tree.n_children[node] = first_child, split.n_branches
        if split.threshold is None:
            tree.first_level[node] = n_levels
            lookups.append(split.branch_of_code)
            n_levels += len(split.branch_of_code)
        else:
            tree.threshold[node] = split.threshold
    return tree._replace(branch_of_level=np.concatenate(lookups, dtype=np.int32))
