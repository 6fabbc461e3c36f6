"""How little a problem must change for a computed x to solve it exactly.

Everything starts from exact inner products, so the cancellation in b − Ax costs nothing.
"""

from dataclasses import dataclass
from typing import Any

from flint import acb, acb_mat, arb, arb_mat, ctx

from exactproj.algebra.gram import DOT, Gram
from exactproj.algebra.least_squares import sum_of_squares
from exactproj.errors import InputError
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import as_ball
from exactproj.exact.rational import RationalMat

PRECISIONS = (192, 512, 2048, 16384)  # bits, until a ball has a few digits


def size(x: Scalar) -> arb:
    return abs(as_ball(x))


def length(v: Mat) -> arb:
    return sum((size(x) ** 2 for x in v.entries()), arb(0)).sqrt()


@dataclass(frozen=True)
class Exact:
    """A problem with one right side, through its inner products. Those of a wide one are taken between its rows."""

    M: Mat  # AᴴWA plus any ridge; or else AAᴴ
    gram: Gram | None = None
    rows: tuple[Mat, Mat] | None = None  # A and b, where there is no Gram matrix

    @staticmethod
    def of(A: Mat, b: Mat) -> Exact:
        return Exact(A @ A.H, rows=(A, b)) if A.m < A.n else Exact((gram := DOT.gram(A, b)).G, gram)

    def residual(self, x: Mat) -> arb:
        """‖b − Ax‖."""
        return (
            length(self.rows[1] - self.rows[0] @ x) if self.rows else size(sum_of_squares(self._gram, x)[0, 0]).sqrt()
        )

    def backward_error(self, x: Mat) -> float:
        """The least ‖[ΔA/‖A‖, Δb/‖b‖]‖ in the Frobenius norm for which x is a least-squares solution.

        This is the estimate of Karlson and Waldén, which is within a factor of √2 of it. It needs gᴴ(AᴴA + ω²I)⁻¹g for
        g = Aᴴr, which is also (AAᴴr)ᴴ(AAᴴ + ω²I)⁻¹r.
        """
        right = self.rows[1] - self.rows[0] @ x if self.rows else self._gram.c - self.M @ x
        if (left := self.M @ right if self.rows else right).is_zero():
            return 0.0
        for bits in PRECISIONS:
            with ctx.workprec(bits):
                squared = size(self.M.trace())
                reach = squared * length(x) ** 2 + self.residual(x - x) ** 2
                M, v, shift = balls(self.M), balls(right), self.residual(x) ** 2 * squared / reach
                M, v = (M, v) if isinstance(M, type(v)) else (acb_mat(M), acb_mat(v))
                for j in range(self.M.n):
                    M[j, j] += shift
                pairs = zip(map(acb, balls(left).entries()), M.solve(v, nonstop=True).entries())
                error = (abs(sum((a.conjugate() * b for a, b in pairs), acb(0))) / reach).sqrt()
                if error.rel_accuracy_bits() > 20:
                    return float(error)
        raise InputError("the entries differ too much in size for the backward error to be found")

    @property
    def _gram(self) -> Gram:
        assert self.gram
        return self.gram


def balls(M: Mat) -> Any:
    """A real matrix of balls, or a complex one."""
    if isinstance(M, RationalMat):
        return arb_mat(M.num) / M.den
    entries: list[Any] = list(map(as_ball, M.entries()))
    return (acb_mat if any(isinstance(x, acb) for x in entries) else arb_mat)(*M.shape, entries)
