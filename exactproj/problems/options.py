"""Weights, ridges and constraints: read, and held to what the mathematics needs."""

from dataclasses import replace

from exactproj import deferred_sympy as sp
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.subspace import Subspace
from exactproj.errors import InputError, counted, located
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.given import Given
from exactproj.problems.spaces import subspace_of
from exactproj.proof.problem import Problem
from exactproj.reading.entries import NumberLike
from exactproj.reading.reader import MatrixLike


def weighted(given: Given, problem: Problem, value: MatrixLike) -> Problem:
    """The problem with these weights, if there are any."""
    if value is None:
        return problem
    W, rows = given.reader.matrix(value, "weights", flat="column"), subspace_of(problem).A.m
    W = given.arguments["weights"] = W.T if W.m == 1 else W
    if W.shape not in ((rows, 1), (rows, rows)):
        what = counted(W.m, "entry", "entries") if W.n == 1 else f"{W.m} rows and {W.n} columns"
        has = (
            f"A has {counted(rows, 'row')}"
            if problem.kind not in ("project", "complement", "gram_schmidt")
            else f"the vectors have {rows} entries"
        )
        raise InputError(f"weights has {what} but {has}")
    if W.n == 1:
        for k, weight in enumerate(W.entries(), 1):
            if not given.assume_positive(weight):
                raise InputError(f"weights: entry {k} is {to_expr(weight)}, but a weight must be positive")
        return replace(problem, W=DiagonalMat(W))
    if not W.H.equals(W):
        raise InputError("weights: the matrix is not symmetric (Hermitian, if it is complex)")
    found = orthogonalise(Subspace(build.identity(rows), InnerProduct(W)))
    for k in range(rows):
        if k not in found.pivots or not given.assume_positive(found.squares[k]):
            raise InputError(f"weights: the matrix is not positive definite: its pivot {k + 1} is not positive")
    return replace(problem, W=W, W_basis=found.X)


def read_ridge(given: Given, value: NumberLike) -> Mat | None:
    if value is None:
        return None
    with located("ridge"):
        ridge = given.reader.scalar(value[0] if sp.made(value, "MatrixBase") else value)
        if not given.assume_positive(ridge, strictly=False):
            raise InputError(f"it is {to_expr(ridge)}, but it must not be negative")
    given.arguments["ridge"] = build.scalar(ridge)
    return build.scalar(ridge) if ridge else None


def constrained(given: Given, problem: Problem, value: MatrixLike) -> Problem:
    """The problem with these constraints, if there are any."""
    if value is None:
        return problem
    columns = subspace_of(problem).A.n
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError("subject_to: expected the pair (C, d) of the constraints Cx = d")
    C = given.reader.matrix(value[0], "subject_to: C", flat="row")
    d = given.reader.vector(value[1], "subject_to: d")
    if C.n != columns:
        raise InputError(f"subject_to: C has {counted(C.n, 'column')} but A has {columns}")
    if C.m != d.m:
        raise InputError(f"subject_to: C has {counted(C.m, 'row')} but d has {counted(d.m, 'entry', 'entries')}")
    given.arguments["subject_to"] = C, d
    return replace(problem, C=C, d=build.from_columns(d.m, [d] * (problem.b or d).n))
