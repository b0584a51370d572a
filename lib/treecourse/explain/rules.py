"""A tree in plain English: each prediction as a disjunction of conjunctions."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from treecourse.explain import chalk
from treecourse.explain.conditions import Condition, single_tree, trained_ways
from treecourse.trees.model import TreeModel
from treecourse.trees.tree import SHARED, Split

SIGNS = {"≤": "at most", "<": "below", ">": "above", "≥": "at least"}
OUR_WORDS = {"and", "or", "is", "not", "missing", "known"}


class Rule(NamedTuple):
    conditions: dict[int, Condition]  # one for each column, in the order first tested
    nodes: list[int]  # which all predict the same


def to_rules(model: Any) -> str:
    """A fitted tree as sentences to print. Each says when one prediction is made.

    The tests of one column merge into one condition, and so do branches that predict the same.
    """
    model = single_tree(model, "to_rules")
    said = [_prediction(own) for own in model.predictions(model.value_).tolist()]
    clause = lru_cache(1024)(partial(_clause, model))  # the rules under a node share its conditions
    groups: dict[str, list[str]] = defaultdict(list)
    for rule in _rules(model, said):
        groups[said[rule.nodes[0]]].append(_sentence(model, rule, clause))
    if len(groups) == 1:
        return f"Always predict {next(iter(groups))}."
    paragraphs = [
        f"Predict {prediction} if\n     " + "\n  or ".join(sentences)
        for prediction, sentences in groups.items()
    ]
    return "\n\n".join([*paragraphs, _otherwise(model)])


def _rules(model: TreeModel, said: list[str]) -> Iterator[Rule]:
    """From left to right, ending each where all that is left predicts the same."""
    tree, settled = model.tree_, list[str | None](said)
    for node in tree.n_children.nonzero()[0][::-1]:
        if any(settled[child] != said[node] for child in tree.children(node)):
            settled[node] = None
    waiting = [Rule({}, [0])]
    while waiting:
        conditions, nodes = rule = waiting.pop()
        if settled[nodes[0]] is not None:
            yield rule
            continue
        for way, children in reversed(_merged(trained_ways(model, nodes[0]), settled)):
            both = _both(conditions.get(way.feature, way), way)
            if both.takes_values or both.gap:
                waiting.append(Rule(conditions | {way.feature: both}, children))


def _merged(
    ways: dict[int, Condition], settled: list[str | None]
) -> list[tuple[Condition, list[int]]]:
    """Join the branches that predict the same: any categories, and ranges that touch."""
    runs: list[list[int]] = []
    latest: dict[str | None, list[int]] = {}
    for child, way in ways.items():
        run = latest.get(settled[child]) if settled[child] is not None else None
        if run is None or (way.low < way.high and ways[run[-1]].high != way.low):
            runs.append(run := [])
        run.append(child)
        latest[settled[child]] = run
    return [(_either([ways[child] for child in run]), run) for run in runs]


def _either(ways: list[Condition]) -> Condition:
    if len(ways) == 1:
        return ways[0]
    features, lows, highs, codes, _, gaps = zip(*ways, strict=True)
    return Condition(features[0], min(lows), max(highs), frozenset().union(*codes), gap=any(gaps))


def _both(a: Condition, b: Condition) -> Condition:
    low, high = max(a.low, b.low), min(a.high, b.high)
    return Condition(a.feature, low, high, a.codes & b.codes, gap=a.gap and b.gap)


def _sentence(model: TreeModel, rule: Rule, clause: Callable[[Condition], str]) -> str:
    tree, parts = model.tree_, map(clause, rule.conditions.values())
    weight = float(tree.weight[rule.nodes].sum())
    support = f"{chalk.rows(weight)} row{'s' * (weight != 1)}"
    if hasattr(model, "classes_") and model.n_outputs_ == 1 and weight:
        support += f", {tree.statistics[rule.nodes].sum(axis=0).max() / weight:.0%} right"
    return f"{' and '.join(parts)}  [{support}]"


def _clause(model: TreeModel, condition: Condition) -> str:
    feature, column = condition.feature, model.columns_[condition.feature]
    options = []
    if column.levels is not None:
        options = [_word(column.levels[code]) for code in sorted(condition.codes)]
    elif condition.takes_values:
        # Each learner has its own way to print a threshold.
        limits = (
            model.labels(Split(feature, 2, bound))[side].split()
            for bound, side in ((condition.low, 1), (condition.high, 0))
            if abs(bound) < inf
        )
        options = [" but ".join(f"{SIGNS[sign]} {number}" for sign, number in limits) or "known"]
    *others, last = options + ["missing"] * condition.gap
    if not others:
        return f"{_word(column.name)} is {last}"
    return f"{_word(column.name)} is ({', '.join(others)} or {last})"


def _otherwise(model: TreeModel) -> str:
    other = model.tree_.other_branch[0]
    if other == SHARED:
        fate = "is shared among the branches, and gets a blend of their leaves"
    else:
        fate = "takes the larger branch" if other >= 0 else "gets the majority at that test"
    return f"A row with a gap or a new category that no rule covers\n{fate}."


def _prediction(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_prediction, value))})"
    return f"{value:.6g}" if isinstance(value, float) else _word(value)


def _word(value: Any) -> str:
    """In quotes, if it could be taken for a part of the sentence."""
    text = str(value)
    plain = re.fullmatch(r"[\w<>=+./-]+", text) and text not in OUR_WORDS
    return text if plain else json.dumps(text, ensure_ascii=False)
