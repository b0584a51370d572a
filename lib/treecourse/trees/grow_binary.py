"""The compiled grower, for trees that split in two at every node."""

from typing import NamedTuple

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.trees.criteria import TIE, impurity, total
from treecourse.trees.jit import compiled, inner_loop
from treecourse.trees.splits import LEFT, RIGHT, Cut, best_cut, midpoints
from treecourse.trees.tabulate import Cases, Examples, Table, add_cases, blank_table
from treecourse.trees.tree import NONE, Tree, leaves


class Rules(NamedTuple):
    """How to score a split, and when to stop."""

    criterion: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    min_impurity_decrease: float


def grow_binary(data: Encoded, examples: Examples, cases: Cases, rules: Rules) -> Tree:
    most_leaves = min(len(cases.rows) // rules.min_samples_leaf, 2 ** min(rules.max_depth, 40))
    capacity = 2 * max(most_leaves, 1) - 1
    # Memory that is never written to costs nothing, so room for the largest tree is free.
    statistics = np.zeros((capacity, examples.n_statistics))
    found = np.empty((capacity // 2, 5), np.int32)
    n_splits = _grow(examples, cases, rules, blank_table(examples), statistics, found)

    nodes, features, below, above, gap_branches = found[:n_splits].T
    tree = leaves(statistics[: 2 * n_splits + 1].copy())
    tree.feature[nodes] = features
    tree.gap_branch[nodes] = gap_branches
    tree.first_child[nodes] = 2 * np.arange(n_splits) + 1
    tree.n_children[nodes] = 2
    for feature in np.unique(features):
        uses = features == feature
        values = data.values[feature]
        if not data.columns[feature].numeric:
            values = np.arange(len(values), dtype=float)
        tree.threshold[nodes[uses]] = midpoints(values, below[uses], above[uses])
    return tree


@compiled
def _grow(
    examples: Examples,
    root: Cases,
    rules: Rules,
    table: Table,
    statistics: np.ndarray,
    found: np.ndarray,
) -> int:
    """Split depth first. Split `k` is noted in `found[k]`, and makes nodes 2k + 1 and 2k + 2.

    A node's cases are a stretch of the root's, which are rearranged in place.
    """
    add_cases(statistics[0], examples, root)
    spare = Cases(np.empty_like(root.rows), np.empty_like(root.weights))
    n_splits = 0
    waiting = [(0, 0, len(root.rows), 0)]
    while waiting:
        node, start, end, depth = waiting.pop()
        if depth >= rules.max_depth or end - start < rules.min_samples_split:
            continue
        if impurity(statistics[node], rules.criterion) == 0:
            continue
        cases = _stretch(root, start, end)
        cut = best_cut(
            examples, cases, statistics[node], rules.criterion, rules.min_samples_leaf, table
        )
        share = total(statistics[node]) / total(statistics[0])
        if cut.feature == NONE or share * cut.gain + TIE < rules.min_impurity_decrease:
            continue

        middle = start + _partition(examples, cases, cut, spare)
        left, right = 2 * n_splits + 1, 2 * n_splits + 2
        add_cases(statistics[left], examples, _stretch(root, start, middle))
        add_cases(statistics[right], examples, _stretch(root, middle, end))
        gap_branch = cut.gap_branch
        if gap_branch == NONE:  # no gaps to learn from, so later ones follow the crowd
            gap_branch = LEFT if middle - start > end - middle else RIGHT
        for field, value in enumerate((node, cut.feature, cut.below, cut.above, gap_branch)):
            found[n_splits, field] = value
        n_splits += 1
        waiting.append((right, middle, end, depth + 1))
        waiting.append((left, start, middle, depth + 1))
    return n_splits


@compiled
def _stretch(cases: Cases, start: int, end: int) -> Cases:
    return Cases(cases.rows[start:end], cases.weights[start:end])


@inner_loop
def _partition(examples: Examples, cases: Cases, cut: Cut, spare: Cases) -> int:
    """Move the left branch's cases to the front, keeping their order, and count them."""
    codes = examples.codes[cut.feature]
    left_gap = examples.gap_codes[cut.feature] if cut.gap_branch == LEFT else NONE
    n_left = n_right = 0
    for i in range(len(cases.rows)):
        row, weight = cases.rows[i], cases.weights[i]
        # Writing to both sides is quicker than a branch that the processor cannot predict.
        cases.rows[n_left], cases.weights[n_left] = row, weight
        spare.rows[n_right], spare.weights[n_right] = row, weight
        goes_left = (codes[row] <= cut.below) | (codes[row] == left_gap)
        n_left += goes_left
        n_right += 1 - goes_left
    for i in range(n_right):
        cases.rows[n_left + i], cases.weights[n_left + i] = spare.rows[i], spare.weights[i]
    return n_left
