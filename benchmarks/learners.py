"""ID3 and CART beside scikit-learn's tree, one thread each, fully grown."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import treecourse as tc
from timing import compared, print_table, side_by_side


def simulated(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(n_rows, 20, n_informative=8, n_classes=3, random_state=n_rows)


def cart_tables() -> Iterator[tuple[str, Any, Any]]:
    for name in ("iris", "breast_cancer_wisconsin", "adult_train"):
        X, y = tc.datasets.load_xy(name)
        yield name, X.select_dtypes("number"), y
    for n_rows in (1_250, 12_500, 125_000):
        yield "continuous", *simulated(n_rows)
    X, y = simulated(125_000)
    yield "whole numbers", X.round(), y


def id3_tables() -> Iterator[tuple[str, Any, Any]]:
    for name in ("weather_nominal", "vote", "credit_g", "adult_train"):
        X, y = tc.datasets.load_xy(name)
        yield name, X.select_dtypes(exclude="number").fillna("unknown"), y
    X, y = simulated(125_000)
    yield "four levels", pd.DataFrame(np.digitize(X, [-1, 0, 1])).astype("category"), y


def race(learner: str, table: str, X: Any, y: Any, ours: Any, theirs: Any) -> list[str]:
    """Fit on four rows in five, score on the fifth, and time predicting them all."""
    held_out = np.arange(len(y)) % 5 == 4
    train, test = (X[~held_out], y[~held_out]), (X[held_out], y[held_out])
    fit = side_by_side(lambda: ours.fit(*train), lambda: theirs.fit(*train))
    predict = side_by_side(lambda: ours.predict(X), lambda: theirs.predict(X), budget=0.5)
    shape = "{:,} x {}".format(*train[0].shape)
    accuracy = f"{ours.score(*test):.3f} / {theirs.score(*test):.3f}"
    return [learner, table, shape, *compared(*fit), compared(*predict)[-1], accuracy]


def races() -> Iterator[list[str]]:
    for criterion in ("gini", "entropy"):
        for table in cart_tables():
            theirs = DecisionTreeClassifier(criterion=criterion, random_state=0)
            yield race(f"CART, {criterion}", *table, tc.CARTClassifier(criterion), theirs)
    for table in id3_tables():
        theirs = make_pipeline(
            OneHotEncoder(sparse_output=False, handle_unknown="ignore", dtype=np.float32),
            DecisionTreeClassifier(criterion="entropy", random_state=0),
        )
        yield race("ID3", *table, tc.ID3Classifier(), theirs)


def main() -> None:
    fit = ["Fit, ms", "scikit-learn, ms", "Fit speed", "Predict speed"]
    print_table(["Learner", "Table", "Training size", *fit, "Accuracy, ours / theirs"], races())


if __name__ == "__main__":
    main()
