"""The cells under a header, kept by column."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

Record = tuple[int, Sequence[str]]  # the line on which it starts, and its cells as written

APART = "\0"
BLOCK = 256  # rows


class Body:
    """A stretch of a column is one string. A string for each cell would take ten times the room."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.lines: list[int] = []
        self.lengths: list[int] = []
        self._blocks: list[tuple[int, list[str]]] = []
        records = iter(records)
        while block := list(islice(records, BLOCK)):
            lines, rows = zip(*block, strict=True)
            self.lines += lines
            self.lengths += map(len, rows)
            self._blocks.append((len(rows), list(map(_joined, zip_longest(*rows, fillvalue="")))))

    def column(self, j: int) -> list[str]:
        """With an empty cell for each row that ends before it."""
        parts = [own[j] if j < len(own) else APART * (n - 1) for n, own in self._blocks]
        return APART.join(parts).split(APART) if parts else []

    def is_blank(self, j: int) -> bool:
        return not any(own[j].replace(APART, "").strip() for _, own in self._blocks if j < len(own))


def _joined(cells: Sequence[str]) -> str:
    text = APART.join(cells)
    if text.count(APART) < len(cells):
        return text
    return APART.join(cell.replace(APART, "") for cell in cells)
