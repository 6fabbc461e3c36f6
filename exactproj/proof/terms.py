"""Terms: the trees that the checker evaluates and the renderers print."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from exactproj.exact.matrix import Mat

Form = Literal["factored", "plain", "positional", "decimal", "excerpt", "count"]


class Term:
    def __add__(self, other: Term) -> Term:
        return Sum((*(self.terms if isinstance(self, Sum) else (self,)), other))

    def __sub__(self, other: Term) -> Term:
        return self + Negative(other)

    def __mul__(self, other: Term) -> Term:
        left, right = (t.factors if isinstance(t, Product) else (t,) for t in (self, other))
        return Product((*left, *right))

    def __truediv__(self, other: Term) -> Term:
        return Quotient(self, other)

    @property
    def H(self) -> Term:
        return Adjoint(self)


@dataclass(frozen=True)
class Name(Term):
    key: str


@dataclass(frozen=True)
class Value(Term):
    """A matrix written out. Its form changes how it is printed, never what it is.

    Positional entries are exact, and written as decimals if they all terminate. An excerpt is
    the first rows and the last of a longer matrix. A count is a whole number among words.
    """

    matrix: Mat
    form: Form = "factored"


@dataclass(frozen=True)
class Zero(Term):
    """Of whatever shape it is compared with."""


@dataclass(frozen=True)
class Identity(Term):
    size: int


@dataclass(frozen=True)
class Sum(Term):
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Negative(Term):
    term: Term


@dataclass(frozen=True)
class Product(Term):
    """A 1×1 factor is a scalar."""

    factors: tuple[Term, ...]


@dataclass(frozen=True)
class Quotient(Term):
    top: Term
    bottom: Term


@dataclass(frozen=True)
class Group(Term):
    """Brackets that only guide the eye."""

    term: Term


@dataclass(frozen=True)
class Adjoint(Term):
    term: Term


@dataclass(frozen=True)
class Square(Term):
    term: Term


@dataclass(frozen=True)
class Root(Term):
    term: Term


@dataclass(frozen=True)
class NormSquared(Term):
    """vᴴWv, or vᴴv without a weight."""

    term: Term
    weight: Term | None = None


@dataclass(frozen=True)
class Inverse(Term):
    """On numbers it needs its witness; in a law it rests on the hypothesis."""

    term: Term
    witness: Mat | None = None


@dataclass(frozen=True)
class Diagonal(Term):
    """The diagonal of a matrix, as a column."""

    term: Term


@dataclass(frozen=True)
class Part(Term):
    """One row of a matrix, one column, or the entry where they meet. None stands for all."""

    term: Term
    row: int | None
    column: int | None


@dataclass(frozen=True)
class Blocks(Term):
    """A matrix of matrices, with a bar before the last block column if augmented."""

    rows: tuple[tuple[Term, ...], ...]
    augmented: bool = False


@dataclass(frozen=True)
class Integral(Term):
    """The one term whose witness is confirmed numerically and not proved."""

    integrand: sp.Expr
    variable: sp.Expr
    lower: sp.Expr
    upper: sp.Expr
    witness: Mat


@dataclass(frozen=True)
class Formula(Term):
    """A letter without a value, or one of the formulas of the problem."""

    expr: sp.Expr


@dataclass(frozen=True)
class Applied(Term):
    """The name of a function, applied to the variable, as in g(x)."""

    letter: str


@dataclass(frozen=True)
class SquaredError(Term):
    """The integral that an approximation minimises."""


ZERO = Zero()
