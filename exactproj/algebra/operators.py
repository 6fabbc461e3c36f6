"""The projection matrix and the pseudoinverse."""

from exactproj.algebra.least_squares import with_ridge
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.exact import build
from exactproj.exact.matrix import Mat


def projector(space: Subspace, pivots: list[int], ridge: Mat | None = None) -> tuple[Mat, Mat]:
    """P, and X with P = AX. With a ridge it maps b to Ax̂ and is no projector."""
    A, inner = space.A, space.inner
    if ridge is not None:
        pivots = list(range(A.n))
    C = A.take(None, pivots)
    G, right = with_ridge(inner.gram_matrix(C), ridge), inner.adjoint(C)
    G.require_room(A.m**2)
    # Inverting the small matrix once is cheaper than carrying m right sides through elimination.
    X = G.inverse @ right
    return C @ X, X if C is A else build.selection(A.n, pivots) @ X


def pseudoinverse(A: Mat, C: Mat, R: Mat, gram: Mat | None = None) -> tuple[Mat, Mat | None]:
    """A⁺ = Rᴴ(CᴴARᴴ)⁻¹Cᴴ, for bases C of the columns and R of the rows; and Y with A⁺ = RᴴY.

    Full rank makes R or C invertible, and it cancels. The `gram` matrix AᴴA is given where it is known.
    """

    def inverted(core: Mat) -> Mat:
        core.require_room(A.m * A.n)
        return core.inverse

    if C.n == A.n:  # independent columns
        return inverted(gram or A.H @ A) @ A.H, None
    Y = inverted(A @ R.H) if C.n == A.m else inverted(C.H @ A @ R.H) @ C.H
    return R.H @ Y, Y


def pseudoinverse_of(A: Mat) -> Mat:
    factors = RankFactors(A)
    return pseudoinverse(A, factors.C, factors.R)[0]
