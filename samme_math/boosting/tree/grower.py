"""Prepares the training data once, and grows a tree on it for each set of weights."""

import math
from typing import NamedTuple, Self

import numpy as np

from . import layout
from .compiling import without_dispatch
from .forest import Tree
from .growing import grow
from .layout import DONE, NONE, OPEN, Grown, Histograms, SortedLists, State, Table, Values
from .ranking import MAX_CODES, interleave, rank
from .simd import LANES, aligned
from .threads import Crew

MAX_ROWS, MAX_CLASSES = 2**31, 2**16
COST_A_THREAD = 10_000  # nanoseconds of the root's search
BINS_A_ROW = 12  # cells of a histogram that are searched in the time of one row of a list
FLOAT = np.dtype(np.float64)


class Size(NamedTuple):
    rows: int
    features: int
    classes: int
    leaves: int


class TreeGrower:
    """Grows best-first weighted Gini trees on one table. Inside a `with` block it may use several threads.

    `y` holds class codes. If it is None, every row stands once for each class, and `grow` takes a weight for each.
    `X` may hold NaN, which sorts last, but no infinities. It must not change while the grower is in use.
    Giving `rows` is the same as passing `X[rows]`, without the copy.
    `sample_weights`, by default equal, decide only which way NaN goes at a feature that has none in these rows.
    """

    def __init__(
        self,
        X: np.ndarray,
        y: np.ndarray | None,
        n_classes: int,
        max_leaf_nodes: int,
        max_bins: int | None = None,
        rows: np.ndarray | None = None,
        sample_weights: np.ndarray | None = None,
    ) -> None:
        X = np.asarray(X, dtype=np.float64)
        rows = np.arange(len(X)) if rows is None else rows
        _check(X, rows, y, n_classes, max_leaf_nodes, max_bins)
        self._weights_shape = (len(rows), n_classes) if y is None else (len(rows),)
        classes = np.tile(np.arange(n_classes), len(rows)) if y is None else y
        classes = classes.astype(np.uint16)  # which NumPy sorts in linear time
        source, copies = classes.argsort(kind="stable").astype(np.uint32), len(classes) // len(rows)
        values, rows_of_X = Values.of(X), rows.astype(np.uint32).take(source // copies)
        size = Size(len(classes), X.shape[1], int(n_classes), int(min(max_leaf_nodes, len(rows))))

        def needs_list(n_ranks: np.ndarray) -> np.ndarray:
            return (n_ranks > 1) & ~_quicker_by_histogram(n_ranks, size)

        ranks, n_ranks, bin_ends, has_gaps, is_listed, orders = rank(
            values, X.shape[1], rows_of_X, max_bins, needs_list
        )
        listed, counted = np.flatnonzero(is_listed), np.flatnonzero(~is_listed & (n_ranks > 1))
        cost_a_row, cost_a_leaf = 4 * len(listed) + len(counted) // 6 + 1, 3 * int(n_ranks[counted].sum())
        most_tasks = len(listed) + math.ceil(len(counted) / LANES)
        self._crew = Crew(min(most_tasks, (size.rows * cost_a_row + cost_a_leaf) // COST_A_THREAD))

        class_starts = np.append(0, np.bincount(classes, minlength=n_classes).cumsum())
        weights = np.ones(len(source)) if sample_weights is None else sample_weights.take(source // copies)
        costs = cost_a_row, cost_a_leaf
        table = Table(values, rows_of_X, source, class_starts, weights, has_gaps, *costs, ranks, orders, bin_ends)
        lists = _sorted_lists(listed, orders, classes[source], size, self._crew.size)
        histograms = _histograms(counted, n_ranks, ranks, size, self._crew.size)
        state = _state(len(histograms.features) + len(lists.task_starts) - 1, size, self._crew.size)
        self._size, self._copies, self._flags = size, copies, state.flags
        self._arrays, self._grow = (table, state, lists, histograms), grow

    def __enter__(self) -> Self:
        self._flags[-1, 0] = OPEN if self._crew.__enter__().has_helpers else DONE
        return self

    def __exit__(self, *_: object) -> None:
        self._flags[-1, 0] = DONE
        self._crew.__exit__()

    def grow(self, weights: np.ndarray, max_leaf_nodes: int | None = None) -> tuple[Tree, np.ndarray]:
        """The tree for these weights, and the leaf of each training row. It may be kept smaller than usual.

        The weights may have any scale. Those under 1e-292 of the heaviest, and 0, count as that much.
        """
        if weights.shape != self._weights_shape:
            raise ValueError(f"The weights have shape {weights.shape}; expected {self._weights_shape}.")
        if weights.ndim > 1 or weights.dtype != FLOAT or not weights.flags.carray:
            weights = np.array(weights, FLOAT, order="C").ravel()  # the kernel is called with no check of its types
        heaviest = weights.item(weights.argmax())
        if not 0 < heaviest < math.inf:
            raise ValueError("The weights must be finite, and not all zero.")
        n_rows, n_features, n_classes, max_leaves = self._size
        max_leaves = min(max_leaves, max(2, max_leaf_nodes or max_leaves))
        links, numbers = np.empty((max_leaves - 1, 4), np.int32), np.empty((max_leaves - 1, 3))
        shares, labels = np.empty((max_leaves, n_classes)), np.empty(max_leaves, np.intp)
        grown = Grown(links, numbers, shares, labels, np.empty(n_rows, np.intp))
        n_leaves, finished = 0, False
        while not finished:
            if self._crew.size > 1:
                self._crew.call_helpers(grow, 0, weights, heaviest, grown, *self._arrays)
            n_leaves, finished = self._grow(0, n_leaves, weights, heaviest, grown, *self._arrays)
        if self._grow is grow:
            self._grow = without_dispatch(grow)
        if n_leaves < max_leaves:
            links, numbers = links[: n_leaves - 1].copy(), numbers[: n_leaves - 1].copy()
            shares, labels = shares[:n_leaves].copy(), labels[:n_leaves].copy()
        return Tree(n_features, n_classes, links, numbers, labels, shares), grown.leaves[:: self._copies]


def _check(
    X: np.ndarray, rows: np.ndarray, y: np.ndarray | None, n_classes: int, max_leaf_nodes: int, max_bins: int | None
) -> None:
    """The kernels check no index, so refuse whatever would send one astray."""
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"X must be a table with rows and columns; its shape is {X.shape}.")
    if len(rows) == 0 or rows.min() < 0 or rows.max() >= len(X):
        raise ValueError(f"rows must hold at least one row number, from 0 to {len(X) - 1}.")
    if n_classes < 1 or max_leaf_nodes < 2 or (max_bins is not None and max_bins < 2):
        raise ValueError("A tree needs at least 1 class, max_leaf_nodes >= 2, and max_bins >= 2 or None.")
    if max(len(X), len(rows) * (n_classes if y is None else 1)) > MAX_ROWS or n_classes > MAX_CLASSES:
        raise ValueError(f"A tree takes at most {MAX_ROWS:,} rows and {MAX_CLASSES:,} classes.")
    if y is not None and (y.shape != rows.shape or y.min() < 0 or y.max() >= n_classes):
        raise ValueError(f"y must hold one class code from 0 to {n_classes - 1} for each row.")


def _quicker_by_histogram(n_ranks: np.ndarray, size: Size) -> np.ndarray:
    """A search costs a sorted list the leaf's rows, and a histogram its bins times the classes present."""
    typical_rows = size.rows * math.log2(size.leaves + 1) / (2 * size.leaves - 1)
    typical_classes = min(size.classes, 2 + typical_rows / 8)
    bins_a_row = BINS_A_ROW if size.classes > 3 else BINS_A_ROW / 3  # with so few classes, a list has a quicker scan
    return (n_ranks <= MAX_CODES) & (n_ranks * (2 + typical_classes) < bins_a_row * typical_rows)


def _sorted_lists(features: np.ndarray, root: np.ndarray, classes: np.ndarray, size: Size, threads: int) -> SortedLists:
    # More tasks even out the threads' loads, but each starts with no gain to beat, which costs small leaves dearly.
    n_tasks = min(len(features), threads if threads == 1 or size.rows < 5_000 else 3 * threads)
    return SortedLists(
        features=features,
        task_starts=np.arange(n_tasks + 1) * len(features) // max(n_tasks, 1),
        classes=classes,
        root=root,
        lists=np.empty((len(features), size.rows if size.leaves > 2 else 0), np.uint32),
        class_terms=np.empty((threads, 2 + LANES, size.classes)),  # padded, so that threads share no cache line
        passed=aligned(threads, math.ceil(size.classes / LANES) * LANES),
        contenders=np.empty((threads, size.rows if len(features) else 0)),
    )


def _histograms(features: np.ndarray, n_ranks: np.ndarray, ranks: np.ndarray, size: Size, threads: int) -> Histograms:
    n_blocks = math.ceil(len(features) / LANES)
    blocks = np.full((n_blocks, LANES), NONE)
    blocks.flat[: len(features)] = features[n_ranks[features].argsort(kind="stable")]  # like with like
    codes = np.zeros((n_blocks, size.rows), np.uint64)
    interleave(ranks, blocks, codes)
    bin_starts = np.append(0, np.where(blocks == NONE, 0, n_ranks[blocks]).max(axis=1).cumsum())
    min_rows = max(1, 2 * int(bin_starts[-1]) // max(n_blocks, 1))
    # The groups that keep a histogram share no row, and a search needs at most two more for each class.
    n_histograms = min(size.leaves * size.classes, size.rows // min_rows + 2 * size.classes) if n_blocks else 0
    return Histograms(
        features=blocks,
        bin_starts=bin_starts,
        codes=codes.view(np.uint8),
        pool=aligned(n_histograms * bin_starts[-1] * LANES),
        filled_weight=np.empty(n_histograms),
        free=np.empty(n_histograms + 1, np.int64),
        fills=np.empty(2 * size.classes, layout.FILL),
        min_rows=min_rows,
        minors=np.empty((threads, size.classes + LANES), np.int64),
        scratch=aligned(threads, (2 * size.classes + MAX_CODES) * LANES),
    )


def _state(n_tasks: int, size: Size, threads: int) -> State:
    return State(
        weights=np.empty(size.rows),
        rows=np.empty(size.rows, np.uint32),
        goes_right=np.empty(size.rows, np.uint8),
        leaves=np.empty(size.leaves, layout.LEAF),
        groups=np.empty((size.leaves, size.classes), layout.GROUP),
        queue=np.empty(2 << (size.leaves - 1).bit_length()),
        search=np.zeros(1, layout.SEARCH),
        gains=np.full((2, size.features), layout.NO_GAIN),
        cuts=np.zeros((2, size.features), np.int64),
        spare_rows=np.empty((threads, size.rows), np.uint32),
        flags=np.full((n_tasks + 1, LANES), DONE, np.int64),
    )
