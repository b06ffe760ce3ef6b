"""The training rows, and which of them are the same row."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from .categories import order_categories, renumber
from .tree import rank_columns, rank_rows

FOLDS = 4
FEWEST_ROWS = 16  # with fewer distinct rows, holding some out says more about the split than about the model
RECURRENCE = 4  # rows for each possible row, past which new rows are expected to be copies of the old


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of positive weight, with their classes as codes from 0. A class may have no rows.

    Whatever depends on the amount of data counts distinct rows, so that a weight of 2 is the same as a repeated row.
    """

    table: np.ndarray
    y: np.ndarray
    log_weights: np.ndarray  # the largest is 0
    n_classes: int
    rows: np.ndarray | None = None  # those of the table that are meant, if not all. Our trees need no copy of them
    categorical: tuple[int, ...] = ()  # the columns that hold codes of categories

    @cached_property
    def X(self) -> np.ndarray:
        return self.table if self.rows is None else self.table[self.rows]

    @cached_property
    def weights(self) -> np.ndarray:
        return np.exp(self.log_weights)

    def with_categories_ordered(self) -> tuple["Sample", dict[int, np.ndarray]]:
        """The whole table renumbered as these rows order each column's categories, and those orders."""
        rows = slice(None) if self.rows is None else self.rows
        orders = {
            j: order_categories(self.table[rows, j], self.y, self.weights, self.n_classes) for j in self.categorical
        }
        table = self.table.copy(order="K") if orders else self.table
        for j, order in orders.items():
            table[:, j] = renumber(table[:, j], order)
        return replace(self, table=table), orders

    def ranked(self, max_bins: int | None) -> "Sample":
        """With ranks for values, so that only their order decides on which side of a threshold a held-out row falls."""
        table = rank_columns(self.table, max_bins)
        table[:, self.categorical] = self.table[:, self.categorical]
        return replace(self, table=table)

    def places(self, chosen: np.ndarray) -> np.ndarray:
        """Where some of the rows, given by number, are in the table."""
        return chosen if self.rows is None else self.rows[chosen]

    def take(self, chosen: np.ndarray) -> "Sample":
        log_weights = self.log_weights[chosen]
        return replace(self, y=self.y[chosen], log_weights=log_weights - log_weights.max(), rows=self.places(chosen))

    def in_order(self) -> "Sample":
        """The rows in an order that depends on nothing but their values, so that sums over them round alike."""
        return self.take(np.lexsort((self.log_weights, self.y, self.ranks)))

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each row's place among the distinct rows in dictionary order. NaN sorts last and equals itself."""
        return rank_rows(self.X)

    @cached_property
    def n_distinct(self) -> int:
        return int(self.ranks.max()) + 1

    @cached_property
    def cases(self) -> np.ndarray:
        """A number for each row, shared by those that are held out together. That is its rank, as a rule.

        But where every possible row occurs many times, as in a table of a few categories, each is a case of its own.
        """
        n_rows = len(self.y)
        if not FEWEST_ROWS <= self.n_distinct <= n_rows / RECURRENCE:
            return self.ranks
        one_of_each, cases = np.empty(self.n_distinct, np.intp), np.empty(n_rows, np.intp)
        one_of_each[self.ranks] = np.arange(n_rows)
        if prod(len(np.unique(column)) for column in self.X[one_of_each].T) > n_rows / RECURRENCE:
            return self.ranks
        keys = (self.ranks * self.n_classes + self.y).astype(np.min_scalar_type(self.n_distinct * self.n_classes))
        cases[np.lexsort((self.log_weights, keys))] = np.arange(n_rows)
        return cases

    @cached_property
    def mixed(self) -> np.ndarray:
        """For each row, whether another of its case has another label."""
        one_label = np.empty(self.cases.max() + 1, np.intp)
        one_label[self.cases] = self.y
        return (np.bincount(self.cases, one_label[self.cases] != self.y) > 0)[self.cases]

    @cached_property
    def strata(self) -> np.ndarray:
        """Each row's class. Mixed rows count as a class of their own."""
        return np.where(self.mixed, self.n_classes, self.y)

    @cached_property
    def turns(self) -> np.ndarray:
        """Each row's place among the cases of its stratum.

        Dealing rows out by turn keeps copies together and classes in proportion, whatever order the rows came in.
        """
        strata = np.empty(self.cases.max() + 1, np.min_scalar_type(self.n_classes))
        strata[self.cases] = self.strata
        sizes, turns = np.bincount(strata), np.empty(len(strata), np.intp)
        turns[strata.argsort(kind="stable")] = np.arange(len(strata)) - np.repeat(sizes.cumsum() - sizes, sizes)
        return turns[self.cases]

    def folds(self) -> list[np.ndarray]:
        """Masks of rows to hold out, a quarter each. The first row of a class is in none, so every class is learnt."""
        places = np.where(self.turns > 0, self.turns % FOLDS, -1)
        masks = [places == fold for fold in reversed(range(FOLDS))]
        return [mask for mask in masks if mask.any()] if self.n_distinct >= FEWEST_ROWS else []

    def thinned(self, rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """About `most` cases of some rows, evenly spaced in each stratum, and weights that stand for all the rows."""
        strata = self.strata[rows]
        one_of_each = np.full(len(self.y), -1)
        one_of_each[self.cases[rows]] = strata
        sizes = np.bincount(one_of_each + 1)[1:]
        strides = np.maximum(np.ceil(sizes * np.count_nonzero(sizes) / most), 1).astype(np.intp)[strata]
        rows = rows[(self.turns[rows] // FOLDS + strata) % strides == 0]
        # Restore each class's weight, which dealing out whole rows has only roughly kept.
        y, weights = self.y[rows], np.maximum(self.weights[rows], np.finfo(float).tiny)
        weights = weights / np.bincount(y, weights)[y] * self.priors[y]
        return rows, weights / weights.sum()

    @cached_property
    def priors(self) -> np.ndarray:
        """Each class's share of the weight, and never 0."""
        totals = np.bincount(self.y, self.weights, self.n_classes)
        return np.maximum(totals / totals.sum(), np.finfo(float).tiny)
