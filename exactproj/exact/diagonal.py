"""Diagonal matrices, stored as a column so that weights on a million rows stay cheap."""

from collections.abc import Sequence

from exactproj import deferred_sympy as sp
from exactproj.exact.build import matrix
from exactproj.exact.matrix import RATIONAL, Entry, Mat, Minor


class DiagonalMat(Mat):
    """Its diagonal is real, and has no zero."""

    generality = RATIONAL

    def __init__(self, weights: Mat) -> None:
        self.weights, self.shape = weights, (weights.m, weights.m)
        self.T = self.H = self

    def like(self, m: int, n: int, entries: Sequence[Entry]) -> Mat:
        return matrix(m, n, entries)

    def __getitem__(self, index: tuple[int, int]) -> Entry:
        return self.weights[index[0], 0] if index[0] == index[1] else 0

    def entries(self) -> list[Entry]:
        return [self[i, j] for i in range(self.m) for j in range(self.n)]

    def diagonal(self) -> Mat:
        return self.weights

    def is_zero(self) -> bool:
        return self.weights.is_zero()

    def equals(self, other: Mat) -> bool:
        if isinstance(other, DiagonalMat):
            return self.weights.equals(other.weights)
        return self.like(*self.shape, self.entries()).equals(other)

    def to_sympy(self) -> sp.Matrix:
        return sp.diag(*self.weights.to_sympy())

    def minor(self) -> Minor:
        return Minor(list(range(self.m)), list(range(self.n)))

    def _sum(self, other: Mat) -> Mat:
        return self.like(*self.shape, self.entries()) + other

    def __matmul__(self, other: Mat) -> Mat:
        if self.n != other.m:
            raise ValueError(f"cannot multiply shapes {self.shape} and {other.shape}")
        return self._product(other)

    def _product(self, other: Mat) -> Mat:
        if isinstance(other, DiagonalMat):
            return DiagonalMat(other.weights.rows_scaled(self.weights))
        return other.rows_scaled(self.weights)

    def _multiplied_by(self, left: Mat) -> Mat:
        return self._product(left.T).T

    def _solve(self, right: Mat) -> Mat:
        return right.rows_scaled(matrix(self.m, 1, [1 / w for w in self.weights.entries()]))
