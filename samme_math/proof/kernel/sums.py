"""The rules for sums, products and induction. A rule's side conditions are the hypotheses of its theorem.

`limits` is an index with its first and last values.
"""

from collections.abc import Sequence

import sympy as sp
from sympy import Basic, Expr, S, Tuple

from .terms import ForAll, IsInteger, all_of, at_most, below, body_at, build, free, implies, is_defined, minus, plus
from .theorem import Theorem, certify, require

_STRICT = (sp.Lt, sp.Gt)
_TOTALS = (sp.Sum, sp.Product)


def _runs(limits: Tuple, at_least: int = 0) -> list[Basic]:
    index, first, last = limits
    require(index.is_Symbol and index not in free(first) | free(last), "an index is a symbol that its limits don't use")
    return [IsInteger(first), IsInteger(last), at_most(plus(first, S(at_least - 1)), last)]


def count(limits: Tuple) -> Expr:
    return plus(minus(limits[2], limits[1]), S.One)


def _sides(relation: Basic) -> tuple[Expr, Expr]:
    complaint = "expected an equation or inequality; if SymPy decided it, give it as text"
    require(isinstance(relation, (sp.Eq, sp.Le, sp.Ge, *_STRICT)), complaint)
    return relation.args


def _opened(total: Expr, *kinds: type) -> tuple[Expr, Tuple]:
    require(isinstance(total, kinds), f"expected a {' or a '.join(kind.__name__.lower() for kind in kinds)}")
    return total.args


def _linear_sum(body: Expr, limits: Tuple, factors: list[Expr]) -> Expr:
    """The sum of `body`, taken apart by linearity. The factors that come out are added to `factors`."""
    if limits[0] not in free(body):
        factors.append(body)
        return build(sp.Mul, count(limits), body)
    if body.is_Add:
        return build(sp.Add, *(_linear_sum(part, limits, factors) for part in body.args))
    outside = [part for part in body.args if body.is_Mul and limits[0] not in free(part)]
    if not outside:
        return build(sp.Sum, body, limits)
    factors += outside
    inside = build(sp.Mul, *(part for part in body.args if limits[0] in free(part)))
    return build(sp.Mul, *outside, _linear_sum(inside, limits, factors))


def termwise(relation: Basic, limits: Tuple) -> Theorem:
    """Sum a relation that holds for every term. Constants come out of the right side's sum."""
    left, right = _sides(relation)
    runs, factors = _runs(limits, isinstance(relation, _STRICT)), list[Expr]()
    claim = build(type(relation), build(sp.Sum, left, limits), _linear_sum(right, limits, factors))
    return certify([*runs, *map(is_defined, factors), ForAll(relation, limits)], claim)


def split_off(relation: Basic, limits: Tuple, apart: Sequence[Expr]) -> Theorem:
    """Sum a relation that holds for every term but those at the indices `apart`, which are left out of both sums."""
    index, first, last = limits
    require(bool(apart) and index not in free(Tuple(*apart)), "name an index to split off, other than the sum's own")
    left, right = (build(sp.Sum, side, limits) for side in _sides(relation))
    conditions = _runs(limits, len(apart) + 1 if isinstance(relation, _STRICT) else 0)
    for position, one in enumerate(apart):
        conditions += [IsInteger(one), at_most(first, one), at_most(one, last)]
        conditions += [build(sp.Ne, one, other) for other in apart[:position]]
    factors, sides = list[Expr](), []
    for total, summed in ((left, left), (right, _linear_sum(right.args[0], limits, factors))):
        left_out = [body_at(total, one) for one in apart]
        factors += left_out
        sides.append(minus(summed, build(sp.Add, *left_out)))
    each = ForAll(implies(all_of(*(build(sp.Ne, index, one) for one in apart)), relation), limits)
    return certify([*conditions, *map(is_defined, factors), each], build(type(relation), *sides))


