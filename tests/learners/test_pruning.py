"""Stopping rules and post-pruning, against scikit-learn, SciPy and brute force."""

import pickle
from itertools import product

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treecourse as tc

LEARNERS = [
    tc.ID3Classifier(),
    tc.C45Classifier(prune=False),
    tc.CARTClassifier(),
    tc.CHAIDClassifier(1.0),
]


def votes():
    X, y = tc.datasets.load_xy("vote")
    return X.iloc[:250, 4:10].fillna("?"), y[:250]


def fitted(learner, **rules):
    return clone(learner).set_params(**rules).fit(*votes()).tree_


def branches(tree):
    return [tree.statistics[tree.children(node)] for node in np.flatnonzero(tree.n_children)]


def p_value(counts):
    counts = counts[counts.any(axis=1)]
    return stats.chi2_contingency(counts, correction=False).pvalue


def gain(counts):
    counts = counts[counts.any(axis=1)]
    after = np.average(stats.entropy(counts, base=2, axis=1), weights=counts.sum(axis=1))
    return stats.entropy(counts.sum(axis=0), base=2) - after


def stopped_where(tree, fails):
    """The tree, cut at every split that fails."""
    nodes = np.flatnonzero(tree.n_children)
    cut = tree.cut_at([n for n, counts in zip(nodes, branches(tree), strict=True) if fails(counts)])
    cut = cut.compacted()
    assert 1 < cut.n_leaves < tree.n_leaves
    return sorted(cut.statistics.tolist())


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
def test_depth_node_size_and_leaf_size_are_kept(learner):
    assert fitted(learner).depth > 2 == fitted(learner, max_depth=2).depth
    assert min(counts.sum() for counts in branches(fitted(learner))) < 40
    assert min(counts.sum() for counts in branches(fitted(learner, min_samples_split=40))) >= 40
    for counts in branches(fitted(learner, min_samples_leaf=6)):
        sizes = np.sort(counts.sum(axis=1))
        held = sizes[-2:] if isinstance(learner, tc.C45Classifier) else sizes[sizes > 0]
        assert held.min() >= 6


@pytest.mark.parametrize("learner", [tc.ID3Classifier(), tc.CARTClassifier()], ids=str)
def test_the_chi_square_rule_stops_at_the_first_split_that_fails_scipys_test(learner):
    expected = stopped_where(fitted(learner), lambda counts: p_value(counts) > 0.05)
    assert sorted(fitted(learner, max_p_value=0.05).statistics.tolist()) == expected


def test_the_least_gain_stops_at_the_first_split_below_it():
    expected = stopped_where(fitted(tc.ID3Classifier()), lambda counts: gain(counts) <= 0.12)
    assert sorted(fitted(tc.ID3Classifier(), min_gain=0.12).statistics.tolist()) == expected


def test_c45_keeps_both_rules_too():
    learner = tc.C45Classifier(prune=False)
    for rule, holds in [
        ({"min_gain": 0.12}, lambda counts: gain(counts) >= 0.12),
        ({"max_p_value": 0.01}, lambda counts: p_value(counts) <= 0.01),
    ]:
        assert not all(map(holds, branches(fitted(learner))))
        assert (kept := branches(fitted(learner, **rule))) and all(map(holds, kept))


def noisy(seed, n=80):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3)).astype(np.float32)
    return X, X[:, 0] + X[:, 1] ** 2 + rng.normal(size=n), rng.uniform(0.5, 2, n)


PAIRS = [(tc.CARTClassifier, DecisionTreeClassifier), (tc.CARTRegressor, DecisionTreeRegressor)]


def task(learner, seed, n=80):
    X, y, weights = noisy(seed, n)
    return X, y if learner is tc.CARTRegressor else np.digitize(y, [0, 1.5]), weights


