"""A matplotlib figure in two layers of SVG: a backdrop that is drawn once, and the parts that move.

A frame is then a few kilobytes, and is sharp on any screen.
"""

import io
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from treecourse.explore.frame import HEIGHT, WIDTH, View
from treecourse.figures.style import MATPLOTLIB

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class Scene:
    """A subclass draws its figure in `build`, and changes it for a control's value in `move`."""

    remark = ""

    def build(self, figure: Figure) -> list[Artist]:
        """Draw everything, and return the artists that move."""
        raise NotImplementedError

    def move(self, value: Any) -> str:
        """Update the moving artists, and say in a sentence what they show."""
        raise NotImplementedError

    def __init__(self) -> None:
        with matplotlib.style.context(["default", MATPLOTLIB]):
            self._figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=72, layout="constrained")
            self._moving = self.build(self._figure)
            for artist in self._moving:
                artist.set(animated=True, in_layout=False)
            self._backdrop = self._as_svg([self._figure])

    def view(self, value: Any) -> View:
        readout = self.move(value)
        return View(self._as_svg(self._moving), readout, self.remark, self._backdrop)

    def _as_svg(self, artists: list[Artist]) -> bytes:
        text = io.StringIO()
        with matplotlib.rc_context({"svg.hashsalt": "the same ids for the same picture"}):
            renderer = RendererSVG(*self._figure.bbox.size, text, metadata=NO_METADATA)
            for artist in artists:
                artist.draw(renderer)
            renderer.finalize()
        return text.getvalue().encode()
