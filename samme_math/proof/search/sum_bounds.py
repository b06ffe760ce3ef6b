"""Bound sums and products term by term: by sign, by one term, by tangent lines, and by completing squares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations_with_replacement

import sympy as sp
from sympy import Basic, Expr, S, Symbol, Tuple
from sympy.core.relational import Relational

from ..kernel import ONE, ZERO, OutOfReach, RuleError, Theorem, calculus, sums
from ..kernel.terms import at_most, body_at, build, free, indicator, minus, over, parts, plus, substitute, times, walk
from .expressions import as_term, outermost, replaced
from .linearity import linear_form, opened, summed, totals_in
from .prover import Prover
from .scope import Scope

Batch = list[list[Basic]]  # each member lists the ways in which one inequality might hold


def with_signs(prover: Prover, scope: Scope, goal: Basic) -> Scope:
    """With the sign of each sum whose terms have one, and the fact that such a sum outweighs any of its terms."""
    indices = tuple(dict.fromkeys(index for entry in scope.entries(goal) for index in parts(entry)))
    scope = _with_terms(prover, scope)
    for total in _totals(scope, goal):
        key = ("signs", scope.known.shape(total), indices)
        if key in scope.tried or scope.known.value(total).constant is not None and not indices:
            continue
        scope = replace(scope, tried=scope.tried | {key})
        inside, limits, term = opened(scope, total)
        rule = sums.termwise if isinstance(total, sp.Sum) else sums.factorwise
        for weak, strict in ((sp.Ge, sp.Gt), (sp.Le, sp.Lt)):
            if lemma := summed(prover, scope, inside, rule(build(weak, term, S.Zero), limits)):
                more = [rule(build(strict, term, S.Zero), limits)]
                if isinstance(total, sp.Sum):
                    for whole in _with_fewer_indicators(term):
                        more.append(sums.termwise(build(sp.Le if weak is sp.Ge else sp.Ge, term, whole), limits))
                    more += [
                        sums.split_off(build(kind, term, S.Zero), limits, [x])
                        for x in indices
                        for kind in (weak, strict)
                    ]
                scope = scope.using(lemma, *filter(None, (summed(prover, scope, inside, one) for one in more)))
                break
    return scope


def _with_terms(prover: Prover, scope: Scope) -> Scope:
    """With the knowledge that a range isn't empty, if a sum over it is known not to be 0."""
    for total in totals_in(scope, *(one for one in scope.theorems if isinstance(one, Relational))):
        _, first, last = total.args[1]
        if ("terms", first, last) not in scope.tried and not scope.at_once(some := at_most(first, last)):
            scope = replace(scope, tried=scope.tried | {("terms", first, last)})
            cases = [build(sp.Eq, last, minus(first, S.One)), some]
            lemma = prover.by_cases(scope, cases, partial(_at_once_or_never, some))
            scope = scope.using(lemma) if lemma else scope
    return scope


def _at_once_or_never(claim: Basic, scope: Scope) -> Theorem | None:
    return scope.at_once(claim) or scope.at_once(S.false)


def _with_fewer_indicators(term: Expr) -> list[Expr]:
    factors = sp.Mul.make_args(term)
    found = [one for one in factors if isinstance(one, sp.Piecewise) and one == indicator(one.args[0].args[1])]
    choices = dict.fromkeys([tuple(found), *((one,) for one in found)]) if found else {}
    return [times(*(one for one in factors if one not in dropped)) for dropped in choices]


def _totals(scope: Scope, goal: Basic) -> list[Expr]:
    return list({scope.known.shape(total): total for total in totals_in(scope, goal, *scope.theorems)}.values())


