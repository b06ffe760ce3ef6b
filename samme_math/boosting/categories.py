"""An order for a column's categories, so that one threshold can part them into two sets.

For two classes, the best set is always a stretch of the order by class share. For more, the order is along the first
principal component of the shares.
"""

import numpy as np

MANY_CATEGORIES = 20  # with more, an order by class can fit noise
FEWEST_ROWS = 5  # for one of so many categories to be kept. Names and serial numbers never are
LUCK = 3.0  # standard deviations of chi-squared


def order_categories(codes: np.ndarray, y: np.ndarray, weights: np.ndarray, n_classes: int) -> np.ndarray:
    """The codes that these rows can speak for, in order. The others are to count as missing."""
    known = ~np.isnan(codes)
    codes, y, weights = codes[known].astype(np.intp), y[known], weights[known]
    counts, totals = np.bincount(codes), np.bincount(codes, weights)
    many = np.count_nonzero(counts) > MANY_CATEGORIES
    kept = np.flatnonzero((counts >= (FEWEST_ROWS if many else 1)) & (totals > 0))
    if len(kept) < 2:
        return kept
    places = np.full(len(counts), len(kept))
    places[kept] = np.arange(len(kept))
    table = np.bincount(places[codes] * n_classes + y, weights, (len(kept) + 1) * n_classes).reshape(-1, n_classes)[:-1]
    table = table / table.sum()
    sizes, priors = table.sum(axis=1), table.sum(axis=0)
    excess = table / sizes[:, None] - priors
    if many and not _beyond_luck(excess, sizes, priors, weights):
        return kept[sizes.round(9).argsort(kind="stable")]  # an order that knows nothing of the classes
    scores = excess @ _principal_axis(excess * np.sqrt(sizes)[:, None])
    return kept[np.lexsort((*excess.T.round(9), sizes.round(9), scores.round(9)))]


def _beyond_luck(excess: np.ndarray, sizes: np.ndarray, priors: np.ndarray, weights: np.ndarray) -> bool:
    """Pearson's test of whether the classes depend on the category."""
    weights, present = weights / weights.max(), priors > 0
    n_rows, freedom = weights.sum() ** 2 / (weights @ weights), (len(sizes) - 1) * (present.sum() - 1)
    chi_squared = n_rows * sizes @ (excess[:, present] ** 2 / priors[present]).sum(axis=1)
    return chi_squared > freedom + LUCK * np.sqrt(2 * freedom)


def _principal_axis(points: np.ndarray) -> np.ndarray:
    """Neither the order of the points nor their last digits choose between equally good axes, or the sign."""
    points = points.round(10)
    axis = np.linalg.svd(points[np.lexsort(points.T)], full_matrices=False).Vh[0]
    return axis * np.sign(axis[np.abs(axis) > np.abs(axis).max() / 2][-1])


def renumber(codes: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each code's place in the order, or NaN."""
    places = np.full(order.max(initial=0) + 2, np.nan)
    places[order] = np.arange(len(order))
    return places[np.fmin(codes, len(places) - 1).astype(np.intp)]
