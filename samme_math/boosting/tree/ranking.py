"""Once a fit: replace each feature by its ranks, so that only the order of its values matters from then on.

Ranks rise with values, but may have gaps. NumPy sorts, a batch of features at a time.
Infinity stands for NaN: it sorts last too, and equals itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .compiling import entry_point, inlined, kernel
from .layout import NONE, Table, Values
from .threads import share_out

MAX_CODES = 256  # a histogram's ranks are bytes
CELLS_A_BATCH = 100_000
STRETCH = 1024  # rows that stay in the cache for several passes


class Ranked(NamedTuple):
    ranks: np.ndarray  # [feature, row]
    n_ranks: np.ndarray  # [feature]
    bin_ends: np.ndarray  # [feature, rank, 0 or 1] a bin's least and greatest value; NaN for a feature without bins
    has_gaps: np.ndarray  # [feature]
    listed: np.ndarray  # [feature] whether it needs a sorted list
    orders: np.ndarray  # [feature] if so, all the rows by rank; if not, one row of each rank


def rank(X: Values, n_features: int, rows: np.ndarray, max_bins: int | None, needs_list: Callable) -> Ranked:
    """Rank these rows of X. `needs_list` says, from features' numbers of ranks, which of them to give sorted lists."""
    shape = (n_features, len(rows))
    max_bins = max_bins if max_bins is not None and max_bins < len(rows) else 0
    ranked = Ranked(
        ranks=np.empty(shape, np.uint32),
        n_ranks=np.empty(n_features, np.int64),
        bin_ends=np.full((n_features, max(max_bins, 1), 2), np.nan),
        has_gaps=np.empty(n_features, bool),
        listed=np.empty(n_features, bool),
        orders=np.zeros(shape, np.uint32),
    )
    width = max(1, CELLS_A_BATCH // len(rows))

    def rank_batch(first: int) -> None:
        ranks, n_ranks, bin_ends, has_gaps, listed, orders = (part[first : first + width] for part in ranked)
        columns = np.empty(ranks.shape)
        copy_columns(X, rows, first, columns)
        tops = np.sort(columns)
        has_gaps[:] = tops[:, -1] == np.inf
        find_tops(tops, int(max_bins), n_ranks, bin_ends)
        listed[:] = needs_list(n_ranks)
        orders[listed] = (columns if listed.all() else columns[listed]).argsort()
        look_up(columns, tops, n_ranks, listed, orders, ranks)

    share_out(rank_batch, range(0, n_features, width), wanted=n_features)
    return ranked


def rank_columns(X: np.ndarray, max_bins: int | None) -> np.ndarray:
    """Each value's place among its column's distinct values, or bins. NaN comes last."""
    rows = np.arange(len(X), dtype=np.uint32)
    return rank(Values.of(X), X.shape[1], rows, max_bins, np.zeros_like).ranks.T.astype(np.float64)


def rank_rows(X: np.ndarray) -> np.ndarray:
    """Each row's place among the distinct rows in dictionary order."""
    n_rows, n_features, values = *X.shape, Values.of(X)
    places, tied = np.zeros(n_rows, np.int64), np.arange(n_rows, dtype=np.uint32)  # a place counts the smaller rows
    first, width = 0, 1
    while len(tied) and first < n_features:
        # Append to each tied row's place the ranks of as many more features as fit in one number, and sort by that.
        rest = values._replace(flat=values.flat[first * values.column_step :])
        ranks = rank(rest, min(width, n_features - first), tied, None, lambda n_ranks: n_ranks > MAX_CODES).ranks
        keys, span = places[tied], 1
        for column, base in zip(ranks, (ranks.max(axis=1) + 1).tolist(), strict=True):
            if n_rows * span * base >= 2**63:
                break
            keys, span, first = keys * base + column, span * base, first + 1
        keys, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        old_places, before = keys // span, sizes.cumsum() - sizes
        is_first = np.append(True, old_places[1:] != old_places[:-1])
        places[tied] = (old_places + before - np.maximum.accumulate(before * is_first))[groups]
        tied, width = tied[sizes[groups] > 1], 16
    return (np.bincount(places) > 0).cumsum()[places] - 1


@entry_point
def copy_columns(X: Values, rows: np.ndarray, first: int, columns: np.ndarray) -> None:
    for j in range(len(columns)):
        values = X.flat[(first + j) * X.column_step :]
        for i in range(len(rows)):
            value = values[np.uint64(rows[i] * X.row_step)]
            columns[j, i] = value if value < np.inf else np.inf


@entry_point
def find_tops(tops: np.ndarray, max_bins: int, n_ranks: np.ndarray, bin_ends: np.ndarray) -> None:
    """Shorten each sorted column to the greatest value of each rank. `max_bins` is 0 for no limit.

    Bins hold equally many distinct values, so that neither weights nor repeated rows move them. NaN has its own.
    """
    for j in range(len(tops)):
        values, n, last = tops[j], np.uint64(0), -np.inf
        for i in range(len(values)):
            values[n] = value = values[i]
            n += np.uint64(value != last or i == 0)
            last = value
        has_nan = last == np.inf
        n_ranks[j] = n
        n_values = n_ranks[j] - has_nan
        if 0 < max_bins < n_values:
            for b in range(max_bins):
                bin_ends[j, b, 0] = values[b * n_values // max_bins]
                values[b] = bin_ends[j, b, 1] = values[(b + 1) * n_values // max_bins - 1]
            values[max_bins] = np.inf
            n_ranks[j] = max_bins + has_nan


@entry_point
def look_up(
    columns: np.ndarray,
    tops: np.ndarray,
    n_ranks: np.ndarray,
    listed: np.ndarray,
    orders: np.ndarray,
    ranks: np.ndarray,
) -> None:
    """Find each value among the tops, such that `orders[j, rank]` is a row of that rank.

    A listed feature's rank is the place in its order where that top's rows begin. The others are numbered from 0.
    """
    for j in range(len(columns)):
        column, top, out = columns[j], tops[j], ranks[j]
        if listed[j]:
            level, rank = np.uint64(0), 0
            for i, row in enumerate(orders[j]):
                if top[level] < column[row]:
                    level, rank = level + np.uint64(1), i
                out[row] = rank
            continue
        for start in range(0, len(column), STRETCH):
            values, found = column[start : start + STRETCH], out[start : start + STRETCH]
            count_below(values, top[: n_ranks[j] - 1], found)
            for i in range(len(values)):
                orders[j, found[i]] = start + i


@inlined
def count_below(values: np.ndarray, ascending: np.ndarray, found: np.ndarray) -> None:
    """`found = ascending.searchsorted(values)`. The binary searches go in step, so that none branches."""
    power = 0
    while 2 << power <= len(ascending):
        power += 1
    first_step = len(ascending) + 1 - (1 << power)  # it leaves a power of 2 of places, on either side
    pivot = ascending[first_step - 1] if first_step else np.inf
    for i in range(len(found)):
        found[i] = first_step * (pivot < values[i])
    for shift in range(power - 1, -1, -1):
        pivots = ascending[(1 << shift) - 1 :]
        for i in range(len(found)):
            found[i] += np.int64(pivots[np.uint32(found[i])] < values[i]) << shift


@entry_point
def interleave(ranks: np.ndarray, features: np.ndarray, words: np.ndarray) -> None:
    """Set byte `lane` of `words[block, row]`, which start as 0, to the rank of `features[block, lane]`."""
    for block in range(len(features)):
        for start in range(0, ranks.shape[1], STRETCH):
            out = words[block, start:]
            for lane, feature in enumerate(features[block]):
                column, shift = ranks[feature, start : start + STRETCH], np.uint64(8 * lane)
                for i in range(len(column) if feature != NONE else 0):
                    out[i] |= np.uint64(column[i]) << shift


@kernel
def threshold(table: Table, feature: int, below: int, above: int) -> float:
    """Halfway between two ranks' values, or their bins' ends. Infinity parts every number from NaN."""
    X, column = table.X, feature * table.X.column_step
    low = X.flat[table.rows_of_X[table.orders[feature, below]] * X.row_step + column]
    high = X.flat[table.rows_of_X[table.orders[feature, above]] * X.row_step + column]
    if np.isnan(high):
        return np.inf
    bins = table.bin_ends[feature]
    if not np.isnan(bins[0, 0]):
        low, high = bins[bin_of(bins, low), 1], bins[bin_of(bins, high), 0]
    halfway = low / 2 + high / 2
    return halfway if low <= halfway < high else low


@inlined
def bin_of(bins: np.ndarray, value: float) -> int:
    first, remaining = 0, len(bins)
    while remaining > 1:
        half = remaining // 2
        first += half * (bins[first + half, 0] <= value)
        remaining -= half
    return first
