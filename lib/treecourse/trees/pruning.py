"""What a pruning method gives: every tree on the way, to inspect, draw or replay."""

from collections.abc import Callable

import pandas as pd

from treecourse.learner import in_range
from treecourse.trees.model import TreeModel
from treecourse.trees.tree import Tree


class Pruning:
    """The trees on the way from a `grown` model to a `pruned` one.

    `steps` has a row for each, from step 0, the grown tree. `best` is the step that the method
    chooses. Nodes are given by their numbers in the grown tree.
    """

    def __init__(
        self, grown: TreeModel, steps: pd.DataFrame, best: int, tree_at: Callable[[int], Tree]
    ) -> None:
        self.grown, self.steps, self.best = grown, steps.rename_axis("step"), best
        self._tree_at = tree_at

    def model_at(self, step: int) -> TreeModel:
        """A fitted model, as it stands after that step."""
        return self.grown.with_tree(self.uncompacted(step).compacted())

    def uncompacted(self, step: int) -> Tree:
        """The tree after that step, with the removed nodes stranded but still in their places."""
        return self._tree_at(in_range("step", step, 0, len(self.steps) - 1))

    @property
    def pruned(self) -> TreeModel:
        return self.model_at(self.best)

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self.steps!r}"

    def _repr_html_(self) -> str:
        return f"<p>{self._summary()}</p>{self.steps._repr_html_()}"

    def _summary(self) -> str:
        leaves = self.steps["leaves"]
        return (
            f"Step {self.best} is chosen: {leaves[self.best]:,} of {leaves[0]:,} leaves are left."
        )
