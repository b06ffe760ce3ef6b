"""Logarithms, exponentials and roots as ratios of as few atoms as possible.

Each function keeps this promise: where the term is defined, the ratio has the term's value, and nothing that the
ratio `needs` is zero. The identities used are log|xy| = log|x| + log|y|, log exp x = x, exp log|x| = |x|,
exp(x + y) = exp x · exp y, and |xy|^q = |x|^q · |y|^q for rational q. They hold whatever the signs of x and y.
"""

from flint import fmpq, fmpz
from sympy import Basic

from . import formulas
from .formulas import FALSE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, TRUE, Formula, applied, both, polynomial
from .knowledge import Atom, Knowledge
from .rational_functions import ONE, ZERO, Ratio, combination, product

# Past these, exp(q·x) is a new atom rather than a root or a power of exp(x).
_MAX_ROOT, _MAX_POWER = 6, 24


def is_small(power: fmpq) -> bool:
    return power.q <= _MAX_ROOT and abs(power.p) <= _MAX_POWER


def _prime_factors(ratio: Ratio) -> list[tuple[Ratio, int]]:
    """The factors of |ratio|, its constant's among them."""
    constant, factors = ratio.factors()
    whole = [(abs(constant.p), 1), (constant.q, -1)]
    primes = [(p, side * int(power)) for number, side in whole for p, power in _split(number)]
    return [*factors, *((Ratio.of(prime), power) for prime, power in primes)]


def _split(number: fmpz) -> list[tuple[fmpz, int]]:
    return number.factor_smooth(12) if number.bit_length() < 1000 else [(number, 1)]


def log(known: Knowledge, ratio: Ratio) -> Ratio:
    """log |ratio|."""
    if ratio == ZERO:
        return ZERO
    return sum((Ratio.of(power) * _log_of_factor(known, factor) for factor, power in _prime_factors(ratio)), ZERO)


def _log_of_factor(known: Knowledge, factor: Ratio) -> Ratio:
    atom = Atom("") if factor.bare is None else known.atoms[factor.bare]
    if atom.kind == "exp":
        return atom.args[0]
    if atom.degree:
        return log(known, atom.args[0]) / Ratio.of(atom.degree)
    return known.add(("log", factor), Atom("log", args=(factor,), needs=known.needs(factor) | {factor}))


def exp(known: Knowledge, exponent: Ratio) -> Ratio:
    result, rest = ONE, exponent
    for number in sorted(exponent.unknowns - exponent.denominator.unknowns):
        power = exponent.slope(number).constant if known.atoms[number].kind == "log" else None
        if power is not None and is_small(power):
            result *= _exp_of_multiple(known, number, power)
            rest -= Ratio.of(power) * Ratio.unknown(number)
    if rest == ZERO:
        return result
    # An earlier atom can stand in only if it has its meaning wherever this exponent has.
    granted = known.needs(rest)
    usable = [
        number
        for number, atom in enumerate(known.atoms)
        if atom.kind in ("exp", "log") and all(n in granted or known.compare(n, NONZERO) == TRUE for n in atom.needs)
    ]
    basis = [known.atoms[x].args[0] if known.atoms[x].kind == "exp" else Ratio.unknown(x) for x in usable]
    powers = combination(rest, tuple(basis)) if any(known.atoms[x].kind == "exp" for x in usable) else None
    if powers is not None and all(map(is_small, powers)):
        return result * product(_exp_of_multiple(known, x, q) for x, q in zip(usable, powers, strict=True) if q)
    flipped = rest.terms[0][0] < 0
    rest = -rest if flipped else rest
    atom = known.add(("exp", rest), Atom("exp", args=(rest,), needs=granted), POSITIVE)
    return result / atom if flipped else result * atom


def _exp_of_multiple(known: Knowledge, number: int, power: fmpq) -> Ratio:
    atom = known.atoms[number]
    return absolute_power(known, atom.args[0] if atom.kind == "log" else Ratio.unknown(number), power)


