"""Check claims and chains of steps. This package knows nothing of boosting."""

from .checker import check, minimizes
from .derivation import Derivation
from .display.shorthand import shorthand
from .kernel import RuleError, Theorem
from .kernel.terms import ForAll, IsInteger
from .lemma import Lemma
from .proofs import Proof
from .steps import Step
from .verdict import StepError, Verdict

__all__ = [
    "Derivation",
    "ForAll",
    "IsInteger",
    "Lemma",
    "Proof",
    "RuleError",
    "Step",
    "StepError",
    "Theorem",
    "Verdict",
    "check",
    "minimizes",
    "shorthand",
]
