"""Roots and absolute values as generators. Equal radicands always get the same generator."""

from itertools import combinations
from math import prod

import sympy as sp
from flint import arb, fmpq, fmpz

from exactproj.errors import InputError
from exactproj.exact.expressions import power, rational_expr
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.signs import fixed_sign, is_real, sign
from exactproj.exact.tidy import factors, remember_divisor, to_expr

EAGER_ROOTS = 6  # among so many, √6 = √2·√3 is noticed at once; later ones by the zero test


def imaginary_unit(field: Field) -> Number:
    if sp.I not in field.relations:
        field.adjoin(sp.I)
        field.bind(sp.I, field.variable(sp.I) ** 2 + 1)
    return field.adjoin(sp.I)


def root(field: Field, x: Scalar, index: int = 2) -> Scalar:
    """The principal root. With parameters, x is taken to be non-negative."""
    if isinstance(x, arb):
        return x.nonnegative_part().sqrt() if x.contains(0) else x.root(index)
    x = field.number(x)
    if not x:
        return fmpq(0)
    if not is_real(x) or (not x.parameters and sign(x) < 0):
        return _complex_root(x, index)
    if (value := x.rational()) is not None:
        return _rational_root(field, value, index)
    if not x.parameters and x.parts[1].is_one() and set(x.support) <= set(field.relations):
        return _adjoined_root(x, index)
    content, parts = factors(x)
    result, rest = _rational_root(field, abs(content), index), field.number(sign(content))
    for f, exponent in parts:
        whole, left = divmod(exponent, index)
        if direction := fixed_sign(f)[0]:
            rest *= direction ** abs(exponent)
            f *= direction
            result *= f**whole * (_adjoined_root(f, index) ** left if left else 1)
        elif index == 2 and not left:
            result *= absolute(field, f) ** whole
        else:
            rest *= f**exponent
    if rest.rational() == -1:
        raise InputError(f"{to_expr(x)} is never positive, so write its root with i")
    return result if rest.rational() == 1 else result * _adjoined_root(rest, index)


def absolute(field: Field, x: Scalar) -> Scalar:
    x = field.number(x)
    if not is_real(x):
        return root(field, x * x.conjugate())
    if not x.parameters:
        return x * sign(x)
    content, parts = factors(x)
    result = field.number(abs(content))
    for f, exponent in parts:
        direction = fixed_sign(f)[0] if exponent % 2 else 1
        size = f * direction if direction else _generator(sp.Abs(to_expr(f)), f * f, 2)
        result *= size**exponent
    return result


def _complex_root(x: Number, index: int) -> Scalar:
    field, i = x.field, imaginary_unit(x.field)
    if x.parameters or index != 2:
        raise InputError(
            f"({to_expr(x)})^(1/{index}) is not real: write it as a + b·i, or as −(2^(1/3)) "
            "for a real root"
        )
    size, real = absolute(field, x), (x + x.conjugate()) / 2
    direction = sign((x - real) / i) or 1
    return root(field, (size + real) / 2) + direction * i * root(field, (size - real) / 2)


def _rational_root(field: Field, value: fmpq, index: int) -> Scalar:
    outside, inside = fmpq(1), fmpz(1)
    for whole, direction in ((value.p, 1), (value.q, -1)):
        # Trial division of a long number costs more than the tidier radicand is worth.
        short = whole.bit_length() < 4_000
        for base, count in whole.factor_smooth(15, 0) if short else [(whole, 1)]:
            if base.root(index) ** index == base:
                base, count = base.root(index), count * index
            quotient, left = divmod(direction * int(count), index)
            outside *= fmpq(base) ** quotient
            inside *= base**left
    if inside == 1:
        return outside
    if index == 2:
        earlier = [g for g in field.relations if g.is_Pow and g.base.is_Integer and g.exp.q == 2]
        for count in range(1, EAGER_ROOTS + 1):
            for subset in combinations(earlier[:EAGER_ROOTS], count):
                radicand = prod(g.base.p for g in subset)
                if (square := inside * radicand).is_square():
                    scale = outside * square.isqrt() / radicand
                    return prod((field.adjoin(g) for g in subset), start=scale)
    generator = sp.Pow(rational_expr(inside), sp.Rational(1, index), evaluate=False)
    if index > 2:  # SymPy writes ∛4 as 2^(2/3)
        generator = power(*generator.args)
    return outside * _generator(generator, field.number(inside), index)


def _adjoined_root(x: Number, index: int) -> Number:
    """Relations have no denominators, so the generator for ⁿ√(p/q) is q·ⁿ√(p/q)."""
    field, (num, den) = x.field, x.parts
    below = field.fraction(den)
    plain = field.fraction(num, den)  # written afresh, however x was typed
    expr = sp.Pow(to_expr(plain), sp.Rational(1, index), evaluate=False)
    for known, result in field.known.setdefault(("roots", index), []):
        if known.parts == x.parts:
            return result
    generator = expr if den.is_one() else sp.Mul(to_expr(below), expr, evaluate=False)
    result = _generator(generator, x * below**index, index) / below
    field.known["roots", index].append((x, result))
    remember_divisor(result)
    return result


def _generator(expr: sp.Expr, value: Number, index: int) -> Number:
    """The generator `expr`, whose power `index` is `value`."""
    field = value.field
    if expr not in field.relations:
        field.adjoin(expr)
        field.bind(expr, field.variable(expr) ** index - value.parts[0])
    return field.fraction(field.variable(expr))
