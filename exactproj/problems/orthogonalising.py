"""`gram_schmidt`, on vectors or on functions. The QR factorisation is the same work, told with R."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Unpack

from exactproj import limits
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.gram_schmidt import Factorisation, factorise
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.isolation import isolated
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.result import Result
from exactproj.proof.answers import function_of
from exactproj.proof.definitions.factors import OrthogonalBasis, QRFactors
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import Facts, Finding, Q
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader


@isolated
def gram_schmidt(
    vectors: MatrixLike,
    *,
    weights: MatrixLike = None,
    on: MatrixLike = None,
    weight: NumberLike = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> GramSchmidt:
    """An orthogonal basis for the span. A list holds vectors, and a matrix holds them as columns.

    With an interval `on` they are functions, and their inner product is ∫fg·weight.

    >>> gram_schmidt("1, x, x^2", on=(-1, 1)).orthogonal_basis
    [1, x, x**2 - 1/3]
    """
    given = Given(reader := Reader(floats, symbols, **reading))
    if on is not None:
        from exactproj.problems import function_spaces

        if weights is not None:
            raise InputError("weights: they are for vectors; for functions, give a function as weight")
        problem = function_spaces.read(given, "gram_schmidt", on, weight, basis=vectors, name="vectors")
        G = function_spaces.products(given, problem, problem.basis, problem.basis)
        return GramSchmidt(given, *orthogonalised(given, replace(problem, A=build.identity(G.n)), G))
    require_same_index([("vectors", vectors), ("weights", weights)])
    A = given.arguments["vectors"] = reader.vectors(vectors, "vectors")
    if not A.n:
        raise InputError("vectors: there are none")
    is_bare = (
        isinstance(vectors, str)
        and reader.cells(vectors).flat
        or isinstance(vectors, list | tuple)
        and len(vectors) == A.m
    )
    if weight is not None or A.n == 1 and is_bare and {"x", "t"} & set(map(str, reader.field.parameters)):
        raise InputError("functions need an interval, such as on=(0, 1) (--on 0 1); for one vector, write span{( )}")
    return orthogonalisation(given, options.weighted(given, Problem("gram_schmidt", reader.field, A), weights))


def orthogonalisation(given: Given, problem: Problem) -> GramSchmidt:
    return GramSchmidt(given, *orthogonalised(given, problem))


def orthogonalised(given: Given, problem: Problem, integrals: Mat | None = None) -> tuple[Facts, Factorisation]:
    """For functions, `integrals` holds their inner products."""
    A = spaces.subspace_of(problem).A
    limits.require(min(A.shape), limits.QR_RANK, "A: its smaller side")
    given.note_domain()
    found = factorise(problem.numbers, space := Subspace(A, InnerProduct(integrals or problem.W)))
    lengths = DiagonalMat(build.vector(found.whole_lengths))
    factors = QRFactors(found.Q, found.R, found.whole.V, found.whole.X, lengths, build.scalar(found.Q.n))
    is_deficient = min(A.shape) > found.Q.n
    G = integrals or (space.G if is_deficient and not isinstance(A, RationalMat) else None)
    if is_deficient:
        factors = replace(factors, rank_witness=RankFactors(G or A).witness())
    return Facts(problem, (InnerProducts(G), factors) if G else (factors,)), found


class Orthogonalising(Result):
    def __init__(self, given: Given, facts: Facts, working: Factorisation) -> None:
        super().__init__(given, facts)
        self._working = working

    @property
    def orthogonal_basis(self) -> list[Any]:
        """The vectors or functions that Gram–Schmidt finds, before they are normalised."""
        return self._listed("orthogonal_basis")

    def _listed(self, key: str) -> list[Any]:
        columns, basis = self.confirmed(key).columns(), self._problem.basis
        return [function_of(column, basis) if basis else column.to_sympy() for column in columns]

    def _orthogonal_basis(self) -> OrthogonalBasis:
        return OrthogonalBasis(self._working.whole.U, DiagonalMat(build.vector(self._working.lengths)))

    finders = {OrthogonalBasis: _orthogonal_basis}

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        yield OrthogonalBasis


class GramSchmidt(Orthogonalising):
    title = "Gram–Schmidt"
    headline = ("Q",)

    @property
    def orthonormal_basis(self) -> list[Any]:
        return self._listed("Q")

    @property
    def is_orthogonal(self) -> bool:
        """Whether the given vectors were orthogonal already, and none of them zero."""
        return self.confirmed("orthogonal_basis").equals(self._facts["A"])

    def _usual_goals(self) -> tuple[str, ...]:
        return ("orthogonal_basis", "orthonormal_basis")

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.gram_schmidt import narrate

        narrate(page, self._working.whole)

    def _glimpse(self, page: Page) -> None:
        page.show(*(page.stated(q, page.vectors) for q in page.columns_of(Q)) if self.rank else [page.stated(Q)])
