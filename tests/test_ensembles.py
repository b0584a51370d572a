"""The ensembles beside scikit-learn, XGBoost and LightGBM, and what they all promise."""

import io
import pickle
import subprocess
import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble as theirs
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_classification, make_friedman1
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import log_loss, r2_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import treecourse as tc
from treecourse.ensembles import ensemble

SMALL = {"n_estimators": 12, "random_state": 0}
ENSEMBLES = [
    tc.BaggingClassifier(**SMALL),
    tc.BaggingClassifier(tc.C45Classifier(), **SMALL),
    tc.BaggingRegressor(tc.LinearRegression(), **SMALL),
    tc.RandomForestClassifier(**SMALL),
    tc.RandomForestRegressor(**SMALL),
    tc.AdaBoostClassifier(**SMALL),
    tc.AdaBoostClassifier(tc.OneRClassifier(), **SMALL),
    tc.AdaBoostRegressor(**SMALL),
    tc.GradientBoostingClassifier(subsample=0.7, max_features=2, **SMALL),
    tc.GradientBoostingRegressor("absolute_error", **SMALL),
]
each_ensemble = pytest.mark.parametrize(
    "learner", ENSEMBLES, ids=lambda e: " ".join(str(e).split())
)


def penguins(learner):
    table = tc.datasets.load("penguins").dropna(subset="body_mass_g")
    target = "species" if is_classifier(learner) else "body_mass_g"
    return table.drop(columns=target), table[target]


def simulated(n_classes, n=1200, seed=0):
    """Single-precision values on a coarse grid, so that every library's bins are exact."""
    if n_classes:
        X, y = make_classification(n, 8, n_informative=5, n_classes=n_classes, random_state=seed)
    else:
        X, y = make_friedman1(n, 8, noise=1, random_state=seed)
    return (X * 8).round() / 8 if n_classes else (X * 64).round() / 64, y


def answers(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


@each_ensemble
def test_a_stage_is_the_ensemble_of_that_many_members(learner):
    X, y = penguins(learner)
    model, fewer = clone(learner).fit(X, y), clone(learner).set_params(n_estimators=3).fit(X, y)
    stages = list((model.staged_predict_proba if is_classifier(model) else model.staged_predict)(X))
    assert len(stages) == len(model.estimators_) == model.n_estimators_
    assert stages[2] == pytest.approx(answers(fewer, X))
    assert stages[-1] == pytest.approx(answers(pickle.loads(pickle.dumps(model)), X))
    assert (list(model.staged_predict(X))[-1] == model.predict(X)).all()
    assert len(model.set_params(n_estimators=2).fit(X, y).estimators_) == 2


@pytest.mark.parametrize("learner", [e for e in ENSEMBLES if hasattr(e, "n_jobs")], ids=str)
def test_a_seed_gives_the_same_model_on_any_number_of_threads(learner):
    X, y = penguins(learner)
    X, y = pd.concat([X] * 30), pd.concat([y] * 30)
    X["noise"] = np.random.default_rng(0).random(len(X))
    y = y.sample(frac=1, random_state=0)
    few = clone(learner).set_params(n_estimators=2 if getattr(learner, "estimator", None) else 14)
    one, *others = (answers(few.set_params(n_jobs=n).fit(X, y), X) for n in (None, 2, 3, -1))
    assert all((one == other).all() for other in others)


def test_large_nodes_and_batches_are_shared_among_threads_with_the_same_result():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 12, (70_000, 64)).astype(float)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=len(X))
    ours = tc.GradientBoostingRegressor(n_estimators=8, min_samples_leaf=20)
    one, *others = (ours.set_params(n_jobs=n).fit(X, y).predict(X) for n in (None, 2, 3))
    assert all((one == other).all() for other in others)
    peer = lightgbm.LGBMRegressor(n_estimators=8, n_jobs=1, verbose=-1).fit(X, y)
    assert one == pytest.approx(peer.booster_.predict(X), abs=1e-4)


