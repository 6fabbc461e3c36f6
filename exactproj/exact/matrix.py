"""The one matrix interface. The mathematics is written against it, once for all numbers.

`rational`, `symbolic` and `enclosed` hold its three representations, and `build` chooses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import arb, fmpq

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.exact.field import Scalar

type Entry = Scalar | arb  # what a matrix can be made of
type Indices = Sequence[int] | None

RATIONAL, SYMBOLIC, BALLS = range(3)  # the representations, each more general than the last


@dataclass(frozen=True)
class Minor:
    """A largest invertible submatrix. Its columns are the pivot columns."""

    rows: list[int]
    columns: list[int]


@dataclass(frozen=True, eq=False)
class RankWitness:
    """What shows, by multiplication alone, that M has rank r = len(rows)."""

    rows: list[int]
    columns: list[int]
    inverse: Mat  # of M[rows, columns]: the rank is at least r
    modulus: int  # if not 0, the inverse is that of the numerators modulo this
    factor: Mat | None  # M = M[:, columns]·factor: the rank is at most r. None at full rank.


class Mat(ABC):
    """An immutable matrix. A scalar in a claim is a 1×1 Mat."""

    generality: int  # of two operands, the more general decides the representation
    shape: tuple[int, int]
    is_array = False  # whether it is a tall matrix that NumPy holds

    @property
    def m(self) -> int:
        return self.shape[0]

    @property
    def n(self) -> int:
        return self.shape[1]

    @abstractmethod
    def __getitem__(self, index: tuple[int, int]) -> Any:
        """An entry, of the one type that this representation holds."""

    @abstractmethod
    def like(self, m: int, n: int, entries: Sequence[Entry]) -> Mat:
        """A matrix in this representation, from its entries row by row."""

    @abstractmethod
    def entries(self) -> list[Any]: ...

    @abstractmethod
    def is_zero(self) -> bool: ...

    @abstractmethod
    def to_sympy(self) -> sp.Matrix: ...

    @abstractmethod
    def minor(self) -> Minor: ...

    @abstractmethod
    def _product(self, other: Any) -> Mat: ...

    @abstractmethod
    def _solve(self, right: Any) -> Mat: ...

    def __matmul__(self, other: Mat) -> Mat:
        if self.n != other.m:
            raise ValueError(f"cannot multiply shapes {self.shape} and {other.shape}")
        limits.require(self.m * other.n, limits.ENTRIES, "the number of entries of a matrix")
        return other._multiplied_by(self)

    def _multiplied_by(self, left: Mat) -> Mat:
        left, right = alike(left, self)
        return left._product(right)

    def __add__(self, other: Mat) -> Mat:
        if self.shape != other.shape:
            raise ValueError(f"cannot add shapes {self.shape} and {other.shape}")
        left, right = alike(self, other)
        return left._sum(right)

    def __neg__(self) -> Mat:
        return self.scaled(-1)

    def __sub__(self, other: Mat) -> Mat:
        return self + -other

    def _sum(self, other: Any) -> Mat:
        return self.like(*self.shape, [a + b for a, b in zip(self.entries(), other.entries())])

    def scaled(self, factor: Entry) -> Mat:
        return self.like(*self.shape, [entry * factor for entry in self.entries()])

    def equals(self, other: Mat) -> bool:
        return self is other or (self.shape == other.shape and (self - other).is_zero())

    def solve(self, right: Mat) -> Mat:
        """X with self·X = right, for an invertible matrix."""
        left, right = alike(self, right)
        return left._solve(right) if self.n and right.n else right

    @cached_property
    def inverse(self) -> Mat:
        """It is kept, since the witness of a rank is often the inverse that an answer needs."""
        return self.solve(self._identity())

    def characteristic(self) -> tuple[list[Any], Mat]:
        """The coefficients of det(λI − M), constant first, and the adjugate of −M: the Faddeev–LeVerrier recurrence."""
        coefficients, identity = [fmpq(1)], self._identity()
        adjugate = product = identity.scaled(0)
        for k in range(1, self.n + 1):
            adjugate = product + identity.scaled(coefficients[-1])
            product = (self @ adjugate).lowest_terms()
            coefficients.append(-product.trace() / fmpq(k))
        return coefficients[::-1], adjugate

    def _identity(self) -> Mat:
        return self.like(self.n, self.n, [int(i == j) for i in range(self.n) for j in range(self.n)])

    @cached_property
    def H(self) -> Mat:
        """The conjugate transpose."""
        return self.T

    @cached_property
    def T(self) -> Mat:
        return self.like(self.n, self.m, [self[i, j] for j in range(self.n) for i in range(self.m)])

    def tall_gram(self, others: Sequence[Mat], weights: Mat | None) -> Mat | None:
        """ZᴴWZ for Z = [self | others], if the kernel for tall arrays applies."""
        return None

    def require_room(self, entries: int) -> None:  # noqa: B027
        """Refuse, before the work, an answer of so many entries that are quotients of this matrix's minors."""

    def take(self, rows: Indices = None, columns: Indices = None) -> Mat:
        rows = range(self.m) if rows is None else rows
        columns = range(self.n) if columns is None else columns
        if list(rows) == list(range(self.m)) and list(columns) == list(range(self.n)):
            return self
        return self._take(rows, columns)

    def _take(self, rows: Sequence[int], columns: Sequence[int]) -> Mat:
        return self.like(len(rows), len(columns), [self[i, j] for i in rows for j in columns])

    def column(self, j: int) -> Mat:
        return self.take(None, [j])

    def columns(self) -> list[Mat]:
        return [self.column(j) for j in range(self.n)]

    def above(self, other: Mat) -> Mat:
        if self.n != other.n:
            raise ValueError(f"cannot stack shapes {self.shape} and {other.shape}")
        top, bottom = alike(self, other)
        return top.like(self.m + other.m, self.n, top.entries() + bottom.entries())

    def beside(self, other: Mat) -> Mat:
        return self.T.above(other.T).T

    def rows_scaled(self, factors: Mat) -> Mat:
        """diag(factors)·self, without forming the diagonal matrix."""
        left, right = alike(self, factors)
        scales, n = right.entries(), self.n
        return left.like(*self.shape, [x * scales[k // n] for k, x in enumerate(left.entries())])

    def rows(self) -> list[list[Any]]:
        entries = self.entries()
        return [entries[i * self.n : (i + 1) * self.n] for i in range(self.m)]

    def diagonal(self) -> Mat:
        count = min(self.shape)
        return self.like(count, 1, [self[k, k] for k in range(count)])

    def trace(self) -> Any:
        return sum(self.diagonal().entries())

    def written(self, i: int, j: int) -> Any:
        """An entry, for printing alone."""
        return self[i, j]

    def lowest_terms(self) -> Mat:
        return self

    def promoted(self, other: Mat) -> Mat:
        """A less general matrix in this representation."""
        return self.like(*other.shape, other.entries())


def alike(left: Mat, right: Mat) -> tuple[Mat, Mat]:
    """Both matrices in the more general of their representations."""
    if left.generality < right.generality:
        return right.promoted(left), right
    if left.generality > right.generality:
        return left, left.promoted(right)
    return left, right
