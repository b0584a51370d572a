"""The worked arithmetic, against the recomputed textbook figures."""

import numpy as np
import pandas as pd
import pytest

import treecourse as tc
import weka
from helpers import oracle
from treecourse.trees import criteria

BOOK = oracle("textbook")


def close(expected):
    return pytest.approx(expected, abs=1e-6)


def weather(name, node):
    X, y = tc.datasets.load_xy(name)
    rows = (X["outlook"] == node) | (node == "root")
    return X[rows], y[rows]


def test_impurities_match_the_textbook():
    even = [entry | {"counts": [1] * entry["classes"]} for entry in BOOK["maximum_impurity"]]
    for entry in BOOK["impurity"] + even:
        assert criteria.entropy(entry["counts"]) == close(entry["entropy"])
        assert criteria.gini(entry["counts"]) == close(entry["gini"])


def test_the_board_for_play_tennis_has_every_step():
    board = tc.show_working(*tc.datasets.load_xy("weather_nominal"))
    for shown in (str(board), board._repr_html_()):
        for line in [
            "14 rows, 5 no, 9 yes",
            "H = −5/14 log₂(5/14) − 9/14 log₂(9/14) = 0.940",
            "−2/5 log₂(2/5) − 3/5 log₂(3/5) = 0.971",
            "H after = 4/14 × 0.000 + 5/14 × 0.971 + 5/14 × 0.971 = 0.694",
            "Gain = 0.940 − 0.694 = 0.247",
            "Gain = 0.940 − 0.788 = 0.152",
            "Gain = 0.940 − 0.892 = 0.048",
            "Gain = 0.940 − 0.911 = 0.029",
            "Winner: outlook",
        ]:
            assert line in shown


@pytest.mark.parametrize("node", BOOK["weather_nominal"])
@pytest.mark.parametrize(("criterion", "key"), [("entropy", "gain"), ("gini", "gini_decrease")])
def test_gains_at_each_node_of_play_tennis(node, criterion, key):
    board = tc.show_working(*weather("weather_nominal", node), criterion)
    book = BOOK["weather_nominal"][node]
    assert board.impurity == close(book[criterion])
    for name, entry in book["attributes"].items():
        assert board.gains[name] == close(entry[key])


@pytest.mark.parametrize(
    "entry",
    [
        *BOOK["splits_of_29_35"].values(),
        BOOK["six_case_example"]["two_branches"],
        BOOK["six_case_example"]["three_branches"],
        BOOK["weather_nominal_day_number_as_attribute"],
    ],
)
def test_gains_of_splits_given_as_counts(entry):
    rows = [(f"v{v}", c) for (v, c), n in np.ndenumerate(entry["counts"]) for _ in range(n)]
    values, labels = zip(*rows, strict=True)
    board = tc.show_working({"a": values}, labels)
    assert board.gains["a"] == close(entry["gain"])
    assert f"= {entry['entropy_after']:.3f}\n  Gain" in str(board)


@pytest.mark.parametrize("name", ["weather_numeric", "weather_numeric_quinlan"])
@pytest.mark.parametrize("node", ["root", "sunny", "rain"])
def test_every_threshold_matches_the_textbook(name, node):
    X, y = weather(name, node)
    for column, entry in BOOK[name][node].items():
        sweep, cuts = tc.show_working(X[[column]], y).contest.best.sweep, entry["thresholds"]
        assert sweep.thresholds.tolist() == [cut["midpoint"] for cut in cuts]
        assert sweep.gains == close([cut["gain"] for cut in cuts])
        assert sweep.counts[:, :, ::-1].tolist() == [cut["counts"] for cut in cuts]


@pytest.mark.parametrize("criterion", criteria.CRITERIA)
@pytest.mark.parametrize("name", ["iris", "breast_cancer_wisconsin"])
def test_the_board_picks_the_split_that_cart_makes(name, criterion):
    X, y = tc.datasets.load_xy(name)
    board, root = tc.show_working(X, y, criterion), tc.CARTClassifier(criterion).fit(X, y).to_dict()
    assert (board.winner, board.contest.best.branches) == (root["attribute"], [*root["branches"]])


def test_gaps_scale_the_gain_by_the_known_share():
    board = tc.show_working({"a": ["x", "y", None, None]}, [0, 1, 0, 1])
    assert "Gain = 2/4 × (1.000 − 0.000) = 0.500" in str(board)


def test_ties_and_useless_columns_are_said_in_words():
    assert "ties with a" in str(tc.show_working({"b": list("xy"), "a": list("xy")}, [0, 1]))
    board = tc.show_working({"same": [1, 1], "empty": [np.nan, np.nan]}, [0, 1])
    assert board.winner is None and "No winner" in str(board)


def test_a_large_table_keeps_to_a_short_board():
    X, y = tc.datasets.load_xy("adult_test")
    board = tc.show_working(X.assign(id=X.index.astype(str)), y)
    assert board.winner == "id" and len(str(board).splitlines()) < 150


def test_labels_stay_text():
    html = tc.show_working(pd.DataFrame({"<i>": ["<script>", "b"]}), ["<u>", "&"])._repr_html_()
    assert not any(tag in html for tag in ("<i>", "<script>", "<u>")) and "&lt;script&gt;" in html


