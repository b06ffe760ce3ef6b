"""Pickles of every stored format open with the same answers."""

import pickle
import pickletools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM
from samme_math.datasets import gaussians

FORMAT_1 = Path(__file__).parent / "format_1"


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def assert_same(found, expected):
    if np.asarray(expected).dtype.kind == "f":
        assert_allclose(found, expected, rtol=1e-12, atol=1e-12)  # processors differ in the last digit of exp
    else:
        assert_array_equal(found, expected)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", ["SAMME", "SAMMER", "AdaBoostM1", "AdaBoostMM", "binned", "clones", "soft-clones"])
def test_format_1_opens_with_the_same_answers_and_is_saved_again(name):
    record = pickle.loads((FORMAT_1 / f"{name}.pickle").read_bytes())
    for model in record["model"], again(record["model"]):
        for method, expected in record["answers"].items():
            assert_same(list(getattr(model, method)(record["X"])), expected)
        for method, expected in record["learners"].items():
            assert_same([getattr(learner, method)(record["X"]) for learner in model.estimators_], expected)
        if record["importances"] is not None:
            assert_same(model.feature_importances_, record["importances"])
        assert clone(model).fit(*gaussians(60)).n_features_in_ == 2


def test_format_1_keeps_the_names_of_columns():
    record = pickle.loads((FORMAT_1 / "named.pickle").read_bytes())
    model, frame = record["model"], pd.DataFrame(record["X"], columns=["a", "b", "c"])
    assert_same(model.predict_proba(frame), record["answers"]["predict_proba"])
    with pytest.raises(ValueError, match="same order"):
        model.estimators_[0].predict(frame[["c", "b", "a"]])


def test_an_unfitted_model_of_format_1_can_be_fitted():
    assert len(pickle.loads((FORMAT_1 / "unfitted.pickle").read_bytes()).fit(*gaussians(60)).estimators_) == 7


@pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
@pytest.mark.parametrize("estimator", [None, GaussianNB()])
def test_a_pickle_names_only_the_estimator_and_keeps_every_answer(algorithm, estimator):
    X, y = gaussians(200)
    frame = pd.DataFrame(
        {"x": X[:, 0], "side": np.where(X[:, 1] > 0, "up", "down"), "day": pd.date_range("2020", periods=200)}
    )
    model = algorithm(12, estimator=estimator, class_weight={0: 3}).fit(frame, y)
    names = {word for _, word, _ in pickletools.genops(pickle.dumps(model)) if "samme_math" in str(word)}
    assert names == {"samme_math.boosting.algorithms"}
    assert_array_equal(list(again(model).staged_predict_proba(frame)), list(model.staged_predict_proba(frame)))
    assert_array_equal(again(model).row_weights(frame, y), model.row_weights(frame, y))
    if estimator is None:
        tree = model.estimators_[3]
        assert str(again(tree)) == str(again(model).estimators_[3]) == str(tree)
        assert_array_equal(again(tree).predict_proba(frame), tree.predict_proba(frame))


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="format 3.*Upgrade"):
        SAMME().__setstate__(SAMME().__getstate__() | {"format": 3})


def test_a_leaf_that_votes_for_one_of_many_classes_stores_that_class():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(1500, 3)), np.arange(1500) % 300
    model = SAMME(10, 200, temperature=1).fit(X, y)
    assert len(pickle.dumps(model)) < 50 * 10 * 200
    tree = again(model).estimators_[0]
    assert_array_equal(tree.predict_proba(X), np.eye(300)[tree.predict(X)])
