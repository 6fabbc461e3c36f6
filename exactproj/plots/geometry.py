"""b, its projection p and the error e, as a textbook draws them: the plane lies flat, and e stands upright."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.plots.canvas import Drawing
from exactproj.plots.fitted import floats
from exactproj.plots.scene import DATA, ERROR, MODEL

GREY = "0.55"


@dataclass(frozen=True)
class Split:
    basis: Mat  # independent columns that span the directions of the set
    b: Mat
    p: Mat
    misses_zero: bool  # then b and p are drawn as points, since arrows from 0 would say nothing
    weighted: bool  # then a right angle does not look like one, and is not marked


def drawing(scene: Split, names: Mapping[str, str]) -> Drawing:
    """`names` has the LaTeX for b, the projection and the error."""
    target, foot = np.array(floats(scene.b)), np.array(floats(scene.p))
    if not np.isfinite([*target, *foot, *floats(scene.basis)]).all():
        raise InputError("plot: the numbers are too large to draw")
    span = np.linalg.qr(np.reshape(floats(scene.basis), scene.basis.shape))[0].T
    size = float(max(np.linalg.norm(target), np.linalg.norm(foot))) or 1.0
    zero, error, is_spatial = np.zeros(len(target)), target - foot, len(target) == 3
    shows_zero = not (is_spatial and scene.misses_zero)
    size = size if shows_zero else 1.6 * float(np.linalg.norm(error)) or size
    along, up = _directions(span, foot, error, size)

    def draw(axes: Sequence[Any]) -> None:
        (ax,) = axes
        if (ax.name == "3d") != (len(target) == 3):
            raise InputError(f"plot: this problem needs {len(target)}D axes")
        away = _unit(error) if _is_visible(error, size) else up
        corners = _set(ax, len(span), foot, along * size, up * size, along @ foot / size if shows_zero else 0.1)
        for start, end, colour, key, place in (
            (zero, target, DATA, "b", target + 0.07 * size * away),
            (zero, foot, MODEL, "projection", foot + 0.07 * size * (0.6 * along - away)),
            (foot, target, ERROR, "error", foot + 0.6 * error + 0.09 * size * along),
        ):
            if is_point := scene.misses_zero and key != "error":
                ax.plot(*end[:, None], "o", color=colour, label=f"${names[key]}$")
            elif _is_visible(end - start, size):
                _arrow(ax, start, end, colour, f"${names[key]}$", size, (along, up))
            if is_point or _is_visible(end - start, size):
                ax.text(*place, f"${names[key]}$", color=colour, fontsize=15, ha="center", va="center")
        if shows_zero:
            ax.plot(*zero[:, None], "o", color="black", markersize=4)
            ax.text(*(-0.05 * size * (along + away)), "$0$", fontsize=12, ha="center", va="center")
        if not scene.weighted and _is_visible(error, size) and len(span):
            side = min(0.06 * size, 0.45 * float(np.linalg.norm(error)))
            u, v = side * away, -side * along
            ax.plot(*np.transpose([foot + u, foot + u + v, foot + v]), color="0.2", linewidth=1)
        _frame(ax, np.array([zero if shows_zero else foot, target, foot, *corners]), size, along, up)

    return Drawing((5.6, 4.2), lambda fig: [fig.add_subplot(projection="3d" if len(target) == 3 else None)], draw)


def _directions(span: Any, foot: Any, error: Any, size: float) -> tuple[Any, Any]:
    """Unit vectors along the set towards p, and up from the set towards b."""
    inside, axes = span.T @ span, np.eye(len(foot))
    along = _first_visible([inside @ foot, *span * size, *axes * size], size)
    outside = axes - (inside if 0 < len(span) < len(foot) else np.outer(along, along))
    return along, _first_visible([outside @ error, *outside * size], size)


def _first_visible(vectors: Sequence[Any], size: float) -> Any:
    return _unit(next(v for v in vectors if _is_visible(v, size)))


def _unit(v: Any) -> Any:
    return v / np.linalg.norm(v)


def _is_visible(v: Any, size: float) -> bool:
    return bool(np.linalg.norm(v) > 1e-9 * size)


def _set(ax: Any, dimension: int, foot: Any, along: Any, up: Any, behind: float) -> list[Any]:
    """Draws the line or the plane, from so many lengths behind p to beyond it, and returns its corners."""
    if not 0 < dimension < len(foot):
        return []
    near, far = foot - (behind + 0.25) * along, foot + 0.3 * along
    if dimension == 1:
        ax.plot(*np.transpose([near, far]), color=GREY, linewidth=1.2, label="the subspace", zorder=0)
        return [near, far]
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    corners = [
        end + 0.4 * side * np.cross(_unit(up), along) for end, side in ((near, -1), (far, -1), (far, 1), (near, 1))
    ]
    ax.add_collection3d(Poly3DCollection([corners], facecolor=("0.6", 0.22), edgecolor=GREY, label="the subspace"))
    return corners


def _arrow(ax: Any, start: Any, end: Any, colour: str, name: str, size: float, plane: tuple[Any, Any]) -> None:
    """Its head lies in the plane of these two unit vectors."""
    direction, length = _unit(end - start), min(0.055 * size, 0.4 * float(np.linalg.norm(end - start)))
    across = (plane[0] @ direction) * plane[1] - (plane[1] @ direction) * plane[0]
    barbs = [end - length * (direction + 0.3 * side * across) for side in (-1, 1)]
    ax.plot(*np.transpose([start, end]), color=colour, linewidth=2, label=name)
    ax.plot(*np.transpose([barbs[0], end, barbs[1]]), color=colour, linewidth=2, solid_joinstyle="miter")


def _frame(ax: Any, points: Any, size: float, along: Any, up: Any) -> None:
    low, high = points.min(0) - 0.12 * size, points.max(0) + 0.12 * size
    ax.set(**{f"{letter}lim": ends for letter, *ends in zip("xyz", low, high)})
    if len(low) == 2:
        ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
        ax.grid(color="0.92")
        return
    ax.set_axis_off()
    ax.set_proj_type("ortho")
    ax.set_box_aspect(high - low, zoom=1.1)
    # The coordinates stay true. It is the camera that turns: to face b and p from a little above, with `up` upright.
    eye = _unit(np.cross(along, up) + 0.3 * along + 0.3 * up)
    azimuth = np.arctan2(eye[1], eye[0])
    level = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    ax.view_init(*np.degrees([np.arcsin(eye[2]), azimuth, np.arctan2(up @ level, up @ np.cross(eye, level))]))
