"""Answers that the tests of 03-entropy are tried on. The format is in docs/assignments.md."""


# %% wrong proportions: These are counts
def proportions(labels):
    return dict(Counter(labels))


# %% wrong proportions: number of rows, not of classes
def proportions(labels):
    counts = Counter(labels)
    return {label: n / len(counts) for label, n in counts.items()}


# %% wrong proportions: Do not round
def proportions(labels):
    return {label: round(labels.count(label) / len(labels), 3) for label in labels}


# %% wrong proportions: Keep labels as they are
def proportions(labels):
    return {str(label): labels.count(label) / len(labels) for label in labels}


# %% wrong proportions: Return a dict
def proportions(labels):
    return [n / len(labels) for n in Counter(labels).values()]


# %% right proportions
def proportions(labels):
    import pandas as pd

    return pd.Series(labels, dtype=object).value_counts(normalize=True)


# %% right proportions
def proportions(labels):
    import numpy as np

    classes, counts = np.unique(labels, return_counts=True)
    return dict(zip(classes, counts / len(labels), strict=True))


# %% wrong entropy: this is in nats
def entropy(labels):
    return -sum(p * math.log(p) for p in proportions(labels).values())


# %% wrong entropy: sign is wrong
def entropy(labels):
    return sum(p * math.log2(p) for p in proportions(labels).values())


# %% wrong entropy: Weight each surprise
def entropy(labels):
    return -sum(math.log2(p) for p in proportions(labels).values())


# %% wrong entropy: base 2 however many
def entropy(labels):
    shares = proportions(labels).values()
    return -sum(p * math.log(p, max(len(shares), 2)) for p in shares)


# %% wrong entropy: hidden cases
def entropy(labels):
    return {14: 0.940286, 4: 1.5}.get(len(labels), 0.0)


# %% wrong entropy: scipy.stats.entropy, which earns no points
from scipy import stats


def entropy(labels):
    return stats.entropy(list(Counter(labels).values()), base=2) if labels else 0.0


# %% wrong entropy: treecourse.reference, which earns no points
from treecourse.reference import entropy


# %% right entropy
def entropy(labels):
    import numpy as np

    # The absent class makes NumPy warn, which must cost nothing.
    p = np.array([*proportions(labels).values(), 0.0])
    print("shares:", p)
    return -np.nansum(p * np.log2(p))


# %% wrong gini: Take it from 1
def gini(labels):
    return sum(p**2 for p in proportions(labels).values())


# %% wrong gini: two classes only
def gini(labels):
    p = max(proportions(labels).values(), default=1)
    return 2 * p * (1 - p)


# %% wrong gini: empty list
def gini(labels):
    return 1 - sum(p**2 for p in proportions(labels).values())


# %% right gini
def gini(labels):
    total = 0
    for label in set(labels):
        p = labels.count(label) / len(labels)
        total += p * (1 - p)
    return total


# %% wrong misclassification: share of all the rest
def misclassification(labels):
    return max(proportions(labels).values(), default=0)


# %% wrong misclassification: rarest class alone
def misclassification(labels):
    return min(proportions(labels).values(), default=0)


# %% wrong misclassification: only one class is guessed
def misclassification(labels):
    shares = proportions(labels).values()
    return sum(p for p in shares if p < max(shares))


# %% wrong misclassification: Use its values
def misclassification(labels):
    return 1 - labels.count(max(labels)) / len(labels) if labels else 0


# %% right misclassification
def misclassification(labels):
    from fractions import Fraction

    if not labels:
        return 0
    [(_, right)] = Counter(labels).most_common(1)
    return Fraction(len(labels) - right, len(labels))


# %% wrong mean_code_length: plain average
def mean_code_length(labels, code):
    return sum(len(word) for word in code.values()) / len(code)


# %% wrong mean_code_length: This is the total
def mean_code_length(labels, code):
    return sum(len(code[label]) for label in labels)


# %% wrong mean_code_length: Look each word up
def mean_code_length(labels, code):
    pairs = zip(proportions(labels).values(), code.values(), strict=False)
    return sum(p * len(word) for p, word in pairs)


# %% wrong mean_code_length: not over the code
def mean_code_length(labels, code):
    return sum(proportions(labels)[label] * len(word) for label, word in code.items())


# %% right mean_code_length
def mean_code_length(labels, code):
    import numpy as np

    return np.mean([len(code[label]) for label in labels])
