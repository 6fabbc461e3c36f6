"""Tails of Student's t and Fisher's F, as balls."""

from functools import lru_cache
from statistics import NormalDist

from flint import arb, ctx, fmpq

NEGLIGIBLE = 300  # a p-value below 10 to minus this is only reported as such
BITS = 1536  # enough to take 10⁻³⁰⁰ from 1 and keep 50 digits


def f_tail(f: arb, explained: int, freedom: int) -> arb:
    """P(F > f). For Student's t, the two-sided tail is f_tail(t², 1, freedom)."""
    if f.contains(0) or f < arb(10) ** -NEGLIGIBLE:  # the tail is then 1 to every digit that is reported
        return arb(1)
    for bits in (256, BITS):  # most tails are not small, and lose little by cancelling
        with ctx.workprec(bits):
            if (tail := _tail(f.mid(), explained, freedom)).rel_accuracy_bits() > 190:
                break
    return tail


def _tail(f: arb, explained: int, freedom: int) -> arb:
    return _beta(arb(freedom) / 2, arb(explained) / 2, freedom / (freedom + explained * f))


@lru_cache(maxsize=64)
def t_critical(level: fmpq, freedom: int) -> arb:
    """The t that |T| exceeds with probability 1 − level. Newton's method climbs to it from below."""
    with ctx.workprec(300):
        n, t = arb(freedom), arb(NormalDist().inv_cdf(float((1 + level) / 2)))
        height = 2 * (((n + 1) / 2).lgamma() - (n / 2).lgamma()).exp() / (n * arb.pi()).sqrt()
        for _ in range(200):
            step = (_tail(t * t, 1, freedom) - (1 - level)) / (height * (1 + t * t / n) ** (-(n + 1) / 2))
            t = (t + step).mid()
            if abs(step) < t * 1e-35:  # the error is now about the square of this
                return arb(t, t * 1e-60)
    raise ArithmeticError("Newton's method did not settle")


def _beta(a: arb, b: arb, x: arb) -> arb:
    """The regularised incomplete beta function. With millions of rows x is close to 1, where
    only the complement converges quickly; the extra precision pays for what then cancels."""
    if x < 0.5:
        return _series(a, b, x)
    if (a * x.log() + b * (1 - x).log() - _log_beta(a, b) < -3 * NEGLIGIBLE) and x < a / (a + b):
        return arb(0, arb(10) ** -(NEGLIGIBLE + 50))
    return 1 - _series(b, a, 1 - x)


def _log_beta(a: arb, b: arb) -> arb:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


def _series(a: arb, b: arb, x: arb) -> arb:
    front = (a * x.log() + b * (1 - x).log() - _log_beta(a, b)).exp() / a
    term, total, k = arb(1), arb(1), 0
    while True:
        ratio = x * (a + b + k) / (a + 1 + k)
        term, k = term * ratio, k + 1
        total += term
        bound = ratio.max(x)  # the ratios move steadily towards x
        if bound < 1 and term / (1 - bound) < total * arb(2) ** -ctx.prec:
            return front * (total + arb(0, (term / (1 - bound)).upper()))
