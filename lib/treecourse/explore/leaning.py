"""The importance explorer: two measures of what a forest leans on, tried on two useless columns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.ensembles.forest import RandomForestClassifier
from treecourse.explain.importance import impurity_importance, permutation_importance
from treecourse.explore.frame import Explorer, chooser, notches
from treecourse.explore.openers import census
from treecourse.explore.samples import Part, classified, dealt, thinned
from treecourse.explore.scene import Scene
from treecourse.figures.style import ACCENT, INK, colour, shorten

LEAF_SIZES, TICKET, COIN = [1, 2, 5, 10, 20, 50], "raffle ticket", "coin toss"
MAX_ROWS, MAX_COLUMNS, MAX_BARS = 3000, 100, 8


def importance(X: Any = None, y: Any = None) -> Explorer:
    """Add a raffle ticket and a coin toss to census data, or to `X`, and see if a forest cares."""
    table, labels = thinned(
        classified(*(census() if X is None and y is None else (X, y))), MAX_ROWS
    )
    if table.shape[1] > MAX_COLUMNS:
        raise ValueError(f"X has {table.shape[1]} columns. Choose up to {MAX_COLUMNS} to shuffle.")
    luck, n = np.random.RandomState(0), len(labels)
    noise = {TICKET: luck.permutation(n), COIN: luck.choice(["heads", "tails"], n)}
    scene = Leaning(*dealt(Part(table.assign(**noise), labels)))
    return Explorer(
        lambda leaf_size, rows: scene.view((leaf_size, rows)),
        "Bars of impurity importance and of permutation importance for each attribute of a forest. "
        "A random raffle ticket ranks high on the first, and near 0 on the second.",
        leaf_size=notches("Least leaf size", LEAF_SIZES, start=0),
        rows=chooser("Shuffle the", {"test rows": "test", "training rows": "training"}, "test"),
    )


class Leaning(Scene):
    def __init__(self, train: Part, test: Part) -> None:
        self.impurity, self.falls = dict[int, Any](), dict[tuple[int, str], Any]()
        for size in LEAF_SIZES:
            forest = RandomForestClassifier(30, min_samples_leaf=size, random_state=0).fit(*train)
            self.impurity[size] = impurity_importance(forest)
            for name, part in (("training", train), ("test", test)):
                self.falls[size, name] = 100 * permutation_importance(forest, *part, 3)["mean"]
        real = pd.DataFrame(self.impurity).sum(axis=1).drop([TICKET, COIN])
        self.names = [*real.nlargest(MAX_BARS).index, TICKET, COIN]
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        axes, places = figure.subplots(1, 2, sharey=True), range(len(self.names))
        labels = "impurity importance, share", "permutation importance, points of accuracy"
        self.bars = []
        every = [np.concatenate([*self.impurity.values()]), np.concatenate([*self.falls.values()])]
        for ax, label, lengths in zip(axes, labels, every, strict=True):
            ax.set(xlabel=label, xlim=(1.1 * min(lengths.min(), 0), 1.05 * lengths.max() + 0.01))
            ax.axvline(0, color=INK, linewidth=0.8)
            self.bars.append(bars := ax.barh(places, 0, height=0.65, color=colour(0)))
            for bar in bars[-2:]:
                bar.set(facecolor=ACCENT, hatch="//", edgecolor="white", linewidth=0)
        axes[0].set_yticks(places, [shorten(name, 20) for name in self.names])
        axes[0].set_ylim(len(places) - 0.5, -0.5)
        return [bar for bars in self.bars for bar in bars]

    def move(self, value: Any) -> str:
        size, rows = value
        shares, falls = self.impurity[size], self.falls[value]
        for bars, lengths in zip(self.bars, (shares, falls), strict=True):
            for bar, name in zip(bars, self.names, strict=True):
                bar.set_width(lengths.loc[name])
        rank = int((shares > shares[TICKET]).sum()) + 1
        return (
            f"With leaves of {size} or more, the raffle ticket gets {shares[TICKET]:.0%} of the "
            f"impurity importance, and is number {rank} of {len(shares)}. Shuffling it in the "
            f"{rows} rows changes the accuracy by {round(-falls[TICKET], 1) + 0:+.1f} points."
        )
