"""The T and b in softmax((V + b) / T), fitted on rows that a second model has not seen.

Votes grow with the rounds, so they are first divided by their *spread*: their usual size on the model's own training
rows. The log-odds are then a weighted sum of three terms, whose weights carry over from one model to another:

1. those scaled votes;
2. the logarithm of each class's share of the weight, which is all there is to go by if the votes say nothing;
3. the logarithm of each class's mean weight a row. Large trees get every training row right whatever it weighs, so
   their votes forget that a class was made heavier.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, entr, log_softmax

from .sample import Sample

LUCK = 2.0  # a deviance that luck often gives
RIDGE = np.array([1e-6, 4.0, 1.0])  # in rows' worth of evidence, against each term's weight
FLATTEST = 1e-4
GUESSING = np.array([FLATTEST, 1.0, 0.0])  # the weights that give the class frequencies


class Link(NamedTuple):
    """T and b after each round."""

    temperatures: np.ndarray  # [round]
    offsets: np.ndarray  # [round, class]


class LogLoss:
    """The log-loss on some rows of a sample, for several models at once. It is convex in the terms' weights."""

    def __init__(self, sample: Sample, rows: np.ndarray, weights: np.ndarray) -> None:
        y, K = sample.y[rows], sample.n_classes
        examples = np.unique(sample.cases[rows] * K + y, return_inverse=True)[1]
        self.n_examples = 1 / (np.bincount(examples, weights) ** 2).sum()  # as many of equal weight would tell as much
        self.weights, self.class_terms = weights, _class_terms(sample)
        # The more the class frequencies say by themselves, the more evidence it takes to depart from them.
        self.luck = LUCK * np.log(K) / max(entr(sample.priors).sum(), np.log(K) / 4)
        # As Platt does, doubt each label a little, or rows that are all right would ask for certainty. Copies that
        # disagree show their doubt already.
        doubt = ~sample.mixed[rows] / (examples.max() + 3)
        self.targets = np.where(np.arange(K)[:, None] == y, 1 - doubt, doubt / (K - 1))
        self.guessing = -float(log_softmax(self.class_terms[0]) @ self.targets @ weights)

    def minimize(
        self, scores: np.ndarray, with_offsets: bool = True, start: np.ndarray = GUESSING
    ) -> tuple[np.ndarray, np.ndarray]:
        """For `scores[model, class, row]`, each model's best weights and its loss with them, by Newton's method."""
        terms = np.zeros((len(scores), 3, *scores.shape[1:]))  # rows come last: NumPy is slow along a short last axis
        terms[:, 0], terms[:, 1:] = scores, with_offsets * self.class_terms[:, :, None]
        terms -= (terms * self.targets).sum(axis=2, keepdims=True)  # the loss is now log(sum(exp(weighted terms)))
        flat, ridge = terms.reshape(len(terms), 3, -1), RIDGE / self.n_examples

        def evaluate(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            odds = (weights[:, None] @ flat).reshape(scores.shape)
            top = odds.max(axis=1, keepdims=True)
            odds = np.exp(odds - top)
            total = odds.sum(axis=1, keepdims=True)
            loss = (np.log(total) + top)[:, 0] @ self.weights
            return loss, loss + weights**2 @ ridge / 2, odds / total

        weights = np.tile(start, (len(terms), 1))
        loss, penalised, p = evaluate(weights)
        for _ in range(100):
            weighted = terms * p[:, None]
            means = weighted.sum(axis=2)
            slopes = means @ self.weights + ridge * weights
            curvatures = (weighted * self.weights).reshape(flat.shape) @ flat.mT - (means * self.weights) @ means.mT
            steps = np.linalg.solve(curvatures + np.diag(ridge), slopes[:, :, None])[:, :, 0]
            gain = (steps * slopes).sum(axis=1).max()
            for _ in range(30):
                loss, after, p = evaluate(weights - steps)
                if not (overshot := after > penalised + 1e-12).any():
                    break
                steps[overshot] /= 2
            weights, penalised = weights - steps, after
            if gain < 1e-7:
                break
        useless = weights[:, 0] < FLATTEST
        return np.where(useless[:, None], GUESSING, weights), np.where(useless, self.guessing, loss)

    def shrunk(self, weights: np.ndarray, losses: np.ndarray) -> np.ndarray:
        """Move towards guessing, as James and Stein do, by the part of the gain over it that luck could explain."""
        deviances = 2 * self.n_examples * (self.guessing - losses)
        return GUESSING + (weights - GUESSING) * (1 - self.luck / np.maximum(deviances, self.luck))[:, None]


def spread(votes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each stage of `votes[stage, class, row]`, the root mean square of a row's votes about their mean."""
    squares = ((votes - votes.mean(axis=1, keepdims=True)) ** 2 @ weights).mean(axis=1)
    return np.sqrt(np.where(squares > 0, squares, 1.0))


def link(
    class_terms: np.ndarray, weights: np.ndarray, spreads: np.ndarray, stages: list[int], totals: np.ndarray
) -> Link:
    """T and b after every round, from the terms' weights and the spreads at some stages. `totals` sums the steps."""
    everywhere = np.log(np.arange(1, len(totals) + 1)), np.log(stages)
    totals = np.where(totals > 0, totals, 1.0)
    sharpness = np.exp(np.interp(*everywhere, np.log(weights[:, 0] * totals[np.array(stages) - 1] / spreads)))
    temperatures = totals / sharpness
    class_weights = np.column_stack([np.interp(*everywhere, column) for column in weights.T[1:]])
    return Link(temperatures, temperatures[:, None] * (class_weights @ class_terms))


def _class_terms(sample: Sample) -> np.ndarray:
    """[term, class] the second and third terms."""
    examples = np.empty(sample.cases.max() + 1, np.intp)
    examples[sample.cases] = sample.strata
    mixed = np.unique((sample.cases * sample.n_classes + sample.y)[sample.mixed]) % sample.n_classes
    examples = np.append(examples[examples < sample.n_classes], mixed)  # the class of each distinct case and label
    counts = np.maximum(np.bincount(examples, minlength=sample.n_classes), 1)
    terms = np.log([sample.priors, sample.priors / counts])
    K, deviance = sample.n_classes, 2 * len(examples) * (np.log(sample.n_classes) - entr(sample.priors).sum())
    terms[0] *= deviance > chdtri(K - 1, 0.1)  # frequencies that differ by luck alone must not outvote the learners
    return terms - terms.mean(axis=1, keepdims=True)
