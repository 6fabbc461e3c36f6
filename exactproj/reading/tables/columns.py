"""The columns of a table that a fit asks for."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from exactproj.errors import InputError, quoted
from exactproj.exact.batches import Batch
from exactproj.exact.decimals import Decimals
from exactproj.reading.datasets import Dataset, complete_rows
from exactproj.reading.tables.cells import numbers
from exactproj.reading.tables.dates import ORDERS, Calendar, are_dates, are_short_dates, find_calendar
from exactproj.reading.tables.layout import is_value, simplified
from exactproj.reading.tables.sources import open_table
from exactproj.reading.tables.table import Cells, Table

Item = TypeVar("Item")


@dataclass(frozen=True)
class Hints:
    """What a file leaves open."""

    skip: int = 0
    decimal: str = ""
    dates: str = ""

    def __post_init__(self) -> None:
        if self.decimal not in ("", ".", ","):
            raise InputError(f"decimal: expected '.' or ',', not {quoted(self.decimal)}")
        if self.dates not in ("", *ORDERS):
            raise InputError(f"dates: expected {', '.join(ORDERS)}, not {quoted(self.dates)}")


def from_table(data: Any, x: Any, y: Any, weights: Any, hints: Hints, *, binary: bool) -> tuple[Dataset, str]:
    """The data, and the response as a formula in y: `y` may be a formula in a column's name."""
    asked = [] if x is None else [x] if isinstance(x, str | int) else list(x)
    if not all(isinstance(name, str | int | None) for name in (*asked, y, weights)):
        raise InputError("with data=, x, y and weights are names of columns")
    plain = [str(name) for name in (*asked, y, weights) if name is not None and not re.search(r"[(,^/*]", str(name))]
    table = open_table(data, skip=hints.skip, wanted=plain, decimal=hints.decimal)
    xs = [j for name in asked for j in _predictors(table, str(name))]
    weight = [] if weights is None else [_column(table, str(weights), "weights")]
    response, formula = (None, "y") if y is None else _response(table, str(y))
    if response is None:
        xs, response = _by_default(table, xs, weight)
    chosen = [*xs, response, *weight]
    calendars = {k: c for k, j in enumerate(xs) if (c := _calendar(table, j, hints))}
    columns = _Columns(table, chosen, calendars, hints, binary, not xs, bool(weight))
    names = [table.names[j] for j in xs] or [""]
    origins = {k: calendar.origin for k, calendar in calendars.items()}
    return Dataset(columns.batches, len(names), bool(weight), [*names, table.names[response]], origins), formula


@dataclass(frozen=True)
class _Columns:
    table: Table
    chosen: list[int]
    calendars: dict[int, Calendar]
    hints: Hints
    binary: bool
    counted: bool
    weighted: bool

    def batches(self) -> Iterator[Batch]:
        return _ahead(self._converted())

    def _converted(self) -> Iterator[Batch]:
        count = 0
        for cells in _ahead(self.table.batches(self.chosen)):
            with ThreadPoolExecutor(os.cpu_count()) as pool:  # polars and NumPy release the GIL
                columns = list(pool.map(partial(self._read, cells), range(len(self.chosen))))
            index = [Decimals(np.arange(count, count + len(columns[0])))] if self.counted else []
            count += len(columns[0])
            yield complete_rows(index + columns, self.weighted, partial(_place, self.table, cells, self.chosen[-1]))

    def _read(self, cells: Cells, k: int) -> Decimals:
        if k in self.calendars:
            return self.calendars[k].days(cells.columns[k])
        place, mark = partial(_place, self.table, cells, self.chosen[k]), self.hints.decimal
        return numbers(cells.columns[k], mark or self.table.mark, bool(mark), place, binary=self.binary)


def _ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Each next item is made while the last is in use, so that parsing, converting and summing overlap."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = worker.submit(next, items, None)
            yield item


def _place(table: Table, cells: Cells, j: int, row: int) -> str:
    return f"{cells.place(row)}, column {quoted(table.names[j])}"


def _matches(table: Table, name: str) -> list[int]:
    exact = [j for j, known in enumerate(table.names) if known == name]
    loose = [j for j, known in enumerate(table.names) if simplified(known) == simplified(name)]
    numbered = [int(name) - 1] if re.fullmatch("[0-9]{1,6}", name) and 0 < int(name) <= len(table.names) else []
    return exact or loose or numbered


def _column(table: Table, name: str, role: str) -> int:
    found = _matches(table, name)
    if len(found) > 1:
        raise InputError(
            f"{role}: columns {found[0] + 1} and {found[1] + 1} of {table.label} are both named {quoted(name)}: "
            "give its number"
        )
    if not found:
        raise InputError(f"{role}: {table.label} has no column {quoted(name)}; it has {_listing(table)}")
    return found[0]


def _listing(table: Table) -> str:
    return ", ".join(map(quoted, table.names[:40])) + (", …" if len(table.names) > 40 else "")


def _predictors(table: Table, name: str) -> list[int]:
    parts = [name] if _matches(table, name) else name.split(",")
    return [_column(table, part.strip(), "x") for part in parts]


def _response(table: Table, text: str) -> tuple[int, str]:
    if not _matches(table, text) and re.search(r"[(^/*]", text):
        for name in sorted(table.names, key=len, reverse=True):
            formula, count = re.subn(rf"(?<!\w){re.escape(name)}(?!\w)", "y", text, flags=re.IGNORECASE)
            if count and not name.isdigit():
                return _column(table, name, "y"), formula
    return _column(table, text, "y"), "y"


def _by_default(table: Table, xs: list[int], weight: list[int]) -> tuple[list[int], int]:
    """The one column of values that is left is y. Of two the first is x, unless a name or a date says not."""
    left = [j for j in range(len(table.names)) if j not in xs + weight]
    left = [j for j in left if _holds_values(table, j)] if len(left) > 2 - bool(xs) else left
    if len(left) == 1:
        return xs, left[0]
    if len(left) == 2 and not xs:
        swapped = simplified(table.names[left[0]]) == "y" or simplified(table.names[left[1]]) == "x"
        swapped |= are_dates(table.glimpse(left[1]))
        return [left[swapped]], left[not swapped]
    raise InputError(f"say which columns are x and y (--x, --y): {table.label} has {_listing(table)}")


def _holds_values(table: Table, j: int) -> bool:
    cells = table.glimpse(j)
    return cells.dtype.is_numeric() or any(is_value(str(cell)) for cell in cells.drop_nulls())


def _calendar(table: Table, j: int, hints: Hints) -> Calendar | None:
    cells = table.glimpse(j)
    if not are_dates(cells):
        if not hints.decimal and are_short_dates(cells):
            raise InputError(
                f"{table.label}, column {quoted(table.names[j])}: its cells could be fractions or dates. Write "
                "dates with a four-digit year; for fractions, say decimal='.' (--decimal .)"
            )
        return None
    return find_calendar(((c.columns[0], partial(_place, table, c, j)) for c in table.batches([j])), hints.dates)
