"""The library's answers to the exercises that later exercises build on.

They stand in for a student's earlier functions while a later one is checked, so that one mistake
costs its points once. They load neither Numba nor pandas, which keeps the checks quick.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from treecourse.trees import criteria

Row = Mapping[str, Any]


def proportions(labels: Iterable[Hashable]) -> dict[Any, float]:
    tally = Counter(labels)
    return dict(zip(tally, [n / tally.total() for n in tally.values()], strict=True))


def entropy(labels: Iterable[Hashable]) -> float:
    return criteria.entropy(_counts(labels))


def split_entropy(groups: Iterable[Iterable[Hashable]]) -> float:
    return criteria.impurity_after([_counts(group) for group in groups], criteria.ENTROPY)


def information_gain(values: Iterable[Hashable], labels: Iterable[Hashable]) -> float:
    labels = list(labels)
    branches = _group(zip(values, labels, strict=True)).values()
    # Rounded, so that gains which tie on paper also tie for a student's plain `max`.
    return round(entropy(labels) - split_entropy(branches), 12) + 0.0


def best_attribute(rows: list[Row], attributes: Iterable[str], target: str) -> str:
    names, labels = list(attributes), [row[target] for row in rows]
    gains = [information_gain((row[name] for row in rows), labels) for name in names]
    return names[criteria.first_best(gains)]


def candidate_thresholds(values: Iterable[float]) -> list[float]:
    return [sum(neighbours) / 2 for neighbours in pairwise(sorted(Counter(values)))]


def majority(labels: Iterable[Any]) -> Any:
    classes, counts = zip(*sorted(Counter(labels).items()), strict=True)
    return classes[criteria.first_best(counts)]


def partition(rows: list[Row], attribute: str, values: Iterable[Hashable]) -> dict[Any, list[Row]]:
    found = _group((row[attribute], row) for row in rows)
    return {value: found.get(value, []) for value in values}


def _counts(labels: Iterable[Hashable]) -> list[int]:
    return list(Counter(labels).values())


def _group(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups
