"""However a proof or a derivation is put together, it gets nothing for free, and reads a line as `check` does."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp

from samme_math import Derivation, check
from samme_math.proof import Lemma, Proof, RuleError, StepError, Verdict, shorthand
from samme_math.proof.rules import substitution, termwise

N = "n is a positive integer"
x, y = sp.symbols("x y", real=True)


@pytest.mark.parametrize(
    "pretender",
    [
        lambda: check("x^2 > x"),
        lambda: check(sp.sin(x) > 2),
        lambda: Verdict("proved", x**2 > x),
        lambda: Derivation("x^2").assume("x", relation=">").verdict,
        lambda: Derivation("x^2").assume("x", relation=">"),
        lambda: type("Theorem", (), {"claim": x**2 > x, "given": ()})(),
    ],
)
def test_what_is_no_theorem_cannot_be_used_as_one(pretender):
    for use in (lambda it: it, lambda it: Lemma("it", it), lambda it: substitution(it, {"x": "0"})):
        with pytest.raises(RuleError):
            Proof().have("0 > 0", by=use(pretender()))


def test_a_proved_verdict_can_be_used_with_its_hypotheses():
    lemma = substitution(check("x + 1/x >= 2", "x > 0"), {"x": "exp(t)"})
    assert Proof().have("exp(t) + 1/exp(t) >= 2", by=lemma).number == 1
    with pytest.raises(StepError, match="needs x > 0"):
        Proof().have("y = y", by=check("x^3 > 0", "x > 0"))


def test_a_subscript_is_an_index_in_a_rule_and_under_fix():
    with pytest.raises(StepError, match="refuted"):
        Proof(N).have("sum(x_i for i in 1..n) = n*x_i", by=termwise("x_i = x_i", ("i", 1, "n")))
    each = Proof(N).fix("i", 1, "n").have("x_i^2 >= 0")
    assert str(each.at(1).claim) == "x[1]**2 >= 0"
    with pytest.raises(ValueError, match=r"x\[i\]"):
        Proof([N, "x_i > 0"]).fix("i", 1, "n")


def test_a_name_means_in_a_step_what_the_hypotheses_made_it():
    for constant, claim in (("pi", "pi > 3"), ("e", "1/e < 1/2")):
        with pytest.raises(StepError, match="refuted"):
            Proof(f"{constant} > 0").have(claim)
        with pytest.raises(StepError, match="refuted"):
            Proof().suppose(sp.Symbol(constant) > 0).have(claim)
    with pytest.raises(StepError, match="refuted"):
        Derivation("f[1]", "f[k] >= f[j] for all j").ge("f[k]")


def test_a_step_takes_for_granted_what_check_does_and_says_so():
    proof = Proof("every w[i] > 0")
    assert "If i is an integer" in proof.have("w[i] > 0").text()
    assert proof.have("sum(w[i] for i in 1..n) >= 0").number == 2
    assert Proof("w[i] > 0").have("w[i]^3 > 0").number == 1
    assert Derivation("0", "w[i] > 0").lt("w[i]")


@pytest.mark.parametrize(
    ("given", "claim"), [("w[i] > 0", "w[i] + w[j] > 0"), (["w[t] > 0", N], "sum(w[t] for t in 1..n) > 0")]
)
def test_a_step_that_would_change_how_the_hypotheses_read_is_refused(given, claim):
    with pytest.raises(ValueError, match="for all integers"):
        Proof(given).have(claim)


def test_a_step_adds_no_hypothesis():
    proof = Proof()
    step = proof.have("x = sum(1 for i in 1..x)")
    with pytest.raises(StepError, match="refuted"):
        proof.have("x >= 0", by=step)
    assert "x is an integer" in proof.conclude(count=step).text().split("Step")[0]


@pytest.mark.parametrize(
    "chain",
    [
        lambda: Derivation("x").eq("sum(1 for i in 1..x)"),
        lambda: Derivation("x", within=Proof()).eq("sum(1 for i in 1..x)"),
        lambda: Derivation("y", "y = x").eq("sum(1 for i in 1..x)"),
        lambda: Derivation("x^2").ge("x + 0*w[x]"),
        lambda: Derivation("0").le("sum(1 for i in 1..x)").eq("x"),
        lambda: Derivation(x).eq(sp.Abs(sp.Symbol("x", positive=True), evaluate=False)),
        lambda: Derivation("x").assume("sum(1 for i in 1..x)"),
    ],
)
def test_a_line_adds_no_hypothesis(chain):
    with pytest.raises(StepError, match="adds no hypothesis"):
        chain()


def test_a_line_may_bring_a_new_index_and_rely_on_what_follows_from_the_hypotheses():
    assert Derivation("0").le("sum(w[i]^2 for i in 1..n)").le("sum(2*w[i]^2 for i in 1..n)")
    assert Derivation("n", "n = 3").eq("sum(1 for i in 1..n)")


@pytest.mark.parametrize("grant", ["define", "cite", "posit"])
def test_what_is_granted_under_a_supposition_stays_under_it(grant):
    proof = Proof()
    inner = proof.suppose("x > 0")
    lemma = getattr(inner, grant)("y = log(x)", "y")
    assert inner.have("exp(y) = x", by=lemma).number == 1
    with pytest.raises(StepError, match="refuted"):
        proof.have("x > 0", by=lemma)
    assert "x > 0 -> y = log(x)" in proof.text()


@pytest.mark.parametrize(
    ("given", "equations", "complaint"),
    [
        ([], ["y = log(x)"], "add x > 0"),
        ([], ["x = x + y"], "by itself"),
        ([], ["w[i] = w[i]*exp(alpha)"], "by itself"),
        ([], ["w[i] = w[i]*exp(alpha) for i in 1..3"], "by itself"),
        ([], ["a[i + 1] = a[i]^2 for all i"], "by itself"),
        ([], ["a = b", "b = 2*a"], "circular"),
        ([], ["a = b", "b = c", "c = 2*a"], "circular"),
        ([], ["a = 1", "a = 2"], "already"),
        ([N], ["w[i] = a for i in 1..n", "w[j] = b for j in 1..n"], "already"),
        ([N], ["w[i] = a for i in 1..n", "w[1] = b"], "already"),
        ([], ["w[a] = 1", "w[b] = 2"], "already"),
        (["x > 0"], ["x = y"], "already"),
        (["every w[i] > 0"], ["w[1] = y"], "already"),
        ([], ["y = w[i] for i in 1..2"], "each index"),
        ([], ["y = w[i]"], "each index"),
        ([], ["w[i + j] = i for i in 1..2, j in 1..2"], "each index"),
        ([], ["2*x = y"], "on its left"),
        ([], ["x > 0"], "on its left"),
    ],
)
def test_a_definition_says_nothing_of_anything_else(given, equations, complaint):
    proof = Proof(given)
    for equation in equations[:-1]:
        proof.define(equation, "it")
    with pytest.raises(ValueError, match=complaint):
        proof.define(equations[-1], "it")
    assert len(proof.hypotheses) == len(proof.given) + len(equations) - 1


def test_an_array_may_be_defined_by_a_recurrence_and_under_fix():
    proof = Proof([N, "L[0] = 1"])
    step = proof.define("L[m] = z*L[m - 1] for m in 1..n", "the step")
    assert proof.have("L[1] = z", by=step.at(1)).number == 1
    row = proof.fix("i", 1, "n")
    assert row.have("v[i] >= 0", by=row.define("v[i] = w[i]^2", "v")).number == 2
    proof.define("v[0] = -1", "the entry before")
    with pytest.raises(RuleError, match="each index"):
        row.define("y = w[i]", "y")


def test_a_derivative_sees_through_a_definition_or_a_supposition_but_not_in_hindsight():
    proof = Proof()
    assert proof.suppose("q = z^2").have("diff(q, z) = 2*z").number == 1
    assert proof.have("diff(p, z) = p*(1 - p)", by=proof.define("p = sigmoid(z)", "p")).number == 2
    proof.have("diff(r, z) = 0")
    with pytest.raises(ValueError, match="state it first"):
        proof.define("r = z^2", "r")


def test_a_short_name_cannot_take_a_name_in_use_or_hide_an_index():
    square, cube = (shorthand(x, y**power)() for power in (2, 3))
    with pytest.raises(ValueError, match="in use"):
        Proof("x < 0").have(sp.Ge(square, 0, evaluate=False))
    proof = Proof()
    proof.have(sp.Ge(square, 0, evaluate=False))
    for claim in ("x^2 >= 0", sp.Eq(cube, y**3, evaluate=False)):
        with pytest.raises(ValueError, match="short name"):
            proof.have(claim)
    with pytest.raises(ValueError, match="hides"):
        Proof().have(sp.Sum(square, (y, 1, 2)) > 4)


def test_threads_can_share_a_proof():
    proof = Proof(["x > 0", "y > 0"])
    claims = [f"(x + {n}*y)^2 >= {4 * n}*x*y and log(x + {n}) < x + {n}" for n in range(1, 25)]
    with ThreadPoolExecutor(4) as threads:
        assert sorted(step.number for step in threads.map(proof.have, claims)) == list(range(1, 25))


def test_a_definition_cannot_reach_itself_through_an_inner_index():
    with pytest.raises(RuleError, match="defined by itself"):
        Proof().define("L[m] = sum(L[m - 1] for m in 2..2) + 1 for m in 1..3", "L")


def test_a_definition_cannot_take_a_name_that_steps_use_otherwise():
    proof = Proof()
    inner = proof.fix("i", 1, 5)
    with pytest.raises(RuleError, match="no longer arbitrary"):
        inner.have("1 = 2", by=proof.define("i = 7", "i"))
    proof.have("pi > 3")
    with pytest.raises(ValueError, match="pi is ambiguous"):
        proof.define("pi = 3", "pi")


def test_the_limits_of_a_later_hypothesis_are_integers_and_shown_as_such():
    proof = Proof("n >= 1")
    total = proof.define("S = sum(w[i]^2 for i in 1..n)", "S")
    proof.have("S >= 0", by=total)
    assert "n is an integer" in str(proof)
    Proof().define("L[m] = z*L[m - 1] for m in 1..M", "L")
    Proof().fix("i", 1, "n").define("r[i] = y[i] - a", "r")
    proof = Proof()
    assert proof.verdict("n >= 1", by=proof.posit("n > 0 and w[n] > 0", "h"))


@pytest.mark.parametrize("index", [sp.Idx("i", (1, 3)), sp.Symbol("i", integer=True, positive=True)])
def test_a_later_hypothesis_keeps_what_its_index_assumes(index):
    proof = Proof()
    positive = proof.posit(sp.IndexedBase("w")[index] > 0, "h")
    assert proof.verdict("w[1] > 0", by=positive)
    assert not proof.verdict("w[0] > 0", by=positive)


def test_a_fixed_symbol_keeps_its_assumptions():
    assert Proof().fix(sp.Symbol("n", integer=True)).verdict("n^2 >= n")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: Proof("0 < x < 1").verdict("w[x] = 5"),
        lambda: Proof("0 < x < 1").fix("i", 1, "x"),
        lambda: Proof("0 < x < 1").define("S = w[x]", "S"),
        lambda: Proof("x < 0").verdict(sp.Eq(sp.Symbol("x", positive=True), 5)),
        lambda: Derivation("1").eq("2 + sum(1 for i in 1..n) + sum(1 for i in 5..-n)"),
    ],
)
def test_what_a_line_takes_for_granted_must_be_possible(attempt):
    with pytest.raises(ValueError, match="contradict"):
        attempt()


def test_a_derivative_in_a_chain_does_not_ignore_the_line_before():
    with pytest.raises(ValueError, match="would change what"):
        Derivation("y = x^2").implies("diff(y, x) = 0")


def test_a_short_name_clashes_with_every_spelling_of_a_name_in_use():
    with pytest.raises(ValueError, match="in use"):
        Proof("epsilon < 0").have(shorthand(sp.Symbol("ε"), x**2 + 1)() > 0)
    with pytest.raises(ValueError, match="in use"):
        Proof().fix("A", -3, -1).have(shorthand(sp.Symbol("A"), x**2 + 1)() > 0)
