"""A matplotlib figure in two layers: a backdrop that is drawn once, and the parts that move.

The moving parts go to the browser as a few kilobytes of SVG, so a frame costs neither side the
encoding or decoding of a large picture.
"""

import io
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from treecourse.explore.frame import HEIGHT, WIDTH, View
from treecourse.figures.style import MATPLOTLIB

DENSITY = 2  # device pixels to a CSS pixel, to be sharp on a high-density screen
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
            figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=100 * DENSITY, layout="constrained")
            self._moving = self.build(figure)
            for artist in self._moving:
                artist.set(animated=True, in_layout=False)
            backdrop = io.BytesIO()
            # At this density JPEG looks the same as PNG, and is quicker to encode and to show.
            FigureCanvasAgg(figure).print_jpg(backdrop, pil_kwargs={"quality": 92})
        self._backdrop = backdrop.getvalue()
        FigureCanvasBase(figure)  # lets go of the pixels
        figure.set_dpi(72)  # SVG is measured in points
        self._size = figure.bbox.size

    def view(self, value: Any) -> View:
        readout, text = self.move(value), io.StringIO()
        with matplotlib.rc_context({"svg.hashsalt": "the same ids for the same picture"}):
            renderer = RendererSVG(*self._size, text, metadata=NO_METADATA)
            for artist in self._moving:
                artist.draw(renderer)
            renderer.finalize()
        return View(text.getvalue().encode(), readout, self.remark, self._backdrop)
