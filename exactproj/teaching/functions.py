"""A claimed function, as its coefficients in the basis of its problem."""

import re
from collections.abc import Sequence
from typing import Any

import sympy as sp

from exactproj import limits
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.waves import as_sum
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.models import logarithm_base
from exactproj.proof.problem import Problem
from exactproj.reading.functions import read_functions
from exactproj.reading.reader import Reader
from exactproj.symbolic.convert import to_number
from exactproj.symbolic.sampling import Y

NAMED = re.compile(r"\s*(y|ŷ|[fgp](?:\(\w\))?|(?:ln|log[0-9]*)[ (]*y\)?)\s*[=≈]", re.IGNORECASE)
DECIMAL_POWER = re.compile(
    r"(?<![a-zA-Z])([xt])\s*(?:\^|\*\*)\s*(?:[({](-?[0-9]*\.[0-9]{3,})[)}]|(-?[0-9]*\.[0-9]{3,}))"
)


def coefficients(reader: Reader, problem: Problem, value: Any, *, is_list: bool) -> Mat | None:
    """A column for each function, or None if one is no combination of the basis."""
    variables = problem.variables or (problem.variable,)
    reader.names.symbols |= {variable.name: variable for variable in variables}
    functions = read_functions(reader, value, "the list") if is_list else [_function(reader, problem, value)]
    tables = [_parts(reader, u, variables) for u in (*problem.basis, *functions)]
    shapes = list(dict.fromkeys(shape for table in tables for shape in table))
    M = build.matrix(len(shapes), len(tables), [table.get(shape, 0) for shape in shapes for table in tables])
    basis, claimed = M.take(None, range(len(problem.basis))), M.take(None, range(len(problem.basis), M.n))
    found = RankFactors(basis).particular_solution(claimed)
    return found if (basis @ found).equals(claimed) else None


def _function(reader: Reader, problem: Problem, value: Any) -> sp.Expr:
    """Where a logarithm was fitted, "y = …" gives the curve itself, and any other text the fit of the logarithm."""
    named = NAMED.match(value) if isinstance(value, str) else None
    value = value[named.end() :] if named else value
    # As a fraction, a decimal exponent would be a root of a degree that no exact number may have.
    function = reader.expression(DECIMAL_POWER.sub(r" exp((\2\3) ln(\1))", value) if isinstance(value, str) else value)
    if named and named[1] in "yŷY" and problem.response is not None and logarithm_base(problem) is not None:
        return sp.expand_log(problem.response.xreplace({Y: function}), force=True)
    return function


def _parts(reader: Reader, function: sp.Expr, variables: Sequence[sp.Symbol]) -> dict[sp.Expr, Any]:
    """The function as a sum of different shapes, such as x² and cos 2x, each with its coefficient."""
    limits.require(
        sum(abs(p.exp) for p in function.atoms(sp.Pow) if p.base.is_Add and p.exp.is_Integer),
        limits.DEGREE,
        "its degree",
    )
    table: dict[sp.Expr, Any] = {}
    for term in sp.Add.make_args(sp.expand(as_sum(function))):
        scale, shape = term.as_independent(*variables, as_Add=False)
        table[shape] = table.get(shape, 0) + to_number(reader.field, scale)
    return table
