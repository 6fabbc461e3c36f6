"""A column of decimal text as exact numbers, with no float in between."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from flint import fmpq

from exactproj.errors import InputError, quoted
from exactproj.exact.decimals import WORD, Decimals
from exactproj.reading.literals import plain_number
from exactproj.reading.spellings import CALCULATE, UNCALCULATED

EXPONENTS = 400  # a cell with a larger one is handled by itself

Place = Callable[[int], str]  # of a row, for a message


def one_cell(text: str, written: str, place: Callable[[], str], *, binary: bool = False) -> fmpq:
    try:
        if (value := plain_number(text, binary=binary)) is None:
            if written == UNCALCULATED:
                raise InputError(CALCULATE)
            advice = "; if it means that there is no value, list it in missing= (--missing)"
            raise InputError(f"cannot read {quoted(written)} as a number{advice}")
    except InputError as error:
        raise InputError(f"{place()}: {error}") from None
    return value


def split_digits(text: pl.Series, place: Place = str, written: pl.Series | None = None) -> Decimals:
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
    written = text if written is None else written
    exact = {row: one_cell(text[row], written[row], partial(place, row)) for row in np.flatnonzero(odd).tolist()}
    mantissas = np.where(odd, 0, whole.to_numpy())
    idle = odd | ((mantissas == 0) if high is None else (mantissas == 0) & (high == 0))
    exponents[idle] = exponents[~idle].max(initial=-EXPONENTS) if not idle.all() else 0
    return Decimals(mantissas, exponents, high=high, odd=exact)
