import json
import subprocess
import sys

import pandas as pd
import pytest

import treecourse as tc
from helpers import ROOT

SCHEMA = json.loads((ROOT / "datasets" / "schema.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCHEMA)
def test_a_table_matches_its_schema_and_has_a_credit(name):
    table, (X, y), entry = tc.datasets.load(name), tc.datasets.load_xy(name), SCHEMA[name]
    assert len(table) == entry["rows"]
    assert [*X.columns, y.name] == [*table.columns] == [c["name"] for c in entry["columns"]]
    for column in entry["columns"]:
        values = table[column["name"]]
        assert values.isna().sum() == column["missing"]
        assert pd.api.types.is_numeric_dtype(values) == (column["kind"] == "numeric")
    assert "Licence: " in tc.datasets.credit(name)


def test_credits_name_the_makers():
    assert "Gorman" in tc.datasets.credit("penguins") and "CC0" in tc.datasets.credit("penguins")
    assert "Kohavi" in tc.datasets.credit("adult_test")


def test_an_unknown_table_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'pengiuns'.*penguins"):
        tc.datasets.load("pengiuns")


@pytest.mark.parametrize(
    ("X", "y", "said"),
    [
        ({"a": [1, 2]}, [0.5, 1.25], "continuous"),
        ({"a": [1, 2]}, ["x", 1], "mixes text and numbers"),
        ({"a": range(1001)}, range(1001), "limit is 1,000"),
    ],
)
def test_a_target_that_is_not_classes_is_refused(X, y, said):
    with pytest.raises(ValueError, match=said):
        tc.CARTClassifier().fit(X, y)


def test_a_column_of_lists_is_refused():
    with pytest.raises(TypeError, match="'a' holds lists"):
        tc.CARTClassifier().fit({"a": [[1], [2]]}, [0, 1])


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_text_gives_the_same_tree_in_any_dtype_and_with_any_index(dtype):
    X, y = tc.datasets.load_xy("weather_nominal")
    other = X.astype(dtype).set_index(pd.Index(list("abcdefgabcdefg")))
    model = tc.ID3Classifier().fit(other, y.astype(dtype))
    assert model.to_dict() == tc.ID3Classifier().fit(X, y).to_dict()
    assert list(model.predict(X)) == list(y)


@pytest.mark.parametrize("dtype", [object, "Float64", "float32"])
def test_numbers_with_gaps_give_the_same_predictions_in_any_dtype(dtype):
    X, y = tc.datasets.load_xy("penguins")
    X = X[["flipper_length_mm", "body_mass_g"]]
    expected = tc.CARTClassifier().fit(X, y).predict(X)
    assert (tc.CARTClassifier().fit(X.astype(dtype), y).predict(X.astype(dtype)) == expected).all()


def test_columns_are_matched_by_name_at_prediction():
    table = tc.datasets.load("iris")
    X, y = tc.datasets.load_xy("iris")
    model = tc.CARTClassifier().fit(X, y)
    assert list(model.predict(table[table.columns[::-1]])) == list(y)
    assert list(model.predict(X.to_numpy())) == list(y)
    with pytest.raises(ValueError, match=r"lacks: \['sepal_width'\]"):
        model.predict(X.drop(columns="sepal_width"))
    with pytest.raises(ValueError, match="'sepal_width' should be numeric"):
        model.predict(X.assign(sepal_width="wide"))


def test_codes_learnt_as_text_are_not_taken_for_unseen_values():
    model = tc.ID3Classifier().fit({"grade": ["1", "2"]}, ["a", "b"])
    assert list(model.predict({"grade": "2"})) == ["b"]
    with pytest.raises(ValueError, match="'grade' is of another type"):
        model.predict({"grade": [1, 2]})


def test_the_simulated_transactions_are_what_their_script_makes():
    made = subprocess.check_output(
        [sys.executable, ROOT / "datasets" / "simulate_transactions.py"], text=True
    )
    assert made == (ROOT / "datasets" / "transactions_simulated.csv").read_text()
    assert "simulated" in tc.datasets.credit("transactions_simulated").partition(":")[2]


def test_dealing_shuffles_and_keeps_each_row_once_with_its_target():
    X, y = tc.datasets.load_xy("iris")
    parts = tc.datasets.deal(X, y, 3)
    assert pd.concat([rows.join(target) for rows, target in parts]).sort_index().equals(X.join(y))
    assert [len(target) for _, target in parts] == [50] * 3
    assert not parts[0][0].index.is_monotonic_increasing
