"""The tree diagram, as SVG."""

from html import escape
from itertools import accumulate
from math import isnan
from pathlib import Path
from typing import Any

from treecourse.figures import faces, svg
from treecourse.figures.boxes import Box, Reader
from treecourse.figures.faces import Faces
from treecourse.figures.layout import lay_out
from treecourse.figures.outline import outline
from treecourse.figures.readers import reader_for
from treecourse.figures.style import ACCENT, INK, MUTED, colour, shorten
from treecourse.words import NO_MATHS

MARGIN, CURVE, LINE, EDGE_LINE = 12, 26, 20, 15
FADED = 0.28
LEAST_SCALE = 0.72  # below this, the words are too small for a projector
MAX_BOXES_TO_OPEN = 1500

Frame = tuple[float, float, float, float]  # left, top, width, height


def draw(
    tree: Any,
    max_depth: int | None = None,
    *,
    node: int = 0,
    row: Any = None,
    step: int | None = None,
    numbers: bool = False,
) -> "Diagram":
    """Draw a fitted tree (ours or scikit-learn's), nested dicts, or the result of a pruning.

    A large tree is folded where it would stop being readable, unless `max_depth` says where.
    `node` draws only the subtree there, `row` highlights one row's path, `step` shows a pruning
    at that step with what it removed faded, and `numbers` labels every node with its number.
    """
    return Diagram(reader_for(tree, node, row, step), max_depth, numbers)


