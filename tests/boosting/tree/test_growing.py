"""The grown tree against a naive twin in exact fractions, against scikit-learn, and against its stated rules."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from samme_math.boosting.tree import TreeGrower, grower
from samme_math.boosting.tree.layout import TIE
from samme_math.boosting.tree.ranking import MAX_CODES


@pytest.fixture(params=["sorted lists", "histograms", "both"], autouse=True)
def search(request, monkeypatch):
    """Which search a feature gets is a matter of speed alone, so every test runs with each."""

    def choose(n_ranks, *_):
        wanted = np.arange(len(n_ranks)) % 2 == 0 if request.param == "both" else request.param == "histograms"
        return wanted & (n_ranks <= MAX_CODES)

    monkeypatch.setattr(grower, "_quicker_by_histogram", choose)


def grow(X, y, weights=None, leaves=2, **options):
    X, y = np.asarray(X, float).reshape(len(y), -1), np.asarray(y)
    with TreeGrower(X, y, y.max() + 1, leaves, **options) as trees:
        return trees.grow(np.ones(len(y)) if weights is None else np.asarray(weights, float))


def naive_leaves(X, y, weights, max_leaves):
    """Best-first growth by the definition of Gini impurity, without rounding. Returns each row's leaf and label."""
    X, weights, tie = np.where(np.isnan(X), np.inf, X), [Fraction(w) for w in weights], Fraction(TIE)

    def class_weights(rows):
        return [sum(weights[i] for i in rows if y[i] == k) for k in range(max(y) + 1)]

    def impurity(rows):
        totals = class_weights(rows)
        return sum(totals) - sum(t * t for t in totals) / sum(totals)

    def first_of_the_best(options):
        best, scale, _ = max(options, key=lambda option: option[0])
        return best, scale, next(choice for gain, _, choice in options if gain >= best - tie * (best + scale))

    def best_split(rows):
        totals, before, by_feature = class_weights(rows), impurity(rows), []
        scale = (sum(totals) - max(totals)) ** 2 / sum(totals)
        for column in X.T if before else []:
            sides = [(rows[column[rows] <= v], rows[column[rows] > v]) for v in np.unique(column[rows])[:-1]]
            if sides:
                by_feature.append(first_of_the_best([(before - sum(map(impurity, s)), scale, s) for s in sides]))
        if not by_feature:
            return None
        gain, _, sides = first_of_the_best(by_feature)
        return gain if gain >= tie * scale else 0, scale, sides

    leaves = [np.arange(len(y))]
    splits = [best_split(leaves[0])]
    while len(leaves) < max_leaves and any(splits):
        number = first_of_the_best([(*split[:2], i) for i, split in enumerate(splits) if split])[2]
        leaves[number], right = splits[number][2]
        leaves.append(right)
        splits[number] = best_split(leaves[number])
        splits.append(best_split(right))
    numbers, labels = np.empty(len(y), int), np.empty(len(y), int)
    for number, rows in enumerate(leaves):
        totals = class_weights(rows)
        numbers[rows], labels[rows] = number, next(k for k, t in enumerate(totals) if t >= max(totals) * (1 - tie))
    return numbers, labels


def awkward_table(seed, max_rows=30):
    """Few rows, many ties, some NaN, and weights that are equal, small integers, or spread over many magnitudes."""
    random = np.random.default_rng(seed)
    n, d = random.integers(1, max_rows), random.integers(1, 4)
    X = random.integers(random.choice([1, 2, 4, 50], d), size=(n, d)).astype(float)
    X[random.random((n, d)) < random.choice([0, 0.2])] = np.nan
    weights = [np.ones(n), random.integers(1, 4, n) / 10, random.random(n), 10.0 ** random.uniform(-60, 0, n)][seed % 4]
    return X, random.integers(random.integers(2, 6), size=n), weights, int(random.integers(2, 12))


def test_it_grows_the_tree_of_the_naive_twin():
    for seed in range(60):
        X, y, weights, max_leaves = awkward_table(seed)
        tree, leaves = grow(X, y, weights, max_leaves)
        numbers, labels = naive_leaves(X, y, weights, max_leaves)
        assert np.array_equal(leaves, numbers), seed
        assert np.array_equal(tree.predict(X), labels), seed
        assert np.array_equal(tree.apply(X), leaves), seed


