"""The chosen columns of a table, as the data of a fit."""

import operator
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from flint import fmpq

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted
from exactproj.exact.batches import Batch
from exactproj.exact.cores import on_all_cores
from exactproj.exact.decimals import Decimals
from exactproj.exact.field import Field, Scalar
from exactproj.reading.datasets import Dataset, Source, complete_rows, inverse_square, reweighted
from exactproj.reading.options import FileOptions
from exactproj.reading.spellings import MISSING
from exactproj.reading.tables import dates
from exactproj.reading.tables.cells import Numerals, are_times, unit_in
from exactproj.reading.tables.endings import require_no_total
from exactproj.reading.tables.factors import Factor, first_label, holds_truths, names_groups
from exactproj.reading.tables.naming import Choice, Quantity, Request, choose, parts_of_moment
from exactproj.reading.tables.sources import open_table
from exactproj.reading.tables.table import DataTable, Excerpt
from exactproj.symbolic.sampling import number_at


def from_table(data: Any, request: Request, options: FileOptions, *, binary: bool) -> tuple[Dataset, Choice, list[int]]:
    """The data, what was chosen, and the column of the table that each of its sources is."""
    table = open_table(data, options, binary, request.names)
    choice = choose(table, request)
    columns = _Columns(table, choice, request, options, binary)
    if options.dates and not columns.dataset().origins:
        raise InputError(f"dates: no predictor in {table.label} holds dates")
    dataset = columns.dataset()
    if choice.weights and not columns.has_plain_weights:
        weight = partial(_weight, choice.weights, request.role)
        dataset = reweighted(dataset, weight, has_sigma=request.role == "sigma")
    return dataset, choice, columns.xs


def _weight(quantity: Quantity, role: str, value: Scalar) -> Scalar:
    (symbol,) = quantity.expr.free_symbols
    with suppress(InputError):
        found = value if quantity.expr.is_Symbol else number_at(Field(), quantity.expr, {symbol: value})
        if isinstance(found, fmpq) and (found > 0 or found == 0 and role == "weights"):
            return inverse_square(found) if role == "sigma" else found
    raise InputError(
        f"{role}: where its column holds {value}, {quoted(quantity.label)} is not a positive rational number"
    )


class _Groups:
    """A column of the fit that is a factor."""

    calendar = None

    def __init__(self, table: DataTable, j: int, factor: Factor) -> None:
        self.parts, self.name, self.factor = [j], table.names[j], factor

    def read(self, cells: Excerpt, parts: list[pl.Series]) -> list[Decimals]:
        return self.factor.indicators(parts[0])

    def account(self) -> Iterator[str]:
        levels = self.factor.levels
        yield f"“{self.name}” has {counted(len(levels), 'level')}, of which “{levels[0]}” is the first"


