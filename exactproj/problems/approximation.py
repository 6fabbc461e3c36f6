"""`approximate`: least squares in a space of functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import sympy as sp

from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, minimise
from exactproj.derive.page import Page, Telling
from exactproj.errors import InputError
from exactproj.isolation import isolated
from exactproj.problems import function_spaces
from exactproj.problems.given import Given
from exactproj.problems.minimising import Minimum, minimum
from exactproj.proof.answers import combination
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.definitions.least_squares import SumOfSquares
from exactproj.proof.facts import Facts, Finding
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.symbolic.deadline import NoClosedForm

if TYPE_CHECKING:
    from exactproj.plots.scene import Scene


@isolated
def approximate(
    f: NumberLike,
    *,
    on: MatrixLike,
    degree: int | None = None,
    basis: str | Sequence[NumberLike] | None = None,
    weight: NumberLike = 1,
    floats: Floats = "decimal",
    symbols: Symbols = None,
) -> Approximation:
    """The combination of the basis that minimises ∫|f − g|²·weight over the interval `on`.

    `basis` is a list of functions, or "legendre" or "fourier" with a degree. By default it is
    the powers up to `degree`, itself 1 by default.

    >>> approximate("exp(x)", degree=1, on=(0, 1)).coefficients.T
    Matrix([[-10 + 4*E, 18 - 6*E]])
    """
    given = Given(Reader(floats, symbols))
    problem = function_spaces.read(given, "approximate", on, weight, basis=basis, degree=degree, f=f)
    functions, target = problem.basis, problem.f
    G, c = (
        function_spaces.products(given, problem, functions, functions),
        function_spaces.products(given, problem, functions, [target]),
    )
    try:
        s, unknown_error = function_spaces.products(given, problem, [target], [target]), ""
    except NoClosedForm as error:  # the coefficients do not need it
        s, unknown_error = None, str(error)
    found = minimise(Gram(G, c, s))
    return Approximation(given, minimum(problem, InnerProducts(G, c, s), found), found, unknown_error)


class Approximation(Minimum):
    title = "Best approximation of a function"
    illustrated = True

    def __init__(self, given: Given, facts: Facts, minimiser: Minimiser, unknown_error: str) -> None:
        """`unknown_error` is the reason why the squared error has no value, if it has none."""
        super().__init__(given, facts, minimiser)
        self._unknown_error = unknown_error

    @property
    def coefficients(self) -> sp.Matrix:
        return self._matrix("x_hat")

    @property
    def function(self) -> sp.Expr:
        return combination(list(self.coefficients), self._problem.basis)

    @property
    def sse(self) -> sp.Expr:
        """∫|f − g|²·weight."""
        if self._unknown_error:
            raise InputError(f"sse: {self._unknown_error}")
        return super().sse

    def _shown(self, telling: Telling) -> Iterator[type[Finding]]:
        yield from super()._shown(telling)
        if not self._unknown_error:
            yield SumOfSquares
        elif "sse" in telling.goals:
            raise InputError(f"sse: {self._unknown_error}")

    def _usual_goals(self) -> tuple[str, ...]:
        return ("function",)

    def _narrate(self, page: Page, method: str) -> None:
        from exactproj.derive.approximation import narrate
        from exactproj.problems.routes import route

        narrate(page, route(method, self._problem))

    def _glimpse(self, page: Page) -> None:
        from exactproj.derive import goals

        page.show(goals.combination(page))

    @property
    def has_picture(self) -> bool:
        formulas = [e for group in self._problem.formulas.values() for e in group]
        return not any(e.has(sp.I) or e.free_symbols - {self._problem.variable} for e in formulas)

    def _scene(self) -> Scene:
        from exactproj.plots import functions

        problem = self._problem
        return functions.scene(problem.variable, problem.interval, problem.f, self.function)
