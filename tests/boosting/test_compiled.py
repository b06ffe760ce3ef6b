"""The property tests again, with every index checked, in an install where Numba can write no cache."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import samme_math

HERE = Path(__file__).parent
PROPERTIES = [
    "test_input.py::test_tables",
    "test_input.py::test_any_shape_and_number_of_classes",
    "test_hard_cases.py::test_missing_values_sort_last",
    "test_hard_cases.py::test_weights_are_repeated_rows_in_any_order_and_at_any_scale",
    "test_frames.py::test_every_way_of_holding_categories_gives_one_model",
    "tree",
]


def test_properties_hold_with_bounds_checks_in_a_read_only_install(tmp_path):
    package = shutil.copytree(
        Path(samme_math.__file__).parent, tmp_path / "samme_math", ignore=shutil.ignore_patterns("__pycache__")
    )
    # Permissions don't bind an administrator, but nobody can make a folder where a file is.
    blocked = package / "boosting" / "tree" / "__pycache__"
    blocked.touch()
    caches = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    run = f"""
import sys, pytest, samme_math
assert samme_math.__file__.startswith({str(tmp_path)!r})
sys.exit(pytest.main(["-q", "-x", "-p", "no:cacheprovider", *{[str(HERE / name) for name in PROPERTIES]!r}]))
"""
    environment = os.environ | caches | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, "-c", run], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
