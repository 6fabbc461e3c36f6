"""Balls around the numbers of a field, and the sample points at which its parameters are tried."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact.balls import Ball, Point, ball, real, whole_power

if TYPE_CHECKING:
    from exactproj.exact.field import Field, Number, Poly


PRECISIONS = (128, 1024, 8192, 65536)


def enclosure(x: Number, point: Point | None = None) -> Ball:
    """A ball around x at the working precision."""
    values = {g: ball(g, point) for g in x.support}
    num, den = x.parts
    return polynomial_ball(x.field, num, values) / polynomial_ball(x.field, den, values)


def as_ball(x: Any) -> Ball:
    """A ball around a constant of any kind."""
    return enclosure(x) if hasattr(x, "field") else arb(x)


def real_ball(x: Any) -> arb:
    """A ball around a real constant of any kind."""
    return real(as_ball(x))


def polynomial_ball(field: Field, p: Poly, values: dict[sp.Expr, Ball]) -> Ball:
    used = [(field.generators.index(g), values[g]) for g in field.support(p)]
    total: Ball = arb(0)
    for exponents, coefficient in p.terms():
        term: Ball = arb(coefficient)
        for index, value in used:
            if exponents[index]:
                term *= whole_power(value, int(exponents[index]))
        total += term
    return total


def sample_points(symbols: set[sp.Symbol]) -> Iterator[dict[sp.Symbol, fmpq]]:
    """Unremarkable values, of several sizes and signs, that respect the symbols' assumptions."""
    for attempt, scale in enumerate(map(fmpq, "1 1/7 -1 29 -1/311 10007 -53 5".split())):
        point = {}
        for k, symbol in enumerate(sorted(symbols, key=str)):
            rank = k if attempt % 2 else len(symbols) - k
            value = scale * fmpq(131 + 89 * rank + 17 * rank**2 + 7 * attempt, 101)
            value = fmpq(value.p) if symbol.is_integer else value
            value = abs(value) if symbol.is_nonnegative else value
            point[symbol] = -abs(value) if symbol.is_nonpositive else value
        yield point
