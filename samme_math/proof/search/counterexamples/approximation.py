"""Quick and approximate values of written-out statements. It only picks points worth evaluating.

Terms become balls, with NaN for undefined. A ball that holds zero is taken for zero. A statement becomes a float:
positive if true, negative if false, zero if undefined, and the larger the further it is from changing.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import combinations
from typing import Any

import sympy as sp
from flint import arb, fmpq
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ...kernel import SIGNS_OF, Budget, Signs, raised
from ...kernel.calculus import derivative
from ...kernel.terms import IsInteger, all_of, build, minus, parts, piecewise, walk

Step = tuple[int, Callable[[Any, Any], Any], int, int]  # where the result goes, the operation, and its two inputs

_NAN, _ZERO, _ONE, _HUGE = arb("nan"), arb(0), arb(1), arb(2**100)
TINY = 1e-300  # the size of a statement whose sides seem equal
_COST_OF_A_RUN = 8
_MAX_ORDER = 4  # a higher derivative counts as undefined, which has every point evaluated exactly


def sign(ball: arb) -> int:
    return 1 if ball > _ZERO else -1 if ball < _ZERO else 0


def _exp(x: arb, _: Any = None) -> arb:
    if abs(x) > _HUGE:
        raise OverflowError
    return x.exp()


def _power(base: arb, power: arb) -> arb:
    if not (base.is_finite() and power.is_finite()):
        return _NAN
    if base > _ZERO:
        return _exp(base.log() * power)
    if base < _ZERO:
        whole = power.unique_fmpz() if abs(power) < _HUGE else None
        return _NAN if whole is None else base**whole
    return (_ONE, _ZERO, _NAN)[sign(power)]


def _margin(signs: Signs, gap: arb, scale: arb) -> float:
    if not gap.is_finite():
        return 0.0
    side = sign(gap)
    size = min(max(abs(float(gap / scale)), 2 * TINY), 1 / TINY) if side else TINY
    return size if side in signs else -size


def _equivalent(left: float, right: float) -> float:
    return min(abs(left), abs(right)) * (1 if (left > 0) == (right > 0) else -1)


def _is_integer(x: arb, _: Any) -> float:
    return 0.0 if not x.is_finite() else 1.0 if x.contains_integer() else -1.0


_FUNCTIONS: dict[type, Callable[[Any, Any], Any]] = {
    sp.exp: _exp,
    sp.log: lambda x, _: x.log(),
    sp.atanh: lambda x, _: x.atanh(),
    sp.tanh: lambda x, _: x.tanh(),
    sp.sinh: lambda x, _: (_exp(x) - _exp(-x)) / 2,
    sp.cosh: lambda x, _: (_exp(x) + _exp(-x)) / 2,
    sp.Abs: lambda x, _: abs(x),
    sp.sign: lambda x, _: arb(sign(x)) if x.is_finite() else _NAN,
    sp.Not: lambda truth, _: -truth,
    IsInteger: _is_integer,
}
_FOLDS: dict[type, Callable[[Any, Any], Any]] = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.Min: arb.min,
    sp.Max: arb.max,
    sp.And: min,
    sp.Or: max,
    sp.Implies: lambda condition, then: max(-condition, then) if condition else 0.0,
}


class Approximation:
    """Straight-line code. The first slots hold the variables, and each step fills one more."""

    def __init__(self, variables: Sequence[Expr], definitions: Mapping[Expr, Expr], relative: bool = False) -> None:
        self.variables = variables
        self.steps: list[Step] = []
        self.start: list[Any] = [_ZERO] * len(variables)
        self.masks = [1 << at for at in range(len(variables))]  # the variables that each slot depends on
        self.critical: dict[int, Expr] = {}  # the terms at whose zeros something may change
        self._slots: dict[Basic, int] = {name: at for at, name in enumerate(variables)}
        self._definitions, self._relative = definitions, relative

    def run(self, values: list[Any], steps: Sequence[Step], budget: Budget) -> list[Any] | None:
        """The slots after these steps, or None if a number is too large to hold."""
        budget.spend(len(steps) + _COST_OF_A_RUN)
        try:
            for slot, operation, left, right in steps:
                values[slot] = operation(values[left], values[right])
        except OverflowError:
            return None
        return values

    def at(self, balls: Sequence[arb], budget: Budget) -> list[Any] | None:
        return self.run([*balls, *self.start[len(balls) :]], self.steps, budget)

    def slot(self, node: Basic) -> int:
        if node not in self._slots:
            self._slots[node] = self._compile(self._definitions.get(node, node))
        return self._slots[node]

    def _constant(self, value: Any) -> int:
        self.start.append(value)
        self.masks.append(0)
        return len(self.start) - 1

    def _step(self, operation: Callable[[Any, Any], Any], left: int, right: int) -> int:
        slot = self._constant(_ZERO)
        self.masks[slot] = self.masks[left] | self.masks[right]
        self.steps.append((slot, operation, left, right))
        return slot

    def _watch(self, term: Expr) -> int:
        self.critical[self.slot(term)] = term
        return self.slot(term)

    def _compile(self, node: Basic) -> int:
        if node in self._slots or node in self._definitions:
            return self.slot(node)
        match node:
            case sp.Rational():
                return self._constant(arb(fmpq(node.p, node.q)))
            case S.Exp1 | S.Pi:
                return self._constant(arb.pi() if node is S.Pi else _ONE.exp())
            case S.true | S.false:
                return self._constant(1.0 if node is S.true else -1.0)
            case Relational():
                return self._relation(node)
            case sp.Pow():
                base, power = node.args
                if not (power.is_Integer and 0 < abs(power.p) < 2**60):
                    return self._step(_power, self._watch(base), self._watch(power))
                return self._step(raised, self.slot(base) if power.p > 0 else self._watch(base), self.slot(power))
            case sp.Piecewise():
                return reduce(self._branch, reversed(node.args), self._constant(_NAN))
            case sp.Derivative():
                orders = (order for part in walk(node) if isinstance(part, sp.Derivative) for _, order in part.args[1:])
                return self.slot(_worked_out(node)) if sum(orders) <= _MAX_ORDER else self._constant(_NAN)
            case sp.Equivalent():
                first, *others = map(self.slot, parts(node))
                return reduce(partial(self._step, min), [self._step(_equivalent, first, other) for other in others])
            case sp.log() | sp.Abs() | sp.sign():
                self._watch(node.args[0])
            case sp.atanh():
                self._watch(minus(node.args[0], S.One))
                self._watch(minus(node.args[0], S.NegativeOne))
            case sp.Min() | sp.Max() if len(node.args) <= 4:
                for pair in combinations(node.args, 2):
                    self._watch(minus(*pair))
        if type(node) in _FOLDS:
            return reduce(partial(self._step, _FOLDS[type(node)]), map(self.slot, parts(node)))
        if type(node) in _FUNCTIONS:
            return self._step(_FUNCTIONS[type(node)], *[self.slot(node.args[0])] * 2)
        raise ValueError(f"the search does not cover {type(node).__name__}")

    def _relation(self, relation: Relational) -> int:
        left, right = map(self.slot, relation.args)
        gap = left if relation.args[1] is S.Zero else self._step(operator.sub, left, right)
        self.critical[gap] = minus(*relation.args)
        scale = self._step(lambda a, b: abs(a) + abs(b), left, right) if self._relative else self.slot(S.One)
        return self._step(partial(_margin, SIGNS_OF[relation.rel_op]), gap, scale)

    def _branch(self, otherwise: int, pair: Basic) -> int:
        both = self._step(lambda *both: both, self.slot(pair.args[0]), otherwise)
        return self._step(lambda truth, both: both[truth < 0] if truth else _NAN, self.slot(pair.args[1]), both)


def _worked_out(node: sp.Derivative) -> Expr:
    """The derivative where the term is plainly smooth, and undefined elsewhere, which gets such points looked at."""
    term = node.args[0]
    for name in (name for name, order in node.args[1:] for _ in range(order)):
        slope, conditions = derivative(term, name)
        defined = build(sp.Add, slope, build(sp.Mul, S.Zero, term))
        term = slope
        if conditions:
            defined = piecewise((defined, all_of(*conditions)))
    return defined
