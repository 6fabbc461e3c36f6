"""How each topic makes an exercise. A topic's record names its maker here.

The same seed must always give the same problems, so a maker never changes how it throws its dice.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp

from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.least_squares import pseudoinverse_of
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.teaching import inventing
from exactproj.teaching.inventing import Dice, Draft


def _entries(draft: Draft) -> str:
    return str([M and M.entries() for M in draft])


class Maker(NamedTuple):
    """`slack` starts at 1, and grows when problems with small numbers run short."""

    attempt: Callable[[Dice, int, int, int], Draft]  # from the rows, the columns and the rank
    is_pleasant: Callable[[Draft, float], bool]  # at that slack
    arguments: Callable[[sp.Matrix, sp.Matrix], dict[str, Any]] = lambda A, b: {"A": A}  # of the topic's function
    spare_rows: int = 0  # by which the rank must fall short of the rows, or else the error is zero and P = I
    least_columns: int = 0  # if not 0, the columns must also be independent
    identity: Callable[[Draft], str] = _entries  # equal for a repeat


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
    A, b = draft
    assert b
    x = pseudoinverse_of(A) @ b
    return sum(map(bool, x.entries())) >= min(A.n, 2) and not (A @ x).equals(b) and _largest(b) <= 12 * slack


def _has_simple_projector(draft: Draft, slack: float) -> bool:
    return _is_small_and_varied(draft, slack) and _denominator(draft.A @ pseudoinverse_of(draft.A)) <= 30 * slack


def _has_simple_solution(draft: Draft, slack: float) -> bool:
    return _has_simple_projector(draft, slack) and _leaves_work(draft, slack)


def _has_simple_inverse(draft: Draft, slack: float) -> bool:
    return _is_small_and_varied(draft, slack) and _denominator(pseudoinverse_of(draft.A)) <= 30 * slack


def _has_simple_lengths(draft: Draft, slack: float) -> bool:
    squares = orthogonalise(Subspace(draft.A)).squares
    return _is_small_and_varied(draft, slack) and _largest(build.vector(squares)) <= 15 * slack


def _needs_its_degree(draft: Draft, slack: float) -> bool:
    A, b = draft
    assert b
    return _is_full(A, slack) and _leaves_work(draft, slack) and bool((pseudoinverse_of(A) @ b)[A.n - 1, 0])


def _subspace(draft: Draft) -> str:
    return str(RankFactors(draft.A.T).F.entries())


def _largest(M: Mat) -> int:
    return max(int(abs(x)) for x in M.entries())


def _denominator(M: Mat) -> int:
    return int(max(x.q for x in M.entries()))


SOLVE = Maker(inventing.system, _has_simple_solution, lambda A, b: {"A": A, "b": b}, spare_rows=1)
PROJECT = SOLVE._replace(arguments=lambda A, b: {"b": b, "onto": A})
PROJECTOR = Maker(inventing.with_simple_lengths, _has_simple_projector, spare_rows=1, identity=_subspace)
PINV = Maker(inventing.with_simple_lengths, _has_simple_inverse)
QR = Maker(inventing.with_simple_lengths, _has_simple_lengths)
SVD = Maker(inventing.with_simple_spectrum, _is_small_and_varied)
FIT = Maker(
    inventing.points,
    _needs_its_degree,
    lambda A, b: {"x": A[:, 1], "y": b, "degree": A.cols - 1},
    spare_rows=1,
    least_columns=2,
)
