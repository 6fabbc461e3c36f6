"""The routes that first factor A. Each is given what its solver found."""

from dataclasses import dataclass

from exactproj.algebra.gram_schmidt import Factorisation, Orthogonalised
from exactproj.algebra.svd import Decomposition
from exactproj.derive import goals, gram_schmidt, pseudoinverse, qr, subspaces, svd
from exactproj.derive.elimination import back_substitute
from exactproj.derive.page import Page, is_followable
from exactproj.derive.routes.normal import Route, conclude, sum_of_projections
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Descending, Staircase, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.facts import A, Q, R, origin, pinv, x
from exactproj.proof.terms import Group, Name, Sum

U = Name("orthogonal_basis")


@dataclass
class ByOrthogonalBasis(Route):
    """Gram–Schmidt, and then the sum of the projections onto each vector. It takes no square root."""

    found: Orthogonalised
    needs_coefficients = False

    def idea(self, page: Page) -> None:
        subspaces.span(page)
        page.heading("The idea")
        page.say(
            "The error is shortest when it is perpendicular to the column space of {A}. In an orthogonal basis "
            "of that space, each vector takes its own share of {}, and the projection is their sum.",
            page.target,
        )

    def prepare(self, page: Page) -> None:
        super().prepare(page)
        gram_schmidt.orthogonal_vectors(page, self.found)

    def coefficients(self, page: Page) -> None:
        page.heading("Back substitution")
        triangle, right = page.facts.dot(U, A), page.facts.dot(U, page.target)
        page.say(
            "The error is perpendicular to the orthogonal vectors, the columns of {}. So {}, which is triangular:",
            U,
            equal(triangle * x, right),
        )
        page.show(equal(page.written(triangle, "plain") * x, page.written(right, "plain")))
        back_substitute(page, triangle, right)
        conclude(page)

    def projection(self, page: Page) -> None:
        vectors, dot, target = page.columns_of(U), page.facts.dot, page.target
        if len(vectors) > gram_schmidt.STEPWISE or page.value(target).n > 1:
            if x not in page.known:
                self.coefficients(page)
            super().projection(page)
            return
        page.say("Add the projections onto the orthogonal vectors.")
        for u in vectors:
            gram_schmidt.dot_products(page, u, target)
        start = [origin] if page.problem.origin else []
        shares = [dot(u, target) / dot(u, u) for u in vectors]
        formula = Sum((*start, *(share * u for share, u in zip(shares, vectors))))
        parts = (page.written(share) * page.written(u, "plain") for share, u in zip(shares, vectors))
        numbers = Sum((*(page.written(point, "plain") for point in start), *parts))
        goals.reach(page, "projection", formula, *([numbers] if is_followable(page[U.key]) else []))

    def projector(self, page: Page) -> None:
        page.say("It is the sum of the projections onto the orthogonal vectors:")
        sum_of_projections(page, page.columns_of(U))


@dataclass
class ByQR(Route):
    found: Factorisation

    def prepare(self, page: Page) -> None:
        super().prepare(page)
        page.let("Q", self.found.Q)
        page.because(orthonormality(page.facts, Q), equal(A, Q * Group(page.facts.dot(Q, A))))
        gram_schmidt.orthogonal_vectors(page, self.found.whole)
        gram_schmidt.unit_vectors(page)
        page.say("They are the columns of")
        page.show(page.stated(Q))

    def coefficients(self, page: Page) -> None:
        page.because(Staircase(page.let("R", self.found.R)))
        page.show(page.stated(R, *qr.triangle(page)))
        page.heading("Back substitution")
        right = page.facts.dot(Q, page.target)
        page.say(
            "With {} and {}, the normal equations become the triangular system {}, where",
            equal(A, Q * R),
            orthonormality(page.facts, Q),
            equal(R * x, right),
        )
        page.show(page.worked(right))
        back_substitute(page, R, right)
        conclude(page)

    def projector(self, page: Page) -> None:
        page.say("The columns of {Q} are orthonormal, so nothing need be inverted:")
        goals.work(page, "P", Q * page.facts.adjoint(Q))


@dataclass
class ByPseudoinverse(Route):
    inverse: Mat

    def prepare(self, page: Page) -> None:
        super().prepare(page)
        page.let("pinv", self.inverse)
        page.heading("The pseudoinverse")
        page.show(page.stated(pinv, *pseudoinverse.formula(page)))

    def coefficients(self, page: Page) -> None:
        page.say("The pseudoinverse maps {} to the shortest solution of the normal equations:", page.target)
        page.show(equal(*page.worked(x, pinv * page.target).terms[:-1]))
        conclude(page)

    def projector(self, page: Page) -> None:
        goals.work(page, "P", A * pinv)


@dataclass
class BySVD(ByPseudoinverse):
    found: Decomposition

    def prepare(self, page: Page) -> None:
        subspaces.span(page)
        left, S, right = page.let("U", self.found.U), page.let("S", self.found.S), page.let("V", self.found.V)
        orthonormal = (orthonormality(page.facts, M) for M in (left, right))
        page.because(equal(A, left * S * right.H), *orthonormal, Descending(S, Name("rank")))
        svd.steps(page, self.found)
        for M in (left, S, right):
            page.show(svd.factor(page, M))
        page.heading("The pseudoinverse")
        svd.pseudoinverse(page, self.found, self.inverse)
