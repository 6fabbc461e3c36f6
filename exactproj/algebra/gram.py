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
    def split(whole: Mat) -> "Gram":
        """From the Gram matrix of [A | b]."""
        first, last = range(whole.n - 1), [whole.n - 1]
        return Gram(whole.take(first, first), whole.take(first, last), whole.take(last, last))


def weighted(W: Mat | None, M: Mat) -> Mat:
    return M if W is None else W @ M


def gram_of(A: Mat, b: Mat, W: Mat | None) -> Gram:
    if (whole := _by_kernel(A, [b], W)) is not None:
        return Gram.split(whole)
    Wb = weighted(W, b)
    return Gram(gram_matrix(A, W), A.H @ Wb, b.H @ Wb)


def gram_matrix(A: Mat, W: Mat | None) -> Mat:
    return _by_kernel(A, [], W) or A.H @ weighted(W, A)


def _by_kernel(A: Mat, others: list[Mat], W: Mat | None) -> Mat | None:
    if isinstance(W, DiagonalMat):
        return A.tall_gram(others, W.weights)
    return A.tall_gram(others, None) if W is None else None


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
