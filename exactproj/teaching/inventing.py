"""Problems built backwards from a pleasant answer. Each function makes one attempt."""

import random
from math import comb
from typing import NamedTuple

from exactproj.algebra.rank import RankFactors, cleared
from exactproj.exact import build
from exactproj.exact.matrix import Mat


class Draft(NamedTuple):
    A: Mat
    b: Mat | None = None
    more: Mat | None = None  # whatever else its kind needs


class Dice:
    """Only `random()` is promised to give the same numbers in every Python, so only it is used."""

    def __init__(self, seed: int) -> None:
        self._next = random.Random(seed).random
        self.reach = 2  # the size of the entries; it grows when problems run short

    def between(self, low: int, high: int) -> int:
        return low + int(self._next() * (high - low + 1))

    def matrix(self, m: int, n: int, reach: int = 0) -> Mat:
        reach = reach or self.reach
        return build.matrix(m, n, [self.between(-reach, reach) for _ in range(m * n)])

    def shuffled(self, size: int) -> list[int]:
        return sorted(range(size), key=lambda _: self._next())


def system(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """b = Ax̂ + e, where e is chosen first and the columns are made perpendicular to it."""
    rest = dice.matrix(m - 1, 1)
    upper = dice.matrix(m - 1, rank, dice.reach + 1)
    order = dice.shuffled(m)
    C, e = upper.above(-rest.H @ upper).take(order), rest.above(build.scalar(1)).take(order)
    F = _echelon(dice, rank, n, mixing=False)
    x = F.H @ dice.matrix(rank, 1, dice.reach + (rank == n))  # in the row space, so it is the shortest
    return Draft(C @ F, C @ F @ x + e.scaled(dice.between(1, 2) * (2 * dice.between(0, 1) - 1)))


def two_systems(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """The second right side has another solution, and the opposite error."""
    A, b, _ = system(dice, m, n, rank)
    assert b
    return Draft(A, b.beside(A @ dice.matrix(n, 1) - b))


def plane(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """The set Aᵀv = more. A whole point of it is chosen first, and b lies along the normals from there."""
    normals, foot = dice.matrix(m, n), dice.matrix(m, 1, dice.reach + 1)
    return Draft(normals, foot + normals @ dice.matrix(n, 1), normals.H @ foot)


def interval(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """The powers of x up to the nth, with two ends and the power of x that is the weight."""
    lower = dice.between(-dice.reach, dice.reach - 1)
    upper, power = lower + dice.between(1, dice.reach + 1), dice.between(0, 1) * (1 if lower >= 0 else 2)
    return Draft(build.identity(n), None, build.vector([lower, upper, power]))


def points(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """Evenly spaced x. The nth differences are perpendicular to every polynomial of lower degree."""
    start, step = dice.between(-(m // 2) - 1, 1), dice.between(1, 1 + (n < 3))
    A = build.matrix(m, n, [(start + step * i) ** k for i in range(m) for k in range(n)])
    stencil = [(-1) ** k * comb(n, k) for k in range(n + 1)]
    differences = build.matrix(
        m, m - n, [stencil[i - j] if 0 <= i - j <= n else 0 for i in range(m) for j in range(m - n)]
    )
    return Draft(A, A @ dice.matrix(n, 1, dice.reach + 1) + differences @ dice.matrix(m - n, 1, 1))


def with_simple_lengths(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """UT, so that Gram–Schmidt finds the short orthogonal vectors U, and det AᵀA stays small."""
    return Draft(orthogonal(dice, m, rank) @ _echelon(dice, rank, n, mixing=True))


def with_simple_spectrum(dice: Dice, m: int, n: int, rank: int) -> Draft:
    """Σ cuvᵀ, whose singular values c‖u‖‖v‖ are square roots of whole numbers."""
    scales = build.vector([dice.between(1, dice.reach) for _ in range(rank)])
    return Draft(orthogonal(dice, m, rank) @ orthogonal(dice, n, rank).H.rows_scaled(scales))


def orthogonal(dice: Dice, size: int, count: int) -> Mat:
    """Short whole vectors, each from the orthogonal complement of those before it."""
    found = build.zeros(size, 0)
    while found.n < count:
        basis = RankFactors(found.H).null_basis() if found.n else build.identity(size)
        tries = [
            basis @ dice.matrix(basis.n, 1, dice.reach if size < 4 and not found.n else 1)
            for _ in range(1 + 2 * found.n)
        ]
        if vectors := [cleared(v) for v in tries if not v.is_zero()]:
            found = found.beside(min(vectors, key=lambda v: (v.H @ v)[0, 0]))
    return found.take(dice.shuffled(size))


def _echelon(dice: Dice, rank: int, n: int, *, mixing: bool) -> Mat:
    """Leading ones, then small numbers: above the diagonal if mixing, and in the dependent columns."""
    reach = 1 if n > 3 else dice.reach
    entries = [
        int(i == j) if j <= i or (j < rank and not mixing) else dice.between(-reach, reach)
        for i in range(rank)
        for j in range(n)
    ]
    return build.matrix(rank, n, entries)
