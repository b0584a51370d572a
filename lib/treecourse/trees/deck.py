"""The training cases, arranged so that each node's lie together and no column is sorted twice."""

from typing import NamedTuple

import numpy as np

from treecourse.jit import compiled, inner_loop
from treecourse.trees.sweep import Sweep, cost
from treecourse.trees.tabulate import Cases, Examples, add_cases, clear


class Deck(NamedTuple):
    """A node owns one stretch of `members`, and the same stretch of each of the `orders`."""

    root: Cases
    members: np.ndarray  # the root's cases, by their positions there
    orders: np.ndarray  # [column, k]: positions within the stretch, sorted by that column
    hand: Cases  # room for the node in hand, whose cases are copied side by side
    sides: np.ndarray  # the side that each of those takes


def new_deck(examples: Examples, root: Cases, features: np.ndarray) -> Deck:
    """With an order for each of these attributes."""
    n = len(root.rows)
    orders, hand = np.empty((len(features), n), np.uint32), Cases(*map(np.empty_like, root))
    _sort_once(examples, root.rows, features, orders)
    return Deck(root, np.arange(n, dtype=np.uint32), orders, hand, np.empty(n, np.uint32))


@compiled
def _sort_once(
    examples: Examples, rows: np.ndarray, features: np.ndarray, orders: np.ndarray
) -> None:
    """Codes are ranks, so counting them says where each case goes."""
    for j in range(len(features)):
        codes, order = examples.codes[features[j]], orders[j]
        places, start = np.zeros(examples.gap_codes[features[j]] + 1, np.uint32), 0
        for i in range(len(rows)):
            places[codes[rows[i]]] += 1
        for code in range(len(places)):
            places[code], start = start, start + places[code]
        for i in range(len(rows)):
            order[places[codes[rows[i]]]] = i
            places[codes[rows[i]]] += 1


@inner_loop
def take_up(
    deck: Deck, start: int, cases: Cases, n_classes: int, sweep: Sweep, sums: np.ndarray
) -> bool:
    """Copy a node's cases, note its weight, impurity and totals, and say whether it is mixed."""
    members, n_outputs, mixed = deck.members[start:], cases.y.shape[1], False
    for i in range(len(cases.rows)):
        cases.rows[i], cases.weights[i] = deck.root.rows[members[i]], deck.root.weights[members[i]]
    for output in range(n_outputs):
        summed = total_weight = 0.0
        for i in range(len(cases.rows)):
            y = cases.y[i, output] = deck.root.y[members[i], output]
            mixed |= y != cases.y[0, output]
            summed, total_weight = summed + cases.weights[i] * y, total_weight + cases.weights[i]
        sums[0], sums[2 + output] = total_weight, summed
        # About the node's own mean, a small spread is not lost in large squares.
        for i in range(0 if n_classes else len(cases.rows)):
            cases.y[i, output] -= summed / total_weight
    statistics = sweep.side if n_classes == 0 else sums[2:]
    clear(statistics)
    add_cases(statistics, n_classes, cases)
    sums[1] = cost(statistics, sweep) / n_outputs / sums[0] if mixed else 0.0
    return mixed


@inner_loop
def partition(deck: Deck, start: int, end: int, n_left: int, spare: np.ndarray) -> None:
    """Move the left side to the front of each stretch, and keep both sides in order."""
    members, places = deck.members[start:end], deck.sides
    left, right = 0, n_left
    for i in range(len(members)):
        side = np.int64(deck.sides[i])
        places[i] = right if side else left
        spare[places[i]] = members[i]
        left, right = left + 1 - side, right + side
    for i in range(len(members)):
        members[i] = spare[i]
    for j in range(len(deck.orders)):
        order, left, right = deck.orders[j, start:end], 0, 0
        for k in range(len(order)):
            place = np.int64(places[order[k]])
            # Writing to both sides is quicker than a branch that the processor cannot predict.
            order[np.uint32(left)], spare[np.uint32(right)] = place, max(place - n_left, 0)
            left, right = left + (place < n_left), right + (place >= n_left)
        moved = order[n_left:]
        for k in range(len(moved)):
            moved[k] = spare[k]
