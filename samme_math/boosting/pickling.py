"""An estimator's attributes as they go into a pickle, and as they come out of one of any stored format."""

from typing import Any

import numpy as np

from . import storing
from .calibration import Link
from .learners import Clones, Trees
from .tables import Columns
from .tree_learner import TreeLearner


def stored(attributes: dict[str, Any]) -> dict[str, Any]:
    state: dict[str, Any] = attributes | {"format": storing.FORMAT}
    if "_kind" not in state:  # not fitted
        return state
    kind, link = state.pop("_kind"), state["_link"]
    del state["_packed"]
    state |= {"_columns": storing.store_columns(state["_columns"]), "_link": link and tuple(link)}
    state["has_trees"] = isinstance(kind, Trees)
    if isinstance(kind, Trees) and len(state["estimators_"]) and all(map(kind.owns, state["estimators_"])):
        state["trees"] = storing.store_trees([learner.tree_ for learner in state.pop("estimators_")])
    return state


def restored(state: dict[str, Any], soft: bool) -> dict[str, Any]:
    state = dict(state) if "format" in state else _from_format_1(state)
    storing.refuse_later_format(state.pop("format"))
    if "has_trees" not in state:
        return state
    classes, columns, link = state["classes_"], storing.load_columns(state["_columns"]), state["_link"]
    if "trees" in state:
        trees = storing.load_trees(state.pop("trees"), columns.count, len(classes))
        state["estimators_"] = [TreeLearner(tree, classes, columns) for tree in trees]
    kind = Trees(classes, soft, columns) if state.pop("has_trees") else Clones(classes, soft, None, None)
    return state | {"_kind": kind, "_columns": columns, "_link": link and Link(*link), "_packed": None}


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """It had one temperature for all stages, no offsets, no class weights, and only columns of numbers."""
    state: dict[str, Any] = old | {"class_weight": None}
    if "_kind" not in state:
        return stored(state)
    names, n_classes = state.get("feature_names_in_"), state["n_classes_"]
    columns = Columns(state["n_features_in_"], None if names is None else tuple(names))
    if isinstance(state["_kind"], Trees):
        state["_kind"].columns = columns
        for learner in state["estimators_"]:
            learner.columns = columns
    state |= {"max_bins_": getattr(state["_kind"], "max_bins", None), "offsets_": np.zeros(n_classes)}
    return stored(state | {"_columns": columns, "_link": None, "_log_class_weights": np.zeros(n_classes)})
