"""Hold a fitted tree's contest again, at any node and by its own learner's rules."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from treecourse.data.encode import Encoded
from treecourse.explain.working import Candidate, Contest, plain_contest
from treecourse.learner import in_range
from treecourse.trees.c45 import C45Classifier, Judge
from treecourse.trees.cart import CART
from treecourse.trees.chaid import CHAIDClassifier, Grouping, Predictors
from treecourse.trees.fork import Fork, flow
from treecourse.trees.gain_ratio import EPSILON
from treecourse.trees.grow_binary import grow_binary
from treecourse.trees.id3 import ID3Classifier, tests_by_level
from treecourse.trees.labels import in_words
from treecourse.trees.model import Training, TreeModel
from treecourse.trees.oner import OneRClassifier
from treecourse.trees.stops import Stops, stops_of
from treecourse.trees.tabulate import Cases
from treecourse.trees.tree import NONE, Split

MAX_MERGES_SHOWN = 12


def contest_at(
    model: Any, node: Any, X: Any, y: Any, sample_weight: Any, criterion: str | None
) -> Contest:
    if not isinstance(model, TreeModel):
        raise TypeError(f"model must be a fitted treecourse tree, not {type(model).__name__}.")
    whole, node = model.read_again(X, y, sample_weight), _number(model, node)
    tree, root = model.tree_, whole.cases
    if not tree.weight[node]:
        raise ValueError(f"No training row reaches node {node}, so there is nothing to work out.")
    arrivals = flow(tree, whole.data.numbers, root.rows)
    rows, shares = next((rows, shares) for at, rows, shares in arrivals if at == node)
    here = whole._replace(cases=Cases(rows, root.weights[rows] * shares, root.y[rows]))

    above, parents = [node], tree.parents
    while above[0]:
        above.insert(0, int(parents[above[0]]))
    if criterion is not None:
        contest = plain_contest(here, criterion)
    else:
        contest = _own_contest(model, whole, here, set(tree.feature[above[:-1]].tolist()))
        contest.notes += _outcome(model, node, contest)
    contest.where = " and ".join(_condition(model, a, b) for a, b in pairwise(above))
    return contest


def _number(model: TreeModel, node: Any) -> int:
    """A node by its number, or as the last that some attributes' values lead to."""
    tree, names = model.tree_, [column.name for column in model.columns_]
    if not isinstance(node, Mapping):
        return in_range("node", node, 0, len(tree.feature) - 1)
    if unknown := [name for name in node if name not in names]:
        raise ValueError(f"There is no attribute called {unknown[0]!r}. Choose from {names}.")
    row = model.encoded([{name: node.get(name) for name in names}])
    asked = set()
    for at, _, shares in flow(tree, row, np.zeros(1)) if not np.isneginf(row).any() else ():
        if shares[0] < 1:
            break
        if tree.n_children[at] and names[tree.feature[at]] in node:
            asked.add(names[tree.feature[at]])
        elif unasked := [name for name in node if name not in asked]:
            raise ValueError(f"The path ends at node {at}, before any test of {unasked[0]!r}.")
        else:
            return at
    raise ValueError(f"The tree has no one branch for {dict(node)}.")


def _condition(model: TreeModel, parent: int, child: int) -> str:
    tree = model.tree_
    column = model.columns_[tree.feature[parent]]
    label = model.branches(parent)[child - tree.first_child[parent]]
    if column.numeric:
        return f"{column.name} {'is ' * label[0].isalpha()}{label}"
    return f"{column.name} = {in_words(label, ' or ')}"


def _own_contest(model: TreeModel, whole: Training, here: Training, used: set[int]) -> Contest:
    if isinstance(model, CART):
        return _cart(model, here)
    if isinstance(model, C45Classifier):
        return _c45(model, whole, here)
    if isinstance(model, CHAIDClassifier):
        return _chaid(model, whole, here)
    if isinstance(model, OneRClassifier):
        return _oner(model, here)
    assert isinstance(model, ID3Classifier)
    return _id3(model, here, used)


def _offer(model: TreeModel, contest: Contest, split: Split, **more: Any) -> Candidate:
    data, examples, cases, _ = contest.training
    whole_rows = split._replace(other_branch=NONE)  # C4.5 scores a test before it shares the gaps
    counts = Fork(whole_rows, data.column(split.feature), cases, examples.n_classes).statistics
    return contest.candidate(split.feature, model.labels(split), counts, **more)


def _no_offer(contest: Contest, feature: int, why: str) -> Candidate:
    return contest.candidate(feature, [], np.zeros((0, len(contest.counts))), barred=why)


def _id3(model: ID3Classifier, here: Training, used: set[int]) -> Contest:
    contest, least = Contest(here, "entropy"), stops_of(model).min_samples_leaf
    for split in tests_by_level(here.data):
        if split.feature in used:
            contest.candidates.append(_no_offer(contest, split.feature, "it was tested above"))
            continue
        sizes = np.bincount(here.data.codes[split.feature, here.cases.rows])
        barred = f"a branch would have under {least} rows" if sizes[sizes > 0].min() < least else ""
        contest.candidates.append(_offer(model, contest, split, barred=barred))
    return contest


