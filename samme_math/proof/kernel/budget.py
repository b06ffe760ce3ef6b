"""Work is counted and never timed, so that a verdict doesn't depend on how busy the machine is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf


class OutOfWork(Exception):
    """The budget is spent."""


class OutOfReach(Exception):
    """This line of attack has grown too large, or has met something that the checker does not cover."""


@dataclass
class Budget:
    left: int = 0
    most_at_once: float = inf  # for one question to z3

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork("no proof was found within the budget of work; `check` takes a greater `effort`")

    @contextmanager
    def rationed(self, work: int) -> Iterator[None]:
        """Abandon the block once it has spent this much, so that other lines of attack get their turn."""
        held_back = max(0, self.left - work)
        self.left -= held_back
        try:
            yield
        except OutOfWork:
            if not held_back:
                raise
        finally:
            self.left += held_back
