"""Answers to try the tests of this unit on. The format is in docs/assignments.md."""


# %% wrong variance_reduction: Weight each group
def variance_reduction(groups):
    import numpy as np

    after = np.average([np.var(group) for group in groups])
    return np.var(np.concatenate(groups)) - after


# %% wrong variance_reduction: not by one less
def variance_reduction(groups):
    import numpy as np

    after = np.average(
        [np.var(group, ddof=1) for group in groups], weights=[len(g) for g in groups]
    )
    return np.var(np.concatenate(groups), ddof=1) - after


# %% wrong variance_reduction: Take no square roots
def variance_reduction(groups):
    import numpy as np

    after = np.average([np.std(group) for group in groups], weights=[len(g) for g in groups])
    return np.std(np.concatenate(groups)) - after


# %% right variance_reduction
def variance_reduction(groups):
    import numpy as np

    after = np.average([np.var(group) for group in groups], weights=[len(g) for g in groups])
    return np.var(np.concatenate(groups)) - after


# %% wrong best_split: helps the least
def best_split(values, targets, min_leaf):
    import numpy as np

    x, y = np.array(values), np.array(targets)
    allowed = [t for t in candidate_thresholds(values) if min(sum(x <= t), sum(x > t)) >= min_leaf]
    cuts = [[t, variance_reduction([y[x <= t], y[x > t]])] for t in allowed]
    return min(cuts, key=lambda cut: cut[1], default=None)


# %% wrong best_split: exactly that many will do
def best_split(values, targets, min_leaf):
    import numpy as np

    x, y = np.array(values), np.array(targets)
    allowed = [t for t in candidate_thresholds(values) if min(sum(x <= t), sum(x > t)) > min_leaf]
    cuts = [[t, variance_reduction([y[x <= t], y[x > t]])] for t in allowed]
    return max(cuts, key=lambda cut: cut[1], default=None)


# %% wrong best_split: Both sides need
def best_split(values, targets, min_leaf):
    import numpy as np

    x, y = np.array(values), np.array(targets)
    allowed = [t for t in candidate_thresholds(values) if sum(x <= t) >= min_leaf]
    cuts = [[t, variance_reduction([y[x <= t], y[x > t]])] for t in allowed]
    return max(cuts, key=lambda cut: cut[1], default=None)


# %% wrong best_split: lowest threshold wins
def best_split(values, targets, min_leaf):
    import numpy as np

    x, y = np.array(values), np.array(targets)
    allowed = [t for t in candidate_thresholds(values) if min(sum(x <= t), sum(x > t)) >= min_leaf]
    cuts = [[t, variance_reduction([y[x <= t], y[x > t]])] for t in allowed]
    return max(cuts[::-1], key=lambda cut: cut[1], default=None)


# %% right best_split
def best_split(values, targets, min_leaf):
    import numpy as np

    x, y = np.array(values), np.array(targets)
    allowed = [t for t in candidate_thresholds(values) if min(sum(x <= t), sum(x > t)) >= min_leaf]
    cuts = [[t, variance_reduction([y[x <= t], y[x > t]])] for t in allowed]
    return max(cuts, key=lambda cut: cut[1], default=None)


# %% wrong grow: not the median
def grow(rows, attributes, target, max_depth, min_leaf):
    import numpy as np

    ys = [row[target] for row in rows]
    cuts = {name: best_split([row[name] for row in rows], ys, min_leaf) for name in attributes}
    names = [name for name in attributes if cuts[name]]
    if not names or not max_depth or min(ys) == max(ys):
        return np.median(ys)
    name = max(names, key=lambda name: cuts[name][1])
    node = {"attribute": name, "threshold": cuts[name][0]}
    for side, right in (("left", False), ("right", True)):
        part = [row for row in rows if (row[name] > cuts[name][0]) == right]
        node[side] = grow(part, attributes, target, max_depth - 1, min_leaf)
    return node


# %% wrong grow: down to every level
def grow(rows, attributes, target, max_depth, min_leaf):
    import numpy as np

    ys = [row[target] for row in rows]
    cuts = {name: best_split([row[name] for row in rows], ys, min_leaf) for name in attributes}
    names = [name for name in attributes if cuts[name]]
    if not names or not max_depth or min(ys) == max(ys):
        return np.mean(ys)
    name = max(names, key=lambda name: cuts[name][1])
    node = {"attribute": name, "threshold": cuts[name][0]}
    for side, right in (("left", False), ("right", True)):
        part = [row for row in rows if (row[name] > cuts[name][0]) == right]
        node[side] = grow(part, attributes, target, max_depth - 1, 1)
    return node


# %% wrong grow: not by their thresholds
def grow(rows, attributes, target, max_depth, min_leaf):
    import numpy as np

    ys = [row[target] for row in rows]
    cuts = {name: best_split([row[name] for row in rows], ys, min_leaf) for name in attributes}
    names = [name for name in attributes if cuts[name]]
    if not names or not max_depth or min(ys) == max(ys):
        return np.mean(ys)
    name = max(names, key=cuts.get)
    node = {"attribute": name, "threshold": cuts[name][0]}
    for side, right in (("left", False), ("right", True)):
        part = [row for row in rows if (row[name] > cuts[name][0]) == right]
        node[side] = grow(part, attributes, target, max_depth - 1, min_leaf)
    return node


# %% wrong grow: Equal targets make a leaf
def grow(rows, attributes, target, max_depth, min_leaf):
    import numpy as np

    ys = [row[target] for row in rows]
    cuts = {name: best_split([row[name] for row in rows], ys, min_leaf) for name in attributes}
    names = [name for name in attributes if cuts[name]]
    if not names or not max_depth:
        return np.mean(ys)
    name = max(names, key=lambda name: cuts[name][1])
    node = {"attribute": name, "threshold": cuts[name][0]}
    for side, right in (("left", False), ("right", True)):
        part = [row for row in rows if (row[name] > cuts[name][0]) == right]
        node[side] = grow(part, attributes, target, max_depth - 1, min_leaf)
    return node


# %% right grow
def grow(rows, attributes, target, max_depth, min_leaf):
    import numpy as np

    ys = [row[target] for row in rows]
    cuts = {name: best_split([row[name] for row in rows], ys, min_leaf) for name in attributes}
    names = [name for name in attributes if cuts[name]]
    if not names or not max_depth or min(ys) == max(ys):
        return np.mean(ys)
    name = max(names, key=lambda name: cuts[name][1])
    node = {"attribute": name, "threshold": cuts[name][0]}
    for side, right in (("left", False), ("right", True)):
        part = [row for row in rows if (row[name] > cuts[name][0]) == right]
        node[side] = grow(part, attributes, target, max_depth - 1, min_leaf)
    return node


# %% wrong predict: equal to the threshold goes left
def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    return predict(tree["right" if row[tree["attribute"]] >= tree["threshold"] else "left"], row)


# %% wrong predict: low values go left
def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    return predict(tree["right" if row[tree["attribute"]] <= tree["threshold"] else "left"], row)


# %% wrong predict: Keep going
def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    return tree["right" if row[tree["attribute"]] > tree["threshold"] else "left"]


# %% right predict
def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    return predict(tree["right" if row[tree["attribute"]] > tree["threshold"] else "left"], row)
