"""The playground: any learner, with its settings, on any table."""

import os
from collections.abc import Hashable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.data.reading import read_table
from treecourse.data.tables import as_table, is_numeric
from treecourse.data.targets import encode_amounts
from treecourse.ensembles.adaboost import TooWeak
from treecourse.explore.choices import CLASSIFIERS, regressors
from treecourse.explore.frame import HEIGHT, WIDTH, Explorer, View, chooser, notch_options, notches
from treecourse.explore.samples import MAX_CLASSES, Part, classified, dealt, numeric_columns
from treecourse.explore.scene import Scene
from treecourse.figures import svg
from treecourse.figures.miniature import tree_picture
from treecourse.figures.regions import Regions
from treecourse.figures.style import FAINT, MUTED, shorten
from treecourse.sheets.sheet import key
from treecourse.trees.chaid import bin_ends
from treecourse.trees.id3 import ID3Classifier
from treecourse.trees.labels import interval_labels
from treecourse.trees.oner import OneRClassifier
from treecourse.words import counted, leaves

MAX_ROWS, PLANE_COLUMNS, PANEL = 10_000, 4, 170
DEPTHS, LEAF_SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 15, 50], [1, 2, 3, 5, 10, 20, 50, 100]
TREE, BLANK = "the tree", svg.document(WIDTH, HEIGHT, "", "").encode()
DESCRIPTION = "A fitted tree, or its regions, beside its scores on the training and test rows."


def playground(table: Any = None, target: Hashable = None) -> Explorer:
    """Pick a learner and its settings for a table, by default the penguins.

    `table` may also be a file that `tc.read_table` reads. `target` is a column's name, by default
    the last. A numeric one is regressed, unless it has only a few whole values. Make it text to
    have classes.
    Half of the rows are held out for the test.
    """
    if isinstance(table, str | os.PathLike):
        table = read_table(table)
    table = datasets.load("penguins").drop(columns="year") if table is None else as_table(table)
    ground = Ground(table, table.columns[-1] if target is None else target)
    first = next(iter(ground.choices))
    controls = {
        "depth": notches("max_depth", DEPTHS, start=1, length=250),
        "leaf_size": notches("min_samples_leaf", LEAF_SIZES, start=0, length=270),
        "own": notches(
            ground.choices[first].parameter, ground.choices[first].values, start=0, length=270
        ),
        "learner": chooser("Learner", list(ground.choices), first),
        "show": chooser("Show", [TREE, *ground.planes], TREE),
    }

    def new_learner(name: str) -> None:
        (learner, parameter, values, _), own = ground.choices[name], controls["own"]
        default = learner().get_params()[parameter]
        own.description, own.options = parameter, notch_options(values)
        own.value = default if default in values else values[0]
        controls["depth"].disabled = controls["leaf_size"].disabled = learner is OneRClassifier

    explorer = Explorer(ground.view, DESCRIPTION, **controls)
    explorer.before_redraw("learner", new_learner)
    return explorer