def factorwise(relation: Basic, limits: Tuple) -> Theorem:
    """Multiply a relation that holds for every factor. In an inequality, the smaller side must not be negative."""
    left, right = _sides(relation)
    conditions = [*_runs(limits, isinstance(relation, _STRICT)), ForAll(relation, limits)]
    if not isinstance(relation, sp.Eq):
        conditions.append(ForAll(at_most(S.Zero, relation.lts), limits))
    if limits[0] in free(right):
        product = build(sp.Product, right, limits)
    else:
        product = build(sp.Pow, right, count(limits))
        conditions.append(is_defined(right))
    return certify(conditions, build(type(relation), build(sp.Product, left, limits), product))


def defined_termwise(total: Expr) -> Theorem:
    """A sum or a product has a value if each of its terms has."""
    body, limits = _opened(total, *_TOTALS)
    return certify([*_runs(limits), ForAll(is_defined(body), limits)], is_defined(total))


def log_of_product(product: Expr) -> Theorem:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    factor, limits = _opened(product, sp.Product)
    claim = build(sp.Eq, product, build(sp.exp, build(sp.Sum, build(sp.log, factor), limits)))
    return certify([*_runs(limits), ForAll(below(S.Zero, factor), limits)], claim)


def split_range(total: Expr, after: Expr) -> Theorem:
    """Cut a sum or a product in two, after the given index."""
    body, (index, first, last) = _opened(total, *_TOTALS)
    halves = [build(type(total), body, Tuple(index, *ends)) for ends in ((first, after), (plus(after, S.One), last))]
    conditions = [is_defined(total), IsInteger(after), at_most(minus(first, S.One), after), at_most(after, last)]
    return certify(conditions, build(sp.Eq, total, build(sp.Add if isinstance(total, sp.Sum) else sp.Mul, *halves)))


def telescope(total: Expr, running: Expr) -> Theorem:
    """If each term is the rise of `running` from its index to the next, the sum is the rise from end to end."""
    body, limits = _opened(total, sp.Sum)
    index, first, last = limits
    places = (first, plus(index, S.One), plus(last, S.One))
    start, following, end = (body_at(build(sp.Sum, running, limits), place) for place in places)
    each = ForAll(build(sp.Eq, body, minus(following, running)), limits)
    return certify([*_runs(limits), is_defined(start), is_defined(end), each], build(sp.Eq, total, minus(end, start)))


def reindex(total: Expr, place: Expr) -> Theorem:
    """Shift or reverse the index i of a sum or a product: `place` is i + c or c - i, and is put for i in the term."""
    _, limits = _opened(total, *_TOTALS)
    index, first, last = limits
    moving = [part for part in sp.Add.make_args(place) if index in free(part)]
    require(moving in ([index], [minus(S.Zero, index)]), "the new place of an index i is i + c or c - i")
    c = plus(*(part for part in sp.Add.make_args(place) if index not in free(part)))
    ends = (minus(first, c), minus(last, c)) if moving == [index] else (minus(c, last), minus(c, first))
    moved = build(type(total), body_at(total, place), Tuple(index, *ends))
    return certify([*_runs(limits), IsInteger(c), is_defined(total)], build(sp.Eq, total, moved))


def swap(outer: Expr) -> Theorem:
    """Change the order of two sums whose ranges don't depend on each other."""
    inner, rows = _opened(outer, sp.Sum)
    body, columns = _opened(inner, sp.Sum)
    require(rows[0] not in free(columns) and columns[0] not in free(rows), "one sum's range depends on an index")
    swapped = build(sp.Sum, build(sp.Sum, body, rows), columns)
    return certify([is_defined(outer), *_runs(columns), *_runs(rows)], build(sp.Eq, outer, swapped))


def induction(claim: Basic, limits: Tuple) -> Theorem:
    """A claim that holds at the first index, and passes from each index to the next, holds at every index."""
    index, first, last = limits
    everywhere = ForAll(claim, limits)
    step = ForAll(implies(body_at(everywhere, minus(index, S.One)), claim), (index, plus(first, S.One), last))
    return certify([*_runs(limits)[:2], body_at(everywhere, first), step], everywhere)
