"""Integrals of powers, exponentials and waves, by the rules of a first course. They are most of what is asked for."""

from math import perm

import sympy as sp


def as_sum(f: sp.Expr) -> sp.Expr:
    """f multiplied out, with each product of sines and cosines turned into a sum of single ones."""
    return sp.Add(*map(_term_as_sum, sp.Add.make_args(f if _is_plain(f) else sp.expand(f))))


def _is_plain(f: sp.Expr) -> bool:
    """Whether there is nothing to multiply out. Finding that out by trying is slow."""
    return not f.has(sp.Add, sp.log, sp.exp)


def _term_as_sum(term: sp.Expr) -> sp.Expr:
    waves, others = [], []
    for factor in sp.Mul.make_args(term):
        base, power = factor.as_base_exp()
        if isinstance(base, sp.sin | sp.cos) and power.is_Integer and power > 0:
            waves += [base] * int(power)
        else:
            others.append(factor)
    if len(waves) < 2:
        return term
    total = waves[0]
    for wave in waves[1:]:
        total = sp.Add(*(part for earlier in sp.Add.make_args(total) for part in _times(earlier, wave)))
    return sp.Add(*(sp.Mul(part, *others) for part in sp.Add.make_args(total)))


def _times(term: sp.Expr, wave: sp.Expr) -> list[sp.Expr]:
    """The terms of a multiple of one wave, times another."""
    factors = sp.Mul.make_args(term)
    if (first := next((factor for factor in factors if isinstance(factor, sp.sin | sp.cos)), None)) is None:
        return [term * wave]
    half, (u,), (v,) = sp.Mul(sp.S.Half, *(factor for factor in factors if factor is not first)), first.args, wave.args
    if first.func is wave.func:
        return [half * sp.cos(u - v), (half if wave.func is sp.cos else -half) * sp.cos(u + v)]
    return [half * sp.sin(u + v), (half if first.func is sp.sin else -half) * sp.sin(u - v)]


def by_parts(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> sp.Expr | None:
    """The integral of tⁿ from a to b, or of tⁿ times one sin kt, cos kt or exp kt with a known k. None for any
    other f."""
    n, waves = 0, []
    for factor in sp.Mul.make_args(f) if f != 1 else ():
        base, power = factor.as_base_exp()
        if base == t and power.is_Integer and power > 0:
            n = int(power)
        else:
            waves.append(factor)
    if not waves:
        return (b ** (n + 1) - a ** (n + 1)) / (n + 1)
    if len(waves) > 1 or not isinstance(wave := waves[0], sp.sin | sp.cos | sp.exp) or a.is_infinite or b.is_infinite:
        return None
    k, rest = wave.args[0].as_independent(t, as_Add=False)
    if rest != t or not k.is_number or not k.is_nonzero:
        return None
    terms = []
    for j in range(n + 1):  # each round integrates the wave once more, and differentiates the power
        for end, side in (b, 1), (a, -1):
            terms.append(
                side * (-1) ** j * perm(n, j) * end ** (n - j) * _integrated(wave.func, k * end, j + 1) / k ** (j + 1)
            )
    return sp.Add(*terms)


def _integrated(wave: type, angle: sp.Expr, times: int) -> sp.Expr:
    if wave is sp.exp:
        return sp.exp(angle)
    turns = (times + (3 if wave is sp.cos else 0)) % 4  # each integral takes sin to −cos, −sin, cos and sin in turn
    return (sp.cos if turns % 2 else sp.sin)(angle) * (-1 if turns in (1, 2) else 1)
