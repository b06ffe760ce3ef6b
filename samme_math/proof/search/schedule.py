"""Run the searches for a proof and for a counterexample by turns, the cheap ones first."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from math import inf

from sympy import Basic, S

from ..kernel import Budget, Context, OutOfReach, OutOfWork, Point, Theorem, computed, logic
from .counterexamples.expansion import expand_at, small_sizes
from .counterexamples.finder import QUICK, THOROUGH, find_counterexample
from .prover import Prover
from .scope import Scope
from .strategies import Strategist

# Units of work; a million take about half a second.
_SHORT_LOOK, _LONG_LOOK, _FOR_HINTS = 3_000_000, 3_500_000, 300_000
_BRIEF = 90_000


class Search:
    """Proposals under fixed hypotheses. The search for a proof is shown `shown`; a premise may rest on the others."""

    def __init__(self, hypotheses: Sequence[Basic], shown: Sequence[Basic], outer: "Search | None" = None) -> None:
        self.hypotheses, self._shown, self._outer = tuple(hypotheses), shown, outer
        self._budget: Budget = outer._budget if outer else Budget()
        self._scope: Scope | None = None
        self._is_first = outer is None  # the first claim shares its patience with the look at the hypotheses
        self.prover: Prover = Strategist()
        self.unmet: tuple[int, Basic] | None = None  # a premise, by position, and its side condition that wasn't proved

    @property
    def scope(self) -> Scope:
        if self._scope is None:
            outer = self._outer.scope if self._outer else Scope(Context(self._budget))
            self._scope = outer.granting(self.hypotheses).supposing(*self._shown)
        return self._scope

    def proposals(
        self, claim: Basic, premises: Sequence[Theorem], doubt_first: bool
    ) -> Iterator[Theorem | Point | None]:
        self.prover, self.unmet = Strategist(), None
        self._budget.most_at_once, self._is_first = self._budget.most_at_once if self._is_first else inf, False
        yield self.counterexample(claim, QUICK) if doubt_first else None
        yield self.proof(claim, range(1), premises)
        yield computed(claim)
        yield self.counterexample(claim)
        yield self.proof(claim, range(1, 2), premises)
        yield self.counterexample(claim, THOROUGH)
        yield self.proof(claim, range(2, 5), premises, _LONG_LOOK)

    def proof(self, claim: Basic, depths: range, premises: Sequence[Theorem] = (), work: int = 0) -> Theorem | None:
        """First the premises' side conditions are proved, each with the help of the premises before it."""
        with self._attempt(work or _SHORT_LOOK):
            scope = self.scope
            for position, premise in enumerate(premises):
                for condition in scope.open_conditions(premise):
                    self.unmet = position, condition
                    if (proof := self.prover.search(scope, condition, range(depths.stop))) is None:
                        return None
                    premise, self.unmet = logic.cut(premise, proof), None
                if premise.claim == claim and position == len(premises) - 1:
                    return premise
                scope = scope.using(premise)
            return self.prover.search(scope, claim, depths)
        return None

    def contradiction(self, depths: range | None = None) -> Theorem | None:
        """Falsehood from the hypotheses; with no depths, by arithmetic alone."""
        with self._attempt(_SHORT_LOOK):
            if depths is None:
                return self.prover.by_arithmetic(self.scope, S.false)
            return self.prover.contradiction(self.scope, depths)
        return None

    def counterexample(self, claim: Basic, work: int = _BRIEF) -> Point | None:
        with self._attempt(0):
            hints = [*self.prover.hints, *(self._hints_at_small_sizes(claim) if work == THOROUGH else ())]
            return find_counterexample(claim, self.hypotheses, hints, work)
        return None

    @contextmanager
    def _attempt(self, work: int) -> Iterator[None]:
        self._budget.left = work
        try:
            yield
        except (OutOfWork, OutOfReach) as obstacle:
            self.prover.obstacle = str(obstacle)
        except Exception as error:  # whatever goes wrong in a search may only cost the verdict
            self.prover.obstacle = f"the search failed with {type(error).__name__}"

    def _hints_at_small_sizes(self, claim: Basic) -> Iterator[Point]:
        """z3's models once the sums are written out."""
        for sizes in islice(small_sizes([claim, *self.hypotheses], self.hypotheses), 3):
            prover = Prover()
            with suppress(OutOfWork, OutOfReach, ValueError):
                goal, *hypotheses = (expand_at(one, sizes) for one in (claim, *self.hypotheses))
                self._budget.left = _FOR_HINTS
                scope = Scope(Context(self._budget)).supposing(*hypotheses)
                prover.by_arithmetic(scope.instantiated(goal), goal, patient=True)
            yield from ({**hint, **sizes} for hint in prover.hints)
