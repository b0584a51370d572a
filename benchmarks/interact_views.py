"""Each explorer's view the usual way: `interact`, and a fresh matplotlib figure for every value.

These are at matplotlib's default density, so they draw a quarter of the explorers' pixels.
"""

import ipywidgets as widgets
import matplotlib.pyplot as plt

import treecourse as tc
from treecourse.explore.class_mix import ClassMix
from treecourse.explore.codes import Codes
from treecourse.explore.cut import Cut
from treecourse.explore.frame import HEIGHT, WIDTH
from treecourse.explore.node_by_node import Growth
from treecourse.figures.layout import lay_out

SIZE = (WIDTH / 100, HEIGHT / 100)


def redraw(scene, value):
    scene.build(plt.figure(figsize=SIZE))
    print(scene.move(value))
    plt.show()


def impurity():
    scene = ClassMix([])
    return widgets.interactive(
        lambda rows, classes: redraw(scene, (rows, classes)),
        rows=(0, 60),
        classes=widgets.IntSlider(2, min=2, max=4),
    )


def code_length():
    scene = Codes(None)
    return widgets.interactive(lambda sunny: redraw(scene, sunny), sunny=(25, 97))


def threshold():
    X, y = tc.datasets.load_xy("penguins")
    scenes = {name: Cut(X[name], y.to_numpy(), None) for name in X.columns[[3, 1, 2, 4]]}
    return widgets.interactive(
        lambda cut, column: redraw(scenes[column], cut), cut=(0, 53), column=list(scenes)
    )


def growth():
    story = Growth(*tc.datasets.load_xy("weather_nominal"), None, None)
    places, width = lay_out(story.diagram.root, lambda box: 80)

    def view(step):
        _, (tree, bars) = plt.subplots(1, 2, figsize=SIZE, width_ratios=[2, 1])
        tree.set(xlim=(0, width), ylim=(2.5, -0.5))
        tree.axis("off")
        for box in (done.box for done in story.steps[:step]):
            for child in box.children:
                tree.plot(*zip(places[box], places[child], strict=True), color="grey")
            label = f"{box.edge}\n{box.title}\n{box.counts}"
            tree.text(*places[box], label, ha="center", bbox={"facecolor": "white"})
        gains = story.steps[step - 1].gains
        bars.barh(list(gains), list(gains.values()))
        plt.show()

    return widgets.interactive(view, step=widgets.IntSlider(1, min=1, max=len(story.steps)))
