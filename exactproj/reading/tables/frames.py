"""Tables whose columns already have types: frames, arrays and Parquet."""

import datetime
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from exactproj.errors import InputError, located
from exactproj.reading import containers
from exactproj.reading.entries import EntryReader
from exactproj.reading.literals import float_fraction
from exactproj.reading.tables.endings import require_no_total
from exactproj.reading.tables.table import DataTable, Excerpt, parsing

ROWS = 1 << 17  # in a batch


class Typed(DataTable):
    def __init__(self, label: str, frame: pl.LazyFrame, index: int | None = None) -> None:
        self.label, self.frame, self.names, self.index = label, frame, frame.collect_schema().names(), index

    def batches(self, chosen: Sequence[int]) -> Iterator[Excerpt]:
        with parsing(self.label):
            count = self.frame.select(pl.len()).collect().item()
            columns = self.frame.select(pl.nth(j).alias(str(k)) for k, j in enumerate(chosen))
            if 0 not in chosen and self.frame.collect_schema().dtypes()[0] == pl.String:
                require_no_total(self.frame.select(pl.nth(0)).collect().to_series(), partial(self._place, 0))
            for start in range(0, count, ROWS):
                yield Excerpt(columns.slice(start, ROWS).collect().get_columns(), partial(self._place, start))

    def glimpse(self, j: int) -> pl.Series:
        with parsing(self.label):
            return self.frame.select(pl.nth(j)).head(1000).collect().to_series()

    def _place(self, start: int, row: int) -> str:
        return f"{self.label}, row {start + row + 1}"


def from_frame(data: Any, binary: bool, label: str = "data") -> Typed:
    """`data` is a pandas or polars frame, a dictionary of columns, or an array."""
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return Typed(label, data.lazy())
    data = data.to_frame() if hasattr(data, "to_frame") else data
    if containers.is_array(data) and len(data.shape) <= 2:
        array = containers.plain(data)
        names = array.dtype.names
        data = {name: array[name] for name in names} if names else dict(enumerate(array.reshape(len(array), -1).T, 1))
    if not hasattr(data, "items"):
        raise InputError(f"data: expected a path or a data frame, not a {type(data).__name__}")
    containers.require_same_index([(str(name), column) for name, column in data.items()])
    columns = containers.frame_columns(data)
    index = _telling_index(data, [name for name, _ in columns])
    given = [column for _, column in data.items()] + [data.index for _ in index]
    with parsing(label), located(label):
        series = [_series(name, values, binary) for name, values in columns + index]
        frame = pl.DataFrame(list(map(partial(_as_given, binary), series, given)))
    labels: Any = getattr(data, "index", None)
    if containers.is_array(labels) and labels.dtype.kind in "OT":
        require_no_total(pl.Series(list(map(str, labels))), lambda row: f"{label}, row {row + 1}")
    return Typed(label, frame.lazy(), len(columns) if index else None)


def _as_given(binary: bool, series: pl.Series, given: Any) -> pl.Series:
    """Plain columns are in UTC, and have forgotten that they had a zone, or were categories."""
    if getattr(getattr(given, "dtype", None), "name", "") == "category" and not series.dtype.is_temporal():
        levels = [
            str(isinstance(level, float) and not binary and float_fraction(level) or level)
            for level in given.dtype.categories
        ]
        codes = pl.Series(series.name, np.asarray(getattr(given, "cat", given).codes))
        return codes.replace_strict(
            dict(enumerate(levels)), default=None, return_dtype=pl.Enum(list(dict.fromkeys(levels)))
        )
    return series.dt.replace_time_zone("UTC") if series.dtype == pl.Datetime and containers.has_zone(given) else series


def _telling_index(data: Any, names: list[str]) -> list[tuple[str, Any]]:
    """A pandas index that holds times, or numbers under a name, is data. Any other only labels the rows."""
    index: Any = getattr(data, "index", None)
    if not containers.is_array(index) or (name := str(index.name or "index")) in names:
        return []
    values = containers.plain(index)
    is_times = values.dtype.kind in "mM" or len(values) and containers.is_dated(values[0])
    return [(name, values)] if is_times or index.name and values.dtype.kind in "iuf" else []


def _series(name: str, values: Any, binary: bool) -> pl.Series:
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise InputError(f"column {name!r} is not a list of values")
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind in "iufb" and values.itemsize <= 8 or values.dtype.name[-4:] in ("[ms]", "[us]", "[ns]"):
            return pl.Series(name, values.copy())
        values = containers.listed(values)
    values = [None if containers.is_gap(value) else value for value in values]
    if all(type(value) is float for value in values if value is not None):
        return pl.Series(name, values, pl.Float64)
    if all(isinstance(value, bool | np.bool_) for value in values if value is not None):
        return pl.Series(name, [None if value is None else bool(value) for value in values], pl.Boolean)
    if all(containers.is_moment(value) for value in values if value is not None):
        return _moments(name, values)
    return pl.Series(
        name, list(map(partial(_written, EntryReader("binary" if binary else "decimal")), values)), pl.String
    )


def _moments(name: str, values: list[Any]) -> pl.Series:
    days = [None if value is None else containers.days(value) for value in values]
    for unit, ticks in (("us", containers.DAY), ("ns", 1000 * containers.DAY)):
        whole = [None if day is None else day * ticks for day in days]
        if all(tick is None or tick.q == 1 and abs(tick) < 2**63 for tick in whole):
            return pl.Series(name, [None if tick is None else int(tick) for tick in whole]).cast(pl.Datetime(unit))  # type: ignore[arg-type]
    raise InputError(f"column {name!r} has times finer than a nanosecond")


def _written(reader: EntryReader, value: Any) -> str | None:
    """An object as text that means the same. One that is no number stays as words, for the message."""
    if value is None or isinstance(value, str | datetime.date):
        return None if value is None else str(value)
    try:
        return str(reader.expression(value))
    except InputError:
        return str(value)
