"""Tall rational matrices, held in NumPy arrays with no Python object for each entry."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from exactproj.exact.kernel import SLICE, Column, Integers, bit_length, inner_products, place_values, summed
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat


def gram(columns: Sequence[Column], weights: Column | None = None) -> Mat:
    """ZᵀWZ for at most SLICE rows."""
    left = columns if weights is None else [weights * column for column in columns]
    products = ArrayMat(inner_products(left, columns))
    if weights is None and products.n == len(columns) and all(column.unit == 1 for column in columns):
        return products
    return place_values(left).T @ products @ place_values(columns)


def _integer_products(left: Integers, right: Integers) -> Mat:
    """left·rightᵀ in machine integers. Entries are cut in two for as long as a sum could overflow."""
    sizes = bit_length(left), bit_length(right)
    if (bits := sum(sizes) + left.shape[1].bit_length()) < 64:
        rows, columns = (np.ascontiguousarray(M, "int32" if bits < 32 else "int64") for M in (left, right))
        return ArrayMat(np.einsum("ik,jk->ij", rows, columns).astype(np.int64))
    if sizes[0] < sizes[1]:
        return _integer_products(right, left).T
    half = sizes[0] // 2
    return _integer_products(left >> half, right).scaled(1 << half) + _integer_products(left & ((1 << half) - 1), right)


class HeldMat(RationalMat):
    """A matrix that stays in NumPy until something other than inner products is asked for."""

    is_array = True

    def sliced(self, start: int) -> list[Column]:
        """One slice of the rows of each column."""
        raise NotImplementedError

    def tall_gram(self, others: Sequence[Mat], weights: Mat | None) -> Mat | None:
        given = (self, *others, *([] if weights is None else [weights]))
        parts = [held for M in given if (held := M if isinstance(M, HeldMat) else _as_array(M))]
        if len(parts) < len(given):
            return None

        def of_slice(start: int) -> Mat:
            columns = [column for M in parts for column in M.sliced(start)]
            return gram(columns) if weights is None else gram(columns[:-1], columns[-1])

        return summed(of_slice, range(0, self.m, SLICE))


class ArrayMat(HeldMat):
    """Machine integers over one denominator."""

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
        if scales is None or bit_length(self.array) + bit_length(scales.array) > 62:
            return super().rows_scaled(factors)
        return ArrayMat(self.array * scales.array, self.den * scales.den)

    def _product(self, other: RationalMat) -> Mat:
        """This is how the checker forms inner products, so it uses neither BLAS nor `gram`."""
        if isinstance(other, LimbMat):
            return self @ other.limbs @ other.places
        if self.n < self.m or (right := _as_array(other)) is None:
            return super()._product(other)
        whole = _integer_products(self.array, right.array.T)
        return whole if self.den == right.den == 1 else whole.scaled(fmpq(1, self.den * right.den))

    def equals(self, other: Mat) -> bool:
        if isinstance(other, ArrayMat) and self.den == other.den:
            return np.array_equal(self.array, other.array)
        return super().equals(other)

    def sliced(self, start: int) -> list[Column]:
        rows = self.array[start : start + SLICE]
        whole = Column.of(rows.T, fmpq(1, self.den))
        return [Column(whole.limbs[:, j], whole.unit) for j in range(self.n)]


class LimbMat(HeldMat):
    """Numbers too long for machine integers, such as doubles: the matrix of their limbs, times the place values."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.by_column, self.places = columns, place_values(columns)
        self.den, self.shape = self.places.den, (columns[0].limbs.shape[1], len(columns))

    @cached_property
    def limbs(self) -> ArrayMat:
        return ArrayMat(np.concatenate([column.limbs for column in self.by_column], dtype=np.int64).T)

    @cached_property
    def num(self) -> fmpz_mat:  # type: ignore[override]
        return self.limbs.num * self.places.num

    @cached_property
    def T(self) -> Mat:
        return _Transposed(self)

    def sliced(self, start: int) -> list[Column]:
        return [Column(column.limbs[:, start : start + SLICE], column.unit) for column in self.by_column]


class _Transposed(RationalMat):
    def __init__(self, tall: LimbMat) -> None:
        self.tall, self.den, self.shape = tall, tall.den, (tall.n, tall.m)

    @cached_property
    def num(self) -> fmpz_mat:  # type: ignore[override]
        return self.tall.num.transpose()

    def _product(self, other: RationalMat) -> Mat:
        if not isinstance(other, HeldMat):
            return super()._product(other)
        return self.tall.places.T @ (self.tall.limbs.T @ other)


def _as_array(M: Mat) -> ArrayMat | None:
    if isinstance(M, ArrayMat):
        return M
    if not isinstance(M, RationalMat) or not min(M.shape):
        return None
    try:
        return ArrayMat(np.fromiter(map(int, M.num.entries()), np.int64).reshape(M.shape), M.den)
    except OverflowError:
        return None
