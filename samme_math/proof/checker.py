"""`check` and `minimizes`: a verdict on one claim."""

from dataclasses import replace
from typing import Any

from sympy import Eq, Ne, Or, S, Symbol

from .display import to_text
from .judge import Judge
from .kernel.terms import all_of, at_most, below, build, free, implies, substitute
from .reading import Dependence, NotCovered, read, statement, term
from .verdict import Verdict


def check(claim: Any, given: Any = ()) -> Verdict:
    """Prove a claim at every point that `given` allows, or find a point where it is false or undefined.

    The claim and each hypothesis may be text or a SymPy statement. Unreadable or ambiguous text, a Python bool, a claim
    past the size limit and hypotheses that contradict each other raise ValueError.

    >>> check("log((1 - err)/err) > 0", given="0 < err < 1/2").status
    'proved'
    >>> check("log((1 - err)/err) > 0", given="0 < err <= 1/2").counterexample
    {err: 1/2}
    """
    try:
        setting = read([claim], given)
    except NotCovered as obstacle:
        return Verdict("undecided", explanation=(str(obstacle),))
    goal, judge = statement(setting.lines[0]), Judge(setting.hypotheses)
    if claim is S.true or claim is S.false:
        reason = f"SymPy reduced the claim to {claim} before the checker saw it; give it as text"
        return Verdict("undecided", goal, judge.examined().hypotheses, explanation=(reason,))
    return judge.decided(goal, setting.source.originals)


def minimizes(objective: Any, variable: Any, at: Any, given: Any = (), unique: bool = False) -> Verdict:
    """Whether `at` lies in the variable's domain and no other value there gives less; if `unique`, nor as little.

    >>> minimizes("a*b + c/a", "a", at="sqrt(c/b)", given="a > 0 and b > 0 and c > 0").status
    'proved'
    """
    try:
        setting = read([objective, variable, at], given)
    except NotCovered as obstacle:
        return Verdict("undecided", explanation=(str(obstacle),))
    function, symbol, best = map(term, setting.lines)
    if isinstance(symbol, Symbol):
        # A choice of values, as in x in {a, b}, is a domain and no tie.
        moving = Dependence(symbol, tuple(one for one in setting.hypotheses if not isinstance(one, Or)))
        moving.refuse_ties(None)
        function, best, *hypotheses = map(moving.written_out, (function, best, *setting.hypotheses))
    if not isinstance(symbol, Symbol) or symbol not in free(function):
        raise ValueError(f"the variable must be one of the symbols of {to_text(function)}, not {to_text(symbol)}")
    if symbol in free(best):
        raise ValueError(f"the minimiser must not depend on {symbol} itself")
    least = substitute(function, {symbol: best})
    allowed = [substitute(one, {symbol: best}) for one in hypotheses if symbol in free(one)]
    alone = [implies(build(Ne, symbol, best), below(least, function))] if unique else []
    claim = all_of(*allowed, at_most(least, function), *alone)
    verdict = Judge(setting.hypotheses).decided(claim, setting.source.originals)
    return replace(verdict, wording=(build(Eq, symbol, best), " alone" * unique + " minimises ", function))
