"""Defined functions, sets, random variables and argmin, translated into the sums and arrays that the kernel has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import sympy as sp
from sympy import Basic, Indexed, Lambda, S, Symbol

from ..display import to_text
from ..kernel.terms import ForAll, IsInteger, at_most, build, conjuncts, free, fresh, name_of, parts, rebuilt, walk
from . import probability
from .functions import function_defined_by, refuse_doubtful_functions, with_functions_written_out
from .limits import enforce_limits
from .markers import MARKERS, Definition, Expectation, First, In, IsRandom, Minimisers, SetOf
from .optima import refuse_moving_optima, with_optima_written_out
from .sets import Sets


@dataclass(frozen=True)
class Notation:
    """What some hypotheses define or declare. `trees` are they and their claims as written."""

    trees: tuple[Basic, ...]
    functions: dict[str, Lambda]
    sets: Sets
    random: probability.Random

    @staticmethod
    def of(lines: Sequence[Basic], given: Sequence[Basic]) -> tuple["Notation", list[Basic]]:
        """The notation, and the hypotheses that are left, with those that it brings."""
        functions: dict[str, Lambda] = {}
        sets: dict[Basic, Definition] = {}
        left = []
        for one in given:
            if function := function_defined_by(one):
                if functions.setdefault(*function) != function[1]:
                    raise ValueError(f"{function[0]} is defined twice: keep one definition")
            elif isinstance(one, Definition) and isinstance(one.args[1], SetOf) and name_of(one.args[0]) not in sets:
                if not all(isinstance(index, Symbol) for index in parts(one.args[0])):
                    raise ValueError("define a set as I := {i in 1..n : ...} or as I[j] := {i in 1..n : ...}")
                sets[name_of(one.args[0])] = one
            else:
                left.append(_as_equation(one))
        trees = (*lines, *given)
        nodes = [node for tree in trees if tree.has(*MARKERS) for node in walk(tree)]
        used = {name_of(node.args[-1]) for node in nodes if isinstance(node, First | In)}
        unknown = frozenset(name for name in used - sets.keys() if not isinstance(name, SetOf | Minimisers))
        size = fresh("N", _names(trees) if unknown else ())
        summed = {name_of(node.args[-1]) for node in nodes if isinstance(node, First)}
        for name in sorted(map(to_text, unknown - summed)):
            raise ValueError(f"say what {name} is: write an interval, {name} subset 1..n, or t in argmin(f, a) alone")
        as_written, left = left, [with_functions_written_out(one, functions) for one in left]
        notation = Notation(trees, functions, Sets(sets, unknown, size), probability.random_names(left))
        if notation.random:
            for name in {"omega", "Omega", "Pr"}.intersection(x.name for x in _names(trees)):
                raise ValueError(f"beside a random variable, {name} is needed for the outcomes: choose another name")
            for one in as_written:
                notation._refuse_doubtful_chance(one)
        brought = [
            *probability.SAMPLE_SPACE * bool(notation.random),
            *(IsInteger(size), at_most(S.Zero, size)) * bool(unknown),
        ]
        return notation, [*brought, *(one for one in left if not isinstance(one, IsRandom))]

    @property
    def brought(self) -> frozenset[str]:
        """The names that mean something else, or nothing, in the text as written."""
        sets = (*self.sets.unknown, self.sets.size) if self.sets.unknown else ()
        chance = (*dict(self.random), probability.COUNT, probability.CHANCE) if self.random else ()
        return frozenset(x.name for x in (*sets, *chance))

    def written_out(
        self, lines: Sequence[Basic], given: Sequence[Basic], beside: Sequence[Basic]
    ) -> tuple[tuple[Basic, ...], tuple[Basic, ...]]:
        """The lines and the hypotheses in the kernel's language. `beside` holds too."""
        trees = [self._written_out(tree) for tree in [*lines, *given]]
        refuse_doubtful_functions(trees[: len(lines)], [*trees[len(lines) :], *beside])
        if any(tree.has(Minimisers) for tree in [*self.trees, *trees]):
            refuse_moving_optima([*self.trees, *trees])
            hypotheses = [one for one in conjuncts([*trees[len(lines) :], *beside]) if not one.has(Minimisers)]
            taken = _names([*trees, *beside])
            trees = [with_optima_written_out(tree, hypotheses, taken) for tree in trees]
        for tree in (tree for tree, before in zip(trees, [*lines, *given], strict=True) if tree != before):
            enforce_limits(tree)
        return tuple(trees[: len(lines)]), conjuncts(trees[len(lines) :])

    def _refuse_doubtful_chance(self, tree: Basic) -> None:
        written_out = partial(with_functions_written_out, functions=self.functions)
        probability.refuse_doubtful_chance(tree, self.random, written_out)

    def _written_out(self, tree: Basic) -> Basic:
        if tree.has(Definition, IsRandom):
            raise ValueError(":= and 'is random' go among the first hypotheses, each as a statement of its own")
        if self.random:
            self._refuse_doubtful_chance(tree)
        tree = with_functions_written_out(tree, self.functions) if self.functions else tree
        if self.sets.definitions or self.sets.unknown or tree.has(First, In, SetOf):
            for node in (node for node in walk(tree) if isinstance(node, First | In)):
                if isinstance(name := node.args[-1], Symbol | Indexed) and not self.sets.knows(name):
                    raise ValueError(f"the set {to_text(name)} is new here: say what it is among the hypotheses")
            tree = self.sets.written_out(tree)
        if tree.has(Expectation) and not self.random:
            raise ValueError("an expectation needs a random variable: add the hypothesis X is random")
        return probability.with_outcomes(tree, self.random) if self.random else tree


def _as_equation(statement: Basic) -> Basic:
    """x := 2 is x = 2, and if some entries of an array are random, any may be."""
    if isinstance(statement, ForAll) and isinstance(statement.body, IsRandom):
        return statement.body
    if isinstance(statement, ForAll):
        return rebuilt(statement, [_as_equation(statement.body), statement.args[1]])
    return build(sp.Eq, *statement.args) if isinstance(statement, Definition) else statement


def _names(trees: Sequence[Basic]) -> frozenset[Basic]:
    """Free or bound."""
    return frozenset().union(*map(free, trees), *(tree.atoms(Symbol) for tree in trees))
