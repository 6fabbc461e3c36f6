"""Gram–Schmidt, as elimination on the Gram matrix. Square roots come last."""

from dataclasses import dataclass

from exactproj.algebra.gram import gram_matrix, triangular_factors
from exactproj.algebra.rank import inverse
from exactproj.exact import build
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.roots import root
from exactproj.exact.tidy import remember_divisor


@dataclass(frozen=True)
class Orthogonalised:
    """A = U·T. The columns of U are orthogonal, and T has a leading 1 in each pivot column."""

    U: Mat
    T: Mat
    pivots: list[int]
    squares: list[Scalar]  # the squared lengths of the columns of U


@dataclass(frozen=True)
class Factorisation:
    """A = QR, where Q is U with each column divided by its length."""

    Q: Mat
    R: Mat
    U: Mat
    T: Mat
    pivots: list[int]
    lengths: list[Scalar]


def orthogonalise(A: Mat, W: Mat | None = None) -> Orthogonalised:
    pivots, squares, T = triangular_factors(gram_matrix(A, W))
    for square in squares:
        remember_divisor(square)
    return Orthogonalised(A.take(None, pivots) @ inverse(T.take(None, pivots)), T, pivots, squares)


def factorise(field: Field, A: Mat, W: Mat | None) -> Factorisation:
    found = orthogonalise(A, W)
    sizes = lengths(field, found.squares)
    Q, R = divide_columns(found.U, sizes), found.T.rows_scaled(build.vector(sizes))
    return Factorisation(Q, R, found.U, found.T, found.pivots, sizes)


def lengths(field: Field, squares: list[Scalar]) -> list[Scalar]:
    return [root(field, square) for square in squares]


def divide_columns(U: Mat, divisors: list[Scalar]) -> Mat:
    return U.T.rows_scaled(build.vector([1 / divisor for divisor in divisors])).T
