"""Parse whole statements: arrows, if and then, and quantifiers. A quantifier is never moved from where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp
from sympy import Basic, Symbol, Tuple

from ..display import to_text
from ..kernel.terms import IsInteger, all_of, build, conjuncts, for_every, free, implies, is_defined, substitute, walk
from .conditions import REAL, Conditions, is_property, is_range, is_set, is_variable, keeping, with_shared_predicates
from .conventions import counters
from .formulas import RELATIONS, statement
from .names import INDEX_LETTERS, is_subscript, mentions
from .tokens import Group, Items, cut, is_group, is_name, is_operand, names_in, spelled, split

_ARROWS = ("->", "<=>")
_IFS = ("given", "where", "if")


@dataclass
class _Clause:
    """What follows a `for`: variables with their ranges, and conditions."""

    limits: list[Tuple] = field(default_factory=list)
    conditions: list[Basic] = field(default_factory=list)
    reals: list[Symbol] = field(default_factory=list)  # called real
    indices: list[Symbol] = field(default_factory=list)  # written `from ... to`, which doesn't say that they are whole
    others: Items = field(default_factory=list)  # a statement of its own, which comes after

    def concerns(self, node: Basic) -> bool:
        return not self.limits or any(mentions(node, limits[0]) for limits in self.limits)

    def over(self, body: Basic) -> Basic:
        def counts(x: Symbol) -> bool:
            return x in counters(body) or any(is_subscript(x, node) for node in walk(body))

        for x in filter(counts, self.reals):
            raise ValueError(f"{x} may be whole or real, as it is an index too: write {x} in 0..n, or rename one")
        for x in (x for x in self.indices if not counts(x)):
            raise ValueError(f"{x} is ambiguous, as it may be whole or real: write {x} in 0..n or {x} in [0, n]")
        unbounded = [limits[0] for limits in self.limits if len(limits) == 1]
        for x in (x for x in unbounded if x.name not in INDEX_LETTERS and x in free(body) and counts(x)):
            if x not in counters(body) and IsInteger(x) not in conjuncts(self.conditions):
                raise ValueError(f"{x} is ambiguous as a subscript: write w[{x}] for an index, or rename the label")
        whole = {x: Symbol(x.name, integer=True) for x in unbounded if IsInteger(x) in conjuncts(self.conditions)}
        kinds = [kind(x) for x in unbounded for kind in (IsInteger, is_defined)]
        conditions = [one for one in conjuncts(self.conditions) if one not in kinds]
        body = implies(all_of(*conditions), statement(body)) if conditions else statement(body)
        return for_every(substitute(body, whole), [substitute(limits, whole) for limits in self.limits])


class Statements(Conditions):
    def __init__(self, is_hypothesis: bool, has_random: bool) -> None:
        self.is_hypothesis, self.has_random = is_hypothesis, has_random
        self.doubtful: list[Symbol] = []  # a quantifier runs over these only if they have no other use
        self._unbracketed: list[Basic] = []

    def sentences(self, items: Items) -> Basic:
        outer, found = self._unbracketed, []
        for part in [part for part in split(items, ";") if part] or [[]]:
            self._unbracketed = []
            found.append(self._sentence(part))
            for one in conjuncts(found[-1:]) if self._unbracketed else ():
                for node in (node for node in walk(one) if node in self._unbracketed and mentions(one, node.index)):
                    raise ValueError(
                        f"how far the quantifier over {node.index} reaches is ambiguous: write brackets, "
                        "as in (A -> B) for i in 1..n or (A for i in 1..n) -> B"
                    )
            for one, later in pairwise(conjuncts(found[-1:]) if self._unbracketed else ()):
                if one in self._unbracketed and one.index in free(later) - set(counters(later)):
                    raise ValueError(
                        f"{to_text(later)} is ambiguous: write ... for all {one.index} if {to_text(later)}"
                    )
        self._unbracketed = outer
        return all_of(*map(statement, found)) if found[1:] else found[0]

    def _sentence(self, items: Items, clause: _Clause | None = None) -> Basic:
        """A `clause` that came after the items goes with the last part, and with earlier ones that it concerns."""
        if items[:1] == ["for"]:
            commas = [at for at, item in enumerate(items) if item == ","]
            end = items.index(":") if ":" in items else max(commas, default=0)
            if ":" not in items and not (end and all(is_variable(one[-1:]) for one in split(items[:end], ",")[1:])):
                raise ValueError("write a colon where the quantifier ends: for all i: w[i] > 0")
            own = self._clause(items[1:end], items[end + 1 :])
            own.conditions += [statement(self._sentence(own.others))] if own.others else []
            return self._quantified(clause, self._quantified(own, self._sentence(items[end + 1 :])))
        joints = [at for at, item in enumerate(items) if item in (*_ARROWS, "then", *_IFS)]
        if "for" in items and items.index("for") > max(joints, default=0):
            return self._trailing(items)
        if items[:1] == ["if"]:
            if "then" not in items:
                raise ValueError("write if x > 0 then ...")
            return self._joined("->", list(cut(items[1:], "then")), clause)
        for word in (word for word in _IFS if word in items and (word != "if" or "else" not in items)):
            return self._conditional(word, *cut(items, word), clause)
        if arrows := [str(item) for item in items if item in _ARROWS]:
            if "->" in arrows and arrows[1:]:
                raise ValueError("a row of arrows is ambiguous: write brackets, as in A -> (B -> C) or (A -> B) and C")
            sides = split(items, *_ARROWS)
            if any("," in side and "for" not in side and self.listed(side)[1:] for side in sides):
                raise ValueError("a comma beside an arrow is ambiguous: write 'and', or ; between separate statements")
            return self._joined(arrows[0], sides, clause)
        return self._list(items, clause)

    def _conditional(self, word: str, conclusion: Items, premise: Items, clause: _Clause | None) -> Basic:
        if word in premise:
            raise ValueError(f"each '{word}' needs brackets; write cases as (a if x > 0 else b)")
        if word == "where" and self.is_hypothesis:
            raise ValueError("'where' is ambiguous in a hypothesis: write 'and' if both hold, or 'if' for a condition")
        if "for" in conclusion[1:]:
            body, following = cut(conclusion, "for")
            own, condition = self._clause(following, body), statement(self._sentence(premise))
            if own.concerns(condition) and not own.others:  # ... for i in 1..n if i != k
                own.conditions.append(condition)
                return self._sentence(body, own)
        return self._joined("if", [conclusion, premise], clause)

    def _joined(self, word: str, sides: list[Items], clause: _Clause | None) -> Basic:
        earlier = [statement(self._sentence(side)) for side in sides[:-1]]
        is_wide = clause is not None and any(map(clause.concerns, earlier))
        if clause is not None and not is_wide and word == "<=>":
            raise ValueError("how far 'for' reaches is ambiguous: write (A <=> B) for i ..., or A <=> (B for i ...)")
        found = [*earlier, statement(self._sentence(sides[-1], None if is_wide else clause))]
        whole = build(sp.Equivalent, *found) if word == "<=>" else implies(*(found[::-1] if word == "if" else found))
        return self._quantified(clause, whole) if is_wide else whole

    def _list(self, items: Items, clause: _Clause | None) -> Basic:
        found = self.listed(items)
        if clause is None:
            return all_of(*found)
        start = next((at for at, one in enumerate(found) if clause.concerns(one)), len(found) - 1)
        before, first = found[:start], found[start]
        if "and" in items and isinstance(first, sp.And) and not clause.concerns(first.args[0]):
            count = next((at for at, one in enumerate(first.args) if clause.concerns(one)), len(first.args) - 1)
            ends = [x for limits in clause.limits for end in limits[1:] for x in walk(end) if x.is_Symbol]
            is_bounded = any(len(limits) > 1 for limits in clause.limits)
            if is_bounded and not all(any(mentions(one, x) for x in ends) for one in first.args[:count]):
                raise ValueError("how far 'for' reaches is ambiguous: write A; B for i ..., or (A and B) for i ...")
            before, first = [*before, *first.args[:count]], all_of(*first.args[count:])
        return all_of(*before, self._quantified(clause, all_of(first, *found[start + 1 :])))

    def _trailing(self, items: Items) -> Basic:
        body, following = cut(items, "for")
        clause = self._clause(following, body)
        if not clause.others:
            return self._sentence(body, clause)
        others = statement(self._sentence(clause.others))
        is_condition = following[-len(clause.others) - 1] == "," and "for" not in clause.others
        if clause.concerns(others) or is_condition and not self.is_hypothesis:
            shown = spelled(*clause.others)
            raise ValueError(f"{shown} is ambiguous: write 'if {shown}' for a condition, or put ; before a statement")
        return all_of(self._sentence(body, clause), others)

    def _quantified(self, clause: _Clause | None, body: Basic) -> Basic:
        node = whole = clause.over(body) if clause else body
        for _ in clause.limits if clause else ():
            self._unbracketed.append(node)
            node = node.body
        return whole

    def _clause(self, items: Items, body: Items) -> _Clause:
        """all i, j; i in 1..n, i != k; x > 0. After indices of the `body`, another statement may follow."""
        clause, indices, is_universal = _Clause(), set(_indices(body)), items[:1] == ["every"]
        items, *filters = split(items, *_IFS)
        _refuse_list_of_values(items)
        parts: list[Items] = []
        start, is_about_indices = 0, True
        for piece in split(items, ",", "and", "for"):
            part, bound = piece[1:] if piece[:1] == ["every"] else piece, {_subject(part) for part in parts}
            is_index = _runs(part) or _subject(part) in indices and (is_universal or len(part) == 1)
            is_filter = not bound.isdisjoint(names_in(part)) and bound.isdisjoint(_indices(part))
            is_about_indices &= bool(parts) or is_index
            if is_about_indices and part and not (is_index or len(items) == start + 1):
                if not is_filter:
                    clause.others = items[start:]
                    break
                filters.append(part)
            elif part or not parts:
                parts.append(part)
                if is_index and is_filter and not _runs(part) and _subject(part) not in bound:
                    self.doubtful.append(Symbol(_subject(part), real=True))
            start += len(piece) + 1
        for part in with_shared_predicates(parts):
            x = Symbol(_subject(part) or "", real=True)
            is_new = x.name and all(x != limits[0] for limits in clause.limits)
            is_real = any(item in REAL for item in part if item != x.name)
            if len(part) == 3 and part[1] == "in" and is_group(part[2], "[") | is_group(part[2], "("):
                clause.reals += [x] * (not _runs(part) and x.name not in ("i", "j", "k"))
            if is_new and (_runs(part) or is_universal or len(part) == 1 or is_real and len(part) <= 3):
                clause.limits.append(self.limits(part if _runs(part) else [x.name]))
                clause.conditions += keeping(clause.limits[-1])
                clause.reals += [x] * is_real
                clause.indices += [x] * ("from" in part)
            if not (len(part) == 1 and is_name(part[0])) and not (is_new and _runs(part)):
                clause.conditions.append(statement(self.logic(part)))
        clause.conditions += [statement(self._sentence(part)) for part in filters]
        return clause

    def logic(self, items: Items) -> Basic:
        if items[:1] != ["every"] or any(word in items for word in ("and", "or", "|", "else")):
            return super().logic(items)
        items = items[1].items if len(items) == 2 and isinstance(items[1], Group) else items[1:]
        if "for" in items:
            return self.sentences(items)
        found = (list(_indices(items[max(at - 1, 0) : at + 1])) for at in range(len(items)))
        indices = [Symbol(name, real=True) for name in dict.fromkeys(next(filter(None, found), []))]
        if not indices:
            raise ValueError("'every' goes with an indexed term: every w[i] > 0")
        self.doubtful += [x for x in indices if indices[1:] and x.name not in ("i", "j", "k")]
        return self._quantified(_Clause([Tuple(x) for x in indices]), self.sentences(items))


def _refuse_list_of_values(items: Items) -> None:
    pieces = split(items, ",")
    for before, piece in pairwise(pieces):
        is_lone = len(piece) == 1 and isinstance(piece[0], str) and (not is_name(piece[0]) or piece is pieces[-1])
        if is_lone and ("=" in before or "!=" in before):
            raise ValueError("a list of values is ambiguous: write for n in {1, 2, 3}, or i != j and i != k")


def _runs(part: Items) -> bool:
    return is_range(part) or part[1:2] == ["in"] and is_set(part[2:])


def _indices(items: Items, inside: bool = False) -> Iterator[str]:
    """The names that stand as indices: the i of w[i] or of w_i, and the i and j of a_ij."""
    for before, item, after in zip(["(", *items], items, [*items[1:], ")"], strict=False):
        if isinstance(item, Group):
            yield from _indices(item.items, inside or (item.opening == "[" and is_operand(before)))
        elif is_name(item) and "_" in item:
            yield from (letter for letter in item.rpartition("_")[2] if is_subscript(Symbol(letter), Symbol(item)))
        elif is_name(item) and inside and not is_group(after, "["):
            yield item


def _subject(part: Items) -> str | None:
    """The x of `x`, `integer x`, `x > 0`, `0 < x` and `a < x < b`."""
    sides = split([item for item in part if not is_property(item)], *RELATIONS, "in", "from", "is")
    candidates = sides[1:2] if len(sides) == 3 else sides
    return next((str(side[0]) for side in candidates if len(side) == 1 and is_name(side[0])), None)
