"""The theory, held against a fitted model on its own training data."""

from typing import Any

import numpy as np

from samme_math.evidence.audit.findings import findings
from samme_math.evidence.audit.fits import Altered, OtherData, read_fit
from samme_math.evidence.audit.pipelines import Unwrapped, unwrap
from samme_math.evidence.audit.report import Audit, Row

__all__ = ["Audit", "Row", "audit"]


def audit(model: Any, X: Any, y: Any, sample_weight: Any = None) -> Audit:
    """Replay a fitted run, and hold each result's proved formula against what the run did.

    `model` is one of our four estimators or scikit-learn's AdaBoostClassifier, alone or at the end of a pipeline or a
    search. X, y and `sample_weight` are what it was fitted to. The model is not changed.

    >>> from samme_math import SAMME
    >>> X, y = [[0], [1], [2], [3], [4], [5]], [0, 0, 1, 1, 2, 2]
    >>> model = SAMME(n_estimators=3, max_leaf_nodes=2).fit(X, y)
    >>> audit(model, X, y).passed
    True
    >>> model.estimator_weights_[1] = 1.0
    >>> audit(model, X, y).passed
    False
    """
    try:
        with np.errstate(all="ignore"):  # logarithms of 0 are meant, and an altered model may hold anything
            return _audit(unwrap(model), X, y, sample_weight)
    except OtherData as mismatch:
        return Audit(f"X and y are not the data that this model was fitted to: {mismatch}", matches_data=False)
    except Altered as mismatch:
        return Audit(f"The model was changed after it was fitted: {mismatch}")


def _audit(pipeline: Unwrapped, X: Any, y: Any, sample_weight: Any) -> Audit:
    try:
        return findings(read_fit(pipeline.model, pipeline.transformed(X), y, sample_weight))
    except OtherData:
        X, y, special = pipeline.refitted(X, y)
        if not special:
            raise
    try:
        return findings(read_fit(pipeline.model, X, y, sample_weight))
    except OtherData:
        return Audit(
            f"The pipeline's step {' and '.join(map(repr, special))} treats training rows in its own way, and fitting "
            "it again did not give the rows that the model saw. If X and y are the training data, fix that step's "
            "random_state and fit again, or audit the last step alone on the rows that reached it.",
            matches_data=False,
        )
