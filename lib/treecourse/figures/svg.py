"""The few SVG shapes that diagrams are made of. Text goes in as text, whatever it contains."""

from base64 import b64encode
from functools import lru_cache
from html import escape
from unicodedata import east_asian_width

from treecourse.figures.style import FAINT, INK, colour, shorten

FONT = "Helvetica, Arial, Liberation Sans, sans-serif"


def document(width: float, height: float, description: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" '
        f'font-family="{FONT}">'
        f"<title>{escape(shorten(description, 400))}</title>"
        f'<rect width="100%" height="100%" fill="white"/>{body}</svg>'
    )


def data_url(picture: bytes) -> str:
    return f"data:image/svg+xml;base64,{b64encode(picture).decode()}"


def as_html(picture: str, description: str, least_width: float = 0) -> str:
    """With alt text, which a notebook's own display lacks. It shrinks to fit, and then scrolls."""
    return (
        f'<div style="overflow-x:auto"><img alt="{escape(description)}" '
        f'style="max-width:100%;min-width:{least_width:.0f}px" '
        f'src="{data_url(picture.encode())}"></div>'
    )


def text(
    x: float,
    y: float,
    words: str,
    size: int = 14,
    anchor: str = "middle",
    fill: str = INK,
    bold: bool = False,
) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" text-anchor="{anchor}" '
        f'fill="{fill}"{weight}>{escape(words)}</text>'
    )


def rect(x: float, y: float, width: float, height: float, fill: str, **style: object) -> str:
    extra = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in style.items())
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'fill="{fill}"{extra}/>'
    )


def faded(shapes: str, opacity: float) -> str:
    return f'<g opacity="{opacity}">{shapes}</g>'


def label(x: float, y: float, words: str, size: int) -> str:
    """Words on a white ground, centred on a point."""
    width = text_width(words, size) + 4
    return rect(x - width / 2, y - 8, width, 16, "white", stroke=FAINT, rx=2) + text(
        x, y + 4, words, size
    )


def markers(points: list[tuple[float, float]], index: int, r: float) -> str:
    """A class's mark at each point: a disc, a square, a triangle or a diamond, in its colour."""
    outline = [
        f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0",
        f"m{-r} {-r}h{2 * r}v{2 * r}h{-2 * r}z",
        f"m0 {-r - 1}l{r + 1} {2 * r + 1}h{-2 * r - 2}z",
        f"m0 {-r - 1}l{r + 1} {r + 1}l{-r - 1} {r + 1}l{-r - 1} {-r - 1}z",
    ][index % 4]
    return f'<path d="{"".join(f"M{x} {y}{outline}" for x, y in points)}" fill="{colour(index)}"/>'


@lru_cache(maxsize=4096)
def text_width(words: str, size: int = 14) -> float:
    """An estimate on the generous side, as the reader's font is not known."""
    return size * sum(
        1.0 if east_asian_width(c) in "WF" or c in "MWmw@%…" else 0.74 if c.isupper() else 0.57
        for c in words
    )
