"""What a SymPy tree means, as real arithmetic: its value, where it is defined, and where it is true."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

import sympy as sp
from flint import fmpq
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef
from sympy.core.numbers import Exp1, Pi
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from . import formulas, normal_form
from .budget import OutOfReach
from .formulas import FALSE, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, TRUE, Formula, both, either, negation
from .knowledge import Atom, Knowledge, Shape
from .rational_functions import MAX_DEGREE, ONE, ZERO, Ratio, product
from .terms import BINDERS, ForAll, IsDifferentiable, IsInteger, body_at, branches, build, free, parts, plus, size, walk

_MAX_WRITTEN_OUT = 24
_COST_OF_A_NODE = 120
_BELOW_PI, _ABOVE_PI = (formulas.number(fmpq(314159265358979323846 + up, 10**20)) for up in (0, 1))
_HALF = Ratio.of(fmpq(1, 2))

T = TypeVar("T")


def _recalled(known: Knowledge, table: dict[Basic, T], translate: Callable[[Knowledge, Basic], T], node: Basic) -> T:
    if (result := table.get(node)) is None:
        known.solver.budget.spend(_COST_OF_A_NODE)
        result = table[node] = translate(known, node)
    return result


def value(known: Knowledge, term: Expr) -> Ratio:
    """The term's value, wherever it is defined."""
    return _recalled(known, known.memo.values, _replaced_value, term)


def defined(known: Knowledge, term: Expr) -> Formula:
    """Exactly where the term has a real value."""
    return _recalled(known, known.memo.domains, _defined, term)


def truth(known: Knowledge, statement: Basic) -> tuple[Formula, Formula]:
    """Where the statement is defined and true, and where it is defined and false."""
    return _recalled(known, known.memo.truths, _truth, statement)


def shape(known: Knowledge, node: Basic) -> Shape:
    """A key shared by trees that differ only in order, in the names of indices, or by known equalities."""
    return _recalled(known, known.memo.shapes, _shape, node)


def _replaced_value(known: Knowledge, term: Expr) -> Ratio:
    ratio = normal_form.reduced(known, _value(known, term))
    known.solver.budget.spend(len(repr(ratio)))
    if ratio.bare in known.equals and not isinstance(term, sp.Add | sp.Mul):
        replacement = known.equals.pop(ratio.bare)  # out of the table meanwhile, so that x = y, y = x can't loop
        try:
            return value(known, replacement)
        finally:
            known.equals[ratio.bare] = replacement
    return ratio


def _value(known: Knowledge, term: Expr) -> Ratio:
    match term:
        case sp.Rational():
            return Ratio.of(fmpq(term.p, term.q))
        case sp.Symbol():
            return known.add(term, Atom("symbol", term))
        case Pi():
            enclosed = Atom("symbol", term, definition=formulas.applied("<", _BELOW_PI, known.next_unknown, _ABOVE_PI))
            return known.add(term, enclosed, POSITIVE)
        case Exp1():
            return exponential(known, ONE)
        case sp.Sum() | sp.Product() if (terms := written_out(known, term)) is not None:
            return value(known, build(sp.Add if isinstance(term, sp.Sum) else sp.Mul, *terms))
        case sp.Sum() | sp.Product() | sp.Derivative():
            key, inside = shape(known, term)
            return known.add(key, Atom("opaque", term, inside=inside))
        case sp.Piecewise() | sp.Min() | sp.Max() | sp.sign():
            return _first_that_applies(known, term, branches(term))
        case sp.Pow():
            return _power(known, term)
    args = tuple(value(known, part) for part in parts(term))
    match term:
        case sp.Add():
            return sum(args, ZERO)
        case sp.Mul():
            return product(args)
        case sp.Indexed() | AppliedUndef():
            head = (term.base if isinstance(term, sp.Indexed) else term.func, len(args))
            return known.add((head, args), Atom("entry", term, args, head))
        case sp.Abs():
            return normal_form.absolute_power(known, args[0], fmpq(1))
        case sp.exp():
            return exponential(known, args[0])
        case sp.log():
            return _logarithm(known, args[0])
        case sp.atanh():
            return _logarithm(known, (ONE + args[0]) / (ONE - args[0])) * _HALF
        case sp.sinh() | sp.cosh() | sp.tanh():
            up = exponential(known, args[0])
            odd, even = (up - ONE / up) * _HALF, (up + ONE / up) * _HALF
            return odd if isinstance(term, sp.sinh) else even if isinstance(term, sp.cosh) else odd / even
    raise OutOfReach(f"the checker does not cover {type(term).__name__}")


def exponential(known: Knowledge, exponent: Ratio) -> Ratio:
    known.exponents[exponent] = None
    if exponent not in known.memo.exponentials:
        known.memo.exponentials[exponent] = normal_form.reduced(known, normal_form.exp(known, exponent))
    return known.memo.exponentials[exponent]