@pytest.mark.parametrize("node", BOOK["weather_nominal"])
def test_gain_ratio_and_chi_square_match_the_textbook(node):
    ratios, tests = (
        tc.show_working(*weather("weather_nominal", node), c) for c in ("gain_ratio", "chi_square")
    )
    for name, entry in BOOK["weather_nominal"][node]["attributes"].items():
        assert ratios.scores[name] == close(entry["gain_ratio"])
        assert tests.scores[name] == close(entry["p_value"])
        assert f"= {entry['split_info']:.3f}\n  Gain ratio" in str(ratios)
        assert f"= {entry['chi_square']:.3f}\n  Degrees" in str(tests)


@pytest.mark.parametrize("node", BOOK["weather_regression"])
@pytest.mark.parametrize(
    ("criterion", "key"),
    [("variance", "variance_reduction"), ("standard_deviation", "sd_reduction")],
)
def test_reductions_match_the_textbook(node, criterion, key):
    board = tc.show_working(*weather("weather_regression", node), criterion)
    for name, entry in BOOK["weather_regression"][node]["attributes"].items():
        assert board.gains[name] == close(entry[key])
        assert all(f"  {mean:.3f}  " in str(board) for mean in entry["mean"])


def test_c45s_board_shows_its_guards_at_a_node_named_by_its_values():
    X, y = tc.datasets.load_xy("weather_numeric")
    model, book = tc.C45Classifier().fit(X, y), BOOK["weather_numeric"]
    root, sunny = (tc.show_working(X, y, model=model, node=n) for n in (0, {"outlook": "sunny"}))
    assert root.gains["humidity"] == close(book["root"]["humidity"]["c45"]["corrected_gain"])
    for line in ("log₂(7)/14 = 0.201", "does not cover the penalty", "below the average"):
        assert line in str(root)
    assert str(sunny).startswith("Where outlook = sunny: 5 rows") and "≤ 75" in str(sunny)
    plain = tc.show_working(X, y, "gini", model=model, node={"outlook": "sunny"})
    assert plain.gains.equals(tc.show_working(*weather("weather_numeric", "sunny"), "gini").gains)


@pytest.mark.parametrize(
    "learner",
    [
        tc.OneRClassifier(),
        tc.ID3Classifier(min_samples_leaf=2),
        tc.C45Classifier(prune=False),
        tc.CHAIDClassifier(alpha=0.9),
        *(
            tc.CARTClassifier(c, min_samples_leaf=2, class_weight="balanced")
            for c in criteria.CRITERIA
        ),
        *(tc.CARTRegressor(c, min_samples_leaf=3) for c in ("variance", "standard_deviation")),
    ],
    ids=str,
)
def test_at_every_node_the_board_picks_the_trees_own_split(learner):
    X, y = weka.simulated(9)
    X = X.iloc[:, :3] if isinstance(learner, tc.ID3Classifier) else X.drop(columns="a3")
    y = y.str[1:].astype(int)
    model = learner.fit(X, y)
    tree = model.tree_
    assert tree.n_leaves > 1
    for node in np.flatnonzero(tree.weight):
        board = tc.show_working(X, y, model=model, node=node)
        assert board.contest.weight == pytest.approx(tree.weight[node])
        assert ("has a leaf here" in str(board)) == (not tree.n_children[node])
        if tree.n_children[node]:
            tested = X.columns[tree.feature[node]]
            assert board.winner == tested or f"splits on {tested} all the same" in str(board)
            assert "own test" not in str(board)


def test_the_board_averages_several_outputs():
    X, y = tc.datasets.load_xy("iris")
    for learner, target in (
        (tc.CARTRegressor, X.iloc[:, 2:]),
        (tc.CARTClassifier, np.c_[y, X.sepal_width > 3].astype(str)),
    ):
        model = learner(max_depth=1).fit(X.iloc[:, :2], target)
        board = tc.show_working(X.iloc[:, :2], target, model=model)
        weight, impurity = (model.tree_.weight, model.tree_.impurity)
        assert board.gains.max() == close(impurity[0] - weight[1:] @ impurity[1:] / 150)
        assert ")/2 = " in str(board)


def test_a_wrong_call_is_named():
    X, y = tc.datasets.load_xy("weather_nominal")
    model = tc.ID3Classifier().fit(X, y)
    for said, options in {
        "criterion must be": {"criterion": "gain"},
        "Pass that as model": {"node": 1},
        "node must be": {"model": model, "node": 99},
        "no attribute called 'sky'": {"model": model, "node": {"sky": "blue"}},
        "no one branch": {"model": model, "node": {"outlook": "fog"}},
        "before any test of 'wind'": {"model": model, "node": {"wind": "weak"}},
        "not for classes": {"model": model, "criterion": "variance"},
        "fitted on": {"model": model, "sample_weight": np.arange(14)},
    }.items():
        with pytest.raises(ValueError, match=said):
            tc.show_working(X, y, **options)
    with pytest.raises(ValueError, match="fitted on"):
        tc.show_working(X, y[::-1], model=model)


def test_the_board_says_when_a_tree_splits_for_no_gain():
    X, y = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 1, 1, 0]
    assert "splits on a all the same" in str(
        tc.show_working(X, y, model=tc.CARTClassifier().fit(X, y))
    )
