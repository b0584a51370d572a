"""ID3 (Quinlan 1986)."""

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.trees.base import TreeClassifier, at_least
from treecourse.trees.criteria import ENTROPY, TIE, first_best
from treecourse.trees.grow_multiway import Path, Split, grow_multiway
from treecourse.trees.splits import multiway_gains
from treecourse.trees.tabulate import Cases, Examples, blank_table
from treecourse.trees.tree import Tree


class ID3Classifier(TreeClassifier):
    """Split on the attribute with the highest information gain, with a branch for each value.

    The first column wins a tie. A value that no training row at a node had gets that node's
    class distribution.

    Parameters
    ----------
    max_depth : the most tests on any path, or None for no limit.
    min_gain : a node splits only for a gain above this, in bits. With None it splits even for
        no gain, until it is pure or has no attributes left, as in Mitchell's textbook.
    """

    def __init__(self, max_depth: int | None = None, min_gain: float | None = 0.0) -> None:
        self.max_depth = max_depth
        self.min_gain = min_gain

    def _grow(self, data: Encoded, examples: Examples, cases: Cases) -> Tree:
        _require_categories(data)
        max_depth = at_least(0, "max_depth", self.max_depth, if_none=np.inf)
        min_gain = at_least(0.0, "min_gain", self.min_gain, if_none=-np.inf)
        table = blank_table(examples)
        tests = [Split(j, n, np.arange(n, dtype=np.int32)) for j, n in enumerate(data.gap_codes)]

        def choose(cases: Cases, used: Path) -> Split | None:
            if len(used) >= min(max_depth, len(tests)):
                return None
            gains = multiway_gains(examples, cases, table, ENTROPY).tolist()
            for feature in used:
                gains[feature] = -np.inf
            best = first_best(gains)
            return tests[best] if gains[best] > min_gain + TIE else None

        return grow_multiway(examples, cases, choose)


def _require_categories(data: Encoded) -> None:
    for column, codes, gap in zip(data.columns, data.codes, data.gap_codes, strict=True):
        if column.numeric:
            raise ValueError(
                f"Column {column.name!r} is numeric, and ID3 splits only categories. Bin it with "
                "pandas.cut, make codes into text with .astype(str), or use CARTClassifier."
            )
        if codes.max() == gap:
            raise ValueError(
                f"Column {column.name!r} has missing values, and ID3 has no rule for them. "
                "Drop those rows, or make the gap a category with .fillna('unknown')."
            )
