"""Show that a number made of rationals, roots, logarithms and exponentials is exactly zero.

A number is rewritten as a sum of rational multiples of products of rational powers of positive atoms. Every step is
an identity of positive reals, so a number whose terms all cancel is zero. If they don't, nothing follows.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from math import prod

from flint import arb, fmpq, fmpz

Monomial = tuple[tuple[int, fmpq], ...]  # atoms by number, in order, each with its power
Form = dict[Monomial, fmpq]
Spend = Callable[[int], object]  # told of each piece of work, and may raise to stop it

_MAX_WORK = 10_000
_MAX_BITS = 20_000
_UNIT, _HALF = fmpq(1), fmpq(1, 2)


class Unknown(Exception):
    """The question can't be settled within the limits of work and precision."""


def constant(number: fmpq | fmpz | int) -> Form:
    return {(): fmpq(number)} if number else {}


def add(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _scaled(form: Form, factor: fmpq | int) -> Form:
    return {monomial: coefficient * factor for monomial, coefficient in form.items() if factor}


def _power_of(atom: int, power: fmpq = _UNIT) -> Form:
    return {((atom, power),) if power else (): _UNIT}


def _merged(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
    return tuple((atom, power) for atom, power in sorted(powers.items()) if power)


def _primes(number: fmpq) -> list[tuple[fmpz, fmpq]]:
    """Factors of |number| with their powers. A large one may be composite, which can only hide a tie."""
    return [
        (factor, fmpq(side * int(power)))
        for whole, side in ((abs(number.p), 1), (number.q, -1))
        for factor, power in (whole.factor_smooth(16) if whole.bit_length() < 400 else [(whole, 1)])
    ]


@dataclass
class _Atom:
    """A positive number, and whichever of its value, its logarithm and its exponential is known in other atoms."""

    ball: arb
    value: Form | None = None
    log: Form | None = None
    exp: Form | None = None


class Algebra:
    """The atoms of one question, and arithmetic on forms in them."""

    def __init__(self, spend: Spend) -> None:
        self._atoms: list[_Atom] = []
        self._numbers: dict[Hashable, int] = {}
        self._work, self._spend = 0, spend

    def _charge(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise Unknown
        self._spend(work)

    def is_zero(self, form: Form) -> bool:
        top = self._cleared(form)[0]
        if not top:
            return True
        # u + v√w is zero if u - v√w is not and their product is, and the product has one root fewer.
        halves = [atom for monomial in top for atom, power in monomial if power == _HALF and self._atoms[atom].value]
        if halves:
            root = (max(halves), _HALF)
            conjugate = {monomial: -c if root in monomial else c for monomial, c in top.items()}
            if not self._ball(conjugate).contains(0) and self.is_zero(self.times([top, conjugate])):
                return True
        return not self._cleared(add([self.exp(form), constant(-1)]))[0]

    def pi(self) -> Form:
        return _power_of(self._atom("pi", _Atom(arb.pi())))

    def times(self, forms: Iterable[Form]) -> Form:
        result = constant(1)
        for form in forms:
            self._charge(len(result) * len(form) + sum(map(len, result)) // 8)
            result = add({_merged(m, n): c * d} for m, c in result.items() for n, d in form.items())
        return result

    def power(self, form: Form, power: fmpq) -> Form:
        """The form must be positive, unless the power is an integer."""
        factored = self._factored(form)
        if not factored:
            return {} if power else constant(1)
        ((monomial, coefficient),) = factored.items()
        self._charge(coefficient.height_bits() // 8)
        atoms = [*monomial, *((self._sum(constant(prime)), times) for prime, times in _primes(coefficient))]
        size = self.times(_power_of(atom, power * times) for atom, times in atoms)
        return _scaled(size, -1 if coefficient < 0 and power.p % 2 else 1)

    def log(self, form: Form) -> Form:
        """The form must be positive."""
        (monomial,) = self.power(form, _UNIT)
        return add(_scaled(self._log_of_atom(atom), power) for atom, power in monomial)

    def exp(self, form: Form) -> Form:
        return self.times(self._exp_of_term(*term) for term in self.times(self._cleared(form)).items())

    def _exp_of_term(self, monomial: Monomial, coefficient: fmpq) -> Form:
        known = self._atoms[monomial[0][0]].exp if len(monomial) == 1 and monomial[0][1] == 1 else None
        if known:
            return self.power(known, coefficient)
        exponent = {monomial: _UNIT}
        return _power_of(self._atom(("exp", monomial), _Atom(self._ball(exponent).exp(), log=exponent)), coefficient)

    def _log_of_atom(self, number: int) -> Form:
        atom = self._atoms[number]
        if atom.log is None:
            sign = _sign(atom.ball.log())
            size = _Atom(atom.ball.log() * sign, exp=_power_of(number, fmpq(sign)))
            atom.log = _scaled(_power_of(self._atom(("log", number), size)), sign)
        return atom.log

    def _factored(self, form: Form) -> Form:
        """The form as a single term, or none: a sum becomes an atom, shared with its multiples."""
        if len(form) < 2:
            return form
        top, rest = self._cleared(form)
        if len(top) > 1:
            atoms = sorted({atom for monomial in top for atom, _ in monomial})
            shared = [(atom, min(dict(monomial).get(atom, fmpq(0)) for monomial in top)) for atom in atoms]
            top = self.times([top, *(_power_of(atom, -power) for atom, power in shared)])
            scale = abs(top[min(top)]) * _sign(self._ball(top))
            rest = self.times([rest, constant(scale), *(_power_of(*pair) for pair in shared)])
            top = _power_of(self._sum(_scaled(top, 1 / scale)))
        return self.times([top, rest])

    def _cleared(self, form: Form) -> tuple[Form, Form]:
        """Two factors of the form: one in which every whole power of a sum is multiplied out, and a positive one."""
        self._charge(len(self._atoms) * (1 + len(form)) // 8)
        denominators = []
        for number in reversed(range(len(self._atoms))):
            value = self._atoms[number].value
            wholes = [int(dict(monomial).get(number, fmpq(0)).floor()) for monomial in form] if value else []
            if value and any(wholes):
                least = min(0, *wholes) if len(value) > 1 else 0
                denominators.append(_power_of(number, fmpq(least)))
                form = add(
                    self.times([{monomial: c}, _power_of(number, fmpq(-whole)), self._raised(value, whole - least)])
                    for (monomial, c), whole in zip(form.items(), wholes, strict=True)
                )
        return form, self.times(denominators)

    def _raised(self, value: Form, power: int) -> Form:
        if len(value) > 1:
            return self.times(value for _ in range(power))
        if abs(power) * value[()].height_bits() > _MAX_BITS:
            raise Unknown
        return constant(value[()] ** power)

    def _sum(self, value: Form) -> int:
        return self._atom(frozenset(value.items()), _Atom(self._ball(value), value=value))

    def _atom(self, key: Hashable, atom: _Atom) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self._atoms)
            self._atoms.append(atom)
        return self._numbers[key]

    def _ball(self, form: Form) -> arb:
        terms = (
            prod((self._atoms[x].ball ** arb(p) for x, p in monomial), start=arb(c)) for monomial, c in form.items()
        )
        return sum(terms, arb(0))


def _sign(ball: arb) -> int:
    if not (ball > 0 or ball < 0):
        raise Unknown
    return 1 if ball > 0 else -1
