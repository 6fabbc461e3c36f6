"""The statistics of a fit, and the coefficients of one that is not exact."""

import re
from collections.abc import Mapping
from typing import Any, Self

from exactproj.exact.matrix import Mat
from exactproj.proof import models
from exactproj.proof.claims import Encloses, Rounds, Sharp, Unequal, equal
from exactproj.proof.definitions.gram import Dimension, InnerProducts, normal_matrix
from exactproj.proof.definitions.hypotheses import count, rank
from exactproj.proof.definitions.least_squares import MINIMUM, SQUARES, Split
from exactproj.proof.definitions.variance import Sequential
from exactproj.proof.facts import Facts, Finding, G, N, Properties, c, s, sse, whole, x
from exactproj.proof.terms import ZERO, Identity, Name, NormSquared, Part, Root, Term, Value

K, ONES = Name("covariance"), Name("ones")
ERROR_KEY = re.compile("(se|t)_[0-9]+")


class EnclosedCoefficients(Finding):
    """G⁻¹ is enclosed as x̂ is, and that it exists shows that the rank is full."""

    x_hat: Mat
    near_inverse: Mat  # of the matrix of the normal equations
    covariance: Mat  # G⁻¹
    rank: Mat
    sizes = {"x_hat": "n1", "covariance": "nn"}
    is_exact = False

    def properties(self, facts: Facts) -> Properties:
        n = self.x_hat.m
        yield "the enclosure", Encloses(normal_matrix(facts), c, x, Name("near_inverse"))
        yield "the enclosure is narrow", Sharp(x)
        yield "the enclosure of the covariance", Encloses(G, Identity(n), K, K)
        yield "the rank is full", equal(rank, whole(n))
        for j in range(n if facts["s"][0, 0] > 0 else 0):  # tiny data would hide a wide ball around 0
            yield "a coefficient is narrow beside the data", Sharp(Part(x, j, 0) * Root(Part(G, j, j) / s))


class SpannedConstant(Finding):
    """The basis has no constant, but a combination of it is 1 at every point. R² is then centred all the same."""

    ones: Mat  # the coefficients of that combination
    column_sums: Mat  # AᴴW1
    weight_sum: Mat  # 1ᴴW1
    sizes = {"ones": "n1", "column_sums": "n1", "weight_sum": "11"}

    def properties(self, facts: Facts) -> Properties:
        same, sums, weight = facts.same, Name("column_sums"), Name("weight_sum")
        yield "the combination is 1", same((weight - ONES.H * sums - sums.H * ONES + ONES.H * G * ONES) / weight, ZERO)
        for point in facts.problem.points.T.columns() if facts.problem.points else ():
            row = models.basis_at(facts, point.take(range(point.m - 1)).T)
            yield "the combination is 1 at each point", same(Value(row) * ONES, whole(1))


class Goodness(Finding):
    """How well the model fits. Each statistic has its formula, or else is None because its divisor is 0."""

    total: Mat
    freedom: Mat
    explained: Mat
    r_squared: Mat | None = None
    variance: Mat | None = None
    residual_sd: Mat | None = None
    adjusted_r_squared: Mat | None = None
    f_statistic: Mat | None = None

    def properties(self, facts: Facts) -> Properties:
        of, one = _Formulas(facts), whole(1)
        yield "the degrees of freedom", equal(of.freedom, count - rank)
        yield "the degrees that the model explains", equal(of.explained, of.spare_rank)
        yield "the total sum of squares", of.same(Name("total"), of.total_formula)
        formulas = {
            "r_squared": (one - of.sse / of.total, of.total),
            "variance": (of.sse / of.freedom, whole(0) if facts.problem.ridge else of.freedom),
        }
        if self.variance:
            formulas |= {
                "residual_sd": (Root(of.variance), one),
                "adjusted_r_squared": (one - of.variance / (of.total / of.spare_rows), of.total),
                "f_statistic": (((of.total - of.sse) / of.explained) / of.scale, of.explained * of.scale),
            }
        for key, (formula, divisor) in formulas.items():
            yield f"the statistic {key}", of.same(Name(key), formula) if getattr(self, key) else of.same(divisor, ZERO)


