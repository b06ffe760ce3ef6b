"""Seeded random claims, as text: arbitrary ones, laws with random terms put in, and those laws slightly spoiled."""

import os
import re
from random import Random

# A, B and C stand for any terms, P and Q for positive ones, I and J for integers, F and G for terms in an index i.
# Each law holds wherever its terms are defined.
LAWS = """
(A + B)^2 = A^2 + 2*A*B + B^2; A^2 + B^2 >= 2*A*B; A/P + B/Q = (A*Q + B*P)/(P*Q); P + 1/P >= 2
sqrt(A^2) = abs(A); sqrt(P*Q) = sqrt(P)*sqrt(Q); sqrt(P*Q) <= (P + Q)/2; (P^A)^B = P^(A*B); P^A*P^B = P^(A + B)
(P*Q)^A = P^A*Q^A; (-P)^(2*I) = P^(2*I); (-1)^I*(-1)^J = (-1)^(I + J); (-P)^(2*I + 1) < 0; 0^P = 0; A^0 = 1
abs(A)^P >= 0; (-P)^I = (-1)^I*P^I; (A^2)^P = abs(A)^(2*P); (-1)^(I*(I + 1)) = 1; A^(I^2 + 1) = A*A^(I^2)
log(P*Q) = log(P) + log(Q); log(P^A) = A*log(P); log(exp(A)) = A; exp(log(P)) = P; log(P) <= P - 1; exp(A) >= 1 + A
exp(A + B) = exp(A)*exp(B); exp(A/2)^2 = exp(A); log(exp(A) + exp(B)) > max(A, B); P*log(P) >= P - 1
tanh(A) = 2/(1 + exp(-2*A)) - 1; atanh(tanh(A)) = A; cosh(A)^2 - sinh(A)^2 = 1; abs(tanh(A)) < 1; cosh(A) >= 1
abs(A + B) <= abs(A) + abs(B); abs(A) = sign(A)*A; max(A, B) + min(A, B) = A + B; 2*max(A, B) = A + B + abs(A - B)
(A if A > B else B) = max(A, B); (log(A) if A > 0 else 0) <= abs(A); (1/A if A != 0 else 0)*A <= 1
[A > B] + [A <= B] = 1
A < B <=> exp(A) < exp(B); P < Q <=> log(P) < log(Q); A > 0 => A/A = 1; A <= 0 or log(A) < A; P < Q <=> 1/P > 1/Q
I < J => I + 1 <= J; I^2 >= I; A = B => abs(A) = abs(B); A*B = 0 <=> (A = 0 or B = 0); (P > 1 and A < B) => P^A < P^B
sum(F + G, (i, 1, n)) = sum(F, (i, 1, n)) + sum(G, (i, 1, n)); sum(A*F, (i, 1, n)) = A*sum(F, (i, 1, n))
sum(F^2, (i, 1, n)) >= 0; sum(A, (i, 1, n)) = n*A; abs(sum(F, (i, 1, n))) <= sum(abs(F), (i, 1, n))
sum(exp(F), (i, 0, n)) > 0; product(exp(F), (i, 1, n)) = exp(sum(F, (i, 1, n))); product(P, (i, 1, n)) = P^n
sum(i, (i, 1, n)) = n*(n + 1)/2; sum(w[i + 1] - w[i], (i, 1, n)) = w[n + 1] - w[1]; product(F^2, (i, 1, n)) >= 0
sum(F, (i, 1, n + 1)) = sum(F, (i, 1, n)) + sum(F, (i, n + 1, n + 1)); sum(F*G, (i, 1, n))^2 <= sum(F^2, (i, 1, n))*sum(G^2, (i, 1, n))
sum(w[i]*[i = 1], (i, 0, n + 1)) = w[1]; sum(sum(w[i]*v[j], (j, 1, n)), (i, 1, n)) = sum(w[i], (i, 1, n))*sum(v[i], (i, 1, n))
product(F*G, (i, 1, n)) = product(F, (i, 1, n))*product(G, (i, 1, n)); (1 - A)*sum(A^i, (i, 0, n)) = 1 - A^(n + 1)
sum(w[i], (i, 0, n)) = sum(w[i - 1], (i, 1, n + 1)); sum(w[i]^2, (i, 0, n)) >= w[n]^2; sum(max(F, G), (i, 1, n)) >= sum(F, (i, 1, n))
diff(A*B, x) = diff(A, x)*B + A*diff(B, x); diff(exp(A), x) = exp(A)*diff(A, x); diff(log(P), x) = diff(P, x)/P
diff(x^3 + y*x, x) >= y; diff(A + y, x) = diff(A, x); diff(x*abs(x), x) = 2*abs(x); diff(P^2, x, 2) >= 2*P*diff(P, x, 2)
diff(sum((x - w[i])^2, (i, 1, n)), x) = 2*sum(x - w[i], (i, 1, n)); diff(x^(n + 1), x) = (n + 1)*x^n
"""  # noqa: E501
CONDITIONS = """
x > 0; x >= 0; x < 0; x != 0; 0 < x < 1; x >= 1; x = 0; -1 <= x <= 1; y > 0; y <= 0; y = 2; 0 <= y < 1; x < y; x <= y
x + y = 1; x*y = 1
x*y > 0; y = x^2; y = x; y = exp(x); x^2 = 1; k >= 0; k < 0; k != 0; 1 <= k <= n; n >= 1; n >= 2; x = k
w[i] > 0 for i in 1..n; w[i] >= 0 for i in 0..n; w[i] <= v[i] for i in 1..n; v[i] != 0 for i in 1..n; w[1] = x
sum(w[i], (i, 1, n)) = 1; w[i] = v[i] for i in 2..n; x > 0 or y > 0; log(x) <= y; 1/x > y; sqrt(x) >= y
"""
SPOILERS = [
    (" >= ", " > "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" = ", " < "),
    (" = ", " = 1/1000000 + "),
    (" + ", " - "),
    ("2", "3"),
    ("abs", ""),
    ("P", "C"),
    ("P", "abs(C)"),
    ("P", "(-P)"),
    ("I", "C"),
    ("I", "(I/2)"),
    ("A", "(A*C/C)"),
    ("F", "(F*G/G)"),
    ("1, n)", "0, n)"),
    ("0, n)", "1, n)"),
    ("1, n)", "k, n)"),
    (", n)", ", n - 1)"),
    ("max", "min"),
    (" => ", " <=> "),
]
SHAPES = "@ + @; @ - @; @*@; @/@; @^2; @^3; @^@; -@; sqrt(@); exp(@); log(@); tanh(@); atanh(@)"
KINKS = "abs(@); sign(@); max(@, @); min(@, @); @ if @ > @ else @; @ if @ = @ else @"
FORMS = "@ # @; @ # @; @ # 0; @ # @ or @ # @; @ # @ => @ # @; @ # @ <=> not (@ # @ and @ # 0)"
TOTAL_SHAPES = "@ + @; @ - @; @*@; @^2; -@; exp(@); tanh(@)"


