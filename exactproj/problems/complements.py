"""`complement`."""

from collections.abc import Iterator
from typing import Unpack

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import operators
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.derive.page import Page, Telling
from exactproj.isolation import isolated
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.minimising import dimension as dimension_of
from exactproj.problems.result import Result
from exactproj.proof.definitions.complements import ComplementBasis, ComplementProjector
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, Symbols
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader

P_SHOWN = 8  # rows, past which a page forms P only if it is asked for


@isolated
def complement(
    S: MatrixLike,
    *,
    weights: MatrixLike = None,
    dimension: int | None = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Complement:
    """Every vector that is perpendicular to the column space of S, or to the solutions of its equations.

    >>> complement("span{(1, 1, 0), (0, 1, 1)}").basis[0].T
    Matrix([[1, -1, 1]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("S", S), ("weights", weights)])
    problem = spaces.read_subspace(given, "complement", S, "S", dimension)
    given.arguments["dimension"] = spaces.subspace_of(problem).A.m
    return perpendicular(given, options.weighted(given, problem, weights))


def perpendicular(given: Given, problem: Problem) -> Complement:
    space = spaces.subspace_of(problem)
    limits.require(space.A.m, limits.RANK, "S: the length of its vectors")
    if problem.E and problem.E_witness and not problem.W:  # the equations name the perpendicular vectors
        basis = problem.E.take(problem.E_witness.rows).H
        witness = RankFactors(basis).witness()
    else:
        conditions = space.complement()
        basis = conditions.null_basis()
        witness = RankFactors(basis, rows=conditions.free).witness()
    products = () if space.is_wide else (InnerProducts(space.G),)
    return Complement(given, Facts(problem, (*products, dimension_of(space.factors), ComplementBasis(basis, witness))))


class Complement(Result):
    """Its `rank` is that of the subspace that was given."""

    title = "Orthogonal complement"
    headline = ("complement",)

    @property
    def basis(self) -> list[sp.Matrix]:
        return [column.to_sympy() for column in self._facts["complement"].columns()]

    @property
    def P(self) -> sp.Matrix:
        """The projection onto the complement."""
        return self._matrix("P")

    def _projector(self) -> ComplementProjector:
        space = Subspace(self._facts["complement"], spaces.subspace_of(self._problem).inner)
        return ComplementProjector(*operators.projector(space, list(range(space.A.n))))

    finders = {ComplementProjector: _projector}

    def _usual_goals(self) -> tuple[str, ...]:
        return ("basis",)

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        if "P" in telling.goals or telling.is_whole and telling.detail != "answer" and self._facts["A"].m <= P_SHOWN:
            yield ComplementProjector

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.complement import narrate

        narrate(page)
