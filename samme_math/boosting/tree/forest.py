"""Grown trees, alone and voting together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .layout import TIE, Values
from .simd import aligned
from .threads import share_out
from .voting import BLOCK, Packed, tally

BUSY = 24  # following one row through a split costs as much as putting the split to this many
VISITS_A_PIECE = 100_000  # rows times trees, between which Python sees Ctrl-C and threads take turns
VISITS_A_BATCH = 4_000_000  # of the stages that are worked out together


@dataclass(slots=True, eq=False)
class Tree:
    """A fitted tree. Split 0 is the root; `x <= threshold` goes left, and NaN goes right. Classes are codes from 0."""

    n_features: int
    _links: np.ndarray
    _numbers: np.ndarray
    shares: np.ndarray  # [leaf, class] of the leaf's weight
    labels: np.ndarray  # each leaf's heaviest class

    def __repr__(self) -> str:
        return f"Tree(n_leaves={self.n_leaves})"

    @property
    def n_leaves(self) -> int:
        return len(self.labels)

    @property
    def features(self) -> np.ndarray:
        """Each split's feature, in the order in which the splits were made."""
        return self._links[:, 0]

    @property
    def thresholds(self) -> np.ndarray:
        return self._numbers[:, 0]

    @property
    def children(self) -> np.ndarray:
        """Each split's left and right child: a later split, or `~leaf`, which is negative."""
        return self._links[:, 1:]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in Gini impurity; all 0 if it didn't fall."""
        gains = np.bincount(self.features, self._numbers[:, 1], self.n_features)
        return gains / (gains.sum() or 1.0)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Each row's leaf."""
        leaf_numbers = np.arange(self.n_leaves, dtype=np.float64)[:, None]
        return Forest([self], [1.0], leaf_numbers).votes(X)[:, 0].astype(np.intp)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.labels[self.apply(X)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.shares[self.apply(X)]


class Forest:
    """Trees packed for voting. The winner is the class with the most votes; of those that tie, the lowest.

    Tree m adds `steps[m]` to its leaf's label. Given `scores`, a row for each leaf of each tree in turn, it adds
    `steps[m]` times its leaf's row instead.
    """

    def __init__(self, trees: Sequence[Tree], steps: ArrayLike, scores: np.ndarray | None = None) -> None:
        steps, sizes = np.array(steps, dtype=np.float64), np.array([len(tree.labels) for tree in trees])
        if not trees or steps.shape != sizes.shape or (scores is not None and len(scores) != sizes.sum()):
            raise ValueError("A forest needs at least one tree, a step for each tree, and any scores for each leaf.")
        if len({(tree.n_features, tree.shares.shape[1]) for tree in trees}) > 1:
            raise ValueError("The trees of a forest must have the same features and classes.")
        self.n_features = trees[0].n_features
        no_scores = np.empty((0, trees[0].shares.shape[1]))
        links = np.concatenate([tree._links for tree in trees])
        numbers = np.concatenate([tree._numbers for tree in trees])
        is_used = np.bincount(links[:, 0], minlength=1) > 0
        self._packed = Packed(
            used=np.flatnonzero(is_used),
            leaf_starts=np.append(0, sizes.cumsum()),
            columns=(is_used.cumsum(dtype=np.uint32) - 1)[links[:, 0]],
            thresholds=numbers[:, 0].copy(),
            children=links[:, 1:].flatten(),
            busy=(numbers[:, 2] * BUSY >= 1) | np.repeat(sizes <= BUSY, sizes - 1),
            labels=np.concatenate([tree.labels for tree in trees]).astype(np.uint32),
            scores=no_scores if scores is None else np.array(scores, np.float64, order="C"),
            steps=steps,
            ties=np.cumsum(TIE * np.abs(steps)),
        )

    def __len__(self) -> int:
        return len(self._packed.steps)

    def votes(self, X: np.ndarray) -> np.ndarray:
        """Each row's votes for each class, summed in the order of the trees."""
        table, votes = self._start(X)
        self._tally(table, (0, len(self)), votes, 0)
        return votes.T

    def winners(self, X: np.ndarray) -> np.ndarray:
        table, votes = self._start(X)
        return self._tally(table, (0, len(self)), votes, 1)[0].astype(np.intp)

    def staged_votes(self, X: np.ndarray) -> Iterator[np.ndarray]:
        table, votes = self._start(X)
        for m in range(len(self)):
            self._tally(table, (m, m + 1), votes, 0)
            yield votes.copy().T

    def staged_winners(self, X: np.ndarray) -> Iterator[np.ndarray]:
        table, votes = self._start(X)
        batch = max(16, VISITS_A_BATCH // max(votes.shape[1], 1))
        for first in range(0, len(self), batch):
            last = min(first + batch, len(self))
            yield from self._tally(table, (first, last), votes, last - first)

    def _start(self, X: np.ndarray) -> tuple[Values, np.ndarray]:
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != self.n_features:
            raise ValueError(f"X has shape {X.shape}, but the trees were grown on {self.n_features} features.")
        return Values.of(X), np.zeros((self._packed.scores.shape[1], len(X)))

    def _tally(self, table: Values, trees: tuple[int, int], votes: np.ndarray, n_stages: int) -> np.ndarray:
        """Add a range of trees' votes, and return the winners at the last `n_stages` of them."""
        n_rows, n_trees = votes.shape[1], trees[1] - trees[0]
        winners = np.empty((n_stages, n_rows), np.uint16)

        piece = max(VISITS_A_PIECE // n_trees // BLOCK, 1) * BLOCK

        def count(start: int) -> None:
            width = min(n_rows, BLOCK)
            scratch = aligned(2 + len(self._packed.used), width), np.empty((2, width), np.int32)
            tally(self._packed, table, (start, min(start + piece, n_rows)), trees, votes, winners, *scratch)

        share_out(count, range(0, n_rows, piece), wanted=n_rows * n_trees // VISITS_A_PIECE // 2)
        return winners
