"""Exact Gram matrices of tall data at the speed of floating point.

Integers are cut into limbs of 20 bits. A product of two limbs is at most 2⁴⁰ and a block of
4,096 rows sums to at most 2⁵², so float64 BLAS computes it without rounding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat
from numpy.typing import NDArray

from exactproj.errors import VerificationError
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat

Integers = NDArray[np.int64]

LIMB = 20
MASK = (1 << LIMB) - 1
BLOCK = 4096
SLICE = 8 * BLOCK  # rows in hand at once: they stay in cache, and int64 holds their sums


@dataclass(frozen=True)
class Column:
    """The numbers unit · Σₖ limbs[k]·2^(20k), one for each row."""

    limbs: Integers
    unit: fmpq

    @staticmethod
    def of(integers: Integers, unit: fmpq | int = 1) -> Column:
        if (bits := _bits(integers)) <= LIMB:  # the usual case, which needs no copy
            return Column(integers[None], fmpq(unit))
        limbs = [integers >> shift for shift in range(0, bits, LIMB)]
        return Column(np.array([limb & MASK for limb in limbs[:-1]] + limbs[-1:]), fmpq(unit))

    def shifted(self, radix: int, exponents: Integers | int) -> Column:
        """Each number times radix^exponent."""
        least = int(np.min(exponents))
        column = Column(self.limbs, self.unit * fmpq(radix) ** least)
        if least == (most := int(np.max(exponents))):
            return column
        powers = [radix**k for k in range(most - least + 1)]
        shifts = range(0, powers[-1].bit_length(), LIMB)
        table = np.array([[power >> shift & MASK for power in powers] for shift in shifts])
        return column * Column(table[:, np.asarray(exponents) - least], fmpq(1))

    def __mul__(self, other: Column) -> Column:
        long, short = sorted((self.limbs, other.limbs), key=len, reverse=True)
        if np.int8 in (long.dtype, short.dtype):  # an indicator, of zeros and ones
            return Column(long * short, self.unit * other.unit)
        limbs = np.zeros((len(long) + len(short) + 1, long.shape[1]), np.int64)
        for k, limb in enumerate(short):
            limbs[k : k + len(long)] += long * limb
        for k in range(len(limbs) - 1):
            limbs[k + 1] += limbs[k] >> LIMB
            limbs[k] &= MASK
        while len(limbs) > 1 and np.abs(top := (limbs[-1] << LIMB) + limbs[-2]).max() <= MASK:
            limbs = limbs[:-1]
            limbs[-1] = top
        return Column(limbs, self.unit * other.unit)


def gram(columns: Sequence[Column], weights: Column | None = None) -> Mat:
    """ZᵀWZ for at most SLICE rows."""
    left = columns if weights is None else [weights * column for column in columns]
    limbs = np.concatenate([column.limbs for column in columns])
    weighted = limbs if weights is None else np.concatenate([column.limbs for column in left])
    products = _inner_products(weighted, limbs)
    if weights is None and len(limbs) == len(columns) and all(column.unit == 1 for column in columns):
        return ArrayMat(products)
    return _place_values(left).T @ ArrayMat(products) @ _place_values(columns)


def _place_values(columns: Sequence[Column]) -> RationalMat:
    """The matrix that puts limbs together again."""
    places = [(j, k) for j, column in enumerate(columns) for k in range(len(column.limbs))]
    values = fmpq_mat(len(places), len(columns))
    for row, (j, k) in enumerate(places):
        values[row, j] = columns[j].unit * (1 << LIMB * k)
    return RationalMat(*values.numer_denom())


def _inner_products(left: Integers, right: Integers) -> Integers:
    """left·rightᵀ by BLAS, confirmed in wrapping 64-bit integers on one probe (Freivalds)."""
    total = np.zeros((len(left), len(right)), np.int64)
    for start in range(0, left.shape[1], BLOCK):
        block = left[:, start : start + BLOCK].astype(np.float64)
        other = block if left is right else right[:, start : start + BLOCK].astype(np.float64)
        total += (block @ other.T).astype(np.int64)
    probe = np.array([pow(6364136223846793005, k + 1, 2**63) for k in range(len(right))])
    mixed = np.einsum("k,kr->r", probe, right)
    if not np.array_equal(np.einsum("kr,r->k", left, mixed), total @ probe):
        raise VerificationError("this machine's BLAS returned a wrong product")
    return total


def _integer_products(left: Integers, right: Integers) -> fmpz_mat:
    """left·rightᵀ in machine integers. Entries are cut in two for as long as a sum could overflow."""
    sizes = _bits(left), _bits(right)
    if (bits := sum(sizes) + left.shape[1].bit_length()) < 64:
        rows, columns = (np.ascontiguousarray(M, "int32" if bits < 32 else "int64") for M in (left, right))
        return fmpz_mat(np.einsum("ik,jk->ij", rows, columns).tolist())
    if sizes[0] < sizes[1]:
        return _integer_products(right, left).transpose()
    half = sizes[0] // 2
    return _integer_products(left >> half, right) * (1 << half) + _integer_products(left & ((1 << half) - 1), right)


def _bits(integers: Integers) -> int:
    return max(int(integers.max()), -int(integers.min())).bit_length()


class ArrayMat(RationalMat):
    """A tall integer matrix that stays in NumPy until something other than inner products is asked for."""

    is_array = True

    def __init__(self, array: Integers, den: fmpz | int = 1) -> None:
        self.array, self.den, self.shape = array, fmpz(den), (array.shape[0], array.shape[1])

    @cached_property
    def num(self) -> fmpz_mat:  # type: ignore[override]
        return fmpz_mat(self.array.tolist())

    @cached_property
    def T(self) -> Mat:
        return ArrayMat(self.array.T, self.den)

    def __getitem__(self, index: tuple[int, int]) -> fmpq:
        return fmpq(int(self.array[index]), self.den)

    def _take(self, rows: Sequence[int], columns: Sequence[int]) -> Mat:
        if not rows or not columns:
            return RationalMat(fmpz_mat(len(rows), len(columns)))
        return ArrayMat(self.array[np.ix_(rows, columns)], self.den)

    def rows_scaled(self, factors: Mat) -> Mat:
        scales = _as_array(factors)
        if scales is None or _bits(self.array) + _bits(scales.array) > 62:
            return super().rows_scaled(factors)
        return ArrayMat(self.array * scales.array, self.den * scales.den)

    def _product(self, other: RationalMat) -> Mat:
        """This is how the checker forms inner products, so it uses neither BLAS nor the limbs of `gram`."""
        if self.n < self.m or (right := _as_array(other)) is None:
            return super()._product(other)
        return RationalMat(_integer_products(self.array, right.array.T), self.den * right.den)

    def tall_gram(self, others: Sequence[Mat], weights: Mat | None) -> Mat | None:
        arrays = [_as_array(M) for M in (self, *others, *([] if weights is None else [weights]))]
        parts = [M for M in arrays if M is not None]
        if len(parts) < len(arrays):
            return None
        total: Mat | None = None
        for start in range(0, self.m, SLICE):
            columns = [column for M in parts for column in M._columns(start)]
            part = gram(columns) if weights is None else gram(columns[:-1], columns[-1])
            total = part if total is None else total + part
        return total

    def _columns(self, start: int) -> list[Column]:
        rows = self.array[start : start + SLICE]
        whole = Column.of(rows.T, fmpq(1, self.den))
        return [Column(whole.limbs[:, j], whole.unit) for j in range(self.n)]


def _as_array(M: Mat) -> ArrayMat | None:
    if isinstance(M, ArrayMat):
        return M
    if isinstance(M, RationalMat) and min(M.shape) and all(x.bit_length() < 63 for x in M.num.entries()):
        return ArrayMat(np.array(list(map(int, M.num.entries()))).reshape(M.shape), M.den)
    return None
