"""Trees and columns as plain arrays, lists and text, so that a pickle names no class of ours but the estimator's.

Stored format 1, of release 0.1.0, has no number. It holds the objects themselves: `Trees`, `Clones`, `Committee` and
`TreeLearner` of `learners`, `Tree` and `Forest` of `tree.forest`, and `Packed` of `tree.voting`. Those names must stay.
"""

from typing import Any

import numpy as np
from scipy import sparse

from .cells import Kind
from .tables import Columns
from .tree import Tree

FORMAT = 2


def refuse_later_format(number: int) -> None:
    if number > FORMAT:
        raise ValueError(
            f"This model is in stored format {number}, but this samme-math reads up to {FORMAT}. Upgrade it."
        )


def store_trees(trees: list[Tree]) -> dict[str, Any]:
    """The trees end to end. Class shares are mostly 0, so they go as the three arrays of a CSR matrix."""
    stored: dict[str, Any] = {
        "n_leaves": np.array([tree.n_leaves for tree in trees]),
        "links": _narrowed(np.concatenate([tree.links for tree in trees])),
        "numbers": np.concatenate([tree.numbers for tree in trees]),
        "labels": _narrowed(np.concatenate([tree.labels for tree in trees])),
        "shares": None,
    }
    if all(tree.shares is not None for tree in trees):
        shares = sparse.csr_array(np.concatenate([tree.shares for tree in trees]))
        stored["shares"] = shares.data, shares.indices, shares.indptr
    return stored


def load_trees(stored: dict[str, Any], n_features: int, n_classes: int) -> list[Tree]:
    leaf_ends, split_ends = stored["n_leaves"].cumsum(), (stored["n_leaves"] - 1).cumsum()
    links, numbers = (
        np.split(stored["links"].astype(np.int32), split_ends[:-1]),
        np.split(stored["numbers"], split_ends[:-1]),
    )
    labels = np.split(stored["labels"].astype(np.intp), leaf_ends[:-1])
    shares: list[Any] = [None] * len(labels)
    if stored["shares"] is not None:
        shares = np.split(sparse.csr_array(stored["shares"], (leaf_ends[-1], n_classes)).toarray(), leaf_ends[:-1])
    return [Tree(n_features, n_classes, *parts) for parts in zip(links, numbers, labels, shares, strict=True)]


def store_columns(columns: Columns) -> dict[str, Any]:
    return vars(columns) | {"kinds": {j: kind.value for j, kind in columns.kinds.items()}}


def load_columns(stored: dict[str, Any]) -> Columns:
    kinds = {j: Kind(kind) for j, kind in stored["kinds"].items()}
    return Columns(stored["count"], stored["names"], kinds, stored["categories"])


def _narrowed(integers: np.ndarray) -> np.ndarray:
    return integers.astype(np.min_scalar_type(~np.abs(integers).max(initial=0)))
