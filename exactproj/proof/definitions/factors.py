"""The pseudoinverse, the QR factorisation and the singular value decomposition."""

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Descending, Equal, Staircase, equal
from exactproj.proof.definitions.gram import Dimension, InnerProducts, RowProducts
from exactproj.proof.facts import A, Facts, Finding, Properties, Q, R, S, U, V, pinv, whole
from exactproj.proof.terms import Diagonal, Identity, Name


def orthonormality(facts: Facts, M: Name) -> Equal:
    return equal(facts.dot(M, M), Identity(facts[M.key].n))


class GeneralisedInverse(Finding):
    """Its properties are equivalent to the four Penrose equations, without their m×m and n×n products."""

    pinv: Mat
    Y: Mat | None = None  # with dependent columns, A⁺ = (ZA)ᴴY
    Z: Mat | None = None
    sizes = {"pinv": "nm"}

    def properties(self, facts: Facts) -> Properties:
        yield "AᴴAA⁺ = Aᴴ", equal(A.H * A * pinv, A.H)
        if len(facts.found(Dimension).pivots) < facts["A"].n:
            yield "A⁺ maps into the row space", equal(pinv, (Name("Z") * A).H * Name("Y"))


class QRFactors(Finding):
    """Together its properties say that QᴴWQ = I, that Q spans the columns of A, and that R = QᴴWA. So QR = A.
    They go through V, which is Q before it is normalised, so that no product mixes square roots."""

    Q: Mat
    R: Mat
    V: Mat
    X: Mat  # V = AX
    whole_lengths: Mat  # of the columns of V, on a diagonal
    rank: Mat
    rank_witness: RankWitness | None = None  # a full rank needs none, since Q shows it
    sizes = {"Q": "mr", "R": "rn", "V": "mr"}

    def properties(self, facts: Facts) -> Properties:
        M = Name("whole_lengths")
        yield "Q has as many columns as the rank", equal(Name("rank"), whole(self.Q.n))
        if min(facts["A"].shape) > self.Q.n:
            if not self.rank_witness:
                raise KeyError("the rank of A")
            yield from Dimension(self.rank, self.rank_witness).properties(facts)
        yield "V lies in the column space", equal(V, A * Name("X"))
        yield "the columns of V are orthogonal", equal(facts.dot(V, V), M * M)
        yield "Q is V, normalised", equal(Q * M, V)
        yield "R holds the coefficients", equal(M * R, facts.dot(V, A))
        yield "R is triangular with positive leading entries", Staircase(R)
        yield "the lengths of V are positive", Staircase(M)  # and so diagonal, since M² is symmetric


class OrthogonalBasis(Finding):
    orthogonal_basis: Mat
    lengths: Mat  # of its vectors, on a diagonal
    sizes = {"orthogonal_basis": "mr"}

    def properties(self, facts: Facts) -> Properties:
        L = Name("lengths")
        yield "the orthogonal basis is Q, scaled", equal(Name("orthogonal_basis"), Q * L)
        yield "the scales are positive", Staircase(L)
        yield "the scales are diagonal", Staircase(L.H)


class SingularFactors(Finding):
    U: Mat
    S: Mat
    V: Mat
    singular_values: Mat
    rank: Mat
    sizes = {"U": "mu", "V": "nv", "S": "uv", "singular_values": "q1"}

    def properties(self, facts: Facts) -> Properties:
        yield "UΣVᴴ = A", equal(U * S * V.H, A)
        for M in (U, V):
            yield f"{M.key} has orthonormal columns", orthonormality(facts, M)
        yield "Σ is diagonal and descends", Descending(S, Name("rank"))
        yield "the singular values", equal(Name("singular_values"), Diagonal(S))
        yield "no singular value is left off", equal(whole(self.singular_values.m), whole(min(facts["A"].shape)))


PINV = (InnerProducts, RowProducts, Dimension, GeneralisedInverse)
QR = (InnerProducts, QRFactors, OrthogonalBasis)
SVD = (SingularFactors,)
