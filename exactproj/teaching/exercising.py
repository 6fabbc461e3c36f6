"""`exercises`: seeded problems with pleasant answers, as a question sheet and a worked key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactproj import limits, topics
from exactproj.algebra import least_squares
from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Detail
from exactproj.errors import InputError, quoted
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.problems.factoring import pinv, qr, svd
from exactproj.problems.fitting.posing import fit
from exactproj.problems.result import styled
from exactproj.problems.solving import project, projector, solve
from exactproj.publishing.derivation import Derivation, joined
from exactproj.render.style import Style
from exactproj.teaching import inventing

SOLVERS: dict[str, Callable[[sp.Matrix, Any], Any]] = {
    "solve": solve,
    "project": lambda A, b: project(b, A),
    "projector": lambda A, _: projector(A),
    "fit": lambda A, b: fit(A[:, 1], b, degree=A.cols - 1),
    "qr": lambda A, _: qr(A),
    "pinv": lambda A, _: pinv(A),
    "svd": lambda A, _: svd(A),
}
PATIENCE = 60  # failed attempts in a row, after which larger numbers are allowed


@dataclass(frozen=True)
class Exercise:
    kind: str
    A: sp.Matrix  # of a fit, the Vandermonde matrix: x is its second column
    b: sp.Matrix | None
    solution: Any  # the result of the function named `kind`


class Exercises(list[Exercise]):
    def questions(self, title: str = "Exercises", style: Style | None = None) -> Derivation:
        return self._numbered(title, [exercise.solution.question() for exercise in self], style)

    def key(
        self, title: str = "Exercises", method: str | None = None, detail: Detail = "steps", style: Style | None = None
    ) -> Derivation:
        worked = [exercise.solution.derivation(method, detail, plot=False, proofs=False) for exercise in self]
        return self._numbered(f"{title}: worked solutions", worked, style)

    def _numbered(self, title: str, parts: Sequence[Derivation], style: Style | None) -> Derivation:
        return joined(title, [(f"Problem {k}", part) for k, part in enumerate(parts, 1)], styled(style, None))


@isolated
def exercises(
    kind: str, *, count: int = 5, seed: int = 0, shape: tuple[int, int] | None = None, rank: int | None = None
) -> Exercises:
    """The same arguments give the same problems on every machine.

    For a fit, the shape is (points, coefficients).

    >>> [problem.solution.rank for problem in exercises("solve", count=2, shape=(4, 3), rank=2)]
    [2, 2]
    """
    m, n, rank = _settled(kind, count, seed, shape, rank)
    dice, seen, found = inventing.Dice(seed), set(), Exercises()
    slack, failures = 1.0, 0
    while len(found) < count:
        A, b = _attempt(kind, dice, m, n, rank)
        if _is_pleasant(kind, A, b, rank, slack) and (key := _identity(kind, A, b)) not in seen:
            seen.add(key)
            matrix, vector = A.to_sympy(), b and b.to_sympy()
            found.append(Exercise(kind, matrix, vector, SOLVERS[kind](matrix, vector)))
            failures = 0
        elif (failures := failures + 1) % PATIENCE == 0:
            slack *= 1.25
            dice.reach += failures % (8 * PATIENCE) == 0
            if slack > 10_000:
                raise InputError(f"only {len(found)} different {kind} problems of this shape have pleasant answers")
    return found


def _settled(kind: str, count: int, seed: int, shape: Any, rank: int | None) -> tuple[int, int, int]:
    shapes = topics.with_exercises()
    if not isinstance(kind, str) or kind not in shapes:
        raise InputError(f"kind: expected one of {', '.join(shapes)}, not {quoted(kind)}")
    shape = shapes[kind] if shape is None else shape
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise InputError("shape: expected (rows, columns)")
    for name, value, least in (("count", count, 1), ("seed", seed, 0), ("shape", shape[0], 2), ("shape", shape[1], 1)):
        if type(value) is not int or value < least:
            raise InputError(f"{name}: expected a whole number from {least}, not {quoted(value)}")
    limits.require(count, limits.EXERCISES, "count: it")
    limits.require(max(shape), limits.EXERCISE_SIZE, "shape: a side")
    m, n = shape
    spare = kind in ("solve", "project", "projector", "fit")  # or else the error is zero and P = I
    most = min(m - spare, n)
    rank = most if rank is None else rank
    if type(rank) is not int or not 1 <= rank <= most:
        raise InputError(f"rank: expected 1 to {most}" + (", since rank = rows leaves no error" if spare else ""))
    if kind == "fit" and not 2 <= rank == n:
        raise InputError("a fit needs at least 2 coefficients, more points than that, and full rank")
    return m, n, rank


def _attempt(kind: str, dice: inventing.Dice, m: int, n: int, rank: int) -> tuple[Mat, Mat | None]:
    if kind in ("solve", "project", "fit"):
        return inventing.points(dice, m, n) if kind == "fit" else inventing.system(dice, m, n, rank)
    return (inventing.with_simple_spectrum if kind == "svd" else inventing.with_simple_lengths)(dice, m, n, rank), None


def _is_pleasant(kind: str, A: Mat, b: Mat | None, rank: int, slack: float) -> bool:
    def largest(M: Mat) -> int:
        return max(int(abs(x)) for x in M.entries())

    if kind != "fit" and (largest(A) > 5 * slack or any(line.is_zero() for line in A.columns() + A.T.columns())):
        return False
    if 2 * sum(map(bool, A.entries())) < A.m * A.n + 1 - 8 * (slack - 1):  # mostly zeros
        return False
    factors, G = RankFactors(A), A.H @ A
    if factors.rank != rank or (A.n > 1 and kind != "fit" and not any(G[i, j] for i in range(A.n) for j in range(i))):
        return False
    X = least_squares.pseudoinverse(A, factors.C, factors.R)[0]
    if b is not None:
        x = X @ b
        nontrivial = (
            sum(map(bool, x.entries())) >= min(A.n, 2)
            and not (A @ x).equals(b)
            and (kind != "fit" or bool(x[A.n - 1, 0]))
        )
        if not nontrivial or largest(b) > 12 * slack:
            return False
    if kind == "qr":
        return largest(build.vector(orthogonalise(A).squares)) <= 15 * slack
    shown = X if kind == "pinv" else A @ X
    return kind in ("svd", "fit") or int(max(x.q for x in shown.entries())) <= 30 * slack


def _identity(kind: str, A: Mat, b: Mat | None) -> str:
    """What makes two problems the same: for a projector, the subspace alone."""
    if kind == "projector":
        return str(RankFactors(A.T).F.entries())
    return str((A.entries(), b and b.entries()))
