"""Where a drawing goes: onto the user's axes, into a new figure, or into a file."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from flint import arb, ctx
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactproj.exact.balls import evaluator
from exactproj.exact.matrix import Mat
from exactproj.exact.zero_test import real_ball

DATA, MODEL, ERROR = "#1f5fa8", "#c8372d", "#2b8a3e"
NO_DATES = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


@dataclass(frozen=True)
class Drawing:
    size: tuple[float, float]  # inches
    arrange: Callable[[Figure], Sequence[Any]]  # makes its axes
    draw: Callable[[Sequence[Any]], None]  # given one Axes alone, it draws its main panel


def figure(drawing: Drawing, ax: Axes | None) -> Figure:
    if ax is not None:
        drawing.draw([ax])
        return ax.get_figure(root=True)  # type: ignore[return-value]
    from matplotlib import pyplot

    result = pyplot.figure(figsize=drawing.size, layout="constrained")
    drawing.draw(drawing.arrange(result))
    return result


def saved(drawing: Drawing, kind: str) -> bytes:
    result, file = Figure(figsize=drawing.size, layout="constrained"), io.BytesIO()
    drawing.draw(drawing.arrange(result))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        result.savefig(file, format=kind, dpi=150, metadata=NO_DATES[kind])
    return file.getvalue()


def floats(M: Mat) -> list[float]:
    with ctx.workprec(256):
        return [float(real_ball(x)) for x in M.entries()]


def sampled(f: sp.Expr, x: sp.Symbol, places: Sequence[float]) -> list[float]:
    """In high precision, since exact coefficients can cancel heavily."""
    with ctx.workprec(512):
        values = [evaluator(f)({x: arb(place)}) for place in places]
    return [float(value) if isinstance(value, arb) and value.is_finite() else float("nan") for value in values]
