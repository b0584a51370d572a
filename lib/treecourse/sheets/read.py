"""From a file to a sheet: what kind of file it is, and where its header stands."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import chardet

from treecourse.sheets import workbook
from treecourse.sheets.body import Body, Record
from treecourse.sheets.delimited import Delimited
from treecourse.sheets.header import find_header
from treecourse.sheets.sheet import Row, Sheet, SheetError, tidy

MAX_MEGABYTES = 200
HEADER_WITHIN = 100  # rows
# What Excel saves. Among all the world's code pages, a few accented names are too little to go on.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def read_sheet(
    path: Path,
    expect: Collection[str] = (),
    *,
    header: int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip: Collection[int] = (),
) -> Sheet:
    """Read a CSV file, a TSV file or a workbook, whatever its name ends in.

    The header is on the line `header` (0 for none), or else is the first row that has one of the
    names in `expect`, or else the first that is no title. Empty rows and the lines in `skip` are
    left out.
    """
    content = read_bytes(path)
    source, fractions = None, dict[int, int]()
    records: Iterator[Record]
    if content.startswith(workbook.SIGNATURES):
        grid, fractions = workbook.read(path.name, content, sheet)
        records = enumerate(grid, 1)
    else:
        source = Delimited(path.name, *decode(path.name, content, encoding), sep)
        records = source.records()
    records = (
        (line, cells)
        for line, cells in records
        if cells and (cells[0].strip() or "".join(cells).strip()) and line not in skip
    )

    if not (
        head := list(islice(records, None if header == 0 else max(HEADER_WITHIN, header or 0)))
    ):
        raise SheetError(f"{path.name} is empty.")
    lines, rows = zip(*head, strict=True)
    if header and header not in lines:
        raise SheetError(f"Line {header} of {path.name} is empty, so it cannot be the header.")
    if header == 0:
        title, top, below = [], Row(0, [""] * max(map(len, rows))), head
    else:
        at = lines.index(header) if header else find_header(lines, rows, expect)
        *title, top = (Row(line, list(map(tidy, cells))) for line, cells in head[: at + 1])
        below = head[at + 1 :]
    body = Body(_no_longer_than(top, chain(below, records), path.name))
    exact = [j for j, last in fractions.items() if last > top.line]
    return Sheet(path.name, title, *top, body, source, exact)


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise SheetError(f"There is no file {path.absolute()}.")
    if path.stat().st_size > MAX_MEGABYTES << 20:
        raise SheetError(f"{path.name} is over {MAX_MEGABYTES} MB, the most that can be read.")
    return path.read_bytes()


def decode(name: str, content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding."""
    encoding = encoding or chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=ENCODINGS
    ).get("encoding")
    if encoding is None:
        raise SheetError(f"{name} is neither text nor a workbook. Save the table as CSV or .xlsx.")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SheetError(
            f"Line {line} of {name} is not {encoding} text. Save the file as CSV UTF-8.",
            "Or name its encoding, as in encoding='cp1250'.",
        ) from None


def _no_longer_than(header: Row, records: Iterable[Record], name: str) -> Iterator[Record]:
    width = len(header.cells)
    for line, cells in records:
        if len(cells) > width:
            if any(map(str.strip, cells[width:])):
                raise SheetError(
                    f"Line {line} of {name} has {len(cells)} cells, but the header on line "
                    f"{header.line} has {width}. Put quotes around a value that holds the "
                    "separator.",
                    "If the header or the separator is another, pass header=LINE or sep=';'.",
                )
            cells = cells[:width]
        yield line, cells
