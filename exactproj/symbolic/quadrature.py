"""Numerical integration in balls: with a proved error bound where FLINT gives one, and else by sampling.

The variable is T, and a formula has no other symbol.
"""

import math
import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import sympy as sp
from flint import acb, arb, ctx

from exactproj.exact.balls import Ball, ball, evaluator, real

T = sp.Dummy("t", real=True)

GUARD = 32  # bits of working precision beyond those that are wanted
EVALUATIONS = 1_000  # of the integrand, for each bit of precision, after which FLINT gives up
FINEST = 12  # halvings of the sampling step, which bounds the time spent on an integral that does not settle
REACH = 3.5, 8.5  # of the sampling rule. The last comes within 10⁻³⁰⁰⁰ of an end, as x^(−0.98) needs.
COARSE = [k / 8 + 1 / 64 for k in range(-28, 28)]  # places of that rule; off centre, where a function is often zero
EULER: dict[type, tuple[tuple[int, complex], ...]] = {
    sp.cos: ((1, 0.5), (-1, 0.5)),
    sp.sin: ((1, -0.5j), (-1, 0.5j)),
}  # the shares of exp(±iθ)

# For each function with a branch cut, whether a ball of arguments is clear of it.
CLEAR_OF_CUT: dict[type, Callable[[acb], bool]] = {
    **dict.fromkeys((sp.Pow, sp.log, sp.Ci, sp.Chi, sp.Ei), lambda z: z.real > 0 or z.imag != 0),
    **dict.fromkeys((sp.asin, sp.acos, sp.atanh), lambda z: abs(z.real) < 1 or z.imag != 0),
    **dict.fromkeys((sp.atan, sp.asinh), lambda z: abs(z.imag) < 1 or z.real != 0),
    sp.acosh: lambda z: z.real > 1 or z.imag != 0,
}


class IntegralEstimate(NamedTuple):
    value: Ball
    is_enclosure: bool  # if not, the radius is only an estimate of the error


@lru_cache(maxsize=4096)
def integral(f: sp.Expr, a: sp.Expr, b: sp.Expr, bits: int) -> IntegralEstimate | None:
    """With an error under 2⁻ᵇⁱᵗˢ of ∫|f|. None if that is not reached, as where the integral diverges."""
    if (size := magnitude(f, a, b)) is None:
        return None
    with ctx.workprec(bits + GUARD):
        tolerance = size * arb(2) ** -bits
        if (value := _enclosed(f, a, b, tolerance)) is not None:
            return IntegralEstimate(value, True)
        for method in (_without_tails, _sampled) if f.has(sp.sin, sp.cos) else (_sampled,):
            if (value := method(f, a, b, tolerance)) is not None:
                return IntegralEstimate(value, False)
    return None


