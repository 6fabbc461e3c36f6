"""Fits of several degrees to the same data, on one page and in one picture."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from exactproj.errors import InputError
from exactproj.isolation import isolated
from exactproj.problems.fitting.answer import Fit, drawing
from exactproj.problems.fitting.models import Step
from exactproj.publishing.derivation import Derivation, Picture, joined
from exactproj.render.style import Style
from exactproj.render.writer import Chapter

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@isolated
def plot_fits(fits: Sequence[Fit]) -> Figure:
    """Draws the fits side by side, on the same scales."""
    from exactproj.plots import canvas

    return canvas.figure(drawing(fits), None)


@isolated
def picture(fits: Sequence[Fit], kind: str) -> bytes:
    from exactproj.plots import canvas

    return canvas.saved(drawing(fits), kind)


def compared(fits: Sequence[Fit], plot: bool | None = None, **telling: Any) -> Derivation:
    """One chapter for each polynomial, and one picture of them all."""
    if not fits:
        raise InputError("degree: the list is empty")
    parts = [(f"Degree {fit.degree}", fit.derivation(plot=False, **telling)) for fit in fits]
    if tests := _tests(fits, parts[0][1].style):
        parts.append(("Does a higher degree help?", tests))
    whole = joined("Least-squares fits", parts, parts[0][1].style)
    if plot or (plot is None and fits[0].has_picture):
        whole.pictures[-1] = Picture(partial(picture, fits), bool(plot))
    return whole


def _tests(fits: Sequence[Fit], style: Style) -> Derivation | None:
    """Each degree against the one before. As in R, every F is over the variance of the largest fit."""
    first, *rest = sorted({len(fit.basis): fit for fit in fits}.values(), key=lambda fit: len(fit.basis))
    if not rest or not first.has_f_test:
        return None
    steps = [
        Step(f"degree {fit.degree} over {before.degree}", len(fit.basis)) for before, fit in pairwise([first, *rest])
    ]
    return Derivation("", [Chapter(rest[-1].tests_of(steps, len(first.basis)))], style)
