"""How well the defaults classify, and what their probabilities are worth.

    python -m benchmarks.accuracy [set-aside | tuning | test | noise] [--sets NAME ...] [--data DIR]

`set-aside` and `tuning` cross-validate on the two halves of the public tables, beside three peers' defaults. `test`
measures test error and log-loss on the paper's sets, and `noise` measures log-loss on labels that are pure noise.
"""

import argparse
import warnings
from collections.abc import Iterator
from itertools import product
from math import log

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import gmean
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from tabulate import tabulate
from tqdm import tqdm

from samme_math import SAMME, datasets

from .public_tables import SET_ASIDE, TABLES, TUNING, with_categories

SIMULATIONS = {  # a generator, and its training rows
    "waveform": (datasets.waveform, 300),
    "spheres": (datasets.nested_spheres, 3000),
    "gaussians": (datasets.gaussians, 1000),
}
MODELS = ["SAMME", "forest", "LightGBM", "AdaBoost"]
LEAST_PROBABILITY = 1e-15


def load(name: str, folder: str | None) -> tuple[np.ndarray, ...]:
    """Training rows and labels, then test rows and labels."""
    if name in SIMULATIONS:
        generate, n_rows = SIMULATIONS[name]
        return *generate(n_rows, seed=0), *generate(10_000, seed=1)
    return datasets.load_uci(name, folder)


def cross_validate(X: pd.DataFrame, y: np.ndarray) -> Iterator[list[tuple[float, float]]]:
    """For each fold, each model's error in % and log-loss. scikit-learn's models need numbers, and no gaps."""
    dummies = pd.get_dummies(X, dtype=float)
    for seen, unseen in RepeatedStratifiedKFold(n_splits=4, n_repeats=3 if len(y) < 1500 else 1, random_state=0).split(
        X, y
    ):
        numbers = dummies.fillna(dummies.iloc[seen].median())
        scores = []
        for model, table in [
            (SAMME(), X),
            (RandomForestClassifier(random_state=0), numbers),
            (LGBMClassifier(verbose=-1), with_categories(X)),
            (AdaBoostClassifier(random_state=0), numbers),
        ]:
            p = model.fit(table.iloc[seen], y[seen]).predict_proba(table.iloc[unseen])
            is_true = model.classes_ == y[unseen, None]
            error = 100 * np.mean(model.classes_[p.argmax(axis=1)] != y[unseen])
            scores.append((error, -np.log(np.maximum((p * is_true).sum(axis=1), LEAST_PROBABILITY)).mean()))
        yield scores


def compare_defaults(names: list[str]) -> None:
    shapes, scores = [], []
    for name in tqdm(names, leave=False, disable=None):
        X, y = TABLES[name]()
        shapes.append([name, f"{len(X):,} × {X.shape[1]}", y.nunique()])
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of classes with under four rows
            scores.append(np.mean(list(cross_validate(X, pd.factorize(y, sort=True)[0])), axis=0).T)
    errors, losses = np.array(scores).transpose(1, 0, 2)
    behind = errors[:, 0] - errors[:, 1:].min(axis=1)
    rows = [[*shape, *row, gap] for shape, row, gap in zip(shapes, errors, behind, strict=True)]
    rows.append(["mean", None, None, *errors.mean(axis=0), behind.mean()])
    show("Cross-validated error in %", rows, ["table", "size", "K", *MODELS, "behind the best peer"], ".1f")
    leads = errors - errors[:, :1]
    rows = [
        ["mean error, %", *errors.mean(axis=0)],
        ["standard error of its difference from SAMME's", *leads.std(axis=0, ddof=1) / np.sqrt(len(names))],
        ["mean log-loss", *losses.mean(axis=0)],
        ["tables with the least log-loss", *np.bincount(losses.argmin(axis=1), minlength=len(MODELS))],
    ]
    show("Over all the tables", rows, ["", *MODELS], ".3f")


def at_least_one_row(error: np.ndarray | float, n_rows: int) -> np.ndarray:
    """An error of 0 would make any geometric mean 0."""
    return np.maximum(error, 1 / n_rows)


def log_loss(log_probabilities: np.ndarray, y: np.ndarray) -> float:
    return -log_probabilities[np.arange(len(y)), y].mean()


