"""The static plots."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import treecourse as tc
from treecourse.figures.regions import rectangles

X, y = tc.datasets.load_xy("iris")
TWO = X[["petal_length", "sepal_width"]]
PLOTS = {
    "fit": lambda **more: tc.plot.fit(
        X["petal_length"], X["petal_width"], {"$f^$": np.sqrt}, **more
    ),
    "curves": lambda **more: tc.plot.curves(X.rename_axis("row"), "cm", **more),
    "regions": lambda **more: tc.plot.regions(tc.CARTClassifier().fit(TWO, y), X, y, **more),
    "confusion": lambda **more: tc.plot.confusion(y, y[::-1], **more),
}


@pytest.mark.parametrize("name", sorted(set(tc.plot.__all__) - {"panels"}))
def test_a_plot_has_labels_and_alt_text_and_takes_ax(name):
    own = PLOTS[name](alt="<b> words")
    assert own.get_xlabel() and own.get_ylabel()
    assert 'alt="&lt;b&gt; words"' in own._repr_mimebundle_()["text/html"]
    ax = Figure().subplots()
    assert PLOTS[name](ax=ax) is ax and ax.has_data() and ax.get_label()


def test_the_confusion_matrix_has_actual_rows_and_predicted_columns():
    ax = tc.plot.confusion(["a", "a", "a", "b"], ["a", "c", "c", "b"])
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert (cells[2.5, 0.5], cells[0.5, 2.5], len(cells)) == ("2", "0", 9)


@pytest.mark.parametrize(
    "learner", [tc.CARTClassifier, tc.C45Classifier, tc.CHAIDClassifier, tc.OneRClassifier]
)
def test_the_rectangles_tile_the_plane_and_each_is_its_leafs(learner):
    model = learner().fit(TWO.mask(np.eye(150, 2, dtype=bool)), y)
    tiles = list(rectangles(model.tree_, [(0, 8), (1, 5)]))
    assert sum(np.ptp(across) * np.ptp(down) for _, (across, down) in tiles) == pytest.approx(32)
    for leaf, limits in tiles:
        corners = product(*((low + 1e-4, high - 1e-4) for low, high in limits))
        assert set(model.apply(pd.DataFrame(corners))) == {leaf}


def test_a_class_that_the_rows_lack_keeps_its_own_regions():
    model = tc.CARTClassifier(max_depth=2).fit(TWO, y)
    # Without setosa the axes start past its region, so that class has no corners.
    for rows, corners in ((slice(100), [5, 5, 5]), (slice(50, None), [0, 5, 5])):
        ax = tc.plot.regions(model, X[rows], y[rows])
        assert [len(patch.get_path().vertices) for patch in ax.patches] == corners


def test_labels_that_cannot_be_compared_are_refused():
    with pytest.raises(ValueError, match="mixes text and numbers"):
        tc.plot.confusion([1, 0], ["1", "0"])
