"""Exact numbers as short text, for showing a reader the values at a counterexample."""

from contextlib import suppress

from flint import fmpq
from sympy import Expr

from ..kernel import Point, Real, Undefined, Unknown, value_at

_DIGITS = (6, 10, 14, 18, 24, 36, 60, 120)
_BITS = 2048


def texts(*numbers: Real) -> tuple[str, ...]:
    """A short fraction as it is, and any other number with digits enough to tell it from the others."""
    fractions = [_short_fraction(number) for number in numbers]
    distinct = (digits for digits in _DIGITS if len({_decimal(number, digits) for number in numbers}) == len(numbers))
    digits = next(distinct, _DIGITS[0])
    return tuple(
        _decimal(number, digits) if fraction is None else str(fraction)
        for number, fraction in zip(numbers, fractions, strict=True)
    )


def value_text(term: Expr, point: Point) -> str:
    try:
        return texts(value_at(term, point))[0]
    except (Undefined, Unknown) as error:
        return type(error).__name__.lower()


def _short_fraction(number: Real) -> fmpq | None:
    if number.rational is not None:
        return number.rational if number.rational.height_bits() <= 40 else None
    with suppress(Unknown):
        denominator = 720720  # a multiple of every number up to 16
        numerator = (number * Real.of(denominator)).integer()
        return None if numerator is None or abs(numerator) > 2**60 else fmpq(numerator, denominator)
    return None


def _decimal(number: Real, digits: int) -> str:
    ball = number.ball(_BITS)
    if not ball.is_finite() or ball.rel_accuracy_bits() < 4 * digits:
        return "too large or small to show"
    mantissa, mark, exponent = ball.str(digits, radius=False).partition("e")
    return f"{mantissa}…{mark}{exponent}"
