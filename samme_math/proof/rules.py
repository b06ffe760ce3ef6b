"""The rules for sums, products, derivatives and induction.

A rule returns a theorem whose hypotheses are its side conditions. A proof that uses the rule must prove them all.
Each takes text or SymPy expressions; a range is written ``(i, 1, n)``.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sympy import Basic, Tuple

from .kernel import calculus, require, sums
from .lemma import Lemma, as_lemma
from .reading import statement, take_in, term


def _terms(*items: Any) -> list[Basic]:
    return [term(tree) for tree in take_in(items).lines]


def _over(subject: Any, over: Sequence[Any], *others: Any) -> tuple[Basic, Tuple, list[Basic]]:
    require(not isinstance(over, str) and len(over) == 3, "write a range as (index, first, last)")
    tree, *terms = take_in([subject, *over, *others], indices=over[:1]).lines
    return tree, Tuple(*map(term, terms[:3])), [*map(term, terms[3:])]


def termwise(relation: Any, over: Sequence[Any]) -> Lemma:
    """Sum a relation that holds for every term. Constants come out of the right side's sum."""
    return Lemma("termwise sum", sums.termwise(*_over(relation, over)[:2]))


def split_off(relation: Any, over: Sequence[Any], *apart: Any) -> Lemma:
    """Sum a relation that holds for every term but those at the indices `apart`, which are left out of both sums."""
    return Lemma("split off an index", sums.split_off(*_over(relation, over, *apart)))


def factorwise(relation: Any, over: Sequence[Any]) -> Lemma:
    """Multiply a relation that holds for every factor. In an inequality, the smaller side must not be negative."""
    return Lemma("factorwise product", sums.factorwise(*_over(relation, over)[:2]))


def defined_termwise(total: Any) -> Lemma:
    """A sum or a product has a value if each of its terms has."""
    return Lemma("definedness", sums.defined_termwise(*_terms(total)))


def log_of_product(product: Any) -> Lemma:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    return Lemma("logarithm of a product", sums.log_of_product(*_terms(product)))


def split_range(total: Any, after: Any) -> Lemma:
    """Cut a sum or a product in two, after the given index."""
    return Lemma("split a range", sums.split_range(*_terms(total, after)))


def telescope(total: Any, running: Any) -> Lemma:
    """If each term is the rise of `running` from its index to the next, the sum is the rise from end to end."""
    return Lemma("telescoping sum", sums.telescope(*_terms(total, running)))


def reindex(total: Any, place: Any) -> Lemma:
    """Shift or reverse the index i of a sum or a product: `place` is i + c or c - i, and is put for i in the term."""
    return Lemma("a change of index", sums.reindex(*_terms(total, place)))


def swap(double_sum: Any) -> Lemma:
    """Change the order of two sums whose ranges don't depend on each other."""
    return Lemma("swap two sums", sums.swap(*_terms(double_sum)))


def induction(claim: Any, over: Sequence[Any]) -> Lemma:
    """A claim that holds at the first index, and passes from each index to the next, holds at every index."""
    tree, limits, _ = _over(claim, over)
    return Lemma("induction", sums.induction(statement(tree), limits))


def differentiate(unevaluated: Any) -> Lemma:
    """Work out a derivative, at a point where the term is smooth. Every other name is held fixed."""
    return Lemma("differentiation", calculus.differentiate(*_terms(unevaluated)))


def glue(unevaluated: Any, left: Any, right: Any, reach: Any) -> Lemma:
    """A derivative at a joint: the term equals `left` just before it and `right` just after, and their slopes agree."""
    return Lemma("gluing two derivatives", calculus.glue(*_terms(unevaluated, left, right, reach)))


def sign_of_derivative(function: Any, over: Sequence[Any], sign: str) -> Lemma:
    """If a function's derivative has one sign (">", ">=", "<", "<=" or "==" 0) on an interval, so has its change."""
    tree, interval, _ = _over(function, over)
    return Lemma("sign of a derivative", calculus.sign_of_derivative(term(tree), interval, sign))


def substitution(theorem: Any, values: Mapping[Any, Any]) -> Lemma:
    """Put terms for a theorem's symbols. ``w[i]`` and ``phi(t)`` may be replaced by terms in i and in t."""
    return replace(as_lemma(theorem).where(values), name="substitution")
