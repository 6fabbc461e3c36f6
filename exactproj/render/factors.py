"""An expression taken apart into terms and factors, in the order that books write them.

A rational or a surd is taken apart in the same way, without SymPy.
"""

from functools import cache, lru_cache
from typing import Any

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact.expressions import rational_expr, rational_value
from exactproj.exact.surds import Surd
from exactproj.exact.tidy import Printable

type Powers = list[tuple[Any, Any]]  # each base with its exponent, as rationals or as SymPy's expressions
Plain = fmpq | Surd
ONE, HALF = fmpq(1), fmpq(1, 2)


@cache
def omitted() -> sp.Symbol:
    """Stands for the rest of a long sum."""
    return sp.Dummy("omitted")


def rational(expr: Printable) -> fmpq | None:
    """Its value, if it is a rational of either kind."""
    if isinstance(expr, Plain):
        return expr if isinstance(expr, fmpq) else None
    return rational_value(expr) if expr.is_Rational else None


def terms_of(expr: Printable) -> tuple[Printable, ...]:
    return expr.args if not isinstance(expr, Plain) and expr.is_Add else (expr,)


def is_negative(expr: Printable) -> bool:
    """Judges by the leading sign, without asking SymPy to reason."""
    if isinstance(expr, Plain):
        return split(expr)[0] < 0
    lead = expr.args[0] if expr.is_Mul else expr
    return bool(lead.is_Rational and lead.p < 0)


def split(expr: Printable) -> tuple[int, int, Powers]:
    """p, q and the powers whose product with p/q is `expr`."""
    if isinstance(expr, Surd):
        return int(expr.coefficient.p), int(expr.coefficient.q), [(fmpq(expr.radicand), HALF)]
    if isinstance(expr, fmpq) or expr.is_Rational:
        return int(expr.p), int(expr.q), []
    coefficient, powers = sp.S.One, []
    for factor in _flat_factors(expr):
        if factor.is_Rational:
            coefficient *= factor
        else:
            powers.append(factor.args if factor.is_Pow else (factor, sp.S.One))
    return coefficient.p, coefficient.q, sorted(powers, key=lambda pair: _factor_order(pair[0]))


def scaled(expr: Printable, factor: int) -> Printable:
    """A whole multiple, with nothing else evaluated."""
    p, q, powers = split(expr)
    return assembled(fmpq(p, q) * factor, powers)


def assembled(coefficient: fmpq, powers: Powers) -> Printable:
    if not coefficient or not (powers := [(b, e) for b, e in powers if e != 0]):
        return coefficient
    factors = [b if e == 1 else sp.Pow(b, e, evaluate=False) for b, e in powers]
    return sp.Mul(*([rational_expr(coefficient)] if coefficient != 1 else []), *factors, evaluate=False)


def added(terms: list[Printable]) -> sp.Expr:
    return sp.Add(*(rational_expr(term) if isinstance(term, fmpq) else term for term in terms), evaluate=False)


def elided(expr: sp.Expr, terms: int) -> sp.Expr:
    """The expression with only the first terms of each longer sum."""
    if isinstance(expr, Plain) or expr.is_Rational:
        return expr
    if expr.is_Add:
        kept = [elided(term, terms) for term in sorted(expr.args, key=_term_order)[: terms + 1]]
        return added(kept if len(kept) == len(expr.args) else [*kept[:terms], omitted()])
    p, q, powers = split(expr)
    return assembled(fmpq(p, q), [(elided(b, terms) if b.is_Add else b, e) for b, e in powers])


def signed_terms(expr: sp.Expr) -> list[tuple[str, sp.Expr]]:
    """Highest degree first, but 1 + √2, 1 + 2i and 18 − 6e as people write them."""
    terms = sorted(expr.args, key=_term_order)
    if len(terms) == 2 and is_negative(terms[0]) and not is_negative(terms[1]) and not terms[1].has(sp.I, omitted()):
        terms.reverse()
    signs = ["-" if is_negative(term) else "+" for term in terms]
    signs[0] = "minus" if signs[0] == "-" else ""
    return [(sign, scaled(term, -1) if is_negative(term) else term) for sign, term in zip(signs, terms)]


def _flat_factors(expr: sp.Expr) -> list[sp.Expr]:
    return [f for part in expr.args for f in _flat_factors(part)] if expr.is_Mul else [expr]


def turned(powers: Powers) -> Powers | None:
    """−(a − 1) as (1 − a)."""
    for k, (base, exponent) in enumerate(powers):
        if (
            len(terms_of(base)) > 1
            and exponent == 1
            and 2 * sum(map(is_negative, base.args)) >= len(base.args)
            and omitted() not in base.args
        ):
            opposite = added([scaled(term, -1) for term in base.args])
            return [*powers[:k], (opposite, exponent), *powers[k + 1 :]]
    return None


@lru_cache(maxsize=1024)
def _factor_order(base: sp.Expr) -> tuple[int, int, str]:
    kinds = (base.is_Rational, base is sp.I, base.is_NumberSymbol, base.is_Atom, not base.args, base.is_Add)
    rank = next((k for k, holds in enumerate(kinds) if holds), len(kinds))
    name = base.name if base.is_Symbol else type(base).__name__ + "".join(sorted(s.name for s in base.free_symbols))
    return rank, len(name) if base.is_Symbol else 0, name


@lru_cache(maxsize=4096)
def _term_order(term: sp.Expr) -> tuple[Any, ...]:
    powers = [b.as_base_exp() if isinstance(b, sp.exp) and b.exp.is_Rational else (b, e) for b, e in split(term)[2]]
    varying = [(b, e) for b, e in powers if b is not sp.I and not b.is_Rational and not b.is_Add]
    degree = sum(float(e) if e.is_Rational else 1 for _, e in varying)
    named = [(_factor_order(b), -float(e) if e.is_Rational else 0) for b, e in varying]
    radicands = [b.p for b, _ in powers if b.is_Integer]
    return term is omitted(), any(b is sp.I for b, _ in powers), -degree, named, len(powers), radicands
