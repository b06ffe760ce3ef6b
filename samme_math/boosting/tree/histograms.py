"""The search for features with few values: sum each group's weights by value, then scan the sums.

When a group is split, only its smaller part is counted. The larger part inherits the histogram, less the smaller.
"""

from typing import Any

import numpy as np

from .compiling import inlined, kernel
from .layout import MIDDLE, NO_GAIN, NONE, TIE, Histograms, State
from .simd import LANES, any_less, load, spread, store, where_less

# Subtraction leaves errors in proportion to the weight first counted, which must stay under the tolerance for ties.
MIN_INHERITED_SCALE = 1e-4


@inlined
def release(group: Any, free: np.ndarray) -> None:
    if group.histogram != NONE:
        free[0] += 1
        free[free[0]] = group.histogram
        group.histogram = NONE


@kernel
def drop_histograms(groups: np.ndarray, fewest_rows: int, free: np.ndarray) -> None:
    """Keep only the histograms of groups with at least this many rows."""
    for k in range(len(groups)):
        if groups[k].stop - groups[k].start < fewest_rows:
            release(groups[k], free)


@kernel
def plan_fills(state: State, histograms: Histograms) -> bool:
    """List the counting that the search needs, and say whether any of it is by subtraction.

    A split leaf's histograms arrive in the groups of its left child.
    """
    search, free = state.search[0], histograms.free
    search.n_fills = 0
    subtracts = False
    for k in range(state.groups.shape[1]):
        small, large, bequest = NONE, search.leaves[0], NONE
        if search.n_leaves == 2:
            small = search.leaves[1]
            left, right = state.groups[large, k], state.groups[small, k]
            if left.start == right.stop:
                continue
            if right.stop - right.start > left.stop - left.start:
                small, large = large, small
                left.histogram, right.histogram = NONE, left.histogram
        heir = state.groups[large, k]
        if heir.histogram != NONE:
            precise = state.leaves[large].scale >= MIN_INHERITED_SCALE * histograms.filled_weight[heir.histogram]
            if state.leaves[large].impure and precise:
                bequest, subtracts = heir.histogram, True
            else:
                release(heir, free)
        for number in (small, large):
            if number == NONE or not (state.leaves[number].impure or bequest != NONE):
                continue
            group = state.groups[number, k]
            if group.histogram == NONE and group.stop > group.start:
                group.histogram = free[free[0]]
                free[0] -= 1
                histograms.filled_weight[group.histogram] = group.weight
                fill = histograms.fills[search.n_fills]
                fill.histogram, fill.subtract_from = group.histogram, bequest
                fill.start, fill.stop = group.start, group.stop
                search.n_fills += 1
    return subtracts


@kernel
def fill_block(block: int, state: State, histograms: Histograms) -> None:
    """For one block of features, do the counting and subtracting that was planned."""
    bins, pool_step = histograms.pool[histograms.bin_starts[block] * LANES :], histograms.bin_starts[-1]
    n_bins = histograms.bin_starts[block + 1] - histograms.bin_starts[block]
    rows, weights, codes = state.rows, state.weights, histograms.codes[block]
    for fill in histograms.fills[: state.search[0].n_fills]:
        part = bins[np.uint64(fill.histogram * pool_step * LANES) :]
        for b in range(n_bins):
            store(part, b, spread(0.0))
        for i in range(np.uint64(fill.start), np.uint64(fill.stop)):
            row = rows[i]
            weight = weights[row]
            for lane in range(LANES):
                part[codes[row * LANES + lane] * LANES + lane] += weight
        if fill.subtract_from != NONE:
            for b in range(n_bins):
                rest = load(bins, fill.subtract_from * pool_step + b) - load(part, b)
                store(bins, fill.subtract_from * pool_step + b, where_less(rest, spread(0.0), spread(0.0), rest))


@kernel
def search_block(block: int, thread: int, side: int, state: State, histograms: Histograms) -> None:
    """For each of a block's features, find a leaf's best gain and the lowest cut that ties with it."""
    number = state.search[0].leaves[side]
    leaf, groups = state.leaves[number], state.groups[number]
    minors, scratch = histograms.minors[thread], histograms.scratch[thread]
    bins, pool_step = histograms.pool[histograms.bin_starts[block] * LANES :], histograms.bin_starts[-1]
    n_bins, n_classes = histograms.bin_starts[block + 1] - histograms.bin_starts[block], len(groups)
    shares, excesses, gains = scratch, scratch[n_classes * LANES :], scratch[2 * n_classes * LANES :]
    n_minors = np.uint64(0)
    for k in range(n_classes):
        minors[n_minors] = groups[k].histogram * pool_step
        store(shares, n_minors, spread(groups[k].weight * (1 / leaf.weight)))
        n_minors += np.uint64((k != leaf.major) & (groups[k].histogram != NONE))
    major = groups[leaf.major].histogram * pool_step

    zero, no_gain, minor_share = spread(0.0), spread(NO_GAIN), spread(leaf.minor_share)
    middle, one, per_weight = spread(MIDDLE * leaf.weight), spread(1.0), spread(1 / leaf.weight)
    best = no_gain
    for b in range(n_bins):
        store(gains, b, no_gain)
    for first, step, shift in ((0, 1, 0), (n_bins - 1, -1, -1)):
        for j in range(n_minors):
            store(excesses, j, zero)
        w = minor_excess = zero
        for b in range(first, first + step * (n_bins - 1), step):
            minor = zero
            for j in range(n_minors):
                minor += load(bins, minors[j] + b)
            weight = minor + load(bins, major + b)
            w += weight
            if not any_less(w, middle):
                break
            minor_excess += minor - minor_share * weight
            numerator = minor_excess * minor_excess
            for j in range(n_minors):
                excess = load(excesses, j) + (load(bins, minors[j] + b) - load(shares, j) * weight)
                store(excesses, j, excess)
                numerator += excess * excess
            known = load(gains, b + shift)
            gain = numerator / (w * (one - w * per_weight))
            gain = where_less(zero, w, where_less(w, middle, gain, known), known)
            store(gains, b + shift, gain)
            best = where_less(best, gain, gain, best)

    bar = best - spread(TIE) * (best + spread(leaf.scale))
    bar, cut, place = where_less(bar, zero, zero, bar), zero, spread(n_bins)
    for b in range(n_bins - 1, -1, -1):
        place = place - one
        cut = where_less(load(gains, b), bar, cut, place)
    store(scratch, 0, best)
    store(scratch, 1, cut)
    for lane in range(LANES):
        feature = histograms.features[block, lane]
        if feature != NONE:
            state.gains[side, feature], state.cuts[side, feature] = scratch[lane], scratch[LANES + lane]
