"""The result of a fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.algebra import statistics
from exactproj.algebra.inference import Inference, infer
from exactproj.algebra.least_squares import Minimiser
from exactproj.algebra.variance import sequential
from exactproj.derive import curves, opening, variance
from exactproj.derive import fit as steps
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.balls import ball, real
from exactproj.exact.batches import Row
from exactproj.exact.enclosed import decimal_expr, is_sharp
from exactproj.exact.expressions import rational_value
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.fitting import inferring
from exactproj.problems.fitting.gathering import SHORT, Gathered, points_of, weights_of
from exactproj.problems.fitting.inferring import Kind, as_expr
from exactproj.problems.fitting.models import FitModel, Step
from exactproj.problems.given import Given
from exactproj.problems.minimising import Minimum
from exactproj.problems.result import styled
from exactproj.problems.routes import route
from exactproj.proof.answers import combination, statistic
from exactproj.proof.definitions.fits import Goodness, SpannedConstant, StandardErrors, has_errors
from exactproj.proof.definitions.least_squares import FreeDirections, Split, SumOfSquares
from exactproj.proof.definitions.variance import Sequential
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.gate import Checked, confirmed_residuals
from exactproj.proof.models import as_power, logarithm_base
from exactproj.publishing.derivation import Derivation
from exactproj.reading.datasets import Dataset
from exactproj.reading.entries import NumberLike
from exactproj.reading.points import described, read_points
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.symbolic.convert import to_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactproj.plots.canvas import Drawing
    from exactproj.plots.fitted import Plotted
    from exactproj.plots.scene import Scene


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
        self.basis, self.variables, self.terms = list(model.basis), list(model.variables), list(model.names)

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

    def intervals(
        self, points: MatrixLike, kind: Kind = "confidence", level: NumberLike = "0.95", weight: NumberLike = None
    ) -> sp.Matrix:
        """A low and a high end for each point: of the mean there, or of a new reading with this weight."""
        with located("intervals"):
            ends = self._intervals(self._points(points)[0], kind, inferring.read_level(level), weight)
        return sp.Matrix([list(map(as_expr, pair or (None, None))) for pair in ends])

    def inverse_predict(self, y: MatrixLike, weight: NumberLike = None) -> tuple[sp.Expr, sp.Expr]:
        """For a line: the x at which it reaches this reading, or the mean of several; and its standard error."""
        with located("inverse_predict"), self._facts.precision():
            return inferring.calibrated(self._real_statistics(), Reader().vector(y, "y"), self._new_weight(weight))

    def predict(self, x: MatrixLike) -> sp.Expr | sp.Matrix:
        """A number for one point, and a column for a list of points. A frame or a dictionary goes by column name."""
        with located("predict"):
            points, single = self._points(x)
            values = [self._value_at(point) if self._is_determined(point) else sp.nan for point in points]
        return values[0] if single else sp.Matrix(values)

    def summary(
        self, *, digits: int | None = None, level: NumberLike = "0.95", style: Style | None = None
    ) -> Derivation:
        """The table of coefficients and statistics, in every format that a derivation has."""
        page = Page(self._with(self._shown(Telling("answer"))), Telling("answer"))
        opening.reading(page, self._given.reader.notes)
        with self._facts.precision():
            steps.summary(page, self._story(inferring.read_level(level)))
        chapter = Chapter(self._sealed(page))
        return Derivation("Summary of the fit", [chapter], styled(style, digits), sources=self._given.reader.files)

    def plot_diagnostics(self) -> Figure:
        """Residuals against fitted values, their normal quantiles, their spread, and their leverage."""
        from exactproj.plots import canvas

        return canvas.figure(self._diagnostics(), None)

    def picture(self, kind: str = "png", style: Style | None = None, *, diagnostics: bool = False) -> bytes:
        from exactproj.plots import canvas

        return canvas.saved(self._diagnostics(), kind) if diagnostics else super().picture(kind, style)

    def _diagnostics(self) -> Drawing:
        from exactproj.plots import canvas, diagnostics

        return canvas.drawing(diagnostics.scene(self.plotted()))

    def plotted(self) -> Plotted:
        """What its pictures are drawn from, for the rest of the package."""
        from exactproj.plots.fitted import Plotted

        self._require_picture()
        facts, model = self._with(self._statistics()), self._model
        return Plotted(
            self._data.batches,
            self.rows_used,
            facts,
            model.names,
            self._data.titles,
            self._data.origins,
            self._data.sources,
        )

    def tests_of(self, added: Sequence[Step], start: int) -> Checked:
        """A page with the analysis of variance in these steps, for the rest of the package."""
        with self._facts.precision():
            facts = self._with(self._statistics()).including(self._sequential((start, list(added))))
            page = Page(facts, Telling("answer"))
            variance.table(page, [step.name for step in added])
        return self._sealed(page)

    @property
    def modelled(self) -> tuple[FitModel, Dataset, Gathered]:
        """For the rest of the package."""
        return self._model, self._data, self._gathered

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

    def _intervals(self, points: Sequence[Sequence[sp.Expr]], kind: Kind, level: fmpq, weight: NumberLike) -> list[Any]:
        with self._facts.precision():
            ends = inferring.intervals(
                self._real_statistics(), self._rows_at(points), kind, level, self._new_weight(weight)
            )
        return [pair if self._is_determined(point) else None for pair, point in zip(ends, points)]

    def _new_weight(self, weight: Any) -> Any:
        """Weights have no scale of their own, so only an unweighted fit can supply that of a new reading."""
        return 1 if weight is None and not self._data.weighted else weight

    def _is_determined(self, point: Sequence[sp.Expr]) -> bool:
        """Whether every best fit of a formula has the same value there. For a combination of levels that no
        row has, not."""
        model = self._model
        if not model.is_formula:
            return True
        values = model.basis_at(point)
        free = (combination(list(v), tuple(values)) for v in self.null_basis)
        dropped = (relation.xreplace(dict(zip(model.variables, point))) for relation in model.relations)
        return all(sp.expand(gap) == 0 for gap in (*free, *dropped))

    def _rows_at(self, points: Sequence[Sequence[sp.Expr]]) -> list[Mat]:
        """Of the design matrix, as balls, since the roots and logarithms at new points need not join the field."""
        with self._facts.precision():
            rows = [self._model.basis_at(point) for point in points]
            if any(value.free_symbols or value.has(sp.I) for row in rows for value in row):
                raise InputError("an interval needs a real point")
            return [
                build.vector([rational_value(v) if v.is_Rational else real(ball(v)) for v in row]).T for row in rows
            ]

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
        return as_expr(statistic(self._with([SumOfSquares, *self._centring(), Goodness]), name))

    def _inference(self, level: fmpq) -> Inference:
        return infer(self._real_statistics().values, level)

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
        data, model = self._data, self._model
        added = [step.name for step in self._steps()[1]]
        return steps.Story(
            points,
            design,
            gathered.left_out,
            data.titles,
            data.origins,
            data.weighted,
            inference,
            model.names,
            added,
            model.is_formula,
        )

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        yield from super()._shown(telling)
        if not self._problem.numbers.parameters:
            yield from self._statistics()
        is_usual = self._model.is_formula and telling.is_whole and not self._problem.ridge
        if telling.anova or telling.anova is None and is_usual and self._problem.numbers.is_real_and_constant:
            yield Sequential
        yield from [SumOfSquares] if "sse" in telling.goals else []
        if "residuals" in telling.goals and not self._problem.A:
            raise InputError(f"ask: a page lists residuals only for an exact fit of at most {SHORT} points")
        if self._problem.A and ("residuals" in telling.goals or not self._problem.numbers.parameters):
            yield SumOfSquares
            yield Split

    def _narrate(self, page: Page, method: str) -> None:
        level = inferring.read_level(page.telling.level)
        story = self._story(level)
        if page.at is not None:
            story = replace(story, ahead=self._ahead(page.at, page.telling.interval, level, page.telling.new_weight))
        elif page.telling.interval:
            raise InputError("interval: say at which points, in at= (--at)")
        steps.narrate(page, route(method, self._problem), story)

    def _usual_goals(self) -> tuple[str, ...]:
        return ("function",)

    def _ahead(self, at: MatrixLike, kind: Kind | None, level: fmpq, weight: Any) -> curves.Ahead:
        with located("at"):
            points = self._points(at)[0]
            limits.require(len(points), limits.PREDICTIONS, "the number of points on a page")
            for point in points:
                self._value_at(point)  # which refuses a point where the model has no value
                if strangers := sp.Tuple(*point).free_symbols - set(self._problem.numbers.parameters):
                    raise InputError(f"{min(map(str, strangers))} is neither a number nor a parameter of the fit")
            ends = self._intervals(points, kind, level, weight) if kind else []
        rows = [build.vector([to_number(self._problem.numbers, value) for value in point]).T for point in points]
        labels = [described(self._data, list(map(str, self.variables)), point) for point in points]
        return curves.Ahead(rows, labels, kind, level, ends, list(map(self._is_determined, points)))

    def _glimpse(self, page: Page) -> None:
        page.show(steps.function(page))

    @property
    def has_picture(self) -> bool:
        return self._problem.numbers.is_real_and_constant

    def _scene(self) -> Scene:
        from exactproj.plots import fits

        return fits.scene([self.plotted()])


def drawing(fits: Sequence[Fit]) -> Drawing:
    from exactproj.plots import canvas
    from exactproj.plots import fits as plots

    if not fits or not all(isinstance(f, Fit) for f in fits):
        raise InputError("expected a list of fits")
    return canvas.drawing(plots.scene([f.plotted() for f in fits]))


def _column(values: Sequence[Any]) -> sp.Matrix:
    return sp.Matrix(list(map(as_expr, values)))
