"""ID3 and CART, against Weka, rpart, scikit-learn and brute force."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import treecourse as tc
from helpers import oracle
from treecourse.data.encode import encode
from treecourse.trees import grow_multiway
from treecourse.trees.route import route
from treecourse.trees.tabulate import Examples, blank_table, classified, tabulate, weighted

IMPURITY = {
    "entropy": lambda p: stats.entropy(p, base=2),
    "gini": lambda p: p @ (1 - p),
    "misclassification": lambda p: 1 - p.max(),
}


def as_weka_prints(tree, depth=0):
    for value, subtree in tree["branches"].items():
        test = f"{'|  ' * depth}{tree['attribute']} = {value}"
        if isinstance(subtree, dict):
            yield from (test, *as_weka_prints(subtree, depth + 1))
        else:
            yield f"{test}: {subtree}"


@pytest.mark.parametrize("name", ["weather_nominal", "vote"])
def test_id3_grows_wekas_tree(name):
    table, weka = tc.datasets.load(name).dropna(), oracle("weka_id3")[name]
    model = tc.ID3Classifier().fit(table.iloc[:, :-1], table.iloc[:, -1])
    assert "\n".join(as_weka_prints(model.to_dict())) == weka["tree"]
    assert (model.get_n_leaves(), len(model.tree_.feature)) == (weka["leaves"], weka["size"])


def textbook_id3(table, names, levels, above):
    counts = Counter(table["y"])
    commonest = min(counts, key=lambda c: (-counts[c], c), default=above)
    if len(counts) < 2 or not names:
        return commonest

    def entropy_after(name):
        groups = [group["y"].value_counts() for _, group in table.groupby(name)]
        return round(sum(group.sum() * stats.entropy(group) for group in groups), 9)

    best = min(names, key=entropy_after)
    rest = [name for name in names if name != best]
    below = {
        v: textbook_id3(table[table[best] == v], rest, levels, commonest) for v in levels[best]
    }
    return {"attribute": best, "majority": commonest, "branches": below}


@pytest.mark.parametrize("seed", range(8))
def test_id3_with_no_least_gain_is_the_textbook_recursion(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {name: rng.choice(list("pqrs")[: rng.integers(2, 5)], 30) for name in "abcy"}
    )
    expected = textbook_id3(table, list("abc"), {name: set(table[name]) for name in "abc"}, None)
    assert tc.ID3Classifier(min_gain=None).fit(table[list("abc")], table["y"]).to_dict() == expected


def test_id3_stops_on_xor_unless_told_to_go_on():
    X, y = {"a": [False, False, True, True], "b": [False, True, False, True]}, [0, 1, 1, 0]
    assert tc.ID3Classifier().fit(X, y).get_n_leaves() == 1
    assert tc.ID3Classifier(min_gain=None).fit(X, y).score(X, y) == 1


def test_id3_answers_an_unseen_or_missing_value_from_the_node_it_reached():
    X, y = tc.datasets.load_xy("weather_nominal")
    new = X[:3].assign(outlook=["fog", None, "sunny"], humidity="damp")
    assert tc.ID3Classifier().fit(X, y).predict_proba(new)[:, 1] == pytest.approx(
        [9 / 14, 9 / 14, 2 / 5]
    )


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("weather_numeric", "'temperature' is numeric"),
        ("vote", "'handicapped_infants' has missing"),
    ],
)
def test_id3_refuses_numbers_and_gaps_by_name(name, said):
    with pytest.raises(ValueError, match=said):
        tc.ID3Classifier().fit(*tc.datasets.load_xy(name))


def test_id3_refuses_a_tree_past_the_node_limit(monkeypatch):
    monkeypatch.setattr(grow_multiway, "MAX_NODES", 5)
    with pytest.raises(ValueError, match="limit of 5 nodes"):
        tc.ID3Classifier().fit(*tc.datasets.load_xy("weather_nominal"))


@pytest.mark.parametrize("name", ["iris", "breast_cancer_wisconsin"])
@pytest.mark.parametrize("setting", ["minsplit20", "minsplit2"])
def test_cart_has_rparts_root_and_fitted_classes(name, setting):
    (X, y), rpart = tc.datasets.load_xy(name), oracle("rpart")[name][setting]
    limits = {"min_samples_split": rpart["minsplit"], "min_samples_leaf": rpart["minbucket"]}
    model = tc.CARTClassifier(**limits).fit(X, y)
    assert model.to_dict()["attribute"] == rpart["frame"][0]["variable"]
    assert model.tree_.threshold[0] == pytest.approx(rpart["frame"][0]["cut"])
    assert model.predict_proba(X).argmax(axis=1).tolist() == rpart["fitted"]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(
    "limits", [{"max_depth": 3}, {"min_samples_leaf": 25}, {"min_impurity_decrease": 0.01}]
)
def test_cart_predicts_as_scikit_learn_does(criterion, limits):
    rng = np.random.default_rng(1)
    X, weights = rng.normal(size=(400, 4)).astype(np.float32), rng.uniform(0.5, 2, 400)
    y = np.digitize(X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=400), [-1, 1])
    ours = tc.CARTClassifier(criterion, **limits).fit(X, y, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **limits).fit(
        X, y, weights
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


def impurity_after(left, y, weights, criterion):
    sides = [np.bincount(y[side], weights[side]) for side in (left, ~left)]
    return sum(side.sum() * IMPURITY[criterion](side / side.sum()) for side in sides)


@pytest.mark.parametrize("criterion", IMPURITY)
@pytest.mark.parametrize("seed", range(10))
def test_every_cart_split_is_the_best_by_brute_force(criterion, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [3, 12, 1000], size=(70, 3)).astype(float)
    y, weights = (rng.integers(0, 2, 70) + X[:, 1] // 5).astype(int), rng.uniform(0.5, 2, 70)
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    least = 1 + seed % 4
    model = tc.CARTClassifier(criterion, min_samples_leaf=least).fit(X, y, weights)
    tree, reaching = model.tree_, {0: np.arange(70)}
    for node in range(len(tree.feature)):
        rows = reaching[node]
        assert tree.statistics[node].sum() == pytest.approx(weights[rows].sum())
        options = [
            (column <= value) | (np.isnan(column) & gaps_left)
            for column in X[rows].T
            for value in np.unique(column[~np.isnan(column)])
            for gaps_left in (False, True)
        ]
        options = [left for left in options if least <= left.sum() <= len(rows) - least]
        if not tree.n_children[node]:
            assert len(set(y[rows])) == 1 or not options
            assert (model.apply(X[rows]) == node).all()
            continue
        column = X[rows, tree.feature[node]]
        left = (column <= tree.threshold[node]) | (np.isnan(column) & (tree.gap_branch[node] == 0))
        scores = [
            impurity_after(side, y[rows], weights[rows], criterion) for side in [left, *options]
        ]
        assert scores[0] == pytest.approx(min(scores[1:]))
        reaching.update(zip(tree.children(node), (rows[left], rows[~left]), strict=True))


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


@pytest.mark.parametrize(("learner", "name"), [("ID3", "weather_nominal"), ("CART", "iris")])
def test_a_whole_weight_is_that_many_copies_of_a_row(learner, name):
    (X, y), make = tc.datasets.load_xy(name), getattr(tc, f"{learner}Classifier")
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    copies = X.index.repeat(weights)
    assert make().fit(X, y, weights).to_dict() == make().fit(X.loc[copies], y[copies]).to_dict()


def test_a_very_deep_tree_fits_predicts_pickles_and_draws():
    X, y = np.arange(1200.0)[:, None], np.arange(1200) % 2
    model = pickle.loads(pickle.dumps(tc.CARTClassifier().fit(X, y)))
    assert model.get_depth() == 1199 and model.score(X, y) == 1
    assert "folded" in tc.draw(model).svg


def test_learners_follow_scikit_learns_conventions():
    X, y = tc.datasets.load_xy("iris")
    search = GridSearchCV(tc.CARTClassifier(), {"max_depth": [1, 3]}, cv=3).fit(X, y)
    assert search.best_params_ == {"max_depth": 3}
    with pytest.raises(NotFittedError):
        tc.CARTClassifier().predict(X)
    for name, value in {"max_depth": -1, "criterion": "gain", "min_samples_leaf": 0.5}.items():
        with pytest.raises(ValueError, match=name):
            tc.CARTClassifier(**{name: value}).fit(X, y)


@pytest.mark.parametrize("n_cases", [5, 48, 49, 300, 3000])
def test_the_table_sums_any_additive_statistics(n_cases):
    rng = np.random.default_rng(n_cases)
    frame = pd.DataFrame({"x": rng.integers(0, 2500, 3000), "w": 0.0, "y": rng.normal(size=3000)})
    frame.loc[rng.choice(3000, n_cases, replace=False), "w"] = rng.uniform(0.1, 1, n_cases)
    data, moments = encode(frame[["x"]]), frame["y"].to_numpy()[:, None] ** np.arange(3)
    examples = Examples(data.codes, data.gap_codes, np.zeros(3000, np.int32), moments, 3)
    table = blank_table(examples)
    lines = tabulate(examples, weighted(frame["w"].to_numpy()), 0, table)
    expected = (
        pd.DataFrame(moments).mul(frame["w"], axis=0)[frame["w"] > 0].groupby(frame["x"]).sum()
    )
    assert data.values[0][table.codes[:lines]].tolist() == expected.index.tolist()
    assert table.statistics[:lines] == pytest.approx(expected.to_numpy())


def test_the_multiway_grower_and_router_take_merged_levels_and_thresholds():
    data = encode({"kind": list("abcabc"), "size": [1.0, 1, 1, 3, 3, 3]})
    tests = {
        (): grow_multiway.Split(0, 2, np.array([0, 1, 0], np.int32)),
        (0,): grow_multiway.Split(1, 2, np.array([0, 1], np.int32), threshold=2.0),
    }
    examples = classified(data, np.array([0, 2, 0, 1, 2, 1], np.int32), 3)
    tree = grow_multiway.grow_multiway(examples, weighted(np.ones(6)), lambda _, path: tests[path])
    stops = route(tree, np.array([[2, 1.9], [0, 2.1], [1, 0]]))
    assert tree.statistics[stops].tolist() == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
