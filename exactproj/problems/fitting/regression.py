"""The statistics of a fit. Each is found and confirmed when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import statistics
from exactproj.algebra.inference import Inference, infer
from exactproj.algebra.least_squares import Minimiser
from exactproj.algebra.variance import sequential
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.batches import Row
from exactproj.exact.matrix import Mat
from exactproj.problems.fitting import inferring
from exactproj.problems.fitting.gathering import SHORT, Gathered, weights_of
from exactproj.problems.fitting.inferring import as_expr
from exactproj.problems.fitting.models import FitModel, Step
from exactproj.problems.given import Given
from exactproj.problems.minimising import Minimum
from exactproj.proof.answers import statistic
from exactproj.proof.definitions.fits import Goodness, SpannedConstant, StandardErrors, has_errors
from exactproj.proof.definitions.least_squares import FreeDirections, Split, SumOfSquares
from exactproj.proof.definitions.variance import Sequential
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.gate import confirmed_residuals
from exactproj.reading.datasets import Dataset
from exactproj.reading.entries import NumberLike


class Modelled(NamedTuple):
    model: FitModel
    data: Dataset
    gathered: Gathered


class Regression(Minimum):
    """A statistic that does not exist is `nan`; F is ∞ for a perfect fit."""

    def __init__(
        self, given: Given, facts: Facts, minimiser: Minimiser, model: FitModel, data: Dataset, gathered: Gathered
    ) -> None:
        super().__init__(given, facts, minimiser)
        self._model, self._data, self._gathered = model, data, gathered
        self.rows_used, self.rows_left_out = gathered.count, gathered.left_out
        self.is_exact = not facts.in_balls
        self.basis, self.variables, self.terms = list(model.basis), list(model.variables), list(model.names)

    @property
    def residuals(self) -> sp.Matrix:
        """A residual for each row used. A long file is read again for them."""
        return self._residuals.to_sympy()

    @property
    def r_squared(self) -> sp.Expr:
        """R², which is uncentred unless the basis spans the constant."""
        return self._statistic("r_squared")

    @property
    def adjusted_r_squared(self) -> sp.Expr:
        return self._statistic("adjusted_r_squared")

    @property
    def residual_sd(self) -> sp.Expr:
        return self._statistic("residual_sd")

    @property
    def f_statistic(self) -> sp.Expr:
        return self._statistic("f_statistic")

    @property
    def standard_errors(self) -> sp.Matrix:
        return sp.Matrix(list(map(as_expr, statistic(self._with(self._statistics()), "standard_errors"))))

    @property
    def t_values(self) -> sp.Matrix:
        return sp.Matrix(list(map(as_expr, statistic(self._with(self._statistics()), "t_values"))))

    @property
    def p_values(self) -> sp.Matrix:
        """Two-sided p-values, as decimals. Here 0 stands for less than 10⁻³⁰⁰."""
        return sp.Matrix([as_expr(row.p) for row in self._inference(fmpq(95, 100)).rows])

    def confidence_intervals(self, level: NumberLike = "0.95") -> sp.Matrix:
        """A lower and an upper end for each coefficient, as decimals."""
        return sp.Matrix(
            [[as_expr(row.lower), as_expr(row.upper)] for row in self._inference(inferring.read_level(level)).rows]
        )

    @property
    def covariance(self) -> sp.Matrix:
        """Of the coefficients. With dependent terms it is that of the shortest choice."""
        facts = self._with(self._statistics())
        if not has_errors(facts):
            return sp.ones(len(self.basis)) * sp.nan
        with facts.precision():
            return build.scaled(facts["covariance"], self._scale()).to_sympy()

    @property
    def chi_squared(self) -> sp.Expr:
        if not self._problem.known_variance:
            raise InputError("chi_squared: it needs the uncertainties, in sigma=")
        return self.sse

    @property
    def leverage(self) -> sp.Matrix:
        """The diagonal of P, for each row used. A long file is read again for it."""
        return _column(self._influence.leverage)

    @property
    def studentized_residuals(self) -> sp.Matrix:
        """Each residual over its own standard error, as a decimal."""
        with self._facts.precision():
            return _column(self._influence.studentized())

    @property
    def cooks_distance(self) -> sp.Matrix:
        with self._facts.precision():
            return _column(self._influence.cooks(self.rank))

    def anova(self) -> list[inferring.Variation]:
        """A row for each term, with what it adds to those before it; the last row is the residuals'."""
        facts = self._with([*self._statistics(), Sequential])
        return inferring.variations(facts, [step.name for step in self._steps()[1]])

    @property
    def modelled(self) -> Modelled:
        """For the rest of the package."""
        return Modelled(self._model, self._data, self._gathered)

    @property
    def has_f_test(self) -> bool:
        return self._problem.numbers.is_real_and_constant and not self._problem.ridge

    def confirmed(self, key: str) -> Mat:
        if key == "error":
            return self._residuals
        if not any(output.is_statistic and output.name == key for output in self.topic.outputs):
            return super().confirmed(key)
        value = statistic(self._with(self._statistics()), key)
        if any(sp.made(entry) for entry in (value if isinstance(value, list) else [value])):
            raise InputError(f"this fit has no {key}")
        return build.vector(value if isinstance(value, list) else [value])

    def _spanned_constant(self) -> SpannedConstant:
        assert self._ones
        return SpannedConstant(self._ones, self._gathered.column_sums, build.scalar(self._gathered.sums[0]))

    @cached_property
    def _ones(self) -> Mat | None:
        if self._problem.intercept is not None or self._problem.numbers.parameters:
            return None
        with self._facts.precision():
            return statistics.spanned_constant(self._gram.G, self._gathered.column_sums, self._gathered.sums[0])

    def _goodness(self) -> Goodness:
        problem, sse = self._problem, self._found(SumOfSquares).sse[0, 0]
        sums = self._gathered.sums if self._centring() or problem.intercept is not None else None
        found = statistics.goodness(
            problem.numbers,
            self._gram,
            sse,
            self.rows_used,
            self.rank,
            sums,
            bool(problem.ridge),
            problem.known_variance and problem.known_variance[0, 0],
        )
        return Goodness(**{key: build.scalar(value) for key, value in found.items()})

    def _centring(self) -> list[type[Finding]]:
        return [SpannedConstant] if self._ones and self._found(SpannedConstant) else []

    def _scale(self) -> Any:
        """The variance of a point of weight 1."""
        return (self._problem.known_variance or self.confirmed("variance"))[0, 0]

    def _standard_errors(self) -> StandardErrors:
        minimiser = self._minimiser
        if self.is_exact:
            K, N = statistics.covariance(minimiser), self._found(FreeDirections).null_basis
        else:
            K, N = self._facts["covariance"], build.zeros(minimiser.x.m, 0)
        found = statistics.errors(self._problem.numbers, minimiser, K, N, self._scale())
        return StandardErrors({key: build.scalar(value) for key, value in found.items()}, K if self.is_exact else None)

    def _steps(self) -> tuple[int, list[Step]]:
        """A constant that comes first is taken for granted."""
        start = int(self._problem.intercept == 0)
        return start, list(self._model.steps[start:])

    def _sequential(self, plan: tuple[int, list[Step]] | None = None) -> Sequential:
        if self._problem.ridge or self._problem.numbers.parameters:
            raise InputError("a fit with a ridge or with parameters has no analysis of variance")
        (start, added), sse = plan or self._steps(), self._found(SumOfSquares).sse[0, 0]
        over = (self._scale(), 1) if self._problem.known_variance else (sse, self.rows_used - self.rank)
        return Sequential(sequential(self._gram, start, [step.end for step in added], *over))

    finders = {
        **Minimum.finders,
        SpannedConstant: _spanned_constant,
        Goodness: _goodness,
        StandardErrors: _standard_errors,
        Sequential: _sequential,
    }

    def _statistics(self) -> Iterator[type[Finding]]:
        """Every part of the answer that a table of statistics rests on."""
        yield SumOfSquares
        yield from self._centring()
        yield Goodness
        if has_errors(self._with([Goodness])):
            yield from [FreeDirections] if self.is_exact else []
            yield StandardErrors

    def _real_statistics(self) -> Facts:
        if not self._problem.numbers.is_real_and_constant:
            raise InputError("p-values and intervals need real numbers, without parameters")
        return self._with(self._statistics())

    def _statistic(self, name: str) -> sp.Expr:
        return as_expr(statistic(self._with([SumOfSquares, *self._centring(), Goodness]), name))

    def _inference(self, level: fmpq) -> Inference:
        return infer(self._real_statistics().values, level)

    @cached_property
    def _influence(self) -> inferring.Influence:
        facts = self._real_statistics()
        if not has_errors(facts):
            raise InputError("leverage and influence need a fit with degrees of freedom left, and no ridge")
        with facts.precision():
            A = self._whole[0].take(None, range(len(self.basis)))
            return inferring.Influence.of(facts, A, self._residuals, self._whole[1], self._scale())

    @cached_property
    def _whole(self) -> tuple[Mat, Mat | None]:
        """[A | y | 1] and the weights, for every row."""
        rows = self._gathered.first
        if self.rows_used > SHORT:
            limits.require(self.rows_used * len(self.basis), limits.ENTRIES, "the design matrix")
            rows = [row for batch in self._data.batches() for row in batch.rows()]
        with self._facts.precision():
            return self._design(rows), weights_of(rows, self._data)

    @cached_property
    def _residuals(self) -> Mat:
        if self._problem.A:
            return self._found(Split).error
        facts, (Z, W), n = self._with([SumOfSquares]), self._whole, len(self.basis)
        with facts.precision():
            return confirmed_residuals(facts, Z.take(None, range(n)), Z.column(n), W)

    def _design(self, rows: list[Row]) -> Mat:
        model = self._model
        if self._gathered.design is not None and len(rows) == self.rows_used:
            return self._gathered.design
        if model.polynomial is not None:
            return model.polynomially(rows)
        entries = list(map(self._given.reader.scalar, model.exactly(rows))) if self.is_exact else model.enclosed(rows)
        return build.matrix(len(rows), len(model.terms), entries)


def _column(values: Sequence[Any]) -> sp.Matrix:
    return sp.Matrix(list(map(as_expr, values)))
