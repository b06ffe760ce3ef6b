"""Every step of every result is altered so that it is false, and offered to the prover in its place."""

import pytest
import sympy as sp
from sympy import Rational

from samme_math import results
from samme_math.proof.kernel.terms import build
from samme_math.proof.search import schedule

WORK = 700_000  # enough for every true step, as the test shows; a false one spends it all


def falsified(claim):
    """The claim's opposite, changed as little as its form allows."""
    if isinstance(claim, sp.Eq):
        return build(sp.Eq, claim.lhs, build(sp.Add, claim.rhs, Rational(1, 1000)))
    if isinstance(claim, sp.Equivalent):
        return build(sp.Equivalent, claim._args[0], build(sp.Not, claim._args[1]))
    return claim.negated if isinstance(claim, sp.Rel) else build(sp.Not, claim)


def is_in_a_proof_by_contradiction(step, steps):
    denials = {frame.negated for frame in step.place.frames if isinstance(frame, sp.Rel)}
    return any(other.claim in denials and not other.place.frames for other in steps)


@pytest.mark.parametrize("name", results)
def test_every_step_is_rejected_once_it_is_made_false(name, monkeypatch):
    proof = results[name].proof
    # With no counterexamples to hide behind, the prover itself must refuse.
    monkeypatch.setattr(schedule.Search, "counterexample", lambda *_, **__: None)
    monkeypatch.setattr(schedule, "_SHORT_LOOK", WORK)
    monkeypatch.setattr(schedule, "_LONG_LOOK", 0)
    assert proof.steps
    for step in proof.steps:
        assert step.restated(step.claim), step.reason
        if is_in_a_proof_by_contradiction(step, proof.steps):
            # Under an impossible supposition nothing is false, so the whole implication is denied.
            assert not proof.verdict(falsified(step.closed().claim), [step]), step.reason
        else:
            assert not step.restated(falsified(step.claim)), step.reason
