"""Data, curve and residuals, for one fit or several side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, ctx
from matplotlib.colors import LinearSegmentedColormap

from exactproj.exact.balls import evaluator, real
from exactproj.exact.batches import Batch
from exactproj.exact.matrix import Mat
from exactproj.exact.zero_test import real_ball
from exactproj.plots.canvas import DATA, ERROR, MODEL, Drawing, floats

MOST = 2_000_000  # points; beyond this every kth is drawn
DOTS = 3_000  # points; beyond this their density is drawn
SINGLY = 20_000  # points whose fitted value is worked out in high precision


@dataclass(frozen=True)
class Panel:
    batches: Callable[[], Iterator[Batch]]
    count: int
    variables: Sequence[sp.Symbol]
    basis: Sequence[sp.Expr]
    response: sp.Expr
    coefficients: Mat
    labels: Sequence[str]  # of x…, y


def drawing(panels: Sequence[Panel]) -> Drawing:
    def arrange(figure: Any) -> list[Any]:
        grid = figure.subplots(2, len(panels), sharex="col", sharey="row", height_ratios=(3, 1), squeeze=False)
        return list(grid.T.flat)

    def draw(axes: Sequence[Any]) -> None:
        for k, panel in enumerate(panels):
            _draw(panel, axes[2 * k : 2 * k + 2], leftmost=k == 0)
            if len(panels) > 1:
                axes[2 * k].set_title(_title(panel), parse_math=False)

    return Drawing((6.4 if len(panels) == 1 else 3.2 * len(panels), 4.6 if len(panels) == 1 else 4.0), arrange, draw)


def _draw(panel: Panel, axes: Sequence[Any], leftmost: bool) -> None:
    *xs, y = _columns(panel)
    y = _on_arrays(panel.response, {sp.Symbol("y"): y})
    response = panel.labels[-1] if panel.response.is_Symbol else str(panel.response).replace("y", panel.labels[-1])
    if len(xs) == 1:
        across, label = xs[0], panel.labels[0]
        grid = np.unique(np.linspace(across.min(), across.max(), 2001))
        curve = _fitted(panel, [grid])
        fitted = _fitted(panel, xs) if len(y) <= SINGLY else np.interp(across, grid, curve)
    else:  # against the fitted values, where a perfect fit is the diagonal
        across = fitted = _fitted(panel, xs)
        label, grid = f"fitted {response}", np.array([fitted.min(), fitted.max()])
        curve = grid
    _scatter(axes[0], across, y, DATA, "data")
    axes[0].plot(grid, curve, color=MODEL, label="fit")
    axes[-1].set_xlabel(label[:80], parse_math=False)
    if leftmost:
        axes[0].set_ylabel(response[:45], parse_math=False)
        axes[0].legend(frameon=False, loc="best" if len(y) <= DOTS else "upper left")
    for below in axes[1:]:
        _scatter(below, across, y - fitted, ERROR, "")
        below.axhline(0, color="0.3", linewidth=0.8)
        below.set_ylabel("residual" if leftmost else "")


def _title(panel: Panel) -> str:
    x = panel.variables[0]
    powers = len(panel.variables) == 1 and all(
        u == 1 or u.as_base_exp()[0] == x and u.is_polynomial(x) for u in panel.basis
    )
    return f"degree {sp.degree(panel.basis[-1], x)}" if powers else ", ".join(map(str, panel.basis))[:36]


def _scatter(ax: Any, x: Any, y: Any, colour: str, label: str) -> None:
    if len(x) <= DOTS:
        ax.plot(x, y, "o", color=colour, markersize=5 if len(x) < 100 else 2, alpha=0.8, label=label)
        return
    counts, x_edges, y_edges = np.histogram2d(x, y, bins=(300, 150 if label else 60))
    shades = LinearSegmentedColormap.from_list("", [(colour, 0.25), colour, "black"])
    extent = (*x_edges[[0, -1]], *y_edges[[0, -1]])
    ax.imshow(
        np.ma.masked_equal(counts.T, 0),
        extent=extent,
        origin="lower",
        aspect="auto",
        cmap=shades,
        norm="log",
        interpolation="none",
    )
    ax.plot([], [], "s", color=colour, label=f"density of {len(x):,} points" if label else "")


def _columns(panel: Panel) -> list[Any]:
    stride, width, parts = -(-panel.count // MOST), len(panel.variables) + 1, []
    for batch in filter(len, panel.batches()):
        if batch.columns:
            parts.append(np.array([column.floats()[::stride] for column in batch.columns[:width]]))
        else:
            parts.append(np.array([[float(real_ball(x)) for x in row[:width]] for row in batch.rows()]).T)
    return list(np.concatenate(parts, axis=1))


def _fitted(panel: Panel, xs: Sequence[Any]) -> Any:
    if len(xs[0]) > SINGLY:
        point = dict(zip(panel.variables, xs))
        return sum(c * _on_arrays(u, point) for c, u in zip(floats(panel.coefficients), panel.basis))
    with ctx.workprec(512):  # as in Filip's data, the terms may cancel to many digits
        terms = [(real_ball(c), evaluator(u)) for c, u in zip(panel.coefficients.entries(), panel.basis)]
        points = (dict(zip(panel.variables, map(arb, row))) for row in zip(*(x.tolist() for x in xs)))
        return np.array([float(sum(c * real(u(point)) for c, u in terms)) for point in points])


def _on_arrays(expr: sp.Expr, point: dict[sp.Symbol, Any]) -> Any:
    if expr.is_Symbol:
        return point[expr]
    if expr.is_number:
        return float(expr)
    operation = {sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power, sp.Abs: np.abs}.get(expr.func)
    operation = operation or getattr(np, expr.func.__name__, None)
    if not isinstance(operation, np.ufunc):
        symbols, function = list(point), evaluator(expr)
        return np.array([float(real(function(dict(zip(symbols, map(arb, row)))))) for row in zip(*point.values())])
    first, *rest = (_on_arrays(argument, point) for argument in expr.args)
    return reduce(operation, rest, first) if rest else operation(first)
