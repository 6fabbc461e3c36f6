"""Rational matrices: one FLINT integer matrix over one denominator."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import count
from typing import Any, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.exact.matrix import RATIONAL, SYMBOLIC, Mat, Minor

PRIME = 2**26 - 5  # FLINT is fastest where sums of products fit in a word
LONG_DENOMINATOR = 4_000  # bits, from which a long sum is faster with the common factors taken out


class RationalMat(Mat):
    generality = RATIONAL

    def __init__(self, num: fmpz_mat, den: fmpz | int = 1) -> None:
        self.num, self.den, self.shape = num, fmpz(den), (num.nrows(), num.ncols())

    @staticmethod
    def of(m: int, n: int, entries: Sequence[Any]) -> RationalMat:
        return RationalMat(*fmpq_mat(m, n, entries).numer_denom())

    def like(self, m: int, n: int, entries: Sequence[Any]) -> Mat:
        return RationalMat.of(m, n, entries)

    def __getitem__(self, index: tuple[int, int]) -> fmpq:
        return fmpq(self.num[index], self.den)

    def entries(self) -> list[fmpq]:
        return list(self._fractions().entries())

    def is_zero(self) -> bool:
        return bool(self.num.is_zero())

    def equals(self, other: Mat) -> bool:
        if isinstance(other, RationalMat) and self.den == other.den:
            return bool(self.num == other.num)
        return other.equals(self) if other.generality == SYMBOLIC else super().equals(other)

    def to_sympy(self) -> sp.Matrix:
        whole = self.den == 1
        domain, rows = (sp.ZZ, self.num.tolist()) if whole else (sp.QQ, self._rows_of_fractions())
        if sp.QQ.dtype is not fmpq:  # the user has told SymPy to work without FLINT
            rows = [[sp.QQ(int(x.numerator), int(x.denominator)) for x in row] for row in rows]
            domain = sp.QQ
        nonzero = ({j: x for j, x in enumerate(row) if x} for row in rows)
        return sp.polys.matrices.DomainMatrix(
            {i: r for i, r in enumerate(nonzero) if r}, self.shape, domain
        ).to_Matrix()

    @cached_property
    def T(self) -> Mat:
        return RationalMat(self.num.transpose(), self.den)

    def scaled(self, factor: Any) -> Mat:
        return RationalMat(self.num * factor.numerator, self.den * factor.denominator)

    def rows_scaled(self, factors: Mat) -> Mat:
        if not isinstance(factors, RationalMat):
            return super().rows_scaled(factors)
        entries = [x * w for row, w in zip(self.num.tolist(), factors.num.entries()) for x in row]
        return RationalMat(fmpz_mat(*self.shape, entries), self.den * factors.den)

    def above(self, other: Mat) -> Mat:
        if not isinstance(other, RationalMat) or self.n != other.n:
            return super().above(other)
        top, bottom, den = self._over_one_denominator(other)
        return RationalMat(fmpz_mat(self.m + other.m, self.n, top.entries() + bottom.entries()), den)

    def lowest_terms(self) -> Mat:
        common = self.den
        for entry in self.num.entries() if common != 1 else ():
            if entry % common and (common := common.gcd(entry)) == 1:
                return self
        return RationalMat(self.num / common, self.den / common)

    def solve(self, right: Mat) -> Mat:
        if right.generality != SYMBOLIC:
            return super().solve(right)
        return self.inverse @ right  # FLINT inverts; only a product is left for the slower numbers

    def _identity(self) -> Mat:
        return RationalMat(self.num**0)

    def minor(self) -> Minor:
        # Modulo a prime the rank can only fall, so a full set of leading pivots is final.
        columns = _pivots(*self.modulo(PRIME).rref())
        if columns != list(range(min(self.shape))):
            self.require_room(min(self.shape))
            reduced, _, rank = self.num.rref()
            columns = _pivots(reduced, rank)
        if len(columns) == self.m:
            return Minor(list(range(self.m)), columns)
        spanning = self.take(None, columns).T
        assert isinstance(spanning, RationalMat)
        candidates = (_pivots(*nmod_mat(spanning.num, p).rref()) for p in _primes())
        return Minor(next(rows for rows in candidates if len(rows) == len(columns)), columns)

    def modulo(self, modulus: int) -> nmod_mat:
        """The numerators, reduced by the modulus."""
        return nmod_mat(self.num, modulus)

    def modular_inverse(self) -> tuple[Mat, int]:
        """An inverse of the numerator modulo a prime, and the prime: a cheap proof of rank."""
        for prime in _primes():
            try:
                inverse = self.modulo(prime).inv()
            except ZeroDivisionError:
                if self.num.det() == 0:
                    raise
            else:
                return _Residues(inverse), prime
        raise AssertionError

    def height(self) -> int:
        """About how many bits the longer numerators have, judged from the diagonal and a row."""
        sample = [(k, k) for k in range(min(self.shape))] + [(self.m - 1, j) for j in range(self.n)]
        return max((self.num[index].bit_length() for index in sample if self.m), default=0)

    def require_room(self, entries: int) -> None:
        digits = 0.3 * min(self.shape) * self.height()
        limits.require(digits, limits.ANSWER_DIGITS, "the number of digits in an answer")
        limits.require(digits * entries, limits.TOTAL_DIGITS, "the answer, in digits,")

    def _take(self, rows: Sequence[int], columns: Sequence[int]) -> Mat:
        num = self.num
        entries = [num[i, j] for i in rows for j in columns]
        return RationalMat(fmpz_mat(len(rows), len(columns), entries), self.den)

    def _fractions(self) -> fmpq_mat:
        return fmpq_mat(self.num) / self.den

    def _rows_of_fractions(self) -> list[list[fmpq]]:
        """Cancelling is most of the cost of a large P, and symmetry halves it."""
        if self.m != self.n or self.m < 20 or not self.equals(self.T):
            return list(self._fractions().tolist())
        rows: list[list[fmpq]] = []
        for i, row in enumerate(self.num.tolist()):
            upper = fmpq_mat(1, self.n - i, row[i:]) / self.den
            rows.append([above[i] for above in rows] + upper.entries())
        return rows

    def _over_one_denominator(self, other: RationalMat) -> tuple[fmpz_mat, fmpz_mat, fmpz]:
        den = self.den.lcm(other.den)
        left, right = (M.num if M.den == den else M.num * (den / M.den) for M in (self, other))
        return left, right, den

    def _sum(self, other: Mat) -> Mat:
        if not isinstance(other, RationalMat):
            return other + self
        left, right, den = self._over_one_denominator(other)
        return RationalMat(left + right, den)

    def _product(self, other: RationalMat) -> Mat:
        if (size := self.m * other.n) > 10_000:
            digits = 0.3 * size * (self.height() + other.height())
            limits.require(digits, limits.TOTAL_DIGITS, "a product of matrices, in digits,")
        if (
            self.n > 2 * max(self.m, other.n)
            and self.m * other.n > 1
            and min(self.den, other.den).bit_length() > LONG_DENOMINATOR
        ):
            (D, left), (E, right) = _contents(self.num), _contents(other.num.transpose())
            return RationalMat(D * (left * right.transpose()) * E, self.den * other.den)
        return RationalMat(self.num * other.num, self.den * other.den)

    def _solve(self, right: RationalMat) -> Mat:
        self.require_room(self.n * right.n)
        found = cast(fmpq_mat, self.num.solve(right.num))
        return _Solved(found if self.den == right.den else found * fmpq(self.den, right.den))


class _Solved(RationalMat):
    """FLINT gives a solution in lowest terms. They are kept, since cancelling again would be slow."""

    def __init__(self, fractions: fmpq_mat) -> None:
        super().__init__(*fractions.numer_denom())
        self.fractions = fractions

    def _fractions(self) -> fmpq_mat:
        return self.fractions


class _Residues(RationalMat):
    """Whole numbers that are converted from their residues only if a certificate is written."""

    def __init__(self, residues: nmod_mat) -> None:
        self.residues, self.den, self.shape = residues, fmpz(1), (residues.nrows(), residues.ncols())

    @cached_property
    def num(self) -> fmpz_mat:  # type: ignore[override]
        return fmpz_mat(*self.shape, list(map(int, self.residues.entries())))

    def modulo(self, modulus: int) -> nmod_mat:
        return self.residues if modulus == self.residues.modulus() else super().modulo(modulus)


def _contents(M: fmpz_mat) -> tuple[fmpz_mat, fmpz_mat]:
    """A diagonal D and N with M = DN. Rows that have denominators of their own are much shorter in N."""
    D, rows = fmpz_mat(M.nrows(), M.nrows()), []
    for i, row in enumerate(M.tolist()):
        D[i, i] = content = reduce(fmpz.gcd, row, fmpz(0)) or fmpz(1)
        rows.append([entry // content for entry in row])
    return D, fmpz_mat(rows)


def _primes() -> Iterator[int]:
    return (p for p in count(PRIME, 2) if fmpz(p).is_prime())


def _pivots(echelon: Any, rank: int) -> list[int]:
    pivots, j = [], 0
    for i in range(rank):
        while echelon[i, j] == 0:
            j += 1
        pivots.append(j)
    return pivots
