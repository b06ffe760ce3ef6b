"""Grown trees, alone and voting together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .layout import TIE, Values
from .threads import share_out
from .voting import BLOCK, Thresholds, Voters, encode, tally

BUSY = 64  # following one row through a split costs as much as putting the split to this many
ROWS_A_PIECE = 8 * BLOCK  # between which Python sees Ctrl-C and threads take turns
VISITS_A_THREAD = 300_000  # rows times trees
VISITS_A_BATCH = 4_000_000  # of the stages that are worked out together


@dataclass(slots=True, eq=False)
class Tree:
    """A fitted tree. Split 0 is the root, and `x <= threshold` goes left. Classes are codes from 0."""

    n_features: int
    n_classes: int
    links: np.ndarray  # as in `layout.Grown`
    numbers: np.ndarray
    labels: np.ndarray  # each leaf's heaviest class
    shares: np.ndarray | None  # [leaf, class] of the leaf's weight, if they were kept

    def __repr__(self) -> str:
        return f"Tree(n_leaves={self.n_leaves})"

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        fields = state[1]
        if "_links" in fields:  # stored format 1, in which NaN always went right
            fields["links"] = np.pad(fields.pop("_links"), [(0, 0), (0, 1)])
            fields["numbers"], fields["n_classes"] = fields.pop("_numbers"), fields["shares"].shape[1]
        for name, value in fields.items():
            setattr(self, name, value)

    @property
    def n_leaves(self) -> int:
        return len(self.labels)

    @property
    def features(self) -> np.ndarray:
        """Each split's feature, in the order in which the splits were made."""
        return self.links[:, 0]

    @property
    def thresholds(self) -> np.ndarray:
        return self.numbers[:, 0]

    @property
    def children(self) -> np.ndarray:
        """Each split's left and right child: a later split, or `~leaf`, which is negative."""
        return self.links[:, 1:3]

    @property
    def missing_go_left(self) -> np.ndarray:
        return self.links[:, 3] > 0

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in Gini impurity; all 0 if it didn't fall."""
        gains = np.bincount(self.features, self.numbers[:, 1], self.n_features)
        return gains / (gains.sum() or 1.0)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Each row's leaf."""
        leaf_numbers = np.arange(self.n_leaves, dtype=np.float64)[:, None]
        return Forest([self], [1.0], leaf_numbers).votes(X)[:, 0].astype(np.intp)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.labels[self.apply(X)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The class shares of each row's leaf. If those weren't kept, its label has them all."""
        if self.shares is None:
            return 1.0 * (self.predict(X)[:, None] == np.arange(self.n_classes))
        return self.shares[self.apply(X)]


class Forest:
    """Trees packed for voting. The winner is the class with the most votes; of those that tie, the lowest.

    Tree m adds `steps[m]` to its leaf's label. Given `scores`, a row for each leaf of each tree in turn, it adds
    `steps[m]` times its leaf's row instead. Each class's offset counts towards winning, but is not among its votes.
    """

    def __init__(self, trees: Sequence[Tree], steps: ArrayLike, scores: np.ndarray | None = None) -> None:
        steps, sizes = np.array(steps, dtype=np.float64), np.array([len(tree.labels) for tree in trees])
        if not trees or steps.shape != sizes.shape or (scores is not None and len(scores) != sizes.sum()):
            raise ValueError("A forest needs at least one tree, a step for each tree, and any scores for each leaf.")
        if len({(tree.n_features, tree.n_classes) for tree in trees}) > 1:
            raise ValueError("The trees of a forest must have the same features and classes.")
        self.n_features, n_classes = trees[0].n_features, trees[0].n_classes
        links = np.concatenate([tree.links for tree in trees])
        numbers = np.concatenate([tree.numbers for tree in trees])
        self._thresholds, columns, cuts = _distinct_thresholds(links[:, 0], numbers[:, 0])
        largest = max(sizes.max(), n_classes, len(self._thresholds.features), cuts.max(initial=0) + 2)
        short = np.iinfo(np.int16 if largest < 2**15 else np.int32)
        splits = np.empty((len(links), 5), short.dtype)
        splits.T[:] = columns, np.where(links[:, 3], -1, short.max), cuts, links[:, 1], links[:, 2]
        leaf_starts = np.append(0, sizes.cumsum())
        roots = np.repeat(leaf_starts[:-1] - np.arange(len(trees)), sizes - 1)
        self._voters = Voters(
            leaf_starts=leaf_starts,
            splits=splits,
            busy=(numbers[:, 2] * BUSY >= numbers[roots, 2]) | np.repeat(sizes <= BUSY, sizes - 1),
            labels=np.concatenate([tree.labels for tree in trees]).astype(np.uint32),
            scores=np.empty((0, n_classes)) if scores is None else np.array(scores, np.float64, order="C"),
            steps=steps,
            ties=np.cumsum(TIE * np.abs(steps)),
        )

    def __len__(self) -> int:
        return len(self._voters.steps)

    def votes(self, X: np.ndarray) -> np.ndarray:
        """Each row's votes for each class, summed in the order of the trees."""
        count = _Count(self, X)
        count.add(0, len(self))
        return count.votes.T

    def winners(self, X: np.ndarray, offsets: np.ndarray | None = None) -> np.ndarray:
        return _Count(self, X).add(0, len(self), 1, None if offsets is None else offsets[None])[0].astype(np.intp)

    def staged_votes(self, X: np.ndarray, stages: Sequence[int] | None = None) -> Iterator[np.ndarray]:
        """The votes after each tree, or after each of some ascending numbers of trees."""
        count, first = _Count(self, X, in_stages=True), 0
        del X  # a batch of a sparse table need not outlive the first stage
        for last in range(1, len(self) + 1) if stages is None else stages:
            count.add(first, first := min(last, len(self)))
            yield count.votes.copy().T

    def staged_winners(self, X: np.ndarray, offsets: np.ndarray | None = None) -> Iterator[np.ndarray]:
        batch = max(16, VISITS_A_BATCH // max(len(X), 1))
        count = _Count(self, X, in_stages=len(self) > batch)
        del X
        for first in range(0, len(self), batch):
            last = min(first + batch, len(self))
            yield from count.add(first, last, last - first, None if offsets is None else offsets[first:last])


class _Count:
    """A forest's votes on one table, so far."""

    def __init__(self, forest: Forest, X: np.ndarray, in_stages: bool = False) -> None:
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != forest.n_features:
            raise ValueError(f"X has shape {X.shape}, but the trees were grown on {forest.n_features} features.")
        self.voters, self.thresholds = forest._voters, forest._thresholds
        self.table: Values | None = Values.of(X)
        self.votes = np.zeros((self.voters.scores.shape[1], len(X)))
        self.in_stages = in_stages
        self.codes: dict[int, np.ndarray] = {}  # by first row, kept for the next stage

    def add(self, first: int, last: int, n_stages: int = 0, offsets: np.ndarray | None = None) -> np.ndarray:
        """Add a range of trees' votes, and return the winners at the last `n_stages` of them."""
        (n_classes, n_rows), short = self.votes.shape, self.voters.splits.dtype
        winners = np.empty((n_stages, n_rows), np.uint16)
        offsets = np.zeros((1, n_classes)) if offsets is None or not offsets.any() else np.array(offsets, float)

        def count(start: int) -> None:
            width = min(n_rows, BLOCK)
            floats, integers = np.empty((2, width)), np.empty((2, width), short)
            if (codes := self.codes.get(start)) is None:
                codes = np.empty((len(self.thresholds.features), min(n_rows - start, ROWS_A_PIECE)), short)
                encode(self.table, start, self.thresholds, codes, floats[0])
                if self.in_stages:
                    self.codes[start] = codes
            tally(self.voters, codes, start, (first, last), self.votes, winners, offsets, floats, integers)

        share_out(count, range(0, n_rows, ROWS_A_PIECE), wanted=n_rows * (last - first) // VISITS_A_THREAD)
        self.table = None  # any later stage has the codes
        return winners


def _distinct_thresholds(features: np.ndarray, values: np.ndarray) -> tuple[Thresholds, np.ndarray, np.ndarray]:
    """The splits' thresholds by feature, then each split's column among those features and its place in that column."""
    order = np.lexsort((values, features))
    features, values = features[order], values[order]
    new_column, new_value = np.ones((2, len(order)), bool)
    new_column[1:] = features[1:] != features[:-1]
    new_value[1:] = new_column[1:] | (values[1:] != values[:-1])
    columns, places = np.empty((2, len(order)), np.intp)
    columns[order], places[order] = new_column.cumsum() - 1, new_value.cumsum() - 1
    starts = np.append(places[order[new_column]], new_value.sum())
    return Thresholds(features[new_column], starts, values[new_value]), columns, places - starts[columns]