@pytest.mark.parametrize(("learner", "peer"), PAIRS)
@pytest.mark.parametrize("seed", range(3))
def test_the_path_is_scikit_learns_and_each_alpha_gives_its_tree(learner, peer, seed):
    data = task(learner, seed, 150)
    ours = learner(min_samples_leaf=6).cost_complexity_pruning_path(*data)
    # With weights, rounding can make scikit-learn split a pure node.
    theirs = peer(min_samples_leaf=6, min_impurity_decrease=1e-12)
    theirs = theirs.cost_complexity_pruning_path(*data)
    assert ours.ccp_alphas == pytest.approx(theirs.ccp_alphas)
    assert ours.impurities == pytest.approx(theirs.impurities)
    path = tc.prune.cost_complexity(learner(min_samples_leaf=6).fit(*data))
    for step, alpha in path.steps["alpha"].items():
        refitted = learner(min_samples_leaf=6, ccp_alpha=alpha).fit(*data)
        assert refitted.to_dict() == path.model_at(step).to_dict()
        assert refitted.get_n_leaves() == path.steps["leaves"][step]


def subtrees(tree, node=0):
    """The leaves of every subtree that keeps the root."""
    below = product(*(subtrees(tree, child) for child in tree.children(node)))
    return [[node], *([leaf for part in parts for leaf in part] for parts in below if parts)]


@pytest.mark.parametrize(
    "learner", [tc.CARTClassifier(max_leaf_nodes=12), tc.ID3Classifier(2)], ids=str
)
def test_each_alpha_gets_the_smallest_of_the_best_subtrees_by_brute_force(learner):
    model = clone(learner).fit(*votes())
    errors = (model.tree_.weight - model.tree_.statistics.max(axis=1)) / 250
    for alpha in [0, *np.geomspace(1e-4, 0.5, 20)]:
        _, leaves = min(
            (round(errors[s].sum() + alpha * len(s), 9), len(s)) for s in subtrees(model.tree_)
        )
        assert tc.prune.cost_complexity(model, alpha, "error").pruned.get_n_leaves() == leaves


def error(model, X, y, weights=None):
    predicted = model.predict(X)
    return np.average(
        predicted != y if hasattr(model, "classes_") else (predicted - y) ** 2, weights=weights
    )


def reduced_error_cases():
    for learner, seed in product((tc.CARTClassifier, tc.CARTRegressor), range(3)):
        yield learner(max_leaf_nodes=20).fit(*task(learner, seed)), task(learner, seed + 9)
    X, y = votes()
    for learner in LEARNERS:
        yield clone(learner).fit(X[:150], y[:150]), (X[150:].assign(mx_missile="new"), y[150:])


def test_reduced_error_pruning_makes_the_best_cut_at_each_step_by_brute_force():
    for model, validation in reduced_error_cases():
        if isinstance(model, tc.C45Classifier):  # it counts a shared row in fractions
            validation = votes()[0][150:], validation[1]
        path = tc.prune.reduced_error(model, *validation)
        assert path.model_at(0).to_dict() == model.to_dict()
        for step, row in path.steps.iterrows():
            now = path.model_at(step)
            assert (error(now, *validation), now.get_n_leaves()) == pytest.approx(
                (row.validation_error, row.leaves)
            )
            cuts = [
                now.with_tree(now.tree_.cut_at([n]).compacted())
                for n in np.flatnonzero(now.tree_.n_children)
            ]
            best = min(
                ((round(error(m, *validation), 9), m.get_n_leaves()) for m in cuts),
                default=(np.inf,),
            )
            if step == path.best:
                assert best[0] > row.validation_error
            else:
                assert best == pytest.approx(
                    path.steps.loc[step + 1, ["validation_error", "leaves"]].tolist()
                )


def test_a_validation_row_with_a_gap_counts_in_fractions():
    X, y = tc.datasets.load_xy("weather_nominal")
    row = {"outlook": None, "temperature": "hot", "humidity": "high", "wind": "weak"}
    path = tc.prune.reduced_error(tc.C45Classifier().fit(X, y), row, ["yes"])
    assert path.steps["validation_error"].tolist() == pytest.approx([5 / 14, 0])


