"""The four algorithms: what each fits its learner to, its step, and how it reweights. `loop` does the rest.

Weights are kept as logarithms, so where a paper multiplies by exp(x), these add x.
"""

from math import inf, log

import numpy as np

from .estimator import Booster
from .learners import Answer
from .loop import Stop


class SAMME(Booster):
    """Multi-class AdaBoost: Algorithm 2 of Zhu, Zou, Rosset and Hastie (2009). See `Booster` for the parameters."""

    def _step(self, log_odds: float, K: int) -> float:
        return log_odds + log(K - 1)  # log_odds is log((1 - err) / err)

    def _reweight(self, log_weights: np.ndarray, alpha: float, answer: Answer, y: np.ndarray) -> None:
        log_weights += alpha * answer.wrong


class AdaBoostM1(Booster):
    """AdaBoost as Algorithm 1 of Zhu, Zou, Rosset and Hastie (2009) prints it. See `Booster` for the parameters.

    It is SAMME without log(K - 1). An error above 1/2 gives a negative step, which is kept, so that the failure can be
    watched. For two classes it is SAMME.
    """

    def _step(self, log_odds: float, K: int) -> float:
        return log_odds

    def _reweight(self, log_weights: np.ndarray, alpha: float, answer: Answer, y: np.ndarray) -> None:
        log_weights += alpha * answer.wrong

    def _error_limit(self, K: int) -> float:
        return 1.0


class SAMMER(Booster):
    """SAMME.R, from the 2006 preprint of Zhu, Rosset, Zou and Hastie. See `Booster` for the parameters.

    A learner answers with weighted class shares p, and adds log p - mean(log p) to the votes. A share is at least
    2.2e-16, so a leaf with no rows of a class is safe.
    """

    _soft = True

    def _scores(self, shares: np.ndarray) -> np.ndarray:
        log_p = np.log(shares)
        return log_p - log_p.sum(axis=1, keepdims=True) / log_p.shape[1]

    def _step(self, log_odds: float, K: int) -> float:
        return 1.0

    def _reweight(self, log_weights: np.ndarray, alpha: float, answer: Answer, y: np.ndarray) -> None:
        log_weights -= answer.at(y, alpha * self._scores(answer.shares))

    def _extreme(self, log_error: float, log_floor: float, answer: Answer, y: np.ndarray) -> Stop | None:
        # The step doesn't depend on the error, so only a learner that is right and certain leaves nothing to learn.
        return Stop.PERFECT if log_error == -inf and answer.at(y, answer.shares).min() == 1 else None


class AdaBoostMM(Booster):
    """AdaBoost.MM of Mukherjee and Schapire (JMLR 2013). See `Booster` for the parameters.

    It keeps a cost for each row and wrong label, exp(F(i, label) - F(i, true label)), where the others keep a weight
    for each row. Its error is (1 - edge) / 2. Its loss is least at F = log(P) / 2, so its votes V are 2F.
    """

    _per_label = True
    _votes_a_step = 2.0

    def _start(self, log_weights: np.ndarray, y: np.ndarray, K: int) -> np.ndarray:
        return np.where(np.arange(K) == y[:, None], -inf, log_weights[:, None])

    def _learner_weights(self, costs: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A weight for each row and label: how far that label's cost lies under the row's largest."""
        C = costs.copy()
        C[np.arange(len(y)), y] = -costs.sum(axis=1)
        return C.max(axis=1, keepdims=True) - C

    def _mistakes(self, answer: Answer, K: int) -> np.ndarray:
        """A wrong row forfeits half of each of its costs, and the whole of the cost of the label that it got."""
        return answer.wrong[:, None] * (0.5 + 0.5 * np.eye(K)).take(answer.predicted, axis=0)

    def _step(self, log_odds: float, K: int) -> float:
        return log_odds / 2  # log((1 + edge) / (1 - edge)) / 2

    def _reweight(self, log_weights: np.ndarray, alpha: float, answer: Answer, y: np.ndarray) -> None:
        log_weights[np.arange(len(y)), answer.predicted] += alpha  # F(i, predicted) rises,
        log_weights -= alpha * ~answer.wrong[:, None]  # and on a right row, that is F(i, true label)

    def _error_limit(self, K: int) -> float:
        return 0.5

    @property
    def estimator_edges_(self) -> np.ndarray:
        """Each round's edge over the cost matrix."""
        return 1 - 2 * self.estimator_errors_
