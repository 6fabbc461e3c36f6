"""A column of dates, as days since its earliest date."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
from flint import fmpq

from exactproj.errors import InputError, quoted
from exactproj.exact.decimals import Decimals
from exactproj.reading.containers import DAY, IN_UTC, date_of, has_zone
from exactproj.reading.digits import Place
from exactproj.reading.options import DATE_ORDERS
from exactproj.reading.spellings import MISSING, MONTHS, is_missing

_PART = r"[0-9]{1,4}|[a-z]{3,9}"
_PATTERN = (
    rf"^(?P<a>{_PART})[-/., ]+(?P<b>{_PART})(?:(?:st|nd|rd|th)?[-/., ]+(?P<c>[0-9]{{1,4}}))?"
    r"(?:[ t,]+(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9])(?:[.,](?P<micro>[0-9]{1,6})0*)?)?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|(?P<zone>[-+][0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?$"
)
_MONTH = "(?:0?[1-9]|1[0-2])"
_NUMERIC = rf"[0-9]{{4}}[-/][0-9]{{2}}$|{_MONTH}[-/](?:19|20)[0-9]{{2}}$|[0-9]+([-/.])[0-9]{{1,2}}\1[0-9]+"
_PACKED = {  # eight digits, as each order writes them
    "ymd": (r"^([0-9]{4})([0-9]{2})([0-9]{2})$", "$1-$2-$3"),
    **dict.fromkeys(("dmy", "mdy"), (r"^([0-9]{1,2})([0-9]{2})([0-9]{4})$", "$1-$2-$3")),
}
_SERIAL = r"^[2-5][0-9]{4}([.,][0-9]+(d0)?)?$"
_SELF_EVIDENT = r"^[0-9]{4}[^0-9]|[a-z]{3}.*[0-9]{4}|^[0-9]+[-/.][0-9]{4}$"  # whatever the order
_ZONED = r":[0-9.,]+ ?(am|pm)? ?[-+][0-9:]{2,5}$"
SERIAL_OF_1970 = 25_569
WORDS = {"ymd": "year, month, day", "dmy": "day, month, year", "mdy": "month, day, year"}


def are_dates(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return column.dtype in (pl.Date, pl.Datetime)
    first = next((cell for cell in column if cell and not is_missing(cell.strip())), "")
    match = re.match(_PATTERN, first.strip().lower())
    if match is None:
        return False
    named = any(match[part][:3] in MONTHS for part in "ab")
    return named or bool(re.match(_NUMERIC, match[0]))


def are_short_dates(column: pl.Series) -> bool:
    """Such as 10/23, with no year or no day."""
    if column.dtype != pl.String:
        return False
    cells, pattern = _cleaned(column).drop_nulls(), f"^({_MONTH}/[0-9]{{1,2}}|[0-9]{{1,2}}/{_MONTH})$"
    return len(cells) > 0 and cells.str.contains(pattern).all()


def are_packed_dates(column: pl.Series, order: str) -> bool:
    """Such as 20240130. Without an order, only a year first makes eight digits look like a date."""
    if not (column.dtype == pl.String or column.dtype.is_numeric()) or not len(cells := _cleaned(column).drop_nulls()):
        return False
    pattern = "^[0-9]{7,8}$" if order else "^(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$"
    return cells.str.contains(pattern).all()


def are_dotted_months(column: pl.Series) -> bool:
    """Such as 11.2023, which is no number where the decimal mark is a comma."""
    pattern = rf"^{_MONTH}\.(19|20)[0-9]{{2}}$"
    return column.dtype == pl.String and _cleaned(column).str.contains(pattern).all() and column.count() > 0


def are_serial_dates(column: pl.Series, name: str) -> bool:
    """Such as 45306, which is how a spreadsheet shows a date that has lost its format. Only the name can tell."""
    if not re.fullmatch("(?i)date|day|datum|fecha|datetime|timestamp", name) or column.dtype.is_nested():
        return False
    cells = _cleaned(column).drop_nulls()
    return cells.dtype == pl.String and len(cells) > 0 and cells.str.contains(_SERIAL).all()


@dataclass(frozen=True)
class Calendar:
    order: str
    origin: datetime.date
    reading: str  # words for how the dates were read; "" if they say so themselves
    has_zones: bool

    def account(self, subject: str) -> list[str]:
        clauses = [f"{subject} are read as {self.reading}"] if self.reading else []
        return [*clauses, IN_UTC] if self.has_zones else clauses

    def days(self, column: pl.Series) -> Decimals:
        start = (self.origin - datetime.date(1970, 1, 1)).days * DAY
        scale = 1000 if getattr(column.dtype, "time_unit", "") == "ns" else 1
        moments = (column.dt.epoch("ns") if scale > 1 else _moments(column, self.order)) - start * scale
        if scale > 1 and (moments < 0).any():  # the difference has overflowed
            raise InputError("times in nanoseconds may span at most 292 years")
        ticks = moments.fill_null(0).to_numpy()
        return Decimals(ticks, unit=fmpq(1, DAY * scale), missing=moments.is_null().to_numpy())


def find_calendar(batches: Iterable[tuple[pl.Series, Place]], order: str) -> Calendar:
    """The one order of day, month and year that reads every row. The whole column is evidence."""
    earliest: dict[str, int] = dict.fromkeys([order] if order else DATE_ORDERS, 2**62)
    disputes: dict[tuple[str, str], str] = {}
    is_evident, has_serials, has_zones = True, False, False
    for column, place in batches:
        if not order:
            _require_no_seasons(column, place)
        present = (cells := _cleaned(column)).is_not_null()
        is_evident &= cells.dtype != pl.String or cells.str.contains(_SELF_EVIDENT).all()
        has_serials |= cells.dtype == pl.String and cells.str.contains(_SERIAL).any()
        has_zones |= cells.dtype == pl.String and cells.str.contains(_ZONED).any() or has_zone(cells)
        readings = {o: _moments(column, o) for o in earliest}
        failures = {o: (moments.is_null() & present).arg_true() for o, moments in readings.items()}
        if all(rows.len() for rows in failures.values()):
            row = max(rows[0] for rows in failures.values())
            raise InputError(f"{place(row)}: cannot read {quoted(column[row])} as a date like those before it")
        earliest = {
            o: min(least, readings[o].fill_null(2**62).to_numpy().min(initial=2**62))
            for o, least in earliest.items()
            if not failures[o].len()
        }
        for a, b in ((a, b) for a in earliest for b in earliest if a < b):
            if (rows := (readings[a] != readings[b]).arg_true()).len():
                disputes.setdefault((a, b), f"{place(rows[0])}: {quoted(column[rows[0]])}")
    for (a, b), where in disputes.items():
        if a in earliest and b in earliest:
            raise InputError(
                f"{where} is an ambiguous date, and no row shows which part is the day and which "
                f"the month: say dates='{a}' or '{b}' (--dates)"
            )
    order, least = next(iter(earliest.items()))
    if least == 2**62:
        raise InputError("the column of dates is empty")
    reading = "a spreadsheet's serial numbers" if has_serials else "" if is_evident else WORDS[order]
    return Calendar(order, date_of(int(least) // DAY), reading, has_zones)


def written_days(cells: list[str | None], order: str) -> tuple[Calendar, list[fmpq | None]] | None:
    """Dates that were given as a list of text. None if they are no dates."""
    column = pl.Series(cells, dtype=pl.String)
    if not (are_dates(column) or are_packed_dates(column, order)):
        return None
    calendar = find_calendar([(column, lambda row: f"entry {row + 1}")], order)
    days = calendar.days(column).values(list(range(len(cells))))
    return calendar, [day if cell else None for day, cell in zip(days, _cleaned(column))]


def _require_no_seasons(column: pl.Series, place: Place) -> None:
    """2009-10, 2010-11 and 2011-12 are years that run from one summer to the next, or else three months."""
    cells = [str(cell) for cell in _cleaned(column.head(20)).drop_nulls()]
    if len(cells) > 1 and all(re.fullmatch("[0-9]{4}[-/][0-9]{2}", c) and int(c[2:4]) + 1 == int(c[5:]) for c in cells):
        raise InputError(
            f"{place(0)}: {quoted(cells[0])} could be a month or a span of two years: say dates='ymd' (--dates ymd) "
            "for months, or write each span as its first year"
        )


def _cleaned(column: pl.Series) -> pl.Series:
    """Dates of a frame as they are, and anything else as text with null for what is missing."""
    if column.dtype.is_temporal():
        return column
    text = column.cast(pl.String, strict=False).str.strip_chars().str.to_lowercase()
    text = text.str.strip_suffix(".0") if column.dtype.is_float() else text
    return text.set(text.str.contains(MISSING), None)


def _moments(column: pl.Series, order: str) -> pl.Series:
    """Microseconds since 1970, and null where a cell is no date in this order."""
    if column.dtype.is_temporal():
        return column.dt.epoch("us")
    parts = _cleaned(column).str.replace(*_PACKED[order]).str.extract_groups(_PATTERN).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False).fill_null(0)

    def spelled(layout: str) -> pl.Expr:
        year, month, day = (pl.col("abc"[layout.index(letter)]) for letter in "ymd")
        short = year.cast(pl.Int64, strict=False)
        year = (
            pl.when(year.str.len_bytes() == 4)
            .then(short)
            .when(year.str.len_bytes() == 2)
            .then(short + 1900 + 100 * (short < 69))
        )
        month = month.str.slice(0, 3).replace(MONTHS, [str(k) for k in range(1, 13)])
        return pl.concat_str(year, month, day.fill_null("1"), separator="-").str.to_date("%Y-%m-%d", strict=False)

    a, b, c = (pl.col(name) for name in "abc")
    date = (
        pl.when(a.str.contains("^[0-9]{4}$")).then(spelled("ymd"))
        .when((a.str.contains("^[a-z]") | b.str.contains("^[0-9]{4}$")) & c.is_null()).then(spelled("myd"))
        .when(c.is_null()).then(None)
        .when(a.str.contains("^[a-z]")).then(spelled("mdy"))
        .when(b.str.contains("^[a-z]")).then(spelled("dmy"))
        .otherwise(spelled(order))
    )  # fmt: skip
    hour = (
        pl.when(pl.col("half").is_null())
        .then(number("hour"))
        .otherwise(number("hour") % 12 + 12 * (pl.col("half") == "pm"))
    )
    zone = 60 * number("zone") + number("zone_minute") * (
        1 - 2 * pl.col("zone").str.starts_with("-").fill_null(False).cast(pl.Int64)
    )
    seconds = 60 * (60 * hour + number("minute") - zone) + number("second")
    micro = pl.col("micro").str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    moments = parts.select(pl.when(hour <= 24).then(date.cast(pl.Int64) * DAY + 10**6 * seconds + micro)).to_series()
    return moments.fill_null(_serial_moments(_cleaned(column))) if moments.has_nulls() else moments


def _serial_moments(cells: pl.Series) -> pl.Series:
    """To the millisecond, as a spreadsheet shows them."""
    serials = cells.str.extract(f"({_SERIAL})").str.replace(",", ".", literal=True).str.strip_suffix("d0")
    return ((serials.cast(pl.Float64) - SERIAL_OF_1970) * (DAY // 1000)).round().cast(pl.Int64) * 1000
