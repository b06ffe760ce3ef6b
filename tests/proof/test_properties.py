"""Verdicts on seeded random claims, held against an independent evaluator.

CAMPAIGN=START:STOP runs each property on that range of seeds instead of a few, as in CAMPAIGN=0:5000.
"""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
import sympy as sp

from samme_math import check
from samme_math.proof.kernel import evaluate
from samme_math.proof.kernel.terms import build, minus
from samme_math.proof.reading import read as read_setting
from samme_math.proof.search.schedule import Search
from samme_math.proof.search.strategies import Strategist
from tests.proof import oracle
from tests.proof.parsing import read
from tests.proof.random_claims import arbitrary, lawful, near_miss, seeds

R = sp.Rational
NUMBERS = [
    *map(R, ["0", "0", "1", "1", "-1", "2", "-2", "1/2", "1/2", "-1/2", "1/3", "3", "3/2", "-5/7", "1/100"]),
    sp.sqrt(2),
    sp.log(2),
    sp.E,
]


def trees(claim, given):
    """None if the reader refuses, as it does a number divided by zero or too large."""
    with suppress(ValueError):
        return read([claim, *given])
    return None


def random_point(rng, statements):
    """Exact values for the symbols and entries of these statements."""
    point = {}
    for symbol in sorted(set().union(*(statement.atoms(sp.Symbol) for statement in statements)), key=str):
        whole = {"n": (0, 4), "k": (-3, 4), "i": (1, 1), "j": (1, 1)}.get(symbol.name)
        point[symbol] = R(rng.randint(*whole)) if whole else rng.choice(NUMBERS)
    for base in sorted(set().union(*(statement.atoms(sp.IndexedBase) for statement in statements)), key=str):
        numbers = rng.choice([NUMBERS, [R(1), R(1, 2), R(1, 4)], [rng.choice(NUMBERS)]])
        point |= {base[at]: rng.choice(numbers) for at in range(-4, 7)}
    return point


def verdicts_in_domain(statements, seed):
    """The oracle's word on the claim, at those of some random points that meet the hypotheses."""
    claim, *given = statements
    rng = Random(seed)
    for _ in range(20):
        point = random_point(rng, statements)
        with suppress(oracle.Unclear):
            numbers = oracle.from_exact(point)
            if all(oracle.truth(hypothesis, numbers) for hypothesis in given):
                yield oracle.truth(claim, numbers), point


def confirmed_status(claim, given, seed):
    """The checker's status, once the oracle has found nothing wrong with it."""
    if (statements := trees(claim, given)) is None:
        return "unreadable"
    case = f"seed {seed}: check({claim!r}, given={given})"
    try:
        verdict = check(claim, given=given)
    except ValueError as error:
        assert "never hold together" in str(error), case
        assert next(verdicts_in_domain(statements, seed), None) is None, case
        return "contradictory"
    if verdict.status == "proved":
        assert [point for holds, point in verdicts_in_domain(statements, seed) if not holds] == [], case
    if verdict.status == "refuted":
        with suppress(oracle.Unclear, KeyError):  # a missing entry is one that repeats another
            point = oracle.from_exact(verdict.counterexample)
            assert all(oracle.truth(hypothesis, point) for hypothesis in statements[1:]), case
            assert not oracle.truth(statements[0], point), case
            return "refuted"
        return "refuted beyond the oracle's range"
    return verdict.status


@pytest.mark.parametrize("family", [arbitrary, lawful, near_miss])
def test_evaluation_agrees_with_the_oracle(family):
    seen = Counter()
    for seed in seeds(120):
        claim, given = family(seed)
        statements, rng = trees(claim, given) or [], Random(seed)
        for point in (random_point(rng, statements[:1]) for _ in range(3) if statements):
            with suppress(oracle.Unclear):
                expected = oracle.truth(statements[0], oracle.from_exact(point))
                status = evaluate(statements[0], point).status
                seen[status] += 1
                assert status in ({True: "true", False: "false", None: "undefined"}[expected], "unknown"), (
                    claim,
                    point,
                )
    print(seen)
    assert seen["true"] > 0.1 * seen.total() and seen["unknown"] < 0.05 * seen.total()


def test_a_difference_too_small_for_any_ball_is_never_taken_for_a_tie():
    """Only here does the verdict rest on the exact algebra alone."""
    seen = Counter()
    for seed in seeds(300):
        statements = trees(*near_miss(seed))
        if statements and statements[0].is_Relational:
            point, (left, right) = random_point(Random(seed), statements[:1]), statements[0].args
            hidden = build(
                sp.Eq, build(sp.Add, sp.S.One, build(sp.Mul, sp.exp(-(10**4)), minus(left, right))), sp.S.One
            )
            with suppress(oracle.Unclear):
                are_equal = oracle.truth(build(sp.Eq, left, right), oracle.from_exact(point))
                seen[are_equal, evaluate(hidden, point).holds] += 1
    print(seen)
    assert seen[False, False] and seen[True, True] and not seen[False, True] and not seen[None, True]


def test_laws_are_never_refuted_and_mostly_proved():
    seen = Counter(confirmed_status(*lawful(seed), seed) for seed in seeds(30))
    print(seen)
    assert not any(status.startswith("refuted") for status in seen)
    assert seen["proved"] >= 0.7 * seen.total()


@pytest.mark.parametrize("family", [arbitrary, near_miss])
def test_verdicts_agree_with_the_oracle(family):
    seen = Counter(confirmed_status(*family(seed), seed) for seed in seeds(40))
    print(seen)
    assert seen["refuted"] >= 0.4 * seen.total() and seen["undecided"] <= 0.15 * seen.total()


def is_proved_without_a_search_for_counterexamples(claim, given):
    setting = read_setting([claim], given)
    return Search(setting.hypotheses, setting.hypotheses).proof(setting.lines[0], range(3), work=300_000) is not None


@pytest.mark.parametrize("family", [arbitrary, near_miss])
def test_the_prover_alone_proves_no_false_claim(family, monkeypatch):
    """`check` and the prover's search both look for a counterexample first, which would hide an unsound rule."""
    monkeypatch.setattr(Strategist, "looks_false", lambda *_: False)
    false = []
    for seed in seeds(40):
        statements = trees(*family(seed))
        if statements and not all(holds for holds, _ in verdicts_in_domain(statements, seed)):
            false.append(family(seed))
    print(len(false))
    assert false and [case for case in false if is_proved_without_a_search_for_counterexamples(*case)] == []
