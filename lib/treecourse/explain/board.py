"""Write out a split's arithmetic, as a lecturer would on the board."""

from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from treecourse.explain import chalk
from treecourse.explain.at_node import contest_at
from treecourse.explain.chalk import Step
from treecourse.explain.working import Candidate, Contest, work_out

MAX_ATTRIBUTES = 8


def show_working(
    X: Any,
    y: Any,
    criterion: str | None = None,
    *,
    model: Any = None,
    node: Any = 0,
    sample_weight: Any = None,
) -> "Board":
    """The arithmetic of choosing a split for this table, line by line.

    `criterion` is "entropy" (the default), "gini", "misclassification", "gain_ratio" or
    "chi_square"; or, for a numeric target, "variance" or "standard_deviation".

    With a `model` that was fitted on X and y, the working is at its `node` and by its own rules.
    Give the node's number, or the values that lead to it: `node={"outlook": "sunny"}`.

    A notebook shows the result by itself; elsewhere, print it.
    """
    if model is not None:
        return Board(contest_at(model, node, X, y, sample_weight, criterion))
    if node != 0:
        raise ValueError("A node belongs to a fitted tree. Pass that as model=.")
    return Board(work_out(X, y, "entropy" if criterion is None else criterion, sample_weight))


class Board:
    """The working, with its `impurity`, `gains`, `scores` and `winner` for code to use.

    The scores are what the criterion compares: gains, gain ratios or p-values.
    """

    def __init__(self, contest: Contest) -> None:
        self.contest, best = contest, contest.best
        self.impurity = contest.impurity(contest.counts)
        names = pd.Index([c.attribute for c in contest.candidates], tupleize_cols=False)
        self.gains = pd.Series([c.gain for c in contest.candidates], names, name="gain")
        named = {"gain_ratio": "gain ratio", "chi_square": "p-value"}
        name = named.get(contest.criterion, chalk.gain_name(contest))
        self.scores = pd.Series(map(contest.score, contest.candidates), names, name=name)
        if contest.criterion == "chi_square":
            self.scores = np.exp(-self.scores.clip(lower=0))
        self.winner = best.attribute if best.gain > contest.tie and not best.barred else None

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
        contest, best = self.contest, self.contest.best
        yield chalk.node_step(contest)
        ranked = sorted(
            contest.candidates,
            key=lambda c: (c is not best, bool(c.barred), -float(f"{contest.score(c):.9g}")),
        )
        leaders = {candidate.attribute for candidate in ranked[:MAX_ATTRIBUTES]}
        yield from (
            chalk.split_step(contest, c) for c in contest.candidates if c.attribute in leaders
        )
        if len(ranked) > 1 or contest.notes:
            yield self._verdict(ranked)

    def _verdict(self, ranked: list[Candidate]) -> Step:
        contest, (best, *others), name = self.contest, ranked, str(self.scores.name)
        heading = f"Winner: {best.attribute}, with a {name} of {self._score(best)}"
        lines = [
            *contest.notes,
            "Figures are rounded only for show, so a last digit can look off by one.",
        ]
        rivals = [c for c in others[:1] if not c.barred]
        if self.winner is None:
            heading = f"No winner: no attribute {'is eligible' if best.barred else 'has any gain'}"
        elif rivals and contest.score(best) - contest.score(rivals[0]) <= contest.tie:
            lines.insert(0, f"It ties with {rivals[0].attribute}, and wins as the earlier column.")
        if len(ranked) > MAX_ATTRIBUTES:
            lines.insert(0, f"The working above is for the best {MAX_ATTRIBUTES} attributes.")
        table = [["attribute", name], *([str(c.attribute), self._score(c)] for c in ranked)]
        if any(c.barred for c in ranked):
            for row, why in zip(
                table, ["cannot win because", *(c.barred for c in ranked)], strict=True
            ):
                row.append(why)
        return Step(heading, table, lines)

    def _score(self, candidate: Candidate) -> str:
        score = self.contest.score(candidate)
        if self.contest.criterion == "chi_square":
            return chalk.from_log(min(-score, 0.0))
        return chalk.figure(self.contest, score)


def _html_row(tag: str, cells: list[str]) -> str:
    style = "text-align:left;padding:0.15em 0.8em"
    return f"""<tr>{"".join(f'<{tag} style="{style}">{escape(c)}</{tag}>' for c in cells)}</tr>"""
