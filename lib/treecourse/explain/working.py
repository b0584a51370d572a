"""The figures behind the choice of a split, read from the same tables as the growers read."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from treecourse.data.encode import encode, encode_classes
from treecourse.trees.criteria import criterion_named, first_best, impurity, impurity_after
from treecourse.trees.splits import cut_gains, midpoints
from treecourse.trees.tabulate import blank_table, classified, tabulate, weighted
from treecourse.trees.tree import threshold_labels


@dataclass(frozen=True)
class Sweep:
    """Every threshold on a numeric attribute, from low to high."""

    thresholds: np.ndarray
    counts: np.ndarray  # [cut, side, class]
    gains: np.ndarray

    @property
    def best(self) -> int:
        return first_best(self.gains.tolist())


@dataclass(frozen=True)
class Candidate:
    """The split that one attribute offers, among the rows that have a value for it."""

    attribute: Hashable
    branches: list[str]
    counts: np.ndarray  # [branch, class]
    before: float
    after: float
    known_share: float
    sweep: Sweep | None

    @property
    def gain(self) -> float:
        """Scaled down by the share of gaps, as in C4.5."""
        return self.known_share * max(self.before - self.after, 0.0)


@dataclass(frozen=True)
class Contest:
    """A node, and each attribute's bid to split it."""

    criterion: str
    classes: np.ndarray
    counts: np.ndarray
    candidates: list[Candidate]

    def impurity(self, counts: np.ndarray) -> float:
        return float(impurity(counts, criterion_named(self.criterion)))

    @property
    def best(self) -> Candidate:
        return self.candidates[first_best([candidate.gain for candidate in self.candidates])]


def work_out(X: Any, y: Any, criterion: str = "entropy") -> Contest:
    """Score a branch per value for each category column, and the best cut for each numeric one."""
    measure = criterion_named(criterion)
    data = encode(X)
    n_rows = data.codes.shape[1]
    classes, labels = encode_classes(y, n_rows)
    examples, cases = classified(data, labels, len(classes)), weighted(np.ones(n_rows))
    table = blank_table(examples)

    candidates = []
    for feature, (column, values) in enumerate(zip(data.columns, data.values, strict=True)):
        tabulate(examples, cases, feature, table)
        counts = table.statistics[: len(values)].copy()  # all but the line for gaps
        sweep = None
        if column.numeric and len(values) > 1:
            sweep = _sweep(values, counts, measure)
            counts, threshold = sweep.counts[sweep.best], sweep.thresholds[sweep.best]
            branches = threshold_labels(threshold)
        else:
            branches = [str(value) for value in values]
        before, after = impurity(counts.sum(axis=0), measure), impurity_after(counts, measure)
        known_share = counts.sum() / n_rows
        candidates.append(
            Candidate(column.name, branches, counts, before, after, known_share, sweep)
        )
    return Contest(criterion, classes, np.bincount(labels), candidates)


def _sweep(values: np.ndarray, lines: np.ndarray, criterion: int) -> Sweep:
    node, cuts = lines.sum(axis=0), np.arange(len(values) - 1)
    gains, sides = np.empty(len(cuts)), np.stack([np.zeros_like(node), node])
    cut_gains(lines, sides, criterion, impurity(node, criterion), gains, True)
    left = lines.cumsum(axis=0)[:-1]
    counts = np.stack([left, node - left], axis=1)
    return Sweep(midpoints(values, cuts, cuts + 1), counts, gains.clip(min=0))
