"""The search for features with many values: scan each leaf's rows in sorted order, with running sums."""

from typing import Any

import numpy as np

from .compiling import kernel
from .layout import MIDDLE, NO_GAIN, TIE, SortedLists, State
from .simd import LANES, prefetch, spread, store

LOOK_AHEAD, FAR_ROWS = 96, 30_000  # in a table of more rows than that, weights are slow to arrive unless sent for


@kernel
def partition(rows: np.ndarray, keys: np.ndarray, cut: int, out: np.ndarray, spare: np.ndarray) -> Any:
    """Write to `out`, which may be `rows`, those whose key is at most the cut and then the others. Count the first."""
    n_left = n_right = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        out[n_left] = spare[n_right] = row  # writing both is quicker than a branch that can't be predicted
        side = np.uint64(keys[row] > cut)
        n_left += np.uint64(1) - side
        n_right += side
    right = out[n_left:]
    for i in range(len(right)):
        right[i] = spare[i]
    return np.int64(n_left)


@kernel
def split_lists(task: int, thread: int, state: State, lists: SortedLists) -> None:
    """In each of a task's lists, share the rows of the leaf that was just split between its children."""
    left, right = state.search[0].leaves[0], state.search[0].leaves[1]
    start, stop, spare = state.leaves[left].start, state.leaves[right].stop, state.spare_rows[thread]
    for index in range(lists.task_starts[task], lists.task_starts[task + 1]):
        parent = lists.root[lists.features[index]] if right == 1 else lists.lists[index]
        partition(parent[start:stop], state.goes_right, 0, lists.lists[index, start:stop], spare)


@kernel
def class_terms(leaf: Any, groups: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[bool, float]:
    """Fill in what a unit of each class's weight adds to a scan's running sums. Return `plane` and `curvature`.

    A gain's numerator is the squared length of the vector of excesses, w_k - p_k w. A row adds its weight times `first`
    to one sum, u, and times `second` to another, v. With at most three classes the vector lies in a plane, and u and v
    are its coordinates. With more, u is the minor weight passed, `squares` is the sum of each minor class's weight
    squared, and the numerator expands to `squares + u^2 - w (v - w curvature)`.
    """
    per_weight, curvature, n_minors, last_minor = 1 / leaf.weight, leaf.minor_share**2, 0, 0
    for k in range(len(groups)):
        is_minor, share = (k != leaf.major) & (groups[k].weight > 0), groups[k].weight * per_weight
        first[k], second[k] = is_minor, is_minor * 2 * (share + leaf.minor_share)
        curvature += is_minor * share * share
        n_minors, last_minor = n_minors + is_minor, k if is_minor else last_minor
    if n_minors > 2:
        return False, curvature
    last_share = groups[last_minor].weight * per_weight
    for k in range(len(groups)):
        both, one = first[k] - leaf.minor_share, (k == last_minor) - last_share
        first[k], second[k] = both * 1.5**0.5, (2 * one - both) * 0.5**0.5
    return True, 0.0


@kernel
def search_lists(task: int, thread: int, side: int, ranks: np.ndarray, state: State, lists: SortedLists) -> None:
    """For each of a task's lists, find a leaf's best gain and the lowest cut that ties with it.

    A feature that falls well short of an earlier one gets NO_GAIN: only cuts that pass a rising bar are worked out.
    """
    number, at_root = state.search[0].leaves[side], state.search[0].n_leaves == 1
    leaf, weights, classes, passed = state.leaves[number], state.weights, lists.classes, lists.passed[thread]
    first, second = lists.class_terms[thread, 0], lists.class_terms[thread, 1]
    plane, curvature = class_terms(leaf, state.groups[number], first, second)
    gains, cuts = lists.contenders[thread], state.spare_rows[thread]
    total, scale, n_cuts = leaf.weight, leaf.scale, leaf.stop - leaf.start - 1
    reach = n_cuts - LOOK_AHEAD if len(weights) > FAR_ROWS else 0
    middle, slack, bar = MIDDLE * total, 2 * TIE * scale / total, NO_GAIN  # the bar is on gain / total
    for index in range(lists.task_starts[task], lists.task_starts[task + 1]):
        feature = lists.features[index]
        rows = lists.root[feature] if at_root else lists.lists[index]
        best, n_contenders, remaining = NO_GAIN, np.uint64(0), n_cuts
        for end, step in ((leaf.start, 1), (leaf.stop - 1, -1)):
            for k in range(0 if plane else len(passed) // LANES):
                store(passed, k, spread(0.0))
            w = u = v = squares = 0.0
            lift, bend, i = bar * total, curvature + bar, 0  # the test against the bar, with no division
            while i < remaining:
                if i < reach:
                    coming = rows[np.uint64(end + (i + LOOK_AHEAD) * step)]
                    prefetch(weights, coming)
                    prefetch(classes, coming)
                row = rows[np.uint64(end + i * step)]
                weight, k = weights[row], classes[row]
                w += weight
                if step == 1 and w > middle:
                    break
                i += 1
                u += weight * first[k]
                v += weight * second[k]
                if plane:
                    square, cross = u * u + v * v, 0.0
                    if square < w * (lift - w * bend):
                        continue
                else:
                    weight *= first[k]
                    before = passed[k]
                    passed[k] = after = before + weight
                    squares += weight * (before + after)
                    square, cross = squares + u * u, v
                    if square < w * (cross + lift - w * bend):
                        continue
                rank, next_rank = ranks[feature, row], ranks[feature, rows[np.uint64(end + i * step)]]
                if rank != next_rank:
                    numerator = max(square - w * (cross - w * curvature), 0.0)
                    bar = max(bar, numerator / (w * (total - w)) * (1 - 2 * TIE) - slack)
                    lift, bend = bar * total, curvature + bar
                    gains[n_contenders] = gain = numerator / (w * (1 - w / total))
                    cuts[n_contenders] = min(rank, next_rank)
                    n_contenders += np.uint64(1)
                    best = max(best, gain)
            remaining -= i
        cut = len(weights)
        for i in range(n_contenders):
            cut = min(cut, cuts[i] if gains[i] >= best - TIE * (best + scale) else cut)
        state.gains[side, feature], state.cuts[side, feature] = best, cut
