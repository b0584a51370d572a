"""The worked arithmetic, against the recomputed textbook figures."""

import numpy as np
import pandas as pd
import pytest

import treecourse as tc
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
    board, book = (
        tc.show_working(*weather("weather_nominal", node), criterion),
        BOOK["weather_nominal"][node],
    )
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
