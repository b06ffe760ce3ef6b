"""The type of theorems. Only the kernel calls `certify`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import final

from sympy import Basic


class RuleError(ValueError):
    """A rule was used where it does not apply."""


@final
@dataclass(frozen=True, init=False, slots=True)
class Theorem:
    """Wherever all the hypotheses in `given` are defined and true, so is the claim."""

    given: tuple[Basic, ...]
    claim: Basic

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("theorems come only from rules and proofs")

    def __init_subclass__(cls) -> None:
        raise TypeError("theorems come only from rules and proofs")


def certify(given: Iterable[Basic], claim: Basic, *premises: Theorem) -> Theorem:
    """A rule names the theorems that it was given, so that nothing which merely looks like one gets through."""
    require(all(isinstance(premise, Theorem) for premise in premises), "a rule can rest only on theorems")
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "given", tuple(dict.fromkeys(given)))
    object.__setattr__(theorem, "claim", claim)
    return theorem


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise RuleError(complaint)