@pytest.mark.parametrize("learner", [tc.CARTClassifier, tc.CARTRegressor])
def test_cross_validation_matches_refitting_at_every_alpha(learner):
    (X, y, _), folds = task(learner, 0, 90), KFold(3)
    path = tc.prune.cross_validated(learner(min_samples_leaf=4, ccp_alpha=9), X, y, cv=folds)
    alphas, losses = path.steps["alpha"].to_numpy(), []
    for alpha in [*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]:
        model = learner(min_samples_leaf=4, ccp_alpha=alpha)
        predicted = np.concatenate([model.fit(X[a], y[a]).predict(X[b]) for a, b in folds.split(X)])
        losses.append((predicted - y) ** 2 if learner is tc.CARTRegressor else predicted != y)
    errors, ses = np.mean(losses, axis=1), np.std(losses, axis=1) / np.sqrt(90)
    assert path.steps["cv_error"].to_numpy() == pytest.approx(errors)
    assert path.steps["cv_se"].to_numpy() == pytest.approx(ses)
    lowest = np.flatnonzero(errors <= errors.min() + 1e-12)[-1]
    assert path.best == np.flatnonzero(errors <= errors[lowest] + ses[lowest])[-1]
    assert (
        tc.prune.cross_validated(learner(min_samples_leaf=4), X, y, cv=folds, one_se=False).best
        == lowest
    )


def test_c45s_steps_replay_from_the_grown_tree_to_the_pruned_one():
    X, y = tc.datasets.load_xy("credit_g")
    grown = tc.C45Classifier(prune=False).fit(X, y)
    before, path = grown.to_dict(), pickle.loads(pickle.dumps(tc.prune.error_based(grown, X, y)))
    assert set(path.steps["action"]) == {"grown", "keep", "leaf", "raise"}
    assert path.model_at(0).to_dict() == before == grown.to_dict()
    assert path.pruned.to_dict() == tc.C45Classifier().fit(X, y).to_dict()
    for step, leaves in path.steps["leaves"].items():
        tree = path.model_at(step).tree_
        assert tree.n_leaves == leaves
        assert tree.weight[tree.n_children == 0].sum() == pytest.approx(len(y))


def test_c45s_estimates_for_leaves_with_no_errors_are_the_binomial_limit():
    X, y = {"a": ["n"] * 6 + ["y"] * 9 + ["u"]}, [0] * 15 + [1]
    step = tc.prune.error_based(tc.ID3Classifier().fit(X, y), X, y).steps.iloc[1]
    assert step.as_tree == pytest.approx(sum(n * stats.beta.ppf(0.75, 1, n) for n in (6, 9, 1)))
    assert (step.action, step.leaves) == ("leaf", 1)


def test_bad_calls_are_named():
    X, y = votes()
    model = tc.CARTClassifier().fit(X, y)
    for said, call in {
        "fitted on": lambda: tc.prune.error_based(model, X[1:], y[1:]),
        "among the classes": lambda: tc.prune.reduced_error(model, X, y.str.upper()),
        "cost must be": lambda: tc.prune.cost_complexity(model, cost="gini"),
        "step must be": lambda: tc.prune.cost_complexity(model).model_at(999),
        "not fitted": lambda: tc.prune.cost_complexity(tc.CARTClassifier()),
        "cv must be": lambda: tc.prune.cross_validated(model, X[:5], y[:5]),
        "treecourse tree": lambda: tc.prune.cost_complexity(DecisionTreeClassifier()),
    }.items():
        with pytest.raises((ValueError, TypeError), match=said):
            call()


def test_class_weights_come_from_the_whole_table_even_if_a_fold_lacks_a_class():
    X, y = (part.iloc[np.r_[0, 50:70, 100:140]] for part in tc.datasets.load_xy("iris"))
    weights = y.map(len(y) / 3 / y.value_counts())
    by_row = tc.prune.cross_validated(tc.CARTClassifier(), X, y, weights, cv=len(y))
    for rule in ("balanced", dict(zip(y, weights, strict=True))):
        path = tc.prune.cross_validated(tc.CARTClassifier(class_weight=rule), X, y, cv=len(y))
        assert path.steps["cv_error"].tolist() == pytest.approx(by_row.steps["cv_error"].tolist())
        stump = path.model_at(len(path.steps) - 2)
        assert tc.prune.reduced_error(stump, X[1:], y[1:]).steps["validation_error"][
            0
        ] == pytest.approx(error(stump, X[1:], y[1:], weights[1:]))
