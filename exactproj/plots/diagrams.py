"""A diagram of vectors, drawn with matplotlib."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from exactproj.errors import InputError
from exactproj.plots.scene import Diagram


def draw(diagram: Diagram, names: Mapping[str, str], ax: Any) -> None:
    """`names` has the LaTeX for b, the projection and the error."""
    if (ax.name == "3d") != (len(diagram.up) == 3):
        raise InputError(f"plot: this problem needs {len(diagram.up)}D axes")
    for kind, points, colour, key in diagram.strokes:
        style = {"color": colour, "label": f"${names[key]}$" if key in names else key}
        if kind == "plane":
            from mpl_toolkits.mplot3d.art3d import Poly3DCollection

            ax.add_collection3d(Poly3DCollection([points], facecolor=(colour, 0.18), edgecolor=colour, label=key))
        elif kind == "dot":
            ax.plot(*points.T, "o", markersize=6 if key else 4, **style)
        else:
            ax.plot(
                *points.T,
                linewidth=2 if kind == "line" else 1.1,
                solid_joinstyle="miter",
                zorder=1 + (kind == "line"),
                **style,
            )
    for key, place, colour in diagram.labels:
        ax.text(
            *place,
            f"${names.get(key, key)}$",
            color=colour,
            fontsize=15 if key in names else 12,
            ha="center",
            va="center",
        )
    _frame(ax, diagram)


def _frame(ax: Any, diagram: Diagram) -> None:
    points, along, up = np.vstack([stroke.points for stroke in diagram.strokes]), diagram.along, diagram.up
    low, high = points.min(0) - diagram.margin, points.max(0) + diagram.margin
    ax.set(**{f"{letter}lim": ends for letter, *ends in zip("xyz", low, high)})
    if len(low) == 2:
        ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
        ax.grid(color="0.92")
        return
    ax.set_axis_off()
    ax.set_proj_type("ortho")
    ax.set_box_aspect(high - low, zoom=1.1)
    # The coordinates stay true. It is the camera that turns: to face b and p from a little above, with `up` upright.
    eye = np.cross(along, up) + 0.3 * along + 0.3 * up
    eye /= np.linalg.norm(eye)
    azimuth = np.arctan2(eye[1], eye[0])
    level = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    ax.view_init(*np.degrees([np.arcsin(eye[2]), azimuth, np.arctan2(up @ level, up @ np.cross(eye, level))]))
