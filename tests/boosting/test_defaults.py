"""What the defaults choose, and inputs on which they must be right or refuse."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import config_context
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from samme_math import SAMME, SAMMER, AdaBoostMM
from samme_math.boosting import batches
from samme_math.datasets import gaussians, nested_spheres

pytestmark = pytest.mark.filterwarnings("error")
IRIS = load_iris(return_X_y=True)


def test_the_trees_are_small_where_classes_overlap_and_large_where_the_boundary_is_intricate():
    assert SAMME().fit(*gaussians(2000)).max_leaf_nodes_ <= 8
    X = np.random.default_rng(0).random((3000, 2))
    assert SAMME().fit(X, (6 * X).astype(int).sum(axis=1) % 2).max_leaf_nodes_ >= 32


def test_a_size_that_can_only_guess_is_passed_over():
    X = np.indices((6, 6)).reshape(2, -1).T
    y = (X // 3).sum(axis=1) % 2
    assert SAMME().fit(X, y).score(X, y) == 1


def test_few_rows_are_boosted_no_worse_than_by_stumps():
    X, y = load_breast_cancer(return_X_y=True)
    scores = []
    for seed in range(20):
        seen, unseen = np.split(np.random.default_rng(seed).permutation(len(y)), [56])
        models = [SAMME(max_leaf_nodes=leaves).fit(X[seen], y[seen]) for leaves in ("auto", 2)]
        assert len(models[0].estimators_) == len(models[1].estimators_)
        scores.append([model.score(X[unseen], y[unseen]) for model in models])
    auto, stumps = np.mean(scores, axis=0)
    assert auto >= stumps - 0.002


def test_only_large_tables_with_automatic_leaves_are_binned():
    fits = [(2000, "auto"), (2001, "auto"), (2001, 8)]
    assert [SAMME(2, leaves).fit(*nested_spheres(n)).max_bins_ for n, leaves in fits] == [None, 255, None]


def test_a_column_that_is_blank_only_at_predict_goes_the_way_of_most_rows():
    random = np.random.default_rng(0)
    X = random.normal(size=(2000, 3))
    y = 2 * X[:, 0] + X[:, 1] + random.normal(size=2000) > 1.5
    model, blank = SAMME().fit(X, y), np.where([True, False, False], np.nan, X)
    assert model.predict(blank).mean() < y.mean() < 0.3
    stump = SAMME(1, 2).fit([[0], [1], [2]], [0, 1, 1], [5, 1, 1])
    assert stump.predict([[np.nan]]) == 0


@pytest.mark.parametrize("class_weight", ["balanced", {2: 5}, {0: 0.5, 1: 1, 2: 3, 7: 2}])
def test_class_weights_are_sample_weights(class_weight):
    X, y = (part[:125] for part in IRIS)
    weights = compute_sample_weight(class_weight, y)
    model, expected = SAMME(10, class_weight=class_weight).fit(X, y), SAMME(10).fit(X, y, weights)
    assert_allclose(model.predict_proba(X), expected.predict_proba(X))
    assert_allclose(model.row_weights(X, y), expected.row_weights(X, y, weights))


def test_a_class_weight_for_a_misspelt_label():
    with pytest.raises(ValueError, match="class_weight names '1'"):
        SAMME(class_weight={"1": 2}).fit(*IRIS)


def test_changes_to_the_learners_are_honoured_or_refused():
    X, y = IRIS
    model = SAMME(10).fit(X, y)
    third = list(model.staged_predict_proba(X))[2]
    model.estimators_ = model.estimators_[:3]
    for method in (
        model.predict,
        model.staged_votes,
        lambda X: model.row_weights(X, y),
        lambda _: model.feature_importances_,
    ):
        with pytest.raises(ValueError, match="3 estimators_ and 10 estimator_weights_"):
            method(X)
    model.estimator_weights_ = model.estimator_weights_[:3]
    assert_array_equal(model.predict_proba(X), third)
    model.estimators_[1:] = [model.estimators_[0]] * 2
    assert_array_equal(model.votes(X).argmax(axis=1), model.estimators_[0].predict(X))
    model.estimators_[1] = SAMME(1).fit(X, y + 1).estimators_[0]
    with pytest.raises(ValueError, match="not fitted to this model's"):
        model.predict(X)


def test_too_many_labels_are_refused_before_any_work():
    X = np.zeros((20_000, 50))
    with pytest.raises(ValueError, match="20,000 different labels"):
        SAMME().fit(X, np.arange(20_000))
    with pytest.raises(ValueError, match="AdaBoostMM.*1,000 classes"):
        AdaBoostMM().fit(X, np.arange(20_000) % 1000)


def test_a_sparse_table_past_the_dense_limit_is_predicted_in_little_memory():
    X = sparse.random_array((20_000, 20_000), density=0.001, format="csr", rng=0)
    X = sparse.hstack([np.arange(20_000)[:, None] % 2, X[:, 1:]], format="csr")
    y = np.arange(20_000) % 2
    model = SAMME(3, 2, temperature=1).fit(X[:20], y[:20])
    tracemalloc.start()
    predicted, (staged,) = model.predict(X), model.staged_predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal([predicted, staged], [y, y])
    assert peak < 500e6


@pytest.mark.parametrize("model", [SAMME(5), SAMMER(5), SAMME(3, estimator=LogisticRegression(max_iter=500))])
def test_batches_give_the_answers_of_the_whole(model, monkeypatch):
    X, y = IRIS
    model.fit(X, y)

    def answers(table):
        return [*model.staged_predict_proba(table), model.votes(table)], [
            *model.staged_score(table, y),
            model.score(table, y),
        ]

    whole = answers(X)
    monkeypatch.setattr(batches, "CELLS_A_BATCH", 200)
    for table in X, sparse.coo_array(X):
        np.testing.assert_equal(answers(table), whole)


def test_a_pipeline_as_the_learner_under_metadata_routing():
    model = SAMME(3, estimator=make_pipeline(StandardScaler(), LogisticRegression()))
    expected = model.fit(*IRIS).estimator_errors_
    with config_context(enable_metadata_routing=True):
        assert_array_equal(model.fit(*IRIS).estimator_errors_, expected)
