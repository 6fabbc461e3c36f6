"""Numbers written as a book would: factored, with the shorter of two equal forms."""

from collections import Counter
from functools import reduce

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact import polynomials
from exactproj.exact.expressions import power, product, rational_expr
from exactproj.exact.field import Field, Number, Poly, Scalar
from exactproj.exact.surds import Surd

type Printable = sp.Basic | fmpq | Surd

COLLECTED = 8  # terms, from which a sum is grouped
FACTOR_TERMS = 5_000  # longer polynomials are unreadable anyway, and slow to factor


def to_expr(x: Scalar) -> sp.Expr:
    if not isinstance(x, Number):
        return rational_expr(x)
    if x.expr is None:
        x.expr = _written(x)
    return x.expr


def printable(x: Scalar | Surd) -> Printable:
    """What the printer takes. A rational needs no SymPy for that."""
    return to_expr(x) if isinstance(x, Number) else x if isinstance(x, Surd) else fmpq(x)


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
    x, divisors = _with_divisors_restored(x)
    num, den = x.parts
    above, upper = _polynomial_factors(x.field, num)
    below, lower = _polynomial_factors(x.field, den)
    return above / below, upper + [(f, -n) for f, n in lower + divisors]


def expanded(field: Field, p: Poly) -> sp.Expr:
    """p as a sum of terms, in sines where that is shorter than in cosines."""
    for sine, cosine in _circles(field):
        rest, in_sines, square = p, p * 0, field.one
        while rest:
            rest, low = divmod(rest, cosine**2)
            in_sines += low * square
            square *= 1 - field.variable(sine) ** 2
        p = in_sines if len(in_sines) < len(p) else p
    if len(p) >= COLLECTED and (linear := _linear_parameters(field, p)):
        groups = [(g, *_polynomial_content(field.coefficients(p, g)[1].parts[0])) for g in linear]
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


def size(x: Scalar | Surd) -> int:
    """Roughly how many characters x takes."""
    if isinstance(x, Surd):
        return size(x.coefficient) + size(x.radicand) + 3
    if not isinstance(x, Number):
        return int(fmpq(x).height_bits()) // 3 + 1
    overhead = 2 + min(x.parts[0].total_degree(), 6) if x.parameters else 3
    return sum(overhead + c.p.bit_length() // 3 + c.q.bit_length() // 3 for p in x.parts for c in p.coeffs())


def _circles(field: Field) -> list[tuple[sp.Expr, Poly]]:
    """Each sine with the variable of its cosine; or the reverse, where the sine came first."""
    bound = [g for g in field.relations if isinstance(g, sp.sin | sp.cos)]
    pairs = [(g, field.support(field.relation(g))) for g in bound]
    return [(g, field.variable(both[1])) for g, both in pairs if len(both) == 2 and both[1].args == g.args]


def _linear_parameters(field: Field, p: Poly) -> list[sp.Expr]:
    """Parameters, such as the entries of b, of which every term has exactly one."""
    found, rest = [], p
    for g, degree in zip(field.generators, p.degrees()):
        remainder = rest % field.variable(g)
        if degree == 1 and g.is_Symbol and rest - remainder == p - p % field.variable(g):
            found.append(g)
            rest = remainder
    return found if not rest and 1 < len(found) <= len(p) // 2 else []


def _polynomial_content(p: Poly) -> tuple[fmpq, Poly]:
    content = reduce(fmpq.gcd, p.coeffs(), fmpq(0))
    return content, p / content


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
        top, divisors = _with_divisors_restored(x)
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


def _with_divisors_restored(x: Number) -> tuple[Number, list[tuple[Number, int]]]:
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
    for sine, cosine in _circles(field):
        square, count = 1 - cosine**2, 0
        while not p % square:
            p, count = p / square, count + 2
        found += [(field.adjoin(sine), count)] if count else []
    content, parts = p.factor() if len(p) <= FACTOR_TERMS else (fmpq(1), [(p, 1)])
    for f, n in parts:
        for g, m in _repeated_factors(field.fraction(f)):
            scale, primitive = _polynomial_content(g.parts[0])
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
