"""Weak learners as the loop sees them: our own trees, or clones of any classifier that accepts weights."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state

from .labels import codes_of, plain_labels
from .sample import Sample
from .tables import Columns
from .tree import Forest, Tree, TreeGrower
from .tree.layout import TIE
from .tree_learner import TreeLearner

MAX_SHARED_CLASSES = 32  # with more, a leaf that votes for one class keeps that class alone
MAX_LABEL_CELLS = 2**29  # about 6 GB
LEAST_SHARE = np.finfo(float).eps
NO_SHARES = np.empty((0, 0))
Scores = Callable[[np.ndarray], np.ndarray]


class Answer(NamedTuple):
    """What one learner says of some rows. Rows that share a leaf share an answer."""

    predicted: np.ndarray  # [row] a class code
    wrong: np.ndarray  # [row]
    leaves: np.ndarray  # [row]
    shares: np.ndarray  # [leaf, class], at least LEAST_SHARE; only a soft learner has them

    def at(self, y: np.ndarray, table: np.ndarray) -> np.ndarray:
        """Each row's entry in a table by leaf and class."""
        return table.take(self.leaves * table.shape[1] + y)


class Learners(Protocol):
    """Fits one learner after another to the same rows."""

    def fit(self, weights: np.ndarray) -> tuple[Any, Answer]: ...

    def at_work(self) -> AbstractContextManager[Any]:
        """A block within which fits may use several threads."""

    def with_leaves(self, size: int | None) -> "Learners":
        """The same, for smaller trees. The work of preparing the rows is shared."""


@dataclass
class Trees:
    """Our own trees."""

    classes: np.ndarray
    soft: bool
    columns: Columns
    max_bins: int | None = None

    def on(self, sample: Sample, per_label: bool, size: Any) -> Learners:
        y, K = None if per_label else sample.y, sample.n_classes
        return _TreesOn(
            self, TreeGrower(sample.table, y, K, size, self.max_bins, sample.rows, sample.weights), sample.y
        )

    def answer(self, learner: TreeLearner, X: np.ndarray, y: np.ndarray) -> Answer:
        return self.answer_at(learner.tree_, learner.tree_.apply(X), y)

    def answer_at(self, tree: Tree, leaves: np.ndarray, y: np.ndarray) -> Answer:
        predicted = tree.labels.take(leaves)
        return Answer(predicted, predicted != y, leaves, clip(tree.shares) if self.soft else NO_SHARES)

    def committee(self, learners: Sequence[TreeLearner], steps: np.ndarray, scores: Scores) -> Forest:
        trees: list[Any] = [learner.tree_ for learner in learners]
        return Forest(
            trees, steps, scores(clip(np.concatenate([tree.shares for tree in trees]))) if self.soft else None
        )

    def owns(self, learner: Any) -> bool:
        """Whether this is a tree for the same columns and classes."""
        return (
            isinstance(learner, TreeLearner)
            and (learner.columns is self.columns or learner.columns == self.columns)
            and (learner.classes_ is self.classes or np.array_equal(learner.classes_, self.classes))
        )


class _TreesOn(NamedTuple):
    kind: Trees
    grower: TreeGrower
    y: np.ndarray
    size: int | None = None

    def fit(self, weights: np.ndarray) -> tuple[TreeLearner, Answer]:
        tree, leaves = self.grower.grow(weights, self.size)
        if tree.n_classes > MAX_SHARED_CLASSES and not self.kind.soft:
            tree.shares = None
        return TreeLearner(tree, self.kind.classes, self.kind.columns), self.kind.answer_at(tree, leaves, self.y)

    def at_work(self) -> TreeGrower:
        return self.grower

    def with_leaves(self, size: int | None) -> Learners:
        return self._replace(size=size)


@dataclass
class Clones:
    """Clones of the user's classifier."""

    classes: np.ndarray
    soft: bool
    estimator: Any
    random_state: Any

    def __post_init__(self) -> None:
        self.labels = plain_labels(self.classes)

    def on(self, sample: Sample, per_label: bool, size: Any) -> Learners:
        random = None if self.random_state is None else check_random_state(self.random_state)
        return _ClonesOn(self, sample, random)

    def answer(self, learner: Any, X: np.ndarray, y: np.ndarray) -> Answer:
        shares = NO_SHARES
        if self.soft:
            shares = np.full((len(X), len(self.labels)), LEAST_SHARE)
            shares[:, codes_of(learner.classes_, self.labels)] = clip(learner.predict_proba(X))
            if not np.isfinite(shares).all():
                raise ValueError(f"{type(learner).__name__}.predict_proba gave values that are not finite.")
            predicted = shares.argmax(axis=1)
        else:
            predicted = codes_of(np.ravel(learner.predict(X)), self.labels)
        return Answer(predicted, predicted != y, np.arange(len(X)), shares)

    def committee(self, learners: Sequence[Any], steps: np.ndarray, scores: Scores) -> "Committee":
        return Committee(self, learners, steps, scores)

    def owns(self, learner: Any) -> bool:
        return hasattr(learner, "predict")


