"""Functions on an interval: read, held to what an inner product needs, and integrated."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from exactproj import limits
from exactproj.algebra.integrals import ADVICE, IntegralName, closed_forms
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.expressions import as_real_root, conjugated
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.given import Given
from exactproj.proof.facts import Facts
from exactproj.proof.problem import Problem
from exactproj.reading.entries import NumberLike
from exactproj.reading.functions import read_degree, read_functions, variable_of
from exactproj.reading.reader import MatrixLike
from exactproj.symbolic import conditions
from exactproj.symbolic.closed_forms import Domain, assurance, sample_values
from exactproj.symbolic.convert import to_number
from exactproj.symbolic.deadline import NoClosedForm, deadline
from exactproj.symbolic.intervals import Interval, scale_and_shape


def read(
    given: Given,
    kind: str,
    on: MatrixLike,
    weight: NumberLike,
    *,
    basis: Any,
    name: str = "basis",
    degree: Any = None,
    f: NumberLike = None,
) -> Problem:
    """`name` is that of the argument that held the basis. There is an f only where one is approximated."""
    reader = given.reader
    with located("f"):
        targets = [reader.expression(f)] if kind == "approximate" else []
    with located("weight"):
        density = reader.expression(1 if weight is None else weight)
    with located("on"):
        ends = _interval(given, on)
    family = (
        "powers" if basis is None else basis.lower() if isinstance(basis, str) and basis.lower() in FAMILIES else None
    )
    if family is None and degree is not None:
        raise InputError("give a degree or a list of functions as the basis, not both")
    functions = [] if family else read_functions(reader, basis, name)
    x = variable_of([*targets, density, *functions], reader)
    if sp.Tuple(*ends).has(x):
        raise InputError(f"on: {x} is the variable of the function, so it cannot be in the ends of the interval")
    if family:
        functions = FAMILIES[family](read_degree(1 if degree is None else degree), x, *ends)
    limits.require(len(functions), limits.FUNCTION_BASIS, f"{name}: the number of functions")
    targets, (density,), functions = (
        [_principal_roots(u, x) for u in group] for group in (targets, [density], functions)
    )
    given.conditions += conditions.domain(reader.field, [*targets, density, *functions, *ends], [x])
    target = {"f": targets[0]} if targets else {}
    named = {**target, **{f"{name}: {u}": u for u in functions}, "weight": density}
    _require_real(Domain(x, *ends, tuple(given.conditions)), named)
    with located("weight"), deadline(f"the sign of {density}"):
        _require_positive(given, density, Interval(x, *ends, reader.field.assumed))
    reader.names.met.pop(x.name, None)
    given.arguments |= {**target, "on": ends, name: functions, "weight": density}
    return Problem(
        kind, reader.field, f=target.get("f"), weight=density, variable=x, interval=ends, basis=tuple(functions)
    )


def products(given: Given, problem: Problem, rows: Sequence[sp.Expr], columns: Sequence[sp.Expr]) -> Mat:
    integrands = [conjugated(u) * v * problem.weight for u in rows for v in columns]
    values = {integrand: _integral(given, problem, integrand) for integrand in dict.fromkeys(integrands)}
    return build.matrix(len(rows), len(columns), [values[integrand] for integrand in integrands])


def _integral(given: Given, problem: Problem, integrand: sp.Expr) -> Scalar:
    """The first closed form that quadrature confirms, with its conditions added to those of the problem."""
    numbers, on = problem.numbers, Facts(problem).domain
    name = IntegralName(integrand, interval := Interval(*on[:3], numbers.assumed))
    for value, divisors in closed_forms(integrand, interval):
        with located(name), conditions.assuming(numbers, given.conditions):
            entry = to_number(numbers, value)
            nonzero = (conditions.nonzero(to_number(numbers, divisor)) for divisor in divisors)
            needed = conditions.merged([given.conditions, conditions.domain(numbers, [value]), *nonzero])
            is_confirmed = assurance(integrand, on._replace(conditions=tuple(needed)), to_expr(entry))
        if is_confirmed:
            given.conditions = needed
            return entry
    advice = f" for every value of the parameters: {ADVICE}" if numbers.parameters else ""
    raise NoClosedForm(f"{name} diverges or is out of reach: quadrature does not confirm SymPy's {value}{advice}")


def _interval(given: Given, on: MatrixLike) -> tuple[sp.Expr, sp.Expr]:
    entries = [entry for row in given.reader.cells(on).rows for entry in row]
    if len(entries) != 2:
        raise InputError("expected the two ends of an interval")
    infinite = {float("inf"): sp.oo, -float("inf"): -sp.oo}
    lower, upper = (given.reader.expression(infinite.get(e, e) if isinstance(e, float) else e) for e in entries)
    width = upper - lower
    needed: list[sp.Rel] | None = [] if sp.oo in sp.Add.make_args(width) else None
    if not width.has(sp.oo, -sp.oo, sp.nan):
        needed = conditions.positive(given.reader.scalar(width))
    if needed is None:
        raise InputError(f"the interval from {lower} to {upper} is empty: its ends must be real and ascend")
    given.conditions += needed
    return lower, upper


def _principal_roots(f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Where an odd root has a parameter under it, nothing says where its sign changes. It must not be negative."""
    roots = {part: root for part in f.atoms(sp.Piecewise) if (root := as_real_root(part)) and root.free_symbols != {x}}
    return f.xreplace(roots)


def _require_real(on: Domain, functions: dict[str, sp.Expr]) -> None:
    """A root or logarithm of a negative number would be conjugated wrongly."""
    for name, function in functions.items():
        with located(name):
            if not all(value.is_finite() for value in sample_values(function, on)):
                raise InputError(f"{function} is not defined and real on the whole interval")


def _require_positive(given: Given, weight: sp.Expr, on: Interval) -> None:
    scale, shape = scale_and_shape(weight, on.x)
    needed = conditions.positive(given.reader.scalar(scale))
    if needed is None or shape.has(sp.I) or not on.is_never_negative(shape):
        advice = " for all values of its parameters" if weight.free_symbols - {on.x} else ""
        raise InputError(f"{weight} must be positive on the interval{advice}")
    given.conditions += needed


def _legendre(degree: int, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    return [sp.expand(sp.legendre(k, _standard(x, lower, upper))) for k in range(degree + 1)]


def _fourier(degree: int, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    angle = sp.pi * _standard(x, lower, upper).diff(x) * x
    return [sp.S.One, *(wave(k * angle) for k in range(1, degree + 1) for wave in (sp.cos, sp.sin))]


def _standard(x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    """x, moved and stretched so that the interval becomes [−1, 1]."""
    if lower.is_infinite or upper.is_infinite:
        raise InputError("basis: Legendre and Fourier bases need a finite interval")
    return (2 * x - lower - upper) / (upper - lower)


FAMILIES = {
    "powers": lambda degree, x, lower, upper: [x**k for k in range(degree + 1)],
    "legendre": _legendre,
    "fourier": _fourier,
}
