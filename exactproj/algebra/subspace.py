"""A subspace: the span of some columns, in a space with an inner product."""

from dataclasses import dataclass
from functools import cached_property

from exactproj.algebra.gram import DOT, InnerProduct
from exactproj.algebra.rank import RankFactors
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.signs import is_numeric


@dataclass(frozen=True)
class Subspace:
    A: Mat
    inner: InnerProduct = DOT

    @property
    def is_wide(self) -> bool:
        """Whether to work on A itself, because its Gram matrix would be larger and tell no more.

        With parameters the Gram matrix is always used, since its determinant excludes fewer points than any minor.
        """
        return self.A.m < self.A.n and isinstance(self.A, RationalMat) and is_numeric(self.inner.W or self.A)

    @cached_property
    def G(self) -> Mat:
        return self.inner.gram_matrix(self.A)

    @cached_property
    def factors(self) -> RankFactors:
        """Its pivot columns are those of A."""
        return RankFactors(self.A if self.is_wide else self.G)

    def coordinates(self, M: Mat) -> Mat:
        """X such that AX is the projection of each column of M. This never forms P."""
        return RankFactors(self.G).shortest_solution(self.inner(self.A, M))[0]

    def complement(self) -> RankFactors:
        """Its null space holds the vectors that are perpendicular to every column."""
        return RankFactors(self.inner.adjoint(self.A))
