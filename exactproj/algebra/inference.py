"""p-values and confidence intervals. They assume independent normal errors, and are decimals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import arb, ctx, fmpq

from exactproj.algebra.distributions import BITS, NEGLIGIBLE, f_tail, t_critical
from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball


@dataclass(frozen=True)
class Estimate:
    """A figure that does not exist is None. A p-value of 0 stands for one that is negligible."""

    p: arb | None
    lower: arb | None
    upper: arb | None


@dataclass(frozen=True)
class Inference:
    level: fmpq
    rows: list[Estimate]
    p_of_f: arb | None


def p_value(f: Any, degrees: int, freedom: int | None) -> arb:
    """Of an F ratio. A known variance has no degrees of freedom, and then the ratio is a χ² over its own."""
    with ctx.workprec(BITS):
        half = (real_ball(f) * degrees / 2).mid().max(0)
        p = (
            half.gamma_upper(fmpq(degrees, 2), regularized=1)
            if freedom is None
            else f_tail(real_ball(f), degrees, freedom)
        )
    if p.contains(0) and not p < arb(10) ** -NEGLIGIBLE:
        raise InputError("a p-value cannot be found with certainty")
    return arb(0) if p < arb(10) ** -NEGLIGIBLE else p


def freedom_of(values: Mapping[str, Mat]) -> int | None:
    return None if "known_variance" in values else int(values["freedom"][0, 0])


def critical(level: fmpq, freedom: int | None) -> arb:
    """By how many standard errors an interval reaches to each side."""
    with ctx.workprec(300):
        return arb(level).erfinv() * arb(2).sqrt() if freedom is None else t_critical(level, freedom)


def infer(values: Mapping[str, Mat], level: fmpq) -> Inference:
    """From the values of a fit's statistics."""
    freedom, rows = freedom_of(values), []
    reach = critical(level, freedom) if any(key.startswith("se_") for key in values) else arb(0)
    with ctx.workprec(BITS):
        for j, x in enumerate(map(real_ball, values["x_hat"].entries()), 1):
            if error := values.get(f"se_{j}"):
                p = p_value(real_ball(t[0, 0]) ** 2, 1, freedom) if (t := values.get(f"t_{j}")) else None
                rows.append(Estimate(p, x - reach * real_ball(error[0, 0]), x + reach * real_ball(error[0, 0])))
            else:
                rows.append(Estimate(None, None, None))
    degrees = int(values["explained"][0, 0]), freedom
    return Inference(level, rows, p_value(f[0, 0], *degrees) if (f := values.get("f_statistic")) else None)


def p_of_step(values: Mapping[str, Mat], k: int) -> arb | None:
    """In an analysis of variance."""
    degrees = int(values[f"degrees_{k}"][0, 0]), freedom_of(values)
    return p_value(ratio[0, 0], *degrees) if (ratio := values.get(f"ratio_{k}")) else None


def interval(values: Mapping[str, Mat], row: Mat, reach: arb, spread: Any) -> tuple[arb, arb] | None:
    """For the fitted value at a row of the design. `spread` is 1/weight of a new reading, or 0 for the mean.
    None if the data does not determine that value."""
    if (variance := variance_at(values, row, spread)) is None:
        return None
    centre, half = real_ball((row @ values["x_hat"])[0, 0]), reach * variance.nonnegative_part().sqrt()
    return centre - half, centre + half


def variance_at(values: Mapping[str, Mat], row: Mat, spread: Any) -> arb | None:
    scale, N = values.get("known_variance") or values.get("variance"), values.get("null_basis")
    if not scale or "ridge" in values or N and N.n and not (row @ N).is_zero():
        return None
    return real_ball(scale[0, 0]) * (real_ball((row @ values["covariance"] @ row.H)[0, 0]) + spread)
