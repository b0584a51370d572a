import re
from base64 import b64decode
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treecourse as tc
from treecourse.check.draws import Draws
from treecourse.figures.layout import lay_out
from treecourse.figures.outline import outline
from treecourse.figures.readers import reader_for


def texts(diagram):
    return [element.text for element in ElementTree.fromstring(diagram.svg).findall(".//{*}text")]


def test_a_fitted_tree_shows_tests_branches_counts_and_classes():
    model = tc.ID3Classifier().fit(*tc.datasets.load_xy("weather_nominal"))
    assert {"outlook", "sunny", "5 / 9", "humidity", "3 / 0", "yes"} <= set(texts(tc.draw(model)))
    assert {"node 0", "node 7"} <= set(texts(tc.draw(model, numbers=True)))
    assert model._repr_mimebundle_()["image/svg+xml"] == tc.draw(model).svg


def test_nested_dicts_draw_in_the_courses_form_and_the_short_one():
    long = {"attribute": "sky", "majority": "no", "branches": {"sun": "yes", "rain": "no"}}
    assert texts(tc.draw(long)) == texts(tc.draw({"sky": long["branches"]}))
    assert sorted(texts(tc.draw(long))) == ["no", "rain", "sky", "sun", "yes"]
    assert texts(tc.draw("yes")) == ["yes"]


def test_labels_stay_text():
    model = tc.ID3Classifier().fit({'"><b>': ["<script>", "a&b\x00"]}, ["</svg>", "日本"])
    assert {'"><b>', "<script>", "a&b ", "</svg>", "日本"} <= set(texts(tc.draw(model)))
    assert "<script>" not in model._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("seed", range(20))
def test_boxes_never_overlap_and_parents_sit_over_their_children(seed):
    draws = Draws(seed)
    root = outline(reader_for(draws.tree(5)[0]), max_depth=5)
    widths = {box: draws.uniform(10, 200) for box in root.walk()}
    places, width = lay_out(root, widths.get)
    for depth in range(6):
        level = [box for box in root.walk() if places[box][1] == depth]
        edges = [places[box][0] + side * widths[box] / 2 for box in level for side in (-1, 1)]
        assert all(a < b for a, b in pairwise([-1e-6, *edges, width + 1e-6]))
    for box in (box for box in root.walk() if box.children):
        first, last = places[box.children[0]][0], places[box.children[-1]][0]
        assert places[box][0] == pytest.approx((first + last) / 2)


def test_a_large_tree_is_folded_and_says_so():
    ids = np.arange(5100)
    shown = texts(tc.draw(tc.ID3Classifier().fit({"id": ids.astype(str)}, ids > 0)))
    assert {"4,999 leaves", "100 branches folded"} <= set(shown)
    cycle = {"attribute": "a", "branches": {}}
    cycle["branches"].update(x=cycle, y=cycle)
    assert "2 branches folded" in texts(tc.draw(cycle))
    with pytest.raises(ValueError, match="max_depth=12"):
        tc.draw(cycle, max_depth=50)


def test_it_saves_as_svg(tmp_path):
    tc.draw("é").save(tmp_path / "tree.svg")
    assert ElementTree.parse(tmp_path / "tree.svg").find(".//{*}text").text == "é"
    with pytest.raises(ValueError, match=r"end in \.svg"):
        tc.draw("é").save(tmp_path / "tree.png")


def test_what_cannot_be_drawn_is_named():
    with pytest.raises(NotFittedError, match="call fit"):
        tc.draw(tc.ID3Classifier())
    with pytest.raises(ValueError, match="'feature', 'children'"):
        tc.draw({"feature": "a", "children": []})
    with pytest.raises(TypeError, match="not NoneType"):
        tc.draw(None)
    model = tc.CARTClassifier().fit([[0], [1]], [0, 1])
    for said, options in {
        "no node 3": {"node": 3},
        "one row": {"row": np.eye(2, 1)},
        "tc.prune": {"step": 1},
    }.items():
        with pytest.raises(ValueError, match=said):
            tc.draw(model, **options)


