"""The course's tables, each with its credit."""

import json
from functools import cache
from typing import Any

import pandas as pd

from treecourse.shipped import DATASETS


def names() -> list[str]:
    """The names that `load` accepts."""
    return sorted(_schema())


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a table. Its target is the last column, and a gap is NaN."""
    # Only an empty cell is a gap: "none" is a real category in the credit table.
    return pd.read_csv(DATASETS / _entry(name)["file"], keep_default_na=False, na_values=[""])


def load_xy(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """A table as its attributes `X` and its target `y`."""
    table = load(name)
    target = table.pop(_entry(name)["target"])
    return table, target


def credit(name: str) -> str:
    """Who made a table, and under which licence it is shared."""
    _entry(name)
    lines = (DATASETS / "SOURCES.md").read_text(encoding="utf-8").splitlines()
    rows = (line.replace("*", "").strip("| ").split(" | ") for line in lines if line[:1] == "|")
    _, makers, licence, *_ = next(row for row in rows if name in row[0].split())
    return f"{name}: {makers}. Licence: {licence}."


@cache
def _schema() -> dict[str, Any]:
    return json.loads((DATASETS / "schema.json").read_text(encoding="utf-8"))


def _entry(name: str) -> dict[str, Any]:
    if name not in _schema():
        raise ValueError(f"There is no table called {name!r}. Choose from: {', '.join(names())}.")
    return _schema()[name]
