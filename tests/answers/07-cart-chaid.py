"""Answers that the tests of 07-cart-chaid are tried on. The format is in docs/assignments.md."""


# %% wrong gini_sweep: Weight each side
def gini_sweep(values, labels):
    import numpy as np

    x, y, cuts, levels = np.array(values), np.array(labels), [], np.unique(values)
    for at in (levels[1:] + levels[:-1]) / 2:
        sides = [np.unique(y[side], return_counts=True)[1] for side in (x <= at, x > at)]
        ginis = [1 - ((side / side.sum()) ** 2).sum() for side in sides]
        cuts.append([at, np.mean(ginis)])
    return np.array(cuts)


# %% wrong gini_sweep: midway
def gini_sweep(values, labels):
    import numpy as np

    x, y, cuts, levels = np.array(values), np.array(labels), [], np.unique(values)
    for at in levels[:-1]:
        sides = [np.unique(y[side], return_counts=True)[1] for side in (x <= at, x > at)]
        ginis = [1 - ((side / side.sum()) ** 2).sum() for side in sides]
        cuts.append([at, np.average(ginis, weights=[side.sum() for side in sides])])
    return np.array(cuts)


# %% wrong gini_sweep: No threshold parts equal values
def gini_sweep(values, labels):
    import numpy as np

    x, y, cuts, levels = np.array(values), np.array(labels), [], np.sort(values)
    for at in (levels[1:] + levels[:-1]) / 2:
        sides = [np.unique(y[side], return_counts=True)[1] for side in (x <= at, x > at)]
        ginis = [1 - ((side / side.sum()) ** 2).sum() for side in sides]
        cuts.append([at, np.average(ginis, weights=[side.sum() for side in sides])])
    return np.array(cuts)


# %% wrong gini_sweep: keep each label with its own value
def gini_sweep(values, labels):
    import numpy as np

    x, y, cuts, levels = np.sort(values), np.array(labels), [], np.unique(values)
    for at in (levels[1:] + levels[:-1]) / 2:
        sides = [np.unique(y[side], return_counts=True)[1] for side in (x <= at, x > at)]
        ginis = [1 - ((side / side.sum()) ** 2).sum() for side in sides]
        cuts.append([at, np.average(ginis, weights=[side.sum() for side in sides])])
    return np.array(cuts)


# %% right gini_sweep
def gini_sweep(values, labels):
    import numpy as np

    x, y, cuts, levels = np.array(values), np.array(labels), [], np.unique(values)
    for at in (levels[1:] + levels[:-1]) / 2:
        sides = [np.unique(y[side], return_counts=True)[1] for side in (x <= at, x > at)]
        ginis = [1 - ((side / side.sum()) ** 2).sum() for side in sides]
        cuts.append([at, np.average(ginis, weights=[side.sum() for side in sides])])
    return np.array(cuts)


# %% wrong best_subset: other side
def best_subset(values, labels, positive):
    def share(value):
        own = [label for v, label in zip(values, labels, strict=True) if v == value]
        return own.count(positive) / len(own)

    order = sorted(set(values), key=share)
    cuts = gini_sweep([order.index(value) for value in values], labels)
    size = 1 + min(range(len(cuts)), key=lambda k: cuts[k][1])
    return tuple(sorted(order[size:]))


# %% wrong best_subset: not by count
def best_subset(values, labels, positive):
    def share(value):
        own = [label for v, label in zip(values, labels, strict=True) if v == value]
        return own.count(positive)

    order = sorted(set(values), key=share)
    cuts = gini_sweep([order.index(value) for value in values], labels)
    size = 1 + min(range(len(cuts)), key=lambda k: cuts[k][1])
    return tuple(sorted(order[:size]))


# %% wrong best_subset: try every cut
def best_subset(values, labels, positive):
    def share(value):
        own = [label for v, label in zip(values, labels, strict=True) if v == value]
        return own.count(positive) / len(own)

    order = sorted(set(values), key=share)
    cuts = gini_sweep([order.index(value) for value in values], labels)
    size = len(cuts)
    return tuple(sorted(order[:size]))


# %% right best_subset
def best_subset(values, labels, positive):
    def share(value):
        own = [label for v, label in zip(values, labels, strict=True) if v == value]
        return own.count(positive) / len(own)

    order = sorted(set(values), key=share)
    cuts = gini_sweep([order.index(value) for value in values], labels)
    size = 1 + min(range(len(cuts)), key=lambda k: cuts[k][1])
    return tuple(sorted(order[:size]))


# %% wrong cart: A level uses 1 of depth
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [
        (name, *cut) for name in attributes for cut in gini_sweep([r[name] for r in rows], labels)
    ]
    if len(set(labels)) == 1 or max_depth == 0 or not cuts:
        return majority(labels)
    name, at, _ = min(cuts, key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth) for side in sides)
    return {"left": left, "right": right, "attribute": name, "threshold": at}


# %% wrong cart: can be cut again
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [
        (name, *cut) for name in attributes for cut in gini_sweep([r[name] for r in rows], labels)
    ]
    if len(set(labels)) == 1 or max_depth == 0 or not cuts:
        return majority(labels)
    name, at, _ = min(cuts, key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (
        cart(side, [a for a in attributes if a != name], target, max_depth - 1) for side in sides
    )
    return {"left": left, "right": right, "attribute": name, "threshold": at}


# %% wrong cart: If no attribute has a threshold
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [
        (name, *cut) for name in attributes for cut in gini_sweep([r[name] for r in rows], labels)
    ]
    if len(set(labels)) == 1 or max_depth == 0:
        return majority(labels)
    name, at, _ = min(cuts, key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth - 1) for side in sides)
    return {"left": left, "right": right, "attribute": name, "threshold": at}


