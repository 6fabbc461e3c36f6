"""SymPy expressions evaluated in ball arithmetic: each result encloses the true value."""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, TypeAlias

import sympy as sp
from flint import acb, arb, ctx, fmpq, fmpz_poly

from exactproj.errors import InputError

Ball: TypeAlias = Any  # FLINT's arb, or acb once i is involved
Point: TypeAlias = Mapping[sp.Symbol, Ball]

CONSTANTS = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.I: lambda: acb(0, 1),
}
# SymPy's name, in lower case, is the name of FLINT's method.
FUNCTIONS = {
    function.__name__: function
    for function in (
        *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc),
        *(sp.asin, sp.acos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.acosh, sp.atanh),
        *(sp.erf, sp.erfc, sp.erfi, sp.Si, sp.Ci, sp.Ei, sp.Shi, sp.Chi, sp.gamma),
    )
}


def ball(expr: sp.Expr, point: Point | None = None) -> Ball:
    """The value at the working precision; not finite where it is undefined or not real."""
    return evaluator(expr)(point or {})


@lru_cache(maxsize=4096)
def evaluator(expr: sp.Basic) -> Callable[[Point], Ball]:
    """`expr` as a function from the values of its symbols to a ball."""
    if expr.is_Rational:
        value = fmpq(expr.p, expr.q)
        return lambda point: arb(value)
    if expr.is_Symbol:
        return lambda point: point[expr]
    if expr in CONSTANTS:
        return lambda point: CONSTANTS[expr]()
    if isinstance(expr, sp.CRootOf):
        return lambda point: _real_root(expr, ctx.prec)
    if isinstance(expr, sp.Piecewise):
        return lambda point: _branch(expr, point)
    operation = _operation(expr)
    operands = [evaluator(argument) for argument in expr.args]
    return lambda point: operation(*[operand(point) for operand in operands])


def excludes_zero(value: Ball) -> bool:
    return bool(value.is_finite() and not value.contains(0))


def whole_power(base: Ball, exponent: int) -> Ball:
    """FLINT's own power of a ball around 0 is not finite."""
    if exponent > 1 and base.contains(0):
        return whole_power(base * base, exponent // 2) * (base if exponent % 2 else 1)
    return base if exponent == 1 else base**exponent


def _power(base: Ball, exponent: Ball) -> Ball:
    """A complex ball around 0 has a bounded positive power, though FLINT gives none."""
    if isinstance(base, acb) and isinstance(exponent, arb) and base.contains(0) and exponent > 0:
        around = arb(0, (base.abs_upper() ** exponent).upper())
        return acb(around, around)
    return base**exponent


def _operation(expr: sp.Basic) -> Callable[..., Ball]:
    if expr.is_Add or expr.is_Mul:
        return lambda *values: reduce(add if expr.is_Add else mul, values)
    if expr.is_Pow and expr.exp.is_Integer:
        return lambda base, _: whole_power(base, int(expr.exp))
    if expr.is_Pow:
        return _power
    if isinstance(expr, sp.Abs):
        return abs
    name = type(expr).__name__
    if FUNCTIONS.get(name) is type(expr) and len(expr.args) == 1:
        return lambda value: getattr(value, name.lower())()
    raise InputError(f"{name} is not a number or function that exactproj knows")


@lru_cache(maxsize=256)
def _real_root(root: sp.CRootOf, bits: int) -> Ball:
    coefficients = [int(c) for c in reversed(root.poly.all_coeffs())]
    reals = [z.real for z, _ in fmpz_poly(coefficients).complex_roots() if z.imag.is_zero()]
    if root.index >= len(reals):
        raise InputError("only real roots of a polynomial can be named by CRootOf")
    return sorted(reals, key=arb.mid)[root.index]


def _branch(piecewise: sp.Piecewise, point: Point) -> Ball:
    for value, condition in piecewise.args:
        holds = holds_at(condition, point)
        if holds is None:
            break
        if holds:
            return ball(value, point)
    return arb.nan()


def holds_at(condition: sp.Basic, point: Point) -> bool | None:
    """None where the balls are too wide to tell."""
    if condition in (sp.true, sp.false):
        return bool(condition)
    if isinstance(condition, sp.And | sp.Or):
        parts = [holds_at(part, point) for part in condition.args]
        return None if None in parts else (all if isinstance(condition, sp.And) else any)(parts)
    gap = ball(condition.lhs, point) - ball(condition.rhs, point)
    if not (gap.is_zero() or excludes_zero(gap)):
        return None
    return bool(condition.func((gap > 0) - (gap < 0), 0))
