"""SymPy expressions, built without the steps that make SymPy slow on long numbers."""

from flint import fmpq, fmpz

from exactproj import deferred_sympy as sp

LONG_BITS = 64  # SymPy tries to factor every radicand; beyond this that is the main cost


def rational_expr(value: fmpq | fmpz | int) -> sp.Rational:
    return sp.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


def rational_value(expr: sp.Rational) -> fmpq:
    return fmpq(expr.p, expr.q)


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    slow = not exponent.is_Integer and (_is_long(base) or base.has(sp.CRootOf))
    if _is_long_root(base) and exponent == -1:
        return sp.Pow(base.base, -base.exp, evaluate=False)
    return sp.Pow(base, exponent, evaluate=not slow)


def product(*factors: sp.Expr) -> sp.Expr:
    flat = [part for factor in factors for part in sp.Mul.make_args(factor)]
    kept = [factor for factor in flat if _is_long_root(factor)]
    rest = sp.Mul(*(factor for factor in flat if not _is_long_root(factor)))
    if not kept or rest == 0:
        return rest
    return sp.Mul(*(() if rest == 1 else sp.Mul.make_args(rest)), *kept, evaluate=False)


def real_root(x: sp.Expr, index: int) -> sp.Expr:
    """The odd root that has the sign of x. SymPy's own power of a negative number is complex."""
    exponent = sp.Rational(1, index)
    above, below = (sp.Pow(side, exponent, evaluate=False) for side in (x, -x))
    return sp.Piecewise((above, sp.Ge(x, 0, evaluate=False)), (-below, True), evaluate=False)


def as_real_root(expr: sp.Basic) -> sp.Pow | None:
    """If `real_root` made this expression, the power that it is where its argument is positive."""
    if not isinstance(expr, sp.Piecewise):
        return None
    first = expr.args[0].expr
    is_odd_root = first.is_Pow and first.exp.is_Rational and first.exp.p == 1 and first.exp.q % 2
    return first if is_odd_root and expr == real_root(first.base, first.exp.q) else None


def conjugated(expr: sp.Expr) -> sp.Expr:
    """The conjugate of a formula whose symbols and roots are real."""
    return expr.xreplace({sp.I: -sp.I})


def _is_long(expr: sp.Expr) -> bool:
    return bool(expr.is_Rational and expr.p > 0 and (expr.p * expr.q).bit_length() > LONG_BITS)


def _is_long_root(expr: sp.Expr) -> bool:
    return bool(expr.is_Pow and _is_long(expr.base))
