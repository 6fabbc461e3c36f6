"""The singular values of a problem: how far its answer may move, and what a solver may cut off."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx

from exactproj.algebra.operators import pseudoinverse_of
from exactproj.exact.matrix import Mat
from exactproj.numerics.backward import PRECISIONS, Exact, balls, length, size

WELL_CONDITIONED = 1e5  # up to here, singular values in floating point give the condition number to ten digits
MARGIN = 10  # a solver's own estimate of a singular value may be off by this factor, when it applies its cut-off


@dataclass(frozen=True)
class Spectrum:
    """The singular values of the problem. Floats do for all but the smallest, which has the exact Gram matrix."""

    A: np.ndarray  # with its weights applied, and the rows of any ridge under it
    G: Mat  # of its columns, or of its rows
    rank: int  # exact

    @cached_property
    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """σ/σ₁, and Vᴴ."""
        _, values, rows = np.linalg.svd(self.A / (abs(self.A).max() or 1), full_matrices=False)
        return values / (values[0] or 1), rows

    @cached_property
    def spread(self) -> arb:
        """σ₁/σᵣ, for the exact rank r."""
        values = self.factors[0]
        if not self.rank or values[self.rank - 1] * WELL_CONDITIONED > 1:
            return arb(1 / values[self.rank - 1] if self.rank else 1)
        for bits in PRECISIONS if self.rank == self.G.n else ():
            with ctx.workprec(bits):
                inverse = balls(self.G).inv(nonstop=True)
                if all(inverse[j, j].rel_accuracy_bits() > 60 for j in range(self.G.n)):
                    return (_largest_eigenvalue(balls(self.G)) * _largest_eigenvalue(inverse)).sqrt()
        return (_largest_eigenvalue(balls(self.G)) * _largest_eigenvalue(balls(pseudoinverse_of(self.G)))).sqrt()

    def tail(self, kept: int) -> float:
        """The relative change of A that dropping the later singular values makes."""
        values = self.factors[0]
        return float(np.linalg.norm(values[kept:]) / np.linalg.norm(values)) if values.any() else 0

    def ranks_shown_by(self, x: np.ndarray, lowest: float, highest: float, tolerance: float) -> list[int]:
        """The lower ranks at which a cut-off between these two may have stopped, and x shows that it did."""
        values = self.factors[0]
        ranks = range(int((values > highest).sum()), min(int((values >= lowest).sum()) + 1, len(values)))
        return [kept for kept in ranks if self._lies_in(x, kept, tolerance + self.tail(kept), most=0.5)]

    def truncated(self, kept: int) -> Iterator[np.ndarray]:
        """A at that rank: by its SVD, and by QR with column pivoting."""
        rows = self.factors[1][:kept]
        yield self.A @ rows.conj().T @ rows
        rest, chosen = self.A / abs(self.A).max(), []
        for _ in range(kept):
            chosen.append(int(np.linalg.norm(rest, axis=0).argmax()))
            q = rest[:, chosen[-1]] / np.linalg.norm(rest[:, chosen[-1]])
            rest = rest - np.outer(q, q.conj() @ rest)
        Q = np.linalg.qr(self.A[:, chosen])[0]
        yield Q @ (Q.conj().T @ self.A)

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

    def allowed_error(self, problem: Exact, x_hat: Mat, backward: float) -> float:
        """Wedin's bound on the relative error of x, to first order. A large residual brings in the square of κ."""
        if x_hat.is_zero():
            return float("inf")
        largest = size(self.G.trace()).sqrt() / float(np.linalg.norm(self.factors[0]))
        residual = problem.residual(x_hat) / (largest * length(x_hat))
        return float(backward * self.spread * (2 + (self.spread + 1) * residual))


def _largest_eigenvalue(H: Any) -> arb:
    """It is well conditioned, so floats find it to nearly every digit."""
    scale = max((abs(H[j, j]) for j in range(H.nrows())), key=arb.mid)
    entries = np.array([complex(x) for x in (H / scale).entries()]).reshape(H.nrows(), -1)
    return scale * float(np.linalg.eigvalsh(entries)[-1])
