"""The compiled grower, for trees that split in two at every node."""

from typing import NamedTuple

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.jit import helper, in_place, inner_loop, part, signed
from treecourse.trees import heap
from treecourse.trees.criteria import TIE
from treecourse.trees.cuts import LEFT, RIGHT, Bar, Cut, cut_cases
from treecourse.trees.deck import Deck, new_deck, partition, sum_up
from treecourse.trees.histogram import (
    Histogram,
    cut_histogram,
    most_values,
    new_histogram,
    score_cuts,
)
from treecourse.trees.stops import UNLIMITED, Stops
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
from treecourse.trees.tree import NONE, Tree, leaves, midpoints

COUNTED, IN_SETS = -1, -2  # how a column is searched, if it has no order in the deck

# A test's fields: the split, with the rows just below and above its threshold; its place in the
# tree; and the stretches of the deck on either side.
FEATURE, BELOW, ABOVE, GAP, FIRST_KEY, N_KEYS, NODE, FIRST_CHILD, DEPTH, START, MIDDLE, END = range(
    12
)


class Search(NamedTuple):
    """All that the search for a split needs, besides the cases."""

    examples: Examples
    ways: np.ndarray  # [feature]: COUNTED, IN_SETS or its order in the deck
    histogram: Histogram
    table: Table
    sweep: Sweep
    side_of_code: np.ndarray
    sides: np.ndarray  # [side, class]


class Growth(NamedTuple):
    """A tree so far."""

    sums: np.ndarray  # [node]: its weight, its impurity and its totals
    tests: np.ndarray
    pairs: np.ndarray  # the (code, side) of each category, for the tests on sets
    waiting: np.ndarray  # a heap of the tests that are yet to be made
    used: np.ndarray  # the number of rows of each of those four


