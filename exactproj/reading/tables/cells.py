"""Cells to exact numbers, a whole column at a time."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from flint import fmpq

from exactproj.errors import InputError, quoted
from exactproj.exact.decimals import Decimals, Mask
from exactproj.reading.arrays import from_array, short_decimals
from exactproj.reading.containers import TICKS
from exactproj.reading.digits import Place, one_cell, split_digits
from exactproj.reading.literals import from_float, plain_number
from exactproj.reading.spellings import (
    CLOCK,
    GROUP,
    MISSING,
    REWRITES,
    UNIT,
    clock_days,
    is_missing,
    unit_of,
)

FAITHFUL = 15  # characters, up to which a float tells which decimal was written

_GROUPS = f"^[-+]?{GROUP}"
_ONE_COMMA, _ONE_POINT = _GROUPS + r",[0-9]{3}$", _GROUPS + r"\.[0-9]{3}$"


@dataclass(frozen=True)
class Numerals:
    """How the cells of one column are read."""

    mark: str  # the table's decimal mark, or "" if it is not known
    is_certain: bool  # whether the user gave it
    binary: bool = False
    unit: str = ""  # the percent or currency sign that the first rows have
    markers: tuple[str, ...] = ()  # further cells that are missing

    def read(self, column: pl.Series, place: Place) -> Decimals:
        found = self._read(column, place)
        for marker in (marker for text in self.markers if (marker := plain_number(text)) is not None):
            is_marked = self._equals(column, found, marker)
            found = replace(found, missing=is_marked if found.missing is None else found.missing | is_marked)
        return found

    def standard(self, text: pl.Series, place: Place) -> pl.Series:
        """With a point for the decimal mark, no other marks, and null for what is missing."""
        text = written = text.str.strip_chars()
        if self.unit or self.markers or text.str.contains("[^0-9.,+-]|^[-.]*$|,.*[.]").any():
            text = written = text.set(text.str.contains(MISSING) | text.is_in(self.markers), None)
            for where, old, new in REWRITES:
                if (applies := text.str.contains(where).fill_null(False)).any():
                    text = text.str.replace_all(old, new).zip_with(applies, text)
            self._require_one_unit(written, text, place)
        return self._with_point(text, place)

    def _read(self, column: pl.Series, place: Place) -> Decimals:
        if column.dtype.is_float():
            if (infinite := column.is_infinite().fill_null(False)).any():
                raise InputError(f"{place(infinite.arg_true()[0])}: the value is infinite")
            return from_array(column.to_numpy(), binary=self.binary)
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
            raise InputError(f"{place(0)}: the column holds {column.dtype}, not numbers")
        if column.dtype in (pl.Duration, pl.Time):
            return _whole(column.to_physical(), 1 / fmpq(TICKS[getattr(column.dtype, "time_unit", "ns")]))
        if column.dtype == pl.Boolean or (column.dtype.is_integer() and column.dtype not in (pl.UInt64, pl.Int128)):
            return _whole(column)
        return self._from_text(column.cast(pl.String), place, self.binary and not column.dtype.is_decimal())

    def _from_text(self, written: pl.Series, place: Place, binary: bool) -> Decimals:
        text, floats = written, None if self.mark == "," or self.unit == "%" else _floats(written)
        if floats is None:
            if (times := _times(written, self.markers, place)) is not None:
                return times
            text = self.standard(written, place)
            floats = _floats(text)
        missing = text.is_null().to_numpy() if text.has_nulls() else None
        if binary:
            return replace(_nearest_doubles(text.fill_null("0"), place, written), missing=missing)
        if floats is not None and (short := _short(text, floats)):
            return replace(short, missing=missing)
        return replace(split_digits(text.fill_null("0"), place, written), missing=missing)

    def _equals(self, column: pl.Series, found: Decimals, marker: fmpq) -> Mask:
        """Floats find the rows that may hold the marker, and exact values decide."""
        meanings = {marker, from_float(float(marker), binary=self.binary)}
        if column.dtype == pl.Float32:
            meanings.add(from_float(float(np.float32(float(marker))), binary=True))
        rows = np.flatnonzero(np.isclose(found.floats(), float(marker), atol=0)).tolist()
        equal = np.zeros(len(found), bool)
        equal[rows] = [value in meanings for value in found.values(rows)]
        return equal

    def _require_one_unit(self, written: pl.Series, text: pl.Series, place: Place) -> None:
        """A spreadsheet may give only its first row a currency sign, but 5% beside 0.05 is two scales."""
        units = written.str.extract(f"({UNIT})").fill_null("")
        is_number = text.str.contains(r"^[-+]?[0.,]*[1-9][0-9.,eE+-]*$").fill_null(False)
        is_other = is_number & (units != self.unit) & ((units != "") | (self.unit == "%"))
        if is_other.any():
            row = is_other.arg_true()[0]
            others = f"are in {self.unit}" if self.unit else "have no such sign"
            raise InputError(f"{place(row)}: {quoted(written[row])} stands among cells that {others}: write them alike")

    def _with_point(self, text: pl.Series, place: Place) -> pl.Series:
        mark, (commas, points) = self.mark, (text.str.contains(c, literal=True).any() for c in ",.")
        unclear = (
            _ONE_COMMA if commas and not mark else _ONE_POINT if points and mark == "," and not self.is_certain else ""
        )
        if unclear and (rows := text.str.contains(unclear).arg_true()).len():
            raise InputError(
                f"{place(rows[0])}: {quoted(text[rows[0]])} could be a decimal or have a thousands mark: "
                "say which the decimal mark is with decimal= (--decimal)"
            )
        if points and (mark == "," or commas):
            grouped = text.str.contains(_GROUPS + r"(\.[0-9]{3})+(,[0-9]*)" + ("?$" if mark == "," else "$"))
            text = text.str.replace_all(".", "", literal=True).zip_with(grouped.fill_null(False), text)
        if commas and mark != ",":
            grouped = text.str.contains(_GROUPS + r"(,[0-9]{3})+$")
            text = text.str.replace_all(",", "", literal=True).zip_with(grouped.fill_null(False), text)
        return text.str.replace(",", ".", literal=True) if commas else text


def unit_in(cells: pl.Series) -> str:
    """The first percent or currency sign on a number."""
    if cells.dtype != pl.String:
        return ""
    return next(filter(None, map(unit_of, cells.filter(cells.str.contains(UNIT)))), "")


def are_times(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.dtype in (pl.Duration, pl.Time)
    first = next((cell for cell in cells if cell and not is_missing(cell.strip())), "")
    return clock_days(first.strip()) is not None


def _times(text: pl.Series, markers: tuple[str, ...], place: Place) -> Decimals | None:
    """Clock times in days, if the column has any. Each different cell is read once."""
    if not text.str.contains(":", literal=True).any() or not (text := text.str.strip_chars()).str.contains(CLOCK).any():
        return None
    text, ticks = text.set(text.str.contains(MISSING) | text.is_in(markers), None), {}
    for cell in text.drop_nulls().unique(maintain_order=True):
        if (days := clock_days(cell)) is None or abs(days) > 100_000:
            raise InputError(
                f"{place((text == cell).arg_true()[0])}: cannot read {quoted(cell)} as a time like the others"
            )
        ticks[cell] = int(days * TICKS["ns"])
    return _whole(text.replace_strict(ticks, default=None, return_dtype=pl.Int64), 1 / fmpq(TICKS["ns"]))


def _whole(column: pl.Series, unit: fmpq | int = 1) -> Decimals:
    return Decimals(column.fill_null(0).cast(pl.Int64).to_numpy(), unit=unit, missing=column.is_null().to_numpy())


def _nearest_doubles(text: pl.Series, place: Place, written: pl.Series) -> Decimals:
    floats = text.cast(pl.Float64, strict=False).to_numpy(writable=True)
    rows = np.flatnonzero(~(np.abs(floats) < 2**53)).tolist()  # fractions, long whole numbers, and slips
    odd = {row: one_cell(text[row], written[row], partial(place, row), binary=True) for row in rows}
    floats[rows] = 0
    return replace(from_array(floats, binary=True), odd=odd)


def _floats(text: pl.Series) -> pl.Series | None:
    """The nearest floats, with 0 for null, if every cell is a finite number. They only guide."""
    floats = text.cast(pl.Float64, strict=False)
    if floats.null_count() > text.null_count():
        return None
    floats = floats.fill_null(0) if floats.has_nulls() else floats
    return floats if np.isfinite(floats.to_numpy()).all() else None


def _short(text: pl.Series, floats: pl.Series) -> Decimals | None:
    if (text.str.len_bytes().max() or 0) > FAITHFUL:  # type: ignore[operator]
        return None
    array = floats.to_numpy()
    if not array.all() and text.filter(floats == 0).str.contains("[1-9].*[eE]").any():
        return None  # 1e-400 is not 0
    scaled = short_decimals(array, 10.0**FAITHFUL)
    return scaled and Decimals(scaled[0], -scaled[1])
