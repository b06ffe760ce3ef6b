"""The checker always returns, and its verdict depends on nothing but the claim."""

import itertools
import subprocess
import sys
import threading
import time
from pathlib import Path

import flint
import pytest

from samme_math import check
from samme_math.proof.kernel import solver

NEEDS_EVERYTHING = [("exp(x) > 2.718*x", "x > 0"), ("log(x) < 0.6932", "0 < x <= 2"), ("x*log(x) > -1/e", "x > 0")]


def nested(opening, core, closing, times):
    return opening * times + core + closing * times


def products(factor, last):
    return "product(" * 7 + factor + "".join(f" for {index} in 1..{last})" for index in "ijklmpq")


@pytest.mark.parametrize(
    ("claim", "given", "wrong"),
    [
        ("sum(2^2^i for i in 1..40) > x", [], "proved"),
        (products("x", "n") + " > 0", ["x > 0"], "refuted"),
        (products("1 + x^2", 9) + " > 0", [], "refuted"),
        (nested("abs(", "x", " - y)", 25) + " <= abs(x) + 25*abs(y)", [], "refuted"),
        ("diff(" + nested("abs(", "x", " - 1)", 25) + ", x) <= 1", [], "proved"),
        ("max(" + ", ".join(f"x{n}" for n in range(200)) + ") >= x0", [], "refuted"),
        ("(1 + x)^60 >= 1 + 60*x", ["x > -1"], "refuted"),
        ("x > 2", ["x >= y^40 + 1", "y >= z^40 + 1", "z >= w^40 + 1", "w > 2"], "refuted"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_claim_that_explodes_gets_a_verdict(claim, given, wrong):
    verdict = check(claim, given)
    assert verdict.status != wrong and "the search failed" not in verdict.reason


def test_a_constant_with_no_real_value_is_undefined():
    assert "sqrt(-2) has no value" in check("exp(sqrt(-2)) > 0").reason


def test_the_wall_clock_and_arbs_precision_change_no_verdict(monkeypatch):
    before = [str(check(*case)) for case in NEEDS_EVERYTHING]
    assert [check(*case).status for case in NEEDS_EVERYTHING] == ["proved", "proved", "refuted"]
    for clock in ("time", "monotonic", "perf_counter"):
        monkeypatch.setattr(time, clock, itertools.count(step=3600.0).__next__)
    monkeypatch.setattr(flint.ctx, "prec", 10)
    assert [str(check(*case)) for case in NEEDS_EVERYTHING] == before
    assert flint.ctx.prec == 10


def test_a_question_that_z3_never_answers_is_left_behind(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(solver, "_answer", lambda *_: released.wait())
    monkeypatch.setattr(solver, "_MAX_SECONDS", 0)
    assert check("x^2 + y^2 >= x*y").status == "undecided"
    released.set()


def test_no_thread_is_needed(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert check("x^2 + y^2 >= x*y")


def test_the_installed_z3_survives_its_limits_of_work():
    subprocess.run([sys.executable, Path(__file__).parents[2] / "benchmarks" / "z3_limits.py"], check=True)
