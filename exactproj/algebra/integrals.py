"""Inner products of functions. SymPy finds each closed form, and the checker confirms it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise

import sympy as sp
from sympy.simplify.fu import TR8

from exactproj import limits
from exactproj.errors import InputError
from exactproj.exact.quadrature import pieces


class NoClosedForm(InputError):
    pass


def integral(f: sp.Expr, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    name = f"the integral of {f} from {lower} to {upper}"
    symbols = f.free_symbols | lower.free_symbols | upper.free_symbols | {x}
    real = {s: sp.Dummy(s.name, **s.assumptions0 | {"real": True}) for s in symbols}
    t, total = real[x], sp.S.Zero
    with _deadline(name):
        for a, b in pairwise(end.xreplace(real) for end in pieces(f, x, lower, upper)):
            total += _smooth_integral(_branch(f.xreplace(real), t, _inside(a, b)), t, a, b)
    if total.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.AccumBounds):
        raise InputError(f"{name} diverges")
    if total.has(sp.Piecewise):
        raise InputError(f"{name} depends on the signs of its parameters: use a Symbol with positive=True")
    if total.has(sp.Integral, sp.Limit, sp.hyper, sp.meijerg):
        raise NoClosedForm(f"{name} has no closed form that SymPy can find")
    return total.xreplace({dummy: symbol for symbol, dummy in real.items()})


def _inside(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    if a.is_infinite or b.is_infinite:
        return b - 1 if not b.is_infinite else a + 1 if not a.is_infinite else sp.S.Zero
    return (a + b) / 2


def _branch(f: sp.Expr, t: sp.Symbol, point: sp.Expr) -> sp.Expr:
    """The formula that f has around `point`."""
    f = f.replace(lambda e: e.is_Relational, lambda e: e.subs(t, point))
    return f.replace(
        lambda e: isinstance(e, sp.Abs) and e.has(t) and e.args[0].subs(t, point).is_comparable,
        lambda e: e.args[0] * sp.sign(e.args[0].subs(t, point)),
    )


def _smooth_integral(f: sp.Expr, t: sp.Symbol, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """Term by term, since a Gram matrix repeats its terms; whole, if the terms diverge singly."""
    total = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(TR8(f) if f.has(sp.sin, sp.cos) else f)):
        constant, varying = term.as_independent(t, as_Add=False)
        total += constant * _definite(varying.xreplace({t: _T}), a, b)
    if total.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.Integral) and len(sp.expand(f).args) > 1:
        return _definite(f.xreplace({t: _T}), a, b)
    return total


_T = sp.Dummy("t", real=True)


@lru_cache(maxsize=4096)
def _definite(f: sp.Expr, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    base, degree = f.as_base_exp() if f != 1 else (_T, sp.S.Zero)
    if base == _T and degree.is_Integer and degree >= 0:
        return (b ** (degree + 1) - a ** (degree + 1)) / (degree + 1)
    try:
        value = sp.integrate(f, (_T, a, b))
    except (NotImplementedError, sp.PolynomialError, TypeError, ValueError):
        return sp.Integral(f, (_T, a, b))
    # A case such as "k ≠ 0" shows again as a denominator, and so becomes a condition.
    return value.replace(
        lambda e: isinstance(e, sp.Piecewise) and _is_generic(e.args[0].cond), lambda e: e.args[0].expr
    )


def _is_generic(condition: sp.Basic) -> bool:
    excluded = condition.as_set().complement(sp.S.Reals) if len(condition.free_symbols) == 1 else None
    return isinstance(condition, sp.Ne) or isinstance(excluded, sp.FiniteSet)


@contextmanager
def _deadline(name: str) -> Iterator[None]:
    """SymPy's search has no bound of its own. Only the main thread on POSIX can be interrupted."""
    if not hasattr(signal, "SIGVTALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limits.INTEGRAL_SECONDS)
    try:
        yield
    except _OutOfTime:
        raise NoClosedForm(
            f"{name} has no closed form that SymPy finds in the limit of {limits.INTEGRAL_SECONDS} s"
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


class _OutOfTime(BaseException):
    """Not an Exception, which SymPy would catch."""
