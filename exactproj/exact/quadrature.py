"""Numerical integration, as a second opinion on closed forms. It confirms; it does not prove."""

from functools import cache, lru_cache
from itertools import pairwise

import mpmath
import sympy as sp
from flint import arb, ctx

from exactproj.errors import InputError
from exactproj.exact.balls import Ball, Point, ball, evaluator
from exactproj.exact.zero_test import sample_points

DIGITS = 30
TOLERANCE = 1e-12  # relative to ∫|f|; a singular end leaves about half of the digits


def pieces(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    """The ends of the interval and, between them, each point where f may change its formula."""
    switches = {a.args[0] for a in f.atoms(sp.Abs)} | {r.lhs - r.rhs for r in f.atoms(sp.Rel)}
    points = set()
    for switch in switches:
        if x not in switch.free_symbols:
            continue
        zeros = sp.solveset(switch, x, sp.Interval.open(lower, upper))
        if not (zeros.is_empty or zeros.is_FiniteSet and not zeros.free_symbols):
            raise InputError(f"cannot list the points where {switch} changes sign")
        points |= set(zeros)
    return [lower, *sorted(points, key=lambda point: point.evalf(DIGITS)), upper]


def sample_values(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[Ball]:
    """f at points spread over the interval, at a sample value of any parameters."""
    sample = next(sample_points(f.free_symbols | lower.free_symbols | upper.free_symbols))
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
    ends = pieces(f, x, lower, upper)
    symbols = set().union(*(e.free_symbols for e in (f, lower, upper, value))) - {x}
    sample = next(sample_points(symbols))
    with ctx.workprec(2048):  # closed forms can cancel heavily
        point = {symbol: arb(number) for symbol, number in sample.items()}
        with mpmath.workdps(DIGITS):
            claimed = _to_mpmath(ball(value, point))
    with ctx.workprec(8 * DIGITS), mpmath.workdps(DIGITS):
        limits = [e if e.is_infinite else _to_mpmath(ball(e, point)) for e in ends]
        return any(_agrees(f, x, point, limits, parts, claimed) for parts in (1, 16, 128))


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
