"""Where a drawing goes: onto the user's axes, into a new figure, or into a file."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from exactproj.plots import diagrams
from exactproj.plots.scene import Chart, Diagram, Mark, Scene

DOTS = 3_000  # points; beyond this their density is drawn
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


def drawing(scene: Scene | Diagram, names: Mapping[str, str] | None = None) -> Drawing:
    """`names` has the LaTeX for the labels of a diagram."""
    if isinstance(scene, Diagram):
        projection = "3d" if len(scene.up) == 3 else None
        return Drawing(
            (5.6, 4.2),
            lambda figure: [figure.add_subplot(projection=projection)],
            lambda axes: diagrams.draw(scene, names or {}, *axes),
        )
    wide = len(scene.columns)

    def arrange(figure: Figure) -> list[Any]:
        sharing: dict[str, Any] = (
            {"sharex": "col", "sharey": "row", "height_ratios": (3, 1)} if scene.is_stacked else {}
        )
        return list(figure.subplots(2, wide, squeeze=False, **sharing).T.flat)

    def draw(axes: Sequence[Any]) -> None:
        for k, (ax, chart) in enumerate(zip(axes, (chart for column in scene.columns for chart in column))):
            _chart(
                ax,
                chart,
                is_lowest=k % 2 or len(axes) == 1 or not scene.is_stacked,
                is_leftmost=k < 2 or not scene.is_stacked,
            )

    size = (8.0, 6.4) if not scene.is_stacked else (6.4, 4.6) if wide == 1 else (3.2 * wide, 4.0)
    return Drawing(size, arrange, draw)


def _chart(ax: Any, chart: Chart, *, is_lowest: object, is_leftmost: bool) -> None:
    count = sum(len(mark.x) for mark in chart.marks if mark.kind == "points")
    for mark in chart.marks:
        _mark(ax, mark, count)
    ax.set_title(chart.title, fontsize="medium", parse_math=False)
    ax.set_xlabel(chart.across[:80] if is_lowest else "", parse_math=False)
    ax.set_ylabel(chart.up[:45] if is_leftmost else "", parse_math=False)
    if chart.has_dates:
        ax.xaxis.set_major_locator(locator := dates.AutoDateLocator())
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    if is_leftmost and any(mark.label for mark in chart.marks):
        legend = ax.legend(frameon=False, fontsize="small", loc="best" if count <= DOTS else "upper left")
        for words in legend.get_texts():
            words.set_parse_math(False)


def _mark(ax: Any, mark: Mark, count: int) -> None:
    """`count` is the number of points in the whole chart."""
    style = {"color": mark.colour, "label": (" " if mark.label.startswith("_") else "") + mark.label[:40]}
    match mark.kind:
        case "points" if count <= DOTS:
            ax.plot(mark.x, mark.y, "o", markersize=5 if count < 100 else 3 if count < 600 else 2, alpha=0.8, **style)
        case "points" if len(mark.x):
            _density(ax, mark)
            ax.plot([], [], "s", **style | {"label": style["label"] and f"{style['label']} ({len(mark.x):,} points)"})
        case "curve" | "dashes":
            ax.plot(mark.x, mark.y, linestyle="--" if mark.kind == "dashes" else "-", **style)
        case "band":
            ax.fill_between(mark.x, mark.y, mark.top, alpha=0.15, linewidth=0, **style)
        case "bars":
            ax.vlines(mark.x, mark.y, mark.top, linewidth=1, **style)
        case "level":
            ax.axhline(mark.y[0], linewidth=0.8, **style)


def _density(ax: Any, mark: Mark) -> None:
    counts, x_edges, y_edges = np.histogram2d(mark.x, mark.y, bins=(300, 150))
    shades = LinearSegmentedColormap.from_list("", [(mark.colour, 0.25), mark.colour])
    ax.pcolormesh(x_edges, y_edges, np.ma.masked_equal(counts.T, 0), cmap=shades, norm="log", rasterized=True)
