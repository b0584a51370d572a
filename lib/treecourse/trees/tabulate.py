"""The table that every split search reads: an attribute's values against additive statistics."""

from typing import NamedTuple

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.trees.jit import inner_loop
from treecourse.trees.sort import RADIX_BITS, sort_keys


class Examples(NamedTuple):
    """A training set, in the form that the compiled loops read.

    Row `i` adds `amounts[i]`, times its weight, to the statistics from `slots[i]` onwards. For
    classes, the slot is the class and the amount is 1. A numeric target has one slot, 0, and the
    amounts (1, y, y²).
    """

    codes: np.ndarray  # [feature, row]
    gap_codes: np.ndarray  # [feature]: the code of a gap, which is one past the last value's
    slots: np.ndarray
    amounts: np.ndarray
    n_statistics: int


class Cases(NamedTuple):
    """The rows at a node, each with its weight there."""

    rows: np.ndarray
    weights: np.ndarray


class Table(NamedTuple):
    """A line for each value that occurs at a node, in order. It is filled again and again."""

    codes: np.ndarray
    n_rows: np.ndarray
    statistics: np.ndarray  # [line, s]
    sides: np.ndarray  # room for scoring cuts
    gains: np.ndarray
    keys: np.ndarray  # room for sorting
    spare: np.ndarray
    buckets: np.ndarray


def classified(data: Encoded, labels: np.ndarray, n_classes: int) -> Examples:
    return Examples(data.codes, data.gap_codes, labels, np.ones((len(labels), 1)), n_classes)


def weighted(weights: np.ndarray) -> Cases:
    """The cases at the root. A row of no weight is as good as absent."""
    rows = np.flatnonzero(weights).astype(np.uint32)
    return Cases(rows, weights[rows])


def blank_table(examples: Examples) -> Table:
    lines = examples.gap_codes.max() + 1
    keys, spare = np.empty((2, len(examples.slots)), np.int64)
    return Table(
        codes=np.empty(lines, np.int64),
        n_rows=np.empty(lines, np.int64),
        statistics=np.empty((lines, examples.n_statistics)),
        sides=np.empty((2, examples.n_statistics)),
        gains=np.empty(lines),
        keys=keys,
        spare=spare,
        buckets=np.empty(1 << RADIX_BITS, np.uint32),
    )


@inner_loop
def add_case(statistics: np.ndarray, examples: Examples, row: int, weight: float) -> None:
    slot = examples.slots[row]
    statistics[slot] += weight * examples.amounts[row, 0]
    for a in range(1, examples.amounts.shape[1]):
        statistics[slot + a] += weight * examples.amounts[row, a]


@inner_loop
def add_cases(statistics: np.ndarray, examples: Examples, cases: Cases) -> None:
    for i in range(len(cases.rows)):
        add_case(statistics, examples, cases.rows[i], cases.weights[i])


@inner_loop
def tabulate(examples: Examples, cases: Cases, feature: int, table: Table) -> int:
    """Fill the table for one attribute at one node, and return its number of lines."""
    if examples.gap_codes[feature] <= 2 * len(cases.rows):
        return _by_counting(examples, cases, feature, table)
    return _by_sorting(examples, cases, feature, table)


@inner_loop
def _by_counting(examples: Examples, cases: Cases, feature: int, table: Table) -> int:
    """With few values, give each a line, then close up the lines that stayed empty."""
    codes, n_codes = examples.codes[feature], examples.gap_codes[feature] + 1
    for code in range(n_codes):
        _clear(table, code)
    for i in range(len(cases.rows)):
        code = codes[cases.rows[i]]
        table.n_rows[code] += 1
        add_case(table.statistics[code], examples, cases.rows[i], cases.weights[i])
    lines = 0
    for code in range(n_codes):
        if table.n_rows[code]:
            table.codes[lines], table.n_rows[lines] = code, table.n_rows[code]
            for s in range(examples.n_statistics):
                table.statistics[lines, s] = table.statistics[code, s]
            lines += 1
    return lines


@inner_loop
def _by_sorting(examples: Examples, cases: Cases, feature: int, table: Table) -> int:
    """With more values than cases, sort the cases, and start a line at each new value."""
    codes, n = examples.codes[feature], len(cases.rows)
    for i in range(n):
        table.keys[i] = np.int64(codes[cases.rows[i]]) << 32 | i
    moved = sort_keys(table.keys[:n], table.spare, table.buckets, examples.gap_codes[feature])
    keys = table.spare if moved else table.keys
    line, previous = -1, -1
    for k in range(n):
        code, case = keys[k] >> 32, np.uint32(keys[k] & 0xFFFFFFFF)
        if code != previous:
            line, previous = line + 1, code
            _clear(table, line)
            table.codes[line] = code
        table.n_rows[line] += 1
        add_case(table.statistics[line], examples, cases.rows[case], cases.weights[case])
    return line + 1


@inner_loop
def _clear(table: Table, line: int) -> None:
    table.n_rows[line] = 0
    for s in range(table.statistics.shape[1]):
        table.statistics[line, s] = 0.0
