"""What a formula needs of its symbols in order to have a real value."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import sympy as sp

from exactproj.exact.expressions import as_real_root

POLES = {sp.tan: sp.cos, sp.sec: sp.cos, sp.cot: sp.sin, sp.csc: sp.sin}  # each has one where the other is 0


class Restriction(NamedTuple):
    inner: sp.Expr
    must_be: Literal["nonzero", "nonnegative", "positive"]


@lru_cache(maxsize=4096)
def restrictions(expr: sp.Basic) -> tuple[Restriction, ...]:
    """There is one for each root, logarithm and quotient, as the formula is written."""
    if root := as_real_root(expr):  # of a parameter, it is held as the principal root
        return restrictions(root)
    if expr.is_Atom or isinstance(expr, sp.Piecewise | sp.CRootOf):
        return ()
    own = (r for r in _own(expr) if r.inner.free_symbols and not getattr(r.inner, f"is_{r.must_be}"))
    return tuple(dict.fromkeys([*own, *(r for part in expr.args for r in restrictions(part))]))


def keeping_domain(simplified: sp.Expr, operation: type[sp.Basic], *operands: sp.Expr) -> sp.Expr:
    """The operation as it was written, if simplifying would hide where it is undefined, as a/a = 1 does."""
    if not any(operand.free_symbols for operand in operands):
        return simplified
    written = operation(*operands, evaluate=False)
    return simplified if set(restrictions(written)) <= set(restrictions(simplified)) else written


def _own(expr: sp.Basic) -> Iterator[Restriction]:
    if expr.is_Pow:
        if not expr.exp.is_Integer:
            yield Restriction(_unscaled(expr.base), "nonnegative" if expr.exp.is_Rational else "positive")
        if expr.exp.is_Rational and expr.exp.p < 0:
            yield from (Restriction(factor, "nonzero") for factor in _vanishing(expr.base))
    elif isinstance(expr, sp.log | sp.gamma | sp.Ci | sp.Chi | sp.Ei):
        yield Restriction(_unscaled(expr.args[0]), "positive")
    elif isinstance(expr, sp.asin | sp.acos | sp.atanh):
        yield Restriction(1 - expr.args[0] ** 2, "positive" if isinstance(expr, sp.atanh) else "nonnegative")
    elif isinstance(expr, sp.acosh):
        yield Restriction(expr.args[0] - 1, "nonnegative")
    elif expr.func in POLES:
        yield Restriction(POLES[expr.func](*expr.args), "nonzero")


def _unscaled(expr: sp.Expr) -> sp.Expr:
    """The expression without a positive number in front, which does not change the sign."""
    scale, rest = expr.as_coeff_Mul()
    return rest if scale > 0 else -rest if scale < 0 else expr


def _vanishing(expr: sp.Expr) -> Iterator[sp.Expr]:
    """The factors whose zeros are those of the whole."""
    if expr.is_Mul:
        for factor in expr.args:
            yield from _vanishing(factor)
    elif isinstance(expr, sp.Abs) or expr.is_Pow and expr.exp.is_positive:
        yield from _vanishing(expr.args[0])
    elif not (expr.is_Pow and expr.exp.is_negative or isinstance(expr, sp.exp)):
        yield expr