def seeds(few):
    return range(*map(int, os.environ.get("CAMPAIGN", f"0:{few}").split(":")))


def items(text):
    return re.split(r"; |\n", text.strip())


def term(rng, depth, shapes, leaves="x; y; x; y; k; 0; 1; 2; (-1); (1/2)"):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(items(leaves))
    return "(" + re.sub("@", lambda _: term(rng, depth - 1, shapes, leaves), rng.choice(items(shapes))) + ")"


def filled(rng, law, shapes):
    def positive():
        return rng.choice(["exp({})", "(1 + {}^2)", "cosh({})", "2", "(1/3)"]).format(term(rng, 1, shapes))

    terms = {name: term(rng, rng.randint(0, 2), shapes) for name in "ABC"}
    terms |= {name: positive() for name in "PQ"}
    terms |= {name: rng.choice(["k", "n", "(k + 1)", "(n - k)", "(k*n)", "(-2)", "3"]) for name in "IJ"}
    terms |= {name: term(rng, rng.randint(0, 2), shapes, "w[i]; v[i]; w[i]; i; x; 1") for name in "FG"}
    return re.sub("[A-Z]", lambda match: terms[match[0]], law)


def with_conditions(rng, claim):
    given = rng.sample(items(CONDITIONS), rng.randint(0, 3))
    # The oracle holds every other name fixed, and knows nothing of one that moves with a derivative's variable.
    given = [one for one in given if not ("diff(" in claim and re.search(r"(?<![<>!])= ", one) and "x" in one)]
    return claim, ["k integer", "n integer", "n >= 0", *given]


def lawful(seed):
    """True by construction: a law, with terms that are smooth everywhere."""
    rng = Random(seed)
    return with_conditions(rng, filled(rng, rng.choice(items(LAWS)), TOTAL_SHAPES))


def near_miss(seed):
    """A law with one change, or with terms that may be undefined. It is often false, and only just."""
    rng = Random(seed)
    law = rng.choice(items(LAWS))
    if rng.random() < 0.3:
        return with_conditions(rng, filled(rng, law, f"{SHAPES}; {KINKS}"))
    old, new = rng.choice([pair for pair in SPOILERS if pair[0] in law])
    spoiled = law.replace(old, new, rng.choice([1, -1]))
    return with_conditions(rng, filled(rng, spoiled, rng.choice([TOTAL_SHAPES, f"{TOTAL_SHAPES}; {KINKS}"])))


def arbitrary(seed):
    rng = Random(seed)
    shapes = f"{SHAPES}; {KINKS}; diff(@ + x, x); sum(w[i]*@, (i, 1, n)); product(i + @, (i, k, n))"
    form = rng.choice(items(FORMS))
    form = re.sub("#", lambda _: rng.choice(["=", "!=", "<", "<=", ">", ">="]), form)
    return with_conditions(rng, re.sub("@", lambda _: term(rng, rng.randint(1, 3), shapes), form))
