"""A header and the rows of text under it, each with its line number."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from treecourse.errors import CourseError
from treecourse.sheets.body import Body


class SheetError(CourseError, ValueError):
    """What is wrong with a file. `option` is the advice for a caller who can pass options."""

    def __init__(self, cause: str, option: str = "") -> None:
        super().__init__(cause)
        self.option = option


class Row(NamedTuple):
    line: int  # counted from 1, as an editor or a spreadsheet shows it
    cells: list[str]


class Source(Protocol):
    """A text file that can be written back."""

    separator: str

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes: ...


@dataclass
class Sheet:
    name: str
    title: list[Row]  # whatever stands above the header
    header_line: int
    header: list[str]
    body: Body
    source: Source | None = None  # a workbook has none
    fractions: Collection[int] = ()  # the columns in which a point is surely a decimal point

    @property
    def lines(self) -> list[int]:
        return self.body.lines

    @cached_property
    def rows(self) -> list[Row]:
        """Tidied, and each as long as the header."""
        columns = (map(tidy, self.body.column(j)) for j in range(len(self.header)))
        return [Row(line, cells) for line, *cells in zip(self.lines, *columns, strict=True)]

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the header has, however it is spelt."""
        for name in names:
            found = [i for i, own in enumerate(self.header) if key(own) == key(name)]
            if len(found) > 1:
                found = [i for i in found if self.header[i] == name] or found
            if len(found) > 1:
                raise SheetError(
                    f"{self.name} has more than one column called {name!r}. Rename all but one."
                )
            if found:
                return found[0]
        return None

    def require(self, *names: str) -> int:
        if (found := self.find(*names)) is None:
            raise SheetError(
                f"{self.name} has no column called {' or '.join(map(repr, names))}. "
                f"Line {self.header_line} names: {', '.join(filter(None, self.header))}."
            )
        return found

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The same file, but for the text at each `(line, column)`."""
        if self.source is None:
            raise SheetError(f"{self.name} is a workbook. Save it as CSV, and use that file.")
        return self.source.with_cells(changes)


def tidy(cell: str) -> str:
    """Remove the differences that nobody can see: padding, and how an accent is stored."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    cell = cell.replace("\0", "").replace("\ufeff", "").replace("\r\n", "\n")
    return unicodedata.normalize("NFC", cell).strip()


def key(name: str) -> str:
    """`Student ID`, `student_id` and `StudentId` are one name."""
    return re.sub(r"[\s_-]+", "", tidy(name)).casefold()
