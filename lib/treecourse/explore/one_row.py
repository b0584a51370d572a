"""Two explorers that follow one row down a tree: whole, or in fractions where it has a gap."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import ipywidgets as widgets
import numpy as np

from treecourse.data import datasets
from treecourse.explore.frame import HEIGHT, WIDTH, Explorer, View, chooser, slider
from treecourse.explore.samples import classified
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.boxes import Box
from treecourse.figures.diagram import Diagram
from treecourse.figures.readers import model_reader, shares_of
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED, colour, rounded, shorten
from treecourse.trees.c45 import C45Classifier
from treecourse.trees.labels import in_words

PANEL, MAX_FIELDS, MAX_BARS, MAX_ROWS = 235, 7, 4, 1000
NOTHING, EVERYTHING = -1, -2
DESCRIPTION = "The values of one row, beside a tree on which its path from the root is highlighted."


def route(X: Any = None, y: Any = None, predict: Callable[..., Any] | None = None) -> Explorer:
    """Follow each row of PlayTennis, or of `X`, down a tree that was learnt from the table.

    Your own `predict(tree, row)` is tried on each row, if the tree tests only categories.
    """
    journey = Journey(X, y, predict and Yours("predict", predict))
    return Explorer(journey.view, DESCRIPTION, row=journey.slider())


def gap(X: Any = None, y: Any = None, class_shares: Callable[..., Any] | None = None) -> Explorer:
    """Hide one of a row's values, and watch C4.5 share the row among the branches.

    Your own `class_shares(tree, row)` is tried on each row, if the tree tests only categories.
    """
    journey = Journey(X, y, class_shares and Yours("class_shares", class_shares))
    options = [("nothing", NOTHING), *((shorten(journey.names[j]), j) for j in journey.tested)]
    hide = chooser("Hide", [*options, ("everything", EVERYTHING)], [*journey.tested, NOTHING][0])
    return Explorer(journey.view, DESCRIPTION, row=journey.slider(), hide=hide)


class Journey:
    def __init__(self, X: Any, y: Any, yours: Yours | None) -> None:
        if X is None and y is None:
            X, y = datasets.load_xy("weather_nominal")
        (table, self.labels), self.yours = classified(X, y), yours
        self.model, self.names = C45Classifier().fit(table, self.labels), table.columns.tolist()
        self.rows = (
            table[:MAX_ROWS].astype(object).where(table[:MAX_ROWS].notna(), None).to_dict("records")
        )
        self.encoded, features = self.model.encoded(table[:MAX_ROWS]), self.model.tree_.feature
        self.tested = list(dict.fromkeys(features[features >= 0].tolist()))

    def slider(self) -> Any:
        return slider(widgets.IntSlider, "Row", value=1, min=1, max=len(self.rows))

    def view(self, row: int, hide: int = NOTHING) -> View:
        hidden = list(range(len(self.names))) if hide == EVERYTHING else [hide] * (hide != NOTHING)
        values = self.rows[row - 1] | {self.names[j]: None for j in hidden}
        numbers = self.encoded[row - 1 : row].copy()
        numbers[0, hidden] = np.nan
        shares = shares_of(self.model.tree_, numbers)
        diagram = Diagram(model_reader(self.model, shares))
        ends = [n for n in shares if self.model.tree_.feature[n] < 0]
        blend = np.array([shares[node] for node in ends]) @ self.model.value_[ends]
        predicted = self.model.predictions(blend[None])[0]
        path = [b for b in diagram.root.walk() if b.share]
        asked = {self.names[self.model.tree_.feature[node]] for node in shares if node not in ends}
        body = self._card(row, values, asked, blend) + diagram.within(
            (PANEL, 0, WIDTH - PANEL, HEIGHT), path[-1]
        )

        actual = self.labels[row - 1]
        outcome = "which is right" if predicted == actual else f"but it is really {shorten(actual)}"
        without = (
            f", with {'everything' if hide == EVERYTHING else shorten(self.names[hide])} hidden,"
            * bool(hidden)
        )
        way = (
            f"reaches {len(ends)} leaves, which blend to {blend.max():.0%} for"
            if len(ends) > 1
            else f"{_conditions(path)} so the tree says"
        )
        readout = f"Row {row}{without} {way} {shorten(predicted)}, {outcome}."
        picture = svg.document(WIDTH, HEIGHT, DESCRIPTION, body).encode()
        return View(picture, readout, self._remark(values, predicted, blend, asked))

    def _card(self, row: int, values: dict[Any, Any], asked: set[Any], blend: np.ndarray) -> str:
        """The row's values, with those that the tree asked for first if there are too many."""
        shown = sorted(self.names, key=lambda name: name not in asked)[:MAX_FIELDS]
        parts = [
            svg.rect(PANEL - 8, 12, 1, HEIGHT - 24, FAINT),
            svg.text(8, 30, f"Row {row}", 17, "start", bold=True),
        ]
        y = 36
        for name in (name for name in self.names if name in shown):
            value, y, used = values[name], y + 25, name in asked
            words = "?" if value is None else rounded(value) if isinstance(value, float) else value
            parts.append(svg.text(8, y, shorten(name, 15), 15, "start", INK if used else MUTED))
            parts.append(
                svg.text(
                    PANEL - 18, y, shorten(words, 11), 15, "end", ACCENT if used else MUTED, used
                )
            )
        parts.append(svg.text(8, y := y + 44, "Prediction", 17, "start", bold=True))
        for c in sorted(np.argsort(-blend)[:MAX_BARS]):
            parts.append(svg.text(8, y := y + 25, shorten(self.model.classes_[c], 10), 15, "start"))
            parts += [
                svg.rect(92, y - 13, 80, 15, "#F0F0F0"),
                svg.rect(92, y - 13, 80 * blend[c], 15, colour(c)),
            ]
            parts.append(svg.text(PANEL - 18, y, f"{blend[c]:.0%}", 15, "end"))
        return "".join(parts)

    def _remark(
        self, values: dict[Any, Any], predicted: Any, blend: np.ndarray, asked: set[Any]
    ) -> str:
        if not self.yours:
            return ""
        if any(self.model.columns_[j].numeric for j in self.tested):
            return f"This tree has thresholds, which your {self.yours.name} is not meant for."
        if self.yours.name == "predict":
            if any(values[name] is None for name in asked):
                return "This row has a gap, which your predict is not meant for."
            return self.yours.verdict((self.model.to_dict(), values), np.asarray(predicted).item())
        expected = dict(zip(self.model.classes_.tolist(), blend.tolist(), strict=True))
        return self.yours.verdict((self.model.to_dict(counts=True), values), expected)


def _conditions(path: list[Box]) -> str:
    tests = [
        f"{above.title} {'= ' * (str(box.edge)[:1] not in '≤>')}{shorten(in_words(box.edge))}"
        for above, box in pairwise(path)
    ]
    return f"has {' and '.join(tests)}," if tests else "meets no test,"
