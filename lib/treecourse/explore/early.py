"""The stopping explorer: five rules that halt a tree's growth, each with its threshold."""

from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from treecourse.explore.errors import ErrorChart
from treecourse.explore.frame import Explorer, chooser, notch_options, notches
from treecourse.explore.openers import census
from treecourse.explore.samples import Part, classified, dealt
from treecourse.explore.scene import Scene
from treecourse.figures.miniature import tree_picture
from treecourse.trees.cart import CARTClassifier
from treecourse.words import leaves


class Rule(NamedTuple):
    parameter: str
    meaning: str
    thresholds: list[Any]  # from the strictest to none at all


RULES = {
    "depth": Rule(
        "max_depth", "the most tests on a path", [0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30]
    ),
    "node size": Rule(
        "min_samples_split",
        "the fewest rows to split",
        [2000, 1000, 500, 300, 200, 100, 70, 50, 30, 20, 10, 5, 2],
    ),
    "leaf size": Rule(
        "min_samples_leaf",
        "the fewest rows in a leaf",
        [1000, 300, 200, 100, 70, 50, 30, 20, 10, 5, 3, 2, 1],
    ),
    "least gain": Rule(
        "min_impurity_decrease",
        "the least weighted gain",
        [0.1, 0.05, 0.02, 0.01, 0.005, 0.003, 0.002, 0.0015, 0.001, 7e-4, 5e-4, 3e-4, 0.0],
    ),
    "chi-square": Rule(
        "max_p_value",
        "the highest p-value",
        [1e-80, 1e-40, 1e-20, 1e-10, 1e-6, 1e-4, 0.001, 0.01, 0.03, 0.05, 0.1, 0.2, 1.0],
    ),
}


def stopping(X: Any = None, y: Any = None) -> Explorer:
    """Loosen a stopping rule for CART, on census data or on `X` and `y`, with half held out."""
    train, test = dealt(classified(*(census() if X is None and y is None else (X, y))))
    scenes = {name: Stopped(rule, train, test) for name, rule in RULES.items()}
    threshold = notches("Threshold", RULES["depth"].thresholds, start=3)

    def new_rule(name: str) -> None:
        place = threshold.index
        threshold.options = notch_options(RULES[name].thresholds)
        threshold.index = place

    explorer = Explorer(
        lambda threshold, rule: scenes[rule].view(threshold),
        "Training and test error as a stopping rule is loosened, beside the tree. The training "
        "error falls towards zero, and the test error falls and then rises.",
        threshold=threshold,
        rule=chooser("Rule", list(RULES), "depth"),
    )
    explorer.before_redraw("rule", new_rule)
    return explorer


class Stopped(Scene):
    def __init__(self, rule: Rule, train: Part, test: Part) -> None:
        self.rule = rule
        self.models = [CARTClassifier(**{rule.parameter: t}).fit(*train) for t in rule.thresholds]
        self.errors = {
            name: [part.error(m) for m in self.models]
            for name, part in (("training", train), ("test", test))
        }
        super().__init__()

    def build(self, figure: Figure) -> list[Artist]:
        self.frame = self.leave_room(figure, 0.42)
        ax = figure.subplots()
        places = range(len(self.models))
        self.chart = ErrorChart(ax, places, self.errors)
        ax.set_xticks(places[::3], [f"{t:g}" for t in self.rule.thresholds[::3]])
        ax.set_xlabel(f"{self.rule.meaning}: strict to loose")
        return self.chart.moving

    def move(self, value: Any) -> str:
        k = self.rule.thresholds.index(value)
        (train, test), model = self.chart.move(k), self.models[k]
        self.overlay = tree_picture(model, self.frame)
        return (
            f"With {self.rule.parameter} = {value:g}, the tree has "
            f"{leaves(model.get_n_leaves())}, and "
            f"misclassifies {train:.1%} of the training rows and {test:.1%} of the test rows."
        )