@pytest.mark.parametrize("n, d, n_classes, max_leaves", [(250, 4, 2, 2), (250, 11, 3, 6), (4000, 9, 7, 30)])
def test_it_grows_scikit_learns_tree_where_there_are_no_ties(n, d, n_classes, max_leaves):
    random = np.random.default_rng(n + d)
    X, unseen = random.normal(size=(2, n, d)).astype(np.float32)
    X[:, ::2] = np.round(X[:, ::2] * 8)
    y, weights = (X[:, 0] / 8 + X[:, 1] + random.normal(size=n)).argsort().argsort() * n_classes // n, random.random(n)
    tree, _ = grow(X, y, weights, max_leaves)
    theirs = DecisionTreeClassifier(max_leaf_nodes=max_leaves, random_state=0).fit(X, y, weights)
    assert tree.predict_proba(unseen) == pytest.approx(theirs.predict_proba(unseen), abs=1e-12)
    assert tree.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=1e-12)


@pytest.mark.parametrize("max_bins", [None, 5])
def test_weights_equal_repeated_rows_in_any_order_at_any_scale(max_bins):
    for seed in range(60):
        X, y, _, max_leaves = awkward_table(seed, max_rows=400)
        random = np.random.default_rng(seed)
        counts = random.integers(1, 4, len(y))
        rows = random.permutation(np.repeat(np.arange(len(y)), counts))
        scale = random.choice([1e-310, 0.1, 1e307])
        weighted, leaves = grow(X, y, counts * scale, 4 * max_leaves, max_bins=max_bins)
        repeated, repeated_leaves = grow(X[rows], y[rows], None, 4 * max_leaves, max_bins=max_bins)
        assert np.array_equal(leaves[rows], repeated_leaves), seed
        assert np.array_equal(weighted.thresholds, repeated.thresholds), seed
        assert np.array_equal(weighted.labels, repeated.labels), seed


@pytest.mark.parametrize(
    "increasing",
    [
        lambda x: 1.7e9 + x,
        lambda x: 1 + x * 2.0**-52,
        lambda x: x * 5e-324,
        lambda x: (x - 25) * 7e306,
        lambda x: 1e308 + x * 1e306,
        np.exp,
    ],
)
def test_only_the_order_of_values_matters(increasing):
    for seed in range(12):
        X, y, weights, max_leaves = awkward_table(seed, max_rows=200)
        tree, leaves = grow(increasing(X), y, weights, max_leaves)
        assert np.array_equal(leaves, grow(X, y, weights, max_leaves)[1])
        assert np.array_equal(tree.apply(increasing(X)), leaves)


def test_ties_go_to_the_lowest_feature_threshold_and_class():
    tree, _ = grow(np.column_stack([np.zeros(6), np.arange(6), -np.arange(6)]), [0, 0, 1, 1, 2, 2])
    assert (tree.features.tolist(), tree.thresholds.tolist(), tree.labels.tolist()) == ([1], [1.5], [0, 1])


def test_a_split_without_gain_is_made_so_that_xor_can_be_learnt():
    tree, leaves = grow([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], leaves=4)
    assert tree.labels[leaves].tolist() == [0, 1, 1, 0]


def test_a_light_leaf_with_a_gain_is_split_before_a_heavy_one_with_none():
    X, y = [[0, 0], [0, 0], [0, 1], [0, 1], [1, 0], [1, 1]], [0, 1, 0, 1, 2, 3]
    for a, b, c in np.random.default_rng(0).random((20, 3)) + 0.1:
        tree, leaves = grow(X, y, [a, b, a * c, b * c, 1e-8, 1e-40], leaves=3)
        assert tree.labels[leaves[4:]].tolist() == [2, 3]


@pytest.mark.parametrize("light", [1e-30, 1e-140, 1e-300, 0.0])
def test_a_very_light_row_still_gets_its_leaf(light):
    tree, leaves = grow(range(4), [0, 0, 1, 0], [1, 1, 1, light], leaves=3)
    assert tree.labels[leaves].tolist() == [0, 0, 1, 0]


def test_nan_sorts_last_and_can_be_split_from_every_number():
    tree, _ = grow([0, 1, np.nan, np.nan], [0, 0, 1, 1])
    assert tree.predict([[1e308], [np.nan]]).tolist() == [0, 1]


