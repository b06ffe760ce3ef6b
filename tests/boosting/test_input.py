"""Data as people hold it gives the same model as clean data, or an error that names the cause."""

import datetime
import warnings
from decimal import Decimal
from enum import Enum

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import DataConversionWarning
from sklearn.tree import DecisionTreeClassifier

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM

pytestmark = pytest.mark.filterwarnings("error")
random = np.random.default_rng(0)
X = random.integers([9, 4, 2], size=(60, 3)).astype(float)
y = (X.sum(axis=1) + random.integers(2, size=60)).astype(int) % 3
HOLED = np.where(random.random(X.shape) < 0.1, np.nan, X)
NAMES = ["age", "grade", "smokes"]
Colour = Enum("Colour", "A B C")
DAYS = [datetime.date(2020, 1, day) for day in (1, 2, 3)]


def frame(table, *dtypes):
    return pd.DataFrame(table, columns=NAMES).astype(dict(zip(NAMES, dtypes, strict=False)))


def polars(table, *dtypes):
    return pl.DataFrame(table, NAMES, nan_to_null=True).cast(dict(zip(NAMES, dtypes, strict=False)))


@pytest.mark.parametrize(
    ("clean", "table"),
    [
        *[(X, X.astype(dtype)) for dtype in (np.int8, np.uint64, np.float16, np.float32, ">f8", object, str)],
        (X, X.tolist()),
        (X, np.asfortranarray(X)),
        (X, X[::-1].repeat(2, axis=1).copy()[::-1, ::2]),
        (X, sparse.csr_matrix(X)),
        (X, sparse.coo_array(X)),
        (X, frame(X, int, "category", bool)),
        (X, frame(X, "Sparse[float]").set_axis(range(60, 0, -1))),
        (X, frame(X).map(Decimal)),
        (X, pd.DataFrame(X)),
        (X, polars(X, pl.Decimal(5, 1), pl.UInt8, pl.Boolean)),
        (HOLED, frame(HOLED, "Int64", "category", "boolean")),
        (HOLED, frame(HOLED, "Float32", "Int8", "boolean").to_numpy()),
        (HOLED, polars(HOLED, pl.Float32, pl.Int64, pl.Boolean)),
        (HOLED, np.where(np.isnan(HOLED), None, HOLED).tolist()),
        (HOLED, frame(np.where(np.isnan(HOLED), "?", HOLED.astype(str)))),
        (HOLED, np.ma.array(X.astype(int), mask=np.isnan(HOLED))),
    ],
    ids=lambda table: type(table).__name__,
)
def test_tables(clean, table):
    model, expected = SAMME(8).fit(table, y), SAMME(8).fit(clean, y)
    assert_array_equal(model.predict_proba(table), expected.predict_proba(clean))
    assert_array_equal(model.estimators_[0].predict(table), expected.estimators_[0].predict(clean))


@pytest.mark.parametrize("estimator", [None, DecisionTreeClassifier(max_depth=2, random_state=0)])
@pytest.mark.parametrize(
    ("classes", "hold"),
    [
        *[(["a", "b", "c"], hold) for hold in (list, tuple, np.array, pd.Series, pd.Categorical, pl.Series)],
        (["a", "b", "c"], lambda labels: pl.Series(labels, dtype=pl.Categorical)),
        (["a", "b", "c"], lambda labels: np.array(labels, dtype="T")),
        ([b"a", b"b", b"c"], list),
        ([-5, 0, 2**60], lambda labels: pd.Series(labels, dtype="Int64")),
        ([1, 2, 3], lambda labels: np.array(labels, dtype=object)),
        ([0.5, 1.5, 2.5], np.array),
        ([1, 2, "other"], list),
        ([(0, 1), (0, 2), (1, 0)], pd.Series),
        (list(Colour), list),
        (DAYS, list),
        (list(np.array(DAYS, dtype="datetime64[s]")), pd.Series),
        (list(pd.interval_range(0, 3)), pd.Categorical),
    ],
)
def test_labels(classes, hold, estimator):
    labels = hold([classes[k] for k in y])
    model, expected = SAMME(4, estimator=estimator).fit(X, labels), SAMME(4, estimator=estimator).fit(X, y)
    assert list(model.classes_) == classes
    assert list(model.predict(X)) == [classes[k] for k in expected.predict(X)]
    assert model.score(X, labels) == expected.score(X, y)


def test_boolean_labels_stay_boolean():
    assert SAMME(3).fit(X, pd.Series(y > 0, dtype="boolean")).predict(X).dtype == bool


