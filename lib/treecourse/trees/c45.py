"""C4.5 (Quinlan 1993), in release 8: the one that Weka's J48 follows."""

from functools import cache
from typing import Any

import numpy as np

from treecourse.learner import in_range
from treecourse.trees.criteria import ENTROPY, first_best
from treecourse.trees.error_based import collapse, prune_by_estimates
from treecourse.trees.fork import landings
from treecourse.trees.gain_ratio import EPSILON, Bid, Values, score_tests
from treecourse.trees.grow_multiway import Path, grow_multiway
from treecourse.trees.labels import branch_labels
from treecourse.trees.model import Training, TreeClassifier
from treecourse.trees.stops import stops_of
from treecourse.trees.sweep import blank_sweep
from treecourse.trees.tabulate import Cases, blank_table
from treecourse.trees.tree import SHARED, Split, Tree, by_level


class C45Classifier(TreeClassifier):
    """Split by gain ratio, share rows with gaps among the branches, and prune by estimated errors.

    A category gets a branch for each value, and a number a threshold. The defaults are J48's.

    Parameters
    ----------
    prune : False keeps the grown tree, as J48's -U does.
    confidence : J48's -C. A lower one is more pessimistic, and prunes more.
    min_samples_leaf : J48's -M: the weight that at least two branches of a test must have.
    subtree_raising : whether a node's largest branch may take its place. False is J48's -S.
    max_depth, min_samples_split, min_gain, max_p_value : as in ID3Classifier. J48 has none of them.
    """

    def __init__(
        self,
        prune: bool = True,
        confidence: float = 0.25,
        min_samples_leaf: int = 2,
        subtree_raising: bool = True,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_gain: float = 0.0,
        max_p_value: float | None = None,
    ) -> None:
        self.prune = prune
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.subtree_raising = subtree_raising
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_gain = min_gain
        self.max_p_value = max_p_value

    def _grow(self, training: Training) -> Tree:
        stops, min_gain = stops_of(self), in_range("min_gain", self.min_gain, 0.0)
        judge = Judge(training, stops.min_samples_leaf)

        def choose(cases: Cases, used: Path) -> Split | None:
            bids = judge.bids(cases)
            best = judge.winner(bids)
            return (
                None if best is None or bids[best].gain < min_gain else judge.test(best, bids[best])
            )

        tree = collapse(grow_multiway(training, choose, stops))
        if self.prune:
            tree, _ = prune_by_estimates(tree, training, self.confidence, self.subtree_raising)
        return tree

    def _values(self, X: Any) -> np.ndarray:
        """A row with a gap reaches several leaves, and gets a blend of their distributions."""
        rows = self.encoded(X)
        blend = np.zeros((len(rows), len(self.classes_)))
        for landed, nodes, shares in landings(self.tree_, rows):
            blend[landed] += shares[:, None] * self.value_[nodes]
        return blend

    def class_indices(self, shares: np.ndarray) -> np.ndarray:
        """Fractions that should tie may differ in their last digits."""
        return (shares >= shares.max(axis=1, keepdims=True) - EPSILON).argmax(axis=1)

    def labels(self, split: Split) -> list[Any]:
        as_printed = split._replace(threshold=round(split.threshold - EPSILON, 18) + 0.0)
        return branch_labels(as_printed, self.columns_[split.feature])


class Judge:
    """Chooses the test at each node of one training set."""

    def __init__(self, training: Training, least: int) -> None:
        data, self._examples, root, _ = training
        self._least, self._numeric = float(least), [column.numeric for column in data.columns]
        self._values = [data.values(j) if n else np.zeros(0) for j, n in enumerate(self._numeric)]
        self._flat = Values(np.cumsum([0, *map(len, self._values)]), np.concatenate(self._values))
        self._table = blank_table(self._examples, root)
        self._sweep = blank_sweep(self._examples, root, ENTROPY)
        self._by_level = cache(lambda j: by_level(j, int(data.gap_codes[j]), other=SHARED))
        many = ~np.array(self._numeric) & (data.gap_codes > 0.3 * len(root.rows) - EPSILON)
        self.many_valued = (many & ~many.all()).tolist()

    def bids(self, cases: Cases) -> list[Bid]:
        bids = np.empty((len(self._numeric), len(Bid._fields)))
        score_tests(self._examples, cases, self._flat, self._least, self._table, self._sweep, bids)
        return [Bid(*row) for row in bids.tolist()]

    def average_gain(self, bids: list[Bid]) -> float | None:
        """Of the valid tests. One with nearly a value for each row would swamp the others."""
        gains = [
            b.gain for b, many in zip(bids, self.many_valued, strict=True) if b.valid and not many
        ]
        return sum(gains) / len(gains) if gains else None

    @staticmethod
    def eligible(bid: Bid, average: float) -> bool:
        """A tiny split has tiny split information, and would win on gain ratio with little gain."""
        return bool(bid.valid) and bid.gain >= average - 1e-3

    def winner(self, bids: list[Bid]) -> int | None:
        """The best gain ratio among the tests with at least average gain."""
        if (average := self.average_gain(bids)) is None:
            return None
        ratios = [bid.gain_ratio if self.eligible(bid, average) else 0.0 for bid in bids]
        best = first_best([0.0, *ratios], tie=EPSILON)
        return best - 1 if best else None

    def test(self, feature: int, bid: Bid) -> Split:
        """A threshold is lowered from the midpoint to a value that the whole table has."""
        if not self._numeric[feature]:
            return self._by_level(feature)
        values = self._values[feature]
        middle = values[int(bid.below)] / 2 + values[int(bid.above)] / 2
        code = min(values.searchsorted(middle + EPSILON, "right"), int(bid.above)) - 1
        # J48 also sends left whatever exceeds that value by less than EPSILON.
        highest = values[code] + EPSILON
        if highest - values[code] >= EPSILON:
            highest = np.nextafter(highest, -np.inf)
        return Split(feature, 2, float(highest), other_branch=SHARED)
