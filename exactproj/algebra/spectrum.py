"""The eigenvalues of a Hermitian matrix of constants, exactly."""

from functools import cmp_to_key

from flint import ctx, fmpq_poly

from exactproj import deferred_sympy as sp
from exactproj import limits, symbolic
from exactproj.errors import InputError
from exactproj.exact import build, polynomials
from exactproj.exact.balls import ball, excludes_zero
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.number_balls import enclosure
from exactproj.exact.polynomials import Coefficients
from exactproj.exact.roots import root
from exactproj.exact.signs import norm, real_roots, sign


def eigenvalues(field: Field, polynomial: Coefficients) -> list[Scalar]:
    """The distinct roots, largest first."""
    factors = _factors(field, build.vector(polynomial).entries())
    degree = max(len(f) - 1 for f in factors)
    limits.require(degree, limits.EIGENVALUE_DEGREE, "the degree of a singular value's polynomial")
    found = [value for f in factors for value in _roots(field, f)]
    return sorted(found, key=cmp_to_key(_descending))


def _descending(a: Scalar, b: Scalar) -> int:
    return sign(b - a)


def _factors(field: Field, f: Coefficients) -> list[Coefficients]:
    """Monic, coprime and without repeated roots; irreducible if the coefficients are rational."""
    if not isinstance(f[0], Number):
        return [polynomials.monic(g.coeffs()) for g, _ in fmpq_poly(f).factor()[1]]
    f = polynomials.divide(f, polynomials.gcd(f, polynomials.derivative(f)))[0]
    if len(f) <= 2:
        return [f]
    # Trager: after a shift, each factor of the norm holds one factor of f.
    bound = {g for c in f for g in c.support if g in field.relations}
    generators = [field.adjoin(g) for g in field.generators if g in bound]
    shift = sum(((3 * k + 2) * g for k, g in enumerate(generators)), start=field.number(0))
    with field.unknown() as unknown:
        shifted = polynomials.value_at(f, field.adjoin(unknown) + shift)
        parts = [g for g, _ in norm(field, shifted.parts[0]).factor()[1]]
        back = [polynomials.value_at(field.coefficients(g, unknown), field.adjoin(unknown) - shift) for g in parts]
        candidates = [field.coefficients(g.parts[0], unknown) for g in back]
    found = [polynomials.gcd(f, polynomials.trimmed(g)) for g in candidates]
    return [g for g in found if len(g) > 1]


def _roots(field: Field, f: Coefficients) -> list[Scalar]:
    if len(f) == 2:
        return [-f[0]]
    if len(f) == 3:
        gap = root(field, f[1] * f[1] - 4 * f[0])
        return [(-f[1] + gap) / 2, (-f[1] - gap) / 2]
    with field.unknown() as unknown:
        monic = polynomials.value_at(f, field.adjoin(unknown))
        rational = field.univariate(norm(field, monic.parts[0]), unknown)
    if rational is None:
        raise InputError(
            "a singular value is a root of a cubic or higher polynomial whose coefficients "
            "are not algebraic, so it has no exact name"
        )
    return [
        symbolic.convert.algebraic(field, value, minimal.coeffs())
        if value.has(sp.CRootOf)
        else symbolic.convert.to_number(field, value)
        for minimal, _ in rational.factor()[1]
        for value in real_roots(minimal)
        if _is_root(field, f, value)
    ]


def _is_root(field: Field, f: Coefficients, value: sp.Expr) -> bool:
    """Tells the roots of f from those of its conjugates. A mistake would fail the final check."""
    with ctx.workprec(1024):
        balls = [enclosure(field.number(c)) for c in f]
        return not excludes_zero(polynomials.value_at(balls, ball(value)))