@pytest.mark.parametrize("learner", ENSEMBLES[:5], ids=str)
def test_bagging_averages_its_members_and_scores_each_row_without_those_that_saw_it(learner):
    X, y = penguins(learner)
    weights = np.arange(len(y)) % 7 > 0
    model = clone(learner).set_params(oob_score=True).fit(X, y, weights)
    each = np.array([answers(member, X) for member in model.estimators_])
    assert answers(model, X) == pytest.approx(each.mean(axis=0))
    unseen = np.array([~np.isin(range(len(y)), bag) for bag in model.estimators_samples_]) & weights
    for n in (1, 5, 12):
        judged = unseen[:n].any(axis=0)
        means = np.array([each[:n][unseen[:n, i], i].mean(axis=0) for i in judged.nonzero()[0]])
        if is_classifier(model):
            score = (model.classes_[means.argmax(axis=1)] == y[judged]).mean()
        else:
            score = r2_score(y[judged], means)
        assert model.oob_curve_[n - 1] == pytest.approx(score)
    kept = model.oob_decision_function_ if is_classifier(model) else model.oob_prediction_
    assert kept[judged] == pytest.approx(means) and np.isnan(kept[~judged]).all()
    assert model.oob_score_ == model.oob_curve_[-1]


def test_a_bagged_tree_is_cart_on_its_bag():
    X, y = tc.datasets.load_xy("credit_g")
    model = tc.BaggingClassifier(tc.CARTClassifier(max_leaf_nodes=30), 30, random_state=0).fit(X, y)
    for member, bag in list(zip(model.estimators_, model.estimators_samples_, strict=True))[::7]:
        alone = clone(member).fit(X, y, np.bincount(bag, minlength=len(y)))
        assert member.to_dict() == alone.to_dict() and "<svg" in tc.draw(member).svg
    assert np.mean([len(set(bag)) for bag in model.estimators_samples_]) == pytest.approx(
        632, abs=8
    )
    halves = tc.BaggingClassifier(bootstrap=False, max_samples=0.5).fit(X, y).estimators_samples_
    assert {(len(bag), len(set(bag))) for bag in halves} == {(500, 500)}


def test_every_attribute_is_as_likely_to_be_drawn():
    X, y = simulated(2, 60)
    forest = tc.RandomForestClassifier(4000, max_features=1, max_depth=1, random_state=0).fit(X, y)
    roots = np.bincount([tree.tree_.feature[0] for tree in forest.estimators_])
    assert roots == pytest.approx([500] * 8, abs=70)


@pytest.mark.parametrize(
    ("name", "n_classes", "settings"),
    [
        ("BaggingClassifier", 3, {"n_estimators": 20}),
        ("BaggingRegressor", 0, {"n_estimators": 20}),
        ("RandomForestClassifier", 3, {"n_estimators": 40}),
        ("RandomForestClassifier", 2, {"n_estimators": 40, "criterion": "entropy"}),
        ("RandomForestRegressor", 0, {"n_estimators": 40, "max_features": 2}),
        ("RandomForestRegressor", 0, {"n_estimators": 20}),
        ("AdaBoostRegressor", 0, {}),
    ],
)
def test_the_score_over_several_seeds_is_scikit_learns(name, n_classes, settings):
    X, y = simulated(n_classes, 5000)
    X = X[:, [5, 0, 1, 6, 2, 3, 7, 4]]  # CART gives a tie to the first column, useful or not
    ours, peer = (
        np.mean(
            [
                getattr(library, name)(random_state=seed, **settings)
                .fit(X[:800], y[:800])
                .score(X[800:], y[800:])
                for seed in range(5)
            ]
        )
        for library in (tc, theirs)
    )
    assert ours == pytest.approx(peer, abs=0.006)


