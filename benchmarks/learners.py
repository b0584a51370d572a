"""The learners beside scikit-learn and Weka, one thread each: `learners.py [TABLE ...]`."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

import treecourse as tc
from timing import compared, print_table, seconds, side_by_side

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import weka

SIZES = (1_000, 10_000, 100_000, 1_000_000)
HELD_OUT = 20_000
KINDS = {
    "continuous": lambda X: X,
    "10 values": lambda X: X.round().clip(-4, 5),
    "2 values": lambda X: (X > 0).astype(float),
}
Rows = Iterator[list[str]]
# Seeded, as scikit-learn breaks ties by lot and its scores would change from run to run.
classifier = partial(DecisionTreeClassifier, random_state=0)
regressor = partial(DecisionTreeRegressor, random_state=0)


def carts() -> Iterator[tuple[str, Any, Any]]:
    for criterion in ("gini", "entropy"):
        yield criterion, tc.CARTClassifier(criterion), classifier(criterion=criterion)
    yield "regression", tc.CARTRegressor(), regressor()


def peak_bytes(model: Any, X: Any, y: Any) -> int:
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def race(ours: Any, theirs: Any, train: tuple[Any, Any], test: tuple[Any, Any]) -> list[str]:
    fit = side_by_side(lambda: ours.fit(*train), lambda: theirs.fit(*train), budget=1)
    predict = side_by_side(
        lambda: ours.predict(test[0]), lambda: theirs.predict(test[0]), budget=0.3
    )
    scores = f"{ours.score(*test):.3f} / {theirs.score(*test):.3f}"
    return [*compared(*fit), compared(*predict)[-1], scores]


def simulated_tables() -> Iterator[tuple[list[str], Any, Any, np.ndarray, np.ndarray]]:
    """Each size is the first rows of one table, so that only the number of rows changes."""
    table, classes = make_classification(
        SIZES[-1] + HELD_OUT, 20, n_informative=8, n_classes=3, random_state=7
    )
    amounts = table[:, 0] * table[:, 1] + np.sin(table[:, 2]) + classes
    for kind, recode in KINDS.items():
        X = recode(table)
        for name, ours, theirs in carts():
            y = classes if is_classifier(ours) else amounts
            yield [kind, name], ours.fit(X[:100], y[:100]), theirs, X, y


def simulated() -> Rows:
    for names, ours, theirs, X, y in simulated_tables():
        for n in SIZES:
            cells = race(ours, theirs, (X[:n], y[:n]), (X[-HELD_OUT:], y[-HELD_OUT:]))
            yield [*names, f"{n:,}", *cells]


def growth() -> Rows:
    for names, ours, _, X, y in simulated_tables():
        times = [side_by_side(partial(ours.fit, X[:n], y[:n]), budget=1)[0] for n in SIZES]
        peaks = [peak_bytes(ours, X[:n], y[:n]) / X[:n].nbytes for n in SIZES]
        steps = [f"{larger / smaller:.1f}x" for smaller, larger in pairwise(times)]
        yield [*names, *steps, f"{min(peaks):.1f}x to {max(peaks):.1f}x"]


def one_hot(tree: Any, X: pd.DataFrame) -> Any:
    text = X.select_dtypes(exclude="number").columns.tolist()
    encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore", dtype=np.float32)
    steps = make_column_transformer((encoder, text), remainder="passthrough")
    return make_pipeline(steps, tree) if text else tree


def course() -> Rows:
    """DataFrames as they come. Every fifth row is held out, except from the 14-row table."""
    entropy = classifier(criterion="entropy")
    races = [
        *((n, tc.CARTClassifier(), classifier()) for n in CLASSIFIED),
        *((n, tc.CARTRegressor(), regressor()) for n in ("sat_gpa", "abalone")),
        *((n, tc.ID3Classifier(), entropy) for n in ("vote", "credit_g", "adult_train")),
        *(
            (n, tc.LinearRegression(), LinearRegression())
            for n in ("advertising_simulated", "abalone")
        ),
    ]
    for name, ours, theirs in races:
        X, y = tc.datasets.load_xy(name)
        if isinstance(ours, tc.ID3Classifier):
            X = X.select_dtypes(exclude="number")
        if name == "weather_numeric":
            X = X.select_dtypes("number")
        held_out = np.arange(len(y)) % 5 == 4
        train, test = (X[~held_out], y[~held_out]), (X[held_out], y[held_out])
        if len(y) == 14:
            train = test = X, y
        cells = race(ours, one_hot(theirs, X), train, test)
        yield [type(ours).__name__, name, "{:,} x {}".format(*train[0].shape), *cells]


def against_weka() -> Rows:
    X, y = tc.datasets.load_xy("adult_train")
    for learner, options, ours in (
        ("trees.J48", "", tc.C45Classifier()),
        ("trees.J48", "-U", tc.C45Classifier(prune=False)),
        ("rules.OneR", "", tc.OneRClassifier()),
    ):
        said = [weka.run(learner, options, X, y) for _ in range(3)]
        theirs = [float(re.findall(r"build model: ([\d.]+)", text)[0]) for text in said]
        [took] = side_by_side(lambda ours=ours: ours.fit(X, y))
        yield [f"`{ours}`", *compared(took, statistics.median(theirs))]


def others() -> Rows:
    X, y = tc.datasets.load_xy("adult_train")
    test = tc.datasets.load_xy("adult_test")
    cart, c45 = tc.CARTClassifier().fit(X, y), tc.C45Classifier(prune=False).fit(X, y)
    for what, action in {
        "`CHAIDClassifier().fit`": lambda: tc.CHAIDClassifier().fit(X, y),
        "`C45Classifier(prune=False).predict`, 16,281 rows": lambda: c45.predict(test[0]),
        "`prune.reduced_error`, CART": lambda: tc.prune.reduced_error(cart, *test),
        "`prune.cost_complexity`, CART": lambda: tc.prune.cost_complexity(cart),
        "`prune.cross_validated`, CART, 10 folds": lambda: tc.prune.cross_validated(cart, X, y),
        "`prune.error_based`, C4.5": lambda: tc.prune.error_based(c45, X, y),
        "`show_working`, C4.5's root": lambda: str(tc.show_working(X, y, model=c45)),
    }.items():
        yield [what, f"{side_by_side(action)[0]:.2f}"]
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "treecourse.warm_up"]
        cold = os.environ | {"NUMBA_CACHE_DIR": empty}
        for what in ("with an empty cache", "again"):
            took = seconds(
                lambda: subprocess.run(command, env=cold, capture_output=True, check=True)
            )
            yield [f"`python -m treecourse.warm_up`, {what}", f"{took:.2f}"]


CLASSIFIED = (
    "weather_numeric",
    "iris",
    "penguins",
    "breast_cancer_wisconsin",
    "credit_g",
    "adult_train",
)
RACE = ["Fit, ms", "scikit-learn, ms", "Fit speed", "Predict speed", "Score, ours / theirs"]
TABLES = {
    "simulated": (["Columns", "CART", "Rows", *RACE], simulated),
    "growth": (["Columns", "CART", *(f"To {n:,} rows" for n in SIZES[1:]), "Peak memory"], growth),
    "course": (["Learner", "Table", "Training size", *RACE], course),
    "weka": (["Learner", "Fit, ms", "Weka, ms", "Speed"], against_weka),
    "others": (["On Adult", "Seconds"], others),
}

if __name__ == "__main__":
    with threadpool_limits(1):
        for name in sys.argv[1:] or TABLES:
            if name == "weka" and not weka.JAR.exists():
                print("\nThe race with Weka needs Debian's package: apt-get install weka")
            else:
                print_table(TABLES[name][0], TABLES[name][1]())
