"""Answers that the tests of 04-gain are tried on. The format is in docs/assignments.md."""


# %% wrong split_entropy: plain average
def split_entropy(groups):
    return sum(map(entropy, groups)) / len(groups)


# %% wrong split_entropy: Divide by the total
def split_entropy(groups):
    return sum(len(group) * entropy(group) for group in groups)


# %% wrong split_entropy: before the split
def split_entropy(groups):
    return entropy([label for group in groups for label in group])


# %% wrong split_entropy: Use every group
def split_entropy(groups):
    left, right = groups
    return (len(left) * entropy(left) + len(right) * entropy(right)) / len(left + right)


# %% right split_entropy
def split_entropy(groups, impurity=entropy):
    import numpy as np

    return np.average([impurity(np.array(g)) for g in groups], weights=list(map(len, groups)))


# %% right split_entropy
from scipy import stats


def split_entropy(groups):
    # SciPy's entropy is not the function that this exercise asks for.
    groups = [[group.count(label) for label in set(group)] for group in groups if group]
    return sum(sum(g) * stats.entropy(g, base=2) for g in groups) / sum(map(sum, groups))


# %% wrong information_gain: entropy after the split
def information_gain(values, labels):
    rows = range(len(values))
    return split_entropy([[labels[i] for i in rows if values[i] == v] for v in set(values)])


# %% wrong information_gain: labels, not of the values
def information_gain(values, labels):
    rows = range(len(values))
    groups = [[labels[i] for i in rows if values[i] == v] for v in set(values)]
    return entropy(values) - split_entropy(groups)


# %% wrong information_gain: Each value gets a branch
def information_gain(values, labels):
    rows = range(len(values))
    groups = [[labels[i] for i in rows if (values[i] == values[0]) == side] for side in (0, 1)]
    return entropy(labels) - split_entropy(groups)


# %% wrong information_gain: into one group
def information_gain(values, labels):
    rows = range(len(values))
    groups = [[labels[i] for i in rows if values[i] == v] for v in values]
    return entropy(labels) - split_entropy(groups)


# %% wrong information_gain: sklearn.metrics, which earns no points
import math

from sklearn.metrics import mutual_info_score


def information_gain(values, labels):
    return mutual_info_score(values, labels) / math.log(2)


# %% right information_gain
import pandas as pd


def information_gain(values, labels):
    column = pd.Series(labels)
    return entropy(column) - split_entropy(
        groups=(part for _, part in column.groupby(pd.Series(values)))
    )


# %% right information_gain
def information_gain(values, labels):
    return entropy(values) + entropy(labels) - entropy(zip(values, labels, strict=True))


# %% wrong best_attribute: lowest gain
def best_attribute(rows, attributes, target):
    labels = [row[target] for row in rows]
    return min(attributes, key=lambda a: information_gain([row[a] for row in rows], labels))


# %% wrong best_attribute: Only the names in `attributes`
def best_attribute(rows, attributes, target):
    labels = [row[target] for row in rows]
    names = [name for name in rows[0] if name != target]
    return max(names, key=lambda a: information_gain([row[a] for row in rows], labels))


# %% wrong best_attribute: earliest in `attributes` wins
def best_attribute(rows, attributes, target):
    labels = [row[target] for row in rows]
    return max((information_gain([row[a] for row in rows], labels), a) for a in attributes)[1]


# %% wrong best_attribute: even if its gain is 0
def best_attribute(rows, attributes, target):
    best, best_gain = None, 0
    for name in attributes:
        gain = information_gain([row[name] for row in rows], [row[target] for row in rows])
        if gain > best_gain:
            best, best_gain = name, gain
    return best


# %% right best_attribute
def best_attribute(rows, attributes, target):
    import numpy as np

    labels = np.array([row[target] for row in rows])
    gains = [information_gain(np.array([row[a] for row in rows]), labels) for a in attributes]
    return np.array(attributes)[np.argmax(gains)]


# %% wrong candidate_thresholds: Sort the values first
def candidate_thresholds(values):
    return [(values[i] + values[i + 1]) / 2 for i in range(len(values) - 1)]


# %% wrong candidate_thresholds: Remove repeats
def candidate_thresholds(values):
    values.sort()
    return [(values[i] + values[i + 1]) / 2 for i in range(len(values) - 1)]


# %% wrong candidate_thresholds: rounds down
def candidate_thresholds(values):
    values = sorted(set(values))
    return [(values[i] + values[i + 1]) // 2 for i in range(len(values) - 1)]


# %% wrong candidate_thresholds: Sort by value
def candidate_thresholds(values):
    values = list(set(values))
    values.sort(key=abs)
    return [(values[i] + values[i + 1]) / 2 for i in range(len(values) - 1)]


# %% right candidate_thresholds
def candidate_thresholds(values):
    import numpy as np

    distinct = np.unique(values)
    return distinct[:-1] + np.diff(distinct) / 2


# %% wrong best_threshold: lowest threshold wins
def best_threshold(values, labels):
    cuts = candidate_thresholds(values)
    gain, cut = max((information_gain([v <= t for v in values], labels), t) for t in cuts)
    return cut, gain


# %% wrong best_threshold: without their labels
def best_threshold(values, labels):
    values = sorted(values)
    gains = {
        t: information_gain([v <= t for v in values], labels) for t in candidate_thresholds(values)
    }
    return max(gains.items(), key=lambda pair: pair[1])


# %% wrong best_threshold: Thresholds are midpoints
def best_threshold(values, labels):
    gains = {t: information_gain([v <= t for v in values], labels) for t in sorted(values)}
    return max(gains.items(), key=lambda pair: pair[1])


# %% wrong best_threshold: Return a pair
def best_threshold(values, labels):
    cuts = candidate_thresholds(values)
    return max(cuts, key=lambda t: information_gain([v <= t for v in values], labels))


# %% right best_threshold
def best_threshold(values, labels):
    import numpy as np

    values, labels = np.array(values), np.array(labels)
    cuts = candidate_thresholds(values)
    after = [split_entropy([labels[values <= t], labels[values > t]]) for t in cuts]
    best = np.argmin(after)
    return [cuts[best], entropy(labels) - after[best]]


# %% right best_threshold
def candidate_thresholds(values):
    import numpy as np

    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def best_threshold(values, labels):
    # This leans on the student's own candidate_thresholds giving an array.
    cuts = candidate_thresholds(values)
    gains = [information_gain(side, labels) for side in values <= cuts[:, None]]
    return cuts[gains.index(max(gains))], max(gains)