def _logarithm(known: Knowledge, ratio: Ratio) -> Ratio:
    result = normal_form.log(known, ratio)
    known.exponents[result] = None
    return result


def _first_that_applies(known: Knowledge, term: Expr, pieces: list[tuple[Expr, Basic]]) -> Ratio:
    (result, condition), *later = pieces
    applies = known.settles(truth(known, condition)[0]) if later else TRUE
    if applies == TRUE:
        return value(known, result)
    if applies == FALSE:
        return _first_that_applies(known, term, later)
    known.open_questions.append(condition)
    return normal_form.choice(known, applies, value(known, result), _first_that_applies(known, term, later), term)


def _power(known: Knowledge, term: Expr) -> Ratio:
    base, power = value(known, term.base), value(known, term.exp)
    fixed = power.constant
    if fixed is not None and fixed.q == 1 and abs(fixed) <= MAX_DEGREE // 2:
        return base ** int(fixed.p)
    if fixed is not None and normal_form.is_small(fixed):
        return normal_form.absolute_power(known, base, fixed)
    magnitude = exponential(known, normal_form.reduced(known, power * _logarithm(known, base)))
    if known.compare(base, POSITIVE, ask=True) == TRUE:
        return magnitude
    known.open_questions.append(base)
    signed = magnitude
    if (negative := known.compare(base, NEGATIVE)) != FALSE:
        signed = normal_form.choice(known, negative, normal_form.parity(known, power) * magnitude, magnitude, term)
    if (null := known.compare(base, NULL)) == FALSE:
        return signed
    at_zero = normal_form.choice(known, known.compare(power, NULL, ask=True), ONE, ZERO, term)
    return normal_form.choice(known, null, at_zero, signed, term)


def written_out(known: Knowledge, total: Expr) -> list[Expr] | None:
    """The terms of a sum or product, if there is a small fixed number of them."""
    _, first, last = total.args[1]
    count = (value(known, last) - value(known, first) + ONE).constant
    if count is None or count.q != 1 or not 0 <= count <= _MAX_WRITTEN_OUT:
        return None
    known.solver.budget.spend(10 * int(count.p) * size(total))
    return [body_at(total, plus(first, S(offset))) for offset in range(int(count.p))]


def _shape(known: Knowledge, node: Basic) -> Shape:
    known.solver.budget.spend(size(node))
    inside: set[int] = set()

    def key(node: Basic, bound: tuple[Basic, ...], frozen: bool) -> Hashable:
        if node.is_Symbol and node in bound:
            return ("index", bound.index(node))
        if not frozen and _is_polynomial(node) and free(node).isdisjoint(bound):
            ratio = value(known, node)
            inside.update(ratio.unknowns)
            return ratio
        if not node.args:
            return node
        if isinstance(node, BINDERS):
            index, *bounds = node.args[1]
            limits = tuple(key(limit, bound, frozen) for limit in bounds) or bool(index.is_integer)
            return (node.func, limits, key(node.args[0], (index, *bound), frozen))
        # Inside a derivative, knowing that y = x at this point is no licence to write x for y.
        keys = [key(part, bound, frozen or isinstance(node, sp.Derivative)) for part in parts(node)]
        head = node.base if isinstance(node, sp.Indexed) else node.func
        return (head, *(sorted(keys, key=hash) if isinstance(node, sp.Add | sp.Mul | sp.And | sp.Or) else keys))

    return key(node, (), False), frozenset(inside)


@lru_cache(maxsize=1 << 12)
def _is_polynomial(node: Basic) -> bool:
    return all(isinstance(part, sp.Symbol | sp.Rational | sp.Add | sp.Mul) for part in walk(node))


def _defined(known: Knowledge, term: Expr) -> Formula:
    match term:
        case sp.Sum() | sp.Product() | sp.Derivative() if shape(known, term)[0] in known.has_value:
            return TRUE
        case sp.Piecewise():
            formula = FALSE
            for result, condition in reversed(branches(term)):
                true, false = truth(known, condition)
                here = FALSE if true == FALSE else defined(known, result)
                formula = _split(true, false, here, formula)
            return formula
        case sp.Sum() | sp.Product():
            terms = written_out(known, term)
            each = _every_term(known, term) if terms is None else both(*(defined(known, one) for one in terms))
            return both(_limits(known, term), each)
        case sp.Derivative():
            return known.flag(("defined", shape(known, term)[0]))
    inner = both(*(defined(known, part) for part in parts(term)))
    match term:
        case sp.log():
            return both(inner, _need(known, value(known, term.args[0]), POSITIVE))
        case sp.atanh():
            return both(inner, _need(known, ONE - value(known, term.args[0]) ** 2, POSITIVE))
        case sp.Pow():
            return both(inner, _power_exists(known, value(known, term.base), value(known, term.exp)))
    return inner


