"""Labels of any type, turned into class codes."""

from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d

MAX_FRACTIONAL_CLASSES = 20  # grades such as 1.5 and 2.5 are classes; more such values are a regression target
MAX_LONE_CLASSES = 1_000  # with more, classes need two rows each on average, or they are names or amounts


def as_labels(y: Any) -> np.ndarray:
    """One label a row, none of them missing."""
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.dtype.kind in "US" and isinstance(y, list | tuple):  # NumPy would write 1 and NaN among words as text
        as_given = np.asarray(y, dtype=object)
        labels = labels if all(isinstance(label, str | bytes) for label in as_given.flat) else as_given
    if labels.dtype.kind == "T":  # NumPy's variable-width strings, which scikit-learn refuses
        labels = labels.astype(object)
    if labels.ndim != 1:
        labels = labels.ravel()[column_or_1d(np.arange(labels.size).reshape(labels.shape), warn=True)]
    if labels.dtype.kind == "c":
        raise ValueError("Complex data not supported in y.")
    missing = _missing(labels) | np.ma.getmaskarray(y).ravel() if np.ma.isMaskedArray(y) else _missing(labels)
    if missing.any():
        raise ValueError(
            f"y has {missing.sum()} missing labels (None, NaN or infinity), the first in row {missing.argmax()}. "
            "Drop those rows, or give them a label."
        )
    return labels


def _missing(labels: np.ndarray) -> np.ndarray:
    if labels.dtype.kind in "fmM":
        return ~np.isfinite(labels)
    if labels.dtype != object:
        return np.zeros(len(labels), bool)
    # NaN and NaT differ from themselves, and pandas.NA won't say.
    absent = {
        label
        for label in set(labels)
        if label is None or not isinstance(same := label == label, bool | np.bool_) or not same
    }
    return np.array([label in absent for label in labels]) if absent else np.zeros(len(labels), bool)


def find_classes(labels: np.ndarray) -> np.ndarray:
    """The distinct labels, in order. Those that have no order go by type and then by their repr."""
    if labels.dtype == object:
        try:
            found = sorted(set(labels))
        except TypeError:
            found = sorted(set(labels), key=lambda label: (type(label).__name__, repr(label)))
        numbers = all(isinstance(label, int | float | np.number | np.bool_) for label in found)
        classes = np.array(found) if numbers else np.fromiter(found, object)
    else:
        classes = np.unique(labels)
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class among the rows of positive weight, {classes.tolist()[0]!r}. "
            "A classifier needs at least two classes."
        )
    if _fractional(classes) and len(classes) > min(MAX_FRACTIONAL_CLASSES, len(labels) // 2):
        raise ValueError(
            f"Unknown label type: continuous. y has {len(classes)} different values, not all whole, so it looks "
            "like a regression target. If they are classes, pass them as text."
        )
    if len(classes) > max(MAX_LONE_CLASSES, len(labels) // 2):
        raise ValueError(
            f"y has {len(classes):,} different labels in {len(labels):,} rows, so it looks like an identifier or a "
            f"regression target. More than {MAX_LONE_CLASSES:,} classes need at least two rows each on average."
        )
    return classes


def codes_of(labels: np.ndarray, classes: np.ndarray, unknown: int | None = None) -> np.ndarray:
    """Each label's place in `classes`. One that isn't there gets the code `unknown`, or else is refused."""
    if labels.dtype.kind == classes.dtype.kind != "O":
        codes = classes[:-1].searchsorted(labels)
        codes[classes[codes] != labels] = -1
    else:
        places = {label: code for code, label in enumerate(classes)}
        codes = np.fromiter((places.get(label, -1) for label in labels), np.intp, len(labels))
    if codes.min() >= 0:
        return codes
    if unknown is None:
        raise ValueError(f"The label {labels[codes < 0].tolist()[0]!r} is not one of the classes seen in fit.")
    return np.where(codes < 0, unknown, codes)


def plain_labels(classes: np.ndarray) -> np.ndarray:
    """The classes if every scikit-learn classifier takes them as labels, or else their codes."""
    plain = classes.dtype.kind in "biuf" and not _fractional(classes) or all(isinstance(c, str) for c in classes)
    return classes if plain else np.arange(len(classes))


def _fractional(classes: np.ndarray) -> bool:
    return classes.dtype.kind == "f" and bool((classes % 1).any())
