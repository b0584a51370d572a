"""Decide what one column of a file holds: numbers, truth values or text."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import filterfalse
from typing import Any, Literal

import numpy as np
import pandas as pd

from treecourse.data.numerals import CODE, NUMBER, WITH_UNIT, is_number, shapes, to_floats
from treecourse.sheets.sheet import Sheet, SheetError, tidy

Kind = Literal["text", "numbers"]

GAP_WORDS = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"}
TRUTHS = {"true": True, "false": False}
FEW, MOST_CATEGORIES = 10, 100  # distinct values


class Cells:
    """A column, as its distinct `values` and a code for each row. A gap's code is -1.

    `kind` is what the user says it holds. Without that, anything doubtful is a `SheetError`.
    """

    def __init__(self, sheet: Sheet, place: int, gaps: set[str], kind: Kind | None) -> None:
        self.sheet, self.place, self.name, self.kind = sheet, place, sheet.header[place], kind
        self.codes, distinct = pd.factorize(np.fromiter(sheet.body.column(place), object))
        self.values: list[str] = distinct.tolist()
        self.text = "\n".join(self.values)  # one search of this is quicker than one of each value
        if not (re.fullmatch("[!-~\n]*", self.text) and self._has_no_breaks()):
            self._respell(list(map(tidy, self.values)))
        self._make_gaps(gaps)
        if kind != "text":
            self._refuse_doubtful_na()
            self._make_gaps(GAP_WORDS)
        if kind == "numbers" and self._unit():
            self._respell([re.sub(WITH_UNIT, r"\2", value) for value in self.values])
        self.marks = self._decimal_marks()

    def typed(self, decimal: str | None) -> Any:
        """An array for the table. `decimal` is the mark that the rest of the file uses."""
        if self.marks:
            return self._numbers(self._mark(decimal))
        if self.kind == "numbers":
            raise self._stray_word()
        if self.kind is None:
            self._refuse_spoilt_numbers()
            if self.is_truth():
                truths = np.array([TRUTHS[value.lower()] for value in self.values])
                return pd.api.extensions.take(truths, self.codes, allow_fill=True)
            self._refuse_two_spellings()
        return pd.Series(self.values, dtype=str).array.take(self.codes, allow_fill=True)

    def is_truth(self) -> bool:
        return bool(self.values) and all(value.lower() in TRUTHS for value in self.values)

    def doubt(self, value: str, cause: str, option: str) -> SheetError:
        line = self.line_of(value)
        return SheetError(
            f"Line {line} of {self.sheet.name} has {value!r} in column {self.name!r}{cause}", option
        )

    def line_of(self, value: str) -> int:
        return self.sheet.lines[int(np.argmax(self.codes == self.values.index(value)))]

    def _respell(self, values: Sequence[str | None]) -> None:
        """Values that are now alike become one, and None becomes a gap."""
        if values != self.values:
            codes, distinct = pd.factorize(np.array([*values, None], dtype=object))
            self.codes, self.values = codes[self.codes], distinct.tolist()
            self.text = "\n".join(self.values)

    def _has_no_breaks(self) -> bool:
        """Whether each value is one line of `text`."""
        return self.text.count("\n") < len(self.values)

    def _make_gaps(self, gaps: set[str]) -> None:
        if not gaps.isdisjoint(self.values):
            self._respell([None if value in gaps else value for value in self.values])

    def _rows_with(self, values: Collection[str]) -> int:
        return int(np.array([*(value in values for value in self.values), False])[self.codes].sum())

    def _decimal_marks(self) -> str:
        """The marks with which every value reads as a number: none, one or both."""
        if not self.values:
            return "" if self.kind == "text" else ".,"
        if self.kind == "text" or not (is_number(self.values[0]) and self._has_no_breaks()):
            return ""
        forms = shapes(self.text)
        marks = "".join(mark for mark in ".," if all(map(NUMBER[mark].fullmatch, forms)))
        return "" if not self.kind and any(map(CODE.match, forms)) else marks

    def _mark(self, decimal: str | None) -> str:
        if len(self.marks) == 1 and (decimal in (None, self.marks) or self.kind):
            return self.marks
        if "." not in self.text and "," not in self.text:
            return "."
        marked = next(value for value in self.values if "." in value or "," in value)
        if len(self.marks) == 1:
            raise self.doubt(
                next(filterfalse(NUMBER[str(decimal)].fullmatch, self.values)),
                f", but the file's decimal mark is {decimal!r}.",
                f"Pass numbers=[{self.name!r}] if it is a number, or text=[{self.name!r}].",
            )
        if self.place in self.sheet.fractions:
            return "."
        # Those who write 1.234 for a thousand do not put commas between their cells.
        source = self.sheet.source
        if "." in marked and source and source.separator == "," and not decimal:
            return "."
        if decimal is None:
            raise self.doubt(
                marked,
                ", where the mark could be for decimals or for thousands.",
                "Pass decimal='.' or decimal=','.",
            )
        return decimal

    def _numbers(self, mark: str) -> np.ndarray:
        numbers = to_floats(self.text, mark)
        if not re.search(rf"[{mark}a-zA-Z]", self.text) and (abs(numbers) < 2**53).all():
            numbers = numbers.astype(np.int64)
        return pd.api.extensions.take(numbers, self.codes, allow_fill=True)

    def _unit(self) -> str:
        """The one unit that is written beside every number, if there is one."""
        units = set()
        for value in self.values:
            if not (parts := WITH_UNIT.fullmatch(value)):
                return ""
            units.add(parts[1] + (parts[3] or ""))
        return units.pop() if len(units) == 1 else ""

    def _refuse_spoilt_numbers(self) -> None:
        """Read as text, a column of numbers would give a tree a branch for each of them."""
        if (unit := self._unit()) and (len(self.values) > FEW or not unit[0].isalpha()):
            raise self.doubt(
                self.values[0],
                f", where every number has the unit {unit!r}.",
                f"Pass numbers=[{self.name!r}] to drop the unit, or text=[{self.name!r}].",
            )
        words = set(filterfalse(is_number, self.values))
        code = CODE.search(self.text)
        if code and not words and re.search("[.,]", self.text):
            raise self.doubt(
                code[0],
                ", which looks like an id, among decimals.",
                f"Pass numbers=[{self.name!r}] or text=[{self.name!r}].",
            )
        if code or len(words) == len(self.values) or len(words) > max(FEW, len(self.values) / 10):
            return  # ids, plain text, or codes of which some happen to be all digits
        if self._rows_with(words) * 2 < (self.codes >= 0).sum() or len(self.values) > FEW * 2:
            raise self._stray_word()

    def _stray_word(self) -> SheetError:
        misfits = (list(filterfalse(grammar.fullmatch, self.values)) for grammar in NUMBER.values())
        word = min(misfits, key=len)[0]
        return self.doubt(
            word,
            ", which holds numbers.",
            f"Correct it, or pass gaps=[{word!r}] if it marks a gap, skip=[{self.line_of(word)}] "
            f"to leave the line out, or text=[{self.name!r}] if the values are categories.",
        )

    def _refuse_doubtful_na(self) -> None:
        """Beside EU and AS it is North America, and beside ZA it is Namibia."""
        codes = (re.fullmatch("[A-Z]{2}", value) for value in self.values)
        if all(codes) and "NA" in self.values and len(self.values) > 1:
            raise self.doubt(
                "NA",
                ", among other codes of two letters.",
                f"Pass gaps=['NA'] if it marks a gap, or text=[{self.name!r}] if it is a code.",
            )

    def _refuse_two_spellings(self) -> None:
        """`yes`, `Yes` and `yes.` would be three classes. But `Aa` and `aa` are two genotypes."""
        if len(self.values) > MOST_CATEGORIES:
            return
        first: dict[str, str] = {}
        for value in self.values:
            plain = unicodedata.normalize("NFKC", value).casefold().removesuffix(".")
            if (len(plain) > 2 or plain == "no") and first.setdefault(plain, value) != value:
                raise self.doubt(
                    value,
                    f", and line {self.line_of(first[plain])} has {first[plain]!r}.",
                    f"Spell them alike, or pass text=[{self.name!r}] to keep them apart.",
                )
