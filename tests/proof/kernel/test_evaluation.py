from concurrent.futures import ThreadPoolExecutor

import flint
import pytest
import sympy as sp

from samme_math.proof.display import texts, to_text, value_text
from samme_math.proof.kernel import evaluate
from tests.proof.parsing import read


def outcome(text, **values):
    """A value is text, or a list of texts for the entries from 1 on."""
    (statement,) = read([text])
    point = {}
    for name in statement.atoms(sp.Symbol, sp.IndexedBase):
        value = values.get(name.name)
        if isinstance(name, sp.IndexedBase) and value is not None:
            point |= {name[at]: sp.S(entry) for at, entry in enumerate(value, 1)}
        elif isinstance(value, int | str):
            point[name] = sp.S(value)
    return evaluate(statement, point)


TIES = [
    ("log((1-p)/p) + log(K-1)", "0", {"p": "2/3", "K": 3}),
    ("K*(1-p)^(1/K)*(p/(K-1))^((K-1)/K)", "1", {"p": "25/26", "K": 26}),
    ("a*b + c/a", "2*sqrt(b*c)", {"a": "sqrt(3/2)", "b": 2, "c": 3}),
    ("2*exp(-f) + 3*exp(f)", "2*sqrt(6)", {"f": "log(2/3)/2"}),
    ("log(exp(a) + exp(b))", "a + log(1 + exp(b - a))", {"a": "1/3", "b": "sqrt(2)"}),
    ("tanh(a)", "2/(1 + exp(-2*a)) - 1", {"a": "1 + log(3)"}),
    ("atanh(tanh(a))", "a", {"a": "E"}),
    ("sqrt(a^2 + 2*a + 1)", "a + 1", {"a": "sqrt(2)"}),
    ("a*log(a)", "-1/exp(1)", {"a": "exp(-1)"}),
    ("a^b", "a*a^(b - 1)", {"a": "1 + E", "b": "pi"}),
    ("(a - 1/3)^2", "0", {"a": "log(2)/log(8)"}),
    ("a^2 - a", "1", {"a": "(1 + sqrt(5))/2"}),
    ("(-2)^a", "-8", {"a": "log(8)/log(2)"}),
]


@pytest.mark.parametrize(("left", "right", "values"), TIES)
def test_a_tie_is_seen_and_a_near_tie_is_not_taken_for_one(left, right, values):
    assert outcome(f"{left} = {right}", **values).status == "true"
    assert outcome(f"{left} > {right}", **values).status == "false"
    assert outcome(f"{left} < {right} + 10^-1000", **values).status == "true"
    assert outcome(f"{left} = {right} + exp(-10^4)", **values).status in ("false", "unknown")


@pytest.mark.parametrize(
    ("text", "x", "part", "needs"),
    [
        ("log(x) < 1", 0, "log(x)", "x > 0"),
        ("x/x = 1", 0, "1/x", "x != 0"),
        ("0*sqrt(x) = 0", -1, "sqrt(x)", "x >= 0"),
        ("x^(1/3) < 0", -8, "x^(1/3)", "x >= 0"),
        ("atanh(x) > 0", 1, "atanh(x)", "-1 < x < 1"),
        ("1/(x^2 - 2) > 0", "sqrt(2)", "1/(x^2 - 2)", "x^2 - 2 != 0"),
        ("sum(i, (i, 1, x)) = 0", -1, "sum(i, (i, 1, x))", "0 <= x"),
    ],
)
def test_an_undefined_term_is_named_with_the_condition_to_add(text, x, part, needs):
    found = outcome(text, x=x)
    assert found.status == "undefined"
    assert [to_text(found.part), to_text(found.needs)] == [to_text(one) for one in (*read([part]), *read([needs]))]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("x^x = 1", "true"),
        ("x^(x - 1) = 1", "undefined"),
        ("(x - 2)^(x + 3) = -8", "true"),
        ("x > 0 and 1/x > 0", "false"),
        ("1/x > 0 and x > 0", "false"),
        ("1/x > 0 and x = 0", "undefined"),
        ("1/x > 0 or x = 0", "true"),
        ("1/x > 0 or x > 0", "undefined"),
        ("x > 0 => 1/x > 0", "true"),
        ("1/x > 0 => x = 0", "undefined"),
        ("not 1/x > 0", "undefined"),
        ("x > 0 <=> 1/x > 0", "undefined"),
        ("x > 0 <=> x > 1", "true"),
        ("(1/x if x > 0 else 2) = 2", "true"),
        ("(2 if 1/x > 0 else 2) = 2", "undefined"),
        ("sum(1/x, (i, 1, x)) = 0", "true"),
        ("product(1/x, (i, 1, x)) = 1", "true"),
        ("sum(i, (i, 1, x + 1/2)) = 0", "undefined"),
        ("sum(x, (x, 1, x + 3)) = 6", "true"),
        ("diff(abs(x), x) = 0", "undefined"),
        ("diff(sign(x), x) = 0", "undefined"),
        ("diff(max(x, 0), x) >= 0", "undefined"),
        ("diff((1 if x = 0 else 0), x) = 0", "undefined"),
        ("diff(x*abs(x), x) = 0", "true"),
        ("diff(max(x, 0)^2, x) = 0", "true"),
        ("diff(log(1 + exp(x)), x, 2) = 1/4", "true"),
        ("diff(1/x, x) = 0", "undefined"),
        ("diff(x^(3/2), x) = 0", "unknown"),
        ("diff(sqrt(x), x) > 0", "undefined"),
        ("diff(1 + sqrt(x*(x - 1)), x) < 0", "undefined"),
        ("diff(x*sqrt(x), x) = 0", "unknown"),
        ("diff(sqrt(x)^2, x) = 1", "unknown"),
        ("diff(sqrt(x) - sqrt(x), x) = 0", "unknown"),
        ("diff(sqrt(x^4), x) = 0", "unknown"),
    ],
)
def test_the_meaning_at_zero(text, status):
    assert outcome(text, x=0).status == status


