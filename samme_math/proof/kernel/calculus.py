"""The rules for derivatives. A derivative moves its variable alone, and holds every other name fixed."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr, S, Symbol, Tuple
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from . import terms
from .terms import ForAll, all_of, any_of, at_most, below, build, free, implies, is_defined, minus, plus, times
from .theorem import RuleError, Theorem, certify, require

_MAX_SIZE = 6000
_SLOPES: dict[type, Callable[[Expr], Expr]] = {
    sp.exp: lambda x: build(sp.exp, x),
    sp.log: lambda x: terms.over(S.One, x),
    sp.sinh: lambda x: build(sp.cosh, x),
    sp.cosh: lambda x: build(sp.sinh, x),
    sp.tanh: lambda x: minus(S.One, terms.raised_to(build(sp.tanh, x), 2)),
    sp.atanh: lambda x: terms.over(S.One, minus(S.One, terms.raised_to(x, 2))),
}
Slope = tuple[Expr, tuple[Basic, ...]]


def differentiate(node: Expr) -> Theorem:
    """Work out a derivative, at a point where the term is smooth."""
    require(isinstance(node, sp.Derivative), "expected a derivative")
    inside = node.args[0]
    while isinstance(inside, sp.Derivative):
        inside = inside.args[0]
    slope, conditions = derivative(node.args[0], node.args[1][0])
    needed = [is_defined(inside), is_defined(node.args[0]), *conditions, is_defined(slope)]
    return certify(needed, build(sp.Eq, node, slope))


def glue(node: Expr, left: Expr, right: Expr, reach: Expr) -> Theorem:
    """A derivative at a joint: the term equals `left` just before it and `right` just after, and their slopes agree."""
    require(
        isinstance(node, sp.Derivative) and isinstance(node.args[1][0], Symbol), "expected a derivative in a symbol"
    )
    function, (variable, _) = node.args
    near = terms.fresh("t", free(Tuple(node, left, right, reach)))
    conditions = [below(S.Zero, reach)]
    for piece, start, end in ((left, minus(variable, reach), variable), (right, variable, plus(variable, reach))):
        agrees = terms.substitute(build(sp.Eq, function, piece), {variable: near})
        conditions.append(ForAll(implies(all_of(at_most(start, near), at_most(near, end)), agrees), near))
    slopes = [build(sp.Derivative, piece, node.args[1]) for piece in (left, right)]
    return certify([*conditions, build(sp.Eq, *slopes)], build(sp.Eq, node, slopes[0]))


def sign_of_derivative(function: Expr, interval: Tuple, sign: str) -> Theorem:
    """The mean value theorem: if a function's derivative has one sign on an interval, so has its change."""
    variable, start, end = interval
    require(sign in (">", ">=", "<", "<=", "=="), 'the sign is one of ">", ">=", "<", "<=" and "=="')
    is_real = isinstance(variable, Symbol) and not variable.is_integer
    require(is_real and variable not in free(start) | free(end), "the variable is a symbol that the ends don't use")
    kind, slope = Relational.ValidRelationOperator[sign], build(sp.Derivative, function, Tuple(variable, 1))
    continuous = is_defined(function if _is_continuous(function, variable) else slope)
    conditions = [
        below(start, end) if sign in "<>" else at_most(start, end),
        ForAll(implies(all_of(at_most(start, variable), at_most(variable, end)), continuous), variable),
        ForAll(implies(all_of(below(start, variable), below(variable, end)), build(kind, slope, S.Zero)), variable),
    ]
    return certify(conditions, build(kind, *(terms.substitute(function, {variable: at}) for at in (end, start))))


def function_at(name: str, functions: Mapping[str, sp.Lambda]) -> sp.Lambda | None:
    """What a name such as f or f'' is, where these are the functions. A prime needs a plainly smooth function."""
    stem, slots = terms.primes_of(name)
    function = functions.get(stem)
    if (
        function is None
        or slots
        and not (is_smooth(function) and 0 <= min(slots) <= max(slots) < len(function.variables))
    ):
        return None
    for slot in slots:
        function = sp.Lambda(function.variables, derivative(function.expr, function.variables[slot])[0])
    return function


def is_smooth(function: sp.Lambda) -> bool:
    def is_plain(node: Basic) -> bool:
        is_entire = isinstance(node, Symbol | sp.Rational | sp.Add | sp.Mul | sp.exp)
        return is_entire or node.is_Pow and node.exp.is_Integer and node.exp.p >= 0

    return all(map(is_plain, terms.walk(function.expr)))


def _varies(node: Basic, variable: Expr) -> bool:
    return terms.name_of(variable) in free(node)


