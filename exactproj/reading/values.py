"""The data of a fit, from lists and arrays."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exactproj.errors import InputError, counted, located
from exactproj.exact.batches import Batch
from exactproj.exact.cores import on_all_cores
from exactproj.exact.field import Scalar
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.reading import containers, spellings
from exactproj.reading.literals import plain_number
from exactproj.reading.reader import TALL, MatrixLike, Reader, shape_of

if TYPE_CHECKING:
    from exactproj.exact.decimals import Decimals

from exactproj.reading.datasets import Dataset, complete_rows, days_since, inverse_square, reweighted

ROWS = 1 << 18  # of arrays, converted at once


def from_values(reader: Reader, x: MatrixLike, y: MatrixLike, weights: MatrixLike, role: str = "weights") -> Dataset:
    """`role` says whether the last values are weights, or sigma."""
    if y is None:
        raise InputError("y: there are no values to fit; for y alone, pass x=None")
    containers.require_same_index([("x", x), ("y", y), (role, weights)])
    x = _index_as_x(reader, y) if x is None else x
    if "category" in (getattr(kind, "name", "") for kind in _kinds(x)):
        raise InputError("x: it holds categories, which are a factor: give the frame as data=, and name its columns")
    reader.notes += [f"In x, {containers.IN_UTC}."] if containers.has_zone(x) else []
    named = _named_columns(reader, x, y, weights, role)
    origins = {}
    for k, (name, column) in enumerate(named):
        with located(name):
            column = _without_markers(reader, column)
            if name == "x" and (dated := _as_days(reader, column)):
                origins[k], column = dated
        named[k] = name, column
    if reader.options.dates and not origins:
        raise InputError("dates: x holds no dates")
    arrays = [_as_array(column) for _, column in named] if len(named[0][1]) >= TALL else [None]
    if any(array is None for array in arrays):
        batches = [_listed(reader, named, named[-1][0] == "weights")]
    else:
        batches = list(_from_arrays(reader, [name for name, _ in named], arrays))
    labels = list(map(str, x.columns)) if containers.is_frame(x) else []
    count = sum(name == "x" for name, _ in named)
    data = Dataset(partial(iter, batches), count, weights is not None, origins=origins, labels=labels)
    return reweighted(data, inverse_square, has_sigma=True) if role == "sigma" else data


def _since_first(moments: Sequence[Any]) -> tuple[datetime.date, list[fmpq | None]]:
    """The earliest date, and the days from its midnight."""
    start = containers.date_of(0)
    days = [None if containers.is_gap(moment) else days_since(start, moment) for moment in moments]
    first = min(day for day in days if day is not None).floor()
    return containers.date_of(int(first)), [None if day is None else day - first for day in days]


def _kinds(x: Any) -> list[Any]:
    return list(getattr(x, "dtypes", [])) if containers.is_frame(x) else [getattr(x, "dtype", None)]


def _index_as_x(reader: Reader, y: Any) -> Any:
    """The index of a pandas series, if it holds times. None lets x count the rows."""
    if not containers.is_array(index := getattr(y, "index", None)) or not len(labels := containers.plain(index)):
        return None
    if labels.dtype.kind == "m" or containers.is_dated(labels[0]):
        reader.notes.append("The index of y is taken for x.")
        return index
    if labels.dtype.kind in "iuf" and (labels != range(len(labels))).any():
        reader.notes.append("The index of y is not used: x counts its rows.")
    return None


def _as_days(reader: Reader, column: Any) -> tuple[datetime.date, list[Any]] | None:
    """A column of dates as its origin and the days since then. Text is read as it is in a table."""
    present = (v for v in column if not (containers.is_gap(v) or isinstance(v, str) and spellings.is_missing(v)))
    if containers.is_moment(first := next(present, None)):
        return _since_first(column)
    if not (reader.options.dates or containers.is_dated(first) and all(map(containers.is_dated, present))):
        return None
    from exactproj.reading.tables.dates import written_days

    found = written_days([None if containers.is_gap(v) else str(v) for v in column], reader.options.dates)
    if found is None:
        return None
    reader.notes += [f"In x, {clause}." for clause in found[0].account("the dates")]
    return found[0].origin, found[1]


def _named_columns(
    reader: Reader, x: MatrixLike, y: MatrixLike, weights: MatrixLike, role: str
) -> list[tuple[str, Any]]:
    with located("y"):
        (response,) = _columns(reader, y, None)
    with located("x"):
        predictors: list[Any] = [range(len(response))] if x is None else _columns(reader, x, len(response))
    with located(role):
        named = [*(("x", column) for column in predictors), ("y", response)]
        named += [] if weights is None else [(role, _columns(reader, weights, None)[0])]
    for name, column in named:
        if len(column) != len(response):
            raise InputError(f"{name} has {counted(len(column), 'entry', 'entries')} but y has {len(response)}")
    return named


def _columns(reader: Reader, value: MatrixLike, length: int | None) -> list[Any]:
    """Rows of several values are only taken where `length` says how many rows to expect."""
    array = containers.plain(value) if containers.is_array(value) else None
    if array is not None and array.ndim <= 2 and array.size:
        columns = [array] if array.ndim == 1 else list(array.T)
    elif containers.is_frame(value) and min(value.shape):
        columns = [column for _, column in containers.frame_columns(value)]
    else:
        found = reader.cells(value)
        shape_of(found.rows)
        columns = [found.rows[0]] if found.flat else list(zip(*found.rows))
    if len(columns) > 1 and len(columns[0]) == 1 and length != 1:
        return [[column[0] for column in columns]]
    if len(columns) > 1 and length is None:
        raise InputError(f"expected one value for each point, but it has {len(columns)} columns")
    return columns


def _without_markers(reader: Reader, column: Any) -> Any:
    """With None for each value that `missing` lists, as text or as a number."""
    if not (texts := set(reader.options.markers)):
        return column
    numbers = {number for text in texts if (number := plain_number(text, binary=reader.binary)) is not None}

    def is_marked(value: Any) -> bool:
        text = str(value).strip()
        return text in texts or plain_number(text, binary=reader.binary) in numbers

    return [None if is_marked(value) else value for value in column]


def _as_array(column: Any) -> Any:
    """A NumPy array that holds the column without loss, or None."""
    import numpy as np

    if not isinstance(column, np.ndarray):
        kinds = set(map(type, column))
        exact = kinds == {int} or (kinds <= {int, float} and max(map(abs, column)) < 2**53) or kinds == {float}
        column = np.array(column) if exact else np.array([], object)
        if kinds == {int} and column.dtype.kind == "f":
            return None
    return column if column.dtype.kind in "iubf" and column.itemsize <= 8 else None


def _from_arrays(reader: Reader, names: list[str], arrays: list[Any]) -> Iterator[Batch]:
    from exactproj.reading.arrays import from_array

    def read(start: int, j: int) -> Decimals:
        with located(names[j]):
            return from_array(arrays[j][start : start + ROWS], binary=reader.binary, first=start)

    for start in range(0, len(arrays[0]), ROWS):
        columns = on_all_cores(partial(read, start), range(len(arrays)))
        yield complete_rows(columns, names[-1] == "weights", partial(_weight_at, start))


def _weight_at(start: int, row: int) -> str:
    return f"weights: entry {start + row + 1}"


def _listed(reader: Reader, named: list[tuple[str, Any]], weighted: bool) -> Batch:
    def read(name: str, k: int, value: Any) -> Scalar | None:
        if containers.is_gap(value) or isinstance(value, str) and spellings.is_missing(value.strip()):
            return None
        try:
            return reader.scalar(value)
        except InputError as error:
            raise InputError(f"{name}: entry {k + 1}: {error}") from None

    columns = [[read(name, k, value) for k, value in enumerate(column)] for name, column in named]
    for (name, column), values in zip(named, columns):
        units = {
            spellings.unit_of(cell) if isinstance(cell, str) else ""
            for cell, x in zip(column, values)
            if x is not None and x != 0
        }
        if len(units - {""}) > 1 or {"%", ""} <= units:
            raise InputError(f"{name}: only some of its entries are in {max(units)}: write them alike")
    rows = list(zip(*columns))
    kept = []
    for k, row in enumerate(rows):
        if any(value is None for value in row):
            continue
        if weighted and is_constant(row[-1]) and (not is_real(row[-1]) or sign(row[-1]) < 0):
            raise InputError(f"weights: entry {k + 1}: a weight must not be negative")
        if not weighted or row[-1]:
            kept.append(row)
    return Batch(listed=kept, left_out=len(rows) - len(kept))
