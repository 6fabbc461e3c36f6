"""The sign of a constant, and what can be proved about the sign of a polynomial in parameters."""

from itertools import islice

from flint import arb, ctx, fmpq_poly

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError
from exactproj.exact.balls import ball, excludes_zero, real
from exactproj.exact.field import Field, Number, Poly, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import PRECISIONS, enclosure, polynomial_ball, sample_points
from exactproj.exact.rational import RationalMat
from exactproj.exact.tidy import expanded, to_expr


def conjugate(x: Scalar) -> Scalar:
    return x.conjugate() if isinstance(x, Number) else x


def is_real(x: object) -> bool:
    return not isinstance(x, Number) or not x - x.conjugate()


def is_constant(x: object) -> bool:
    return not isinstance(x, Number) or not x.parameters


def is_numeric(M: Mat) -> bool:
    """Whether no entry holds a parameter."""
    return isinstance(M, RationalMat) or all(map(is_constant, M.entries()))


def sign(x: Scalar) -> int:
    """−1, 0 or 1, for a real constant."""
    if not isinstance(x, Number):
        return (x > 0) - (x < 0)
    if not x:
        return 0
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            if excludes_zero(value := enclosure(x).real):
                return 1 if value > 0 else -1
    raise InputError(f"cannot decide the sign of {to_expr(x)}")


def is_positive(x: Scalar, *, strictly: bool = True) -> bool:
    """Whether a constant is above 0; or, if not strictly, at least 0."""
    return is_real(x) and sign(x) >= int(strictly)


def fixed_sign(f: Number) -> tuple[int, bool]:
    """The sign that a real polynomial keeps for all real parameters, or 0 if none is proved;
    and whether it is also proved never to vanish."""
    if not f.parameters:
        return sign(f), True
    weak = 0
    for test in (_by_squares, _by_zeros, _by_range, _by_terms):
        found, strict = test(f)
        if found and strict:
            return found, True
        weak = weak or found
    return weak, False


def with_assumptions(field: Field, expr: sp.Basic) -> sp.Basic:
    """`expr` in symbols that SymPy knows to be real, and signed where that is given."""
    real = {s: sp.Dummy(**s.assumptions0 | {"real": True} | field.assumed.get(s, {})) for s in expr.free_symbols}
    return expr.xreplace(real)


def norm(field: Field, p: Poly) -> Poly:
    """A multiple of p without bound generators: the product of its conjugates."""
    while bound := [g for g in field.support(p) if g in field.relations]:
        name = field.ring.names()[field.generators.index(bound[0])]
        p = field.reduce(p.resultant(field.relation(bound[0]), name))
    return p


def real_roots(f: fmpq_poly) -> list[sp.Expr]:
    """In radicals for linear and quadratic factors, and by name otherwise."""
    whole = [int(c) for c in reversed(f.numer().coeffs())]
    return list(dict.fromkeys(sp.Poly(whole, sp.Symbol("x")).real_roots()))


def real_zeros(f: Number) -> list[sp.Expr] | None:
    """Where a polynomial in one parameter, with algebraic coefficients, may vanish.

    None for anything else.
    """
    field = f.field
    symbols = [g for g in f.support if g.free_symbols]
    if len(symbols) != 1 or not symbols[0].is_Symbol or f.parts[0].total_degree() > 60:
        return None
    (symbol,) = symbols
    if (rational := field.univariate(norm(field, f.parts[0]), symbol)) is None or rational.degree() < 1:
        return None
    known = with_assumptions(field, symbol)
    with ctx.workprec(PRECISIONS[1]):
        return [
            root
            for root in real_roots(rational)
            if not excludes_zero(enclosure(f, {symbol: ball(root)})) and sp.Eq(known, root) != sp.false
        ]


def _by_squares(f: Number) -> tuple[int, bool]:
    """Complete the squares of a quadratic."""
    p = f.parts[0]
    if p.total_degree() != 2 or any(g in f.field.relations for g in f.support):
        return 0, False
    direction = 1 if p.leading_coefficient() > 0 else -1
    p *= direction
    for index in range(len(f.field.generators)):
        slope = p.derivative(index)
        curvature = slope.derivative(index)
        if curvature and curvature.leading_coefficient() > 0:
            p -= slope * slope / (2 * curvature)
    least = f.field.fraction(p).rational()
    return (0, False) if least is None or least < 0 else (direction, least > 0)


def _by_zeros(f: Number) -> tuple[int, bool]:
    (symbol, *others) = f.parameters
    if others or symbol.is_integer or real_zeros(f) != []:
        return 0, False
    known = with_assumptions(f.field, symbol)
    points = islice(sample_points({known}), 3)  # on both sides of 0, since a ≠ 0 cuts the line in two
    with ctx.workprec(PRECISIONS[1]):
        values = [real(enclosure(f, {symbol: arb(point[known])})) for point in points]
    return all(at > 0 for at in values) - all(at < 0 for at in values), True


def _by_range(f: Number) -> tuple[int, bool]:
    """Sines and cosines stay within [−1, 1]."""
    if not all(isinstance(g, sp.sin | sp.cos) for g in f.support if g.free_symbols):
        return 0, False
    values = {g: arb(0, 1) if g.free_symbols else ball(g) for g in f.support}
    at = real(polynomial_ball(f.field, f.parts[0], values))
    return (at > 0) - (at < 0), True


def _by_terms(f: Number) -> tuple[int, bool]:
    if len(f.parts[0]) > 100:
        return 0, False
    expr = expanded(f.field, f.parts[0])
    # A power such as (1 − a)^π is taken only where its base is positive.
    powers = (p for p in expr.atoms(sp.Pow) if p.free_symbols and not p.exp.is_Rational and not p.exp.is_integer)
    expr = with_assumptions(f.field, expr.xreplace({p: sp.Dummy(positive=True) for p in powers}))
    if expr.is_nonnegative or expr.is_nonpositive:
        return (1 if expr.is_nonnegative else -1), expr.is_zero is False
    return 0, False
