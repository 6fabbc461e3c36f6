"""The Gram matrix of polynomial terms on long data, one batch at a time."""

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from flint import fmpq

from exactproj.algebra.gram import InnerProduct
from exactproj.exact import build
from exactproj.exact.batches import Batch, Row
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat

if TYPE_CHECKING:
    from exactproj.exact.kernel import Column

Monomial = tuple[int, ...]  # an exponent for each column of data

FEW = 200  # rows, below which Python integers beat NumPy's overhead


def moments(batch: Batch, monomials: Sequence[Monomial], weighted: bool) -> Mat:
    """ZᵀWZ, where Z holds each monomial at each row. The weights are the last column."""
    if not batch.columns or len(batch) < FEW:
        return _of_rows(batch.rows(), monomials, weighted)
    import numpy as np

    from exactproj.exact import kernel, tall

    odd = sorted({row for column in batch.columns for row in column.odd})
    total = _of_rows(batch.rows(odd), monomials, weighted)
    if odd:
        regular = np.ones(len(batch), bool)
        regular[odd] = False
        batch = Batch([column.take(regular) for column in batch.columns])
    # High powers have many limbs; shorter slices keep them all in cache.
    measured = [j for j, column in enumerate(batch.columns[: len(monomials[0])]) if column.mantissas.dtype != np.int8]
    limbs = sum(sum(powers[j] for j in measured) for powers in monomials)
    step = max(kernel.SLICE // max(1, limbs // 12, len(monomials) // 100), 256)

    def of_slice(start: int) -> Mat:
        columns = [column.column(slice(start, start + step)) for column in batch.columns]
        ones = kernel.Column.of(np.ones(columns[0].limbs.shape[1], np.int64))
        return tall.gram(_terms(columns, ones, monomials), columns[-1] if weighted else None)

    return total + kernel.summed(of_slice, range(0, len(batch), step)) if len(batch) else total


def _terms(columns: Sequence[Column], ones: Column, monomials: Sequence[Monomial]) -> list[Column]:
    """Each monomial is one multiplication away from a lower one."""
    known: dict[Monomial, Column] = {}
    for powers in monomials:
        lower, value = [0] * len(powers), ones
        for j in (j for j, power in enumerate(powers) for _ in range(power)):
            lower[j] += 1
            if tuple(lower) not in known:
                known[tuple(lower)] = columns[j] if value is ones else columns[j] * value
            value = known[tuple(lower)]
        known[powers] = value
    return [known[powers] for powers in monomials]


def design(rows: Sequence[Row], monomials: Sequence[Monomial]) -> Mat:
    """Each monomial at each row."""
    sparse = [[(j, k) for j, k in enumerate(powers) if k] for powers in monomials]
    entries = [prod((row[j] ** k for j, k in powers), start=fmpq(1)) for row in rows for powers in sparse]
    return build.matrix(len(rows), len(monomials), entries)


def _of_rows(rows: Sequence[Row], monomials: Sequence[Monomial], weighted: bool) -> Mat:
    weights = DiagonalMat(build.vector([row[-1] for row in rows])) if weighted and rows else None
    return InnerProduct(weights).gram_matrix(design(rows, monomials))
