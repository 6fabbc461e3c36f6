"""Claims: what a page may assert. `checker` and `enclosures` give each its meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from exactproj import deferred_sympy as sp
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.record import Record
from exactproj.proof.statements import Asked, Statement
from exactproj.proof.terms import Term, Value

if TYPE_CHECKING:
    from sympy import Expr


class Claim(Record):
    """Something that is true or false of the facts."""


class Equal(Claim):
    """A chain of terms that are equal for these numbers. It cannot speak of balls."""

    terms: tuple[Term, ...]


class Rounds(Claim):
    """A chain of terms in balls, which are narrow and agree in every digit that can be printed."""

    terms: tuple[Term, ...]


class Sharp(Claim):
    """The balls are narrow enough to settle every digit that can be printed."""

    term: Term


class Shown(Claim):
    """A number in a table. Only the value is printed, and it is that of the term."""

    term: Term
    value: Value


class Undefined(Claim):
    """A fit has no such statistic; or it is infinite, as F is for a perfect fit."""

    key: str
    infinite: bool


class Positive(Claim):
    """A diagonal matrix whose diagonal is positive, or not negative, wherever the conditions hold."""

    term: Term
    strictly: bool = True


class Whole(Claim):
    """A whole number that is not negative."""

    term: Term


class Use(Record):
    """An equation, applied where the hole of this formula is."""

    equation: Statement
    formula: Term


class Link(Record):
    """The next term of a chain. The term before exceeds it by the sum of what the uses change, which is zero."""

    term: Term
    uses: tuple[Use, ...] = ()


class Chain(Record):
    """Proves that its first term equals its last."""

    first: Term
    links: tuple[Link, ...]


class Deduction(Record):
    """One of the rules, applied to these terms. If it supposes something, `steps` prove its premises from that."""

    rule: str
    terms: tuple[Term, ...]
    steps: tuple[Chain | Deduction, ...] = ()


class Theorem(Claim):
    """These steps prove these of the claims that were asked, for matrices of every size."""

    asked: Asked
    claims: tuple[Statement, ...]
    steps: tuple[Chain | Deduction, ...]
    is_terse: bool = False  # whether its chains are printed without their reasons


class Refutation(Claim):
    """The letters of the page meet the givens, and not this claim."""

    asked: Asked
    claim: Statement
    matrices: tuple[Mat, ...]  # among them is a witness for each inverse, pseudoinverse and positive definite matrix
    ranks: tuple[RankWitness, ...]  # and among these, one for each rank


class Unequal(Claim):
    left: Term
    right: Term


class Rank(Claim):
    term: Term
    witness: RankWitness


class Reduces(Claim):
    """The rows of each matrix are combinations of the rows of the other."""

    before: Term
    after: Term
    forward: Mat
    backward: Mat


class RowOperation(Record):
    """Swap two rows (no factor), scale one (source = target), or add a multiple of another."""

    target: int
    source: int
    factor: Mat | None


class RowStep(Claim):
    before: Term
    after: Term
    operations: tuple[RowOperation, ...]


class Staircase(Claim):
    """Each row starts further right than the one above, with a positive entry."""

    term: Term


class Descending(Claim):
    """Diagonal, in descending order, with `rank` positive entries and then zeros."""

    term: Term
    rank: Term


class Characteristic(Claim):
    """det(λI − M) has these coefficients, the constant first."""

    term: Term
    coefficients: Mat


class Encloses(Claim):
    """Every system within the balls `matrix` and `right` is solved within the balls `solution`."""

    matrix: Term
    right: Term
    solution: Term
    near_inverse: Term  # of the matrix; only its midpoints are used


class Summed(Claim):
    """The balls G, c and s of a fit contain the sums over its points."""


class Samples(Claim):
    """Each row holds the basis, or else the response, at the same row of `points`. Balls contain it."""

    functions: Literal["basis", "response"]
    rows: Term
    points: Term


class Admissible(Claim):
    """The weight of an approximation is never negative but for a constant factor, and each function has values."""


class Stated(Claim):
    """This is the function to approximate, or the function of the basis that has this index."""

    key: Literal["f", "basis"]
    index: int
    expr: Expr


class Model(Claim):
    """The response of a fit, set beside its basis with unknown coefficients."""

    basis: tuple[sp.Expr, ...]
    response: Expr


class RowEquation(Claim):
    """The model at one point: these are that row of A and that entry of b."""

    row: int
    entries: tuple[Value, ...]
    right: Value


class Combination(Claim):
    """The fitted function is the basis, combined with these coefficients."""

    coefficients: Value
    basis: tuple[sp.Expr, ...]


class Curve(Claim):
    """The fit of a logarithm of y, solved for y: this factor, times a power for each function that varies."""

    factor: Value
    coefficients: Value


class Equation(Claim):
    """One equation as people write it. These are that row of A and of b, or else of E and of h."""

    matrix: Literal["A", "E"]
    row: int
    entries: Value
    right: Value


class Assigned(Claim):
    """One unknown of a system, with its value in x̂."""

    index: int
    value: Value


class General(Claim):
    """Every solution: x̂, plus any combination of the null basis."""

    shortest: Value
    directions: Value


def equal(*terms: Term) -> Equal:
    return Equal(terms)
