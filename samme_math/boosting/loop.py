"""The one boosting loop, and the questions that it asks of an algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from math import exp, inf, log, log1p
from typing import Any

import numpy as np
from scipy.special import logsumexp

from .learners import Answer, Learners
from .sample import Sample
from .tree.layout import TIE

LOG_TINY = log(np.finfo(float).tiny)
SAFE_SUM = 1e-280  # weights that underflowed can't matter to a sum above this


class Stop(StrEnum):
    FINISHED = "reached n_estimators"
    PERFECT = "perfect learner"
    GUESSING = "no better than guessing"
    UNDERFLOW = "error underflow"


class NothingToBoost(ValueError):
    """The first learner only guesses."""


@dataclass
class Run:
    """The rounds that were kept, and why there are no more."""

    learners: list[Any] = field(default_factory=list)
    log_errors: list[float] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    stop: Stop = Stop.FINISHED


class Algorithm(ABC):
    """The loop. A subclass gives `_step` and `_reweight`, and overrides whatever else differs from SAMME."""

    learning_rate: float
    _soft = False  # a learner answers with class shares, not only with a class
    _per_label = False  # there is a weight for each row and label, not one a row
    _votes_a_step = 1.0

    def _boost(self, sample: Sample, learners: Learners, run: Run) -> Iterator[None]:
        """Add a round to the run at each turn, until there is cause to stop."""
        y, K = sample.y, sample.n_classes
        log_weights = self._start(sample.log_weights.copy(), y, K)
        log_floor = LOG_TINY + sample.log_weights.min()
        while run.stop is Stop.FINISHED:
            log_weights -= log_weights.flat[log_weights.argmax()]  # the heaviest weighs 1
            weights = np.exp(log_weights)
            learner, answer = learners.fit(self._learner_weights(weights, y))
            log_error = log_share(self._mistakes(answer, K), weights, log_weights)
            if not run.learners:
                refuse_guessing(answer, sample)

            too_large = exp(log_error) >= self._error_limit(K) - TIE
            stop = Stop.GUESSING if too_large else self._extreme(log_error, log_floor, answer, y)
            if stop is None:
                alpha = float(self.learning_rate) * self._step(log1p(-exp(log_error)) - log_error, K)
                self._reweight(log_weights, alpha, answer, y)
            elif stop is Stop.PERFECT:
                # Its step would be infinite. It outvotes all the others, by the step for an error of 1 / (n + 2).
                alpha = sum(map(abs, run.steps)) + self._step(log(sample.n_distinct + 1), K)
                run.stop = stop
            else:
                run.stop = stop
                return
            run.learners.append(learner)
            run.log_errors.append(log_error)
            run.steps.append(alpha)
            yield

    @abstractmethod
    def _step(self, log_odds: float, K: int) -> float:
        """The learner's weight in the vote, from log((1 - error) / error)."""

    @abstractmethod
    def _reweight(self, log_weights: np.ndarray, alpha: float, answer: Answer, y: np.ndarray) -> None:
        """Update the logarithms of the weights, in place. The loop normalises them."""

    def _start(self, log_weights: np.ndarray, y: np.ndarray, K: int) -> np.ndarray:
        """The logarithms of the first round's weights."""
        return log_weights

    def _learner_weights(self, weights: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The weights that the learner is fitted to."""
        return weights

    def _mistakes(self, answer: Answer, K: int) -> np.ndarray:
        """How much of each weight counts as error."""
        return answer.wrong

    def _scores(self, shares: np.ndarray) -> np.ndarray:
        """The votes that a soft learner casts for a step of 1."""
        return shares

    def _error_limit(self, K: int) -> float:
        """The error at which a learner is of no use."""
        return (K - 1) / K

    def _extreme(self, log_error: float, log_floor: float, answer: Answer, y: np.ndarray) -> Stop | None:
        """Whether the error is too small to take a step from."""
        if log_error == -inf:
            return Stop.PERFECT
        return Stop.UNDERFLOW if log_error < log_floor else None


def log_share(part: np.ndarray, weights: np.ndarray, log_weights: np.ndarray) -> float:
    """log(sum(part * weights) / sum(weights)), which is -inf only if the part is empty, however light it is."""
    inside, total = (part * weights).sum(), weights.sum()
    if inside > SAFE_SUM:
        return log(inside / total)
    counted = part > 0
    return float(logsumexp(log_weights[counted], b=1.0 * part[counted])) - log(total) if counted.any() else -inf


def refuse_guessing(answer: Answer, sample: Sample) -> None:
    error, K = (answer.wrong * sample.weights).sum() / sample.weights.sum(), sample.n_classes
    if error >= (K - 1) / K - 2 * TIE:
        raise NothingToBoost(
            f"The first learner is no better than random guessing, so there is nothing to boost: its weighted error is "
            f"{error:.4g}, and it must be below (K-1)/K = {K - 1}/{K} = {(K - 1) / K:.4g}. Use a larger max_leaf_nodes "
            "or a stronger estimator, and see that X tells the classes apart."
        )