@lru_cache(maxsize=4096)
def magnitude(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> arb | None:
    """Roughly ∫|f|. None if f does not die away towards the ends."""
    with ctx.workprec(64):
        if is_power(f, a, b):
            return (max(abs(ball(f, {T: ball(end)})).upper() for end in (a, b)) * _width(a, b)).upper()
        size = sum(map(operator.mul, _sizes(f, a, b), _slopes(a, b)), arb(0)) / 8
        return size.upper() if size.is_finite() and _reach(f, a, b, size.upper() / 2**20) else None


@lru_cache(maxsize=1024)
def _sizes(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> list[arb]:
    """|f| at the coarse places. It goes factor by factor, since the entries of a Gram matrix share their factors."""
    if f.is_Mul:
        return [math.prod(sizes, start=arb(1)) for sizes in zip(*(_sizes(factor, a, b) for factor in f.args))]
    return [abs(_node(f, a, b, t)) / slope for t, slope in zip(COARSE, _slopes(a, b))]


@lru_cache(maxsize=256)
def _slopes(a: sp.Expr, b: sp.Expr) -> list[arb]:
    return [abs(_node(sp.S.One, a, b, t)) for t in COARSE]


def is_power(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> bool:
    base, degree = f.as_base_exp()
    return (f == 1 or base == T and degree.is_Integer and degree.p > 0) and not (a.is_infinite or b.is_infinite)


def _width(a: sp.Expr, b: sp.Expr) -> arb:
    return real(ball(b - a))


def _enclosed(f: sp.Expr, a: sp.Expr, b: sp.Expr, tolerance: arb) -> Ball | None:
    if a.is_infinite or b.is_infinite or f.has(sp.Abs, sp.Piecewise):
        return None
    with ctx.workprec(ctx.prec + _cancelled_bits(a, b)):
        if is_power(f, a, b):
            degree = 0 if f == 1 else int(f.as_base_exp()[1])
            return (ball(b ** (degree + 1)) - ball(a ** (degree + 1))) / (degree + 1)
        if (value := _of_waves(f, a, b)) is not None and value.rad() <= tolerance:
            return value
        integrand, ends = _continued(f), [acb(ball(a)), acb(ball(b))]
        if not all(integrand(end + arb(0, _width(a, b) / 2**40), False).is_finite() for end in ends):
            return None
        goal = tolerance / 256
        value = acb.integral(integrand, ends[0], ends[1], abs_tol=goal, eval_limit=EVALUATIONS * ctx.prec)
    return value if value.rad() <= tolerance else None


def _of_waves(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> Ball | None:
    """For tⁿ times up to two waves sin kt or cos kt. Euler's formula makes it a sum of terms tⁿ·exp(ikt)."""
    n, waves = 0, list[list[tuple[acb, sp.Expr]]]()
    for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(f)):
        if not (power.is_Integer and power.p > 0):
            return None
        if base == T:
            n = power.p
        elif base.func in EULER and power.p + len(waves) <= 2 and not (k := base.args[0] / T).has(T):
            waves += [[(acb(share), side * k) for side, share in EULER[base.func]]] * power.p
        else:
            return None
    total = acb(0)
    for choice in product(*waves):
        share, frequency = math.prod((share for share, _ in choice), start=acb(1)), sum(k for _, k in choice)
        total += share * _of_exponential(n, sp.S(frequency), a, b, ctx.prec)
    return total


@lru_cache(maxsize=4096)
def _of_exponential(n: int, k: sp.Expr, a: sp.Expr, b: sp.Expr, bits: int) -> acb:
    """The integral of tⁿ·exp(ikt). From 0 to x, it is xⁿ⁺¹/(n + 1) times Kummer's function ₁F₁(n + 1; n + 2; ikx)."""
    with ctx.workprec(2 * bits):  # Kummer's series cancels
        z, ends = acb(0, 1) * ball(k), (acb(ball(a)), acb(ball(b)))
        lower, upper = (x ** (n + 1) / (n + 1) * (z * x).hypgeom_1f1(n + 1, n + 2) for x in ends)
        return upper - lower


def _without_tails(f: sp.Expr, a: sp.Expr, b: sp.Expr, tolerance: arb) -> Ball | None:
    """For a damped wave on an infinite interval, which outruns the sampling rule: the part that is not negligible."""
    if not (a.is_infinite or b.is_infinite):
        return None
    if a.is_infinite and b.is_infinite:
        left, right = (_without_tails(f, *ends, tolerance / 2) for ends in ((a, sp.S.Zero), (sp.S.Zero, b)))
        return None if left is None or right is None else left + right
    start, side = (b, -1) if a.is_infinite else (a, 1)
    for stop in (start + side * 2**k for k in range(4, 18)):
        tail = magnitude(f, *sorted((stop, side * sp.oo)))
        if tail is not None and tail * 2**20 <= tolerance:
            (u, v), (p, q) = sorted((start, start + side)), sorted((start + side, stop))
            near = _enclosed(f, u, v, tolerance / 4)
            near, far = _sampled(f, u, v, tolerance / 4) if near is None else near, _enclosed(f, p, q, tolerance / 4)
            return None if near is None or far is None else near + far + arb(0, tolerance / 4)
    return None


def _continued(f: sp.Expr) -> Callable[[acb, bool], acb]:
    """f off the real line. Where FLINT asks, it must not be finite on a ball that meets a branch cut."""
    evaluate = evaluator(f)
    cuts = [
        (CLEAR_OF_CUT[part.func], evaluator(part.args[0]))
        for part in f.atoms(*CLEAR_OF_CUT)
        if part.args[0].has(T) and not (part.is_Pow and part.exp.is_Integer)
    ]

    def integrand(z: acb, analytic: bool) -> acb:
        if analytic and not all(is_clear(acb(argument({T: z}))) for is_clear, argument in cuts):
            return acb(arb.nan())
        return acb(evaluate({T: z}))

    return integrand


def _sampled(f: sp.Expr, a: sp.Expr, b: sp.Expr, tolerance: arb) -> Ball | None:
    """The double exponential rule of Takahasi and Mori. Its step is halved until two sums agree."""
    if (reach := _reach(f, a, b, tolerance / 256)) is None:
        return None
    total: Ball = arb(0)
    for level in range(FINEST):
        step, previous = 2.0 ** -(level + 1), total
        total = total / 2 + step * sum(_node(f, a, b, t) for t in _new_places(reach, step))
        if not total.rad() <= tolerance:
            return None
        if level > 2 and abs(total.mid() - previous.mid()) <= tolerance:
            return total + arb(0, tolerance)
    return None


def _new_places(reach: tuple[float, float], step: float) -> Iterator[float]:
    """The multiples of the step that no coarser step had."""
    first, last = (int(end / step) for end in reach)
    return (k * step for k in range(first, last + 1) if k % 2 or step == 0.5)


def _reach(f: sp.Expr, a: sp.Expr, b: sp.Expr, negligible: arb) -> tuple[float, float] | None:
    """How far the rule must run on each side for the terms to become negligible."""
    tried = [k / 2 for k in range(int(2 * REACH[0]), int(2 * REACH[1]) + 1)]
    left, right = (
        next((side * t for t in tried if abs(_node(f, a, b, side * t)) <= negligible), None) for side in (-1, 1)
    )
    return None if left is None or right is None else (left, right)


def _node(f: sp.Expr, a: sp.Expr, b: sp.Expr, t: float) -> Ball:
    """f(x)·dx/dt, for a substitution x(t) that crowds the points towards the ends."""
    wanted = ctx.prec
    # A point close to an end needs more bits to be told from it, and f may cancel there.
    extra = int(5 * abs(math.sinh(t)))
    for bits in (wanted + extra, 4 * (wanted + extra) + _cancelled_bits(a, b)):
        with ctx.workprec(bits):
            x, slope = _substitution(a, b, t, bits)
            value = ball(f, {T: x}) * slope
        if value.rel_accuracy_bits() >= wanted - GUARD // 2:
            break
    return value


@lru_cache(maxsize=4096)
def _substitution(a: sp.Expr, b: sp.Expr, t: float, bits: int) -> tuple[arb, arb]:
    """x(t) and its derivative, at the working precision of so many bits. All integrands share them."""
    u, speed = (arb.pi() / 2 * part for part in arb(t).sinh_cosh())
    if a.is_infinite and b.is_infinite:
        return u.sinh(), u.cosh() * speed
    if a.is_infinite or b.is_infinite:
        return real(ball(b)) - u.exp() if a.is_infinite else real(ball(a)) + u.exp(), u.exp() * speed
    return real(ball(a)) + _width(a, b) / (1 + (-2 * u).exp()), _width(a, b) / (2 * u.cosh() ** 2) * speed


@lru_cache(maxsize=256)
def _cancelled_bits(a: sp.Expr, b: sp.Expr) -> int:
    """The bits that the ends share, in an interval that is narrow beside its distance from 0."""
    if a.is_infinite or b.is_infinite:
        return 0
    with ctx.workprec(256):
        return bit_length(abs(ball(a)) / _width(a, b))


def bit_length(x: arb) -> int:
    """It is about log₂ x, and never negative."""
    mantissa, exponent = x.upper().man_exp()
    return max(0, int(mantissa.bit_length() + exponent))