def by_bounding_sums(prover: Prover, scope: Scope, goal: Basic, depth: int) -> Theorem | None:
    totals = _totals(scope, goal)
    if not totals:
        return None
    scope = with_signs(prover, scope, goal)
    if (proof := prover.by_arithmetic(scope, goal)) or scope.sums_are_constants:
        return proof
    # Beside a product, the sums that it was turned into count as the goal's own.
    known, has_product = scope.known, any(one.func is sp.Product for one in totals)
    shapes, mentioned = set(map(known.shape, totals_in(scope, goal))), known.atoms_in(goal) if has_product else ()
    own = [x for x in totals if known.shape(x) in shapes or x.func is sp.Sum and known.value(x).bare in mentioned]
    ranges = {tuple(scope.known.value(end) for end in total.args[1][1:]): total for total in own}
    for total in ranges.values():
        inside, limits, _ = opened(scope, total)
        alike = [one for one in totals if _same_range(scope, one, total) and isinstance(one, sp.Sum)]
        for batch in _proposals(scope, inside, limits, goal, alike, [one for one in own if one in alike]):
            with suppress(OutOfReach, RuleError):
                lemmas = [
                    one for bounds in batch if (one := _bound(prover, scope, inside, limits, bounds, goal, depth))
                ]
                if lemmas and (proof := prover.prove(scope.using(*lemmas), goal, 0)):
                    return proof
        if any(known.value(one).constant is not None for one in alike) and not isinstance(goal, sp.Eq):
            # Shares that add up to 1 are each at most 1, which may settle the sign of every term.
            term = body_at(total, limits[0])
            inside = replace(
                with_signs(prover, replace(inside, sums_are_constants=False), term), sums_are_constants=True
            )
            lemma = _bound(prover, scope, inside, limits, _both_ways([(term, S.Zero)])[0], goal, 0)
            if lemma and (proof := prover.prove(scope.using(lemma), goal, 0)):
                return proof
    return None


def _same_range(scope: Scope, one: Expr, other: Expr) -> bool:
    ends = zip(one.args[1][1:], other.args[1][1:], strict=True)
    return all(scope.known.value(a) == scope.known.value(b) for a, b in ends)


def _bound(
    prover: Prover, scope: Scope, inside: Scope, limits: Tuple, bounds: list[Basic], goal: Basic, depth: int
) -> Theorem | None:
    """The sum of the first of these inequalities that holds for every term; strict, if it can be and needs to be."""
    inside = inside.instantiated(bounds[0])
    # An identity may need its cases, and a tangent its slopes.
    depth = max(depth, isinstance(goal, sp.Eq) or bounds[0].lhs == 0 and bounds[0].has(sp.Sum))
    left, right = bounds[0].args
    right = linear_form(inside, right, limits[0])

    def sum_of(kind: type) -> Theorem | None:
        return summed(prover, scope, inside, sums.termwise(build(kind, left, right), limits), depth)

    for kind in map(type, bounds):
        if lemma := sum_of(kind):
            return isinstance(goal, sp.Lt | sp.Gt) and sum_of(sp.Lt if kind is sp.Le else sp.Gt) or lemma
    return None


def _proposals(
    scope: Scope, inside: Scope, limits: Tuple, goal: Basic, alike: list[Expr], own: list[Expr]
) -> Iterator[Batch]:
    """Batches of inequalities that might hold for every term, and that would help once summed."""
    index = limits[0]
    for relation in outermost(goal, Relational)[-1:] if alike else ():
        with suppress(OutOfReach, RuleError):
            yield from _whole_goal(scope, limits, relation, alike)
    terms = [body_at(total, index) for total in own]
    for pair in _known_bounds(inside, index):
        yield _both_ways([(term, replaced(term, *pair)) for term in terms])
    for term in terms:
        for tangent in _tangents(scope, limits, goal, term):
            yield _both_ways([(term, tangent)])
    if alike:
        yield from _squares(scope, inside, limits, alike)


def _both_ways(pairs: list[tuple[Expr, Expr]]) -> Batch:
    return [[build(sp.Le, *pair), build(sp.Ge, *pair)] for pair in pairs if pair[0] != pair[1]]


