"""`pinv`, `qr` and `svd`."""

from typing import Unpack

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import operators
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.svd import Decomposition, decompose
from exactproj.derive.page import Page
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.rational import RationalMat
from exactproj.isolation import isolated
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.minimising import dimension
from exactproj.problems.orthogonalising import Orthogonalising, orthogonalised
from exactproj.problems.result import Result
from exactproj.proof.definitions.factors import GeneralisedInverse, SingularFactors
from exactproj.proof.definitions.gram import InnerProducts, RowProducts
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, Symbols
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader


@isolated
def pinv(
    A: MatrixLike,
    *,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> Pseudoinverse:
    """The Moore–Penrose pseudoinverse, for any shape and rank.

    >>> pinv("1 1; 1 2; 1 3").pinv
    Matrix([
    [ 4/3, 1/3, -2/3],
    [-1/2,   0,  1/2]])
    """
    given = Given(Reader(floats, symbols, **reading))
    M = given.arguments["A"] = spaces.read_matrix(given, A)
    return pseudoinverse(given, Problem("pinv", given.reader.field, M))


@isolated
def qr(
    A: MatrixLike,
    *,
    weights: MatrixLike = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> QR:
    """A = QR by Gram–Schmidt, with dependent columns dropped from Q.

    >>> qr("3 1; 4 2").R
    Matrix([
    [5, 11/5],
    [0,  2/5]])
    """
    given = Given(Reader(floats, symbols, **reading))
    require_same_index([("A", A), ("weights", weights)])
    M = given.arguments["A"] = spaces.read_matrix(given, A, spanning=True)
    return factorisation(given, options.weighted(given, Problem("qr", given.reader.field, M), weights))


@isolated
def svd(
    A: MatrixLike,
    *,
    full: bool = False,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **reading: Unpack[FileKeywords],
) -> SVD:
    """A = USVᴴ, exactly, for entries without parameters.

    >>> svd("2 3; 0 2").singular_values.T
    Matrix([[4, 1]])
    """
    given = Given(Reader(floats, symbols, **reading))
    M = spaces.read_matrix(given, A)
    given.arguments |= {"A": M, "full": full}
    return decomposition(given, Problem("svd", given.reader.field, M), full)


def pseudoinverse(given: Given, problem: Problem) -> Pseudoinverse:
    """A⁺ comes from a basis C of the columns and a basis ZA of the rows."""
    A, products = spaces.subspace_of(problem).A, list[Finding]()
    gram = None
    if isinstance(A, RationalMat):
        factors = RankFactors(A)
        C, Z = factors.C, build.selection(A.m, factors.rows).T
    elif A.m < A.n and (factors := RankFactors(A @ A.H)).rank == A.m:
        # With parameters, a Gram determinant excludes fewer points than any one minor.
        products.append(RowProducts(factors.M))
        C = Z = build.identity(A.m)
    else:
        factors = RankFactors(gram := A.H @ A)
        products.append(InnerProducts(factors.M))
        C = A.take(None, factors.columns)
        Z = C.H
    X, Y = operators.pseudoinverse(A, C, Z @ A, gram)
    inverse = GeneralisedInverse(X, Y, Z) if Y else GeneralisedInverse(X)
    return Pseudoinverse(given, Facts(problem, (*products, dimension(factors), inverse)))


def factorisation(given: Given, problem: Problem) -> QR:
    return QR(given, *orthogonalised(given, problem))


def decomposition(given: Given, problem: Problem, full: bool = False) -> SVD:
    A = spaces.subspace_of(problem).A
    if parameters := problem.numbers.parameters:
        raise InputError(
            f"A: the SVD needs numbers, and {parameters[0]} is a parameter: the order of the "
            "singular values, and the form of their vectors, would depend on it"
        )
    limits.require(max(A.shape) if full else min(A.shape), limits.SYMBOLIC_RANK, "A: its size for an exact SVD")
    found = decompose(problem.numbers, A, full)
    factors = SingularFactors(found.U, found.S, found.V, found.S.diagonal(), build.scalar(found.rank))
    return SVD(given, Facts(problem, (factors,)), found)


class Pseudoinverse(Result):
    title = "Pseudoinverse"
    headline = ("pinv",)

    @property
    def pinv(self) -> sp.Matrix:
        return self._matrix("pinv")

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.pseudoinverse import narrate

        narrate(page)


class QR(Orthogonalising):
    title = "QR factorisation by Gram–Schmidt"
    headline = ("Q", "R")

    @property
    def Q(self) -> sp.Matrix:
        return self._matrix("Q")

    @property
    def R(self) -> sp.Matrix:
        return self._matrix("R")

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.qr import narrate

        narrate(page, self._working.whole)


class SVD(Result):
    title = "Singular value decomposition"
    headline = ("singular_values",)

    def __init__(self, given: Given, facts: Facts, working: Decomposition) -> None:
        super().__init__(given, facts)
        self._working = working

    @property
    def U(self) -> sp.Matrix:
        return self._matrix("U")

    @property
    def S(self) -> sp.Matrix:
        return self._matrix("S")

    @property
    def V(self) -> sp.Matrix:
        return self._matrix("V")

    @property
    def singular_values(self) -> sp.Matrix:
        return self._matrix("singular_values")

    def _usual_goals(self) -> tuple[str, ...]:
        return ("U", "S", "V")

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.svd import narrate

        narrate(
            page,
            self._working,
            None if page.detail == "answer" or not page.is_whole else operators.pseudoinverse_of(page["A"]),
        )
