"""Send rows down a tree."""

import numpy as np

from treecourse.trees.jit import compiled, inner_loop
from treecourse.trees.tree import NONE, Tree

ABREAST = 256


@compiled
def route(tree: Tree, X: np.ndarray) -> np.ndarray:
    """The node where each row stops: a leaf, or a test that has no branch for its value."""
    nodes = np.zeros(len(X), np.uint32)
    if tree.feature[0] == NONE:
        return nodes
    # Rows descend side by side, so that the processor works on one while another waits for memory.
    for start in range(0, len(X), ABREAST):
        moving = np.arange(start, min(start + ABREAST, len(X))).astype(np.uint32)
        n_moving = len(moving)
        while n_moving:
            n_moving = _descend(tree, X, moving[:n_moving], nodes)
    return nodes


@inner_loop
def _descend(tree: Tree, X: np.ndarray, moving: np.ndarray, nodes: np.ndarray) -> int:
    """Move rows down one level. Keep those that meet another test at the front, and count them."""
    kept = 0
    for i in range(len(moving)):
        row = moving[i]
        node = nodes[row]
        value = X[row, tree.feature[node]]
        if np.isnan(value):
            branch = tree.gap_branch[node]
        elif tree.first_level[node] == NONE:
            branch = np.int32(value > tree.threshold[node])
        else:
            branch = tree.branch_of_level[tree.first_level[node] + int(value)]
        if branch != NONE:
            nodes[row] = tree.first_child[node] + branch
            moving[kept] = row
            kept += tree.feature[nodes[row]] != NONE
    return kept
