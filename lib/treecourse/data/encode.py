"""Turn a table into integer codes, once, so that no learner ever compares text or floats."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

MAX_CLASSES = 1000


class Column(NamedTuple):
    """What a model remembers about an attribute."""

    name: Hashable
    levels: np.ndarray | None  # the categories, sorted as text; None in a numeric column

    @property
    def numeric(self) -> bool:
        return self.levels is None


class Encoded(NamedTuple):
    """`codes[j, i]` is the rank of row `i` among `values[j]`. A gap ranks last of all."""

    columns: list[Column]
    values: list[np.ndarray]
    codes: np.ndarray

    @property
    def gap_codes(self) -> np.ndarray:
        return np.array([len(values) for values in self.values])


def encode(X: Any) -> Encoded:
    """Rank-code each column of a training table."""
    table = as_table(X)
    encoded = Encoded([], [], np.empty(table.shape[::-1], np.uint32))
    for j, (name, column) in enumerate(table.items()):
        numeric = _is_numeric(column)
        values, encoded.codes[j] = _rank(_numbers(column)) if numeric else _categorise(column)
        encoded.columns.append(Column(name, None if numeric else values))
        encoded.values.append(values)
    return encoded


def encode_like(X: Any, columns: Sequence[Column]) -> np.ndarray:
    """New rows as floats: a number as itself, a category as its code, anything unknown as NaN."""
    table = _in_order(as_table(X), [column.name for column in columns])
    if all(column.numeric for column in columns) and all(t.kind in "iuf" for t in table.dtypes):
        numbers = table.to_numpy(np.float64, na_value=np.nan)
        if not np.isinf(numbers).any():
            return np.ascontiguousarray(numbers)
    rows = np.empty(table.shape)
    for j, (known, (_, column)) in enumerate(zip(columns, table.items(), strict=True)):
        if known.levels is None:
            rows[:, j] = _numbers(column)
        else:
            seen, codes = _categorise(column)
            position = pd.Index(known.levels, dtype=object).get_indexer(seen)
            if (position < 0).all() and set(map(str, seen)) & set(map(str, known.levels)):
                raise ValueError(
                    f"Column {known.name!r} is of another type than in training. "
                    "Convert it in the same way, such as with .astype(str)."
                )
            rows[:, j] = np.append(np.where(position < 0, np.nan, position), np.nan)[codes]
    return rows


def encode_classes(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's index among them."""
    if y is None:
        raise ValueError("The target y is missing: pass one class for each row of X.")
    if isinstance(y, str):
        raise ValueError(
            f"y must be the labels, not a name. Pass table.drop(columns={y!r}), table[{y!r}]."
        )
    labels = y if isinstance(y, pd.Series) else pd.DataFrame(y).squeeze(axis="columns")
    if labels.shape != (n_rows,):
        raise ValueError(f"X has {n_rows} rows, so y must be one column of {n_rows} labels.")
    codes, found = pd.factorize(labels)
    classes = np.asarray(found)
    if (codes < 0).any():
        raise ValueError(f"The target is missing in {(codes < 0).sum()} rows. Drop them first.")
    if (
        classes.dtype.kind == "f"
        and not (np.isfinite(classes) & (classes == classes.round())).all()
    ):
        raise ValueError(
            "The target is continuous, not a set of classes. Bin it: pandas.cut(y, 3).astype(str)"
        )
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"The target has {len(classes):,} different values, and the limit is {MAX_CLASSES:,} "
            "classes. Is it an identifier or a measurement?"
        )
    if len({isinstance(label, str) for label in classes}) > 1:
        raise ValueError("The target mixes text and numbers. Convert it with y.astype(str).")
    order = np.argsort(classes)
    return classes[order], np.argsort(order).astype(np.uint32)[codes]


def as_table(X: Any) -> pd.DataFrame:
    """A DataFrame from a DataFrame, a Series, an array, one row or many, or a dict of columns."""
    if isinstance(X, dict) and X and all(map(pd.api.types.is_scalar, X.values())):
        X = [X]
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    if table.empty:
        raise ValueError(f"The table is empty: {len(table)} rows and {table.shape[1]} columns.")
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"More than one column is called {twice!r}. Rename or drop one.")
    return table


def _in_order(table: pd.DataFrame, names: list[Hashable]) -> pd.DataFrame:
    """Match columns by name, or by position where either side has no names."""
    given = list(table.columns)
    if given == names:
        return table
    if list(range(len(given))) == given or list(range(len(names))) == names:
        if len(given) != len(names):
            raise ValueError(f"X has {len(given)} columns, but the model learnt from {len(names)}.")
        return table
    if missing := [name for name in names if name not in given]:
        raise ValueError(f"The model learnt from columns that X lacks: {missing}.")
    return table[names]


def _is_numeric(column: pd.Series) -> bool:
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column)
    else:
        kind = {"i": "integer", "u": "integer", "f": "floating", "c": "complex"}.get(
            column.dtype.kind, "datetime" if column.dtype.kind in "mM" else "category"
        )
    if kind.startswith(("date", "time", "complex")):
        raise ValueError(
            f"Column {column.name!r} holds {kind} values, which a tree cannot test. "
            "Turn it into numbers (a year, a count of days) or drop it."
        )
    return kind in {"integer", "floating", "mixed-integer-float", "decimal"}


def _numbers(column: pd.Series) -> np.ndarray:
    try:
        numbers = column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {column.name!r} should be numeric: {error}.") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Column {column.name!r} has an infinite value. Replace it or drop it.")
    return numbers


def _rank(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, codes = np.unique(numbers, return_inverse=True)  # puts NaN last
    return values[~np.isnan(values)], codes


def _categorise(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    try:
        codes, found = pd.factorize(column)  # gives a gap -1
    except TypeError:
        raise ValueError(f"Column {column.name!r} holds lists or dicts, not categories.") from None
    levels = np.asarray(found, dtype=object)
    order = np.argsort(np.array([str(level) for level in levels], dtype=object))
    return levels[order], np.append(np.argsort(order), len(levels))[codes]
