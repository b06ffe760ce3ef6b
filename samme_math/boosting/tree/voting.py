"""The kernels that send rows down trees and count their votes, a block of rows at a time.

A value is first replaced by its *code*: how many of its feature's thresholds lie below it. Codes are short integers, so
the compiler can compare many of them at once.
"""

from typing import NamedTuple

import numpy as np

from .compiling import entry_point, inlined
from .layout import Values
from .ranking import count_below

BLOCK = 512  # rows that go through all the trees together, staying in the cache
MIN_SWEPT_ROWS = 32
MISSING = -1  # the code of NaN: the least, unless a split's mask clears its sign and so makes it the greatest
COLUMN, MASK, CUT, LEFT = range(4)  # a split's entries. Its right child follows its left


class Thresholds(NamedTuple):
    """The distinct thresholds of each feature that some split reads."""

    features: np.ndarray  # [column]
    starts: np.ndarray  # [column]
    values: np.ndarray  # they ascend within a column


class Voters(NamedTuple):
    """Many trees, end to end. Tree m's leaves start at `leaf_starts[m]`, and its splits m places earlier."""

    leaf_starts: np.ndarray
    splits: np.ndarray  # [split] `code & MASK <= CUT` goes left. A child is a later split of the same tree, or ~leaf
    busy: np.ndarray  # [split] whether enough rows pass it to put it to all of them; then its parent is busy too
    labels: np.ndarray  # [leaf]
    scores: np.ndarray  # [leaf, class], or no rows if each tree votes for its label alone
    steps: np.ndarray  # [tree]
    ties: np.ndarray  # [tree] votes closer than this are equal


class Packed:
    """A cache that pickles of stored format 1 name. Its contents are dropped."""

    def __new__(cls, *_: object) -> "Packed":
        return super().__new__(cls)


@entry_point
def encode(X: Values, first: int, thresholds: Thresholds, codes: np.ndarray, values: np.ndarray) -> None:
    """Fill in `codes[column, row]` for the rows of X from `first` on. `values` is scratch."""
    for start in range(0, codes.shape[1], BLOCK):
        for j in range(len(codes)):
            column = X.flat[(first + start) * X.row_step + thresholds.features[j] * X.column_step :]
            found = codes[j, start : start + BLOCK]
            for row in range(len(found)):
                values[row] = column[np.uint64(row * X.row_step)]
            count_below(values, thresholds.values[thresholds.starts[j] : thresholds.starts[j + 1]], found)
            for row in range(len(found)):
                found[row] = found[row] if values[row] == values[row] else MISSING


@inlined
def find_leaves(
    splits: np.ndarray, busy: np.ndarray, codes: np.ndarray, start: int, nodes: np.ndarray, moving: np.ndarray
) -> None:
    """Set `nodes[row]` to ~leaf in one tree, for the rows from `start` on. No step branches on a code."""
    short = nodes.dtype.type
    for row in range(len(nodes)):
        nodes[row] = 0 if len(splits) else ~0

    # Each busy split is put to every row, which vectorises.
    n_swept = 0
    for split in range(len(splits) if len(nodes) >= MIN_SWEPT_ROWS else 0):
        if busy[split]:
            column, mask, cut = codes[splits[split, COLUMN], start:], splits[split, MASK], splits[split, CUT]
            here, left, right = short(split), splits[split, LEFT], splits[split, LEFT + 1]
            for row in range(len(nodes)):
                child, node = left if short(column[row] & mask) <= cut else right, nodes[row]
                nodes[row] = child if node == here else node
            n_swept += 1

    # The rows that haven't arrived go on, a level at a time.
    n_moving = np.uint64(0)
    for row in range(len(nodes) if n_swept < len(splits) else 0):
        moving[n_moving] = row
        n_moving += np.uint64(nodes[row] >= 0)
    while n_moving:
        kept = np.uint64(0)
        for i in range(n_moving):
            place = np.uint32(moving[i])
            at = np.uint32(nodes[place])
            code = codes[np.uint32(splits[at, COLUMN]), np.uint64(start + place)] & splits[at, MASK]
            nodes[place] = child = splits[at, np.uint64(LEFT + (code > splits[at, CUT]))]
            moving[kept] = place
            kept += np.uint64(child >= 0)
        n_moving = kept


@inlined
def elect(
    votes: np.ndarray, start: int, offsets: np.ndarray, tie: float, leaders: np.ndarray, most: np.ndarray
) -> None:
    """Find each row's most votes, counting each class's offset, and the lowest class that ties with them."""
    for row in range(len(leaders)):
        most[row] = -np.inf
    for k in range(len(votes)):
        own, offset = votes[k, start:], offsets[k]
        for row in range(len(leaders)):
            most[row] = max(most[row], own[row] + offset)
    for k in range(len(votes) - 1, -1, -1):
        own, offset = votes[k, start:], offsets[k]
        for row in range(len(leaders)):
            leaders[row] = k if own[row] + offset - most[row] >= -tie else leaders[row]


@inlined
def challenge(
    labels: np.ndarray, risen: np.ndarray, tie: float, before: np.ndarray, leaders: np.ndarray, most: np.ndarray
) -> bool:
    """`elect`, when only one class of each row has gained votes. Returns False if some row is too close to call."""
    close = 0
    for row in range(len(leaders)):
        lead, label, leader = risen[row] - most[row], labels[row], before[row]
        close += abs(lead) <= 2 * tie
        leaders[row], most[row] = label if lead > 0 else leader, max(most[row], risen[row])
    return close == 0


@entry_point
def tally(
    voters: Voters,
    codes: np.ndarray,
    first_row: int,
    trees: tuple[int, int],
    votes: np.ndarray,
    winners: np.ndarray,
    offsets: np.ndarray,
    floats: np.ndarray,
    integers: np.ndarray,
) -> None:
    """Add a range of trees' votes to `votes[class, row]`, for the rows that `codes` holds.

    `winners` gets the last few stages. `offsets[stage, class]` is added to their votes: a row for each, or one of 0s.
    """
    most, risen = floats[0], floats[1]
    for block in range(0, codes.shape[1], BLOCK):
        nodes, spare, start = integers[0, : codes.shape[1] - block], integers[1], first_row + block
        for m in range(trees[0], trees[1]):
            first, last, step, tie = voters.leaf_starts[m], voters.leaf_starts[m + 1], voters.steps[m], voters.ties[m]
            find_leaves(voters.splits[first - m : last - m - 1], voters.busy[first - m :], codes, block, nodes, spare)
            labels, scores = voters.labels[first:last], voters.scores[first:last]
            for k in range(len(votes) if len(scores) else 0):
                own = votes[k, start:]
                for row in range(len(nodes)):
                    own[row] += step * scores[np.uint32(~nodes[row]), k]
            for row in range(0 if len(scores) else len(nodes)):
                spare[row] = label = labels[np.uint32(~nodes[row])]
                votes[label, np.uint64(start + row)] = risen[row] = votes[label, np.uint64(start + row)] + step

            stage = m - trees[1] + len(winners)
            if stage >= 0:
                leaders = winners[stage, start : start + len(nodes)]
                one_rose = stage > 0 and len(scores) == 0 and step > 0 and len(offsets) == 1
                if not (one_rose and challenge(spare, risen, tie, winners[stage - 1, start:], leaders, most)):
                    elect(votes, start, offsets[min(stage, len(offsets) - 1)], tie, leaders, most)