class Ground:
    def __init__(self, table: pd.DataFrame, target: Hashable) -> None:
        if not isinstance(target, Hashable):
            raise ValueError("The playground takes one table, and the name of its target column.")
        alike = [name for name in table.columns if key(str(name)) == key(str(target))]
        target = alike[0] if len(alike) == 1 else target
        if target not in table.columns:
            raise ValueError(
                f"There is no column called {target!r}. Choose from {list(table.columns)}."
            )
        known = table[table[target].notna()]
        used = known.sample(MAX_ROWS, random_state=0) if len(known) > MAX_ROWS else known
        self.note = f"{len(used):,} of {len(table):,} rows" if len(used) < len(table) else ""
        X, y = as_table(used.drop(columns=[target])), used[target]
        few = y.nunique() <= min(MAX_CLASSES, max(len(y) // 5, 2))
        self.numeric = is_numeric(y) and (not few or bool((y % 1 != 0).any()))
        rows = Part(X, encode_amounts(y, len(y))[:, 0]) if self.numeric else classified(X, y, 40)
        self.parts = dealt(rows)
        self.choices = regressors(rows.y.var()) if self.numeric else CLASSIFIERS

        names = numeric_columns(X)
        binned = X.copy()
        for name in (name for name, column in X.items() if is_numeric(column)):
            binned[name] = "the same"
            if name in names:
                binned[name] = _bands(X[name].astype(float))
        self.binned = dealt(Part(binned, rows.y))
        pairs = combinations(names[:PLANE_COLUMNS], 2)
        self.planes = {
            " × ".join(shorten(name, 20) for name in pair): Plane(
                dealt(Part(X[list(pair)], rows.y)), self.numeric
            )
            for pair in pairs
        }

    def view(self, depth: int, leaf_size: int, own: Any, learner: str, show: str) -> View:
        make, parameter, *_ = choice = self.choices[learner]
        sizes = (
            {} if make is OneRClassifier else {"max_depth": depth, "min_samples_leaf": leaf_size}
        )
        model, plane, aside = choice.make(sizes, own), self.planes.get(show), ""
        train, test = plane.parts if plane else self.parts
        if make is ID3Classifier:
            aside = " Numbers are cut into bands for it" + (
                ", so it has no regions to show." if plane else "."
            )
            (train, test), plane, aside = self.binned, None, aside * bool(numeric_columns(train.X))
        elif plane:
            aside = f" It sees only {show}."
        try:
            model.fit(*train)
        except TooWeak as refusal:
            return View(BLANK, f"{learner} cannot start. {refusal}", backdrop=BLANK)
        if hasattr(model, "tree_"):
            tree, size = model, leaves(model.get_n_leaves())
        else:
            tree, size = (
                next(iter(model.members_[0])).models()[0],
                counted(model.n_estimators_, "member"),
            )
            aside += "" if plane else " This is its first tree."
        scores = [
            1 - part.error(model) / (part.y.var() or 1 if self.numeric else 1)
            for part in (train, test)
        ]
        settings = ", ".join(
            f"{name} = {value}" for name, value in (sizes | {parameter: own}).items()
        )
        words = [f"{score:.2f}" if self.numeric else f"{score:.1%}" for score in scores]
        readout = (
            f"{learner} with {settings} has {size}, "
            f"and scores {words[0]} in "
            f"training and {words[1]} in the test.{aside}"
        )
        panel = self._panel(scores, words)
        if plane:
            plane.overlay = panel
            return plane.view(model)._replace(readout=readout)
        picture = svg.document(
            WIDTH, HEIGHT, DESCRIPTION, tree_picture(tree, (0, 0, WIDTH - PANEL, HEIGHT)) + panel
        )
        return View(picture.encode(), readout, backdrop=BLANK)

    def _panel(self, scores: list[float], words: list[str]) -> str:
        left, floor, height = WIDTH - PANEL + 25, 330, 250
        parts = [svg.text(left + 62, 36, "R²" if self.numeric else "Accuracy", 16)]
        for c, (name, score, label) in enumerate(
            zip(("training", "test"), scores, words, strict=True)
        ):
            x, top = left + 70 * c, floor - height * float(np.clip(score, 0, 1))
            parts += [
                svg.rect(x + 5, floor - height, 44, height, "none", stroke=FAINT),
                svg.rect(x + 5, top, 44, floor - top, MUTED),
                svg.text(x + 27, floor - height - 8, label, 15, bold=True),
                svg.text(x + 27, floor + 19, name, 15),
            ]
        return "".join([*parts, svg.text(left + 62, floor + 44, self.note, 12, fill=MUTED)])


def _bands(column: pd.Series) -> pd.Series:
    """Up to four, of about equal size."""
    sizes = column.value_counts().sort_index()
    bounds = sizes.index[bin_ends(sizes.to_numpy(float), 4)]
    return pd.cut(column, [-np.inf, *bounds, np.inf], labels=interval_labels(bounds.tolist()))


class Plane(Scene):
    def __init__(self, parts: list[Part], numeric: bool) -> None:
        self.parts, self.numeric = parts, numeric
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.leave_room(figure, 1 - PANEL / WIDTH)
        X, y = self.parts[0]
        self.regions = Regions(figure.subplots(), X, y, None if self.numeric else y)
        return list(self.regions.patches)

    def move(self, value: Any) -> str:
        self.regions.show(value)
        return ""
