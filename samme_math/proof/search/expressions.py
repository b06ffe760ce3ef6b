"""Read ratios back as terms, and find things in terms. SymPy is never asked to simplify, as it may not return."""

from collections import defaultdict
from functools import lru_cache

import sympy as sp
from flint import fmpq
from sympy import Basic, Expr, S

from ..kernel import ZERO, Context, Ratio, product
from ..kernel.terms import BINDERS, build, free, minus, parts, plus, raised_to, size, times

_COST_OF_A_NODE = 20


def as_term(known: Context, ratio: Ratio) -> Expr:
    constant, factors = ratio.factors()
    term = times(exact(constant), *(raised_to(_polynomial(known, factor), power) for factor, power in factors))
    known.budget.spend(_COST_OF_A_NODE * size(term))
    return term


def exact(number: fmpq) -> Expr:
    return sp.Rational(int(number.p), int(number.q))


def _polynomial(known: Context, ratio: Ratio) -> Expr:
    return plus(
        *(times(exact(c), *(raised_to(atom_term(known, x), n) for x, n in powers)) for c, powers in ratio.terms)
    )


def atom_term(known: Context, unknown: int) -> Expr:
    atom = known.atom(unknown)
    if atom.source is not None:
        return atom.source
    inner = as_term(known, atom.args[-1])
    match atom.kind:
        case "exp":
            return build(sp.exp, inner)
        case "log" if known.signs_of(atom.args[0], ask=True) <= {0, 1}:
            return build(sp.log, inner)
        case "log":
            is_negative = known.signs_of(atom.args[0]) <= {0, -1}
            return build(sp.log, minus(S.Zero, inner) if is_negative else build(sp.Abs, inner))
        case "size":
            return build(sp.Abs, inner)
        case "root":
            return raised_to(inner, sp.Rational(1, atom.degree))
    return raised_to(S.NegativeOne, inner)


def kinds_in(known: Context, ratio: Ratio) -> set[str]:
    return {known.atom(unknown).kind for unknown in known.closure(ratio.unknowns)}


def is_transcendental(known: Context, ratio: Ratio) -> bool:
    return not kinds_in(known, ratio).isdisjoint({"exp", "log"})


@lru_cache(maxsize=1 << 14)
def outermost(node: Basic, kinds: type | tuple[type, ...]) -> tuple[Basic, ...]:
    """The subtrees of these kinds that mention no bound index, inner ones first."""
    found = [one for part in parts(node) for one in outermost(part, kinds)]
    if isinstance(node, BINDERS):
        found = [one for one in found if node.args[1][0] not in free(one)]
    return tuple(dict.fromkeys([*found, *[node] * isinstance(node, kinds)]))


def replaced(term: Basic, old: Basic, new: Basic) -> Basic:
    """The term with one subtree put for another, and nothing simplified."""
    if term == old:
        return new
    if isinstance(term, (sp.Indexed, *BINDERS)) or not term.args:
        return term
    return build(type(term), *(replaced(part, old, new) for part in term.args))


def split(ratio: Ratio, moving: frozenset[int]) -> dict[Ratio, Ratio]:
    """The ratio as Σ coefficient·part, keyed by part. Only the parts hold the moving unknowns."""
    under = product(factor**power for factor, power in ratio.denominator.factors()[1] if factor.unknowns & moving)
    pieces: dict[Ratio, Ratio] = defaultdict(lambda: ZERO)
    for coefficient, powers in ratio.terms:
        part = product(Ratio.unknown(x) ** power for x, power in powers if x in moving)
        fixed = product(Ratio.unknown(x) ** power for x, power in powers if x not in moving)
        pieces[part / under] += Ratio.of(coefficient) * fixed * under / ratio.denominator
    return pieces
