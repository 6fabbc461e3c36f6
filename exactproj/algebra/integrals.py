"""Inner products of functions. Each closed form is found by parts or by SymPy, and the checker confirms it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import sympy as sp

from exactproj.algebra.waves import as_sum, by_parts
from exactproj.errors import InputError
from exactproj.symbolic.deadline import NoClosedForm, deadline
from exactproj.symbolic.intervals import Interval, is_regular

ADVICE = "give numbers, or a Symbol with positive=True"


@dataclass(frozen=True)
class IntegralName:
    """For a message. It is printed only if there is one, since printing takes longer than most integrals."""

    f: sp.Expr
    on: Interval

    def __str__(self) -> str:
        return f"the integral of {self.f} from {self.on.lower} to {self.on.upper}"


def closed_forms(f: sp.Expr, on: Interval) -> Iterator[tuple[sp.Expr, list[sp.Expr]]]:
    """SymPy's value, and then a second try: it often takes a parameter to be positive without saying so.
    Where the integrand is even in the parameter, its absolute value mends that."""
    value, divisors = integral(f, on)
    yield value, divisors
    parameters = f.free_symbols - sp.Tuple(on.x, on.lower, on.upper).free_symbols
    if even := {a: sp.Abs(a) for a in parameters if f.xreplace({a: -a}) == f}:
        positive = replace(on, assumed={**on.assumed, **dict.fromkeys(even, {"positive": True})})
        value, divisors = integral(f, positive)
        yield value.xreplace(even), [*divisors, *sorted(even, key=str)]


def integral(f: sp.Expr, on: Interval) -> tuple[sp.Expr, list[sp.Expr]]:
    """Its value, and the expressions in the parameters that must not vanish."""
    name, real = IntegralName(f, on), on.real(f)
    t, total = real[on.x], sp.S.Zero
    with deadline(name):
        for branch, a, b in on.branches(f, real):
            if not is_regular(branch, t, a, b):
                raise InputError(f"whether {name} exists depends on its parameters: {ADVICE}")
            total += _smooth_integral(branch, t, a, b)
    infinite = total.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.AccumBounds)
    if total.has(sp.Piecewise) or (infinite and len(real) > 1):
        raise InputError(f"{name} diverges, or depends on the signs of its parameters: {ADVICE}")
    if infinite:
        raise InputError(f"{name} diverges")
    if total.has(sp.Integral, sp.Limit, sp.hyper, sp.meijerg):
        raise NoClosedForm(f"{name} has no closed form that SymPy can find")
    given = {dummy: symbol for symbol, dummy in real.items()}
    divisors = [p.base.xreplace(given) for p in total.atoms(sp.Pow) if p.exp.is_negative and p.base.free_symbols]
    return total.xreplace(given), sorted(divisors, key=sp.default_sort_key)


def _smooth_integral(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """Term by term, since a Gram matrix repeats its terms; whole, if the terms diverge singly."""
    total = sp.S.Zero
    for term in sp.Add.make_args(as_sum(f)):
        constant, varying = term.as_independent(t, as_Add=False)
        total += constant * _definite(varying, t, a, b)
    if total.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.Integral) and len(sp.expand(f).args) > 1:
        return _definite(f, t, a, b)
    return total


@lru_cache(maxsize=4096)
def _definite(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    if (value := by_parts(f, t, a, b)) is not None:
        return value
    try:
        value = sp.integrate(f, (t, a, b))
    except NotImplementedError, sp.PolynomialError, TypeError, ValueError:
        return sp.Integral(f, (t, a, b))
    # A case such as "k ≠ 0" shows again as a denominator, and so becomes a condition.
    return value.replace(
        lambda e: isinstance(e, sp.Piecewise) and _is_generic(e.args[0].cond), lambda e: e.args[0].expr
    )


def _is_generic(condition: sp.Basic) -> bool:
    excluded = condition.as_set().complement(sp.S.Reals) if len(condition.free_symbols) == 1 else None
    return isinstance(condition, sp.Ne) or isinstance(excluded, sp.FiniteSet)
