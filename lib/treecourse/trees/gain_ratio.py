"""The test that each attribute offers C4.5, and its figures, as release 8 works them out."""

from math import log2
from typing import NamedTuple

import numpy as np

from treecourse.jit import in_place, inner_loop
from treecourse.trees.criteria import ENTROPY, entropy, impurity_after, total
from treecourse.trees.sweep import Sweep, sweep_lines
from treecourse.trees.tabulate import Cases, Examples, Table, sum_lines, tabulate

EPSILON = 1e-6  # J48 takes figures that are closer than this to be equal
LEAST_STEP = 1e-5  # and never cuts between values that are closer than this


class Bid(NamedTuple):
    """One attribute's test at one node. `score_tests` writes these fields as a row of floats."""

    valid: float
    gain: float  # scaled by the share of rows with a value, and less the penalty
    penalty: float  # the bits that it takes to name one threshold among `n_cuts`
    split_information: float
    n_cuts: float
    below: float  # the codes on either side of the best threshold
    above: float

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_information if self.split_information > 0 else 0.0


class Values(NamedTuple):
    """The numbers that the codes stand for. A column of categories has none."""

    starts: np.ndarray
    numbers: np.ndarray


@in_place
def score_tests(
    examples: Examples,
    cases: Cases,
    values: Values,
    least: float,
    table: Table,
    sweep: Sweep,
    bids: np.ndarray,
) -> None:
    """`least` is the weight that two branches must have."""
    weight = total(cases.weights)
    for feature in range(len(bids)):
        n_lines = tabulate(examples, cases, feature, table)
        gaps = 0.0
        if table.codes[n_lines - 1] == examples.gap_codes[feature]:
            n_lines -= 1
            gaps = total(table.statistics[n_lines])
        sum_lines(table, n_lines)
        cost = total(table.summed) * entropy(table.summed)
        numbers = values.numbers[values.starts[feature] : values.starts[feature + 1]]
        if len(numbers):
            bid = _threshold(table, n_lines, numbers, cost, weight, gaps, least, sweep)
        else:
            bid = _branch_for_each(table.statistics[:n_lines], cost, weight, gaps, least)
        for field in range(len(bid)):
            bids[feature, field] = bid[field]


@inner_loop
def _branch_for_each(
    lines: np.ndarray, cost: float, weight: float, gaps: float, least: float
) -> Bid:
    n_large, information = 0, _surprise(gaps / weight)
    for line in range(len(lines)):
        n_large += total(lines[line]) > least - EPSILON
        information += _surprise(total(lines[line]) / weight)
    gain = _gain(cost - (weight - gaps) * impurity_after(lines, ENTROPY), weight, gaps)
    return Bid(1.0 if n_large >= 2 else 0.0, gain, 0.0, information, 0.0, 0.0, 0.0)


@inner_loop
def _threshold(
    table: Table,
    n_lines: int,
    numbers: np.ndarray,
    cost: float,
    weight: float,
    gaps: float,
    least: float,
    sweep: Sweep,
) -> Bid:
    """Thresholds compete on gain, not on gain ratio, and the winner pays for having been chosen."""
    known, n_known = weight - gaps, 0
    for line in range(n_lines):
        sweep.order[line] = line
        n_known += table.n_rows[line]
    tenth = 0.1 * known / table.statistics.shape[1]
    least = least if tenth < least + EPSILON else min(tenth, 25.0)
    n_cuts, best, best_gain, best_left, left = 0, 0, 0.0, 0.0, 0.0
    if n_lines > 1 and n_known >= 2 * least - EPSILON:
        sweep_lines(table.statistics, sweep.order[:n_lines], sweep)
        for k in range(n_lines - 1):
            left += total(table.statistics[k])
            apart = numbers[table.codes[k]] + LEAST_STEP < numbers[table.codes[k + 1]]
            if apart and min(left, known - left) > least - EPSILON:
                n_cuts, gain = n_cuts + 1, _gain(cost - sweep.costs[k], weight, gaps)
                if gain > best_gain + EPSILON or n_cuts == 1:
                    best, best_gain, best_left = k, gain, left
    if n_cuts == 0:
        return Bid(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    penalty, information = log2(n_cuts) / weight, 0.0
    for part in (best_left, known - best_left, gaps):
        information += _surprise(part / weight)
    below, above, gain = float(table.codes[best]), float(table.codes[best + 1]), best_gain - penalty
    return Bid(
        1.0 if gain >= EPSILON else 0.0, gain, penalty, information, float(n_cuts), below, above
    )


@inner_loop
def _gain(bits_saved: float, weight: float, gaps: float) -> float:
    """The gain among the rows with a value, times their share of all rows."""
    return 0.0 if abs(bits_saved) * (1 - gaps / weight) < EPSILON else bits_saved / weight


@inner_loop
def _surprise(share: float) -> float:
    return -share * log2(share) if share > 0 else 0.0
