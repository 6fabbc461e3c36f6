"""The inner products of a problem, and its rank."""

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Rank, equal
from exactproj.proof.definitions.functions import integrals
from exactproj.proof.facts import A, Facts, Finding, G, Properties, c, s, whole
from exactproj.proof.terms import Name, Term


class InnerProducts(Finding):
    """The Gram matrix of [A | b]. A long fit has no A, and takes these as given. For functions they are integrals."""

    G: Mat  # AᴴWA
    c: Mat | None = None  # AᴴWb
    s: Mat | None = None  # bᴴWb
    sizes = {"G": "nn", "c": "nt", "s": "tt"}

    def properties(self, facts: Facts) -> Properties:
        if facts.problem.interval:
            yield from integrals(facts.problem, self.G, self.c, self.s)
            return
        if facts.problem.A:
            yield "G is the Gram matrix", equal(G, facts.dot(A, A))
        if facts.problem.A and self.c:
            yield "c is the right side", equal(c, facts.dot(A, facts.target))
            yield "s is the squared length of b", equal(s, facts.dot(facts.target, facts.target))


class NormalEquations(Finding):
    """The first steps of the work, as a student would hand them in."""

    AtA: Mat
    Atb: Mat
    sizes = {"AtA": "nn", "Atb": "nt"}

    def properties(self, facts: Facts) -> Properties:
        sides = (G, c) if facts.has(InnerProducts) else (facts.dot(A, A), facts.dot(A, facts.target))
        for key, side in zip(("AtA", "Atb"), sides):
            yield f"the product {key}", equal(Name(key), side)


class RowProducts(Finding):
    H: Mat  # AAᴴ

    def properties(self, facts: Facts) -> Properties:
        yield "H is the Gram matrix of the rows", equal(Name("H"), A * A.H)


class Dimension(Finding):
    """The rank of A, which is the dimension of its column space."""

    rank: Mat
    rank_witness: RankWitness

    def properties(self, facts: Facts) -> Properties:
        yield "the rank has a witness", Rank(ranked(facts), self.rank_witness)
        yield "the rank is that of its witness", equal(Name("rank"), whole(len(self.pivots)))

    @property
    def pivots(self) -> list[int]:
        """The indices of independent columns that span the rest."""
        return self.rank_witness.columns


def ranked(facts: Facts) -> Name:
    """The matrix that the witness of the rank speaks of. Each of these has the rank of A."""
    return G if facts.has(InnerProducts) else Name("H") if facts.has(RowProducts) else A


def normal_matrix(facts: Facts) -> Term:
    gram, size = (G, facts["G"].n) if facts.has(InnerProducts) else (facts.dot(A, A), facts["A"].n)
    return gram + facts.penalty(size) if facts.problem.ridge else gram
