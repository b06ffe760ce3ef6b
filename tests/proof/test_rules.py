"""Each rule gives its conclusion where it applies, and no false one where it is misused."""

import pytest
import sympy as sp

from samme_math.proof import ForAll, Lemma, Proof, RuleError, StepError, rules, shorthand
from samme_math.proof.kernel import logic
from samme_math.proof.search.prover import Prover

ROWS = ("i", 1, "n")
N = ["n is an integer", "n >= 1"]
EMPTY_ALLOWED = ["n is an integer", "n >= 0"]
K = [*N, "k is an integer", "1 <= k <= n"]

SOUND = {
    "termwise": (N, lambda: rules.termwise("exp(d[i]) >= 1 + 2*d[i]/2", ROWS)),
    "termwise, strictly": (N, lambda: rules.termwise("exp(d[i]) > 0", ROWS)),
    "split off": (K, lambda: rules.split_off("w[i]*[i != k] = w[i]", ROWS, "k")),
    "split off, strictly": ([*K, "n >= 2"], lambda: rules.split_off("exp(d[i]) > 0", ROWS, "k")),
    "factorwise": (N, lambda: rules.factorwise("w[i]^2 <= 1 + w[i]^2", ROWS)),
    "logarithm": (N, lambda: rules.log_of_product("product(1 + w[i]^2 for i in 1..n)")),
    "definedness": (N, lambda: rules.defined_termwise("sum(1/i for i in 1..n)")),
    "split range": (K, lambda: rules.split_range("sum(w[i] for i in 1..n)", "k")),
    "telescope": (N, lambda: rules.telescope("sum(1/(i*(i + 1)) for i in 1..n)", "-1/i")),
    "shift": (K, lambda: rules.reindex("sum(w[i] for i in 1..n)", "i + k")),
    "reverse": (N, lambda: rules.reindex("product(w[i] for i in 1..n)", "n + 1 - i")),
    "swap": (K, lambda: rules.swap("sum(sum(a[i, j] for j in 1..k) for i in 1..n)")),
    "induction": (N, lambda: rules.induction("sum(2*i - 1 for i in 1..m) = m^2", ("m", 0, "n"))),
    "differentiate": (["x > 0"], lambda: rules.differentiate("diff(x^x, x)")),
    "glue": (["x = 0"], lambda: rules.glue("diff(x*abs(x), x)", "-x^2", "x^2", 1)),
    "sign": (["x > 0"], lambda: rules.sign_of_derivative("t - tanh(t)", ("t", 0, "x"), ">")),
    "sign, up to a root": (["x > 0"], lambda: rules.sign_of_derivative("sqrt(t)", ("t", 0, "x"), ">")),
}

