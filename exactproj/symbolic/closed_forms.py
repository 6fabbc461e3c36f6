"""A second opinion on the closed form of an integral. It confirms to many digits; it does not prove."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import sympy as sp
from flint import arb, ctx

from exactproj.exact.balls import Ball, ball, real
from exactproj.exact.number_balls import PRECISIONS
from exactproj.symbolic import quadrature, regions
from exactproj.symbolic.pieces import branches
from exactproj.symbolic.quadrature import T, bit_length

type Assurance = Literal["enclosed", "sampled"]

DIGITS = 40  # to which the two agree, measured against the smallest term of the integrand
BITS = 136  # those digits
SPREAD = 10_000  # bits by which a term may exceed the smallest; a power of x, which costs nothing, a hundred times more
DETAIL = 512  # further bits, at most, for the long numbers and small terms of the closed form itself


class Domain(NamedTuple):
    """The variable with its interval, and the conditions on any parameters."""

    x: sp.Symbol
    lower: sp.Expr
    upper: sp.Expr
    conditions: tuple[sp.Rel, ...]


class _Term(NamedTuple):
    """constant·∫varying from a to b."""

    constant: sp.Expr
    varying: sp.Expr
    a: sp.Expr
    b: sp.Expr


@lru_cache(maxsize=4096)
def assurance(f: sp.Expr, on: Domain, value: sp.Expr) -> Assurance | None:
    """How `value` was confirmed as the integral of f, at the worst of the sample points. None if it was not."""
    found = set()
    for point in _points(f, on, value):
        with ctx.workprec(PRECISIONS[1]):
            if not ball(value, regions.in_balls(point)).is_finite():
                return None
        found.add(_assurance_at(*_at(f, on, point), value, point))
        if None in found:
            return None
    return "sampled" if "sampled" in found else "enclosed" if found else None


def sample_values(f: sp.Expr, on: Domain) -> Iterator[Ball]:
    """f at places spread over the interval, in each region of any parameters."""
    for point in _points(f, on, sp.S.Zero):
        _, a, b = _at(f, on, point)
        with ctx.workprec(256):  # f as it is written, since substituting would make (√x)² into x
            parameters = regions.in_balls(point)
            values = [ball(f, {**parameters, on.x: place}) for place in _places(a, b)]
        yield from values


def _points(f: sp.Expr, on: Domain, value: sp.Expr) -> list[regions.Point]:
    if not (parameters := sp.Tuple(f, on.lower, on.upper, value).free_symbols - {on.x}):
        return [{}]
    ends = [end for end in (on.lower, on.upper) if not end.is_infinite]
    moving = {border.xreplace({on.x: end}) for border in regions.borders_of(f) for end in ends or [sp.S.One]}
    borders = {border for border in moving if not border.has(sp.zoo, sp.nan)} | regions.borders_of(value)
    # An identity between fractions in a parameter that holds at a random value of it holds at all.
    rational = {s for s in parameters if not s.is_integer and _is_rational_in(s, f, on, value)}
    borders = {border for border in borders if not border.free_symbols <= rational} | parameters - rational
    wholes = {n for n in f.atoms(sp.Integer) if abs(n) < 100}
    return regions.Sampler(f"{f} {value}", wholes).points(parameters, borders, on.conditions)


def _is_rational_in(s: sp.Symbol, f: sp.Expr, on: Domain, value: sp.Expr) -> bool:
    """Whether both the integral and its closed form must be rational functions of s."""
    ends = sp.Tuple(on.lower, on.upper)
    mixed = any(border.has(s) and border.has(on.x) for border in regions.borders_of(f))
    if mixed or ends.has(s) and not f.is_polynomial(on.x):
        return False
    return all(expr.is_rational_function(s) for expr in (f, value, *ends) if expr.has(s))


def _at(f: sp.Expr, on: Domain, point: regions.Point) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    return f.xreplace({**point, on.x: T}), on.lower.xreplace(point), on.upper.xreplace(point)


def _places(a: sp.Expr, b: sp.Expr) -> list[arb]:
    shares = [arb(k + 0.4142) / 101 for k in range(101)]
    if a.is_infinite and b.is_infinite:
        return [(u - 0.5) / (u * (1 - u)) for u in shares]
    if a.is_infinite or b.is_infinite:
        return [real(ball(b) - u / (1 - u) if a.is_infinite else ball(a) + u / (1 - u)) for u in shares]
    start, width = ball(a), ball(b - a)
    return [real(start + width * u) for u in shares]


def _assurance_at(f: sp.Expr, a: sp.Expr, b: sp.Expr, value: sp.Expr, point: regions.Point) -> Assurance | None:
    """Term by term, so that a large term cannot hide a wrong small one; whole, where terms diverge singly."""
    pieces = [part for branch, start, end in branches(f, T, a, b) for part in _cut_further(branch, start, end)]
    if not all(_is_formula_of(f, *piece) for piece in pieces if piece[0] != f):
        return None
    terms: list[_Term] = []
    for branch, start, end in pieces:
        summands = sp.Add.make_args(sp.expand(branch, power_exp=False, power_base=False, log=False))
        factors = (summand.as_independent(T, as_Add=False) for summand in summands if summand != 0)
        split = [_Term(constant, varying, start, end) for constant, varying in factors]
        converge = all(quadrature.magnitude(*term[1:]) is not None for term in split)
        terms += split if converge else [_Term(sp.S.One, branch, start, end)]
    return _compared(terms, value, point)


def _compared(terms: Sequence[_Term], value: sp.Expr, point: regions.Point) -> Assurance | None:
    magnitudes = [size for term in terms if (size := quadrature.magnitude(*term[1:])) is not None]
    if len(magnitudes) < len(terms):
        return None
    with ctx.workprec(PRECISIONS[1]):
        sizes = [(abs(ball(term.constant)) * magnitude).upper() for term, magnitude in zip(terms, magnitudes)]
        least = min((size for size in sizes if size > 0), default=arb(1))
        bits = BITS + _detail(terms, value, point, least)
    spreads = [bit_length(size / least) + len(terms).bit_length() for size in sizes]
    if any(spread > SPREAD * (100 if quadrature.is_power(*term[1:]) else 1) for term, spread in zip(terms, spreads)):
        return None
    # Rounding the bits up lets the entries of a Gram matrix share the integrals of their terms.
    found = [quadrature.integral(*term[1:], -(-(bits + spread + 2) // 64) * 64) for term, spread in zip(terms, spreads)]
    estimates = [estimate for estimate in found if estimate]
    for extra in PRECISIONS if len(estimates) == len(terms) else ():  # a closed form can cancel heavily
        with ctx.workprec(bits + max(spreads, default=0) + extra):
            total = sum((ball(term.constant) * estimate.value for term, estimate in zip(terms, estimates)), arb(0))
            gap, tolerance = abs(total - ball(value, regions.in_balls(point))), least * arb(2) ** -bits
        if gap <= tolerance:
            return "enclosed" if all(estimate.is_enclosure for estimate in estimates) else "sampled"
        if gap > tolerance:
            break
    return None


def _detail(terms: Sequence[_Term], value: sp.Expr, point: regions.Point, least: arb) -> int:
    """Further bits, so that no small term of the closed form, and no long number, hides below the tolerance."""
    parts = [abs(ball(part, regions.in_balls(point))) for part in sp.Add.make_args(value)]
    smallest = max((bit_length(least / part) for part in parts if part > 0), default=0)
    numbers = [r for expr in (value, *(term.varying for term in terms)) for r in expr.atoms(sp.Rational)]
    return min(max([smallest, *((abs(r.p) * r.q).bit_length() for r in numbers)]), DETAIL)


def _cut_further(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> list[tuple[sp.Expr, sp.Expr, sp.Expr]]:
    """Cut at poles, branch points and the peak of a bell, since sampling is fine only near the ends."""
    peaks = {bell.exp.diff(T) for bell in f.atoms(sp.exp)} if a.is_infinite or b.is_infinite else set()
    zeros = set()
    for border in regions.borders_of(f) | peaks:
        with suppress(sp.PolynomialError, sp.CoercionFailed):
            zeros |= {zero for zero in sp.Poly(border, T, domain="QQ").real_roots() if a < zero < b}
    return [(f, start, end) for start, end in pairwise([a, *sorted(zeros), b])]


def _is_formula_of(f: sp.Expr, branch: sp.Expr, a: sp.Expr, b: sp.Expr) -> bool:
    """SymPy finds the points where a formula changes. This would notice one that it missed."""
    with ctx.workprec(256):
        return all((ball(f, {T: place}) - ball(branch, {T: place})).contains(0) for place in _places(a, b))
