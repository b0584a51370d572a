"""The tables that several explorers open with."""

from typing import Any

import numpy as np
import pandas as pd

from treecourse.data import datasets


def census() -> tuple[Any, Any]:
    """The first 3,000 people of Adult."""
    X, y = datasets.load_xy("adult_train")
    columns = [
        "age",
        "education_num",
        "marital_status",
        "occupation",
        "capital_gain",
        "hours_per_week",
    ]
    return X.loc[:2999, columns], y[:3000]


def tumours() -> tuple[Any, Any]:
    """Two measurements on which the classes overlap, so that no simple boundary is right."""
    X, y = datasets.load_xy("breast_cancer_wisconsin")
    return X[["mean_smoothness", "mean_concavity"]], y


def disc(n: int = 240) -> tuple[Any, Any]:
    """Simulated points in a square, of which half lie in a circle. No one cut is of much use."""
    X = pd.DataFrame(np.random.RandomState(0).uniform(-1, 1, (n, 2)).round(3), columns=["a", "b"])
    return X, np.where(X["a"] ** 2 + X["b"] ** 2 < 2 / np.pi, "inside", "outside")
