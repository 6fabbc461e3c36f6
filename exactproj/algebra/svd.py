"""The singular value decomposition, from the eigenvectors of AᴴA."""

from dataclasses import dataclass

from exactproj.algebra import spectrum
from exactproj.algebra.gram_schmidt import divide_columns, lengths, orthogonalise
from exactproj.algebra.rank import RankFactors, cleared
from exactproj.algebra.subspace import Subspace
from exactproj.exact import build
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat


@dataclass(frozen=True)
class Decomposition:
    """A = USVᴴ, with what was found on the way. Lists run over the columns of V."""

    U: Mat
    S: Mat
    V: Mat
    rank: int
    polynomial: list[Scalar]  # det(λI − AᴴA)
    eigenvalues: list[Scalar]
    directions: list[Mat]  # eigenvectors before they are normalised
    completion: list[Mat]  # likewise, the columns of U past the rank


def decompose(field: Field, A: Mat, full: bool) -> Decomposition:
    k, wide = min(A.shape), A.m < A.n
    H = A @ A.H if wide else A.H @ A  # the smaller of the two has every non-zero eigenvalue
    polynomial = H.characteristic()[0]
    eigenvalues, directions = [], []
    for value in filter(None, spectrum.eigenvalues(field, polynomial)):
        for w in _orthogonal_null_vectors(H - build.scaled(build.identity(k), value), k):
            eigenvalues.append(value)
            directions.append(cleared(A.H @ w) if wide else w)
    rank = len(directions)
    columns_of_U, columns_of_V = A.shape if full else (k, k)
    directions += _orthogonal_null_vectors(A, columns_of_V - rank)
    completion = _orthogonal_null_vectors(A.H, columns_of_U - rank)
    sigmas = lengths(field, eigenvalues)
    V = _normalised(field, A.n, directions)
    U = divide_columns(A @ V.take(None, range(rank)), sigmas)
    U = build.from_columns(A.m, U.columns() + _normalised(field, A.m, completion).columns())
    S = build.diagonal(sigmas + [0] * (k - rank), columns_of_U, columns_of_V)
    eigenvalues += [0] * (columns_of_V - rank)
    padded = [*[0] * (A.n - k), *polynomial]
    return Decomposition(U, S, V, rank, padded, eigenvalues, directions, completion)


def _orthogonal_null_vectors(M: Mat, count: int) -> list[Mat]:
    """Finds at most `count` null vectors. They can all be found among the first m + count columns."""
    if not count:
        return []
    used = range(min(M.n, M.m + count))
    basis = RankFactors(M.take(None, used)).null_basis()
    basis = build.selection(M.n, used) @ basis.take(None, range(min(count, basis.n)))
    return basis.columns() if basis.n == 1 else list(map(cleared, orthogonalise(Subspace(basis)).V.columns()))


def _normalised(field: Field, size: int, vectors: list[Mat]) -> Mat:
    squares = [(w.H @ w)[0, 0] for w in vectors]
    return divide_columns(build.from_columns(size, vectors), lengths(field, squares))