def _oner(model: OneRClassifier, here: Training) -> Contest:
    contest = Contest(here, "misclassification")
    for rule in model.rules_:
        candidate = _offer(model, contest, rule.split)
        errors = f"Errors: {candidate.after * candidate.known:.6g} of {candidate.known:.6g}."
        contest.candidates.append(replace(candidate, remarks=[errors]))
    return contest


def _cart(model: CART, here: Training) -> Contest:
    """The grower itself finds each column's best split, as a stump on that column alone."""
    contest, (data, examples, cases, _) = Contest(here, model.criterion), here
    stops = Stops(max_depth=1, min_samples_leaf=stops_of(model).min_samples_leaf)
    for j in range(len(data.columns)):
        one = slice(j, j + 1)
        alone = Encoded(
            data.columns[one], data.codes[one], data.gap_codes[one], data.numbers[:, one]
        )
        own = examples._replace(codes=alone.codes, gap_codes=alone.gap_codes)
        stump = grow_binary(alone, own, cases, contest.measure, stops)
        if stump.n_children[0]:
            contest.candidates.append(_offer(model, contest, stump.split(0)._replace(feature=j)))
        else:
            contest.candidates.append(_no_offer(contest, j, "it has no split to offer here"))
    return contest


def _c45(model: C45Classifier, whole: Training, here: Training) -> Contest:
    least = stops_of(model).min_samples_leaf
    contest, judge = Contest(here, "gain_ratio"), Judge(whole, least)
    contest.tie, bids = EPSILON, judge.bids(here.cases)
    average = judge.average_gain(bids)
    for j, (bid, column) in enumerate(zip(bids, here.data.columns, strict=True)):
        if column.numeric and not bid.n_cuts:
            contest.candidates.append(
                _no_offer(contest, j, "no threshold leaves enough rows a side")
            )
            continue
        barred = ""
        if not bid.valid:
            few = f"fewer than two branches have {least} rows"
            barred = "its gain does not cover the penalty" if column.numeric else few
        elif average is None:
            barred = "only attributes with very many values are left"
        elif not judge.eligible(bid, average):
            barred = "its gain is below the average"
        figures = {"n_cuts": int(bid.n_cuts), "penalty": bid.penalty, "barred": barred}
        contest.candidates.append(_offer(model, contest, judge.test(j, bid), **figures))
    if average is not None:
        left_out = ", not counting attributes with very many values" * any(judge.many_valued)
        contest.notes.append(f"The average gain of the valid tests is {average:.3f}{left_out}.")
    return contest


def _chaid(model: CHAIDClassifier, whole: Training, here: Training) -> Contest:
    contest, predictors = Contest(here, "chi_square"), Predictors(whole, model)
    for grouping in predictors.groupings(here.cases):
        if not grouping.degrees:
            contest.candidates.append(_no_offer(contest, grouping.feature, "it parts nothing here"))
            continue
        more = {
            "remarks": _merges(model, predictors, grouping),
            "log_bonferroni": grouping.log_bonferroni,
            "barred": f"p is above alpha = {model.alpha:g}"
            * (grouping.adjusted_p_value > model.alpha),
        }
        contest.candidates.append(_offer(model, contest, predictors.test(grouping), **more))
    return contest


def _merges(model: CHAIDClassifier, predictors: Predictors, grouping: Grouping) -> list[str]:
    leaders, lines = np.arange(len(grouping.codes)), []
    for a, b, p_value in grouping.merges[:MAX_MERGES_SHOWN]:
        groups = np.unique(leaders, return_inverse=True)[1].astype(np.int32)
        labels = model.labels(predictors.test(grouping._replace(groups=groups)))
        first, second = (in_words(labels[groups[int(line)]]) for line in (a, b))
        lines.append(f"Merge [{first}] with [{second}]: p = {p_value:.3g} for their difference.")
        leaders[leaders == b] = a
    if (more := len(grouping.merges) - MAX_MERGES_SHOWN) > 0:
        lines.append(f"{more:,} more merges follow.")
    return lines


def _outcome(model: TreeModel, node: int, contest: Contest) -> list[str]:
    """What to say if the tree does not simply make the winner's split."""
    tree = model.tree_
    if not tree.n_children[node]:
        why = "its rows agree" if not tree.impurity[node] else "it was stopped or pruned"
        return [f"The tree has a leaf here: {why}."]
    made = _offer(model, contest, tree.split(node))
    if contest.best.gain <= contest.tie and not contest.best.barred:
        return [f"The tree splits on {made.attribute} all the same: it does not stop for no gain."]
    if (made.attribute, made.branches) == (contest.best.attribute, contest.best.branches):
        return []
    return [
        f"The tree's own test here, on {made.attribute}, was chosen for fewer rows than these, "
        "before pruning raised its branch."
    ]
