"""Check and encode what is to be predicted, and the weight of each row."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

MAX_CLASSES = 1000
MAX_SIZE = 1e50  # of a target or a weight: products and sums of larger ones could overflow


def outputs(y: Any, n_rows: int) -> list[Any]:
    """The target's columns, each a Series or an array. Most targets have one."""
    if y is None:
        raise ValueError(
            "The target is missing: a learner requires y to be passed, but the target y is None."
        )
    if isinstance(y, str):
        raise ValueError(
            f"y must be the labels, not a name. Pass table.drop(columns={y!r}), table[{y!r}]."
        )
    if hasattr(y, "__array__") and not hasattr(y, "dtype") and not isinstance(y, pd.DataFrame):
        y = np.asarray(y)
    plain = isinstance(y, pd.Series | np.ndarray) and y.ndim == 1
    columns = [y] if plain else [column for _, column in pd.DataFrame(y).items()]
    if (n_given := len(columns[0]) if columns else 0) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {n_given}.")
    if any(column.dtype.kind == "c" for column in columns):
        raise ValueError("Complex data not supported, as in the target.")
    return columns


def is_table(y: Any) -> bool:
    return (y.ndim if hasattr(y, "ndim") else np.asarray(y).ndim) == 2


def encode_classes(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes of a one-column target, and each row's index among them."""
    labels, *others = outputs(y, n_rows)
    if others:
        raise ValueError(f"y must be one column of labels, not {1 + len(others)}.")
    codes, found = pd.factorize(labels)
    _require_known(codes < 0)
    classes = np.asarray(found)
    if classes.dtype.kind == "f" and np.isinf(classes).any():
        raise ValueError("The target has an infinite value. Replace it or drop the row.")
    if classes.dtype.kind == "f" and (classes != classes.round()).any():
        raise ValueError(
            "The target is continuous, not a set of classes. Use a regressor or the criterion "
            "'variance', or bin it: pandas.cut(y, 3).astype(str)"
        )
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"The target has {len(classes):,} different values, and the limit is {MAX_CLASSES:,} "
            "classes. Is it an identifier or a measurement?"
        )
    if classes.dtype == object:
        if isinstance(classes[0], pd.Interval):  # scikit-learn's scores refuse these
            raise ValueError("The target holds intervals. Make them text with y.astype(str).")
        if len({isinstance(label, str) for label in classes}) > 1:
            raise ValueError("The target mixes text and numbers. Convert it with y.astype(str).")
        if not isinstance(classes[0], str):  # scikit-learn's scores refuse numbers held as objects
            classes = pd.Series(classes).infer_objects().to_numpy()
    order = classes.argsort()
    return classes[order], order.argsort()[codes]


def encode_amounts(y: Any, n_rows: int) -> np.ndarray:
    """A numeric target, as [row, output]."""
    columns = outputs(y, n_rows)
    amounts = np.empty((n_rows, len(columns)))
    for output, column in enumerate(columns):
        _require_known(pd.isna(column))
        try:
            if column.dtype.kind in "mM":
                raise TypeError(f"it holds {column.dtype}")
            amounts[:, output] = column
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"The target should be numeric ({error}). For classes, use a classifier."
            ) from None
    if not np.abs(amounts).max() <= MAX_SIZE:
        raise ValueError(f"The target has an infinite value, or one beyond {MAX_SIZE:g}.")
    return amounts


def row_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise ValueError(f"X has {n_rows} rows, but sample_weight has shape {weights.shape}.")
    if not (weights.min() >= 0 and 0 < weights.max() <= MAX_SIZE):
        raise ValueError("The weights must be finite, never negative and not all zero.")
    return weights.copy()


def class_weights(class_weight: Any, classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weight of each class. "balanced" gives them all the same total."""
    if class_weight == "balanced":
        return len(labels) / len(classes) / np.bincount(labels)
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            "class_weight must be 'balanced' or a dict such as {'yes': 5}, or a list of dicts "
            f"with one for each output, not {class_weight!r}."
        )
    names = classes.tolist()
    # A fold of cross-validation may lack a class, but then the others are all named.
    if (unknown := set(class_weight) - set(names)) and set(names) - set(class_weight):
        raise ValueError(f"class_weight names {unknown.pop()!r}, but the classes are {names}.")
    return np.array([class_weight.get(name, 1.0) for name in names], dtype=np.float64)


def weight_by_class(by_class: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """Each row's, multiplied over the outputs. A label of -1, for an unknown class, weighs 1."""
    each = [
        np.append(own, 1.0)[codes]
        for own, codes in zip(by_class, labels.T.astype(int), strict=True)
    ]
    return np.prod(each, axis=0)


def _require_known(missing: Any) -> None:
    if missing.any():
        raise ValueError(f"The target is missing (NaN) in {missing.sum()} rows. Drop them first.")
