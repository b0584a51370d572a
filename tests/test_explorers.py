"""The explorers, from the kernel's side. test_browser.py has the other."""

import gc
import weakref
from xml.etree import ElementTree

import ipywidgets as widgets
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

import treecourse as tc
from treecourse import reference
from treecourse.explore import frame

each_explorer = pytest.mark.parametrize("name", tc.explore.__all__)
OWN_FUNCTION = {
    "impurity": "entropy",
    "code_length": "mean_code_length",
    "threshold": "information_gain",
    "growth": "id3",
}


def picture(explorer):
    return explorer._repr_mimebundle_()["image/svg+xml"]


def settings(control):
    if isinstance(control, widgets.IntSlider):
        return range(control.min, control.max + 1)
    return control._options_values


@each_explorer
def test_every_setting_of_every_control_gives_its_own_picture_and_words(name):
    explorer = getattr(tc.explore, name)()
    assert isinstance(explorer, widgets.Widget)
    for control in explorer.controls.values():
        first, values, pictures, readouts = control.value, settings(control), set(), set()
        for value in values:
            control.value = value
            pictures.add(picture(explorer))
            readouts.add(explorer.readout.value)
        assert len(pictures) == len(readouts) == len(values)
        control.value = first
        assert picture(explorer) in pictures


@each_explorer
def test_there_is_a_still_with_alt_text_for_pages_without_a_kernel(name):
    bundle = getattr(tc.explore, name)()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert f'<img alt="{bundle["text/plain"][:20]}' in bundle["text/html"]
    assert ElementTree.fromstring(bundle["image/svg+xml"]).findall("{*}image")


def unwritten(*args):
    raise NotImplementedError


@each_explorer
@pytest.mark.parametrize(
    ("function", "said"),
    [
        (unwritten, "not written yet"),
        (lambda *args: 1 / 0, "raised ZeroDivisionError"),
        (lambda *args: object(), "plain data"),
        (lambda *args: {"<b>": np.nan}, "Your "),
        (lambda *args: 0.123, "differs"),
    ],
)
def test_a_broken_function_is_reported_in_place_and_the_rest_goes_on(name, function, said):
    explorer = getattr(tc.explore, name)(**{OWN_FUNCTION[name]: function})
    control, before = next(iter(explorer.controls.values())), picture(explorer)
    control.value = settings(control)[-1]
    assert picture(explorer) != before
    control.value = settings(control)[0]
    assert said in explorer.readout.value and "agrees" not in explorer.readout.value


def test_a_students_gain_is_drawn_against_the_reference():
    right = tc.explore.threshold(information_gain=reference.information_gain)
    wrong = tc.explore.threshold(
        information_gain=lambda *args: reference.information_gain(*args) / 2
    )
    assert "agrees with the reference at all" in right.readout.value
    assert len({picture(e) for e in (right, wrong, tc.explore.threshold())}) == 3


def test_the_threshold_explorer_takes_a_large_table_and_keeps_the_best_cut():
    X, y = tc.datasets.load_xy("adult_train")
    explorer = tc.explore.threshold(X, y, column="fnlwgt")
    cut = explorer.controls["cut"]
    cut.label = f"{tc.CARTClassifier('entropy', 1).fit(X[['fnlwgt']], y).tree_.threshold[0]:.8g}"
    assert len(cut.options) <= 401 and "the best on this column" in explorer.readout.value


def test_labels_stay_text():
    X, y = {"<u>$a^$": [1, 2, 3]}, ["$\\frac$", "_<u>", "_<u>"]
    assert "<u>" not in tc.explore.threshold(X, y).readout.value
    growth = tc.explore.growth({"<u>": ["<u>", "b", "b"]}, y)
    assert "<u>" not in growth.readout.value + bytes(growth.image.value).decode()


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (({"a": list("xy")}, [0, 1]), "needs a numeric column"),
        (({"a": [1, 2]}, [0, 1], "b"), r"Choose from \['a'\]"),
        (({"a": range(20)}, range(20)), "20 classes"),
        (({"a": [1, 2]},), "target is missing"),
    ],
)
def test_a_table_that_cannot_be_cut_is_refused_by_name(args, said):
    with pytest.raises(ValueError, match=said):
        tc.explore.threshold(*args)


def test_old_explorers_are_closed_and_freed(monkeypatch):
    monkeypatch.setattr(frame, "MAX_OPEN", 2)
    first = weakref.ref(tc.explore.threshold())
    tc.explore.threshold()
    n_widgets = len(_instances)
    for _ in range(3):
        tc.explore.threshold()
    gc.collect()
    assert len(_instances) == n_widgets and first() is None
