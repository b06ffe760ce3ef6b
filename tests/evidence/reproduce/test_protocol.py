import json

import numpy as np
import pytest
from joblib import parallel_config
from joblib.parallel import ThreadingBackend
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.tree import DecisionTreeClassifier

from samme_math import SAMME, SAMMER
from samme_math.datasets import DataError, Split, gaussians
from samme_math.evidence.reproduce import as_json, from_json, protocol, reproduce
from samme_math.evidence.reproduce.comparison import mean_and_standard_error
from samme_math.evidence.reproduce.methods import run

SMALL = Split(*gaussians(40, seed=0), *gaussians(200, seed=1))


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config(n_jobs=1):
        yield


@pytest.fixture(scope="module")
def small():
    with parallel_config(n_jobs=1):
        return protocol.experiment("vowel", [SMALL])


def test_one_vs_rest_agrees_with_scikit_learn():
    split = Split(*gaussians(200, seed=0), *gaussians(500, seed=1))
    ours = run("one-vs-rest", 2, [5, 20], split)
    for stage, rounds in enumerate([5, 20]):
        booster = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=rounds)
        models = OneVsRestClassifier(booster).fit(split.X_train, split.y_train).estimators_
        # scikit-learn divides a score by the sum of the steps.
        scores = [model.decision_function(split.X_test) * model.estimator_weights_.sum() for model in models]
        assert np.array_equal(ours.wrong[stage], np.argmax(scores, axis=0) != split.y_test)
    assert ours.total_leaves == [3 * 2 * 5, 3 * 2 * 20]


@pytest.mark.parametrize(("method", "booster"), [("SAMME", SAMME), ("SAMME.R", SAMMER)])
def test_a_stage_is_the_model_of_that_many_rounds(method, booster):
    shorter = booster(7, max_leaf_nodes=3).fit(SMALL.X_train, SMALL.y_train)
    assert np.array_equal(run(method, 3, [7, 30], SMALL).wrong[0], shorter.predict(SMALL.X_test) != SMALL.y_test)


def test_a_class_that_one_tree_separates_wins_no_row_that_it_rejects():
    X, y = gaussians(150, n_classes=4, n_features=2, spacing=1)
    X[y == 0] += 100
    X_test, y_test = gaussians(300, seed=1, n_classes=4, n_features=2, spacing=1)
    as_class_zero = run("one-vs-rest", 4, [200], Split(X, y, X_test, np.zeros_like(y_test)))
    assert as_class_zero.rounds_kept == 1
    assert as_class_zero.wrong.all()
    assert not run("one-vs-rest", 4, [200], Split(X, y, X_test + 100, np.zeros_like(y_test))).wrong.any()


def test_cross_validation_agrees_with_scikit_learns(small):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for leaves, error in small.cross_validation["SAMME"].items():
        scores = cross_val_score(SAMME(100, leaves, temperature=1), SMALL.X_train, SMALL.y_train, cv=folds)
        assert error == pytest.approx(100 * (1 - scores.mean()))


def test_the_least_error_is_chosen_and_ties_go_to_the_smaller_tree():
    assert protocol.best_size({16: 1.0, 8: 1.0, 4: 2.0, 2: 3.0}) == 8


def test_candidates_end_where_one_tree_is_complete():
    X = np.arange(20.0)[:, None]
    assert protocol.candidate_leaves(X, np.arange(20) // 5 % 3) == [2, 4]
    assert protocol.candidate_leaves(X, np.arange(20) // 4 % 3) == [2, 4, 8]


def test_no_choice_depends_on_the_test_rows_or_on_the_back_end(small):
    class Cluster(ThreadingBackend):
        supports_retrieve_callback = False  # so it can't return a generator
        workers = []

        def configure(self, n_jobs, *args, **kwargs):
            self.workers.append(n_jobs)
            return super().configure(n_jobs, *args, **kwargs)

    with parallel_config(backend=Cluster(), n_jobs=3):
        scrambled = protocol.experiment("vowel", [SMALL._replace(y_test=SMALL.y_test[::-1])])
    assert Cluster.workers == [3, 3]
    assert scrambled.cross_validation == small.cross_validation
    assert [row.total_leaves for row in scrambled.rows] == [row.total_leaves for row in small.rows]
    assert scrambled.last("SAMME").test_error > small.last("SAMME").test_error + 20


def test_standard_errors():
    assert mean_and_standard_error(np.array([[1, 0, 0, 0, 0] * 20])) == (20, 4)
    assert mean_and_standard_error(np.array([[1, 1], [0, 1]])) == (75, 25)


def test_rows_stand_beside_the_papers(small):
    rows = json.loads(as_json([small]))["rows"]
    assert [(row["method"], row["rounds"], row["paper_error"]) for row in rows[:2] + rows[6:8]] == [
        ("tree", 1, 53.0),
        ("one-vs-rest", 200, 52.8),
        ("SAMME", 600, 43.3),
        ("SAMME.R", 200, 43.9),
    ]
    rival, samme = small.last("one-vs-rest"), small.last("SAMME")
    assert rival.minus_samme == pytest.approx(rival.test_error - samme.test_error)
    assert f"{samme.test_error:.2f} ± {samme.standard_error:.2f}" in str(small)
    assert from_json(as_json([small])) == {"vowel": small}


def test_progress_goes_to_standard_error(capsys):
    protocol.experiment("vowel", [Split(*gaussians(30, spacing=20), *gaussians(5))], progress=True)
    printed = capsys.readouterr()
    assert not printed.out and "vowel: choosing leaves" in printed.err


def test_names_and_files_are_checked_before_any_work(tmp_path):
    with pytest.raises(ValueError, match="Did you mean vowel"):
        reproduce(["waveform", "vowels"], tmp_path)
    with pytest.raises(DataError, match=r"(?s)Cannot read .*vowel-context.data.*needs:.*sat.trn.*sat.tst"):
        reproduce(["waveform", "Vowel", "satimage"], tmp_path)
