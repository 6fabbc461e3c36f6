"""Every rule by which one plain statement follows from others. The sizes of matrices are at least 1."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from exactproj.proof import terms as t
from exactproj.proof.statements import SCALAR, Statement, equation, identity, shape, times
from exactproj.proof.terms import ZERO, Term


class Inference(NamedTuple):
    premises: list[Statement]
    conclusion: Statement
    new: Term | None = None  # a letter that it brings in, which must not have been used
    supposition: Statement | None = None  # about that letter, under which the premises are proved


def axioms(term: Term) -> list[Statement]:
    """The equations that define an inverse, a quotient or a pseudoinverse."""
    match term:
        case t.Inverse(M) | t.Quotient(_, M):
            unit = identity(shape(M)[0])
            return [equation(times(t.Inverse(M), M), unit), equation(times(M, t.Inverse(M)), unit)]
        case t.Pseudoinverse(M):
            return _penrose(M, term)
    return []


def _penrose(M: Term, X: Term) -> list[Statement]:
    symmetric = [equation(product.H, product) for product in (times(M, X), times(X, M))]
    return [equation(times(M, X, M), M), equation(times(X, M, X), X), *symmetric]


def _not_negative(total: Term, *, strictly: bool = False) -> Iterator[Statement]:
    """What else must be known for this to be a sum of squares; or, strictly, to start with a positive term."""
    for k, summand in enumerate(total.terms if isinstance(total, t.Sum) else (total,)):
        relation = ">" if strictly and not k else ">="
        for factor in summand.factors if isinstance(summand, t.Product) else (summand,):
            if isinstance(factor, t.NormSquared) and relation == ">=":
                yield from [Statement("definite", factor.weight)] if factor.weight else []
            elif not (isinstance(factor, t.Value) and factor.matrix[0, 0] > 0):
                yield Statement(relation, factor, ZERO)


def _squares(left: Term, right: Term, total: Term, relation: str) -> Inference:
    both = total if right == ZERO else t.Sum((right, total))
    signs = [] if total == ZERO and relation == ">=" else _not_negative(total, strictly=relation == ">")
    return Inference([equation(left, both), *signs], Statement(relation, left, right))


def _vanishes(square: Term, factor: Term, rest: Term) -> Inference:
    """factor·‖M‖² + rest = 0 for a positive factor and a sum of squares, so M = 0."""
    if not isinstance(square, t.NormSquared):
        raise ValueError("expected a squared length")
    signs = [
        *_not_negative(factor, strictly=True),
        *_not_negative(square),
        *([] if rest == ZERO else _not_negative(rest)),
    ]
    first = square if factor == identity(SCALAR[0]) else times(factor, square)
    return Inference([equation(first if rest == ZERO else t.Sum((first, rest))), *signs], equation(square.term))


def _scalar(s: Term, unit: Term) -> Inference:
    if shape(s) != SCALAR or not isinstance(unit, t.Unit):
        raise ValueError("expected a multiple of the identity")
    return Inference([equation(times(s, unit))], equation(s))


def _is_one(X: Term, Y: Term) -> Statement:
    return equation(_fitting(X, Y), identity(shape(X)[0]))


def _fitting(X: Term, Y: Term) -> Term:
    """Their product as matrices, in which neither is taken for a scalar."""
    if shape(X)[1] != shape(Y)[0]:
        raise ValueError("the sizes in a product do not fit")
    return times(X, Y)


def _supposing(M: Term, x: Term, premise: Statement, conclusion: Statement) -> Inference:
    return Inference([premise], conclusion, x, equation(_fitting(M, x)))


RULES: dict[str, Callable[..., Inference]] = {
    # Equations.
    "gram": lambda M: Inference([equation(times(M.H, M))], equation(M)),
    "vanishes": _vanishes,
    "cancel": lambda M, X: Inference([Statement("independent", M), equation(_fitting(M, X))], equation(X)),
    "scalar": _scalar,
    "sides": lambda X, Y: Inference([Statement("square", X), _is_one(X, Y)], _is_one(Y, X)),
    "penrose": lambda M, X: Inference(_penrose(M, X), equation(t.Pseudoinverse(M), X)),
    # Inequalities.
    "squares": lambda left, right, total: _squares(left, right, total, ">="),
    "exceeds": lambda left, right, total: _squares(left, right, total, ">"),
    # Independent columns and inverses.
    "independent": lambda M, x: _supposing(M, x, equation(x), Statement("independent", M)),
    "invertible": lambda M: Inference(
        [Statement("square", M), Statement("independent", M)], Statement("invertible", M)
    ),
    "full rank": lambda M: Inference(
        [Statement("independent", M), Statement("independent", M.H)], Statement("invertible", M)
    ),
    "square": lambda M: Inference([Statement("invertible", M)], Statement("square", M)),
    "positive": lambda s: Inference([Statement(">", s, ZERO)], Statement("invertible", s)),
    # Subspaces that are to be shown to lie in others.
    "spanned": lambda A, B, Z: Inference([equation(A, _fitting(B, Z))], Statement("within", A, B)),
    "kernel": lambda A, B, x: _supposing(A, x, equation(_fitting(B, x)), Statement("kernel", A, B)),
    "filled": lambda A, B, x: _supposing(A, x, Statement("within", x, B), Statement("filled", A, B)),
    # Subspaces that are known to.
    "columns": lambda A, B, X: Inference([Statement("within", A, B)], equation(A, _fitting(B, X)), X),
    "rows": lambda A, B, X: Inference([Statement("kernel", A, B)], equation(B, _fitting(X, A)), X),
    "solutions": lambda A, B, X: Inference(
        [Statement("filled", A, B)], equation(identity(shape(A)[1]) - times(t.Pseudoinverse(A), A), _fitting(B, X)), X
    ),
}
