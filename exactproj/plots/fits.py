"""Data, curve and residuals, for one fit or several side by side."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from flint import fmpq

from exactproj.algebra.inference import critical, freedom_of
from exactproj.plots.fitted import Plotted
from exactproj.plots.scene import DATA, ERROR, GROUPS, GUIDE, MODEL, Chart, Mark, Scene, floats

CURVE = 801  # points
BARS = 300  # points, past which their error bars would hide them
WRITTEN = 64  # characters of an equation that fit above a chart


class Group(NamedTuple):
    name: str
    rows: Any  # a mask
    colour: str


def scene(fits: Sequence[Plotted]) -> Scene:
    columns = [_charts(fit) for fit in fits]
    if len(fits) > 1:
        columns = [[top._replace(title=_title(fit)), below] for fit, (top, below) in zip(fits, columns)]
    return Scene(columns)


def groups(fit: Plotted) -> list[Group]:
    """The combinations of levels that the rows have; or, where those are too many to colour, all the rows as one."""
    factors, start = [], 0
    for source in fit.sources:
        factors += [(source.levels, np.argmax(fit.xs[start : start + len(source.levels)], 0))] if source.levels else []
        start += len(source.levels) or 1
    if factors and len(cells := np.unique([codes for _, codes in factors], axis=1).T) <= len(GROUPS):
        return [
            Group(
                ", ".join(levels[k] for (levels, _), k in zip(factors, cell)),
                np.all([codes == k for (_, codes), k in zip(factors, cell)], 0),
                colour,
            )
            for cell, colour in zip(cells, GROUPS)
        ]
    return [Group("", np.ones(len(fit.y), bool), DATA)]


def _charts(fit: Plotted) -> list[Chart]:
    sizes = [len(source.levels) for source in fit.sources] or [0] * len(fit.xs)
    measured = [sum(size or 1 for size in sizes[:k]) for k, size in enumerate(sizes) if not size]
    found, fitted = groups(fit), fit.fitted(fit.xs)
    has_curves = len(measured) == 1 and (len(sizes) == 1 or found[0].name)
    origin = fit.origins.get(measured[0]) if has_curves else None
    shift = (origin - datetime.date(1970, 1, 1)).days if origin else 0
    # Otherwise the data stands against its fitted values, where a perfect fit is the diagonal.
    across, label = (
        (fit.xs[measured[0]] + shift, fit.label(measured[0])) if has_curves else (fitted, f"fitted {fit.label(-1)}")
    )
    marks = [Mark("points", across[g.rows], fit.y[g.rows], g.colour, g.name or "data") for g in found]
    if has_curves:
        marks += [mark._replace(x=mark.x + shift) for g in found for mark in _curve(fit, measured[0], g)]
    else:
        marks.append(
            Mark(
                "curve", ends := np.array([fitted.min(), fitted.max()]), ends, GUIDE if found[0].name else MODEL, "fit"
            )
        )
    if fit.facts.problem.known_variance and len(across) <= BARS:
        sigma = fit.weights**-0.5
        marks += [
            Mark("bars", across[g.rows], (fit.y - sigma)[g.rows], g.colour, top=(fit.y + sigma)[g.rows]) for g in found
        ]
    residuals = [Mark("points", across[g.rows], (fit.y - fitted)[g.rows], g.colour if g.name else ERROR) for g in found]
    return [
        Chart(marks, label, fit.label(-1), _caption(fit), bool(origin)),
        Chart([*residuals, Mark("level", [], [0], GUIDE)], label, "residual", has_dates=bool(origin)),
    ]


def _curve(fit: Plotted, k: int, group: Group) -> Iterator[Mark]:
    """Over the range of the group, with the 95% band for its mean."""
    own, first = fit.xs[k][group.rows], int(np.argmax(group.rows))
    grid = np.unique(np.linspace(own.min(), own.max(), CURVE))
    points = [grid if j == k else np.full(len(grid), x[first]) for j, x in enumerate(fit.xs)]
    values, colour = fit.fitted(points), group.colour if group.name else MODEL
    yield Mark("curve", grid, values, colour, "" if group.name else "fit")
    if (variance := fit.variance) and fit.facts["rank"][0, 0] == len(fit.terms):
        reach = float(critical(fmpq(95, 100), freedom_of(fit.facts.values))) * np.sqrt(
            variance * abs(fit.spread(points))
        )
        yield Mark("band", grid, values - reach, colour, "" if group.name else "95% confidence band", values + reach)


def _caption(fit: Plotted) -> str:
    """The equation if it is short, and R²."""
    problem, r_squared = fit.facts.problem, fit.facts.values.get("r_squared")
    terms = [
        f"{c:+.4g}" + ("" if u == 1 else f" {u}".replace("**", "^"))
        for c, u in zip(floats(fit.facts["x_hat"]), problem.basis)
    ]
    equation = f"{problem.response} = " + " ".join(
        [terms[0].lstrip("+"), *(f"{term[0]} {term[1:]}" for term in terms[1:])]
    )
    equation += "".join(f", with {problem.variables[k]} in days since {origin}" for k, origin in fit.origins.items())
    parts = [equation] if len(equation) <= WRITTEN else []
    if r_squared:
        parts.append(f"R² = {floats(r_squared)[0]:.4g}")
    return ",  ".join(parts)


def _title(fit: Plotted) -> str:
    basis, (x, *others) = fit.facts.problem.basis, fit.facts.problem.variables
    powers = not others and all(u == 1 or u.as_base_exp()[0] == x and u.is_polynomial(x) for u in basis)
    return f"degree {sp.degree(basis[-1], x)}" if powers else ", ".join(fit.terms)[:36]
