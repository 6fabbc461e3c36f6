"""`audit`: how many digits of a floating-point solution are right, and why no more."""

import math
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import sympy as sp
from flint import arb, ctx

from exactproj.algebra import statistics
from exactproj.algebra.gram import DOT, Gram
from exactproj.algebra.least_squares import Minimiser, minimise, sum_of_squares
from exactproj.errors import InputError, counted, located
from exactproj.exact import build
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.zero_test import as_ball
from exactproj.isolation import isolated
from exactproj.problems import options
from exactproj.problems.given import Given
from exactproj.problems.minimising import minimum
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.gate import Referee
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.literals import plain_number
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.teaching import wording

ALL = 17.0  # the digits of an entry that is exactly right
EPSILON = 2.0**-53


@dataclass(frozen=True)
class Audit:
    digits: list[float]  # −log₁₀ of each entry's relative error, from 0 to 17
    x_hat: sp.Matrix  # exact, for the binary values of A and b
    condition_number: sp.Expr  # σ₁/σₙ of A; ∞ if its rank is not full
    cause: str
    lines: tuple[str, ...]  # each entry: as given, exact, and its digits

    def __str__(self) -> str:
        condition = "infinite" if self.condition_number is sp.oo else f"{self.condition_number:.3g}"
        return "\n".join([*self.lines, f"The condition number of A is {condition}.", self.cause])


class SolverReader(Reader):
    """Reads as a floating-point program does: a decimal in text is the double nearest to it."""

    def __init__(self, **reading: Unpack[FileKeywords]) -> None:
        super().__init__("binary", **reading)

    def scalar(self, value: Any) -> Any:
        if isinstance(value, str) and "/" not in value and plain_number(value) is not None:
            value = float(value)
        number = super().scalar(value)
        if self.field.parameters:
            raise InputError(f"{self.field.parameters[0]} is not a number")
        return number

    def computed(self, value: MatrixLike, name: str) -> list[list[Scalar | None]]:
        """The entries, with None for nan and inf, which a failing solver returns."""
        with located(name):
            return [[None if _is_lost(x) else self.scalar(x) for x in row] for row in self.cells(value).rows]


@isolated
def audit(A: MatrixLike, b: MatrixLike, x: MatrixLike, **reading: Unpack[FileKeywords]) -> Audit:
    """The correct digits in each entry of x, as a least-squares solution of Ax = b.

    >>> [round(d) for d in audit([[1, 1], [1, 2], [1, 3]], [2, 2, 4], [0.66667, 1.0]).digits]
    [5, 17]
    """
    require_same_index([("A", A), ("b", b)])
    given = Given(reader := SolverReader(**reading))
    M, v = options.read_matrix(given, A, flat="column"), reader.vector(b, "b")
    computed = [entry for row in reader.computed(x, "x") for entry in row]
    M = options.matched(given, M, v, A)
    if len(computed) != M.n:
        raise InputError(f"A has {counted(M.n, 'column')} but x has {counted(len(computed), 'entry', 'entries')}")
    found = minimise(gram := DOT.gram(M, v))
    Referee(minimum(Problem("solve", reader.field, M, v), InnerProducts(gram.G, gram.c, gram.s), found)).confirm()
    exact = found.x.entries()
    largest = max(map(magnitude, exact), key=arb.mid)
    digits = [correct_digits(got, want, magnitude(want) if want else largest) for got, want in zip(computed, exact)]
    spread = _spread(gram.G, statistics.covariance(found)) if found.factors.rank else arb(1)
    condition = sp.Float(spread.mid().str(15, radius=False), 12) if found.factors.rank == min(M.shape) else sp.oo
    lines = tuple(map(report_line, (f"x[{k}]" for k in range(M.n)), computed, exact, digits))
    return Audit(
        digits,
        found.x.to_sympy(),
        condition,
        _cause(gram, found, computed, min(digits), float(spread), max(M.shape)),
        lines,
    )


def magnitude(x: Scalar) -> arb:
    with ctx.workprec(512):
        return abs(as_ball(x))


def correct_digits(got: Scalar | None, exact: Scalar, scale: arb) -> float:
    if got is None or not got - exact:
        return 0.0 if got is None else ALL
    error = magnitude(got - exact) / (1 if scale.is_zero() else scale)
    return min(max(0.0, -float(error.log()) / math.log(10)), ALL)


def report_line(label: str, got: Scalar | None, exact: Scalar, digits: float) -> str:
    shown = "not finite" if got is None else wording.decimal(got, 17)
    fraction = wording.number(exact)
    fraction = "" if fraction.startswith("about") or "/" not in fraction else f" ({fraction})"
    score = math.floor(10 * digits) / 10
    return f"{label} = {shown}, exact {wording.decimal(exact, 20)}{fraction}: {score} correct digits"


def _is_lost(x: Any) -> bool:
    return str(x).strip().lstrip("+-").lower() in ("nan", "inf") if not isinstance(x, int) else False


def _largest_eigenvalue(H: Mat) -> arb:
    """Well conditioned, so floats find it to nearly every digit."""
    scale = max(map(magnitude, H.diagonal().entries()), key=arb.mid)
    with ctx.workprec(128):
        entries = [complex(as_ball(x) / scale) for x in H.entries()]
    return scale * float(np.linalg.eigvalsh(np.reshape(entries, H.shape))[-1])


def _spread(G: Mat, inverse: Mat) -> arb:
    """σ₁/σᵣ. The smallest eigenvalue comes from the exact inverse, where floats would lose it."""
    return (_largest_eigenvalue(G) * _largest_eigenvalue(inverse)).sqrt()


def _cause(gram: Gram, found: Minimiser, computed: list[Scalar | None], digits: float, spread: float, size: int) -> str:
    if any(entry is None for entry in computed):
        return "The solver returned nan or inf: it overflowed, or divided by a pivot that had rounded to zero."
    if digits >= 13:
        return "The solution is about as accurate as double precision allows."
    gap, x = build.vector([entry for entry in computed if entry is not None]) - found.x, found.x

    def length(square: Mat) -> arb:
        return magnitude(square[0, 0]).sqrt()

    error = float(length(gap.H @ gap) / length(x.H @ x)) if not x.is_zero() else 1.0
    if found.factors.free and not length(gap.H @ gram.G @ gap) > 1e-10 * length(x.H @ gram.G @ x):
        return (
            "The columns are dependent, so many solutions fit equally well. This is one of them, but not the shortest."
        )
    if spread * EPSILON * size > 0.5:
        return (
            "A is so ill-conditioned that in floating point its columns look dependent, so the solver probably "
            "dropped a direction as noise. Centre and scale the columns."
        )
    if error < 1e-13:
        return (
            "The error is at rounding level beside the largest entry, which leaves fewer digits in the small entries."
        )
    residual = (
        length(sum_of_squares(gram, x)) / (_largest_eigenvalue(gram.G).sqrt() * length(x.H @ x))
        if not x.is_zero()
        else 0
    )
    if error <= 100 * EPSILON * spread * (1 + spread * float(residual)):
        return f"Conditioning explains this: even a stable solver can lose {math.log10(spread):.0f} digits or more."
    if error <= 100 * EPSILON * spread**2:
        return (
            "The error is more than a stable solver makes, and fits the square of the condition number: the solver "
            "probably formed AᵀA. Use QR or the SVD."
        )
    if error <= 1e-4 * spread:
        return "Conditioning does not explain this. Look for single precision, rounded output or an early stop."
    return "Rounding does not explain this: x seems to solve a different problem."
