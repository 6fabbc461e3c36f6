"""What follows from the confirmed statistics of a fit: intervals, tests, influence and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import sympy as sp
from flint import arb, fmpq

from exactproj.algebra import inference
from exactproj.algebra.statistics import Measure, vanishes
from exactproj.errors import InputError, VerificationError, located, quoted
from exactproj.exact import build
from exactproj.exact.enclosed import decimal_expr
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.exact.tidy import to_expr
from exactproj.proof.definitions.fits import has_errors
from exactproj.proof.facts import Facts
from exactproj.reading.entries import NumberLike
from exactproj.reading.reader import Reader

type Kind = Literal["confidence", "prediction"]


class Variation(NamedTuple):
    """A row of an analysis of variance. What does not exist is nan."""

    term: str
    df: int
    sum_of_squares: sp.Expr
    f: sp.Expr
    p: sp.Expr


def as_expr(x: Any) -> sp.Expr:
    if x is None or isinstance(x, sp.Basic):
        return sp.nan if x is None else x
    return decimal_expr(x) if isinstance(x, arb) else to_expr(x)


def read_level(level: NumberLike) -> fmpq:
    with located("level"):
        value = Reader().scalar(level)
        if not isinstance(value, fmpq) or not fmpq(1, 100) <= value <= fmpq(999_999, 10**6):
            raise InputError("expected a probability from 0.01 to 0.999999")
    return value


def variations(facts: Facts, names: Sequence[str]) -> list[Variation]:
    def value(key: str) -> sp.Expr:
        return as_expr(facts[key][0, 0] if key in facts.values else None)

    def p(k: int) -> sp.Expr:
        return as_expr(inference.p_of_step(facts.values, k) if facts.numbers.is_real_and_constant else None)

    rows = [
        Variation(name, int(value(f"degrees_{k}")), value(f"gain_{k}"), value(f"ratio_{k}"), p(k))
        for k, name in enumerate(names, 1)
    ]
    return [*rows, Variation("residuals", int(value("freedom")), value("sse"), sp.nan, sp.nan)]


def intervals(facts: Facts, rows: Sequence[Mat], kind: Kind, level: fmpq, weight: Any) -> list[Any]:
    """A pair of balls for each row of the design, or None where there is no interval."""
    if kind not in ("confidence", "prediction"):
        raise InputError(f"the kind is confidence or prediction, not {quoted(kind)}")
    if not has_errors(facts):
        return [None] * len(rows)
    spreads = _spreads(weight, len(rows)) if kind == "prediction" else [fmpq(0)] * len(rows)
    reach = inference.critical(level, inference.freedom_of(facts.values))
    return [inference.interval(facts.values, row, reach, spread) for row, spread in zip(rows, spreads)]


def calibrated(facts: Facts, readings: Mat, weight: NumberLike) -> tuple[sp.Expr, sp.Expr]:
    """The classical estimate, with its standard error to first order."""
    problem, beta = facts.problem, facts["x_hat"].entries()
    if len(problem.variables) != 1 or problem.basis not in ((1, *problem.variables), problem.variables):
        raise InputError("it needs a straight line")
    if not problem.response.is_Symbol or not all(isinstance(y, fmpq) for y in readings.entries()):
        raise InputError("it needs an untransformed response, and readings that are decimals or fractions")
    if vanishes(beta[-1]) or facts["rank"][0, 0] < len(beta):
        raise InputError("the line has no slope, so a reading does not determine x")
    x = (sum(readings.entries()) / readings.m - sum(beta[:-1])) / beta[-1]
    row = build.vector([1, x][-len(beta) :]).T
    variance = (
        inference.variance_at(facts.values, row, _spreads(weight, 1)[0] / readings.m) if has_errors(facts) else None
    )
    error = None if variance is None else (variance.nonnegative_part() / real_ball(beta[-1]) ** 2).sqrt()
    return as_expr(x), as_expr(error)


def _spreads(weight: Any, count: int) -> list[fmpq]:
    """The variance of each new reading, beside that of a point of weight 1."""
    if weight is None:
        raise InputError(
            "a new reading needs its weight, which for an uncertainty σ is 1/σ²: give weight= (--new-weight)"
        )
    weights = Reader().vector(weight, "weight").entries()
    if len(weights) not in (1, count) or not all(isinstance(w, fmpq) and w > 0 for w in weights):
        raise InputError("weight: expected a positive number, or one for each point")
    return [1 / w for w in weights] * (count // len(weights))


@dataclass(frozen=True)
class Influence:
    """For each row. None stands for a value that does not exist, as where the leverage is 1."""

    leverage: list[Measure]
    residuals: list[Measure]
    weights: list[Measure]
    variance: Measure

    @staticmethod
    def of(facts: Facts, A: Mat, e: Mat, W: Mat | None, variance: Measure) -> Influence:
        """hᵢ = wᵢaᵢKaᵢᵀ for the rows aᵢ of A, which never forms P. They must add up to its trace, the rank."""
        weights, n = W.diagonal().entries() if W else [1] * A.m, A.n
        left, right = (A @ facts["covariance"]).entries(), A.entries()
        leverage = [
            w * sum(a * b for a, b in zip(left[i * n : (i + 1) * n], right[i * n : (i + 1) * n]))
            for i, w in enumerate(weights)
        ]
        if not vanishes(sum(leverage) - facts["rank"][0, 0]):
            raise VerificationError("the leverages do not add up to the rank: has the file changed?")
        return Influence(leverage, e.entries(), weights, variance)

    def studentized(self) -> list[arb | None]:
        squares = zip(self._squares(), self.residuals)
        return [
            None if r is None else real_ball(r).nonnegative_part().sqrt() * (-1 if real_ball(e) < 0 else 1)
            for r, e in squares
        ]

    def cooks(self, rank: int) -> list[Measure | None]:
        return [None if r is None else r * h / (rank * (1 - h)) for r, h in zip(self._squares(), self.leverage)]

    def _squares(self) -> list[Measure | None]:
        rows = zip(self.leverage, self.residuals, self.weights)
        return [
            None if vanishes(1 - h) or vanishes(self.variance) else w * e * e / (self.variance * (1 - h))
            for h, e, w in rows
        ]
