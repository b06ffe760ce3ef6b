"""Seeded random claims have one reading: shown and read again, by every way in, beside strangers, and renamed."""

import re
from contextlib import suppress
from random import Random

import pytest

from samme_math import Derivation, check
from samme_math.proof import Proof, StepError
from samme_math.proof.display import to_text
from samme_math.proof.reading import read
from samme_math.teaching import Formula
from tests.proof.random_claims import arbitrary, items, near_miss, seeds

STATEMENTS = """
w[i] > @; w_i <= v_i + @; w[k] >= w[i]; a[i, j] != @; x > @; i != k; sum(w_j for j in 1..n) = @; e^x > @; pi > x; P1 < @
sum(a_ij*@ for j in 1..n if j != k) > 0; diff(p*@, x) >= 0; w[c[i]] > 0; integers m < n; x, y > 0
y in (0, 1]; k in 1..n
"""
FORMS = """
#; #; #; # for i in 1..n; # for all i; # for i in 1..n, i != k; for i in 1..n: #; (#) for all i, j; # for i in 0..n if #
# -> #; (# <=> #) for i in 1..k; # and # for all i; #, # for i in 1..n; # or #; not (#); # for all real y; # for x > 0
every w[i] >= 0; p = x^2; 0 < e < 1; if # then # for i in 1..n; (# for j in 1..i) for i in 1..n
"""
STRANGERS = ["u > 0", "log(u) < 1", "beta[s] > 0 for s in 1..S", "sum(q[r] for r in 1..R) = 1", "U is an integer"]


def wordy(seed):
    """Claims that lean on quantifiers, subscripts and what goes without saying."""
    rng = Random(seed)

    def one():
        text = re.sub("#", lambda _: rng.choice(items(STATEMENTS)), rng.choice(items(FORMS)))
        return re.sub("@", lambda _: rng.choice(["0", "1", "x", "w[1]", "-1/2"]), text)

    return one(), [one() for _ in range(rng.randint(0, 2))]


def readable(family, count):
    found = []
    for seed in seeds(count):
        with suppress(ValueError):
            claim, given = family(seed)
            found.append((claim, given, read([claim], given)))
    assert len(found) > 0.3 * len(seeds(count))
    return found


def shown(setting):
    """1^(-1) is shown as 1/1, which reads as the number 1."""
    line, *hypotheses = (re.sub(r"(?<![\d^])1/1\b", "1", to_text(one)) for one in (*setting.lines, *setting.hypotheses))
    return line, sorted(hypotheses)


def status(attempt):
    try:
        return attempt().status
    except StepError as error:
        return error.verdict.status
    except ValueError:
        return "refused"


@pytest.mark.parametrize("family", [wordy, arbitrary, near_miss])
def test_the_shown_reading_reads_as_itself(family):
    for claim, given, setting in readable(family, 300):
        again = read([to_text(setting.lines[0])], "; ".join(map(to_text, setting.hypotheses)))
        assert shown(again) == shown(setting), (claim, given)
        assert shown(read(setting.lines, setting.hypotheses)) == shown(setting), (claim, given)


def test_a_printed_verdict_can_be_pasted_back():
    given = [f"0 < weight{n} - weight{n + 1} + 1 < 2 and n{n} is an integer" for n in range(9)]
    verdict = check("weight1 > 0", given)
    claim, hypotheses = re.match(r"claim:(.*)\ngiven:(.*)\nrefuted", verdict.text(), re.S).groups()
    assert "\n" in hypotheses and check(claim, hypotheses).text() == verdict.text()


@pytest.mark.parametrize("family", [wordy, arbitrary])
def test_a_later_line_reads_as_it_does_in_check(family):
    compared = 0
    for claim, given, setting in readable(family, 300):
        with suppress(ValueError):  # a step may be refused where `check` would have read the hypotheses otherwise
            earlier = read([], given)
            later = earlier.read(claim)
            if later.rival is None:
                compared += 1
                assert later.line == setting.lines[0], (claim, given)
                assert {*earlier.hypotheses, *later.needs} == set(setting.hypotheses), (claim, given)
    assert compared > 60


def test_no_way_in_proves_what_check_refutes_or_refutes_what_it_proves():
    agreed = 0
    for claim, given, _ in readable(wordy, 24):
        expected = status(lambda: check(claim, given))  # noqa: B023
        ways = [
            lambda: Proof(given).verdict(claim),  # noqa: B023
            lambda: Derivation(claim, given).iff("0 < 1").verdict,  # noqa: B023
        ]
        mark = Formula("", "", answer=claim, given=given).mark if expected != "refused" else None
        found = [*map(status, ways), mark and {"correct": "proved", "wrong": "refuted"}.get(mark("0 < 1").status)]
        assert not {"proved", "refuted"} <= {expected, *found}, (claim, given, expected, found)
        agreed += set(found) == {expected}
    assert agreed >= 6


@pytest.mark.parametrize("family", [wordy, near_miss])
def test_an_unrelated_hypothesis_changes_no_reading(family):
    for at, (claim, given, setting) in enumerate(readable(family, 200)):
        stranger = STRANGERS[at % len(STRANGERS)]
        wider = read([claim], [*given, stranger])
        assert wider.lines == setting.lines, (claim, given, stranger)
        assert set(wider.hypotheses) == {*setting.hypotheses, *read([], stranger).hypotheses}, (claim, given, stranger)


def renamed(text):
    names = {"x": "rho", "y": "E", "w": "alpha", "v": "Q", "n": "T", "p": "lambda"}
    return re.sub(r"\b[xywvnp](?![^\W_])", lambda match: names[match[0]], text)


def test_renaming_variables_or_adding_a_stranger_changes_no_verdict():
    for claim, given, _ in readable(wordy, 24):
        variants = [(claim, given), (renamed(claim), [*map(renamed, given)]), (claim, [STRANGERS[0], *given])]
        found = {status(lambda: check(*variant)) for variant in variants}  # noqa: B023
        assert len(found) == 1, (claim, given, found)
