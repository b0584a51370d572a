"""CART, against rpart, scikit-learn and brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treecourse as tc
from helpers import oracle

CLASSES = ["weather_nominal", "weather_numeric", "iris", "penguins", "vote"]
CLASSES += [pytest.param(n, id=f"large {n}") for n in ("credit_g", "breast_cancer_wisconsin")]
NUMBERS = ["weather_regression", "advertising_simulated", pytest.param("sat_gpa", id="large sat")]


def like_rpart(name, setting, **more):
    table, rpart = tc.datasets.load(name.replace("adult", "adult_train")).dropna(), oracle(name)
    learner = tc.CARTRegressor if rpart["task"] == "regression" else tc.CARTClassifier
    rpart, X, y = rpart["rpart"][setting], table.iloc[:, :-1], table.iloc[:, -1]
    limits = {"min_samples_split": rpart["minsplit"], "min_samples_leaf": rpart["minbucket"]}
    return learner(**limits, **more).fit(X, y), X, rpart


@pytest.mark.parametrize("name", CLASSES + NUMBERS)
@pytest.mark.parametrize("setting", ["minsplit20", "minsplit2"])
def test_cart_has_rparts_leaves_and_fitted_values(name, setting):
    model, X, rpart = like_rpart(name, setting)
    model = tc.prune.cost_complexity(model, cost="error").pruned  # as rpart does at cp = 0
    assert model.get_n_leaves() == rpart["leaves"]
    if hasattr(model, "classes_"):
        assert model.predict_proba(X).argmax(axis=1).tolist() == rpart["fitted"]
    else:
        assert model.predict(X) == pytest.approx(rpart["fitted"])


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("setting", ["minsplit20", "minsplit2"])
def test_the_path_by_errors_is_rparts(name, setting):
    model, _, rpart = like_rpart(name, setting)
    steps = tc.prune.cost_complexity(model, cost="error").steps.drop_duplicates(
        "alpha", keep="last"
    )
    assert (steps["leaves"][::-1] - 1).tolist() == rpart["weakest_link_nsplit"]
    if rpart["cp_table_is_exact"]:
        cp = (steps["alpha"] / steps["error"].max())[::-1].tolist()
        assert cp == pytest.approx([row["cp"] for row in rpart["cp_table"]], abs=1e-9)


@pytest.mark.parametrize("name", ["abalone", "adult"])
def test_the_top_of_a_large_tree_is_rparts(name):
    model, _, rpart = like_rpart(name, "minsplit20", max_depth=4)
    theirs = sorted(
        (n["n"], n["variable"]) for n in rpart["frame"] if n["node"] < 16 and n["variable"]
    )
    tree = model.tree_
    ours = [(tree.weight[n], model.columns_[tree.feature[n]].name) for n in tree.feature.argsort()]
    assert len(theirs) > 10 and set(theirs) <= set(ours)


LIMITS = [
    {"max_depth": 3},
    {"min_samples_leaf": 25},
    {"min_samples_split": 120},
    {"min_impurity_decrease": 0.01},
    {"max_leaf_nodes": 9},
    {"ccp_alpha": 0.012},
]


def simulated(values):
    rng = np.random.default_rng(1)
    X, weights = rng.normal(size=(400, 4)).astype(np.float32), rng.uniform(0.5, 2, 400)
    y = np.c_[X[:, 0] + X[:, 1] * X[:, 2], X[:, 3]] + rng.normal(size=(400, 2))
    return (X if values == "many" else (2 * X).round()), y, weights


@pytest.mark.parametrize("values", ["many", "few"])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("limits", LIMITS, ids=lambda limits: next(iter(limits)))
@pytest.mark.parametrize("outputs", [0, slice(None)], ids=["one output", "two outputs"])
def test_cart_predicts_as_scikit_learn_does(values, criterion, limits, outputs):
    (X, y, weights), learners = simulated(values), (tc.CARTRegressor, DecisionTreeRegressor)
    if criterion != "squared_error":
        y = np.c_[np.digitize(y[:, 0], [-1, 1]), y[:, 1] > 0]
        learners = tc.CARTClassifier, DecisionTreeClassifier
    limits = {"min_samples_leaf": 5} | limits  # tiny nodes tie, and scikit-learn then draws lots
    ours, theirs = (
        make(criterion=criterion, **limits).fit(X, y[:, outputs], weights) for make in learners
    )
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    if criterion != "squared_error":
        assert np.hstack(ours.predict_proba(X)) == pytest.approx(np.hstack(theirs.predict_proba(X)))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 5, 2: 0.5}])
def test_class_weights_are_scikit_learns(class_weight):
    X, y, _ = simulated("many")
    ours, theirs = (
        make(max_depth=3, class_weight=class_weight).fit(X, np.digitize(y[:, 0], [-2, 1]))
        for make in (tc.CARTClassifier, DecisionTreeClassifier)
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def cost(y, weights, criterion):
    if criterion in ("variance", "standard_deviation"):
        variance = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
        return weights.sum() * (variance if criterion == "variance" else np.sqrt(variance))
    p = np.bincount(y, weights) / weights.sum()
    each = {
        "entropy": stats.entropy(p, base=2),
        "gini": p @ (1 - p),
        "misclassification": 1 - p.max(),
    }
    return weights.sum() * each[criterion]


def every_split(column, in_sets):
    values = np.unique(column[~np.isnan(column)])
    sets = [values[: k + 1] for k in range(len(values))]
    if in_sets:
        sets = [chosen for k in range(len(values)) for chosen in combinations(values, k + 1)]
    return [np.isin(column, s) | (np.isnan(column) & left) for s in sets for left in (False, True)]


@pytest.mark.parametrize(
    "criterion", ["gini", "entropy", "misclassification", "variance", "standard_deviation"]
)
@pytest.mark.parametrize("seed", range(8))
def test_every_cart_split_is_the_best_by_brute_force(criterion, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [3, 12, 1000, 5], size=(90, 4)).astype(float)
    y = (rng.integers(0, 2, 90) + X[:, 1] // 5 + X[:, 3] % 2).astype(int)
    weights = rng.uniform(0.5, 2, 90)
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    # Sorting the categories by their means is exact only while no set is too small to count.
    least, numeric = 1 if criterion == "variance" or seed < 2 else seed // 2, criterion[0] in "vs"
    y = y % 2 if seed < 2 else y
    table = pd.DataFrame(X).astype({3: "category"})
    learner = tc.CARTRegressor if numeric else tc.CARTClassifier
    model = learner(criterion, min_samples_leaf=least).fit(table, y, weights)
    tree, stops = model.tree_, model.apply(table)
    under = [stops == node for node in range(len(tree.feature))]
    for node in range(len(under) - 1, 0, -1):
        under[tree.parents[node]] = under[tree.parents[node]] | under[node]
    for node, rows in enumerate(under):
        assert tree.weight[node] == pytest.approx(weights[rows].sum())
        assert tree.weight[node] * tree.impurity[node] == pytest.approx(
            cost(y[rows], weights[rows], criterion), abs=1e-9
        )
        options = [left for j in range(4) for left in every_split(X[rows, j], in_sets=j == 3)]
        options = [left for left in options if least <= left.sum() <= rows.sum() - least]
        if not tree.n_children[node]:
            assert len(set(y[rows])) == 1 or not options
            continue
        costs = [
            sum(cost(y[rows][side], weights[rows][side], criterion) for side in (left, ~left))
            for left in [under[tree.first_child[node]][rows], *options]
        ]
        assert costs[0] == pytest.approx(min(costs[1:]), abs=1e-9)


def test_many_categories_with_many_classes_still_part_the_classes():
    codes = np.arange(600) % 60
    model = tc.CARTClassifier().fit({"a": [f"v{code}" for code in codes]}, codes % 5)
    assert model.get_n_leaves() == 5 and not model.tree_.impurity[model.tree_.n_children == 0].any()


def test_ordered_categories_are_cut_in_their_own_order():
    size = pd.Categorical(["S", "M", "L", "XL"] * 2, ["S", "M", "L", "XL"], ordered=True)
    model = tc.CARTClassifier(max_depth=1).fit({"size": size}, [0, 0, 1, 1, 0, 1, 1, 0])
    assert model.branches(0) == ["S", ("M", "L", "XL")]


def test_an_unseen_category_follows_the_crowd_and_a_gap_the_gaps():
    model = tc.CARTClassifier().fit({"a": ["x", "x", "y", "z", None]}, [0, 0, 0, 1, 1])
    assert model.to_dict()["branches"] == {("x", "y"): 0, ("z", "missing"): 1}
    assert model.predict({"a": ["new", None]}).tolist() == [0, 1]


@pytest.mark.parametrize("values", ["many", "few"])
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_a_regression_tree_is_the_same_in_any_units(values, scale, shift):
    X, y, _ = simulated(values)
    y = (y[:, 0] * 64).round() / 64
    plain, moved = (tc.CARTRegressor().fit(X, target) for target in (y, y * scale + shift))
    assert (plain.apply(X) == moved.apply(X)).all()


@pytest.mark.parametrize("values", ["many", "few"])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("weight", [1e-30, 1e30])
def test_the_size_of_equal_weights_changes_nothing(values, criterion, weight):
    X, y, _ = simulated(values)
    trees = [tc.CARTClassifier(criterion).fit(X, y[:, 0] > 0, np.full(400, w)) for w in (1, weight)]
    assert (trees[0].apply(X) == trees[1].apply(X)).all()


def test_cart_breaks_ties_by_first_column_then_lowest_threshold():
    tree = tc.CARTClassifier().fit({"z": [1, 2, 3, 4], "a": [1, 2, 3, 4]}, [0, 1, 1, 0]).to_dict()
    assert (tree["attribute"], [*tree["branches"]]) == ("z", ["≤ 1.5", "> 1.5"])


def test_cart_separates_adjacent_floats_and_the_largest_ones():
    low = np.nextafter(1.0, 2)
    X = [[low], [np.nextafter(low, 2)], [1.6e308], [1.7e308]]
    assert tc.CARTClassifier().fit(X, [0, 1, 0, 1]).predict(X).tolist() == [0, 1, 0, 1]


def test_cart_names_the_branches_of_a_two_valued_column():
    tree = tc.CARTClassifier().fit({"sex": ["m", "f", "m"]}, [1, 0, 1]).to_dict()
    assert tree["branches"] == {"f": 0, "m": 1}


def test_where_no_cut_lowers_the_errors_gini_chooses():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 2)), rng.random(600) < 0.1
    model = tc.CARTClassifier("misclassification").fit(X, y)
    assert model.score(X, y) == 1 and model.get_depth() < 60
