"""A model on two numeric columns, as the regions in which it predicts each class."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from treecourse.figures.style import MUTED, colour, marker, rounded, shorten

BANDS, MAX_DOTS, GRID = 6, 1500, 110
Limits = list[tuple[float, float]]  # low and high, for each of the two columns


def rectangles(tree: Any, limits: Limits) -> Iterator[tuple[int, Limits]]:
    waiting = [(0, limits)]
    while waiting:
        node, limits = waiting.pop()
        if not tree.n_children[node]:
            yield node, limits
            continue
        split = tree.split(node)
        low, high = limits[split.feature]
        bounds = split.keys.tolist() or [split.threshold, np.inf]
        for child, bound in zip(tree.children(node), bounds, strict=False):  # gaps have no place
            if (end := min(bound, high)) > low:
                waiting.append(
                    (
                        child,
                        [(low, end), limits[1]] if split.feature == 0 else [limits[0], (low, end)],
                    )
                )
                low = end


class Regions:
    """Rows as dots on some axes, and a patch for each class that `show` fits to a model.

    With no `classes`, the target is numeric, and is coloured in bands.
    """

    def __init__(self, ax: Axes, X: Any, y: Any, classes: np.ndarray | None) -> None:
        self._ax, self._edges, target = ax, None, np.asarray(y)
        if classes is None:
            self._edges = np.unique(np.quantile(target.astype(float), np.arange(1, BANDS) / BANDS))
            groups = self._edges.searchsorted(target)
            names = [f"≤ {rounded(e)}" for e in self._edges]
            names.append(f"> {rounded(self._edges[-1])}")
            shades = list(colormaps["viridis"](np.linspace(0, 0.92, len(names))))
        else:
            self._classes = np.union1d(classes, target)
            groups = self._classes.searchsorted(target)
            names = [shorten(name, 14) for name in self._classes]
            shades = [colour(c) for c in range(len(names))]
        shown = np.random.default_rng(0).permutation(len(target))[:MAX_DOTS]
        points = X.to_numpy(float, na_value=np.nan)[shown]
        self.patches: list[Any] = []
        self.dots = [
            ax.plot(*points[groups[shown] == c].T, marker(c), color=shade, ms=4.5, mew=0)[0]
            for c, shade in enumerate(shades)
        ]
        ax.legend(
            self.dots,
            names,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=min(len(names), 3),
            columnspacing=0.8,
            handletextpad=0,
        )
        ax.set(xlabel=shorten(X.columns[0]), ylabel=shorten(X.columns[1]))
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
        for shade in shades:
            patch = PathPatch(Path(np.zeros((1, 2))), fc=to_rgba(shade, 0.2), ec=MUTED, lw=0.7)
            self.patches.append(ax.add_patch(patch))

    @cached_property
    def grid(self) -> np.ndarray:
        """Points all over the axes, as rows for a model to predict."""
        sides = (np.linspace(*ends, GRID) for ends in (self._ax.get_xlim(), self._ax.get_ylim()))
        return np.dstack(np.meshgrid(*sides)).reshape(-1, 2)

    def _groups(self, predicted: np.ndarray) -> np.ndarray:
        return (self._classes if self._edges is None else self._edges).searchsorted(predicted)

    def paint(self, predicted: np.ndarray) -> None:
        """Outline the regions from a prediction at each point of the grid."""
        groups, (x, y) = self._groups(predicted), self.grid.T.reshape(2, GRID, GRID)
        for c, patch in enumerate(self.patches):
            inside = (groups == c).reshape(GRID, GRID)
            outline = contour_generator(x, y, inside, fill_type="ChunkCombinedCode")
            [corners], [steps] = outline.filled(0.5, 2)[:2]
            patch.set_visible(corners is not None)
            if corners is not None:
                patch.set_path(Path(*_without_straights(corners, steps)))

    def show(self, model: Any) -> None:
        if not hasattr(model, "tree_"):  # an ensemble has far too many rectangles
            return self.paint(model.predict(self.grid))
        groups = self._groups(model.predictions(model.value_))
        corners: list[list[tuple[float, float]]] = [[] for _ in self.patches]
        for leaf, ((x0, x1), (y0, y1)) in rectangles(
            model.tree_, [self._ax.get_xlim(), self._ax.get_ylim()]
        ):
            corners[groups[leaf]] += [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
        for patch, own in zip(self.patches, corners, strict=True):
            steps = [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY] * (len(own) // 5)
            patch.set_visible(bool(own))
            patch.set_path(Path(np.reshape(own, (-1, 2)), steps))


def _without_straights(corners: Any, steps: Any) -> tuple[np.ndarray, np.ndarray]:
    """An outline, less the points that lie on a level or upright run."""
    level = (corners[:-2] == corners[1:-1]) & (corners[1:-1] == corners[2:])
    kept = (steps != Path.LINETO) | ~np.pad(level.any(axis=1), 1)
    return corners[kept], steps[kept]
