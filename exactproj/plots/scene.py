"""What is drawn, apart from how. matplotlib draws a scene in the package, and JSXGraph on the web page."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from flint import ctx

from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball

DATA, MODEL, ERROR, GUIDE = "#1f5fa8", "#c8372d", "#2b8a3e", "#777777"
GROUPS = (DATA, "#e07b00", ERROR, "#8e44ad", MODEL, "#00868b", "#7f5539", "#d6336c", "#6b7a00", "#444444")


class Mark(NamedTuple):
    """Bars and a band reach from y to `top`."""

    kind: Literal["points", "curve", "dashes", "band", "bars", "level"]
    x: Any
    y: Any
    colour: str
    label: str = ""
    top: Any = None


class Chart(NamedTuple):
    marks: Sequence[Mark]
    across: str = ""
    up: str = ""
    title: str = ""
    has_dates: bool = False  # then x is in days since 1970


class Scene(NamedTuple):
    """Charts in columns. If it `is_stacked`, each column is a fit above its residuals, on shared scales."""

    columns: Sequence[Sequence[Chart]]
    is_stacked: bool = True


class Stroke(NamedTuple):
    kind: Literal["dot", "line", "thin", "plane"]
    points: Any  # one to a row
    colour: str
    key: str = ""  # of what it shows


class Label(NamedTuple):
    key: str
    place: Any
    colour: str


class Diagram(NamedTuple):
    """Vectors in a plane or in space, in their true coordinates."""

    strokes: Sequence[Stroke]
    labels: Sequence[Label]
    margin: float
    along: Any  # unit vectors: along the set towards p, and up from the set towards b
    up: Any


def floats(M: Mat) -> list[float]:
    with ctx.workprec(256):
        return [float(real_ball(x)) for x in M.entries()]
