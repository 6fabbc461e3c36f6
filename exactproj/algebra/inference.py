"""p-values and confidence intervals. They assume independent normal errors, and are decimals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import arb, ctx, fmpq

from exactproj.algebra.distributions import BITS, NEGLIGIBLE, f_tail, t_critical
from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.exact.zero_test import real_ball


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


def infer(values: Mapping[str, Any], coefficients: Mat, level: fmpq) -> Inference:
    freedom, explained = int(values["freedom"]), int(values["explained"])

    def tail(key: str, power: int, degrees: int) -> arb | None:
        if key not in values:
            return None
        p = f_tail(real_ball(values[key]) ** power, degrees, freedom)
        if p.contains(0) and not p < arb(10) ** -NEGLIGIBLE:
            raise InputError("a p-value cannot be found with certainty")
        return arb(0) if p < arb(10) ** -NEGLIGIBLE else p

    critical, rows = t_critical(level, freedom) if "variance" in values else None, []
    with ctx.workprec(BITS):
        for j, x in enumerate(map(real_ball, coefficients.entries()), 1):
            if critical is not None and f"se_{j}" in values:
                reach = critical * real_ball(values[f"se_{j}"])
                rows.append(Estimate(tail(f"t_{j}", 2, 1), x - reach, x + reach))
            else:
                rows.append(Estimate(None, None, None))
        return Inference(level, rows, tail("f_statistic", 1, explained))
