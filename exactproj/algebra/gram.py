"""Inner products. Every least-squares problem is the Gram matrix of [A | b]."""

from dataclasses import dataclass

from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.field import Scalar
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
    whole = A.tall_gram([b], W.weights) if isinstance(W, DiagonalMat) else None
    whole = A.tall_gram([b], None) if W is None else whole
    if whole is not None:
        return Gram.split(whole)
    Wb = weighted(W, b)
    return Gram(gram_matrix(A, W), A.H @ Wb, b.H @ Wb)


def gram_matrix(A: Mat, W: Mat | None) -> Mat:
    return A.H @ weighted(W, A)


def triangular_factors(G: Mat) -> tuple[list[int], list[Scalar], Mat]:
    """G = TᴴDT by symmetric elimination: the pivot columns, the diagonal of D, and T.

    A zero pivot is skipped, which is exact when G is positive semidefinite.
    """
    pivots, squares, rows = [], [], build.zeros(0, G.n)
    for j in range(G.n):
        if pivot := G[j, j]:
            row = build.scaled(G.take([j]), 1 / pivot).lowest_terms()
            G = (G - G.column(j) @ row).lowest_terms()
            pivots.append(j)
            squares.append(pivot)
            rows = rows.above(row)
    return pivots, squares, rows
