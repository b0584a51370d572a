"""A matplotlib figure that is drawn once, after which only its moving parts are redrawn."""

import io
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from treecourse.explore.frame import HEIGHT, WIDTH, View
from treecourse.figures.style import MATPLOTLIB

DENSITY = 2  # device pixels to a CSS pixel, to be sharp on a high-density screen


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
            self._canvas = FigureCanvasAgg(figure)
            self._moving = self.build(figure)
            for artist in self._moving:
                artist.set(animated=True, in_layout=False)
            self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def view(self, value: Any) -> View:
        readout = self.move(value)
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self._canvas.figure.draw_artist(artist)
        size, pixels = self._canvas.get_width_height(), self._canvas.buffer_rgba()
        picture = io.BytesIO()
        # At this density JPEG looks the same as PNG, and takes a fraction of the time to encode.
        Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1).save(
            picture, "JPEG", quality=90
        )
        return View(picture.getvalue(), readout, self.remark)
