"""Solve an equation for a variable that occurs in it once, by undoing each operation."""

from collections import Counter
from collections.abc import Sequence

import sympy as sp
from sympy import Basic, Expr, S

from ...kernel import Budget, Point, value_at
from ...kernel.terms import build, minus, over, parts, walk
from ..expressions import exact
from .expansion import expand_at

_INVERSES = {sp.exp: sp.log, sp.log: sp.exp, sp.tanh: sp.atanh, sp.atanh: sp.tanh}
_MAX_POWER = 200
_MAX_NODES = 2_000


def isolate(name: Expr, left: Expr, right: Expr, negative: bool = False) -> Expr | None:
    """What `name` is if left = right. Where there are two answers, `negative` picks the other."""
    if list(walk(left)).count(name) != 1 or name in walk(right):
        return None
    while left != name:
        inner = next(part for part in parts(left) if name in walk(part))
        others = [part for part in parts(left) if part is not inner]
        two_answers = False
        match left:
            case sp.Add():
                right = minus(right, build(sp.Add, *others))
            case sp.Mul():
                right = over(right, build(sp.Mul, *others))
            case sp.Pow() if inner is left.exp:
                right = over(build(sp.log, right), build(sp.log, left.base))
            case sp.Pow():
                right, two_answers = (
                    build(sp.Pow, right, over(S.One, left.exp)),
                    left.exp.is_Integer and left.exp.is_even,
                )
            case sp.Abs():
                two_answers = True
            case _ if type(left) in _INVERSES:
                right = build(_INVERSES[type(left)], right)
            case _:
                return None
        left, right = inner, build(sp.Mul, S.NegativeOne, right) if two_answers and negative else right
    return right


def definitions(
    statements: Sequence[Basic], variables: Sequence[Expr], variant: int, budget: Budget
) -> dict[Expr, Expr]:
    """Some of the variables in terms of the others, from the equations among these statements."""
    found: dict[Expr, Expr] = {}
    for equation in (statement for statement in statements if isinstance(statement, sp.Eq)):
        left, right = (expand_at(side, found) for side in equation.args)
        counts = Counter(walk(gap := minus(left, right)))
        budget.spend(8 * counts.total() + 20 * len(found) + len(variables))
        once = [name for name in reversed(variables) if counts[name] == 1 and counts.total() < _MAX_NODES]
        once.sort(key=lambda name: (bool(name.is_integer), name != left, name != right))
        turn = variant // 2 % max(len(once), 1)
        for name in once[turn:] + once[:turn]:
            value = right if name == left else isolate(name, gap, S.Zero, negative=variant % 2 == 1)
            if value is not None:
                found = {
                    other: expand_at(term, {name: value}) if term.has(name) else term for other, term in found.items()
                } | {name: value}
                break
    return found


def exact_value(term: Expr, point: Point) -> Expr:
    """The term's value, as tidy as SymPy makes it without effort. Raises `Undefined` or `Unknown`."""
    return _tidied(expand_at(term, point))


def _tidied(term: Expr) -> Expr:
    value = value_at(term, {})
    if value.rational is not None:
        return exact(value.rational)
    if not isinstance(term, sp.Add | sp.Mul | sp.Pow | sp.exp | sp.log):
        return term
    args = [_tidied(part) for part in term.args]
    small = all(max(abs(r.p), r.q) <= _MAX_POWER for r in args[-1].atoms(sp.Rational))
    return type(term)(*args) if small or isinstance(term, sp.Add | sp.Mul) else build(type(term), *args)
