"""`pinv`, `qr` and `svd`."""

from __future__ import annotations

from typing import Unpack

import sympy as sp

from exactproj import limits
from exactproj.algebra import gram_schmidt, least_squares
from exactproj.algebra.gram import gram_matrix
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Detail, Page
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.isolation import isolated
from exactproj.problems import options
from exactproj.problems.result import At, Given, Result
from exactproj.proof.facts import Facts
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
    M = options.read_matrix(given, A)
    return Pseudoinverse(given, Facts("pinv", given.reader.field, {"A": M}))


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
    M = options.read_matrix(given, A, spanning=True)
    limits.require(min(M.shape), limits.QR_RANK, "A: its smaller side")
    W = options.read_weights(given, weights, M.m)
    return QR(given, Facts("qr", given.reader.field, options.present(A=M, W=W)))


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
    M = options.read_matrix(given, A)
    if parameters := given.reader.field.parameters:
        raise InputError(
            f"A: the SVD needs numbers, and {parameters[0]} is a parameter: the order of the "
            "singular values, and the form of their vectors, would depend on it"
        )
    limits.require(max(M.shape) if full else min(M.shape), limits.SYMBOLIC_RANK, "A: its size for an exact SVD")
    return SVD(given, Facts("svd", given.reader.field, {"A": M}), full)


class Pseudoinverse(Result):
    title = "Pseudoinverse"
    headline = ("pinv",)

    def __init__(self, given: Given, facts: Facts) -> None:
        A = facts.values["A"]
        if isinstance(A, RationalMat):
            factors = RankFactors(A)
            C, Z = factors.C, build.selection(A.m, factors.rows).T
        elif A.m < A.n and (factors := RankFactors(A @ A.H)).rank == A.m:
            # With parameters, a Gram determinant excludes fewer points than any one minor.
            facts.values["H"] = factors.M
            C = Z = build.identity(A.m)
        else:
            facts.values["G"] = A.H @ A
            factors = RankFactors(facts.values["G"])
            C = A.take(None, factors.columns)
            Z = C.H
        X, Y = least_squares.pseudoinverse(A, C, Z @ A)
        facts.values |= options.present(pinv=X, Y=Y, Z=Y and Z)
        facts.ranks["rank"] = factors.witness()
        super().__init__(given, facts, factors.rank)

    @property
    def pinv(self) -> sp.Matrix:
        return self._matrix("pinv")

    def _posed_again(self, at: At) -> Pseudoinverse:
        return pinv(at(self._facts.values["A"]))

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.pseudoinverse import narrate

        narrate(page)


class QR(Result):
    title = "QR factorisation by Gram–Schmidt"
    headline = ("Q", "R")

    def __init__(self, given: Given, facts: Facts) -> None:
        A, W = facts.values["A"], facts.values.get("W")
        given.note_domain()
        found = self._found = gram_schmidt.factorise(facts.numbers, A, W)
        facts.values |= {"Q": found.Q, "R": found.R, "V": found.whole.V, "X": found.whole.X}
        facts.values["whole_lengths"] = DiagonalMat(build.vector(found.whole_lengths))
        if found.Q.n < min(A.shape):
            if not isinstance(A, RationalMat):
                facts.values["G"] = gram_matrix(A, W)
            facts.ranks["rank"] = RankFactors(facts.values.get("G", A)).witness()
        super().__init__(given, facts, found.Q.n)

    @property
    def Q(self) -> sp.Matrix:
        return self._matrix("Q")

    @property
    def R(self) -> sp.Matrix:
        return self._matrix("R")

    @property
    def orthogonal_basis(self) -> list[sp.Matrix]:
        """The columns of Q before they are normalised."""
        return [column.to_sympy() for column in self.confirmed("orthogonal_basis").columns()]

    def confirmed(self, key: str) -> Mat:
        self._prepare("answer")
        return super().confirmed(key)

    def _posed_again(self, at: At) -> QR:
        return qr(at(self._facts.values["A"]), weights=options.weights_at(self._facts, at))

    def _prepare(self, detail: Detail) -> None:
        if "orthogonal_basis" not in self._facts:
            self._confirm(orthogonal_basis=self._found.U, lengths=DiagonalMat(build.vector(self._found.lengths)))

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.qr import narrate

        narrate(page, self._found)


class SVD(Result):
    title = "Singular value decomposition"
    headline = ("singular_values",)

    def __init__(self, given: Given, facts: Facts, full: bool) -> None:
        from exactproj.algebra.svd import decompose

        found = self._found = decompose(facts.numbers, facts.values["A"], full)
        facts.values |= {"U": found.U, "S": found.S, "V": found.V, "singular_values": found.S.diagonal()}
        super().__init__(given, facts, found.rank)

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

    def _posed_again(self, at: At) -> SVD:
        return self  # it has no parameters

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.svd import narrate

        narrate(page, self._found)
