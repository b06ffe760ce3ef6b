"""Inputs on which AdaBoost implementations go wrong: each with its exact answer, and then its whole kind."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM
from samme_math.datasets import gaussians

pytestmark = pytest.mark.filterwarnings("error")
each_algorithm = pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
IRIS = load_iris(return_X_y=True)


def column(values):
    return np.array(values, dtype=float)[:, None]


def tables_with_ties(n_tables=15):
    for seed in range(n_tables):
        random = np.random.default_rng(seed)
        n, K = random.integers(12, 90), random.integers(2, 5)
        X = random.integers(6, size=(n, random.integers(1, 4))).astype(float)
        yield random, X, np.where(random.random(n) < 0.7, X[:, 0] % K, random.integers(K, size=n)).astype(int)


def assert_same_model(one, other, X):
    assert_array_equal(one.classes_, other.classes_)
    assert_allclose(one.estimator_weights_, other.estimator_weights_, atol=1e-9)
    assert_array_equal(one.predict(X), other.predict(X))
    assert_allclose(one.predict_proba(X), other.predict_proba(X), atol=1e-8)


def test_three_stumps_by_hand():
    model = SAMME(3, 2, temperature=1).fit(column(range(6)), [0, 0, 1, 1, 2, 2])
    assert_allclose(model.estimator_errors_, [1 / 3, 1 / 6, 1 / 15])
    assert_allclose(model.estimator_weights_, np.log([4, 10, 28]))
    assert_allclose(model.predict_proba([[0]]), np.array([[40, 28, 1]]) / 69)


@pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostMM])
@pytest.mark.parametrize("counts", [(8, 1, 1), (3, 7), (5, 3, 2), (1, 2, 3, 4)])
def test_constant_rows_give_the_class_shares(algorithm, counts):
    model = algorithm(500, temperature=1).fit(np.ones((10, 2)), np.repeat(range(len(counts)), counts))
    assert_allclose(model.predict_proba([[1, 1]])[0], np.array(counts) / 10, atol=1e-9)
    assert model.stop_reason_ == "no better than guessing"


def test_ten_classes_can_be_confident():
    X, y = load_digits(return_X_y=True)
    assert np.median(SAMME(30).fit(X[:600], y[:600]).predict_proba(X[600:]).max(axis=1)) > 0.9


def test_a_perfect_learner_decides():
    X, y = column(range(5)), [0, 2, 1, 2, 2]
    model = SAMME(temperature=1, estimator=DecisionTreeClassifier(max_depth=2)).fit(X, y)
    *earlier, last = model.estimator_weights_
    assert earlier and model.stop_reason_ == "perfect learner" and model.estimator_errors_[-1] == 0
    assert last == pytest.approx(sum(earlier) + np.log(6 * 2))
    assert_array_equal(model.predict(X), y)


@each_algorithm
def test_a_perfect_learner_decides_everywhere(algorithm):
    n_late = 0
    for seed in range(40):
        X, y = gaussians(14, seed)
        model = algorithm(30, 5).fit(X, y)
        if model.stop_reason_ == "perfect learner":
            n_late += len(model.estimators_) > 1
            new, _ = gaussians(200, seed + 100)
            assert_array_equal(model.predict(new), model.estimators_[-1].predict(new))
            assert model.predict_proba(new).min() > 1e-9 and model.predict_proba(X)[range(14), y].min() > 0.5
    assert n_late


@pytest.mark.parametrize(("heavy", "light"), [(1, 1e-30), (1, 1e-300), (1, 1e-320), (1e300, 1e-300)])
def test_weights_have_no_floor(heavy, light):
    model = SAMME(3, 2, temperature=1).fit(column(range(4)), [0, 0, 1, 0], [heavy, heavy, heavy, light])
    assert model.estimator_weights_[0] == pytest.approx(np.log(3) + np.log(heavy) - np.log(light))  # 70.18 at 1e-30
    assert len(model.estimators_) == 3 and model.estimator_errors_.min() > 0


@pytest.mark.parametrize(
    "values", [1.7e9 + np.arange(5), 1 + 9e-8 * np.arange(5), 1e39 * np.arange(5), 5e-324 * np.arange(5)]
)
def test_close_and_huge_values_stay_apart(values):
    assert_array_equal(SAMME().fit(column(values), [0, 0, 0, 1, 1]).predict(column(values)), [0, 0, 0, 1, 1])


@each_algorithm
@pytest.mark.parametrize("increasing", [np.exp, lambda x: 1 + x * 2.0**-52, lambda x: (x - 2.5) * 7e307])
def test_only_the_order_of_a_feature_matters(algorithm, increasing):
    for _, X, y in tables_with_ties(5):
        plain, mapped = (algorithm(10, temperature=1).fit(table, y) for table in (X, increasing(X)))
        assert_array_equal(list(plain.staged_answers(X)), list(mapped.staged_answers(increasing(X))))


def test_rounding_breaks_no_tie():
    X, y, counts = column(range(6)), np.array([0, 0, 1, 2, 2, 1]), [1, 2, 3, 3, 2, 3]
    assert_same_model(SAMME(5, 2).fit(X, y, counts), SAMME(5, 2).fit(X.repeat(counts, axis=0), y.repeat(counts)), X)


@each_algorithm
@pytest.mark.parametrize("max_bins", [None, 3])
def test_weights_are_repeated_rows_in_any_order_and_at_any_scale(algorithm, max_bins):
    for random, X, y in tables_with_ties():
        counts = random.integers(4, size=len(y))
        rows = random.permutation(np.arange(len(y)).repeat(counts))
        weighted = algorithm(12, max_bins=max_bins).fit(X, y, counts * 10.0 ** random.integers(-300, 300))
        assert_same_model(weighted, algorithm(12, max_bins=max_bins).fit(X[rows], y[rows]), X)


def test_samme_r_is_the_same_to_the_bit_in_any_row_order():
    X, y = gaussians(300, n_classes=6)
    X, weights = X.round(1), np.random.default_rng(0).random(300)
    orders = [np.random.default_rng(seed).permutation(300) for seed in (1, 2)]
    one, other = (SAMMER(200, 32).fit(X[rows], y[rows], weights[rows]) for rows in orders)
    assert_array_equal(one.predict_log_proba(X), other.predict_log_proba(X))


def test_a_row_of_weight_zero_is_not_there():
    X, y, weights = column(range(6)), [0, 0, 1, 0, 1, 2], [1, 1, 1, 1, 1, 0]
    model = SAMME(5, 2).fit(X, y, weights)
    assert model.estimator_weights_[0] == pytest.approx(np.log(4))
    assert_same_model(model, SAMME(5, 2).fit(X[:5], y[:5]), X)
    assert_allclose(model.row_weights(X, y, weights), [*model.row_weights(X[:5], y[:5]), 0])


@each_algorithm
@pytest.mark.parametrize("weight", [1e308, 5e-324])
def test_equal_weights_of_any_size(algorithm, weight):
    X, y = column(range(6)), [0, 0, 1, 1, 2, 2]
    model = algorithm(5, 2).fit(X, y, [weight] * 6)
    assert_same_model(model, algorithm(5, 2).fit(X, y), X)
    assert model.score(X, y, [weight] * 6) == model.score(X, y)


@each_algorithm
@pytest.mark.parametrize("K", [2, 3, 4, 5, 7, 10, 49])
def test_a_first_learner_that_guesses_is_refused(algorithm, K):
    grid = np.indices((K, K)).reshape(2, -1).T
    for X, y in [(grid, grid.sum(axis=1) % K), (np.zeros((K, 1)), np.arange(K))]:
        model = algorithm(max_leaf_nodes=2)
        with pytest.raises(ValueError, match=rf"error is {1 - 1 / K:.4g}.*\(K-1\)/K = {K - 1}/{K}"):
            model.fit(X, y)
        assert vars(model) == model.get_params()


def test_an_early_stop_trims_the_arrays_and_says_why():
    model = SAMME(50).fit(np.ones((10, 1)), [0] * 8 + [1, 2])
    assert len(model.estimators_) == len(model.estimator_errors_) == len(model.estimator_weights_) == 1
    assert model.stop_reason_ == "no better than guessing"
    assert SAMME(5).fit(*IRIS).stop_reason_ == "reached n_estimators"


@each_algorithm
@pytest.mark.parametrize(("y", "weights"), [([1, 1, 1], None), ([1, 1, 2], [1, 1, 0])])
def test_one_class_is_refused(algorithm, y, weights):
    with pytest.raises(ValueError, match="only one class"):
        algorithm().fit(column(range(3)), y, weights)


@each_algorithm
def test_missing_values_sort_last(algorithm):
    for _, X, y in tables_with_ties(5):
        holes = np.where(X == 5, np.nan, X)
        full, holed = (algorithm(10, temperature=1).fit(table, y) for table in (X, holes))
        assert_allclose(holed.votes(holes), full.votes(X))


def test_learning_rate_3_on_iris_stops_and_warns_that_the_loss_rose():
    with pytest.warns(ConvergenceWarning, match="loss rose") as caught:
        model = SAMME(max_leaf_nodes=2, learning_rate=3).fit(*IRIS)
    assert len(caught) == 1 and caught[0].filename == __file__
    assert model.stop_reason_ == "error underflow" and model.estimator_errors_.min() > 0
    assert model.estimator_weights_[-1] / model.estimator_weights_[-2] == pytest.approx(2, rel=0.02)


@each_algorithm
@pytest.mark.parametrize("rate", [1e-12, 1.5, 2, 3, 10, 1e6])
@pytest.mark.parametrize("K", [2, 3, 10])
def test_any_learning_rate_stays_finite(algorithm, rate, K):
    X, y = gaussians(100, n_classes=K)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = algorithm(40, 6, rate).fit(X, y)
    assert model.stop_reason_ != "perfect learner"
    for values in model.estimator_weights_, model.decision_function(X), model.predict_log_proba(X):
        assert np.isfinite(values).all()


@pytest.mark.parametrize("estimator", [SVC(), LogisticRegression(max_iter=1000)])
def test_a_regularised_learner_gets_weights_that_sum_to_the_number_of_rows(estimator):
    X, y = IRIS
    first = SAMME(2, temperature=1, estimator=estimator).fit(X, y).estimators_[0]
    assert_allclose(first.decision_function(X), estimator.fit(X, y).decision_function(X))


@each_algorithm
def test_5000_rounds_of_deep_trees_stay_finite(algorithm):
    X, y = gaussians(80, spacing=1)
    with np.errstate(all="raise"):
        model = algorithm(5000, 10, temperature=1).fit(X, y)
    assert len(model.estimators_) == 5000
    assert np.isfinite(model.predict_log_proba(X)).all() and np.isfinite(model.row_weights(X, y, log=True)).all()
    assert model.score(X, y) == 1
