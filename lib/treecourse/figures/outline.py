"""Reduce a fitted model, or a student's nested dicts, to the boxes that a diagram shows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from treecourse.figures.style import shorten

# Unless a depth is asked for, a diagram stops at the last level that keeps it readable.
READABLE_LEAVES = 24
READABLE_DEPTH = 10
MAX_DEPTH = 100
MAX_BRANCHES = 40
MAX_BOXES = 5000


@dataclass(eq=False)
class Box:
    title: str  # the attribute that is tested, or a leaf's class
    is_leaf: bool
    counts: list[float] | None = None
    edge: str = ""  # what leads here from the parent
    folded: int = 0  # the number of branches that are not shown
    children: list["Box"] = field(default_factory=list)

    def walk(self) -> Iterator["Box"]:
        """This box and all below it, depth first."""
        yield self
        for child in self.children:
            yield from child.walk()


Branches = list[tuple[Any, Any]]  # (what leads down the branch, the subtree)
Reader = Callable[[Any], tuple[Box, Branches]]


def outline(tree: Any, max_depth: int | None = None) -> Box:
    """Unfold a tree level by level."""
    if max_depth is not None and not 0 <= max_depth <= MAX_DEPTH:
        raise ValueError(f"max_depth must be from 0 to {MAX_DEPTH}, not {max_depth!r}.")
    read, top = (_model_reader(tree), 0) if hasattr(tree, "fit") else (_read_dict, tree)
    level = [read(top)]
    root, n_leaves = level[0][0], 1
    for depth in range(READABLE_DEPTH if max_depth is None else max_depth):
        n_leaves += sum(min(len(branches), MAX_BRANCHES) - 1 for _, branches in level if branches)
        if max_depth is None and depth and n_leaves > READABLE_LEAVES:
            break
        if n_leaves > MAX_BOXES:
            raise ValueError(f"That is over {MAX_BOXES:,} leaves. Draw with max_depth={depth}.")
        below = []
        for box, branches in level:
            for edge, subtree in branches[:MAX_BRANCHES]:
                below.append(read(subtree))
                child = below[-1][0]
                child.edge = shorten(", ".join(map(str, edge)) if isinstance(edge, tuple) else edge)
                box.children.append(child)
                box.folded -= 1
        level = below
    return root


def _model_reader(model: Any) -> Reader:
    if not hasattr(model, "branches"):
        raise TypeError(
            f"draw takes a treecourse tree or nested dicts, not {type(model).__name__}."
        )
    tree = model.fitted_tree()

    def read(node: int) -> tuple[Box, Branches]:
        counts = tree.statistics[node].tolist()
        if not tree.n_children[node]:
            label = model.predictions(model.value_[[node]])[0]
            return Box(shorten(label), True, counts), []
        name = model.columns_[tree.feature[node]].name
        branches = list(zip(model.branches(node), tree.children(node), strict=True))
        title = shorten(f"column {name}" if isinstance(name, int) else name, 36)
        return Box(title, False, counts, folded=len(branches)), branches

    return read


def _read_dict(node: Any) -> tuple[Box, Branches]:
    if not isinstance(node, Mapping):
        return Box(shorten(node), True), []
    if "attribute" in node and isinstance(node.get("branches"), Mapping):
        name, branches = node["attribute"], node["branches"]
    elif len(node) == 1 and isinstance(next(iter(node.values())), Mapping):
        [(name, branches)] = node.items()  # the short form of many tutorials
    else:
        raise ValueError(
            "A node should look like {'attribute': name, 'branches': {value: subtree}}, "
            f"but one has the keys {shorten(list(node), 80)}."
        )
    return Box(shorten(name, 36), False, folded=len(branches)), list(branches.items())
