"""Matrices of Numbers: radicals, complex entries, constants and parameters."""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import product
from typing import Any

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.exact.factoring import remember_divisor, size
from exactproj.exact.field import Field, Number, Poly, times
from exactproj.exact.matrix import SYMBOLIC, Entry, Mat, Minor
from exactproj.exact.rational import RationalMat
from exactproj.exact.tidy import to_expr

LONG = 6  # rows or columns, from which it pays to look at the entries for a faster way


class SymbolicMat(Mat):
    generality = SYMBOLIC

    def __init__(self, field: Field, m: int, n: int, entries: Sequence[Any]) -> None:
        self.field, self.shape = field, (m, n)
        self._entries = [field.number(entry) for entry in entries]

    def like(self, m: int, n: int, entries: Sequence[Entry]) -> Mat:
        return SymbolicMat(self.field, m, n, entries)

    def __getitem__(self, index: tuple[int, int]) -> Number:
        return self._entries[index[0] * self.n + index[1]]

    def entries(self) -> list[Number]:
        return list(self._entries)

    def is_zero(self) -> bool:
        return not any(self._entries)

    def equals(self, other: Mat) -> bool:
        if self.shape != other.shape or other.generality > self.generality:
            return super().equals(other)
        if isinstance(other, RationalMat) and isinstance(plain := self.lowest_terms(), RationalMat):
            return plain.equals(other)
        pairs = zip(self._entries, map(self.field.number, other.entries()))
        return not any(x.parts != y.parts and x - y for x, y in pairs)

    def to_sympy(self) -> sp.Matrix:
        return sp.Matrix(*self.shape, list(map(to_expr, self._entries)))

    @cached_property
    def H(self) -> Mat:
        return self.like(self.n, self.m, [x.conjugate() for x in self.T.entries()])

    def lowest_terms(self) -> Mat:
        values = [value for x in self._entries if (value := x.rational()) is not None]
        return self if len(values) < len(self._entries) else RationalMat.of(*self.shape, values)

    def rows_scaled(self, factors: Mat) -> Mat:
        """Where the factors clear the roots out of the rows, one product for each row will do."""
        if self.n >= LONG and isinstance(factors, SymbolicMat) and (multiples := self._multiples):
            scales = self.like(self.m, 1, multiples[0]).rows_scaled(factors).lowest_terms()
            if isinstance(scales, RationalMat):
                return multiples[1].rows_scaled(scales)
        return super().rows_scaled(factors)

    def minor(self) -> Minor:
        return self._elimination[0]

    def determinant(self) -> Number:
        """The determinant of `minor()`, up to sign."""
        return self._elimination[1]

    @cached_property
    def _elimination(self) -> tuple[Minor, Number]:
        minor, pivot, _ = self._eliminate(self.n, upward=False)
        return minor, pivot

    def _eliminate(self, width: int, upward: bool) -> tuple[Minor, Number, list[list[Number]]]:
        """Bareiss's fraction-free elimination: every entry stays a minor, so none swells."""
        limits.require(min(self.m, width), limits.SYMBOLIC_RANK, "a matrix that is not rational")
        rows, waiting = self.rows(), list(range(self.m))
        minor, last = Minor([], []), self.field.number(1)
        for j in range(width):
            candidates = sorted(waiting, key=lambda i: (i != j, size(rows[i][j])))
            top = next((i for i in candidates if rows[i][j]), None)
            if top is None:
                continue
            waiting.remove(top)
            pivot, scale = rows[top][j], 1 / last
            for i in waiting + (minor.rows if upward else []):
                row, factor = rows[i], rows[i][j]
                for k in range(j + 1, self.n):
                    if factor.parts[0] and rows[top][k].parts[0]:
                        row[k] = (row[k] * pivot - factor * rows[top][k]) * scale
                    elif row[k].parts[0]:
                        row[k] = row[k] * pivot * scale
            minor.rows.append(top)
            minor.columns.append(j)
            last = pivot
        return minor, last, [rows[i][width:] for i in minor.rows]

    @cached_property
    def inverse(self) -> Mat:
        """Elimination divides at every step. With roots beside one parameter or π, the adjugate is faster.

        With more parameters, the characteristic polynomial would have far more terms than the inverse.
        """
        used = {g for x in self._entries for g in x.support} if self.n >= LONG else set()
        if len(used) < 2 or len(used - self.field.relations.keys()) != 1:
            return self.solve(self._identity())
        limits.require(self.n, limits.SYMBOLIC_RANK, "a matrix that is not rational")
        (constant, *_), adjugate = self.characteristic()
        remember_divisor(constant)
        return self.promoted(adjugate).scaled(-1 / constant)

    def _solve(self, right: SymbolicMat) -> Mat:
        augmented = self.beside(right)
        assert isinstance(augmented, SymbolicMat)
        minor, determinant, rows = augmented._eliminate(self.n, upward=True)
        if len(minor.columns) < self.n:
            raise ZeroDivisionError("singular matrix")
        remember_divisor(determinant)
        scale = 1 / determinant
        return self.like(*right.shape, [x * scale for row in rows for x in row])

    def _product(self, other: SymbolicMat) -> Mat:
        # One denominator for each row and column leaves one cancellation for each entry.
        assert isinstance(other.T, SymbolicMat)
        field, rows = self.field, self.rows()  # first, since reading a root's entry makes the ring grow
        if self.n >= LONG and (found := self._product_of_multiples(other)):
            return found
        zero, columns, entries = field.ring.constant(0), [_cleared(field, column) for column in other.T.rows()], []
        for row, above in (_cleared(field, row) for row in rows):
            for column, below in columns:
                total = sum((times(a, column[k]) for k, a in row.items() if k in column), zero)
                entries.append(field.fraction(total, times(above, below)))
        return self.like(self.m, other.n, entries).lowest_terms()

    @cached_property
    def _multiples(self) -> tuple[list[Number], RationalMat] | None:
        """A number for each row and a matrix of integers, if each row is a multiple of integers, as those of Qᵀ are."""
        scales, whole = [], []
        for row in self.rows():
            parts = [x.parts for x in row]
            num, den = next((part for part in parts if part[0]), (self.field.one, self.field.one))
            num = num / num.leading_coefficient()
            shares = [above.leading_coefficient() for above, _ in parts]
            if any(share and (above, below) != (num * share, den) for share, (above, below) in zip(shares, parts)):
                return None
            integers = RationalMat.of(1, self.n, shares)
            scales.append(Number(self.field, num / integers.den, den))
            whole += integers.num.entries()
        return scales, RationalMat.of(*self.shape, whole)

    def _product_of_multiples(self, other: SymbolicMat) -> Mat | None:
        """(DM)(NE) = D(MN)E and (MD)(EN) = M(DE)N, for diagonal D and E. FLINT multiplies the integers."""
        assert isinstance(self.T, SymbolicMat) and isinstance(other.T, SymbolicMat)
        if (left := self._multiples) and (right := other.T._multiples):
            middle = zip(product(left[0], right[0]), (left[1] @ right[1].T).entries())
            return self.like(self.m, other.n, [d * e * x if x else 0 for (d, e), x in middle]).lowest_terms()
        if (left := self.T._multiples) and (right := other._multiples):
            between = self.like(self.n, 1, [d * e for d, e in zip(left[0], right[0])]).lowest_terms()
            if isinstance(between, RationalMat):
                return (left[1].T @ right[1].rows_scaled(between)).lowest_terms()
        return None


def _cleared(field: Field, numbers: list[Number]) -> tuple[dict[int, Poly], Poly]:
    """The non-zero numerators, by position, over the least common denominator."""
    parts = {k: x.parts for k, x in enumerate(numbers) if x.parts[0]}
    dens = (den for _, den in parts.values())
    lcm = reduce(lambda p, q: p if p == q else times(p, q / p.gcd(q)), dens, field.one)
    return {k: num if den == lcm else times(num, lcm / den) for k, (num, den) in parts.items()}, lcm
