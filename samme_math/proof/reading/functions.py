"""Defined functions are written out where they are used. Any other function is an unknown one."""

import difflib
import math
from collections.abc import Mapping, Sequence

import sympy as sp
from sympy import Basic, Lambda, S, Symbol
from sympy.core.function import AppliedUndef

from ..display import GREEK, to_text
from ..kernel.calculus import derivative
from ..kernel.terms import (
    BINDERS,
    ForAll,
    all_of,
    below,
    build,
    calls,
    free,
    is_defined,
    parts,
    piecewise,
    primes_of,
    rebuilt,
    substitute,
    walk,
)
from .formulas import FUNCTIONS
from .limits import enforce_limits
from .markers import Definition, SetOf

_WELL_KNOWN = "e pi softmax relu softplus mean var std cov norm kl entropy median mode lg tr len size round clip avg"
_COVERED = "exp, log, sqrt, tanh, atanh, sinh, cosh, abs, sign, min, max, sum, product and diff"


def function_defined_by(statement: Basic) -> tuple[str, Lambda] | None:
    """phi(u) := exp(-u), or phi(u) = exp(-u) for all u."""
    parameters = []
    while isinstance(statement, ForAll) and not statement.bounds:
        parameters.append(statement.index)
        statement = statement.body
    if not isinstance(statement, Definition | sp.Eq) or not isinstance(call := statement.args[0], AppliedUndef):
        return None
    is_plain = sorted(call.args, key=str) == sorted(parameters, key=str) and not primes_of(call.name)[1]
    is_plain &= len(set(call.args)) == len(call.args)
    is_recursive = any(primes_of(one.name)[0] == call.name for one in calls(statement.args[1]))
    if isinstance(statement, Definition) and (is_recursive or not is_plain or statement.args[1].has(SetOf)):
        raise ValueError(f"define {call.name} by a formula in its parameters that doesn't use it, as in f(u) := u^2")
    is_total = isinstance(statement, Definition) or not any(x.is_integer for x in parameters)
    return (call.name, Lambda(call.args, statement.args[1])) if is_plain and is_total and not is_recursive else None


def with_functions_written_out(
    node: Basic, functions: Mapping[str, Lambda], bound: frozenset[str] = frozenset(), using: tuple[str, ...] = ()
) -> Basic:
    if not calls(node):
        return node
    inside = bound | {node.args[1][0].name} if isinstance(node, BINDERS) else bound
    args = [with_functions_written_out(part, functions, inside, using) for part in parts(node)]
    name, slots = primes_of(node.name) if isinstance(node, AppliedUndef) else ("", ())
    if name not in functions:
        return rebuilt(node, args)
    parameters = functions[name].variables
    if name in using:
        raise ValueError(f"the definition of {name} is circular")
    if len(args) != len(parameters):
        raise ValueError(f"{name} is defined with {len(parameters)} arguments, but {to_text(node)} has {len(args)}")
    body = with_functions_written_out(functions[name].expr, functions, frozenset(), (*using, name))
    for hidden in sorted(bound & {x.name for x in free(body) - set(parameters)}):
        raise ValueError(f"{name} hides the index {hidden}: make that one of its parameters")
    for slot in slots:
        body = _slope(body, parameters[slot])
    enforce_limits(result := substitute(body, dict(zip(parameters, args, strict=True))))
    used = frozenset() if body.has(sp.Piecewise) else free(body)
    lost = [x for x, u in zip(args, parameters, strict=True) if u not in used and may_be_undefined(x)]
    return piecewise((result, all_of(*map(is_defined, lost)))) if lost else result


def may_be_undefined(term: Basic) -> bool:
    return any(isinstance(x, sp.log | sp.atanh | sp.Derivative) or x.is_Pow and _is_partial(x) for x in walk(term))


def _slope(body: Basic, parameter: Symbol) -> Basic:
    """Worked out, so that any term can be put for the parameter, unless the function has joints."""
    if body.has(sp.Piecewise, sp.Abs, sp.sign, sp.Min, sp.Max, sp.Derivative, sp.Product):
        return build(sp.Derivative, body, sp.Tuple(parameter, 1))
    slope, conditions = derivative(body, parameter)
    # The slope of log(u) has a value at u = -1, but the function has none.
    conditions += tuple(below(S.Zero, x.args[0]) for x in walk(body) if isinstance(x, sp.log))
    constant_powers = (x for x in walk(body) if x.is_Pow and parameter not in free(x))
    conditions += (is_defined(body),) * (body.has(sp.atanh) or any(map(_is_partial, constant_powers)))
    return piecewise((slope, all_of(*conditions))) if conditions else slope


def _is_partial(power: Basic) -> bool:
    return not (power.exp.is_Integer and (power.exp.p >= 0 or power.base.is_Rational and power.base.p))


def refuse_doubtful_functions(lines: Sequence[Basic], given: Sequence[Basic]) -> None:
    """An unknown function must not be a known one misspelt, nor one that a hypothesis seems to define."""
    used = [call for tree in [*lines, *given] for call in calls(tree)]
    for name in dict.fromkeys(primes_of(call.name)[0] for call in used):
        is_word = len(name) > 2 and name not in GREEK.values()
        is_known = name.lower() in _WELL_KNOWN.split() or is_word and any(hasattr(x, name.lower()) for x in (sp, math))
        if near := difflib.get_close_matches(name.lower(), FUNCTIONS, n=1, cutoff=0.99 if is_known else 0.85):
            raise ValueError(f"{name} is not a known function: write {near[0]}")
        if is_known:
            raise ValueError(f"{name} is not a known function: the functions are {_COVERED}. Define it with :=")
    slopes = {call for tree in lines for x in walk(tree) if isinstance(x, sp.Derivative) for call in calls(x)}
    for one in given:
        call = one.lhs if isinstance(one, sp.Eq) else None
        if isinstance(call, AppliedUndef) and all(x.is_Symbol and x in free(one.rhs) for x in call.args):
            is_recursive = any(other.name == call.name for other in calls(one.rhs))
            others = [x for x in used if primes_of(x.name)[0] == call.name and (x != call or x in slopes)]
            if others and not is_recursive:
                raise ValueError(
                    f"{to_text(one)} is ambiguous: write := to define {call.name} everywhere, or rename "
                    f"{to_text(call)} if it is one value"
                )
