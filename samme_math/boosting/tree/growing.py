"""Best-first growth: split the leaf with the greatest gain, search its two children, and repeat.

Ties go to the lowest feature and its lowest threshold, to the lowest leaf, and to the lowest class. A left child keeps
its parent's number. A leaf with more than one class is split even for no gain, so that XOR can be learnt.
"""

from typing import Any

import numpy as np

from .compiling import fused_entry_point, inlined, kernel
from .layout import NO_GAIN, NONE, OPEN, TIE, Grown, Histograms, SortedLists, State, Table
from .ranking import threshold
from .searching import await_search, close_search, next_leaf, open_search, take_tasks
from .sorted_lists import partition
from .threads import read_flag

HEAVIEST, LIGHTEST = 2.0**470, 2.0**-500  # weights are scaled into this range, where their squares are normal floats
MIN_SHARED_COST = 1_500
COST_BETWEEN_PAUSES = 100_000_000  # Python sees Ctrl-C only in a pause


@fused_entry_point
def grow(
    thread: int,
    n_leaves: int,
    weights: np.ndarray,
    heaviest: float,
    grown: Grown,
    table: Table,
    state: State,
    lists: SortedLists,
    histograms: Histograms,
) -> tuple[int, bool]:
    """Grow on from `n_leaves` (0 to begin). Return the number of leaves, and whether the tree is finished.

    Threads other than 0 only help with the searches. They run the same loop so that the search is compiled once.
    """
    search, cost, spent = state.search[0], 0, 0
    helped = read_flag(state.flags, len(state.flags) - 1) == OPEN
    while True:
        if thread == 0:
            if n_leaves == 0 or not search.repeat:
                if spent > COST_BETWEEN_PAUSES:
                    return n_leaves, False
                if n_leaves > 0 and state.queue[1] == NO_GAIN:
                    break
                cost = add_leaf(n_leaves, weights, heaviest, grown, table, state, histograms.free)
                n_leaves, spent = n_leaves + 1, spent + cost
                if n_leaves == len(grown.labels):
                    break
            shared = helped and cost > MIN_SHARED_COST
            open_search(shared, state, histograms)
        else:
            shared = await_search(state.flags)
            if not shared:
                return 0, True
        take_tasks(thread, shared, table.ranks, state, lists, histograms)
        if thread == 0:
            close_search(shared, state, histograms)
    finish(n_leaves, table, state, grown)
    return n_leaves, True


@inlined
def add_leaf(
    n_leaves: int, weights: np.ndarray, heaviest: float, grown: Grown, table: Table, state: State, free: np.ndarray
) -> int:
    """Make the root, or split the best leaf. Returns what it will cost to search the new leaves."""
    if n_leaves == 0:
        plant(weights, heaviest, table.source, table.class_starts, state, free)
    else:
        split(next_leaf(state.queue, state.leaves), n_leaves, table, state, grown)
    search, cost = state.search[0], table.cost_a_leaf
    for side in range(search.n_leaves):
        number = search.leaves[side]
        leaf = state.leaves[number]
        weigh(leaf, state.groups[number], grown.shares[number])
        grown.labels[number] = leaf.major
        cost += (leaf.stop - leaf.start) * table.cost_a_row
    return cost


@kernel
def plant(
    weights: np.ndarray, heaviest: float, source: np.ndarray, class_starts: np.ndarray, state: State, free: np.ndarray
) -> None:
    """Make the root, and forget the last tree."""
    for k in range(state.groups.shape[1]):
        group = state.groups[0, k]
        group.start, group.stop, group.histogram = class_starts[k], class_starts[k + 1], NONE
        total = 0.0
        for row in range(np.uint64(group.start), np.uint64(group.stop)):
            weight = max(weights[source[row]] / heaviest * HEAVIEST, LIGHTEST)
            state.rows[row], state.weights[row] = row, weight
            total += weight
        group.weight = total
    root, search = state.leaves[0], state.search[0]
    root.start, root.stop, root.parent = 0, len(weights), NONE
    search.n_leaves, search.leaves[0], search.repeat = 1, 0, False
    for i in range(len(state.queue)):
        state.queue[i] = NO_GAIN
    free[0] = len(free) - 1
    for i in range(1, len(free)):
        free[i] = len(free) - 1 - i


