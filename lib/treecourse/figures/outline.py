"""Choose the boxes that a diagram shows: a large tree is folded to stay readable."""

from dataclasses import replace

from treecourse.figures.boxes import Box, Branches, Reader

# Unless a depth is asked for, a diagram stops at the last level that keeps it readable.
READABLE_LEAVES = 24
LEAVES_IF_FOLDED = 12  # a tree that cannot be shown whole might as well fit the page
READABLE_DEPTH = 10
WIDE = 8  # past this many branches, a node's leaves of one class are drawn as one
MAX_DEPTH = 100
MAX_BRANCHES = 40
MAX_BOXES = 5000
LEAST_SHARE = 0.01  # of a row, for its path to be unfolded

Level = list[tuple[Box, Branches]]


def outline(reader: Reader, max_depth: int | None = None, gather: bool = True) -> Box:
    """Unfold a tree level by level, and then on down the path of the row, if there is one."""
    if max_depth is not None and not 0 <= max_depth <= MAX_DEPTH:
        raise ValueError(f"max_depth must be from 0 to {MAX_DEPTH}, not {max_depth!r}.")
    level = [reader.read(reader.root)]
    root, n_leaves, readable = level[0][0], 1, True
    most = LEAVES_IF_FOLDED if (root.n_leaves or 0) > READABLE_LEAVES else READABLE_LEAVES
    for depth in range(MAX_DEPTH + 1):
        for box, branches in level:
            box.folded = len(branches)
        if depth == (MAX_DEPTH if max_depth is None else max_depth):
            break
        opened = [
            (box, _children(reader, box, branches, gather)) for box, branches in level if branches
        ]
        n_leaves += sum(len(children) - 1 for _, children in opened)
        if max_depth is None and depth and (n_leaves > most or depth >= READABLE_DEPTH):
            readable = False
        elif n_leaves > MAX_BOXES:
            raise ValueError(f"That is over {MAX_BOXES:,} leaves. Draw with max_depth={depth}.")
        level = []
        for box, children in opened:
            if readable or box.share >= LEAST_SHARE:
                box.children = [child for child, _ in children]
                box.folded -= sum((c.n_leaves or 1) if not below else 1 for c, below in children)
                level += children
    return root


def _children(reader: Reader, parent: Box, branches: Branches, gather: bool) -> Level:
    children: Level = []
    groups: dict[tuple[str, bool], list[Box]] = {}
    for edge, subtree in branches if parent.share else branches[:MAX_BOXES]:
        box, below = reader.read(subtree)
        box.edge = edge
        if gather and len(branches) > WIDE and not below and box.counts and not box.share:
            groups.setdefault((box.title, box.faded), []).append(box)
        else:
            children.append((box, below))
    children += [(_as_one(leaves), []) for leaves in groups.values()]
    return [child for i, child in enumerate(children) if i < MAX_BRANCHES or child[0].share == 1]


def _as_one(leaves: list[Box]) -> Box:
    if len(leaves) == 1:
        return leaves[0]
    leaves.sort(key=lambda box: -(box.weight or 0))
    counts = [sum(column) for column in zip(*(box.counts or [] for box in leaves), strict=True)]
    edge = tuple(
        v for box in leaves for v in (box.edge if isinstance(box.edge, tuple) else [box.edge])
    )
    return replace(
        leaves[0], node=None, weight=sum(counts), counts=counts, n_leaves=len(leaves), edge=edge
    )
