"""Values of the parameters at which to try a closed form: some in each region that it marks out.

A closed form can be right on one side of a sign change or a branch point and wrong on the other.
The regions are those of a cylindrical decomposition, taken one parameter at a time.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise

import sympy as sp
from flint import arb

from exactproj import limits
from exactproj.exact.balls import ball, holds_at
from exactproj.exact.expressions import rational_value
from exactproj.symbolic.domains import restrictions

Point = dict[sp.Symbol, sp.Rational]

FAR = 7  # beyond the outermost border, a second sample lies so much further out
CHANGES = 8  # of the sign of anything but a polynomial, nearest to 0, that are sampled; a periodic one has no last


class Sampler:
    """The samples are drawn from the formulas themselves, so that no wrong formula can be made to suit them."""

    def __init__(self, formulas: str, wholes: set[sp.Integer]) -> None:
        """A symbol that is an integer is also tried at the `wholes`, as k is at 7 in cos(kx)·cos(7x)."""
        self.dice, self.wholes = random.Random(formulas), wholes

    def points(self, symbols: set[sp.Symbol], borders: Iterable[sp.Expr], conditions: Sequence[sp.Rel]) -> list[Point]:
        """Points that meet the conditions, on each side of each border. A symbol in no border gets one value."""
        symbols, bounds = set(symbols), [c.lhs - c.rhs for c in conditions if not isinstance(c, sp.Ne)]
        for _ in bounds:  # each pass adds the symbols that one more bound links: a < b and b < 0 bound a
            for bound in bounds:
                symbols |= bound.free_symbols if bound.free_symbols & symbols else set()
        cuts = {cut for cut in (*borders, *bounds) if cut.free_symbols and cut.free_symbols <= symbols}
        points = list(islice(self._points(sorted(symbols, key=str), cuts), limits.REGIONS + 1))
        limits.require(len(points), limits.REGIONS, "the number of regions that the parameters of an integral have")
        relevant = [c for c in conditions if c.free_symbols <= symbols]
        return [point for point in points if all(holds_at(c, in_balls(point)) for c in relevant)]

    def _points(self, symbols: list[sp.Symbol], cuts: set[sp.Expr]) -> Iterator[Point]:
        if not symbols:
            yield {}
            return
        symbol, *later = symbols
        if any(cut.has(symbol) for cut in cuts):
            values = self._values(symbol, [cut for cut in _projected(cuts, later) if cut.free_symbols == {symbol}])
        else:
            values = [(-1 if symbol.is_nonpositive else 1) * (1 + self._share())]
        if symbol.is_integer:  # parity matters too
            small = map(sp.Integer, range(-3, 4))
            values = sorted({*map(sp.floor, values), *small, *self.wholes, *(-n for n in self.wholes)})
        for value in (value for value in values if _suits(value, symbol)):
            moved = {cut.xreplace({symbol: value}) for cut in cuts}
            for point in self._points(later, {cut for cut in moved if cut.free_symbols and not cut.has(sp.zoo)}):
                yield {symbol: value, **point}

    def _values(self, symbol: sp.Symbol, cuts: list[sp.Expr]) -> list[sp.Rational]:
        """One in each gap between the zeros of the cuts, two beyond each end, and each simple zero itself."""
        zeros = sorted({sp.S.Zero, *(zero for cut in cuts for zero in _zeros(cut, symbol))})
        between = [a + (b - a) * self._share() for a, b in pairwise(zeros)]
        ends = (zeros[0], -1), (zeros[-1], 1)
        beyond = [end + side * (reach + self._share()) for end, side in ends for reach in (0, FAR)]
        return [*between, *beyond, *(zero for zero in zeros if zero.q < 1000)]

    def _share(self) -> sp.Rational:
        """The value lies between 1/4 and 3/4."""
        return sp.Rational(2**47 + self.dice.getrandbits(48), 2**49)


def borders_of(expr: sp.Expr) -> set[sp.Expr]:
    """What changes sign where the expression has a corner, a pole or a branch point."""
    found = {r.inner for part in sp.preorder_traversal(expr) for r in restrictions(part)}
    return found | {part.args[0] for part in expr.atoms(sp.Abs, sp.atan)} | {r.lhs - r.rhs for r in expr.atoms(sp.Rel)}


def in_balls(point: Point) -> dict[sp.Symbol, arb]:
    return {symbol: arb(rational_value(value)) for symbol, value in point.items()}


def _projected(cuts: set[sp.Expr], later: list[sp.Symbol]) -> set[sp.Expr]:
    """With where the polynomial cuts meet each other or turn back, as each later parameter is taken out."""
    cuts = {part for cut in cuts for part in cut.as_numer_denom()}
    for symbol in reversed(later):
        moving = [cut for cut in cuts if cut.has(symbol) and cut.is_polynomial()]
        cuts |= {sp.resultant(f, g, symbol) for f, g in combinations(moving, 2)}
        cuts |= {sp.resultant(f, f.diff(symbol), symbol) for f in moving}
        cuts = {cut for cut in cuts if not cut.has(symbol)}
    return cuts


def _zeros(cut: sp.Expr, symbol: sp.Symbol) -> list[sp.Rational]:
    """Exactly if they are rational, and else closely."""
    if cut.is_polynomial(symbol) and not cut.has(sp.I):
        terms = [c if c.is_Rational else sp.Rational(c.evalf(40)) for c in sp.Poly(cut, symbol).all_coeffs()]
        return [r if r.is_Rational else sp.Rational(r.evalf(30)) for r in sp.Poly(terms, symbol).real_roots()]
    step = sp.Rational(43, 101)  # the grid has even steps near 0, and widening ones out to 10⁶
    grid = sorted({side * size for side in (1, -1) for k in range(1, 41) for size in (k * step, step**k * 10**6)})
    values = [ball(cut, in_balls({symbol: place})).real for place in grid]
    changes = [pair for pair, (u, v) in zip(pairwise(grid), pairwise(values)) if u * v < 0]
    # Both ends of a bracket count as zeros, so that the gaps outside it lie on either side of the change.
    return [end for pair in sorted(changes, key=lambda pair: abs(pair[0]))[:CHANGES] for end in pair]


def _suits(value: sp.Rational, symbol: sp.Symbol) -> bool:
    facts = [fact for fact in ("positive", "negative", "zero") if fact in symbol.assumptions0]
    return all(getattr(value, f"is_{fact}") == symbol.assumptions0[fact] for fact in facts)
