"""C4.5 and OneR, against Weka's J48 and OneR."""

import re

import numpy as np
import pandas as pd
import pytest

import treecourse as tc
import weka
from helpers import oracle
from treecourse.trees import fork

TABLES = [
    "weather_nominal",
    "weather_numeric",
    "weather_numeric_quinlan",
    "iris",
    "penguins",
    "vote",
    "credit_g",
    "breast_cancer_wisconsin",
    pytest.param("adult", id="large adult"),
]
SEEDS = [pytest.param(s, id=f"{'large ' * (s % 3 > 0)}{s}") for s in range(weka.N_SIMULATED)]


def tables(name):
    """The training table, and the rows that Weka was scored on."""
    X, y = tc.datasets.load_xy("adult_train" if name == "adult" else name)
    return X, y, tc.datasets.load_xy(oracle(name)["weka_scored_on"])[0]


def j48_lines(model, node=0, depth=0):
    """For each branch: its depth, attribute, test, and at a leaf its class, rows and errors."""
    tree = model.tree_
    column = model.columns_[tree.feature[node]]
    for label, child in zip(model.branches(node), tree.children(node), strict=True):
        test = (depth, column.name, float(label[2:]) if column.numeric else label)
        if tree.n_children[child]:
            yield from (test, *j48_lines(model, child, depth + 1))
        else:
            errors = tree.weight[child] - tree.statistics[child].max()
            # J48 prints the first of the classes whose weights are within 1e-6.
            counts = tree.statistics[child if tree.weight[child] else node]
            label = model.classes_[np.argmax(counts > counts.max() - 1e-6)]
            yield (*test, label, tree.weight[child], errors)


def parsed(text):
    form = r"([| ]*)(\S+) (=|<=|>) (.+?)(?:: (.+) \(([\d.]+)(?:/([\d.]+))?\))?"
    for line in text.strip().splitlines():
        bars, name, sign, value, label, rows, errors = re.fullmatch(form, line).groups()
        value = value if sign == "=" else pytest.approx(float(value), abs=1e-6)
        sizes = [pytest.approx(float(n or 0), abs=0.00501) for n in (rows, errors)]
        yield (bars.count("|"), name, value, *([label, *sizes] if label else []))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(("key", "prune"), [("j48", True), ("j48_unpruned", False)])
def test_c45_is_j48(name, key, prune):
    (X, y, scored), j48 = tables(name), oracle(name)[key]
    model = tc.C45Classifier(prune=prune).fit(X, y)
    assert (model.get_n_leaves(), len(model.tree_.feature)) == (j48["leaves"], j48["size"])
    assert list(j48_lines(model)) == list(parsed(j48["tree"]))
    expected = np.array(j48["proba_distinct"])[j48["proba_row"]]
    assert np.abs(model.predict_proba(scored) - expected).max() < 1e-9
    assert (model.predict(scored) == model.classes_[j48["predicted"]]).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", weka.SETTINGS)
def test_c45_is_j48_with_many_classes_gaps_and_values(seed, options):
    model = tc.C45Classifier(**weka.SETTINGS[options]).fit(*weka.simulated(seed))
    assert list(j48_lines(model)) == list(parsed(oracle("simulated_weka")[seed]["j48"][options]))


def test_a_gap_or_an_unseen_category_blends_the_branches():
    X, y = tc.datasets.load_xy("weather_nominal")
    new = pd.DataFrame({"outlook": [None, "fog"], "humidity": "high", "wind": "weak"})
    model = tc.C45Classifier().fit(X, y)
    assert model.predict_proba(new.assign(temperature="hot"))[:, 0] == pytest.approx([5 / 14] * 2)


def test_thresholds_print_as_the_values_they_are():
    X, y = pd.DataFrame({"x": np.repeat([0.0, 0.3], 10)}), np.repeat([0, 1], 10)
    assert tc.C45Classifier().fit(X, y).branches(0) == ["≤ 0", "> 0"]


def test_too_many_fractional_cases_are_refused(monkeypatch):
    monkeypatch.setattr(fork, "MAX_FRACTIONS", 10)
    with pytest.raises(ValueError, match="limit of 10 fractional"):
        tc.C45Classifier().fit(*tc.datasets.load_xy("vote"))


def oner_lines(model):
    for value, predicted in model.error_table()["predict"].items():
        if value == "missing":
            yield "?", predicted
        elif value[0] in "<≥":
            yield pytest.approx(float(value.split()[-1])), predicted
        else:
            yield value, predicted


def parsed_rule(text):
    for when, label in re.findall(r"\t(.+)\t-> (.+)", text):
        yield float(when.split()[1]) if re.match("(<|>=) ", when) else when, label


@pytest.mark.parametrize("name", TABLES)
def test_oner_is_wekas(name):
    (X, y, scored), expected = tables(name), oracle(name)["oner"]
    model = tc.OneRClassifier().fit(X, y)
    assert (model.attribute_, model.errors_.min()) == (
        expected["attribute"],
        expected["train_errors"],
    )
    assert list(oner_lines(model)) == list(parsed_rule(expected["text"]))
    assert (model.predict(scored) == model.classes_[expected["predicted"]]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_oner_is_wekas_with_many_classes_gaps_and_values(seed):
    model = tc.OneRClassifier().fit(*weka.simulated(seed))
    text = oracle("simulated_weka")[seed]["oner"]
    assert text.startswith(f"{model.attribute_}:")
    assert list(oner_lines(model)) == list(parsed_rule(text))


def test_oner_has_an_error_table_for_every_attribute():
    model = tc.OneRClassifier().fit(*tc.datasets.load_xy("weather_nominal"))
    assert model.errors_.to_dict() == oracle("textbook")["weather_nominal_oner_errors"]
    assert model.error_table("wind").to_dict("index") == {
        "strong": {"no": 3, "yes": 3, "predict": "no", "errors": 3},
        "weak": {"no": 2, "yes": 6, "predict": "yes", "errors": 2},
    }
    with pytest.raises(ValueError, match="'rain'"):
        model.error_table("rain")


def test_a_value_on_a_breakpoint_is_in_the_upper_bucket_and_a_new_gap_gets_the_majority():
    model = tc.OneRClassifier().fit({"x": [0] * 6 + [2] * 7}, ["a"] * 6 + ["b"] * 7)
    assert model.branches(0) == ["< 1", "≥ 1"]
    assert model.predict({"x": [0.999, 1, np.nan]}).tolist() == ["a", "b", "b"]
