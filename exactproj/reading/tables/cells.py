"""Cells to exact numbers, a whole column at a time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from exactproj.errors import InputError, quoted
from exactproj.exact.decimals import WORD, Decimals
from exactproj.reading.arrays import from_array, short_decimals
from exactproj.reading.literals import plain_number
from exactproj.reading.tables.layout import MISSING

FAITHFUL = 15  # characters, up to which a float tells which decimal was written
EXPONENTS = 400  # a cell with a larger one is handled by itself

_GROUPS = r"^[-+]?[1-9][0-9]{0,2}"
_ONE_COMMA, _ONE_POINT = _GROUPS + r",[0-9]{3}$", _GROUPS + r"\.[0-9]{3}$"


def numbers(column: pl.Series, mark: str, certain: bool, place: Callable[[int], str], *, binary: bool) -> Decimals:
    """`mark` is the table's decimal mark, `certain` if the user gave it."""
    if column.dtype.is_float():
        if (infinite := column.is_infinite().fill_null(False)).any():
            raise InputError(f"{place(infinite.arg_true()[0])}: the value is infinite")
        return from_array(column.to_numpy(), binary=binary)
    if column.dtype.is_nested() or column.dtype == pl.Object:
        raise InputError(f"{place(0)}: the column holds {column.dtype}, not numbers")
    if column.dtype == pl.Boolean or (column.dtype.is_integer() and column.dtype not in (pl.UInt64, pl.Int128)):
        return Decimals(column.fill_null(0).cast(pl.Int64).to_numpy(), missing=column.is_null().to_numpy())
    text = column.cast(pl.String)
    floats = None if mark == "," else _floats(text)
    if floats is None:
        text = standard(text, mark, certain, place)
        floats = _floats(text)
    missing = text.is_null().to_numpy() if text.has_nulls() else None
    if floats is not None and (short := _short(text, floats)):
        return replace(short, missing=missing)
    return replace(split_digits(text.fill_null("0"), place, column), missing=missing)


def standard(text: pl.Series, mark: str, certain: bool, place: Callable[[int], str]) -> pl.Series:
    """With a point for the decimal mark, no thousands marks, and null for what is missing."""
    text = text.str.strip_chars()
    odd = text.str.contains("[^0-9.,+-]|^[-.]?$")
    if odd.any():
        text = text.set(text.str.to_lowercase().is_in(MISSING), None).str.replace("^'", "").str.replace("−", "-")
        spaced = text.str.contains(_GROUPS + r"([ '’\u00a0\u202f][0-9]{3})+([.,][0-9]*)?$")
        text = text.str.replace_all("[ '’\u00a0\u202f]", "").zip_with(spaced.fill_null(False), text)
        text = text.str.replace(r"^([-+]?[0-9.]+)[dD]([-+]?[0-9]+)$", "${1}e${2}")  # Fortran's exponent
    commas, points = (text.str.contains(c, literal=True).any() for c in ",.")
    unclear = _ONE_COMMA if commas and not mark else _ONE_POINT if points and mark == "," and not certain else ""
    if unclear and (rows := text.str.contains(unclear).arg_true()).len():
        raise InputError(
            f"{place(rows[0])}: {quoted(text[rows[0]])} could be a decimal or have a thousands mark: "
            "say which the decimal mark is with decimal= (--decimal)"
        )
    if points and (mark == "," or commas):
        grouped = text.str.contains(_GROUPS + r"(\.[0-9]{3})+(,[0-9]*)" + ("?$" if mark == "," else "$"))
        text = text.str.replace_all(".", "", literal=True).zip_with(grouped.fill_null(False), text)
    if commas and mark != ",":
        grouped = text.str.contains(_GROUPS + r"(,[0-9]{3})+(\.[0-9]*)?$")
        text = text.str.replace_all(",", "", literal=True).zip_with(grouped.fill_null(False), text)
    return text.str.replace(",", ".", literal=True) if commas else text


def split_digits(text: pl.Series, place: Callable[[int], str] = str, written: pl.Series | None = None) -> Decimals:
    """Any decimal text, by its digits and its exponent. What is left over is read cell by cell."""
    digits, exponents = text, np.zeros(len(text), np.int64)
    odd = np.zeros(len(text), bool)
    if text.str.contains_any(["e", "E"]).any():
        parts = text.str.replace("E", "e", literal=True).str.splitn("e", 2)
        digits, powers = parts.struct[0], parts.struct[1].fill_null("0").cast(pl.Int32, strict=False)
        odd |= powers.is_null().to_numpy()
        exponents += powers.fill_null(0).to_numpy()
    lengths = digits.str.len_bytes().to_numpy().astype(np.int64)
    point = digits.str.find(".", literal=True).cast(pl.Int64).fill_null(-1).to_numpy()
    exponents -= np.where(point < 0, 0, lengths - point - 1)
    odd |= (np.abs(exponents) > EXPONENTS) | (lengths > 36)
    if (point == 0).any():  # .-5 is no number, though -5 is
        odd |= digits.str.contains(r"^\.[-+]").to_numpy()
    digits = digits.str.replace(".", "", literal=True)
    whole, high = digits.cast(pl.Int64, strict=False), None
    if whole.has_nulls():
        long = digits.cast(pl.Int128, strict=False)
        odd |= long.is_null().to_numpy()
        halves = long.to_frame("n").select(low=pl.col("n") % 2**WORD, high=pl.col("n") // 2**WORD)
        whole, upper = halves.cast(pl.Int64, strict=False).fill_null(0).get_columns()
        high = np.where(odd, 0, upper.to_numpy())
    exact = {}
    for row in np.flatnonzero(odd).tolist():
        try:
            if (value := plain_number(text[row])) is None:
                raise InputError(f"cannot read {quoted((text if written is None else written)[row])} as a number")
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
        exact[row] = value
    mantissas = np.where(odd, 0, whole.to_numpy())
    idle = odd | ((mantissas == 0) if high is None else (mantissas == 0) & (high == 0))
    exponents[idle] = exponents[~idle].max(initial=-EXPONENTS) if not idle.all() else 0
    return Decimals(mantissas, exponents, high=high, odd=exact)


def _floats(text: pl.Series) -> np.ndarray | None:
    """The nearest floats, with 0 for null, if every cell is a finite number. They only guide."""
    floats = text.cast(pl.Float64, strict=False)
    if floats.null_count() > text.null_count():
        return None
    array = (floats.fill_null(0) if floats.has_nulls() else floats).to_numpy()
    return array if np.isfinite(array).all() else None


def _short(text: pl.Series, floats: np.ndarray) -> Decimals | None:
    if (text.str.len_bytes().max() or 0) > FAITHFUL:  # type: ignore[operator]
        return None
    if not floats.all() and text.filter(pl.Series(floats == 0)).str.contains("[1-9].*[eE]").any():
        return None  # 1e-400 is not 0
    scaled = short_decimals(floats, 10.0**FAITHFUL)
    return scaled and Decimals(scaled[0], -scaled[1])
