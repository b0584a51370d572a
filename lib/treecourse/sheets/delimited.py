"""Text with a separator between its cells: CSV, TSV and their relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from treecourse.sheets.body import Record
from treecourse.sheets.sheet import SheetError

# In order of preference: a comma is the likeliest of them to be part of a value.
SEPARATORS = "\t;,|"
SAMPLE_ROWS = 100


class Delimited:
    def __init__(self, name: str, text: str, encoding: str, separator: str | None) -> None:
        self.name = name
        self.encoding = "utf-8" if encoding == "ascii" else encoding  # to write it back in
        self.lines = io.StringIO(text, newline="").readlines()
        hint = re.match(r'"?sep=(.)"?\s*$', self.lines[0]) if self.lines else None  # for Excel
        self.start = 1 if hint else 0
        self.separator = separator or (hint[1] if hint else max(SEPARATORS, key=self._agreement))

    def records(self) -> Iterator[Record]:
        reader, line = self._reader(self.separator, self.start), self.start + 1
        try:
            for cells in reader:
                last = self.start + reader.line_num
                if last > line:
                    self._check_quotes(line, last)
                yield line, cells
                line = last + 1
        except csv.Error:  # a cell has outgrown the reader's limit
            raise self._open_quote(line) from None

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        lines = self.lines.copy()
        for (line, column), text in changes.items():
            reader = self._reader(self.separator, line - 1)
            next(reader)
            span = slice(line - 1, line - 1 + reader.line_num)
            record = "".join(lines[span])
            body = record.rstrip("\r\n")
            cells = self._as_written(body)
            cells += [""] * (column + 1 - len(cells))
            if cells[column].startswith('"') or set(text) & {self.separator, '"', "\r", "\n"}:
                text = '"' + text.replace('"', '""') + '"'
            cells[column] = text
            changed = self.separator.join(cells) + record[len(body) :]
            lines[span] = [changed, *[""] * (reader.line_num - 1)]
        try:
            return "".join(lines).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise SheetError(
                f"{self.name} is in {self.encoding}, which has no {error.object[error.start]!r}. "
                "Save it as CSV UTF-8."
            ) from None

    def _reader(self, separator: str, start: int) -> Any:
        lines = map(self.lines.__getitem__, range(start, len(self.lines)))
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def _agreement(self, separator: str) -> float:
        """How many of the first rows this separator cuts into the same number of cells."""
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows: Iterator[list[str]] = filter(any, self._reader(separator, self.start))
            widths.update(map(len, islice(rows, SAMPLE_ROWS)))
        uncut = widths.pop(1, 0)
        most = max(widths.values(), default=0)
        if most == 1 and uncut > widths.total():  # one column, with a stray mark in a value
            most = 0
        return most or (separator == ",") / 2

    def _as_written(self, record: str) -> list[str]:
        """A record's cells, with their quotes and spaces."""
        mark = re.escape(self.separator)
        return re.findall(rf'((?: *"(?:[^"]|"")*+")?[^{mark}]*){mark}', record + self.separator)

    def _check_quotes(self, first: int, last: int) -> None:
        """A stray quote would swallow the rows after it, as if they were one long cell."""
        for cell in self._as_written("".join(self.lines[first - 1 : last])):
            if not re.fullmatch(r'(?! *")(?s:.*)| *"(?:[^"]|"")*+"\s*', cell):
                raise self._open_quote(first)

    def _open_quote(self, line: int) -> SheetError:
        return SheetError(
            f'Line {line} of {self.name} opens a quote (") that is not closed at the end of its '
            f"cell, or has a cell of over {csv.field_size_limit():,} characters. Correct that line."
        )
