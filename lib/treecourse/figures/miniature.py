"""A whole tree as lines and dots, for when it is too large to read box by box."""

from typing import Any

import numpy as np

from treecourse.figures import svg
from treecourse.figures.diagram import LEAST_SCALE, Frame, draw
from treecourse.figures.style import ACCENT, MUTED, shorten

MOST_LEAVES_IN_BOXES = 12
MAX_NODES = 4000


def tree_picture(model: Any, frame: Frame) -> str:
    """SVG shapes: the full diagram if it can be read in this frame, and else the miniature."""
    if model.get_n_leaves() <= MOST_LEAVES_IN_BOXES:
        diagram = draw(model)
        if diagram.scale_for(frame) >= LEAST_SCALE:
            return diagram.within(frame)
    return Miniature(model, frame).shapes()


class Miniature:
    """Leaves are spread evenly from left to right, and keep their places as the tree is pruned."""

    def __init__(self, model: Any, frame: Frame) -> None:
        left, top, width, height = frame
        self._tree = tree = model.tree_
        self._parents = parents = tree.parents.tolist()
        spans = tree.summed_below((tree.n_children == 0).astype(int))
        starts, depths, free = ([0] * len(parents) for _ in range(3))
        for node in range(1, len(parents)):
            parent = parents[node]
            starts[node] = free[node] = free[parent]
            free[parent] += spans[node]
            depths[node] = depths[parent] + 1
        self._per_leaf = (width - 20) / spans[0]
        self._x = (
            (left + 10 + (np.array(starts) + np.array(spans) / 2) * self._per_leaf)
            .round(1)
            .tolist()
        )
        # The first levels get the most room, as their tests are named and matter the most.
        levels = np.arange(max(depths) + 2) ** 0.7
        levels *= min(75, (height - 52) / levels[max(*depths, 1)])
        self._y = (top + 42 + levels[depths]).round(1).tolist()
        self._nodes = sorted(range(len(parents)), key=depths.__getitem__)[:MAX_NODES]
        self._thickness = np.ceil(1 + 4 * tree.weight / tree.weight[0] - 0.3).astype(int).tolist()

        classes = getattr(model, "classes_", [])
        self._classes = model.value_.argmax(axis=1).tolist() if len(classes) else [7] * len(parents)
        self._key, x = "", left + 12
        for c, label in enumerate(classes):
            name = shorten(label, 14)
            if x + svg.text_width(name, 13) < left + width:
                self._key += svg.markers([(x, top + 10)], c, 4.5) + svg.text(
                    x + 9, top + 15, name, 13, "start"
                )
            x += svg.text_width(name, 13) + 26
        self._names = {}
        for node in self._nodes[:40]:
            roomy = levels[depths[node] + 1] - levels[depths[node]] >= 21
            if tree.n_children[node] and (not node or (roomy and model.n_features_in_ > 1)):
                name = shorten(model.columns_[tree.feature[node]].name, 18)
                if svg.text_width(name, 12) <= spans[node] * self._per_leaf:
                    self._names[node] = svg.label(self._x[node], self._y[node], name, 12)

    def shapes(self, pruned: Any = None, ringed: Any = ()) -> str:
        """`pruned` is the same tree with some nodes stranded. Those are drawn faintly."""
        tree = self._tree if pruned is None else pruned
        standing = [True] * len(self._parents) if pruned is None else pruned.reached().tolist()
        splits, x, y = tree.n_children.tolist(), self._x, self._y
        lines: dict[int, list[str]] = {}
        dots: dict[int, list[tuple[float, float]]] = {}
        for node in self._nodes:
            above, thickness = self._parents[node], self._thickness[node] * standing[node]
            lines.setdefault(thickness, []).append(f"M{x[above]} {y[above]}L{x[node]} {y[node]}")
            if standing[node] and not splits[node]:
                dots.setdefault(self._classes[node], []).append((x[node], y[node]))
        parts = [
            f'<path d="{"".join(lines[n])}" stroke="{MUTED if n else "#DDD"}" '
            f'stroke-width="{max(n - 0.2, 1)}" fill="none"/>'
            for n in sorted(lines)
        ]
        size = 5.5 if sum(map(len, dots.values())) <= 30 else 3
        parts += [svg.markers(points, c, size) for c, points in dots.items()]
        parts += [name for node, name in self._names.items() if standing[node] and splits[node]]
        parts += [
            f'<circle cx="{x[n]}" cy="{y[n]}" r="10" fill="none" '
            f'stroke="{ACCENT}" stroke-width="3"/>'
            for n in ringed
        ]
        return self._key + "".join(parts)