@pytest.mark.parametrize("labels", [y[:, None], pd.DataFrame({"y": y}), pl.DataFrame({"y": y}), y[:, None].astype(str)])
def test_a_column_of_labels(labels):
    with pytest.warns(DataConversionWarning):
        assert_array_equal(SAMME(4).fit(X, labels).votes(X), SAMME(4).fit(X, y).votes(X))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.where(X == 8, np.inf, X), "infinity.*column 0"),
        (frame(X).assign(debt=-np.inf), "infinity.*'debt'"),
        ([[1, "Oslo"]] * 60, "Column 1.*text.*frame"),
        (frame(X).assign(pay=[*map(str, range(59)), "12o"]), "'pay'.*'12o'"),
        (frame(X).assign(pay=[f"{50 * i:,}" for i in range(60)]), "'pay'.*local format.*'1,000'"),
        (frame(X).assign(pay=[f"${i}.50" for i in range(60)]), "'pay'.*local format"),
        (frame(X).assign(born=pd.date_range("2020", periods=60).strftime("%d/%m/%Y")), "'born'.*local format"),
        (X.astype(int).astype("datetime64[D]"), "dates"),
        (frame(X).assign(time=1_700_000_000_000_000_000 + np.arange(60)), "'time'.*Subtract"),
        ([[10**30 + i] for i in range(60)], "Column 0.*Subtract"),
        (X + 1j, "Complex"),
        (X[:, 0], "2D array"),
        (frame(X)["age"], "2-dimensional"),
        (frame(X)[:0], "0 sample"),
        (X[:-1], "59 rows and 60 labels"),
        (sparse.csr_array((60, 10**8)), "sparse.*limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table(table, cause):
    model = SAMME()
    with pytest.raises(ValueError, match=cause):
        model.fit(table, y)
    assert vars(model) == model.get_params()


@pytest.mark.parametrize(
    "labels",
    [
        [0, None, 1],
        [0, np.nan, 1],
        ["a", np.nan, "b"],
        pd.Series(["a", None, "b"]),
        pd.Series(["a", None, "b"], dtype="string"),
        pd.Series([0, None, 1], dtype="Int64"),
        pd.Series([True, None, False], dtype="boolean"),
        pd.Categorical(["a", None, "b"]),
        pd.to_datetime([DAYS[0], None, DAYS[1]]),
        pl.Series(["a", None, "b"]),
        pl.Series([0, None, 1]),
        np.ma.array([0, 1, 1], mask=[0, 1, 0]),
    ],
)
def test_a_missing_label(labels):
    with pytest.raises(ValueError, match="missing.*row 1"):
        SAMME().fit(X[:3], labels)


@pytest.mark.parametrize(("labels", "cause"), [(random.random(60), "regression"), (np.eye(3)[y], "1d array")])
def test_a_target_that_is_not_labels(labels, cause):
    with pytest.raises(ValueError, match=cause):
        SAMME().fit(X, labels)


def test_scoring_with_labels_of_another_type():
    with pytest.raises(ValueError, match="labels such as '"):
        SAMME(2).fit(X, y).score(X, y.astype(str))


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, -1, 1], "negative.*row 1"),
        ([1, np.nan, 1], "NaN"),
        ([1, np.inf, 1], "infinity"),
        ([0, 0, 0], "zero"),
        ([1, 1], "shape"),
        ([1, "heavy", 1], "numbers"),
    ],
)
def test_bad_weights(weights, cause):
    with pytest.raises(ValueError, match=cause):
        SAMME().fit(X[:3], [0, 1, 1], weights)


@pytest.mark.parametrize("hold", [frame, polars])
def test_other_columns_at_predict_time(hold):
    model = SAMME(2).fit(hold(X), y)
    assert list(model.feature_names_in_) == NAMES
    for columns, cause in [(NAMES[::-1], "same order"), (NAMES[:2], "smokes")]:
        with pytest.raises(ValueError, match=cause):
            model.predict(hold(X)[columns])


@pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
def test_the_callers_arrays_are_neither_changed_nor_kept(algorithm):
    originals = HOLED, y, np.linspace(1, 2, 60)
    arrays = [array.copy() for array in originals]
    model = algorithm(5).fit(*arrays)
    model.row_weights(*arrays)
    before = model.predict_proba(arrays[0])
    for array, original in zip(arrays, originals, strict=True):
        assert_array_equal(array, original)
        array[:] = 0
    assert_array_equal(model.predict_proba(HOLED), before)


@pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
@pytest.mark.parametrize(("n_rows", "n_features", "K"), [(2, 1, 2), (3, 70, 3), (257, 9, 17), (600, 2, 300)])
def test_any_shape_and_number_of_classes(algorithm, n_rows, n_features, K):
    y = np.arange(n_rows) % K
    X = np.asfortranarray(y[:, None] + np.random.default_rng(K).random((n_rows, n_features)), np.float32)
    model = algorithm(3, 10**9).fit(X, y)
    assert_array_equal(model.predict(X), y)
    assert_allclose(model.predict_proba(X[:1]).sum(), 1)


def test_a_lazy_frame():
    with warnings.catch_warnings(action="ignore"), pytest.raises(ValueError, match="collect"):  # Polars warns too
        SAMME().fit(polars(X).lazy(), y)