class StandardErrors(Finding):
    """A coefficient that the data does not determine has neither an error nor a t value."""

    numbered: Mapping[str, Mat]  # se_1, t_1, se_2, …
    covariance: Mat | None = None  # G⁻¹ or G⁺; in balls it comes with the coefficients
    sizes = {"covariance": "nn"}

    def properties(self, facts: Facts) -> Properties:
        if not has_errors(facts):
            raise KeyError("variance")
        of, n = _Formulas(facts), facts["G"].n
        full = facts.in_balls or len(facts.found(Dimension).pivots) == n
        if not facts.in_balls:
            yield "the covariance", equal(G * K, Identity(n)) if full else equal(G * K * G, G)
        for j in range(n):
            se, t = Name(f"se_{j + 1}"), Name(f"t_{j + 1}")
            moves, has_error = whole(0) if full else Part(N, j, None), se.key in self.numbered
            yield "a determined coefficient has an error", equal(moves, ZERO) if has_error else Unequal(moves, ZERO)
            if has_error:
                yield "a standard error", of.same(se, of.error(j))
                ratio = Rounds((t, Part(x, j, 0) / of.error(j))) if facts.in_balls else equal(t * se, Part(x, j, 0))
                yield "a t value", ratio if t.key in self.numbered else of.same(of.scale, ZERO)

    def contents(self) -> Mapping[str, Any]:
        return {"covariance": self.covariance, **self.numbered}

    @classmethod
    def among(cls, named: Mapping[str, Any]) -> Self | None:
        numbered = {key: M for key, M in named.items() if ERROR_KEY.fullmatch(key)}
        return cls(numbered, named.get("covariance")) if numbered or "covariance" in named else None


def has_errors(facts: Facts) -> bool:
    """Whether the variance is known or can be estimated. Under a ridge, the classical errors do not exist."""
    return bool(facts.found(Goodness).variance or facts.problem.known_variance and not facts.problem.ridge)


def is_centred(facts: Facts) -> bool:
    return facts.problem.intercept is not None or facts.has(SpannedConstant)


class _Formulas:
    """The statistics of one fit, as terms. In balls each goes back to G, c, s and x̂, which are known to enclose
    the truth. A statistic's own ball is only known to have the right digits, and cancelling could lose those."""

    def __init__(self, facts: Facts) -> None:
        self.in_balls = facts.in_balls
        self.freedom, self.explained, one, j = Name("freedom"), Name("explained"), whole(1), facts.problem.intercept
        # With a constant k in the basis, cⱼ = kΣwy and Gⱼⱼ = k²Σw, so this is Σw(y − ȳ)². Without one it is Σwy².
        self.total_formula = s if j is None else s - NormSquared(Part(c, j, 0)) / Part(G, j, j)
        if facts.has(SpannedConstant):
            self.total_formula = s - NormSquared(ONES.H * c) / (ONES.H * G * ONES)
        self.total = self._known("total", self.total_formula)
        self.sse = self._known(sse.key, SQUARES)
        self.variance = self._known("variance", self.sse / self.freedom)
        self.scale = Name("known_variance") if facts.problem.known_variance else self.variance
        self.spare_rows, self.spare_rank = (count - one, rank - one) if is_centred(facts) else (count, rank)
        self.same = facts.same

    def error(self, j: int) -> Term:
        return Root(self.scale * Part(K, j, j))

    def _known(self, key: str, formula: Term) -> Term:
        return formula if self.in_balls else Name(key)


FIT = (InnerProducts, EnclosedCoefficients, *MINIMUM, Split, SpannedConstant, Goodness, StandardErrors, Sequential)
