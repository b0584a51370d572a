"""Deal a node's cases to its branches, whole or in fractions, and follow them down a tree."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from treecourse.jit import compiled
from treecourse.trees.route import branch_for, route
from treecourse.trees.tabulate import MOMENTS, Cases, add_case
from treecourse.trees.tree import SHARED, Split, Tree

LEAST_SHARE = 1e-6  # as in J48, a smaller fraction of a row is dropped
MAX_FRACTIONS = 50_000_000


class Fork:
    """A node's cases, dealt to the branches of a test. `statistics` has a line for each branch.

    Under C4.5's rule, a case with no branch goes down them all, in fractions: by these `shares`,
    or else by the weight of the cases that do have a branch.
    """

    def __init__(
        self,
        split: Split,
        column: np.ndarray,
        cases: Cases,
        n_classes: int,
        shares: np.ndarray | None = None,
    ) -> None:
        lines = np.zeros((split.n_branches + 1, (n_classes or MOMENTS) * cases.y.shape[1]))
        ends, self._dealt = np.zeros(len(lines), np.uint32), Cases(*map(np.empty_like, cases))
        _deal(split, column, cases, n_classes, lines, ends, self._dealt)
        self._ends, self.statistics = ends.tolist(), lines[:-1]
        self._n_placed = self._ends[-2]
        self._shares = None
        if split.other_branch == SHARED and (n_strays := len(cases.rows) - self._n_placed):
            if shares is None:
                known = self.statistics.sum(axis=1)
                shares = known / known.sum() if known.any() else np.full(len(known), 1 / len(known))
                if n_strays * np.count_nonzero(known) > MAX_FRACTIONS:
                    raise ValueError(
                        f"Sharing {n_strays:,} gaps among {len(known):,} categories is past the "
                        f"limit of {MAX_FRACTIONS:,} fractional cases. Drop or group that column."
                    )
                shares[shares <= LEAST_SHARE] = 0
            self._shares = shares
            self.statistics += self._shares[:, None] * lines[-1]

    def cases(self, branch: int) -> Cases:
        rows, weights, y = self._dealt
        own = slice(self._ends[branch - 1] if branch else 0, self._ends[branch])
        if self._shares is None or not self._shares[branch]:
            return Cases(rows[own], weights[own], y[own])
        strays = slice(self._n_placed, None)
        return Cases(
            np.concatenate((rows[own], rows[strays])),
            np.concatenate((weights[own], weights[strays] * self._shares[branch])),
            np.concatenate((y[own], y[strays])),
        )


@compiled
def _deal(
    split: Split,
    column: np.ndarray,
    cases: Cases,
    n_classes: int,
    lines: np.ndarray,
    ends: np.ndarray,
    dealt: Cases,
) -> None:
    """Fill in each branch's statistics, where its cases end, and the cases. Strays come last."""
    (n, n_outputs), (rows, weights, y) = cases.y.shape, dealt
    branches = np.empty(n, np.uint32)
    for i in range(n):
        branch = branch_for(split, column[cases.rows[i]])
        branches[i] = branch if branch >= 0 else split.n_branches
        ends[branches[i]] += 1
    start = 0
    for branch in range(len(ends)):
        ends[branch], start = start, start + ends[branch]
    for i in range(n):
        place = ends[branches[i]]
        ends[branches[i]] += 1
        rows[place], weights[place] = cases.rows[i], cases.weights[i]
        for output in range(n_outputs):
            y[place, output] = cases.y[i, output]
            add_case(lines[branches[i]], n_classes, output, y[place, output], weights[place])


def flow(
    tree: Tree, X: np.ndarray, rows: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each node that some rows of X reach, with those that reach it and the share of each."""
    column = cache(lambda j: X[:, j].astype(np.float64))
    waiting = [(0, Cases(rows.astype(np.uint32), np.ones(len(rows)), np.zeros((len(rows), 1))))]
    while waiting:
        node, cases = waiting.pop()
        yield node, cases.rows, cases.weights
        if children := tree.children(node):
            split = tree.split(node)
            shares = tree.weight[children.start : children.stop] / tree.weight[node]
            fork = Fork(split, column(split.feature), cases, 1, shares)
            for branch in np.flatnonzero(fork.statistics).tolist():
                waiting.append((children[branch], fork.cases(branch)))


def landings(tree: Tree, X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Batches of (rows, the nodes where they end, their shares). A row's shares add up to 1."""
    stops = route(tree, X)
    shared = (tree.n_children[stops] > 0) & (tree.other_branch[stops] == SHARED)
    whole = np.flatnonzero(~shared)
    yield whole, stops[whole], np.ones(len(whole))
    if len(whole) < len(X):
        for node, rows, shares in flow(tree, X, np.flatnonzero(shared)):
            if not tree.n_children[node]:
                yield rows, np.full(len(rows), node), shares
