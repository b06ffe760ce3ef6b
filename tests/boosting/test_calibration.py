import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.tree import ExtraTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM
from samme_math.boosting.sample import Sample
from samme_math.datasets import gaussians, load_uci, nested_spheres, waveform

pytestmark = pytest.mark.filterwarnings("error")
each_algorithm = pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])


def assert_near_the_best_temperature(model, X, y):
    votes = model.votes(X)
    best = min(-log_softmax(votes / T, axis=1)[range(len(y)), y].mean() for T in np.geomspace(0.1, 1e4, 120))
    assert log_loss(y, model.predict_proba(X)) <= best + max(best / 4, 0.02)


@each_algorithm
@pytest.mark.parametrize("generate", [waveform, nested_spheres, gaussians])
def test_log_loss_on_the_simulations(algorithm, generate):
    assert_near_the_best_temperature(algorithm().fit(*generate(300)), *generate(1000, seed=1))


@pytest.mark.parametrize("name", ["segmentation", "thyroid", "vowel"])
def test_log_loss_on_uci_sets(name, uci_folder):
    X, y, X_test, y_test = load_uci(name, uci_folder)
    assert_near_the_best_temperature(SAMME().fit(X, y), X_test, y_test)


@pytest.mark.parametrize("K", [2, 3, 10])
@pytest.mark.parametrize("n_rows", [100, 500])
def test_pure_noise_is_as_good_as_guessing(K, n_rows):
    random = np.random.default_rng([K, n_rows])
    X, y = random.normal(size=(3000, 4)), random.integers(K, size=3000)
    assert log_loss(y[n_rows:], SAMME().fit(X[:n_rows], y[:n_rows]).predict_proba(X[n_rows:])) < 1.05 * np.log(K)


def test_a_few_much_repeated_rows_give_their_frequencies():
    X, y = np.repeat([[0], [0], [1], [1]], [90, 10, 10, 90], axis=0), np.repeat([0, 1, 0, 1], [90, 10, 10, 90])
    assert_allclose(SAMME().fit(X, y).predict_proba([[0], [1]]), [[0.9, 0.1], [0.1, 0.9]], atol=1e-6)


@each_algorithm
@pytest.mark.parametrize("estimator", [None, ExtraTreeClassifier(max_depth=3)])
def test_temperature_leaves_the_run_alone(algorithm, estimator):
    X, y = gaussians(200)
    paper, *others = (
        algorithm(8, temperature=T, estimator=estimator, random_state=0).fit(X, y) for T in (1, 7, "auto")
    )
    for model in others:
        assert_array_equal(model.estimator_errors_, paper.estimator_errors_)
        assert_array_equal(model.estimator_weights_, paper.estimator_weights_)
        assert_array_equal(model.votes(X), paper.votes(X))
        assert_allclose(model.predict_proba(X), softmax((paper.votes(X) + model.offsets_) / model.temperature_, axis=1))
    assert others[0].temperature_ == 7
    assert_array_equal(others[0].decision_function(X), paper.decision_function(X))
    assert_array_equal(others[0].predict(X), paper.predict(X))


def test_a_given_temperature_fits_nothing_more(monkeypatch):
    fits, fit = [], LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", lambda *args, **named: fits.append(1) or fit(*args, **named))
    SAMME(1, temperature=1, estimator=LogisticRegression()).fit(*gaussians(300))
    assert len(fits) == 1
    SAMME(1, estimator=LogisticRegression()).fit(*gaussians(300))
    assert len(fits) == 3


