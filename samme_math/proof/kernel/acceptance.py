"""The last word on a proof or a counterexample, whoever found it."""

from collections.abc import Sequence
from contextlib import suppress

from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from .calculus import function_at
from .evaluation import Outcome, Point, evaluate, functions_at
from .terms import ForAll, free, parts, rebuilt, substitute, walk
from .theorem import RuleError, Theorem, certify


def proves(theorem: object, claim: Basic, hypotheses: Sequence[Basic]) -> bool:
    """Whether it is a theorem of this very claim, from no hypotheses but these."""
    return isinstance(theorem, Theorem) and theorem.claim == claim and set(theorem.given) <= set(hypotheses)


def refutes(point: Point, claim: Basic, hypotheses: Sequence[Basic], lemmas: Sequence[Theorem] = ()) -> Outcome | None:
    """How the claim fails at the point, if it does and every hypothesis is true there.

    No evaluation shows that something holds for every real number. For that, one of the `lemmas` must prove it there.
    """
    nodes = {node for one in [claim, *hypotheses] if lemmas for node in walk(one) if isinstance(node, ForAll)}
    proved = {node for node in nodes if any(proves(lemma, instance_at(node, point), ()) for lemma in lemmas)}
    outcome = evaluate(claim, point, proved)
    return outcome if outcome.fails and all(evaluate(one, point, proved).holds for one in hypotheses) else None


def instance_at(statement: Basic, point: Point) -> Basic:
    """The statement with the point's numbers and functions in it, as far as they can be put in."""

    def written(node: Basic) -> Basic:
        args = [written(part) for part in parts(node)]
        function = function_at(node.name, functions_at(point)) if isinstance(node, AppliedUndef) else None
        if (
            function is not None
            and len(args) == len(function.variables)
            and free(function.expr) <= {*function.variables}
        ):
            return substitute(function.expr, dict(zip(function.variables, args, strict=True)))
        return rebuilt(node, args) if args else node

    with suppress(RuleError):
        return substitute(written(statement), {x: v for x, v in point.items() if isinstance(x, Symbol) and not free(v)})
    return statement


def computed(claim: Basic) -> Theorem | None:
    """A claim about numbers alone is settled by working them out."""
    return certify([], claim) if not free(claim) and evaluate(claim, {}).holds else None
