"""A node's histogram: a line for each bin of each column, with four sums over its rows."""

import numpy as np

from treecourse.ensembles.bins import Bins
from treecourse.ensembles.threads import Map
from treecourse.ensembles.vector import add_four, prefetch
from treecourse.jit import in_place, inner_loop

G, H, ROWS, WEIGHT = range(4)
Sums = tuple[float, float, float, float]
IN_CACHE, AHEAD = 2**16, 12  # rows
MAX_PARTS = 8


def new_histograms(n: int, n_lines: int) -> np.ndarray:
    memory = np.empty(n * n_lines * 4 + 3)
    start = -memory.ctypes.data % 32 // 8  # so that no line lies across two lines of the cache
    return memory[start : start + n * n_lines * 4].reshape(n, n_lines, 4)


@inner_loop
def as_tuple(line: np.ndarray) -> Sums:
    return line[G], line[H], line[ROWS], line[WEIGHT]


@inner_loop
def count(
    histogram: np.ndarray,
    bins: Bins,
    rows: np.ndarray,
    g: np.ndarray,
    h: np.ndarray,
    weights: np.ndarray,
    sign: float,
) -> None:
    """Add these rows to the line of their bin, in every column. A `sign` of -1 takes them off."""
    for i in range(len(rows)):
        if len(g) > IN_CACHE:  # it would otherwise spend half its time waiting for memory
            soon = rows[min(i + AHEAD, len(rows) - 1)]
            prefetch(bins.by_row, soon)
            prefetch(g, soon)
            prefetch(h, soon)
            prefetch(weights, soon)
        row = rows[i]
        own, weight = bins.by_row[row], sign * weights[row]
        sums = g[row] * weight, h[row] * weight, sign, weight
        for j in range(len(own)):
            add_four(histogram, bins.starts[j] + own[j], sums)


@in_place
def recount(
    histogram: np.ndarray,
    bins: Bins,
    rows: np.ndarray,
    g: np.ndarray,
    h: np.ndarray,
    weights: np.ndarray,
) -> None:
    for line in range(len(histogram)):
        for s in range(4):
            histogram[line, s] = 0
    count(histogram, bins, rows, g, h, weights, 1.0)


@inner_loop
def subtract(parent: np.ndarray, child: np.ndarray) -> None:
    for line in range(len(parent)):
        g, h, n_rows, weight = as_tuple(child[line])
        add_four(parent, line, (-g, -h, -n_rows, -weight))


class Census:
    """Counts a large node in parts, which threads can share.

    The parts depend only on the number of rows, so the sums are the same for any `n_jobs`.
    """

    def __init__(self, bins: Bins, weights: np.ndarray, run: Map) -> None:
        self._bins, self._weights, self._run = bins, weights, run
        self.least = 2 * max(2**12, 2**18 // len(bins.in_sets))  # rows enough for two threads
        self._parts = new_histograms(MAX_PARTS - 1, int(bins.starts[-1]))

    def count(self, histogram: np.ndarray, rows: np.ndarray, g: np.ndarray, h: np.ndarray) -> None:
        n = min(MAX_PARTS, len(rows) // self.least * 2)
        histograms = [histogram, *self._parts[: n - 1]]

        def count_part(k: int) -> None:
            own = rows[k * len(rows) // n : (k + 1) * len(rows) // n]
            recount(histograms[k], self._bins, own, g, h, self._weights)

        list(self._run(count_part, range(n)))
        for part in histograms[1:]:
            histogram += part
