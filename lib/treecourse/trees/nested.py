"""A fitted tree as nested dicts, in the forms that the assignments use."""

from typing import Any

import numpy as np


def as_dicts(model: Any, thresholds: bool, counts: bool) -> Any:
    tree, is_classifier = model.fitted_tree(), hasattr(model, "classes_")
    summary = "majority" if is_classifier else "mean"
    nodes = model.predictions(model.value_).tolist()
    if counts:
        if not is_classifier or model.n_outputs_ > 1:
            raise ValueError("Only a classifier with one target has class counts.")
        names, tallies = model.classes_.tolist(), tree.statistics.tolist()
        nodes = [{"counts": dict(zip(names, own, strict=True))} for own in tallies]

    for node in np.flatnonzero(tree.n_children)[::-1]:  # children before their parents
        column = model.columns_[tree.feature[node]]
        below = [nodes[child] for child in tree.children(node)]
        test = {"attribute": column.name} | (nodes[node] if counts else {})
        if thresholds and column.numeric and not tree.n_keys[node]:
            test |= {"threshold": float(tree.threshold[node]), "left": below[0], "right": below[1]}
        else:
            test |= {} if counts else {summary: nodes[node]}
            test["branches"] = dict(zip(model.branches(node), below, strict=True))
        nodes[node] = test
    return nodes[0]
