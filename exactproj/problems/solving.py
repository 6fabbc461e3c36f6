"""`solve`, `project` and `projector`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import least_squares, operators
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.least_squares import Minimiser
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError
from exactproj.exact.rational import RationalMat
from exactproj.exact.root_matrix import square_root
from exactproj.exact.signs import is_numeric
from exactproj.isolation import isolated
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.minimising import Minimum, dimension, minimum, split
from exactproj.problems.result import Result
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.definitions.least_squares import Distance, ProjectionMatrix, Split, SumOfSquares
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader

if TYPE_CHECKING:
    from exactproj.plots.scene import Diagram

P_SHOWN, SYMBOLIC_P_SHOWN = 40, 8  # rows, past which a solution's page does not form P


@isolated
def solve(
    A: MatrixLike,
    b: MatrixLike = None,
    *,
    unknowns: str | Sequence[str] | None = None,
    weights: MatrixLike = None,
    ridge: NumberLike = None,
    subject_to: tuple[MatrixLike, MatrixLike] | None = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Solution:
    """The shortest x̂ that minimises (b − Ax)ᴴW(b − Ax) + ridge·‖x‖², subject to Cx = d.

    Each column of b is a right side. Without b, A is a system of equations.

    >>> solve([[1, 1], [1, 2], [1, 3]], [2, 2, 4]).x_hat.T
    Matrix([[2/3, 1]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("A", A), ("b", b), ("weights", weights)])
    problem = options.weighted(given, spaces.read_sides(given, A, b, unknowns), weights)
    problem = replace(problem, ridge=options.read_ridge(given, ridge))
    return solution(given, options.constrained(given, problem, subject_to))


