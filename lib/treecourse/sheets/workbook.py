"""One sheet of an Excel or OpenDocument workbook, as text."""

import io
import re
import zipfile
import zlib
from datetime import datetime, time

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from treecourse.sheets.sheet import SheetError, key

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip, and the container of an old .xls


def read(name: str, content: bytes, wanted: str | None) -> tuple[list[list[str]], dict[int, int]]:
    """Every row from the first, so that a row's place is the number that Excel shows.

    With them, for each column that stores fractions as numbers, the last line that has one.
    """
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tab, rows = _choose(name, book, wanted)
        cells = [list(map(_as_text, row)) for row in rows]
        _restore_zeros(content, tab, cells)
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, NotImplementedError) as error:
        raise SheetError(
            f"{name} is not a workbook that can be opened ({error}). "
            "Save it again as .xlsx or CSV, without a password."
        ) from None
    fractions = {
        j: line
        for line, row in enumerate(rows, 1)
        for j, value in enumerate(row)
        if type(value) is float and not value.is_integer()
    }
    return cells, fractions


def _choose(name: str, book: CalamineWorkbook, wanted: str | None) -> tuple[str, list]:
    if wanted is None:
        tabs = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
    elif not (tabs := [tab for tab in book.sheet_names if key(tab) == key(str(wanted))]):
        raise SheetError(f"{name} has no sheet {wanted!r}. It has: {', '.join(book.sheet_names)}.")
    sheets = (book.get_sheet_by_name(tab, load_merged_cells=False) for tab in tabs)
    used = {sheet.name: sheet for sheet in sheets if sheet.height}
    # Beside a table, a sheet of one row or one column is a note.
    used = {tab: sheet for tab, sheet in used.items() if min(sheet.height, sheet.width) > 1} or used
    if len(used) > 1:
        raise SheetError(
            f"{name} has more than one sheet: {', '.join(used)}. Save the one you mean by itself.",
            f"Or name it: sheet={next(iter(used))!r}.",
        )
    if not used:
        return "", []
    [(tab, sheet)] = used.items()
    return tab, sheet.to_python(skip_empty_area=False, preserve_errors=True)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return value.value if isinstance(value, CellError) else str(value)


def _restore_zeros(content: bytes, tab: str, cells: list[list[str]]) -> None:
    """Excel shows the id 00123 by storing 123 with the format 00000, which calamine leaves out."""
    if not (cells and content.startswith(b"PK")):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        styles = parts.read("xl/styles.xml") if "xl/styles.xml" in parts.namelist() else b""
    if re.search(rb'formatCode="00+"', styles):
        import openpyxl  # many times slower, so only where it is needed

        sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[tab]
        for texts, row in zip(
            cells, sheet.iter_rows(1, len(cells), 1, len(cells[0])), strict=False
        ):
            for column, cell in enumerate(row):
                if texts[column].isdigit() and re.fullmatch("00+", cell.number_format or ""):
                    texts[column] = texts[column].zfill(len(cell.number_format))
