"""Several fits of the same data, side by side."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from exactproj.errors import InputError
from exactproj.isolation import isolated
from exactproj.problems.fitting.answer import Fit, drawing
from exactproj.publishing.derivation import Derivation, Picture, joined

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
    whole = joined("Least-squares fits", parts, parts[0][1].style)
    if plot or (plot is None and fits[0].has_picture):
        whole.pictures[-1] = Picture(partial(picture, fits), bool(plot))
    return whole
