"""Weka's ARFF format. SciPy's reader refuses strings, sparse rows and accents, so is not used."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from treecourse.sheets.body import Body, Record
from treecourse.sheets.read import decode, read_bytes
from treecourse.sheets.sheet import Sheet, SheetError, tidy

# A bare or a quoted word, a brace, a comment, or a quote that is never closed.
TOKEN = re.compile(r"""[^\s,{}%'"]+|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[{}]|%.*|['"]""")
SPECIAL = re.compile(r"""[{}%'"]""")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Attribute(NamedTuple):
    name: str
    numeric: bool
    values: list[str] | None  # those that a nominal attribute declares


def read_arff(
    path: Path, encoding: str | None, skip: Collection[int]
) -> tuple[Sheet, list[Attribute]]:
    """The rows, with an empty cell for each `?`, and what the file declares of each column."""
    text, _ = decode(path.name, read_bytes(path), encoding)
    attributes: list[Attribute] = []
    records, data_line = list[Record](), 0
    for line, written in enumerate(re.split("\r\n?|\n", text), 1):
        plain = not SPECIAL.search(written)
        tokens = written.replace(",", " ").split() if plain else TOKEN.findall(written)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if not tokens or line in skip:
            continue
        try:
            if "'" in tokens or '"' in tokens:
                raise ValueError("has a quote that is not closed")
            if data_line:
                records.append((line, _record(tokens, attributes)))
            elif (keyword := tokens[0].lower()) == "@attribute":
                attributes.append(_attribute(*map(_word, tokens[1:])))
            elif keyword == "@data":
                data_line = line
            elif keyword != "@relation":
                raise ValueError("should start with @relation, @attribute or @data")
        except ValueError as error:
            raise SheetError(f"Line {line} of {path.name} {error}.") from None
    if not (attributes and data_line):
        raise SheetError(f"{path.name} needs @attribute lines, and then a @data line.")
    sheet = Sheet(path.name, [], data_line, [a.name for a in attributes], Body(records))
    _refuse_undeclared(sheet, attributes)
    return sheet, attributes


def _attribute(name: str = "", kind: str = "", *rest: str) -> Attribute:
    if kind == "{" and rest[-1:] == ("}",):
        return Attribute(tidy(name), False, list(rest[:-1]))
    if kind.lower() not in ("numeric", "real", "integer", "string", "date"):
        raise ValueError("should declare a name, and then numeric, string, date or {its, values}")
    return Attribute(tidy(name), kind.lower() not in ("string", "date"), None)


def _record(tokens: list[str], attributes: list[Attribute]) -> tuple[str, ...]:
    if "{" in tokens[1:]:
        raise ValueError("gives its row a weight. Make the weights an attribute of their own")
    if tokens[0] == "{":
        return _sparse(tokens, attributes)
    if len(tokens) != len(attributes):
        raise ValueError(
            f"has {len(tokens)} values for {len(attributes)} attributes. Write ? for a gap, and "
            "put quotes around a value with a space"
        )
    return tuple(map(_word, tokens))


def _sparse(tokens: list[str], attributes: list[Attribute]) -> tuple[str, ...]:
    """`{1 x, 3 y}`: whatever is left out is zero, or the attribute's first value."""
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    known = all(place.isdecimal() and int(place) < len(attributes) for place in places)
    if not known or len(places) != len(values) or tokens[-1] != "}":
        raise ValueError("should hold pairs of an attribute's number and its value: {0 a, 3 b}")
    cells = ["0" if a.numeric else a.values[0] if a.values else "" for a in attributes]
    for place, value in zip(places, values, strict=True):
        cells[int(place)] = _word(value)
    return tuple(cells)


@lru_cache(maxsize=4096)
def _word(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _refuse_undeclared(sheet: Sheet, attributes: list[Attribute]) -> None:
    for j, (name, _, values) in enumerate(attributes):
        if values is not None:
            cells, allowed = sheet.body.column(j), {"", *values}
            if stranger := next(filterfalse(allowed.__contains__, cells), None):
                raise SheetError(
                    f"Line {sheet.lines[cells.index(stranger)]} of {sheet.name} has {stranger!r}, "
                    f"which is not among the values that @attribute {name} declares. "
                    "Correct it, or add it there."
                )
