"""The matrices of a problem: A and b, a system of equations, or a subspace."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from exactproj import limits
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.errors import InputError, counted, located, require_whole
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.problems.given import Given
from exactproj.proof.problem import Problem
from exactproj.reading.equations import Equations, are_equations, read_equations, read_system, read_unknowns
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
        has = counted(b.m, "entry", "entries") if b.n == 1 else counted(b.m, "row")
        hint = "; vectors go in its columns" if A.n == b.m and name == "onto" else ""
        raise InputError(f"{name} has {counted(A.m, 'row')} but b has {has}{hint}")


def read_subspace(
    given: Given, kind: str, value: MatrixLike, name: str, dimension: int | None, *, may_miss_zero: bool = False
) -> Problem:
    """A problem whose A spans the subspace. If that came as equations, it has them too."""
    if dimension is not None:
        require_whole("dimension", dimension, 1)
    if not are_equations(value):
        A = given.arguments[name] = read_matrix(given, value, name, flat="column", spanning=True)
        if kind in ("projector", "complement") and dimension not in (None, A.m):
            raise InputError(f"dimension: it is {dimension}, but the vectors have {counted(A.m, 'entry', 'entries')}")
        return Problem(kind, given.reader.field, A)
    with located(name):
        equations = read_equations(given.reader, value, dimension)
    given.arguments[name] = partial(Equations.as_sympy, equations)
    E, factors = equations.matrix, RankFactors(equations.matrix)
    if E.m > 1 and all(sum(map(bool, row)) == 1 for row in E.rows()):
        in_right = equations.right.to_sympy().free_symbols if given.reader.names.guessed else ()
        if moving := sorted(s.name for s in in_right if s.name in given.reader.names.guessed):
            raise InputError(
                f"{name}: {moving[0]} could run along a line, or be a fixed number: for a line, give its direction, "
                "and a point in through= (--through); for a number, name it in symbols= (--symbols)"
            )
    witness, A = factors.witness(), factors.null_basis() if factors.free else build.zeros(E.n, 1)
    problem = Problem(kind, given.reader.field, A, E=E, E_witness=witness, coordinates=tuple(equations.letters))
    if equations.right.is_zero():
        return problem
    if not may_miss_zero:
        raise InputError(f"{name}: the solutions of these equations miss the origin, so they are not a subspace")
    if not (E @ (point := factors.particular_solution(equations.right))).equals(equations.right):
        raise InputError(f"{name}: the equations contradict each other, so no point satisfies them")
    return replace(problem, h=equations.right, origin=point)


def subspace_of(problem: Problem) -> Subspace:
    assert problem.A
    return Subspace(problem.A, InnerProduct(problem.W))


def read_sides(given: Given, A: MatrixLike, b: MatrixLike, unknowns: Any = None) -> Problem:
    """A least-squares problem, from A and b or from a system of equations."""
    reader = given.reader
    names = () if unknowns is None else read_unknowns(reader, unknowns)
    if b is None:
        if not are_equations(A):
            raise InputError("b: it is needed, unless A is a system of equations such as 'x + y = 2; x - y = 0'")
        with located("A"):
            system = read_system(reader, A, names)
        M, v, names = system.matrix, system.right, tuple(system.letters)
        limits.require(min(M.shape), limits.RANK, "A: its smaller side")
    elif isinstance(A, str) and re.search(r"=[^=]*[;\n][^=]*=", A) and are_equations(A):
        raise InputError("b: the equations in A have their own right sides, so leave it out")
    else:
        M, v = read_matrix(given, A), reader.sides(b, "b")
        M = matched(given, M, v, A)
    if names and len(names) != M.n:
        raise InputError(f"unknowns: there are {len(names)}, but A has {counted(M.n, 'column')}")
    if clash := set(names) & set(reader.field.parameters):
        raise InputError(f"unknowns: {min(map(str, clash))} is an entry of A or b too")
    given.arguments |= {"A": M, "b": v, "unknowns": list(map(str, names)) or None}
    return Problem("solve", reader.field, M, v, unknowns=names)
