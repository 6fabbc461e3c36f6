"""Numbers written as a book would: factored, with the shorter of two equal forms."""

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact.expressions import power, product, rational_expr
from exactproj.exact.factoring import circles, factors, polynomial_content, with_divisors_restored
from exactproj.exact.field import Field, Number, Poly, Scalar
from exactproj.exact.surds import Surd

type Printable = sp.Basic | fmpq | Surd

COLLECTED = 8  # terms, from which a sum is grouped


def to_expr(x: Scalar) -> sp.Expr:
    if not isinstance(x, Number):
        return rational_expr(x)
    if x.expr is None:
        x.expr = _written(x)
    return x.expr


def printable(x: Scalar | Surd) -> Printable:
    """What the printer takes. A rational needs no SymPy for that."""
    return to_expr(x) if isinstance(x, Number) else x if isinstance(x, Surd) else fmpq(x)


def expanded(field: Field, p: Poly) -> sp.Expr:
    """p as a sum of terms, in sines where that is shorter than in cosines."""
    for sine, cosine in circles(field):
        rest, in_sines, square = p, p * 0, field.one
        while rest:
            rest, low = divmod(rest, cosine**2)
            in_sines += low * square
            square *= 1 - field.variable(sine) ** 2
        p = in_sines if len(in_sines) < len(p) else p
    if len(p) >= COLLECTED and (linear := _linear_parameters(field, p)):
        groups = [(g, *polynomial_content(field.coefficients(p, g)[1].parts[0])) for g in linear]
        return sp.Add(*(sp.Mul(rational_expr(c), g, expanded(field, rest)) for g, c, rest in groups))
    return sp.Add(*(_term(field, c, powers) for powers, c in p.terms()))


def _term(field: Field, coefficient: fmpq, powers: tuple[int, ...]) -> sp.Expr:
    """The entries of a matrix share their monomials, and SymPy is slow to build one."""
    key = "monomial", field.epoch, tuple(map(int, powers))
    if key not in field.known:
        field.known[key] = product(*(g ** int(k) for g, k in zip(field.generators, powers) if k)).as_coeff_Mul()
    scale, monomial = field.known[key]
    number = rational_expr(coefficient) if scale == 1 else rational_expr(coefficient) * scale
    if number == 1 or monomial == 1 or monomial.is_Add:
        return monomial if number == 1 else number * monomial
    return sp.Mul(number, *sp.Mul.make_args(monomial), evaluate=False)


def _linear_parameters(field: Field, p: Poly) -> list[sp.Expr]:
    """Parameters, such as the entries of b, of which every term has exactly one."""
    found, rest = [], p
    for g, degree in zip(field.generators, p.degrees()):
        remainder = rest % field.variable(g)
        if degree == 1 and g.is_Symbol and rest - remainder == p - p % field.variable(g):
            found.append(g)
            rest = remainder
    return found if not rest and 1 < len(found) <= len(p) // 2 else []


def _written(x: Number) -> sp.Expr:
    field, (num, den) = x.field, x.parts
    if (value := x.rational()) is not None:
        return rational_expr(value)
    if len(num) == 1 and den.is_one() and not any(len(d.parts[0]) == 1 for d in field.divisors):
        return _term(field, num.leading_coefficient(), num.monomial(0))
    if x.parameters or not den.is_one():
        content, parts = factors(x)
        if len(parts) == 1 and parts[0][1] == 1:  # SymPy would spread the content over it anyway
            return expanded(field, parts[0][0].parts[0] * content)
    else:
        top, divisors = with_divisors_restored(x)
        if not divisors:
            return expanded(field, num)
        content, parts = fmpq(1), [(top, 1), *((d, -n) for d, n in divisors)]
    return product(rational_expr(content), *(_raised(f, n) for f, n in parts))


def _raised(f: Number, exponent: int) -> sp.Expr:
    field, (num, den) = f.field, f.parts
    if (key := ("factor", field.epoch, str(f.parts))) not in field.known:  # a denominator recurs
        field.known[key] = expanded(field, num) if den.is_one() else expanded(field, num) / expanded(field, den)
    base = field.known[key]
    return base if exponent == 1 else power(base, sp.Integer(exponent))
