"""How each topic makes an exercise. A topic's record names its maker here.

The same seed must always give the same problems, so a maker never changes how it throws its dice.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp

from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.operators import pseudoinverse_of
from exactproj.algebra.rank import RankFactors, cleared
from exactproj.algebra.subspace import Subspace
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.reading.equations import Equations
from exactproj.teaching import inventing
from exactproj.teaching.inventing import Dice, Draft


def _entries(draft: Draft) -> str:
    return str([M and M.entries() for M in draft])


def _matrix_alone(draft: Draft) -> dict[str, Any]:
    return {"A": draft.A.to_sympy()}


def _determinant(draft: Draft) -> int:
    """det AᵀA for independent columns, which is the denominator that the whole calculation carries."""
    columns = RankFactors(draft.A).C
    return int((columns.H @ columns).to_sympy().det())


class Maker(NamedTuple):
    """`slack` starts at 1, and grows when problems with small numbers run short."""

    attempt: Callable[[Dice, int, int, int], Draft]  # from the rows, the columns and the rank
    is_pleasant: Callable[[Draft, float], bool]  # at that slack
    arguments: Callable[[Draft], dict[str, Any]] = _matrix_alone  # of the topic's function
    spare_rows: int = 0  # by which the rank must fall short of the rows, or else the error is zero and P = I
    least_columns: int = 0  # if not 0, the columns must also be independent
    identity: Callable[[Draft], str] = _entries  # equal for a repeat
    difficulty: Callable[[Draft], int] = _determinant  # the versions of a quiz are kept alike in this
    ask: tuple[str, ...] | None = None  # what a key works towards, where the whole page would say too much


def _is_small_and_varied(draft: Draft, slack: float) -> bool:
    """Small entries, no row or column of zeros, and columns that are not all orthogonal already."""
    A, G = draft.A, draft.A.H @ draft.A
    if _largest(A) > 5 * slack or any(line.is_zero() for line in A.columns() + A.T.columns()):
        return False
    return _is_full(A, slack) and (A.n == 1 or any(G[i, j] for i in range(A.n) for j in range(i)))


def _is_full(A: Mat, slack: float) -> bool:
    return 2 * sum(map(bool, A.entries())) >= A.m * A.n + 1 - 8 * (slack - 1)


def _leaves_work(draft: Draft, slack: float) -> bool:
    """A small b, an x̂ that is not mostly zeros, and an error."""
    A, b, _ = draft
    assert b
    x = pseudoinverse_of(A) @ b
    return sum(map(bool, x.entries())) >= min(A.n, 2) and not (A @ x).equals(b) and _largest(b) <= 12 * slack


def _has_simple_projector(draft: Draft, slack: float) -> bool:
    return (
        _is_small_and_varied(draft, slack) and _largest_denominator(draft.A @ pseudoinverse_of(draft.A)) <= 30 * slack
    )


def _has_simple_solution(draft: Draft, slack: float) -> bool:
    return _has_simple_projector(draft, slack) and _leaves_work(draft, slack)


def _has_simple_inverse(draft: Draft, slack: float) -> bool:
    return _is_small_and_varied(draft, slack) and _largest_denominator(pseudoinverse_of(draft.A)) <= 30 * slack


def _has_simple_lengths(draft: Draft, slack: float) -> bool:
    squares = orthogonalise(Subspace(draft.A)).squares
    return _is_small_and_varied(draft, slack) and _largest(build.vector(squares)) <= 15 * slack


def _needs_its_degree(draft: Draft, slack: float) -> bool:
    A, b, _ = draft
    assert b
    return _is_full(A, slack) and _leaves_work(draft, slack) and bool((pseudoinverse_of(A) @ b)[A.n - 1, 0])


def _has_two_simple_solutions(draft: Draft, slack: float) -> bool:
    assert draft.b
    return all(_has_simple_solution(Draft(draft.A, b), slack) for b in draft.b.columns())


def _has_simple_complement(draft: Draft, slack: float) -> bool:
    return _is_small_and_varied(draft, slack) and _largest(RankFactors(draft.A.H).null_basis()) <= 4 * slack


def _misses_the_origin_and_b(draft: Draft, slack: float) -> bool:
    normals, b, level = draft
    assert b and level
    is_primitive = all(cleared(normal).equals(normal) for normal in normals.columns() if not normal.is_zero())
    return (
        _is_small_and_varied(draft, slack) and is_primitive and not level.is_zero() and not level.equals(normals.H @ b)
    )


def _system(draft: Draft) -> dict[str, Any]:
    return {"A": draft.A.to_sympy(), "b": draft.b and draft.b.to_sympy()}


def _points(draft: Draft) -> dict[str, Any]:
    return {"x": draft.A.to_sympy()[:, 1], "y": _system(draft)["b"], "degree": draft.A.n - 1}


def _plane(draft: Draft) -> dict[str, Any]:
    assert draft.more
    letters = sp.symbols("x y z w")[: draft.A.m] if draft.A.m <= 4 else sp.symbols(f"x1:{draft.A.m + 1}")
    return {"b": _system(draft)["b"], "onto": Equations(draft.A.H, draft.more, list(letters)).as_sympy()}


def _polynomials(draft: Draft) -> dict[str, Any]:
    assert draft.more
    (lower, upper, power), x = draft.more.to_sympy(), sp.Symbol("x")
    return {"vectors": [x**k for k in range(draft.A.n)], "on": (lower, upper), "weight": x**power}


def _reach_of_interval(draft: Draft) -> int:
    assert draft.more
    return 2 + sum(int(abs(x)) for x in draft.more.entries())


def _subspace(draft: Draft) -> str:
    return str(RankFactors(draft.A.T).F.entries())


def _largest(M: Mat) -> int:
    return max(int(abs(x)) for x in M.entries())


def _largest_denominator(M: Mat) -> int:
    return int(max(x.q for x in M.entries()))


SOLVE = Maker(inventing.system, _has_simple_solution, _system, spare_rows=1)
PROJECT = SOLVE._replace(arguments=lambda draft: {"b": _system(draft)["b"], "onto": draft.A.to_sympy()})
SIDES = SOLVE._replace(attempt=inventing.two_systems, is_pleasant=_has_two_simple_solutions)
PLANE = Maker(inventing.plane, _misses_the_origin_and_b, _plane, spare_rows=1)
PROJECTOR = Maker(inventing.with_simple_lengths, _has_simple_projector, spare_rows=1, identity=_subspace)
PINV = Maker(inventing.with_simple_lengths, _has_simple_inverse)
QR = Maker(inventing.with_simple_lengths, _has_simple_lengths)
GRAM_SCHMIDT = QR._replace(arguments=lambda draft: {"vectors": draft.A.to_sympy()})
POLYNOMIALS = Maker(
    inventing.interval,
    lambda draft, slack: True,
    _polynomials,
    least_columns=2,
    difficulty=_reach_of_interval,
    ask=("orthogonal_basis",),
)
COMPLEMENT = PROJECTOR._replace(is_pleasant=_has_simple_complement, arguments=lambda draft: {"S": draft.A.to_sympy()})
SVD = Maker(inventing.with_simple_spectrum, _is_small_and_varied)
FIT = Maker(
    inventing.points,
    _needs_its_degree,
    _points,
    spare_rows=1,
    least_columns=2,
    ask=("function", "residuals"),
)
