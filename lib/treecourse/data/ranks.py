"""Replace each number in a column by its rank among the column's distinct values."""

import numpy as np

from treecourse.jit import compiled


def rank(numbers: np.ndarray, codes: np.ndarray) -> int:
    """Fill in `codes`, and return the number of distinct values, which is also a gap's code."""
    return _rank_whole_numbers(numbers, codes) or _rank_in_order(numbers, numbers.argsort(), codes)


@compiled
def _rank_whole_numbers(numbers: np.ndarray, codes: np.ndarray) -> int:
    """Whole numbers in a narrow range need no sorting. Returns 0 for any other column."""
    low, high = np.inf, -np.inf
    for number in numbers:
        if not np.isnan(number):
            low, high = min(low, number), max(high, number)
            if number != np.floor(number) or not high - low <= len(numbers):
                return 0
    if low > high:
        return 0
    gap = int(high - low) + 1
    ranks = np.zeros(gap + 1, np.uint32)
    for i in range(len(numbers)):
        codes[i] = gap if np.isnan(numbers[i]) else int(numbers[i] - low)
        ranks[codes[i]] = 1
    n_values = 0
    for step in range(gap + 1):
        ranks[step], n_values = n_values, n_values + ranks[step]
    for i in range(len(numbers)):
        codes[i] = ranks[codes[i]]
    return ranks[gap]


@compiled
def _rank_in_order(numbers: np.ndarray, order: np.ndarray, codes: np.ndarray) -> int:
    n_values, previous = 0, np.nan
    for row in order:
        if np.isnan(numbers[row]):  # these sort last
            codes[row] = n_values
        else:
            n_values += numbers[row] != previous
            codes[row], previous = n_values - 1, numbers[row]
    return n_values
