"""Time SAMME beside its peers: `python -m benchmarks.speed [ROW...] [CASE...]`, by default everything.

The UCI sets are downloaded once, or read from the folder that SAMME_MATH_DATA names.
"""

import argparse
import os
import platform
import statistics
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.metadata import version
from typing import Any, NamedTuple

import mlpack
import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from tabulate import tabulate
from tqdm import tqdm

from samme_math import SAMME, SAMMER
from samme_math.datasets import DataError, nested_spheres

from .cases import CASES
from .public_tables import SET_ASIDE, TABLES, with_categories
from .timing import medians, milliseconds

Line = dict[str, Any]  # of a printed table


class Fit(NamedTuple):
    """One side of a comparison."""

    fit: Callable[[np.ndarray, np.ndarray, int, int], Any]  # X, y, leaves, rounds
    rounds_kept: Callable[[Any], int]


def ours(estimator: type = SAMME, temperature: float | str = 1, **options: Any) -> Fit:
    def fit(X: np.ndarray, y: np.ndarray, leaves: int, rounds: int) -> Any:
        return estimator(n_estimators=rounds, max_leaf_nodes=leaves, temperature=temperature, **options).fit(X, y)

    return Fit(fit, lambda model: len(model.estimator_errors_))


def fit_scikit_learn(X: np.ndarray, y: np.ndarray, leaves: int, rounds: int) -> Any:
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves)
    return AdaBoostClassifier(tree, n_estimators=rounds, random_state=0).fit(X, y)


def fit_lightgbm(X: np.ndarray, y: np.ndarray, leaves: int, rounds: int) -> Any:
    return LGBMClassifier(n_estimators=rounds, num_leaves=leaves, n_jobs=os.cpu_count(), verbose=-1).fit(X, y)


def fit_mlpack(X: np.ndarray, y: np.ndarray, _: int, rounds: int) -> Any:
    options = {"iterations": rounds, "tolerance": 1e-300, "weak_learner": "decision_stump"}
    return mlpack.adaboost_train(training=X, labels=y, **options)["output_model"]


def mlpack_rounds(model: Any) -> int:
    return len(model.get_cpp_params()["AdaBoostModel"]["value0"]["smartPointer"]["ptr_wrapper"]["data"]["alpha"])


SCIKIT_LEARN = Fit(fit_scikit_learn, lambda model: len(model.estimators_))
LIGHTGBM = Fit(fit_lightgbm, lambda model: model.booster_.current_iteration())
MLPACK = Fit(fit_mlpack, mlpack_rounds)


@cache
def load(name: str) -> tuple[np.ndarray, ...]:
    return tuple(CASES[name].load())


def race(name: str, sides: list[Fit], leaves: int | None = None, rounds: int | None = None) -> tuple[Line, list, list]:
    """The case's description, and each side's seconds and model. If one side stops early, all get that many rounds."""
    X, y = load(name)[:2]
    leaves, rounds = leaves or CASES[name].leaves, rounds or CASES[name].rounds
    for side in sides:
        side.fit(*nested_spheres(300), 4, 3)
    seconds, models = zip(*medians(*(partial(side.fit, X, y, leaves, rounds) for side in sides)), strict=True)
    kept = min(side.rounds_kept(model) for side, model in zip(sides, models, strict=True))
    if 0 < kept < rounds:
        return race(name, sides, leaves, kept)
    shape = f"{len(X):,} × {X.shape[1]}"
    return {"case": name, "table": shape, "K": len(set(y)), "leaves": leaves, "rounds": rounds}, seconds, models


def beside(peer: float, own: float, peer_name: str) -> Line:
    return {f"{peer_name} ms": milliseconds(peer), "our ms": milliseconds(own), "ratio": peer / own}


def fit(name: str) -> Iterator[Line]:
    """Exact `fit` beside scikit-learn: 30× as a geometric mean and 15× on each; 17× with temperature="auto"."""
    line, (peer, exact, auto), _ = race(name, [SCIKIT_LEARN, ours(), ours(temperature="auto")])
    yield line | beside(peer, exact, "scikit-learn") | {"auto ms": milliseconds(auto), "auto ratio": peer / auto}


def stumps(name: str) -> Iterator[Line]:
    """`fit` with stumps beside mlpack: 10×."""
    line, seconds, _ = race(name, [MLPACK, ours()], leaves=2)
    yield line | beside(*seconds, "mlpack")


def lightgbm(name: str) -> Iterator[Line]:
    """`fit` with max_bins=255 beside LightGBM, which fits another model, on 3 or more classes: 2× on each."""
    X_test, y_test = load(name)[2:]
    if len(set(y_test)) >= 3:
        line, seconds, models = race(name, [LIGHTGBM, ours(max_bins=255)])
        theirs, own = (f"{np.mean(model.predict(X_test) != y_test):.1%}" for model in models)
        yield line | beside(*seconds, "LightGBM") | {"its test error": theirs, "our test error": own}


def defaults(name: str) -> Iterator[Line]:
    """`fit` beside LightGBM on public tables. Defaults: 2× as a geometric mean, 0.5× on each. 31 leaves: 2× on each."""
    X, y = TABLES[name]()
    X, models = with_categories(X), [LGBMClassifier(verbose=-1), SAMME(), SAMME(100, 31, temperature=1, max_bins=255)]
    for model in models:
        model.fit(*nested_spheres(300))
    (peer, _), (auto, chosen), (fixed, kept) = medians(*(partial(model.fit, X, y) for model in models))
    line = {"case": name, "K": chosen.n_classes_, "LightGBM ms": milliseconds(peer), "leaves": chosen.max_leaf_nodes_}
    line |= {"auto ms": milliseconds(auto), "auto ratio": peer / auto}
    # A tree of 31 leaves may fit a small table perfectly, which ends the boosting and the comparison.
    yield line | ({"31 leaves ms": milliseconds(fixed), "ratio": peer / fixed} if len(kept.estimators_) == 100 else {})


