"""NumPy arrays as exact columns, by the same rule as single floats."""

import io
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from exactproj.errors import InputError
from exactproj.exact.decimals import WORD, Decimals
from exactproj.exact.kernel import Floats, Integers
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.tall import ArrayMat, LimbMat
from exactproj.reading import files
from exactproj.reading.literals import SMALL, small_fraction
from exactproj.reading.shortest import shortest_decimals

NO_FRACTION = 4e12  # a decimal with a smaller mantissa is not the float of any other small fraction
LONG = 15  # rows for each column, from which limbs multiply faster than whole numbers
_MULTIPLIERS = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F))


def array_matrix(array: NDArray[Any], *, binary: bool) -> Mat | None:
    """A tall array, read all at once; or None if it is better read entry by entry."""
    if array.dtype.kind == "i" or (array.dtype.kind == "u" and array.itemsize < 8):
        return ArrayMat(array.astype(np.int64))
    if array.dtype == np.float64 and not binary and (scaled := short_decimals(array, NO_FRACTION)):
        return ArrayMat(scaled[0], fmpz(10) ** scaled[1])
    if array.dtype != np.float64 or not np.isfinite(array).all():
        return None
    found = [from_array(column, binary=binary) for column in array.T]
    if len(array) >= LONG * len(found) and all(
        not column.odd and _is_narrow(values) for column, values in zip(found, array.T)
    ):
        return LimbMat([column.column(slice(None)) for column in found])
    return RationalMat.of(len(found), len(array), [x for column in found for x in column.values()]).T


def _is_narrow(floats: Floats) -> bool:
    """Whether a few limbs hold them all."""
    sizes = np.abs(floats[floats != 0])
    return not len(sizes) or bool(sizes.max() * 1e-40 < sizes.min())


def load_array(path: Path) -> NDArray[Any]:
    """Reads a .npy file. One that holds pickled objects would run code, and is refused."""
    try:
        with files.opened(path) as stream:
            content = io.BytesIO(stream.read())
        return np.asarray(np.lib.format.read_array(content, allow_pickle=False))
    except (ValueError, MemoryError) as error:
        raise InputError(f"cannot read {path} as an array of numbers: {error}") from None


def short_decimals(floats: Floats, bound: float) -> tuple[Integers, int] | None:
    """m and s such that m/10ˢ rounds to each float, with every |m| below the bound.

    Two decimals of 15 digits or fewer never round to the same float, so these are the only such
    decimals. The first rows only suggest where to start: every row is tested.
    """
    largest = max(floats.max(initial=0), -floats.min(initial=0))
    places = 0
    for rows in (floats[:64], floats):
        while places <= 22 and largest * 10.0**places < bound:
            whole = np.rint(rows * 10.0**places)
            if np.array_equal(whole / 10.0**places, rows):
                break
            places += 1
        else:
            return None
    return whole.astype(np.int64), places


def from_array(array: NDArray[Any], *, binary: bool, first: int = 0) -> Decimals:
    """Takes an array of integers or floats. NaN is a missing value."""
    if array.dtype.kind == "u" and array.itemsize == 8:
        return Decimals((array & (2**WORD - 1)).astype(np.int64), high=(array >> WORD).astype(np.int64))
    if array.dtype.kind != "f":
        return Decimals(array.astype(np.int64))
    array, missing = array.copy(), None  # so that it is contiguous, and stays as it is if the caller changes theirs
    if not np.isfinite(array).all():
        if np.isinf(array).any():
            raise InputError(f"entry {first + np.isinf(array).argmax() + 1} is infinite")
        missing = np.isnan(array)
        array = np.where(missing, 0, array)
    if binary:
        return Decimals(array.astype(np.float64, copy=False), missing=missing)
    if array.dtype != np.float64:
        return replace(_printed(array), missing=missing)
    if scaled := short_decimals(array, NO_FRACTION):
        return Decimals(scaled[0], -scaled[1], missing=missing)
    found, is_open = shortest_decimals(array)
    mantissas, exponents = found.mantissas, np.asarray(found.exponents)
    if len(rows := np.flatnonzero(is_open & (array != 0))):
        mantissas[rows], exponents[rows] = _digits(array[rows])
    odd = _small_fractions(array, mantissas)
    mantissas[list(odd)] = 0
    if (idle := mantissas == 0).any():  # these rows must not widen the range of exponents
        exponents[idle] = exponents[idle.argmin()]
    return Decimals(mantissas, exponents, odd=odd, missing=missing)


def _printed(floats: NDArray[Any]) -> Decimals:
    """Floats of half or single precision, by the digits that they print."""
    import polars as pl

    from exactproj.reading.digits import split_digits

    return split_digits(pl.Series(floats if floats.itemsize > 2 else floats.astype(str)).cast(pl.String))


def _digits(floats: Floats) -> tuple[Integers, Integers]:
    """The 17 digits and the exponent that Python prints. Each different value is printed once."""
    distinct, places = np.unique(floats, return_inverse=True)
    written = [f"{Decimal(repr(x)):.16e}".replace(".", "").split("e") for x in distinct.tolist()]
    digits, exponents = np.array(written).astype(np.int64)[places].T
    return digits, exponents - 16


def _small_fractions(floats: Floats, mantissas: Integers) -> dict[int, fmpq]:
    """A mantissa that ends in five zeros is a decimal of 12 digits, which is no other small fraction."""
    rows = np.flatnonzero(mantissas // 10**5 * 10**5 != mantissas)
    for multiplier, sieve in zip(_MULTIPLIERS, _sieves()):
        rows = rows[sieve[_hashed(np.abs(floats[rows]), multiplier)]]
    meanings = {x: small_fraction(x) for x in set(floats[rows].tolist())}
    return {row: value for row, x in zip(rows.tolist(), floats[rows].tolist()) if (value := meanings[x])}


@cache
def _sieves() -> list[NDArray[np.bool_]]:
    """Two hash tables that every small fraction passes, and one other float in a thousand."""
    terms = np.arange(1.0, SMALL + 1)
    sieves = [np.zeros(1 << 24, bool) for _ in _MULTIPLIERS]
    for multiplier, sieve in zip(_MULTIPLIERS, sieves):
        sieve[_hashed(np.divide.outer(terms, terms).ravel(), multiplier)] = True
    return sieves


def _hashed(floats: Floats, multiplier: np.uint64) -> NDArray[np.uint64]:
    return (floats.view(np.uint64) * multiplier) >> np.uint64(40)
