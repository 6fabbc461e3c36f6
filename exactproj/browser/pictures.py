"""A scene as plain numbers, which the page only has to draw."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from exactproj.plots.scene import Chart, Diagram, Scene

DOTS = 1_500  # of one mark, past which every kth is drawn


def plain(scene: Scene | Diagram, names: Mapping[str, str]) -> dict[str, Any]:
    if isinstance(scene, Diagram):
        return _diagram(scene, names)
    return {"charts": [_chart(chart) for column in scene.columns for chart in column]}


def _diagram(diagram: Diagram, names: Mapping[str, str]) -> dict[str, Any]:
    """In space, the coordinates are turned so that the set lies flat, and the box is a cube around its middle."""
    along, up = diagram.along, diagram.up
    frame = np.transpose([along, np.cross(up, along), up]) if len(up) == 3 else np.eye(2)
    points = np.vstack([stroke.points for stroke in diagram.strokes]) @ frame
    middle, reach = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max() / 2 + diagram.margin
    return {
        "strokes": [
            {"kind": s.kind, "points": (s.points @ frame).tolist(), "colour": s.colour} for s in diagram.strokes
        ],
        "labels": [
            {"text": names.get(key, key), "place": (place @ frame).tolist(), "colour": colour}
            for key, place, colour in diagram.labels
        ],
        "ranges": np.transpose([middle - reach, middle + reach]).tolist(),
    }


def _chart(chart: Chart) -> dict[str, Any]:
    marks, xs, ys = [], [], []
    for mark in chart.marks:
        x, y, top = (np.asarray(values, float) for values in (mark.x, mark.y, mark.y if mark.top is None else mark.top))
        kept = (
            slice(None)
            if mark.kind == "level"
            else np.flatnonzero(np.isfinite(y + top))[:: max(math.ceil(len(x) / DOTS), 1)]
        )
        own = {"x": x[kept].tolist(), "y": y[kept].tolist(), "top": top[kept].tolist()}
        marks.append({"kind": mark.kind, "colour": mark.colour, "label": mark.label} | own)
        xs += own["x"]
        ys += own["y"] + own["top"]
    return {
        "marks": marks,
        "across": chart.across,
        "up": chart.up,
        "title": chart.title,
        "ranges": [_range(xs), _range(ys)],
    }


def _range(values: list[float]) -> list[float]:
    low, high = min(values), max(values)
    margin = (high - low) / 8 or abs(high) / 8 or 1
    return [low - margin, high + margin]
