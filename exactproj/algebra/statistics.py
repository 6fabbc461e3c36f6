"""The statistics of a fit, from its Gram matrix. One that does not exist is left out."""

from typing import Any

from flint import arb

from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser
from exactproj.algebra.operators import pseudoinverse
from exactproj.algebra.rank import RankFactors
from exactproj.exact import build
from exactproj.exact.enclosed import BallMat, is_sharp
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.exact.roots import root_of_entry
from exactproj.exact.signs import conjugate

type Measure = Any  # in one fit these are all exact or all balls, which a union cannot say


def goodness(
    field: Field,
    gram: Gram,
    sse: Measure,
    rows: int,
    rank: int,
    sums: tuple[Measure, Measure] | None,
    penalised: bool,
    known: Measure = None,
) -> dict[str, Measure]:
    """`sums` is (Σw, Σwy) if there is an intercept. A penalised fit has no classical variance.
    A `known` variance takes the place of the estimate in F."""
    centred, total = sums is not None, total_squares(gram, sums)
    freedom, explained = rows - rank, rank - centred
    found = {"total": total, "freedom": freedom, "explained": explained}
    if not vanishes(total):
        found["r_squared"] = 1 - sse / total
    if freedom and not penalised:
        variance = found["variance"] = sse / freedom
        found["residual_sd"] = root_of_entry(field, variance)
        if not vanishes(total):
            found["adjusted_r_squared"] = 1 - variance * (rows - centred) / total
        if explained and (known or not vanishes(sse)):
            found["f_statistic"] = (total - sse) / explained / (known or variance)
    return found


def total_squares(gram: Gram, sums: tuple[Measure, Measure] | None) -> Measure:
    """Σw(y − ȳ)², from (Σw, Σwy); without them, Σwy²."""
    assert gram.s is not None
    return gram.s[0, 0] - (conjugate(sums[1]) * sums[1] / sums[0] if sums else 0)


def spanned_constant(G: Mat, column_sums: Mat, weight_sum: Measure) -> Mat | None:
    """The coefficients of the combination of the columns that is 1 on every row, if there is one."""
    if not isinstance(G, BallMat):
        ones = RankFactors(G).particular_solution(column_sums)
        return None if weight_sum - (ones.H @ column_sums)[0, 0] else ones
    ones = build.vector([entry.mid() for entry in G.solve(column_sums).entries()])
    gap = 1 - (ones.H @ (column_sums + column_sums - G @ ones))[0, 0] / weight_sum
    return ones if gap.contains(0) and is_sharp(gap) else None


def covariance(found: Minimiser) -> Mat:
    """G⁻¹, or G⁺ where predictors are dependent."""
    factors = found.factors
    return pseudoinverse(factors.M, factors.C, factors.R)[0] if factors.free else factors.M.inverse


def errors(field: Field, found: Minimiser, K: Mat, null_basis: Mat, variance: Measure) -> dict[str, Measure]:
    """se_j and t_j. A coefficient that a null vector can move is not determined, and has neither."""
    values = {}
    for j in range(K.n):
        if not null_basis.n or null_basis.take([j]).is_zero():
            error = values[f"se_{j + 1}"] = root_of_entry(field, variance * K[j, j])
            if not vanishes(variance):
                values[f"t_{j + 1}"] = found.x[j, 0] / error
    return values


def vanishes(x: Measure) -> bool:
    return bool(x.contains(0)) if isinstance(x, arb) else not x
