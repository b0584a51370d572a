"""C4.5's pruning, which needs no validation set: it charges each leaf for errors yet to come."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from treecourse.jit import compiled
from treecourse.learner import in_range
from treecourse.trees.criteria import largest, total
from treecourse.trees.fork import Fork
from treecourse.trees.gain_ratio import EPSILON
from treecourse.trees.model import Training
from treecourse.trees.tabulate import Cases
from treecourse.trees.tree import Tree

MARGIN = 0.1 + EPSILON  # the simpler tree wins unless it is worse by more than this

Counts = list[tuple[range, np.ndarray]]  # some nodes, and their class counts


class Decision(NamedTuple):
    """A node's estimated errors as it is, as a leaf, and with its largest branch in its place."""

    node: int
    action: str  # "keep", "leaf" or "raise"
    as_tree: float
    as_leaf: float
    as_branch: float
    leaves_lost: int
    largest_child: int
    renewed: Counts  # under a raised branch, which now takes all of the node's rows

    def apply(self, tree: Tree) -> None:
        if self.action == "leaf":
            tree.n_children[self.node] = 0
        elif self.action == "raise":
            tree.take_test(self.node, self.largest_child)
            for nodes, counts in self.renewed:
                tree.statistics[nodes.start : nodes.stop] = counts


@compiled
def estimated_errors(counts: np.ndarray, confidence: float, z: float) -> float:
    """Summed over some leaves: each one's rows, times an upper confidence limit on its error rate.

    `z` is the normal quantile at 1 - confidence.
    """
    errors = 0.0
    for leaf in range(len(counts)):
        n = total(counts[leaf])
        e = n - largest(counts[leaf])
        if n < EPSILON:
            continue
        # Below one error the normal curve is a poor fit: go straight from the exact limit at none.
        f = (max(e, 1.0) + 0.5) / n
        limit = max(n, 1.0)
        if f < 1:
            spread = z * np.sqrt(f * (1 - f) / n + z * z / (4 * n * n))
            limit = n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)
        flawless = n * (1 - confidence ** (1 / n))
        errors += limit if e >= 1 else flawless + e * (limit - flawless)
    return errors


def collapse(tree: Tree) -> Tree:
    """Undo every split whose leaves make no fewer training errors than it does."""
    own = tree.weight - tree.statistics.max(axis=1)
    below = tree.summed_below(np.where(tree.n_children == 0, own, 0.0))
    return tree.cut_at(np.flatnonzero(np.array(below) >= own - 1e-3)).compacted()


def prune_by_estimates(
    grown: Tree, training: Training, confidence: Any, raising: bool
) -> tuple[Tree, list[Decision]]:
    """Decide each node after its children. Nodes keep their numbers in the grown tree."""
    confidence = in_range("confidence", confidence, 1e-6, 0.5)
    tree, z, column = grown.copy(), float(ndtri(1 - confidence)), cache(training.data.column)
    n_classes = training.examples.n_classes
    under: dict[int, tuple[float, int]] = {}  # a kept node's estimated errors, and its leaves

    def charge(counts: np.ndarray) -> float:
        return estimated_errors(counts, confidence, z)

    def deal(node: int, cases: Cases) -> tuple[np.ndarray, list[tuple[int, Cases]]]:
        """The children's class counts, and the cases for those that are not leaves."""
        split, children = tree.split(node), tree.children(node)
        fork = Fork(split, column(split.feature), cases, n_classes)
        inner = tree.n_children[children.start : children.stop].nonzero()[0].tolist()
        return fork.statistics, [(children[b], fork.cases(b)) for b in inner]

    def as_branch(child: int, cases: Cases) -> tuple[float, Counts]:
        errors, renewed, waiting = 0.0, [], [(child, cases)]
        while waiting:
            node, cases = waiting.pop()
            counts, inner = deal(node, cases)
            children = tree.children(node)
            errors += charge(counts[tree.n_children[children.start : children.stop] == 0])
            renewed.append((children, counts))
            waiting += inner
        return errors, renewed

    def decide(node: int, cases: Cases) -> Decision:
        children = tree.children(node)
        counts = tree.statistics[children.start : children.stop]
        is_leaf = tree.n_children[children.start : children.stop] == 0
        inner = [under[children[b]] for b in (~is_leaf).nonzero()[0].tolist()]
        as_tree = charge(counts[is_leaf]) + sum(errors for errors, _ in inner)
        n_leaves = len(children) + sum(leaves - 1 for _, leaves in inner)
        under[node] = as_tree, n_leaves

        as_leaf, sizes = charge(tree.statistics[node : node + 1]), counts.sum(axis=1)
        child = children[(sizes > sizes.max() - EPSILON).nonzero()[0][-1]]
        raised: tuple[float, Counts] = (as_leaf if raising else np.inf, [])
        if raising and tree.n_children[child]:
            raised = as_branch(child, cases)
        figures = as_tree, as_leaf, raised[0]
        if as_leaf < min(as_tree, raised[0]) + MARGIN:
            return Decision(node, "leaf", *figures, n_leaves - 1, child, [])
        if raised[0] < as_tree + MARGIN:
            return Decision(node, "raise", *figures, n_leaves - under[child][1], child, raised[1])
        return Decision(node, "keep", *figures, 0, child, [])

    decisions: list[Decision] = []
    waiting = [(0, training.cases, False)] if tree.n_children[0] else []
    while waiting:
        node, cases, children_done = waiting.pop()
        if not children_done:
            waiting.append((node, cases, True))
            waiting += [(child, part, False) for child, part in deal(node, cases)[1][::-1]]
            continue
        decisions.append(decision := decide(node, cases))
        decision.apply(tree)
        if decision.action == "raise":  # the branch has new rows, so it is judged again
            waiting.append((node, cases, False))
    return replay(grown, decisions, len(decisions)).compacted(), decisions


def replay(grown: Tree, decisions: list[Decision], step: int) -> Tree:
    tree = grown.copy()
    for decision in decisions[:step]:
        decision.apply(tree)
    return tree.with_counts(tree.statistics)
