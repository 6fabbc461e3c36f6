"""SymPy expressions as elements of a Field, with the relations among their generators."""

from collections.abc import Sequence
from math import prod

from flint import ctx, fmpq, fmpz, fmpz_poly

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.errors import InputError
from exactproj.exact.balls import ball, evaluator
from exactproj.exact.expressions import as_real_root, rational_value
from exactproj.exact.factoring import remember_divisor
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.roots import absolute, imaginary_unit, root
from exactproj.exact.signs import conjugate, is_real, sign

QUOTIENTS = {
    sp.tan: lambda u: sp.sin(u) / sp.cos(u),
    sp.cot: lambda u: sp.cos(u) / sp.sin(u),
    sp.sec: lambda u: 1 / sp.cos(u),
    sp.csc: lambda u: 1 / sp.sin(u),
    sp.sinh: lambda u: (sp.exp(u) - sp.exp(-u)) / 2,
    sp.cosh: lambda u: (sp.exp(u) + sp.exp(-u)) / 2,
    sp.tanh: lambda u: (sp.exp(2 * u) - 1) / (sp.exp(2 * u) + 1),
}
SMALL_POWER = 24  # e⁵ is a power of the generator e, and e⁵⁰⁰ is a generator itself


def to_number(field: Field, expr: sp.Expr) -> Scalar:
    if expr.is_Rational:
        return rational_value(expr)
    if expr not in field.known:
        try:
            field.known[expr] = _convert(field, expr)
        except ZeroDivisionError:
            raise InputError("division by zero") from None
    return field.known[expr]


def as_typed(field: Field, expr: sp.Expr) -> Scalar:
    """The Number for `expr`, which will be shown as `expr`."""
    value = to_number(field, expr)
    if not isinstance(value, Number):
        return value
    copy = Number(field, *value.parts)
    copy.expr = expr
    return copy


def require_small(x: Number) -> None:
    """Refuse an entry that is too large, or that takes the field of an input past its limits."""
    field = x.field
    limits.require(max(p.total_degree() for p in x.parts), limits.DEGREE, "the degree of an entry")
    for exponent in (g.as_base_exp()[1] for g in x.support):
        limits.require(abs(exponent.as_coeff_Mul()[0]), limits.EXPONENT, "an exponent")
    limits.require(len(field.generators), limits.GENERATORS, "the number of symbols and constants")
    roots = [g for g in field.relations if not (isinstance(g, sp.sin | sp.cos) and g.free_symbols)]
    degree = prod(field.degrees[g] for g in roots)
    limits.require(degree, limits.FIELD_DEGREE, "the degree of the field of these roots")


def _convert(field: Field, expr: sp.Expr) -> Scalar:
    if expr.is_Add:
        return sum((to_number(field, term) for term in expr.args), start=fmpq(0))
    if expr.is_Mul:
        return prod((to_number(field, factor) for factor in expr.args), start=fmpq(1))
    if expr.is_Pow:
        return _power(field, *expr.args)
    if expr is sp.I:
        return imaginary_unit(field)
    if isinstance(expr, sp.Function) and len(expr.args) == 1 and expr.free_symbols and expr.doit() != expr:
        to_number(field, *expr.args)  # it was kept as written, for its domain, so its parameters must be known
        return to_number(field, expr.doit())
    if isinstance(expr, sp.CRootOf):
        ball(expr)
        return algebraic(field, expr, [int(c) for c in reversed(expr.poly.all_coeffs())])
    if expr.func in QUOTIENTS:
        return to_number(field, QUOTIENTS[expr.func](*expr.args))
    if isinstance(expr, sp.conjugate):
        return conjugate(to_number(field, *expr.args))
    if isinstance(expr, sp.re | sp.im):
        z = to_number(field, expr.args[0] * (1 if isinstance(expr, sp.re) else -sp.I))
        return (z + conjugate(z)) / fmpq(2)
    if isinstance(expr, sp.Abs):
        return absolute(field, to_number(field, *expr.args))
    if expr is sp.E or isinstance(expr, sp.exp):
        return _exponential(field, *expr.as_base_exp())
    if isinstance(expr, sp.log):
        return _logarithm(field, *expr.args)
    if isinstance(expr, sp.sin | sp.cos):
        return _trigonometric(field, expr)
    if principal := as_real_root(expr):
        return to_number(field, principal)
    if isinstance(expr, sp.Piecewise) or expr in (sp.oo, -sp.oo, sp.zoo, sp.nan):
        raise InputError(f"{expr} is not a finite number")
    return _real_generator(field, expr)


def _real_generator(field: Field, expr: sp.Expr) -> Number:
    evaluator(expr)  # refuses what has no ball
    if not all(is_real(to_number(field, argument)) for argument in expr.args):
        raise InputError(f"{expr} has a complex argument; write it as a + b·i")
    with ctx.workprec(256):
        if not expr.free_symbols and not ball(expr).is_finite():
            raise InputError(f"{expr} is not a real number of a size that can be handled")
    return field.adjoin(expr)


