"""A node as a diagram sees it, whatever kind of tree it came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(eq=False)
class Box:
    title: str  # the attribute that is tested, or what a leaf predicts
    is_leaf: bool
    key: Any = None  # what the reader knows this node by
    node: int | None = None  # its number, in a fitted tree
    weight: float | None = None
    counts: list[float] | None = None
    spread: tuple[float, float] | None = None  # a numeric target's mean and standard deviation
    n_leaves: int | None = None  # under it, or that it stands for
    share: float = 0.0  # of the row whose path is shown
    faded: bool = False
    edge: Any = ""  # what leads here from the parent; a tuple for several values
    folded: int = 0  # the number of branches that are not shown
    children: list["Box"] = field(default_factory=list)

    def walk(self) -> Iterator["Box"]:
        """This box and all below it, depth first."""
        yield self
        for child in self.children:
            yield from child.walk()


Branches = list[tuple[Any, Any]]  # (what leads down the branch, the subtree's key)


class Reader(NamedTuple):
    read: Callable[[Any], tuple[Box, Branches]]
    root: Any
    classes: list[Any]
