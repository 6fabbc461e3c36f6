"""The function that a fit has found, and its values at new points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import arb, fmpq

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.balls import ball, real
from exactproj.exact.enclosed import decimal_expr, is_sharp
from exactproj.exact.expressions import rational_value
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.problems.fitting import inferring
from exactproj.problems.fitting.inferring import Kind, as_expr
from exactproj.problems.fitting.regression import Regression
from exactproj.proof.answers import combination
from exactproj.proof.models import as_power, logarithm_base
from exactproj.reading.entries import NumberLike
from exactproj.reading.predictions import read_points
from exactproj.reading.reader import MatrixLike, Reader


class FittedFunction(Regression):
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

    def predict(self, x: MatrixLike) -> sp.Expr | sp.Matrix:
        """A number for one point, and a column for a list of points. A frame or a dictionary goes by column name."""
        with located("predict"):
            points, single = self._points(x)
            values = [self._value_at(point) if self._is_determined(point) else sp.nan for point in points]
        return values[0] if single else sp.Matrix(values)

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

    def _points(self, x: MatrixLike) -> tuple[list[tuple[sp.Expr, ...]], bool]:
        """The points, and whether a single one was given rather than a list."""
        source = self._given.reader
        reader = Reader(source.floats, source.names.symbols.values())
        reader.bounded = False  # the values are only put into a formula
        rows, single = read_points(reader, self._data, list(map(str, self.variables)), x)
        return [tuple(to_expr(reader.scalar(value)) for value in row) for row in rows], single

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

    def _intervals(self, points: Sequence[Sequence[sp.Expr]], kind: Kind, level: fmpq, weight: NumberLike) -> list[Any]:
        with self._facts.precision():
            ends = inferring.intervals(
                self._real_statistics(), self._rows_at(points), kind, level, self._new_weight(weight)
            )
        return [pair if self._is_determined(point) else None for pair, point in zip(ends, points)]

    def _new_weight(self, weight: Any) -> Any:
        """Weights have no scale of their own, so only an unweighted fit can supply that of a new reading."""
        return 1 if weight is None and not self._data.weighted else weight
