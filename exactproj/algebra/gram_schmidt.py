"""Gram–Schmidt, as elimination on the Gram matrix. Square roots come last."""

from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from exactproj.algebra.gram import pivot_rows
from exactproj.algebra.rank import cleared
from exactproj.algebra.subspace import Subspace
from exactproj.exact import build
from exactproj.exact.factoring import remember_divisor
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import root


@dataclass(frozen=True)
class Orthogonalised:
    """Column k of V = AX is a positive multiple of uₖ, what is left of the kth pivot column of A.

    Each uₖ has its own denominator. Clearing them keeps V and X from being written over the product of all.
    """

    V: Mat
    X: Mat
    pivots: list[int]
    squares: list[Scalar]  # ‖uₖ‖²

    @cached_property
    def U(self) -> Mat:
        """The uₖ themselves, as columns."""
        return divide_columns(self.V, [self.X[j, k] for k, j in enumerate(self.pivots)])


@dataclass(frozen=True)
class Factorisation:
    """A = QR, where Q is V with each column divided by its length."""

    Q: Mat
    R: Mat
    whole: Orthogonalised
    lengths: list[Scalar]  # ‖uₖ‖
    whole_lengths: list[Scalar]  # of the columns of V


def orthogonalise(space: Subspace) -> Orthogonalised:
    A = space.A
    # Rational pivots are cheap to find, which spares a wide matrix its large Gram matrix.
    used = A.minor().columns if isinstance(A, RationalMat) and A.n > A.m else range(A.n)
    n = len(used)
    rows = pivot_rows(space.inner.gram_matrix(A.take(None, used)).beside(build.identity(n)))
    squares = [row[0, j] for j, row in rows.items()]
    for square in squares:
        remember_divisor(square)
    combinations = [row.take(None, range(n, 2 * n)).H for row in rows.values()]
    X = build.from_columns(n, [cleared(x) if isinstance(x, RationalMat) else x for x in combinations])
    X = build.selection(A.n, used) @ X
    return Orthogonalised(A @ X, X, [used[j] for j in rows], squares)


def factorise(field: Field, space: Subspace) -> Factorisation:
    whole = orthogonalise(space)
    sizes = lengths(field, whole.squares)
    whole_sizes = [size * whole.X[j, k] for k, (j, size) in enumerate(zip(whole.pivots, sizes))]
    shares = build.vector([fmpq(1) / size for size in whole_sizes])
    Q, R = whole.V.T.rows_scaled(shares).T, space.inner(whole.V, space.A).rows_scaled(shares)
    return Factorisation(Q, R, whole, sizes, whole_sizes)


def lengths(field: Field, squares: list[Scalar]) -> list[Scalar]:
    return [root(field, square) for square in squares]


def divide_columns(U: Mat, divisors: list[Scalar]) -> Mat:
    return U.T.rows_scaled(build.vector([fmpq(1) / divisor for divisor in divisors])).T
