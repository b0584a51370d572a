"""The by-hand explorer: choose the questions of a two-level tree, and count its mistakes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from treecourse.data import datasets
from treecourse.data.encode import encode
from treecourse.explore.frame import HEIGHT, WIDTH, Explorer, View, chooser
from treecourse.explore.samples import Part, classified, text_columns
from treecourse.explore.yours import Yours
from treecourse.figures import svg
from treecourse.figures.boxes import Box, Branches, Reader
from treecourse.figures.diagram import Diagram
from treecourse.figures.style import MUTED, shorten
from treecourse.trees.labels import MISSING

MAX_VALUES, MAX_CLASSES, PANEL = 4, 4, 215
LEAF = -1
DESCRIPTION = "A tree of your own questions, beside the confusion matrix of its predictions."


def by_hand(
    X: Any = None, y: Any = None, confusion_matrix: Callable[..., Any] | None = None
) -> Explorer:
    """Build a tree for PlayTennis, or from the columns of `X` that have up to four categories.

    Your own `confusion_matrix(actual, predicted, classes)` is compared with the one shown.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("weather_nominal")
    tree = OwnTree(
        classified(X, y, MAX_CLASSES),
        confusion_matrix and Yours("confusion_matrix", confusion_matrix),
    )
    tests = [(f"ask {shorten(name, 22)}", j) for j, name in enumerate(tree.names)]
    below = {
        f"branch_{b}": chooser("", [("stop", LEAF)], LEAF)
        for b in range(max(map(len, tree.values)))
    }

    def new_root(root: int) -> None:
        values = tree.values[root] if root != LEAF else []
        for b, control in enumerate(below.values()):
            control.options = [("stop", LEAF), *(t for t in tests if t[1] != root)]
            control.value = LEAF
            control.description = f"If {shorten(values[b], 14)}" if b < len(values) else ""
            control.layout.visibility = "visible" if b < len(values) else "hidden"

    new_root(len(tests) - 1)
    explorer = Explorer(
        tree.view,
        DESCRIPTION,
        root=chooser("First", [("stop", LEAF), *tests], len(tests) - 1),
        **below,
    )
    explorer.before_redraw("root", new_root)
    return explorer


class OwnTree:
    def __init__(self, rows: Part, yours: Yours | None) -> None:
        self.yours = yours
        self.names = [
            n for n in text_columns(rows.X) if rows.X[n].nunique(dropna=False) <= MAX_VALUES
        ]
        if not self.names:
            raise ValueError(
                f"X has no column of 2 to {MAX_VALUES} categories. Bin one with pandas.cut."
            )
        data = encode(rows.X[self.names])
        self.codes = data.codes
        self.values = [
            [*np.asarray(column.levels), *[MISSING] * has_gaps]
            for column, (_, has_gaps) in zip(data.columns, data.sizes(), strict=True)
        ]
        self.labels, classes = pd.factorize(rows.y, sort=True)
        self.classes = classes.tolist()

    def view(self, root: int, **below: int) -> View:
        predicted, second = np.empty_like(self.labels), list(below.values())

        def read(key: tuple[np.ndarray, int, int, bool]) -> tuple[Box, Branches]:
            rows, test, default, is_root = key
            counts = np.bincount(self.labels[rows], minlength=len(self.classes))
            majority = predicted[rows] = counts.argmax() if len(rows) else default
            title = shorten(self.classes[majority] if test == LEAF else self.names[test])
            box = Box(title, test == LEAF, weight=len(rows), counts=counts.tolist())
            return box, [
                (
                    value,
                    (
                        rows[self.codes[test, rows] == b],
                        second[b] if is_root else LEAF,
                        majority,
                        False,
                    ),
                )
                for b, value in enumerate(self.values[test] if test != LEAF else [])
            ]

        diagram = Diagram(
            Reader(read, (np.arange(len(self.labels)), root, 0, True), self.classes), 2
        )
        k = len(self.classes)
        matrix = np.bincount(self.labels * k + predicted, minlength=k * k).reshape(k, k)
        body = diagram.within((0, 0, WIDTH - PANEL, HEIGHT)) + self._matrix(matrix)
        asked = [box.title for box in diagram.root.walk() if not box.is_leaf]
        does = (
            f"Asking about {', then '.join(asked[:2])}{''.join(f' or {a}' for a in asked[2:])}"
            if asked
            else "Asking nothing"
        )
        readout = f"{does} gets {matrix.trace():,} of the {len(predicted):,} rows right."
        return View(
            svg.document(WIDTH, HEIGHT, DESCRIPTION, body).encode(),
            readout,
            self._remark(predicted, matrix),
        )

    def _matrix(self, matrix: np.ndarray) -> str:
        left, top, side = WIDTH - PANEL + 75, 130, 132 / len(matrix)
        parts = [
            svg.text(left + 66, top - 50, "Confusion matrix", 16),
            svg.text(left + 66, top - 26, "predicted", 13, fill=MUTED),
            svg.text(left - 6, top - 7, "actual", 13, "end", MUTED),
        ]
        for i, label in enumerate(self.classes):
            middle = (i + 0.5) * side
            parts.append(svg.text(left + middle, top - 7, shorten(label, int(side / 7.5)), 14))
            parts.append(svg.text(left - 6, top + middle + 5, shorten(label, 9), 14, "end"))
        for (i, j), n in np.ndenumerate(matrix):
            fill = "#DCEBF5" if i == j else "#FAE3D3" if n else "white"
            parts.append(svg.rect(left + j * side, top + i * side, side, side, fill, stroke=MUTED))
            parts.append(
                svg.text(
                    left + (j + 0.5) * side, top + (i + 0.5) * side + 6, str(n), 16, bold=i == j
                )
            )
        return "".join(parts)

    def _remark(self, predicted: np.ndarray, matrix: np.ndarray) -> str:
        if not self.yours:
            return ""
        actual, guessed = ([self.classes[c] for c in codes] for codes in (self.labels, predicted))
        return self.yours.verdict((actual, guessed, self.classes), matrix.tolist())
