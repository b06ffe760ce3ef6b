"""Packed voting against walking each tree in Python."""

import pickle

import numpy as np
import pytest

from samme_math.boosting.tree import Forest, TreeGrower, forest

RANDOM = np.random.default_rng(0)
X = np.where(RANDOM.random((700, 4)) < 0.05, np.nan, RANDOM.normal(size=(700, 4)))
Y = RANDOM.integers(5, size=700)


@pytest.fixture(scope="module")
def trees():
    random = np.random.default_rng(1)
    grown = [
        TreeGrower(table, Y, 5, leaves).grow(random.random(700))[0]
        for leaves in [2, 7, 150, 3, 300]
        for table in [X, np.nan_to_num(X)] * 2
    ]
    return [*grown[:9], TreeGrower(np.zeros_like(X), Y, 5, 2).grow(np.ones(700))[0], *grown[9:]]


def walk(tree, row):
    node = 0 if tree.n_leaves > 1 else ~0
    while node >= 0:
        value = row[tree.features[node]]
        left = tree.missing_go_left[node] if np.isnan(value) else value <= tree.thresholds[node]
        node = tree.children[node, 0 if left else 1]
    return ~node


@pytest.mark.parametrize("kind", ["real steps", "tied steps", "negative steps", "scores"])
def test_votes_and_winners_at_every_stage(trees, kind, monkeypatch):
    monkeypatch.setattr(forest, "VISITS_A_BATCH", 3000)
    monkeypatch.setattr(forest, "VISITS_A_THREAD", 3000)
    monkeypatch.setattr(forest, "ROWS_A_PIECE", 600)
    random = np.random.default_rng(2)
    steps = random.integers(1, 4, len(trees)) / 10 if kind == "tied steps" else random.random(len(trees))
    steps -= 0.4 * (kind == "negative steps")
    scores = [tree.shares if kind == "scores" else np.eye(5)[tree.labels] for tree in trees]
    expected = np.cumsum(
        [s * table[[walk(t, x) for x in X]] for t, s, table in zip(trees, steps, scores, strict=True)], 0
    )
    packed = pickle.loads(pickle.dumps(Forest(trees, steps, np.concatenate(scores) if kind == "scores" else None)))
    assert np.array_equal(list(packed.staged_votes(X)), expected)
    assert np.array_equal(packed.votes(np.asfortranarray(X)), expected[-1])
    assert np.array_equal(list(packed.staged_winners(X)), expected.round(10).argmax(axis=2))
    assert np.array_equal(packed.winners(X[::-2]), expected[-1, ::-2].round(10).argmax(axis=1))
    offsets = random.integers(-3, 4, (len(trees), 5)) / 10
    assert np.array_equal(
        list(packed.staged_winners(X, offsets)), (expected + offsets[:, None]).round(10).argmax(axis=2)
    )
    assert np.array_equal(packed.winners(X, offsets[0]), (expected[-1] + offsets[0]).round(10).argmax(axis=1))


def test_more_leaves_than_short_integers_can_number():
    random = np.random.default_rng(0)
    table, y = random.random((70_000, 2)), random.integers(5, size=70_000)
    tree, leaves = TreeGrower(table, y, 5, 34_000).grow(np.ones(70_000))
    assert tree.n_leaves > 2**15 and np.array_equal(tree.apply(table), leaves)


@pytest.mark.parametrize("n_rows", [0, 1])
def test_few_rows(trees, n_rows):
    packed = Forest(trees, np.ones(len(trees)))
    assert np.array_equal(packed.votes(X[:n_rows]), packed.votes(X)[:n_rows])


@pytest.mark.parametrize(
    "misuse, message",
    [
        (lambda trees: trees[0].apply(X[:, :3]), "grown on 4 features"),
        (lambda trees: Forest(trees, [1.0]), "a step for each tree"),
        (lambda trees: Forest(trees[:1], [1.0], np.ones((1, 5))), "scores for each leaf"),
        (lambda _: TreeGrower(X, Y, 4, 2), "class code from 0 to 3"),
        (lambda _: TreeGrower(X, Y[1:], 5, 2), "for each row"),
        (lambda _: TreeGrower(X[:0], Y[:0], 5, 2), "rows and columns"),
        (lambda _: TreeGrower(X, Y[:1], 5, 2, rows=np.array([700])), "from 0 to 699"),
        (lambda _: TreeGrower(X, Y, 5, 1), "max_leaf_nodes >= 2"),
        (lambda _: TreeGrower(X, Y, 5, 2).grow(np.ones(3)), "expected"),
        (lambda _: TreeGrower(X, Y, 5, 2).grow(np.zeros(700)), "not all zero"),
        (lambda _: TreeGrower(X, Y, 5, 2).grow(X[:, 0]), "finite"),
    ],
)
def test_what_would_send_a_kernel_astray_is_refused(trees, misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(trees)
