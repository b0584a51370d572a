"""The ways in which people write a number."""

import re

import numpy as np

SPACERS = " \u00a0\u202f\u2009'\u2019"  # between thousands, whichever the decimal mark
OTHER_MARK = {".": ",", ",": "."}
ONES = str.maketrans("23456789", "11111111")


def _grammar(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d?\d?(?:[{OTHER_MARK[mark]}{SPACERS}]\d{{3}})+"
    digits = rf"(?:\d++|{grouped})(?:[{mark}]\d*+)?|[{mark}]\d++"
    return re.compile(rf"[-+−]?(?:(?:{digits})(?:[eE][-+]?\d++)?|(?i:inf|infinity))")


NUMBER = {mark: _grammar(mark) for mark in OTHER_MARK}  # by its decimal mark
# What a number would lose: the zeros of 007, or the end of sixteen digits.
CODE = re.compile(r"^(?:0\d+|[-+]?\d{16,})$", re.MULTILINE)
# $12, 12 %, 12 km/h. Letters before the digits would make it an id, such as D12.
WITH_UNIT = re.compile(r"([$€£¥₹]?) ?([-+−]?\d(?:[\d.,\s]*\d)?)\s?([$€£¥₹%]|°?[^\W\d][\w/]{0,5})?")


def is_number(text: str) -> bool:
    return any(grammar.fullmatch(text) for grammar in NUMBER.values())


def shapes(numerals: str) -> set[str]:
    """Its lines, with a 1 for each digit but 0. They match the same patterns, and are far fewer."""
    return set(numerals.translate(ONES).split("\n"))


def to_floats(numerals: str, mark: str) -> np.ndarray:
    """Each line must match `NUMBER[mark]`."""
    for old in OTHER_MARK[mark] + SPACERS:
        numerals = numerals.replace(old, "")
    return np.array(numerals.replace(mark, ".").replace("−", "-").split(), np.float64)