# %% wrong cart: earliest attribute
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [
        (name, *cut) for name in attributes for cut in gini_sweep([r[name] for r in rows], labels)
    ]
    if len(set(labels)) == 1 or max_depth == 0 or not cuts:
        return majority(labels)
    name, at, _ = min(reversed(cuts), key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth - 1) for side in sides)
    return {"left": left, "right": right, "attribute": name, "threshold": at}


# %% right cart
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [
        (name, *cut) for name in attributes for cut in gini_sweep([r[name] for r in rows], labels)
    ]
    if len(set(labels)) == 1 or max_depth == 0 or not cuts:
        return majority(labels)
    name, at, _ = min(cuts, key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth - 1) for side in sides)
    return {"left": left, "right": right, "attribute": name, "threshold": at}


# %% wrong chi_square: not equal classes
def chi_square(table):
    import numpy as np

    observed = np.array(table)
    expected = observed.mean(axis=1, keepdims=True)
    return np.nansum((observed - expected) ** 2 / expected)


# %% wrong chi_square: Divide each squared difference
def chi_square(table):
    import numpy as np

    observed = np.array(table)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return np.nansum((observed - expected) ** 2)


# %% wrong chi_square: Skip a cell
def chi_square(table):
    import numpy as np

    observed = np.array(table)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return np.sum((observed - expected) ** 2 / expected)


# %% right chi_square
def chi_square(table):
    import numpy as np

    observed = np.array(table)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return np.nansum((observed - expected) ** 2 / expected)


# %% wrong merge_step: not only neighbours
def merge_step(table, alpha):
    from itertools import pairwise

    pairs = list(pairwise(range(len(table))))
    a, b = min(pairs, key=lambda pair: chi_square([table[i] for i in pair]))
    if len(table) > 2 and p_value(chi_square([table[a], table[b]]), len(table[0]) - 1) > alpha:
        table[a] = [x + y for x, y in zip(table[a], table[b], strict=True)]
        del table[b]
    return table


# %% wrong merge_step: Two branches never merge
def merge_step(table, alpha):
    from itertools import combinations

    pairs = list(combinations(range(len(table)), 2))
    a, b = min(pairs, key=lambda pair: chi_square([table[i] for i in pair]))
    if p_value(chi_square([table[a], table[b]]), len(table[0]) - 1) > alpha:
        table[a] = [x + y for x, y in zip(table[a], table[b], strict=True)]
        del table[b]
    return table


# %% wrong merge_step: place of the earlier branch
def merge_step(table, alpha):
    from itertools import combinations

    pairs = list(combinations(range(len(table)), 2))
    a, b = min(pairs, key=lambda pair: chi_square([table[i] for i in pair]))
    if len(table) > 2 and p_value(chi_square([table[a], table[b]]), len(table[0]) - 1) > alpha:
        table[b] = [x + y for x, y in zip(table[a], table[b], strict=True)]
        del table[a]
    return table


# %% right merge_step
def merge_step(table, alpha):
    from itertools import combinations

    pairs = list(combinations(range(len(table)), 2))
    a, b = min(pairs, key=lambda pair: chi_square([table[i] for i in pair]))
    if len(table) > 2 and p_value(chi_square([table[a], table[b]]), len(table[0]) - 1) > alpha:
        table[a] = [x + y for x, y in zip(table[a], table[b], strict=True)]
        del table[b]
    return table


# %% wrong cart: Take the cut with the lowest impurity
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    cuts = [(a, *cut) for a in attributes for cut in gini_sweep([r[a] for r in rows], labels)]
    if len(set(labels)) == 1 or max_depth == 0 or not cuts:
        return majority(labels)
    name, at, _ = max(cuts, key=lambda cut: cut[2])
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth - 1) for side in sides)
    return {"attribute": name, "threshold": at, "left": left, "right": right}


# %% wrong merge_step: not the first that is above alpha
def merge_step(table, alpha):
    for b in range(len(table) if len(table) > 2 else 0):
        for a in range(b):
            if p_value(chi_square([table[a], table[b]]), len(table[0]) - 1) > alpha:
                table[a] = [x + y for x, y in zip(table[a], table.pop(b), strict=True)]
                return table
    return table


# %% wrong cart: even if it does not lower the impurity
def cart(rows, attributes, target, max_depth):
    labels = [row[target] for row in rows]
    own = 1 - sum((n / len(rows)) ** 2 for n in Counter(labels).values())
    cuts = [(a, *cut) for a in attributes for cut in gini_sweep([r[a] for r in rows], labels)]
    name, at, score = min(cuts, key=lambda cut: cut[2], default=(None, None, 1))
    if max_depth == 0 or score > own - 1e-9:
        return majority(labels)
    sides = [[row for row in rows if (row[name] > at) == right] for right in (False, True)]
    left, right = (cart(side, attributes, target, max_depth - 1) for side in sides)
    return {"attribute": name, "threshold": at, "left": left, "right": right}