@isolated
def project(
    b: MatrixLike,
    onto: MatrixLike,
    *,
    through: MatrixLike = None,
    weights: MatrixLike = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Projection:
    """The point closest to b in the column space of `onto`, or in the solutions of its equations.

    `through` moves the column space so that it passes through that point.

    >>> project([1, 1, 1], onto="x - 2y - z = 0").projection.T
    Matrix([[4/3, 1/3, 2/3]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("b", b), ("onto", onto), ("weights", weights)])
    v = given.arguments["b"] = given.reader.vector(b, "b")
    problem = spaces.read_subspace(given, "project", onto, "onto", v.m, may_miss_zero=True)
    spaces.require_matching(spaces.subspace_of(problem).A, v, "onto")
    if through is not None:
        point = given.arguments["through"] = given.reader.vector(through, "through")
        if problem.E or point.m != v.m:
            raise InputError(
                "through: "
                + ("equations fix their set themselves" if problem.E else f"expected {v.m} entries, as b has")
            )
        problem = replace(problem, origin=point)
    return (Nearest if problem.origin else Projection)(
        given, *_minimised(options.weighted(given, replace(problem, b=v), weights))
    )


@isolated
def projector(
    A: MatrixLike,
    *,
    weights: MatrixLike = None,
    dimension: int | None = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Projector:
    """The matrix that projects onto the column space of A, or onto the solutions of equations.

    `dimension` is for equations that leave out their last coordinates.

    >>> projector([3, 4]).P * 25
    Matrix([
    [ 9, 12],
    [12, 16]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("A", A), ("weights", weights)])
    problem = spaces.read_subspace(given, "projector", A, "A", dimension)
    given.arguments["dimension"] = spaces.subspace_of(problem).A.m
    return projection_matrix(given, options.weighted(given, problem, weights))


def solution(given: Given, problem: Problem) -> Solution:
    return Solution(given, *_minimised(problem))


def projection_matrix(given: Given, problem: Problem) -> Projector:
    space = spaces.subspace_of(problem)
    limits.require(space.A.m**2, limits.ENTRIES, "the number of entries of P")
    products = () if space.is_wide else (InnerProducts(space.G),)
    rank = dimension(space.factors)
    return Projector(
        given, Facts(problem, (*products, rank, ProjectionMatrix(*operators.projector(space, rank.pivots))))
    )


def _minimised(problem: Problem) -> tuple[Facts, Minimiser]:
    space, b = spaces.subspace_of(problem), problem.b
    assert b
    b = b - problem.origin if problem.origin else b
    if space.is_wide and problem.is_plain:
        found, products = least_squares.minimise_wide(space, b), None
    else:
        limits.require(space.A.n, limits.RANK, "the number of columns")
        gram, constraints = space.inner.gram(space.A, b), (problem.C, problem.d) if problem.C and problem.d else None
        found, products = (
            least_squares.minimise(gram, problem.ridge, constraints),
            InnerProducts(gram.G, gram.c, gram.s),
        )
    facts = minimum(problem, products, found)
    return facts.including(split(facts)) if problem.kind == "project" else facts, found


def _methods(routes: tuple[str, ...], problem: Problem) -> tuple[str, ...]:
    """Those of a topic's routes that this problem can take, with the one that a book would take first."""
    if not problem.is_plain:
        return ("normal",) if problem.C else ("normal", "inverse")
    barred = {"normal_vector"} | ({"pinv", "svd"} if problem.W else set())
    barred |= set() if is_numeric(spaces.subspace_of(problem).A) else {"svd"}
    is_plane = problem.E and problem.E.m == 1 < problem.E.n and not problem.E.is_zero() and not problem.W
    return (*(["normal_vector"] if is_plane else []), *(route for route in routes if route not in barred))


class Solution(Minimum):
    title = "Least-squares solution"

    @property
    def methods(self) -> tuple[str, ...]:
        return _methods(super().methods, self._problem)

    @property
    def unknowns(self) -> list[sp.Symbol]:
        """The names of the entries of x̂, if the problem gave any."""
        return list(self._problem.unknowns)

    @property
    def x_hat(self) -> sp.Matrix:
        return self._matrix("x_hat")

    @property
    def projection(self) -> sp.Matrix:
        """p = Ax̂."""
        return self._matrix("projection")

    @property
    def error(self) -> sp.Matrix:
        """e = b − Ax̂."""
        return self._matrix("error")

    @property
    def distance(self) -> sp.Expr:
        return self._matrix("distance")[0]

    @property
    def P(self) -> sp.Matrix:
        """The matrix with p = Pb. With a ridge it is no projector."""
        return self._matrix("P")

    def _sum_of_squares(self) -> SumOfSquares:
        if self._facts.has(InnerProducts):
            return super()._sum_of_squares()
        e = self._found(Split).error
        return SumOfSquares(least_squares.total(InnerProduct(self._problem.W)(e, e)))

    def _distance(self) -> Distance:
        return Distance(square_root(self._problem.numbers, self._found(SumOfSquares).sse[0, 0]))

    def _projection_matrix(self) -> ProjectionMatrix:
        if self._problem.C or self._problem.origin:
            cause = "under constraints" if self._problem.C else "on a set that misses the origin,"
            raise InputError(f"P: {cause} p is not a linear function of b, so there is no P")
        space, pivots = spaces.subspace_of(self._problem), self._minimiser.factors.columns
        return ProjectionMatrix(*operators.projector(space, pivots, self._problem.ridge))

    finders = {
        **Minimum.finders,
        SumOfSquares: _sum_of_squares,
        Distance: _distance,
        ProjectionMatrix: _projection_matrix,
    }

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        problem, A = self._problem, self._facts["A"]
        yield Split
        yield SumOfSquares
        yield from super()._shown(telling)
        if "distance" in telling.goals or not problem.numbers.parameters:
            yield Distance
        is_small = A.m <= (P_SHOWN if isinstance(A, RationalMat) else SYMBOLIC_P_SHOWN)
        follows = telling.is_whole and telling.detail != "answer" and not (problem.C or problem.origin)
        if "P" in telling.goals or follows and is_small:
            yield ProjectionMatrix

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.least_squares import narrate
        from exactproj.problems.routes import route

        narrate(page, route(method, self._problem))

    @property
    def has_picture(self) -> bool:
        return (
            self._problem.is_plain
            and self._facts["b"].shape in ((2, 1), (3, 1))
            and self._problem.numbers.is_real_and_constant
        )

    def _scene(self) -> Diagram:
        from exactproj.plots.geometry import diagram

        basis, problem = self._facts["A"].take(None, self._minimiser.factors.columns), self._problem
        p = self.confirmed("projection")
        return diagram(basis, self._facts["b"], p, misses_zero=bool(problem.origin), is_weighted=bool(problem.W))


class Projection(Solution):
    title = "Projection onto a subspace"
    headline = ("projection",)

    def _usual_goals(self) -> tuple[str, ...]:
        return ("projection", "distance") if self._problem.origin else ("projection",)


class Nearest(Projection):
    title = "The closest point"


class Projector(Result):
    title = "Projection matrix"
    headline = ("P",)

    @property
    def P(self) -> sp.Matrix:
        return self._matrix("P")

    @property
    def methods(self) -> tuple[str, ...]:
        return _methods(super().methods, self._problem)

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.projector import narrate
        from exactproj.problems.routes import route

        narrate(page, route(method, self._problem))
