"""How little a problem must change for a computed x to solve it exactly, and how much its answer may then move.

Everything starts from exact inner products, so the cancellation in b − Ax costs nothing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, ctx

from exactproj.algebra import statistics
from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, sum_of_squares
from exactproj.errors import InputError
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.zero_test import as_ball

PRECISIONS = (192, 512, 2048, 16384)  # bits, until a ball has a few digits
WELL_CONDITIONED = 1e5  # up to here, singular values in floating point give the condition number to ten digits
MARGIN = 10  # a solver's own estimate of a singular value may be off by this factor, when it applies its cut-off


def size(x: Scalar) -> arb:
    return abs(as_ball(x))


def length(v: Mat) -> arb:
    return sum((size(x) ** 2 for x in v.entries()), arb(0)).sqrt()


def backward_error(gram: Gram, x: Mat) -> float:
    """The least ‖[ΔA/‖A‖, Δb/‖b‖]‖ in the Frobenius norm for which x is a least-squares solution.

    This is the estimate of Karlson and Waldén, which is within a factor of √2 of it. `gram` has one right side.
    """
    assert gram.s is not None
    if (gradient := gram.c - gram.G @ x).is_zero():
        return 0.0
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            squared = size(gram.G.trace())
            reach = squared * length(x) ** 2 + size(gram.s[0, 0])
            shift = size(sum_of_squares(gram, x)[0, 0]) * squared / reach
            G, g = _balls(gram.G), _balls(gradient)
            if not isinstance(G, type(g)):
                G, g = acb_mat(G), acb_mat(g)
            for j in range(gram.G.n):
                G[j, j] += shift
            form = sum(a.conjugate() * b for a, b in zip(map(acb, g.entries()), G.solve(g, nonstop=True).entries()))
            error = (abs(form) / reach).sqrt()
            if error.rel_accuracy_bits() > 20:
                return float(error)
    raise InputError("the entries differ too much in size for the backward error to be found")


def _balls(M: Mat) -> Any:
    """A real matrix of balls, or a complex one."""
    if isinstance(M, RationalMat):
        return arb_mat(M.num) / M.den
    entries: list[Any] = list(map(as_ball, M.entries()))
    return (acb_mat if any(isinstance(x, acb) for x in entries) else arb_mat)(*M.shape, entries)


@dataclass(frozen=True)
class Spectrum:
    """The singular values of the problem. Floats do for all but the smallest, which has the exact Gram matrix."""

    A: np.ndarray  # with its weights applied, and the rows of any ridge under it
    G: Mat
    found: Minimiser

    @cached_property
    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """σ/σ₁, and Vᴴ."""
        _, values, rows = np.linalg.svd(self.A / (abs(self.A).max() or 1), full_matrices=False)
        return values / (values[0] or 1), rows

    @property
    def rank(self) -> int:
        return self.found.system.rank

    @cached_property
    def spread(self) -> arb:
        """σ₁/σᵣ, for the exact rank r."""
        values = self.factors[0]
        if not self.rank or values[self.rank - 1] * WELL_CONDITIONED > 1:
            return arb(1 / values[self.rank - 1] if self.rank else 1)
        for bits in PRECISIONS if self.rank == self.G.n else ():
            with ctx.workprec(bits):
                inverse = _balls(self.G).inv(nonstop=True)
                if all(inverse[j, j].rel_accuracy_bits() > 60 for j in range(self.G.n)):
                    return (_largest_eigenvalue(_balls(self.G)) * _largest_eigenvalue(inverse)).sqrt()
        return (
            _largest_eigenvalue(_balls(self.G)) * _largest_eigenvalue(_balls(statistics.covariance(self.found)))
        ).sqrt()

    def truncation(self, x: np.ndarray, cut_off: float, tolerance: float) -> float:
        """The backward error of dropping singular values under the cut-off, as far as x shows that they were
        dropped."""
        values = self.factors[0]
        for kept in range(int((values > cut_off).sum()), len(values)):
            tail = float(np.linalg.norm(values[kept:]) / np.linalg.norm(values)) if values.any() else 0
            if self._lies_in(x, kept, tolerance + tail, most=0.5):
                return 2 * tail
        return 0

    def is_shortest(self, x: np.ndarray, rcond: float, tolerance: float) -> bool:
        kept = min(self.rank, int((self.factors[0] > rcond / MARGIN).sum())) if rcond else self.rank
        return kept == len(x) or self._lies_in(x, kept, tolerance)

    def _lies_in(self, x: np.ndarray, kept: int, change: float, most: float = 1) -> bool:
        """Whether x is as near the span of the first singular vectors as so large a change of A can turn them."""
        values, rows = self.factors
        if not x.any() or not kept:
            return not x.any()
        x = x / abs(x).max()
        outside = np.linalg.norm(x - rows[:kept].conj().T @ (rows[:kept] @ x)) / np.linalg.norm(x)
        return bool(outside <= most + 1e-9 and outside * values[kept - 1] <= 2 * change * np.linalg.norm(values))

    def allowed_error(self, gram: Gram, x_hat: Mat, backward: float) -> float:
        """Wedin's bound on the relative error of x, to first order. A large residual brings in the square of κ."""
        if x_hat.is_zero():
            return float("inf")
        largest = size(gram.G.trace()).sqrt() / float(np.linalg.norm(self.factors[0]))
        residual = size(sum_of_squares(gram, x_hat)[0, 0]).sqrt() / (largest * length(x_hat))
        return float(backward * self.spread * (2 + (self.spread + 1) * residual))


def _largest_eigenvalue(H: Any) -> arb:
    """It is well conditioned, so floats find it to nearly every digit."""
    scale = max((abs(H[j, j]) for j in range(H.nrows())), key=arb.mid)
    entries = np.array([complex(x) for x in (H / scale).entries()]).reshape(H.nrows(), -1)
    return scale * float(np.linalg.eigvalsh(entries)[-1])
