"""A place in an argument: its hypotheses, and the indices and suppositions in force. Lines are read and judged here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sympy import Basic, S, Symbol, Tuple

from .display import to_text
from .display.shorthand import refuse_clashes, uses
from .judge import Judge, ambiguous_beside
from .kernel import RuleError, Theorem, logic, require
from .kernel.terms import ForAll, domain, free
from .lemma import Lemma
from .reading import Reading, Setting, refuse_lookalikes, seen_through
from .verdict import StepError, Verdict


@dataclass
class Ground:
    """What all the places of one argument share. A step sees a `hidden` hypothesis only if it names it."""

    setting: Setting
    hidden: list[Basic] = field(default_factory=list)
    said: list[Basic] = field(default_factory=list)
    written: dict[Basic, Basic] = field(default_factory=dict)  # statements that came with short names in them
    _harmless: set[tuple[Basic, ...]] = field(default_factory=set)

    def remember(self, item: Any, plain: Basic) -> None:
        short = {plain: item} if isinstance(item, Basic) and uses([item]) else {}
        refuse_clashes([*self.written.values(), *short.values()], [*self.setting.hypotheses, *self.said, plain])
        if any(one.has(S.Pi) for one in [*self.said, plain]):
            refuse_lookalikes([*self.said, plain], ())
        self.said.append(plain)
        self.written.update(short)

    def refuse_clash_with(self, needs: tuple[Basic, ...]) -> None:
        """What a line takes for granted must not make it hold for want of cases."""
        if needs not in self._harmless:
            Judge([*self.setting.hypotheses, *needs], needs).refuse_plain_contradiction()
            self._harmless.add(needs)

    def as_written(self, plain: Basic) -> Basic:
        return self.written.get(plain, plain)


class Place:
    """A frame is an index with its range, or a supposition. `needs` is what the frames take for granted."""

    def __init__(self, ground: Ground, judge: Judge, outer: "Place | None" = None) -> None:
        self.ground, self.outer, self._judge = ground, outer, judge
        self.frames: tuple[Basic, ...] = ()
        self.needs: tuple[Basic, ...] = ()

    @property
    def beside(self) -> tuple[Basic, ...]:
        """What holds here, beyond the setting."""
        conditions = (domain(frame, frame[0]) if isinstance(frame, Tuple) else [frame] for frame in self.frames)
        return (*self.ground.hidden, *(one for group in conditions for one in group))

    @property
    def fixed(self) -> list[Symbol]:
        return [frame[0] for frame in self.frames if isinstance(frame, Tuple)]

    def read(self, line: Any, earlier: Sequence[Basic] = ()) -> Reading:
        require(line is not S.true, "SymPy reduced the claim to True before the checker saw it; give it as text")
        for x in (x for x in self.fixed if any(x in free(one) for one in self.ground.hidden)):
            raise RuleError(f"{x} is no longer arbitrary: a later hypothesis or definition mentions it")
        return self.ground.setting.read(line, self.beside, self.fixed, earlier)

    def inner(self, frame: Basic | None, needs: Sequence[Basic] = ()) -> "Place":
        place = Place(self.ground, self._judge, self.outer if frame is None else self)
        place.frames = self.frames if frame is None else (*self.frames, frame)
        place.needs = tuple(dict.fromkeys([*self.needs, *needs]))
        new = [one for one in place._assumed if one not in self._assumed]
        if any(one in new for one in needs):
            self.ground.refuse_clash_with(place.needs)
        place._judge = Judge(place._assumed, new, self.judge) if new else self.judge
        return place

    def refuse_rereading(self, statements: Sequence[Basic], fact: Basic) -> None:
        """A new equation must not change what an earlier derivative meant."""
        for one in (one for one in statements if seen_through(one, [*self._assumed, fact]) != one):
            raise ValueError(f"{to_text(fact)} would change what {to_text(one)} means: state it first")

    @property
    def _assumed(self) -> tuple[Basic, ...]:
        return tuple(dict.fromkeys([*self.ground.setting.hypotheses, *self.needs, *self.beside]))

    @property
    def judge(self) -> Judge:
        if self._judge.hypotheses != self._assumed:
            shown = [one for one in self.ground.setting.hypotheses if one not in self._judge.hypotheses]
            self._judge = Judge(self._assumed, shown, self._judge)
        return self._judge

    def verdict(self, claim: Basic, premises: Sequence[Lemma] = (), reading: Reading | None = None) -> Verdict:
        """Where `check` would have read the hypotheses otherwise beside this line, both readings must agree."""
        originals = {**self.ground.setting.source.originals, **(reading.originals if reading else {})}
        verdict = self.judge.verdict(claim, premises, originals)
        if reading and reading.rival is not None:
            here = [*reading.rival, *(one for one in self._assumed if one not in self.ground.setting.hypotheses)]
            if bool(Judge(here).verdict(claim, premises)) != bool(verdict):
                raise ambiguous_beside(claim, self.ground.setting.hypotheses, reading.rival)
        return verdict

    def closed(self, theorem: Theorem, keeping: int) -> Theorem:
        """The theorem with all but the first `keeping` frames moved from its hypotheses into its claim."""
        if len(self.frames) == keeping or self.outer is None:
            return theorem
        frame, outer = self.frames[-1], self.outer.inner(None, self.needs)
        if isinstance(frame, Tuple):
            wider = logic.generalization(theorem, frame[0], ForAll(theorem.claim, frame))
        else:
            wider = logic.implication(frame, theorem)
        verdict = outer.verdict(wider.claim, [Lemma("it", wider)])
        if verdict.theorem is None:
            raise StepError(f"the step out of {to_text(frame)}", verdict)
        return outer.closed(verdict.theorem, keeping)
