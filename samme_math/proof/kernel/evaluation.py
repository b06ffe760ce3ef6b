"""Whether a statement is true, false or undefined at one point, for certain or not at all.

A point gives exact numbers to symbols and to entries such as w[1], and a `Lambda` to each unknown function. An entry
that is not listed repeats the listed one before it, or the first if there is none before it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import sympy as sp
from sympy import Basic, Expr, Indexed, S, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from .budget import Budget, OutOfWork
from .calculus import function_at, is_smooth
from .formulas import SIGNS_OF
from .quantifiers import Landmarks
from .reals import HALF, ONE, ZERO, Real
from .terms import ForAll, IsDifferentiable, IsInteger, all_of, at_most, below, build, minus, parts
from .zero_test import Unknown

Point = Mapping[Any, Basic]

_MAX_STEPS = 60_000
_MAX_ORDER = 8


@dataclass(frozen=True)
class Outcome:
    """`part` is the relation that settled it or the term that is undefined, with its bound `indices` as they were."""

    status: Literal["true", "false", "undefined", "unknown"]
    part: Basic | None = None
    needs: Basic | None = None
    indices: Mapping[Symbol, int] = field(default_factory=dict)
    values: tuple[Real, ...] = field(default=(), repr=False, compare=False)
    steps: int = field(default=0, repr=False, compare=False)

    @property
    def holds(self) -> bool:
        return self.status == "true"

    @property
    def fails(self) -> bool:
        return self.status in ("false", "undefined")


_TRUE, _FALSE, _UNKNOWN = Outcome("true"), Outcome("false"), Outcome("unknown")


class Undefined(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def evaluate(statement: Basic, point: Point, proved: Collection[Basic] = ()) -> Outcome:
    """`proved` are statements about every number that are known to be true at this point.

    >>> x = Symbol("x", real=True)
    >>> [evaluate(sp.log(x) > 0, {x: S(value)}).status for value in (2, 1, 0)]
    ['true', 'false', 'undefined']
    """
    evaluator, outcome = _Evaluator(proved), _UNKNOWN
    with suppress(Unknown, OutOfWork, RecursionError):
        outcome = evaluator.at(point).claim(statement)
    return replace(outcome, steps=_MAX_STEPS - evaluator.budget.left)


def functions_at(point: Point) -> dict[str, sp.Lambda]:
    return {name.name: value for name, value in point.items() if isinstance(value, sp.Lambda)}


def value_at(term: Expr, point: Point) -> Real:
    """The term's value. Raises `Undefined` or `Unknown`."""
    try:
        return _Evaluator().at(point).value(term)
    except (OutOfWork, RecursionError):
        raise Unknown from None


def _negated(outcome: Outcome) -> Outcome:
    if outcome.status not in ("true", "false"):
        return outcome
    return replace(outcome, status="false" if outcome.holds else "true")


def _all(outcomes: Iterable[Outcome]) -> Outcome:
    seen = []
    for outcome in outcomes:
        if outcome.status == "false":
            return outcome
        seen.append(outcome)
    return min(seen, key=lambda outcome: ("unknown", "undefined", "true").index(outcome.status), default=_TRUE)


