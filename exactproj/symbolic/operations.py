"""What the operators and functions of the grammar build, each guarded against runaway size."""

from collections.abc import Callable, Mapping

import sympy as sp
from flint import ctx

from exactproj import limits
from exactproj.errors import InputError
from exactproj.exact import balls, expressions
from exactproj.symbolic.domains import keeping_domain

ARGUMENT = 10**6  # e to a higher power than this has more digits than any number we allow


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.is_Rational:
        bits = max((max(abs(r.p), r.q).bit_length() - 1 for r in base.atoms(sp.Rational)), default=0)
        digits = bits * abs(exponent.p) * 3 // (10 * exponent.q)
        limits.require(digits, limits.DIGITS, "the number of digits in a power")
        limits.require(exponent.q, limits.FIELD_DEGREE, "the degree of a root")
        if not base.is_Rational:
            limits.require(abs(exponent.p), limits.EXPONENT, "an exponent")
        if exponent.q > 2 and base.is_Rational and base < 0:
            raise InputError(
                f"({base})^({exponent}) could mean the real root or a complex one: "
                "write the minus sign outside, or write cbrt(…) or root(…, n) in place of the power"
            )
    else:
        _require_moderate(exponent, ARGUMENT)
    return keeping_domain(expressions.power(base, exponent), sp.Pow, base, exponent)


def total(terms: list[sp.Expr]) -> sp.Expr:
    return keeping_domain(sp.Add(*terms), sp.Add, *terms)


def product(factors: list[sp.Expr]) -> sp.Expr:
    bits = sum(max(abs(r.p), r.q).bit_length() for f in factors for r in f.atoms(sp.Rational))
    limits.require(bits * 3 // 10, 2 * limits.ANSWER_DIGITS, "the number of digits in a product")
    return keeping_domain(expressions.product(*factors), sp.Mul, *factors)


def call(name: str, arguments: list[sp.Basic]) -> sp.Expr:
    build, counts = FUNCTIONS[name]
    if len(arguments) not in counts:
        raise InputError(f"{name} does not take {len(arguments)} arguments")
    if name not in ("sqrt", "cbrt", "root", "real_root", "abs", "log", "ln", "log10", "log2", "rational", "crootof"):
        _require_moderate(arguments[0], 10**30 if name in ("sin", "cos", "tan", "atan") else ARGUMENT)
    return keeping_domain(build(*arguments), build, *arguments) if isinstance(build, type) else build(*arguments)


def substituted(expr: sp.Expr, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    """`expr` at a point, rebuilt under the same guards as typed text."""
    if expr in values or not expr.free_symbols & values.keys():
        return values.get(expr, expr)
    if root := expressions.as_real_root(expr):
        return _root(substituted(root.base, values), sp.Integer(root.exp.q))
    if isinstance(expr, sp.Piecewise):  # only the branch that applies need be defined
        kept = sp.Piecewise(*((value, when.xreplace(values)) for value, when in expr.args))
        return kept.xreplace(values) if isinstance(kept, sp.Piecewise) else substituted(kept, values)
    arguments = [substituted(argument, values) for argument in expr.args]
    name = type(expr).__name__.lower()
    if expr.is_Add or expr.is_Mul:
        result = total(arguments) if expr.is_Add else product(arguments)
    elif expr.is_Pow:
        result = power(*arguments)
    else:
        result = call(name, arguments) if name in FUNCTIONS else expr.func(*arguments)
    if result.has(sp.zoo, sp.nan):
        raise InputError(f"{expr} is undefined there: division by zero, or the like")
    return result


def _require_moderate(argument: sp.Expr, limit: int) -> None:
    """Each term is looked at, since SymPy splits 2^(n + a) and would work out 2ⁿ."""
    for term in sp.Add.make_args(argument):
        constant = term.as_independent(*term.free_symbols, as_Add=False)[0] if term.free_symbols else term
        with ctx.workprec(128):
            if not constant.is_infinite and constant is not sp.nan and abs(balls.ball(constant)) > limit:
                limits.require(limit + 1, limit, "an exponent or the argument of a function")


def _root(x: sp.Expr, index: sp.Expr) -> sp.Expr:
    if not (index.is_Integer and index > 0):
        raise InputError("the index of a root must be a positive integer")
    if index.is_even or index == 1 or x.is_nonnegative or x.has(sp.I):
        return power(x, 1 / index)
    limits.require(index, limits.FIELD_DEGREE, "the degree of a root")
    if x.free_symbols and not x.is_negative:
        return expressions.real_root(x, int(index))
    return -power(-x, 1 / index) if x.is_negative else power(x, 1 / index)


def _gamma(x: sp.Expr) -> sp.Expr:
    _require_moderate(x, 10_000)
    return sp.gamma(x)


def _named_root(polynomial: sp.Expr, index: sp.Expr) -> sp.Expr:
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(polynomial)]
    unknowns = polynomial.free_symbols
    if len(unknowns) != 1 or not all(t == 1 or t.as_base_exp()[0] in unknowns for _, t in terms):
        raise InputError("CRootOf needs an expanded polynomial in one unknown")
    if not polynomial.is_polynomial():
        raise InputError("CRootOf needs a polynomial")
    f = sp.Poly(polynomial)
    limits.require(f.degree(), limits.FIELD_DEGREE, "the degree of a root")
    roots = f.real_roots()
    if not (index.is_Integer and 0 <= index < len(roots)):
        raise InputError(f"{polynomial} has no real root number {index}")
    return roots[int(index)]


def _family(polynomial: Callable[..., sp.Expr]) -> Callable[..., sp.Expr]:
    def member(degree: sp.Expr, x: sp.Expr) -> sp.Expr:
        if not (degree.is_Integer and 0 <= degree <= limits.DEGREE):
            raise InputError(f"the degree must be a whole number up to {limits.DEGREE}")
        return polynomial(degree, x)

    return member


FUNCTIONS: dict[str, tuple[Callable[..., sp.Expr], tuple[int, ...]]] = {
    **{name.lower(): (getattr(sp, name), (1,)) for name in balls.FUNCTIONS},
    **{f"arc{name}": (getattr(sp, f"a{name}"), (1,)) for name in ("sin", "cos", "tan")},
    **{name: (_family(getattr(sp, name)), (2,)) for name in ("legendre", "chebyshevt", "hermite", "laguerre")},
    "log": (sp.log, (1, 2)),
    "ln": (sp.log, (1,)),
    "log2": (lambda x: sp.log(x, 2), (1,)),
    "log10": (lambda x: sp.log(x, 10), (1,)),
    "gamma": (_gamma, (1,)),
    "abs": (sp.Abs, (1,)),
    "sign": (lambda x: sp.Piecewise((-1, x < 0), (1, x > 0), (0, True)), (1,)),
    "conjugate": (sp.conjugate, (1,)),
    "re": (sp.re, (1,)),
    "im": (sp.im, (1,)),
    "sqrt": (lambda x: power(x, sp.S.Half), (1,)),
    "cbrt": (lambda x: _root(x, sp.Integer(3)), (1,)),
    "root": (_root, (2,)),
    "real_root": (_root, (2,)),
    "rational": (lambda p, q: product([p, power(q, -sp.S.One)]), (2,)),
    "crootof": (_named_root, (2,)),
}
