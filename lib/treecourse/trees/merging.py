"""CHAID's first step: merge the categories that the class does not tell apart, and pay for it."""

from functools import cache
from math import comb, lgamma, log

import numpy as np

from treecourse.jit import compiled, helper
from treecourse.trees.criteria import TIE
from treecourse.trees.tabulate import independence

# Kass's three kinds of predictor. A floating one is ordered but for its last category, the gap.
FREE, MONOTONIC, FLOATING = range(3)


def merge(
    counts: np.ndarray, n_rows: np.ndarray, kind: int, alpha: float, min_leaf: int
) -> tuple[np.ndarray, np.ndarray]:
    """Merge the most alike pair while its p-value is above `alpha`, down to two groups at least.

    Then any group of too few rows joins the one most like it. `counts` and `n_rows` are used up.
    Returns each category's group, named by its first member, and each merge as (a, b, p-value).
    """
    group, merges = np.arange(len(counts)), np.empty((len(counts), 3))
    return group, merges[: _merge(counts, n_rows, kind, alpha, min_leaf, group, merges)]


@compiled
def _merge(
    counts: np.ndarray,
    n_rows: np.ndarray,
    kind: int,
    alpha: float,
    min_leaf: int,
    group: np.ndarray,
    merges: np.ndarray,
) -> int:
    n, n_merges = len(counts), 0
    log_p, pair = np.empty((n, n)), np.empty((2, counts.shape[1]))
    for a in range(n):
        for b in range(a + 1, n):
            log_p[a, b] = _compare(counts, a, b, pair)
    while True:
        a, b = _most_alike(log_p, n_rows, kind, np.inf)
        if n - n_merges <= 2 or np.exp(log_p[a, b]) <= alpha:
            a, b = _most_alike(log_p, n_rows, kind, float(min_leaf))
        if a == b:
            return n_merges
        merges[n_merges, 0], merges[n_merges, 1], merges[n_merges, 2] = a, b, np.exp(log_p[a, b])
        n_merges, n_rows[a], n_rows[b] = n_merges + 1, n_rows[a] + n_rows[b], 0
        for c in range(counts.shape[1]):
            counts[a, c] += counts[b, c]
        for other in range(n):
            group[other] = a if group[other] == b else group[other]
            if n_rows[other]:
                log_p[min(a, other), max(a, other)] = _compare(counts, a, other, pair)


@helper
def _compare(counts: np.ndarray, a: int, b: int, pair: np.ndarray) -> float:
    for c in range(counts.shape[1]):
        pair[0, c], pair[1, c] = counts[a, c], counts[b, c]
    return independence(pair)[2]


@helper
def _most_alike(log_p: np.ndarray, n_rows: np.ndarray, kind: int, small: float) -> tuple[int, int]:
    """The first allowed pair with the highest p-value, one of which has under `small` rows."""
    best, highest, n = (0, 0), -np.inf, len(n_rows)
    for a in range(n):
        neighbour = True
        for b in range(a + 1, n):
            if n_rows[a] and n_rows[b]:
                allowed = neighbour or kind == FREE or (kind == FLOATING and b == n - 1)
                if allowed and min(n_rows[a], n_rows[b]) < small and log_p[a, b] > highest + TIE:
                    best, highest = (a, b), log_p[a, b]
                neighbour = False
    return best


@cache
def log_bonferroni(c: int, r: int, kind: int) -> float:
    """The log of the number of ways in which `c` categories could have made `r` groups."""
    if r in (1, c):
        return 0.0
    if kind == MONOTONIC:
        return log(comb(c - 1, r - 1))
    if kind == FLOATING:
        return log(comb(c - 2, r - 2) + r * comb(c - 2, r - 1))
    # Stirling's number of the second kind. With many categories its first term is all that counts.
    if c > r * (log(r) + 20):
        return c * log(r) - lgamma(r + 1)
    return log(sum((-1) ** i * comb(r, i) * (r - i) ** c for i in range(r))) - lgamma(r + 1)
