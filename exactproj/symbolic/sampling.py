"""Functions at the points of a fit: exactly, or as balls."""

from collections.abc import Mapping, Sequence
from math import prod

import sympy as sp
from flint import arb

from exactproj.errors import InputError
from exactproj.exact.balls import evaluator
from exactproj.exact.batches import Row
from exactproj.exact.field import Field, Scalar
from exactproj.exact.number_balls import as_ball
from exactproj.exact.tidy import to_expr
from exactproj.symbolic.convert import to_number
from exactproj.symbolic.operations import substituted

Y = sp.Symbol("y")  # the response is a formula in this


def value_at(f: sp.Expr, point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    """Refused where a real function has no real value."""
    try:
        value = substituted(f, point)
    except InputError as error:
        raise _undefined(f, point, "" if "undefined" in str(error) else f" ({error})") from None
    is_real = not value.has(sp.I) and value.is_extended_real is not False
    if not is_real and not any(e.has(sp.I) for e in (f, *point.values())):
        raise _undefined(f, point)
    return value


def number_at(field: Field, f: sp.Expr, point: Mapping[sp.Symbol, Scalar]) -> Scalar:
    """The same value as a number of the field. A polynomial needs no SymPy for that."""
    if f.is_Symbol and f in point:
        return point[f]
    if f.is_Rational:
        return to_number(field, f)
    if f.is_Pow and f.exp.is_Integer and f.exp.p > 0:
        return number_at(field, f.base, point) ** f.exp.p
    if f.is_Add or f.is_Mul:
        parts = [number_at(field, part, point) for part in f.args]
        return sum(parts) if f.is_Add else prod(parts)
    return to_number(field, value_at(f, {symbol: to_expr(x) for symbol, x in point.items()}))


def in_balls(functions: Sequence[sp.Expr], symbols: Sequence[sp.Symbol], rows: Sequence[Row]) -> list[arb]:
    """Each function at each row, at the working precision."""
    evaluators, values = list(map(evaluator, functions)), []
    for row in rows:
        point = {symbol: as_ball(x) for symbol, x in zip(symbols, row)}
        for f, evaluate in zip(functions, evaluators):
            value = evaluate(point)
            if not (isinstance(value, arb) and value.is_finite()):  # perhaps on a boundary
                exact = dict(zip(symbols, map(to_expr, row)))
                value = evaluator(value_at(f, exact))({})
                if not (isinstance(value, arb) and value.is_finite()):
                    raise _undefined(f, exact)
            values.append(value)
    return values


def _undefined(f: sp.Expr, point: Mapping[sp.Symbol, sp.Expr], why: str = "") -> InputError:
    where = ", ".join(f"{symbol} = {value}" for symbol, value in point.items() if f.has(symbol))
    return InputError(f"{f} has no real value at the point {where}{why}")
