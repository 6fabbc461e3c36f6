"""Least-squares problems that tell solvers apart, with their exact answers.

A seed gives the same bits on every machine, so these use only operations that IEEE 754 rounds correctly, and no BLAS.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from operator import mul

import numpy as np
import sympy as sp

from exactproj.errors import InputError, require_whole
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated, isolated_members
from exactproj.numerics import precisions
from exactproj.numerics.precisions import Precision
from exactproj.problems.solving import solve

type Draft = tuple[str, np.ndarray, np.ndarray]


@isolated_members
@dataclass(frozen=True, eq=False)
class HardProblem:
    name: str
    A: np.ndarray
    b: np.ndarray
    rcond: float | None  # where the columns are dependent, a cut-off that tells rounding from a singular value

    @cached_property
    def _exact(self) -> Mat:
        return solve(self.A, self.b, floats="binary").confirmed("x_hat")

    @property
    def x_hat(self) -> sp.Matrix:
        """The shortest solution, exactly."""
        return self._exact.to_sympy()

    @property
    def x(self) -> np.ndarray:
        """The same, correctly rounded."""
        return np.array(list(map(precisions.of(self.A).nearest, self._exact.entries())), self.A.dtype)

    def __repr__(self) -> str:
        return self.name


@isolated
def problems(seed: int = 0, precision: str = "double") -> list[HardProblem]:
    """They span conditioning, the size of the residual, scaling, rank and shape."""
    require_whole("seed", seed, 0)
    if (kind := precisions.named(precision)) is precisions.HALF:
        raise InputError("precision: the problems come in single and double")
    dice, bits = random.Random(seed), np.finfo(kind.dtype).nmant
    full = (*_classics(dice, bits), *_conditioned(dice, bits), *_scaled(dice, bits))
    return [
        *(_rounded(draft, kind, None) for draft in full),
        *(_rounded(draft, kind, math.ldexp(1, -2 * bits // 3)) for draft in _dependent(dice)),
    ]


def _rounded(draft: Draft, precision: Precision, rcond: float | None) -> HardProblem:
    name, A, b = draft
    return HardProblem(name, A.astype(precision.dtype), b.astype(precision.dtype), rcond)


def _classics(dice: random.Random, bits: int) -> Iterator[Draft]:
    n = 5
    lauchli = np.vstack([np.ones(n), math.ldexp(1, -bits // 2 - 1) * np.eye(n)])  # AᵀA rounds to a matrix of ones
    hilbert = 1 / np.add.outer(np.arange(1.0, bits // 5 + 5), np.arange(bits // 5))
    vandermonde = np.array([list(accumulate([1.0] + [k / 29] * (bits // 4 - 1), mul)) for k in range(30)])
    size = 2 * bits // 3
    kahan = np.array(list(accumulate([1.0] + [0.8] * (size - 1), mul)))[:, None] * (
        np.eye(size) - 0.6 * np.triu(np.ones((size, size)), 1)
    )
    for name, A in {"lauchli": lauchli, "hilbert": hilbert, "vandermonde": vandermonde, "kahan": kahan}.items():
        yield name, A, _times(A, _uniform(dice, A.shape[1]))
    yield (
        "vandermonde-noisy",
        vandermonde,
        _times(vandermonde, np.ones(vandermonde.shape[1])) + _uniform(dice, 30) / 100,
    )
    start = 1_700_000_000 if bits > 30 else 45_000  # Unix seconds, or a spreadsheet's days
    yield (
        "timestamps",
        np.column_stack([np.ones(100), start + (60 if bits > 30 else 1) * np.arange(100)]),
        20 + np.arange(100) / 4 + _uniform(dice, 100),
    )
    A = _uniform(dice, 20, 3)
    yield "zero-in-the-answer", A, _times(A, np.array([1.0, 0, 2]))
    yield "answer-of-zero", np.column_stack([np.ones(5), np.arange(5)]), np.array([2.0, -1, -2, -1, 2]) * 1024


def _conditioned(dice: random.Random, bits: int) -> Iterator[Draft]:
    """A = UΣVᵀ with a chosen condition number, and a residual of a chosen size."""
    lost = [round(share * bits) for share in (0.1, 0.35, 0.6, 0.8)]
    shapes = {"tall": (30, 6), "long": (300, 4), "square": (8, 8), "wide": (5, 12)}
    for (shape, (m, n)), exponent in product(shapes.items(), lost):
        k = min(m, n)
        values = np.array([math.ldexp(1, -round(exponent * j / (k - 1))) for j in range(k)])
        left, right = _uniform(dice, 3, m), _uniform(dice, 3, n)
        A = _reflected(left, _reflected(right, np.pad(np.diag(values), ((0, n - k), (0, m - k)))).T)
        for residual, scale in (
            {"small": math.ldexp(1, -bits), "large": 1.0}.items()
            if shape == "tall"
            else [("", math.ldexp(1, -exponent))]
        ):
            outside = _reflected(left, np.concatenate([np.zeros(k), _uniform(dice, m - k)])[:, None])[:, 0]
            name = f"{shape}-losing-{exponent}-bits" + (f"-{residual}-residual" if residual else "")
            yield name, A, _times(A, _uniform(dice, n)) + scale * outside


def _scaled(dice: random.Random, bits: int) -> Iterator[Draft]:
    A, b = _uniform(dice, 20, 5), _uniform(dice, 20)
    yield "scaled-columns", np.ldexp(A, -(bits // 6) * np.arange(5)), b
    rows = -(bits // 2) * (np.arange(20) < 17)
    yield "scaled-rows", np.ldexp(A, rows[:, None]), np.ldexp(b, rows)
    far = 300 if bits > 30 else 40  # so that an absolute tolerance fails
    yield from ((name, np.ldexp(A, k), np.ldexp(b, k)) for name, k in (("huge", far), ("tiny", -far)))


def _dependent(dice: random.Random) -> Iterator[Draft]:
    """Small whole numbers, so that the dependence is exact in either precision."""
    for shape, (m, n, rank) in {"tall": (20, 6, 4), "square": (7, 7, 6), "wide": (4, 9, 2)}.items():
        left, right = (np.rint(4 * _uniform(dice, *size)).astype(int) for size in ((m, rank), (rank, n)))
        yield f"{shape}-dependent", left @ right, _uniform(dice, m)
    yield "zero-column", _uniform(dice, 12, 4) * [1, 0, 1, 1], _uniform(dice, 12)
    yield "groups-and-constant", np.column_stack([np.ones(12), np.tile(np.eye(3), (4, 1))]), _uniform(dice, 12)


def _uniform(dice: random.Random, *shape: int) -> np.ndarray:
    return np.array([2 * dice.random() - 1 for _ in range(math.prod(shape))]).reshape(shape)


def _times(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.array([math.fsum(row * x) for row in A])


def _reflected(normals: np.ndarray, M: np.ndarray) -> np.ndarray:
    for v in normals:
        M = M - np.outer(v, _times(M.T, v) * (2 / math.fsum(v * v)))
    return M
