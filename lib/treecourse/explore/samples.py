"""Check and divide the data that an explorer is given."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treecourse.data import datasets
from treecourse.data.tables import as_table, is_numeric
from treecourse.data.targets import encode_classes

MAX_CLASSES = 12


class Part(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray

    def error(self, model: Any) -> float:
        """The share of rows that a model gets wrong, or its mean squared error."""
        return self._error(model, model.predict(self.X))

    def staged_errors(self, ensemble: Any) -> list[float]:
        return [self._error(ensemble, stage) for stage in ensemble.staged_predict(self.X)]

    def _error(self, model: Any, predicted: np.ndarray) -> float:
        missed = predicted != self.y if hasattr(model, "classes_") else (predicted - self.y) ** 2
        return float(missed.mean())


def classified(X: Any, y: Any, most_classes: int = MAX_CLASSES) -> Part:
    table = as_table(X)
    classes, labels = encode_classes(y, len(table))
    if len(classes) > most_classes:
        raise ValueError(f"y has {len(classes)} classes, and this picture holds {most_classes}.")
    return Part(table, classes[labels])


def dealt(rows: Part, n: int = 2) -> list[Part]:
    if len(rows.y) < 2 * n:
        raise ValueError(f"This explorer needs {2 * n} rows or more, to hold some out.")
    return [Part(X, y.to_numpy(rows.y.dtype)) for X, y in datasets.deal(*rows, n)]


def stride(n: int, most: int) -> int:
    """The least step through `n` rows that takes about `most` of them or fewer."""
    return n // (most + 1) + 1


def thinned(rows: Part, most: int) -> Part:
    step = stride(len(rows.y), most)
    return Part(rows.X.iloc[::step], rows.y[::step])


def plane(X: Any, y: Any, most_rows: int) -> list[Part]:
    """Training and test rows, on the first two numeric columns, less the rows with a gap there."""
    table, labels = classified(X, y)
    if len(names := numeric_columns(table)[:2]) < 2:
        raise ValueError("Regions need two numeric columns that vary, and X has fewer.")
    known = table[names].notna().all(axis=1).to_numpy()
    return dealt(thinned(Part(table[names][known].astype(float), labels[known]), most_rows))


def text_columns(table: pd.DataFrame) -> list[Any]:
    return [
        name for name, column in table.items() if not is_numeric(column) and column.nunique() > 1
    ]


def numeric_columns(table: pd.DataFrame) -> list[Any]:
    return [name for name, column in table.items() if is_numeric(column) and column.nunique() > 1]
