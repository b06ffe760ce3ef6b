"""Holds the labels of both sets of claims against 120-digit sampling, which shares only the checker's reader."""

import math
import os
import random

import pytest
import sympy
from mpmath import mp, mpf

from benchmarks.claims import CLAIMS, load
from samme_math.proof.kernel.terms import ForAll, IsInteger, free
from tests.proof.parsing import read

POINTS = int(os.environ.get("CLAIM_POINTS", 20))  # in the domain of each true claim
FUNCTIONS = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: pow,
    sympy.Abs: abs,
    sympy.Min: min,
    sympy.Max: max,
    sympy.Not: lambda holds: not holds,
    sympy.Equivalent: lambda *sides: len(set(sides)) == 1,
    sympy.sign: lambda value: compared(value, 0),
    IsInteger: mp.isint,
    **{getattr(sympy, name): getattr(mp, name) for name in ("exp", "log", "tanh", "atanh", "sinh", "cosh")},
}
# Where sampling would not look, for false claims.
FAR_POINTS = {
    "(1 + 1/n)^n < 2.7": {"n": 100},
    "n^2 - 74*n + 1369 > 0": {"n": 37},
    "log(1+x) >= 2*x/(2+x)": {"x": -1e-7},
}
SIGNS = {"==": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}


def compared(left, right):
    return 0 if mp.almosteq(left, right, 1e-90, 1e-90) else mp.sign(left - right)


class Point:
    """Draws each value when it is first needed. The entries of a sequence may be equal, or sum to 1."""

    def __init__(self, rng, integers, notable):
        self.rng, self.integers, self.notable, self.values, self.sequences = rng, integers, notable, {}, {}
        self.size = rng.choice([1, 2, 2, 3, 3, 4, 5, 12, 25])
        self.style = rng.choice([None, rng.randrange(7)])

    def real(self, style=None):
        rng = self.rng
        return [
            lambda: mpf(rng.random()) / rng.choice([1, 2]),
            lambda: mpf(rng.choice([-1, 1])),
            lambda: mpf(rng.randint(-2, 4)) / rng.choice([1, 2]),
            lambda: mpf(rng.uniform(-4, 4)),
            lambda: mpf(10) ** rng.uniform(-4, 1.3),
            lambda: mpf(rng.randint(0, 3)) / rng.randint(2, 4),
            lambda: rng.choice(self.notable) + rng.choice([0, 0, -1, 1]) * mpf(10) ** -rng.randint(3, 20),
        ][rng.randrange(7) if style is None else style]()

    def scalar(self, name):
        if name not in self.values and name in self.integers:
            self.values[name] = mpf(self.size if name in "nKT" else self.rng.randint(0, self.size))
        return self.values[name] if name in self.values else self.values.setdefault(name, self.real(self.style))

    def entry(self, name, index):
        if name not in self.sequences:
            style, shape = self.rng.randrange(7), self.rng.choice(["free", "free", "equal", "shares", "shares"])
            entries = [self.real(style) for _ in range(1 if shape == "equal" else self.size + 2)]
            total = sum(entries[1:-1]) if shape == "shares" else 1
            self.sequences[name] = [entry / total for entry in entries] if total else entries
            if shape == "equal" and self.rng.random() < 0.5:
                self.sequences[name] = [1 / mpf(self.size)]
        return self.sequences[name][int(index) % len(self.sequences[name])]

    def of(self, node, bound):
        """The value; an ArithmeticError where it is undefined."""
        if node.is_Symbol:
            return bound[node.name] if node.name in bound else self.scalar(node.name)
        if node.is_Indexed:
            return self.entry(node.base.name, self.of(node.indices[0], bound))
        if node.is_Atom:
            return True if node is sympy.true else mpf(node.p) / node.q if node.is_Rational else mpf(node.n(mp.dps))
        if isinstance(node, sympy.Sum | sympy.Product | ForAll):
            index, *ends = node.args[1]
            first, last = (int(self.of(end, bound)) for end in ends) if ends else (0, self.size + 1)
            terms = (self.of(node.args[0], bound | {index.name: mpf(at)}) for at in range(first, last + 1))
            return {sympy.Sum: sum, sympy.Product: math.prod, ForAll: all}[type(node)](terms)
        if isinstance(node, sympy.Derivative):
            variable = node.variables[0]
            return mp.diff(lambda at: self.of(node.expr, bound | {variable.name: at}), self.of(variable, bound))
        if isinstance(node, sympy.Piecewise):
            return next(self.of(value, bound) for value, condition in node.args if self.of(condition, bound))
        parts = (self.of(arg, bound) for arg in node._args)
        if isinstance(node, sympy.And | sympy.Or):
            return all(parts) if isinstance(node, sympy.And) else any(parts)
        if isinstance(node, sympy.Implies):
            return not next(parts) or next(parts)
        if node.is_Relational:
            return compared(*parts) in SIGNS[node.rel_op]
        value = FUNCTIONS[type(node)](*parts)
        if isinstance(value, mp.mpc) or not mp.isfinite(value):
            raise ArithmeticError(node)
        return mpf(0) if node.is_Add and abs(value) < mp.eps * 1e6 else value


def truth_values(claim):
    """The claim at points of its domain."""
    statement, *given = read([claim.text, *claim.given])
    parts = [part for tree in (statement, *given) for part in sympy.preorder_traversal(tree)]
    integers = {part.args[0].name for part in parts if isinstance(part, IsInteger)}
    named = {name.name for name in free(statement)}
    notable = [mp.e, 1 / mp.e, *(mpf(abs(part.p)) / part.q for part in parts if part.is_Rational and abs(part) < 20)]
    for at, hypothesis in enumerate(given):  # a bare w[i] > 0 is said of every i
        indices = {index for entry in hypothesis.atoms(sympy.Indexed) for index in entry.indices if index.is_Symbol}
        for index in (index for index in indices if not index.is_integer and index.name not in named):
            given[at] = ForAll(hypothesis, index)
    sides = statement._args if isinstance(statement, sympy.Equivalent) else ()
    definitions = [h for h in (*given, *sides) if isinstance(h, sympy.Eq) and h.lhs.is_Symbol]
    rng = random.Random(0)
    for _ in range(3_000 * POINTS):
        point = Point(rng, integers, notable)
        if not claim.is_true:
            point.values |= {name: mpf(value) for name, value in FAR_POINTS.get(claim.text, {}).items()}
        try:
            for definition in definitions:  # sampling alone would never meet an equation
                if rng.random() < 0.7:
                    point.values[definition.lhs.name] = point.of(definition.rhs, {})
            if not all(point.of(hypothesis, {}) for hypothesis in given):
                continue
        except ArithmeticError:
            continue
        try:
            yield point.of(statement, {})
        except ArithmeticError:
            yield False


def agrees_with_numerics(claim):
    with mp.workdps(120):
        values = truth_values(claim)
        if claim.is_true:
            return [next(values, None) for _ in range(POINTS)] == [True] * POINTS
        return not all(values)


BOTH_SETS = [*load(), *load(CLAIMS.with_name("held_out_claims.toml"))]


@pytest.mark.parametrize("kind", dict.fromkeys(claim.kind for claim in BOTH_SETS))
def test_labels_agree_with_numerics(kind):
    assert [str(claim) for claim in BOTH_SETS if claim.kind == kind and not agrees_with_numerics(claim)] == []
