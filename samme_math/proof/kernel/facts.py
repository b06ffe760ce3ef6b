"""All that the checker knows about exp, and so about log, beyond the identities of the normal form.

Each fact is true for any exponents s and t. Which exponents are worth a try is for the search to say.
"""

from dataclasses import dataclass
from math import factorial
from typing import get_args

from flint import arb, fmpq

from .budget import OutOfReach
from .formulas import NONNEGATIVE, NULL, POSITIVE, Formula, applied, both, either, provided
from .knowledge import Knowledge
from .normal_form import log
from .rational_functions import ONE, ZERO, Ratio
from .reals import precision
from .theorem import require
from .translation import exponential

_MAX_CENTRE = 800
_BITS = 64


@dataclass(frozen=True)
class Increasing:
    """exp s is above, at or below exp t just as s is above, at or below t."""

    s: Ratio
    t: Ratio

    def _formula(self, known: Knowledge) -> Formula:
        return _same_sign(known, self.s - self.t, exponential(known, self.s) - exponential(known, self.t))


@dataclass(frozen=True)
class IncreasingLog:
    """The same, read backwards: positive s and t are in the order of their logarithms."""

    s: Ratio
    t: Ratio

    def _formula(self, known: Knowledge) -> Formula:
        positive = both(known.compare(self.s, POSITIVE), known.compare(self.t, POSITIVE))
        return provided(positive, _same_sign(known, self.s - self.t, log(known, self.s) - log(known, self.t)))


def _same_sign(known: Knowledge, one: Ratio, other: Ratio) -> Formula:
    return both(*(applied("=", known.compare(one, signs), known.compare(other, signs)) for signs in (POSITIVE, NULL)))


@dataclass(frozen=True)
class AboveTaylor:
    """Away from t, exp s lies strictly above each Taylor polynomial about t of odd degree; degree 1 is the tangent."""

    s: Ratio
    t: Ratio
    half_degree: int = 0

    def _formula(self, known: Knowledge) -> Formula:
        gap = self.s - self.t
        powers = range(2 * abs(self.half_degree) + 2)
        taylor = sum((gap**power / Ratio.of(factorial(power)) for power in powers), ZERO)
        excess = exponential(known, self.s) - exponential(known, self.t) * taylor
        return both(
            known.compare(excess, NONNEGATIVE), either(known.compare(gap, NULL), known.compare(excess, POSITIVE))
        )


@dataclass(frozen=True)
class Near:
    """The two tangent inequalities between s and a rational t, with exp t enclosed by interval arithmetic."""

    s: Ratio
    t: Ratio
    bits: int = 12

    def _formula(self, known: Knowledge) -> Formula:
        centre = self.t.constant
        if centre is None or abs(centre) > _MAX_CENTRE:
            raise OutOfReach("an exponential is too large to enclose")
        with precision(_BITS):
            ball = arb(centre).exp()
            low, high = _rounded(ball.lower(), self.bits, up=False), _rounded(ball.upper(), self.bits, up=True)
        height, gap = exponential(known, self.s), self.s - self.t
        return both(
            known.compare(height - low * (ONE + gap), NONNEGATIVE),
            known.compare(high - height * (ONE - gap), NONNEGATIVE),
        )


def _rounded(end: arb, bits: int, up: bool) -> Ratio:
    mantissa, exponent = map(int, end.man_exp())
    dropped = max(0, mantissa.bit_length() - max(bits, 1))
    return Ratio.of(((mantissa >> dropped) + up) * fmpq(2) ** (exponent + dropped))


Fact = Increasing | IncreasingLog | AboveTaylor | Near


def formula_of(known: Knowledge, fact: Fact) -> Formula:
    """The fact, wherever its exponents mean what they say."""
    require(type(fact) in get_args(Fact), "that is not one of the kernel's facts")
    return provided(known.meaningful(fact.s, fact.t), fact._formula(known))
