"""A tidy tree layout: subtrees packed as closely as their outlines allow (Reingold and Tilford)."""

from collections.abc import Callable

from treecourse.figures.boxes import Box

GAP = 12

Contour = list[tuple[float, float]]  # the left and right edge at each depth


def lay_out(
    root: Box, width_of: Callable[[Box], float]
) -> tuple[dict[Box, tuple[float, int]], float]:
    """Each box's centre and depth, and the width of the whole."""
    offsets: dict[Box, float] = {}  # from the parent's centre

    def pack(box: Box) -> Contour:
        below: Contour = []
        for child in box.children:
            contour = pack(child)
            overlaps = [
                placed[1] + GAP - new[0] for placed, new in zip(below, contour, strict=False)
            ]
            offsets[child] = shift = max(overlaps, default=0.0)
            for depth, (left, right) in enumerate(contour):
                if depth < len(below):
                    below[depth] = (below[depth][0], right + shift)
                else:
                    below.append((left + shift, right + shift))
        middle = offsets[box.children[-1]] / 2 if box.children else 0.0
        for child in box.children:
            offsets[child] -= middle
        half = width_of(box) / 2
        return [(-half, half), *((left - middle, right - middle) for left, right in below)]

    lefts, rights = zip(*pack(root), strict=True)
    places = {root: (-min(lefts), 0)}
    for box in root.walk():
        x, depth = places[box]
        places |= {child: (x + offsets[child], depth + 1) for child in box.children}
    return places, max(rights) - min(lefts)
