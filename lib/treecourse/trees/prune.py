"""Prune a fitted tree, and keep the steps for replay. The model that is passed in never changes."""

from collections.abc import Iterable
from functools import partial
from itertools import takewhile
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import _safe_indexing

from treecourse.data.tables import as_table
from treecourse.data.targets import row_weights, weight_by_class
from treecourse.learner import in_range
from treecourse.trees.criteria import TIE
from treecourse.trees.error_based import prune_by_estimates, replay
from treecourse.trees.links import cheapest_links, impurity_costs, weakest_links
from treecourse.trees.losses import losses_on
from treecourse.trees.model import TreeClassifier, TreeModel
from treecourse.trees.pruning import Pruning
from treecourse.trees.tree import Tree

__all__ = ["Pruning", "cost_complexity", "cross_validated", "error_based", "reduced_error"]


def reduced_error(model: TreeModel, X: Any, y: Any, sample_weight: Any = None) -> Pruning:
    """Cut off what helps a validation set the most, until any cut would do it harm.

    A cut that changes nothing is made too. Of equal cuts, the one that saves more leaves is first.
    """
    tree, (as_leaf, savings, weight) = _tree_of(model), losses_on(model, X, y, sample_weight)
    if isinstance(model, TreeClassifier):
        _require_known_labels(model, model.read_target(y, len(as_table(X)))[1])
    links = cheapest_links(tree, as_leaf[0], savings[0], lambda k: (k.rise, -k.leaves_lost))
    cuts = list(takewhile(lambda link: link.rise <= 0, links))
    errors = np.cumsum([as_leaf[0, 0] - savings[0].sum(), *(link.rise for link in cuts)])
    steps = {
        "node": pd.array([None, *(link.node for link in cuts)], "Int64"),
        "leaves": _leaves_left(tree, (link.leaves_lost for link in cuts)),
        "validation_error": errors.clip(min=0) / weight,
    }
    nodes = [[link.node] for link in cuts]
    return Pruning(model, pd.DataFrame(steps), len(cuts), partial(_cut_so_far, tree, nodes))


def cost_complexity(model: TreeModel, alpha: float = 0.0, cost: str = "impurity") -> Pruning:
    """The nested trees with the least cost + alpha × leaves, as alpha rises from 0.

    The cost is the leaves' mean "impurity", as for `ccp_alpha`, or their training "error", as in
    Breiman's book and rpart. The best step is the smallest tree for the given `alpha`.
    """
    tree, alpha = _tree_of(model), in_range("alpha", alpha, 0.0)
    costs = _costs(model, cost)
    alphas, rises, lost = [0.0], [costs[tree.n_children == 0].sum()], []
    nodes: list[list[int]] = []
    for link in weakest_links(tree, costs):
        if not nodes or link.alpha > alphas[-1] * (1 + 10 * TIE):  # links that tie go together
            alphas.append(link.alpha)
            rises.append(0.0)
            lost.append(0)
            nodes.append([])
        rises[-1] += link.rise
        lost[-1] += link.leaves_lost
        nodes[-1].append(link.node)
    steps = {
        "alpha": alphas,
        "nodes": [(), *map(tuple, nodes)],
        "leaves": _leaves_left(tree, lost),
        cost: np.cumsum(rises),
    }
    best = int(np.searchsorted(alphas, alpha * (1 + TIE), "right")) - 1
    return Pruning(model, pd.DataFrame(steps), best, partial(_cut_so_far, tree, nodes))


