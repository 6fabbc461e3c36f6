"""Inner products. Every least-squares problem is the Gram matrix of [A | b]."""

from dataclasses import dataclass

from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat


@dataclass(frozen=True)
class Gram:
    G: Mat
    c: Mat
    s: Mat | None  # unknown only where ∫f² has no closed form

    @staticmethod
    def split(whole: Mat) -> Gram:
        """Cuts up the Gram matrix of [A | b]."""
        first, last = range(whole.n - 1), [whole.n - 1]
        return Gram(whole.take(first, first), whole.take(first, last), whole.take(last, last))


@dataclass(frozen=True)
class InnerProduct:
    """⟨u, v⟩ = uᴴWv. Without a W it is the dot product.

    For functions, a vector holds the coefficients of a combination, and W holds the integrals of their products.
    """

    W: Mat | None = None

    def __call__(self, left: Mat, right: Mat) -> Mat:
        """The inner product of each column on the left with each on the right."""
        return left.H @ self.weighted(right)

    def weighted(self, M: Mat) -> Mat:
        return self.W @ M if self.W else M

    def adjoint(self, M: Mat) -> Mat:
        """MᴴW, which takes a vector to its inner products with the columns of M."""
        return self.weighted(M).H

    def gram_matrix(self, A: Mat) -> Mat:
        return self._by_kernel(A, []) or self(A, A)

    def gram(self, A: Mat, b: Mat) -> Gram:
        if b.n == 1 and (whole := self._by_kernel(A, [b])):
            return Gram.split(whole)
        Wb = self.weighted(b)
        return Gram(self.gram_matrix(A), A.H @ Wb, b.H @ Wb)

    def _by_kernel(self, A: Mat, others: list[Mat]) -> Mat | None:
        if isinstance(self.W, DiagonalMat):
            return A.tall_gram(others, self.W.weights)
        return None if self.W else A.tall_gram(others, None)


DOT = InnerProduct()


def pivot_rows(M: Mat) -> dict[int, Mat]:
    """The rows of M = [G | anything] after elimination without swaps, by the column of their pivot.

    A zero pivot is skipped, which is exact when G is positive semidefinite.
    """
    rows = {}
    for j in range(M.m):
        if pivot := M[j, j]:
            rows[j] = M.take([j]).lowest_terms()
            M = (M - M.column(j) @ build.scaled(rows[j], 1 / pivot).lowest_terms()).lowest_terms()
    return rows
