"""The last word on a proof or a counterexample, whoever found it."""

from collections.abc import Sequence

from sympy import Basic

from .evaluation import Outcome, Point, evaluate
from .terms import free
from .theorem import Theorem, certify


def proves(theorem: object, claim: Basic, hypotheses: Sequence[Basic]) -> bool:
    """Whether it is a theorem of this very claim, from no hypotheses but these."""
    return isinstance(theorem, Theorem) and theorem.claim == claim and set(theorem.given) <= set(hypotheses)


def refutes(point: Point, claim: Basic, hypotheses: Sequence[Basic]) -> Outcome | None:
    """How the claim fails at the point, if it does and every hypothesis is true there."""
    outcome = evaluate(claim, point)
    return outcome if outcome.fails and all(evaluate(one, point).holds for one in hypotheses) else None


def computed(claim: Basic) -> Theorem | None:
    """A claim about numbers alone is settled by working them out."""
    return certify([], claim) if not free(claim) and evaluate(claim, {}).holds else None
