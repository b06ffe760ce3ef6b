"""The course of one fit: choose the tree's size, boost on all the rows, and calibrate the votes."""

from collections import deque
from itertools import islice
from typing import Any

from tqdm import tqdm

from .held_out import Boosting, HeldOut
from .loop import NothingToBoost, Run, Stop
from .sample import Sample
from .tree_size import best_size

LONE_TREE_HANDICAP = 6.0  # of log-likelihood over the held-out rows


def boost(boosting: Boosting, sample: Sample, size: Any, n_rounds: int, verbose: bool) -> Run:
    run, learners = Run(), boosting.learners(sample, size)
    with learners.at_work():
        rounds = islice(boosting.boost(sample, learners, run), n_rounds)
        deque(tqdm(rounds, "boosting", n_rounds, unit="round") if verbose else rounds, maxlen=0)
    return run


def boost_best_size(boosting: Boosting, held_out: HeldOut, verbose: bool) -> tuple[int, Run]:
    """Boost the size that won the race, unless on all the rows it leaves nothing to boost."""
    losses, runs = held_out.race(), dict[int, Run]()
    while (size := best_size(losses)) not in runs:
        try:
            runs[size] = boost(boosting, held_out.sample, size, held_out.n_rounds, verbose)
        except NothingToBoost:
            del losses[size]
            if not losses:
                raise
            continue
        if runs[size].stop is Stop.PERFECT:  # one tree would decide alone, so it must win by more than luck
            losses[size] += LONE_TREE_HANDICAP / held_out.loss.n_examples
    return size, runs[size]