def grow_binary(
    data: Encoded, examples: Examples, root: Cases, criterion: int, stops: Stops
) -> Tree:
    n, n_outputs = root.y.shape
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
    room = min(n, 1024) + 2
    growth = Growth(
        np.empty((2 * room, 2 + max(examples.n_classes, 1) * n_outputs)),
        np.empty((room, 12), np.int32),
        np.empty((room + 2 * n_levels, 2), np.int32),
        np.zeros((room, 2)),
        used=np.array([0, 1, 0, 1]),
    )
    growth.tests[0, DEPTH:] = -1, 0, n, n  # a mock test, whose left side is the root
    while (full := _grow(search, deck, growth, stops)) != NONE:
        array = growth[full]
        array.resize((len(array) * 3 // 2, array.shape[1]), refcheck=False)
    del deck, search  # a large tree needs their memory
    return _link(
        data, *(array[:used] for array, used in zip(growth[:3], growth.used, strict=False))
    )


@in_place
def _grow(search: Search, deck: Deck, growth: Growth, stops: Stops) -> int:
    """Grow until the tree is done, or until one of its arrays needs more room, and say which.

    A new node's best test is found at once, and waits its turn to be made. With a limit on leaves
    the best gain goes first, and otherwise the newest, whose cases are still in the cache.
    """
    sums, tests, pairs, waiting, used = growth
    while used[3] and (used[0] + 1) // 2 < stops.max_leaf_nodes:
        for which, room in enumerate((len(sums), len(tests), len(pairs), len(waiting))):
            if used[which] + 2 * (len(search.side_of_code) if which == 2 else 1) > room:
                return which
        made = tests[heap.pop(waiting, used[3])]
        made[FIRST_CHILD], used[3] = used[0], used[3] - 1
        for side in range(2 if used[0] else 1):
            node, test = used[0], tests[used[1]]
            test[NODE], test[FIRST_CHILD], test[DEPTH] = node, NONE, made[DEPTH] + 1
            test[START], test[END], test[FIRST_KEY] = (
                made[START + side],
                made[MIDDLE + side],
                used[2],
            )
            used[0] += 1
            saving = _propose(search, deck, growth, test, stops)
            if saving > -np.inf:
                turn = -saving if stops.max_leaf_nodes < UNLIMITED else -float(node)
                heap.push(waiting, used[3], turn, float(used[1]))
                used[1], used[2], used[3] = used[1] + 1, used[2] + test[N_KEYS], used[3] + 1
    return NONE


@part
def _propose(search: Search, deck: Deck, growth: Growth, test: np.ndarray, stops: Stops) -> float:
    """Sum a node up and fill in its best test. Returns the cost saved, or -inf for a leaf."""
    start, end, n_classes = signed(test[START]), signed(test[END]), search.examples.n_classes
    layer = test[DEPTH] & 1
    y = deck.y[
        layer if n_classes else 1 - layer, start:end
    ]  # the other layer is free until the split
    cases = Cases(deck.rows[layer, start:end], deck.weights[layer, start:end], y)
    sums, pairs = growth.sums[test[NODE]], growth.pairs[test[FIRST_KEY] :]
    mixed = sum_up(deck.y[layer, start:end], cases, n_classes, search.sweep, sums)
    too_few = end - start < max(stops.min_samples_split, 2 * stops.min_samples_leaf)
    if not mixed or too_few or test[DEPTH] >= stops.max_depth:
        return -np.inf

    node_cost = sums[0] * sums[1]
    bar = Bar(stops.min_samples_leaf, TIE * (sums[0] if n_classes else node_cost))
    if len(search.histogram.costs):
        score_cuts(search.histogram, cases, n_classes, node_cost, search.sweep, bar)
    best, n_pairs = Cut(np.inf, NONE, NONE, NONE), 0
    for feature, way in enumerate(search.ways):  # ties go to the first
        if way == COUNTED:
            best = cut_histogram(best, feature, search.histogram, bar)
        elif way == IN_SETS:
            least, n_lines = best_subset(
                best.cost, search.examples, cases, feature, search.table, search.sweep, bar, pairs
            )
            if least < best.cost:
                best, n_pairs = Cut(least, feature, NONE, NONE), n_lines
        else:
            order, gaps = deck.orders[way, start:end], deck.has_gaps[way] > 0
            best = cut_cases(best, feature, search.examples, gaps, cases, order, search.sweep, bar)
        if best.cost <= bar.tie:  # nothing beats two pure sides
            break

    saving = node_cost - best.cost / cases.y.shape[1]
    if saving + bar.tie < stops.min_impurity_decrease * growth.sums[0, 0]:
        return -np.inf
    n_left = _take_sides(
        search, cases, best, pairs[: n_pairs * (best.below == NONE)], deck.sides, test
    )
    if stops.max_p_value < 1 and _p_value(cases, deck.sides, search.sides) > stops.max_p_value:
        return -np.inf
    partition(deck, layer, start, end, n_left, search.sweep.order)
    test[MIDDLE] = start + n_left
    return saving


@inner_loop
def _take_sides(
    search: Search, cases: Cases, cut: Cut, pairs: np.ndarray, sides: np.ndarray, test: np.ndarray
) -> int:
    """Note the cut in `test` and each case's side in `sides`, and count those on the left."""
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
    n_right, gap_branch = 0, NONE
    below, above = 0, gap + 1 << 32  # the nearest (code, row) on each side, 32 bits each
    for i in range(len(cases.rows)):
        code = signed(sides[i])
        side = signed(search.side_of_code[code] if len(pairs) else code > cut.below)
        key = code << 32 | signed(cases.rows[i])
        below, above = max(below, key * (1 - side)), min(above, key if side else above)
        if code == gap:
            side = gap_branch = side if len(pairs) else cut.gap_branch
        sides[i], n_right = side, n_right + side
    test[FEATURE], test[GAP] = cut.feature, gap_branch
    test[BELOW], test[ABOVE] = below & 0xFFFFFFFF, above & 0xFFFFFFFF
    test[N_KEYS] = len(pairs) - (len(pairs) > 0 and gap_branch != NONE)  # a gap's pair is last
    return len(cases.rows) - n_right


@helper
def _p_value(cases: Cases, sides: np.ndarray, counts: np.ndarray) -> float:
    for side in range(2):
        clear(counts[side])
    for i in range(len(cases.rows)):
        add_case(counts[sides[i]], counts.shape[1], 0, cases.y[i, 0], cases.weights[i])
    return np.exp(independence(counts)[2])


def _link(data: Encoded, sums: np.ndarray, tests: np.ndarray, pairs: np.ndarray) -> Tree:
    """The tests that were still waiting their turn are left out."""
    tree, made = leaves(len(sums)), tests[:, FIRST_CHILD] > 0
    for block in range(0, len(tests), 8192):  # a block at a time needs little memory
        stretch = slice(block, block + 8192)
        test = tests[stretch][made[stretch]].T
        node, feature, in_sets = test[NODE].astype(int), test[FEATURE], test[N_KEYS] > 0
        low, high = data.numbers[test[[BELOW, ABOVE]], feature].astype(np.float64)
        tree.feature[node], tree.exact[node] = feature, in_sets
        tree.threshold[node] = np.where(in_sets, np.nan, midpoints(low, high))
        tree.first_key[node], tree.n_keys[node] = test[FIRST_KEY], test[N_KEYS]
        tree.first_child[node], tree.n_children[node] = test[FIRST_CHILD], 2
        more_left = test[MIDDLE] - test[START] > test[END] - test[MIDDLE]
        tree.gap_branch[node], tree.other_branch[node] = test[GAP], np.where(more_left, LEFT, RIGHT)
    return tree._replace(
        weight=sums[:, 0].copy(),
        impurity=sums[:, 1].copy(),
        statistics=sums[:, 2:].copy(),
        keys=pairs[:, 0].astype(np.float64),
        branch_of_key=pairs[:, 1].copy(),
    )
