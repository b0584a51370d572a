"""Score every cut through a row of things, in one pass from each end.

A side's cost is its weight times its impurity. The sides only ever gain rows, so no sum is found
by subtraction, and a tiny weight is not lost beside a large one.
"""

from math import log2, sqrt
from typing import NamedTuple

import numpy as np

from treecourse.jit import in_place, inner_loop
from treecourse.trees.criteria import ENTROPY, GINI, VARIANCE, impurity, variance, weight
from treecourse.trees.tabulate import MOMENTS, Cases, Examples, clear


class Sweep(NamedTuple):
    """A criterion, and the room to work it out."""

    criterion: int
    width: int  # the number of statistics for one output
    costs: np.ndarray  # [k]: the cost of both sides, for a cut after thing k
    order: np.ndarray
    side: np.ndarray
    x_logs: np.ndarray  # x log x for the whole numbers: looking up is quicker than a logarithm


def blank_sweep(examples: Examples, cases: Cases, criterion: int) -> Sweep:
    n, width = len(cases.rows), examples.n_classes or MOMENTS
    x = np.arange(n + 1.0 if criterion == ENTROPY else 1.0)
    side, x_logs = np.empty(width * cases.y.shape[1]), x * np.log2(np.maximum(x, 1))
    return Sweep(criterion, width, np.empty(n), np.empty(n, np.uint32), side, x_logs)


@inner_loop
def cost(statistics: np.ndarray, sweep: Sweep) -> float:
    """Weight times impurity, summed over the outputs."""
    summed = 0.0
    for output in range(len(statistics) // sweep.width):
        own = statistics[output * sweep.width : (output + 1) * sweep.width]
        summed += weight(own, sweep.criterion) * impurity(own, sweep.criterion)
    return summed


@inner_loop
def sweep_lines(lines: np.ndarray, order: np.ndarray, sweep: Sweep) -> None:
    """Fill `sweep.costs` for the lines of a table, taken in this order."""
    n_cuts, side = len(order) - 1, sweep.side
    clear(sweep.costs[:n_cuts])
    for backwards in range(2):
        clear(side)
        for k in range(n_cuts):
            line, cut = (order[n_cuts - k], n_cuts - 1 - k) if backwards else (order[k], k)
            for s in range(len(side)):
                side[s] += lines[line, s]
            sweep.costs[cut] += cost(side, sweep)


@in_place
def line_costs(lines: np.ndarray, order: np.ndarray, sweep: Sweep) -> None:
    """The same, for Python to call."""
    sweep_lines(lines, order, sweep)


@inner_loop
def sweep_cases(cases: Cases, order: np.ndarray, sweep: Sweep) -> None:
    """The same for single cases. Each changes one term of the cost, whatever the classes."""
    costs = sweep.costs[: len(order) - 1]
    clear(costs)
    for output in range(cases.y.shape[1]):
        y = cases.y[:, output]
        _join(y, cases.weights, order[::1], sweep, costs[::1])
        _join(y, cases.weights, order[::-1], sweep, costs[::-1])


@inner_loop
def _join(y: np.ndarray, w: np.ndarray, order: np.ndarray, sweep: Sweep, costs: np.ndarray) -> None:
    """Let the cases join a side one by one, and add its cost each time."""
    counts, n, running = sweep.side, 0.0, 0.0
    clear(counts)
    if sweep.criterion == GINI:  # n - Σ count² / n
        for k in range(len(costs)):
            c, more = np.uint32(y[order[k]]), w[order[k]]
            running += more * (2 * counts[c] + more)
            counts[c] += more
            n += more
            costs[k] += n - running / n
    elif sweep.criterion == ENTROPY:  # n log n - Σ count log count
        for k in range(len(costs)):
            c, more = np.uint32(y[order[k]]), w[order[k]]
            running += x_log_x(counts[c] + more, sweep) - x_log_x(counts[c], sweep)
            counts[c] += more
            n += more
            costs[k] += x_log_x(n, sweep) - running
    elif sweep.criterion < VARIANCE:  # n - the largest count
        for k in range(len(costs)):
            c, more = np.uint32(y[order[k]]), w[order[k]]
            counts[c] += more
            n, running = n + more, max(running, counts[c])
            costs[k] += n - running
    else:
        squares = 0.0
        for k in range(len(costs)):
            value, more = y[order[k]], w[order[k]]
            n, running, squares = n + more, running + more * value, squares + more * value * value
            if sweep.criterion == VARIANCE:
                costs[k] += squares - running * running / n
            else:
                costs[k] += n * sqrt(variance((n, running, squares)))


@inner_loop
def x_log_x(x: float, sweep: Sweep) -> float:
    if x < len(sweep.x_logs) and np.uint32(x) == x:
        return sweep.x_logs[np.uint32(x)]
    return x * log2(x)
