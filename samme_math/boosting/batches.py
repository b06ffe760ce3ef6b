"""A table to predict for, in as many pieces as keep it and its votes small in memory."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from .tables import Columns

CELLS_A_BATCH = 2**24


class Batches:
    """A sparse table is made dense one batch at a time. Any other is read, and so checked, at once."""

    def __init__(self, X: Any, columns: Columns, n_classes: int) -> None:
        self.columns, self.is_sparse = columns, sparse.issparse(X) and X.ndim == 2 and all(X.shape)
        self.X = X.tocsr() if self.is_sparse else columns.read(X)
        self.n_rows = self.X.shape[0]
        self.height = max(1, CELLS_A_BATCH // max(n_classes, self.is_sparse * self.X.shape[1]))
        self.starts = range(0, self.n_rows, self.height)

    def apply(self, answer: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return _joined([answer(self._batch(start)) for start in self.starts])

    def apply_staged(self, answers: Callable[[np.ndarray], Iterator[np.ndarray]]) -> Iterator[np.ndarray]:
        def stages(start: int) -> Iterator[np.ndarray]:
            yield from answers(self._batch(start))

        return stages(0) if len(self.starts) == 1 else map(_joined, zip(*map(stages, self.starts), strict=True))

    def _batch(self, start: int) -> np.ndarray:
        rows = self.X[start : start + self.height]
        return self.columns.read(rows) if self.is_sparse else rows


def _joined(parts: Any) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
