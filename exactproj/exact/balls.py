"""SymPy expressions evaluated in ball arithmetic: each result encloses the true value."""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

from flint import acb, arb, ctx, fmpq, fmpz_poly

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError

type Ball = arb | acb  # the second once i is involved
type Point = Mapping[sp.Symbol, Ball]

# Both tables go by the name of SymPy's class. A function's name, in lower case, is that of FLINT's method.
CONSTANTS: dict[str, Callable[[], Ball]] = {
    "Pi": arb.pi,
    "Exp1": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
    "ImaginaryUnit": lambda: acb(0, 1),
}
FUNCTIONS = """exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh acosh atanh
erf erfc erfi Si Ci Ei Shi Chi gamma""".split()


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
    if expr.is_Atom and (constant := CONSTANTS.get(type(expr).__name__)):
        return lambda point: constant()
    if isinstance(expr, sp.CRootOf):
        return lambda point: _real_root(expr, ctx.prec)
    if isinstance(expr, sp.Piecewise):
        return lambda point: _branch(expr, point)
    operation = _operation(expr)
    operands = [evaluator(argument) for argument in expr.args]
    return lambda point: operation(*[operand(point) for operand in operands])


def real(value: Ball) -> arb:
    """A ball that must be real here. Taking the real part of a complex one would hide a mistake."""
    if isinstance(value, acb):
        raise InputError("a complex number stands where only a real one can")
    return value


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
    if name in FUNCTIONS and getattr(sp, name) is type(expr) and len(expr.args) == 1:
        return lambda value: getattr(value, name.lower())()
    raise InputError(f"{name} is not a number or function that exactproj knows")


@lru_cache(maxsize=256)
def _real_root(root: sp.CRootOf, bits: int) -> Ball:
    coefficients = [int(c) for c in reversed(root.poly.all_coeffs())]
    roots: list[Any] = fmpz_poly(coefficients).complex_roots()  # FLINT's stub leaves out the multiplicities
    reals = [z.real for z, _ in roots if z.imag.is_zero()]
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
    """Whether the condition holds, or None where the balls are too wide to tell."""
    if condition in (sp.true, sp.false):
        return bool(condition)
    if isinstance(condition, sp.And | sp.Or):
        parts = [holds_at(part, point) for part in condition.args]
        return None if None in parts else (all if isinstance(condition, sp.And) else any)(parts)
    gap = real(ball(condition.lhs, point) - ball(condition.rhs, point))
    if not (gap.is_zero() or excludes_zero(gap)):
        return None
    return bool(condition.func((gap > 0) - (gap < 0), 0))