@pytest.mark.parametrize(
    "member", [KNeighborsClassifier(), LogisticRegression(), Perceptron()], ids=str
)
def test_any_classifier_can_be_bagged_even_if_some_bags_lack_a_class(member):
    X, y = simulated(2, 200)
    y = np.array(["b", "c"])[y]
    y[0] = "a"
    model = tc.BaggingClassifier(member, random_state=0, n_jobs=2).fit(X, y)
    assert {len(each.classes_) for each in model.estimators_} == {2, 3}
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert model.score(X, y) > clone(member).fit(X, y).score(X, y) - 0.05


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("depth", "rate"), [(1, 1.0), (2, 0.5)])
@pytest.mark.parametrize("tree", [tc.CARTClassifier, DecisionTreeClassifier])
def test_samme_is_scikit_learns_round_by_round(n_classes, depth, rate, tree):
    (X, y), settings = simulated(n_classes), {"n_estimators": 30, "learning_rate": rate}
    weights = np.random.default_rng(0).uniform(1, 2, len(y))
    ours = tc.AdaBoostClassifier(tree(max_depth=depth), **settings).fit(X, y, weights)
    peer = theirs.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), **settings)
    assert ours.estimator_errors_ == pytest.approx(peer.fit(X, y, weights).estimator_errors_)
    assert ours.estimator_weights_ == pytest.approx(peer.estimator_weights_)
    assert np.array_equal(list(ours.staged_predict(X)), list(peer.staged_predict(X)))


def test_adaboost_survives_thousands_of_rounds_and_a_huge_learning_rate():
    X, y = tc.datasets.load_xy("iris")
    for settings in ({"n_estimators": 3000}, {"learning_rate": 500}):
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            model = tc.AdaBoostClassifier(**settings).fit(X, y)
        assert model.weights_.sum(axis=1) == pytest.approx(1)
        assert np.isfinite(model.predict_proba(X)).all()


def booster(n_classes, **settings):
    return (tc.GradientBoostingClassifier if n_classes else tc.GradientBoostingRegressor)(
        **settings
    )


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize(
    "penalties",
    [
        {"reg_lambda": 1.0, "gamma": 0.0, "min_child_weight": 1.0},
        {"reg_lambda": 12.0, "gamma": 3.0, "min_child_weight": 6.0},
    ],
    ids=str,
)
def test_second_order_boosting_predicts_as_xgboost_does(n_classes, gaps, penalties):
    (X, y), random = simulated(n_classes), np.random.default_rng(0)
    X[random.random(X.shape) < gaps], weights = np.nan, random.uniform(0.5, 2, len(y))
    shared = {"n_estimators": 15, "learning_rate": 0.3, "max_depth": 3, **penalties}
    ours = booster(n_classes, min_samples_leaf=1, **shared).fit(X, y, weights)
    peer = (xgboost.XGBClassifier if n_classes else xgboost.XGBRegressor)(n_jobs=1, **shared)
    start = np.tile(ours.baseline_, (len(y), 1))
    peer.fit(X, y, sample_weight=weights, base_margin=start)
    scores = ours.decision_function(X) if n_classes else ours.predict(X)
    assert scores == pytest.approx(peer.predict(X, output_margin=True, base_margin=start), abs=1e-4)


@pytest.mark.parametrize(
    ("n_classes", "loss"),
    [(0, "squared_error"), (0, "absolute_error"), (2, "log_loss"), (3, "log_loss")],
)
def test_first_order_boosting_predicts_as_scikit_learn_does(n_classes, loss):
    X, y = simulated(n_classes, 1201)
    shared = {"loss": loss, "n_estimators": 12, "max_depth": 2, "min_samples_leaf": 15}
    peer = theirs.GradientBoostingClassifier if n_classes else theirs.GradientBoostingRegressor
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours = booster(n_classes, order=1, **shared).fit(X, y, weights)
    assert answers(ours, X) == pytest.approx(answers(peer(**shared).fit(X, y, weights), X))


