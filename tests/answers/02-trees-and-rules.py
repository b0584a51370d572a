"""Answers to try the tests of this unit on. The format is in docs/assignments.md."""


# %% wrong predict: Keep going
def predict(tree, row):
    return tree["branches"][row[tree["attribute"]]] if isinstance(tree, dict) else tree


# %% wrong predict: needs a `return`
def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    predict(tree["branches"][row[tree["attribute"]]], row)


# %% wrong predict: the node itself names
def predict(tree, row):
    for value in row.values():
        if isinstance(tree, dict):
            tree = tree["branches"][value]
    return tree


# %% right predict
def predict(tree, row):
    while not isinstance(tree, str):
        tree = tree["branches"][row[tree["attribute"]]]
    return tree


# %% wrong tree_to_rules: the root's first
def tree_to_rules(tree):
    if isinstance(tree, str):
        return [([], tree)]
    below = [(v, rule) for v, sub in tree["branches"].items() for rule in tree_to_rules(sub)]
    return [([*tests, (tree["attribute"], v)], label) for v, (tests, label) in below]


# %% wrong tree_to_rules: a list of its own
def tree_to_rules(tree, path=None):
    path, rules = [] if path is None else path, []
    if isinstance(tree, str):
        return [(path, tree)]
    for value, subtree in tree["branches"].items():
        path.append((tree["attribute"], value))
        rules += tree_to_rules(subtree, path)
    return rules


# %% wrong tree_to_rules: A lone leaf is one rule
def tree_to_rules(tree):
    if isinstance(tree, str):
        return []
    return [([(tree["attribute"], value)], label) for value, label in tree["branches"].items()]


# %% right tree_to_rules
def tree_to_rules(tree):
    def walk(node, path):
        if isinstance(node, str):
            yield [path, node]
        else:
            for value in node["branches"]:
                yield from walk(node["branches"][value], (*path, (node["attribute"], value)))

    return tuple(walk(tree, ()))


# %% wrong one_attribute_rule: sorts first wins
def one_attribute_rule(rows, attribute, target):
    rule = {}
    for value in {row[attribute] for row in rows}:
        rule[value] = Counter(r[target] for r in rows if r[attribute] == value).most_common(1)[0][0]
    return rule, sum(row[target] != rule[row[attribute]] for row in rows)


# %% wrong one_attribute_rule: wrong, not right
def one_attribute_rule(rows, attribute, target):
    rule = {}
    for value in {row[attribute] for row in rows}:
        labels = sorted(row[target] for row in rows if row[attribute] == value)
        rule[value] = max(labels, key=labels.count)
    return rule, sum(row[target] == rule[row[attribute]] for row in rows)


# %% wrong one_attribute_rule: among its own rows
def one_attribute_rule(rows, attribute, target):
    rule = {row[attribute]: row[target] for row in reversed(rows)}
    return rule, sum(row[target] != rule[row[attribute]] for row in rows)


# %% right one_attribute_rule
def one_attribute_rule(rows, attribute, target):
    import pandas as pd

    counts = pd.DataFrame(rows).value_counts([attribute, target]).unstack(fill_value=0)
    return counts.sort_index(axis=1).idxmax(axis=1), len(rows) - counts.max(axis=1).sum()


# %% wrong one_r: the most errors
def one_r(rows, attributes, target):
    best = max(attributes, key=lambda name: one_attribute_rule(rows, name, target)[1])
    return {"attribute": best, "branches": one_attribute_rule(rows, best, target)[0]}


# %% wrong one_r: earliest of `attributes` wins
def one_r(rows, attributes, target):
    _, best = min((one_attribute_rule(rows, name, target)[1], name) for name in attributes)
    return {"attribute": best, "branches": one_attribute_rule(rows, best, target)[0]}


# %% wrong one_r: among `attributes` only
def one_r(rows, attributes, target):
    best = min(reversed(rows[0]), key=lambda name: one_attribute_rule(rows, name, target)[1])
    return {"attribute": best, "branches": one_attribute_rule(rows, best, target)[0]}


# %% right one_r
def one_r(rows, attributes, target):
    fewest = len(rows) + 1
    for name in attributes:
        rule, errors = one_attribute_rule(rows, name, target)
        if errors < fewest:
            fewest, tree = errors, {"branches": rule, "attribute": name}
    return tree


# %% wrong confusion_matrix: rows are the actual classes
def confusion_matrix(actual, predicted, classes):
    pairs = list(zip(predicted, actual, strict=True))
    return [[pairs.count((a, b)) for b in classes] for a in classes]


# %% wrong confusion_matrix: order that you are given
def confusion_matrix(actual, predicted, classes):
    pairs = list(zip(actual, predicted, strict=True))
    return [[pairs.count((a, b)) for b in sorted(classes)] for a in sorted(classes)]


# %% wrong confusion_matrix: all the same list
def confusion_matrix(actual, predicted, classes):
    matrix = [[0] * len(classes)] * len(classes)
    for a, b in zip(actual, predicted, strict=True):
        matrix[classes.index(a)][classes.index(b)] += 1
    return matrix


# %% right confusion_matrix
def confusion_matrix(actual, predicted, classes):
    import numpy as np

    rows, columns = (np.equal.outer(labels, classes) * 1.0 for labels in (actual, predicted))
    return rows.T @ columns


# %% right confusion_matrix
def confusion_matrix(actual, predicted, classes):
    import pandas as pd

    counts = pd.crosstab(pd.Series(actual), pd.Series(predicted))
    return counts.reindex(index=classes, columns=classes, fill_value=0)
