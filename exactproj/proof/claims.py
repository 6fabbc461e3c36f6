"""Claims: what a page may assert. `checker` gives each its meaning."""

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp

from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.terms import Term


class Claim:
    pass


@dataclass(frozen=True)
class Equal(Claim):
    """A chain of terms that are equal for these numbers."""

    terms: tuple[Term, ...]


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
    near_inverse: Mat


@dataclass(frozen=True)
class Combination(Claim):
    """The function `label` is the basis, combined with the coefficients that `term` equals."""

    label: Term
    term: Term
    coefficients: Term
    basis: tuple[sp.Expr, ...]


def equal(*terms: Term) -> Equal:
    return Equal(terms)