def _power(field: Field, base: sp.Expr, exponent: sp.Expr) -> Scalar:
    if not exponent.is_Rational:
        return _exponential(field, base, exponent)
    limits.require(max(abs(exponent.p), exponent.q), limits.EXPONENT, "an exponent")
    if base == -1:
        return _exponential(field, sp.E, sp.I * sp.pi * exponent)
    if exponent.q == 2 and base.is_Add and not base.free_symbols and _is_nested_root(base):
        denested = sp.sqrtdenest(sp.sqrt(base))
        if not any(_is_nested_root(p.base) for p in denested.atoms(sp.Pow)):
            return to_number(field, denested) ** exponent.p
    value = to_number(field, base)
    if exponent.q > 1:
        limits.require(exponent.q, limits.FIELD_DEGREE, "the degree of a root")
        value = root(field, value, exponent.q)
    if exponent < 0:
        remember_divisor(value)
    return value**exponent.p


def _is_nested_root(radicand: sp.Expr) -> bool:
    """Whether this is a + b√c with short rationals, which SymPy denests quickly."""
    constant, rest = radicand.as_coeff_Add()
    scale, inner = rest.as_coeff_Mul()
    simple = inner.is_Pow and inner.base.is_Integer and inner.exp == sp.S.Half
    return bool(simple and all(abs(r.p * r.q) < 10**9 for r in (constant, scale, inner.base)))


def _exponential(field: Field, base: sp.Expr, exponent: sp.Expr) -> Scalar:
    alternating = base == -1 and exponent.is_integer
    # Testing the sign of e would make it a generator, and e⁹⁹ a polynomial of degree 99 in it.
    needs_sign = not (base.free_symbols or alternating or base is sp.E)
    if needs_sign and not (is_real(b := to_number(field, base)) and sign(b) > 0):
        raise InputError(f"the base of ({base})^({exponent}) must be positive")
    if base.is_Rational and base > 0 and (primes := _primes_of(rational_value(base))) != [(base, 1)]:
        return prod((_exponential(field, prime, exponent) ** count for prime, count in primes), start=fmpq(1))
    result: Scalar = fmpq(1)
    for term in sp.Add.make_args(sp.expand_mul(exponent)):
        if angle := term.as_coefficient(sp.I):
            angle *= sp.log(base)
            result *= to_number(field, sp.cos(angle) + sp.I * sp.sin(angle))
        elif term.is_Rational and base is not sp.E:
            result *= to_number(field, base**term)
        else:
            scale, rest = term.as_coeff_Mul(rational=True)
            count = _count(field, base, scale, rest)
            unit = base ** (rest * scale / count)
            plain = unit is sp.E or isinstance(unit, sp.exp) or unit.is_Pow and not unit.exp.is_Rational
            result *= (_real_generator(field, unit) if plain else to_number(field, unit)) ** count
    return result


def _count(field: Field, base: sp.Expr, scale: sp.Rational, rest: sp.Expr) -> int:
    """Which power of a generator base^(scale·rest) is. One that the field has is preferred, as √e is for e."""
    powers = (g.as_base_exp() for g in field.generators)
    known = (exponent.as_coeff_Mul(rational=True) for own, exponent in powers if own == base)
    counts = [int(k) for share, other in known if other == rest and (k := scale / share).is_Integer]
    if counts := [k for k in counts if abs(k) <= limits.DEGREE]:
        return max(counts, key=abs)
    return int(scale.p if abs(scale.p) <= SMALL_POWER else sp.sign(scale))


def _logarithm(field: Field, argument: sp.Expr) -> Scalar:
    value = field.number(to_number(field, argument)).rational()
    if value is None or value <= 0:
        return _real_generator(field, sp.log(argument))
    return sum((count * field.adjoin(sp.log(prime)) for prime, count in _primes_of(value)), start=fmpq(0))


def _primes_of(value: fmpq) -> list[tuple[sp.Integer, int]]:
    """The primes with their exponents. A long number keeps a last factor that may not be prime."""
    return [
        (sp.Integer(int(prime)), direction * int(count))
        for n, direction in ((value.p, 1), (value.q, -1))
        for prime, count in (n.factor() if n.bit_length() < 128 else n.factor_smooth(15, 0))
    ]


def _trigonometric(field: Field, expr: sp.Expr) -> Scalar:
    (angle,) = expr.args
    turns = angle / (2 * sp.pi)
    if turns.is_Rational:  # algebraic
        order = (turns if isinstance(expr, sp.cos) else sp.Rational(1, 4) - turns).q
        limits.require(order, 8 * limits.FIELD_DEGREE, f"the degree of {expr}")
        doubled = fmpz_poly.cos_minpoly(order).coeffs()
        return algebraic(field, expr, [c * 2**k for k, c in enumerate(doubled)])
    _real_generator(field, expr)
    partner = sp.cos(angle) if isinstance(expr, sp.sin) else sp.sin(angle)
    if partner in field.generators and partner not in field.relations:  # the later of the two is bound
        field.bind(expr, field.variable(expr) ** 2 + field.variable(partner) ** 2 - 1)
    return field.fraction(field.variable(expr))


def algebraic(field: Field, expr: sp.Expr, minimal: Sequence[int | fmpz | fmpq]) -> Number:
    """The generator `expr`, given the coefficients of its minimal polynomial."""
    field.adjoin(expr)
    g = field.variable(expr)
    field.bind(expr, sum((c * g**k for k, c in enumerate(minimal)), start=0 * g) / minimal[-1])
    return field.fraction(field.variable(expr))
