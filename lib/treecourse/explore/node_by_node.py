"""The growth explorer: ID3 decides one node at a time."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from treecourse.data import datasets
from treecourse.data.tables import as_table, is_numeric
from treecourse.explain.working import work_out
from treecourse.explore.frame import HEIGHT, WIDTH, Explorer, View, slider
from treecourse.explore.yours import Yours, as_rows
from treecourse.figures import svg
from treecourse.figures.boxes import Box
from treecourse.figures.diagram import Diagram
from treecourse.figures.readers import reader_for
from treecourse.figures.style import ACCENT, FAINT, MUTED, colour, shorten
from treecourse.trees.id3 import ID3Classifier
from treecourse.trees.labels import MISSING

PANEL, MAX_BARS = 270, 7
DESCRIPTION = "A tree that grows a node at a time, beside each attribute's gain at the newest node."


def growth(
    X: Any = None,
    y: Any = None,
    id3: Callable[..., Any] | None = None,
    max_depth: int | None = None,
) -> Explorer:
    """Step through ID3, on PlayTennis unless `X` and `y` are given.

    The tree from your own `id3(rows, attributes, target)` is compared at every node.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("weather_nominal")
    story = Growth(X, y, id3 and Yours("id3", id3), max_depth)
    step = slider(widgets.IntSlider, "Node", value=1, min=1, max=len(story.steps))
    return Explorer(story.view, DESCRIPTION, step=step)


def _fill_gaps(column: Any) -> Any:
    """A gap is one more value to ID3, and a student's own function needs a name for it."""
    return (
        column.astype(object).fillna(MISSING)
        if column.hasnans and not is_numeric(column)
        else column
    )


class Step(NamedTuple):
    box: Box
    path: list[tuple[Any, Any]]  # each test on the way here, as (attribute, value)
    gains: dict[Any, float]  # of the attributes still unused, the highest first
    choice: Any  # the attribute to test, or a leaf's class


class Growth:
    def __init__(self, X: Any, y: Any, yours: Yours | None, max_depth: int | None) -> None:
        self.table = as_table(X).apply(_fill_gaps)
        self.labels = np.asarray(y).ravel()
        self.yours = yours
        self.model = ID3Classifier(min_gain=None).fit(self.table, y)
        self.diagram = Diagram(reader_for(self.model), max_depth, gather=False)
        self.steps: list[Step] = []
        self._visit(self.diagram.root, self.model.to_dict(), np.arange(len(self.table)), [])
        self.top_gain = max([0.01, *(gain for step in self.steps for gain in step.gains.values())])
        if yours:
            rows, target = as_rows(self.table, self.labels)
            attributes = {name: sorted(set(column), key=str) for name, column in self.table.items()}
            self.your_tree = yours(rows, attributes, target)

    def _visit(self, box: Box, tree: Any, rows: np.ndarray, path: list[tuple[Any, Any]]) -> None:
        if box.is_leaf:
            self.steps.append(Step(box, path, {}, tree))
            return
        table, name = self.table.iloc[rows], tree["attribute"]
        unused = table.drop(columns=[attribute for attribute, _ in path])
        candidates = work_out(unused, self.labels[rows]).candidates
        ranked = sorted(candidates, key=lambda c: (c.attribute != name, -c.gain))
        self.steps.append(Step(box, path, {c.attribute: c.gain for c in ranked}, name))
        for child, (value, subtree) in zip(box.children, tree["branches"].items(), strict=False):
            reaching = rows[(table[name] == value).to_numpy(bool)]
            self._visit(child, subtree, reaching, [*path, (name, value)])

    def view(self, step: int) -> View:
        now, diagram = self.steps[step - 1], self.diagram
        decided = {done.box for done in self.steps[:step]}
        tree = diagram.within(
            (0, 0, WIDTH - PANEL, HEIGHT), now.box, diagram.shapes(decided, now.box)
        )
        body = tree + self._panel(now)
        picture = svg.document(WIDTH, HEIGHT, DESCRIPTION, body).encode()
        return View(picture, self._readout(now), self._remark(now))

    def _panel(self, step: Step) -> str:
        left = WIDTH - PANEL + 16
        heading = "Gain at this node, in bits" if step.gains else "A leaf: no gains to compare"
        parts = [
            svg.rect(left - 16, 12, 1, HEIGHT - 24, FAINT),
            svg.text(left, 28, heading, 16, "start"),
        ]
        for i, (name, gain) in enumerate(list(step.gains.items())[:MAX_BARS]):
            y, length, best = 58 + 41 * i, 190 * gain / self.top_gain, i == 0
            parts += [
                svg.text(left, y, shorten(name, 30), 15, "start", bold=best),
                svg.rect(left, y + 6, max(length, 1), 14, ACCENT if best else colour(4)),
                svg.text(left + length + 6, y + 18, f"{gain:.3f}", 14, "start", bold=best),
            ]
        if (more := len(step.gains) - MAX_BARS) > 0:
            parts.append(svg.text(left, HEIGHT - 12, f"and {more} more", 13, "start", MUTED))
        return "".join(parts)

    def _readout(self, step: Step) -> str:
        counts, choice = step.box.counts or [], shorten(step.choice)
        tests = " and ".join(f"{shorten(name)} = {shorten(value)}" for name, value in step.path)
        where, n = f"Where {tests}" if tests else "At the root", int(sum(counts))
        if step.gains:
            first, second, *_ = [*step.gains.values(), -1.0]
            rank = "is the first to have" if np.isclose(first, second) else "has"
            best = f"{choice} {rank} the highest gain, {first:.3f} bits"
            return f"{where}, the {n} rows are mixed, and {best}."
        if n == 0:
            return f"{where}, there are no rows, so the leaf takes its parent's majority: {choice}."
        if np.count_nonzero(counts) > 1:
            return (
                f"{where}, no attribute is left for {n} mixed rows, so the majority wins: {choice}."
            )
        rows = {1: "the one row is", 2: "both rows are"}.get(n, f"all {n} rows are")
        return f"{where}, {rows} {choice}, so this is a leaf."

    def _remark(self, step: Step) -> str:
        if not self.yours or self.yours.problem:
            return self.yours.problem if self.yours else ""
        node = self.your_tree
        try:
            for name, value in step.path:
                if node["attribute"] != name:
                    return "Your tree took another turn above this node."
                node = node["branches"][value]
            tests = isinstance(node, Mapping)
            choice = node["attribute"] if tests else node
        except (LookupError, TypeError):
            return "Your id3 has no node here, or not one with 'attribute' and 'branches'."
        agrees = tests == bool(step.gains) and str(choice) == str(step.choice)
        does = f"{'tests' if tests else 'predicts'} {shorten(choice)}"
        return f"Your id3 {'agrees' if agrees else 'differs'}: it {does} here."
