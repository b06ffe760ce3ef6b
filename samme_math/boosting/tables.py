"""The user's table as float64, or an error that names the column or row at fault."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from .cells import IF_NAMES, Cells, Kind

MAX_SPARSE_CELLS = 2**28  # 2 GiB when dense
EXACT_INTEGERS = 2**53
MEND = f"Mend that value, or leave it blank. {IF_NAMES}"
AS_IN_FIT = "A column must hold what it did in fit. Text and dates are fitted only from a pandas or Polars frame."


@dataclass(frozen=True)
class Columns:
    """What each column of the training table held, and so how to read another like it."""

    count: int
    names: tuple[str, ...] | None = None
    kinds: dict[int, Kind] = field(default_factory=dict)  # where not numbers
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)  # of the text columns, in the order of codes

    def read(self, X: Any) -> np.ndarray:
        """A float64 table in which NaN marks what is missing. One that is so already isn't copied."""
        X = as_table(X)
        if self.names and (names := _written_names(X)) and _conflict(names, self.names):
            raise ValueError(f"X must have the same columns as in fit, in the same order: {list(self.names)}.")
        if X.shape[1] != self.count:
            raise ValueError(f"X has {X.shape[1]} features, but {self.count} were fitted.")
        if not self.kinds and _is_numeric(X):
            return _finite(np.asarray(X, dtype=np.float64), X)
        return self._convert(X, _cells(X), AS_IN_FIT)

    def reordered(self, orders: dict[int, np.ndarray]) -> "Columns":
        return replace(self, categories={j: tuple(self.categories[j][i] for i in orders[j]) for j in orders})

    def _convert(self, X: Any, columns: list[Cells], advice: str) -> np.ndarray:
        table = np.empty(X.shape, order="F")
        for j, cells in enumerate(columns):
            kind = self.kinds.get(j, Kind.NUMBER)
            table[:, j] = cells.codes(self.categories[j], advice) if kind == Kind.TEXT else cells.numbers(kind, advice)
        return _finite(table, X)


def read_training_table(X: Any) -> tuple[np.ndarray, Columns]:
    """The table as numbers, with categories numbered in the order of their names."""
    dense = as_table(X)
    columns = Columns(dense.shape[1], _written_names(dense))
    if _is_numeric(dense) or not hasattr(dense, "columns"):
        table = columns.read(dense)
    else:
        every = _cells(dense)
        kinds: dict[int, Kind] = {j: kind for j, cells in enumerate(every) if (kind := cells.kind()) != Kind.NUMBER}
        categories = {j: every[j].categories() for j in kinds if kinds[j] == Kind.TEXT}
        columns = replace(columns, kinds=kinds, categories=categories)
        table = columns._convert(dense, every, MEND)
    _refuse_merged_values(dense, table)
    if hasattr(dense, "columns"):  # a blank column's dtype is an accident, so whatever it holds later is a new category
        blank = [j for j in np.flatnonzero(np.isnan(table[0])).tolist() if np.isnan(table[:, j]).all()]
        kinds, categories = dict.fromkeys(blank, Kind.TEXT), dict.fromkeys(blank, ())
        columns = replace(columns, kinds=columns.kinds | kinds, categories=columns.categories | categories)
    return table, columns


def as_table(X: Any) -> Any:
    """A frame or an array, with rows and columns."""
    if sparse.issparse(X):
        if np.prod(X.shape, dtype=float) > MAX_SPARSE_CELLS:
            raise ValueError(
                f"X is sparse and of shape {X.shape}. It would be made dense, and the limit for that is "
                f"{MAX_SPARSE_CELLS:,} cells. Select fewer features first, or call X.toarray() if memory allows."
            )
        X = X.toarray()
    elif np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    elif hasattr(X, "collect") and not hasattr(X, "shape"):
        raise ValueError("X is a lazy frame, which has no rows yet. Pass X.collect().")
    if hasattr(X, "columns") and all(X.shape):
        return X
    if type(X) is np.ndarray and X.dtype.kind in "biuf" and X.ndim == 2 and X.size:
        return X  # check_array would take longer than a small prediction does
    return check_array(X, dtype=None, ensure_all_finite=False, input_name="X")


def _is_numeric(X: Any) -> bool:
    dtypes = set(getattr(X, "dtypes", [None])) if hasattr(X, "columns") else [X.dtype]
    return all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)


def _finite(table: np.ndarray, X: Any) -> np.ndarray:
    if np.isinf(table).any():
        row, column = np.argwhere(np.isinf(table))[0]
        raise ValueError(
            f"X contains infinity, first in row {row} of column {_names(X)[column]!r}. "
            "Use a large number, or NaN for a missing value."
        )
    return table


def _refuse_merged_values(X: Any, table: np.ndarray) -> None:
    """Integers beyond 2**53, such as times in nanoseconds, can differ by less than float64 shows."""
    if table is X or not (np.abs(table) >= EXACT_INTEGERS).any():
        return
    for cells, column in zip(_cells(X), table.T, strict=True):
        large = np.abs(column) >= EXACT_INTEGERS
        if len(set(cells.values[large].tolist())) > len(np.unique(column[large])):
            raise ValueError(
                f"Column {cells.name!r} of X has whole numbers so large that float64 can't tell some of them apart. "
                "Subtract a constant from it, such as its least value."
            )


def _names(X: Any) -> list[Any]:
    if hasattr(type(X), "column_names"):  # Arrow. Asked of a pandas frame itself, that could be one of its columns
        return list(X.column_names)
    return list(getattr(X, "columns", range(X.shape[1])))


def _written_names(X: Any) -> tuple[str, ...] | None:
    """A frame's column names. One that is not text, such as 3, is written x[3]."""
    if not hasattr(X, "columns"):
        return None
    return tuple(str(name) if isinstance(name, str) else f"x[{name}]" for name in _names(X))


def _conflict(given: tuple[str, ...], fitted: tuple[str, ...]) -> bool:
    """Names that aren't text may be mere positions, so those conflict only if they are the same in another order."""
    if given == fitted:
        return False
    are_text = (not all(name.startswith("x[") for name in names) for names in (given, fitted))
    return all(are_text) or sorted(given) == sorted(fitted)


def _cells(X: Any) -> list[Cells]:
    if hasattr(X, "items"):  # pandas, whose names may repeat
        columns = [(name, column.array) for name, column in X.items()]
    elif hasattr(X, "columns"):
        columns = [(name, X[name]) for name in _names(X)]
    else:
        columns = list(enumerate(X.T))
    return [Cells(name, np.asarray(column), _is_categorical(column)) for name, column in columns]


def _is_categorical(column: Any) -> bool:
    return type(getattr(column, "dtype", None)).__name__ in ("CategoricalDtype", "Categorical", "Enum")
