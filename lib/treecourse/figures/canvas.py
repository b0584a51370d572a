"""Axes in the course's style, which a notebook shows by themselves, with alt text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from treecourse.figures import svg
from treecourse.figures.style import MATPLOTLIB

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
HEIGHT = 3.3  # inches: with a heading and a few lines of code, a plot fits on a slide


def styled() -> Any:
    return matplotlib.style.context(["default", MATPLOTLIB])


class Panel(Axes):
    """It displays the whole figure that it is in. Each panel's label is its alt text."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        figure: Any = self.figure
        with styled(), io.StringIO() as text:
            figure.savefig(text, format="svg", metadata=NO_METADATA)
            picture = text.getvalue()
        words = " ".join(str(ax.get_label()) for ax in figure.axes)
        return {
            "text/plain": words,
            "text/html": svg.as_html(picture, words),
            "image/svg+xml": picture,
        }


def panels(n: int = 2) -> list[Axes]:
    """Axes side by side, to pass as `ax=`. Any one of them displays them all."""
    with styled():
        figure = Figure((5.2 if n == 1 else 8.8, HEIGHT), layout="constrained")
        return [figure.add_subplot(1, n, i + 1, axes_class=Panel) for i in range(n)]


@contextmanager
def drawing(ax: Axes | None, alt: str) -> Iterator[Axes]:
    with styled():
        ax = panels(1)[0] if ax is None else ax
        ax.set_label(alt)
        yield ax


def legend_above(ax: Axes, *entries: Any, **options: Any) -> Any:
    """Outside the axes, where it can hide no point."""
    return ax.legend(*entries, loc="lower center", bbox_to_anchor=(0.5, 1), **options)
