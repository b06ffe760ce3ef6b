"""Hold an answer against the right one with the checker, and say where they part without giving the right one away."""

from collections.abc import Sequence
from typing import Any

from sympy import Basic, Eq, Equivalent, Symbol

from samme_math.proof.display import to_text, value_text
from samme_math.proof.judge import Judge
from samme_math.proof.kernel import evaluate
from samme_math.proof.kernel.terms import below, build, free, is_term, substitute
from samme_math.proof.reading import read

_ERROR_SPELLINGS = {Symbol(name, real=True): Symbol("err", real=True) for name in ("epsilon", "varepsilon", "eps")}


def compare(attempt: Any, answer: Any, given: str | Sequence[str]) -> tuple[str, str]:
    """The status of a mark, and its comment."""
    setting = read([answer], given)  # a fault in the exercise itself is raised
    right, judge = setting.lines[0], Judge(setting.hypotheses).examined()
    names = frozenset().union(*map(free, [right, *setting.hypotheses]))
    try:
        yours = setting.read(attempt).line  # what the attempt takes for granted doesn't count
        yours = substitute(yours, {other: err for other, err in _ERROR_SPELLINGS.items() if other not in names})
        if is_term(right) and isinstance(yours, Eq) and isinstance(yours.lhs, Symbol) and yours.lhs not in names:
            yours = yours.rhs  # "alpha = log(3)" only names the answer
        if is_term(yours) != is_term(right):
            wanted = "an expression alone, with no = or <" if is_term(right) else "a condition, with a sign such as <"
            return "unmarked", f"Write {wanted}."
        if strangers := free(yours) - names:
            allowed = f"Write it with {_listed(names)}." if names else "It should be a number."
            return "unmarked", f"Your answer has {_listed(strangers)}. {allowed}"
        verdict = judge.verdict(build(Eq if is_term(right) else Equivalent, yours, right))
    except ValueError as error:
        return "unmarked", str(error)
    if verdict:
        return "correct", f"Your answer, read as {to_text(yours)}, is proved right."
    if verdict.counterexample is None:
        return "unmarked", f"The checker can neither prove nor refute {to_text(yours)}. Try a simpler form."
    return "wrong", _difference(yours, right, verdict.counterexample)


def _listed(names: frozenset[Basic]) -> str:
    return ", ".join(sorted(map(str, names)))


def _difference(yours: Basic, right: Basic, point: dict[Any, Basic]) -> str:
    where = ", ".join(f"{name} = {number}" for name, number in point.items())
    opening = f"At {where}, your" if point else "Your"
    if not is_term(right):
        actual, wanted = (evaluate(statement, point).status for statement in (yours, right))
        return f"{opening} condition {to_text(yours)} is {actual}, but it should be {wanted}."
    found = f"{opening} answer {to_text(yours)} is"
    if point:
        return f"{found} {value_text(yours, point)}, but it should be {value_text(right, point)}."
    # With no symbols, the right value would be the whole answer.
    for side, claim in {"small": below(yours, right), "large": below(right, yours)}.items():
        if evaluate(claim, point).holds:
            return f"{found} too {side}. (Give it exactly, not rounded.)"
    return f"{found} undefined."
