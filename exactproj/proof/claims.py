"""Claims: what a page may assert. `checker` and `enclosures` give each its meaning."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.terms import Term, Value


class Claim:
    pass


@dataclass(frozen=True)
class Equal(Claim):
    """A chain of terms that are equal for these numbers. It cannot speak of balls."""

    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Rounds(Claim):
    """A chain of terms in balls, which are narrow and agree in every digit that can be printed."""

    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Sharp(Claim):
    """The balls are narrow enough to settle every digit that can be printed."""

    term: Term


@dataclass(frozen=True)
class Shown(Claim):
    """A number in a table. Only the value is printed, and it is that of the term."""

    term: Term
    value: Value


@dataclass(frozen=True)
class Undefined(Claim):
    """A fit has no such statistic; or it is infinite, as F is for a perfect fit."""

    key: str
    infinite: bool


@dataclass(frozen=True)
class Positive(Claim):
    """A diagonal matrix whose diagonal is positive, or not negative, wherever the conditions hold."""

    term: Term
    strictly: bool = True


@dataclass(frozen=True)
class Whole(Claim):
    """A whole number that is not negative."""

    term: Term


@dataclass(frozen=True)
class Law(Claim):
    """A chain of terms that are equal for every matrix `letter` with independent columns."""

    terms: tuple[Term, ...]
    letter: str = "A"
    weighted: bool = False


@dataclass(frozen=True)
class Unequal(Claim):
    left: Term
    right: Term


@dataclass(frozen=True)
class Rank(Claim):
    term: Term
    witness: RankWitness


@dataclass(frozen=True)
class Reduces(Claim):
    """The rows of each matrix are combinations of the rows of the other."""

    before: Term
    after: Term
    forward: Mat
    backward: Mat


@dataclass(frozen=True)
class RowOperation:
    """Swap two rows (no factor), scale one (source = target), or add a multiple of another."""

    target: int
    source: int
    factor: Mat | None


@dataclass(frozen=True)
class RowStep(Claim):
    before: Term
    after: Term
    operations: tuple[RowOperation, ...]


@dataclass(frozen=True)
class Staircase(Claim):
    """Each row starts further right than the one above, with a positive entry."""

    term: Term


@dataclass(frozen=True)
class Descending(Claim):
    """Diagonal, in descending order, with `rank` positive entries and then zeros."""

    term: Term
    rank: Term


@dataclass(frozen=True)
class Characteristic(Claim):
    """det(λI − M) has these coefficients, the constant first."""

    term: Term
    coefficients: Mat


@dataclass(frozen=True)
class Encloses(Claim):
    """Every system within the balls `matrix` and `right` is solved within the balls `solution`."""

    matrix: Term
    right: Term
    solution: Term
    near_inverse: Term  # of the matrix; only its midpoints are used


@dataclass(frozen=True)
class Summed(Claim):
    """The balls G, c and s of a fit contain the sums over its points."""


@dataclass(frozen=True)
class Samples(Claim):
    """Each row holds the basis, or else the response, at the same row of `points`. Balls contain it."""

    functions: Literal["basis", "response"]
    rows: Term
    points: Term


@dataclass(frozen=True)
class Admissible(Claim):
    """The weight of an approximation never changes sign, and at sample places all its functions have values."""


@dataclass(frozen=True)
class Stated(Claim):
    """This is the function to approximate, or the function of the basis that has this index."""

    key: Literal["f", "basis"]
    index: int
    expr: sp.Expr


@dataclass(frozen=True)
class Model(Claim):
    """The response of a fit, set beside its basis with unknown coefficients."""

    basis: tuple[sp.Expr, ...]
    response: sp.Expr


@dataclass(frozen=True)
class RowEquation(Claim):
    """The model at one point: these are that row of A and that entry of b."""

    row: int
    entries: tuple[Value, ...]
    right: Value


@dataclass(frozen=True)
class Combination(Claim):
    """The fitted function is the basis, combined with these coefficients."""

    coefficients: Value
    basis: tuple[sp.Expr, ...]


def equal(*terms: Term) -> Equal:
    return Equal(terms)
