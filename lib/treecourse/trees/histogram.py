"""Thresholds on the columns with few values: one pass over a node's cases counts them all."""

from typing import NamedTuple

import numpy as np

from treecourse.jit import in_place, inner_loop, signed
from treecourse.trees.criteria import ENTROPY, GINI, VARIANCE
from treecourse.trees.cuts import LEFT, RIGHT, Bar, Cut
from treecourse.trees.sweep import Sweep, x_log_x
from treecourse.trees.tabulate import Cases, Examples, clear

ROWS, WEIGHT, TOTALS = range(3)  # the totals are each class's weight, or the weighted target


class Histogram(NamedTuple):
    """The columns' tables, end to end. A column with gaps has two: gaps last, and gaps first."""

    tables: np.ndarray  # the tables of attribute j are tables[j] up to tables[j + 1]
    starts: np.ndarray  # the lines of table t are starts[t] up to starts[t + 1]
    bins: np.ndarray  # [row, table]: the row's line, counted from the table's start
    sums: np.ndarray  # [statistic, line]
    sides: np.ndarray  # [side, statistic, line], for a cut after that line
    costs: np.ndarray


def most_values(examples: Examples, cases: Cases, criterion: int, sampled: bool) -> int:
    """The number of values up to which counting a column beats keeping it sorted."""
    if cases.y.shape[1] > 1 or criterion not in (GINI, ENTROPY, VARIANCE):
        return -1
    if sampled:  # then each node chooses for itself, by its size
        return min(255, 1024 // max(examples.n_classes, 1))
    return min(64, 256 // examples.n_classes) if examples.n_classes else 32


def new_histogram(examples: Examples, counted: np.ndarray, has_gaps: np.ndarray) -> Histogram:
    each = counted * (1 + has_gaps)  # a column with gaps has a table for either side that they take
    tables, starts = np.zeros(len(each) + 1, np.uint32), np.zeros(each.sum() + 1, np.uint32)
    bins = np.empty((examples.codes.shape[1], len(starts) - 1), np.uint8)
    _lay_out(examples, each, has_gaps, tables, starts, bins)
    shape = TOTALS + max(examples.n_classes, 1), starts[-1]
    return Histogram(
        tables, starts, bins, np.empty(shape), np.zeros((2, *shape)), np.empty(shape[1])
    )


@in_place
def _lay_out(
    examples: Examples,
    each: np.ndarray,
    has_gaps: np.ndarray,
    tables: np.ndarray,
    starts: np.ndarray,
    bins: np.ndarray,
) -> None:
    n_features, n_rows = examples.codes.shape
    for j in range(n_features):
        tables[j + 1] = tables[j] + each[j]
        for t in range(tables[j], tables[j + 1]):
            starts[t + 1] = starts[t] + examples.gap_codes[j] + has_gaps[j]
    for first in range(0, n_rows, 1024):  # a block of rows at a time stays in the cache
        for j in range(n_features):
            codes, gap = examples.codes[j, first : first + 1024], examples.gap_codes[j]
            for t in range(tables[j], tables[j + 1]):
                lines, gaps_first = bins[first:, t], t > tables[j]
                for i in range(len(codes)):
                    lines[i] = 0 if gaps_first and codes[i] == gap else codes[i] + gaps_first


@inner_loop
def score_cuts(
    histogram: Histogram,
    first_feature: int,
    end_feature: int,
    cases: Cases,
    n_classes: int,
    node_cost: float,
    sweep: Sweep,
    bar: Bar,
) -> None:
    """Fill `histogram.costs` at one node, for a run of attributes."""
    sums, sides, costs = histogram.sums, histogram.sides, histogram.costs
    t, end_t = histogram.tables[first_feature], histogram.tables[end_feature]
    bins, starts = histogram.bins, histogram.starts[t : end_t + 1]
    lines = range(np.uint64(starts[0]), np.uint64(starts[-1]))
    first = ROWS if bar.min_leaf > 1 else WEIGHT  # any side with weight has one row
    for s in range(first, len(sums)):
        clear(sums[s, starts[0] : starts[-1]])
    # Touching the rows in a tight loop first fetches them from memory together, not one by one.
    for i in range(len(cases.rows) if end_t - t > 2 else 0):
        sweep.order[i] = bins[cases.rows[i], 0] + bins[cases.rows[i], -1]
    _count(sums, bins, t, starts, cases, n_classes, first == ROWS)
    for s in range(TOTALS, TOTALS + n_classes):
        for line in lines:
            sums[WEIGHT, line] += sums[s, line]
    for s in range(first, len(sums)):
        _accumulate(sums[s], starts, sides[LEFT, s], sides[RIGHT, s])

    left, right = sides[LEFT, WEIGHT], sides[RIGHT, WEIGHT]
    for line in lines:
        costs[line] = node_cost if (left[line] > 0) & (right[line] > 0) else np.inf
    if first == ROWS:
        for line in lines:
            if min(sides[LEFT, ROWS, line], sides[RIGHT, ROWS, line]) < bar.min_leaf:
                costs[line] = np.inf
    if sweep.criterion == ENTROPY:  # a side costs n log n - Σ count log count
        for line in lines:
            if sums[WEIGHT, line] > 0 and costs[line] < np.inf:
                bits = 0.0
                for side in range(2):
                    bits += x_log_x(sides[side, WEIGHT, line], sweep)
                    for s in range(TOTALS, len(sums)):
                        bits -= x_log_x(sides[side, s, line], sweep)
                costs[line] = bits
            else:
                costs[line] = np.inf
    else:
        # A split lowers a sum of squares by n m / (n + m) × (the difference of the means)².
        # Gini's cost is such a sum, with a 0 or a 1 for each class.
        for s in range(TOTALS, len(sums)):
            on_left, on_right = sides[LEFT, s], sides[RIGHT, s]
            for line in lines:
                n, m = left[line], right[line]
                apart = on_left[line] * m - on_right[line] * n
                costs[line] -= apart * apart / max(n * m * (n + m), 1e-300)


@inner_loop
def _count(
    sums: np.ndarray,
    all_bins: np.ndarray,
    first_table: int,
    starts: np.ndarray,
    cases: Cases,
    n_classes: int,
    rows_too: bool,
) -> None:
    n_tables = len(starts) - 1
    for i in range(len(cases.rows)):
        bins, weight, y = all_bins[cases.rows[i], first_table:], cases.weights[i], cases.y[i, 0]
        if n_classes:
            own = sums[TOTALS + np.uint32(y)]
            for t in range(n_tables):
                own[starts[t] + bins[t]] += weight
        else:
            for t in range(n_tables):
                line = starts[t] + bins[t]
                sums[WEIGHT, line] += weight
                sums[TOTALS, line] += weight * y
        if rows_too:
            for t in range(n_tables):
                sums[ROWS, starts[t] + bins[t]] += 1


@inner_loop
def _accumulate(lines: np.ndarray, starts: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """Running sums from both ends of each table."""
    for t in range(len(starts) - 1):
        if starts[t + 1] - starts[t] == 2:  # yes-or-no columns are common, and have only one cut
            left[starts[t]], right[starts[t]] = lines[starts[t]], lines[starts[t] + 1]
            continue
        up = down = 0.0
        for line in range(starts[t], starts[t + 1]):
            mirror = np.uint32(starts[t] + starts[t + 1] - 1 - line)
            up += lines[line]
            left[line], right[mirror] = up, down
            down += lines[mirror]


@inner_loop
def cut_histogram(best: Cut, feature: int, histogram: Histogram, bar: Bar) -> Cut:
    """The best of an attribute's scored cuts, if it beats `best`."""
    for t in range(histogram.tables[feature], histogram.tables[feature + 1]):
        gaps_first, start = t > histogram.tables[feature], histogram.starts[t]
        for line in range(np.uint32(start + gaps_first), histogram.starts[t + 1]):
            if histogram.costs[line] < best.cost - bar.tie:
                below = signed(line) - start - gaps_first
                best = Cut(histogram.costs[line], feature, below, LEFT if gaps_first else RIGHT)
    return best


@inner_loop
def cut_pair(best: Cut, feature: int, histogram: Histogram, rows: np.ndarray) -> Cut:
    """Many of a full tree's tests part just two cases, and any cut between two is perfect."""
    t = histogram.tables[feature]
    one, other = signed(histogram.bins[rows[0], t]), signed(histogram.bins[rows[1], t])
    return best if one == other else Cut(0.0, feature, min(one, other), RIGHT)