class _Evaluator:
    def __init__(self, proved: Collection[Basic] = ()) -> None:
        self.proved = proved
        self.budget = Budget(_MAX_STEPS)
        self.spend = self.budget.spend
        self.values: dict[Any, Real] = {}  # by symbol, or by an entry's name and indices
        self.indices: dict[Symbol, int] = {}
        self.moving: list[tuple[Real, int]] = []  # the variables of enclosing derivatives, and the side each is on
        self.met_a_tie = False
        self.steep: list[Real] = []  # roots that leave zero infinitely fast, each a variable of its own
        self.entries: dict[tuple[Basic, int], dict[tuple[int, ...], Real]] = {}

    def at(self, point: Point) -> Self:
        self.functions = functions_at(point)
        self.listed = [1]
        try:
            numbers = {name: self.value(value) for name, value in point.items() if not isinstance(value, sp.Lambda)}
            for name, number in numbers.items():
                if isinstance(name, Indexed):
                    self.entries.setdefault((name.base, len(name.indices)), {})[self.key(name)[1]] = number
        except Undefined:
            raise Unknown from None
        self.listed = sorted({at for entries in self.entries.values() for indices in entries for at in indices}) or [1]
        self.values = {name: number for name, number in numbers.items() if isinstance(name, Symbol)}
        return self

    def undefined(self, part: Basic, needs: Basic | None = None) -> Undefined:
        return Undefined(Outcome("undefined", part, needs, self.indices))

    @contextmanager
    def changed(self, **fields: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in fields}
        vars(self).update(fields)
        try:
            yield
        finally:
            vars(self).update(before)

    def each(self, do: Callable[[Basic], Any], body: Basic, index: Symbol, values: Iterable[int]) -> Iterator[Any]:
        for value in values:
            with self.changed(values={**self.values, index: Real.of(value)}, indices={**self.indices, index: value}):
                result = do(body)
            yield result

    def truth(self, statement: Basic) -> Outcome:
        self.spend(1)
        try:
            return self._truth(statement)
        except Undefined as error:
            return error.outcome
        except Unknown:
            return _UNKNOWN

    def _truth(self, statement: Basic) -> Outcome:
        match statement:
            case S.true | S.false:
                return _TRUE if statement is S.true else _FALSE
            case Relational():
                left, right = self.all_values(statement.args)
                holds = self.sign(left - right) in SIGNS_OF[statement.rel_op]
                return Outcome("true" if holds else "false", statement, None, self.indices, (left, right))
            case IsInteger():
                holds = self.integer(self.value(statement.args[0])) is not None
                return Outcome("true" if holds else "false", statement, None, self.indices)
            case sp.Not():
                return _negated(self.truth(statement.args[0]))
            case sp.And():
                return _all(map(self.truth, parts(statement)))
            case sp.Or():
                return _negated(_all(_negated(self.truth(part)) for part in parts(statement)))
            case sp.Implies():
                condition = self.truth(statement.args[0])
                return self.truth(statement.args[1]) if condition.holds else _negated(condition)
            case sp.Equivalent():
                found = {outcome.status: outcome for outcome in map(self.truth, parts(statement))}
                return found.get("undefined") or found.get("unknown") or (found["false"] if len(found) > 1 else _TRUE)
            case ForAll() if statement.bounds:
                first, last = map(self.whole, statement.bounds)
                return _all(self.each(self.truth, statement.body, statement.index, range(first, last + 1)))
            case IsDifferentiable() if (function := function_at(statement.args[0].name, self.functions)) is not None:
                return _TRUE if is_smooth(function) else _UNKNOWN
            case ForAll() if statement in self.proved and not (self.moving or self.indices):
                return _TRUE
            case ForAll() if not self.moving:
                return self.everywhere(statement)
        raise Unknown

    def everywhere(self, statement: ForAll) -> Outcome:
        landmarks = Landmarks()
        if not landmarks.gather(statement):
            return self.counterinstance(statement)
        marks = {at - shift for at in self.listed for shift in landmarks.shifts}
        try:
            marks |= {self.value(term).nearby_integer() for term in landmarks.terms}
        except Undefined:
            raise Unknown from None
        self.spend(len(marks) * landmarks.reach)
        cases = {mark + step for mark in marks for step in range(-landmarks.reach, landmarks.reach + 1)}
        return _all(self.each(self.truth, statement.body, statement.index, sorted(cases, key=lambda at: (at < 1, at))))

    def counterinstance(self, statement: ForAll) -> Outcome:
        """Try the listed indices, and the point's own value for the symbol."""
        outcome = _all(self.each(self.truth, statement.body, statement.index, self.listed))
        if outcome.status != "false" and self.has_witness(statement):
            outcome = self.truth(statement.body)
        return outcome if outcome.status == "false" else _UNKNOWN

    def has_witness(self, statement: ForAll) -> bool:
        value = self.values.get(statement.index)
        return value is not None and not (statement.index.is_integer and value.integer() is None)

    def claim(self, statement: Basic) -> Outcome:
        """With nothing around it, a `ForAll` fails if its witness does, and it no longer matters in which way."""
        outcome = self.truth(statement)
        is_unbounded = isinstance(statement, ForAll) and not statement.bounds
        if outcome is _UNKNOWN and is_unbounded and self.has_witness(statement):
            witness = self.claim(statement.body)
            return witness if witness.fails else outcome
        return outcome

    def moves(self, number: Real) -> bool:
        return any(variable in number.variables for variable, _ in self.moving)

    def sign(self, number: Real) -> int:
        """The sign here or, inside a derivative, just to one side of here."""
        for _ in range(_MAX_ORDER):
            sign = number.sign(self.spend)
            if sign or not self.moves(number):
                return sign
            self.met_a_tie = True
            if len(self.moving) != 1 or self.steep:
                break
            ((variable, side),) = self.moving
            number = number.slope(variable, self.spend) * Real.of(side)
        raise Unknown

    def steady_sign(self, number: Real) -> int:
        """A sign that is the same here and nearby."""
        sign = number.sign(self.spend)
        if not sign and self.moves(number):
            raise Unknown
        return sign

    def leaves_zero(self, number: Real) -> bool:
        """Whether it is zero here, and grows at a positive rate to this side."""
        if len(self.moving) != 1 or self.steep or number.sign(self.spend):
            return False
        ((variable, side),) = self.moving
        return number.slope(variable, self.spend).sign(self.spend) == side

    def integer(self, number: Real) -> int | None:
        integer = number.integer(self.spend)
        if integer is not None and self.moves(number):
            raise Unknown
        return integer

    def whole(self, term: Expr) -> int:
        integer = self.integer(self.value(term))
        if integer is None:
            raise self.undefined(term, IsInteger(term))
        return integer

    def key(self, name: Expr) -> Any:
        if not isinstance(name, Indexed):
            return name
        indices = tuple(self.integer(self.value(index)) for index in name.indices)
        if None in indices:  # such an entry has a value, but a point doesn't list it
            raise Unknown
        return name.base, indices

    def all_values(self, terms: Iterable[Expr]) -> list[Real]:
        """One term that is undefined outweighs others that are unknown."""
        values, unknown = [], False
        for term in terms:
            try:
                values.append(self.value(term))
            except Unknown:
                unknown = True
        if unknown:
            raise Unknown
        return values

    def value(self, term: Expr) -> Real:
        self.spend(1)
        match term:
            case sp.Rational():
                return Real.of(term.p, term.q)
            case Symbol() if term in self.values:
                return self.values[term]
            case sp.Add() | sp.Mul():
                return Real("sum" if term.is_Add else "product", *self.all_values(term.args))
            case sp.Pow():
                return self.power(term, *self.all_values(term.args))
            case Indexed():
                return self.values.get(key := self.key(term)) or self.entry(*key)
            case S.Exp1:
                return Real("exp", ONE)
            case S.Pi:
                return Real("pi")
            case sp.Sum() | sp.Product() if len(term.args) == 2:
                index, *limits = term.args[1]
                first, last = map(self.whole, limits)
                if last < first - 1:
                    raise self.undefined(term, at_most(minus(limits[0], S.One), limits[1]))
                if last - first > _MAX_STEPS:
                    raise Unknown
                terms = self.each(self.value, term.args[0], index, range(first, last + 1))
                return Real("sum" if isinstance(term, sp.Sum) else "product", *terms)
            case sp.Piecewise():
                return self.branch(term)
            case sp.Derivative() if all(count.is_Integer and 0 < count <= _MAX_ORDER for _, count in term.args[1:]):
                return self.derivative(term, [name for name, count in term.args[1:] for _ in range(count)])
            case AppliedUndef() if (function := function_at(term.name, self.functions)) is not None:
                arguments = self.all_values(term.args)
                if len(arguments) == len(function.variables):
                    with self.changed(values=dict(zip(function.variables, arguments, strict=True))):
                        return self.value(function.expr)
            case sp.Min() | sp.Max():
                best, *others = self.all_values(term.args)
                for other in others:
                    best = other if self.sign(other - best) == (1 if isinstance(term, sp.Max) else -1) else best
                return best
            case sp.Function() if len(term.args) == 1:
                return self.function(term, self.value(term.args[0]))
        raise Unknown

    def entry(self, name: Basic, indices: tuple[int, ...]) -> Real:
        listed = self.entries.get((name, len(indices)), {})
        if indices not in listed:
            self.spend(len(listed))
            axes = zip(zip(*listed, strict=True), indices, strict=False)
            indices = tuple(max((at for at in axis if at <= index), default=min(axis)) for axis, index in axes)
        if indices not in listed:
            raise Unknown
        return listed[indices]

    def function(self, term: Expr, x: Real) -> Real:
        match term:
            case sp.exp():
                return Real("exp", x)
            case sp.log():
                if self.steady_sign(x) <= 0:
                    raise self.undefined(term, build(sp.Gt, *term.args, S.Zero))
                return Real("log", x)
            case sp.atanh():
                if self.steady_sign(ONE - x * x) <= 0:
                    raise self.undefined(term, all_of(below(S.NegativeOne, term.args[0]), below(term.args[0], S.One)))
                return Real("log", (ONE + x) / (ONE - x)) * HALF
            case sp.sinh() | sp.cosh() | sp.tanh():
                up, down = Real("exp", x), Real("exp", -x)
                top = up + down if isinstance(term, sp.cosh) else up - down
                return top / (up + down) if isinstance(term, sp.tanh) else top * HALF
            case sp.Abs():
                return x * Real.of(self.sign(x))
            case sp.sign():
                return Real.of(self.sign(x))
        raise Unknown

    def power(self, term: Expr, base: Real, power: Real) -> Real:
        fixed = None if self.moves(power) else power.rational
        if fixed is not None and fixed.q == 1 and fixed >= 0:
            return Real("power", base, power)
        if fixed is not None and 0 < fixed < 1 and self.leaves_zero(base):
            self.met_a_tie = True
            self.steep.append(Real("variable", base))
            return self.steep[-1]
        sign = self.steady_sign(base)
        if sign > 0:
            return Real("exp", power * Real("log", base)) if fixed is None else Real("power", base, power)
        if sign == 0 and (direction := self.steady_sign(power)) >= 0:
            return ZERO if direction else ONE
        if sign < 0 and (integer := self.integer(power)) is not None:
            return Real("power", base, Real.of(integer))
        needs = sp.Ne if term.exp.is_Integer else sp.Ge if term.exp.is_Rational and term.exp.p > 0 else sp.Gt
        raise self.undefined(term, build(needs, term.args[0], S.Zero))

    def branch(self, term: Expr) -> Real:
        for result, condition in map(parts, term.args):
            outcome = self.truth(condition)
            if outcome.holds:
                return self.value(result)
            if outcome.status != "false":
                raise Undefined(outcome) if outcome.fails else Unknown
        raise self.undefined(term, build(sp.Or, *(pair.args[1] for pair in term.args)))

    def derivative(self, term: Expr, names: list[Expr]) -> Real:
        """Differentiate the formula that holds to the right of the point and, at a seam, the one to its left."""
        if not names:
            return self.value(term.args[0])
        *inner, name = names
        variable, sides = Real("variable", self.value(name)), []
        values = {**self.values, self.key(name): variable}
        is_vertical = False
        for side in (1, -1):
            fields = {"values": values, "moving": [*self.moving, (variable, side)], "met_a_tie": False, "steep": []}
            # If a side is undefined, this may be the end of a domain, where a reader could mean a one-sided derivative.
            with suppress(Undefined, Unknown), self.changed(**fields):
                nearby = self.derivative(term, inner)
                if not self.met_a_tie:
                    return nearby.slope(variable, self.spend)
                sides += [] if self.steep else [nearby]
                is_vertical |= any(nearby.slope(root, self.spend).sign(self.spend) for root in self.steep)
        here = self.derivative(term, inner)
        if is_vertical:
            raise self.undefined(term)
        if self.moving or len(sides) < 2:
            raise Unknown
        right, left = (side.slope(variable, self.spend) for side in sides)
        if any(gap.sign(self.spend) for gap in (sides[0] - here, sides[1] - here, right - left)):
            raise self.undefined(term)
        return right
