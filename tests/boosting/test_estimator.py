"""The estimators as scikit-learn classifiers."""

import _thread
import pickle
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM
from samme_math.datasets import gaussians, load_uci

each_algorithm = pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
X, y = load_iris(return_X_y=True)
STAGED = ["votes", "predict", "decision_function", "predict_proba", "predict_log_proba"]


@each_algorithm
def test_scikit_learn_checks(algorithm):
    check_estimator(algorithm(15), on_skip=None)
    check_dataframe_column_names_consistency(algorithm.__name__, algorithm(5))


@each_algorithm
def test_pipeline_search_one_vs_rest_and_pickle(algorithm):
    pipeline = make_pipeline(StandardScaler(), OneVsRestClassifier(algorithm(10)))
    search = GridSearchCV(pipeline, {"onevsrestclassifier__estimator__max_leaf_nodes": np.array([2, 3])}, cv=3).fit(
        X, y
    )
    assert search.best_score_ > 0.9
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))


@each_algorithm
@pytest.mark.parametrize("estimator", [None, DecisionTreeClassifier(max_depth=2, random_state=0)])
def test_each_stage_is_the_shorter_model(algorithm, estimator):
    names = np.array(["b", "c", "a"])[y]
    models = [algorithm(m, 3, temperature=2, estimator=estimator).fit(X, names) for m in range(1, 6)]
    for method in STAGED:
        assert_array_equal(list(getattr(models[-1], f"staged_{method}")(X)), [getattr(m, method)(X) for m in models])
    assert list(models[-1].staged_score(X, names, X[:, 0])) == [m.score(X, names, X[:, 0]) for m in models]
    assert_array_equal(models[0].estimators_[0].predict(X), models[0].predict(X))


@each_algorithm
def test_tied_votes_go_to_the_first_class_in_every_method(algorithm):
    model = algorithm(3, 2, temperature=1).fit([[0], [1], [2], [3]], [0, 1, 2, 0])
    model.estimator_weights_ = np.array([0.1, 0.2, 0.3])
    grid = np.arange(4)[:, None]
    for method in model.decision_function, model.predict_proba:
        assert_array_equal(method(grid).argmax(axis=1), model.predict(grid))


def test_predictions_read_the_steps_as_they_are_now():
    model = SAMME(10).fit(X, y)
    before = model.votes(X)
    model.estimator_weights_ *= 2
    assert_allclose(model.votes(X), 2 * before)


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_the_default_trees_leave_something_to_boost(load):
    assert len(SAMME().fit(*load(return_X_y=True)).estimators_) == 100


@pytest.mark.parametrize("name", ["segmentation", "vowel"])
def test_the_defaults_beat_scikit_learns(name, uci_folder):
    X, y, X_test, y_test = load_uci(name, uci_folder)
    assert SAMME().fit(X, y).score(X_test, y_test) > AdaBoostClassifier(random_state=0).fit(X, y).score(X_test, y_test)


def test_a_pipeline_as_the_learner_hands_the_weights_to_its_last_step():
    learner = make_pipeline(StandardScaler(), LogisticRegression())
    inside = SAMME(3, estimator=learner).fit(X, y)
    outside = SAMME(3, estimator=LogisticRegression()).fit(StandardScaler().fit_transform(X), y)
    assert_allclose(inside.estimator_errors_, outside.estimator_errors_)


def test_random_state_seeds_the_learners():
    def steps(seed):
        return list(
            SAMME(5, estimator=ExtraTreeClassifier(max_depth=2), random_state=seed).fit(X, y).estimator_weights_
        )

    assert steps(0) == steps(0) != steps(1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_estimators", value) for value in (0, 2.5, "10", None, True, DecisionTreeClassifier())],
        *[("max_leaf_nodes", value) for value in (1, None, "big", 4.0)],
        *[("learning_rate", value) for value in (0, -1, np.nan, np.inf, 1e300, "1")],
        *[("temperature", value) for value in (0, -1, np.nan, np.inf, None, "hot", np.ones(2))],
        *[("max_bins", value) for value in (1, 0, 2.5)],
        *[("random_state", value) for value in (-1, "seed")],
        *[("estimator", value) for value in (SVC, "tree", DecisionTreeRegressor(), KNeighborsClassifier(), SVC())],
        *[("class_weight", value) for value in ("even", {0: -1}, {0: np.nan}, [1, 2, 3])],
        ("verbose", "yes"),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"'{name}' parameter of SAMMER must"):
        SAMMER(**{name: value}).fit(X, y)


@pytest.mark.parametrize("method", [*STAGED, *(f"staged_{name}" for name in [*STAGED, "answers"])])
def test_every_method_checks_its_input_when_called(method):
    with pytest.raises(NotFittedError):
        getattr(SAMME(), method)(X)
    with pytest.raises(ValueError, match="3 features"):
        getattr(SAMME(2).fit(X, y), method)(X[:, :3])


def test_row_weights_names_a_bad_round_or_label():
    model = SAMME(3).fit(X, y)
    with pytest.raises(ValueError, match="from 0 to 3"):
        model.row_weights(X, y, after=4)
    with pytest.raises(ValueError, match="row 100"):
        model.row_weights(X, y + 1)


def test_a_failed_fit_keeps_the_earlier_model():
    model = SAMME(5).fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="guessing"):
        model.fit([[0], [0]], ["p", "q"])
    assert_array_equal(model.predict_proba(X), before)
    assert_array_equal(model.classes_, [0, 1, 2])


def test_ctrl_c_stops_a_long_fit_and_leaves_no_model():
    model = SAMME(10**9, 8)
    SAMME(1).fit(X, y)  # compile first
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        model.fit(*gaussians(20_000))
    assert vars(model) == model.get_params()


def test_the_progress_bar_is_optional(capsys):
    SAMME(7).fit(X, y)
    assert capsys.readouterr() == ("", "")
    SAMME(7, verbose=True).fit(X, y)
    assert "7/7" in capsys.readouterr().err


def test_numpy_scalars_as_parameters():
    narrow = SAMME(np.int8(5), np.int8(3), np.float32(0.5), max_bins=np.uint8(255)).fit(X, y)
    assert_array_equal(narrow.predict_proba(X), SAMME(5, 3, 0.5, max_bins=255).fit(X, y).predict_proba(X))
