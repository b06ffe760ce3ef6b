"""How large a claim may be. Past these limits it is refused at once, before any arithmetic is done on it."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from sympy import Abs, Add, Basic, Max, Min, Mul, Pow, cosh, exp, log, sinh

MAX_CHARACTERS = 20_000
MAX_NODES = 2_000
MAX_DEPTH = 60
MAX_NUMBER_DIGITS = 4_000
MAX_POWER_DIGITS = 100_000
MAX_DEGREE = 10_000

TOO_LARGE = f"the claim is too large (the limit is {MAX_NODES:,} numbers, names and operations): split it into steps"
TOO_DEEP = f"the claim is nested too deeply (the limit is {MAX_DEPTH} levels): name its parts, or split it into steps"
NUMBER_TOO_LONG = f"a number is too large (the limit is {MAX_NUMBER_DIGITS:,} digits): write a symbol in its place"
_POWER_TOO_LARGE = f"a power is too large (the limit is {MAX_POWER_DIGITS:,} digits): compare logarithms instead"
_DEGREE_TOO_HIGH = f"an exponent is too large (the limit is {MAX_DEGREE:,}): write a symbol such as n in its place"

_FLOAT_DIGITS = 300
_ARITHMETIC: dict[type, Callable[..., Fraction | float]] = {
    Add: lambda *terms: sum(terms),
    Mul: lambda *factors: math.prod(factors),
    Pow: pow,
    Abs: abs,
    Min: min,
    Max: max,
    exp: math.exp,
    log: math.log,
    sinh: math.sinh,
    cosh: math.cosh,
}


class _Size(NamedTuple):
    digits: float  # roughly, of the numbers that multiplying it out would make
    degree: float  # in its symbols; 0 for a constant
    value: Fraction | float | None = None  # of a constant, when that is cheap to find

    @property
    def magnitude(self) -> float:
        return 10 ** min(self.digits, _FLOAT_DIGITS) if self.value is None else math.fabs(self.value)


def enforce_limits(expr: Basic) -> None:
    """Raise a ValueError that names the limit, if the expression or statement is past one."""
    nodes = [(expr, 1)]
    for node, depth in nodes:
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        nodes.extend((arg, depth + 1) for arg in node._args)  # Equivalent.args would sort, and so evaluate
        if len(nodes) > MAX_NODES:
            raise ValueError(TOO_LARGE)

    pending: list[_Size] = []
    # In reversed breadth-first order, a node's arguments are always the oldest sizes not yet used.
    used = 0
    for node, _ in reversed(nodes):
        count = len(node._args)
        size = _size(node, pending[used : used + count][::-1])
        used += count
        if size.digits > MAX_POWER_DIGITS:
            raise ValueError(_POWER_TOO_LARGE)
        if size.degree > MAX_DEGREE:
            raise ValueError(_DEGREE_TOO_HIGH)
        pending.append(size)


def _size(node: Basic, parts: list[_Size]) -> _Size:
    if node.is_Rational:
        digits = math.log10(max(abs(node.p), node.q))
        if digits > MAX_NUMBER_DIGITS:
            raise ValueError(NUMBER_TOO_LONG)
        return _Size(digits, 0, Fraction(node.p, node.q) if digits < _FLOAT_DIGITS else None)
    if node.is_NumberSymbol or node.is_Float:
        value = float(node)
        return _Size(1, 0, value) if math.isfinite(value) else _Size(_FLOAT_DIGITS, 0)
    if not parts:
        return _Size(0, 1)

    digits, degree = sum(part.digits for part in parts), max(part.degree for part in parts)
    if isinstance(node, Add):
        digits += math.log10(len(parts))
    elif isinstance(node, Mul):
        degree = sum(part.degree for part in parts)
    elif isinstance(node, Pow) and not parts[1].degree:
        times = max(1, parts[1].magnitude)
        digits, degree = parts[0].digits * times, parts[0].degree * times
    elif isinstance(node, exp | sinh | cosh) and not degree:
        digits += parts[0].magnitude / math.log(10)
    elif not node.is_Function and not node.is_Pow:
        digits = max(part.digits for part in parts)
    return _Size(digits, degree, _value(node, parts) if digits < _FLOAT_DIGITS else None)


def _value(node: Basic, parts: list[_Size]) -> Fraction | float | None:
    values = [part.value for part in parts]
    if type(node) not in _ARITHMETIC or None in values:
        return None
    try:
        value = _ARITHMETIC[type(node)](*values)
    except (ArithmeticError, TypeError, ValueError):  # undefined, which is for the checker to report
        return None
    return None if isinstance(value, complex) else value
