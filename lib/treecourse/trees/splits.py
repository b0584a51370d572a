"""Form candidate splits from a statistics table, and score them."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from treecourse.trees.criteria import (
    TIE,
    entropy,
    gini,
    impurity,
    impurity_after,
    misclassification,
    total,
)
from treecourse.trees.jit import compiled, inner_loop
from treecourse.trees.tabulate import Cases, Examples, Table, add_cases, tabulate
from treecourse.trees.tree import NONE

for formula in (total, entropy, gini, misclassification, impurity, impurity_after):
    register_jitable(error_model="numpy", forceinline=True, _nrt=False)(formula)

LEFT, RIGHT = 0, 1


class Cut(NamedTuple):
    """A binary split between the codes `below` and `above`, which are neighbours at the node."""

    gain: float
    feature: int
    below: int
    above: int
    gap_branch: int


@compiled
def multiway_gains(examples: Examples, cases: Cases, table: Table, criterion: int) -> np.ndarray:
    """For each attribute, the gain of giving each of its values a branch."""
    node = np.zeros(examples.n_statistics)
    add_cases(node, examples, cases)
    before = impurity(node, criterion)
    gains = np.empty(len(examples.codes))
    for feature in range(len(gains)):
        lines = tabulate(examples, cases, feature, table)
        gains[feature] = before - impurity_after(table.statistics[:lines], criterion)
    return gains


@inner_loop
def cut_gains(
    lines: np.ndarray,
    sides: np.ndarray,
    criterion: int,
    before: float,
    gains: np.ndarray,
    every_cut: bool,
) -> None:
    """Move lines of a table one by one from the right side to the left, and note each gain.

    A cut inside a run of one class is never the best (Fayyad and Irani 1992), so it is passed
    over, with a gain of minus infinity, unless `every_cut` is asked for.
    """
    left, right = sides[LEFT], sides[RIGHT]
    n = total(left) + total(right)
    for line in range(len(gains)):
        classes_at_cut = 0
        for s in range(len(left)):
            left[s] += lines[line, s]
            right[s] -= lines[line, s]
            classes_at_cut += lines[line, s] + lines[line + 1, s] != 0
        gains[line] = -np.inf
        if classes_at_cut > 1 or every_cut or line == 0 or line == len(gains) - 1:
            after = total(left) * impurity(left, criterion)
            after += total(right) * impurity(right, criterion)
            gains[line] = before - after / n


@inner_loop
def best_cut(
    examples: Examples, cases: Cases, node: np.ndarray, criterion: int, min_leaf: int, table: Table
) -> Cut:
    """The best threshold on any attribute. Ties go to the first attribute and the lowest cut.

    Where the attribute has gaps, they are tried on the right and then on the left.
    """
    best = Cut(-np.inf, NONE, NONE, NONE, NONE)
    before = impurity(node, criterion)
    for feature in range(len(examples.codes)):
        n_lines = tabulate(examples, cases, feature, table)
        has_gaps = table.codes[n_lines - 1] == examples.gap_codes[feature]
        for gaps_left in range(1 + has_gaps):
            first, end = _open_sweep(table, n_lines, gaps_left, node, min_leaf)
            gains = table.gains[first:end]
            cut_gains(table.statistics[first:], table.sides, criterion, before, gains, False)
            for i in range(len(gains)):
                if gains[i] > best.gain + TIE:
                    below, above = table.codes[first + i], table.codes[first + i + 1]
                    gap_branch = RIGHT - gaps_left if has_gaps else NONE
                    best = Cut(gains[i], feature, below, above, gap_branch)
    return best


@inner_loop
def _open_sweep(
    table: Table, n_lines: int, gaps_left: int, node: np.ndarray, min_leaf: int
) -> tuple[int, int]:
    """The range of cuts that leave `min_leaf` rows a side. Sets the sides up for the first."""
    left, right, last = table.sides[LEFT], table.sides[RIGHT], n_lines - 1
    for s in range(len(node)):
        left[s] = gaps_left * table.statistics[last, s]
    first, n_left = 0, gaps_left * table.n_rows[last]
    while first < last and n_left + table.n_rows[first] < min_leaf:
        for s in range(len(node)):
            left[s] += table.statistics[first, s]
        n_left += table.n_rows[first]
        first += 1
    for s in range(len(node)):
        right[s] = node[s] - left[s]
    end, n_right = n_lines - gaps_left, 0
    while end > first and n_right < min_leaf:
        end -= 1
        n_right += table.n_rows[end]
    return first, end


def midpoints(values: np.ndarray, below: np.ndarray, above: np.ndarray) -> np.ndarray:
    """The thresholds between pairs of codes. Past the last value, only gaps are to the right."""
    low, high = values[below], np.append(values, np.inf)[above]
    middle = low / 2 + high / 2
    # Between adjacent floats the middle can round up, and would then send `high` to the left.
    return np.where((middle == high) & np.isfinite(high), low, middle)
