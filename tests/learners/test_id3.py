"""ID3, against Weka and the textbook's recursion."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import treecourse as tc
from helpers import oracle
from treecourse.trees import grow_multiway


def as_weka_prints(tree, depth=0):
    for value, subtree in tree["branches"].items():
        test = f"{'|  ' * depth}{tree['attribute']} = {value}"
        if isinstance(subtree, dict):
            yield from (test, *as_weka_prints(subtree, depth + 1))
        else:
            yield f"{test}: {subtree}"


@pytest.mark.parametrize("name", ["weather_nominal", "vote"])
def test_id3_grows_wekas_tree(name):
    table, weka = tc.datasets.load(name).dropna(), oracle(name)["id3"]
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


def test_id3_refuses_a_numeric_column_by_name():
    with pytest.raises(ValueError, match=r"'temperature' is numeric.*C45Classifier"):
        tc.ID3Classifier().fit(*tc.datasets.load_xy("weather_numeric"))


def test_id3_takes_the_codes_of_an_encoder():
    X, y = tc.datasets.load_xy("weather_nominal")
    pipeline = make_pipeline(OrdinalEncoder(), tc.ID3Classifier()).fit(X, y)
    assert pipeline.score(X, y) == 1 and pipeline[-1].get_n_leaves() == 5


def test_a_gap_in_training_is_one_more_value():
    X, y = tc.datasets.load_xy("vote")
    model = tc.ID3Classifier().fit(X, y)
    assert model.to_dict() == tc.ID3Classifier().fit(X.fillna("missing"), y).to_dict()
    unseen = model.predict_proba(X[:1].assign(physician_fee_freeze="maybe"))
    assert unseen[0] == pytest.approx(y.value_counts(normalize=True).sort_index().to_numpy())


def test_a_category_called_missing_is_not_the_gap():
    tree = tc.ID3Classifier().fit({"a": ["missing", None]}, [0, 1]).to_dict()
    assert tree["branches"] == {"missing": 0, "(missing)": 1}


def test_id3_refuses_a_tree_past_the_node_limit(monkeypatch):
    monkeypatch.setattr(grow_multiway, "MAX_NODES", 5)
    with pytest.raises(ValueError, match="limit of 5 nodes"):
        tc.ID3Classifier().fit(*tc.datasets.load_xy("weather_nominal"))
