"""What solutions, fits and approximations share: a confirmed minimiser of a Gram form."""

from collections.abc import Iterable

from exactproj import deferred_sympy as sp
from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, sum_of_squares
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Telling
from exactproj.exact import build
from exactproj.problems.given import Given
from exactproj.problems.result import Result
from exactproj.proof.definitions.gram import Dimension, InnerProducts, NormalEquations
from exactproj.proof.definitions.least_squares import (
    Coefficients,
    FreeDirections,
    Split,
    SumOfSquares,
)
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import A, Facts, Finding
from exactproj.proof.problem import Problem

NULL_SHOWN = 100  # unknowns, past which a page leaves out the null basis


def dimension(factors: RankFactors) -> Dimension:
    return Dimension(build.scalar(factors.rank), factors.witness())


def minimum(problem: Problem, products: InnerProducts | None, found: Minimiser) -> Facts:
    """With parameters, the null basis is found at once, since the conditions must cover it."""
    system = None if found.system is found.factors else found.system.witness()
    coefficients = Coefficients(found.x, found.y, found.multipliers, system)
    facts = Facts(problem, (*([products] if products else []), dimension(found.factors), coefficients))
    return facts.including(_free_directions(found)) if problem.numbers.parameters else facts


def split(facts: Facts) -> Split:
    p = facts["A"] @ facts["x_hat"]
    p = facts["origin"] + p if facts.problem.origin else p
    return Split(p, facts["b"] - p)


def _free_directions(found: Minimiser) -> FreeDirections:
    N = found.system.null_basis()
    return FreeDirections(N, RankFactors(N, rows=found.system.free).witness())


class Minimum(Result):
    headline = ("x_hat",)

    def __init__(self, given: Given, facts: Facts, minimiser: Minimiser) -> None:
        super().__init__(given, facts)
        self._minimiser = minimiser

    @property
    def null_basis(self) -> list[sp.Matrix]:
        """A basis of the directions in which the solution can move and fit equally well."""
        return [] if self._facts.in_balls else [column.to_sympy() for column in self.confirmed("null_basis").columns()]

    @property
    def sse(self) -> sp.Expr:
        """The (weighted) sum of squared errors, without any ridge penalty."""
        return self._matrix("sse")[0]

    @property
    def _gram(self) -> Gram:
        return Gram(self._facts["G"], self._facts["c"], self._facts.values.get("s"))

    def _free_directions(self) -> FreeDirections:
        return _free_directions(self._minimiser)

    def _sum_of_squares(self) -> SumOfSquares:
        return SumOfSquares(sum_of_squares(self._gram, self._minimiser.x))

    def _split(self) -> Split:
        return split(self._facts)

    def _normal_equations(self) -> NormalEquations:
        if self._facts.has(InnerProducts):
            return NormalEquations(self._facts["G"], self._facts["c"])
        value, facts = Evaluator(self._facts), self._facts
        return NormalEquations(value(facts.dot(A, A)), value(facts.dot(A, facts.target)))

    finders = {
        NormalEquations: _normal_equations,
        Split: _split,
        FreeDirections: _free_directions,
        SumOfSquares: _sum_of_squares,
    }

    def _shown(self, telling: Telling) -> Iterable[type[Finding]]:
        is_wanted = self._minimiser.x.m <= NULL_SHOWN or "null_basis" in telling.goals
        return [FreeDirections] if is_wanted and not self._facts.in_balls else []
