"""`audit`: whether a floating-point solution is as good as its precision allows, and how many digits are right."""

import math
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import sympy as sp
from flint import arb, ctx

from exactproj.algebra.gram import Gram, InnerProduct
from exactproj.algebra.least_squares import with_ridge
from exactproj.errors import InputError, counted, located
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.field import Scalar
from exactproj.isolation import isolated
from exactproj.numerics import digits, precisions
from exactproj.numerics.backward import Exact
from exactproj.numerics.causes import Floating
from exactproj.numerics.reading import SolverReader, as_array
from exactproj.numerics.spectra import Spectrum
from exactproj.numerics.verdicts import Standard, judged
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.solving import solution
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import Facts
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
    condition_number: sp.Expr  # σ₁/σₙ, with any weights and ridge; ∞ if the rank is not full
    cause: str
    lines: tuple[str, ...]  # each entry: as given, exact, and its digits

    def __str__(self) -> str:
        worst = sorted(sorted(range(len(self.lines)), key=self.digits.__getitem__)[:LISTED])
        more = (
            [f"The other {len(self.lines) - LISTED:,} entries have at least as many digits."]
            if len(self.lines) > LISTED
            else []
        )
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
    M = spaces.read_matrix(given, A, flat="column")
    v = reader.matrix(b, "b", flat="column")
    v = v.T if v.m == 1 != M.m else v
    problem = options.weighted(given, Problem("solve", reader.field, spaces.matched(given, M, v, A), v), weights)
    problem = replace(problem, ridge=options.read_ridge(given, ridge))
    return _audited(given, problem, _shaped(reader.computed(x, "x"), problem), standard)


def _audited(given: Given, problem: Problem, computed: list[Scalar | None], standard: Standard) -> Audit:
    A, b, W = problem.A, problem.b, problem.W
    assert A and b
    result = solution(given, problem)
    x_hat, problems = result.confirmed("x_hat"), _by_side(result.facts)
    weights = None if W is None else as_array(W.weights)[:, 0] if isinstance(W, DiagonalMat) else as_array(W)
    floating, right = (
        Floating(as_array(A), np.zeros(A.m), weights, as_array(problem.ridge)[0, 0] if problem.ridge else 0),
        as_array(b),
    )
    if not (np.isfinite(floating.A).all() and np.isfinite(right).all()):
        raise InputError("an entry of A or b is too large for floating point")
    spectrum = Spectrum(plain := floating.plain()[0], problems[0].M, A.n if problem.ridge else result.rank)
    sides, exact, scales = [], x_hat.entries(), []
    with ctx.workprec(128):
        columns = [arb(math.hypot(*column)) for column in abs(plain.T).tolist()]
        for k, own in enumerate(problems):
            sides.append(
                judged(own, x_hat.column(k), computed[k :: b.n], replace(floating, b=right[:, k]), spectrum, standard)
            )
            scales.append(digits.scales(exact[k :: b.n], columns, own.residual(build.zeros(A.n, 1))))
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
        x_hat.to_sympy(),
        sp.Float(spectrum.spread.mid().str(15, radius=False), 10) if is_full else sp.oo,
        worst.cause,
        tuple(map(digits.report_line, labels, computed, exact, scores)),
    )


def _by_side(facts: Facts) -> list[Exact]:
    A, b, problem = facts["A"], facts["b"], facts.problem
    if not facts.has(InnerProducts) and not problem.W:
        H = A @ A.H
        return [Exact(H, rows=(A, column)) for column in b.columns()]
    gram = Gram(*map(facts.__getitem__, "Gcs")) if facts.has(InnerProducts) else InnerProduct(problem.W).gram(A, b)
    assert gram.s
    G = with_ridge(gram.G, problem.ridge)
    return [Exact(G, Gram(G, gram.c.column(k), gram.s.take([k], [k]))) for k in range(b.n)]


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
