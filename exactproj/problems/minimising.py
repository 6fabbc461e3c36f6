"""What solutions, fits and approximations share: a confirmed minimiser of a Gram form."""

from functools import cached_property

import sympy as sp

from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, sum_of_squares
from exactproj.algebra.rank import RankFactors
from exactproj.exact import build
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.problems.options import present
from exactproj.problems.result import Given, Result
from exactproj.proof.facts import Facts
from exactproj.proof.gate import Referee

NULL_SHOWN = 100  # unknowns, past which a page leaves out the null basis


class Minimum(Result):
    headline = ("x_hat",)

    def __init__(self, given: Given, facts: Facts, gram: Gram | None, found: Minimiser) -> None:
        self._gram, self._found = gram, found
        _record(facts, gram, found)
        super().__init__(given, facts, found.factors.rank)
        if facts.numbers.parameters:  # the conditions must cover it
            _ = self._null_basis
            self._settled = facts.copy()

    @property
    def null_basis(self) -> list[sp.Matrix]:
        """A basis of the directions in which the solution can move and fit equally well."""
        return [column.to_sympy() for column in self._null_basis.columns()]

    @property
    def sse(self) -> sp.Expr:
        """The (weighted) sum of squared errors, without any ridge penalty."""
        return self._sse.to_sympy()[0]

    @cached_property
    def _null_basis(self) -> Mat:
        N = self._found.system.null_basis()
        if not self._facts.in_balls:
            self._facts.ranks["null_basis"] = RankFactors(N, rows=self._found.system.free).witness()
            self._confirm(null_basis=N)
        return N

    @cached_property
    def _sse(self) -> Mat:
        assert self._gram is not None
        with self._facts.precision():
            self._confirm(sse=(sse := sum_of_squares(self._gram, self._found.x)))
        return sse

    def _show_null_basis(self) -> None:
        if self._found.x.m <= NULL_SHOWN:
            _ = self._null_basis


def confirm_minimum(field: Field, A: Mat, b: Mat, gram: Gram, found: Minimiser) -> None:
    """For a minimiser that becomes no result of its own."""
    _record(facts := Facts("solve", field, {"A": A, "b": b}), gram, found)
    Referee(facts).confirm(rank=build.scalar(found.factors.rank))


def _record(facts: Facts, gram: Gram | None, found: Minimiser) -> None:
    if gram is not None:
        facts.values |= present(G=gram.G, c=gram.c, s=gram.s)
    facts.values |= present(x_hat=found.x, y=found.y, mu=found.multipliers)
    if not facts.in_balls:
        facts.ranks["rank"] = found.factors.witness()
        if found.system is not found.factors:
            facts.ranks["system"] = found.system.witness()
