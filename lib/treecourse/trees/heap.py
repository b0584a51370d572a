"""A binary heap of (turn, item) rows in a plain array, where the lowest turn comes out first."""

import numpy as np

from treecourse.jit import inner_loop


@inner_loop
def push(heap: np.ndarray, size: int, turn: float, item: float) -> None:
    hole = size
    while hole and heap[(hole - 1) // 2, 0] > turn:
        parent = (hole - 1) // 2
        heap[hole, 0], heap[hole, 1], hole = heap[parent, 0], heap[parent, 1], parent
    heap[hole, 0], heap[hole, 1] = turn, item


@inner_loop
def pop(heap: np.ndarray, size: int) -> int:
    """The hole at the top sinks to the bottom, and the last row is pushed in from there."""
    item, last, hole = int(heap[0, 1]), size - 1, 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        child += child + 1 < last and heap[child + 1, 0] < heap[child, 0]
        heap[hole, 0], heap[hole, 1], hole = heap[child, 0], heap[child, 1], child
    push(heap, hole, heap[last, 0], heap[last, 1])
    return item
