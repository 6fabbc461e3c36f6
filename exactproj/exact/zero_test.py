"""Deciding whether a Number is zero, and inverting it when it is not.

Non-zero is proved by a ball that excludes 0. A hidden zero, such as √(3+2√2) − 1 − √2, shares
a factor with a relation: Euclid's algorithm finds it, and the relation is replaced by the factor
that the generator satisfies ("dynamic evaluation"). So fields are only refined where needed.
"""

from itertools import islice
from typing import TYPE_CHECKING

from flint import arb, ctx

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError
from exactproj.exact import polynomials
from exactproj.exact.balls import excludes_zero
from exactproj.exact.expressions import rational_expr
from exactproj.exact.number_balls import PRECISIONS, enclosure, sample_points

if TYPE_CHECKING:
    from exactproj.exact.field import Field, Number, Poly


def is_zero(x: Number) -> bool:
    field, p = x.field, x.parts[0]
    if p.is_constant():
        return not p
    support = field.support(p)
    if all(g.is_Symbol or g is sp.I for g in support):
        return False
    if len(p) == 1 and all(g.is_Pow and g.base.is_Integer and g.base.p for g in support):
        return False  # a product of roots of integers
    if not _modulo_sibling_roots(field, p):
        return True
    if _is_separated(x, PRECISIONS[0]):
        return False
    if _vanishes_by_identities(field, p):
        return True
    epoch = field.epoch
    if generator := _newest_bound(field, p):
        if not any(field.coefficients(p, generator)):  # the hidden zero lies lower in the tower
            return True
        if field.epoch == epoch:
            _bezout_or_split(x, generator)
    if field.epoch != epoch:
        return is_zero(x)
    if any(_is_separated(x, bits) for bits in PRECISIONS[1:]):
        return False
    raise _undecided(x)


def inverse(x: Number) -> Number:
    if is_zero(x):
        raise ZeroDivisionError("division by zero")
    field, (p, den) = x.field, x.parts
    generator = _newest_bound(field, p)
    if generator is None:
        return field.fraction(den, p)
    relation = field.coefficients(field.relation(generator), generator)
    top, bottom, g = field.fraction(p), field.fraction(den), field.adjoin(generator)
    if len(relation) == 3:  # the other root of a quadratic gives the norm without Euclid
        conjugate = polynomials.value_at(field.coefficients(p, generator), -relation[1] - g)
        if norm := top * conjugate:
            return conjugate * bottom * inverse(norm)
    cofactor = _bezout_or_split(top, generator)
    return inverse(x) if cofactor is None else polynomials.value_at(cofactor, g) * bottom


def polynomial_expr(field: Field, p: Poly) -> sp.Expr:
    return sp.Add(
        *(
            rational_expr(c) * sp.Mul(*(g ** int(e) for g, e in zip(field.generators, exponents) if e))
            for exponents, c in p.terms()
        )
    )


def _is_separated(x: Number, bits: int) -> bool:
    """Whether a ball proves x non-zero somewhere; the conditions of an answer say where."""
    symbols = x.parameters
    with ctx.workprec(bits + max(c.height_bits() for c in x.parts[0].coeffs())):
        return any(
            excludes_zero(enclosure(x, {symbol: arb(value) for symbol, value in point.items()}))
            for point in islice(sample_points(symbols), None if symbols else 1)
        )


def _newest_bound(field: Field, p: Poly) -> sp.Expr | None:
    return next((g for g in field.support(p) if g in field.relations), None)


def _bezout_or_split(x: Number, generator: sp.Expr) -> list[Number] | None:
    """The inverse of x's numerator as a polynomial in the generator, or None after refining."""
    field = x.field
    relation = field.coefficients(field.relation(generator), generator)
    f = polynomials.trimmed(field.coefficients(x.parts[0], generator))
    common, cofactor = polynomials.bezout(f, relation)
    if len(common) == 1:
        return cofactor
    # √(a²) is a on one side of 0 and −a on the other, so no single relation would be true.
    varies = generator.free_symbols or any(c.parameters for c in common)
    if varies and any(g.free_symbols and g.has(sp.Abs) or _has_root_of_parameter(g) for g in x.support):
        raise _undecided(x)
    g = field.adjoin(generator)
    factors = common, polynomials.divide(relation, common)[0]
    for bits in PRECISIONS:
        for kept, other in (factors, factors[::-1]):
            value = polynomials.value_at(other, g)
            if value.parts[0] and _is_separated(value, bits):
                num, den = polynomials.value_at(kept, g).parts
                if not den.is_one() or not num:
                    raise _undecided(x)
                field.bind(generator, num)
                return None
    raise _undecided(x)


def _has_root_of_parameter(generator: sp.Expr) -> bool:
    return any(p.base.free_symbols and not p.exp.is_Integer for p in generator.atoms(sp.Pow))


def _modulo_sibling_roots(field: Field, p: Poly) -> Poly:
    """p reduced by what distinct roots of one polynomial f satisfy together.

    The second is a root of f(x)/(x − λ₁), and so on. This sums over all the roots of f
    without ever inverting in the splitting field.
    """
    families: dict[tuple[sp.Expr, sp.PurePoly], list[sp.Expr]] = {}
    for g in reversed(field.support(p)):
        scale, named = g.as_coeff_Mul()  # SymPy writes some roots as multiples of others
        if isinstance(named, sp.CRootOf):
            families.setdefault((scale, named.poly), []).append(g)
    for (scale, f), members in families.items():
        coefficients = (c / f.LC() * scale**k for k, c in enumerate(f.all_coeffs()))
        rest, rules = [field.one * c.p / c.q for c in coefficients], []
        roots = list(map(field.variable, members))
        for root in roots:
            for k in range(1, len(rest)):
                rest[k] += rest[k - 1] * root
            rules.append(rest.pop())
        for rule in reversed(rules):
            p %= rule
    return p


def _vanishes_by_identities(field: Field, p: Poly) -> bool:
    """Angle sums, multiple angles and the laws of exponents, all by way of exp."""
    if not any(g.has(sp.sin, sp.cos, sp.exp, sp.log) or g.is_Pow for g in field.support(p)):
        return False
    if len(p) > 200 or all(g.is_algebraic for g in field.support(p)):
        return False
    expr = polynomial_expr(field, p)
    expr = expr.xreplace({s: sp.Dummy(**s.assumptions0 | {"real": True}) for s in expr.free_symbols})
    return bool(sp.expand(expr.rewrite([sp.sin, sp.cos], sp.exp)) == 0)


def _undecided(x: Number) -> InputError:
    shown = str(polynomial_expr(x.field, x.parts[0])) if len(x.parts[0]) < 30 else ""
    what = shown or f"an expression in {', '.join(map(str, x.support))}"
    return InputError(f"cannot decide exactly whether {what} is zero")
