"""The points at which a fit predicts."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

from exactproj.errors import InputError, quoted
from exactproj.reading import containers
from exactproj.reading.datasets import Dataset, Source, days_since
from exactproj.reading.literals import plain_number
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.reading.spellings import level_of


class CommandWords(list[str]):
    """Points as a command has them: --at 1 2 is two values, and --at "1 2" "3 4" is two points of two predictors."""


def read_points(reader: Reader, data: Dataset, variables: list[str], x: MatrixLike) -> tuple[list[list[Any]], bool]:
    """One row of unread values for each point, and whether a single point was given rather than a list."""
    sources = data.sources or [Source(name) for name in variables]
    if isinstance(x, CommandWords) and not any("=" in word for word in x):  # which names the columns of a point
        split = [_values_in(reader, data, sources, word) for word in x]
        x = [values[0] for values in split] if max(map(len, split)) == 1 else split[0] if len(split) == 1 else split
    rows, single = _by_name(data, variables, x) or _by_position(reader, data, sources, x)
    if any(len(row) != len(sources) for row in rows):
        names = [source.name for source in sources] if any(source.levels for source in sources) else variables
        raise InputError(f"each point needs {len(sources)} values, for {', '.join(names)}")
    rows = [[value for source, cell in zip(sources, row) for value in _expanded(source, cell)] for row in rows]
    return [
        [_in_days(data.origins[j], v) if j in data.origins else v for j, v in enumerate(row)] for row in rows
    ], single


def _values_in(reader: Reader, data: Dataset, sources: list[Source], word: str) -> list[str]:
    """A level or a moment may have spaces of its own, and a level may have a comma."""
    if not data.origins and not any(source.levels for source in sources):
        return [cell for row in reader.cells(word).rows for cell in row]
    if len(sources) == 1 and level_of(word) in sources[0].levels:
        return [word]
    inside = word.strip(" ()") if len(sources) > 1 else word
    return [part.strip() for part in inside.split("," if "," in word or len(sources) == 1 else None)]


def _expanded(source: Source, cell: Any) -> list[Any]:
    if not source.levels:
        return [cell]
    level = level_of(cell)
    found = [level] if level in source.levels else [known for known in source.levels if _is_like(known, level)]
    if len(found) != 1:
        raise InputError(
            f"{source.name} has no level {quoted(level)}; it has {', '.join(map(quoted, source.levels[:20]))}"
        )
    return [int(known == found[0]) for known in source.levels]


def _is_like(known: str, level: str) -> bool:
    return (
        known.casefold() == level.casefold()
        or plain_number(level) is not None
        and plain_number(level) == plain_number(known)
    )


def _assignments(text: str) -> dict[str, str] | None:
    """A point as the command takes it: "species = Adelie, length = 190"."""
    pairs = [part.partition("=") for part in re.split(r"[,;](?=[^,;=]*=)", text)]
    return {name.strip(): value.strip() for name, _, value in pairs} if "=" in text else None


def _by_name(data: Dataset, variables: list[str], x: Any) -> tuple[list[Any], bool] | None:
    """For a frame, a dictionary, or one row of a frame."""
    listed = [_assignments(v) if isinstance(v, str) else v for v in (x if isinstance(x, list) else [x])]
    if listed and not isinstance(x, dict) and all(isinstance(point, dict) for point in listed):
        return [row for point in listed for row in (_by_name(data, variables, point) or [[]])[0]], isinstance(x, str)
    is_row = data.predictors > 1 and hasattr(getattr(x, "index", None), "equals") and containers.is_array(x)
    if not (containers.is_frame(x) or isinstance(x, dict) or is_row and x.index.dtype.kind == "O"):
        return None
    columns, names = (
        dict(containers.frame_columns(x)),
        [source.name for source in data.sources] or data.names[:-1] or data.labels,
    )
    if hasattr(x, "itertuples"):  # pandas, whose index may have been the predictor
        columns.setdefault(str(x.index.name or "index"), containers.plain(x.index))
    known = next(
        (keys for keys in (names, variables) if keys and all(_column(columns, key) is not None for key in keys)), None
    )
    if known is None and containers.is_frame(x) and not any(names):
        return None  # the fit has no names to go by
    if known is None:
        raise InputError(f"it needs the columns {', '.join(map(quoted, names or variables))}")
    values = [_column(columns, key) for key in known]
    lists = [list(v) if hasattr(v, "__len__") and not isinstance(v, str) else [v] for v in values]
    if len(set(map(len, lists))) > 1:
        raise InputError("its columns have different lengths")
    return list(zip(*lists)), is_row


def _column(columns: dict[str, Any], name: str) -> Any:
    """Finds a column by its very name, or else by the only one that differs in case."""
    loose = [column for key, column in columns.items() if key.casefold() == name.casefold()]
    return columns.get(name, loose[0] if len(loose) == 1 else None)


def _by_position(reader: Reader, data: Dataset, sources: list[Source], x: Any) -> tuple[list[Any], bool]:
    if any(source.levels for source in sources):  # a level is not read as a matrix is
        items = [x] if isinstance(x, str) or not hasattr(x, "__iter__") else list(x)
        if all(isinstance(item, list | tuple) for item in items):
            return items, False
        return ([[item] for item in items], items == [x]) if len(sources) == 1 else ([items], True)
    if data.origins and isinstance(x, str) or containers.days(x) is not None:
        return [[x]], True
    found = reader.cells(x)
    is_one_value = not hasattr(x, "__len__") or isinstance(x, str) and len(found.rows[0]) == 1
    if found.flat and data.predictors == 1:
        return [[value] for value in found.rows[0]], is_one_value
    return list(found.rows), found.flat


def _in_days(origin: datetime.date, value: Any) -> Any:
    """A date as days since the origin. A number already is so many days."""
    if isinstance(value, str) and (value.count("-") >= 2 or value.count("/") >= 2):
        try:
            value = datetime.datetime.fromisoformat(value)
        except ValueError:
            raise InputError(f"write the date {value!r} as year-month-day") from None
    if str(value).isdigit() and len(str(value)) == 8:
        raise InputError(f"{value} could be a date or a number of days: write a date as year-month-day")
    return days_since(origin, value) if containers.is_moment(value) and not containers.is_gap(value) else value


def described(data: Dataset, variables: list[str], point: Sequence[Any]) -> str:
    """A point in the words of its data, with levels and dates."""
    words, k = [], 0
    for source in data.sources or map(Source, variables):
        if source.levels:
            words.append(next(level for level, value in zip(source.levels, point[k:]) if value))
        elif k in data.origins and point[k].is_Integer and abs(point[k]) < 500_000:
            words.append(str(data.origins[k] + datetime.timedelta(int(point[k]))))
        else:
            is_decimal = point[k].is_Rational and 10**12 % point[k].q == 0 and abs(point[k].p) < 10**15
            words.append(f"{source.name} = {f'{float(point[k]):.15g}' if is_decimal else point[k]}")
        k += len(source.levels) or 1
    return ", ".join(words)
