"""A square root as a 1×1 matrix. That of a rational joins the field only if something is computed with it."""

from functools import cached_property
from math import prod

from flint import fmpq

from exactproj.exact import build
from exactproj.exact.field import Field, Number
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import root, root_of_entry
from exactproj.exact.surds import Surd, simplified
from exactproj.exact.symbolic import SymbolicMat


def square_root(field: Field, square: Entry) -> Mat:
    if isinstance(square, fmpq) and square >= 0:
        is_rational = square.p.is_square() and square.q.is_square()
        return build.scalar(fmpq(square.p.isqrt(), square.q.isqrt())) if is_rational else RootMat(field, square)
    return build.scalar(root_of_entry(field, square))


class RootMat(SymbolicMat):
    def __init__(self, field: Field, square: fmpq) -> None:
        self.field, self.shape, self.square = field, (1, 1), square

    def equals(self, other: Mat) -> bool:
        if isinstance(other, RootMat):
            return self.square == other.square
        return not isinstance(other, RationalMat) and super().equals(other)

    def written(self, i: int, j: int) -> Surd:
        return self._surd

    @cached_property
    def _surd(self) -> Surd:
        outside, inside = simplified(self.square, 2)
        return Surd(outside, int(prod(inside)))

    @cached_property
    def _entries(self) -> list[Number]:  # type: ignore[override]
        return [self.field.number(root(self.field, self.square))]