def absolute_power(known: Knowledge, ratio: Ratio, power: fmpq) -> Ratio:
    """|ratio| to a rational power other than zero."""
    if ratio == ZERO:
        return ZERO
    return product(_power_of_factor(known, factor, power * times) for factor, times in _prime_factors(ratio))


def _power_of_factor(known: Knowledge, factor: Ratio, power: fmpq) -> Ratio:
    if power < 0:
        return ONE / _power_of_factor(known, factor, -power)
    whole, part = divmod(int(power.p), int(power.q))
    if whole % 2 == 0 and not part:
        return factor**whole
    size = _size(known, factor)
    return size**whole * (_root(known, size, int(power.q)) ** part if part else ONE)


def _size(known: Knowledge, factor: Ratio) -> Ratio:
    if known.compare(factor, NONNEGATIVE, ask=True) == TRUE:
        return factor
    if known.compare(factor, NONPOSITIVE) == TRUE:
        return -factor
    known.open_questions.append(factor)
    term = polynomial(factor)
    size = applied("ite", formulas.has_sign(term, NONNEGATIVE), term, applied("-", term))
    definition = applied("=", known.next_unknown, size)
    new = Atom("size", args=(factor * factor, factor), degree=2, definition=definition, needs=known.needs(factor))
    return known.add(("size", factor), new, NONNEGATIVE)


def _root(known: Knowledge, size: Ratio, degree: int) -> Ratio:
    definition = applied("=", formulas.times(*[known.next_unknown] * degree), polynomial(size))
    new = Atom("root", args=(size,), degree=degree, definition=definition, needs=known.needs(size))
    signs = POSITIVE if known.compare(size, POSITIVE) == TRUE else NONNEGATIVE
    return known.add(("root", size, degree), new, signs)


def parity(known: Knowledge, power: Ratio) -> Ratio:
    """(-1)^power, where the power is an integer."""
    if power.bare is None and power not in known.integers and known.is_integer(power):
        odd = [powers for coefficient, powers in power.terms if coefficient.p % 2]
        if all(len(powers) <= 1 for powers in odd):
            return product(parity(known, Ratio.unknown(powers[0][0])) if powers else -ONE for powers in odd)
    definition = formulas.either(*(applied("=", known.next_unknown, formulas.number(sign)) for sign in (1, -1)))
    new = Atom("parity", args=(ONE, power), degree=2, definition=definition)
    return known.add(("parity", power), new, NONZERO)


def choice(known: Knowledge, condition: Formula, then: Ratio, otherwise: Ratio, source: Basic) -> Ratio:
    """One ratio where the condition holds, and the other elsewhere."""
    if condition in (TRUE, FALSE) or then == otherwise:
        return otherwise if condition == FALSE else then
    name = known.next_unknown
    definition = both(_equal_if(condition, name, then), _equal_if(formulas.negation(condition), name, otherwise))
    return known.add(("choice", condition, then, otherwise), Atom("choice", source, definition=definition))


def _equal_if(condition: Formula, name: Formula, ratio: Ratio) -> Formula:
    bottom = polynomial(ratio.denominator)
    divisible = TRUE if ratio.denominator == ONE else formulas.has_sign(bottom, NONZERO)
    return formulas.provided(both(condition, divisible), applied("=", formulas.times(name, bottom), polynomial(ratio)))


def reduced(known: Knowledge, ratio: Ratio) -> Ratio:
    """The ratio with each root's full powers taken out: √x·√x is x."""
    pending = set(ratio.unknowns)
    while roots := [number for number in pending if known.atoms[number].degree]:
        last = max(roots)
        atom = known.atoms[last]
        if ratio.degree(last) > 1:
            ratio = ratio.modulo(Ratio.unknown(last) ** atom.degree - atom.args[0])
        pending = {number for number in ratio.unknowns if number < last}
    return ratio
