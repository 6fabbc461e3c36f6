"""`solve`, `project` and `projector`."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import sympy as sp

from exactproj import limits
from exactproj.algebra import least_squares
from exactproj.algebra.gram import gram_matrix, gram_of, weighted
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Detail, Page, is_numeric
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import root
from exactproj.isolation import isolated
from exactproj.problems import options
from exactproj.problems.minimising import Minimum
from exactproj.problems.result import At, Given, Result
from exactproj.proof.facts import Facts
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader

if TYPE_CHECKING:
    from exactproj.plots.canvas import Drawing

P_SHOWN, SYMBOLIC_P_SHOWN = 40, 8  # rows, past which a solution's page does not form P


@isolated
def solve(
    A: MatrixLike,
    b: MatrixLike,
    *,
    weights: MatrixLike = None,
    ridge: NumberLike = None,
    subject_to: tuple[MatrixLike, MatrixLike] | None = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Solution:
    """The shortest x̂ that minimises (b − Ax)ᴴW(b − Ax) + ridge·‖x‖², subject to Cx = d.

    >>> solve([[1, 1], [1, 2], [1, 3]], [2, 2, 4]).x_hat.T
    Matrix([[2/3, 1]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("A", A), ("b", b), ("weights", weights)])
    M, v = options.read_matrix(given, A), given.reader.vector(b, "b")
    M = options.matched(given, M, v, A)
    W, penalty = options.read_weights(given, weights, M.m), options.read_ridge(given, ridge)
    constraints = options.read_constraints(given, subject_to, M.n)
    values = options.present(A=M, b=v, W=W, ridge=penalty) | dict(zip("Cd", constraints or ()))
    return Solution(given, Facts("solve", given.reader.field, values))


