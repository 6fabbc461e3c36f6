"""Roots and absolute values as generators. Equal radicands always get the same generator."""

from functools import reduce
from math import prod

from flint import arb, fmpq, fmpz

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError
from exactproj.exact.expressions import rational_expr
from exactproj.exact.factoring import factors, remember_divisor
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.signs import fixed_sign, is_real, sign
from exactproj.exact.surds import factored, simplified
from exactproj.exact.tidy import to_expr


def imaginary_unit(field: Field) -> Number:
    if sp.I not in field.relations:
        field.adjoin(sp.I)
        field.bind(sp.I, field.variable(sp.I) ** 2 + 1)
    return field.adjoin(sp.I)


def root(field: Field, x: Scalar, index: int = 2) -> Scalar:
    """The principal root. With parameters, x is taken to be non-negative."""
    x = field.number(x)
    if not x:
        return fmpq(0)
    if not is_real(x) or (not x.parameters and sign(x) < 0):
        return _complex_root(x, index)
    if (value := x.rational()) is not None:
        return _rational_root(field, value, index)
    if not x.parameters and x.parts[1].is_one() and set(x.support) <= set(field.relations):
        content = reduce(fmpq.gcd, x.parts[0].coeffs(), fmpq(0))
        if len(x.parts[0]) == 1:  # as SymPy would split it
            return _rational_root(field, content, index) * _adjoined_root(x / content, index)
        above, below = (prod(b ** (k // index) for b, k in factored(n, index)) for n in (content.p, content.q))
        return fmpq(above, below) * _adjoined_root(x * fmpq(below, above) ** index, index)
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


def root_of_entry(field: Field, x: Scalar | arb) -> Scalar | arb:
    """The square root of an exact number, or of a ball that is known not to be negative."""
    if isinstance(x, arb):
        return x.nonnegative_part().sqrt() if x.contains(0) else x.root(2)
    return root(field, x)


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
            f"({to_expr(x)})^(1/{index}) is not real: write it as a + b·i, or as −(2^(1/3)) for a real root"
        )
    size, real = absolute(field, x), (x + x.conjugate()) / 2
    direction = sign((x - real) / i) or 1
    return root(field, (size + real) / 2) + direction * i * root(field, (size - real) / 2)


def _rational_root(field: Field, value: fmpq, index: int) -> Scalar:
    outside, inside = simplified(value, index)
    if index == 2:
        return outside * _square_root(field, frozenset(inside))
    result: Scalar = outside
    for base, left in inside.items():
        # 2^(7/12) is 2^(1/4)·2^(1/3): one generator for each prime power keeps products recognisable.
        exponent = fmpq(left, index)
        for prime, count in fmpz(index).factor():
            part = prime**count
            share = left * pow(int(index // part), -1, int(part)) % part
            result *= _repeated_root(field, base, int(prime), count) ** int(share)
            exponent -= fmpq(share, part)
        result *= fmpq(base) ** int(exponent)
    return result


def _repeated_root(field: Field, base: fmpz, prime: int, count: int) -> Scalar:
    if count == 0 or (prime, count) == (2, 1):
        return _square_root(field, frozenset([base])) if count else base
    generator = sp.Pow(rational_expr(base), sp.Rational(1, prime**count), evaluate=False)
    return _generator(generator, field.number(_repeated_root(field, base, prime, count - 1)), prime)


def _square_root(field: Field, primes: frozenset[fmpz]) -> Scalar:
    """The root of a product of distinct primes. Elimination modulo 2 finds that √6 is √2·√3."""
    basis = field.known.setdefault("square roots", [])  # (pivot, primes, generators that give them)
    rest, used = primes, frozenset[sp.Expr]()
    for pivot, others, generators in basis:
        if pivot in rest:
            rest, used = rest ^ others, used ^ generators
    radicand = prod(primes, start=fmpz(1))
    if rest:
        generator = sp.Pow(rational_expr(radicand), sp.S.Half, evaluate=False)
        # A long number may split otherwise than before, and then its own generator can be among those used.
        basis.append((max(rest), rest, used ^ {generator}))
        return _generator(generator, field.number(radicand), 2)
    known = prod(g.base.p for g in used)
    return prod((field.adjoin(g) for g in used), start=fmpq(fmpz(radicand * known).sqrt(), known))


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
