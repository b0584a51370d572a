"""Headings, tables and lines of arithmetic, which a notebook shows and a terminal prints."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from treecourse.words import NO_MATHS


class Step(NamedTuple):
    heading: str
    table: list[list[str]]  # the first row names the columns
    lines: list[str]


class Sheet:
    def steps(self) -> Iterable[Step]:
        raise NotImplementedError

    def __repr__(self) -> str:
        blocks = []
        for heading, table, lines in self.steps():
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            rows = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
            blocks.append("\n  ".join([heading, *rows, *lines]))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        parts = []
        for heading, table, lines in self.steps():
            parts.append(f'<div style="margin-top:0.8em"><b>{escape(heading)}</b></div>')
            if table:
                body = "".join(_html_row("td", row) for row in table[1:])
                parts.append(
                    '<table style="margin:0.3em 0;font-size:1em">'
                    f"<thead>{_html_row('th', table[0])}</thead><tbody>{body}</tbody></table>"
                )
            parts += [f"<div>{escape(line)}</div>" for line in lines]
        return f'<div class="{NO_MATHS}" style="line-height:1.6">{"".join(parts)}</div>'


def _html_row(tag: str, cells: list[str]) -> str:
    style = "text-align:left;padding:0.15em 0.8em"
    return f"""<tr>{"".join(f'<{tag} style="{style}">{escape(c)}</{tag}>' for c in cells)}</tr>"""
