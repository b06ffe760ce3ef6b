import os
import subprocess
import sys

import pytest
import sympy as sp

from samme_math.proof.display import to_text
from samme_math.proof.kernel import evaluate
from samme_math.proof.kernel.terms import IsInteger, free
from samme_math.proof.search.counterexamples.expansion import expand_at, small_sizes
from samme_math.proof.search.counterexamples.finder import QUICK, find_counterexample
from tests.proof.parsing import read


def statements(case):
    """A claim, then its hypotheses, parted by semicolons. K and n are integers."""
    trees = read(case.split(";"))
    whole = [IsInteger(name) for name in free(sp.Tuple(*trees)) if name.name in "Kn"]
    return [*trees, *sorted(whole, key=str)]


def found(case, **options):
    claim, *given = statements(case)
    refutation = find_counterexample(claim, given, **options)
    return refutation and {str(name): value for name, value in refutation.items()}


SIMPLEX = "w[i] > 0 for all i; sum(w[i], (i, 1, n)) = 1"


@pytest.mark.parametrize(
    ("case", "point"),
    [
        ("sqrt(x^2) = x", {"x": "-1"}),
        ("log((1-p)/p) + log(K-1) > 0; 0 < p <= (K-1)/K; K = 3", {"K": "3", "p": "2/3"}),
        ("2*a + 3/a > 2*sqrt(6); a > 0", {"a": "sqrt(6)/2"}),
        ("2*exp(-f) + 3*exp(f) > 2*sqrt(6)", {"f": "log(2/3)/2"}),
        ("x*log(x) > -1/exp(1); x > 0", {"x": "exp(-1)"}),
        ("1/(x - 355/113) != 0", {"x": "355/113"}),
        ("(x - 123/457)^2 > 10^-20", {"x": "123/457"}),
        ("x > 0; x^2 = 2", {"x": "-sqrt(2)"}),
        ("y = 0; x*y = 0", {"x": "0", "y": "1"}),
        ("K^2 - 79*K + 1560 != 0; K < 40", {"K": "39"}),
        ("x + 2*y < sqrt(5); x^2 + y^2 <= 1", {"x": "sqrt(5)/5", "y": "2*sqrt(5)/5"}),
        ("x*y^2*z^3 < 1/432; x + y + z = 1; x, y, z > 0", {"x": "1/6", "y": "1/3", "z": "1/2"}),
        (f"sum(w[i]^2, (i, 1, n)) > 1/n; {SIMPLEX}; n = 3", {"n": "3", "w[1]": "1/3", "w[2]": "1/3", "w[3]": "1/3"}),
        ("diff(abs(x - 5/7), x) <= 1", {"x": "5/7"}),
        ("log(x) < x for all x >= 0", {"x": "0"}),
    ],
)
def test_an_isolated_counterexample_is_found_exactly(case, point):
    assert found(case) == {name: sp.S(value) for name, value in point.items()}


@pytest.mark.parametrize(
    "case",
    [
        "max(w, 2^-52) = w; w > 0",
        "log((1 - p + 10^-15)/(p + 10^-15)) = log((1-p)/p); 0 < p < 1",
        "log(x) < 1000; x > 0",
        "1/(1 + exp(-x)) < 1 - 10^-100",
        "(1 + 1/n)^n < 2.71828; n >= 1",
        "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2.001*(p - q)^2; 0 < p < 1; 0 < q < 1",
        "p*exp(-f) + q*exp(f) > 2*sqrt(p*q); p > q > 0; p + q = 1",
        "a < 3; a = log((1-p)/p) + log(K-1); 1/3 < p < 1; K >= 2",
        "sum(1/i, (i, 1, n)) < 5; n >= 1",
        "product(1 - x[i], (i, 1, n)) >= 1 - sum(x[i], (i, 1, n)); x[i] >= 0 for all i; n >= 1",
        f"sum(w[i]*y[i], (i, 1, n)) = 1; y[i]^2 = 1 for all i; {SIMPLEX}; n >= 3",
        "sum(y[k], (k, 1, K)) = 1; y[c] = 1; y[k] = -1/(K-1) for all k != c; 1 <= c <= K; K >= 2",
        "diff(exp(x^2)*log(2 + x^2), x, 6) < 0",
        "P[y[i]] > 1/2; P[k] > 0 for all k",
    ],
)
def test_a_counterexample_is_in_the_domain_and_fails(case):
    claim, *given = statements(case)
    point = find_counterexample(claim, given)
    assert evaluate(claim, point).fails and all(evaluate(hypothesis, point).holds for hypothesis in given)


@pytest.mark.parametrize(
    "case",
    [
        "tanh(x) < 1",
        "exp(x) + 1 > 1",
        "log(1 - p + p*exp(h)) - p*h <= h^2/8; 0 < p < 1",
        "2*a + 3/a >= 2*sqrt(6); a > 0",
        "diff(x*abs(x), x) = 2*abs(x)",
        "w[1] < 100; w[i] > i for all i; w[i] < 5 for all i",
    ],
)
def test_what_only_looks_false_in_floating_point_is_not_refuted(case):
    assert found(case) is None


def test_a_hint_is_tried_rounded_and_completed():
    case = "(x - 6173/9871)^2 + (y - x - 1/8191)^2 + (z - 1)^2 > 0"
    x, y = sp.symbols("x y", real=True)
    hint = {x: sp.Rational(6173, 9871) + sp.Rational(1, 10**21), y: sp.Rational(6173, 9871) + sp.Rational(1, 8191)}
    assert found(case, work=QUICK) is None
    assert found(case, work=QUICK, hints=[hint])["x"] == sp.Rational(6173, 9871)


def test_a_point_against_falsehood_meets_the_hypotheses_or_finds_nothing():
    given = statements(f"{SIMPLEX}; n >= 4; w[1] > 2*w[2]; a = log(w[1]/w[2])")
    point = find_counterexample(sp.false, given)
    assert all(evaluate(hypothesis, point).holds for hypothesis in given)
    assert (
        find_counterexample(sp.false, []) == {}
        and find_counterexample(sp.false, statements("x > y; y > x"), work=QUICK) is None
    )


def test_expand_at_writes_out_sums_and_evaluates_nothing_else():
    claim, _ = statements("sum(w[i]/w[i], (i, 1, n)) > product(sum(j, (j, 1, i)), (i, 2, n))")
    expanded = expand_at(claim, {sp.Symbol("n", real=True): 2})
    assert to_text(expanded) == "w[1]/w[1] + w[2]/w[2] > 1 + 2"


def test_sizes_come_simplest_first_and_meet_their_hypotheses():
    claim, *given = statements("sum(w[i], (i, 1, n)) > w[k]; 1 <= k < n")
    sizes = [tuple(one.values()) for one in small_sizes([claim], given)]
    assert sizes[0] == (2, 1) and all(1 <= k < n for n, k in sizes)


def test_every_run_finds_the_same_point():
    case = f"sum(w[i]*x[i], (i, 1, n)) != a*b + log(7); {SIMPLEX}; n >= 2; a > b > 2"
    script = f"from {__name__} import found; print(found({case!r}))"
    runs = [
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    ]
    assert runs == [f"{found(case)}\n"] * 2 and found(case)
