"""The compiled grower, for trees that split in two at every node."""

from typing import NamedTuple

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.jit import in_place, part, signed
from treecourse.trees import heap
from treecourse.trees.criteria import TIE
from treecourse.trees.cuts import LEFT, RIGHT, Bar
from treecourse.trees.deck import Deck, partition, sum_up
from treecourse.trees.search import Search, best_cut, new_search, p_value, take_sides
from treecourse.trees.stops import UNLIMITED, Stops
from treecourse.trees.tabulate import Cases, Examples
from treecourse.trees.tree import NONE, Tree, leaves, midpoints

# A test is a row of whole numbers: the split, with the rows just below and above its threshold;
FEATURE, BELOW, ABOVE, GAP, FIRST_KEY, N_KEYS = range(6)
# its place in the tree; and the stretches of the deck on either side.
NODE, FIRST_CHILD, DEPTH, START, MIDDLE, END = range(6, 12)

NODES, TESTS, PAIRS, WAITING = range(4)


class Growth(NamedTuple):
    """A tree so far."""

    sums: np.ndarray  # [node]: its weight, its impurity and its totals
    tests: np.ndarray
    pairs: np.ndarray  # the (code, side) of each category, for the tests on sets
    waiting: np.ndarray  # a heap of the tests that are yet to be made
    used: np.ndarray  # the number of NODES, TESTS, PAIRS and WAITING in those four


def grow_binary(
    data: Encoded, examples: Examples, root: Cases, criterion: int, stops: Stops
) -> Tree:
    search, deck = new_search(data, examples, root, criterion)
    n, n_outputs = root.y.shape
    room = min(n, 1024) + 2
    growth = Growth(
        np.empty((2 * room, 2 + max(examples.n_classes, 1) * n_outputs)),
        np.empty((room, 12), np.int32),
        np.empty((room + 2 * len(search.side_of_code), 2), np.int32),
        np.zeros((room, 2)),
        used=np.array([0, 1, 0, 1]),
    )
    growth.tests[0, DEPTH:] = -1, 0, n, n  # a mock test, whose left side is the root
    while (full := _grow(search, deck, growth, stops)) != NONE:
        array = growth[full]
        array.resize((len(array) * 3 // 2, array.shape[1]), refcheck=False)
    del deck, search  # a large tree needs their memory
    sums, tests, pairs, _, used = growth
    return _link(data, sums[: used[NODES]], tests[: used[TESTS]], pairs[: used[PAIRS]])


@in_place
def _grow(search: Search, deck: Deck, growth: Growth, stops: Stops) -> int:
    """Grow until the tree is done, or until one of its arrays needs more room, and say which.

    A new node's best test is found at once, and waits its turn to be made. With a limit on leaves
    the best gain goes first, and otherwise the newest, whose cases are still in the cache.
    """
    sums, tests, pairs, waiting, used = growth
    while used[WAITING] and (used[NODES] + 1) // 2 < stops.max_leaf_nodes:
        for which, room in enumerate((len(sums), len(tests), len(pairs), len(waiting))):
            if used[which] + 2 * (len(search.side_of_code) if which == PAIRS else 1) > room:
                return which
        made = tests[heap.pop(waiting, used[WAITING])]
        used[WAITING] -= 1
        made[FIRST_CHILD] = used[NODES]
        for start, end in ((made[START], made[MIDDLE]), (made[MIDDLE], made[END])):
            if start == end:  # the root has no sister
                continue
            test = tests[used[TESTS]]
            test[NODE], test[FIRST_CHILD], test[DEPTH] = used[NODES], NONE, made[DEPTH] + 1
            test[START], test[END], test[FIRST_KEY] = start, end, used[PAIRS]
            used[NODES] += 1
            saving = _propose(search, deck, growth, test, stops)
            if saving > -np.inf:
                turn = -saving if stops.max_leaf_nodes < UNLIMITED else -float(test[NODE])
                heap.push(waiting, used[WAITING], turn, float(used[TESTS]))
                used[TESTS] += 1
                used[PAIRS] += test[N_KEYS]
                used[WAITING] += 1
    return NONE


@part
def _propose(search: Search, deck: Deck, growth: Growth, test: np.ndarray, stops: Stops) -> float:
    """Sum a node up and fill in its best test. Returns the cost saved, or -inf for a leaf."""
    start, end, n_classes = signed(test[START]), signed(test[END]), search.examples.n_classes
    layer = test[DEPTH] % 2
    # Numbers are centred into the other layer, which is free until the split.
    y = deck.y[layer if n_classes else 1 - layer, start:end]
    cases = Cases(deck.rows[layer, start:end], deck.weights[layer, start:end], y)
    sums, pairs = growth.sums[test[NODE]], growth.pairs[test[FIRST_KEY] :]
    mixed = sum_up(deck.y[layer, start:end], cases, n_classes, search.sweep, sums)
    too_few = end - start < max(stops.min_samples_split, 2 * stops.min_samples_leaf)
    if not mixed or too_few or test[DEPTH] >= stops.max_depth:
        return -np.inf

    node_cost = sums[0] * sums[1]
    bar = Bar(stops.min_samples_leaf, TIE * (sums[0] if n_classes else node_cost))
    cut, saving, n_pairs = best_cut(search, deck, start, cases, node_cost, bar, pairs)
    if saving + bar.tie < stops.min_impurity_decrease * growth.sums[0, 0]:
        return -np.inf
    n_left, gap_branch, below, above = take_sides(search, cases, cut, pairs[:n_pairs], deck.sides)
    if stops.max_p_value < 1 and p_value(cases, deck.sides, search.sides) > stops.max_p_value:
        return -np.inf

    partition(deck, layer, start, end, n_left, search.sweep.order)
    test[FEATURE], test[BELOW], test[ABOVE] = cut.feature, below, above
    test[GAP], test[MIDDLE] = gap_branch, start + n_left
    test[N_KEYS] = n_pairs - 1 if n_pairs and gap_branch != NONE else n_pairs  # a gap's is last
    return saving


def _link(data: Encoded, sums: np.ndarray, tests: np.ndarray, pairs: np.ndarray) -> Tree:
    """The tests that were still waiting their turn are left out."""
    tree, made = leaves(len(sums)), tests[:, FIRST_CHILD] > 0
    for block in range(0, len(tests), 8192):  # a block at a time needs little memory
        stretch = slice(block, block + 8192)
        test = tests[stretch].compress(made[stretch], axis=0).T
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
