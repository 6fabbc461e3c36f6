"""The factors of a number, with the divisors that it came from put back in its denominator."""

from collections import Counter
from functools import reduce

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact import polynomials
from exactproj.exact.field import Field, Number, Poly, Scalar
from exactproj.exact.surds import Surd

FACTOR_TERMS = 5_000  # longer polynomials are unreadable anyway, and slow to factor


def remember_divisor(x: Scalar) -> None:
    """Note that x is being divided by, so that it can stay in denominators.

    Rationalising 1/(a − √2) would add a false pole at −√2, and can make constants far longer.
    """
    if isinstance(x, Number) and any(g in x.field.relations for g in x.support):
        field = x.field
        for f in [f for f, n in factors(x)[1] if n > 0] if x.parameters else [x]:
            bound = [g for g in f.support if g in field.relations]
            if bound and sp.I not in bound and all(f.parts != d.parts for d in field.divisors):
                field.divisors.append(f)


def factors(x: Number) -> tuple[fmpq, list[tuple[Number, int]]]:
    """A rational and polynomials with their exponents, whose product is x."""
    x, divisors = with_divisors_restored(x)
    num, den = x.parts
    above, upper = _polynomial_factors(x.field, num)
    below, lower = _polynomial_factors(x.field, den)
    return above / below, upper + [(f, -n) for f, n in lower + divisors]


def size(x: Scalar | Surd) -> int:
    """Roughly how many characters x takes."""
    if isinstance(x, Surd):
        return size(x.coefficient) + size(x.radicand) + 3
    if not isinstance(x, Number):
        return int(fmpq(x).height_bits()) // 3 + 1
    overhead = 2 + min(x.parts[0].total_degree(), 6) if x.parameters else 3
    return sum(overhead + c.p.bit_length() // 3 + c.q.bit_length() // 3 for p in x.parts for c in p.coeffs())


def circles(field: Field) -> list[tuple[sp.Expr, Poly]]:
    """Each sine with the variable of its cosine; or the reverse, where the sine came first."""
    bound = [g for g in field.relations if isinstance(g, sp.sin | sp.cos)]
    pairs = [(g, field.support(field.relation(g))) for g in bound]
    return [(g, field.variable(both[1])) for g, both in pairs if len(both) == 2 and both[1].args == g.args]


def polynomial_content(p: Poly) -> tuple[fmpq, Poly]:
    content = reduce(fmpq.gcd, p.coeffs(), fmpq(0))
    return content, p / content


def with_divisors_restored(x: Number) -> tuple[Number, list[tuple[Number, int]]]:
    """y and divisors d with x = y / Π dⁿ, where y has a simpler denominator or is much shorter."""
    field, used = x.field, Counter[int]()
    for k, divisor in reversed(list(enumerate(field.divisors))):
        if not {g for g in divisor.support if g in field.relations} <= set(x.support):
            continue
        while True:
            y = x * divisor
            simpler = y.parts[1].total_degree() < x.parts[1].total_degree()
            shorter = not x.parameters and size(y) + size(divisor) < size(x)
            lone_root = len(divisor.parts[0]) == 1 and not set(divisor.support) & set(y.support)
            if not (simpler or shorter or lone_root and size(y) < size(x)):
                break
            x = y
            used[k] += 1
    return x, [(field.divisors[k], n) for k, n in used.items()]


def _polynomial_factors(field: Field, p: Poly) -> tuple[fmpq, list[tuple[Number, int]]]:
    if p.is_constant():
        return (p.leading_coefficient() if p else fmpq(0)), []
    if (key := ("factors", field.epoch, str(p))) not in field.known:
        field.known[key] = _factorised(field, p)
    content, found = field.known[key]
    return content, list(found)


def _factorised(field: Field, p: Poly) -> tuple[fmpq, list[tuple[Number, int]]]:
    found: list[tuple[Number, int]] = []
    for sine, cosine in circles(field):
        square, count = 1 - cosine**2, 0
        while not p % square:
            p, count = p / square, count + 2
        found += [(field.adjoin(sine), count)] if count else []
    content, parts = p.factor() if len(p) <= FACTOR_TERMS else (fmpq(1), [(p, 1)])
    for f, n in parts:
        for g, m in _repeated_factors(field.fraction(f)):
            scale, primitive = polynomial_content(g.parts[0])
            if primitive.total_degree() > 0 and _starts_negative(field, primitive):
                scale, primitive = -scale, -primitive
            content *= scale ** (m * int(n))
            found.append((field.fraction(primitive), m * int(n)))
    return content, found


def _starts_negative(field: Field, p: Poly) -> bool:
    """Judges by the term that is printed first, so that a − b is preferred to b − a."""
    order = sorted(
        range(len(field.generators)),
        key=lambda k: (not field.generators[k].free_symbols, getattr(field.generators[k], "name", "~")),
    )
    varying = [k for k in order if field.generators[k].free_symbols] or order
    first = max(p.terms(), key=lambda term: (sum(term[0][k] for k in varying), [term[0][k] for k in order]))
    return bool(first[1] < 0)


def _repeated_factors(f: Number) -> list[tuple[Number, int]]:
    """FLINT factors over Q, so it does not see that a² − 2√2·a + 2 is a square."""
    field, support = f.field, f.support
    symbols = [g for g in support if g.free_symbols]
    constants = [g for g in support if not g.free_symbols]
    if len(symbols) != 1 or not symbols[0].is_Symbol or not constants:
        return [(f, 1)]
    if any(g not in field.relations for g in constants):
        return [(f, 1)]
    coefficients = polynomials.trimmed(field.coefficients(f.parts[0], symbols[0]))
    parts = polynomials.squarefree_parts(coefficients) if 2 < len(coefficients) < 14 else []
    if all(n == 1 for _, n in parts):
        return [(f, 1)]
    unknown = field.adjoin(symbols[0])
    if any(polynomials.value_at(g, unknown).parts[1] != 1 for g, _ in parts):
        return [(f, 1)]
    found = [(polynomials.value_at(g, unknown), n) for g, n in parts]
    return [(coefficients[-1], 1), *found]