class _ClonesOn(NamedTuple):
    kind: Clones
    sample: Sample
    random: np.random.RandomState | None

    def fit(self, weights: np.ndarray) -> tuple[Any, Answer]:
        learner, X, y = clone(self.kind.estimator), self.sample.X, self.sample.y
        if self.random is not None:
            seeds = sorted(name for name in learner.get_params() if name.split("__")[-1] == "random_state")
            learner.set_params(**{name: self.random.randint(np.iinfo(np.int32).max) for name in seeds})
        # Regularised models weigh their penalty against the sum of the weights, so keep that at the number of rows.
        weights = weights * (len(X) / weights.sum())
        if weights.ndim == 2:  # a row stands once for each label
            rows, y = weights.nonzero()
            X, weights = X[rows], weights[rows, y]
        # Under metadata routing, a pipeline refuses weights that are addressed to a step.
        with config_context(enable_metadata_routing=False) if isinstance(learner, Pipeline) else nullcontext():
            learner.fit(X, self.kind.labels[y], **{weight_parameter(learner): weights})
        return learner, self.kind.answer(learner, self.sample.X, self.sample.y)

    def at_work(self) -> AbstractContextManager[None]:
        return nullcontext()

    def with_leaves(self, size: int | None) -> Learners:
        return self


def refuse_too_many_labels(sample: Sample) -> None:
    """For an algorithm whose learner sees each row once for each label."""
    n_rows, n_features, K = len(sample.y), sample.table.shape[1], sample.n_classes
    if n_rows * K * (n_features + 8) > MAX_LABEL_CELLS:
        raise ValueError(
            f"AdaBoostMM sees each row once for each class, and {n_rows:,} rows × {K:,} classes × ({n_features:,} "
            f"features + 8) is past its limit of {MAX_LABEL_CELLS:,} cells of memory. Use SAMME, or fewer classes."
        )


def clip(shares: Any) -> np.ndarray:
    return np.maximum(shares, LEAST_SHARE)


def weight_parameter(estimator: Any) -> str:
    """The name under which `fit` takes weights. A pipeline hands them to its last step."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{weight_parameter(last)}"
    return "sample_weight"


@dataclass
class Committee:
    """Fitted clones that vote together, as a `Forest` of trees does."""

    kind: Clones
    learners: Sequence[Any]
    steps: np.ndarray
    scores: Scores

    def votes(self, X: np.ndarray) -> np.ndarray:
        return deque(self.staged_votes(X), maxlen=1).pop()

    def winners(self, X: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return gaps(self.votes(X), np.abs(self.steps).sum(), offsets).argmax(axis=1)

    def staged_votes(self, X: np.ndarray, stages: Sequence[int] | None = None) -> Iterator[np.ndarray]:
        votes, first = np.zeros((len(X), len(self.kind.labels))), 0
        for last in range(1, len(self.steps) + 1) if stages is None else stages:
            for learner, step in zip(self.learners[first:last], self.steps[first:last], strict=True):
                answer = self.kind.answer(learner, X, np.zeros(len(X), int))
                if self.kind.soft:
                    votes += step * self.scores(answer.shares)
                else:
                    votes[answer.leaves, answer.predicted] += step
            first = last
            yield votes.copy()

    def staged_winners(self, X: np.ndarray, offsets: np.ndarray) -> Iterator[np.ndarray]:
        for m, (votes, total) in enumerate(zip(self.staged_votes(X), np.abs(self.steps).cumsum(), strict=True)):
            yield gaps(votes, total, offsets[m]).argmax(axis=1)


def gaps(votes: np.ndarray, total: float, offsets: np.ndarray) -> np.ndarray:
    """Each vote and offset less the row's largest, and 0 where only rounding parts them. `total` sums |step|."""
    votes = votes + offsets if offsets.any() else votes
    behind = votes - votes.max(axis=1, keepdims=True)
    behind *= behind < -TIE * total
    return behind
