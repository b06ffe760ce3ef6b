"""What makes an equation a definition: it gives a value to something new, and says nothing of anything else."""

from collections.abc import Iterator, Sequence

import sympy as sp
from sympy import Basic, Expr, Indexed, Symbol, Tuple

from .display import to_text
from .display.write_up import closed_over
from .kernel import RuleError, logic, require
from .kernel.terms import BINDERS, ForAll, any_of, build, for_every, free, fresh, is_defined, name_of, parts, substitute
from .lemma import Lemma
from .place import Place
from .reading import Equation
from .verdict import StepError

_INSTEAD = "; to assume the equation all the same, use posit"
_Use = tuple[Expr, tuple[Tuple, ...]]  # a name or an entry, and the ranges of the indices around it


def require_definition(equation: Basic, place: Place, earlier: Sequence[Basic], granted: Sequence[Basic]) -> None:
    """`earlier` are the proof's definitions so far, each with its frames written into it. `granted` holds too."""
    ranges = [frame for frame in place.frames if isinstance(frame, Tuple)]
    found = Equation.of(for_every(equation, ranges))
    if found is None or found.subject != _core(equation).lhs:
        raise RuleError("a definition is an equation with a name on its left, and there each index that is in force")
    subject, value, limits = found
    require(len({one[0].name for one in limits}) == len(limits), "each index of a definition needs a name of its own")
    name, root = name_of(subject), place
    while root.outer:
        root = root.outer
    root = Place(root.ground, root.judge).inner(None, granted)

    others = [one for one in (*place.ground.setting.hypotheses, *place.beside) if one not in earlier]
    taken = [use for one in others for use in _uses(one, name)]
    taken += [use for one in earlier for use in _uses(one, name) if use[0] == _core(one).lhs]
    for use in taken:
        is_apart = isinstance(subject, Indexed) and root.verdict(_apart((subject, limits), use))
        require(bool(is_apart), f"{to_text(subject)} is already defined, or a hypothesis speaks of it{_INSTEAD}")

    # It may rest on its own earlier entries, but not on itself by way of other names.
    sources = free(Tuple(value, *(x for x in place.frames if x not in ranges), *(x for one in limits for x in one[1:])))
    for _ in earlier:
        sources = sources - {name}
        indirect = [free(one) for one in earlier if name_of(_core(one).lhs) in sources]
        require(all(name not in names for names in indirect), f"the definition of {name} is circular{_INSTEAD}")
        sources = sources.union(*indirect)
    for entry, around in _uses(value, name):
        steps = [sp.expand(a - b) for a, b in zip(parts(entry), parts(subject), strict=False) if a != b]
        is_earlier = bool(steps) and steps[0].is_Integer and steps[0] < 0 and len(parts(entry)) == len(parts(subject))
        is_founded = is_earlier and all(len(one) == 3 for one in limits)
        is_founded &= {x.name for x in free(subject)}.isdisjoint(one[0].name for one in around)  # not another m
        require(is_founded, f"{to_text(subject)} is defined by itself: give the new one a name of its own{_INSTEAD}")

    exists = closed_over(for_every(is_defined(value), limits[len(ranges) :]), place.frames)
    if not (verdict := root.verdict(exists, [Lemma("a definition", logic.assume(one)) for one in earlier])):
        raise StepError(f"that {to_text(subject)} has a value", verdict)


def _core(statement: Basic) -> Basic:
    while isinstance(statement, ForAll | sp.Implies):
        statement = statement.args[isinstance(statement, sp.Implies)]
    return statement


def _uses(node: Basic, name: Basic, around: tuple[Tuple, ...] = ()) -> Iterator[_Use]:
    if name in free(node):
        if isinstance(node, Symbol | Indexed) and name_of(node) == name:
            yield node, around
        for at, part in enumerate(parts(node)):
            yield from _uses(part, name, (*around, node.args[1]) if isinstance(node, BINDERS) and not at else around)


def _apart(one: _Use, other: _Use) -> Basic:
    """The statement that the two are never the same entry."""
    inner = for_every(is_defined(other[0]), other[1])
    taken, limits = free(Tuple(one[0], *one[1], inner)), []
    while isinstance(inner, ForAll):
        index = fresh(inner.index.name, taken, **({"integer": True} if inner.index.is_integer else {}))
        limits.append(Tuple(index, *inner.bounds))
        inner, taken = substitute(inner.body, {inner.index: index}), taken | {index}
    if one[0].rank != inner.lhs.rank:
        return sp.true
    differ = any_of(*(build(sp.Ne, *pair) for pair in zip(one[0].indices, inner.lhs.indices, strict=True)))
    return for_every(differ, [*one[1], *limits])
