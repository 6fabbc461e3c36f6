"""What can be shown about a function on the whole of an interval, whatever its parameters are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import sympy as sp

from exactproj.symbolic.pieces import branches, inside, zeros

SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
ENTIRE = (sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.atan, sp.asinh, sp.erf, sp.erfc, sp.Abs)


@dataclass(frozen=True)
class Interval:
    x: sp.Symbol
    lower: sp.Expr
    upper: sp.Expr
    assumed: Mapping[sp.Symbol, dict[str, bool]]  # signs of parameters that the conditions give

    def real(self, f: sp.Expr) -> dict[sp.Symbol, sp.Dummy]:
        """Never integers: SymPy would make sin(kπ)/k into 0, and so hide that k = 0 is different."""
        symbols = sp.Tuple(f, self.x, self.lower, self.upper).free_symbols
        known = {s: {k: True for k in SIGNS if s.assumptions0.get(k)} | self.assumed.get(s, {}) for s in symbols}
        return {s: _stand_in(s, tuple(known[s].items())) for s in symbols}

    def branches(self, f: sp.Expr, real: dict[sp.Symbol, sp.Dummy]) -> Iterator[tuple[sp.Expr, sp.Expr, sp.Expr]]:
        """Each formula that f has, and the ends between which it has it."""
        return branches(*(e.xreplace(real) for e in (f, self.x, self.lower, self.upper)))

    def is_never_negative(self, f: sp.Expr) -> bool:
        real = self.real(f)
        t = real[self.x]
        for branch, a, b in self.branches(f, real):
            if _between(branch, t, a, b).is_nonnegative:
                continue
            if len(real) > 1:
                return False
            turns = {point for part in branch.as_numer_denom() if part.has(t) for point in zeros(part, t, a, b)}
            if not all(branch.subs(t, inside(*pair)).is_nonnegative for pair in pairwise([a, *sorted(turns), b])):
                return False
        return True


@lru_cache(maxsize=256)
def _stand_in(symbol: sp.Symbol, signs: tuple[tuple[str, bool], ...]) -> sp.Dummy:
    """The same one each time, so that the entries of a Gram matrix share what SymPy has found of their parts."""
    return sp.Dummy(symbol.name, real=True, **dict(signs))


def scale_and_shape(weight: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """The factor that is free of x, and the rest. A negative number goes with the rest, as in −ln x."""
    scale, shape = weight.as_independent(x, as_Add=False)
    return (-scale, -shape) if scale.is_negative else (scale, shape)


def is_regular(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> bool:
    """Whether no value of the parameters moves a pole or a cut in between a and b."""
    if not f.has(t) or not f.args or sp.Tuple(f, a, b).free_symbols == {t}:  # quadrature sees a fixed one
        return True
    if f.is_Pow and f.exp.is_Integer:
        clear = f.exp > 0 or _between(f.base, t, a, b).is_zero is False
    elif f.is_Pow or isinstance(f, sp.log):
        clear = _between(f.args[0], t, a, b).is_positive
    else:
        clear = f.is_Add or f.is_Mul or isinstance(f, ENTIRE)
    return bool(clear) and all(is_regular(part, t, a, b) for part in f.args)


def _between(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """f at any point strictly between a and b, in positive symbols, so that SymPy can tell its sign."""
    u, width = sp.Dummy(positive=True), sp.Dummy(positive=True)
    if a.is_infinite or b.is_infinite:
        return sp.factor(f.xreplace({t: a + u if not a.is_infinite else b - u if not b.is_infinite else t}))
    f = f.xreplace({t: (a + u * b) / (1 + u)})
    if not (b - a).is_positive:  # as the conditions say it is
        f = f.xreplace({b: a + width} if b.is_Symbol else {a: b - width} if a.is_Symbol else {})
    return sp.factor(f, deep=True)
