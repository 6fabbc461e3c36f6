"""Matrices of balls, for fits whose closed form is out of reach."""

from collections.abc import Sequence

from flint import arb, arb_mat

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.errors import InputError, VerificationError
from exactproj.exact.matrix import BALLS, Entry, Mat, Minor
from exactproj.exact.number_balls import real_ball
from exactproj.exact.rounding import rounded

PRECISIONS = (384, 1024, 4096, 16384)  # bits at which data is summed, until the answer is sharp
GUARD = 640  # bits beyond those, for the work on the sums
DIGITS = 50  # proved, in the decimals that stand for a ball
ZERO_DIGITS = 100  # a ball around 0 stands for 0 only within 10 to minus this
_HUGE = arb(2) ** (8 * limits.DIGITS)
_TINY = 1 / _HUGE


class BallMat(Mat):
    """Balls can overlap, but are never known to be equal: `is_zero` and `equals` refuse."""

    generality = BALLS

    def __init__(self, balls: arb_mat) -> None:
        self.shape = balls.nrows(), balls.ncols()
        self.balls = arb_mat(*self.shape, list(map(_writable, balls.entries())))

    def like(self, m: int, n: int, entries: Sequence[Entry]) -> Mat:
        return BallMat(arb_mat(m, n, list(map(real_ball, entries))))

    def __getitem__(self, index: tuple[int, int]) -> arb:
        return self.balls[index]

    def entries(self) -> list[arb]:
        return list(self.balls.entries())

    def is_zero(self) -> bool:
        raise VerificationError("balls cannot show that two numbers are equal")

    def to_sympy(self) -> sp.Matrix:
        return sp.Matrix(*self.shape, [decimal_expr(x) for x in self.entries()])

    def minor(self) -> Minor:
        """Balls can prove that a square matrix is invertible, and no other rank."""
        self.balls.inv()
        return Minor(list(range(self.n)), list(range(self.n)))

    def _product(self, other: BallMat) -> Mat:
        return BallMat(self.balls * other.balls)

    def _solve(self, right: BallMat) -> Mat:
        return BallMat(self.balls.solve(right.balls))


def _writable(x: arb) -> arb:
    """A ball whose midpoint and radius are fractions of a size that can be written out, unlike e^(−10⁹)."""
    if abs(x) > _HUGE:
        raise InputError("a value in this fit has too many digits, even before its point: rescale the data")
    if abs(x) < _TINY and not x.is_zero():
        return arb(0, _TINY)
    return arb(x.mid(), _TINY) if 0 < x.rad() < _TINY else x


def is_sharp(x: arb) -> bool:
    """Whether the ball settles every digit that is reported, or else is negligible and stands for 0."""
    if x.contains(0):
        return bool(x.rad() * 10**ZERO_DIGITS <= 1)
    return bool(x.rad() * 10 ** (DIGITS + 2) <= abs(x.mid()))


def working_bits(*matrices: Mat | None) -> int:
    balls = (x for M in matrices if isinstance(M, BallMat) for x in M.entries())
    return max([PRECISIONS[0], *(x.bits() for x in balls)]) + GUARD


def decimal_expr(x: arb) -> sp.Float:
    value = rounded(x, DIGITS)
    return sp.Float(str(value), max(len(value.as_tuple().digits), 1))