class _Column:
    """One column of the fit. A date and its time may be two columns of the table."""

    def __init__(
        self, table: DataTable, parts: list[int], options: FileOptions, binary: bool, is_predictor: bool
    ) -> None:
        self.table, self.parts, self.name, glimpse = table, parts, table.names[parts[0]], table.glimpse(parts[0])
        self.numerals = Numerals(
            options.decimal or table.mark, bool(options.decimal), binary, unit_in(glimpse), options.markers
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

    def read(self, cells: Excerpt, parts: list[pl.Series]) -> list[Decimals]:
        if self.calendar:
            return [self.calendar.days(self._moments(parts))]
        return [self.numerals.read(parts[0], partial(self.place, cells))]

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
    def __init__(self, table: DataTable, choice: Choice, request: Request, options: FileOptions, binary: bool) -> None:
        quantities = [quantity for term in choice.terms for quantity in term]
        columns = [j for quantity in quantities for j in quantity.columns]
        self.table, self.xs = table, columns if is_plain(choice, request) else list(dict.fromkeys(columns))
        self.has_plain_weights = bool(choice.weights and choice.weights.expr.is_Symbol and request.role == "weights")
        others = [*choice.y.columns, *(choice.weights.columns if choice.weights else [])]
        factors = _factors(table, quantities, options, takes_truths=bool(request.formula))
        self.predictors: list[_Column | _Groups] = []
        for j in self.xs:
            parts = parts_of_moment(table, j)
            parts = parts if {*self.xs, *others}.isdisjoint(parts[1:]) else parts[:1]
            self.predictors.append(
                _Groups(table, j, factors[j]) if j in factors else _Column(table, parts, options, binary, True)
            )
        self.others = [_Column(table, [j], options, binary, False) for j in others]
        self.met: set[int] = set()  # the predictors that are not zero in some complete row

    @property
    def columns(self) -> list[_Column | _Groups]:
        return [*self.predictors, *self.others]

    def dataset(self) -> Dataset:
        sources, names, titles, origins = [], list[str](), list[str](), {}
        for column in self.predictors:
            if column.calendar:
                origins[len(names)] = column.calendar.origin
            levels = column.factor.levels if isinstance(column, _Groups) else ()
            sources.append(Source(column.name, levels))
            names += [f"{column.name}[{level}]" for level in levels] or [column.name]
            titles += [column.title] if isinstance(column, _Column) else names[len(titles) :]
        y = self.others[0]
        return Dataset(
            self.batches,
            len(names) or 1,
            len(self.others) > 1,
            names=[*(names or [""]), y.name],
            titles=[*(titles or [""]), y.title],
            origins=origins,
            account=self.account,
            sources=sources,
            narrowed=self.narrowed,
        )

    def narrowed(self) -> Dataset | None:
        fewer, start = copy(self), 0
        fewer.predictors, fewer.met = [], set()
        for column in self.predictors:
            levels = column.factor.levels if isinstance(column, _Groups) else ("",)
            kept = tuple(level for k, level in enumerate(levels, start) if k in self.met)
            if isinstance(column, _Groups) and kept != levels:
                column = _Groups(self.table, column.parts[0], replace(column.factor, levels=kept))
            fewer.predictors.append(column)
            start += len(levels)
        return fewer.dataset() if fewer.predictors != self.predictors else None

    def batches(self) -> Iterator[Batch]:
        return _ahead(self._converted())

    def account(self) -> list[str]:
        table = self.table
        clauses = [*table.account(), *(clause for column in self.columns for clause in column.account())]
        if table.index is not None and table.index not in (*self.xs, *self.others[0].parts):
            clauses.append("the index is not used")
        return [table.note(clauses)] if clauses else []

    def _converted(self) -> Iterator[Batch]:
        count = 0
        for cells in _ahead(self.table.batches([j for column in self.columns for j in column.parts])):
            series = iter(cells.columns)
            parts = [[next(series) for _ in column.parts] for column in self.columns]
            if not len(parts[0][0]):
                continue
            jobs = [partial(column.read, cells, own) for column, own in zip(self.columns, parts)]
            columns = [values for group in on_all_cores(operator.call, jobs) for values in group]
            index = [] if self.xs else [Decimals(np.arange(count, count + len(columns[0])))]
            count += len(columns[0])
            batch = complete_rows(index + columns, self.has_plain_weights, partial(self.others[-1].place, cells))
            self.met |= {k for k, column in enumerate(batch.columns) if k not in self.met and column.mantissas.any()}
            yield batch


def is_plain(choice: Choice, request: Request) -> bool:
    """Whether the predictors are a list of columns as they stand."""
    return not request.formula and all(x.expr.is_Symbol and not x.is_factor for (x,) in choice.terms)


def _factors(
    table: DataTable, quantities: list[Quantity], options: FileOptions, *, takes_truths: bool
) -> dict[int, Factor]:
    """One pass over their cells finds the levels, so that every later batch has the same columns."""
    markers, asked = options.markers, {q.columns[0] for q in quantities if q.is_factor}
    chosen = []
    for j in dict.fromkeys(j for quantity in quantities for j in quantity.columns):
        cells = table.glimpse(j)
        is_found = takes_truths if holds_truths(cells) else names_groups(cells, markers) and not dates.are_dates(cells)
        chosen += [j] if j in asked or is_found else []
        if (
            j not in chosen
            and takes_truths
            and (label := first_label(cells, markers))
            and not (dates.are_dates(cells) or are_times(cells))
        ):
            raise InputError(
                f"column {quoted(table.names[j])}: {quoted(label)} is no number; if it names a group, put "
                "factor( ) round the column"
            )
        as_numbers = [
            q for q in quantities if j in q.columns and not q.is_factor and (j in asked or not q.expr.is_Symbol)
        ]
        if j in chosen and as_numbers and not (is_found and as_numbers[0].expr.is_Symbol):
            raise InputError(
                f"{quoted(table.names[j])} is a factor, so {quoted(as_numbers[0].label)} cannot take it for a number"
            )
    distinct: list[list[pl.Series]] = [[] for _ in chosen]
    for excerpt in table.batches(chosen) if chosen else ():
        for j, kept, cells in zip(chosen, distinct, excerpt.columns):
            if j == 0 and cells.dtype == pl.String:  # or the label of a total would become a level
                require_no_total(cells, excerpt.place)
            kept[:] = [pl.concat([*kept, cells.unique()]).unique()]
            # One level may have several spellings, so the limit itself is applied below.
            limits.require(len(kept[0]) / 10, limits.LEVELS, f"the number of levels of {quoted(table.names[j])}")
    factors = {}
    for j, kept in zip(chosen, distinct):
        with located(f"{table.label}, column {quoted(table.names[j])}"):
            factors[j] = Factor.of(kept, options.decimal or table.mark, markers, is_asked=j in asked)
            if not factors[j].levels:
                raise InputError("it has no values")
    return factors


def _ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Each next item is made while the last is in use, so that parsing, converting and summing overlap."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = worker.submit(next, items, None)
            yield item