class Diagram:
    """A notebook shows it by itself. `svg` is its text, and `save` writes that to a file."""

    def __init__(
        self,
        reader: Reader,
        max_depth: int | None = None,
        numbers: bool = False,
        gather: bool = True,
    ) -> None:
        self._reader, self._numbers = reader, numbers
        self.root = outline(reader, max_depth, gather)
        boxes = list(self.root.walk())
        self._faces = Faces(boxes, numbers)
        self._edges = {box: faces.edge_lines(box.edge) for box in boxes}
        self._places, tree_width = lay_out(self.root, self._room)
        self.width = max(tree_width, 260) + 2 * MARGIN
        self._left = (self.width - tree_width) / 2
        self.legend, top = self._key()
        n_lines = [0] * (1 + max(depth for _, depth in self._places.values()))
        for box, (_, depth) in self._places.items():
            n_lines[depth] = max(n_lines[depth], len(self._edges[box]))
        drops = (self._faces.height + CURVE + 4 + EDGE_LINE * n for n in n_lines[1:])
        self._tops = list(accumulate(drops, initial=top))
        bottom = max(self.corner(box)[1] + 15 * len(self._footnotes(box)) for box in boxes)
        self.height = bottom + self._faces.height + MARGIN

    @property
    def description(self) -> str:
        if self.root.is_leaf:
            return f"A decision tree of one leaf: {self.root.title}."
        ends = [
            f"{' '.join(self._edges[box])}: {'predict' if box.is_leaf else 'test'} {box.title}"
            for box in self.root.children
        ]
        return f"A decision tree that first tests {self.root.title}. {'; '.join(ends)}."

    @property
    def svg(self) -> str:
        return svg.document(self.width, self.height, self.description, self.legend + self.shapes())

    def save(self, path: str | Path) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"A diagram saves as SVG, so its name must end in .svg, not {path}.")
        Path(path).write_text(self.svg, encoding="utf-8")

    def shapes(self, decided: Any = None, current: Box | None = None) -> str:
        """The boxes in `decided`, their children as open questions, and `current` in a ring."""
        decided = self._places if decided is None else decided
        edges, boxes = [], [self._box(self.root, self.root in decided, self.root is current)]
        for parent in self._places:
            for child in parent.children if parent in decided else ():
                edges.append(self._edge(parent, child))
                boxes.append(self._box(child, child in decided, child is current))
        return "".join(edges + boxes)

    def scale_for(self, frame: Frame) -> float:
        return min(1.15, frame[2] / self.width, frame[3] / self.height)

    def within(self, frame: Frame, focus: Box | None = None, shapes: str | None = None) -> str:
        """Shapes that fit a frame. If that would be too small to read, a window on `focus`."""
        left, top, width, height = frame
        scale = max(self.scale_for(frame), LEAST_SCALE if focus else 0)
        x, y = self.corner(focus or self.root)
        across = _window(x, width / scale, self.width)
        down = max(_window(y, height / scale, self.height), 0)
        return (
            f'<svg x="{left}" y="{top}" width="{width}" height="{height}">'
            f'<g transform="scale({scale:.3f})">'
            f'<g transform="translate({-across:.1f} {-down:.1f})">'
            f"{shapes or self.shapes()}</g>{self.legend}</g></svg>"
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/html": self._html([MAX_BOXES_TO_OPEN]), "image/svg+xml": self.svg}

    def __repr__(self) -> str:
        return self.description

    def _html(self, budget: list[int]) -> str:
        """The picture, and under it each folded subtree to open, within a budget of boxes."""
        picture = svg.as_html(self.svg, self.description, least_width=0.65 * self.width)
        folded = [box for box in self._places if box.folded and not box.children and box.node]
        if not folded:
            return picture
        budget[0] -= len(self._places)
        parts = []
        for box in folded:
            inside = f"<p>Draw it with <code>tc.draw(model, node={box.node})</code>.</p>"
            if budget[0] > 0 and (box.n_leaves or 0) < 0.4 * MAX_BOXES_TO_OPEN:
                below = Diagram(self._reader._replace(root=box.key), numbers=self._numbers)
                budget[0] -= len(below._places)
                inside = below._html(budget)
            name = f"Node {box.node}: {' '.join(self._edges[box])}, then {box.title}"
            parts.append(_details(name, inside))
        return picture + _details("Open a folded subtree", "".join(parts))

    def corner(self, box: Box) -> tuple[float, float]:
        """The middle of a box's top edge."""
        x, depth = self._places[box]
        return self._left + x, self._tops[depth]

    def _room(self, box: Box) -> float:
        words = max(map(svg.text_width, self._edges[box])) + 8
        return max(
            self._faces.width(box),
            words,
            *(svg.text_width(line, 12) for line in self._footnotes(box)),
        )

    def _edge(self, parent: Box, child: Box) -> str:
        (x0, y0), (x1, bottom), lines = self.corner(parent), self.corner(child), self._edges[child]
        y0, y1 = y0 + self._faces.height, bottom - 4 - EDGE_LINE * len(lines)
        middle, on_path = y0 + CURVE / 2, child.share > 0
        curve = f"M{x0:.1f},{y0} C{x0:.1f},{middle} {x1:.1f},{middle} {x1:.1f},{y0 + CURVE} V{y1}"
        width = 1.2 + 5 * (child.weight or 0) / (self.root.weight or 1) + 1.5 * on_path
        shade = ACCENT if on_path else "#999"
        shapes = f'<path d="{curve}" fill="none" stroke="{shade}" stroke-width="{width:.1f}"/>'
        for i, line in enumerate(lines, 1):
            shapes += svg.text(x1, y1 + EDGE_LINE * i - 2, line, bold=on_path)
        return svg.faded(shapes, FADED) if child.faded or parent.faded else shapes

    def _box(self, box: Box, decided: bool, current: bool) -> str:
        (x, y), ring = self.corner(box), current or box.share > 0
        shapes = self._faces.shapes(box, x, y, decided, ring)
        for i, line in enumerate(self._footnotes(box) if decided else [], 1):
            shade, below = INK if box.share else MUTED, y + self._faces.height + 15 * i
            shapes += svg.text(x, below, line, 12, fill=shade, bold=box.share > 0)
        return svg.faded(shapes, FADED) if box.faded else shapes

    def _footnotes(self, box: Box) -> list[str]:
        if box.folded:
            whole = box.n_leaves and not box.children
            lost = f"{box.n_leaves:,} leaves" if whole else f"{box.folded:,} branches"
            return [f"{lost} folded"] + [f"at node {box.node}"] * bool(
                box.node and not box.children
            )
        if box.is_leaf and 0 < box.share < 1:
            return [f"{box.share:.0%} of the row"]
        return [f"{box.n_leaves:,} leaves"] if box.node is None and box.n_leaves else []

    def _key(self) -> tuple[str, float]:
        """The classes' colours, in the order of each node's counts, and the height they take."""
        entries = [(shorten(label), colour(i)) for i, label in enumerate(self._reader.classes)]
        if self.root.spread:
            entries = [("mean ± standard deviation", faces.SPREAD)] * (
                not isnan(self.root.spread[1])
            )
        parts, x, y = [], float(MARGIN), float(MARGIN)
        for label, shade in entries:
            width = svg.text_width(label) + 32
            if x > MARGIN and x + width > self.width:
                x, y = MARGIN, y + LINE
            parts += [
                svg.rect(x, y, 12, 12, shade),
                svg.text(x + 17, y + 11, label, anchor="start"),
            ]
            x += width
        return "".join(parts), y + (LINE + 4 if parts else 0)


def _window(centre: float, size: float, whole: float) -> float:
    """Where a window of some size starts, to be as near the centre as the edges allow."""
    return (whole - size) / 2 if whole <= size else min(max(centre - size / 2, 0), whole - size)


def _details(summary: str, inside: str) -> str:
    return (
        f'<details class="{NO_MATHS}" style="margin-left:1em">'
        f'<summary style="cursor:pointer">{escape(summary)}</summary>{inside}</details>'
    )
