"""Send whole rows down a tree, or down all the trees of a grove."""

from typing import NamedTuple

import numpy as np

from treecourse.jit import in_place, inner_loop, signed
from treecourse.trees.masks import NO_MASKS, bit_for
from treecourse.trees.tree import NONE, Grove, Split, Tree

ABREAST = 128
BLOCK = 32_768


@inner_loop
def branch_for(split: Split, value: float) -> int:
    if np.isnan(value) and split.gap_branch != NONE:
        return split.gap_branch
    if not np.isfinite(value):
        return split.other_branch
    if len(split.keys) == 0:
        return int(value > split.threshold)
    low, high = 0, len(split.keys) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if split.keys[middle] < value else (low, middle)
    if split.exact and split.keys[low] != value:
        return split.other_branch
    return split.branch_of_key[low]


class Cells(NamedTuple):
    """A table as one flat array with steps, so that rows or columns may lie together."""

    flat: np.ndarray
    row_step: int
    column_step: int
    n_rows: int


def as_cells(X: np.ndarray) -> Cells:
    X = X if X.flags.forc else np.ascontiguousarray(X)
    row_step, column_step = (X.shape[1], 1) if X.flags.c_contiguous else (1, len(X))
    flat = X.ravel("K")
    flat.flags.writeable = False  # as pandas' arrays are, so that one compiled form serves all
    return Cells(flat, row_step, column_step, len(X))


def route(tree: Tree, X: np.ndarray, masks: np.ndarray = NO_MASKS) -> np.ndarray:
    """The node where each row stops: a leaf, or a test that has no one branch for its value."""
    nodes = np.empty(len(X), np.uint32)
    _route(tree, masks, 0, as_cells(X), 0, nodes, np.empty(ABREAST, np.uint32))
    return nodes


def add_up(grove: Grove, values: np.ndarray, turns: int, X: np.ndarray, total: np.ndarray) -> None:
    """Add the `values` of each row's leaves to its `total`, at whose columns trees take `turns`."""
    # Small trees all fit in the cache beside a few rows. A large one should do many while it is in.
    small = len(values) < 500 * len(grove.roots)
    nodes, moving = (
        np.empty(ABREAST if small else min(BLOCK, len(X)), np.uint32),
        np.empty(ABREAST, np.uint32),
    )
    cells = as_cells(X)
    for first in range(0, len(X), BLOCK):  # back in Python, an interrupt is heard
        _add_up(grove, values, turns, cells, first, total[first : first + BLOCK], nodes, moving)


@in_place
def _add_up(
    grove: Grove,
    values: np.ndarray,
    turns: int,
    X: Cells,
    first_row: int,
    total: np.ndarray,
    room: np.ndarray,
    moving: np.ndarray,
) -> None:
    for start in range(0, len(total), len(room)):
        nodes, sums = room[: len(total) - start], total[start:]
        for t in range(len(grove.roots)):
            _route(
                grove.nodes,
                grove.masks,
                signed(grove.roots[t]),
                X,
                first_row + start,
                nodes,
                moving,
            )
            for s in range(values.shape[1]):
                column = np.uint32(t % turns + s)
                for i in range(len(nodes)):
                    sums[i, column] += values[nodes[i], s]


@in_place
def _route(
    tree: Tree,
    masks: np.ndarray,
    root: int,
    X: Cells,
    first_row: int,
    nodes: np.ndarray,
    moving: np.ndarray,
) -> None:
    # Rows descend side by side, so that the processor works on one while another waits for memory.
    flat = X.flat[first_row * X.row_step :]
    for start in range(0, len(nodes), ABREAST):
        n_moving = min(ABREAST, len(nodes) - start)
        for i in range(n_moving):
            moving[i], nodes[np.uint32(start + i)] = start + i, root
        while n_moving and tree.n_children[root]:
            n_moving = _descend(
                tree, masks, flat, X.row_step, X.column_step, moving[:n_moving], nodes
            )


@inner_loop
def _descend(
    tree: Tree,
    masks: np.ndarray,
    X: np.ndarray,
    row_step: int,
    column_step: int,
    moving: np.ndarray,
    nodes: np.ndarray,
) -> int:
    """Move rows down one level. Keep those that meet another test at the front, and count them."""
    kept = 0
    for i in range(len(moving)):
        row = moving[i]
        node = nodes[row]
        value = X[np.uint64(signed(row) * row_step + tree.feature[node] * column_step)]
        threshold = tree.threshold[node]
        if len(masks) and masks[node] >= 0:  # numbers and categories alike, so nothing is guessed
            branch = signed(value > threshold) | masks[node] >> bit_for(value) & 1
        elif np.isfinite(value - threshold):  # the usual case: a number, against a threshold
            branch = int(value > threshold)
        else:
            first, end = tree.first_key[node], tree.first_key[node] + tree.n_keys[node]
            keys, branches = tree.keys[first:end], tree.branch_of_key[first:end]
            gap, other = tree.gap_branch[node], tree.other_branch[node]
            split = Split(0, 0, threshold, keys, branches, tree.exact[node], gap, other)
            branch = branch_for(split, value)
        if branch >= 0:
            child = nodes[row] = np.uint32(tree.first_child[node] + branch)
            moving[np.uint64(kept)] = row
            kept += tree.feature[child] != NONE
    return kept
