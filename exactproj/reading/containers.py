"""Arrays, series and frames as plain columns, in which every value means what it meant in its container."""

import datetime
import numbers
import re
from collections.abc import Sequence
from typing import Any

from flint import fmpq

from exactproj import limits
from exactproj.errors import InputError
from exactproj.reading import spellings

IN_UTC = "times that have a zone are converted to UTC"
EPOCH = datetime.datetime(1970, 1, 1)
MICROSECOND = datetime.timedelta(microseconds=1)
DAY = 86_400_000_000  # microseconds
TICKS: dict[str, fmpq | int] = {
    "W": fmpq(1, 7),
    "D": 1,
    "h": 24,
    "m": 1440,
    "s": 86_400,
}  # in a day, for each of NumPy's units
TICKS |= {unit: 86_400 * 1000**k for k, unit in enumerate(("ms", "us", "ns", "ps", "fs", "as"), 1)}


def is_frame(value: Any) -> bool:
    return type(value).__name__ in ("DataFrame", "GeoDataFrame") or hasattr(value, "itertuples")


def is_array(value: Any) -> bool:
    """A series, a tensor, and a masked or sparse array all count as arrays."""
    return hasattr(value, "dtype") and len(getattr(value, "shape", ())) > 0


def frame_columns(frame: Any) -> list[tuple[str, Any]]:
    """Each name, with its plain column."""
    columns = frame.items() if hasattr(frame, "items") else zip(frame.columns, frame.get_columns())
    return [(str(name), plain(column) if is_array(column) else column) for name, column in columns]


def plain(values: Any) -> Any:
    """A NumPy array. A gap is NaN, NaT or None. No integer passes through a float, and no float is widened."""
    import numpy as np

    if type(values) is np.ndarray:
        return values
    if hasattr(values, "toarray"):
        limits.require(values.shape[0] * values.shape[-1], limits.ENTRIES, "the number of entries")
        return values.toarray()
    if isinstance(values, np.ndarray) and np.ma.isMaskedArray(values):
        if not np.ma.is_masked(values) or values.dtype.kind == "f":
            return np.asarray(values.filled(np.nan) if np.ma.is_masked(values) else values.data)
        cells = [None if masked else x for x, masked in zip(values.data.ravel(), values.mask.ravel())]
        return np.array(cells, object).reshape(values.shape)
    if hasattr(values, "has_nulls"):  # polars
        keeps_gaps = values.dtype.is_float() or values.dtype.is_temporal() or not values.has_nulls()
        is_listed = str(values.dtype) in ("Time", "Int128") or not keeps_gaps
        return np.array(values.to_list(), object) if is_listed else values.to_numpy()
    return _from_pandas(values) if hasattr(values, "isna") else np.asarray(values)


def _from_pandas(values: Any) -> Any:
    import numpy as np

    array = getattr(values, "array", values)
    if hasattr(array, "to_timestamp") and str(array.dtype).startswith("period"):
        array = array.to_timestamp()
    if getattr(array.dtype, "tz", None):
        array = array.tz_convert(None)
    kind = getattr(array.dtype, "numpy_dtype", None)  # of a nullable column
    if kind is not None and kind.kind == "f":
        return array.to_numpy(kind, na_value=np.nan)
    if array.isna().any() and array.dtype.kind not in "fcmM":
        return np.array([None if gap else x for x, gap in zip(array, array.isna())], object)
    return np.asarray(array) if kind is None else array.to_numpy(kind)


def listed(array: Any) -> list[Any]:
    """`tolist` would widen a float32, and make a time in nanoseconds into an integer."""
    keeps_its_type = array.dtype.kind in "mM" or array.dtype.name in ("float16", "float32", "complex64")
    return list(array) if keeps_its_type else list(array.tolist())


def is_gap(value: Any) -> bool:
    """Whether this is one of the objects that stand for no value."""
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return (isinstance(value, numbers.Number) or type(value).__name__ == "datetime64") and bool(value != value)


def is_moment(value: Any) -> bool:
    return isinstance(value, datetime.date) or type(value).__name__ in ("datetime64", "Period")


def is_dated(value: Any) -> bool:
    """A date, as an object or as text."""
    return is_moment(value) or isinstance(value, str) and spellings.is_date(value.strip())


def has_zone(values: Any) -> bool:
    """Whether a column of times knows its time zone."""
    first = values[0] if isinstance(values, list | tuple) and values else None
    kind = getattr(values, "dtype", None)
    return bool(getattr(kind, "tz", None) or getattr(kind, "time_zone", None) or getattr(first, "tzinfo", None))


def days(value: Any) -> fmpq | None:
    """A duration in days; a time of day, from midnight; a date, from 1970. None for anything else."""
    value = value.to_timestamp() if type(value).__name__ == "Period" else value
    value = getattr(value, "asm8", value)  # pandas keeps nanoseconds there
    if type(value).__name__ in ("datetime64", "timedelta64"):
        return _numpy_days(value)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(EPOCH, value)
    if isinstance(value, datetime.date):
        moment = value if isinstance(value, datetime.datetime) else datetime.datetime.combine(value, datetime.time())
        value = moment.replace(tzinfo=None) - EPOCH - (moment.utcoffset() or datetime.timedelta())
    return fmpq(value // MICROSECOND, DAY) if isinstance(value, datetime.timedelta) else None


def _numpy_days(value: Any) -> fmpq:
    match = re.search(r"\[([0-9]*)(\w+)\]", str(value.dtype))
    if match and match[2] in TICKS:
        return fmpq(int(value.astype("int64")) * int(match[1] or 1)) / TICKS[match[2]]
    if value.dtype.kind == "m":
        raise InputError(f"{value} is no fixed number of days")
    return fmpq(int(value.astype("datetime64[D]").astype("int64")))


def date_of(day: int) -> datetime.date:
    try:
        return EPOCH.date() + datetime.timedelta(day)
    except OverflowError:
        raise InputError("a date lies outside the years 1 to 9999") from None


def require_same_index(named: Sequence[tuple[str, Any]]) -> None:
    """pandas would pair the rows by label, and an array by position."""
    indexed = [(name, value.index) for name, value in named if hasattr(getattr(value, "index", None), "equals")]
    for name, index in indexed[1:]:
        if len(index) == len(indexed[0][1]) and not index.equals(indexed[0][1]):
            raise InputError(
                f"{indexed[0][0]} and {name} have different indexes, so their rows could be paired by label or by "
                "position: use .reindex for the one, or .to_numpy() for the other"
            )
