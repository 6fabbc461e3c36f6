"""Where an answer with parameters holds, as SymPy relations in their simplest form."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import sympy as sp

from exactproj.errors import InputError
from exactproj.exact import polynomials
from exactproj.exact.factoring import factors
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.signs import fixed_sign, is_positive, is_real, real_zeros, sign, with_assumptions
from exactproj.exact.tidy import expanded, to_expr
from exactproj.symbolic.convert import QUOTIENTS, to_number
from exactproj.symbolic.domains import restrictions


def nonzero(x: Scalar) -> list[sp.Rel]:
    """Conditions for x ≠ 0: one for each factor of its numerator that can vanish."""
    if not isinstance(x, Number) or not x.parameters:
        return []
    cache, key = x.field.known, ("nonzero", str(x.parts), x.field.epoch, str(x.field.assumed))
    if key not in cache:
        cache[key] = [c for f, n in factors(x)[1] if n > 0 for c in _factor_nonzero(f)]
    return list(cache[key])


def positive(x: Scalar, *, strictly: bool = True) -> list[sp.Rel] | None:
    """Conditions for x > 0, or for x ≥ 0. None if that is never so."""
    if not isinstance(x, Number) or not x.parameters:
        return [] if is_positive(x, strictly=strictly) else None
    if not is_real(x):
        return None
    content, parts = factors(x)
    unknown, direction = x.field.number(1), sign(content)
    for f, exponent in parts:
        if exponent % 2:
            known = fixed_sign(f)[0]
            unknown, direction = unknown * (1 if known else f), direction * (known or 1)
    if not unknown.parameters:
        return None if direction < 0 else nonzero(x) if strictly else []
    relation = _compared(unknown * direction, sp.Gt if strictly else sp.Ge)
    assume(x.field, relation)
    return [relation, *(nonzero(x / unknown) if strictly else [])]


def assume(field: Field, relation: sp.Rel) -> None:
    """Let a condition such as k ≥ 0 make others unnecessary."""
    facts = {sp.Gt: "positive", sp.Ge: "nonnegative", sp.Ne: "nonzero"}
    if relation.lhs.is_Symbol and relation.rhs == 0 and type(relation) in facts:
        known = field.assumed.get(relation.lhs, {})
        field.assumed = field.assumed | {relation.lhs: known | {facts[type(relation)]: True}}


@contextmanager
def assuming(field: Field, relations: Iterable[sp.Rel]) -> Iterator[None]:
    """These and no others, for a while: whatever is checked must state its conditions for itself."""
    before, field.assumed = field.assumed, {}
    for relation in relations:
        assume(field, relation)
    try:
        yield
    finally:
        field.assumed = before


def poles(field: Field, numbers: Iterable[Number]) -> list[sp.Rel]:
    """Conditions for no denominator to vanish."""
    fractions = [x for x in numbers if not x.parts[1].is_one()]
    if not field.relations:
        return merged(nonzero(field.fraction(d)) for d in {str(x.parts[1]): x.parts[1] for x in fractions}.values())
    # Clearing a root from a denominator adds false poles, so these are taken as they are written.
    below = dict.fromkeys(d for x in fractions for d in _denominators(to_expr(x)))
    return merged(nonzero(to_number(field, d)) for d in below)


def domain(field: Field, exprs: Iterable[sp.Expr], variables: Iterable[sp.Symbol] = ()) -> list[sp.Rel]:
    """Conditions for every root, logarithm and quotient to have a real value, but for those of the variables."""
    found = []
    for inner, must_be in dict.fromkeys(r for expr in exprs for r in restrictions(expr)):
        if inner.free_symbols.isdisjoint(variables):
            x = to_number(field, inner)
            needed = nonzero(x) if must_be == "nonzero" else positive(x, strictly=must_be == "positive")
            if needed is None:
                raise InputError(f"an entry is real only where {inner} is {must_be}, which it never is")
            found.append(needed)
    return merged(found)


def merged(groups: Iterable[Iterable[sp.Rel]]) -> list[sp.Rel]:
    """Each condition once, without those that a strict inequality already says."""
    unique = list(dict.fromkeys(c for group in groups for c in group))
    strict = {frozenset(c.args) for c in unique if isinstance(c, sp.Gt | sp.Lt)}
    return [c for c in unique if isinstance(c, sp.Gt | sp.Lt) or frozenset(c.args) not in strict]


def exceptions(field: Field, conditions: Iterable[sp.Rel]) -> list[sp.Expr]:
    """The values of the only parameter that the conditions leave out, if they are few."""
    if len(field.parameters) != 1:
        return []
    found: list[sp.Expr] = []
    for condition in conditions:
        if isinstance(condition, sp.Ne) and condition.lhs.is_Symbol:
            found.append(condition.rhs)
        elif isinstance(condition, sp.Ne):
            found += real_zeros(field.number(to_number(field, condition.lhs - condition.rhs))) or []
    return list(dict.fromkeys(found))


def _denominators(expr: sp.Expr) -> Iterator[sp.Expr]:
    if expr.is_Pow and expr.exp.is_negative and expr.base.free_symbols:
        yield expr.base
    if expr.func in QUOTIENTS:
        yield from _denominators(QUOTIENTS[expr.func](*expr.args))
    for argument in expr.args:
        if argument.args:
            yield from _denominators(argument)


def _factor_nonzero(f: Number) -> list[sp.Rel]:
    if not is_real(f):
        return nonzero(f * f.conjugate())
    expr = to_expr(f)
    if not f.parameters or fixed_sign(f)[1] or with_assumptions(f.field, expr).is_zero is False:
        return []
    if len(f.parts[0]) == 1 and f.support[0] in f.field.relations:  # √u or |u|, unless a sine
        inner = [p.args[0] for p in sp.Mul.make_args(expr) if isinstance(p, sp.Pow | sp.Abs)]
        if inner:
            return nonzero(to_number(f.field, inner[-1]))
    zeros = real_zeros(f)
    if zeros is not None and not any(zero.has(sp.CRootOf) for zero in zeros):
        return [sp.Ne(*f.parameters, zero, evaluate=False) for zero in zeros]
    return [_compared(f, sp.Ne)]


def _compared(f: Number, relation: type[sp.Rel]) -> sp.Rel:
    """f against 0, solved for a parameter, or with terms moved across, where that reads better."""
    field = f.field
    varying = [g for g in f.support if g.free_symbols]
    if len(varying) == 1:
        coefficients = polynomials.trimmed(field.coefficients(f.parts[0], varying[0]))
        if len(coefficients) == 2:
            bound = to_expr(-coefficients[0] / coefficients[1])
            if sign(coefficients[1]) < 0:
                relation = {sp.Gt: sp.Lt, sp.Ge: sp.Le}.get(relation, relation)
            return relation(varying[0], bound, evaluate=False)
    expr = expanded(field, f.parts[0])
    terms = sp.Add.make_args(expr)
    negative = [term for term in terms if term.could_extract_minus_sign()]
    if len(terms) == 2 and len(negative) == 1:
        return relation(expr - negative[0], -negative[0], evaluate=False)
    return relation(expr, sp.S.Zero, evaluate=False)
