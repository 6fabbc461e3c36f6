"""b, its projection p and the error e, with the subspace and the right angle between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.plots.canvas import DATA, ERROR, MODEL, Drawing, floats


def drawing(basis: Mat, b: Mat, p: Mat, weighted: bool) -> Drawing:
    """A weighted right angle does not look like one, so it is not marked."""
    target, foot = np.array(floats(b)), np.array(floats(p))
    if not np.isfinite([*target, *foot, *floats(basis)]).all():
        raise InputError("plot: the numbers are too large to draw")
    span = np.linalg.qr(np.reshape(floats(basis), basis.shape))[0].T
    size = float(max(np.linalg.norm(target), np.linalg.norm(foot))) or 1.0
    error = target - foot
    if len(span) == 2 == len(target) - 1 and _is_visible(foot, size):  # let one side of the patch run along p
        along = _unit(foot)
        span = np.array([along, np.cross(np.cross(*span), along)])

    def draw(axes: Sequence[Any]) -> None:
        (ax,) = axes
        if (ax.name == "3d") != (len(target) == 3):
            raise InputError(f"plot: this problem needs {len(target)}D axes")
        corners = _subspace(ax, span, foot, size)
        origin = np.zeros(len(target))
        for start, end, colour, name in (
            (origin, target, DATA, "$b$"),
            (origin, foot, MODEL, "$p$"),
            (foot, target, ERROR, "$e = b - p$"),
        ):
            if _is_visible(end - start, size):
                _arrow(ax, start, end, colour, name, size)
        if not weighted and _is_visible(error, size) and len(span):
            side = min(0.07 * size, 0.45 * np.linalg.norm(error))
            u, v = side * _unit(error), -side * (_unit(foot) if _is_visible(foot, size) else span[0])
            ax.plot(*np.transpose([foot + u, foot + u + v, foot + v]), color="0.2", linewidth=1)
        _frame(ax, np.array([origin, target, foot, *corners]), span, foot, error, size)

    return Drawing((5.6, 4.8), lambda fig: [fig.add_subplot(projection="3d" if len(target) == 3 else None)], draw)


def _unit(v: Any) -> Any:
    return v / np.linalg.norm(v)


def _is_visible(v: Any, size: float) -> bool:
    return bool(np.linalg.norm(v) > 1e-9 * size)


def _subspace(ax: Any, span: Any, foot: Any, size: float) -> list[Any]:
    if len(span) == 1:
        direction = span[0] if span[0] @ foot >= 0 else -span[0]
        ends = [-0.25 * size * direction, (np.linalg.norm(foot) + 0.3 * size) * direction]
        ax.plot(*np.transpose(ends), color="0.65", linewidth=1.2, label="the subspace")
        return ends
    if len(span) == 2 and len(foot) == 3:
        from mpl_toolkits.mplot3d.art3d import Poly3DCollection

        far = np.linalg.norm(foot) / size + 0.2
        corners = [
            size * (s * span[0] + t * span[1]) for s, t in ((-0.15, -0.35), (far, -0.35), (far, 0.35), (-0.15, 0.35))
        ]
        ax.add_collection3d(Poly3DCollection([corners], facecolor=("0.6", 0.25), edgecolor="0.6", label="the subspace"))
        return corners
    return []


def _arrow(ax: Any, start: Any, end: Any, colour: str, name: str, size: float) -> None:
    ax.plot(*np.transpose([start, end]), color=colour, linewidth=2, label=name)
    if len(start) == 2:
        style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 18}
        ax.annotate("", end, start, arrowprops=style)
    else:
        head = min(0.06 * size / np.linalg.norm(end - start), 0.3)
        ax.quiver(*start, *(end - start), color=colour, linewidth=2, arrow_length_ratio=head)


def _frame(ax: Any, points: Any, span: Any, foot: Any, error: Any, size: float) -> None:
    centre, half = (points.max(0) + points.min(0)) / 2, 0.55 * (np.ptp(points, axis=0).max() or 1)
    for k, letter in enumerate("xyz"[: len(centre)]):
        ax.set(**{f"{letter}lim": (centre[k] - half, centre[k] + half), f"{letter}label": f"$x_{k + 1}$"})
    ax.legend(frameon=False, loc="upper left")
    if len(centre) == 2:
        ax.set_aspect("equal")
        ax.grid(color="0.92")
        return
    ax.locator_params(nbins=4)
    ax.set_box_aspect((1, 1, 1), zoom=0.9)
    if _is_visible(facing := np.cross(foot, error), size * size):
        # Look at the triangle nearly face on, from a little to the side of b, so the plane shows too.
        eye = _unit(facing) * (1 if facing[2] >= 0 else -1) + 0.45 * _unit(error)
        ax.view_init(np.degrees(np.arcsin(_unit(eye)[2])), np.degrees(np.arctan2(eye[1], eye[0])))
