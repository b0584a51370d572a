"""What is inside a diagram's boxes: a title, a bar of classes or of spread, and a tally."""

from math import isnan
from typing import Any

from treecourse.figures import svg
from treecourse.figures.boxes import Box
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED, colour, rounded, shorten

TITLE_LINE = 17
MAX_COUNTS = 6  # with more classes, a node gives only its total
EDGE_CHARACTERS, EDGE_LINES = 20, 3
SPREAD = colour(4)


class Faces:
    """All the boxes of one diagram have the same height, and one scale for a numeric target."""

    def __init__(self, boxes: list[Box], numbers: bool) -> None:
        self._titles, self._tallies = ({box: f(box) for box in boxes} for f in (_title, _tally))
        if numbers and boxes[0].node is not None:
            for box, lines in self._tallies.items():
                lines.append("" if box.node is None else f"node {box.node}")
        self._title_height = 8 + TITLE_LINE * max(map(len, self._titles.values()))
        self._bar_height = 12 if boxes[0].counts or boxes[0].spread else 0
        self.height = self._title_height + self._bar_height + 15 * len(self._tallies[boxes[0]]) + 1
        ends = [end for box in boxes if box.spread for end in _interval(box.spread)]
        self._low, self._high = min(ends, default=0), max(ends, default=0)
        self._widths = {box: self._measure(box) for box in boxes}

    def width(self, box: Box) -> float:
        return self._widths[box]

    def _measure(self, box: Box) -> float:
        titles = [svg.text_width(line, 15) for line in self._titles[box]]
        return max(40, *titles, *(svg.text_width(line, 12) for line in self._tallies[box])) + 16

    def shapes(self, box: Box, x: float, y: float, decided: bool, ring: bool) -> str:
        width, leaf = self.width(box), box.is_leaf and decided
        border: dict[str, object] = (
            {"stroke": ACCENT, "stroke_width": 3} if ring else {"stroke": MUTED}
        )
        if not decided:
            border["stroke_dasharray"] = "4 3"
        fill, radius = ("#F0F0F0", 12) if leaf else ("white", 2)
        parts = [svg.rect(x - width / 2, y, width, self.height, fill, rx=radius, **border)]
        lines, below = self._titles[box] if decided else ["?"], y + self._title_height
        top = (y + below - TITLE_LINE * len(lines)) / 2
        for i, line in enumerate(lines, 1):
            parts.append(svg.text(x, top + TITLE_LINE * i - 3, line, 15, bold=leaf))
        if box.counts:
            parts += _class_bar(box.counts, x - width / 2 + 8, below - 1, width - 16)
        elif box.spread:  # as wide in every box, so that places on it can be compared
            parts += self._spread_bar(box.spread, x - 26, below - 1, 52)
        for i, line in enumerate(self._tallies[box]):
            parts.append(svg.text(x, below + self._bar_height + 10 + 15 * i, line, 12, fill=MUTED))
        return "".join(parts)

    def _spread_bar(
        self, spread: tuple[float, float], x: float, y: float, width: float
    ) -> list[str]:
        per_unit = width / (self._high - self._low) if self._high > self._low else 0
        low, high, mean = (x + (v - self._low) * per_unit for v in (*_interval(spread), spread[0]))
        return [
            svg.rect(x, y + 3, width, 3, FAINT),
            svg.rect(low, y, high - low, 9, SPREAD),
            svg.rect(mean - 1, y - 1, 2, 11, INK),
        ]


def _class_bar(counts: list[float], x: float, y: float, width: float) -> list[str]:
    parts, n = [svg.rect(x, y, width, 9, FAINT)], sum(counts)
    for index, count in enumerate(counts):
        if count:
            parts.append(svg.rect(x, y, width * count / n, 9, colour(index)))
            x += width * count / n
    return parts


def _interval(spread: tuple[float, float]) -> tuple[float, float]:
    mean, deviation = spread
    return (mean, mean) if isnan(deviation) else (mean - deviation, mean + deviation)


def _title(box: Box) -> list[str]:
    """A long title breaks in two, at the space or underscore nearest to its middle."""
    title = box.title
    breaks = [i + 1 for i, character in enumerate(title[:-1]) if character in " _"]
    if len(title) <= 17 or not breaks:
        return [title]
    at = min(breaks, key=lambda i: abs(i - len(title) / 2))
    return [title[:at], title[at:]]


def _tally(box: Box) -> list[str]:
    if box.weight is None:
        return []
    rows = {0.0: "no rows", 1.0: "1 row"}.get(box.weight, f"{_count(box.weight)} rows")
    if box.spread:
        mean, deviation = box.spread
        plus_minus = "" if isnan(deviation) else f" ± {rounded(float(f'{deviation:.2g}'))}"
        return [plus_minus.strip() if box.is_leaf else rounded(mean) + plus_minus, rows]
    if box.counts and box.weight and len(box.counts) <= MAX_COUNTS:
        return [" / ".join(map(_count, box.counts))]
    return [rows]


def _count(weight: float) -> str:
    return f"{round(weight, 2 if weight < 100 else 1):.10g}" if weight >= 0.01 else f"{weight:.1g}"


def edge_lines(edge: Any) -> list[str]:
    """A branch's label. A set of values is wrapped, and a long one is cut short."""
    if not isinstance(edge, tuple):
        start, gap, _ = str(edge).partition(" or missing")
        return [shorten(start), gap.strip()] if gap and start[:1] in "≤>" else [shorten(edge)]
    lines: list[list[str]] = [[]]
    for shown, value in enumerate(edge):
        word = shorten(value, EDGE_CHARACTERS + 4)
        if lines[-1] and len(", ".join([*lines[-1], word])) > EDGE_CHARACTERS:
            if len(lines) == EDGE_LINES:
                lines[-1] = [f"and {len(edge) - shown + len(lines[-1]):,} more"]
                break
            lines.append([])
        lines[-1].append(word)
    return [", ".join(line) + "," * (line is not lines[-1]) for line in lines]
