"""The terms of a formula as a basis. A factor enters by the indicators of its levels, coded as R codes them."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.problems.fitting.models import CONSTANT, FitModel, Step
from exactproj.reading.datasets import Dataset
from exactproj.reading.tables.naming import Quantity, column_symbol
from exactproj.symbolic.operations import substituted
from exactproj.symbolic.sampling import Y

type Named = tuple[str, sp.Expr]


def coded(
    terms: Sequence[tuple[Quantity, ...]], has_intercept: bool, data: Dataset, columns: list[int], response: sp.Expr
) -> FitModel:
    """`columns` has the column of the table for each source of the data."""
    variables = tuple(sp.Symbol(name + ("′" if name == Y.name else "") or "row") for name in data.names[:-1])
    if len(set(variables)) < len(variables):
        raise InputError("two of the predictors have the same name")
    waiting = iter(variables)
    own = {j: [next(waiting) for _ in source.levels or [0]] for j, source in zip(columns, data.sources)}
    levels = {j: source.levels for j, source in zip(columns, data.sources) if source.levels}

    def parts(quantity: Quantity, *, has_baseline: bool) -> list[Named]:
        if (j := quantity.columns[0]) not in levels:
            return [
                (quantity.label, substituted(quantity.expr, {column_symbol(k): own[k][0] for k in quantity.columns}))
            ]
        if len(levels[j]) == 1:
            raise InputError(
                f"{quoted(quantity.label)} has the one level {quoted(levels[j][0])} in the rows that are used"
            )
        return [(variable.name, variable) for variable in own[j][has_baseline:]]

    named: list[Named] = [(CONSTANT, sp.S.One)] if has_intercept else []
    steps, spanned = ([Step(CONSTANT, 1)] if has_intercept else []), ([frozenset[Quantity]()] if has_intercept else [])
    for term in terms:
        # A factor drops its first level where the rest of the term is in the model already, and so stands for it.
        groups = [parts(q, has_baseline=frozenset(term) - {q} in spanned) for q in term]
        limits.require(len(named) + prod(map(len, groups)), limits.BASIS, "the number of coefficients")
        named += _crossed(groups)
        steps.append(Step(":".join(quantity.label for quantity in term), len(named)))
        spanned += [frozenset(term), *(frozenset(term) - {q} for q in term if q.columns[0] in levels)]
    names, basis = zip(*named)
    return FitModel(variables, basis, response, names, tuple(steps), is_formula=True)


def _crossed(groups: list[list[Named]]) -> Iterator[Named]:
    """The first factor varies fastest."""
    for chosen in product(*groups[::-1]):
        names, functions = zip(*chosen[::-1])
        yield ":".join(names), sp.Mul(*functions)
