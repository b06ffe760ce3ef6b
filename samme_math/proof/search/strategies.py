"""Try the strategies on a goal that logic can't take further apart, to ever greater depth."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Basic

from ..kernel import OutOfReach, RuleError, Theorem, calculus
from ..kernel.terms import IsDifferentiable, calls
from .cases import by_splitting, hides_cases
from .expressions import outermost
from .induction import by_induction
from .linearity import taken_apart, totals_in
from .logarithms import by_logarithms, is_all_powers
from .monotonicity import at_a_joint, by_slope
from .products import by_factors
from .prover import Prover
from .reordering import by_reordering
from .samples import false_at
from .scope import Scope
from .sum_bounds import by_bounding_sums, with_signs

_HOPELESS = 100  # a depth that no search reaches
_RATION = 700_000  # the work that one strategy may spend at depth 0


@dataclass
class _Progress:
    """How far the search has got with one goal in one scope."""

    scope: Scope
    proof: Theorem | None = None
    depth: int = 0


class Strategist(Prover):
    """Depth 0 is arithmetic, after sums and derivatives are worked out. Each strategy costs one level."""

    def __init__(self, effort: float = 1) -> None:
        super().__init__()
        self._ration = int(effort * _RATION)
        self._met: dict[Hashable, _Progress] = {}

    def prove_plain(self, scope: Scope, goal: Basic, depth: int) -> Theorem | None:
        key = (goal, tuple(scope.theorems), scope.known.given, scope.settled, scope.tried)
        if key not in self._met:
            self._met[key] = self._first_look(scope, goal)
        progress = self._met[key]
        while progress.proof is None and progress.depth < depth:
            progress.proof = self._by_strategies(progress.scope, goal, progress.depth)
            progress.depth += 1
        return progress.proof

    def _first_look(self, scope: Scope, goal: Basic) -> _Progress:
        scope = scope.instantiated(goal)
        if proof := scope.at_once(goal):
            return _Progress(scope, proof)
        # No fact about exp helps while a case distinction hides inside one.
        if hides_cases(scope.fork(), goal):
            return _Progress(scope, by_splitting(self, scope.fork(), goal, -1))
        if ("factors", goal) not in scope.tried:
            scope = replace(scope, tried=scope.tried | {("factors", goal)})
            with scope.known.budget.rationed(self._ration):
                if proof := by_factors(self, scope, goal):
                    return _Progress(scope, proof)
        scope = self.differentiated(scope, goal, 0)
        for goal_only in (True, False):
            scope = taken_apart(self, scope, goal, goal_only).instantiated(goal)
            if proof := scope.at_once(goal):
                return _Progress(scope, proof)
            if goal_only and self.looks_false(scope, goal):
                return _Progress(scope, depth=_HOPELESS)
            if is_all_powers(scope, goal) and (proof := by_logarithms(self, scope, goal, -1)):
                return _Progress(scope, proof)
            if proof := self.by_arithmetic(scope, goal):
                return _Progress(scope, proof)
        if totals_in(scope, goal, *scope.theorems):
            with scope.known.budget.rationed(self._ration):
                if proof := by_reordering(self, scope.fork(), goal, -1):
                    return _Progress(scope, proof)
        if not scope.sums_are_constants and totals_in(scope, goal):
            signed = with_signs(self, scope, goal)
            scope = taken_apart(self, replace(signed, settled=frozenset()), goal).instantiated(goal)
            proof = self.by_arithmetic(scope, goal)
        return _Progress(scope, proof or by_logarithms(self, scope, goal, -1))

    def _by_strategies(self, scope: Scope, goal: Basic, depth: int) -> Theorem | None:
        if (further := self.differentiated(scope, goal, depth + 1)) is not scope:
            return self.prove(further, goal, depth + 1)
        strategies = [by_splitting, by_reordering, by_induction, by_bounding_sums, by_slope]
        strategies.insert(3 if is_all_powers(scope, goal) else 5, by_logarithms)
        for strategy in strategies:
            ration = self._ration * (depth + 1) * (1 if strategy is by_induction else 3)
            with suppress(OutOfReach, RuleError), scope.known.budget.rationed(ration):
                if proof := strategy(self, scope.fork(), goal, depth):
                    return proof
        return self.by_arithmetic(scope, goal, patient=True) if depth == 1 else None

    def looks_false(self, scope: Scope, goal: Basic) -> bool:
        about_terms = not scope.sums_are_constants and scope.entries(goal) and totals_in(scope, *scope.theorems)
        if (
            scope.has_recurrence
            or about_terms
            or calls(goal)
            and any(one.has(IsDifferentiable) for one in scope.theorems)
        ):
            return False  # an induction, a bound on a sum or a slope may yet rule the point out
        scope = scope.fork()
        model = false_at(scope.known, goal, scope.sums_are_constants)
        if model is not None:
            self.note(scope.known, model)
        return model is not None

    def differentiated(self, scope: Scope, goal: Basic, depth: int) -> Scope:
        for node in (node for statement in [*scope.theorems, goal] for node in outermost(statement, sp.Derivative)):
            if node not in scope.tried:
                with suppress(RuleError):
                    inner = replace(scope, tried=scope.tried | {node})
                    if lemma := self.apply(inner, calculus.differentiate(node), depth):
                        scope = inner.using(lemma)
                    elif depth and (lemma := at_a_joint(self, inner, node)):
                        scope = self.differentiated(inner.using(lemma), goal, 0)
        return scope
