"""Write out a split's arithmetic, as a lecturer would on the board."""

from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treecourse.explain.working import Candidate, Contest, work_out
from treecourse.trees.criteria import TIE

# A board holds only so much. Whatever is left off still counts in the sums.
MAX_ATTRIBUTES = 8
MAX_BRANCHES = 16
MAX_TERMS = 8

SYMBOLS = {"entropy": "H", "gini": "Gini", "misclassification": "Error"}


class Step(NamedTuple):
    heading: str
    table: list[list[str]]  # the first row names the columns
    lines: list[str]


def show_working(X: Any, y: Any, criterion: str = "entropy") -> "Board":
    """The arithmetic of choosing a split for this table, line by line.

    A notebook shows the result by itself; elsewhere, print it. To work at a lower node, pass the
    rows that reach it.
    """
    return Board(work_out(X, y, criterion))


class Board:
    """The working, with its `impurity`, `gains` and `winner` for code to use."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.impurity = contest.impurity(contest.counts)
        self.gains = pd.Series({c.attribute: c.gain for c in contest.candidates}, name="gain")
        self.winner = contest.best.attribute if contest.best.gain > TIE else None
        self._symbol = SYMBOLS[contest.criterion]

    def __repr__(self) -> str:
        blocks = []
        for heading, table, lines in self._steps():
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            rows = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
            blocks.append("\n  ".join([heading, *rows, *lines]))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        parts = []
        for heading, table, lines in self._steps():
            parts.append(f'<div style="margin-top:0.8em"><b>{escape(heading)}</b></div>')
            if table:
                body = "".join(_html_row("td", row) for row in table[1:])
                parts.append(
                    '<table style="margin:0.3em 0;font-size:1em">'
                    f"<thead>{_html_row('th', table[0])}</thead><tbody>{body}</tbody></table>"
                )
            parts += [f"<div>{escape(line)}</div>" for line in lines]
        # These classes keep MathJax away from a label such as "$10 to $20".
        plain = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{plain}" style="line-height:1.6">{"".join(parts)}</div>'

    def _steps(self) -> Iterator[Step]:
        contest = self.contest
        tally = [f"{n} {name}" for n, name in zip(contest.counts, contest.classes, strict=True)]
        yield Step(
            f"Before the split: {contest.counts.sum()} rows, {_joined(tally, ', ')}",
            [],
            [f"{self._symbol} = {self._formula(contest.counts)}"],
        )
        ranked = sorted(
            contest.candidates, key=lambda c: (c is not contest.best, -round(c.gain, 9))
        )
        leaders = {candidate.attribute for candidate in ranked[:MAX_ATTRIBUTES]}
        yield from (self._split(c) for c in contest.candidates if c.attribute in leaders)
        if len(ranked) > 1:
            yield self._verdict(ranked)

    def _split(self, candidate: Candidate) -> Step:
        contest, counts = self.contest, candidate.counts
        heading, sizes, n = f"Split on {candidate.attribute}", counts.sum(axis=1), counts.sum()
        if not n:
            return Step(heading, [], ["No row has a value, so the gain is 0.000."])
        if candidate.sweep:
            heading += f", at the best of its {len(candidate.sweep.gains)} thresholds"

        table = [["branch", "rows", _joined(list(map(str, contest.classes)), ", "), self._symbol]]
        for branch, row in zip(candidate.branches[:MAX_BRANCHES], counts, strict=False):
            tally = _joined([f"{count:.0f}" for count in row], ", ")
            table.append([branch, f"{row.sum():.0f}", tally, self._formula(row)])
        if len(counts) > MAX_BRANCHES:
            rest = sizes[MAX_BRANCHES:]
            table.append([f"{len(rest):,} more", f"{rest.sum():.0f}", "…", "…"])

        terms = [
            f"{row.sum():.0f}/{n:.0f} × {contest.impurity(row):.3f}"
            for row in counts[: MAX_TERMS + 1]
        ]
        lines = [f"{self._symbol} after = {_joined(terms, ' + ')} = {candidate.after:.3f}"]
        drop = f"{candidate.before:.3f} − {candidate.after:.3f}"
        if gaps := contest.counts.sum() - n:
            lines.append(
                f"Rows with no value: {gaps:.0f}. The other {n:.0f} have {self._symbol} = "
                f"{candidate.before:.3f}, and their gain is scaled by their share."
            )
            drop = f"{n:.0f}/{contest.counts.sum()} × ({drop})"
        return Step(heading, table, [*lines, f"Gain = {drop} = {candidate.gain:.3f}"])

    def _verdict(self, ranked: list[Candidate]) -> Step:
        best, runner_up = ranked[:2]
        heading = f"Winner: {best.attribute}, with a gain of {best.gain:.3f}"
        lines = ["Figures are rounded only for show, so a last digit can look off by one."]
        if self.winner is None:
            heading = "No winner: no attribute has any gain"
        elif best.gain - runner_up.gain <= TIE:
            lines.insert(0, f"It ties with {runner_up.attribute}, and wins as the earlier column.")
        if len(ranked) > MAX_ATTRIBUTES:
            lines.insert(0, f"The working above is for the best {MAX_ATTRIBUTES} attributes.")
        table = [[str(candidate.attribute), f"{candidate.gain:.3f}"] for candidate in ranked]
        return Step(heading, [["attribute", "gain"], *table], lines)

    def _formula(self, counts: np.ndarray) -> str:
        """The impurity of some counts, with the fractions written in."""
        n = counts.sum()
        shares = [f"{count:.0f}/{n:.0f}" for count in counts if count]
        written = {
            "entropy": "−" + _joined([f"{p} log₂({p})" for p in shares], " − "),
            "gini": "1 − " + _joined([f"({p})²" for p in shares], " − "),
            "misclassification": f"1 − {counts.max():.0f}/{n:.0f}",
        }
        return f"{written[self.contest.criterion]} = {self.contest.impurity(counts):.3f}"


def _joined(terms: list[str], sign: str) -> str:
    return sign.join(terms if len(terms) <= MAX_TERMS else [*terms[:MAX_TERMS], "…"])


def _html_row(tag: str, cells: list[str]) -> str:
    style = "text-align:left;padding:0.15em 0.8em"
    return f"""<tr>{"".join(f'<{tag} style="{style}">{escape(c)}</{tag}>' for c in cells)}</tr>"""
