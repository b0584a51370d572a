"""Read a user's own file as a table, and ask wherever it could mean two things."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from treecourse.data import misreadings
from treecourse.data.cells import Cells, Kind
from treecourse.sheets import Sheet, SheetError, read_sheet
from treecourse.sheets.arff import read_arff

MOST_DOUBTS = 3  # in one message


def read_table(
    path: str | os.PathLike[str],
    *,
    text: Collection[str] = (),
    numbers: Collection[str] = (),
    gaps: Collection[str] = (),
    decimal: str | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    skip: Collection[int] = (),
    pad: bool = False,
    sheet: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, Excel, OpenDocument or ARFF file as a DataFrame, with NaN for each gap.

    Most files need no option. Where one is needed, the error says which.

    text, numbers   Columns to keep as they are written, or to read as numbers
    gaps            What marks a gap, besides an empty cell, `?`, `NA` and the like
    decimal         "." or ","
    header          The line with the columns' names, counted from 1, or 0 if there is none
    names           The columns' names, for a file with no header
    skip            Lines to leave out
    pad             Fill out a short row with gaps
    sheet           Which sheet of a workbook
    sep, encoding   The separator and the encoding of a text file
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal should be '.' or ',', not {decimal!r}.")
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep should be one character, not {sep!r}.")
    marks, skip = set(map(str, _listed(gaps))), set(_listed(skip))
    try:
        kinds: dict[int, Kind] = {}
        if path.suffix.lower() == ".arff":
            found, attributes = read_arff(path, encoding, skip)
            kinds = {j: "numbers" if a.numeric else "text" for j, a in enumerate(attributes)}
            marks, decimal = marks | {""}, "."
        else:
            header = 0 if names and header is None else header
            found = read_sheet(
                path, header=header, sep=sep, encoding=encoding, sheet=sheet, skip=skip
            )
            marks |= {"", "?"}
        used = _columns(found, names, pad)
        kinds |= dict.fromkeys(map(found.require, _listed(numbers)), "numbers")
        kinds |= dict.fromkeys(map(found.require, _listed(text)), "text")
        columns = [Cells(found, j, marks, kinds.get(j)) for j in used]
        if header is None and path.suffix.lower() != ".arff":
            misreadings.refuse_data_as_header(found, columns)
        misreadings.refuse_spaces_as_one_column(found, columns)
        misreadings.refuse_totals(found, columns)
        table = _typed(columns, decimal or _decimal_mark(columns))
    except SheetError as error:
        raise SheetError(f"{error} {error.option}".strip()) from None
    if found.title:
        table.attrs["title"] = "\n".join(" ".join(filter(None, row.cells)) for row in found.title)
    return table


def _listed(given: Collection | str | int) -> list:
    return [given] if isinstance(given, str | int | float) else list(given)


def _columns(sheet: Sheet, names: Sequence[str] | None, pad: bool) -> list[int]:
    """The place of each column that has a name or a value. Completes the header."""
    if not sheet.lines:
        raise SheetError(
            f"{sheet.name} has no rows under its header, on line {sheet.header_line}.",
            "If that line is the one row, pass header=0.",
        )
    lengths = np.array(sheet.body.lengths)
    longest = lengths.max()
    used = [
        j
        for j, name in enumerate(sheet.header)
        if name or (j < longest and not sheet.body.is_blank(j))
    ]
    if not pad and (short := lengths <= used[-1]).any():
        line, length = sheet.lines[short.argmax()], lengths[short.argmax()]
        raise SheetError(
            f"Line {line} of {sheet.name} has only {length} of the {used[-1] + 1} cells.",
            f"Correct it, or pass skip=[{line}], or pad=True if its last cells are gaps.",
        )
    _name(sheet, used, names)
    return used


def _name(sheet: Sheet, used: list[int], names: Sequence[str] | None) -> None:
    if names and len(names) != len(used):
        raise SheetError(f"{sheet.name} has {len(used)} columns, but names has {len(names)}.")
    advice = f"Correct that line, or pass names=[...] and header={sheet.header_line}."
    for place, j in enumerate(used):
        if sheet.header_line and place and not (names or sheet.header[j]):  # the first: row labels
            raise SheetError(
                f"Line {sheet.header_line} of {sheet.name} gives column {j + 1} no name.",
                f"{advice} If the header is on another line, pass header=LINE.",
            )
        sheet.header[j] = names[place] if names else sheet.header[j] or f"column {j + 1}"
    [(name, count)] = Counter(sheet.header[j] for j in used).most_common(1)
    if count > 1:
        raise SheetError(
            f"Line {sheet.header_line} of {sheet.name} names {count} columns {name!r}.",
            f"{advice} If the file has no header, pass header=0.",
        )


def _decimal_mark(columns: list[Cells]) -> str | None:
    """The one that most columns insist on, if any does."""
    votes = [column.marks for column in columns if len(column.marks) == 1]
    return max(".,", key=votes.count) if votes else None


def _typed(columns: list[Cells], decimal: str | None) -> pd.DataFrame:
    typed, doubts = {}, []
    for column in columns:
        try:
            typed[column.name] = column.typed(decimal)
        except SheetError as doubt:
            doubts.append(f"{doubt} {doubt.option}")
    if doubts:
        more = [f"And so on, in {len(doubts)} columns."] if doubts[MOST_DOUBTS:] else []
        raise SheetError("\n".join(doubts[:MOST_DOUBTS] + more))
    return pd.DataFrame(typed, copy=False)
