"""Read a fitted model, a pruning step, a scikit-learn tree or nested dicts as boxes to draw."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from treecourse.figures.boxes import Box, Branches, Reader
from treecourse.figures.style import rounded, shorten


def reader_for(tree: Any, node: int = 0, row: Any = None, step: int | None = None) -> Reader:
    if hasattr(tree, "model_at"):
        if row is not None:
            raise ValueError("To follow a row through a pruned tree, draw its .pruned model.")
        reader = _pruning_reader(tree, tree.best if step is None else step)
    elif step is not None:
        raise ValueError("A step belongs to the result of a tc.prune function.")
    elif hasattr(tree, "branches"):
        tree.fitted_tree()
        shares = {} if row is None else shares_of(tree.tree_, _one(tree.encoded(_as_rows(row))))
        reader = model_reader(tree, shares)
    elif hasattr(tree, "cost_complexity_pruning_path"):
        reader = _scikit_learn_reader(tree, row)
    elif node or row is not None:
        raise ValueError(
            "node= and row= need a fitted tree. Nested dicts have no rules to route by."
        )
    elif not (isinstance(tree, Mapping) or np.isscalar(tree)):
        raise TypeError(f"draw takes a fitted tree or nested dicts, not {type(tree).__name__}.")
    else:
        return Reader(_read_dict, tree, [])
    try:
        reader.read(range(1 << 62).index(node))
    except (IndexError, ValueError):
        raise ValueError(f"The tree has no node {node!r}.") from None
    return reader._replace(root=node)


def shares_of(tree: Any, row: np.ndarray) -> dict[int, float]:
    """The share of one encoded row that reaches each node on its path."""
    from treecourse.trees.fork import flow  # nested dicts need not wait for Numba

    return {node: float(share[0]) for node, _, share in flow(tree, row, np.zeros(1))}


def model_reader(model: Any, shares: dict[int, float], as_fitted: Any = None) -> Reader:
    """`as_fitted` has the tests, where `model` has only the sums."""
    tree, tests = model.tree_, as_fitted or model
    n_leaves = tests.tree_.summed_below((tests.tree_.n_children == 0).astype(int))
    one_output, is_classifier = model.n_outputs_ == 1, hasattr(model, "classes_")

    def read(node: int) -> tuple[Box, Branches]:
        branches = list(zip(tests.branches(node), tests.tree_.children(node), strict=True))
        title = (
            _attribute(tests.columns_[tests.tree_.feature[node]].name)
            if branches
            else _predicted(model, node)
        )
        box = Box(
            title, not branches, node, node, float(tree.weight[node]), n_leaves=n_leaves[node]
        )
        if one_output and is_classifier:
            box.counts = tree.statistics[node].tolist()
        elif one_output:
            power = 1 if model.criterion == "standard_deviation" else 0.5
            spread = np.nan if model.criterion == "gain" else tree.impurity[node] ** power
            box.spread = model.value_[node, 0], spread
        box.share = shares.get(node, 0.0)
        return box, branches

    return Reader(read, 0, model.classes_.tolist() if one_output and is_classifier else [])


def _pruning_reader(pruning: Any, step: int) -> Reader:
    """The grown tree, in which what is gone by this step is faded."""
    grown, now = pruning.grown, pruning.uncompacted(step)
    model = grown.with_tree(now)
    reader, standing = model_reader(model, {}, grown), now.reached()
    # A raised test has moved to another node, and still has the same children.
    homes = {now.first_child[n]: n for n in np.flatnonzero(standing & (now.n_children > 0))}

    def read(node: int) -> tuple[Box, Branches]:
        box, branches = reader.read(node)
        if standing[node] and not now.n_children[node]:
            box.title, box.is_leaf = _predicted(model, node), True
        elif branches and (home := homes.get(grown.tree_.first_child[node])) is not None:
            sums = reader.read(home)[0]
            box.counts, box.weight = sums.counts, sums.weight
        else:
            box.faded = True
        return box, branches

    return reader._replace(read=read)


def _scikit_learn_reader(model: Any, row: Any) -> Reader:
    from sklearn.utils.validation import check_is_fitted

    from treecourse.data.tables import as_table
    from treecourse.trees.labels import interval_labels

    check_is_fitted(model)
    tree, names = model.tree_, getattr(model, "feature_names_in_", range(model.n_features_in_))
    path = []
    if row is not None:
        table = _one(as_table(_as_rows(row)))
        named = hasattr(model, "feature_names_in_") and set(names) <= set(table)
        path = model.decision_path(table[names] if named else table.to_numpy()).indices.tolist()
    classes: Any = getattr(model, "classes_", None)
    each_output = [classes] if model.n_outputs_ == 1 else classes

    def read(node: int) -> tuple[Box, Branches]:
        value, weight = tree.value[node], float(tree.weighted_n_node_samples[node])
        branches: Branches = []
        if tree.children_left[node] > 0:
            children = int(tree.children_left[node]), int(tree.children_right[node])
            # Its thresholds come from single precision, whose later digits are noise.
            at = tree.threshold[node]
            labels = interval_labels([float(f"{at:.6g}") if abs(at) < 1e3 else round(at, 3)])
            if np.isinf(tree.threshold[node]):
                labels = ["known", "missing"]
            branches = list(zip(labels, children, strict=True))
            title = _attribute(names[tree.feature[node]])
        elif classes is None:
            title = _values(value[:, 0].tolist())
        else:
            title = _values(
                [own[shares.argmax()] for own, shares in zip(each_output, value, strict=True)]
            )
        box = Box(title, not branches, node, node, weight, share=float(node in path))
        if model.n_outputs_ == 1 and classes is not None:
            box.counts = (value[0] * weight).tolist()
        elif model.n_outputs_ == 1:
            squared = model.criterion in ("squared_error", "friedman_mse")
            box.spread = value[0, 0], max(tree.impurity[node], 0) ** 0.5 if squared else np.nan
        return box, branches

    return Reader(read, 0, list(classes) if model.n_outputs_ == 1 and classes is not None else [])


def _read_dict(node: Any) -> tuple[Box, Branches]:
    if not isinstance(node, Mapping):
        return Box(_values([node]), True), []
    if node.keys() == {"counts"} and isinstance(node["counts"], Mapping) and node["counts"]:
        return Box(_values([max(node["counts"], key=node["counts"].__getitem__)]), True), []
    if "attribute" in node and isinstance(node.get("branches"), Mapping):
        name, branches = node["attribute"], node["branches"]
    elif {"attribute", "threshold", "left", "right"} <= node.keys():
        name, at = node["attribute"], node["threshold"]
        at = f"{at:.8g}" if isinstance(at, Real) else at
        branches = {f"≤ {at}": node["left"], f"> {at}": node["right"]}
    elif len(node) == 1 and isinstance(next(iter(node.values())), Mapping):
        [(name, branches)] = node.items()  # the short form of many tutorials
    else:
        raise ValueError(
            "A node should have the keys 'attribute' and 'branches', or 'attribute', 'threshold', "
            f"'left' and 'right', but one has {shorten(list(node), 80)}."
        )
    return Box(_attribute(name), False, node), list(branches.items())


def _as_rows(row: Any) -> Any:
    """A Series is one row here, where `predict` would take it for a column."""
    if np.isscalar(row):
        raise ValueError(f"row= takes the row's values, such as X.iloc[0], not {row!r}.")
    if getattr(row, "ndim", 1) == 2:
        return row
    return [dict(row) if hasattr(row, "keys") else list(row)]


def _one(rows: Any) -> Any:
    if len(rows) != 1:
        raise ValueError(f"row= takes one row, not {len(rows)}.")
    return rows


def _attribute(name: Any) -> str:
    return shorten(f"column {name}" if isinstance(name, int) else name, 36)


def _predicted(model: Any, node: int) -> str:
    return _values(np.ravel(model.predictions(model.value_[node : node + 1])).tolist())


def _values(values: list[Any]) -> str:
    return shorten(", ".join(rounded(v) if isinstance(v, float) else str(v) for v in values))