MISUSED = {
    "a relation that fails for some term": (N, lambda: rules.termwise("w[i]^2 >= w[i]", ROWS)),
    "a strict sum that may be empty": (EMPTY_ALLOWED, lambda: rules.termwise("exp(d[i]) > 0", ROWS)),
    "a range that may run backwards": (["n is an integer"], lambda: rules.termwise("exp(d[i]) >= 1 + d[i]", ROWS)),
    "a limit that is no integer": (["n >= 1"], lambda: rules.termwise("exp(d[i]) >= 0", ROWS)),
    "a hypothesis on a shorter range": ([*N, "w[i] > 0 for i in 2..n"], lambda: rules.termwise("w[i] > 0", ROWS)),
    "a hypothesis on one index": ([*N, "1 <= i <= n", "w[i] > 0"], lambda: rules.termwise("w[i] > 0", ROWS)),
    "an undefined constant in an empty sum": (["n = 0"], lambda: rules.termwise("w[i]/c = w[i]/c", ROWS)),
    "an index outside the range": ([*N, "k is an integer"], lambda: rules.split_off("w[i] = w[i]", ROWS, "k")),
    "one index split off twice": (K, lambda: rules.split_off("w[i]^2 >= 0", ROWS, "k", 1)),
    "no term left for a strict sum": (K, lambda: rules.split_off("exp(d[i]) > 0", ROWS, "k")),
    "an undefined term split off": (K, lambda: rules.split_off("1/(i - k)^2 >= 0", ROWS, "k")),
    "negative factors": (N, lambda: rules.factorwise("w[i] <= w[i] + 1", ROWS)),
    "a factor that may be zero": (N, lambda: rules.log_of_product("product(w[i]^2 for i in 1..n)")),
    "a pole in the range": (N, lambda: rules.defined_termwise("sum(1/(i - 3) for i in 1..n)")),
    "a shift that is no integer": (N, lambda: rules.reindex("sum(i for i in 1..n)", "i + 1/2")),
    "a cut past the end": (N, lambda: rules.split_range("sum(w[i] for i in 1..n)", "n + 1")),
    "the wrong running total": (N, lambda: rules.telescope("sum(i for i in 1..n)", "i^2/2")),
    "a false base case": (N, lambda: rules.induction("sum(2*i - 1 for i in 1..m) = m^2 + 1", ("m", 0, "n"))),
    "a false step": (N, lambda: rules.induction("m^2 <= m", ("m", 0, "n"))),
    "a kink": ([], lambda: rules.differentiate("diff(abs(x), x)")),
    "the end of a domain": (["x >= 0"], lambda: rules.differentiate("diff(sqrt(x), x)")),
    "slopes that differ": (["x = 0"], lambda: rules.glue("diff(abs(x), x)", "-x", "x", 1)),
    "pieces that aren't the function": (["x = 0"], lambda: rules.glue("diff(abs(x), x)", "x", "x", 1)),
    "a pole between the ends": ([], lambda: rules.sign_of_derivative("-1/t", ("t", -1, 1), ">")),
    "a jump at one end": ([], lambda: rules.sign_of_derivative("t - 5*[t >= 1]", ("t", 0, 1), ">")),
    "ends in the wrong order": (["x < 0"], lambda: rules.sign_of_derivative("t", ("t", 0, "x"), ">=")),
    "ends that may meet": (["x >= 0"], lambda: rules.sign_of_derivative("t", ("t", 0, "x"), ">")),
    "the wrong sign": (["x > 0"], lambda: rules.sign_of_derivative("t^2", ("t", -1, "x"), ">=")),
}


@pytest.mark.parametrize(("given", "rule"), SOUND.values(), ids=SOUND)
def test_a_rule_gives_its_conclusion(given, rule):
    proof, theorem = Proof(given), rule()
    step = proof.have(theorem.claim, by=theorem)
    assert set(step.theorem.given) <= set(proof.given)


@pytest.mark.parametrize(("given", "rule"), MISUSED.values(), ids=MISUSED)
def test_a_side_condition_catches_misuse(given, rule, monkeypatch):
    deep_search = Prover.search
    monkeypatch.setattr(Prover, "search", lambda self, scope, goal, _: deep_search(self, scope, goal, range(2)))
    # The claim is plainly true, so only the rule's side conditions can stand in its way.
    with pytest.raises(StepError, match="needs"):
        Proof(given).have("y = y", by=rule())


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: rules.termwise("w[i] != 0", ROWS),
        lambda: rules.termwise("w[i] > 0", ("i", 1, "i")),
        lambda: rules.termwise("w[i] > 0", ("i + 1", 1, "n")),
        lambda: rules.termwise("w[i] > 0", "i"),
        lambda: rules.split_off("w[i] >= 0", ROWS, "i"),
        lambda: rules.split_off("w[i] >= 0", ROWS),
        lambda: rules.swap("sum(sum(a[i, j] for j in 1..i) for i in 1..n)"),
        lambda: rules.reindex("sum(w[i] for i in 1..n)", "2*i"),
        lambda: rules.swap("sum(w[i] for i in 1..n)"),
        lambda: rules.log_of_product("sum(w[i] for i in 1..n)"),
        lambda: rules.sign_of_derivative("t", ("t", 0, 1), "!="),
        lambda: Proof("x > 0").fix("x"),
        lambda: Proof().fix("i", 1, "n").fix("n", 1, 5),
        lambda: Proof().have("x^2 >= 0", by="obvious"),
        lambda: Proof().define("x > 0", "x"),
    ],
)
def test_a_rule_refuses_what_it_does_not_apply_to(misuse):
    with pytest.raises(RuleError):
        misuse()


