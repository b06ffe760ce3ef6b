"""Runs on three quarters of the rows, judged on the rest. They choose the tree's size and calibrate the votes."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .calibration import Link, LogLoss, link, spread
from .learners import Committee, Learners
from .loop import Run
from .sample import Sample
from .tree import Forest

RACE_ROUNDS = 10
ENOUGH_CASES = 60  # outside the commonest class. Further quarters are held out until there are this many
MOST_JUDGED_CELLS, MOST_JUDGED_CASES = 40_000, 4_000  # rows times classes; rows
PROBED_CASES = 400  # of the training rows, over which the spread of the votes is taken
LOPSIDED, LOPSIDED_ROUNDS = 0.85, 40  # if one class has more of the weight, the offsets take longer to settle
STILL_LEARNING = 0.05  # a fall in log-loss, relatively, from one stage to the next


class Boosting(NamedTuple):
    """What the estimator lends: its learners, its loop and its way of voting."""

    learners: Callable[[Sample, int | None], Learners]
    boost: Callable[[Sample, Learners, Run], Iterator[None]]
    pack: Callable[[list[Any], list[float]], Forest | Committee]


class Fold:
    """A run for each size of tree, on the rows that one quarter leaves."""

    def __init__(self, boosting: Boosting, sample: Sample, held_out: np.ndarray, sizes: list[Any]) -> None:
        # The order of the categories comes from the labels, so it must not see the held-out ones.
        self.rest, _ = sample.take(np.flatnonzero(~held_out)).with_categories_ordered()
        self.held_out, self.boosting = held_out, boosting
        self.learners = boosting.learners(self.rest, sizes[-1])
        self.packed: dict[tuple[Any, int], Forest | Committee] = {}
        self.runs = {size: Run() for size in sizes}
        self.rounds = {s: boosting.boost(self.rest, self.learners.with_leaves(s), self.runs[s]) for s in sizes}

    def advance(self, size: Any, n_rounds: int) -> int:
        """Boost until the run has so many rounds, or stops. Returns how many it has."""
        steps = self.runs[size].steps
        if len(steps) < n_rounds:
            # The first learner may only guess, and the user's learner may refuse what is left of the rows.
            with self.learners.at_work(), suppress(ValueError):
                deque(islice(self.rounds[size], n_rounds - len(steps)), maxlen=0)
        return len(steps)

    def votes(self, size: Any, X: np.ndarray, stages: list[int]) -> np.ndarray:
        """[stage, class, row]"""
        run = self.runs[size]
        if (key := (size, len(run.steps))) not in self.packed:
            self.packed[key] = self.boosting.pack(run.learners, run.steps)
        return np.array([votes.T for votes in self.packed[key].staged_votes(X, stages)])


class HeldOut:
    """All the held-out runs of one fit. `sizes` ascend, and are [None] for a learner that is not our tree.

    The runs see `stand_in`, if it is given: the same rows with other values.
    """

    def __init__(
        self, boosting: Boosting, sample: Sample, sizes: list[Any], n_rounds: int, stand_in: Sample | None = None
    ) -> None:
        self.sample, self.n_rounds = sample, n_rounds
        self.folds: list[Fold] = []
        self.sizes = sizes
        held_out, uncommon = np.zeros(len(sample.y), bool), sample.y != sample.priors.round(9).argmax()
        demand = 1 if len(sizes) > 1 else 0.5  # calibrating alone takes fewer rows than telling sizes apart
        for mask in sample.folds():
            fold = Fold(boosting, stand_in or sample, mask, sizes)
            if usable := [size for size in self.sizes if fold.advance(size, 1)]:
                self.folds.append(fold)
                self.sizes, held_out = usable, held_out | mask
            if np.count_nonzero(np.bincount(sample.cases[held_out & uncommon])) >= demand * ENOUGH_CASES:
                break
        everything = np.arange(len(sample.y))
        most = max(int(demand * min(MOST_JUDGED_CASES, MOST_JUDGED_CELLS / sample.n_classes)), PROBED_CASES // 2)
        self.probed, self.probe_weights = sample.thinned(everything, min(most, PROBED_CASES))
        self.judged, weights = sample.thinned(everything[held_out] if self.folds else everything, most)
        self.loss = LogLoss(sample, self.judged, weights)

    def race(self) -> dict[int, float]:
        """Each size's held-out log-loss after a few rounds, as calibrated at best."""
        if not self.folds or len(self.sizes) == 1:
            return {self.sizes[-1]: 0.0}
        losses = self._losses(self.sizes[:3])
        if self.sizes[3:] and not losses[0] < losses[1] < losses[2]:  # after two steps up that both did harm, stop
            losses += self._losses(self.sizes[3:])
        return dict(zip(self.sizes, losses, strict=False))

    def _losses(self, sizes: list[int]) -> list[float]:
        scores = np.concatenate([self._scores(size, [RACE_ROUNDS]) for size in sizes])
        return self.loss.minimize(scores)[1].round(9).tolist()

    def calibrate(self, size: Any, fitted: Forest | Committee, totals: np.ndarray, patient: bool) -> Link:
        """T and b for the fitted model. The runs go on only while they are learning."""
        sample, stages = self.sample, _stages(len(totals))

        def votes(rows: np.ndarray) -> np.ndarray:
            return np.array([each.T for each in fitted.staged_votes(sample.table[sample.places(rows)], stages)])

        spreads = spread(votes(self.probed), self.probe_weights)
        if not self.folds:
            weights, _ = self.loss.minimize(votes(self.judged) / spreads[:, None, None], with_offsets=False)
            return link(self.loss.class_terms, weights * [1, 0, 0], spreads, stages, totals)
        least = LOPSIDED_ROUNDS if sample.priors.max() > LOPSIDED + 1e-9 else RACE_ROUNDS
        reached = [stage for stage in stages if stage <= least]
        weights, losses = self.loss.minimize(self._scores(size, reached))
        for stage in stages[len(reached) :]:
            if not self._still_learning(losses[-2], losses[-1], patient):
                break
            more = self.loss.minimize(self._scores(size, [stage]), start=weights[-1])
            weights, losses = np.concatenate([weights, more[0]]), np.concatenate([losses, more[1]])
        weights = self.loss.shrunk(weights, losses)
        return link(
            self.loss.class_terms, weights[np.minimum(range(len(stages)), len(weights) - 1)], spreads, stages, totals
        )

    def _still_learning(self, before: float, now: float, patient: bool) -> bool:
        """Patience is for a learner that won no race: it may be too weak to show much in a few rounds."""
        gain = self.loss.guessing - now
        is_starting = before - now > gain / 5 or gain * self.loss.n_examples < 5 * self.loss.luck
        return now <= (1 - STILL_LEARNING) * before or (patient and is_starting)

    def _scores(self, size: Any, stages: list[int]) -> np.ndarray:
        """[stage, class, row] the judged rows' votes, over their spread, from the runs that haven't seen them."""
        scores = np.empty((len(stages), self.sample.n_classes, len(self.judged)))
        for fold in self.folds:
            fold.advance(size, min(stages[-1], self.n_rounds))
            unseen, seen = fold.held_out[self.judged], ~fold.held_out[self.probed]
            rows = self.sample.places(np.append(self.probed[seen], self.judged[unseen]))
            probed, judged = np.split(fold.votes(size, fold.rest.table[rows], stages), [seen.sum()], axis=2)
            weights = self.probe_weights[seen]
            scores[:, :, unseen] = judged / spread(probed, weights / weights.sum())[:, None, None]
        return scores


def _stages(n_rounds: int) -> list[int]:
    """The numbers of rounds after which the votes are calibrated: 1, 3, 10, 20, 40 and so on, and the last."""
    early = [1, 3, *(RACE_ROUNDS << doubling for doubling in range(n_rounds.bit_length()))]
    return [stage for stage in early if stage < n_rounds] + [n_rounds]
