"""Simple exact numbers: to try first, near a given number, or equal to one."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr

from ...kernel import Undefined, Unknown, value_at
from ..expressions import exact


class Number(NamedTuple):
    """`cost` is how hard the number is to read."""

    cost: float
    ball: arb
    value: fmpq | Expr

    @property
    def fraction(self) -> fmpq:
        """The number itself if it is rational, and else a fraction very near it."""
        return self.value if isinstance(self.value, fmpq) else midpoint(self.ball)

    @property
    def exact(self) -> Expr:
        return exact(self.value) if isinstance(self.value, fmpq) else self.value


def rational(value: fmpq) -> Number:
    cost = _length(abs(int(value.p))) + 1.1 * _length(int(value.q)) + 1.2 * (value < 0) if value else 1.15
    return Number(cost, arb(value), value)


def from_exact(value: Expr) -> Number | None:
    with suppress(Undefined, Unknown):
        real = value_at(value, {})
        if real.rational is not None:
            return rational(real.rational)
        if abs(abs(ball := real.ball(ctx.prec)).log()) < 2000:
            return Number(4 + sum(_length(abs(r.p) * r.q or 1) + 1 for r in value.atoms(sp.Rational)), ball, value)
    return None


def _length(whole: int) -> float:
    zeros = len(bin(whole).rpartition("1")[2])
    while zeros and whole % 10**zeros:
        zeros -= 1
    return math.log2(whole // 10**zeros) + 2 * zeros


def _fractions(text: str) -> list[fmpq]:
    return [fmpq(*map(int, word.split("/"))) for word in text.split()]


_MAX_EXPONENT = 6_000
_PLAIN = _fractions("1 2 1/2 3 1/3 2/3 3/2 4 1/4 3/4 5 1/5 3/5 6 1/6 7 1/7 8 1/8 10 1/10 9/10 20 100 1/100 99/100")
_FAR = [fmpq(10) ** power for power in (3, -3, 6, -6, 12, -12, 24, -24)]
EXTREME = [side * fmpq(10) ** power for power in (50, -50, 500, -500) for side in (1, -1)]
STANDARD = [fmpq(0), *_PLAIN, *_FAR, *(-x for x in _PLAIN[:4] + _fractions("1/4 3/4 5 10 1/10 100") + _FAR[:6])]


def midpoint(ball: arb) -> fmpq:
    """The middle of the ball, or a very small or large fraction if that is too long to write out."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** max(-_MAX_EXPONENT, min(int(exponent), _MAX_EXPONENT))


def convergents(x: fmpq) -> Iterator[fmpq]:
    top, bottom, before = 1, 0, (0, 1)
    p, q = int(x.p), int(x.q)
    while q:
        (whole, rest), p = divmod(p, q), q
        top, bottom, before, q = whole * top + before[0], whole * bottom + before[1], (top, bottom), rest
        yield fmpq(top, bottom)


def fractions_at(x: fmpq) -> list[fmpq]:
    """The fractions that are far closer to x than their lengths would explain."""
    found = []
    for fraction in convergents(x):
        if fraction.q.bit_length() > 100 + max(0, x.q.bit_length() - x.p.bit_length()):
            break
        if abs(x - fraction) * fraction.q**2 * 10**9 < 1:
            found.append(fraction)
    return found[-2:]


def _magnitude(x: fmpq) -> int:
    return round((x.p.bit_length() - x.q.bit_length()) * math.log10(2)) if x else 0


def rounded(number: Number, denominator: int) -> Number:
    """The nearest fraction with at most this denominator."""
    return rational(list(takewhile(lambda fraction: fraction.q <= denominator, convergents(number.fraction)))[-1])


def shorter(number: Number) -> list[Number]:
    """Roundings of the number, and the powers of ten next to it."""
    x = number.fraction
    tens = [rational((1 if x > 0 else -1) * fmpq(10) ** (_magnitude(x) + step)) for step in (-1, 0, 1)]
    return tens + [rounded(number, 10**digits) for digits in (1, 2, 3, 4, 6)]


def recognised(number: Number) -> Number:
    """What a long fraction seems to be an approximation of."""
    x = number.value
    if not isinstance(x, fmpq) or x.q < 10**12:
        return number
    if abs((near := rounded(number, 10**6)).fraction - x) * 10**18 < 1:
        return near
    return next(filter(None, map(from_exact, closed_forms(number.ball))), number)


def between(low: fmpq, high: fmpq) -> fmpq:
    """A short decimal strictly between the two."""
    middle, gap = (low + high) / 2, high - low
    step = fmpq(10) ** (_magnitude(gap) + 2)
    while not low < (found := round(middle / step) * step) < high:
        step /= 10
    return found


def around(x: fmpq, digits: tuple[int, ...]) -> list[fmpq]:
    """Decimals just below and just above x."""
    steps = [fmpq(10) ** (_magnitude(x) - places) for places in digits]
    return [(round(x / step) + side) * step for step in steps for side in (-1, 1)]


def _root(degree: int) -> Callable[[Expr], Expr]:
    return lambda value: sp.sign(value) * sp.root(abs(value), degree)


# Maps that may turn a number into a fraction, each with its inverse.
_MAPS: list[tuple[Callable[[arb], arb], Callable[[Expr], Expr]]] = [
    (lambda x: x * abs(x), _root(2)),
    (lambda x: x.exp(), sp.log),
    (lambda x: x.log(), sp.exp),
    (lambda x: (2 * x).exp(), lambda value: sp.log(value) / 2),
    (lambda x: x**3, _root(3)),
    (lambda x: x / arb.pi(), lambda value: value * sp.pi),
    (lambda x: (x * arb(2).log()).exp(), lambda value: sp.log(value) / sp.log(2)),
]


def closed_forms(x: arb) -> Iterator[Expr]:
    """What x seems to be: a root, a logarithm or an exponential of a fraction."""
    for forward, back in _MAPS:
        image = forward(x)
        if 2.0**-40 < abs(image) < 2.0**40:
            for fraction in fractions_at(midpoint(image))[-1:]:
                if fraction and fraction.height_bits() < 40:
                    yield back(rational(fraction).exact)
