"""Terms: the trees that the checker evaluates and the renderers print."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from exactproj.exact.matrix import Mat
from exactproj.proof.record import Record

if TYPE_CHECKING:
    from sympy import Expr

Form = Literal["factored", "plain", "positional", "decimal", "rough", "precise", "excerpt", "count", "function"]


class Term(Record):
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


class Name(Term):
    key: str


class Value(Term):
    """A matrix written out. Its form changes how it is printed, never what it is.

    Positional entries are exact, and written as decimals if they all terminate. An excerpt is
    the first rows and the last of a longer matrix. A rough decimal has fewer digits, and a precise one more. A
    count is a whole number among words. A function is a column of coefficients, written as that combination of
    the basis.
    """

    matrix: Mat
    form: Form = "factored"


class Zero(Term):
    """A zero matrix of whatever shape it is compared with."""


class Identity(Term):
    size: int


class Sum(Term):
    terms: tuple[Term, ...]


class Negative(Term):
    term: Term


class Product(Term):
    """A 1×1 factor is a scalar."""

    factors: tuple[Term, ...]


class Quotient(Term):
    top: Term
    bottom: Term


class Group(Term):
    """Brackets that only guide the eye."""

    term: Term


class Adjoint(Term):
    term: Term


class Square(Term):
    term: Term


class Root(Term):
    term: Term


class NormSquared(Term):
    """vᴴWv, or vᴴv without a weight. For a matrix it is the total over the columns."""

    term: Term
    weight: Term | None = None


class Inner(Term):
    """uᴴWv, written ⟨u, v⟩."""

    left: Term
    right: Term
    weight: Term


class Trace(Term):
    term: Term


class Fitted(Term):
    """The value of the fitted function at a point, which is a row."""

    point: Value


class Unlogged(Term):
    """The y at which the response of a fit, a logarithm of y, has this value. It is a ball."""

    term: Term


class Inverse(Term):
    """On numbers it needs its witness; in a general statement it is assumed or proved to exist."""

    term: Term
    witness: Mat | None = None


class Diagonal(Term):
    """The diagonal of a matrix, as a column."""

    term: Term


class Part(Term):
    """One row of a matrix, one column, or the entry where they meet. None stands for all."""

    term: Term
    row: int | None
    column: int | None


class Blocks(Term):
    """A matrix of matrices, with a bar before the last block column if augmented."""

    rows: tuple[tuple[Term, ...], ...]
    augmented: bool = False


class Integral(Term):
    """The one term whose witness is confirmed numerically and not proved."""

    integrand: Expr
    variable: Expr
    lower: Expr
    upper: Expr
    witness: Mat


class Letter(Term):
    """A letter without a value, such as the unknown x."""

    name: str


class Formula(Term):
    """A parameter, a constant, or one of the formulas of the problem."""

    expr: Expr


class Applied(Term):
    """The name of a function, applied to the variable, as in g(x)."""

    letter: str


class InnerProductOf(Term):
    """The integral that is the inner product of any two functions."""


class SquaredError(Term):
    """The integral that an approximation minimises."""


class Variable(Term):
    """Any matrix of this size. A size is a letter, or "1"; so a vector has one column, and a scalar one row too."""

    key: str
    rows: str
    columns: str


class Constant(Value):
    """A rational in a general statement. Statements are compared, so two of one value are equal."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self.matrix.entries() == other.matrix.entries()

    def __hash__(self) -> int:
        return hash(str(self.matrix.entries()))


class Unit(Term):
    """The identity, of a size that is a letter."""

    size: str


class Power(Term):
    term: Term
    exponent: int


class Pseudoinverse(Term):
    """On numbers it needs its witness."""

    term: Term
    witness: Mat | None = None


class Hole(Term):
    """The place in a formula where either side of an equation is put."""


ZERO = Zero()
