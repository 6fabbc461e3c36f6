"""The orthogonal complement of a subspace."""

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Rank, equal
from exactproj.proof.definitions.gram import Dimension, InnerProducts
from exactproj.proof.definitions.least_squares import symmetry
from exactproj.proof.facts import A, Facts, Finding, P, Properties, whole
from exactproj.proof.terms import ZERO, Name

basis = Name("complement")


class ComplementBasis(Finding):
    complement: Mat
    complement_witness: RankWitness
    sizes = {"complement": "m."}

    def properties(self, facts: Facts) -> Properties:
        yield "the vectors are perpendicular to the subspace", equal(facts.dot(A, basis), ZERO)
        yield "the vectors are independent", Rank(basis, self.complement_witness)
        missing = self.complement.m - len(facts.found(Dimension).pivots)
        yield (
            "the dimensions add up",
            equal(*map(whole, (self.complement.n, len(self.complement_witness.rows), missing))),
        )


class ComplementProjector(Finding):
    P: Mat
    X: Mat  # P = complement·X
    sizes = {"P": "mm"}

    def properties(self, facts: Facts) -> Properties:
        yield "P maps into the complement", equal(P, basis * Name("X"))
        yield "P onto the complement is symmetric", symmetry(facts)
        yield "P keeps the complement", equal(P * basis, basis)


COMPLEMENT = (InnerProducts, Dimension, ComplementBasis, ComplementProjector)
