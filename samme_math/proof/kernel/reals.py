"""Exact real numbers whose sign is either told for certain or not at all.

A number remembers how it was made. Its sign comes from rational arithmetic, from a ball that is sure to hold it (Arb,
at rising precision), or from `zero_test`, which shows that it is zero.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import prod
from threading import RLock

from flint import arb, ctx, fmpq

from . import zero_test
from .zero_test import Algebra, Form, Spend, Unknown

_MAX_BITS = 20_000  # a longer rational is kept as a ball
_LOW, _MIDDLE, _HIGH = 128, 512, 8192
_PRECISION_LOCK = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is global. It decides how wide a ball is, never whether it holds the number."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def raised(base: arb, power: arb) -> arb:
    """Arb's own power has no answer for a ball that holds zero."""
    return arb(0, (base.abs_upper() ** power).upper()) if power > 0 and base.is_finite() and 0 in base else base**power


def _free(work: int) -> None:
    pass


class Real:
    """A "rational", "pi", "sum", "product", "power" (to a rational), "exp" or "log" of `parts`, or a "variable".

    A variable has the value of its one part, and is something to differentiate by. Whoever makes a logarithm or a power
    has seen to it that the part is positive, or that the power is an integer and does not divide by zero.
    """

    def __init__(self, kind: str, *parts: "Real", rational: fmpq | None = None) -> None:
        self.kind, self.parts = kind, parts
        self.rational = self._folded() if rational is None else rational
        self.variables: frozenset[Real] = frozenset([self] if kind == "variable" else []).union(
            *(part.variables for part in parts)
        )
        self._balls: dict[int, arb] = {}
        self._slopes: dict[Real, Real] = {}

    @staticmethod
    def of(top: int, bottom: int = 1) -> "Real":
        return Real("rational", rational=fmpq(top, bottom))

    def __add__(self, other: "Real") -> "Real":
        return Real("sum", self, other)

    def __mul__(self, other: "Real") -> "Real":
        return Real("product", self, other)

    def __neg__(self) -> "Real":
        return self * MINUS_ONE

    def __sub__(self, other: "Real") -> "Real":
        return self + -other

    def __truediv__(self, other: "Real") -> "Real":
        return self * Real("power", other, MINUS_ONE)

    def _folded(self) -> fmpq | None:
        values = [part.rational for part in self.parts if part.rational is not None]
        if self.kind == "product" and 0 in values:
            return fmpq(0)
        if len(values) < len(self.parts):
            return None
        match self.kind, values:
            case "variable", [value]:
                return value
            case "sum" | "product", _:
                result = fmpq(self.kind == "product")
                for value in values:
                    result = result + value if self.kind == "sum" else result * value
                    if result.height_bits() > _MAX_BITS:
                        return None
                return result
            case "power", [base, power] if power.q == 1 and base in (0, 1, -1):
                return base ** (2 - int(power.p) % 2) if power else fmpq(1)
            case "power", [base, power] if max(abs(power.p) * base.height_bits(), power.q) <= _MAX_BITS:
                root = base if power.q == 1 else fmpq(base.p.root(int(power.q)), base.q.root(int(power.q)))
                return root ** int(power.p) if root ** int(power.q) == base else None
            case ("exp", [0]) | ("log", [1]):
                return 1 - values[0]
        return None

    def sign(self, spend: Spend = _free) -> int:
        if self.rational is not None:
            return (self.rational > 0) - (self.rational < 0)
        for bits in (_LOW, _MIDDLE, _HIGH):
            with precision(bits):
                ball = self._ball(bits, spend)
                if ball > 0 or ball < 0:
                    return 1 if ball > 0 else -1
                if bits == _MIDDLE and self._is_zero(spend):
                    return 0
        raise Unknown

    def integer(self, spend: Spend = _free) -> int | None:
        """The number if it is an integer, and None if it is not."""
        if self.rational is not None:
            return int(self.rational.p) if self.rational.q == 1 else None
        near = self.nearby_integer()
        return None if (self - Real.of(near)).sign(spend) else near

    def nearby_integer(self) -> int:
        """An integer less than 1 away."""
        with precision(_MIDDLE):
            ball = self._ball(_MIDDLE)
            if not (abs(ball) < 2**_LOW and ball.rad() < 0.25):
                raise Unknown
            return int((ball + 0.5).mid().floor().fmpz())

    def ball(self, bits: int) -> arb:
        with precision(bits):
            return self._ball(bits)

    def _ball(self, bits: int, spend: Spend = _free) -> arb:
        if bits not in self._balls:
            spend(bits // _MIDDLE)
            self._balls[bits] = (
                self._enclose([part._ball(bits, spend) for part in self.parts])
                if self.rational is None
                else arb(self.rational)
            )
        return self._balls[bits]

    def _enclose(self, balls: list[arb]) -> arb:
        match self.kind:
            case "pi":
                return arb.pi()
            case "exp":
                return balls[0].exp()
            case "log":
                return balls[0].log()
            case "power":
                return raised(*balls)
            case "product":
                return prod(balls, start=arb(1))
        return sum(balls, arb(0))

    def _is_zero(self, spend: Spend) -> bool:
        with suppress(Unknown):
            algebra = Algebra(spend)
            return algebra.is_zero(self._form(algebra, {}))
        return False

    def _form(self, algebra: Algebra, seen: dict["Real", Form]) -> Form:
        if self.rational is not None:
            return zero_test.constant(self.rational)
        if self not in seen:
            forms = [part._form(algebra, seen) for part in self.parts]
            match self.kind:
                case "pi" | "exp" | "log":
                    seen[self] = getattr(algebra, self.kind)(*forms)
                case "power":
                    seen[self] = algebra.power(forms[0], forms[1].get((), fmpq(0)))
                case "product":
                    seen[self] = algebra.times(forms)
                case _:
                    seen[self] = zero_test.add(forms)
        return seen[self]

    def slope(self, variable: "Real", spend: Spend) -> "Real":
        """The derivative, with respect to one of the variables that the number was made from."""
        if self is variable or variable not in self.variables:
            return ONE if self is variable else ZERO
        if variable not in self._slopes:
            moving = [(at, part) for at, part in enumerate(self.parts) if variable in part.variables]
            spend(len(moving) * (3 + len(self.parts) // 8 * (self.kind == "product")))
            self._slopes[variable] = Real(
                "sum", *(self._partial(at) * part.slope(variable, spend) for at, part in moving)
            )
        return self._slopes[variable]

    def _partial(self, at: int) -> "Real":
        match self.kind:
            case "exp":
                return self
            case "log":
                return ONE / self.parts[0]
            case "power":
                base, power = self.parts
                return power * Real("power", base, power - ONE) if power.rational else ZERO
            case "product":
                return Real("product", *self.parts[:at], *self.parts[at + 1 :])
        return ONE


ZERO, ONE, MINUS_ONE, HALF = Real.of(0), Real.of(1), Real.of(-1), Real.of(1, 2)
