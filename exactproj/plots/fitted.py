"""A fit in floating point, for its pictures."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, arb_mat, ctx

from exactproj.exact.balls import evaluator, real
from exactproj.exact.batches import Batch
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.plots.scene import floats
from exactproj.proof.definitions.fits import has_errors
from exactproj.proof.facts import Facts
from exactproj.reading.datasets import Source

MOST = 2_000_000  # points; beyond this every kth is drawn
SINGLY = 60_000  # values of the basis that are worked out in high precision
BITS = 512  # as in Filip's data, the terms may cancel to many digits


@dataclass(frozen=True)
class Plotted:
    batches: Callable[[], Iterator[Batch]]
    count: int
    facts: Facts
    terms: Sequence[str]
    titles: Sequence[str]  # of x…, y, where they are columns
    origins: Mapping[int, datetime.date]
    sources: Sequence[Source]

    @cached_property
    def columns(self) -> list[Any]:
        """x…, y and any weights."""
        stride, parts = -(-self.count * max(len(self.facts.problem.variables), 10) // (10 * MOST)), []
        for batch in filter(len, self.batches()):
            if batch.columns:
                parts.append(np.array([column.floats()[::stride] for column in batch.columns]))
            else:
                parts.append(np.array([[float(real_ball(x)) for x in row] for row in batch.rows()]).T)
        return list(np.concatenate(parts, axis=1))

    @property
    def xs(self) -> list[Any]:
        return self.columns[: len(self.facts.problem.variables)]

    @cached_property
    def y(self) -> Any:
        return on_arrays(self.facts.problem.response, {sp.Symbol("y"): self.columns[len(self.xs)]})

    @property
    def weights(self) -> Any:
        return self.columns[-1] if len(self.columns) > len(self.xs) + 1 else np.ones(len(self.y))

    @property
    def variance(self) -> float | None:
        """Of a point of weight 1."""
        scale = self.facts.problem.known_variance or self.facts.values.get("variance")
        return floats(scale)[0] if scale and has_errors(self.facts) else None

    def label(self, k: int) -> str:
        """Of a variable; or of the response, for −1."""
        problem, title = self.facts.problem, self.titles[k] if self.titles else ""
        if k >= 0:
            return title or str(problem.variables[k])
        return str(problem.response.xreplace({sp.Symbol("y"): sp.Symbol(title or "y")}))

    def fitted(self, xs: Sequence[Any]) -> Any:
        return self._times(xs, self.facts["x_hat"])[:, 0]

    def spread(self, xs: Sequence[Any]) -> Any:
        """aKaᵀ for the row a of the design at each point."""
        return self._times(xs, self.facts["covariance"], then_rows=True)

    def _times(self, xs: Sequence[Any], M: Mat, *, then_rows: bool = False) -> Any:
        problem, count = self.facts.problem, len(xs[0])
        if count * len(problem.basis) > SINGLY:
            point = dict(zip(problem.variables, xs))
            A = np.column_stack([np.broadcast_to(on_arrays(u, point), count) for u in problem.basis])
            product = A @ np.reshape(floats(M), M.shape)
            return (product * A).sum(1) if then_rows else product
        with ctx.workprec(BITS):
            functions = list(map(evaluator, problem.basis))
            points = (dict(zip(problem.variables, map(arb, row))) for row in zip(*(x.tolist() for x in xs)))
            rows = [[real(u(point)) for u in functions] for point in points]
            lines = (arb_mat(rows) * arb_mat(*M.shape, list(map(real_ball, M.entries())))).tolist()
            values = [sum(map(arb.__mul__, *pair)) for pair in zip(lines, rows)] if then_rows else lines
            return np.array(values, float)


def on_arrays(expr: sp.Expr, point: dict[sp.Symbol, Any]) -> Any:
    if expr.is_Symbol:
        return point[expr]
    if expr.is_number:
        return float(expr)
    operation = {sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power, sp.Abs: np.abs}.get(expr.func)
    operation = operation or getattr(np, expr.func.__name__, None)
    if not isinstance(operation, np.ufunc):
        symbols, function = list(point), evaluator(expr)
        return np.array([float(real(function(dict(zip(symbols, map(arb, row)))))) for row in zip(*point.values())])
    first, *rest = (on_arrays(argument, point) for argument in expr.args)
    return reduce(operation, rest, first) if rest else operation(first)
