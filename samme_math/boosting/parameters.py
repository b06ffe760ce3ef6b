"""Checks of an estimator's parameters. Each message says what is allowed."""

from collections.abc import Mapping
from inspect import Parameter, signature
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline

MAX_LEARNING_RATE = 1_000_000


def _whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _positive(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < inf


def _weighs_classes(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(map(_positive, value.values()))
    return value is None or (isinstance(value, str) and value == "balanced")


def is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def has_tags(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)


ALLOWED = {
    "n_estimators": ("a whole number, at least 1", lambda v: _whole(v, 1)),
    "max_leaf_nodes": ('"auto" or a whole number, at least 2', lambda v: is_auto(v) or _whole(v, 2)),
    "learning_rate": (
        f"a positive number, at most {MAX_LEARNING_RATE:,}",
        lambda v: _positive(v) and v <= MAX_LEARNING_RATE,
    ),
    "temperature": ('"auto" or a positive, finite number', lambda v: is_auto(v) or _positive(v)),
    "max_bins": ('"auto", None or a whole number, at least 2', lambda v: is_auto(v) or v is None or _whole(v, 2)),
    "random_state": (
        "None, a whole number from 0 to 2**32 - 1, or a numpy.random.RandomState",
        lambda v: v is None or isinstance(v, np.random.RandomState) or (_whole(v, 0) and v < 2**32),
    ),
    "class_weight": ('None, "balanced" or a dict from labels to positive, finite numbers', _weighs_classes),
    "verbose": ("True or False", lambda v: isinstance(v, Integral | np.bool_)),
}


def check_parameters(model: Any, needs_shares: bool) -> None:
    owner = type(model).__name__
    for name, (allowed, accepts) in ALLOWED.items():
        value = getattr(model, name)
        if not accepts(value):
            hint = " Pass a classifier by name: estimator=..." if hasattr(value, "fit") else ""
            raise ValueError(f"The {name!r} parameter of {owner} must be {allowed}. Got {value!r}.{hint}")
    if model.estimator is not None and (fault := _fault_of(model.estimator, needs_shares)):
        raise ValueError(f"The 'estimator' parameter of {owner} must {fault}. Got {model.estimator!r}.")


def _fault_of(estimator: Any, needs_shares: bool) -> str | None:
    if not has_tags(estimator) or not is_classifier(estimator):
        return "be a scikit-learn classifier, such as DecisionTreeClassifier(max_depth=3)"
    if isinstance(estimator, Pipeline):
        return _fault_of(estimator[-1], needs_shares)
    parameters = signature(estimator.fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind is Parameter.VAR_KEYWORD for p in parameters):
        return "accept sample_weight in fit"
    if needs_shares and not hasattr(estimator, "predict_proba"):
        return "have predict_proba"
    return None
