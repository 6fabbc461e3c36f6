"""Files, streams and data frames, each opened as a table."""

import io
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl

from exactproj.errors import InputError, quoted
from exactproj.reading.tables.delimited import CHUNK, Delimited
from exactproj.reading.tables.table import Cells, Table, reading

ROWS = 1 << 17  # of a typed table
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def open_table(data: Any, *, skip: int = 0, wanted: Sequence[str] = (), decimal: str = "") -> Table:
    """`data` is a path, an open file, or a pandas or polars frame."""
    if type(skip) is not int or skip < 0:
        raise InputError(f"skip: expected a number of lines, not {quoted(skip)}")
    if hasattr(data, "read"):
        return Delimited(getattr(data, "name", "the input"), _Spooled(data), skip, wanted, decimal)
    if not isinstance(data, str | os.PathLike):
        return Typed("data", _frame(data))
    path = Path(data)
    with reading(str(path)):
        if path.suffix.lower() in (".parquet", ".pq"):
            path.open("rb").close()
            return Typed(str(path), pl.scan_parquet(path.resolve(), glob=False))
        if path.suffix.lower() in SPREADSHEETS:
            return Delimited(str(path), partial(io.BytesIO, _sheet_as_text(path)), skip, wanted, decimal, "\t")
        if not path.is_file():  # a pipe can be read only once
            with path.open("rb") as pipe:
                return Delimited(str(path), _Spooled(pipe), skip, wanted, decimal)
        return Delimited(str(path), partial(_opened, path.resolve()), skip, wanted, decimal)


class Typed(Table):
    def __init__(self, label: str, frame: pl.LazyFrame) -> None:
        self.label, self.frame, self.names = label, frame, frame.collect_schema().names()

    def batches(self, chosen: Sequence[int]) -> Iterator[Cells]:
        with reading(self.label):
            count = self.frame.select(pl.len()).collect().item()
            columns = self.frame.select(pl.nth(j).alias(str(k)) for k, j in enumerate(chosen))
            for start in range(0, count, ROWS):
                yield Cells(columns.slice(start, ROWS).collect().get_columns(), partial(self._place, start))

    def glimpse(self, j: int) -> pl.Series:
        with reading(self.label):
            return self.frame.select(pl.nth(j)).head(1000).collect().to_series()

    def _place(self, start: int, row: int) -> str:
        return f"{self.label}, row {start + row + 1}"


def _sheet_as_text(path: Path) -> bytes:
    """The first sheet. Its reader's own text for a number keeps nine decimals, so numbers are read again."""
    import fastexcel

    try:
        book = fastexcel.read_excel(path.read_bytes())
        readings = [
            book.load_sheet(0, header_row=None, skip_rows=0, dtypes=kind).to_polars().get_columns()
            for kind in ("string", "float", "boolean")  # only a cell that is no text has a truth value
        ]
    except fastexcel.FastExcelError as error:
        raise InputError(f"cannot read {path} as a spreadsheet: {str(error).splitlines()[0]}") from None
    columns = []
    for text, number, truth in zip(*readings):
        numeric = truth.is_not_null() & text.cast(pl.Float64, strict=False).is_not_null()
        written = number.cast(pl.String).str.replace(r"\.0$", "")
        # With Fortran's exponent it neither passes for thousands nor says what the mark of text cells is.
        written = written.str.replace("e", "d").str.replace(r"(\.[0-9]+)$", "${1}d0")
        columns.append(written.zip_with(numeric, text).str.replace_all(r"\s+", " ").alias(text.name))
    return pl.DataFrame(columns).write_csv(separator="\t", include_header=False).encode() if columns else b""


def _frame(data: Any) -> pl.LazyFrame:
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return data.lazy()
    if not hasattr(data, "items"):
        raise InputError(f"data: expected a path or a data frame, not a {type(data).__name__}")
    columns = []
    for name, values in data.items():  # pandas, or a dictionary of columns
        if type(getattr(values, "dtype", None)).__module__.startswith("numpy") and values.dtype.kind in "iufbM":
            columns.append(pl.Series(str(name), values.__array__().copy()))
        else:
            columns.append(pl.Series(str(name), [None if v is None else str(v) for v in values], pl.String))
    with reading("data"):
        return pl.DataFrame(columns).lazy()


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


class _Spooled:
    """A copy on disk, so that a pipe can be read again without being held in memory."""

    def __init__(self, stream: IO[Any]) -> None:
        import tempfile

        self.copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the result)
        while block := stream.read(CHUNK):
            self.copy.write(block.encode() if isinstance(block, str) else block)
        self.copy.flush()

    def __call__(self) -> IO[bytes]:
        self.copy.seek(0)
        return open(os.dup(self.copy.fileno()), "rb")

    def __reduce__(self) -> tuple[Any, ...]:
        with self() as stream:
            return _Spooled, (io.BytesIO(stream.read()),)
