"""CHAID (Kass 1980)."""

from typing import NamedTuple

import numpy as np

from treecourse.learner import in_range
from treecourse.trees.criteria import first_best
from treecourse.trees.grow_multiway import Path, grow_multiway
from treecourse.trees.merging import FLOATING, FREE, MONOTONIC, log_bonferroni, merge
from treecourse.trees.model import Training, TreeClassifier
from treecourse.trees.stops import stops_of
from treecourse.trees.tabulate import Cases, Examples, blank_table, independence, lines_of
from treecourse.trees.tree import NONE, Split, Tree, by_interval, midpoints

MAX_CATEGORIES = 200  # merging takes time in the cube of their number


class CHAIDClassifier(TreeClassifier):
    """Merge each attribute's alike categories, and split on the most significant attribute.

    Numbers are binned first. They and ordered categories merge only with their neighbours, and a
    gap may join any group or stand alone. The first column wins a tie.

    Parameters
    ----------
    alpha : a node splits only if the Bonferroni-adjusted p-value is at most this.
    alpha_merge : two categories merge if the p-value of their difference is above this.
    n_bins : the most bins for a numeric attribute, of about equal size.
    max_depth : the most tests on any path, or None for no limit.
    min_samples_split : the fewest rows that a node needs to be split.
    min_samples_leaf : a group of fewer rows joins the one most like it.
    """

    def __init__(
        self,
        alpha: float = 0.05,
        alpha_merge: float = 0.05,
        n_bins: int = 10,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
    ) -> None:
        self.alpha = alpha
        self.alpha_merge = alpha_merge
        self.n_bins = n_bins
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf

    def _grow(self, training: Training) -> Tree:
        alpha, predictors = in_range("alpha", self.alpha, 0.0, 1.0), Predictors(training, self)

        def choose(cases: Cases, used: Path) -> Split | None:
            groupings = predictors.groupings(cases)
            best = groupings[first_best([grouping.score for grouping in groupings])]
            significant = best.degrees and best.adjusted_p_value <= alpha
            return predictors.test(best) if significant else None

        return grow_multiway(training, choose, stops_of(self))


class Grouping(NamedTuple):
    """One attribute's categories at a node, merged."""

    feature: int
    codes: np.ndarray
    groups: np.ndarray  # of each of those codes, from 0
    merges: np.ndarray  # the positions of two codes, and the p-value at which their groups merged
    degrees: int
    log_p_value: float
    log_bonferroni: float

    @property
    def score(self) -> float:
        return -self.log_p_value - self.log_bonferroni if self.degrees else -np.inf

    @property
    def adjusted_p_value(self) -> float:
        return float(np.exp(min(-self.score, 0.0)))


class Predictors:
    """A training set's attributes as CHAID sees them: all as categories."""

    def __init__(self, training: Training, learner: CHAIDClassifier) -> None:
        data, examples, cases, _ = training
        self._alpha = in_range("alpha_merge", learner.alpha_merge, 0.0, 1.0)
        self._min_leaf = stops_of(learner).min_samples_leaf
        n_bins = in_range("n_bins", learner.n_bins, 2, MAX_CATEGORIES)
        codes, gap_codes = examples.codes.copy(), examples.gap_codes.copy()
        self._bounds: dict[int, np.ndarray] = {}
        for j, column in enumerate(data.columns):
            if column.ordered and (values := data.values(j)).size:
                weights = np.bincount(codes[j], cases.weights)[: len(values)]
                ends = bin_ends(weights, n_bins if column.numeric else MAX_CATEGORIES)
                self._bounds[j] = midpoints(values[ends], values[ends + 1])
                gap_codes[j] = len(ends) + 1
                codes[j] = np.append(ends, len(values) - 1).searchsorted(codes[j])
        self._examples = Examples(codes, gap_codes, examples.n_classes)
        self._table = blank_table(self._examples, cases)

    def groupings(self, cases: Cases) -> list[Grouping]:
        return [self._group(cases, j) for j in range(len(self._examples.codes))]

    def _group(self, cases: Cases, feature: int) -> Grouping:
        codes, n_rows, counts = lines_of(self._examples, cases, feature, self._table)
        kind, firsts, pools = FREE, np.arange(len(codes)), None
        if feature in self._bounds:
            kind = FLOATING if codes[-1] == self._examples.gap_codes[feature] else MONOTONIC
        elif len(codes) > MAX_CATEGORIES:
            firsts, pools, n_rows, counts = _pool_the_rare(n_rows, counts)
        leaders, merges = merge(counts, n_rows, kind, self._alpha, self._min_leaf)
        kept = n_rows > 0  # a group's sums are now with its first member
        groups = (kept.cumsum(dtype=np.int32) - 1)[leaders if pools is None else leaders[pools]]
        merges[:, :2] = firsts[merges[:, :2].astype(int)]
        _, degrees, log_p = independence(counts[kept])
        log_ways = log_bonferroni(len(codes), int(np.count_nonzero(kept)), kind)
        return Grouping(feature, codes, groups, merges, degrees, log_p, log_ways)

    def test(self, grouping: Grouping) -> Split:
        feature, codes, groups = grouping[:3]
        n_branches, gap_branch = int(groups.max()) + 1, NONE
        if codes[-1] == self._examples.gap_codes[feature]:
            codes, groups, gap_branch = codes[:-1], groups[:-1], int(groups[-1])
        if feature in self._bounds and len(codes):
            last_bins = codes[:-1][groups[:-1] != groups[1:]]
            return by_interval(feature, self._bounds[feature][last_bins], gap_branch)
        return Split(feature, n_branches, np.nan, codes.astype(float), groups, True, gap_branch)


def bin_ends(weights: np.ndarray, n_bins: int) -> np.ndarray:
    """The last value in each bin but the top one. Equal values are never parted.

    A very common value counts as only one bin's worth, so that it does not use up the others.
    """
    if len(weights) <= n_bins:
        return np.arange(len(weights) - 1)
    heaviest = np.sort(weights)[::-1][:n_bins]
    rest = weights.sum() - heaviest.cumsum() + heaviest  # from each of those downwards
    weights = np.minimum(weights, (rest / np.arange(n_bins, 0, -1)).min())
    below, ends = np.append(0, weights.cumsum()), [0]
    for bins_left in range(n_bins, 1, -1):
        goal = below[ends[-1]] + (below[-1] - below[ends[-1]]) / bins_left
        nearest = int(np.abs(below - goal).argmin())
        ends.append(min(max(nearest, ends[-1] + 1), len(weights) - 1))
    return np.unique(ends[1:]) - 1


def _pool_the_rare(n_rows: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, ...]:
    """Keep the commonest categories, and pool the rest by their majority class."""
    keys = np.arange(len(counts))
    rare = np.argsort(-n_rows, kind="stable")[MAX_CATEGORIES // 2 :]
    keys[rare] = len(counts) + counts[rare].argmax(axis=1)
    _, firsts, pools = np.unique(keys, return_index=True, return_inverse=True)
    pooled = np.zeros((len(firsts), counts.shape[1]))
    np.add.at(pooled, pools, counts)
    return firsts, pools, np.bincount(pools, n_rows).astype(np.int64), pooled