def _split(true: Formula, false: Formula, if_true: Formula, if_false: Formula) -> Formula:
    if if_true == if_false and false == negation(true):
        return if_true
    return either(both(true, if_true), both(false, if_false))


def _need(known: Knowledge, ratio: Ratio, signs: frozenset[int]) -> Formula:
    formula = known.compare(ratio, signs)
    return formula if formula == TRUE else known.compare(ratio, signs, ask=True)


def _power_exists(known: Knowledge, base: Ratio, power: Ratio) -> Formula:
    whole = _is_whole(known, power)
    if whole == TRUE:
        natural = known.compare(power, NONNEGATIVE)
        return TRUE if natural == TRUE else either(_need(known, base, NONZERO), _need(known, power, NONNEGATIVE))
    if whole == FALSE:
        return _need(known, base, NONNEGATIVE if known.compare(power, POSITIVE) == TRUE else POSITIVE)
    at_zero = both(_need(known, base, NULL), known.compare(power, NONNEGATIVE))
    return either(known.compare(base, POSITIVE), at_zero, both(known.compare(base, NEGATIVE), whole))


def _is_whole(known: Knowledge, ratio: Ratio) -> Formula:
    if known.is_integer(ratio):
        return TRUE
    return FALSE if ratio.constant is not None else known.flag(("whole", ratio), ratio.unknowns)


def _limits(known: Knowledge, binder: Basic) -> Formula:
    """Limits are integers. A sum or a product may be empty, but may not run backwards."""
    bounds = binder.args[1][1:]
    whole = both(*(truth(known, IsInteger(bound))[0] for bound in bounds))
    if isinstance(binder, ForAll):
        return whole
    return both(whole, _need(known, value(known, bounds[1]) - value(known, bounds[0]) + ONE, NONNEGATIVE))


def _every_term(known: Knowledge, binder: Basic) -> Formula:
    if _always_defined(known, binder.args[0], frozenset([binder.args[1][0]])):
        return TRUE
    return known.flag(("defined", (found := shape(known, binder))[0]), found[1])


def _always_defined(known: Knowledge, node: Basic, indices: frozenset[Basic]) -> bool:
    """Whether it is plain from its form that the node is defined, whatever the indices are."""
    if isinstance(node, Expr) and free(node).isdisjoint(indices):
        return defined(known, node) == TRUE
    match node:
        case sp.Sum() | sp.Product() | ForAll():
            fixed = all(free(bound).isdisjoint(indices) for bound in node.args[1][1:])
            inner = indices | {node.args[1][0]}
            return fixed and _limits(known, node) == TRUE and _always_defined(known, node.args[0], inner)
        case sp.log() | sp.atanh() | sp.Derivative():
            return False
        case sp.Pow() if not (node.exp.is_Integer and node.exp >= 0):
            return False
        case sp.Piecewise() if node.args[-1].args[1] is not S.true:
            return False
    return all(_always_defined(known, part, indices) for part in parts(node))


def _truth(known: Knowledge, statement: Basic) -> tuple[Formula, Formula]:
    match statement:
        case BooleanAtom():
            return (TRUE, FALSE) if statement is S.true else (FALSE, TRUE)
        case Relational():
            exists = both(*(defined(known, side) for side in statement.args))
            holds = known.compare(difference(known, statement), formulas.SIGNS_OF[statement.rel_op])
            return both(exists, holds), both(exists, negation(holds))
        case IsInteger():
            exists, holds = defined(known, statement.args[0]), _is_whole(known, value(known, statement.args[0]))
            return both(exists, holds), both(exists, negation(holds))
        case IsDifferentiable():
            return known.flag(statement), negation(known.flag(statement))
        case ForAll():
            key, inside = shape(known, statement)
            holds = known.flag(key, inside)
            if _always_defined(known, statement, frozenset()):
                return holds, negation(holds)
            return holds, both(negation(holds), known.flag(("false", key), inside))
        case sp.And() | sp.Or() | sp.Not() | sp.Implies() | sp.Equivalent():
            return _connective(statement, *zip(*(truth(known, part) for part in parts(statement)), strict=True))
    raise OutOfReach(f"the checker does not cover {type(statement).__name__}")


def _connective(statement: Basic, true: tuple[Formula, ...], false: tuple[Formula, ...]) -> tuple[Formula, Formula]:
    match statement:
        case sp.And():
            return both(*true), either(*false)
        case sp.Or():
            return either(*true), both(*false)
        case sp.Not():
            return false[0], true[0]
        case sp.Implies():
            return either(false[0], both(*true)), both(true[0], false[1])
    agree = either(both(*true), both(*false))
    return agree, both(*map(either, true, false), negation(agree))


def difference(known: Knowledge, relation: Relational) -> Ratio:
    return normal_form.reduced(known, value(known, relation.lhs) - value(known, relation.rhs))