def cross_validated(
    learner: TreeModel,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    cv: Any = 10,
    one_se: bool = True,
    cost: str = "impurity",
    random_state: Any = 0,
) -> Pruning:
    """Grow a tree, and choose a step of its cost-complexity path by cross-validation.

    With `one_se`, the choice is the smallest tree within a standard error of the lowest error.
    `cv` is a number of shuffled folds, or one of scikit-learn's splitters.
    """
    table, learner = as_table(X), clone(_require_tree(learner))
    if "ccp_alpha" in learner.get_params():
        learner.set_params(ccp_alpha=0.0)
    weights = row_weights(sample_weight, len(table))
    path = cost_complexity(clone(learner).fit(table, y, weights), cost=cost)
    # A step's tree is the best from its own alpha to the next: try the geometric middle.
    alphas = path.steps["alpha"].to_numpy()
    tried = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)

    if isinstance(cv, Integral):
        cv = KFold(in_range("cv", cv, 2, len(table)), shuffle=True, random_state=random_state)
    sums, weight = np.zeros((2, len(tried))), 0.0
    if by_class := path.grown.class_weights_:  # a fold may lack a class, so weigh the rows instead
        weights *= weight_by_class(by_class, learner.read_target(y, len(table))[0])
        learner.set_params(class_weight=None)

    def part(rows: np.ndarray) -> list[Any]:
        return [_safe_indexing(whole, rows) for whole in (table, y, weights)]

    for train, test in check_cv(cv, y, classifier=is_classifier(learner)).split(table, y):
        if weights[train].any() and weights[test].any():
            model = learner.fit(*part(train))
            as_leaf, savings, held_out = losses_on(model, *part(test))
            sums += as_leaf[:, :1] - _still_saved(model.tree_, _costs(model, cost), savings, tried)
            weight += held_out

    error, mean_square = sums.clip(min=0) / weight
    se = np.sqrt((mean_square - error**2).clip(min=0) / np.count_nonzero(weights))
    lowest = np.flatnonzero(error <= error.min() * (1 + TIE))[-1]
    path.best = int(np.flatnonzero(error <= error[lowest] + se[lowest] * one_se)[-1])
    path.steps = path.steps.assign(cv_error=error, cv_se=se)
    return path


def error_based(
    model: TreeModel,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    confidence: float = 0.25,
    subtree_raising: bool = True,
) -> Pruning:
    """C4.5's pruning, from the rows that the model was fitted on, one node at each step."""
    tree = _tree_of(model)
    if not is_classifier(model) or model.n_outputs_ > 1:
        raise ValueError("C4.5's pruning counts errors in one class column. Use cost_complexity.")
    training = model.read_again(X, y, sample_weight)
    _, decisions = prune_by_estimates(tree, training, confidence, subtree_raising)
    steps = pd.DataFrame(
        [(None, "grown", np.nan, np.nan, np.nan), *(decision[:5] for decision in decisions)],
        columns=["node", "action", "as_tree", "as_leaf", "as_branch"],
    ).astype({"node": "Int64"})
    steps["leaves"] = _leaves_left(tree, (decision.leaves_lost for decision in decisions))
    return Pruning(model, steps, len(decisions), partial(replay, tree, decisions))


def _require_known_labels(model: TreeClassifier, classes: list[np.ndarray]) -> None:
    """Or every node would be as wrong as its parent, and the whole tree would go."""
    for theirs, ours in zip(classes, model.output_classes(), strict=True):
        if set(theirs.tolist()).isdisjoint(ours.tolist()):
            raise ValueError(f"None of the labels in y is among the classes {ours.tolist()}.")


def _cut_so_far(tree: Tree, cuts: list[list[int]], step: int) -> Tree:
    return tree.cut_at([node for nodes in cuts[:step] for node in nodes])


def _leaves_left(tree: Tree, lost: Iterable[int]) -> np.ndarray:
    return tree.n_leaves - np.cumsum([0, *lost])


def _costs(model: TreeModel, cost: str) -> np.ndarray:
    tree = model.tree_
    if cost not in ("impurity", "error"):
        raise ValueError(f"cost must be 'impurity' or 'error', not {cost!r}.")
    if cost == "impurity":
        return impurity_costs(tree)
    if not is_classifier(model):
        if getattr(model, "criterion", None) == "standard_deviation":
            raise ValueError("A tree grown by standard deviation keeps no squared errors.")
        return impurity_costs(tree)
    right = tree.statistics.reshape(len(tree.weight), model.n_outputs_, -1).max(axis=2).mean(axis=1)
    return (tree.weight - right) / tree.weight[0]


def _still_saved(
    tree: Tree, costs: np.ndarray, savings: np.ndarray, alphas: np.ndarray
) -> np.ndarray:
    """At each alpha, the sum of `savings` over the splits that outlast it."""
    ends = np.full(len(costs), np.inf)
    for link in weakest_links(tree, costs):
        ends[link.node] = link.alpha
    lasts = ends.tolist()
    for node, parent in enumerate(tree.parents.tolist()):
        lasts[node] = min(lasts[node], lasts[parent])
    order = np.argsort(lasts)
    gone = np.pad(savings[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    return gone[:, -1:] - gone[:, np.searchsorted(np.sort(lasts), alphas * (1 + TIE), "right")]


def _require_tree(model: Any) -> TreeModel:
    if not isinstance(model, TreeModel):
        raise TypeError(f"Pruning takes a treecourse tree, not {type(model).__name__}.")
    return model


def _tree_of(model: Any) -> Tree:
    return _require_tree(model).fitted_tree()