@isolated
def project(
    b: MatrixLike,
    onto: MatrixLike,
    *,
    weights: MatrixLike = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Projection:
    """The point closest to b in the column space of `onto`, or in the solutions of its equations.

    >>> project([1, 1, 1], onto="x - 2y - z = 0").projection.T
    Matrix([[4/3, 1/3, 2/3]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("b", b), ("onto", onto), ("weights", weights)])
    v, facts = given.reader.vector(b, "b"), Facts("project", given.reader.field, {})
    A = options.read_subspace(given, facts, onto, "onto", v.m)
    options.require_matching(A, v, "onto")
    W = options.read_weights(given, weights, A.m)
    facts.values |= options.present(A=A, b=v, W=W)
    return Projection(given, facts)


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
    facts = Facts("projector", given.reader.field, {})
    M = options.read_subspace(given, facts, A, "A", dimension)
    W = options.read_weights(given, weights, M.m)
    facts.values |= options.present(A=M, W=W)
    return Projector(given, facts)


class Solution(Minimum):
    title = "Least-squares solution"

    def __init__(self, given: Given, facts: Facts) -> None:
        values = facts.values
        A, b, W, ridge = values["A"], values["b"], values.get("W"), values.get("ridge")
        constraints = (values["C"], values["d"]) if "C" in values else None
        is_plain = ridge is None and constraints is None
        if A.m < A.n and isinstance(A, RationalMat) and is_plain and is_numeric(W or A):
            super().__init__(given, facts, None, least_squares.minimise_wide(A, b, W))
            return
        limits.require(A.n, limits.RANK, "the number of columns")
        gram = gram_of(A, b, W)
        super().__init__(given, facts, gram, least_squares.minimise(gram, ridge, constraints))

    @property
    def methods(self) -> tuple[str, ...]:
        if "C" in self._facts:
            return ("normal",)
        if "ridge" in self._facts:
            return ("normal", "inverse")
        if "W" in self._facts:
            return ("normal", "inverse", "qr")
        has_svd = is_numeric(self._facts.values["A"])
        return tuple(route for route in super().methods if route != "svd" or has_svd)

    @property
    def x_hat(self) -> sp.Matrix:
        return self._matrix("x_hat")

    @property
    def projection(self) -> sp.Matrix:
        """p = Ax̂."""
        return self._split[0].to_sympy()

    @property
    def error(self) -> sp.Matrix:
        """e = b − Ax̂."""
        return self._split[1].to_sympy()

    @property
    def distance(self) -> sp.Expr:
        return self._distance.to_sympy()[0]

    @property
    def P(self) -> sp.Matrix:
        """The matrix with p = Pb. With a ridge it is no projector."""
        return self._P.to_sympy()

    def confirmed(self, key: str) -> Mat:
        if key in ("projection", "error"):
            p, e = self._split
            return p if key == "projection" else e
        on_request = key in ("sse", "distance", "P", "null_basis")
        return getattr(self, f"_{key}") if on_request else super().confirmed(key)

    @cached_property
    def _split(self) -> tuple[Mat, Mat]:
        p = self._facts.values["A"] @ self._found.x
        self._confirm(projection=p, error=(e := self._facts.values["b"] - p))
        return p, e

    @cached_property
    def _sse(self) -> Mat:
        if self._gram is not None:
            return super()._sse
        e = self._split[1]
        self._confirm(sse=(sse := e.H @ weighted(self._facts.values.get("W"), e)))
        return sse

    @cached_property
    def _distance(self) -> Mat:
        self._confirm(distance=(distance := build.scalar(root(self._facts.numbers, self._sse[0, 0]))))
        return distance

    @cached_property
    def _P(self) -> Mat:
        values = self._facts.values
        if "C" in values:
            raise InputError("P: under constraints p is not a linear function of b, so there is no P")
        P, X = least_squares.projector(values["A"], values.get("W"), self._found.factors.columns, values.get("ridge"))
        self._confirm(P=P, X=X)
        return P

    def _posed_again(self, at: At) -> Solution:
        A, b, ridge, C, d = (at(self._facts.values.get(key)) for key in ("A", "b", "ridge", "C", "d"))
        constraints = None if C is None else (C, d)
        return solve(A, b, weights=options.weights_at(self._facts, at), ridge=ridge, subject_to=constraints)

    def _prepare(self, detail: Detail) -> None:
        A = self._facts.values["A"]
        _ = self._split, self._sse
        self._show_null_basis()
        if not self._facts.numbers.parameters:
            _ = self._distance
        small = A.m <= (P_SHOWN if isinstance(A, RationalMat) else SYMBOLIC_P_SHOWN)
        if small and detail != "answer" and "C" not in self._facts:
            _ = self._P

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.least_squares import narrate

        narrate(page, method)

    @property
    def has_picture(self) -> bool:
        values = self._facts.values
        plain = not ({"ridge", "C"} & values.keys() or self._facts.numbers.parameters)
        return plain and values["A"].m in (2, 3) and sp.I not in self._facts.numbers.generators

    def _drawing(self) -> Drawing:
        from exactproj.plots import geometry

        values = self._facts.values
        return geometry.drawing(
            values["A"].take(None, self._found.factors.columns), values["b"], self._split[0], "W" in values
        )


class Projection(Solution):
    title = "Projection onto a subspace"
    headline = ("projection",)

    def __init__(self, given: Given, facts: Facts) -> None:
        super().__init__(given, facts)
        _ = self._split

    def _posed_again(self, at: At) -> Projection:
        facts = self._facts
        return project(at(facts.values["b"]), _subspace_at(facts, at), weights=options.weights_at(facts, at))


class Projector(Result):
    title = "Projection matrix"
    headline = ("P",)

    def __init__(self, given: Given, facts: Facts) -> None:
        A, W = facts.values["A"], facts.values.get("W")
        limits.require(A.m**2, limits.ENTRIES, "the number of entries of P")
        if A.m >= A.n or not (isinstance(A, RationalMat) and is_numeric(W or A)):
            facts.values["G"] = gram_matrix(A, W)
        factors = RankFactors(facts.values.get("G", A))
        facts.ranks["rank"] = factors.witness()
        facts.values["P"], facts.values["X"] = least_squares.projector(A, W, factors.columns)
        super().__init__(given, facts, factors.rank)

    @property
    def P(self) -> sp.Matrix:
        return self._matrix("P")

    def _posed_again(self, at: At) -> Projector:
        facts = self._facts
        return projector(_subspace_at(facts, at), weights=options.weights_at(facts, at), dimension=facts.values["A"].m)

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.projector import narrate

        narrate(page)


def _subspace_at(facts: Facts, at: At) -> MatrixLike:
    if "E" not in facts:
        return at(facts.values["A"])
    sides = at(facts.values["E"]) * sp.Matrix(facts.formulas["coordinates"])
    first = facts.formulas["coordinates"][0]  # on both sides, so that 0 = 0 still names a coordinate
    return [sp.Eq(side + first, first, evaluate=False) for side in sides]