def ringed(diagram):
    return [(box.title, round(box.share, 3)) for box in diagram.root.walk() if box.share]


def test_a_rows_path_is_highlighted_in_fractions_where_it_has_a_gap():
    X, y = tc.datasets.load_xy("weather_nominal")
    model = tc.C45Classifier().fit(X, y)
    assert ringed(tc.draw(model, row=X.iloc[0])) == [("outlook", 1), ("humidity", 1), ("no", 1)]
    diagram = tc.draw(model, row=dict(X.iloc[0]) | {"outlook": None})
    assert [share for title, share in ringed(diagram) if title in ("yes", "no")] == [
        0.286,
        0.357,
        0.357,
    ]
    assert "29% of the row" in texts(diagram)


def test_a_rows_path_is_unfolded_to_its_leaf():
    X, y = tc.datasets.load_xy("credit_g")
    model = tc.CARTClassifier().fit(X, y)
    deepest = model.apply(X).argmax()
    assert ringed(tc.draw(model, row=X.iloc[[deepest]]))[-1] == (y[deepest], 1)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(tc.CARTClassifier, DecisionTreeClassifier), (tc.CARTRegressor, DecisionTreeRegressor)],
)
def test_a_scikit_learn_tree_draws_as_the_same_tree_of_ours(ours, theirs):
    X, y = tc.datasets.load_xy("advertising_simulated")
    y = y > y.median() if ours is tc.CARTClassifier else y
    first, second = (
        tc.draw(make(max_leaf_nodes=3).fit(X, y), row=X.iloc[3]) for make in (ours, theirs)
    )
    assert texts(first) == texts(second) and ringed(first) == ringed(second) != []


def test_a_regression_node_shows_its_mean_and_spread():
    X, y = tc.datasets.load_xy("weather_regression")
    shown = texts(tc.draw(tc.CARTRegressor(max_depth=1).fit(X, y)))
    assert {"39.79 ± 9.3", "14 rows", "46.25", "± 3.5", "rain, sunny"} <= set(shown)


def test_a_students_binary_tree_draws():
    tree = {"attribute": "x", "threshold": 0.1 + 0.2, "left": 1 / 3, "right": 2}
    assert sorted(texts(tc.draw(tree))) == ["0.3333", "2", "> 0.3", "x", "≤ 0.3"]


def test_what_a_pruning_removed_is_faded_at_every_step():
    X, y = tc.datasets.load_xy("credit_g")
    path = tc.prune.error_based(tc.C45Classifier(prune=False, min_samples_leaf=5).fit(X, y), X, y)
    assert "raise" in set(path.steps["action"])
    for step in path.steps.index[path.steps["action"] != "keep"]:
        root = outline(reader_for(path, step=step), 30, gather=False)
        shown = [(box.title, box.counts) for box in root.walk() if not box.faded]
        left = outline(reader_for(path.model_at(step)), 30, gather=False)
        assert shown == [(box.title, box.counts) for box in left.walk()]
    assert "opacity" in tc.draw(path).svg and "opacity" not in tc.draw(path, step=0).svg


def test_every_leaf_of_c45s_tree_on_adult_can_be_opened():
    model = tc.C45Classifier().fit(*tc.datasets.load_xy("adult_train"))
    page, n_leaves = model._repr_mimebundle_()["text/html"], 0
    for data in re.findall(r'base64,([^"]+)', page):
        picture = b64decode(data).decode()
        n_leaves += picture.count('rx="12"')
        n_leaves += sum(int(n) - 1 for n in re.findall(r">(\d+) leaves<", picture))
    assert n_leaves == 564 and len(page) < 1_000_000
    folded = next(box for box in tc.draw(model).root.walk() if box.folded)
    assert {f"{folded.n_leaves} leaves folded", f"at node {folded.node}"} <= set(
        texts(tc.draw(model))
    )
    assert tc.draw(model, node=folded.node).root.counts == folded.counts


def test_a_large_threshold_of_scikit_learns_keeps_its_digits():
    assert "≤ 1234562.5" in texts(
        tc.draw(DecisionTreeClassifier().fit([[1234562], [1234563]], [0, 1]))
    )
