"""Text, categories and dates are fitted as they are, and a tree can be read in their terms."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss

from samme_math import SAMME, SAMMER, AdaBoostM1, AdaBoostMM, audit

pytestmark = pytest.mark.filterwarnings("error")
random = np.random.default_rng(0)
TOWNS = ["Oslo", "Lima", "Kyiv", "Suva", "Doha", "Baku"]
codes, x = random.integers(6, size=300), random.normal(size=300)
y = (codes + (x + random.normal(size=300) > 1)) % 3
towns = [None if gap else TOWNS[code] for code, gap in zip(codes, random.random(300) < 0.05, strict=True)]
PLAIN = pd.DataFrame({"town": towns, "x": x})
days = pd.to_datetime("2020-01-01") + pd.to_timedelta((100 * x).round(), "D")


@pytest.mark.parametrize(
    "frame",
    [
        *[PLAIN.astype({"town": dtype}) for dtype in (object, "string", "category")],
        PLAIN.assign(town=pd.Categorical(towns, ["unused", *TOWNS], ordered=True)),
        PLAIN.assign(town=[f" {town}" if town and i % 2 else town or "" for i, town in enumerate(towns)]),
        *[
            pl.DataFrame({"town": pl.Series(towns, dtype=t), "x": x})
            for t in (pl.String, pl.Categorical, pl.Enum(TOWNS))
        ],
    ],
)
def test_every_way_of_holding_categories_gives_one_model(frame):
    model, expected = SAMME(12).fit(frame, y), SAMME(12).fit(PLAIN, y).predict_proba(PLAIN)
    assert_array_equal(model.predict_proba(frame), expected)
    assert_array_equal(model.predict_proba(PLAIN), expected)


@pytest.mark.parametrize("algorithm", [SAMME, SAMMER, AdaBoostM1, AdaBoostMM])
def test_neither_the_names_of_categories_nor_the_order_of_rows_matters(algorithm):
    renamed = PLAIN.assign(town=PLAIN.town.str[::-1])
    expected = algorithm(12).fit(PLAIN, y)
    assert_allclose(algorithm(12).fit(renamed[::-1], y[::-1]).predict_proba(renamed), expected.predict_proba(PLAIN))
    assert audit(expected, PLAIN, y)


def test_a_new_category_counts_as_missing():
    model = SAMME(12).fit(PLAIN, y)
    for blank in None, np.nan:
        assert_array_equal(model.votes(PLAIN.assign(town="Rome")), model.votes(PLAIN.assign(town=blank)))


def test_a_stump_can_part_any_two_sets_of_categories():
    frame = pd.DataFrame({"town": np.array(TOWNS)[codes]})
    stump = SAMME(1, 2).fit(frame, np.where(codes % 2, "odd", "even")).estimators_[0]
    assert (codes % 2).mean() < 0.5
    assert str(stump) == "town in {Doha, Kyiv, Oslo} or missing: even\ntown in {Baku, Lima, Suva}: odd"


@pytest.mark.parametrize("alone", [True, False])
def test_hundreds_of_categories_that_matter(alone):
    random = np.random.default_rng(1)
    codes, answers = random.integers(300, size=7000), random.choice(3, 300, p=[0.6, 0.3, 0.1])
    frame = pd.DataFrame({"shop": [f"s{code}" for code in codes], "x": 0 if alone else random.random(7000)})
    assert SAMME().fit(frame[:6000], answers[codes[:6000]]).score(frame[6000:], answers[codes[6000:]]) > 0.98


@pytest.mark.parametrize("n_values", [150, 10**9])
def test_serial_numbers_and_other_idle_categories_do_no_harm(n_values):
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"x": random.normal(size=4000), "id": [f"n{i}" for i in random.integers(n_values, size=4000)]})
    y = 2 * frame.x + random.logistic(size=4000) > 0
    losses = [
        log_loss(y[1500:], SAMME().fit(t[:1500], y[:1500]).predict_proba(t[1500:])) for t in (frame, frame[["x"]])
    ]
    assert losses[0] < 1.05 * losses[1]


@pytest.mark.parametrize(
    "column",
    [
        days.as_unit("ns"),
        days.as_unit("s"),
        days.tz_localize("UTC").tz_convert("Asia/Tokyo"),
        days.date,
        days.to_period("D"),
        days.strftime("%Y-%m-%d"),
        days.strftime("%Y-%m-%d %H:%M:%S UTC"),
        pd.Categorical(days),
        pl.Series(list(days.date)),
        pl.Series(days.to_numpy()).dt.replace_time_zone("UTC"),
    ],
)
def test_every_way_of_holding_dates_gives_one_model(column):
    frame = (pl if isinstance(column, pl.Series) else pd).DataFrame({"day": column})
    seconds = (days - pd.Timestamp(0)).total_seconds().to_numpy()[:, None]
    model, expected = SAMME(8).fit(frame, y), SAMME(8).fit(seconds, y).predict_proba(seconds)
    assert_array_equal(model.predict_proba(frame), expected)
    assert_array_equal(model.predict_proba(pd.DataFrame({"day": days})), expected)


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize(
    ("values", "condition"),
    [
        ([datetime.date(2020, 1, day) for day in (1, 2, 4)], "2020-01-03"),
        ([datetime.timedelta(hours=hours) for hours in (1, 2, 4)], "3:00:00"),
        ([datetime.timedelta(hours=hours) for hours in (-5, -4, -2)], "-3:00:00"),
        ([datetime.time(hours) for hours in (1, 2, 4)], "3:00:00"),
    ],
)
def test_times_are_printed_as_times_and_may_be_missing(library, values, condition):
    stump = SAMME(1, 2).fit(library.DataFrame({"t": [*values, None]}), list("aabb")).estimators_[0]
    assert str(stump) == f"t <= {condition}: a\nt > {condition} or missing: b"


@pytest.mark.parametrize(
    ("fitted", "given", "cause"),
    [
        (days, x, "numbers, not dates"),
        (x, days, "dates, not numbers"),
        (x, towns, "text.*not numbers"),
        (codes, pd.Categorical(towns), "text.*not numbers"),
        (towns, codes, "numbers, not categories"),
        (towns, days, "dates, not categories"),
        (np.array(["1", "01", "001", "A", "B", "C"])[codes + (codes == 0)], codes, "could be the category"),
    ],
)
def test_a_column_of_another_kind_at_predict_is_named(fitted, given, cause):
    with pytest.raises(ValueError, match=f"'c'.*{cause}"):
        SAMME(2).fit(pd.DataFrame({"c": fitted}), y).predict(pd.DataFrame({"c": given}))


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        (["01", "02", "03", "X"], [1, 2, 3, None]),
        (["0.50", "1.0", "2.50", "X"], [0.5, 1, 2.5, 7]),
        (["TRUE", "FALSE", "maybe", "maybe"], [True, False]),
        ([True, False, True, False], ["TRUE", "false"]),
        (["2020-01-01", "2020-01-02", "never", "soon"], [datetime.datetime(2020, 1, day) for day in (1, 2)]),
        (["é", "ö", "a", "b"], ["e\u0301", "o\u0308"]),
    ],
)
@pytest.mark.parametrize("library", [pd, pl])
def test_a_category_is_known_however_the_next_file_was_read(library, fitted, given):
    model = SAMME(5, 4).fit(library.DataFrame({"c": fitted * 9}), [fitted.index(value) for value in fitted] * 9)
    expected = [*fitted[:3], None][: len(given)]
    assert_array_equal(model.votes(library.DataFrame({"c": given})), model.votes(library.DataFrame({"c": expected})))


def test_a_new_word_among_categories_that_are_numbers_counts_as_missing():
    model = SAMME(12).fit(pd.DataFrame({"rooms": pd.Categorical(codes.astype(str))}), y)
    given, expected = pd.DataFrame({"rooms": pd.Categorical(["2", "6+"])}), pd.DataFrame({"rooms": [2, None]})
    assert_array_equal(model.votes(given), model.votes(expected))


@pytest.mark.parametrize("later", [towns, days, x])
def test_a_column_that_was_blank_in_fit_may_hold_anything(later):
    frame = pd.DataFrame({"notes": np.nan, "x": x})
    expected = SAMME(12).fit(frame.to_numpy(), y).predict_proba(frame.to_numpy())
    assert_array_equal(SAMME(12).fit(frame, y).predict_proba(frame.assign(notes=later)), expected)


amounts = 1000 + 37 * np.arange(300)
dates = pd.date_range("2020", periods=300, freq="31h")
UNREADABLE = [
    *[dates.strftime(f) for f in ("%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%a, %d %b %Y %H:%M", "%Y.%m.%d", "%d.%m.%y")],
    *[[f"{amount:,}".replace(",", mark) for amount in amounts] for mark in " \u202f'"],
    *[[form.format(amount) for amount in amounts] for form in ("{} kg", "{}cm", "{} EUR", "({})", "−{}")],
    [f"{amount // 600}:{amount % 60:02}" for amount in amounts],
    pd.to_timedelta(amounts, "s").astype(str),
    [*map(str, amounts[5:]), "unknown", "tbd", "<5", "--", "n.a."],
]


@pytest.mark.parametrize("column", UNREADABLE)
def test_amounts_and_dates_that_would_be_lost_as_categories_are_refused(column):
    frame = pd.DataFrame({"c": column, "x": x})
    with pytest.raises(ValueError, match="'c'.*numbers or dates.*category dtype"):
        SAMME(2).fit(frame, y)
    assert SAMME(2).fit(frame.astype({"c": "category"}), y).feature_importances_.tolist() == [0, 1]


@pytest.mark.parametrize("n_serials", [1, 50])
def test_a_spreadsheet_s_serial_numbers_among_dates_are_refused(n_serials):
    column = [*map(str, range(44000, 44000 + n_serials)), *dates[n_serials:].astype(str)]
    with pytest.raises(ValueError, match="'c'.*'44000', not dates"):
        SAMME(2).fit(pd.DataFrame({"c": column}), y)


@pytest.mark.parametrize(
    "column",
    [
        [f"{i % 30} kg" for i in range(300)],
        pd.Categorical([f"{i % 30}%" for i in range(300)]),
        pl.Series([str(i % 30 or "other") for i in range(300)], dtype=pl.Categorical),
    ],
)
def test_categories_may_look_like_amounts(column):
    frame, labels = (pl if isinstance(column, pl.Series) else pd).DataFrame({"c": column}), np.arange(300) % 2
    assert SAMME(1, 2).fit(frame, labels).score(frame, labels) == 1


@pytest.mark.parametrize("column", [pd.Series(amounts, dtype="Int64"), pd.Series(dates)])
def test_gaps_as_pandas_writes_them_are_missing(column):
    frame = pd.DataFrame({"c": column.mask(codes == 0)})
    text = pd.DataFrame({"c": [str(value) for value in frame.c]})
    assert_array_equal(SAMME(5).fit(text, y).votes(text), SAMME(5).fit(frame, y).votes(frame))


@pytest.mark.parametrize("column", [np.ones((300, 2)), [{"a": 1}] * 300])
def test_a_nested_column_is_named(column):
    with pytest.raises(TypeError, match="'c'.*arrays or structs"):
        SAMME(2).fit(pl.DataFrame({"c": pl.Series(column), "x": x}), y)


def test_a_tree_refuses_other_columns():
    tree = SAMME(2).fit(PLAIN.assign(town=codes), y).estimators_[0]
    with pytest.raises(ValueError, match="same order"):
        tree.predict(PLAIN.assign(town=codes)[["x", "town"]])


@pytest.mark.parametrize("names", [[0, 1], [2021, 2020], [("a", 1), ("a", 2)], ["column_names", "items"]])
def test_reordered_columns_are_refused_whatever_their_names(names):
    frame = pd.DataFrame(dict(zip(names, [codes, x], strict=True)))
    model = SAMME(2).fit(frame, y)
    assert str(names[0]) in str(model.estimators_[0])
    for predictor in model, model.estimators_[0]:
        with pytest.raises(ValueError, match="same order"):
            predictor.predict(frame[names[::-1]])


def test_other_positions_may_stand_for_the_columns():
    frame = pd.DataFrame({1: codes, 2: x})
    model = SAMME(2).fit(frame, y)
    assert_array_equal(model.votes(frame.set_axis([0, 1], axis=1)), model.votes(frame))


def test_a_tree_is_printed_and_drawn_with_names_as_plain_text():
    frame = pd.DataFrame({"$\\bad{$": [0, 1, 2, 3, 4], "kind\n": ["$a$"] * 4 + ["b, c"]})
    tree = (
        SAMME(1, 3)
        .fit(frame.iloc[[0, 1, 2, 3, 4]].assign(**{"$\\bad{$": [0, 0, 0, 2, 2]}), ["x", "x", "x", "y", "$z"])
        .estimators_[0]
    )
    assert str(tree).splitlines() == [
        "$\\bad{$ <= 1 or missing: x",
        "$\\bad{$ > 1",
        "|   'kind\\n' in {'b, c'}: $z",
        "|   'kind\\n' in {$a$} or missing: y",
    ]
    figure = tree.draw(max_depth=1)
    assert {"$\\bad{$ > 1", "x", "2 more leaves"} <= {text.get_text() for text in figure.axes[0].texts}
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_trees_of_one_leaf_and_of_great_depth_can_be_read():
    lone = SAMME(1).fit(np.ones((3, 1)), [0, 0, 1]).estimators_[0]
    assert str(lone) == "all rows: 0" and lone.draw()._repr_png_()
    deep = SAMME(1, 1500, temperature=1).fit(np.arange(1500)[:, None], np.arange(1500) % 2).estimators_[0]
    assert len(str(deep).splitlines()) == 2 * 1499 and deep.draw()._repr_png_()


def test_long_names_are_drawn_whole_and_their_boxes_keep_apart():
    question = "How satisfied were you with the service that you received at your last visit to one of our branches?"
    answers = [f"The customer will probably renew {what}" for what in ("all", "some", "nothing")]
    model = SAMME(1, 3).fit(pd.DataFrame({question: [1, 2, 2, 3]}), [answers[i] for i in (0, 1, 1, 2)])
    figure = model.estimators_[0].draw(max_depth=None)
    texts = figure.axes[0].texts
    assert {*answers, f"{question} > 2.5"} <= {text.get_text().replace("\n", " ") for text in texts}
    figure.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent() for text in texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("max_depth", [-1, 1.5, "all"])
def test_a_bad_depth_to_draw_is_named(max_depth):
    with pytest.raises(ValueError, match="max_depth"):
        SAMME(1).fit(PLAIN, y).estimators_[0].draw(max_depth)