def _is_continuous(term: Expr, variable: Expr) -> bool:
    """Whether the term is continuous wherever it is defined, as is plain from its form."""
    plain: tuple[type[Expr], ...] = (Symbol, sp.Add, sp.Mul, sp.Pow, sp.Abs, sp.Min, sp.Max, *_SLOPES)
    moving = [node for node in terms.walk(term) if _varies(node, variable)]
    return all(isinstance(node, plain) and not (node.is_Pow and _varies(node.exp, variable)) for node in moving)


@lru_cache(maxsize=1 << 10)
def derivative(term: Expr, variable: Expr) -> Slope:
    """The derivative, and conditions under which a term that is defined at a point is smooth near it.

    The conditions are sufficient, and open in the variable: they keep off kinks, jumps and the ends of domains.
    """
    slope, conditions = _derivative(term, variable) if _varies(term, variable) else (S.Zero, ())
    # Nested cases and repeated derivatives grow exponentially.
    require(sum(map(terms.size, [slope, *conditions])) <= _MAX_SIZE, "the derivative is too long to work with")
    return slope, tuple(dict.fromkeys(conditions))


def _derivative(term: Expr, variable: Expr) -> Slope:
    match term:
        case sp.Symbol():
            return S.One, ()
        case sp.Indexed() if not any(_varies(index, variable) for index in term.indices):
            require(term.rank == variable.rank, "an indexed term must always have the same number of indices")
            pairs = zip(term.indices, variable.indices, strict=True)
            return terms.indicator(all_of(*(build(sp.Eq, *pair) for pair in pairs))), ()
        case sp.Derivative():
            inner, conditions = derivative(term.args[0], term.args[1][0])
            outer, more = derivative(inner, variable)
            across = derivative(term.args[0], variable)[1]
            return outer, (is_defined(term.args[0]), *conditions, *across, is_defined(inner), *more)
        case sp.Sum() if not any(_varies(limit, variable) for limit in term.args[1][1:]):
            limits = Tuple(terms.fresh(term.args[1][0].name, free(term) | free(variable)), *term.args[1][1:])
            slope, conditions = derivative(terms.body_at(term, limits[0]), variable)
            return build(sp.Sum, slope, limits), tuple(ForAll(condition, limits) for condition in conditions)
        case sp.Piecewise() | sp.Abs() | sp.sign() | sp.Min() | sp.Max():
            return _branch_by_branch(terms.branches(term), variable)
    if term.func not in (sp.Add, sp.Mul, sp.Pow, *_SLOPES) and not isinstance(term, AppliedUndef):
        raise RuleError(f"the checker cannot differentiate {type(term).__name__} with respect to {variable}")
    slopes, nested = zip(*(derivative(part, variable) for part in term.args), strict=True)
    slope = plus(*(times(_partial(term, at), inner) for at, inner in enumerate(slopes) if inner != 0))
    if term.is_Pow and not term.exp.is_Integer:
        whole = [] if _varies(term.exp, variable) else [terms.IsInteger(term.exp)]
        nested += ((any_of(below(S.Zero, term.base), *whole),),)
    own = (terms.IsDifferentiable(term.name),) if isinstance(term, AppliedUndef) else ()
    return slope, sum(nested, own)


def _partial(term: Expr, at: int) -> Expr:
    """The slope of a sum, product, power or function in one of its arguments."""
    match term:
        case sp.Add():
            return S.One
        case sp.Mul():
            return times(*term.args[:at], *term.args[at + 1 :])
        case sp.Pow() if at == 0:
            return times(term.exp, terms.raised_to(term.base, minus(term.exp, S.One)))
        case sp.Pow():
            return times(term, build(sp.log, term.base))
        case AppliedUndef():
            return terms.call(f"{term.name}'{at + 1 if term.args[1:] else ''}", *term.args)
    return _SLOPES[type(term)](term.args[0])


def _branch_by_branch(pieces: list[tuple[Expr, Basic]], variable: Expr) -> Slope:
    slopes: list[tuple[Expr, Basic]] = []
    valid = S.false
    for result, condition in reversed(pieces):
        slope, conditions = derivative(result, variable)
        slopes.insert(0, (slope, condition))
        taken = any_of(all_of(condition, *conditions), all_of(build(sp.Not, condition), valid))
        valid = all_of(*_steady(condition, variable), taken)
    return terms.piecewise(*slopes), (valid,)


def _steady(condition: Basic, variable: Expr) -> list[Basic]:
    """Conditions under which a statement keeps its truth value nearby."""
    if not _varies(condition, variable):
        return []
    if isinstance(condition, Relational):
        return [build(sp.Ne, *condition.args), *(c for side in condition.args for c in derivative(side, variable)[1])]
    require(not isinstance(condition, ForAll | terms.IsInteger), "the checker cannot differentiate across such a case")
    return [needed for part in terms.parts(condition) for needed in _steady(part, variable)]
