"""One column of the user's table: what kind of thing it holds, and its values as numbers."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import cached_property
from math import nan
from numbers import Real
from typing import Any

import numpy as np

from .categories import FEWEST_ROWS

# Gaps, among numbers or dates written as text.
BLANKS = {"", "?", "-", ".", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"}
TRUTHS = {"false": 0.0, "true": 1.0}
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# "$1,200", "3,5", "40%", "01/02/2020" and "5 Mar 21". Their meaning varies by country, and categories would lose it.
LOCAL_NUMBER = r"(?=.*[,%$€£¥])[-+−$€£¥\s]*\d[\d.,'\s]*[%$€£¥]?"
LOCAL_DATE = r"\d\d?[/.-]\d\d?[/.-]\d{4}|\d{4}[/.-]\d\d?[/.-]\d\d?|\d\d?/\d\d?/\d\d"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WORDED_DATE = rf"([A-Za-z]+,? )?(\d\d?\.?[ /-]{MONTH}|{MONTH}[ /-]\d\d?),?[ /-](\d\d|\d{{4}})"
LOCAL_FORMAT = re.compile(f"{LOCAL_NUMBER}|({LOCAL_DATE}|{WORDED_DATE})(,? .*)?")
# "1 200", "(35)", "12 kg", "9:30" and "01.02.20". These also serve as categories, if they recur.
QUANTITY = re.compile(r"[-+−(]?\d[\d.,:'’\s]*\)?([a-zµ°²³/]{1,8}|(?<=\s)[A-Za-z]{1,3}|°[CF]|days \+?[\d:.]+)?")
FEW_WORDS, MANY_NUMBERS = 3, 20  # so few words among so many numbers are slips, not categories
NEARLY_ALL = 0.9
IF_NAMES = "If these are names, drop the column or give it a category dtype."


class Kind(StrEnum):
    NUMBER = "numbers"
    DATE = "dates"  # read as seconds since 1970, in UTC
    DURATION = "durations"  # read as seconds; a time of day counts from midnight
    TEXT = "text"


class Cells:
    """A column's values. Each distinct one is read once. `declared` says that its dtype is one for categories."""

    def __init__(self, name: Any, values: np.ndarray, declared: bool = False) -> None:
        if values.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: column {name!r} of X.")
        if values.ndim > 1:
            raise TypeError(f"Column {name!r} of X holds arrays or structs. Give each of their parts a column.")
        self.name, self.values, self.declared = name, values, declared
        self.is_typed = values.dtype.kind in "biufmM"

    def kind(self) -> Kind:
        if self.is_typed:
            return {"M": Kind.DATE, "m": Kind.DURATION}.get(self.values.dtype.kind, Kind.NUMBER)
        kinds = [kind for kind, _ in self._readings if kind]
        if len(kinds) >= MANY_NUMBERS and not self.declared:
            # A stray value of another kind is left for `numbers` to name.
            if Kind.TEXT not in kinds:
                return max(Kind, key=kinds.count)
            self._refuse_local_formats(kinds.count(Kind.TEXT))
            for kind in Kind.NUMBER, Kind.DATE:
                if kinds.count(kind) >= max(MANY_NUMBERS, len(kinds) - FEW_WORDS):
                    return kind
            self._refuse_lost_quantities(len(kinds))
        return kinds[0] if len(set(kinds)) == 1 else Kind.TEXT

    def _refuse_local_formats(self, n_words: int) -> None:
        local = [name for name in self._words if LOCAL_FORMAT.fullmatch(name)]
        if len(local) >= max(1, n_words - FEW_WORDS):
            raise ValueError(
                f"Column {self.name!r} of X holds numbers or dates in a local format, such as {local[0]!r}. Convert it "
                f"first: pandas.read_csv has the options thousands, decimal and date_format. {IF_NAMES}"
            )

    def _refuse_lost_quantities(self, n_values: int) -> None:
        """Amounts and dates that seldom recur would, as categories, all count as missing."""
        counts = np.bincount(self._distinct[1])[[kind is not None for kind, _ in self._readings]]
        if counts[counts < FEWEST_ROWS].sum() <= counts.sum() / 2:
            return
        others = [name for name in self._words if not (QUANTITY.fullmatch(name) or LOCAL_FORMAT.fullmatch(name))]
        if len(others) <= (1 - NEARLY_ALL) * n_values:
            raise ValueError(
                f"Column {self.name!r} of X looks like numbers or dates, but has text that can't be read as either, "
                f"such as {(others or self._words)[0]!r}. Convert it first. {IF_NAMES}"
            )

    def numbers(self, kind: Kind, advice: str) -> np.ndarray:
        """The values, which must be of this kind or missing."""
        if self.is_typed:
            numbers = _seconds(self.values) if self.values.dtype.kind in "mM" else self.values
            if self.kind() != kind and not np.isnan(numbers).all():
                raise ValueError(f"Column {self.name!r} of X holds {self.kind()}, not {kind}. {advice}")
            return numbers
        distinct, places = self._distinct
        readings = list(map(_with_truths, distinct, self._readings))
        # Among categories that are numbers, a word is a new category, and so missing.
        allowed = {None, kind} | ({Kind.TEXT} if self.declared and kind in dict(readings) else set())
        for value, (found, _) in zip(distinct, readings, strict=True):
            if found not in allowed:
                example = f"{'the string ' * isinstance(value, str)}{value!r}"
                raise ValueError(f"Column {self.name!r} of X holds {found}, such as {example}, not {kind}. {advice}")
        return np.array([number for _, number in readings])[places]

    def categories(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._names) - {""}))

    def codes(self, categories: tuple[str, ...], advice: str) -> np.ndarray:
        """Each value's place among the categories, or NaN."""
        if not categories:
            return np.full(len(self.values), nan)
        known = {name: code for code, name in enumerate(categories)}
        codes = np.array([known.get(name, nan) for name in self._names], float)
        if self.is_typed and np.isnan(codes).any():
            self._match_by_value(codes, categories, advice)
        return codes[self._distinct[1]]

    def _match_by_value(self, codes: np.ndarray, categories: tuple[str, ...], advice: str) -> None:
        """A CSV reader makes 1 of "01", and True of "TRUE", in a file whose column happens to hold no other text."""
        spellings: dict[tuple[Kind | None, float], list[int]] = {}
        for code, name in enumerate(categories):
            spellings.setdefault(_with_truths(name, _read_text(name)), []).append(code)
        kinds = {kind for kind, _ in spellings}
        for place in np.flatnonzero(np.isnan(codes)):
            kind, _ = reading = self._readings[place]
            if kind and kind not in kinds:
                raise ValueError(
                    f"Column {self.name!r} of X holds {kind}, not categories such as {categories[0]!r}. {advice}"
                )
            matches = spellings.get(reading, []) if kind else []
            if len(matches) > 1:
                raise ValueError(
                    f"Column {self.name!r} of X holds {self._names[place]}, which could be the category "
                    f"{categories[matches[0]]!r} or {categories[matches[1]]!r}. Read that column as text."
                )
            codes[place] = matches[0] if matches else nan

    @cached_property
    def _distinct(self) -> tuple[list[Any], np.ndarray]:
        if self.is_typed:
            distinct, inverse = np.unique(self.values, return_inverse=True)
            return list(distinct), inverse
        values = self.values.tolist()
        try:
            places = {value: place for place, value in enumerate(dict.fromkeys(values))}
        except TypeError as error:
            raise TypeError(
                f"Column {self.name!r} of X holds lists or the like ({error}). "
                "Each argument must be a string, a date or a number."
            ) from None
        return list(places), np.fromiter(map(places.__getitem__, values), np.intp, len(values))

    @cached_property
    def _readings(self) -> list[tuple[Kind | None, float]]:
        return [_read(value) for value in self._distinct[0]]

    @cached_property
    def _names(self) -> list[str]:
        return [_name(value) for value in self._distinct[0]]

    @cached_property
    def _words(self) -> list[str]:
        return [name for name, (kind, _) in zip(self._names, self._readings, strict=True) if kind == Kind.TEXT]


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or value != value  # pandas need not be installed


