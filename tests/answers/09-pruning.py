"""Answers that the tests of 09-pruning are tried on. The format is in docs/assignments.md."""


# %% wrong should_stop: One reason is enough
def should_stop(groups, min_rows, min_leaf, min_gain):
    import numpy as np

    sizes = np.array([len(group) for group in groups])
    gain = entropy(np.concatenate(groups)) - split_entropy(groups)
    return np.all([sizes.sum() < min_rows, sizes.min() < min_leaf, gain < min_gain])


# %% wrong should_stop: Exactly on a limit
def should_stop(groups, min_rows, min_leaf, min_gain):
    import numpy as np

    sizes = np.array([len(group) for group in groups])
    gain = entropy(np.concatenate(groups)) - split_entropy(groups)
    return np.any([sizes.sum() <= min_rows, sizes.min() < min_leaf, gain < min_gain])


# %% wrong should_stop: One branch that is too small
def should_stop(groups, min_rows, min_leaf, min_gain):
    import numpy as np

    sizes = np.array([len(group) for group in groups])
    gain = entropy(np.concatenate(groups)) - split_entropy(groups)
    return np.any([sizes.sum() < min_rows, sizes.max() < min_leaf, gain < min_gain])


# %% right should_stop
def should_stop(groups, min_rows, min_leaf, min_gain):
    import numpy as np

    sizes = np.array([len(group) for group in groups])
    gain = entropy(np.concatenate(groups)) - split_entropy(groups)
    return np.any([sizes.sum() < min_rows, sizes.min() < min_leaf, gain < min_gain])


# %% wrong prunings: Copy a node
def prunings(tree):
    import copy

    if isinstance(tree, str):
        return ()
    found = [tree["majority"]]
    for value in tree["branches"]:
        for below in prunings(tree["branches"][value]):
            found.append(copy.copy(tree))
            found[-1]["branches"][value] = below
    return tuple(found)


# %% wrong prunings: root can be cut too
def prunings(tree):
    import copy

    if isinstance(tree, str):
        return ()
    found = []
    for value in tree["branches"]:
        for below in prunings(tree["branches"][value]):
            found.append(copy.deepcopy(tree))
            found[-1]["branches"][value] = below
    return tuple(found)


# %% wrong prunings: not only the new leaf
def prunings(tree):
    if isinstance(tree, str):
        return ()
    found = [tree["majority"]]
    for value in tree["branches"]:
        for below in prunings(tree["branches"][value]):
            found.append(below)
    return tuple(found)


# %% right prunings
def prunings(tree):
    import copy

    if isinstance(tree, str):
        return ()
    found = [tree["majority"]]
    for value in tree["branches"]:
        for below in prunings(tree["branches"][value]):
            found.append(copy.deepcopy(tree))
            found[-1]["branches"][value] = below
    return tuple(found)


# %% wrong reduced_error_prune: On a tie, cut
def reduced_error_prune(tree, rows, target):
    def score(option):
        return count_errors(option, rows, target), count_leaves(option)

    better = [option for option in prunings(tree) if score(option)[0] < score(tree)[0]]
    return reduced_error_prune(min(better, key=score), rows, target) if better else tree


# %% wrong reduced_error_prune: not the first that does no harm
def reduced_error_prune(tree, rows, target):
    def score(option):
        return count_errors(option, rows, target), count_leaves(option)

    better = [option for option in prunings(tree) if score(option) < score(tree)]
    return reduced_error_prune(better[0], rows, target) if better else tree


# %% wrong reduced_error_prune: Go on cutting
def reduced_error_prune(tree, rows, target):
    def score(option):
        return count_errors(option, rows, target), count_leaves(option)

    better = [option for option in prunings(tree) if score(option) < score(tree)]
    return min(better, key=score) if better else tree


# %% right reduced_error_prune
def reduced_error_prune(tree, rows, target):
    def score(option):
        return count_errors(option, rows, target), count_leaves(option)

    better = [option for option in prunings(tree) if score(option) < score(tree)]
    return reduced_error_prune(min(better, key=score), rows, target) if better else tree


# %% wrong weakest_link: not their number
def weakest_link(tree, rows, target):
    links = []
    for option in prunings(tree):
        rise = count_errors(option, rows, target) - count_errors(tree, rows, target)
        links.append([rise / (count_leaves(tree) - count_leaves(option)), option])
    links.sort(key=lambda link: link[0])
    return links[0]


# %% wrong weakest_link: One leaf stays
def weakest_link(tree, rows, target):
    links = []
    for option in prunings(tree):
        rise = (count_errors(option, rows, target) - count_errors(tree, rows, target)) / len(rows)
        links.append([rise / (count_leaves(tree) - count_leaves(option) + 1), option])
    links.sort(key=lambda link: link[0])
    return links[0]


