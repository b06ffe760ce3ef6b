"""What moves when a variable does. The kernel holds every other name fixed, so such names are written out first."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import sympy as sp
from sympy import Basic, Expr, Indexed, S, Symbol, Tuple
from sympy.functions.elementary.piecewise import ExprCondPair

from ..display import to_text
from ..kernel import evaluate, terms
from ..kernel.terms import BINDERS, ForAll, IsInteger, all_of, build, free, name_of, parts, walk
from .conventions import counters
from .limits import enforce_limits

Facts = tuple[Basic, ...]
_Change = Callable[[Basic, Facts], Basic]


class Equation(NamedTuple):
    """subject = value, for each index of `limits`."""

    subject: Expr
    value: Expr
    limits: tuple[Tuple, ...]

    @staticmethod
    def of(statement: Basic) -> "Equation | None":
        """It, if it gives a name, or each of some different entries of an array, a value."""
        limits = []
        while isinstance(statement, ForAll):
            limits.append(statement.args[1])
            statement = statement.body
        sides = statement.args if isinstance(statement, sp.Eq) else ()
        for subject, value in (sides, sides[::-1]) if sides else ():
            if isinstance(subject, Symbol | Indexed) and all(_slot(subject, x[0]) is not None for x in limits):
                return Equation(subject, value, tuple(limits))
        return None


def _slot(entry: Expr, index: Symbol) -> tuple[int, Expr] | None:
    """Where the index stands in the entry, and the whole number that is added to it there."""
    shifts = ((at, terms.offset(slot, index)) for at, slot in enumerate(parts(entry)))
    return next(((at, shift) for at, shift in shifts if shift is not None), None)


class Dependence:
    """The names that equations among the facts define by way of the variable, and the other ties that they make."""

    def __init__(self, variable: Expr, facts: Facts) -> None:
        self.variable, self._name, self._facts = variable, name_of(variable), facts
        equations = {fact: found for fact in facts if (found := Equation.of(fact)) and self._can_define(found)}
        self._sources = {self._name: frozenset([self._name])}
        self._definitions: dict[Basic, Equation] = {}
        for _ in equations:
            for fact, (subject, value, limits) in equations.items():
                name = name_of(subject)
                rivals = [one for one in self._definitions.values() if name_of(one.subject) == name]
                is_first = not any(limits or one.limits or one.subject == subject for one in rivals)
                if is_first and self._name in (sources := self._through(value)) and name not in sources:
                    self._definitions[fact] = equations[fact]
                    self._sources[name] = sources | {name} | self._sources.get(name, frozenset())

    def _can_define(self, equation: Equation) -> bool:
        return name_of(equation.subject) != self._name and equation.value != self.variable

    def _through(self, node: Basic) -> frozenset[Basic]:
        names = _names(node)
        while (more := names.union(*(self._sources.get(name, ()) for name in names))) != names:
            names = more
        return names

    def written_out(self, node: Basic, facts: Facts = ()) -> Basic:
        facts = facts or self._facts
        moving = self._sources.keys() - {self._name}
        if moving.isdisjoint(free(node)):
            return node
        if isinstance(node, sp.Derivative) and name_of(node.args[1][0]) in moving:
            raise self._refusal(f"{node.args[1][0]} depends on {self.variable}, and is a derivative's variable too")
        if not isinstance(node, Symbol | Indexed) or name_of(node) not in moving:
            return _with_parts_changed(node, facts, self.written_out)
        for subject, value, limits in self._definitions.values():
            if name_of(subject) == name_of(node) and len(parts(subject)) == len(parts(node)):
                slots = {one[0]: _slot(subject, one[0]) or (0, S.Zero) for one in limits}
                places = {index: terms.minus(parts(node)[at], offset) for index, (at, offset) in slots.items()}
                if terms.substitute(subject, places) == node or len(limits) == len(parts(node)) > 0:
                    ranges = [(index, *(terms.substitute(end, places) for end in ends)) for index, *ends in limits]
                    needs = [
                        one for x in ranges for one in terms.domain(x, places[x[0]])[1:] if not _is_plain(one, facts)
                    ]
                    value = self.written_out(terms.substitute(value, places), facts)
                    enforce_limits(value)
                    return terms.piecewise((value, all_of(*needs))) if needs else value
        raise self._refusal(
            f"some entries of {name_of(node)} depend on {self.variable}, and {to_text(node)} may be one"
        )

    def refuse_ties(self, held: Basic | None, is_at_a_point: bool = False) -> None:
        """Refuse an equation that links the variable to a name of `held`, or with None to any name."""
        whole = {name_of(x.args[0]) for fact in self._facts for x in walk(fact) if isinstance(x, IsInteger)}
        whole -= _names(held) - set(counters(Tuple(held, *self._facts))) if held is not None else set()
        varies = held is None or self._name in free(held)
        others = [fact for fact in self._facts if fact not in self._definitions]
        ties = [
            tie for fact in others for tie in _equations(fact) if not (varies and self._is_no_tie(tie, is_at_a_point))
        ]
        linked = {self._name}
        for _ in ties:
            for tie in ties:
                if not linked.isdisjoint(names := self._through(tie) - (whole - {self._name})):
                    linked |= names
                    reached = linked - {self._name} if held is None else linked & _names(held) - {self._name}
                    if reached or self._has_other_entries(tie, 1) and self._has_other_entries(held or tie, 0):
                        raise self._refusal(f"{to_text(tie)} ties {self.variable} to other variables")

    def _is_no_tie(self, equation: Basic, is_at_a_point: bool) -> bool:
        """It speaks of this very derivative, or only says where it is taken, as x = sqrt(c/b) does."""
        if any(isinstance(x, sp.Derivative) and name_of(x.args[1][0]) == self._name for x in walk(equation)):
            return True
        for own, place in (equation.args, equation.args[::-1]):
            is_linear = all(isinstance(x, Symbol | sp.Rational | sp.Add | sp.Mul) for x in walk(place))
            is_rescaling = is_linear and len(free(place)) == 1 and not place.is_Symbol
            if is_at_a_point and name_of(own) == self._name and self._name not in self._through(place):
                return not is_rescaling
        return False

    def _has_other_entries(self, node: Basic, allowed: int) -> bool:
        entries = {x for x in walk(node) if isinstance(x, Indexed) and x.base == self._name}
        is_summed = any(isinstance(x, sp.Sum | sp.Product) and self._name in free(x) for x in walk(node))
        return is_summed or len(entries if allowed else entries - {self.variable}) > allowed

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(
            f"it is ambiguous what moves with {self.variable}, since {cause}: solve for each name that moves, as in "
            f"q = 1 - p, or leave the equation out to hold the others fixed"
        )


def _names(node: Basic) -> frozenset[Basic]:
    return free(node).union(call.func for call in terms.calls(node))


def _equations(fact: Basic) -> Iterator[Basic]:
    if isinstance(fact, sp.Eq) and fact.lhs != fact.rhs:
        yield fact
    elif isinstance(fact, sp.Not) and isinstance(fact.args[0], sp.Ne):
        yield build(sp.Eq, *fact.args[0].args)
    elif isinstance(fact, ForAll | sp.Implies | sp.And | sp.Or | sp.Equivalent):
        for part in parts(fact)[isinstance(fact, sp.Implies) :]:
            yield from _equations(part)


def _is_linear(function: Basic, variable: Expr) -> bool:
    """Its slope is then the same everywhere, so an equation can't be there to say where it is taken."""
    moving = [part for part in parts(function) if name_of(variable) in free(part)]
    may_be = not moving or function.is_Add or function.is_Mul and len(moving) == 1
    return bool(may_be) and all(_is_linear(part, variable) for part in moving)


