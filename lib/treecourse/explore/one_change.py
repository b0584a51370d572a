"""The what-if explorer: change one value of a row, and watch a forest's answer and reasons."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from treecourse.data.tables import is_numeric
from treecourse.ensembles.forest import RandomForestClassifier
from treecourse.explain.dependence import grid, partial_dependence, response
from treecourse.explain.importance import impurity_importance
from treecourse.explain.shapley import shap_base, shap_values
from treecourse.explore.frame import HEIGHT, Explorer, chooser, slider
from treecourse.explore.openers import census
from treecourse.explore.samples import classified, dealt, thinned
from treecourse.explore.scene import Scene
from treecourse.figures import svg
from treecourse.figures.canvas import legend_above
from treecourse.figures.style import ACCENT, FAINT, INK, MUTED, colour, rounded, shorten

MAX_ROWS, MAX_COLUMNS, MAX_VALUES, N_PEOPLE, N_AVERAGED = 4000, 7, 16, 9, 200


def what_if(X: Any = None, y: Any = None) -> Explorer:
    """Fit a forest to half of the census or of `X`, and change a row from the other half.

    The picture is of the chance of the last class.
    """
    rows = classified(*(census() if X is None and y is None else (X, y)))
    train, test = dealt(thinned(rows, MAX_ROWS))
    forest = RandomForestClassifier(50, min_samples_leaf=5, random_state=0).fit(*train)
    weighty = impurity_importance(forest).nlargest(MAX_COLUMNS).index
    names = [name for name in test.X if name in weighty and test.X[name].nunique() > 1]
    if not names:
        raise ValueError("This explorer needs a column that varies, and X has none.")
    people = _spread(forest, test.X)
    scenes = [Changed(forest, test.X[:N_AVERAGED], people, name, names) for name in names]

    value = slider(widgets.SelectionSlider, "Value", options=scenes[0].options)
    row = slider(widgets.IntSlider, "Row", 160, min=1, max=len(people), value=len(people) // 2 + 1)
    column = chooser("Change", [(shorten(name), j) for j, name in enumerate(names)], 0)

    def as_it_really_is(_: Any) -> None:
        value.options = scenes[column.value].options
        value.index = scenes[column.value].own[row.value - 1]

    as_it_really_is(None)
    explorer = Explorer(
        lambda value, row, column: scenes[column].view((row - 1, value)),
        "The prediction for one row as one attribute changes, among other rows' curves and "
        "their mean, beside a bar for each attribute's Shapley value.",
        value=value,
        row=row,
        column=column,
    )
    explorer.before_redraw("row", as_it_really_is)
    explorer.before_redraw("column", as_it_really_is)
    return explorer


def _spread(forest: Any, table: pd.DataFrame) -> pd.DataFrame:
    """A few rows whose chances run evenly from the lowest to the highest."""
    chances = response(forest, table)
    aims = np.linspace(chances.min(), chances.max(), N_PEOPLE)
    return table.iloc[pd.unique(np.abs(chances - aims[:, None]).argmin(axis=1))]


def _words(value: Any) -> str:
    return "?" if pd.isna(value) else shorten(rounded(value) if type(value) is float else value, 18)


class Changed(Scene):
    def __init__(
        self, forest: Any, crowd: pd.DataFrame, people: pd.DataFrame, name: Any, shown: list[Any]
    ) -> None:
        self.name, self.shown, self.numeric = name, shown, is_numeric(people[name])
        self.label, self.base = shorten(forest.classes_[-1], 16), np.ravel(shap_base(forest))[-1]
        self.people = people.astype(object).to_dict("records")
        own = people[name].tolist()
        values = {*grid(crowd[name], MAX_VALUES), *(v for v in own if not pd.isna(v))}
        self.mean = partial_dependence(forest, crowd, name, sorted(values, key=str)).mean(axis=1)
        self.mean = self.mean.sort_index() if self.numeric else self.mean.sort_values(kind="stable")
        self.values = self.mean.index.tolist()
        self.options = [(_words(value), k) for k, value in enumerate(self.values)]
        self.own = [0 if pd.isna(v) else self.values.index(v) for v in own]

        changed = people.iloc[np.arange(len(people)).repeat(len(values))].copy()
        changed[name] = self.values * len(people)
        parts = np.atleast_3d(shap_values(forest, changed))[..., -1]
        parts = parts.reshape(len(people), len(values), -1)
        self.curves = self.base + parts.sum(axis=2)
        self.parts = parts[..., [people.columns.get_loc(column) for column in shown]]
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.frame = self.leave_room(figure, 0.54)
        ax = figure.subplots()
        self.x = self.values if self.numeric else range(len(self.values))
        ax.plot(self.x, self.curves.T, color=FAINT, linewidth=1)
        ax.plot(self.x, self.mean, "--", color=INK, label="the mean of many rows")
        [self.curve] = ax.plot([], [], color=colour(0), linewidth=3, label="this row")
        [self.dot] = ax.plot([], [], "o", color=ACCENT, markersize=10)
        ax.set(xlabel=shorten(self.name), ylabel=f"chance of {self.label}", ylim=(-0.02, 1.02))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        if not self.numeric:
            ticks = [shorten(value, 18) for value in self.values]
            ax.set_xticks(self.x, ticks, rotation=40, ha="right", rotation_mode="anchor", size=9)
        legend_above(ax, ncols=2)
        return [self.curve, self.dot]

    def move(self, value: Any) -> str:
        row, k = value
        chance, real = self.curves[row, k], self.people[row][self.name]
        self.curve.set_data(self.x, self.curves[row])
        self.dot.set_data([self.x[k]], [chance])
        self.overlay = self._bars(row, k)
        is_real = not pd.isna(real) and k == self.own[row]
        top = int(np.abs(self.parts[row, k]).argmax())
        return (
            f"With {shorten(self.name)} = {self.options[k][0]} "
            f"({'as it really is' if is_real else f'really {_words(real)}'}), row {row + 1} has a "
            f"chance of {chance:.0%}, against {self.base:.0%} on average. Its largest Shapley "
            f"value is that of {shorten(self.shown[top])}."
        )

    def _bars(self, row: int, k: int) -> str:
        left, _, width, _ = self.frame
        zero, step = left + 0.7 * width, (HEIGHT - 70) / MAX_COLUMNS
        scale = 0.19 * width / max(0.25, np.abs(self.parts[row]).max())
        values = self.people[row] | {self.name: self.values[k]}
        shapes = [svg.text(left + width / 2, 24, "Shapley values, in points of chance", 15)]
        for i, (name, part) in enumerate(zip(self.shown, self.parts[row, k], strict=True)):
            y, length, moves = 46 + i * step, scale * part, name == self.name
            shapes += [
                svg.text(left + 12, y + 14, shorten(name, 18), 14, "start", bold=moves),
                svg.text(left + 12, y + 31, _words(values[name]), 14, "start", MUTED),
                svg.rect(zero + min(length, 0), y + 8, abs(length), 22, colour(int(part < 0))),
                svg.text(zero + max(length, 0) + 6, y + 24, f"{round(100 * part):+}", 15, "start"),
            ]
        return "".join([*shapes, svg.rect(zero, 44, 1, len(self.shown) * step, MUTED)])
