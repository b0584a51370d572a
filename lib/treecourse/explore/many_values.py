"""The gain-ratio explorer: a meaningless column with ever more values enters the contest."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.data import datasets
from treecourse.explain.working import Candidate, work_out
from treecourse.explore.frame import Explorer, notches
from treecourse.explore.samples import Part, classified, text_columns
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import ACCENT, colour, shorten

SIZES, RIVALS = [2, 3, 5, 10, 20, 50, 100, 200, 300, 500, 700, 1000, 2000, 5000], 5
MEASURES = {
    "gain": "gain, bits",
    "split_information": "split information, bits",
    "gain_ratio": "gain ratio",
}


def gain_ratio(
    X: Any = None, y: Any = None, gain_ratio: Callable[..., float] | None = None
) -> Explorer:
    """Deal each row a raffle ticket, and let it compete with the text columns of credit_g or `X`.

    Your own `gain_ratio(values, labels)` is drawn against the reference.
    """
    if X is None and y is None:
        X, y = datasets.load_xy("credit_g")
    scene = Raffle(classified(X, y), gain_ratio and Yours("gain_ratio", gain_ratio))
    sizes = list(scene.tickets)
    return Explorer(
        lambda values: scene.view(values),
        "Bars of gain, split information and gain ratio for five real attributes and a random "
        "ticket. With many values the ticket wins on gain long before it does on gain ratio.",
        values=notches("Different tickets", sizes, start=len(sizes) * 2 // 3),
    )


class Raffle(Scene):
    def __init__(self, rows: Part, yours: Yours | None) -> None:
        if not (names := text_columns(rows.X)):
            raise ValueError("This contest is between columns of categories, and X has none.")
        self.rows, self.yours, n = rows, yours, len(rows.y)
        self.rivals = sorted(work_out(rows.X[names], rows.y).candidates, key=lambda c: -c.gain)[
            :RIVALS
        ]
        draw, sizes = np.random.default_rng(0).permutation(n), [*(k for k in SIZES if k < n), n]
        tickets = pd.DataFrame({k: pd.Categorical(draw % k) for k in sizes})
        self.tickets = dict(zip(sizes, work_out(tickets, rows.y).candidates, strict=True))
        self.figures = {
            k: [getattr(ticket, m) for m in MEASURES] for k, ticket in self.tickets.items()
        }
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        axes, places = figure.subplots(1, 3, sharey=True), range(len(self.rivals))
        self.bars = []
        for i, (ax, (measure, label)) in enumerate(zip(axes, MEASURES.items(), strict=True)):
            lengths = [getattr(rival, measure) for rival in self.rivals]
            ax.barh(places, lengths, height=0.6, color=colour(4))
            self.bars += ax.barh(
                [len(places)], 0, height=0.6, color=ACCENT, hatch="//", ec="white", lw=0
            )
            longest = max(0.01, *lengths, *(own[i] for own in self.figures.values()))
            ax.set(xlabel=label, xlim=(0, 1.05 * longest))
            if measure != "split_information":
                ax.axvline(max(lengths), color=colour(0), linestyle=":", linewidth=1.5)
        labels = [*(shorten(rival.attribute, 20) for rival in self.rivals), "raffle ticket"]
        axes[0].set_yticks(range(len(labels)), labels)
        axes[0].set_ylim(len(labels) - 0.5, -0.5)
        if self.yours:
            whole = [i for i in places if not self.rivals[i].gaps]
            calls = (
                (self.rows.X[self.rivals[i].attribute].astype(str).tolist(), self.rows.y.tolist())
                for i in whole
            )
            results, self.remark = self.yours.compare(
                calls, [float(self.rivals[i].gain_ratio) for i in whole]
            )
            if results:
                axes[2].plot(results, whole, "x", color="black", label="yours", clip_on=False)
                axes[2].legend(loc="center right")
        return list(self.bars)

    def move(self, value: Any) -> str:
        for bar, length in zip(self.bars, self.figures[value], strict=True):
            bar.set_width(length)
        gain, _, ratio = self.figures[value]
        return (
            f"With {value:,} values, the ticket {self._result('gain', gain)} "
            f"on gain, at {gain:.3f} bits, "
            f"and {self._result('gain_ratio', ratio)} on gain ratio, at {ratio:.3f}."
        )

    def _result(self, measure: str, score: float) -> str:
        best: Candidate = max(self.rivals, key=lambda rival: getattr(rival, measure))
        return "wins" if score > getattr(best, measure) else "loses"
