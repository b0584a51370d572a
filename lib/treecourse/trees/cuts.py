"""The best threshold on a column that is kept sorted."""

from typing import NamedTuple

import numpy as np

from treecourse.jit import inner_loop, signed
from treecourse.trees.sweep import Sweep, sweep_cases
from treecourse.trees.tabulate import Cases, Examples

LEFT, RIGHT = 0, 1


class Cut(NamedTuple):
    """A split in two. Codes up to `below` go left; for sets of categories it is NONE."""

    cost: float
    feature: int
    below: int
    gap_branch: int


class Bar(NamedTuple):
    """What a cut has to clear."""

    min_leaf: int
    tie: float  # how much lower its cost must be than the best so far


@inner_loop
def cut_cases(
    best: Cut,
    feature: int,
    examples: Examples,
    has_gaps: bool,
    cases: Cases,
    order: np.ndarray,
    sweep: Sweep,
    bar: Bar,
) -> Cut:
    """Try each threshold through the sorted cases: with any gaps on the right, then the left."""
    codes, gap, n, n_gaps = examples.codes[feature], examples.gap_codes[feature], len(order), 0
    # On a large table each code is a trip to memory, so look only where it is likely to pay.
    many_ties = has_gaps or 2 * gap < len(codes)
    if many_ties and codes[cases.rows[order[0]]] == codes[cases.rows[order[n - 1]]]:
        return best
    while has_gaps and codes[cases.rows[order[n - 1 - n_gaps]]] == gap:
        n_gaps += 1
    for gaps_first in range(2 if n_gaps else 1):
        if gaps_first:
            for k in range(n):
                sweep.order[k] = order[k - n_gaps]  # a negative index counts from the end
            order = sweep.order[:n]
        sweep_cases(cases, order, sweep)
        first = max(bar.min_leaf - 1, gaps_first * n_gaps)
        costs = sweep.costs[first : n - bar.min_leaf]
        for k in range(len(costs)):
            if costs[k] < best.cost - bar.tie:
                below = signed(codes[cases.rows[order[first + k]]])
                if below != codes[cases.rows[order[first + k + 1]]]:
                    best = Cut(costs[k], feature, below, LEFT if gaps_first else RIGHT)
    return best
