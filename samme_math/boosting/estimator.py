"""What the four algorithms share as scikit-learn classifiers: their parameters, and `fit`."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import logsumexp
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import validate_data

from .fitting import boost, boost_best_size
from .held_out import Boosting, HeldOut
from .labels import codes_of, find_classes
from .learners import Clones, Trees, refuse_too_many_labels
from .loop import Stop
from .parameters import check_parameters, has_tags, is_auto
from .predictor import Predictor, read_targets
from .sample import Sample
from .tables import read_training_table
from .tree_size import candidate_sizes
from .weights import log_class_weights

MAX_SORTED_CELLS = 1_000_000  # sorting the rows copies X
MOST_EXACT_ROWS, AUTOMATIC_BINS = 2_000, 255


class Booster(Predictor):
    """The base of `SAMME`, `SAMMER`, `AdaBoostM1` and `AdaBoostMM`.

    Parameters
    ----------
    n_estimators : int, default=100
        The most rounds to run.
    max_leaf_nodes : int or "auto", default="auto"
        The leaves of each tree; 2 gives stumps. "auto" chooses among several sizes on held-out rows.
    learning_rate : float, default=1.0
        Multiplies every step. The theory is about 1.
    temperature : float or "auto", default="auto"
        The T in `predict_proba`, softmax((V + b) / T). "auto" fits T and the offsets b on held-out rows.
        With a number b is 0, and 1 is the paper's link.
    max_bins : int, None or "auto", default="auto"
        The most bins that a feature's values are put in. None considers every split. So does "auto", except that it
        takes 255 if `max_leaf_nodes` is "auto" too and there are over 2,000 distinct rows.
    estimator : classifier or None, default=None
        A classifier that accepts `sample_weight`, to boost in place of our trees.
    random_state : int, RandomState or None, default=None
        Seeds the clones of `estimator`. Our trees use no randomness.
    verbose : bool, default=False
        Show a progress bar.
    class_weight : dict, "balanced" or None, default=None
        Multiplies the weight of each class's rows. "balanced" gives every class the same total.

    Attributes
    ----------
    estimators_, estimator_errors_, estimator_log_errors_, estimator_weights_
        The learner, weighted error, its logarithm, and the step of each round that was kept.
    stop_reason_ : str
        "reached n_estimators", "perfect learner", "no better than guessing" or "error underflow".
    max_leaf_nodes_, max_bins_, temperature_, offsets_
        The values in use. `max_leaf_nodes_` is None if `estimator` was given.
    classes_, n_classes_, n_features_in_, feature_names_in_, feature_importances_
        As in scikit-learn.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_leaf_nodes: int | str = "auto",
        learning_rate: float = 1.0,
        temperature: float | str = "auto",
        max_bins: int | str | None = "auto",
        estimator: Any = None,
        random_state: Any = None,
        verbose: bool = False,
        class_weight: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_leaf_nodes = max_leaf_nodes
        self.learning_rate = learning_rate
        self.temperature = temperature
        self.max_bins = max_bins
        self.estimator = estimator
        self.random_state = random_state
        self.verbose = verbose
        self.class_weight = class_weight

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        # A bad `estimator` is for fit to report.
        tags.input_tags.allow_nan = not has_tags(self.estimator) or get_tags(self.estimator).input_tags.allow_nan
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Boost. If that fails or is interrupted, the model is left as it was."""
        before = vars(self).copy()
        try:
            with np.errstate(under="ignore"):
                self._fit(X, y, sample_weight)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        check_parameters(self, needs_shares=self._soft)
        sample = self._read_training_rows(X, y, sample_weight)
        if self._per_label:
            refuse_too_many_labels(sample)
        if self._soft and self.estimator is None and sample.X.size <= MAX_SORTED_CELLS:
            # SAMME.R's weights span so many orders that some gains lie at the very edge of a tie.
            sample = sample.in_order()
        chooses, calibrates = self.estimator is None and is_auto(self.max_leaf_nodes), is_auto(self.temperature)
        self.max_bins_ = self._bins(chooses and sample.n_distinct > MOST_EXACT_ROWS)
        self._kind = (
            Trees(self.classes_, self._soft, self._columns, self.max_bins_)
            if self.estimator is None
            else Clones(self.classes_, self._soft, self.estimator, self.random_state)
        )

        boosting = Boosting(lambda rows, size: self._kind.on(rows, self._per_label, size), self._boost, self._pack)
        n_rounds, verbose = int(self.n_estimators), bool(self.verbose)
        if chooses:
            ranked = sample.ranked(self.max_bins_)
            held_out = HeldOut(boosting, sample, candidate_sizes(ranked), n_rounds, ranked)
            self.max_leaf_nodes_: int | None
            self.max_leaf_nodes_, run = boost_best_size(boosting, held_out, verbose)
        else:
            self.max_leaf_nodes_ = int(self.max_leaf_nodes) if self.estimator is None else None
            run = boost(boosting, sample, self.max_leaf_nodes_, n_rounds, verbose)

        self.estimators_, self.stop_reason_ = run.learners, run.stop.value
        self.estimator_weights_, self.estimator_log_errors_ = np.array(run.steps), np.array(run.log_errors)
        least = np.isfinite(run.log_errors) * np.finfo(float).smallest_subnormal  # 0 means that no row was wrong
        self.estimator_errors_ = np.maximum(np.exp(run.log_errors), least)
        self._packed = self._link = None
        self._committee()  # now, so that predicting changes nothing
        if self.learning_rate > 1:
            self._warn_of_overshooting(sample)
        self.temperature_, self.offsets_ = 1.0 if calibrates else float(self.temperature), np.zeros(self.n_classes_)
        if calibrates:
            held_out = held_out if chooses else HeldOut(boosting, sample, [self.max_leaf_nodes_], n_rounds)
            link = held_out.calibrate(self.max_leaf_nodes_, self._committee(), self._totals(), patient=not chooses)
            self._link, self.temperature_, self.offsets_ = link, float(link.temperatures[-1]), link.offsets[-1].copy()

    def _read_training_rows(self, X: Any, y: Any, sample_weight: Any) -> Sample:
        table, columns = read_training_table(X)
        validate_data(self, X if hasattr(X, "columns") else table, skip_check_array=True)
        labels, weights = read_targets(len(table), y, sample_weight)
        if not weights.all():
            table, labels, weights = table[weights > 0], labels[weights > 0], weights[weights > 0]
        self.classes_ = find_classes(labels)
        self.n_classes_ = len(self.classes_)
        codes, log_weights = codes_of(labels, self.classes_), np.log(weights)
        self._log_class_weights = log_class_weights(self.class_weight, self.classes_, codes, log_weights)
        log_weights += self._log_class_weights[codes]
        sample = Sample(table, codes, log_weights - log_weights.max(), self.n_classes_, None, tuple(columns.categories))
        sample, orders = sample.with_categories_ordered()
        self._columns = columns.reordered(orders)
        return sample

    def _bins(self, is_large: bool) -> int | None:
        if is_auto(self.max_bins):
            return AUTOMATIC_BINS if is_large else None
        return None if self.max_bins is None else int(self.max_bins)

    def _warn_of_overshooting(self, sample: Sample) -> None:
        votes = self._committee().votes(sample.X)
        margins = votes[np.arange(len(votes)), sample.y] - votes.mean(axis=1)
        rose = logsumexp(sample.log_weights - margins) > logsumexp(sample.log_weights) + 1e-9
        underflowed = self.stop_reason_ == Stop.UNDERFLOW
        if rose or underflowed:
            effects = ["the training loss rose"] * bool(rose)
            effects += [
                f"the error underflowed, so boosting stopped after {len(self.estimators_)} rounds"
            ] * underflowed
            message = f"learning_rate={self.learning_rate:g} overshoots: {', and '.join(effects)}. Use 1 or less."
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
