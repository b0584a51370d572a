from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import treecourse as tc
from treecourse.check.draws import Draws
from treecourse.figures.layout import lay_out
from treecourse.figures.outline import outline


def texts(diagram):
    return [element.text for element in ElementTree.fromstring(diagram.svg).findall(".//{*}text")]


def test_a_fitted_tree_shows_tests_branches_counts_and_classes():
    model = tc.ID3Classifier().fit(*tc.datasets.load_xy("weather_nominal"))
    assert {"outlook", "sunny", "5 / 9", "humidity", "3 / 0", "yes"} <= set(texts(tc.draw(model)))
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
    root = outline(draws.tree(5)[0], max_depth=5)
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
    ids = np.arange(5000)
    assert "4,960 branches folded" in texts(
        tc.draw(tc.ID3Classifier().fit({"id": ids.astype(str)}, ids % 2))
    )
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
