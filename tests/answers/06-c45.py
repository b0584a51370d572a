"""Answers that the tests of 06-c45 are tried on. The format is in docs/assignments.md."""


# %% wrong split_information: number of branches
def split_information(values):
    import math

    return math.log2(len(set(values)))


# %% wrong split_information: Do not drop the gaps
def split_information(values):
    return entropy([value for value in values if value is not None])


# %% wrong split_information: in nats
def split_information(values):
    import math

    shares = [values.count(value) / len(values) for value in set(values)]
    return -sum(p * math.log(p) for p in shares)


# %% right split_information
def split_information(values):
    import numpy as np

    shares = np.array([values.count(value) for value in set(values)]) / len(values)
    return -shares @ np.log2(shares)


# %% wrong gain_ratio: not that of the labels
def gain_ratio(values, labels):
    return information_gain(values, labels) / entropy(labels)


# %% wrong gain_ratio: do not divide by 0
def gain_ratio(values, labels):
    return information_gain(values, labels) / split_information(values)


# %% wrong gain_ratio: upside down
def gain_ratio(values, labels):
    gain = information_gain(values, labels)
    return split_information(values) / gain if gain else 0


# %% right gain_ratio
def gain_ratio(values, labels):
    if len(set(values)) == 1:
        return 0
    return information_gain(labels, values) / entropy(values)


# %% wrong gain_with_gaps: Scale the gain
def gain_with_gaps(values, labels):
    known = [pair for pair in zip(values, labels, strict=True) if pair[0] is not None]
    return information_gain(*zip(*known, strict=True)) if known else 0


# %% wrong gain_with_gaps: not a branch here
def gain_with_gaps(values, labels):
    return information_gain(values, labels)


# %% wrong gain_with_gaps: With no known rows
def gain_with_gaps(values, labels):
    known = [pair for pair in zip(values, labels, strict=True) if pair[0] is not None]
    return (
        information_gain(*zip(*known, strict=True)) / (len(values) / len(known)) if known else None
    )


# %% right gain_with_gaps
def gain_with_gaps(values, labels):
    known = [pair for pair in zip(values, labels, strict=True) if pair[0] is not None]
    return len(known) and len(known) * information_gain(*zip(*known, strict=True)) / len(labels)


# %% wrong choose_attribute: below the average
def choose_attribute(gains, split_informations):
    best = max(gains, key=lambda name: gains[name] / split_informations[name])
    return best if gains[best] else None


# %% wrong choose_attribute: only decides who may compete
def choose_attribute(gains, split_informations):
    return max(gains, key=gains.get) if any(gains.values()) else None


# %% wrong choose_attribute: on the average is enough
def choose_attribute(gains, split_informations):
    names = [name for name in gains if gains[name] > sum(gains.values()) / len(gains)]
    return max(names, key=lambda name: gains[name] / split_informations[name], default=None)


# %% right choose_attribute
def choose_attribute(gains, split_informations):
    import pandas as pd

    gain = pd.Series(gains)
    ratio = (gain / pd.Series(split_informations)[gain.index])[gain >= gain.mean() - 0.001]
    return ratio.idxmax() if ratio.max() > 0 else None


# %% wrong class_shares: not equally
def class_shares(tree, row):
    if "branches" not in tree:
        return {c: n / sum(tree["counts"].values()) for c, n in tree["counts"].items()}
    value = row[tree["attribute"]]
    below = [class_shares(sub, row) for v, sub in tree["branches"].items() if value in (v, None)]
    return {c: sum(shares[c] for shares in below) / len(below) for c in tree["counts"]}


# %% wrong class_shares: not only the largest
def class_shares(tree, row):
    while "branches" in tree:
        largest = max(tree["branches"].values(), key=lambda sub: sum(sub["counts"].values()))
        tree = tree["branches"].get(row[tree["attribute"]], largest)
    return {c: n / sum(tree["counts"].values()) for c, n in tree["counts"].items()}


# %% wrong class_shares: Go on below the gap
def class_shares(tree, row):
    while "branches" in tree and row[tree["attribute"]] is not None:
        tree = tree["branches"][row[tree["attribute"]]]
    return {c: n / sum(tree["counts"].values()) for c, n in tree["counts"].items()}


# %% right class_shares
def class_shares(tree, row):
    blend, pieces = dict.fromkeys(tree["counts"], 0), [(tree, 1)]
    for node, piece in pieces:
        n = sum(node["counts"].values())
        if "attribute" not in node:
            blend = {c: blend[c] + piece * node["counts"][c] / n for c in blend}
        elif row[node["attribute"]] is None:
            pieces += [
                (b, piece * sum(b["counts"].values()) / n) for b in node["branches"].values()
            ]
        else:
            pieces.append((node["branches"][row[node["attribute"]]], piece))
    return blend


# %% wrong choose_attribute: mean of all the gains
def choose_attribute(gains, split_informations):
    from statistics import median

    names = [name for name in gains if gains[name] >= max(median(gains.values()) - 0.001, 1e-9)]
    return max(names, key=lambda name: gains[name] / split_informations[name], default=None)
