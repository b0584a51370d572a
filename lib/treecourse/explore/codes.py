"""The code length explorer: the shortest code for a weather report, against its entropy."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.explore.frame import Explorer, slider
from treecourse.explore.scene import Scene
from treecourse.explore.yours import Yours
from treecourse.figures.style import FAINT, INK, MUTED, colour
from treecourse.trees.criteria import entropy, first_best

WEATHER = ["sun", "cloud", "rain", "snow"]
# For four symbols, from the commonest to the rarest, one of these is always a shortest code.
CODES = [["00", "01", "10", "11"], ["0", "10", "110", "111"]]
LENGTHS = np.array([[len(word) for word in code] for code in CODES])
PERCENTS, DAYS = range(25, 98), 1200


def code_length(
    mean_code_length: Callable[[list[str], dict[str, str]], float] | None = None,
) -> Explorer:
    """Make one kind of weather commoner. Your own `mean_code_length(labels, code)` is drawn too."""
    scene = Codes(mean_code_length and Yours("mean_code_length", mean_code_length))
    return Explorer(
        lambda sunny: scene.view(sunny),
        "The codeword length and the surprise of four kinds of weather, beside curves which show "
        "that the mean code length never falls below the entropy.",
        sunny=slider(
            widgets.IntSlider, "Sunny days, %", value=60, min=PERCENTS[0], max=PERCENTS[-1]
        ),
    )


def _days(percent: int) -> np.ndarray:
    """A climate that is even at 25% sun, and halves from each weather to the next at 50%."""
    sun = DAYS * percent // 100
    rare = round((DAYS - sun) * np.interp(percent, [25, 50], [1 / 3, 1 / 4]))
    return np.array([sun, DAYS - sun - 2 * rare, rare, rare])


class Codes(Scene):
    def __init__(self, yours: Yours | None) -> None:
        self.yours = yours
        self.days = [_days(percent) for percent in PERCENTS]
        costs = [LENGTHS @ days / DAYS for days in self.days]
        self.best = [first_best(-cost) for cost in costs]
        self.means = [cost.min() for cost in costs]
        self.entropies = [entropy(days) for days in self.days]
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        words, chart = figure.subplots(1, 2, width_ratios=[1, 1.3])
        self.bars = words.bar(WEATHER, 0, width=0.6, color=colour(4), label="codeword length")
        [self.surprises] = words.plot(WEATHER, [0] * 4, "D", color=INK, label="surprise")
        words.set(ylim=(0, 7.6), xlabel="weather", ylabel="bits", title="Each kind of day")
        words.legend(loc="upper left")

        chart.axhline(2, linestyle=":", color=MUTED, label="two bits each")
        chart.plot(PERCENTS, self.means, "--", color=colour(0), label="the shortest code")
        chart.plot(PERCENTS, self.entropies, color=INK, label="entropy")
        if self.yours:
            calls = (
                (np.repeat(WEATHER, days).tolist(), dict(zip(WEATHER, CODES[best], strict=True)))
                for days, best in zip(self.days[::2], self.best[::2], strict=True)
            )
            self.remark = self.yours.plot(chart, PERCENTS[::2], calls, self.means[::2])
        chart.set(xlabel="sunny days, %", ylabel="bits a day", title="On average")
        chart.set_ylim(bottom=min(0, chart.get_ylim()[0]))
        chart.legend(loc="lower left")
        self.rule = chart.axvline(PERCENTS[0], color=FAINT, linewidth=1.5)
        [self.points] = chart.plot([], [], "o", color=colour(0), markersize=9)
        return [*self.bars, self.surprises, self.rule, self.points]

    def move(self, value: Any) -> str:
        i = PERCENTS.index(value)
        code = CODES[self.best[i]]
        for bar, word in zip(self.bars, code, strict=True):
            bar.set_height(len(word))
        self.surprises.set_ydata(-np.log2(self.days[i] / DAYS))
        self.rule.set_xdata([value] * 2)
        self.points.set_data([value] * 2, [self.means[i], self.entropies[i]])
        book = ", ".join(f"{name} = {word}" for name, word in zip(WEATHER, code, strict=True))
        return (
            f"With {value}% sun, the shortest code ({book}) spends {self.means[i]:.4f} bits a day, "
            f"and the entropy is {self.entropies[i]:.4f} bits."
        )