def test_where_a_feature_had_no_gaps_nan_goes_the_way_of_most_of_the_sample_weight():
    random = np.random.default_rng(0)
    X, y, sample_weights = random.random((300, 2)), random.integers(3, size=300), random.random(300) ** 4
    X[0, 1] = np.nan
    tree, _ = grow(X, y, random.random(300), 40, sample_weights=sample_weights)
    rows = {0: np.ones(300, bool)}
    for split, (feature, threshold) in enumerate(zip(tree.features, tree.thresholds, strict=True)):
        left, right = rows[split] & (X[:, feature] <= threshold), rows[split] & ~(X[:, feature] <= threshold)
        rows.update(zip(tree.children[split], (left, right), strict=True))
        assert tree.missing_go_left[split] == (feature == 0 and sample_weights @ left > sample_weights @ right)
    assert tree.missing_go_left.any()


def test_a_grower_can_keep_a_tree_smaller():
    X, y, weights, _ = awkward_table(2, max_rows=400)
    trees = TreeGrower(X, y, y.max() + 1, 30)
    for size in 2, 30, 5:
        assert np.array_equal(trees.grow(weights, size)[1], grow(X, y, weights, size)[1])


def test_constant_features_give_one_leaf():
    tree, leaves = grow(np.zeros((10, 2)), [0] * 8 + [1, 2], leaves=8)
    assert tree.predict_proba([[5, 5]])[0] == pytest.approx([0.8, 0.1, 0.1])
    assert (tree.n_leaves, leaves.tolist(), tree.feature_importances_.tolist()) == (1, [0] * 10, [0, 0])


def test_three_hundred_classes_and_no_limit_on_leaves():
    y = np.arange(1200) // 4
    tree, leaves = grow(np.column_stack([y % 20, y // 20]), y, leaves=10**12)
    assert tree.n_leaves == 300
    assert np.array_equal(tree.labels[leaves], y)


@pytest.mark.parametrize("max_bins", [2, 16, 255, 300])
def test_bins_hold_equally_many_values_and_nan_has_its_own(max_bins):
    random = np.random.default_rng(max_bins)
    X = random.permuted(np.tile(np.append(np.arange(1200.0), [np.nan] * 50), (2, 1)), axis=1).T
    y, weights = random.integers(3, size=len(X)), random.random(len(X))
    starts = np.arange(max_bins) * 1200 // max_bins
    bins = np.where(np.isnan(X), np.nan, starts.searchsorted(X, side="right"))
    tree, leaves = grow(X, y, weights, 40, max_bins=max_bins)
    assert np.array_equal(leaves, grow(bins, y, weights, 40)[1])
    assert np.array_equal(tree.apply(X), leaves)


def test_a_table_of_weights_equals_a_row_for_each_label():
    random = np.random.default_rng(0)
    X, table = random.integers(30, size=(200, 3)).astype(float), random.random((200, 4))
    table[np.arange(200), random.integers(4, size=200)] = 0
    tree, leaves = TreeGrower(X, None, 4, 9).grow(table)
    assert np.array_equal(leaves, grow(X.repeat(4, axis=0), np.tile(range(4), 200), table.ravel(), 9)[1][::4])
    assert tree.labels.tolist() == [table[leaves == leaf].sum(axis=0).argmax() for leaf in range(9)]


def test_chosen_rows_grow_the_tree_of_their_copy():
    X, y, weights, _ = awkward_table(2, max_rows=400)
    rows = np.random.default_rng(0).permutation(len(y))[::2]
    tree, leaves = grow(X[rows], y[rows], weights[rows], 20, max_bins=9)
    chosen, chosen_leaves = TreeGrower(X, y[rows], y.max() + 1, 20, 9, rows).grow(weights[rows])
    assert np.array_equal(leaves, chosen_leaves)
    assert np.array_equal(tree.thresholds, chosen.thresholds)


def test_a_grower_keeps_nothing_from_one_tree_to_the_next_and_changes_no_input():
    random = np.random.default_rng(0)
    X, y = random.integers(20, size=(3000, 12)).astype(float)[:, ::2], random.integers(4, size=3000)
    trees = TreeGrower(X, y, 4, 50)
    for weights in random.random((3, 3000)) ** 20:
        X.flags.writeable = y.flags.writeable = weights.flags.writeable = False
        tree, leaves = trees.grow(weights)
        assert np.array_equal(tree.apply(X), leaves)
        assert np.array_equal(leaves, grow(np.asfortranarray(X), y, weights, 50)[1])
