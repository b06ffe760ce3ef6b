"""The model at the end of a pipeline or a search, and the rows that reached it in `fit`."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline


class Unwrapped(NamedTuple):
    """`steps` are the named ones in front of `model`."""

    model: Any
    steps: list[tuple[str, Any]]

    def transformed(self, X: Any) -> Any:
        """The rows as `predict` hands them on, which leaves out samplers."""
        for _, step in self.steps:
            X = X if hasattr(step, "fit_resample") else step.transform(X)
        return X

    def refitted(self, X: Any, y: Any) -> tuple[Any, Any, list[str]]:
        """The rows as `fit` hands them on, from clones, and the steps that treat training rows their own way."""
        special = []
        for name, step in self.steps:
            if hasattr(step, "fit_resample"):
                X, y = clone(step).fit_resample(X, y)
                special.append(name)
            else:
                twin = clone(step)
                rows = twin.fit_transform(X, y) if hasattr(twin, "fit_transform") else twin.fit(X, y).transform(X)
                special += [] if _alike(rows, twin.transform(X)) else [name]
                X = rows
        return X, y, special


def unwrap(model: Any) -> Unwrapped:
    steps = []
    while isinstance(model, Pipeline) or hasattr(model, "best_estimator_"):
        if isinstance(model, Pipeline):
            steps += [(name, step) for name, step in model.steps[:-1] if step not in (None, "passthrough")]
            model = model[-1]
        else:
            model = model.best_estimator_
    return Unwrapped(model, steps)


def _alike(one: Any, other: Any) -> bool:
    one, other = (table.data if sparse.issparse(table) else np.asarray(table) for table in (one, other))
    if one.dtype.kind != "f":
        return np.array_equal(one.astype(str), other.astype(str))
    return one.shape == other.shape and np.allclose(one, other, equal_nan=True)
