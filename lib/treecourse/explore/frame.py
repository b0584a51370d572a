"""The frame that every explorer shares: controls, one picture and a sentence."""

from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython import get_ipython
from traitlets import Unicode

from treecourse.figures import svg
from treecourse.words import NO_MATHS

WIDTH, HEIGHT = 880, 390  # CSS pixels: with its controls, an explorer fits on a slide
MAX_OPEN = 16


class View(NamedTuple):
    picture: bytes  # SVG
    readout: str
    remark: str = ""  # on the student's own function
    backdrop: bytes = b""  # SVG to go under the picture. It is sent only when it changes.


class _Picture(widgets.Image):
    """An image whose tooltip names it for a screen reader. ipywidgets has no alt text."""

    description = Unicode().tag(sync=True)  # the browser's side fails on a tooltip without this


class Explorer(widgets.VBox):
    """Calls `view` with the controls' values, by name, whenever one of them moves."""

    def __init__(self, view: Callable[..., View], description: str, **controls: Any) -> None:
        self.view, self.controls = view, controls
        first = self._current_view()
        # A fixed height, here and for the words, keeps the page from jumping.
        layer = {"grid_area": "1 / 1", "width": "100%", "height": f"{HEIGHT}px", "margin": "0"}
        layer |= {"object_fit": "contain", "object_position": "top"}
        self.image = _Picture(
            value=first.picture, format="svg+xml", tooltip=description, layout=layer
        )
        self._backdrops = (
            [widgets.Image(value=first.backdrop, format="svg+xml", layout=layer)]
            if first.backdrop
            else []
        )
        layers = widgets.GridBox(
            [*self._backdrops, self.image],
            layout={"max_width": f"{WIDTH}px", "grid_template_columns": "100%"},
        )
        self.readout = widgets.HTML(_words(first), layout={"max_width": f"{WIDTH}px"})
        row = widgets.HBox(
            list(controls.values()), layout={"flex_flow": "row wrap", "max_width": f"{WIDTH}px"}
        )
        super().__init__([row, layers, self.readout])
        self._adjusters: dict[Any, Callable[[Any], None]] = {}
        self._adjusting = False
        for control in controls.values():
            control.observe(self._moved, "value")
        _close_forgotten(self)

    def before_redraw(self, name: str, adjust: Callable[[Any], None]) -> None:
        """Let one control's new value reset the others, with one redraw for them all."""
        self._adjusters[self.controls[name]] = adjust

    def _moved(self, change: Any) -> None:
        if self._adjusting:
            return
        if adjust := self._adjusters.get(change.owner):
            self._adjusting = True
            try:
                adjust(change.new)
            finally:
                self._adjusting = False
        view = self._current_view()
        for backdrop in self._backdrops:
            backdrop.value = view.backdrop
        self.image.value, self.readout.value = view.picture, _words(view)

    def _current_view(self) -> View:
        return self.view(**{name: control.value for name, control in self.controls.items()})

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a still of it for pages that have no kernel."""
        layers = "".join(
            f'<image width="100%" height="100%" href="{svg.data_url(layer.value)}"/>'
            for layer in [*self._backdrops, self.image]
        )
        still = svg.document(WIDTH, HEIGHT, self.image.tooltip, layers)
        return super()._repr_mimebundle_(**options) | {
            "text/plain": self.image.tooltip,
            "text/html": svg.as_html(still, self.image.tooltip) + self.readout.value,
            "image/svg+xml": still,
        }

    def close(self) -> None:
        """Close every part too: ipywidgets keeps each alive until it is told."""
        parts = list(self.children)
        while parts:
            part = parts.pop()
            parts += [
                *getattr(part, "children", ()),
                *(getattr(part, name) for name in ("layout", "style") if hasattr(part, name)),
            ]
            part.close()
        self.layout.close()
        super().close()


def _words(view: View) -> str:
    return (
        f'<div role="status" class="{NO_MATHS}" style="font-size:16px;'
        f'line-height:1.4;overflow-y:auto;height:{5.7 if view.remark else 2.9}em">'
        f"<div>{escape(view.readout)}</div><div><b>{escape(view.remark)}</b></div></div>"
    )


def slider(kind: type, label: str, length: int = 380, **settings: Any) -> Any:
    """Sliders share their row in proportion to their least `length`, in pixels."""
    layout = {"flex": f"{length} 1 {length}px", "width": "auto"}
    return kind(
        description=label, style={"description_width": "initial"}, layout=layout, **settings
    )


def notch_options(values: list[Any]) -> list[tuple[str, Any]]:
    return [(f"{value:.12g}", value) for value in values]


def notches(label: str, values: list[Any], start: int, length: int = 380) -> Any:
    """A slider over some chosen numbers, which begins at the one in place `start`."""
    return slider(
        widgets.SelectionSlider, label, length, options=notch_options(values), index=start
    )


def chooser(label: str, options: Any, value: Any) -> Any:
    style = {"description_width": "initial"}
    return widgets.Dropdown(
        description=label, options=options, value=value, style=style, layout={"width": "auto"}
    )


_open: list[tuple[Explorer, str | None, int]] = []  # each with its cell, and which run of it


def _close_forgotten(new: Explorer) -> None:
    """Close what earlier runs of this cell made, and the oldest explorers beyond a limit."""
    shell = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    run = shell.execution_count if shell else 0
    _open.append((new, cell, run))
    for entry in _open[:-1]:
        old, its_cell, its_run = entry
        if len(_open) > MAX_OPEN or (cell and its_cell == cell and its_run != run):
            _open.remove(entry)
            old.close()
