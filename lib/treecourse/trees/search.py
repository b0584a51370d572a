"""Search every column for the best way to split one node in two."""

from typing import NamedTuple

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.jit import helper, inner_loop, part, signed
from treecourse.trees.criteria import GINI, MISCLASSIFICATION
from treecourse.trees.cuts import Bar, Cut, cut_cases
from treecourse.trees.deck import Deck, new_deck
from treecourse.trees.histogram import (
    Histogram,
    cut_histogram,
    cut_pair,
    most_values,
    new_histogram,
    score_cuts,
)
from treecourse.trees.subsets import best_subset
from treecourse.trees.sweep import Sweep, blank_sweep
from treecourse.trees.tabulate import (
    Cases,
    Examples,
    Table,
    add_case,
    blank_table,
    clear,
    independence,
)
from treecourse.trees.tree import NONE

COUNTED, IN_SETS = -1, -2  # how a column is searched, if it has no order in the deck


class Search(NamedTuple):
    """All that the search for a split needs, besides the cases."""

    examples: Examples
    ways: np.ndarray  # [feature]: COUNTED, IN_SETS or its order in the deck
    histogram: Histogram
    table: Table
    sweep: Sweep
    side_of_code: np.ndarray
    sides: np.ndarray  # [side, class]


def new_search(
    data: Encoded, examples: Examples, root: Cases, criterion: int
) -> tuple[Search, Deck]:
    in_sets = np.array([not column.ordered for column in data.columns]) & (data.gap_codes > 2)
    counted = ~in_sets & (data.gap_codes <= most_values(examples, root, criterion))
    ways, in_order = np.where(in_sets, IN_SETS, COUNTED), np.flatnonzero(~(in_sets | counted))
    ways[in_order] = np.arange(len(in_order))
    n_levels = int(data.gap_codes[in_sets].max(initial=0))
    deck = new_deck(examples, root, in_order)
    search = Search(
        examples,
        ways,
        new_histogram(examples, counted),
        blank_table(examples, root, n_levels),
        blank_sweep(examples, root, criterion),
        np.empty(n_levels + 1, np.int32),
        np.empty((2, examples.n_classes)),
    )
    return search, deck


@part
def best_cut(
    search: Search,
    deck: Deck,
    start: int,
    cases: Cases,
    node_cost: float,
    bar: Bar,
    pairs: np.ndarray,
) -> tuple[Cut, float, int]:
    """The best cut, the cost that it saves, and how many (code, side) `pairs` it has, if any.

    Ties go to the first attribute. With no cut to be had, the saving is minus infinity.
    """
    examples, sweep, n_pairs, saving = search.examples, search.sweep, 0, 0.0
    is_pair = len(cases.rows) == 2
    if len(search.histogram.costs) and not is_pair:
        score_cuts(search.histogram, cases, examples.n_classes, node_cost, sweep, bar)
    while True:
        best = Cut(np.inf, NONE, NONE, NONE)
        for feature, way in enumerate(search.ways):
            if way == COUNTED and is_pair:
                best = cut_pair(best, feature, search.histogram, cases.rows)
            elif way == COUNTED:
                best = cut_histogram(best, feature, search.histogram, bar)
            elif way == IN_SETS:
                least, n_lines = best_subset(
                    best.cost, examples, cases, feature, search.table, sweep, bar, pairs
                )
                if least < best.cost:
                    best, n_pairs = Cut(least, feature, NONE, NONE), n_lines
            else:
                order = deck.orders[way, start : start + len(cases.rows)]
                best = cut_cases(
                    best, feature, examples, deck.has_gaps[way] > 0, cases, order, sweep, bar
                )
            if best.cost <= bar.tie:  # nothing beats two pure sides
                break
        if sweep.criterion == search.sweep.criterion:
            saving = node_cost - best.cost / cases.y.shape[1]
        if sweep.criterion != MISCLASSIFICATION or saving > bar.tie:
            return best, saving, n_pairs if best.below == NONE else 0
        # No cut lowers the errors, so all tie, and the first would peel off one row at a time.
        sweep = Sweep(GINI, *sweep[1:])


@inner_loop
def take_sides(
    search: Search, cases: Cases, cut: Cut, pairs: np.ndarray, sides: np.ndarray
) -> tuple[int, int, int, int]:
    """Write each case's side in `sides`.

    Returns the number on the left, the side of any gaps, and the rows next to the threshold.
    """
    codes, gap = search.examples.codes[cut.feature], search.examples.gap_codes[cut.feature]
    if search.ways[cut.feature] == COUNTED:  # the same codes are still in the processor's cache
        bins = search.histogram.bins[:, search.histogram.tables[cut.feature]]
        for i in range(len(cases.rows)):
            sides[i] = bins[cases.rows[i]]
    else:
        for i in range(len(cases.rows)):
            sides[i] = codes[cases.rows[i]]
    for k in range(len(pairs)):
        search.side_of_code[pairs[k, 0]] = pairs[k, 1]
    n_left, gap_branch = len(cases.rows), NONE
    below, above = 0, (gap + 1) << 32
    for i in range(len(cases.rows)):
        code = signed(sides[i])
        side = signed(search.side_of_code[code] if len(pairs) else code > cut.below)
        # With the code in its upper half, one number finds the nearest value and remembers its row.
        key = (code << 32) + signed(cases.rows[i])
        below, above = max(below, 0 if side else key), min(above, key if side else above)
        if code == gap:
            side = gap_branch = side if len(pairs) else cut.gap_branch
        sides[i], n_left = side, n_left - side
    return n_left, gap_branch, below & 0xFFFFFFFF, above & 0xFFFFFFFF


@helper
def p_value(cases: Cases, sides: np.ndarray, counts: np.ndarray) -> float:
    for side in range(2):
        clear(counts[side])
    for i in range(len(cases.rows)):
        add_case(counts[sides[i]], counts.shape[1], 0, cases.y[i, 0], cases.weights[i])
    return np.exp(independence(counts)[2])
