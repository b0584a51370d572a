"""OneR (Holte 1993): the best rule that tests only one attribute."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treecourse.jit import compiled
from treecourse.learner import in_range
from treecourse.trees.criteria import first_best
from treecourse.trees.fork import Fork
from treecourse.trees.grow_multiway import grow_multiway
from treecourse.trees.labels import branch_labels
from treecourse.trees.model import Training, TreeClassifier
from treecourse.trees.stops import Stops
from treecourse.trees.tabulate import blank_table, clear, lines_of
from treecourse.trees.tree import NONE, Split, Tree, by_interval, by_level, midpoints


class Rule(NamedTuple):
    split: Split
    counts: np.ndarray  # [branch, class]

    @property
    def errors(self) -> np.ndarray:
        return self.counts.sum(axis=1) - self.counts.max(axis=1)


class OneRClassifier(TreeClassifier):
    """Let each value of an attribute predict its majority, and keep the attribute that errs least.

    The first column wins a tie. A gap in training is one more value.

    Parameters
    ----------
    min_bucket_size : a numeric attribute is cut into buckets, each with at least this many rows
        of its majority class, except the last.
    """

    def __init__(self, min_bucket_size: int = 6) -> None:
        self.min_bucket_size = min_bucket_size

    def _grow(self, training: Training) -> Tree:
        self.rules_ = rules_for(training, in_range("min_bucket_size", self.min_bucket_size, 1))
        names = [column.name for column in training.data.columns]
        self.errors_ = pd.Series([rule.errors.sum() for rule in self.rules_], names, name="errors")
        best = self.rules_[first_best((-self.errors_).tolist())].split
        self.attribute_ = names[best.feature]
        test = best if best.n_branches > 1 else None
        return grow_multiway(training, lambda cases, used: test, Stops(max_depth=1))

    def error_table(self, attribute: Hashable | None = None) -> pd.DataFrame:
        """Each value's class counts and errors, for an attribute or else for the winner."""
        self._require_fitted()
        names = self.errors_.index.tolist()
        name = self.attribute_ if attribute is None else attribute
        if name not in names:
            raise ValueError(f"There is no attribute called {name!r}. Choose from {names}.")
        rule = self.rules_[names.index(name)]
        values = pd.Index(self.labels(rule.split), name=name)
        counts = pd.DataFrame(rule.counts, values, self.classes_)
        verdicts = {"predict": self.predictions(rule.counts), "errors": rule.errors}
        return pd.concat([counts, pd.DataFrame(verdicts, values)], axis=1).convert_dtypes()

    def labels(self, split: Split) -> list[Any]:
        as_printed = split if split.exact else split._replace(keys=np.nextafter(split.keys, np.inf))
        return branch_labels(as_printed, self.columns_[split.feature], signs="<≥")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # it is a baseline
        return tags


def rules_for(training: Training, min_bucket_size: int) -> list[Rule]:
    data, examples, cases, _ = training
    table, rules = blank_table(examples, cases), []
    for j, (n_values, has_gaps) in enumerate(data.sizes()):
        split = by_level(j, n_values, has_gaps)
        if data.columns[j].numeric and n_values:
            counts = lines_of(examples, cases, j, table)[2][:n_values]
            _mark_buckets(counts, float(min_bucket_size), opens := np.zeros(n_values, bool))
            starts = opens.nonzero()[0]
            low, high = data.values(j)[[starts - 1, starts]]
            # A value that equals a breakpoint belongs to the upper bucket.
            bounds = np.maximum(np.nextafter(midpoints(low, high), -np.inf), low)
            split = by_interval(j, bounds, len(bounds) + 1 if has_gaps else NONE)
        rules.append(Rule(split, Fork(split, data.column(j), cases, examples.n_classes).statistics))
    return rules


@compiled
def _mark_buckets(counts: np.ndarray, least: float, opens: np.ndarray) -> None:
    """Mark the values that open a bucket whose majority differs from that of the bucket before."""
    bucket = np.zeros(counts.shape[1])
    opened, before = 0, NONE
    for value in range(len(counts)):
        for c in range(len(bucket)):
            bucket[c] += counts[value, c]
        majority, last = first_best(bucket, 0.0), value == len(counts) - 1
        if last or (bucket[majority] >= least and first_best(counts[value + 1], 0.0) != majority):
            opens[opened] = before != NONE and majority != before
            opened, before = value + 1, majority
            clear(bucket)
