"""Whether the installed z3 survives running out of work: python -m benchmarks.z3_limits

Asks a few questions under hundreds of limits (`rlimit`), so that z3 is stopped at many points of its work. Exits 0 if
it survives them all, and 1 if it crashes or calls a true claim false.

z3 5.0 to 5.5 read freed memory when the limit expires while they factor a polynomial in several unknowns. That mostly
passes unseen, so the sweep runs in a child process whose allocator overwrites what it frees. Only glibc and macOS have
that switch: elsewhere a pass says little. To see the read itself:

    PYTHONMALLOC=malloc valgrind -q --undef-value-errors=no python benchmarks/z3_limits.py --sweep
"""

import os
import subprocess
import sys

import z3

POSITIVE = "".join(f"(declare-const {name} Real)(assert (> {name} 0))" for name in "xyz")
# Each denies a case of the AM-GM inequality, so the answer is unsat or unknown.
QUESTIONS = (
    "(< (+ (* x x x) (* y y y) (* z z z)) (* 3 x y z))",
    "(< (+ (* x x x y y y) (* y y y z z z) (* z z z x x x)) (* 3 x x y y z z))",
)
LIMITS = range(100, 3_500, 7)
OVERWRITE_FREED_MEMORY = {"MALLOC_PERTURB_": "165", "MallocScribble": "1"}


def ask(question: str, limit: int) -> z3.CheckSatResult:
    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
    solver.set("rlimit", limit)
    solver.from_string(f"{POSITIVE}(assert {question})")
    return solver.check()


def sweep() -> int:
    for question in QUESTIONS:
        answers = (ask(question, limit) for limit in LIMITS)
        if next((answer for answer in answers if answer != z3.unknown), z3.unknown) == z3.sat:
            print(f"z3 wrongly finds a solution of {question}")
            return 1
    return 0


def main() -> int:
    if sys.argv[1:] == ["--sweep"]:
        return sweep()
    status = subprocess.run([sys.executable, __file__, "--sweep"], env=os.environ | OVERWRITE_FREED_MEMORY).returncode
    outcome = f"the sweep failed with status {status}" if status else "survived every limit"
    print(f"z3 {z3.get_version_string()}: {outcome}")
    return int(status != 0)


if __name__ == "__main__":
    raise SystemExit(main())
