"""A theorem with the name that readers know it by: what a rule gives, and what a step may rest on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sympy import Basic

from .display.pages import Block, Exportable, Paragraph, display
from .kernel import RuleError, Theorem, logic
from .kernel.terms import free
from .reading import take_in, term
from .verdict import Verdict


@dataclass(frozen=True, repr=False)
class Lemma(Exportable):
    """Its hypotheses are side conditions: a step that rests on it must prove them."""

    name: str
    theorem: Theorem
    cites: tuple[str, ...] = ()
    is_result: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.theorem, Theorem):
            object.__setattr__(self, "theorem", as_lemma(self.theorem).theorem)

    @property
    def given(self) -> tuple[Basic, ...]:
        return self.theorem.given

    @property
    def claim(self) -> Basic:
        return self.theorem.claim

    def where(self, values: Mapping[Any, Any]) -> "Lemma":
        """The lemma with terms put for its symbols."""
        terms = self._terms([item for pair in values.items() for item in pair])
        return replace(self, theorem=logic.substitution(self.theorem, dict(zip(terms[::2], terms[1::2], strict=True))))

    def at(self, *values: Any) -> "Lemma":
        """What a statement about every index says of these indices."""
        theorem = self.theorem
        for value in self._terms(values):
            theorem = logic.instance(theorem, value)
        return replace(self, theorem=theorem)

    def _terms(self, items: Sequence[Any]) -> list[Basic]:
        names = frozenset().union(*map(free, [*self.given, self.claim]))
        return [term(tree) for tree in take_in(items, beside=list(names)).lines]

    def blocks(self) -> list[Block]:
        conditions: list[Block] = [Paragraph("If"), display(*self.given), Paragraph("then")] if self.given else []
        return [*conditions, display(self.claim)]


def as_lemma(premise: Any) -> Lemma:
    """A rule's lemma, a step or a proved verdict. Nothing else has a theorem behind it."""
    if isinstance(premise, Verdict) and premise.theorem is not None:
        return Lemma("a checked claim", premise.theorem)
    lemma = getattr(premise, "lemma", premise)
    if not isinstance(lemma, Lemma):
        found = f"a claim that is {premise.status}" if isinstance(premise, Verdict) else type(premise).__name__
        raise RuleError(f"a step can rest on steps, lemmas, rules and proved claims, not on {found}")
    return lemma
