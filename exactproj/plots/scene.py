"""What is drawn, apart from how. matplotlib draws a scene in the package, and JSXGraph on the web page."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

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
