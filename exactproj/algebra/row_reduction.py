"""Gauss–Jordan elimination as a person would do it: swap in a 1, and clear fractions last."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from exactproj.exact import build
from exactproj.exact.field import Number, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_constant

Operation = tuple[int, int, Scalar | None]  # target, source, factor; no factor is a swap


@dataclass(frozen=True)
class Stage:
    operations: list[Operation]
    result: Mat


def row_operations(M: Mat, width: int) -> Iterator[Stage]:
    """The stages that take the first `width` columns of M to reduced form."""
    rows = [M.take([i]).entries() for i in range(M.m)]
    for operations in _plan(rows, width):
        for i, j, factor in operations:
            if factor is None:
                rows[i], rows[j] = rows[j], rows[i]
            else:
                rows[i] = [factor * y + (0 if i == j else x) for x, y in zip(rows[i], rows[j])]
        if operations:
            yield Stage(operations, build.matrix(*M.shape, [x for row in rows for x in row]))


def _plan(rows: list[list[Number | fmpq]], width: int) -> Iterator[list[Operation]]:
    """Each list is carried out on `rows` before the next is chosen."""
    pivots: list[int] = []
    for j in range(width):
        top = len(pivots)
        candidates = [i for i in range(top, len(rows)) if rows[i][j]]
        if not candidates:
            continue
        best = min(candidates, key=lambda i: _awkwardness(rows[i][j], [rows[k][j] for k in candidates]))
        yield [(top, best, None)] if best != top else []
        yield _clearing(rows, top, j, range(top + 1, len(rows)))
        pivots.append(j)
    for top, j in reversed(list(enumerate(pivots))):
        yield [(top, top, 1 / rows[top][j])] if rows[top][j] - 1 else []
        yield _clearing(rows, top, j, range(top))


def _clearing(rows: list[list[Number | fmpq]], top: int, j: int, targets: range) -> list[Operation]:
    return [(i, top, -rows[i][j] / rows[top][j]) for i in targets if rows[i][j]]


def _awkwardness(pivot: Number | fmpq, column: list[Any]) -> int:
    """A 1 is best, then a number that divides the rest of its column; a parameter is worst."""
    if isinstance(pivot, Number):
        return 2 if is_constant(pivot) else 3
    return 0 if pivot == 1 else 1 if all(fmpq(x / pivot).q == 1 for x in column) else 2
