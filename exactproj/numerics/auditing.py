"""`audit`: whether a floating-point solution is as good as its precision allows, and how many digits are right."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

import numpy as np
import sympy as sp
from flint import ctx

from exactproj.algebra.gram import Gram, InnerProduct
from exactproj.algebra.least_squares import minimise, with_ridge
from exactproj.errors import InputError, counted, located
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.numerics import causes, digits, precisions
from exactproj.numerics.backward import MARGIN, Spectrum, backward_error, length, size
from exactproj.numerics.causes import Floating
from exactproj.numerics.precisions import Precision
from exactproj.numerics.reading import SolverReader, as_array
from exactproj.problems import options
from exactproj.problems.given import Given
from exactproj.problems.minimising import minimum
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.gate import Referee
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import NumberLike
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike

LISTED = 20  # entries, past which a report has only the worst


@dataclass(frozen=True)
class Audit:
    is_stable: bool
    backward_error: float  # relative; of several right sides, that of the worst
    tolerance: float  # the backward error that a stable solver stays within
    forward_error: float  # ‖x − x̂‖/‖x̂‖
    allowed_error: float  # the forward error that a backward error of one rounding can cause
    precision: str
    digits: list[float]  # −log₁₀ of each entry's relative error, from 0 to 17, row by row
    x_hat: sp.Matrix  # exact, for the binary values of A and b
    condition_number: sp.Expr  # σ₁/σₙ of A; ∞ if its rank is not full
    cause: str
    lines: tuple[str, ...]  # each entry: as given, exact, and its digits

    def __str__(self) -> str:
        worst = sorted(sorted(range(len(self.lines)), key=self.digits.__getitem__)[:LISTED])
        more = [f"The other {len(self.lines) - LISTED:,} entries have more digits."] * (len(self.lines) > LISTED)
        condition = "infinite" if self.condition_number is sp.oo else f"{self.condition_number:.3g}"
        allowed = f"an error of {self.allowed_error:.2g}" if self.allowed_error < 1 else "every digit to be lost"
        return "\n".join(
            [
                *(self.lines[k] for k in worst),
                *more,
                f"The backward error is {self.backward_error:.2g}, where {self.precision} precision allows "
                f"{self.tolerance:.2g}.",
                f"The relative error is {self.forward_error:.2g}. The condition number is {condition}, and "
                f"allows {allowed}.",
                self.cause,
            ]
        )


class Standard(NamedTuple):
    """What a solver is held to."""

    precision: Precision
    rcond: float | None
    any_minimiser: bool


class Side(NamedTuple):
    """The judgement of the answer for one right side."""

    is_stable: bool
    backward: float
    tolerance: float
    forward: float
    allowed: float
    cause: str


@isolated
def audit(
    A: MatrixLike,
    b: MatrixLike,
    x: MatrixLike,
    *,
    weights: MatrixLike = None,
    ridge: NumberLike = None,
    rcond: NumberLike = None,
    any_minimiser: bool = False,
    precision: str | None = None,
    **reading: Unpack[FileKeywords],
) -> Audit:
    """Judges x as a least-squares solution of Ax = b, by its backward error in the precision that it has.

    `rcond` is the solver's cut-off for singular values, as a share of the largest. Where many x fit equally well,
    it must be the shortest, unless `any_minimiser` is set.

    >>> report = audit([[1, 1], [1, 2], [1, 3]], [2, 2, 4], [0.66667, 1.0])
    >>> report.is_stable, [round(d) for d in report.digits]
    (False, [5, 17])
    """
    require_same_index([("A", A), ("b", b), ("weights", weights)])
    standard = Standard(
        precisions.of(x) if precision is None else precisions.named(precision), _cut_off(rcond), any_minimiser
    )
    given = Given(reader := SolverReader(precisions.named(precision or "double"), **reading))
    M = options.read_matrix(given, A, flat="column")
    v = reader.matrix(b, "b", flat="column")
    v = v.T if v.m == 1 != M.m else v
    problem = options.weighted(given, Problem("solve", reader.field, options.matched(given, M, v, A), v), weights)
    problem = replace(problem, ridge=options.read_ridge(given, ridge))
    return _audited(problem, _shaped(reader.computed(x, "x"), problem), standard)


def _audited(problem: Problem, computed: list[Scalar | None], standard: Standard) -> Audit:
    A, b = problem.A, problem.b
    assert A and b
    gram = InnerProduct(problem.W).gram(A, b)
    found = minimise(gram, problem.ridge)
    Referee(minimum(problem, InnerProducts(gram.G, gram.c, gram.s), found)).confirm()
    assert gram.s
    G, W = with_ridge(gram.G, problem.ridge), problem.W
    weights = None if W is None else as_array(W.weights)[:, 0] if isinstance(W, DiagonalMat) else as_array(W)
    floating, right = (
        Floating(as_array(A), np.zeros(A.m), weights, as_array(problem.ridge)[0, 0] if problem.ridge else 0),
        as_array(b),
    )
    if not (np.isfinite(floating.A).all() and np.isfinite(right).all()):
        raise InputError("an entry of A or b is too large for floating point")
    spectrum = Spectrum(floating.plain()[0], G, replace(found, factors=found.system))
    sides, exact, scales = [], found.x.entries(), []
    with ctx.workprec(128):
        columns = [size(square).sqrt() for square in G.diagonal().entries()]
        for k in range(b.n):
            own = Gram(G, gram.c.column(k), gram.s.take([k], [k]))
            sides.append(
                _side(own, found.x.column(k), computed[k :: b.n], replace(floating, b=right[:, k]), spectrum, standard)
            )
            scales.append(digits.scales(exact[k :: b.n], columns, size(gram.s[k, k]).sqrt()))
    scores = list(map(digits.correct_digits, computed, exact, (scale for row in zip(*scales) for scale in row)))
    labels = (f"x[{j}, {k}]" if b.n > 1 else f"x[{j}]" for j in range(A.n) for k in range(b.n))
    worst = max(sides, key=lambda side: (not side.is_stable, side.backward / side.tolerance))
    is_full = spectrum.rank >= min(A.shape)
    return Audit(
        worst.is_stable,
        worst.backward,
        worst.tolerance,
        max(side.forward for side in sides),
        max(side.allowed for side in sides),
        standard.precision.name,
        scores,
        found.x.to_sympy(),
        sp.Float(spectrum.spread.mid().str(15, radius=False), 10) if is_full else sp.oo,
        worst.cause,
        tuple(map(digits.report_line, labels, computed, exact, scores)),
    )


def _side(
    gram: Gram, x_hat: Mat, computed: list[Any], floating: Floating, spectrum: Spectrum, standard: Standard
) -> Side:
    allowed = spectrum.allowed_error(gram, x_hat, standard.precision.unit)
    tolerance = standard.precision.tolerance(*floating.A.shape)
    if any(entry is None for entry in computed):
        return Side(
            False, math.inf, tolerance, math.inf, allowed, "The answer is unstable: the solver returned nan or inf."
        )
    x = build.vector(computed)
    backward, forward = backward_error(gram, x), float(length(x - x_hat) / (1 if x_hat.is_zero() else length(x_hat)))
    floats = as_array(x)[:, 0]
    # Where no cut-off is given, the solver may still have that of NumPy.
    cut_off = 4 * standard.precision.unit * max(floating.A.shape) if standard.rcond is None else MARGIN * standard.rcond
    tolerance += spectrum.truncation(floats, cut_off, tolerance)
    if backward > tolerance:
        evidence = causes.cause(floating, floats, as_array(x_hat)[:, 0], standard.precision, backward)
        return Side(False, backward, tolerance, forward, allowed, f"The answer is unstable. {evidence}".strip())
    if not (standard.any_minimiser or spectrum.is_shortest(floats, standard.rcond or 0, tolerance)):
        words = "Many x fit equally well. This is one of them, but not the shortest: if any will do, say any_minimiser."
        return Side(False, backward, tolerance, forward, allowed, words)
    words = "The answer is stable: it exactly solves a problem that differs from this one by rounding"
    words += " and the rank cut-off." if standard.rcond else "."
    if forward > 1e-3 and allowed > 1e-5 and not standard.rcond and spectrum.rank == x.m:
        words += " The digits are lost to the conditioning, so try centring and scaling the columns."
    return Side(True, backward, tolerance, forward, allowed, words)


def _shaped(rows: list[list[Scalar | None]], problem: Problem) -> list[Scalar | None]:
    assert problem.A and problem.b
    entries, n, k = [entry for row in rows for entry in row], problem.A.n, problem.b.n
    if k == 1 and len(entries) != n:
        raise InputError(f"A has {counted(n, 'column')} but x has {counted(len(entries), 'entry', 'entries')}")
    if len(entries) != n * k or min(n, k) > 1 and len(rows) != n:
        raise InputError(f"x must be {n} × {k}, with a column for each right side")
    return entries


def _cut_off(rcond: NumberLike) -> float | None:
    if rcond is None:
        return None
    with located("rcond"):
        value = as_array(build.scalar(SolverReader().scalar(rcond)))[0, 0]
        if np.iscomplexobj(value) or not 0 <= value < 1:
            raise InputError("expected a share of the largest singular value, from 0 to below 1")
    return float(value)
