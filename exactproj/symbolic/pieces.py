"""A function on an interval, cut into pieces on each of which it has one formula."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import sympy as sp

from exactproj.errors import InputError


def branches(f: sp.Expr, t: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr, sp.Expr]]:
    """Each formula that f has, and the ends between which it has it. The variable t is a real symbol."""
    switches = {a.args[0] for a in f.atoms(sp.Abs)} | {r.lhs - r.rhs for r in f.atoms(sp.Rel)}
    points = {point for switch in switches if switch.has(t) for point in zeros(switch, t, lower, upper)}
    try:
        ends = [lower, *sorted(points), upper]
    except TypeError:
        raise InputError("the order of the points where the formula changes depends on the parameters") from None
    for a, b in pairwise(ends):
        yield _branch(f, t, inside(a, b)) if switches else f, a, b


def zeros(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> list[sp.Expr]:
    with suppress(TypeError, NotImplementedError):
        if (found := sp.solveset(f, x, sp.Interval.open(lower, upper))).is_empty or found.is_FiniteSet:
            return list(found)
    plain = f.xreplace({s: sp.Symbol("x" if s == x else s.name) for s in f.free_symbols})
    raise InputError(f"cannot list the points where {plain} changes sign")


def inside(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    if a.is_infinite or b.is_infinite:
        return b - 1 if not b.is_infinite else a + 1 if not a.is_infinite else sp.S.Zero
    return (a + b) / 2


def _branch(f: sp.Expr, t: sp.Symbol, point: sp.Expr) -> sp.Expr:
    """The formula that f has around `point`."""
    f = f.replace(lambda e: e.is_Relational, lambda e: e.subs(t, point))
    return f.replace(
        lambda e: isinstance(e, sp.Abs) and e.has(t) and sp.sign(e.args[0].subs(t, point)) in (1, -1),
        lambda e: e.args[0] * sp.sign(e.args[0].subs(t, point)),
    )
