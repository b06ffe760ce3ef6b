"""Look along a line of points for wherever something changes: zeros, touches, poles and ends."""

from bisect import insort
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from ...kernel import Budget
from . import simple_numbers
from .approximation import Approximation, sign
from .simple_numbers import Number

_MAX_ITERATIONS = 70
_MAX_ZEROS = 14
_COST_OF_A_ZERO = 250
_COST_OF_A_STOP = 14
_APPROACH = (1, 2, 4, 8, 16, 28)


class Stop(NamedTuple):
    place: fmpq
    number: Number
    values: list[Any]


class Zero(NamedTuple):
    """A zero or a turning point of one slot that is not a simple fraction. The ball is wide enough to show a tie."""

    ball: arb
    slot: int


class Line:
    """The points at which the variables in `moving` all take one value, and the others keep those in `base`."""

    def __init__(self, approximation: Approximation, base: list[Any], moving: Sequence[int], budget: Budget) -> None:
        mask = sum(1 << at for at in moving)
        self._approximation, self._base, self._moving, self._budget = approximation, base, moving, budget
        self._steps = [step for step in approximation.steps if approximation.masks[step[0]] & mask]
        self._critical = [slot for slot in approximation.critical if approximation.masks[slot] & mask]
        self._integer = any(approximation.variables[at].is_integer for at in moving)
        self._seen: set[fmpq] = set()
        self._found: dict[tuple[int, bool], list[fmpq]] = {}
        self.stops: list[Stop] = []
        self.zeros: list[Zero] = []
        budget.spend(len(approximation.steps) // 8)

    def at(self, ball: arb, steps: Sequence[Any] | None = None) -> list[Any] | None:
        values = self._base.copy()
        for at in self._moving:
            values[at] = ball
        return self._approximation.run(values, self._steps if steps is None else steps, self._budget)

    def visit(self, numbers: Iterable[Number]) -> None:
        for number in numbers:
            place = number.fraction
            if place not in self._seen:
                self._seen.add(place)
                self._budget.spend(_COST_OF_A_STOP)
                if (values := self.at(number.ball)) is not None:
                    insort(self.stops, Stop(place, number, values), key=lambda stop: stop.place)

    def explore(self) -> None:
        """Add stops at, near and between the zeros and turning points of the critical terms."""
        marks: list[fmpq] = []
        for _ in range(3):
            new = [mark for slot in self._critical for mark in self._marks(slot)]
            if not new:
                return
            for mark in new:
                self._visit_fractions(simple_numbers.around(mark, _APPROACH))
            marks = sorted({*marks, *new})
            self._visit_fractions(simple_numbers.between(*pair) for pair in pairwise(marks))

    def _visit_fractions(self, fractions: Iterable[fmpq]) -> None:
        if self._integer:
            fractions = [fmpq(whole) for x in fractions for whole in (x.floor(), x.ceil())]
        self.visit(map(simple_numbers.rational, fractions))

    def _marks(self, slot: int) -> list[fmpq]:
        self._budget.spend(2 * len(self.stops))
        track = [(stop.place, stop.values[slot]) for stop in self.stops]
        signs = [sign(value) if value.is_finite() else None for _, value in track]
        sizes = [abs(value) for _, value in track]
        marks = []
        for at in range(len(track) - 1):
            (low, value), (high, _) = track[at : at + 2]
            if signs[at] == 0 and any(signs[max(at - 1, 0) : at + 2]) and abs(low) < 10**6 and low.q < 10**6:
                marks += [low] * self._is_new(slot, False, low, low, low)
            elif signs[at] and signs[at + 1] == -signs[at]:  # type: ignore[operator]
                marks += self._solve(slot, False, low, high)
            elif at and signs[at - 1] == signs[at] == signs[at + 1] and _is_dip(*sizes[at - 1 : at + 2]):
                marks += self._solve(slot, True, track[at - 1][0], high)
        return marks

    def _is_new(self, slot: int, turning: bool, low: fmpq, high: fmpq, mark: fmpq | None = None) -> bool:
        found = self._found.setdefault((slot, turning), [])
        if len(found) >= _MAX_ZEROS or any(low <= place <= high for place in found):
            return False
        found.extend([] if mark is None else [mark])
        return True

    def _solve(self, slot: int, turning: bool, low: fmpq, high: fmpq) -> list[fmpq]:
        if not self._is_new(slot, turning, low, high):
            return []
        self._budget.spend(_COST_OF_A_ZERO)
        steps = [step for step in self._steps if step[0] <= slot]
        accuracy = arb(2) ** -(ctx.prec // 2)
        nudge = arb(high - low) * arb(2) ** -(ctx.prec // 3)

        def value(x: arb) -> arb:
            values = self.at(x, steps)
            return arb("nan") if values is None else values[slot]

        root = _root(
            (lambda x: value(x + nudge) - value(x - nudge)) if turning else value, arb(low), arb(high), accuracy
        )
        mark = simple_numbers.between(low, high) if root is None else simple_numbers.midpoint(root)
        fractions = [] if root is None else simple_numbers.fractions_at(mark)
        self._found[slot, turning].append(mark)
        self._visit_fractions(fractions)
        if root is None:
            return []
        if fractions and abs(arb(mark - fractions[-1])) <= abs(root) * accuracy * 1024:
            return fractions[-1:]
        if not self._integer:
            self.zeros.append(Zero(arb(root, abs(root) * accuracy * 1024), slot))
        return [mark]


def _is_dip(before: arb, here: arb, after: arb) -> bool:
    return before > here and not here > after


def _root(f: Callable[[arb], arb], low: arb, high: arb, accuracy: arb) -> arb | None:
    """Where f changes sign: by the secant through the last two values while that does well, else by halving."""
    older, old, newer, new = low.mid(), f(low.mid()), high.mid(), f(high.mid())
    left_sign, bound = sign(old), abs(old) + abs(new)
    if left_sign * sign(new) >= 0:
        return None
    low, high, strides = older, newer, [arb("inf")] * 2
    for _ in range(_MAX_ITERATIONS):
        x = (newer - new.mid() * (newer - older) / (new.mid() - old.mid())).mid()
        if not (low < x < high and 2 * abs(x - newer) < strides[-2]):
            x = ((low * high).sqrt() * sign(low) if high / low > 4 or low / high > 4 else (low + high) / 2).mid()
        older, old, newer, new = newer, new, x, f(x)
        strides.append(abs(newer - older))
        if not new.is_finite() or abs(new) > 1000 * bound:
            return None
        if not sign(new) or strides[-1] < abs(x) * accuracy:
            break
        low, high = (x, high) if sign(new) == left_sign else (low, x)
    return newer
