"""How mixed a node is. `counts[c]` is the weight of class `c` in the node.

These are plain Python, and the growers compile the very same functions.
"""

from collections.abc import Sequence
from math import log2
from typing import Any

Counts = Any  # a list or a one-dimensional array

GINI, ENTROPY, MISCLASSIFICATION = range(3)
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "misclassification": MISCLASSIFICATION}

# Scores closer than this are tied, so that rounding error never picks a split.
TIE = 1e-10


def total(counts: Counts) -> float:
    weight = 0.0
    for c in range(len(counts)):
        weight += counts[c]
    return weight


def entropy(counts: Counts) -> float:
    """The mean surprise of a row's class, in bits: -Σ p log2 p, where 0 log 0 = 0."""
    n, bits = total(counts), 0.0
    for c in range(len(counts)):
        if 0 < counts[c] < n:
            bits -= counts[c] / n * log2(counts[c] / n)
    return bits


def gini(counts: Counts) -> float:
    """The chance that two random draws differ in class: 1 - Σ p²."""
    n, squares = total(counts), 0.0
    for c in range(len(counts)):
        squares += counts[c] * counts[c]
    return 1 - squares / (n * n) if n > 0 else 0.0


def misclassification(counts: Counts) -> float:
    """The share of rows outside the majority class: 1 - max p."""
    n, majority = total(counts), 0.0
    for c in range(len(counts)):
        majority = max(majority, counts[c])
    return 1 - majority / n if n > 0 else 0.0


def impurity(counts: Counts, criterion: int) -> float:
    if criterion == GINI:
        return gini(counts)
    return entropy(counts) if criterion == ENTROPY else misclassification(counts)


def impurity_after(branches: Sequence[Counts] | Any, criterion: int) -> float:
    """The mean impurity of a split's branches, each weighted by its size."""
    n, weighted = 0.0, 0.0
    for v in range(len(branches)):
        n += total(branches[v])
        weighted += total(branches[v]) * impurity(branches[v], criterion)
    return weighted / n if n > 0 else 0.0


def first_best(scores: Counts) -> int:
    """The tie rule of every learner: the first of the highest scores wins."""
    best = 0
    for i in range(1, len(scores)):
        if scores[i] > scores[best] + TIE:
            best = i
    return best


def criterion_named(name: str) -> int:
    if name not in CRITERIA:
        raise ValueError(f"criterion must be one of {', '.join(CRITERIA)}, not {name!r}.")
    return CRITERIA[name]
