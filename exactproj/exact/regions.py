"""Values of the parameters at which to try a closed form: some in each region that it marks out.

A closed form can be right on one side of a sign change or a branch point and wrong on the other.
The regions are those of a cylindrical decomposition, taken one parameter at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise

import sympy as sp
from flint import arb

from exactproj import limits
from exactproj.exact.balls import ball, holds_at
from exactproj.exact.domains import restrictions
from exactproj.exact.expressions import rational_value

Point = dict[sp.Symbol, sp.Rational]

SHARE = sp.Rational(43, 101)  # of a gap, at which its sample lies: no special place such as the middle
FAR = sp.Rational(79, 11)  # beyond the outermost boundary, a second sample lies so much further out
# Where a sign change of anything but a polynomial is looked for.
SCAN = sorted({s * v for s in (1, -1) for k in range(1, 41) for v in (k * SHARE, SHARE**k * 10**6)}, key=sp.Rational)
CHANGES = 8  # of one such expression, nearest to 0, that are sampled; a periodic one has no last


def sample_points(
    symbols: set[sp.Symbol], borders: Iterable[sp.Expr], conditions: Sequence[sp.Rel], wholes: set[sp.Integer]
) -> list[Point]:
    """Points that meet the conditions, on each side of each border.

    A symbol in no border gets one value. One that is an integer also gets the `wholes`.
    """
    symbols = set(symbols)
    bounds = [c.lhs - c.rhs for c in conditions if not isinstance(c, sp.Ne)]
    for bound in bounds * len(bounds):  # a < b and b < 0 bound a, though b may be in no formula
        symbols |= bound.free_symbols if bound.free_symbols & symbols else set()
    cuts = {cut for cut in (*borders, *bounds) if cut.free_symbols and cut.free_symbols <= symbols}
    points = list(islice(_points(sorted(symbols, key=str), cuts, wholes), limits.REGIONS + 1))
    limits.require(len(points), limits.REGIONS, "the number of regions that the parameters of an integral have")
    relevant = [c for c in conditions if c.free_symbols <= symbols]
    return [point for point in points if all(holds_at(c, in_balls(point)) for c in relevant)]


def borders_of(expr: sp.Expr) -> set[sp.Expr]:
    """What changes sign where the expression has a corner, a pole or a branch point."""
    found = {r.inner for part in sp.preorder_traversal(expr) for r in restrictions(part)}
    return found | {part.args[0] for part in expr.atoms(sp.Abs, sp.atan)} | {r.lhs - r.rhs for r in expr.atoms(sp.Rel)}


def in_balls(point: Point) -> dict[sp.Symbol, arb]:
    return {symbol: arb(rational_value(value)) for symbol, value in point.items()}


def _points(symbols: list[sp.Symbol], cuts: set[sp.Expr], wholes: set[sp.Integer]) -> Iterator[Point]:
    if not symbols:
        yield {}
        return
    symbol, *later = symbols
    own = [cut for cut in _projected(cuts, later) if cut.free_symbols == {symbol}]
    values = _values(symbol, own, len(later)) if any(cut.has(symbol) for cut in cuts) else []
    if symbol.is_integer:  # parity matters, and so does k = 7 in cos(kx)·cos(7x)
        values = sorted({*map(sp.floor, values), *map(sp.Integer, range(-3, 4)), *wholes, *(-n for n in wholes)})
    allowed = [value for value in values or [_generic(symbol, len(later))] if _suits(value, symbol)]
    for value in allowed:
        moved = {cut.xreplace({symbol: value}) for cut in cuts}
        for point in _points(later, {cut for cut in moved if cut.free_symbols and not cut.has(sp.zoo)}, wholes):
            yield {symbol: value, **point}


def _projected(cuts: set[sp.Expr], later: list[sp.Symbol]) -> set[sp.Expr]:
    """With where the polynomial cuts meet each other or turn back, as each later parameter is taken out."""
    cuts = {part for cut in cuts for part in cut.as_numer_denom()}
    for symbol in reversed(later):
        moving = [cut for cut in cuts if cut.has(symbol) and cut.is_polynomial()]
        cuts |= {sp.resultant(f, g, symbol) for f, g in combinations(moving, 2)}
        cuts |= {sp.resultant(f, f.diff(symbol), symbol) for f in moving}
        cuts = {cut for cut in cuts if not cut.has(symbol)}
    return cuts


def _values(symbol: sp.Symbol, cuts: list[sp.Expr], place: int) -> list[sp.Rational]:
    """One in each gap between the zeros of the cuts, and beyond them; and each zero that is a plain fraction."""
    zeros = sorted({sp.S.Zero, *(zero for cut in cuts for zero in _zeros(cut, symbol))})
    step = abs(_generic(symbol, place))
    between = [a + (b - a) * SHARE for a, b in pairwise(zeros)]
    beyond = [end + side * reach for end, side in ((zeros[0], -1), (zeros[-1], 1)) for reach in (step, FAR)]
    return [*between, *beyond, *(zero for zero in zeros if zero.q < 1000)]


def _zeros(cut: sp.Expr, symbol: sp.Symbol) -> list[sp.Rational]:
    """Exactly if they are rational, and else closely."""
    if cut.is_polynomial(symbol) and not cut.has(sp.I):
        terms = [c if c.is_Rational else sp.Rational(c.evalf(40)) for c in sp.Poly(cut, symbol).all_coeffs()]
        return [r if r.is_Rational else sp.Rational(r.evalf(30)) for r in sp.Poly(terms, symbol).real_roots()]
    values = [ball(cut, in_balls({symbol: place})).real for place in SCAN]
    changes = [pair for pair, (u, v) in zip(pairwise(SCAN), pairwise(values)) if u * v < 0]
    # Both ends of a bracket count as zeros, so that the gaps outside it lie on either side of the change.
    return [end for pair in sorted(changes, key=lambda pair: abs(pair[0]))[:CHANGES] for end in pair]


def _generic(symbol: sp.Symbol, place: int) -> sp.Rational:
    size = sp.Rational(131 + 89 * place + 17 * place**2, 101 + 50 * place)
    return -size if symbol.is_nonpositive else size


def _suits(value: sp.Rational, symbol: sp.Symbol) -> bool:
    facts = [fact for fact in ("positive", "negative", "zero") if fact in symbol.assumptions0]
    return all(getattr(value, f"is_{fact}") == symbol.assumptions0[fact] for fact in facts)
