"""The rules of logic, which join theorems."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from sympy import And, Basic, Eq, Equivalent, Expr, Ge, Gt, Implies, Indexed, Lambda, Le, Lt, S, Symbol
from sympy.core.function import AppliedUndef

from . import terms
from .terms import ForAll, IsInteger, any_of, body_at, build, domain, free, implies, is_defined, parts, substitute
from .theorem import Theorem, certify, require

_CHAINS = ((Eq,), (Eq, Le), (Eq, Ge), (Eq, Le, Lt), (Eq, Ge, Gt), (Equivalent,), (Equivalent, Implies))


def _without(theorem: Theorem, *dropped: Basic) -> list[Basic]:
    gone = set(dropped)
    return [hypothesis for hypothesis in theorem.given if hypothesis not in gone]


def assume(statement: Basic) -> Theorem:
    return certify([statement], statement)


def cut(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Trade the hypotheses that `proofs` prove for the hypotheses of those proofs."""
    kept = _without(theorem, *(proof.claim for proof in proofs))
    return certify([*(needed for proof in proofs for needed in proof.given), *kept], theorem.claim, theorem, *proofs)


def absurdity(claim: Basic) -> Theorem:
    return certify([S.false], claim)


def conjunction(claim: Basic) -> Theorem:
    require(isinstance(claim, And), "not a conjunction")
    return certify(parts(claim), claim)


def conjuncts(theorem: Theorem) -> list[Theorem]:
    require(isinstance(theorem.claim, And), "not a conjunction")
    return [certify(theorem.given, part, theorem) for part in parts(theorem.claim)]


def overall(kinds: Sequence[type]) -> type:
    """The relation that a chain of these relations gives between its ends."""
    fitting = [allowed for allowed in _CHAINS if set(kinds) <= set(allowed)]
    require(bool(fitting), "a chain that changes direction says nothing about its ends; start a new derivation here")
    return fitting[0][-1]


def chain(*links: Basic) -> Theorem:
    """Relations that each start where the one before ends give a relation between the ends."""
    sides = [parts(link) for link in links]
    require(all(len(pair) == 2 for pair in sides), "a link has two sides")
    require(all(before[1] == after[0] for before, after in pairwise(sides)), "the links do not meet")
    return certify(links, build(overall([type(link) for link in links]), sides[0][0], sides[-1][1]))


def equivalence(claim: Basic) -> Theorem:
    require(isinstance(claim, Equivalent), "not an equivalence")
    return certify(map(implies, parts(claim), parts(claim)[1:] + parts(claim)[:1]), claim)


def implication(condition: Basic, theorem: Theorem) -> Theorem:
    """Move a hypothesis into the claim."""
    return certify([*_without(theorem, condition), is_defined(condition)], implies(condition, theorem.claim), theorem)


def consequence(theorem: Theorem) -> Theorem:
    """Move the condition of an implication into the hypotheses."""
    require(isinstance(theorem.claim, Implies), "not an implication")
    return certify([*theorem.given, theorem.claim.args[0]], theorem.claim.args[1], theorem)


def cases(*branches: tuple[Basic, Theorem]) -> Theorem:
    """One claim, proved under each of several conditions, holds wherever one of them does."""
    conditions, theorems = zip(*branches, strict=True)
    require(len({theorem.claim for theorem in theorems}) == 1, "the cases prove different claims")
    kept = [hypothesis for condition, theorem in branches for hypothesis in _without(theorem, condition)]
    return certify([*kept, any_of(*conditions)], theorems[0].claim, *theorems)


def instance(theorem: Theorem, value: Expr) -> Theorem:
    """What holds for every index holds for this one."""
    require(isinstance(theorem.claim, ForAll), "not a statement about every index")
    conditions = domain(theorem.claim.args[1], value) or [is_defined(value)]
    return certify([*theorem.given, *conditions], body_at(theorem.claim, value), theorem)


def decidability(claim: Basic) -> Theorem:
    """A statement about every index is true or false if it is so at each index."""
    require(isinstance(claim, ForAll), "not a statement about every index")
    return certify([ForAll(is_defined(claim.body), claim.args[1])], is_defined(claim))


def generalization(theorem: Theorem, arbitrary: Symbol, claim: Basic) -> Theorem:
    """What holds for an index of which nothing else is known holds for every index."""
    require(isinstance(claim, ForAll) and isinstance(arbitrary, Symbol), "not a statement about every index")
    require(theorem.claim == body_at(claim, arbitrary), "the theorem proves something else")
    kept = _without(theorem, *domain(claim.args[1], arbitrary))
    require(all(arbitrary not in free(other) for other in [*kept, claim]), f"a hypothesis mentions {arbitrary}")
    return certify([*kept, *map(IsInteger, claim.bounds)], claim, theorem)


def substitution(theorem: Theorem, values: Mapping[Basic, Expr]) -> Theorem:
    """Put terms for a theorem's symbols. w[i] and phi(t) may be replaced by terms in i and in t."""
    names: dict[Basic, Basic] = {}
    functions: dict[type, Lambda] = {}
    conditions = []
    for old, new in values.items():
        require(isinstance(old, Symbol | Indexed | AppliedUndef), "only a name or an indexed term can be replaced")
        variables = parts(old)
        require(len({x for x in variables if x.is_Symbol}) == len(variables), "the indices must be different symbols")
        conditions.append(terms.for_every(is_defined(new), variables))
        if isinstance(old, AppliedUndef):
            require(free(new) <= set(variables), "what replaces a function may depend only on its arguments")
            said = (node for one in (theorem.claim, *theorem.given) for node in terms.walk(one))
            is_free = "'" not in old.name and not any(_is_about_slope(node, old.name) for node in said)
            require(is_free, "a function can't be replaced where its primes or its being differentiable come up")
            functions[old.func] = Lambda(variables, new)
        else:
            name = terms.name_of(old)
            require(any(name in free(one) for one in (theorem.claim, *theorem.given)), f"the theorem has no {name}")
            names[name] = Lambda(variables, new) if variables else new
    claim, *given = (substitute(_with_functions(one, functions), names) for one in (theorem.claim, *theorem.given))
    return certify([*conditions, *given], claim, theorem)


def _is_about_slope(node: Basic, name: str) -> bool:
    if isinstance(node, terms.IsDifferentiable):
        return terms.primes_of(node.args[0].name)[0] == name
    return isinstance(node, AppliedUndef) and node.name.startswith(f"{name}'")


def _with_functions(node: Basic, functions: Mapping[type, Lambda]) -> Basic:
    if not functions or not node.args:
        return node
    args = [_with_functions(part, functions) for part in parts(node)]
    if node.func not in functions:
        return terms.rebuilt(node, args)
    return substitute(functions[node.func].expr, dict(zip(functions[node.func].variables, args, strict=True)))