# %% wrong weakest_link: lowest alpha
def weakest_link(tree, rows, target):
    links = []
    for option in prunings(tree):
        rise = (count_errors(option, rows, target) - count_errors(tree, rows, target)) / len(rows)
        links.append([rise / (count_leaves(tree) - count_leaves(option)), option])
    links.sort(key=lambda link: link[0])
    return links[-1]


# %% right weakest_link
def weakest_link(tree, rows, target):
    links = []
    for option in prunings(tree):
        rise = (count_errors(option, rows, target) - count_errors(tree, rows, target)) / len(rows)
        links.append([rise / (count_leaves(tree) - count_leaves(option)), option])
    links.sort(key=lambda link: link[0])
    return links[0]


# %% wrong one_se_choice: Look for a smaller one
def one_se_choice(leaves, errors, standard_errors):
    import numpy as np

    best = np.lexsort([leaves, errors])[0]
    return np.array(leaves)[np.array(errors) <= errors[best]].min()


# %% wrong one_se_choice: take the smallest
def one_se_choice(leaves, errors, standard_errors):
    import numpy as np

    best = np.lexsort([leaves, errors])[0]
    return np.array(leaves)[np.array(errors) <= errors[best] + standard_errors[best]].max()


# %% wrong one_se_choice: best tree's standard error
def one_se_choice(leaves, errors, standard_errors):
    import numpy as np

    best = np.lexsort([leaves, errors])[0]
    return np.array(leaves)[np.array(errors) <= errors[best] + np.array(standard_errors)].min()


# %% wrong one_se_choice: On the bar counts
def one_se_choice(leaves, errors, standard_errors):
    import numpy as np

    best = np.lexsort([leaves, errors])[0]
    return np.array(leaves)[np.array(errors) < errors[best] + standard_errors[best]].min()


# %% right one_se_choice
def one_se_choice(leaves, errors, standard_errors):
    import numpy as np

    best = np.lexsort([leaves, errors])[0]
    return np.array(leaves)[np.array(errors) <= errors[best] + standard_errors[best]].min()


# %% wrong pessimistic_errors: This is the rate
def pessimistic_errors(n, e):
    import math

    z, f = 0.6745, (e + 0.5) / n
    rate = f + z * z / 2 / n + z * math.sqrt(f / n - f * f / n + z * z / 4 / n / n)
    return rate / (1 + z * z / n) if e else 1 - math.exp(math.log(0.25) / n)


# %% wrong pessimistic_errors: Add the half
def pessimistic_errors(n, e):
    import math

    z, f = 0.6745, e / n
    rate = f + z * z / 2 / n + z * math.sqrt(f / n - f * f / n + z * z / 4 / n / n)
    return n * (rate / (1 + z * z / n) if e else 1 - math.exp(math.log(0.25) / n))


# %% wrong pessimistic_errors: Check the brackets
def pessimistic_errors(n, e):
    import math

    z, f = 0.6745, (e + 0.5) / n
    rate = f + z * z / 2 * n + z * math.sqrt(f / n - f * f / n + z * z / 4 / n / n)
    return n * (rate / (1 + z * z / n) if e else 1 - math.exp(math.log(0.25) / n))


# %% wrong pessimistic_errors: formula of its own
def pessimistic_errors(n, e):
    import math

    z, f = 0.6745, (e + 0.5) / n
    rate = f + z * z / 2 / n + z * math.sqrt(f / n - f * f / n + z * z / 4 / n / n)
    return n * (rate / (1 + z * z / n))


# %% right pessimistic_errors
def pessimistic_errors(n, e):
    import math

    z, f = 0.6745, (e + 0.5) / n
    rate = f + z * z / 2 / n + z * math.sqrt(f / n - f * f / n + z * z / 4 / n / n)
    return n * (rate / (1 + z * z / n) if e else 1 - math.exp(math.log(0.25) / n))


# %% wrong reduced_error_prune: not from the bottom up
def reduced_error_prune(tree, rows, target):
    if isinstance(tree, str):
        return tree
    for value, subtree in tree["branches"].items():
        part = [row for row in rows if row[tree["attribute"]] == value]
        tree["branches"][value] = reduced_error_prune(subtree, part, target)
    return min(tree["majority"], tree, key=lambda option: count_errors(option, rows, target))


# %% wrong weakest_link: not the one that adds the fewest errors
def weakest_link(tree, rows, target):
    cut = min(prunings(tree), key=lambda option: count_errors(option, rows, target))
    rise = (count_errors(cut, rows, target) - count_errors(tree, rows, target)) / len(rows)
    return rise / (count_leaves(tree) - count_leaves(cut)), cut


# %% wrong one_se_choice: If several have the lowest error
def one_se_choice(leaves, errors, standard_errors):
    bar = min(errors) + standard_errors[errors.index(min(errors))]
    return min(n for n, error in zip(leaves, errors, strict=True) if error <= bar)