def _name(value: Any) -> str:
    """A value as a category: empty if it is missing, and the same for 1, 1.0 and "1"."""
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode(errors="backslashreplace")
        return unicodedata.normalize("NFC", text).strip()
    if _is_missing(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, Real) else str(value)


def _read(value: Any) -> tuple[Kind | None, float]:
    """A value's kind, or None if it is missing, and its number."""
    if isinstance(value, str | bytes):
        return _read_text(_name(value))
    if _is_missing(value):
        return None, nan
    value = getattr(value, "start_time", value)  # of a pandas period
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return Kind.DATE, (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if isinstance(value, time):
        value = datetime.combine(date.min, value, None) - datetime.min
    if isinstance(value, timedelta):
        return Kind.DURATION, value.total_seconds()
    if isinstance(value, np.datetime64 | np.timedelta64):
        return Kind.DATE if isinstance(value, np.datetime64) else Kind.DURATION, float(_seconds(np.array(value)))
    try:
        return Kind.NUMBER, float(value)
    except TypeError:
        return Kind.TEXT, nan


def _read_text(text: str) -> tuple[Kind | None, float]:
    if text.lower() in BLANKS:
        return None, nan
    with suppress(ValueError):
        if ISO_DATE.match(text):
            return _read(datetime.fromisoformat(text.removesuffix(" UTC")))
        return Kind.NUMBER, float(text)
    return Kind.TEXT, nan


def _with_truths(value: Any, reading: tuple[Kind | None, float]) -> tuple[Kind | None, float]:
    """The reading, but with "true" and "false" as the booleans that they spell."""
    truth = TRUTHS.get(value.strip().lower()) if isinstance(value, str) else None
    return reading if truth is None else (Kind.NUMBER, truth)


def _seconds(times: np.ndarray) -> np.ndarray:
    microseconds = times.astype(f"{times.dtype.kind}8[us]")
    return np.where(np.isnat(times), nan, microseconds.astype(np.int64) / 1e6)
