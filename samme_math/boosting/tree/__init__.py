"""The weak learner: a best-first weighted Gini tree, grown on ranks that are computed once a fit.

>>> import numpy as np
>>> X, y = np.arange(6.0).reshape(6, 1), np.array([0, 0, 1, 1, 2, 2])
>>> with TreeGrower(X, y, n_classes=3, max_leaf_nodes=2) as grower:
...     tree, leaves = grower.grow(np.ones(6))
>>> tree.thresholds, tree.labels[leaves]
(array([1.5]), array([0, 0, 1, 1, 1, 1]))

Read `layout`, then `growing` and `searching`. Features with many values are searched in `sorted_lists`, and those with
few in `histograms`.
"""

from .forest import Forest, Tree
from .grower import TreeGrower
from .ranking import rank_columns, rank_rows

__all__ = ["Forest", "Tree", "TreeGrower", "rank_columns", "rank_rows"]