def least_log_loss(votes: np.ndarray, y: np.ndarray) -> float:
    """At the single temperature that suits these very rows best."""
    return minimize_scalar(lambda t: log_loss(log_softmax(votes / np.exp(t), axis=1), y), bounds=(-5, 15)).fun


def measure_test_rows(names: list[str], folder: str | None) -> None:
    errors, losses = {}, {}
    for name in names:
        X, y, X_test, y_test = load(name, folder)
        ours, theirs = SAMME().fit(X, y), AdaBoostClassifier(random_state=0).fit(X, y)
        wrong = at_least_one_row(1 - np.array([model.score(X_test, y_test) for model in (theirs, ours)]), len(y_test))
        errors[name] = [ours.max_leaf_nodes_, *100 * wrong, wrong[1] / wrong[0]]
        votes = ours.votes(X_test)
        tables = theirs.predict_log_proba(X_test), log_softmax(votes, axis=1), ours.predict_log_proba(X_test)
        losses[name] = [log(ours.n_classes_), *(log_loss(p, y_test) for p in tables), least_log_loss(votes, y_test)]

    rows = [[name, *row] for name, row in errors.items()]
    if uci := [row[1:] for name, row in errors.items() if name in datasets.UCI_SETS]:
        rows.append(["geometric mean, UCI", None, *gmean(uci)])
    show("Test error in %", rows, ["set", "leaves", "scikit-learn", "SAMME", "ratio"], ".2f")
    rows = [[name, *row, "yes" if row[3] <= row[4] + max(row[4] / 4, 0.02) else "NO"] for name, row in losses.items()]
    rows.append(["geometric mean", *gmean([row[:4] for row in losses.values()])])
    headers = ["set", "guessing", "scikit-learn", "T = 1", "auto", "best T", "within 25% or 0.02"]
    show("Test log-loss", rows, headers, ".3f")


def measure_noise(n_repeats: int = 20) -> None:
    rows, classes = [], {"2": [0.5] * 2, "2, one of 5%": [0.95, 0.05], "3": [1 / 3] * 3, "10": [0.1] * 10}
    for n_rows, (name, shares) in product((100, 300, 3000), classes.items()):
        excess = []
        for seed in range(n_repeats):
            random, K = np.random.default_rng([seed, n_rows, len(shares)]), len(shares)
            X, y = random.normal(size=(n_rows + 5000, 5)), random.choice(K, n_rows + 5000, p=shares)
            y[:K] = range(K)  # so that every class is seen
            frequencies = np.bincount(y[:n_rows]) / n_rows
            loss = log_loss(SAMME().fit(X[:n_rows], y[:n_rows]).predict_log_proba(X[n_rows:]), y[n_rows:])
            excess.append(100 * (loss / -np.log(frequencies[y[n_rows:]]).mean() - 1))
        rows.append([n_rows, name, np.mean(excess), max(excess)])
    title = f"Test log-loss on pure noise, in % above that of the class frequencies, over {n_repeats} draws"
    show(title, rows, ["rows", "classes", "mean", "worst"], ".2f")


def show(title: str, rows: list[list], headers: list[str], digits: str) -> None:
    print(title, tabulate(rows, headers, "github", floatfmt=f"z{digits}"), sep="\n\n", end="\n\n", flush=True)


def main() -> None:
    every_set = [*TABLES, *datasets.UCI_SETS, *SIMULATIONS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=["set-aside", "tuning", "test", "noise"], help="default: all")
    parser.add_argument("--sets", nargs="+", choices=every_set, default=every_set, metavar="NAME")
    parser.add_argument("--data", help="the folder with the UCI files (default: $SAMME_MATH_DATA, or download them)")
    args = parser.parse_args()
    for part, tables in ("set-aside", SET_ASIDE), ("tuning", TUNING):
        if args.part in (None, part) and (names := [name for name in tables if name in args.sets]):
            compare_defaults(names)
    if args.part in (None, "test") and (names := [name for name in args.sets if name not in TABLES]):
        measure_test_rows(names, args.data)
    if args.part in (None, "noise"):
        measure_noise()


if __name__ == "__main__":
    main()
