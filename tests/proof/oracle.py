"""The meaning of a statement, worked out in 700-digit floating point, with no code in common with the checker."""

import math
from functools import cache

import sympy as sp
from mpmath import MPContext

from samme_math.proof.kernel.terms import ForAll, IsInteger

mp = MPContext()
mp.dps = 700

# By depth of derivatives: what counts as zero, and the step of a difference quotient.
NEGLIGIBLE = [mp.mpf(10) ** -digits for digits in (60, 220, 660)]
STEPS = [mp.mpf(10) ** -digits for digits in (70, 300)]
SIGNS = {"==": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}
SMOOTH = {sp.exp: mp.exp, sp.sinh: mp.sinh, sp.cosh: mp.cosh, sp.tanh: mp.tanh}


class NoValue(Exception):
    pass


class Unclear(Exception):
    """Floating point is no judge here."""


def truth(statement, point, depth=0):
    """True, False, or None for undefined. The point maps names, and pairs (name, indices), to numbers."""
    try:
        if statement.is_Relational:
            left, right = (value(side, point, depth) for side in statement.args)
            return mp.sign(total([left, -right], depth)) in SIGNS[statement.rel_op]
        if isinstance(statement, IsInteger):
            return whole(value(statement.args[0], point, depth), depth) is not None
        if isinstance(statement, ForAll):
            first, last = limits(statement, point, depth)
            parts = [truth(statement.body, point | {statement.index.name: at}, depth) for at in range(first, last + 1)]
        elif statement.args:
            parts = [truth(part, point, depth) for part in statement._args]
        else:
            return bool(statement)
    except NoValue:
        return None
    if isinstance(statement, sp.Implies):
        return parts[1] if parts[0] else None if parts[0] is None else True
    if isinstance(statement, sp.And | sp.Or | ForAll):
        decisive = isinstance(statement, sp.Or)
        return decisive if decisive in parts else None if None in parts else not decisive
    return None if None in parts else not parts[0] if isinstance(statement, sp.Not) else len(set(parts)) == 1


def total(terms, depth):
    result = mp.fsum(terms)
    return result if abs(result) > NEGLIGIBLE[depth] * mp.fsum(terms, absolute=True) else mp.zero


def whole(number, depth):
    return None if total([number, -mp.nint(number)], depth) else int(mp.nint(number))


def index(term, point, depth):
    found = whole(value(term, point, depth), depth)
    if found is None:
        raise NoValue
    return found


def limits(binder, point, depth):
    first, last = (index(limit, point, depth) for limit in binder.args[1][1:])
    if last - first > 40:
        raise Unclear
    return first, last


def value(term, point, depth=0):
    result = mp.mpf(_value(term, point, depth))
    if abs(result) > 1e13 or (depth == 0 and 0 < abs(result) < 1e-13):
        raise Unclear
    return result


def _value(term, point, depth):
    if term.is_Symbol:
        return point[term.name]
    if term.is_Indexed:
        return point[term.base.name, tuple(index(at, point, depth) for at in term.indices)]
    if term.is_Atom:
        return mp.mpf(term.p) / term.q if term.is_Rational else {sp.E: mp.e, sp.pi: mp.pi}[term]
    if isinstance(term, sp.Sum | sp.Product):
        first, last = limits(term, point, depth)
        if last < first - 1:
            raise NoValue
        terms = [value(term.args[0], point | {term.args[1][0].name: at}, depth) for at in range(first, last + 1)]
        return total(terms, depth) if isinstance(term, sp.Sum) else math.prod(terms)
    if isinstance(term, sp.Piecewise):
        for result, condition in (pair.args for pair in term.args):
            if (holds := truth(condition, point, depth)) is not False:
                if holds:
                    return value(result, point, depth)
                break
        raise NoValue
    if isinstance(term, sp.Derivative):
        return slope(term.args[0], [x.name for x, order in term.args[1:] for _ in range(order)], point, depth)
    return applied(type(term), [value(part, point, depth) for part in term.args], depth)


def applied(kind, args, depth):
    x = args[0]
    if kind is sp.Pow:
        return power(*args, depth)
    if kind in SMOOTH:
        if abs(x) > 25:
            raise Unclear
        return SMOOTH[kind](x)
    if kind is sp.log and x > 0:
        return mp.log(x) if total([x, -1], depth) else 0
    if kind is sp.atanh and total([1, -abs(x)], depth) > 0:
        return mp.atanh(x)
    if kind in (sp.log, sp.atanh):
        raise NoValue
    plain = {sp.Mul: math.prod(args), sp.Abs: abs(x), sp.sign: mp.sign(x), sp.Min: min(args), sp.Max: max(args)}
    return total(args, depth) if kind is sp.Add else plain[kind]


def power(base, exponent, depth):
    if abs(exponent) > 1000:
        raise Unclear
    if base > 0 or (base == 0 and exponent >= 0):
        return base**exponent
    if base == 0 or whole(exponent, depth) is None:
        raise NoValue
    return base ** whole(exponent, depth)


def slope(term, names, point, depth):
    if not names:
        return value(term, point, depth)
    if depth >= len(STEPS):
        raise Unclear
    *inner, name = names
    step = STEPS[depth]
    here = slope(term, inner, point, depth + 1)
    try:
        right, left = (
            (slope(term, inner, point | {name: point[name] + h}, depth + 1) - here) / h for h in (step, -step)
        )
    except NoValue:
        raise Unclear from None
    if abs(right - left) > 1e-6 * (1 + min(abs(right), abs(left))):
        raise NoValue
    if abs(right) > 1e13 or abs(right - left) > NEGLIGIBLE[depth] * (1 + abs(right)):
        raise Unclear
    return (right + left) / 2 if abs(right) > NEGLIGIBLE[depth] else 0


@cache
def constant(number):
    return value(number, {})


def from_exact(point):
    """A point of exact numbers, as a point for this module."""
    return {
        (name.base.name, tuple(map(int, name.indices))) if name.is_Indexed else name.name: constant(number)
        for name, number in point.items()
    }
