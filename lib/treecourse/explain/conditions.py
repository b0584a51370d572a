"""A tree's tests as sets of values, which rules, Python and SQL each put in their own words."""

from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from treecourse.trees.model import TreeModel
from treecourse.trees.tree import Split


class Condition(NamedTuple):
    """Some values of one column. For categories these are `codes`, or `all_but` those."""

    feature: int
    low: float = inf  # numbers above this,
    high: float = -inf  # and at most this
    codes: frozenset[int] = frozenset()
    all_but: bool = False
    gap: bool = False

    @property
    def takes_values(self) -> bool:
        return self.low < self.high or bool(self.codes) or self.all_but


def single_tree(model: Any, function: str) -> TreeModel:
    if not isinstance(model, TreeModel):
        way_out = " Pass one of its estimators_." * hasattr(model, "estimators_")
        raise TypeError(
            f"{function} takes one treecourse tree, not {type(model).__name__}.{way_out}"
        )
    model.fitted_tree()
    return model


def trained_ways(model: TreeModel, node: int) -> dict[int, Condition]:
    """For each child of a node, the values that training sent there."""
    split, first = model.tree_.split(node), int(model.tree_.first_child[node])
    levels = model.columns_[split.feature].levels
    ways = _ranges(split) if levels is None else _sets(split, len(levels))
    if split.gap_branch >= 0:
        ways[split.gap_branch] = ways[split.gap_branch]._replace(gap=True)
    return dict(enumerate(ways, first))


def all_ways(model: TreeModel, node: int) -> dict[int, Condition]:
    """The same for every value there can be. Those that have no branch lead to the node itself."""
    tree, ways = model.tree_, trained_ways(model, node)
    feature, other = int(tree.feature[node]), int(tree.other_branch[node])
    end = int(tree.first_child[node]) + other if other >= 0 else node
    rest = ways.get(end, Condition(feature))
    if tree.gap_branch[node] < 0:
        rest = rest._replace(gap=True)
    if not model.columns_[feature].numeric:
        taken = frozenset().union(*(way.codes for child, way in ways.items() if child != end))
        rest = rest._replace(codes=taken, all_but=True)
    return {to: way for to, way in (ways | {end: rest}).items() if way.takes_values or way.gap}


def _bounds(split: Split) -> list[float]:
    return split.keys[:-1].tolist() if len(split.keys) else [split.threshold]


def _ranges(split: Split) -> list[Condition]:
    ways = [Condition(split.feature, *ends) for ends in pairwise([-inf, *_bounds(split), inf])]
    return ways + [Condition(split.feature)] * (split.n_branches - len(ways))


def _sets(split: Split, n_levels: int) -> list[Condition]:
    codes, branches = (
        split.keys.astype(int) if split.exact else range(n_levels),
        split.branch_of_key,
    )
    if not split.exact:
        branches = np.searchsorted(_bounds(split), codes)
    groups: list[set[int]] = [set() for _ in range(split.n_branches)]
    for code, branch in zip(codes, branches, strict=True):
        groups[branch].add(int(code))
    return [Condition(split.feature, codes=frozenset(group)) for group in groups]
