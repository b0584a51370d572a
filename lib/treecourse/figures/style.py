"""The look that every picture shares."""

from typing import Any

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#555555"]
MARKERS = "os^DvPX*"
DASHES = ["-", "--", ":", "-."]
INK, MUTED, FAINT, ACCENT = "#1A1A1A", "#595959", "#D0D0D0", "#D55E00"

MATPLOTLIB: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.size": 11,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign in a label is only a dollar sign
}


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def marker(index: int) -> str:
    return MARKERS[(index + index // len(PALETTE)) % len(MARKERS)]


def shorten(label: object, limit: int = 28) -> str:
    """A label on one line. A long one loses its middle, as both ends tend to tell it apart."""
    text = str(label)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def rounded(number: float) -> str:
    """About four figures, with no exponent for an everyday size."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e12 else f"{number:.4g}"
