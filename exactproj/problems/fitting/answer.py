"""The result of a fit, with its pages and its pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.derive import curves, goals, opening, variance
from exactproj.derive import fit as steps
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.problems.fitting import inferring
from exactproj.problems.fitting.gathering import SHORT, points_of
from exactproj.problems.fitting.inferring import Kind
from exactproj.problems.fitting.models import Step
from exactproj.problems.fitting.predicting import FittedFunction
from exactproj.problems.result import styled
from exactproj.problems.routes import route
from exactproj.proof.definitions.least_squares import Split, SumOfSquares
from exactproj.proof.definitions.variance import Sequential
from exactproj.proof.facts import Finding
from exactproj.proof.gate import Checked
from exactproj.publishing.derivation import Derivation
from exactproj.reading.entries import NumberLike
from exactproj.reading.predictions import described
from exactproj.reading.reader import MatrixLike
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.symbolic.convert import to_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactproj.plots.canvas import Drawing
    from exactproj.plots.fitted import Plotted
    from exactproj.plots.scene import Scene


class Fit(FittedFunction):
    """A least-squares fit: its function, its predictions and its statistics."""

    title = "Least-squares fit"
    illustrated = True

    @property
    def methods(self) -> tuple[str, ...]:
        """Gram–Schmidt needs the design matrix, which only a short and exact fit keeps, and no ridge."""
        return super().methods if self._problem.A and not self._problem.ridge else ("normal", "inverse")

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
        page.show(goals.combination(page))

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
