"""How the pickles here were made: `python write.py`, with samme_math 0.1.0 (commit 198d99a) installed.

Each file holds a fitted model, a table, and the model's answers on it.
"""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM
from samme_math.datasets import gaussians

METHODS = ["votes", "predict", "decision_function", "predict_proba", "predict_log_proba"]
X, y = gaussians(90, n_features=3)
labels = np.array(["low", "middle", "high"])[y]
holed = np.where(np.random.default_rng(0).random(X.shape) < [0.1, 0, 0], np.nan, X)
blanks = np.where(np.random.default_rng(1).random((12, 3)) < 0.3, np.nan, X[:12])

models = {a.__name__: (a(6).fit(holed, labels), blanks) for a in (SAMME, SAMMER, AdaBoostM1, AdaBoostMM)}
models["binned"] = SAMME(6, 2, 0.5, temperature=1, max_bins=8).fit(holed, y > 0), blanks
models["clones"] = SAMME(3, estimator=GaussianNB()).fit(X, labels), X[:12]
models["soft-clones"] = SAMMER(3, estimator=GaussianNB()).fit(X, labels), X[:12]
models["named"] = SAMME(4).fit(pd.DataFrame(X, columns=["a", "b", "c"]), y), blanks

(Path(__file__).parent / "unfitted.pickle").write_bytes(pickle.dumps(SAMME(7)))
for name, (model, table) in models.items():
    answers = {method: getattr(model, method)(table) for method in METHODS}
    answers |= {f"staged_{m}": np.array(list(getattr(model, f"staged_{m}")(table))) for m in [*METHODS, "answers"]}
    learners = {m: [getattr(learner, m)(table) for learner in model.estimators_] for m in ("predict", "predict_proba")}
    importances = model.feature_importances_ if model.estimator is None else None
    record = {"model": model, "X": table, "answers": answers, "learners": learners, "importances": importances}
    (Path(__file__).parent / f"{name}.pickle").write_bytes(pickle.dumps(record))
