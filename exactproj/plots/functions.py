"""A function, its approximation, and their difference."""

from collections.abc import Sequence

import numpy as np
import sympy as sp
from flint import arb, ctx

from exactproj.exact.balls import evaluator
from exactproj.plots.scene import DATA, ERROR, GUIDE, MODEL, Chart, Mark, Scene

REACH = 6  # how much of an infinite interval is shown


def scene(x: sp.Symbol, interval: Sequence[sp.Expr], f: sp.Expr, g: sp.Expr) -> Scene:
    lower, upper = (None if end.is_infinite else float(end) for end in interval)
    start = lower if lower is not None else -REACH / 2 if upper is None else upper - REACH
    places = np.linspace(start, start + REACH if upper is None else upper, 601)
    exact, near = (np.array(_sampled(h, x, places.tolist())) for h in (f, g))
    both = [
        Mark("curve", places, exact, DATA, "the function f"),
        Mark("dashes", places, near, MODEL, "its approximation g"),
    ]
    difference = [Mark("curve", places, exact - near, ERROR), Mark("level", [], [0], GUIDE)]
    return Scene([[Chart(both, x.name, "value"), Chart(difference, x.name, "f − g")]])


def _sampled(f: sp.Expr, x: sp.Symbol, places: Sequence[float]) -> list[float]:
    """In high precision, since exact coefficients can cancel heavily."""
    with ctx.workprec(512):
        values = [evaluator(f)({x: arb(place)}) for place in places]
    return [float(value) if isinstance(value, arb) and value.is_finite() else float("nan") for value in values]
