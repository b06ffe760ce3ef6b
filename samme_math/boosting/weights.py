"""The user's weights for rows and for classes."""

from typing import Any

import numpy as np


def as_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold numbers, none of them missing: {error}") from error
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but it needs one weight a row: ({n_rows},).")
    for fault, rows in {"NaN or infinity": ~np.isfinite(weights), "a negative weight": weights < 0}.items():
        if rows.any():
            raise ValueError(f"sample_weight contains {fault}: {weights[rows][0]} in row {rows.argmax()}.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero. At least one weight must be positive.")
    return weights


def log_class_weights(class_weight: Any, classes: np.ndarray, y: np.ndarray, log_weights: np.ndarray) -> np.ndarray:
    """The logarithm of each class's factor. "balanced" gives every class the same total weight."""
    if class_weight is None:
        return np.zeros(len(classes))
    if isinstance(class_weight, str):
        totals = np.full(len(classes), -np.inf)
        np.logaddexp.at(totals, y, log_weights)
        return totals.max() - totals
    strays = set(class_weight) - set(classes)
    if strays and not set(classes) <= set(class_weight):  # with every class named, a fold may just lack one
        raise ValueError(f"class_weight names {strays.pop()!r}, but the classes are {classes.tolist()}.")
    return np.log([float(class_weight.get(label, 1)) for label in classes])
