"""The arrays that the growing kernels share.

Rows are renumbered so that each class's rows lie together. A *group* is the rows of one class in one leaf. A split is a
feature and a *cut*: rows whose rank is at most the cut go left.

A split's gain is the fall in weighted Gini impurity. If a leaf has weight W and class shares p, and one side of the
split has weight w, of which w_k in class k, then

    gain = sum_k (w_k - p_k w)^2 / (w (1 - w/W)).

Weights span hundreds of orders of magnitude, so both searches take care never to subtract nearly equal large numbers:
they sum the lighter side, by working from each end to the middle, and they take the term of the heaviest (*major*)
class as minus the sum of the other (*minor*) classes' terms.
"""

from typing import NamedTuple

import numpy as np

TIE = 1e-11  # gains, class weights and votes that differ by less than this, relatively, are equal
MIDDLE = 0.501  # scans go a little past half the weight, so that rounding can't hide a split from both ends
NO_GAIN = -1.0  # the gain of what can't be split
NONE = -1
DONE, OPEN, TAKEN = 0, 1, 2  # a task's flag

LEAF = np.dtype(
    [
        ("start", "i8"),  # its rows in each sorted list
        ("stop", "i8"),
        ("weight", "f8"),
        ("major", "i8"),
        ("minor_share", "f8"),
        ("scale", "f8"),  # weight * minor_share^2: a gain's rounding error is proportional to gain + scale
        ("impure", "?"),  # whether it has more than one class
        ("feature", "i8"),  # its best split
        ("cut", "i8"),
        ("parent", "i8"),  # the split that made it, and on which side
        ("side", "i8"),
    ],
    align=True,
)
GROUP = np.dtype([("start", "i8"), ("stop", "i8"), ("weight", "f8"), ("histogram", "i8")])
FILL = np.dtype([("histogram", "i8"), ("start", "i8"), ("stop", "i8"), ("subtract_from", "i8")])
SEARCH = np.dtype(
    [("n_leaves", "i8"), ("leaves", "i8", (2,)), ("n_fills", "i8"), ("subtracts", "?"), ("repeat", "?")], align=True
)


class Values(NamedTuple):
    """X in one type for the kernels, whatever its memory order."""

    flat: np.ndarray
    row_step: int
    column_step: int

    @classmethod
    def of(cls, X: np.ndarray) -> "Values":
        by_column = X.flags.f_contiguous
        flat = X.ravel("F" if by_column else "C")
        flat = flat if flat.flags.aligned else flat.copy()
        flat.flags.writeable = False
        return cls(flat, 1, len(X)) if by_column else cls(flat, X.shape[1], 1)


class Table(NamedTuple):
    """The training data."""

    X: Values
    rows_of_X: np.ndarray  # [row]
    source: np.ndarray  # [row] its place among the caller's weights
    class_starts: np.ndarray  # [class]
    sample_weights: np.ndarray  # [row] before any boosting
    has_gaps: np.ndarray  # [feature]
    cost_a_row: int  # a search takes about rows * cost_a_row + cost_a_leaf nanoseconds
    cost_a_leaf: int
    ranks: np.ndarray  # [feature, row]
    orders: np.ndarray  # [feature, rank] a row of that rank
    bin_ends: np.ndarray  # [feature, rank, 0 or 1] a bin's least and greatest value; NaN where there are no bins


class State(NamedTuple):
    """The tree so far."""

    weights: np.ndarray  # [row]
    rows: np.ndarray  # each group is a slice of this
    goes_right: np.ndarray  # [row] at the latest split
    leaves: np.ndarray  # [leaf] LEAF
    groups: np.ndarray  # [leaf, class] GROUP
    queue: np.ndarray  # a tournament of the leaves' gains: entry i is the greater of entries 2i and 2i + 1
    search: np.ndarray  # [0] SEARCH: the root, or the two newest leaves
    gains: np.ndarray  # [side, feature] what the search found
    cuts: np.ndarray
    spare_rows: np.ndarray  # [thread, row]
    flags: np.ndarray  # [task, 0], a cache line each; the last one tells helpers to leave


class SortedLists(NamedTuple):
    """The features with many values."""

    features: np.ndarray  # [list]
    task_starts: np.ndarray  # [task] its first list
    classes: np.ndarray  # [row]
    root: np.ndarray  # [feature] all rows by rank
    lists: np.ndarray  # [list] each leaf's rows by rank
    class_terms: np.ndarray  # [thread, 0 or 1, class]
    passed: np.ndarray  # [thread, class] the weight that a scan has passed
    contenders: np.ndarray  # [thread, row] gains


class Histograms(NamedTuple):
    """The features with few values, in blocks of up to LANES."""

    features: np.ndarray  # [block, lane], padded with NONE
    bin_starts: np.ndarray  # [block]
    codes: np.ndarray  # [block, row * LANES + lane] ranks
    pool: np.ndarray  # [histogram, bin, lane], flat: a group's weight in each bin
    filled_weight: np.ndarray  # [histogram] its weight before any subtraction
    free: np.ndarray  # a stack of unused histograms; entry 0 is its height
    fills: np.ndarray  # FILL: the work that the current search needs
    min_rows: int  # a smaller group is quicker to count again than to keep
    minors: np.ndarray  # [thread, class] histograms
    scratch: np.ndarray  # [thread] rows of lanes: two for each class, and one for each bin


class Grown(NamedTuple):
    """What the caller gets."""

    links: np.ndarray  # [split] feature, left and right child (a later split, or ~leaf), whether NaN goes left
    numbers: np.ndarray  # [split] threshold, gain, the sample weight that passes it
    shares: np.ndarray  # [leaf, class]
    labels: np.ndarray  # [leaf]
    leaves: np.ndarray  # [place among the caller's weights]
