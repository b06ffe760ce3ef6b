"""Each rule, applied to seeded random terms, gives a theorem to which no counterexample can be found."""

from contextlib import suppress
from random import Random

import pytest
from sympy import S

from samme_math.proof import rules
from samme_math.proof.search.counterexamples.finder import QUICK, find_counterexample
from tests.proof.random_claims import KINKS, SHAPES, seeds, term


def any_term(rng, leaves, more=""):
    return term(rng, rng.randint(1, 2), f"{SHAPES}; {KINKS}{more}", leaves)


def indexed(rng):
    return any_term(rng, "w[i]; w[i]; v[i]; w[k]; i; x; n; 1; 0; sum(w[j]*i, (j, 1, n))")


def in_x(rng):
    return any_term(rng, "x; x; x; y; 1; 0; (-1)", "; diff(@*x, x); diff(@*y, y); sum(w[i]*@, (i, 1, n))")


def relation(rng):
    return f"{indexed(rng)} {rng.choice(['=', '<', '<=', '>', '>='])} {rng.choice([indexed(rng), 'x', 'x*v[i] + 1'])}"


def span(rng):
    return "i", rng.choice(["1", "1", "0", "k"]), rng.choice(["n", "n", "n - 1", "k"])


def total(rng, kind, body=None, index="i"):
    return f"{kind}({body or indexed(rng)}, ({index}, {', '.join(span(rng)[1:])}))"


def substituted(rng):
    theorem = rules.termwise(relation(rng), span(rng))
    return rules.substitution(theorem, {rng.choice(["x", "w[i]", "w[j]", "n"]): rng.choice([indexed(rng), "i", "j"])})


def telescoped(rng):
    running = any_term(rng, "w[I]; I; x; 1").replace
    return rules.telescope(total(rng, "sum", f"{running('I', '(i + 1)')} - {running('I', 'i')}"), running("I", "i"))


USES = {
    "telescope": telescoped,
    "termwise": lambda rng: rules.termwise(relation(rng), span(rng)),
    "split_off": lambda rng: rules.split_off(relation(rng), span(rng), *rng.sample(["k", "1", "n"], rng.randint(1, 2))),
    "factorwise": lambda rng: rules.factorwise(relation(rng), span(rng)),
    "log_of_product": lambda rng: rules.log_of_product(total(rng, "product")),
    "split_range": lambda rng: rules.split_range(total(rng, rng.choice(["sum", "product"])), rng.choice("kix0")),
    "reindex": lambda rng: rules.reindex(
        total(rng, rng.choice(["sum", "product"])), rng.choice(["i + k", "n - i", "x + i"])
    ),
    "swap": lambda rng: rules.swap(total(rng, "sum", total(rng, "sum", f"v[m]*{indexed(rng)}", "m"))),
    "induction": lambda rng: rules.induction(relation(rng), span(rng)),
    "differentiate": lambda rng: rules.differentiate(f"diff({in_x(rng)}, x)"),
    "defined_termwise": lambda rng: rules.defined_termwise(total(rng, rng.choice(["sum", "product"]))),
    "substitution": substituted,
}


@pytest.mark.parametrize("rule", USES)
def test_a_rule_holds_wherever_its_side_conditions_do(rule):
    theorems = []
    for seed in seeds(10):
        with suppress(ValueError):
            theorems.append(USES[rule](Random(seed)))
    usable = [theorem for theorem in theorems if find_counterexample(S.false, theorem.given, work=QUICK) is not None]
    print(rule, len(usable))
    assert usable
    for theorem in usable:
        assert find_counterexample(theorem.claim, theorem.given, work=QUICK + 1) is None, theorem
