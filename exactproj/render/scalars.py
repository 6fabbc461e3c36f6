"""One number or expression, set in any notation."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from math import lcm
from typing import Any

from flint import fmpq, fmpz

from exactproj import deferred_sympy as sp
from exactproj.exact.expressions import as_real_root
from exactproj.exact.surds import Surd
from exactproj.exact.tidy import Printable
from exactproj.render.boxes import ATOM, PRODUCT, SUM, Box, Edge, between, fill, row
from exactproj.render.factors import (
    HALF,
    ONE,
    Plain,
    Powers,
    added,
    is_negative,
    omitted,
    rational,
    scaled,
    signed_terms,
    split,
    turned,
)
from exactproj.render.notation import Notation, spelling

CONSTANTS = {"Pi": "pi", "Exp1": "e", "ImaginaryUnit": "i", "Infinity": "oo"}  # by the name of SymPy's class
RELATIONS = {"==": "=", "!=": "≠", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}
RENAMED = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
PIECE = 48  # the widest piece of an expression that is broken over lines


class Scalars:
    def __init__(
        self, notation: Notation, symbols: Iterable[sp.Symbol] = (), columns: Iterable[sp.Symbol] = ()
    ) -> None:
        """`symbols` are those on the page, which must not be mistaken for each other. `columns` are the
        variables of a fit, which are words unless they look like letters."""
        self.n = notation
        names = {symbol.name for symbol in symbols}
        spellings = Counter(map(spelling, names))
        self._verbatim = {name for name in names if spellings[spelling(name)] > 1}
        self._verbatim |= {s.name for s in columns if len(spelling(s.name)[0]) > 1 or len(spelling(s.name)[1]) > 2}
        self._dotted = any(len(spelling(name)[0]) > 1 for name in names)  # a·b, where ab is a name too
        self._set: dict[Printable, Box] = {}

    def __call__(self, expr: Printable) -> Box:
        if (value := rational(expr)) is not None:
            return self.whole(int(value)) if value.q == 1 else self.quotient(value)
        if expr not in self._set:
            self._set[expr] = self.quotient(expr) if isinstance(expr, Surd) else self.symbolic(expr)
        return self._set[expr]

    def letter(self, name: str) -> Box:
        return (
            self.n.words(name)._replace(first=Edge.WORD, last=Edge.WORD)
            if name in self._verbatim
            else self.n.symbol(name)
        )

    def symbolic(self, expr: sp.Basic) -> Box:
        if expr.is_Symbol:
            return self.n.sign("⋯") if expr is omitted() else self.letter(expr.name)
        if expr.is_Add:
            return self.sum(expr)
        if expr is sp.S.NegativeInfinity:
            return self.negated(self(sp.oo))
        if expr.is_Mul or (expr.is_Pow and is_negative(expr.exp)):
            return self.quotient(expr)
        if expr.is_Pow:
            return self.power(*expr.args)
        return self.other(expr)

    def other(self, expr: sp.Basic) -> Box:
        n = self.n
        if expr.is_Atom and (constant := CONSTANTS.get(type(expr).__name__)):
            return n.sign(constant)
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

    def power(self, base: Any, exponent: Printable) -> Box:
        if exponent == 1:
            return self(base)
        if (value := rational(exponent)) is not None and value.p == 1:
            return self.n.root(self(base), int(value.q))
        if sp.made(base, "sin", "cos", "tan") and _is_whole(exponent):
            return self.n.function(self.function_name(base), self(*base.args), self(exponent))
        return self.n.power(self(base), self(exponent))

    def quotient(self, expr: Printable) -> Box:
        negative, above, below = self.fraction_parts(expr)
        result = self.n.fraction(self.product(above), self.product(below)) if below else self.product(above)
        return self.negated(result) if negative else result

    def product(self, powers: Powers) -> Box:
        factors = [self.power(*pair) for pair in powers]
        if self._dotted and sum(bool(not isinstance(base, Plain) and base.free_symbols) for base, _ in powers) > 1:
            return between(self.n.sign("times"), (self.n.bound(factor, PRODUCT) for factor in factors))
        return self.n.juxtaposed(factors)

    def fraction_parts(self, expr: Printable) -> tuple[bool, Powers, Powers]:
        """The sign, then the (base, exponent) pairs above and below the line."""
        p, q, powers = split(expr)
        for k, (base, exponent) in enumerate(powers):
            radicand = rational(base) if q > 1 and rational(exponent) == HALF else None
            n = int(radicand) if radicand and radicand.q == 1 else 0
            if n and (q % n == 0 or (n % q == 0 and p * p * n < q * q)):  # 1/√6 and 2/√6, not √6/6 and √6/3
                moved = fmpq(p * n, q)
                p, q, powers[k] = int(moved.p), int(moved.q), (base, -exponent)
        above = [(b, e) for b, e in powers if not is_negative(e)]
        below = [(b, -e) for b, e in powers if is_negative(e)]
        if p < 0 and (opposite := turned(above)):
            p, above = -p, opposite
        above = ([(fmpq(abs(p)), ONE)] if abs(p) != 1 or not above else []) + above
        return p < 0, above, ([(fmpq(q), ONE)] if q > 1 else []) + below

    def sum(self, expr: sp.Expr) -> Box:
        denominators = [split(term)[1] for term in expr.args]
        common = lcm(*denominators)
        if sum(q > 1 for q in denominators) > 1 and omitted() not in expr.args and common <= 6 * max(denominators):
            whole = added([scaled(term, common) for term in expr.args])
            return self.n.fraction(self.sum(whole), self.whole(common))
        return row([piece for sign, term in signed_terms(expr) for piece in self.signed(sign, self(term))], SUM)

    def signed(self, sign: str, term: Box) -> list[Box]:
        return [self.n.sign(sign), self.n.bound(term, PRODUCT)] if sign else [term]

    def pieces(self, expr: Printable) -> Iterator[Box]:
        """The expression with no tall brackets or fraction bars, so that a line may end anywhere."""
        n, whole = self.n, self(expr) if isinstance(expr, Plain) or len(expr.args) < PIECE else None
        if whole and whole.width <= PIECE:
            yield whole
        elif _is_whole(expr):
            digits = str(rational(expr))
            yield from (n.atom(digits[k : k + 10]) for k in range(0, len(digits), 10))
        elif isinstance(expr, Plain) or expr.is_Rational or expr.is_Mul or expr.is_Pow:
            negative, above, below = self.fraction_parts(expr)
            if negative:
                yield n.sign("minus")
            yield from self.factor_pieces(above)
            if below:
                yield from (n.sign("/"), *([n.sign("(")] if len(below) > 1 else []))
                yield from (*self.factor_pieces(below), *([n.sign(")")] if len(below) > 1 else []))
        elif expr.is_Add:
            for sign, term in signed_terms(expr):
                first, *rest = self.pieces(term)
                yield from (row([n.sign(sign), first]) if sign else first, *rest)
        elif expr.is_Relational:
            yield from (*self.pieces(expr.lhs), *fill([n.sign(RELATIONS[expr.rel_op]), *self.pieces(expr.rhs)], PIECE))
        elif expr.is_Function and len(expr.args) == 1:
            yield from (n.words(self.function_name(expr)), n.sign("("), *self.pieces(*expr.args), n.sign(")"))
        else:
            yield self(expr)

    def factor_pieces(self, powers: Powers) -> Iterator[Box]:
        n = self.n
        for k, (base, exponent) in enumerate(powers):
            if k:
                yield n.sign("times")
            inner = list(self.pieces(base))
            if len(inner) == 1:
                yield n.bound(self.power(base, exponent), PRODUCT)
            elif _is_whole(base) and exponent == 1:
                yield from inner
            else:
                closing = n.sign(")")._replace(level=ATOM)
                yield from (n.sign("("), *inner, closing if exponent == 1 else n.power(closing, self(exponent)))


def _is_whole(expr: Printable) -> bool:
    return (value := rational(expr)) is not None and value.q == 1
