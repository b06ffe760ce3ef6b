"""The sizes of tree that are worth trying, and the choice among them. The paper's experiments use these too."""

from collections.abc import Mapping
from math import ceil

from .sample import Sample
from .tree import TreeGrower

SMALL_SIZES = (2, 8, 32)
SHARE = 0.4  # of the leaves that fit the rows: strong trees, but none that would end the boosting
FEWEST_LEAVES, MOST_LEAVES = 4, 1024


def full_size(sample: Sample, limit: int) -> int:
    """The leaves that one tree needs to fit the rows, up to a limit. Past that there is nothing to boost."""
    with TreeGrower(sample.table, sample.y, sample.n_classes, limit, rows=sample.rows) as grower:
        return grower.grow(sample.weights)[0].n_leaves


def candidate_sizes(sample: Sample) -> list[int]:
    """The sizes that max_leaf_nodes="auto" races, in ascending order."""
    largest = max(FEWEST_LEAVES, int(SHARE * full_size(sample, ceil(MOST_LEAVES / SHARE))))
    return [size for size in SMALL_SIZES if 2 * size <= largest] + [largest]


def best_size(losses: Mapping[int, float]) -> int:
    """The size that does best on held-out rows; of equals, the smallest."""
    return min(losses, key=lambda size: (round(losses[size], 9), size))
