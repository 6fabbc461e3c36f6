"""Which columns of a table a fit means, by their names, their numbers or by default."""

import re
from dataclasses import dataclass
from typing import Any

import polars as pl

from exactproj.errors import InputError, quoted
from exactproj.reading.spellings import is_value
from exactproj.reading.tables.cells import are_times
from exactproj.reading.tables.dates import are_dates
from exactproj.reading.tables.layout import simplified
from exactproj.reading.tables.table import DataTable

FORMULA = r"[(^/*]"
# A column without a name has its number. Under any other name, such as Duration or Sunrise, a time is data.
TIME_OF_DAY = r"(?i)[0-9]+|(local |utc )?(time|timestamp|hour|clock|(uhr)?zeit|heure|h?ora|tijd|utc|hh:mm(:ss)?)"
TIME_OF_DAY += r"( ?[(\[].*|[ _](utc|gmt|local|of day))?"


@dataclass(frozen=True)
class Request:
    """The user's words for the columns."""

    xs: list[str]
    y: str | None
    weights: str | None

    @staticmethod
    def of(x: Any, y: Any, weights: Any) -> Request:
        asked = [] if x is None else list(x) if isinstance(x, list | tuple) or hasattr(x, "tolist") else [x]
        if not all(isinstance(name, str | int | None) for name in (*asked, y, weights)):
            raise InputError("with data=, x, y and weights are names of columns")
        return Request(list(map(str, asked)), *(None if name is None else str(name) for name in (y, weights)))

    @property
    def names(self) -> list[str]:
        """Those that are surely plain names, by which the header can be found."""
        return [name for name in (*self.xs, self.y, self.weights) if name and not re.search(f"{FORMULA}|,", name)]


@dataclass(frozen=True)
class Choice:
    xs: list[int]  # empty if x counts the rows
    y: int
    weights: list[int]  # one column, or none
    formula: str  # in y, which is fitted in its place


def choose(table: DataTable, request: Request) -> Choice:
    xs = [j for name in request.xs for j in _predictors(table, name)]
    weights = [] if request.weights is None else [_column(table, request.weights, "weights")]
    if request.y is None:
        xs, y = _by_default(table, xs, weights)
        formula = "y"
    else:
        y, formula = _response(table, request.y)
    return Choice(xs or [j for j in [table.index] if j is not None and j != y], y, weights, formula)


def parts_of_moment(table: DataTable, j: int) -> list[int]:
    """The column, and if it holds dates without times, those after it that hold the time and its AM or PM."""

    def first(k: int) -> str:
        cells = table.glimpse(k) if k < len(table.names) else pl.Series([], dtype=pl.String)
        return next(filter(None, cells), "").strip() if cells.dtype == pl.String else ""

    if not first(j + 1) or not re.fullmatch(TIME_OF_DAY, table.names[j + 1]):
        return [j]
    if not are_times(table.glimpse(j + 1)) or ":" in first(j) or not are_dates(table.glimpse(j)):
        return [j]
    return [j, j + 1, *([j + 2] if first(j + 2).lower() in ("am", "pm") else [])]


def _matches(table: DataTable, name: str) -> list[int]:
    exact = [j for j, known in enumerate(table.names) if known == name]
    loose = [j for j, known in enumerate(table.names) if simplified(known) == simplified(name)]
    numbered = [int(name) - 1] if re.fullmatch("[0-9]{1,6}", name) and 0 < int(name) <= len(table.names) else []
    return exact or loose or numbered


def _column(table: DataTable, name: str, role: str) -> int:
    found = _matches(table, name)
    if len(found) > 1:
        raise InputError(
            f"{role}: columns {found[0] + 1} and {found[1] + 1} of {table.label} are both named {quoted(name)}: "
            "give its number"
        )
    if not found:
        raise InputError(f"{role}: {table.label} has no column {quoted(name)}; it has {_listing(table)}")
    return found[0]


def _listing(table: DataTable) -> str:
    return ", ".join(map(quoted, table.names[:40])) + (", …" if len(table.names) > 40 else "")


def _predictors(table: DataTable, name: str) -> list[int]:
    parts = [name] if _matches(table, name) else name.split(",")
    return [_column(table, part.strip(), "x") for part in parts]


def _response(table: DataTable, text: str) -> tuple[int, str]:
    """A column, or a formula in one. Longer names are tried first, and each is looked up as a plain name is."""
    names = sorted((name for name in table.names if not name.isdigit()), key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, [*names, 'y']))})(?!\w)", re.IGNORECASE)
    if _matches(table, text) or not re.search(FORMULA, text) or not pattern.search(text):
        return _column(table, text, "y"), "y"
    columns = {_column(table, name, "y") for name in pattern.findall(text)}
    if len(columns) > 1:
        raise InputError(f"y: {quoted(text)} must be a formula in one column alone")
    return columns.pop(), pattern.sub("y", text)


def _by_default(table: DataTable, xs: list[int], weights: list[int]) -> tuple[list[int], int]:
    """The one column of values that is left is y. Of two the first is x, unless a name or a date says not."""
    times = [k for j in range(len(table.names)) for k in parts_of_moment(table, j)[1:]]
    left = [j for j in range(len(table.names)) if j not in (*xs, *weights, table.index)]
    left = [j for j in left if j not in times] if len(table.names) > 2 else left  # of two, the time is y
    if len(left) > 2 - bool(xs):
        left = [j for j in left if _holds_values(table, j)]
        left = [j for j in left if j != table.labels] if len(left) > 2 - bool(xs) else left
    if len(left) == 1:
        return xs, left[0]
    if len(left) == 2 and not xs:
        swapped = simplified(table.names[left[0]]) == "y" or simplified(table.names[left[1]]) == "x"
        swapped |= are_dates(table.glimpse(left[1]))
        return [left[swapped]], left[not swapped]
    raise InputError(f"say which columns are x and y (--x, --y): {table.label} has {_listing(table)}")


def _holds_values(table: DataTable, j: int) -> bool:
    cells = table.glimpse(j)
    return (
        cells.dtype.is_numeric() or cells.dtype.is_temporal() or any(is_value(str(cell)) for cell in cells.drop_nulls())
    )
