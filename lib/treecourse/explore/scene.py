"""A matplotlib figure in two layers of SVG: a backdrop that is drawn once, and the parts that move.

A frame is then a few kilobytes, and is sharp on any screen.
"""

import io
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from treecourse.explore.frame import HEIGHT, WIDTH, View
from treecourse.figures import svg
from treecourse.figures.canvas import NO_METADATA, styled
from treecourse.figures.diagram import Frame

POINTS_PER_PIXEL = 0.72


class Scene:
    """A subclass draws its figure in `build`, and changes it for a control's value in `move`."""

    remark = ""
    overlay = ""  # SVG shapes to go on top, such as a tree, in the pixels of the frame

    def build(self, figure: Figure) -> list[Artist]:
        """Draw everything, and return the artists that move."""
        raise NotImplementedError

    def move(self, value: Any) -> str:
        """Update the moving artists, and say in a sentence what they show."""
        raise NotImplementedError

    def __init__(self) -> None:
        with styled():
            self._figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=72, layout="constrained")
            self._moving = self.build(self._figure)
            for artist in self._moving:
                artist.set(animated=True, in_layout=False)
            self._backdrop = self._as_svg([self._figure])

    def view(self, value: Any) -> View:
        readout = self.move(value)
        on_top = (
            f'<g transform="scale({POINTS_PER_PIXEL})" font-family="{svg.FONT}">'
            f"{self.overlay}</g></svg>"
        )
        picture = self._as_svg(self._moving).replace(b"</svg>", on_top.encode())
        return View(picture, readout, self.remark, self._backdrop)

    @staticmethod
    def right_of(share: float) -> Frame:
        return share * WIDTH + 8, 0, (1 - share) * WIDTH - 8, HEIGHT

    def leave_room(self, figure: Figure, share: float) -> Frame:
        """Keep the axes to this share of the width, and return the rest for an overlay."""
        figure.set_layout_engine("constrained", rect=(0, 0, share, 1))
        return self.right_of(share)

    @staticmethod
    def pixels(ax: Axes, points: np.ndarray) -> np.ndarray:
        """Where points of the data lie, for an overlay."""
        return ax.transData.transform(points) / POINTS_PER_PIXEL * [1, -1] + [0, HEIGHT]

    def _as_svg(self, artists: list[Artist]) -> bytes:
        text = io.StringIO()
        with matplotlib.rc_context({"svg.hashsalt": "the same ids for the same picture"}):
            renderer = RendererSVG(*self._figure.bbox.size, text, metadata=NO_METADATA)
            for artist in artists:
                artist.draw(renderer)
            renderer.finalize()
        return text.getvalue().encode()
