"""`compare`: the F test of a fit against a larger one."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from exactproj.algebra.inference import p_value
from exactproj.algebra.statistics import vanishes
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.batches import Batch, Row
from exactproj.exact.enclosed import PRECISIONS
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.isolation import isolated
from exactproj.problems.fitting import gathering
from exactproj.problems.fitting.answer import Fit
from exactproj.problems.fitting.inferring import as_expr
from exactproj.problems.fitting.models import FitModel
from exactproj.proof.definitions.gram import Dimension
from exactproj.reading.datasets import Dataset
from exactproj.reading.reader import Reader
from exactproj.symbolic.sampling import Y


class Comparison(NamedTuple):
    df: int  # the dimensions that the larger model adds
    f: sp.Expr
    p: sp.Expr


@isolated
def compare(small: Fit, large: Fit) -> Comparison:
    """The F test of two fits to the same rows, where the larger model can fit whatever the smaller can."""
    if not all(isinstance(fit, Fit) and fit.has_f_test for fit in (small, large)):
        raise InputError("compare: expected two fits to real numbers, without a ridge or parameters")
    if small.modelled.data.has_sigma != large.modelled.data.has_sigma:
        raise InputError("compare: only one of the fits has known uncertainties")
    if small.rows_used != large.rows_used:
        raise InputError(
            f"compare: one fit has {small.rows_used:,} rows and the other {large.rows_used:,}: leave out the "
            "same rows from both"
        )
    with max(small.facts, large.facts, key=lambda facts: facts.in_balls).precision():
        _require_nested(small, large)
        df, freedom = large.rank - small.rank, large.rows_used - large.rank
        more, less = (fit.confirmed("sse")[0, 0] for fit in (small, large))
        if not (small.is_exact and large.is_exact and isinstance(more, fmpq) and isinstance(less, fmpq)):
            more, less = real_ball(more), real_ball(less)
        if known := large.facts.problem.known_variance:
            f = (more - less) / (df * known[0, 0]) if df else None
            return Comparison(df, as_expr(f), as_expr(None if f is None else p_value(f, df, None)))
        if not df or not freedom or vanishes(less) and vanishes(more):
            return Comparison(df, sp.nan, sp.nan)
        if vanishes(less):
            return Comparison(df, sp.oo, sp.S.Zero)
        f = (more - less) * freedom / (df * less)
        return Comparison(df, as_expr(f), as_expr(p_value(f, df, freedom)))


def _require_nested(small: Fit, large: Fit) -> None:
    """It is decided on the rows themselves, so a line is inside a factor of the same column."""
    (inner, few, own), (outer, many, _) = small.modelled, large.modelled
    moved = {old: sp.Dummy() for old in (*inner.variables, Y)}
    basis = (*outer.basis, *(u.xreplace(moved) for u in (*inner.basis, inner.response)))
    both = FitModel((*moved.values(), *outer.variables), basis, outer.response, (), ())
    data = Dataset(partial(_side_by_side, few, many), len(both.variables), many.weighted)
    is_exact = small.is_exact and large.is_exact
    gram = (is_exact and gathering.exactly(Reader(), both, data) or gathering.in_balls(both, data, PRECISIONS[1])).gram
    n, k = len(outer.basis), len(basis) - 1
    others, responses = range(n, k + 1), [k, k + 1]
    gap = build.vector([1, -1])
    mine = own.gram.take(*[range(len(others))] * 2)
    if not _is_zero(gap.T @ gram.take(responses, responses) @ gap) or not _is_zero(
        _in_balls(gram.take(others, others)) - _in_balls(mine)
    ):
        raise InputError("compare: the two fits do not have the same response and weights on the same rows")
    kept = range(n) if not large.is_exact else large.facts.found(Dimension).pivots
    cross = gram.take(kept, range(n, k))
    if not _is_zero(gram.take(range(n, k), range(n, k)) - cross.H @ gram.take(kept, kept).solve(cross)):
        raise InputError("compare: the first model is not contained in the second")


def _side_by_side(left: Dataset, right: Dataset) -> Iterator[Batch]:
    """Each row of the left without its weight, and then that of the right."""
    width, pairs = (
        left.predictors + 1,
        zip_longest(*(filter(len, data.batches()) for data in (left, right)), fillvalue=Batch()),
    )
    waiting: tuple[list[Row], list[Row]] = [], []
    for a, b in pairs:
        if a.columns and b.columns and len(a) == len(b) and not any(waiting):
            yield Batch([*a.columns[:width], *b.columns])
            continue
        first, second = waiting[0] + a.rows(), waiting[1] + b.rows()
        yield Batch(listed=[(*u[:width], *v) for u, v in zip(first, second)])
        waiting = first[len(second) :], second[len(first) :]


def _in_balls(M: Mat) -> Mat:
    return build.matrix(*M.shape, list(map(real_ball, M.entries())))


def _is_zero(M: Mat) -> bool:
    return all(map(vanishes, M.entries()))
