import doctest
from pathlib import Path

import pytest

from samme_math.proof import checker, derivation, proofs, rules
from samme_math.proof.reading import setting

MANUAL = Path(__file__).parents[2] / "docs" / "checker.md"


def test_the_manuals_examples_run_as_shown():
    outcome = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("module", [checker, derivation, proofs, setting])
def test_the_docstrings_examples_run_as_shown(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted
    assert not outcome.failed


def test_the_manual_lists_every_rule():
    own = [name for name, rule in vars(rules).items() if getattr(rule, "__module__", "") == rules.__name__]
    assert [name for name in own if not name.startswith("_") and f"`{name}(" not in MANUAL.read_text("utf-8")] == []