@kernel
def weigh(leaf: Any, groups: np.ndarray, shares: np.ndarray) -> None:
    """Find a new leaf's weight, major class and class shares."""
    heaviest = minor = 0.0
    for k in range(len(groups)):
        heaviest = max(heaviest, groups[k].weight)
    major = 0
    while groups[major].weight < heaviest * (1 - TIE):
        major += 1
    for k in range(len(groups)):
        minor += groups[k].weight * (k != major)
    total = groups[major].weight + minor
    for k in range(len(groups)):
        shares[k] = groups[k].weight / total
    leaf.major, leaf.weight, leaf.minor_share, leaf.impure = major, total, minor / total, minor > 0
    leaf.scale = minor * leaf.minor_share


@kernel
def split(number: int, new: int, table: Table, state: State, grown: Grown) -> None:
    """Split a leaf: it keeps the rows that go left, and leaf `new` gets the others."""
    leaf, sibling, search = state.leaves[number], state.leaves[new], state.search[0]
    ranks, weights, goes_right = table.ranks[leaf.feature], state.weights, state.goes_right
    n_left, above = 0, np.uint32(len(ranks) - 1)  # the lowest rank that goes right
    for k in range(state.groups.shape[1]):
        left, right = state.groups[number, k], state.groups[new, k]
        right.start, right.stop, right.weight, right.histogram = left.stop, left.stop, 0.0, NONE
        if left.start == left.stop:
            continue
        rows = state.rows[np.uint64(left.start) : np.uint64(left.stop)]
        middle = partition(rows, ranks, leaf.cut, rows, state.spare_rows[0])
        left_weight = right_weight = 0.0
        for i in range(middle):
            row = rows[i]
            left_weight, goes_right[row] = left_weight + weights[row], False
        for i in range(np.uint64(middle), np.uint64(len(rows))):
            row = rows[i]
            right_weight, goes_right[row], above = right_weight + weights[row], True, min(above, ranks[row])
        left.stop = right.start = left.start + middle
        left.weight, right.weight = left_weight, right_weight
        n_left += middle
    sibling.start, sibling.stop = leaf.start + n_left, leaf.stop
    leaf.stop = sibling.start
    search.n_leaves, search.leaves[0], search.leaves[1] = 2, number, new

    index = new - 1
    if leaf.parent != NONE:
        grown.links[leaf.parent, 1 + leaf.side] = index
    leaf.parent, leaf.side, sibling.parent, sibling.side = index, 0, index, 1
    grown.links[index, 0], grown.links[index, 1], grown.links[index, 2] = leaf.feature, ~number, ~new
    grown.numbers[index, 0] = threshold(table, leaf.feature, leaf.cut, above)
    grown.numbers[index, 1] = state.queue[len(state.queue) // 2 + number]


@kernel
def finish(n_leaves: int, table: Table, state: State, grown: Grown) -> None:
    """Give each row its leaf. Where a feature had no gaps, send NaN the way of most of the sample weight."""
    for number in range(n_leaves):
        weight = 0.0
        for group in state.groups[number]:
            for i in range(np.uint64(group.start), np.uint64(group.stop)):
                row = state.rows[i]
                grown.leaves[table.source[row]] = number
                weight += table.sample_weights[row]
        state.leaves[number].weight = weight
    for index in range(n_leaves - 2, -1, -1):  # children come after their parents
        feature, left, right = grown.links[index, 0], grown.links[index, 1], grown.links[index, 2]
        on_left = state.leaves[~left].weight if left < 0 else grown.numbers[left, 2]
        on_right = state.leaves[~right].weight if right < 0 else grown.numbers[right, 2]
        grown.numbers[index, 2] = on_left + on_right
        grown.links[index, 3] = (on_left > on_right * (1 + TIE)) & ~table.has_gaps[feature]
