"""Tell a table's header from the title and the details that may stand above it."""

from collections.abc import Collection, Sequence
from statistics import median_high

from treecourse.sheets.sheet import key


def find_header(
    lines: Sequence[int], records: Sequence[Sequence[str]], expect: Collection[str]
) -> int:
    """The header's place among the records, none of which is empty."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in records]
    wanted = set(map(key, expect))
    if wanted and any(named := [len(wanted.intersection(map(key, cells))) for cells in records]):
        return max(range(len(records)), key=lambda i: (named[i], filled[i]))

    def is_title(i: int) -> bool:
        cells, below = records[i], filled[i + 1 :]
        if filled[i] <= 2 and cells[0].rstrip().endswith(":") and not cells[-1].endswith(":"):
            return True  # Exported on: | 1 May
        # pandas and R write a first column of row labels, and give it no name.
        count = filled[i] + (not cells[0].strip() and any(row[0].strip() for row in records[i:]))
        if count >= median_high(below):
            return False
        fuller = next(j for j in range(i + 1, len(records)) if filled[j] > count)
        set_apart = lines[fuller] - lines[i] > fuller - i  # by an empty line
        return set_apart or count * 2 <= max(below)

    return next((i for i in range(len(records) - 1) if not is_title(i)), len(records) - 1)
