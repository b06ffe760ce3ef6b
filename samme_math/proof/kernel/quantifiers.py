"""When a statement about every integer comes down to finitely many cases.

Far from the listed entries, every entry is the same. So if an index only picks entries, as i or as i + 3, and is only
compared with fixed terms or with other such indices, then nothing changes with it except near a few landmarks.
"""

from dataclasses import dataclass, field

from sympy import Add, Basic, Expr, Indexed
from sympy.core.relational import Relational

from .terms import BINDERS, ForAll, free, parts


@dataclass
class Landmarks:
    """What the indices of a `ForAll` without bounds, and of those inside it, are added to and compared with."""

    shifts: set[int] = field(default_factory=lambda: {0})
    terms: list[Expr] = field(default_factory=list)
    is_compared: bool = False
    depth: int = 0

    @property
    def reach(self) -> int:
        """Statements with this many quantifiers can't tell apart two indices further than this from any landmark."""
        return 2**self.depth if self.is_compared else 0

    def gather(
        self, node: Basic, indices: frozenset[Basic] = frozenset(), others: frozenset[Basic] = frozenset()
    ) -> bool:
        """Whether the indices have no other use. `others` are those of sums, products and bounded `ForAll`s."""
        if node in indices:
            return False
        if isinstance(node, ForAll) and not node.bounds:
            self.depth = max(self.depth, len(indices) + 1)
            is_new = node.index not in indices | others
            return is_new and bool(node.index.is_integer) and self.gather(node.body, indices | {node.index}, others)
        if isinstance(node, BINDERS):
            others |= {node.args[1][0]}
        if isinstance(node, Relational) and not indices.isdisjoint(node.args):
            fixed = [side for side in node.args if side not in indices]
            self.terms += fixed
            self.is_compared = True
            return all(free(side).isdisjoint(indices | others) for side in fixed)
        rest = [part for part in parts(node) if not (isinstance(node, Indexed) and self._is_shifted(part, indices))]
        return all(self.gather(part, indices, others) for part in rest)

    def _is_shifted(self, index: Expr, indices: frozenset[Basic]) -> bool:
        moving = [term for term in Add.make_args(index) if not term.is_Integer]
        if len(moving) != 1 or moving[0] not in indices:
            return False
        self.shifts.add(sum(int(term) for term in Add.make_args(index) if term.is_Integer))
        return True
