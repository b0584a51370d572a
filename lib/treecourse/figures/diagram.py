"""The tree diagram, as SVG."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treecourse.figures import svg
from treecourse.figures.layout import lay_out
from treecourse.figures.outline import Box, outline
from treecourse.figures.style import ACCENT, FAINT, MUTED, colour, shorten

MARGIN, EDGE_HEIGHT, LINE, TITLE_LINE = 12, 54, 20, 17
MAX_COUNTS = 6  # with more classes, a node gives only its total


def draw(tree: Any, max_depth: int | None = None) -> "Diagram":
    """Draw a fitted tree, or one made of nested dicts.

    A large tree is folded where it would stop being readable, unless `max_depth` says where.
    """
    return Diagram(outline(tree, max_depth), getattr(tree, "classes_", ()))


class Diagram:
    """A notebook shows it by itself. `svg` is its text, and `save` writes that to a file."""

    def __init__(self, root: Box, classes: Sequence[Any]) -> None:
        self.root = root
        self._classes = [shorten(label) for label in classes]
        self._title_height = 10 + TITLE_LINE * max(len(_title(box)) for box in root.walk())
        self._box_height = self._title_height + (0 if root.counts is None else 28)
        self._places, tree_width = lay_out(root, self._room)
        self.width = max(tree_width, 260) + 2 * MARGIN
        self._left = (self.width - tree_width) / 2
        self.legend, self._top = self._key()
        bottom = max(self.corner(box)[1] + LINE * bool(box.folded) for box in self._places)
        self.height = bottom + self._box_height + MARGIN

    @property
    def description(self) -> str:
        if self.root.is_leaf:
            return f"A decision tree of one leaf: {self.root.title}."
        ends = [
            f"{box.edge}: {'predict' if box.is_leaf else 'test'} {box.title}"
            for box in self.root.children
        ]
        return f"A decision tree that first tests {self.root.title}. {'; '.join(ends)}."

    @property
    def svg(self) -> str:
        body = self.legend + self.shapes(self._places)
        return svg.document(self.width, self.height, self.description, body)

    def save(self, path: str | Path) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"A diagram saves as SVG, so its name must end in .svg, not {path}.")
        Path(path).write_text(self.svg, encoding="utf-8")

    def shapes(self, decided: Any, current: Box | None = None) -> str:
        """The boxes in `decided`, their children as open questions, and `current` in a ring."""
        edges, boxes = [], [self._box(self.root, self.root in decided, self.root is current)]
        for parent in self._places:
            for child in parent.children if parent in decided else ():
                edges.append(self._edge(parent, child))
                boxes.append(self._box(child, child in decided, child is current))
        return "".join(edges + boxes)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        picture = self.svg
        html = svg.as_html(picture, self.description, least_width=0.65 * self.width)
        return {"text/html": html, "image/svg+xml": picture}

    def __repr__(self) -> str:
        return self.description

    def corner(self, box: Box) -> tuple[float, float]:
        """The middle of a box's top edge."""
        x, depth = self._places[box]
        return self._left + x, self._top + depth * (self._box_height + EDGE_HEIGHT)

    def _width(self, box: Box) -> float:
        lines = [svg.text_width(line, 15) for line in _title(box)]
        return max(*lines, svg.text_width(_tally(box), 12), 40) + 16

    def _room(self, box: Box) -> float:
        return max(self._width(box), svg.text_width(box.edge) + 8, svg.text_width(_fold(box), 12))

    def _edge(self, parent: Box, child: Box) -> str:
        (x0, y0), (x1, y1) = self.corner(parent), self.corner(child)
        y0, y1 = y0 + self._box_height, y1 - LINE
        share = (
            sum(child.counts) / sum(self.root.counts) if child.counts and self.root.counts else 0
        )
        middle = (y0 + y1) / 2
        curve = f"M{x0:.1f},{y0} C{x0:.1f},{middle} {x1:.1f},{middle} {x1:.1f},{y1}"
        return (
            f'<path d="{curve}" fill="none" stroke="#999" stroke-width="{1.2 + 5 * share:.1f}"/>'
            + svg.text(x1, y1 + LINE - 6, child.edge)
        )

    def _box(self, box: Box, decided: bool, current: bool) -> str:
        (x, y), width = self.corner(box), self._width(box)
        leaf = box.is_leaf and decided
        border: dict[str, object] = (
            {"stroke": ACCENT, "stroke_width": 3} if current else {"stroke": MUTED}
        )
        if not decided:
            border["stroke_dasharray"] = "4 3"
        fill, radius = ("#F0F0F0", 12) if leaf else ("white", 2)
        parts = [svg.rect(x - width / 2, y, width, self._box_height, fill, rx=radius, **border)]
        lines, below = _title(box) if decided else ["?"], y + self._title_height
        top = (y + below - TITLE_LINE * len(lines)) / 2
        for i, line in enumerate(lines, 1):
            parts.append(svg.text(x, top + TITLE_LINE * i - 3, line, 15, bold=leaf))
        if box.counts is not None:
            left, bar, n = x - width / 2 + 8, width - 16, sum(box.counts)
            parts.append(svg.rect(left, below - 1, bar, 9, FAINT))
            for index, count in enumerate(box.counts):
                if count:
                    parts.append(svg.rect(left, below - 1, bar * count / n, 9, colour(index)))
                    left += bar * count / n
            parts.append(svg.text(x, below + 22, _tally(box), 12, fill=MUTED))
        if box.folded and decided:
            parts.append(svg.text(x, y + self._box_height + 15, _fold(box), 12, fill=MUTED))
        return "".join(parts)

    def _key(self) -> tuple[str, float]:
        """The classes' colours, in the order of each node's counts, and the height they take."""
        parts, x, y = [], float(MARGIN), float(MARGIN)
        for index, label in enumerate(self._classes):
            width = svg.text_width(label) + 32
            if x > MARGIN and x + width > self.width:
                x, y = MARGIN, y + LINE
            parts += [
                svg.rect(x, y, 12, 12, colour(index)),
                svg.text(x + 17, y + 11, label, anchor="start"),
            ]
            x += width
        return "".join(parts), y + (LINE + 4 if parts else 0)


def _title(box: Box) -> list[str]:
    """A long title breaks in two, at the space or underscore nearest to its middle."""
    title = box.title
    breaks = [i + 1 for i, character in enumerate(title[:-1]) if character in " _"]
    if len(title) <= 17 or not breaks:
        return [title]
    at = min(breaks, key=lambda i: abs(i - len(title) / 2))
    return [title[:at], title[at:]]


def _tally(box: Box) -> str:
    if box.counts is None:
        return ""
    if not any(box.counts):
        return "no rows"
    if len(box.counts) > MAX_COUNTS:
        return f"{round(sum(box.counts), 2):.10g} rows"
    return " / ".join(f"{round(count, 2):.10g}" for count in box.counts)


def _fold(box: Box) -> str:
    return f"{box.folded:,} branches folded" if box.folded else ""
