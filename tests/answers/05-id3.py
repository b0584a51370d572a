"""Answers that the tests of 05-id3 are tried on. The format is in docs/assignments.md."""


# %% wrong majority: sorts first wins
def majority(labels):
    return Counter(labels).most_common(1)[0][0]


# %% wrong majority: Compare the counts
def majority(labels):
    return max(Counter(labels))


# %% wrong majority: without its count
def majority(labels):
    return Counter(sorted(labels)).most_common(1)[0]


# %% wrong majority: Only the commonest labels tie
def majority(labels):
    top = Counter(labels).most_common(2)
    return min(labels) if len(top) > 1 and top[0][1] == top[1][1] else top[0][0]


# %% right majority
def majority(labels):
    import numpy as np

    classes, counts = np.unique(labels, return_counts=True)
    return classes[counts.argmax()]


# %% wrong partition: list of its own
def partition(rows, attribute, values):
    parts = dict.fromkeys(values, [])  # noqa: RUF024
    for row in rows:
        parts[row[attribute]].append(row)
    return parts


# %% wrong partition: needs a key
def partition(rows, attribute, values):
    parts = {}
    for row in rows:
        parts.setdefault(row[attribute], []).append(row)
    return parts


# %% wrong partition: Keep each row whole
def partition(rows, attribute, values):
    parts = {value: [] for value in values}
    for row in rows:
        parts[row.pop(attribute)].append(row)
    return parts


# %% right partition
def partition(rows, attribute, values):
    from collections import defaultdict

    parts = defaultdict(tuple, dict.fromkeys(sorted(values), ()))
    for row in rows:
        parts[row[attribute]] += (row,)
    return parts


# %% wrong id3: no rows before anything else
def id3(rows, attributes, target, default=None):
    labels = [row[target] for row in rows]
    if len(set(labels)) <= 1:
        return labels[0]
    if not attributes:
        return majority(labels)
    best = best_attribute(rows, attributes, target)
    rest = {name: attributes[name] for name in attributes if name != best}
    parts = partition(rows, best, attributes[best]).items()
    below = {value: id3(part, rest, target, majority(labels)) for value, part in parts}
    return {"attribute": best, "majority": majority(labels), "branches": below}


# %% wrong id3: a new dict of the other attributes
def id3(rows, attributes, target, default=None):
    labels = [row[target] for row in rows]
    if len(set(labels)) <= 1 or not attributes:
        return majority(labels) if rows else default
    best = best_attribute(rows, attributes, target)
    parts = partition(rows, best, attributes.pop(best)).items()
    below = {value: id3(part, attributes, target, majority(labels)) for value, part in parts}
    return {"attribute": best, "majority": majority(labels), "branches": below}


# %% wrong id3: this node's majority as default
def id3(rows, attributes, target, default=None):
    labels = [row[target] for row in rows]
    if len(set(labels)) <= 1 or not attributes:
        return majority(labels) if rows else default
    rest = dict(attributes)
    best = best_attribute(rows, attributes, target)
    parts = partition(rows, best, rest.pop(best)).items()
    below = {value: id3(part, rest, target, default) for value, part in parts}
    return {"attribute": best, "majority": majority(labels), "branches": below}


# %% wrong id3: best attribute
def id3(rows, attributes, target, default=None):
    labels = [row[target] for row in rows]
    if len(set(labels)) <= 1 or not attributes:
        return majority(labels) if rows else default
    first, *rest = attributes
    rest = {name: attributes[name] for name in rest}
    parts = partition(rows, first, attributes[first]).items()
    below = {value: id3(part, rest, target, majority(labels)) for value, part in parts}
    return {"attribute": first, "majority": majority(labels), "branches": below}


# %% wrong id3: treecourse.trees, which earns no points
import pandas as pd

from treecourse import ID3Classifier


def id3(rows, attributes, target, default=None):
    if not rows or not attributes:
        return majority([row[target] for row in rows]) if rows else default
    table = pd.DataFrame(rows)
    return ID3Classifier(min_gain=None).fit(table[list(attributes)], table[target]).to_dict()


# %% right id3
def id3(rows, attributes, target, default=None):
    top = {}
    waiting = [(top, "tree", rows, list(attributes), default)]
    while waiting:
        holder, key, rows, names, above = waiting.pop()
        here = majority(row[target] for row in rows) if rows else above
        holder[key] = here
        if names and any(row[target] != here for row in rows):
            best = best_attribute(rows, names, target=target)
            holder[key] = {"branches": {}, "majority": here, "attribute": best}
            for value in attributes[best]:
                part = [row for row in rows if row[best] == value]
                rest = [name for name in names if name != best]
                waiting.append((holder[key]["branches"], value, part, rest, here))
    return top["tree"]


# %% wrong classify: With no branch to follow
def classify(tree, row):
    while isinstance(tree, dict):
        tree = tree["branches"][row[tree["attribute"]]]
    return tree


# %% wrong classify: the node that you are at
def classify(tree, row):
    node = tree
    while isinstance(node, dict):
        node = node["branches"].get(row[node["attribute"]], tree["majority"])
    return node


# %% wrong classify: Keep going down
def classify(tree, row):
    if isinstance(tree, str):
        return tree
    return tree["branches"].get(row[tree["attribute"]], tree["majority"])


# %% right classify
def classify(tree, row):
    if type(tree) is str:
        return tree
    try:
        return classify(tree["branches"][row[tree["attribute"]]], row)
    except KeyError:
        return tree["majority"]


# %% wrong depth: Count tests, not levels
def depth(tree):
    return 1 if isinstance(tree, str) else 1 + max(map(depth, tree["branches"].values()))


# %% wrong depth: not the sum
def depth(tree):
    return 0 if isinstance(tree, str) else 1 + sum(map(depth, tree["branches"].values()))


# %% wrong depth: longest path
def depth(tree):
    return 0 if isinstance(tree, str) else 1 + max(map(depth, tree["branches"]))


# %% right depth
def depth(tree):
    level, tests = [tree], -1
    while level:
        level = [c for node in level if isinstance(node, dict) for c in node["branches"].values()]
        tests += 1
    return float(tests)


# %% wrong size: A leaf is a node too
def size(tree):
    return 0 if isinstance(tree, str) else 1 + sum(map(size, tree["branches"].values()))


# %% wrong size: tests as well as leaves
def size(tree):
    return 1 if isinstance(tree, str) else sum(map(size, tree["branches"].values()))


# %% wrong size: at every level
def size(tree):
    return 1 if isinstance(tree, str) else 1 + len(tree["branches"])


# %% right size
def size(tree):
    waiting, count = [tree], 0
    while waiting:
        node = waiting.pop()
        count += 1
        if isinstance(node, dict):
            waiting.extend(node["branches"].values())
    return count
