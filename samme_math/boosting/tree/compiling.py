"""How the kernels are compiled and cached."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import config, njit

# Kernels allocate nothing, so they need no reference counts (_nrt), which would cost more than a small leaf's search.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call."""
    return njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A short kernel that is pasted into its callers: Numba optimises code again for each level of calls above it."""
    return njit(inline="always", **_OPTIONS)(function)


def entry_point(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls, and keep its machine code on disk."""
    # Numba's cache overlooks edits to other files, and NUMBA_BOUNDSCHECK. But it is named after the function.
    function.__qualname__ += f"_{_SOURCES:08x}" + "_checked" * bool(config.BOUNDSCHECK)
    try:
        return njit(cache=True, **_OPTIONS, **options)(function)
    except RuntimeError:  # neither the package nor the user's cache can be written to
        return njit(**_OPTIONS, **options)(function)


def fused_entry_point(function: Callable[..., Any]) -> Any:
    """An entry point that may round `a * b + c` once, not twice. Its sums of weights are the same either way."""
    return entry_point(function, fastmath={"contract"})


def without_dispatch(entry: Any) -> Any:
    """For arguments of the types that `entry` was just called with. Looking them up can cost more than a small tree."""
    compiled = list(dict.values(entry.overloads))  # an OrderedDict would hash each signature, slowly
    return compiled[0].entry_point if len(compiled) == 1 else entry
