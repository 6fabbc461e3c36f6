"""NumPy arrays as exact columns, by the same rule as single floats."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from exactproj.errors import InputError
from exactproj.exact.decimals import WORD, Decimals
from exactproj.exact.kernel import ArrayMat, Integers
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.reading import files
from exactproj.reading.literals import SMALL, small_fraction

Floats = NDArray[np.float64]

NO_FRACTION = 4e12  # a decimal with a smaller mantissa is not the float of any other small fraction
MANY = 30_000  # floats, from which importing polars to print them pays
_MULTIPLIERS = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F))


def array_matrix(array: NDArray[Any], *, binary: bool) -> Mat | None:
    """A tall array, read all at once; or None if it is better read entry by entry."""
    if array.dtype.kind == "i" or (array.dtype.kind == "u" and array.itemsize < 8):
        return ArrayMat(array.astype(np.int64))
    if array.dtype == np.float64 and not binary and (scaled := short_decimals(array, NO_FRACTION)):
        return ArrayMat(scaled[0], fmpz(10) ** scaled[1])
    if array.dtype == np.float64 and array.size >= MANY and np.isfinite(array).all():
        return RationalMat.of(len(array), array.shape[1], from_array(array.ravel(), binary=binary).values())
    return None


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
    if np.isinf(array).any():
        raise InputError(f"entry {first + np.isinf(array).argmax() + 1} is infinite")
    array = np.ascontiguousarray(array)
    missing = np.isnan(array)
    array = np.where(missing, 0, array) if missing.any() else array
    if binary:
        fractions, exponents = np.frexp(array.astype(np.float64))
        shifts = np.where(array == 0, exponents.max(), exponents).astype(np.int64) - 53
        return Decimals(np.ldexp(fractions, 53).astype(np.int64), shifts, radix=2, missing=missing)
    if array.dtype == np.float64 and (scaled := short_decimals(array, NO_FRACTION)):
        return Decimals(scaled[0], -scaled[1], missing=missing)
    import polars as pl

    from exactproj.reading.digits import split_digits

    found = split_digits(pl.Series(array if array.itemsize > 2 else array.astype(str)).cast(pl.String))
    odd = found.odd | (_small_fractions(array, found) if array.dtype == np.float64 else {})
    found.mantissas[list(odd)] = 0
    return Decimals(found.mantissas, found.exponents, high=found.high, odd=odd, missing=missing)


def _small_fractions(floats: Floats, written: Decimals) -> dict[int, fmpq]:
    rows = np.flatnonzero(np.abs(written.mantissas) >= NO_FRACTION)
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
