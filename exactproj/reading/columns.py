"""The chosen columns of a table, as the data of a fit."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from exactproj.errors import InputError, quoted
from exactproj.exact.batches import Batch
from exactproj.exact.decimals import Decimals
from exactproj.reading.datasets import Dataset, complete_rows
from exactproj.reading.options import FileOptions
from exactproj.reading.spellings import MISSING
from exactproj.reading.tables import dates
from exactproj.reading.tables.cells import Numerals, are_times, unit_in
from exactproj.reading.tables.naming import Choice, Request, choose, parts_of_moment
from exactproj.reading.tables.sources import open_table
from exactproj.reading.tables.table import DataTable, Excerpt


def from_table(data: Any, request: Request, options: FileOptions, *, binary: bool) -> tuple[Dataset, str]:
    """The data, and the response as a formula in y."""
    table = open_table(data, options, binary, request.names)
    choice = choose(table, request)
    columns = _Columns(table, choice, options, binary)
    titles = [column.title for column in columns.columns[: len(choice.xs) + 1]]
    origins = {k: column.calendar.origin for k, column in enumerate(columns.columns) if column.calendar}
    if options.dates and not origins:
        raise InputError(f"dates: no predictor in {table.label} holds dates")
    names = [table.names[j] for j in choice.xs] or [""]
    dataset = Dataset(
        columns.batches,
        len(names),
        bool(choice.weights),
        names=[*names, table.names[choice.y]],
        titles=titles if choice.xs else ["", *titles],
        origins=origins,
        account=columns.account,
    )
    return dataset, choice.formula


class _Column:
    """One column of the fit. A date and its time may be two columns of the table."""

    def __init__(
        self, table: DataTable, parts: list[int], options: FileOptions, binary: bool, is_predictor: bool
    ) -> None:
        self.table, self.parts, self.name, glimpse = table, parts, table.names[parts[0]], table.glimpse(parts[0])
        markers = tuple(str(marker).strip() for marker in options.missing)
        self.numerals = Numerals(
            options.decimal or table.mark, bool(options.decimal), binary, unit_in(glimpse), markers
        )
        self.calendar: dates.Calendar | None = None
        self.holds_times = are_times(glimpse)
        if is_predictor and self._holds_dates(self._unmarked(glimpse), options):
            batches = ((self._moments(cells.columns), partial(self.place, cells)) for cells in table.batches(parts))
            self.calendar = dates.find_calendar(batches, options.dates)

    @property
    def title(self) -> str:
        unit = "days" if self.holds_times else self.numerals.unit
        return f"{self.name} ({unit})" if unit and unit not in self.name else self.name

    def read(self, cells: Excerpt, parts: list[pl.Series]) -> Decimals:
        if self.calendar:
            return self.calendar.days(self._moments(parts))
        return self.numerals.read(parts[0], partial(self.place, cells))

    def account(self) -> Iterator[str]:
        if len(self.parts) > 1:
            yield f"the time of each date in “{self.name}” is in the next column"
        if self.calendar:
            yield from self.calendar.account(f"the dates in “{self.name}”")
        if self.holds_times and self.table.glimpse(self.parts[0]).dtype == pl.String:
            yield f"the times in “{self.name}” start with hours, and are counted in days"

    def place(self, cells: Excerpt, row: int) -> str:
        return f"{cells.place(row)}, column {quoted(self.name)}"

    def _holds_dates(self, cells: pl.Series, options: FileOptions) -> bool:
        """Saying what the decimal mark is says that the cells are numbers."""
        first = next((cell for cell in cells if cell), "")
        if self.numerals.mark == "," and dates.are_dotted_months(cells):
            return True
        if re.fullmatch(r"-?([0-9]{1,4}|[0-9]{0,4}\.[0-9]+)", str(first)):  # most columns need no closer look
            return False
        may_be_dates = dates.are_packed_dates(cells, options.dates) or dates.are_serial_dates(cells, self.name)
        if dates.are_dates(cells) or options.dates and may_be_dates:
            return True
        place = f"{self.table.label}, column {quoted(self.name)}"
        if not options.decimal and dates.are_short_dates(cells):
            raise InputError(
                f"{place}: its cells could be fractions or dates. Write dates with a four-digit year; for "
                "fractions, say decimal='.' (--decimal .)"
            )
        if not options.decimal and may_be_dates:
            raise InputError(
                f"{place}: {cells.drop_nulls()[0]} could be a date or a number: say dates='ymd' (--dates ymd) for "
                "dates, or decimal='.' (--decimal .) for numbers"
            )
        return False

    def _moments(self, parts: list[pl.Series]) -> pl.Series:
        whole = self._unmarked(parts[0])
        for part in parts[1:]:
            part = self._unmarked(part).str.strip_chars()
            whole = whole.str.strip_chars() + " " + part.set(part.str.contains(MISSING), None)
        return whole

    def _unmarked(self, cells: pl.Series) -> pl.Series:
        if not self.numerals.markers or not (cells.dtype == pl.String or cells.dtype.is_integer()):
            return cells
        return cells.set(cells.cast(pl.String).str.strip_chars().is_in(self.numerals.markers).fill_null(False), None)


class _Columns:
    def __init__(self, table: DataTable, choice: Choice, options: FileOptions, binary: bool) -> None:
        self.table, self.choice = table, choice
        others = [choice.y, *choice.weights]
        predictors = [parts_of_moment(table, j) for j in choice.xs]
        predictors = [parts if {*choice.xs, *others}.isdisjoint(parts[1:]) else parts[:1] for parts in predictors]
        self.columns = [_Column(table, parts, options, binary, True) for parts in predictors]
        self.columns += [_Column(table, [j], options, binary, False) for j in others]

    def batches(self) -> Iterator[Batch]:
        return _ahead(self._converted())

    def account(self) -> list[str]:
        table = self.table
        clauses = [*table.account(), *(clause for column in self.columns for clause in column.account())]
        if table.index is not None and table.index not in (*self.choice.xs, self.choice.y):
            clauses.append("the index is not used")
        return [table.note(clauses)] if clauses else []

    def _converted(self) -> Iterator[Batch]:
        count = 0
        for cells in _ahead(self.table.batches([j for column in self.columns for j in column.parts])):
            series = iter(cells.columns)
            parts = [[next(series) for _ in column.parts] for column in self.columns]
            if not len(parts[0][0]):
                continue
            with ThreadPoolExecutor(os.cpu_count()) as pool:  # polars and NumPy release the GIL
                columns = list(pool.map(_Column.read, self.columns, [cells] * len(parts), parts))
            index = [] if self.choice.xs else [Decimals(np.arange(count, count + len(columns[0])))]
            count += len(columns[0])
            yield complete_rows(index + columns, bool(self.choice.weights), partial(self.columns[-1].place, cells))


def _ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Each next item is made while the last is in use, so that parsing, converting and summing overlap."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = worker.submit(next, items, None)
            yield item
