"""Nodes that a reader makes, and that are written out in the kernel's language before it sees them."""

from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean


class Term(Expr):
    is_commutative, is_number = True, False


class Definition(Boolean):
    """`subject := value`. A function's is under a `ForAll` for each parameter."""


class IsRandom(Boolean):
    """A name, or an array by way of one entry."""


class Expectation(Term):
    """Of a term, given a statement."""


class Minimisers(Term):
    """Of a term in a variable, or of one `Sum`'s terms over its range."""


class Maximisers(Minimisers):
    pass


class SetOf(Term):
    """The indices of a `Sum` over an indicator at which that is 1."""


class In(Boolean):
    """A term is in a set, or among some `Minimisers`."""


class Keeps(Boolean):
    """An index between the `First` and `Last` of a set is in that set."""


class Listed(Boolean):
    """A set of which only the range is known has this index."""


class First(Term):
    pass


class Last(Term):
    pass


MARKERS: tuple[type[Basic], ...] = (Term, Definition, IsRandom, In, Keeps, Listed)
