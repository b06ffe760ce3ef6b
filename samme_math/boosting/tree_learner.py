"""One round's tree as the user meets it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import drawing, storing
from .tables import Columns
from .tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(slots=True, eq=False)
class TreeLearner:
    """One round's tree, which takes the user's tables and answers with the user's labels. `print` it to read it."""

    tree_: Tree
    classes_: np.ndarray
    columns: Columns

    def __repr__(self) -> str:
        return f"TreeLearner(n_leaves={self.get_n_leaves()})"

    def __str__(self) -> str:
        return drawing.as_text(self.tree_, self.columns, self.classes_)

    def draw(self, max_depth: int | None = 4) -> "Figure":
        """The tree as a matplotlib figure. What lies below `max_depth` splits is summed up as a number of leaves."""
        return drawing.as_figure(self.tree_, self.columns, self.classes_, max_depth)

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.tree_.feature_importances_

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves

    def apply(self, X: Any) -> np.ndarray:
        """Each row's leaf."""
        return self.tree_.apply(self.columns.read(X))

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.tree_.predict(self.columns.read(X))]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.tree_.predict_proba(self.columns.read(X))

    def __getstate__(self) -> dict[str, Any]:
        trees, columns = storing.store_trees([self.tree_]), storing.store_columns(self.columns)
        return {"format": storing.FORMAT, "trees": trees, "classes": self.classes_, "columns": columns}

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, tuple):  # stored format 1
            self.tree_, self.classes_ = state[1]["tree_"], state[1]["classes_"]
            self.columns = Columns(self.tree_.n_features)
            return
        storing.refuse_later_format(state["format"])
        self.classes_, self.columns = state["classes"], storing.load_columns(state["columns"])
        (self.tree_,) = storing.load_trees(state["trees"], self.columns.count, len(self.classes_))