def _is_plain(bound: Basic, facts: Facts) -> bool:
    small, large = bound.args
    return small == large or bound in facts or build(sp.Ge, large, small) in facts or evaluate(bound, {}).holds


def _with_parts_changed(node: Basic, facts: Facts, change: _Change) -> Basic:
    """Each part is changed in the light of what holds where it stands."""
    if isinstance(node, BINDERS):
        index, *ends = node.args[1]
        taken = free(Tuple(*(fact for fact in facts if list(_equations(fact)))))
        index = terms.fresh(index.name, taken | free(node), **({"integer": True} if index.is_integer else {}))
        limits = Tuple(index, *(change(end, facts) for end in ends))
        inside = (*(fact for fact in facts if index not in free(fact)), *terms.domain(limits, index))
        return build(type(node), change(terms.body_at(node, index), inside), limits)
    if isinstance(node, sp.Implies):
        condition = change(node.args[0], facts)
        return terms.implies(condition, change(node.args[1], (*facts, *terms.conjuncts([condition]))))
    if isinstance(node, ExprCondPair):
        condition = change(node.args[1], facts)
        return build(ExprCondPair, change(node.args[0], (*facts, *terms.conjuncts([condition]))), condition)
    return terms.rebuilt(node, [change(part, facts) for part in parts(node)])


@lru_cache(maxsize=1 << 12)
def _has_derivative(node: Basic) -> bool:
    return isinstance(node, sp.Derivative) or any(map(_has_derivative, parts(node)))


def seen_through(node: Basic, facts: Sequence[Basic], is_hypothesis: bool = False) -> Basic:
    """The tree, with each name in a derivative written out if it depends on that derivative's variable."""

    def changed(node: Basic, facts: Facts, is_compared_with_0: bool = False) -> Basic:
        if not _has_derivative(node):
            return node
        if node.is_Relational and S.Zero in node.args:
            return terms.rebuilt(node, [changed(side, facts, True) for side in node.args])
        if not isinstance(node, sp.Derivative):
            return _with_parts_changed(node, facts, changed)
        dependence = Dependence(node.args[1][0], facts)
        function = dependence.written_out(changed(node.args[0], facts, is_compared_with_0))
        if is_hypothesis and free(function) and name_of(dependence.variable) not in free(function):
            raise ValueError(f"{to_text(node)} is 0 unless an equation says how it depends on {dependence.variable}")
        dependence.refuse_ties(function, is_compared_with_0 and not _is_linear(function, dependence.variable))
        return build(sp.Derivative, function, node.args[1])

    result = changed(node, tuple(facts))
    if result is not node:
        enforce_limits(result)
    return result