def _whole_goal(scope: Scope, limits: Tuple, goal: Relational, alike: list[Expr]) -> Iterator[Batch]:
    """The goal itself, a term at a time. Where it is curved in the sums, it is replaced by its tangent plane there,
    as in the proof of Jensen's inequality. What is left is shared out evenly, or by weights that have a known sum.
    """
    known, index = scope.known, limits[0]
    gap = known.difference(goal)
    gap = -gap if isinstance(goal, sp.Le | sp.Lt) else gap
    sources = (known.atom(x).source for x in sorted(known.closure(gap.unknowns)))
    totals = [one for one in sources if isinstance(one, sp.Sum) and _same_range(scope, one, alike[0])]
    stand_ins = {total: scope.fresh(f"sum{at}", goal) for at, total in enumerate(totals)}
    curve = reduce(lambda term, pair: replaced(term, *pair), stand_ins.items(), as_term(known, gap))
    each, constant = S.Zero, gap
    for total, name in stand_ins.items():
        slope = known.value(substitute(calculus.derivative(curve, name)[0], {x: one for one, x in stand_ins.items()}))
        each = plus(each, times(as_term(known, slope), body_at(total, index)))
        constant -= slope * known.value(total)
    weights = [
        (body_at(one, index), size)
        for one in alike
        if (size := known.value(one)) != ZERO and size.unknowns.isdisjoint(known.closure(gap.unknowns))
    ]
    shares = [over(weight, as_term(known, size)) for weight, size in weights if known.value(weight).constant is None]
    shares = [*shares, over(S.One, sums.count(limits)), S.Zero, *[times(S.Half, plus(*shares[:2]))] * (len(shares) > 1)]
    for share in ([S.Zero] if constant == ZERO else shares) if each != 0 else ():
        combined = build(sp.Add, each, build(sp.Mul, as_term(known, constant), share))
        yield [[build(sp.Eq if isinstance(goal, sp.Eq) else sp.Le, S.Zero, combined)]]


def _known_bounds(inside: Scope, index: Symbol) -> Iterator[tuple[Expr, Expr]]:
    """Pairs of an indexed term and what a hypothesis says it is above or below."""
    for statement in inside.theorems:
        if isinstance(statement, sp.Le | sp.Lt | sp.Ge | sp.Gt):
            for entry, bound in (statement.args, statement.args[::-1]):
                if isinstance(entry, sp.Indexed) and index in free(entry):
                    yield entry, bound


def _tangents(scope: Scope, limits: Tuple, goal: Basic, term: Expr) -> Iterator[Expr]:
    """The term with a logarithm, exponential or power replaced by a tangent, as in the proof of Jensen's inequality."""
    index = limits[0]
    for curve in dict.fromkeys(walk(term)):
        curved = isinstance(curve, sp.log | sp.exp) or (curve.is_Pow and index not in free(curve.exp))
        if not curved or index not in free(curve) or curve not in outermost(term, curve.func):
            continue
        inner = curve.args[0]
        outside = [n.args[0] for n in outermost(goal, curve.func) if n.args[1:] == curve.args[1:]]
        mean = over(build(sp.Sum, inner, limits), sums.count(limits))
        if isinstance(curve, sp.log):
            for centre in dict.fromkeys([S.One, *outside, *(over(S.One, one) for one in outside), mean]):
                for rise in (minus(over(inner, centre), S.One), minus(S.One, over(centre, inner))):
                    yield replaced(term, curve, plus(build(sp.log, centre), rise))
            continue
        for centre in dict.fromkeys([*[S.Zero] * (not curve.is_Pow), *outside, mean]):
            step = times(curve.exp, over(minus(inner, centre), centre)) if curve.is_Pow else minus(inner, centre)
            yield replaced(term, curve, times(build(curve.func, centre, *curve.args[1:]), plus(S.One, step)))


def _squares(scope: Scope, inside: Scope, limits: Tuple, alike: list[Expr]) -> Iterator[Batch]:
    """For terms with a·b = c², the sums of squares that give the Cauchy-Schwarz inequality."""
    index = limits[0]
    known = inside.known.fork()
    table = {ONE: (S.One, sums.count(limits))}
    for total in [*scope.sums, *alike]:
        if isinstance(total, sp.Sum) and _same_range(scope, total, alike[0]):
            table.setdefault(known.value(body_at(total, index)), (body_at(total, index), total))
    for one, other in combinations_with_replacement(table, 2):
        for middle in table:
            if one != middle and one * other == middle * middle:
                (a, sum_a), (b, sum_b), (c, sum_c) = table[one], table[other], table[middle]
                squares = [(sum_c, sum_a), (sum_b, sum_c), (S.One, S.One), (S.One, S.NegativeOne)]
                yield [
                    [at_most(S.Zero, plus(times(x, x, a), times(S(-2), x, y, c), times(y, y, b)))] for x, y in squares
                ]
