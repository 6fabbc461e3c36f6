"""The four charts by which an analyst judges a fit."""

from statistics import NormalDist
from typing import Any

import numpy as np

from exactproj.errors import InputError
from exactproj.plots.fits import groups
from exactproj.plots.fitted import Plotted
from exactproj.plots.scene import DATA, GUIDE, MODEL, Chart, Mark, Scene

QUANTILES = 2_000  # that are drawn, the outermost among them


def scene(fit: Plotted) -> Scene:
    if not (variance := fit.variance):
        raise InputError("diagnostics: they need residuals that are not all zero, and a fit without a ridge")
    fitted, leverage, found = fit.fitted(fit.xs), fit.weights * fit.spread(fit.xs), groups(fit)
    residuals, is_free = fit.y - fitted, leverage < 1 - 1e-9
    scaled = np.where(is_free, residuals * np.sqrt(fit.weights / variance / np.where(is_free, 1 - leverage, 1)), np.nan)

    def points(x: Any, y: Any, *, is_named: bool = False) -> list[Mark]:
        shown = np.isfinite(y)
        return [
            Mark("points", x[g.rows & shown], y[g.rows & shown], g.colour, g.name if is_named else "") for g in found
        ]

    zero, label, up = Mark("level", [], [0], GUIDE), f"fitted {fit.label(-1)}", "studentised residual"
    first = Chart([*points(fitted, residuals, is_named=True), zero], label, "residual", "Is there a pattern?")
    spread = Chart(points(fitted, np.sqrt(abs(scaled))), label, f"√|{up}|", "Is the spread even?")
    contours = _cook(leverage[is_free], int(fit.facts["rank"][0, 0]), 1.3 * np.nanmax(abs(scaled)))
    pull = Chart([*points(leverage, scaled), zero, *contours], "leverage", up, "Does one row decide it?")
    return Scene([[first, spread], [_quantiles(np.sort(scaled[is_free]), up), pull]], is_stacked=False)


def _quantiles(ordered: Any, label: str) -> Chart:
    n = len(ordered)
    places = np.unique(
        [*range(min(n, 50)), *np.linspace(0, n - 1, min(n, QUANTILES)).astype(int), *range(max(n - 50, 0), n)]
    )
    normal = np.array([NormalDist().inv_cdf((k + 0.5) / n) for k in places])
    marks = [Mark("points", normal, ordered[places], DATA), Mark("dashes", normal[[0, -1]], normal[[0, -1]], GUIDE)]
    return Chart(marks, "normal quantile", label, "Are the errors normal?")


def _cook(leverage: Any, rank: int, limit: float) -> list[Mark]:
    """Where Cook's distance is 1/2, if that comes near the points."""
    grid = np.linspace(0, leverage.max(), 201)[1:]
    reach = np.sqrt(0.5 * rank * (1 - grid) / grid)
    shown = reach < limit
    return [
        Mark("dashes", grid[shown], sign * reach[shown], MODEL, "Cook’s distance 0.5" if sign > 0 else "")
        for sign in (1, -1)
        if shown.any()
    ]