@pytest.mark.parametrize("n_classes", [0, 2])
def test_the_defaults_predict_new_rows_as_scikit_learns_histogram_booster_does(n_classes):
    X, y = simulated(n_classes, 3000)
    kind = "Classifier" if n_classes else "Regressor"
    weights = np.random.default_rng(0).uniform(0.5, 2, 2000)
    peer = getattr(theirs, f"HistGradientBoosting{kind}")(max_iter=10).fit(
        X[:2000], y[:2000], weights
    )
    ours = booster(n_classes, n_estimators=10).fit(X[:2000], y[:2000], weights)
    assert answers(ours, X[:2000]) == pytest.approx(answers(peer, X[:2000]), abs=1e-5)
    assert np.isclose(answers(ours, X[2000:]), answers(peer, X[2000:]), atol=1e-5).mean() > 0.9


def test_the_defaults_on_adult_match_the_libraries():
    (X, y), (new, truth) = map(tc.datasets.load_xy, ("adult_train", "adult_test"))
    boosted = tc.GradientBoostingClassifier().fit(X, y)
    forest = tc.RandomForestClassifier(random_state=0).fit(X, y)
    assert roc_auc_score(truth, boosted.predict_proba(new)[:, 1]) >= 0.926
    assert roc_auc_score(truth, forest.predict_proba(new)[:, 1]) >= 0.9003
    kinds = {name: X[name].astype("category").dtype for name in X.select_dtypes(exclude="number")}
    peer = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(X.astype(kinds), y)
    assert boosted.score(new, truth) == pytest.approx(
        peer.score(new.astype(kinds), truth), abs=0.003
    )


def messy(n=2500):
    """Gaps that matter, and more categories and values than there are bins."""
    random = np.random.default_rng(0)
    town, size = random.zipf(1.2, n) % 700, random.normal(size=n)
    X = pd.DataFrame(
        {"town": town.astype(str), "size": size, "kind": random.choice(list("abc"), n)}
    )
    X = X.mask(random.random(X.shape) < 0.1)
    return X, (town % 2 + size + 2 * X["size"].isna() + random.normal(size=n) > 1).to_numpy()


@pytest.mark.parametrize(
    "settings", [{}, {"subsample": 0.3}, {"order": 1, "max_features": 1}], ids=str
)
def test_early_stopping_keeps_the_best_round_by_the_loss_that_predict_would_give(
    settings, monkeypatch
):
    from treecourse.ensembles import gradient_boosting

    (X, y), held = messy(), np.arange(2500) % 4 == 0
    monkeypatch.setattr(gradient_boosting, "hold_out", lambda *_: held)
    model = booster(2, n_estimators=500, n_iter_no_change=7, random_state=0, **settings).fit(X, y)
    losses = [log_loss(y[held], p) for p in model.staged_predict_proba(X[held])]
    assert model.validation_losses_[:-7] == pytest.approx(losses)
    assert model.validation_losses_.argmin() + 1 == model.n_estimators_ < 400
    seen = model.estimators_[0, 0].tree_.weight[0]
    assert seen == round(settings.get("subsample", 1) * (~held).sum())


def test_the_held_out_rows_have_their_share_of_each_class():
    X, y = np.arange(201.0)[:, None], np.repeat(["a", "b", "c"], [150, 50, 1])
    model = booster(3, n_iter_no_change=2, validation_fraction=0.2).fit(X, y)
    shares = np.exp(model.baseline_) / np.exp(model.baseline_).sum()
    assert shares * 161 == pytest.approx([120, 40, 1])


def test_a_boosted_score_is_the_baseline_plus_its_trees():
    X, y = penguins(ENSEMBLES[0])
    model = booster(3, n_estimators=5).fit(X, y)
    trees = np.array([[tree.predict(X) for tree in own] for own in model.estimators_])
    assert model.decision_function(X) == pytest.approx(model.baseline_ + trees.sum(axis=0).T)
    assert "nan" not in tc.draw(model.estimators_[4, 2]).svg.replace("dominant", "")


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_units_of_the_target_change_nothing(scale):
    X, y = simulated(0, 300)
    for learner in (booster(0, n_estimators=5), tc.AdaBoostRegressor(**SMALL)):
        plain = clone(learner).fit(X, y).predict(X)
        assert learner.fit(X, y * scale).predict(X) / scale == pytest.approx(plain)


