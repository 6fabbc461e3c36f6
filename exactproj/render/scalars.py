"""One SymPy expression, set in any notation."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from math import lcm
from typing import Any

import sympy as sp
from flint import fmpz

from exactproj.exact.expressions import as_real_root
from exactproj.render.boxes import ATOM, PRODUCT, SUM, Box, between, fill, row
from exactproj.render.notation import Notation, spelling

CONSTANTS = {sp.pi: "pi", sp.E: "e", sp.I: "i", sp.oo: "oo"}
RELATIONS = {"==": "=", "!=": "≠", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}
RENAMED = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
OMITTED = sp.Dummy("omitted")  # stands for the rest of a long sum
PIECE = 48  # the widest piece of an expression that is broken over lines


class Scalars:
    def __init__(self, notation: Notation, symbols: Iterable[sp.Symbol] = ()) -> None:
        """`symbols` are those on the page, which must not be mistaken for each other."""
        self.n = notation
        names = {symbol.name for symbol in symbols}
        spellings = Counter(map(spelling, names))
        self._verbatim = {name for name in names if spellings[spelling(name)] > 1}
        self._dotted = any(len(spelling(name)[0]) > 1 for name in names)  # a·b, where ab is a name too
        self._set: dict[sp.Basic, Box] = {}

    def __call__(self, expr: sp.Basic) -> Box:
        if expr not in self._set:
            self._set[expr] = self.any(expr)
        return self._set[expr]

    def any(self, expr: sp.Basic) -> Box:
        if expr.is_Integer:
            return self.whole(expr.p)
        if expr.is_Symbol:
            if expr.name in self._verbatim:
                return self.n.words(expr.name)
            return self.n.sign("⋯") if expr is OMITTED else self.n.symbol(expr.name)
        if expr.is_Add:
            return self.sum(expr)
        if expr is sp.S.NegativeInfinity:
            return self.negated(self(sp.oo))
        if expr.is_Rational or expr.is_Mul or (expr.is_Pow and is_negative(expr.exp)):
            return self.quotient(expr)
        if expr.is_Pow:
            return self.power(*expr.args)
        return self.other(expr)

    def other(self, expr: sp.Basic) -> Box:
        n = self.n
        if expr in CONSTANTS:
            return n.sign(CONSTANTS[expr])
        if isinstance(expr, sp.exp):
            return n.power(n.sign("e"), self(expr.exp))
        if isinstance(expr, sp.Abs):
            return n.fenced(self(*expr.args), "|")
        if expr.is_Relational:
            return row([self(expr.lhs), n.sign(RELATIONS[expr.rel_op]), self(expr.rhs)], SUM)
        if isinstance(expr, sp.And | sp.Or):
            parts = [n.parens(self(a)) if isinstance(a, sp.Or) else self(a) for a in expr.args]
            return between(n.sign("&" if isinstance(expr, sp.And) else "or"), parts, SUM)
        if root := as_real_root(expr):
            return self(root)
        if isinstance(expr, sp.Piecewise):
            return n.cases([(self(v), None if c is sp.true else self(c)) for v, c in expr.args])
        if isinstance(expr, sp.Integral):
            return n.integral(self(expr.function), *map(self, expr.limits[0]))
        if expr.is_NumberSymbol:
            return n.symbol("gamma" if expr is sp.EulerGamma else "G")
        if expr.is_Function:
            return n.function(self.function_name(expr), between(n.sign(","), map(self, expr.args)))
        raise TypeError(f"no way to print a {type(expr).__name__}")

    def function_name(self, expr: sp.Expr) -> str:
        return RENAMED.get(expr.func.__name__, expr.func.__name__)

    def whole(self, number: int) -> Box:
        digits = self.n.atom(str(fmpz(abs(number))))  # Python's own str stops at 4,300 digits
        return self.negated(digits) if number < 0 else digits

    def negated(self, inner: Box) -> Box:
        return row([self.n.sign("minus"), self.n.bound(inner, PRODUCT)], SUM)

    def decimal(self, value: Decimal) -> Box:
        if value < 0:
            return self.negated(self.decimal(value.copy_abs()))
        if -5 <= value.adjusted() < max(len(value.as_tuple().digits), 1) or not value:
            return self.n.atom(f"{value:f}")
        return self.n.scientific(f"{value:e}".partition("e")[0], self.whole(value.adjusted()))

    def power(self, base: sp.Expr, exponent: sp.Expr) -> Box:
        if exponent == 1:
            return self(base)
        if exponent.is_Rational and exponent.p == 1:
            return self.n.root(self(base), exponent.q)
        if isinstance(base, sp.sin | sp.cos | sp.tan) and exponent.is_Integer:
            return self.n.function(self.function_name(base), self(*base.args), self(exponent))
        return self.n.power(self(base), self(exponent))

    def quotient(self, expr: sp.Expr) -> Box:
        negative, above, below = self.fraction_parts(expr)
        result = self.n.fraction(self.product(above), self.product(below)) if below else self.product(above)
        return self.negated(result) if negative else result

    def product(self, powers: list[Any]) -> Box:
        factors = [self.power(*pair) for pair in powers]
        if self._dotted and sum(bool(base.free_symbols) for base, _ in powers) > 1:
            return between(self.n.sign("times"), (self.n.bound(factor, PRODUCT) for factor in factors))
        return self.n.juxtaposed(factors)

    def fraction_parts(self, expr: sp.Expr) -> tuple[bool, list[Any], list[Any]]:
        """The sign, then the (base, exponent) pairs above and below the line."""
        p, q, powers = split(expr)
        for k, (base, exponent) in enumerate(powers):
            n = base.p if base.is_Integer and exponent == sp.S.Half and q > 1 else 0
            if n and (q % n == 0 or (n % q == 0 and p * p * n < q * q)):  # 1/√6 and 2/√6, not √6/6 and √6/3
                moved = sp.Rational(p * n, q)
                p, q, powers[k] = moved.p, moved.q, (base, -exponent)
        above = [(b, e) for b, e in powers if not is_negative(e)]
        below = [(b, -e) for b, e in powers if is_negative(e)]
        if p < 0 and (turned := _turned(above)):
            p, above = -p, turned
        above = [(sp.Integer(abs(p)), sp.S.One)] * (abs(p) != 1 or not above) + above
        return p < 0, above, [(sp.Integer(q), sp.S.One)] * (q > 1) + below

    def sum(self, expr: sp.Expr) -> Box:
        denominators = [split(term)[1] for term in expr.args]
        common = lcm(*denominators)
        if sum(q > 1 for q in denominators) > 1 and OMITTED not in expr.args and common <= 6 * max(denominators):
            whole = sp.Add(*(scaled(term, common) for term in expr.args), evaluate=False)
            return self.n.fraction(self.sum(whole), self.whole(common))
        return row([piece for sign, term in signed_terms(expr) for piece in self.signed(sign, self(term))], SUM)

    def signed(self, sign: str, term: Box) -> list[Box]:
        return [self.n.sign(sign), self.n.bound(term, PRODUCT)] if sign else [term]

    def pieces(self, expr: sp.Basic) -> Iterator[Box]:
        """The expression with no tall brackets or fraction bars, so that a line may end anywhere."""
        n, whole = self.n, self(expr) if len(expr.args) < PIECE else None
        if whole and whole.width <= PIECE:
            yield whole
        elif expr.is_Integer:
            digits = str(fmpz(expr.p))
            yield from (n.atom(digits[k : k + 10]) for k in range(0, len(digits), 10))
        elif expr.is_Add:
            for sign, term in signed_terms(expr):
                first, *rest = self.pieces(term)
                yield from (row([n.sign(sign), first]) if sign else first, *rest)
        elif expr.is_Relational:
            yield from (*self.pieces(expr.lhs), *fill([n.sign(RELATIONS[expr.rel_op]), *self.pieces(expr.rhs)], PIECE))
        elif expr.is_Rational or expr.is_Mul or expr.is_Pow:
            negative, above, below = self.fraction_parts(expr)
            yield from [n.sign("minus")] * negative
            yield from self.factor_pieces(above)
            if below:
                yield from (n.sign("/"), *[n.sign("(")] * (len(below) > 1))
                yield from (*self.factor_pieces(below), *[n.sign(")")] * (len(below) > 1))
        elif expr.is_Function and len(expr.args) == 1:
            yield from (n.words(self.function_name(expr)), n.sign("("), *self.pieces(*expr.args), n.sign(")"))
        else:
            yield self(expr)

    def factor_pieces(self, powers: list[Any]) -> Iterator[Box]:
        n = self.n
        for k, (base, exponent) in enumerate(powers):
            yield from [n.sign("times")] * (k > 0)
            inner = list(self.pieces(base))
            if len(inner) == 1:
                yield n.bound(self.power(base, exponent), PRODUCT)
            elif base.is_Integer and exponent == 1:
                yield from inner
            else:
                closing = n.sign(")")._replace(level=ATOM)
                yield from (n.sign("("), *inner, closing if exponent == 1 else n.power(closing, self(exponent)))


def is_negative(expr: sp.Expr) -> bool:
    """By its leading sign, without asking SymPy to reason."""
    lead = expr.args[0] if expr.is_Mul else expr
    return bool(lead.is_Rational and lead.p < 0)


def split(expr: sp.Expr) -> tuple[int, int, list[tuple[sp.Expr, sp.Expr]]]:
    """p, q and the powers whose product with p/q is `expr`, in the order that books write them."""
    if expr.is_Rational:
        return expr.p, expr.q, []
    coefficient, powers = sp.S.One, []
    for factor in _flat_factors(expr):
        if factor.is_Rational:
            coefficient *= factor
        else:
            powers.append(factor.args if factor.is_Pow else (factor, sp.S.One))
    return coefficient.p, coefficient.q, sorted(powers, key=lambda pair: _factor_order(pair[0]))


def scaled(expr: sp.Expr, factor: sp.Expr | int) -> sp.Expr:
    """A rational multiple, with nothing else evaluated."""
    p, q, powers = split(expr)
    return assembled(sp.Rational(p, q) * factor, powers)


def assembled(coefficient: sp.Expr, powers: list[tuple[sp.Expr, sp.Expr]]) -> sp.Expr:
    factors = [b if e == 1 else sp.Pow(b, e, evaluate=False) for b, e in powers if e != 0]
    if not coefficient or not factors:
        return coefficient
    return sp.Mul(*[coefficient] * (coefficient != 1), *factors, evaluate=False)


def elided(expr: sp.Expr, terms: int) -> sp.Expr:
    """With only the first terms of each longer sum."""
    if expr.is_Add:
        kept = [elided(term, terms) for term in sorted(expr.args, key=_term_order)[: terms + 1]]
        return sp.Add(*(kept if len(kept) == len(expr.args) else [*kept[:terms], OMITTED]), evaluate=False)
    p, q, powers = split(expr)
    return assembled(sp.Rational(p, q), [(elided(b, terms) if b.is_Add else b, e) for b, e in powers])


def signed_terms(expr: sp.Expr) -> list[tuple[str, sp.Expr]]:
    """Highest degree first, but 1 + √2, 1 + 2i and 18 − 6e as people write them."""
    terms = sorted(expr.args, key=_term_order)
    if len(terms) == 2 and is_negative(terms[0]) and not is_negative(terms[1]) and not terms[1].has(sp.I, OMITTED):
        terms.reverse()
    signs = ["-" if is_negative(term) else "+" for term in terms]
    signs[0] = "minus" if signs[0] == "-" else ""
    return [(sign, scaled(term, -1) if is_negative(term) else term) for sign, term in zip(signs, terms)]


def _flat_factors(expr: sp.Expr) -> list[sp.Expr]:
    return [f for part in expr.args for f in _flat_factors(part)] if expr.is_Mul else [expr]


def _turned(powers: list[Any]) -> list[Any] | None:
    """−(a − 1) as (1 − a)."""
    for k, (base, exponent) in enumerate(powers):
        if (
            base.is_Add
            and exponent == 1
            and 2 * sum(map(is_negative, base.args)) >= len(base.args)
            and OMITTED not in base.args
        ):
            opposite = sp.Add(*(scaled(term, -1) for term in base.args), evaluate=False)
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
    return term is OMITTED, any(b is sp.I for b, _ in powers), -degree, named, len(powers), radicands
