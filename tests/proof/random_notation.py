"""Seeded random claims about expectations, sets, functions and argmin, each beside its meaning in plain Python.

The meanings work in fractions on lists and sets. They share nothing with the checker, not even its reader.
"""

import operator
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import NamedTuple

GIVEN = [
    "X, Y are random",
    "n is a positive integer",
    "j in 1..n",
    "I := {i in 1..n : w[i] > c}",
    "J[k] := {i in I : v[i] = k}",
    "A subset 1..n",
    "phi(u) := u^2 - c*u",
]
RELATIONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">=": operator.ge, "!=": operator.ne}


class World(NamedTuple):
    chances: list
    X: list
    Y: list
    w: list
    v: list
    A: set
    c: Fraction
    j: int
    h: object

    @property
    def rows(self):
        return range(1, len(self.w) + 1)

    @property
    def I(self):  # noqa: E743
        return {i for i in self.rows if self.w[i - 1] > self.c}

    def J(self, k):
        return {i for i in self.I if self.v[i - 1] == k}

    def mean(self, f, given=lambda at: True):
        pairs = [(chance, at) for at, chance in enumerate(self.chances) if given(at)]
        return sum(chance * f(at) for chance, at in pairs) / Fraction(sum(chance for chance, _ in pairs))


def random_world(rng):
    def numbers(count):
        return [Fraction(rng.randint(-2, 4), rng.choice([1, 1, 2])) for _ in range(count)]

    cuts, n = sorted({0, 12, *rng.sample(range(1, 12), rng.randint(0, 3))}), rng.randint(1, 4)
    chances, (a, b, c) = [Fraction(high - low, 12) for low, high in pairwise(cuts)], numbers(3)
    chosen = {i for i in range(1, n + 1) if rng.random() < 0.5}
    rows = [numbers(len(chances)), numbers(len(chances)), numbers(n), numbers(n)]
    return World(chances, *rows, chosen, c, rng.randint(1, n), Quadratic(a, b))


class Quadratic(NamedTuple):
    a: Fraction
    b: Fraction

    def __call__(self, t):
        return self.a * t * t + self.b


RANDOM = [("X", lambda s, at: s.X[at]), ("Y", lambda s, at: s.Y[at])]
INDEXED = [("w[i]", lambda s, i: s.w[i - 1]), ("v[i]", lambda s, i: s.v[i - 1])]
SETS = [("I", lambda s: s.I), ("A", lambda s: s.A), ("J[1]", lambda s: s.J(1)), ("J[j]", lambda s: s.J(s.j))]


def pointwise(rng, leaves, depth=1):
    """A term in one outcome or one row."""
    if not depth:
        return rng.choice([*leaves, *leaves, ("c", lambda s, _: s.c), ("1", lambda *_: 1)])
    (a, f), (b, g) = (pointwise(rng, leaves, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            (a, f),
            (f"({a} + {b})", lambda s, at: f(s, at) + g(s, at)),
            (f"({a}*{b})", lambda s, at: f(s, at) * g(s, at)),
            (f"phi({a})", lambda s, at: f(s, at) ** 2 - s.c * f(s, at)),
            (f"phi'({a})", lambda s, at: 2 * f(s, at) - s.c),
            (f"h({a})", lambda s, at: s.h(f(s, at))),
        ]
    )


def event(rng):
    (a, f), (b, g), sign = rng.choice(RANDOM), pointwise(rng, RANDOM, 0), rng.choice([*RELATIONS])
    return f"{a} {sign} {b}", lambda s: lambda at: RELATIONS[sign](f(s, at), g(s, at))


def centred(f, s):
    return lambda at: f(s, at) - s.mean(lambda other: f(s, other))


def number(rng):
    (a, f), (b, g), (r, k) = pointwise(rng, RANDOM), pointwise(rng, RANDOM), pointwise(rng, INDEXED)
    (this, occurs), (that, is_given), (name, members) = event(rng), event(rng), rng.choice(SETS)
    return rng.choice(
        [
            (f"E[{a}]", lambda s: s.mean(lambda at: f(s, at))),
            (f"E[{a} | {that}]", lambda s: s.mean(lambda at: f(s, at), is_given(s))),
            (f"P({this})", lambda s: s.mean(occurs(s))),
            (f"P({this} | {that})", lambda s: s.mean(occurs(s), is_given(s))),
            (f"P({this} or {that})", lambda s: s.mean(lambda at: occurs(s)(at) or is_given(s)(at))),
            (f"Var({a})", lambda s: s.mean(lambda at: centred(f, s)(at) ** 2)),
            (f"Cov({a}, {b})", lambda s: s.mean(lambda at: centred(f, s)(at) * centred(g, s)(at))),
            (f"sum({r} for i in {name})", lambda s: sum(k(s, i) for i in members(s))),
            (f"|{name}|", lambda s: len(members(s))),
            (f"[j in {name}]", lambda s: int(s.j in members(s))),
            ("0", lambda s: 0),
            ("1", lambda s: 1),
        ]
    )


def optima(rng):
    (a, f), best = pointwise(rng, INDEXED), rng.choice([min, max])
    return f"arg{best.__name__}({a} for i in 1..n)", lambda s: {
        i for i in s.rows if f(s, i) == best(f(s, other) for other in s.rows)
    }


def claim(seed):
    """Its text, and whether it is true in a world; ZeroDivisionError where it is undefined."""
    rng = Random(seed)
    (a, f), (b, g), sign = number(rng), number(rng), rng.choice([*RELATIONS])
    (one, first), (other, second), (this, occurs) = optima(rng), optima(rng), event(rng)
    (r, k), (name, members) = pointwise(rng, INDEXED), rng.choice(SETS)
    comparisons = [(f"{a} {sign} {b}", lambda s: RELATIONS[sign](f(s), g(s))), (f"{a} >= 0", lambda s: f(s) >= 0)]
    return rng.choice(
        [
            *comparisons * 3,
            (f"{one} = j", lambda s: first(s) == {s.j}),
            (f"j in {one}", lambda s: s.j in first(s)),
            (f"{one} = {other}", lambda s: first(s) == second(s)),
            (this, lambda s: all(map(occurs(s), range(len(s.chances))))),
            (f"{r} > c for i in {name}", lambda s: all(k(s, i) > s.c for i in members(s))),
        ]
    )