@pytest.mark.parametrize(
    ("learner", "name", "value"),
    [
        (tc.BaggingClassifier, "estimator", tc.CARTClassifier),
        (tc.BaggingClassifier, "estimator", tc.CARTRegressor()),
        (tc.BaggingClassifier, "max_samples", 3),
        (tc.RandomForestClassifier, "n_estimators", 0),
        (tc.RandomForestClassifier, "n_estimators", 10**9),
        (tc.RandomForestClassifier, "n_jobs", 0),
        (tc.GradientBoostingRegressor, "n_jobs", 0),
        (tc.RandomForestClassifier, "max_features", "auto"),
        (tc.RandomForestRegressor, "criterion", "gini"),
        (tc.AdaBoostClassifier, "variant", "M1"),
        (tc.AdaBoostRegressor, "loss", "huber"),
        (tc.AdaBoostRegressor, "learning_rate", 0),
        (tc.GradientBoostingClassifier, "loss", "squared_error"),
        (tc.GradientBoostingClassifier, "order", 3),
        (tc.GradientBoostingClassifier, "subsample", 1.5),
        (tc.GradientBoostingRegressor, "max_bins", 256),
        (tc.GradientBoostingRegressor, "gamma", -1),
        (tc.GradientBoostingRegressor, "min_samples_leaf", 0),
    ],
)
def test_a_bad_parameter_is_named(learner, name, value):
    with pytest.raises(ValueError, match=name):
        learner(**{name: value}).fit({"a": ["x", "y"]}, [0, 1])


class Terminal(io.StringIO):
    def isatty(self):
        return True


@each_ensemble
def test_only_a_long_fit_shows_its_progress(learner, monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    for quiet in (1000, 0):
        monkeypatch.setattr(ensemble, "QUIET_SECONDS", quiet)
        monkeypatch.setattr(sys, "stderr", screen := Terminal())
        clone(learner).fit(*penguins(learner))
        assert ("/12" in screen.getvalue()) == (quiet == 0)


def test_an_interrupt_ends_a_fit_of_hours_and_leaves_no_work_running():
    code = """
import os, signal, threading, numpy as np, treecourse as tc
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
X, y = np.random.default_rng(0).random((30_000, 10)), np.arange(30_000) % 2
for model in (
    tc.RandomForestClassifier(), tc.RandomForestClassifier(n_jobs=2), tc.AdaBoostClassifier(),
    tc.GradientBoostingClassifier(), tc.GradientBoostingClassifier(n_jobs=2),
    tc.BaggingClassifier(tc.C45Classifier(max_depth=4)),
):
    model.set_params(n_estimators=1).fit(X, y).set_params(n_estimators=100_000)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        model.fit(X, y)
    except KeyboardInterrupt:
        print(hasattr(model, "columns_"))
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)
    assert said.split() == ["False"] * 6


def test_an_interrupt_at_any_moment_of_a_trees_fit_is_a_keyboard_interrupt():
    code = """
import signal, treecourse as tc
signal.signal(signal.SIGALRM, signal.default_int_handler)
X, y = tc.datasets.load_xy("credit_g")
for model in (tc.CHAIDClassifier(), tc.OneRClassifier(), tc.C45Classifier(), tc.CARTClassifier()):
    model.fit(X, y)
    for attempt in range(40):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.005 + attempt / 5000)
            for _ in range(200):
                model.fit(X, y)
        except KeyboardInterrupt:
            print("interrupted")
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=300)
    assert said.count("interrupted") > 150  # Python drops one that lands in a finalizer


def test_each_stage_of_raw_scores_is_that_of_a_model_with_so_many_rounds():
    X, y = tc.datasets.load_xy("penguins")
    stages = tc.GradientBoostingClassifier(n_estimators=3).fit(X, y).staged_decision_function(X)
    for n, stage in zip((1, 2, 3), stages, strict=True):
        shorter = tc.GradientBoostingClassifier(n_estimators=n).fit(X, y)
        assert np.allclose(stage, shorter.decision_function(X))
