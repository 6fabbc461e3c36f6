"""Weights, ridges, constraints and subspaces: read, and held to what the mathematics needs."""

import sympy as sp

from exactproj import limits
from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.rank import RankFactors
from exactproj.errors import InputError, counted, located
from exactproj.exact import build, conditions
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.result import At, Given
from exactproj.proof.facts import Facts
from exactproj.reading.entries import NumberLike
from exactproj.reading.equations import are_equations, read_equations
from exactproj.reading.reader import MatrixLike


def read_matrix(given: Given, value: MatrixLike, name: str = "A", flat: str = "", spanning: bool = False) -> Mat:
    A = given.reader.matrix(value, name, flat=flat, spanning=spanning)
    limits.require(min(A.shape), limits.RANK, f"{name}: its smaller side")
    return A


def matched(given: Given, A: Mat, b: Mat, typed: MatrixLike) -> Mat:
    """A, with as many rows as b. One flat line of entries is whichever of row and column fits."""
    if A.m != b.m == A.n and min(A.shape) == 1 and given.reader.cells(typed).flat:
        return A.T
    require_matching(A, b, "A")
    return A


def require_matching(A: Mat, b: Mat, name: str) -> None:
    if A.m != b.m:
        hint = "; vectors go in its columns" if A.n == b.m and name == "onto" else ""
        raise InputError(f"{name} has {counted(A.m, 'row')} but b has {counted(b.m, 'entry', 'entries')}{hint}")


def read_subspace(given: Given, facts: Facts, value: MatrixLike, name: str, dimension: int | None) -> Mat:
    """Columns that span it. If it came as equations, they are added to the facts."""
    if not are_equations(value):
        return read_matrix(given, value, name, flat="column", spanning=True)
    with located(name):
        equations = read_equations(given.reader, value, dimension)
    factors = RankFactors(equations.matrix)
    facts.values["E"], facts.ranks["E"] = equations.matrix, factors.witness()
    facts.formulas["coordinates"] = tuple(equations.coordinates)
    return factors.null_basis() if factors.free else build.zeros(equations.matrix.n, 1)


def read_weights(given: Given, value: MatrixLike, rows: int) -> Mat | None:
    if value is None:
        return None
    W = given.reader.matrix(value, "weights", flat="column")
    W = W.T if W.m == 1 else W
    if W.shape not in ((rows, 1), (rows, rows)):
        what = counted(W.m, "entry", "entries") if W.n == 1 else f"{W.m} rows and {W.n} columns"
        raise InputError(f"weights has {what} but A has {counted(rows, 'row')}")
    if W.n == 1:
        for k, weight in enumerate(W.entries(), 1):
            if (needed := conditions.positive(weight)) is None:
                raise InputError(f"weights: entry {k} is {to_expr(weight)}, but a weight must be positive")
            given.conditions += needed
        return DiagonalMat(W)
    if not W.H.equals(W):
        raise InputError("weights: the matrix is not symmetric (Hermitian, if it is complex)")
    found = orthogonalise(build.identity(rows), W)
    given.witnesses["W_basis"] = found.X
    for k in range(rows):
        if k not in found.pivots or (needed := conditions.positive(found.squares[k])) is None:
            raise InputError(f"weights: the matrix is not positive definite: its pivot {k + 1} is not positive")
        given.conditions += needed
    return W


def weights_at(facts: Facts, at: At) -> MatrixLike:
    W = facts.values.get("W")
    return at(W.weights if isinstance(W, DiagonalMat) else W)


def read_ridge(given: Given, value: NumberLike) -> Mat | None:
    if value is None:
        return None
    with located("ridge"):
        ridge = given.reader.scalar(value[0] if isinstance(value, sp.MatrixBase) else value)
        if (needed := conditions.positive(ridge, strictly=False)) is None:
            raise InputError(f"it is {to_expr(ridge)}, but it must not be negative")
    given.conditions += needed
    return build.scalar(ridge) if ridge else None


def read_constraints(given: Given, value: MatrixLike, columns: int) -> tuple[Mat, Mat] | None:
    if value is None:
        return None
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError("subject_to: expected the pair (C, d) of the constraints Cx = d")
    C = given.reader.matrix(value[0], "subject_to: C", flat="row")
    d = given.reader.vector(value[1], "subject_to: d")
    if C.n != columns:
        raise InputError(f"subject_to: C has {counted(C.n, 'column')} but A has {columns}")
    if C.m != d.m:
        raise InputError(f"subject_to: C has {counted(C.m, 'row')} but d has {counted(d.m, 'entry', 'entries')}")
    return C, d


def present(**values: Mat | None) -> dict[str, Mat]:
    return {key: value for key, value in values.items() if value is not None}
