"""Write a term with cases as a polynomial in indicators, so that sums over right and wrong rows, or over sets, meet."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.core.relational import Relational

from ..kernel import REPLACEABLE, Theorem
from ..kernel.terms import below, build, free, indicator, is_defined, minus, negated, plus, times
from .expressions import as_term, outermost
from .prover import Prover
from .scope import Scope

_MAX_CONDITIONS = 4


class Cases(NamedTuple):
    """A term's value as one formula, and the decision tree that it came from."""

    value: Expr
    branches: tuple[tuple[Basic, "Cases"], ...] = ()

    def proof(self, prover: Prover, scope: Scope, goal: Basic) -> Theorem | None:
        if not self.branches:
            return scope.instantiated(goal).at_once(goal) or scope.at_once(sp.false)
        return prover.by_each_case(scope, {one: partial(rest.proof, prover, goal=goal) for one, rest in self.branches})


def in_cases(inside: Scope, term: Expr, index: Symbol, left: int = _MAX_CONDITIONS) -> Cases:
    known = inside.known.fork()
    pair = min(_alternatives(inside.fork(), term, index), key=str, default=None) if left else None
    if pair is None:
        return Cases(as_term(known, known.value(term)))
    yes, no = (in_cases(inside.supposing(one).instantiated(term), term, index, left - 1) for one in pair)
    return Cases(plus(no.value, times(indicator(pair[0]), minus(yes.value, no.value))), ((pair[0], yes), (pair[1], no)))


def _alternatives(inside: Scope, term: Expr, index: Symbol) -> Iterator[tuple[Basic, Basic]]:
    """Two conditions of which one holds, each in one spelling. A label, -1 or 1, settles more and goes first."""
    known = inside.known
    questions = [one for one in known.open_questions(is_defined(term)) if isinstance(one, Basic)]
    atoms, found = known.closure(known.value(term).unknowns), False
    for one in inside.theorems:
        if isinstance(one, sp.Or) and len(one.args) == 2 and all(part.is_Equality for part in one.args):
            first, second = sorted(one.args, key=str)
            if first.lhs == second.lhs and index in free(first.lhs) and known.value(first.lhs).bare in atoms:
                found = True
                yield first, second
    for test in (test for one in questions if not found for test in outermost(one, Relational)):
        if index in free(test) and known.settles(test) is None:
            if isinstance(test, sp.Eq | sp.Ne):
                # The first side is the one that gets replaced, which should take the index away.
                sides = sorted(
                    test.args,
                    key=lambda x: (x == index or index not in free(x), not isinstance(x, REPLACEABLE), str(x)),
                )
                plain = build(sp.Eq, *sides)
            else:
                plain = below(test.lts, test.gts) if isinstance(test, sp.Lt | sp.Gt) else below(test.gts, test.lts)
            yield plain, negated(plain)
