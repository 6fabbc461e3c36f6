"""The numbers of one problem, as fractions of polynomials in its generators.

A generator is a parameter, a constant, a function value or a root. A *bound* generator has a
relation, monic in itself over the earlier ones: √2 has g² − 2 and sin t, after cos t, has
g² + cos²t − 1.
Numerators are reduced by the relations and denominators hold no bound generator.

Every relation is true, so what reduces to 0 is zero. The converse is never assumed:
`zero_test` proves it or refuses.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.exact import zero_test

type Poly = fmpq_mpoly


class Field:
    """Grows as generators are met. Its Numbers follow it."""

    def __init__(self) -> None:
        self.generators: list[sp.Expr] = []  # newest first, as the ring orders them
        self.relations: dict[sp.Expr, Poly] = {}  # each in the ring that it was last used in
        self.degrees: dict[sp.Expr, int] = {}  # of those relations
        self.known: dict[Any, Any] = {}  # what has been converted or adjoined
        self.divisors: list[Number] = []  # denominators that `tidy` may put back
        self.assumed: dict[sp.Symbol, dict[str, bool]] = {}  # signs that conditions give
        self.epoch = 0
        self._rebuild()

    @property
    def parameters(self) -> list[sp.Symbol]:
        if (key := ("parameters", self.epoch)) not in self.known:
            self.known[key] = sorted({s for g in self.generators for s in g.free_symbols}, key=str)
        return list(self.known[key])

    @property
    def has_i(self) -> bool:
        return bool(self.relations) and sp.I in self.relations

    @property
    def is_real_and_constant(self) -> bool:
        return not self.has_i and not self.parameters

    def adjoin(self, generator: sp.Expr) -> Number:
        if generator not in self.generators:
            self.generators.insert(0, generator)
            self._rebuild()
        return Number(self, self.variable(generator), self.one)

    def bind(self, generator: sp.Expr, relation: Poly) -> None:
        self.relations[generator] = relation
        self.degrees[generator] = int(relation.degrees()[self.generators.index(generator)])
        self._rebuild()

    @contextmanager
    def unknown(self) -> Iterator[sp.Symbol]:
        """A generator that stands for the unknown of a polynomial, and is then removed."""
        symbol = sp.Dummy()
        self.adjoin(symbol)
        try:
            yield symbol
        finally:
            self.generators.remove(symbol)
            self._rebuild()

    def relation(self, generator: sp.Expr) -> Poly:
        """It is moved into the present ring only now, since moving hundreds each time that the ring grows is slow."""
        if (relation := self.relations[generator]).context() is not self.ring:
            relation = self.relations[generator] = relation.project_to_context(self.ring)
        return relation

    def variable(self, generator: sp.Expr) -> Poly:
        return self.ring.gen(self.generators.index(generator))

    def support(self, p: Poly) -> list[sp.Expr]:
        """The generators that occur in p, newest first."""
        return [g for g, degree in zip(self.generators, p.degrees()) if degree > 0]

    def coefficients(self, p: Poly, generator: sp.Expr) -> list[Number]:
        """p as a polynomial in one generator, constant first."""
        variable, result = self.variable(generator), []
        while p:
            p, remainder = divmod(p, variable)
            result.append(Number(self, remainder, self.one))
        return result

    def univariate(self, p: Poly, generator: sp.Expr) -> fmpq_poly | None:
        """p as a polynomial in one generator, if its coefficients are then rational."""
        coefficients = self.coefficients(p, generator)
        values = [value for c in coefficients if (value := c.rational()) is not None]
        return fmpq_poly(values) if len(values) == len(coefficients) else None

    def reduce(self, p: Poly) -> Poly:
        if self._rules and not p.is_constant():
            degrees = p.degrees()
            for index, degree, generator in self._rules:
                if degrees[index] >= degree:
                    p %= self.relation(generator)
                    if p.is_constant():
                        break
                    degrees = p.degrees()
        return p

    def fraction(self, num: Poly, den: Poly | None = None) -> Number:
        """num/den in lowest terms, with a monic denominator."""
        num = self.reduce(num)
        limits.require(len(num), limits.TERMS, "the number of terms in an expression")
        if den is None or den.is_one():
            return Number(self, num, self.one)
        common = num.gcd(den) * den.leading_coefficient()
        return Number(self, num / common, den / common)

    def number(self, value: Scalar) -> Number:
        if isinstance(value, Number):
            return value
        return Number(self, self.ring.constant(value), self.one)

    def _rebuild(self) -> None:
        names = tuple(f"g{k}" for k in reversed(range(len(self.generators))))
        self.ring = fmpq_mpoly_ctx.get(names, "lex")
        self.one = self.ring.constant(1)
        self._rules = [(k, self.degrees[g], g) for k, g in enumerate(self.generators) if g in self.degrees]
        self.epoch += 1


def times(p: Poly, q: Poly) -> Poly:
    """p·q, refused beforehand if it would take too long."""
    limits.require(len(p) * len(q), limits.TERM_PRODUCTS, "a product of expressions, in terms,")
    return p * q


class Number:
    """An element of a Field. It is false exactly when it is zero."""

    __slots__ = ("_den", "_epoch", "_num", "expr", "field")

    def __init__(self, field: Field, num: Poly, den: Poly) -> None:
        self.field, self._num, self._den, self._epoch = field, num, den, field.epoch
        self.expr: sp.Expr | None = None  # how it was typed or last written

    @property
    def parts(self) -> tuple[Poly, Poly]:
        """Numerator and denominator in the field's present ring."""
        field = self.field
        if self._epoch != field.epoch:
            self._num = field.reduce(self._num.project_to_context(field.ring))
            self._den = self._den.project_to_context(field.ring)
            self._epoch = field.epoch
        return self._num, self._den

    @property
    def support(self) -> list[sp.Expr]:
        num, den = self.parts
        degrees = zip(self.field.generators, num.degrees(), den.degrees())
        return [g for g, above, below in degrees if above > 0 or below > 0]

    @property
    def parameters(self) -> set[sp.Symbol]:
        return {symbol for g in self.support for symbol in g.free_symbols} if self.field.parameters else set()

    def rational(self) -> fmpq | None:
        num, den = self.parts
        if num.is_constant() and den.is_one():
            return num.leading_coefficient() if num else fmpq(0)
        return None

    def conjugate(self) -> Number:
        """Every generator but i is real."""
        if not self.field.has_i:
            return self
        num, den = self.parts
        return Number(self.field, 2 * (num % self.field.variable(sp.I)) - num, den)

    def __bool__(self) -> bool:
        return not zero_test.is_zero(self)

    def __neg__(self) -> Number:
        num, den = self.parts
        return Number(self.field, -num, den)

    def __add__(self, other: Scalar) -> Number:
        (a, b), (c, d) = self.parts, self.field.number(other).parts
        if b == d:
            return self.field.fraction(a + c, b)
        common = b.gcd(d)
        b, d = b / common, d / common
        return self.field.fraction(times(a, d) + times(c, b), times(b, d) * common)

    def __mul__(self, other: Scalar) -> Number:
        (a, b), (c, d) = self.parts, self.field.number(other).parts
        if b.is_one() and d.is_one() and (a.is_constant() or c.is_constant()):  # nothing to reduce
            return Number(self.field, a * c, b)
        return self.field.fraction(times(a, c), times(b, d))

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Scalar) -> Number:
        return self + -other

    def __rsub__(self, other: Scalar) -> Number:
        return -self + other

    def __truediv__(self, other: Scalar) -> Number:
        return self * zero_test.inverse(self.field.number(other))

    def __rtruediv__(self, other: Scalar) -> Number:
        return zero_test.inverse(self) * other

    def __pow__(self, exponent: int) -> Number:
        if exponent < 0:
            return (1 / self) ** -exponent
        if exponent < 2:
            return self if exponent else self.field.number(1)
        num, den = self.parts
        bits = max((c.height_bits() for c in num.coeffs() + den.coeffs()), default=0)
        limits.require(0.3 * bits * exponent, 10 * limits.DIGITS, "the number of digits in a power")
        degree = max(num.total_degree(), den.total_degree())
        limits.require(degree * exponent, limits.EXPONENT, "the degree of a power")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half


type Scalar = Number | fmpq | fmpz | int
