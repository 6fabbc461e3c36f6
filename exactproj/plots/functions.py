"""A function, its approximation, and their difference."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

from exactproj.plots.canvas import DATA, ERROR, MODEL, Drawing, sampled

REACH = 6  # how much of an infinite interval is shown


def drawing(x: sp.Symbol, interval: Sequence[sp.Expr], f: sp.Expr, g: sp.Expr) -> Drawing:
    lower, upper = (None if end.is_infinite else float(end) for end in interval)
    start = lower if lower is not None else -REACH / 2 if upper is None else upper - REACH
    places = np.linspace(start, start + REACH if upper is None else upper, 601)
    exact, near = (np.array(sampled(h, x, places.tolist())) for h in (f, g))

    def draw(axes: Sequence[Any]) -> None:
        axes[0].plot(places, exact, color=DATA, label="the function $f$")
        axes[0].plot(places, near, color=MODEL, linestyle="--", label="its approximation $g$")
        axes[0].set_ylabel("value")
        axes[0].legend(frameon=False)
        axes[-1].set_xlabel(x.name, parse_math=False)
        for below in axes[1:]:
            below.axhline(0, color="0.6", linewidth=0.8)
            below.plot(places, exact - near, color=ERROR)
            below.set_ylabel("$f - g$")

    return Drawing((6.4, 4.6), lambda fig: list(fig.subplots(2, sharex=True, height_ratios=(3, 1))), draw)
