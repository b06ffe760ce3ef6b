"""Text and SymPy in, one explicit form out: every name's kind, range and quantifier is spelled out.

`tokens`, `formulas` and `statements` parse text, and `sympy_input` makes SymPy's trees plain. `names` decides what each
name stands for, `conventions` adds what goes without saying, and `dependence` lets a derivative see through a defined
name. `setting` joins them, and is the one way in. Nothing is ever evaluated, neither as code nor by SymPy.
"""

from .conventions import counters, of_every_entry
from .dependence import Dependence, Equation, seen_through
from .formulas import RELATIONS, statement, term
from .names import refuse_lookalikes
from .optima import Objective
from .setting import Reading, Setting, as_list, read, take_in
from .sympy_input import NotCovered
