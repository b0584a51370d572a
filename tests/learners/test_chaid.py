"""CHAID, against SciPy's chi-square on small worked cases."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import treecourse as tc
from treecourse.trees.criteria import log_p_value
from treecourse.trees.merging import FLOATING, FREE, MONOTONIC, log_bonferroni


def p_value(counts):
    counts = np.array(counts)
    return stats.chi2_contingency(counts[:, counts.any(axis=0)], correction=False).pvalue


def table(counts, ordered=False):
    """Rows with these class counts for each value."""
    pairs = [(v, c) for v, row in counts.items() for c, n in enumerate(row) for _ in range(n)]
    values, y = zip(*pairs, strict=True)
    levels = [value for value in counts if value is not None]
    return pd.DataFrame({"a": pd.Categorical(values, levels, ordered)}), np.array(y)


ENDS_ALIKE = {"low": [30, 10], "mid": [8, 32], "high": [29, 11]}


def test_free_categories_merge_with_any_other_and_ordered_ones_with_neighbours():
    assert tc.CHAIDClassifier().fit(*table(ENDS_ALIKE)).branches(0) == [("high", "low"), "mid"]
    assert tc.CHAIDClassifier().fit(*table(ENDS_ALIKE, True)).branches(0) == ["low", "mid", "high"]


@pytest.mark.parametrize(
    ("gaps", "branches"),
    [([15, 5], [("low", "missing"), "mid", "high"]), ([40, 0], ["low", "mid", "high", "missing"])],
)
def test_a_gap_floats_to_the_group_most_like_it_or_stands_alone(gaps, branches):
    model = tc.CHAIDClassifier().fit(*table(ENDS_ALIKE | {None: gaps}, ordered=True))
    assert model.branches(0) == branches
    assert model.apply({"a": [None]})[0] == 1 + next(
        i for i, b in enumerate(branches) if "missing" in b
    )


def test_a_split_must_outlast_the_bonferroni_adjustment():
    X, y = table({"a": [13, 7], "b": [13, 7], "c": [8, 12], "d": [8, 12]})
    p = p_value([[26, 14], [16, 24]])
    assert p < 0.05 < 7 * p  # four categories make two groups in seven ways
    assert tc.CHAIDClassifier(alpha=7 * p * 0.999).fit(X, y).get_n_leaves() == 1
    assert tc.CHAIDClassifier(alpha=7 * p * 1.001).fit(X, y).get_n_leaves() == 2


def ways(c, r, kind):
    """Count the groupings, by trying every one."""
    found = set()
    for groups in product(range(r), repeat=c):
        fixed = groups[:-1] if kind == FLOATING else groups
        runs = 1 + np.count_nonzero(np.diff(fixed))
        if len(set(groups)) == r and (kind == FREE or runs == len(set(fixed))):
            found.add(tuple(map(groups.index, groups)))
    return len(found)


@pytest.mark.parametrize("kind", [FREE, MONOTONIC, FLOATING])
def test_the_multipliers_count_the_ways_to_group(kind):
    for r, c in combinations(range(2, 7), 2):
        assert np.exp(log_bonferroni(c, r, kind)) == pytest.approx(ways(c, r, kind))
    assert log_bonferroni(70, 3, FREE) == pytest.approx(np.log(special.stirling2(70, 3)))


def kass(counts, kind):
    """The groups, by merging the most alike allowed pair with SciPy's test."""
    groups, gap = [[v] for v in range(len(counts))], [len(counts) - 1]
    while len(groups) > 2:
        pairs = [
            (p_value([counts[groups[a]].sum(axis=0), counts[groups[b]].sum(axis=0)]), a, b)
            for a, b in combinations(range(len(groups)), 2)
            if kind == FREE or b == a + 1 or (kind == FLOATING and groups[b] == gap)
        ]
        p, a, b = max(pairs, key=lambda pair: round(pair[0], 9))
        if p <= 0.05:
            break
        groups[a] += groups.pop(b)
    return groups


@pytest.mark.parametrize("kind", [FREE, MONOTONIC, FLOATING])
@pytest.mark.parametrize("seed", range(6))
def test_merging_and_the_adjusted_p_value_match_scipy(kind, seed):
    counts = np.random.default_rng(seed).integers(0, 30, (6, 2 + seed % 3)) + 1
    names = [*"abcde", None if kind == FLOATING else "f"]
    X, y = table(dict(zip(names, counts, strict=True)), ordered=kind != FREE)
    model, groups = tc.CHAIDClassifier(alpha=1, max_depth=1).fit(X, y), kass(counts, kind)
    merged = [counts[group].sum(axis=0).tolist() for group in groups]
    assert model.tree_.statistics[1:].tolist() == merged
    adjusted = min(p_value(merged) * ways(6, len(groups), kind), 1)
    assert tc.show_working(X, y, model=model).scores["a"] == pytest.approx(
        adjusted, rel=1e-9, abs=0
    )


def test_numbers_are_binned_and_the_bins_merged():
    x = np.arange(1000.0)
    model = tc.CHAIDClassifier().fit({"x": x}, (x >= 300) & (x < 700))
    assert model.branches(0) == ["≤ 299.5", "> 299.5, ≤ 699.5", "> 699.5"]
    assert model.predict({"x": [-5, 299.5, 299.6, 1e9]}).tolist() == [False, False, True, False]


@pytest.mark.parametrize("sign", [1, -1])
def test_one_common_value_does_not_use_up_the_bins(sign):
    x = np.r_[np.zeros(910), np.arange(1, 91)]
    branches = tc.CHAIDClassifier().fit({"x": sign * x}, x > 50).branches(0)
    assert branches == [f"≤ {sign * 50.5}", f"> {sign * 50.5}"]


def test_p_values_too_small_for_a_float_are_still_ranked():
    y = np.arange(4000) % 2
    X = pd.DataFrame({"good": np.where(np.arange(4000) < 100, 1 - y, y), "perfect": y})
    assert tc.CHAIDClassifier().fit(X, y).to_dict()["attribute"] == "perfect"


def test_log_p_values_match_scipy():
    for statistic, degrees in product([0.01, 1, 3.84, 40, 900, 1300], [1, 2, 3, 8, 51, 1000]):
        expected = stats.chi2.logsf(statistic, degrees)
        assert log_p_value(statistic, degrees) == pytest.approx(expected, rel=1e-8, abs=1e-10)
