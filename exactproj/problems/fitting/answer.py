"""The result of a fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import statistics
from exactproj.algebra.least_squares import Minimiser
from exactproj.derive import fit as steps
from exactproj.derive import opening
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.balls import ball
from exactproj.exact.batches import Row
from exactproj.exact.enclosed import decimal_expr, is_sharp
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.fitting.gathering import SHORT, Gathered, points_of, weights_of
from exactproj.problems.fitting.models import FitModel
from exactproj.problems.given import Given
from exactproj.problems.minimising import Minimum
from exactproj.problems.result import styled
from exactproj.problems.routes import route
from exactproj.proof.answers import combination, statistic
from exactproj.proof.definitions.fits import Goodness, StandardErrors
from exactproj.proof.definitions.least_squares import FreeDirections, Split, SumOfSquares
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.gate import confirmed_residuals
from exactproj.proof.models import as_power, logarithm_base
from exactproj.publishing.derivation import Derivation
from exactproj.reading.datasets import Dataset
from exactproj.reading.entries import NumberLike
from exactproj.reading.points import read_points
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.symbolic.convert import to_number

if TYPE_CHECKING:
    from exactproj.plots.canvas import Drawing


class Fit(Minimum):
    """A statistic that does not exist is `nan`; F is ∞ for a perfect fit."""

    title = "Least-squares fit"
    illustrated = True

    def __init__(
        self, given: Given, facts: Facts, minimiser: Minimiser, model: FitModel, data: Dataset, gathered: Gathered
    ) -> None:
        super().__init__(given, facts, minimiser)
        self._model, self._data, self._gathered = model, data, gathered
        self.rows_used, self.rows_left_out = gathered.count, gathered.left_out
        self.is_exact = not facts.in_balls
        self.basis, self.variables = list(model.basis), list(model.variables)

    @property
    def methods(self) -> tuple[str, ...]:
        """Gram–Schmidt needs the design matrix, which only a short and exact fit keeps, and no ridge."""
        return super().methods if self._problem.A and not self._problem.ridge else ("normal", "inverse")

    @property
    def coefficients(self) -> sp.Matrix:
        """The coefficients, in the order of the basis."""
        return self._matrix("x_hat")

    @property
    def degree(self) -> int | None:
        """The highest total degree in a polynomial basis; None for any other."""
        return max(sum(powers[:-1]) for powers in self._model.polynomial[0]) if self._model.polynomial else None

    @property
    def function(self) -> sp.Expr:
        return combination(list(self.coefficients), self._model.basis)

    @property
    def curve(self) -> sp.Expr:
        """y itself, where a logarithm of it was fitted. Otherwise it is `function`."""
        if (base := logarithm_base(self._problem)) is None:
            if not self._problem.response.is_Symbol:
                raise InputError(f"curve: only a logarithm is undone, and the response is {self._problem.response}")
            return self.function
        return sp.Mul(*(sp.Pow(*as_power(base, u, c)) for c, u in zip(self.coefficients, self._problem.basis)))

    @property
    def residuals(self) -> sp.Matrix:
        """A residual for each row used. A long file is read again for them."""
        return self._residuals.to_sympy()

    @property
    def r_squared(self) -> sp.Expr:
        """R², which is uncentred if the basis has no constant."""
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
        return sp.Matrix(list(map(_expr, statistic(self._with(self._statistics()), "standard_errors"))))

    @property
    def t_values(self) -> sp.Matrix:
        return sp.Matrix(list(map(_expr, statistic(self._with(self._statistics()), "t_values"))))

    @property
    def p_values(self) -> sp.Matrix:
        """Two-sided p-values, as decimals. Here 0 stands for less than 10⁻³⁰⁰."""
        return sp.Matrix([_expr(row.p) for row in self._inference(fmpq(95, 100)).rows])

    def confidence_intervals(self, level: NumberLike = "0.95") -> sp.Matrix:
        """A lower and an upper end for each coefficient, as decimals."""
        return sp.Matrix([[_expr(row.lower), _expr(row.upper)] for row in self._inference(_level(level)).rows])

    def predict(self, x: MatrixLike) -> sp.Expr | sp.Matrix:
        """A number for one point, and a column for a list of points. A frame or a dictionary goes by column name."""
        with located("predict"):
            points, single = self._points(x)
            values = list(map(self._value_at, points))
        return values[0] if single else sp.Matrix(values)

    def summary(
        self, *, digits: int | None = None, level: NumberLike = "0.95", style: Style | None = None
    ) -> Derivation:
        """The table of coefficients and statistics, in every format that a derivation has."""
        page = Page(self._with(self._shown(Telling("answer"))), Telling("answer"))
        opening.reading(page, self._given.reader.notes)
        steps.summary(page, self._story(_level(level)))
        chapter = Chapter(self._sealed(page))
        return Derivation("Summary of the fit", [chapter], styled(style, digits), sources=self._given.reader.files)

    def confirmed(self, key: str) -> Mat:
        if key == "error":
            return self._residuals
        if not any(output.is_statistic and output.name == key for output in self.topic.outputs):
            return super().confirmed(key)
        value = statistic(self._with(self._statistics()), key)
        if any(sp.made(entry) for entry in (value if isinstance(value, list) else [value])):
            raise InputError(f"this fit has no {key}")
        return build.vector(value if isinstance(value, list) else [value])

    def _goodness(self) -> Goodness:
        problem, sse = self._problem, self._found(SumOfSquares).sse[0, 0]
        sums = None if problem.intercept is None else self._gathered.sums
        found = statistics.goodness(
            problem.numbers, self._gram, sse, self.rows_used, self.rank, sums, bool(problem.ridge)
        )
        return Goodness(**{key: build.scalar(value) for key, value in found.items()})

    def _standard_errors(self) -> StandardErrors:
        variance, minimiser = self.confirmed("variance")[0, 0], self._minimiser
        if self.is_exact:
            K, N = statistics.covariance(minimiser), self._found(FreeDirections).null_basis
        else:
            K, N = self._facts["covariance"], build.zeros(minimiser.x.m, 0)
        found = statistics.errors(self._problem.numbers, minimiser, K, N, variance)
        return StandardErrors({key: build.scalar(value) for key, value in found.items()}, K if self.is_exact else None)

    finders = {**Minimum.finders, Goodness: _goodness, StandardErrors: _standard_errors}

    def _statistics(self) -> Iterator[type[Finding]]:
        """Every part of the answer that a table of statistics rests on."""
        yield SumOfSquares
        yield Goodness
        if self._found(Goodness).variance:
            yield from [FreeDirections] if self.is_exact else []
            yield StandardErrors

    @cached_property
    def _residuals(self) -> Mat:
        if self._problem.A:
            return self._found(Split).error
        facts, rows = self._with([SumOfSquares]), self._gathered.first
        if self.rows_used > SHORT:
            rows = [row for batch in self._data.batches() for row in batch.rows()]
        with facts.precision():
            Z, n = self._design(rows), len(self.basis)
            return confirmed_residuals(facts, Z.take(None, range(n)), Z.column(n), weights_of(rows, self._data))

    def _points(self, x: MatrixLike) -> tuple[list[tuple[sp.Expr, ...]], bool]:
        """The points, and whether a single one was given rather than a list."""
        source = self._given.reader
        reader = Reader(source.floats, source.names.symbols.values())
        reader.bounded = False  # the values are only put into a formula
        rows, single = read_points(reader, self._data, list(map(str, self.variables)), x)
        return [tuple(to_expr(reader.scalar(value)) for value in row) for row in rows], single

    def _design(self, rows: list[Row]) -> Mat:
        model = self._model
        if self._gathered.design is not None and len(rows) == self.rows_used:
            return self._gathered.design
        if model.polynomial is not None:
            return model.polynomially(rows)
        entries = list(map(self._given.reader.scalar, model.exactly(rows))) if self.is_exact else model.enclosed(rows)
        return build.matrix(len(rows), len(model.terms), entries)

    def _statistic(self, name: str) -> sp.Expr:
        return _expr(statistic(self._with([Goodness]), name))

    def _inference(self, level: fmpq) -> Any:
        from exactproj.algebra.inference import infer

        if not self._problem.numbers.is_real_and_constant:
            raise InputError("p-values and intervals need real numbers, without parameters")
        values = self._with(self._statistics()).values
        return infer({key: M[0, 0] for key, M in values.items() if M.shape == (1, 1)}, self._minimiser.x, level)

    def _value_at(self, point: tuple[sp.Expr, ...]) -> sp.Expr:
        terms = self._model.basis_at(point)
        if self.is_exact or any(term.free_symbols for term in terms):
            return combination(list(self.coefficients), tuple(terms))
        if any(term.has(sp.I) for term in terms):
            raise InputError("a fit that is not exact predicts only at real points")
        with self._facts.precision():
            value = sum((c * ball(term) for c, term in zip(self._minimiser.x.entries(), terms)), arb(0))
            if not value.is_finite() or value.contains(0) and not is_sharp(value):
                raise InputError("the digits of this fit do not settle its value at that point")
            return decimal_expr(value)

    def _story(self, level: fmpq = fmpq(95, 100)) -> steps.Story:  # noqa: B008
        gathered, numbers = self._gathered, self._facts.numbers
        shown = gathered.first if gathered.count <= SHORT else [*gathered.first[:6], gathered.last]
        with self._facts.precision():
            design, points = self._design(shown), points_of(shown, self._data)
        inference = self._inference(level) if numbers.is_real_and_constant else None
        data = self._data
        return steps.Story(points, design, gathered.left_out, data.titles, data.origins, data.weighted, inference)

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        yield from super()._shown(telling)
        if not self._problem.numbers.parameters:
            yield from self._statistics()
        yield from [SumOfSquares] if "sse" in telling.goals else []
        if "residuals" in telling.goals and not self._problem.A:
            raise InputError(f"ask: a page lists residuals only for an exact fit of at most {SHORT} points")
        if self._problem.A and ("residuals" in telling.goals or not self._problem.numbers.parameters):
            yield SumOfSquares
            yield Split

    def _narrate(self, page: Page, method: str) -> None:
        story = replace(self._story(), points_ahead=[] if page.at is None else self._points_ahead(page.at))
        steps.narrate(page, route(method, self._problem), story)

    def _usual_goals(self) -> tuple[str, ...]:
        return ("function",)

    def _points_ahead(self, at: MatrixLike) -> list[Mat]:
        with located("at"):
            points = self._points(at)[0]
            limits.require(len(points), limits.PREDICTIONS, "the number of points on a page")
            for point in points:
                self._value_at(point)  # which refuses a point where the model has no value
                if strangers := sp.Tuple(*point).free_symbols - set(self._problem.numbers.parameters):
                    raise InputError(f"{min(map(str, strangers))} is neither a number nor a parameter of the fit")
            return [build.vector([to_number(self._problem.numbers, value) for value in point]).T for point in points]

    def _glimpse(self, page: Page) -> None:
        page.show(steps.function(page))

    @property
    def has_picture(self) -> bool:
        return self._problem.numbers.is_real_and_constant

    def _drawing(self, style: Style) -> Drawing:
        return drawing([self])


def drawing(fits: Sequence[Fit]) -> Drawing:
    from exactproj.plots import fits as plots

    if not fits or not all(isinstance(f, Fit) for f in fits):
        raise InputError("expected a list of fits")
    panels = []
    for f in fits:
        f._require_picture()
        labels = steps.axis_labels(f._model.variables, f._data.titles, f._data.origins)
        panels.append(
            plots.Panel(
                f._data.batches,
                f.rows_used,
                f._model.variables,
                f._model.basis,
                f._model.response,
                f._minimiser.x,
                labels,
            )
        )
    return plots.drawing(panels)


def _expr(x: Entry) -> sp.Expr:
    if x is None or isinstance(x, sp.Basic):
        return sp.nan if x is None else x
    return decimal_expr(x) if isinstance(x, arb) else to_expr(x)


def _level(level: NumberLike) -> fmpq:
    with located("level"):
        value = Reader().scalar(level)
        if not isinstance(value, fmpq) or not fmpq(1, 100) <= value <= fmpq(999_999, 10**6):
            raise InputError("expected a probability from 0.01 to 0.999999")
    return value