def sammer(name: str) -> Iterator[Line]:
    """SAMMER's time over SAMME's: at most 2."""
    line, (discrete, real), _ = race(name, [ours(), ours(SAMMER)])
    yield line | {"SAMME ms": milliseconds(discrete), "SAMMER ms": milliseconds(real), "ratio": real / discrete}


def predict(name: str) -> Iterator[Line]:
    """Prediction beside scikit-learn: 10×."""
    X, y, X_test, _ = load(name)
    models = [side.fit(X, y, *CASES[name][1:]) for side in (SCIKIT_LEARN, ours())]
    methods = {
        "predict": lambda model, rows: model.predict(rows),
        "predict_proba": lambda model, rows: model.predict_proba(rows),
        "staged_predict": lambda model, rows: deque(model.staged_predict(rows), maxlen=0),
    }
    for n_rows in (1, 100_000):
        rows = X_test[np.random.default_rng(0).integers(len(X_test), size=n_rows)]
        for method, call in methods.items():
            call(models[1], rows)
            (peer, _), (own, _) = medians(*(partial(call, model, rows) for model in models))
            yield {"case": name, "method": method, "rows": f"{n_rows:,}"} | beside(peer, own, "scikit-learn")


def thousands(name: str) -> Iterator[Line]:
    """`predict` on 3,000 rows, with 100 trees of 30 leaves, beside scikit-learn: 10×."""
    X, y, X_test, _ = load(name)
    models = [side.fit(X[:3000], y[:3000], 30, 100) for side in (SCIKIT_LEARN, ours())]
    rows = np.resize(X_test, (3000, X.shape[1]))
    (peer, _), (own, _) = medians(*(partial(model.predict, rows) for model in models))
    yield {"case": name} | beside(peer, own, "scikit-learn")


def memory(name: str) -> Iterator[Line]:
    """Peak memory allocated by a fit of 32 leaves, over the size of X: at most 2.5."""
    X, y = load(name)[:2]
    for temperature, max_bins in [(1, None), ("auto", None), (1, 255)]:
        side = ours(temperature=temperature, max_bins=max_bins)
        side.fit(X[:300], y[:300], 4, 3)
        tracemalloc.start()  # the kernels allocate nothing, and NumPy reports all that it does
        side.fit(X, y, 32, 3)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        settings = {"temperature": temperature, "max_bins": str(max_bins)}
        yield {"case": name} | settings | {"peak MB": round(peak / 1e6), "ratio": peak / X.nbytes}


def scaling(name: str) -> Iterator[Line]:
    """The cost of ten times the rows or rounds, with 8 leaves: at most about 12."""
    X, y = load(name)[:2]
    sizes = [(1_000, 20), (10_000, 20), (100_000, 20), (1_000_000, 20)], [(3_000, 50), (3_000, 500), (3_000, 5_000)]
    for series in sizes:
        seconds = [t for t, _ in medians(*(partial(ours().fit, X[:n], y[:n], 8, rounds) for n, rounds in series))]
        for (n, rounds), now, before in zip(series[1:], seconds[1:], seconds, strict=False):
            yield {"case": name, "rows": f"{n:,}", "rounds": rounds, "our ms": milliseconds(now), "ratio": now / before}


ROWS = {row.__name__: row for row in (fit, stumps, lightgbm, defaults, predict, thousands, sammer, memory, scaling)}
USUAL_CASES = {
    "stumps": [name for name in CASES if name != "million"],  # to spare the wait for mlpack
    "predict": ["tiny", "spheres", "wide", "deep", "letter"],
    "defaults": SET_ASIDE,
    "thousands": ["spheres", "mixed", "large", "pendigits", "satimage"],
    "memory": ["million"],
    "scaling": ["million"],
}


def report(row: str, names: list[str]) -> None:
    lines = []
    for name in tqdm(names, row, leave=False, disable=None):
        try:
            lines += ROWS[row](name)
        except DataError as error:
            tqdm.write(f"Left out {name}: {error}")
    cells = [{key: f"{cell:.1f}" if isinstance(cell, float) else cell for key, cell in line.items()} for line in lines]
    print(f"\n{ROWS[row].__doc__}\n\n{tabulate(cells, 'keys', 'github', disable_numparse=True, stralign='right')}\n")
    for column in ("ratio", "auto ratio"):
        if ratios := [line[column] for line in lines if column in line]:
            mean = statistics.geometric_mean(ratios)
            print(f"{column}: geometric mean {mean:.1f}, from {min(ratios):.1f} to {max(ratios):.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Rows: {' '.join(ROWS)}. Cases: {' '.join(CASES)}.")
    parser.add_argument("names", nargs="*", metavar="ROW or CASE")
    names = parser.parse_args().names
    if unknown := set(names) - set(ROWS) - set(CASES) - set(TABLES):
        parser.error(f"unknown: {' '.join(sorted(unknown))}. {parser.epilog}")
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn", "lightgbm", "mlpack")
    )
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}")
    for row in [name for name in names if name in ROWS] or ROWS:
        known = TABLES if row == "defaults" else CASES
        report(row, [name for name in names if name in known] or USUAL_CASES.get(row, list(CASES)))


if __name__ == "__main__":
    main()
