"""The shortest x that minimises ‖b − Ax‖² + λ‖x‖², subject to Cx = d."""

from dataclasses import dataclass

from exactproj.algebra.gram import Gram
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat


@dataclass(frozen=True)
class Minimiser:
    x: Mat
    factors: RankFactors  # of G, or of A where A is wide
    system: RankFactors  # x is free to move in its null space
    y: Mat | None  # x = systemᴴ·y, where x is one of many
    multipliers: Mat | None = None


def minimise(gram: Gram, ridge: Mat | None = None, constraints: tuple[Mat, Mat] | None = None) -> Minimiser:
    factors = RankFactors(gram.G)
    M = with_ridge(gram.G, ridge)
    if constraints is None:
        system = factors if ridge is None else RankFactors(M)
        x, y = system.shortest_solution(gram.c)
        return Minimiser(x, factors, system, y)
    C, d = constraints
    rows = RankFactors(C @ C.H)
    if not (rows.M @ rows.shortest_solution(d)[0]).equals(d):
        raise InputError("subject_to: the constraints contradict each other: Cx = d has no solution")
    both = RankFactors(bordered(M, C)).shortest_solution(gram.c.above(d))[0]
    x, system = both.take(range(M.n)), RankFactors(M.above(C))
    y = None if system.rank == M.n else RankFactors(system.M.H).shortest_solution(x)[0]
    return Minimiser(x, factors, system, y, both.take(range(M.n, both.m)))


def minimise_wide(space: Subspace, b: Mat) -> Minimiser:
    """x = Rᴴ(CᴴWARᴴ)⁻¹CᴴWb, which never forms the n×n matrix G."""
    A, factors = space.A, space.factors
    if factors.rank == A.m:
        x, y = factors.shortest_solution(b)
        return Minimiser(x, factors, factors, y)
    left = space.inner.adjoint(factors.C)
    z = (left @ (A @ factors.R.H)).solve(left @ b)
    return Minimiser(factors.R.H @ z, factors, factors, build.selection(A.m, factors.rows) @ z)


def with_ridge(G: Mat, ridge: Mat | None) -> Mat:
    """The ridge is a number, or else the whole matrix that is added."""
    if ridge is None:
        return G
    return G + (ridge if ridge.shape == G.shape else build.scaled(build.identity(G.n), ridge[0, 0]))


def bordered(M: Mat, C: Mat) -> Mat:
    return build.from_blocks([[M, C.H], [C, build.zeros(C.m, C.m)]])


def sum_of_squares(gram: Gram, x: Mat) -> Mat:
    assert gram.s is not None
    return total(gram.s - gram.c.H @ x + x.H @ (gram.G @ x - gram.c))


def total(products: Mat) -> Mat:
    """The squared lengths of the errors add up over the right sides."""
    return products if products.n == 1 else build.scalar(products.trace())
