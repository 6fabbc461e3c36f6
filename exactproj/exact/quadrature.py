"""Numerical integration, as a second opinion on closed forms. It confirms; it does not prove."""

from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise

import mpmath
import sympy as sp
from flint import arb, ctx, fmpq

from exactproj.errors import InputError
from exactproj.exact.balls import Ball, Point, ball, evaluator
from exactproj.exact.expressions import rational_expr
from exactproj.exact.zero_test import sample_points

DIGITS = 30
ATTEMPTS = ((1, DIGITS), (16, DIGITS), (128, DIGITS), (1, 150))  # more parts for waves, more digits for a steep end
TOLERANCE = 1e-12  # relative to ∫|f|; a singular end leaves about half of the digits


def pieces(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    """The ends of the interval and, between them, each point where f may change its formula."""
    real = sp.Dummy(real=True)  # so that √(x²) shows its corner
    f = f.xreplace({x: real})
    switches = {a.args[0] for a in f.atoms(sp.Abs)} | {r.lhs - r.rhs for r in f.atoms(sp.Rel)}
    points = {point for switch in switches if switch.has(real) for point in zeros(switch, real, lower, upper)}
    try:
        return [lower, *sorted(points), upper]
    except TypeError:
        raise InputError("the order of the points where the formula changes depends on the parameters") from None


def zeros(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    with suppress(TypeError, NotImplementedError):
        if (found := sp.solveset(f, x, sp.Interval.open(lower, upper))).is_empty or found.is_FiniteSet:
            return list(found)
    plain = f.xreplace({s: sp.Symbol("x" if s == x else s.name) for s in f.free_symbols})
    raise InputError(f"cannot list the points where {plain} changes sign")


def sample_values(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[Ball]:
    """f at points spread over the interval, at a sample value of any parameters."""
    sample = _sample(x, lower, upper, f)
    shares = [arb(k + 0.4142) / 101 for k in range(101)]
    with ctx.workprec(8 * DIGITS):
        point = {symbol: arb(number) for symbol, number in sample.items()}
        a, b = (None if end.is_infinite else ball(end, point) for end in (lower, upper))
        if a is None and b is None:
            places = [(u - 0.5) / (u * (1 - u)) for u in shares]
        elif a is None or b is None:
            places = [b - u / (1 - u) if a is None else a + u / (1 - u) for u in shares]
        else:
            places = [a + (b - a) * u for u in shares]
        return [ball(f, {**point, x: place}) for place in places]


@lru_cache(maxsize=4096)
def confirms(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr, value: sp.Expr) -> bool:
    """Whether quadrature of f agrees with `value`, at a sample value of any parameters."""
    sample = _sample(x, lower, upper, f, value)
    exact = {symbol: rational_expr(number) for symbol, number in sample.items()}
    ends = pieces(f.xreplace(exact), x, lower.xreplace(exact), upper.xreplace(exact))
    with ctx.workprec(2048), mpmath.workdps(DIGITS):  # closed forms can cancel heavily
        point = {symbol: arb(number) for symbol, number in sample.items()}
        claimed = _to_mpmath(ball(value, point))
    for parts, digits in ATTEMPTS:
        with ctx.workprec(8 * digits), mpmath.workdps(digits):
            limits = [e if e.is_infinite else _to_mpmath(ball(e)) for e in ends]
            if _agrees(f, x, point, limits, parts, claimed):
                return True
    return False


def _sample(x: sp.Symbol, lower: sp.Expr, upper: sp.Expr, *more: sp.Expr) -> dict[sp.Symbol, fmpq]:
    """Values of the parameters; if possible, such that the interval is not empty."""
    samples = list(sample_points(sp.Tuple(lower, upper, *more).free_symbols - {x}))
    if lower.is_infinite or upper.is_infinite:
        return samples[0]
    return next((s for s in samples if ball(upper - lower, {k: arb(v) for k, v in s.items()}) > 0), samples[0])


def _agrees(f: sp.Expr, x: sp.Symbol, point: Point, ends: list[sp.Expr], parts: int, claimed: mpmath.mpf) -> bool:
    evaluate, ends = evaluator(f), [mpmath.mpf(float(e)) if e in (sp.oo, -sp.oo) else e for e in ends]

    @cache
    def integrand(t: mpmath.mpf) -> mpmath.mpf:
        value = evaluate({**point, x: arb(t)})
        return _to_mpmath(value) if value.is_finite() else mpmath.mpf(0)

    cuts = [cut for a, b in pairwise(ends) for cut in _cut(a, b, parts)[:-1]] + ends[-1:]
    scale = mpmath.quad(lambda t: abs(integrand(t)), cuts, maxdegree=3)
    return bool(abs(mpmath.quad(integrand, cuts) - claimed) <= TOLERANCE * scale)


def _cut(a: mpmath.mpf, b: mpmath.mpf, parts: int) -> list[mpmath.mpf]:
    """Equal parts of a finite interval; unit steps out from the finite end of another."""
    if mpmath.isfinite(a) and mpmath.isfinite(b):
        return list(mpmath.linspace(a, b, parts + 1))
    if mpmath.isfinite(a):
        return [a + k for k in range(parts)] + [b]
    if mpmath.isfinite(b):
        return [a] + [b - k for k in reversed(range(parts))]
    return [a, *map(mpmath.mpf, range(-(parts // 2), parts // 2 + 1)), b]


def _to_mpmath(value: Ball) -> mpmath.mpf:
    if not isinstance(value, arb):
        return mpmath.mpc(_to_mpmath(value.real), _to_mpmath(value.imag))
    if not value.is_finite():
        return mpmath.nan
    mantissa, exponent = value.mid().man_exp()
    return mpmath.ldexp(int(mantissa), int(exponent))
