"""Rank, null space and shortest solutions, all from one largest invertible submatrix."""

from functools import cached_property, reduce

from flint import fmpq

from exactproj.exact import build
from exactproj.exact.factoring import size
from exactproj.exact.field import Number, Scalar
from exactproj.exact.matrix import Mat, Minor, RankWitness
from exactproj.exact.rational import RationalMat
from exactproj.exact.symbolic import SymbolicMat

SMALL = 6  # up to this rank a witness is a true inverse, which a person can check


class RankFactors:
    """M = C·F, with C the pivot columns of M and F the non-zero rows of its reduced form."""

    def __init__(self, M: Mat, rows: list[int] | None = None) -> None:
        """`rows`, if given, are known to make the columns of M independent."""
        minor = M.minor() if rows is None else Minor(rows, list(range(M.n)))
        self.M, self.rows, self.columns = M, minor.rows, minor.columns
        self.rank = len(minor.columns)

    @cached_property
    def C(self) -> Mat:
        return self.M.take(None, self.columns)

    @cached_property
    def R(self) -> Mat:
        return self.M.take(self.rows)

    @cached_property
    def core(self) -> Mat:
        return self.M.take(self.rows, self.columns)

    @cached_property
    def F(self) -> Mat:
        return self.core.solve(self.R) if self.rank else self.R

    @property
    def free(self) -> list[int]:
        return sorted(set(range(self.M.n)) - set(self.columns))

    @property
    def determinant(self) -> Scalar:
        """The rank drops only where this vanishes. It is 1 if there are no parameters to vary."""
        return self.M.determinant() if isinstance(self.M, SymbolicMat) else 1

    def witness(self) -> RankWitness:
        if isinstance(self.core, RationalMat) and self.rank > SMALL:
            inverted, modulus = self.core.modular_inverse()
        else:
            inverted, modulus = self.core.inverse, 0
        factor = None if self.rank == min(self.M.shape) else self.F
        return RankWitness(self.rows, self.columns, inverted, modulus, factor)

    def null_basis(self) -> Mat:
        """One column for each free variable, cleared of fractions."""
        n, free = self.M.n, self.free
        if not free:
            return build.zeros(n, 0)
        special = build.selection(n, free) - build.selection(n, self.columns) @ self.F.take(None, free)
        return build.from_columns(n, [self._tidied(v) for v in special.columns()])

    def _tidied(self, v: Mat) -> Mat:
        """The vector of minors has no false poles and is often shorter."""
        if not isinstance(v, SymbolicMat):
            return cleared(v)
        minors = cleared(build.scaled(v, self.determinant))
        if any(x.parameters for x in v.entries()):
            return minors
        return min(cleared(v), minors, key=lambda u: sum(map(size, u.entries())))

    def particular_solution(self, right: Mat) -> Mat:
        """The x with M·x = right, if there is any, whose free variables are 0."""
        return build.selection(self.M.n, self.columns) @ self.core.solve(right.take(self.rows))

    def shortest_solution(self, right: Mat) -> tuple[Mat, Mat | None]:
        """The shortest x with M·x = right, if there is any, and y with x = Mᴴy unless x is unique."""
        right = right.take(self.rows)
        if self.rank == self.M.n:
            return self.core.solve(right), None
        z = (self.R @ self.R.H).solve(right)
        return self.R.H @ z, build.selection(self.M.m, self.rows) @ z


def cleared(v: Mat) -> Mat:
    """The multiple of a non-zero v with no denominators and no common factor."""
    entries = [x for x in v.entries() if x]
    if not isinstance(entries[0], Number):
        return v.scaled(1 / reduce(fmpq.gcd, entries, fmpq(0))).lowest_terms()
    field = entries[0].field
    common = reduce(lambda p, q: p.gcd(q), (x.parts[0] for x in entries))
    multiple = reduce(lambda p, q: p * q / p.gcd(q), (x.parts[1] for x in entries))
    whole = [field.fraction(x.parts[0] / common * (multiple / x.parts[1])) for x in v.entries()]
    content = reduce(fmpq.gcd, (c for x in whole for c in x.parts[0].coeffs()), fmpq(0))
    last = next(x for x in reversed(whole) if x.parts[0]).parts[0].leading_coefficient()
    return build.matrix(*v.shape, [x * ((1 if last > 0 else -1) / content) for x in whole])
