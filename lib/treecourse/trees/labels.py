"""Put the branches of a test into words."""

from itertools import pairwise
from typing import Any

import numpy as np

from treecourse.data.encode import Column
from treecourse.trees.tree import NONE, Split

MISSING = "missing"
MAX_LISTED = 20


def branch_labels(split: Split, column: Column, signs: str = "≤>") -> list[Any]:
    """For each branch a category, a tuple of categories, or a range of numbers."""
    bounds = split.keys[:-1] if len(split.keys) else np.array([split.threshold])
    if column.levels is None:
        labels = interval_labels(bounds[np.isfinite(bounds)].tolist(), signs)
        if split.gap_branch == len(labels):
            return [*labels, MISSING]
        if split.gap_branch != NONE:
            labels[split.gap_branch] += f" or {MISSING}"
        return labels

    if split.exact:
        levels, branches = column.levels[split.keys.astype(int)], split.branch_of_key
    else:
        levels, branches = column.levels, bounds.searchsorted(np.arange(len(column.levels)))
    groups: list[list[Any]] = [[] for _ in range(split.n_branches)]
    for level, branch in zip(levels.tolist(), branches.tolist(), strict=True):
        groups[branch].append(level)
    if split.gap_branch != NONE:
        gap, taken = MISSING, set(column.levels.tolist())
        while gap in taken:  # a category may really be called that
            gap = f"({gap})"
        groups[split.gap_branch].append(gap)
    return [group[0] if len(group) == 1 else tuple(group) for group in groups]


def interval_labels(bounds: list[float], signs: str = "≤>") -> list[str]:
    if not bounds:
        return ["known"]
    under, over, ends = signs[0], signs[1], [f"{bound:.12g}" for bound in bounds]
    if len(set(ends)) < len(ends):
        ends = [repr(bound) for bound in bounds]
    middles = [f"{over} {low}, {under} {high}" for low, high in pairwise(ends)]
    return [f"{under} {ends[0]}", *middles, f"{over} {ends[-1]}"]


def in_words(label: Any, comma: str = ", ") -> str:
    """A branch's label as text. A long list of categories is cut short."""
    if not isinstance(label, tuple):
        return str(label)
    rest = [f"{len(label) - MAX_LISTED:,} more"] if len(label) > MAX_LISTED else []
    return comma.join([*map(str, label[:MAX_LISTED]), *rest])