@pytest.mark.parametrize(
    ("text", "w", "status"),
    [
        ("w[i] > 0 for all i", [1, 2], "true"),
        ("w[i] > 1 for all i", [2, 1], "false"),
        ("w[i] <= w[i + 1] for all i", [1, 2], "true"),
        ("w[i] < w[i + 1] for all i", [1, 2], "false"),
        ("w[i] = 2 for all i > 1", [1, 2], "true"),
        ("w[i] = 2 for all i != 1", [1, 2], "false"),
        ("w[i] = 1 for all i < 100", [1], "true"),
        ("(w[i] = 1 and i < 100) for all i", [1], "false"),
        ("(i < j => w[i] <= w[j]) for all i, j", [1, 2, 3], "true"),
        ("(i < j => w[i] != w[j]) for all i, j", [1, 2, 3], "false"),
        ("w[i] > i - 100 for all i", [1, 2], "unknown"),
        ("w[2*i] > 0 for all i", [1, 2], "unknown"),
        ("x^2 >= 0 for all x", None, "unknown"),
    ],
)
def test_a_statement_about_every_index_is_never_true_by_sampling(text, w, status):
    assert outcome(text, w=w).status == status


def test_a_value_for_the_symbol_is_a_witness_against_a_statement_about_every_value():
    assert outcome("x^2 > 0 for all x", x=0).status == "false"
    assert outcome("log(x) < x for all x", x=0).status == "undefined"
    assert outcome("x^2 > 0 for all x", x=1).status == "unknown"


def test_the_failing_index_is_reported():
    found = outcome("sum(log(w[i]), (i, 1, 3)) < 0", w=[1, 0, 1])
    assert (found.status, list(found.indices.values())) == ("undefined", [2])


def test_a_point_outside_the_language_settles_nothing():
    x, w = sp.Symbol("x", real=True), sp.IndexedBase("w", real=True)
    assert evaluate(w[x] > 1, {x: sp.S.Half, w[1]: sp.S.Zero}).status == "unknown"
    assert {evaluate(x > 1, point).status for point in ({}, {x: sp.I}, {x: sp.Float(0.5)}, {x: sp.oo})} == {"unknown"}


def test_an_unknown_function_takes_a_lambda():
    x, plain = sp.Symbol("x", real=True), sp.Function("f")
    square = sp.Lambda(x, x**2)
    assert evaluate(sp.Eq(sp.Derivative(plain(2 * x), x), 24), {x: sp.S(3), plain: square}).status == "true"


@pytest.mark.parametrize(
    "text",
    [
        "x^x^x^x^x = 2",
        "exp(exp(exp(exp(x)))) = 2",
        "sum(1/i, (i, 1, x^x)) = 2",
        "sum(sum(sum(i*j*k, (k, 1, x^3)), (j, 1, x^3)), (i, 1, x^3)) = 2",
        "sum(abs(log(1 + exp(i)) - i - log(1 + exp(-i))), (i, 1, x^4)) = 2",
    ],
)
def test_too_much_work_gives_unknown(text):
    assert outcome(text, x=9).status == "unknown"


def test_huge_numbers_are_compared_without_being_written_out():
    assert outcome("x^(x^x) > 10^1000", x=9).status == "true"
    assert outcome("(-1)^(x^100) = -1", x=9).status == "true"


def test_sides_are_shown_with_digits_enough_to_differ():
    assert texts(*outcome("log(x) = 1/2", x=2).values) == ("0.693147…", "1/2")
    assert texts(*outcome("log(x + 10^-12) = log(x)", x=2).values) == ("0.69314718056045…", "0.69314718055995…")
    assert texts(*outcome("log(x^2) > 2*log(x) + 1/2 - log(x)/log(x^2)", x=2).values) == ("1.38629…", "1.38629…")
    x = sp.Symbol("x", real=True)
    assert [value_text(sp.log(x), {x: sp.S(at)}) for at in ("E", 0)] == ["1", "undefined"]


def test_threads_neither_disturb_each_other_nor_change_the_global_precision():
    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda tie: outcome(f"{tie[0]} < {tie[1]} + 10^-500", **tie[2]).status, TIES * 2)
    assert set(found) == {"true"} and flint.ctx.prec == before
