"""The least-squares solution, and what follows from it."""

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Equal, Rank, Rounds, Sharp, equal
from exactproj.proof.definitions.gram import Dimension, InnerProducts, NormalEquations, normal_matrix, ranked
from exactproj.proof.facts import (
    A,
    C,
    Facts,
    Finding,
    G,
    N,
    P,
    Properties,
    b,
    c,
    d,
    e,
    origin,
    p,
    ridge,
    s,
    sse,
    whole,
    x,
)
from exactproj.proof.terms import ZERO, Blocks, Group, Name, Root, Term, Trace

SQUARES = Trace(s - x.H * c - c.H * x + x.H * G * x)  # ‖b − Ax̂‖², from the Gram matrix


def gradient(facts: Facts) -> Term:
    """AᴴW(b − Ax̂) − λx̂, which vanishes at a minimum that has no constraints."""
    # The first form shares no product with the solver's AᴴA. For a tall array, the checker forms AᴴA in its own way.
    is_direct = facts.problem.A and not (facts["A"].is_array and facts.has(InnerProducts))
    pull = facts.dot(A, Group(facts.target - A * x)) if is_direct else c - G * x
    return pull - ridge * facts.penalised(x) if facts.problem.ridge else pull


def symmetry(facts: Facts) -> Equal:
    """That P is its own adjoint in the inner product of the problem."""
    WP = facts.weighted(P)
    return equal((Group(WP) if facts.problem.W else WP).H, WP)


class Coefficients(Finding):
    """The shortest minimiser. It could move in the null space of the `system`, and fit equally well."""

    x_hat: Mat
    y: Mat | None = None  # x̂ = systemᴴ·y, where x̂ is one of many
    mu: Mat | None = None  # the multipliers of the constraints
    system_witness: RankWitness | None = None  # where a ridge or constraints change the system
    sizes = {"x_hat": "nt", "mu": "kt"}

    def properties(self, facts: Facts) -> Properties:
        yield "the normal equations", equal(gradient(facts), C.H * Name("mu") if facts.problem.C else ZERO)
        if facts.problem.C:
            yield "the constraints", equal(C * x, d)
        system, witness = self.system(facts)
        if not facts.problem.is_plain:
            yield "the rank of the system", Rank(system, witness)
        if len(witness.rows) < self.x_hat.m:
            yield "x̂ is the shortest solution", equal(x, system.H * Name("y"))

    def system(self, facts: Facts) -> tuple[Term, RankWitness]:
        witness = facts.found(Dimension).rank_witness
        if facts.problem.is_plain:
            return ranked(facts), witness
        if not self.system_witness:
            raise KeyError("the rank of the system")
        M = normal_matrix(facts)
        return Blocks(((M,), (C,))) if facts.problem.C else M, self.system_witness


class FreeDirections(Finding):
    null_basis: Mat
    null_basis_witness: RankWitness
    sizes = {"null_basis": "n."}

    def properties(self, facts: Facts) -> Properties:
        system, witness = facts.found(Coefficients).system(facts)
        yield "the null vectors", equal(system * N, ZERO)
        yield "the null vectors are independent", Rank(N, self.null_basis_witness)
        counts = self.null_basis.n, len(self.null_basis_witness.rows), self.null_basis.m - len(witness.rows)
        yield "the null basis is complete", equal(*map(whole, counts))


class Split(Finding):
    """b, split into its projection and the error."""

    projection: Mat
    error: Mat
    sizes = {"projection": "mt", "error": "mt"}

    def properties(self, facts: Facts) -> Properties:
        yield "p = Ax̂", equal(p, origin + A * x if facts.problem.origin else A * x)
        yield "e = b − p", equal(e, b - p)


class SumOfSquares(Finding):
    sse: Mat

    def properties(self, facts: Facts) -> Properties:
        if not facts.in_balls:
            yield "the sum of squares", equal(sse, SQUARES if facts.has(InnerProducts) else facts.norm_squared(e))
            return
        yield "the digits of the sum of squares", Rounds((sse, SQUARES))
        if facts["s"][0, 0] > 0:  # in tiny data, a ball around 0 must be negligible beside the data too
            yield "the sum of squares is narrow beside the data", Sharp(SQUARES / s)


class Distance(Finding):
    distance: Mat

    def properties(self, facts: Facts) -> Properties:
        yield "the distance", equal(Name("distance"), Root(sse))


class ProjectionMatrix(Finding):
    P: Mat
    X: Mat  # P = AX
    sizes = {"P": "mm"}

    def properties(self, facts: Facts) -> Properties:
        X = Name("X")
        if facts.problem.origin or facts.problem.C:
            raise KeyError("p is not linear in b, so there is no P")
        yield "P maps into the column space", equal(P, A * X)
        if facts.problem.ridge:
            yield "X solves the normal equations", equal(normal_matrix(facts) * X, facts.weighted(A).H)
        else:
            yield "P is symmetric", symmetry(facts)
            yield "PA = A", equal(A * X * A, A)  # which costs mn², where PA costs m²n


MINIMUM = (NormalEquations, Dimension, Coefficients, FreeDirections, SumOfSquares)
SOLVE = (InnerProducts, *MINIMUM, Split, Distance, ProjectionMatrix)
PROJECTOR = (InnerProducts, Dimension, ProjectionMatrix)
APPROXIMATE = (InnerProducts, *MINIMUM)