@each_algorithm
@pytest.mark.parametrize("counts", [(1, 1), (1, 1, 1), (2, 1), (30, 1), (20, 20, 1), (1,) * 20, (2,) * 20])
def test_tiny_data_and_classes_of_one_row(algorithm, counts):
    y = np.repeat(range(len(counts)), counts)
    X = np.arange(len(y))[:, None]
    model = algorithm(20).fit(X, y)
    probabilities = model.predict_proba(X)
    assert 0 < model.temperature_ < np.inf and probabilities.min() > 0
    assert_array_equal(probabilities.argmax(axis=1), model.predict(X))


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_copies_together_and_leave_every_class_in(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(4, size=(80, 4)).astype(float), random.integers(5, size=80)
    sample = Sample(np.where(X == 3, np.nan, X), y, np.zeros(80), 5)
    assert_array_equal(sample.ranks, np.unique(X, axis=0, return_inverse=True)[1].ravel())
    assert np.sum(sample.folds(), axis=0).max() == 1
    for held_out in sample.folds():
        assert not set(sample.ranks[held_out]) & set(sample.ranks[~held_out])
        assert set(y[~held_out]) == set(y)


def rare_class(n_rows, seed, signal):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 6))
    return X, random.random(n_rows) < (expit(1.5 * X[:, 0] + X[:, 1] - 4) if signal else 0.05)


@each_algorithm
@pytest.mark.parametrize("leaves", ["auto", 30])
def test_noise_with_a_rare_class_gives_the_base_rate(algorithm, leaves):
    X_test, y_test = rare_class(4000, 99, signal=False)
    for seed in range(4):
        X, y = rare_class(1000, seed, signal=False)
        p = algorithm(max_leaf_nodes=leaves).fit(X, y).predict_proba(X_test)[:, 1]
        assert p.mean() == pytest.approx(y.mean(), rel=0.1)
        assert log_loss(y_test, p) < 1.01 * log_loss(y_test, np.full(4000, y.mean()))


@pytest.mark.parametrize("leaves", ["auto", 2, 50])
def test_a_rare_class_gets_its_share_and_more_weight_raises_its_recall(leaves):
    (X, y), (X_test, y_test) = rare_class(2000, 0, signal=True), rare_class(5000, 1, signal=True)
    plain = SAMME(max_leaf_nodes=leaves).fit(X, y)
    weighted = SAMME(max_leaf_nodes=leaves).fit(X, y, compute_sample_weight("balanced", y))
    assert plain.predict_proba(X_test)[:, 1].mean() == pytest.approx(y.mean(), rel=0.2)
    assert plain.predict(X_test)[y_test].mean() < 0.3 and weighted.predict(X_test)[y_test].mean() > 0.6


@each_algorithm
@pytest.mark.parametrize("estimator", [None, ExtraTreeClassifier(max_depth=3)])
@pytest.mark.parametrize("signal", [False, True])
def test_predict_agrees_with_the_probabilities_at_every_stage(algorithm, estimator, signal):
    X, y = rare_class(1200, 0, signal)
    y = np.where(X[:, 5] > 1.5, 2, y) if signal else y
    model = algorithm(25, estimator=estimator, random_state=0, class_weight={1: 4}).fit(X[:600], y[:600])
    stages = np.array(list(model.staged_predict_proba(X)))
    assert model.offsets_.any()
    assert_array_equal(stages[-1], model.predict_proba(X))
    assert_array_equal(stages[-1].argmax(axis=1), model.predict(X))
    assert_array_equal(stages.argmax(axis=2), list(model.staged_predict(X)))


@pytest.mark.parametrize("leaves", ["auto", 2, 16])
@pytest.mark.parametrize("generate", [waveform, nested_spheres, gaussians])
def test_a_stage_is_as_well_calibrated_as_a_model_that_ends_there(generate, leaves):
    (X, y), (X_test, y_test) = generate(600), generate(2000, seed=1)
    stages = list(SAMME(200, leaves).fit(X, y).staged_predict_proba(X_test))
    for m in 20, 50:
        assert log_loss(y_test, stages[m - 1]) < 1.05 * log_loss(
            y_test, SAMME(m, leaves).fit(X, y).predict_proba(X_test)
        )


def test_a_lookup_table_of_many_repeats_is_learnt():
    random = np.random.default_rng(0)
    cells, answers = random.integers(6, size=(1500, 2)), random.random((6, 6)) < 0.25
    y = answers[*cells.T]
    assert SAMME().fit(cells, y).score(cells, y) == 1
