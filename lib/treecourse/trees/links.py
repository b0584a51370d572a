"""Cut a tree back one link at a time, the cheapest first.

A link is a node with all that hangs from it. Cost-complexity and reduced-error pruning differ only
in what cutting one costs.
"""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from treecourse.trees.criteria import TIE
from treecourse.trees.tree import Tree


class Link(NamedTuple):
    node: int
    rise: float  # in the tree's cost, when the node becomes a leaf
    leaves_lost: int

    @property
    def alpha(self) -> float:
        """The price of a leaf at which this cut just pays for itself."""
        return max(self.rise, 0.0) / self.leaves_lost


def cheapest_links(
    tree: Tree, costs: np.ndarray, savings: np.ndarray, price: Callable[[Link], Any]
) -> Iterator[Link]:
    """Cut the link with the lowest price, again and again, until only the root is left.

    `costs` is each node's as a leaf, and `savings` what its own split takes off that.
    """
    parents, noise = tree.parents.tolist(), (TIE * costs).tolist()
    rise, lost = tree.summed_below(savings), tree.summed_below((tree.n_children - 1).clip(min=0))

    def link_at(node: int) -> Link:
        return Link(node, rise[node] if abs(rise[node]) > noise[node] else 0.0, lost[node])

    queue = [(price(link_at(node)), node, n) for node, n in enumerate(lost) if n]
    heapify(queue)
    while queue:
        _, node, lost_then = heappop(queue)
        if not lost[node]:  # it went with a link above it
            continue
        link = link_at(node)
        if link.leaves_lost != lost_then:  # a cut below it has raised its price
            heappush(queue, (price(link), node, link.leaves_lost))
            continue
        yield link
        below = [node]
        while below:
            if lost[gone := below.pop()]:
                lost[gone] = 0
                below += tree.children(gone)
        while node:
            node = parents[node]
            rise[node] -= link.rise
            lost[node] -= link.leaves_lost


def weakest_links(tree: Tree, costs: np.ndarray) -> Iterator[Link]:
    """Breiman's sequence: the link that adds the least cost for each leaf that it saves."""
    below = np.bincount(tree.parents[1:], costs[1:], len(costs))
    savings = np.where(tree.n_children > 0, costs - below, 0.0)
    return cheapest_links(tree, costs, savings, lambda link: link.alpha)


def impurity_costs(tree: Tree) -> np.ndarray:
    return tree.weight / tree.weight[0] * tree.impurity


def cut_back(tree: Tree, alpha: float) -> Tree:
    """The smallest subtree with the least impurity + alpha × leaves."""
    links = weakest_links(tree, impurity_costs(tree))
    cheap = takewhile(lambda link: link.alpha <= alpha * (1 + TIE), links)
    return tree.cut_at([link.node for link in cheap]).compacted()
