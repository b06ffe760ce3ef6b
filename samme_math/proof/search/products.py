"""Bound a product factor by factor."""

import sympy as sp
from sympy import Basic, Expr

from ..kernel import Theorem, sums
from ..kernel.terms import body_at, build
from .expressions import outermost, replaced
from .linearity import opened, summed
from .prover import Prover
from .scope import Scope


def by_factors(prover: Prover, scope: Scope, goal: Basic) -> Theorem | None:
    """For a product beside another, or beside the exponential of a multiple of a sum, over the same range."""
    if not isinstance(goal, sp.Eq | sp.Le | sp.Lt | sp.Ge | sp.Gt):
        return None
    relation = goal if isinstance(goal.lhs, sp.Product) else goal.reversed
    totals = outermost(relation.rhs, (sp.Sum, sp.Product))
    if not isinstance(relation.lhs, sp.Product) or len(totals) != 1:
        return None
    other: Expr = totals[0]
    fits = other == relation.rhs if isinstance(other, sp.Product) else isinstance(relation.rhs, sp.exp | sp.Pow)
    if not fits or other.args[1][1:] != relation.lhs.args[1][1:]:
        return None
    inside, limits, factor = opened(scope, relation.lhs)
    bound = replaced(relation.rhs, other, body_at(other, limits[0]))
    lemma = summed(prover, scope, inside, sums.factorwise(build(type(relation), factor, bound), limits), depth=1)
    return lemma and prover.prove(scope.using(lemma), goal, 0)
