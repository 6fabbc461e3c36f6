"""The data of a fit, from lists, arrays or a table, as batches of rows (x…, y, weight)."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from exactproj.errors import InputError, counted, located
from exactproj.exact.batches import Batch
from exactproj.exact.field import Scalar
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.reading.reader import TALL, MatrixLike, Reader, rows_of, shape_of

if TYPE_CHECKING:
    from exactproj.exact.decimals import Decimals

ROWS = 1 << 18  # of arrays, converted at once


@dataclass(frozen=True)
class Dataset:
    batches: Callable[[], Iterator[Batch]]  # each call starts again from the first row
    predictors: int
    weighted: bool
    names: list[str] = field(default_factory=list)  # of a table's columns: x…, y; "" for an index
    origins: dict[int, datetime.date] = field(default_factory=dict)  # of predictors that are dates


def from_values(reader: Reader, x: MatrixLike, y: MatrixLike, weights: MatrixLike) -> Dataset:
    if y is None:
        raise InputError("y: there are no values to fit; for y alone, pass x=None")
    with located("y"):
        (response,) = _columns(y, None)
    with located("x"):
        predictors: list[Any] = [range(len(response))] if x is None else _columns(x, len(response))
    with located("weights"):
        named = [*(("x", column) for column in predictors), ("y", response)]
        named += [] if weights is None else [("weights", _columns(weights, None)[0])]
    for name, column in named:
        if len(column) != len(response):
            raise InputError(f"{name} has {counted(len(column), 'entry', 'entries')} but y has {len(response)}")
    origins = {k: min(map(day_of, c)) for k, c in enumerate(predictors) if isinstance(c[0], datetime.date)}
    for k, origin in origins.items():
        named[k] = ("x", [days_since(origin, moment) for moment in predictors[k]])
    arrays = [_as_array(column) for _, column in named] if len(response) >= TALL else [None]
    if any(array is None for array in arrays):
        batches = [_listed(reader, named, weights is not None)]
    else:
        batches = list(_from_arrays(reader, [name for name, _ in named], arrays))
    return Dataset(partial(iter, batches), len(predictors), weights is not None, origins=origins)


def complete_rows(columns: Sequence[Decimals], weighted: bool, place: Callable[[int], str]) -> Batch:
    """Without the rows that lack a value or have no weight. The weights are the last column."""
    import numpy as np

    keep = np.ones(len(columns[0]), bool)
    for column in columns:
        if column.missing is not None:
            keep &= ~column.missing
    if weighted:
        signs = columns[-1].signs()
        if (negative := keep & (signs < 0)).any():
            raise InputError(f"{place(int(negative.argmax()))}: a weight must not be negative")
        keep &= signs > 0
    left_out = int((~keep).sum())
    return Batch([column.take(keep) for column in columns] if left_out else columns, left_out=left_out)


def day_of(moment: datetime.date) -> datetime.date:
    return _naive(moment).date()


def days_since(origin: datetime.date, moment: datetime.date) -> str:
    microseconds = (_naive(moment) - _naive(origin)) // datetime.timedelta(microseconds=1)
    return f"{microseconds}/86400000000"


def _naive(moment: Any) -> datetime.datetime:
    if not isinstance(moment, datetime.date):
        raise InputError(f"x: {moment!r} stands among dates")
    if not isinstance(moment, datetime.datetime):
        return datetime.datetime.combine(moment, datetime.time())
    return moment.astimezone(datetime.UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _columns(value: MatrixLike, length: int | None) -> list[Any]:
    """Rows of several values are only taken where `length` says how many rows to expect."""
    if type(value).__name__ == "Series":  # an integer column with gaps would pass through floats
        value = value.to_numpy() if re.match("u?int|[Ff]loat", str(value.dtype)) else value.to_list()
    if type(value).__name__ == "ndarray" and value.dtype.kind == "M":
        value = value.astype("datetime64[us]").tolist()
    if type(value).__name__ == "ndarray" and value.ndim in (1, 2) and value.size:
        columns = [value] if value.ndim == 1 else list(value.T)
    else:
        rows, flat = rows_of(value)
        shape_of(rows)
        columns = [rows[0]] if flat else list(zip(*rows))
    if len(columns) > 1 and len(columns[0]) == 1 and length != 1:
        return [[column[0] for column in columns]]
    if len(columns) > 1 and length is None:
        raise InputError(f"expected one value for each point, but it has {len(columns)} columns")
    return columns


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

    def read(start: int, name: str, array: Any) -> Decimals:
        with located(name):
            return from_array(array[start : start + ROWS], binary=reader.binary, first=start)

    for start in range(0, len(arrays[0]), ROWS):
        with ThreadPoolExecutor(os.cpu_count()) as pool:  # polars and NumPy release the GIL
            columns = list(pool.map(partial(read, start), names, arrays))
        yield complete_rows(columns, names[-1] == "weights", partial(_weight_at, start))


def _weight_at(start: int, row: int) -> str:
    return f"weights: entry {start + row + 1}"


def _listed(reader: Reader, named: list[tuple[str, Any]], weighted: bool) -> Batch:
    def read(name: str, k: int, value: Any) -> Scalar | None:
        if value is None or type(value).__name__ == "NAType" or (hasattr(value, "is_integer") and value != value):
            return None
        try:
            return reader.scalar(value)
        except InputError as error:
            raise InputError(f"{name}: entry {k + 1}: {error}") from None

    rows = list(zip(*([read(name, k, value) for k, value in enumerate(column)] for name, column in named)))
    kept = []
    for k, row in enumerate(rows):
        if any(value is None for value in row):
            continue
        if weighted and is_constant(row[-1]) and (not is_real(row[-1]) or sign(row[-1]) < 0):
            raise InputError(f"weights: entry {k + 1}: a weight must not be negative")
        if not weighted or row[-1]:
            kept.append(row)
    return Batch(listed=kept, left_out=len(rows) - len(kept))
