"""Making a matrix in the narrowest representation that holds its entries."""

from collections.abc import Sequence
from functools import reduce

from flint import arb, arb_mat, fmpz_mat

from exactproj.exact.enclosed import BallMat
from exactproj.exact.field import Number
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.symbolic import SymbolicMat


def matrix(m: int, n: int, entries: Sequence[Entry]) -> Mat:
    kinds = set(map(type, entries))
    if arb in kinds:
        return BallMat(arb_mat(0, 0)).like(m, n, entries)
    if Number in kinds:
        field = next(x.field for x in entries if isinstance(x, Number))
        general = SymbolicMat(field, m, n, entries)
        typed = any(x.expr is not None and not x.expr.is_Rational for x in general.entries())
        return general if typed else general.lowest_terms()
    return RationalMat.of(m, n, entries)


def scalar(value: Entry) -> Mat:
    return matrix(1, 1, [value])


def vector(entries: Sequence[Entry]) -> Mat:
    return matrix(len(entries), 1, entries)


def zeros(m: int, n: int) -> Mat:
    return RationalMat(fmpz_mat(m, n))


def identity(n: int) -> RationalMat:
    return selection(n, range(n))


def selection(n: int, indices: Sequence[int]) -> RationalMat:
    """The columns `indices` of the n×n identity."""
    ones = fmpz_mat(n, len(indices))
    for j, i in enumerate(indices):
        ones[i, j] = 1
    return RationalMat(ones)


def diagonal(entries: Sequence[Entry], m: int, n: int) -> Mat:
    return matrix(m, n, [entries[i] if i == j else 0 for i in range(m) for j in range(n)])


def from_columns(m: int, columns: Sequence[Mat]) -> Mat:
    return matrix(len(columns), m, [x for column in columns for x in column.entries()]).T


def from_blocks(rows: Sequence[Sequence[Mat]]) -> Mat:
    return reduce(lambda top, row: top.above(row), (reduce(Mat.beside, row) for row in rows))


def scaled(M: Mat, factor: Entry) -> Mat:
    """factor·M, for a factor of any kind."""
    if isinstance(factor, Number | arb):
        return matrix(*M.shape, [factor * x for x in M.entries()])
    return M.scaled(factor)
