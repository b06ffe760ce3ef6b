"""One column of the user's table: what kind of thing it holds, and its values as numbers."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import cached_property
from math import nan
from numbers import Real
from typing import Any

import numpy as np

BLANKS = {"", "?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "none"}  # gaps, among numbers or dates written as text
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# "$1,200", "3,5", "40%" and "01/02/2020". Their meaning varies by country, and as categories they would be lost.
LOCAL_NUMBER = r"(?=.*[,%$€£¥])[-+$€£¥ ]*\d[\d.,' ]*[%$€£¥]?"
LOCAL_DATE = r"(\d\d?[/.-]\d\d?[/.-]\d{4}|\d{4}/\d\d?/\d\d?|\d\d?/\d\d?/\d\d)( .*)?"
LOCAL_FORMAT = re.compile(f"{LOCAL_NUMBER}|{LOCAL_DATE}")
FEW_WORDS, MANY_NUMBERS = 3, 20  # so few words among so many numbers are slips, not categories


class Kind(StrEnum):
    NUMBER = "numbers"
    DATE = "dates"  # read as seconds since 1970, in UTC
    DURATION = "durations"  # read as seconds; a time of day counts from midnight
    TEXT = "text"


class Cells:
    """A column's values. Each distinct one is read once."""

    def __init__(self, name: Any, values: np.ndarray) -> None:
        if values.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: column {name!r} of X.")
        self.name, self.values = name, values

    def kind(self) -> Kind:
        if self.values.dtype.kind in "biufmM":
            return {"M": Kind.DATE, "m": Kind.DURATION}.get(self.values.dtype.kind, Kind.NUMBER)
        kinds = [kind for kind, _ in self._readings if kind]
        if Kind.TEXT in kinds and len(kinds) >= MANY_NUMBERS:
            self._refuse_local_formats(kinds.count(Kind.TEXT))
        if len(set(kinds)) == 1:
            return kinds[0]
        for kind in Kind.NUMBER, Kind.DATE:
            if kinds.count(kind) >= max(MANY_NUMBERS, len(kinds) - FEW_WORDS):
                return kind  # so that `numbers` names the stray value
        return Kind.TEXT

    def _refuse_local_formats(self, n_words: int) -> None:
        local = [name for name in self._names if LOCAL_FORMAT.fullmatch(name)]
        if len(local) >= max(1, n_words - FEW_WORDS):
            raise ValueError(
                f"Column {self.name!r} of X holds numbers or dates in a local format, such as {local[0]!r}. Convert it "
                "first: pandas.read_csv has the options thousands, decimal and date_format."
            )

    def numbers(self, kind: Kind, advice: str) -> np.ndarray:
        """The values, which must be of this kind or missing."""
        if self.values.dtype.kind in "biufmM":
            numbers = _seconds(self.values) if self.values.dtype.kind in "mM" else self.values
            if self.kind() != kind and not np.isnan(numbers).all():
                raise ValueError(f"Column {self.name!r} of X holds {self.kind()}, not {kind}. {advice}")
            return numbers
        distinct, places = self._distinct
        for value, (found, _) in zip(distinct, self._readings, strict=True):
            if found and found != kind:
                example = f"{'the string ' * isinstance(value, str)}{value!r}"
                raise ValueError(f"Column {self.name!r} of X holds {found}, such as {example}, not {kind}. {advice}")
        return np.array([number for _, number in self._readings])[places]

    def categories(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._names) - {""}))

    def codes(self, categories: tuple[str, ...]) -> np.ndarray:
        """Each value's place among the categories, or NaN."""
        codes = {name: code for code, name in enumerate(categories)}
        return np.array([codes.get(name, nan) for name in self._names], float)[self._distinct[1]]

    @cached_property
    def _distinct(self) -> tuple[list[Any], np.ndarray]:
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


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or value != value  # pandas need not be installed


def _name(value: Any) -> str:
    """A value as a category: empty if it is missing, and the same for 1, 1.0 and "1"."""
    if isinstance(value, str | bytes):
        return (value if isinstance(value, str) else value.decode(errors="backslashreplace")).strip()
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
        return _read(datetime.fromisoformat(text)) if ISO_DATE.match(text) else (Kind.NUMBER, float(text))
    return Kind.TEXT, nan


def _seconds(times: np.ndarray) -> np.ndarray:
    microseconds = times.astype(f"{times.dtype.kind}8[us]")
    return np.where(np.isnat(times), nan, microseconds.astype(np.int64) / 1e6)