def test_substitution_carries_the_hypotheses_along():
    earlier = Proof("x > 0").have("x + 1/x >= 2")
    assert Proof().have("exp(t) + 1/exp(t) >= 2", by=earlier.where({"x": "exp(t)"})).number == 1
    with pytest.raises(StepError, match="needs t > 0"):
        Proof().have("y = y", by=earlier.where({"x": "t"}))
    with pytest.raises(StepError, match="needs"):
        Proof().have("y = y", by=Proof().have("x - x = 0").where({"x": "1/t"}))


def test_substitution_captures_no_index():
    earlier = Proof(N).have("sum(c for i in 1..n) = n*c")
    instance = earlier.where({"c": "i"}).theorem.claim
    assert instance.lhs.limits[0][0].name != "i"
    assert instance.lhs.function.name == "i"


def test_substitution_replaces_an_indexed_term_everywhere():
    earlier = Proof([*N, "w[i] > 0 for i in 1..n"]).have("sum(w[i] for i in 1..n) > 0")
    assert Proof(N).have("sum(i^2 for i in 1..n) > 0", by=earlier.where({"w[i]": "i^2"})).number == 1
    with pytest.raises(StepError, match="needs"):
        Proof(N).have("y = y", by=earlier.where({"w[i]": "i - 1"}))


def test_substitution_stays_out_of_derivatives():
    earlier = Proof().have("diff(x*y, x) = y")
    for values in ({"y": "x"}, {"x": "2"}, {"x": "y"}):
        with pytest.raises(ValueError, match="derivative"):
            earlier.where(values)


def test_a_supposition_does_not_outlive_its_steps():
    proof = Proof()
    step = proof.suppose("x > 1").have("x > 0")
    with pytest.raises(StepError, match="refuted"):
        proof.have("x > 0", by=step)
    assert proof.have("x <= 1 or x > 0", by=step).number == 2


def test_an_index_is_generalised_only_if_nothing_is_assumed_of_it():
    x = sp.Symbol("x", real=True)
    with pytest.raises(RuleError, match="mentions"):
        logic.generalization(logic.assume(x > 0), x, ForAll(x > 0, x))


def test_a_statement_about_every_index_says_nothing_outside_its_range():
    proof = Proof(N)
    step = proof.fix("i", 1, "n").have("i >= 1")
    with pytest.raises(StepError, match="needs"):
        proof.have("y = y", by=step.at(0))


def test_a_lemma_from_elsewhere_must_meet_its_hypotheses():
    lemma = Lemma("wishful", logic.assume(sp.Symbol("x", real=True) > 0))
    with pytest.raises(StepError):
        Proof().have("x > 0", by=lemma)


def test_a_cited_fact_is_shown_and_passed_on():
    proof = Proof()
    proof.have("x >= 0", "by the citation", by=proof.cite("x > 0", "a book"))
    assert proof.cites == ("a book",)
    assert "Taken on trust: a book" in proof.text()


def test_a_short_name_is_checked_as_its_long_term_and_shown_with_its_meaning():
    x = sp.Symbol("x", real=True)
    square = shorthand(sp.Function("q")(x), x**2)
    proof = Proof()
    proof.have(square(x + 1) >= 0, "a square")
    assert "q(x) = x^2" in proof.text()
    assert "q(1 + x) >= 0" in proof.text()
    with pytest.raises(StepError, match="x = -1"):
        proof.have(square(x + 1) > 0)
