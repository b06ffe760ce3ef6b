import numpy as np
import pytest
import sympy as sp

from samme_math.teaching import Code, Formula

STEP = Formula("Step", "What is α?", answer="log((1-err)/err) + log(K-1)", given=["0 < err < 1", "K >= 2"])
POSITIVE = Formula("Sign", "When is α > 0?", answer="err < (K-1)/K", given=["0 < err < 1", "K >= 2"])
err, K = sp.symbols("err K")


def normalize(w):
    return w / w.sum()


NORMALIZE = Code("Rescale", "Rescale w.", answer=normalize, cases=[(np.ones(2),), (np.array([1.0, 3.0]),)])


@pytest.mark.parametrize(
    "attempt", ["alpha = log((K-1)*(1-err)/err)", "ln(1−ε) − ln(ε) + ln(K−1)", sp.log((K - 1) * (1 / err - 1))], ids=str
)
def test_an_equivalent_formula_passes(attempt):
    assert STEP.mark(attempt)


@pytest.mark.parametrize("attempt", ["1 - err > 1/K", "K*err < K - 1", err < 1 - 1 / K], ids=str)
def test_an_equivalent_condition_passes(attempt):
    assert POSITIVE.mark(attempt)


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (STEP, "log((1-err)/err)"),
        (STEP, "log((1-err)/err) + log(K-1) + 10^-12"),
        (STEP, "log((1-err)/err) + log(K-1)*(K-3)/(K-3)"),
        (POSITIVE, "err <= (K-1)/K"),
    ],
)
def test_a_wrong_answer_gets_a_counterexample(exercise, attempt):
    mark = exercise.mark(attempt)
    assert mark.status == "wrong" and not mark
    assert "K = " in mark.comment and "err = " in mark.comment


def test_a_name_may_be_spelled_in_any_of_its_ways():
    ratio = Formula("Odds", "What are the odds?", answer="P1/P2", given="P2 > 0")
    assert ratio.mark("P_1/P_2") and ratio.mark("P₁/P₂")


def test_a_mark_does_not_give_the_formula_away():
    assert "log" not in STEP.mark("err").comment


@pytest.mark.parametrize(
    ("attempt", "advice"),
    [("log(x)", "Write it with K, err"), ("K = 1", "expression alone"), ("log(", "cannot read"), ([1], "text")],
)
def test_what_cannot_be_marked_gets_advice(attempt, advice):
    mark = STEP.mark(attempt)
    assert mark.status == "unmarked" and advice in mark.comment


@pytest.mark.parametrize("blank", ["...", "", " … ", ..., None])
def test_a_blank_is_unanswered(blank):
    assert STEP.mark(blank).status == "unanswered"


@pytest.mark.parametrize(
    ("attempt", "status"),
    [
        (lambda w: [x / sum(w) for x in w], "correct"),
        (lambda w: ..., "unanswered"),
        (lambda w: None, "wrong"),
        (lambda w: 0.5, "wrong"),
        (lambda w: w / len(w), "wrong"),
        (lambda w: w * np.nan, "wrong"),
        (lambda w: w[5], "wrong"),
        (np.ones(2), "unmarked"),
    ],
)
def test_code_is_marked_by_running_it(attempt, status):
    assert NORMALIZE.mark(attempt).status == status


def test_code_that_changes_its_arguments_does_not_spoil_the_cases():
    NORMALIZE.mark(lambda w: w.fill(0))
    assert NORMALIZE.cases[0][0].tolist() == [1, 1]


def test_the_solution_is_only_under_its_fold():
    before, _, after = NORMALIZE._repr_markdown_().partition("<summary>Solution")
    assert "w.sum()" in after and "w.sum()" not in before + repr(NORMALIZE)


@pytest.mark.parametrize(("attempt", "said"), [("1.0986", "too small"), (2, "too large"), ("log(0)", "undefined")])
def test_a_wrong_number_is_not_told_the_right_one(attempt, said):
    mark = Formula("Nine to one", "Which score?", answer="log(3)").mark(attempt)
    assert mark.status == "wrong" and said in mark.comment and "1.09861" not in mark.comment


def test_an_answer_adds_no_hypothesis():
    assert Formula("", "", answer="x").mark("sum(1 for i in 1..x)").status == "wrong"
    assert Formula("", "", answer="n", given="n is a positive integer").mark("sum(1 for i in 1..n)")
