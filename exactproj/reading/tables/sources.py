"""Files and data frames, as batches of cells that know where they came from."""

import io
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted
from exactproj.reading.tables.layout import COMMENT, MISSING, Layout, find_layout, is_value, split

SAMPLE = 1 << 18  # bytes that the layout is judged from
CHUNK = 1 << 23  # bytes of text in hand at once
ROWS = 1 << 17  # of a typed table
LINE = 1 << 26  # bytes in one line
TOTAL = r"(?i)\s*((grand )?totals?|sum|summe|gesamt|mean|average):?\s*"
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


@dataclass(frozen=True)
class Cells:
    columns: list[pl.Series]
    place: Callable[[int], str]  # of a row, for a message


class Table(ABC):
    label: str
    names: list[str]
    mark = "."

    @abstractmethod
    def batches(self, chosen: Sequence[int]) -> Iterator[Cells]:
        """The chosen columns. Blank rows and comments are not rows."""

    @abstractmethod
    def glimpse(self, j: int) -> pl.Series:
        """The first cells of a column."""


def open_table(data: Any, *, skip: int = 0, wanted: Sequence[str] = (), decimal: str = "") -> Table:
    """`data` is a path, an open file, or a pandas or polars frame."""
    if type(skip) is not int or skip < 0:
        raise InputError(f"skip: expected a number of lines, not {quoted(skip)}")
    if hasattr(data, "read"):
        return Delimited(getattr(data, "name", "the input"), _spooled(data), skip, wanted, decimal)
    if not isinstance(data, str | os.PathLike):
        return Typed("data", _frame(data))
    path = Path(data)
    with _reading(str(path)):
        if path.suffix.lower() in (".parquet", ".pq"):
            path.open("rb").close()
            return Typed(str(path), pl.scan_parquet(path.resolve(), glob=False))
        if path.suffix.lower() in SPREADSHEETS:
            return Delimited(str(path), partial(io.BytesIO, _sheet_as_text(path)), skip, wanted, decimal, "\t")
        if not path.is_file():  # a pipe can be read only once
            with path.open("rb") as pipe:
                return Delimited(str(path), _spooled(pipe), skip, wanted, decimal)
        return Delimited(str(path), partial(_opened, path.resolve()), skip, wanted, decimal)


class Typed(Table):
    def __init__(self, label: str, frame: pl.LazyFrame) -> None:
        self.label, self.frame, self.names = label, frame, frame.collect_schema().names()

    def batches(self, chosen: Sequence[int]) -> Iterator[Cells]:
        with _reading(self.label):
            count = self.frame.select(pl.len()).collect().item()
            columns = self.frame.select(pl.nth(j).alias(str(k)) for k, j in enumerate(chosen))
            for start in range(0, count, ROWS):
                yield Cells(columns.slice(start, ROWS).collect().get_columns(), partial(self._place, start))

    def glimpse(self, j: int) -> pl.Series:
        with _reading(self.label):
            return self.frame.select(pl.nth(j)).head(1000).collect().to_series()

    def _place(self, start: int, row: int) -> str:
        return f"{self.label}, row {start + row + 1}"


class Delimited(Table):
    def __init__(
        self,
        label: str,
        opener: Callable[[], IO[bytes]],
        skip: int,
        wanted: Sequence[str],
        decimal: str,
        separator: str = "",
    ) -> None:
        self.label, self.opener = label, opener
        with _reading(label), opener() as stream:
            head = b"".join(stream.readline(LINE) for _ in range(skip)) if skip < 10**6 else b""
            head += stream.read(SAMPLE) + stream.readline(LINE) + stream.readline(LINE)
            self.size = stream.seek(0, os.SEEK_END)
            self.old_mac = b"\n" not in head.rstrip(b"\n")  # lines that end in a carriage return alone
            lines = self._one_newline(head).decode("utf-8-sig").split("\n")
        with located(label):
            if "\0" in lines[0]:
                raise InputError("it is not UTF-8 text: save it as CSV UTF-8")
            single = decimal == "," and not separator and not any(re.search(r'[0-9"][ ;\t|]+[-0-9"]', x) for x in lines)
            self.layout: Layout = find_layout(lines, skip, wanted, "\t" if single else separator)
        self.names, self.mark = self.layout.names, self.layout.mark

    def batches(self, chosen: Sequence[int]) -> Iterator[Cells]:
        line = self.layout.first + 1
        with _reading(self.label), self.opener() as opened, _progress(self.label, self.size) as advance:
            stream = io.BytesIO(self._one_newline(opened.read())) if self.old_mac else opened
            if stream.read(3) != b"\xef\xbb\xbf":
                stream.seek(0)
            for _ in range(self.layout.first):
                stream.readline()
            while chunk := _whole_rows(stream):
                cells, lines = self._parsed(chunk, line, chosen)
                yield cells
                line += lines
                advance(len(chunk))

    def glimpse(self, j: int) -> pl.Series:
        return pl.Series([row[j] for row in self.layout.sample if j < len(row)], dtype=pl.String)

    def _one_newline(self, text: bytes) -> bytes:
        return text.replace(b"\r", b"\n") if self.old_mac else text

    def _parsed(self, chunk: bytes, line: int, chosen: Sequence[int]) -> tuple[Cells, int]:
        separator, width = self.layout.separator, len(self.names)
        if self.layout.comments and (b"#" in chunk or b"`" in chunk):
            self._require_no_labels_like_comments(chunk, line)
            chunk = re.sub(rb"(?m)^" + COMMENT.encode() + rb".*$", b"", chunk)
        if separator == " ":
            chunk = _single_spaced(chunk)
        if b'"' in chunk and separator != " ":  # a space after the separator would hide the quotes
            chunk = chunk.replace(separator.encode() + b' "', separator.encode() + b'"')
        frame = self._frame(chunk, line, width)
        if (
            frame[:, 0].has_nulls()
            or frame[:, width - 1].has_nulls()
            or width == 1
            and (b" " in chunk or b'"' in chunk)
        ):
            blank = frame.select(pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")).to_series()
            if separator == " " and (frame[:, width - 1].is_null() & ~blank).any():
                raise self._ragged(chunk, line, too_short=True)
            rows = (~blank).arg_true()
            frame = frame.filter(~blank)
        else:
            rows = None
        quoted_breaks = b'"' in chunk
        place = partial(self._place, chunk if quoted_breaks else b"", line, rows)
        if 0 not in chosen:
            _require_no_total(frame[:, 0], place)
        count = chunk.count(b"\n") if quoted_breaks or rows is not None else frame.height
        return Cells([frame[:, j] for j in chosen], place), count

    def _require_no_labels_like_comments(self, chunk: bytes, first: int) -> None:
        """Where the first column holds labels, #12 may be one."""
        if any(is_value(row[0]) for row in self.layout.sample):
            return
        for match in re.finditer(rb"(?m)^#[^\s#].*", chunk):
            cells = split(match[0].decode(), self.layout.separator)
            if len(cells) == len(self.names) and any(map(is_value, cells)):
                line = first + chunk.count(b"\n", 0, match.start())
                raise InputError(
                    f"{self.label}, line {line}: {quoted(cells[0])} could be a label or start a comment: "
                    "put a label in quotation marks, or a space after the # of a comment"
                )

    def _frame(self, chunk: bytes, line: int, width: int) -> pl.DataFrame:
        """Every cell as text. Spare columns catch a row that is wider than the header."""
        separator = self.layout.separator
        spare = max(chunk[: chunk.find(b"\n")].count(separator.encode()) + 1 - width, 0)
        for extra in (spare, 64 + spare):
            header = separator.join(map(str, range(width + extra))).encode() + b"\n"
            try:
                frame = pl.read_csv(header + chunk, separator=separator, infer_schema=False, raise_if_empty=False)
            except pl.exceptions.PolarsError:
                continue
            if not any((column.str.strip_chars() != "").any() for column in frame.get_columns()[width:]):
                return frame[:, :width]
        chunk.decode()
        raise self._ragged(chunk, line, too_short=False)

    def _ragged(self, chunk: bytes, first: int, too_short: bool) -> InputError:
        width = len(self.names)
        for line, text in _records(chunk, first):
            cells, place = split(text, self.layout.separator), f"{self.label}, line {line}"
            if text.count('"') % 2:
                return InputError(f"{place}: a quotation mark is not closed in {quoted(text)}")
            if len(cells) > width:
                return InputError(
                    f"{place}, column {width + 1}: the row has {len(cells)} cells but the table has "
                    f"{counted(width, 'column')}; the first extra is {quoted(next(filter(None, cells[width:])))}"
                )
            if too_short and 0 < len(cells) < width:
                return InputError(
                    f"{place}: the row {quoted(text)} has {counted(len(cells), 'cell')} of {width}, and "
                    f"spaces do not show which is missing: write {MISSING[1].upper()} there"
                )
        return InputError(f"{self.label}, from line {first}: a quotation mark stands inside a cell")

    def _place(self, chunk: bytes, first: int, rows: pl.Series | None, row: int) -> str:
        record = row if rows is None else rows[row]
        line = [number for number, _ in _records(chunk, first)][record] if chunk else first + record
        return f"{self.label}, line {line}"


def _require_no_total(labels: pl.Series, place: Callable[[int], str]) -> None:
    for row in range(max(len(labels) - 3, 1), len(labels)):
        if re.fullmatch(TOTAL, labels[row] or "") and (labels == labels[row]).sum() == 1:
            raise InputError(f"{place(row)}: the row {quoted(labels[row])} looks like a total: delete it")


def _records(chunk: bytes, first: int) -> Iterator[tuple[int, str]]:
    """Each row with its line number. A quoted cell may run over several lines."""
    pending, start, open_quote = [], first, False
    for number, text in enumerate(chunk.decode(errors="replace").split("\n"), first):
        start = start if open_quote else number
        pending.append(text)
        open_quote ^= text.count('"') % 2 == 1
        if not open_quote:
            yield start, " ".join(pending)
            pending = []
    if pending:
        yield start, pending[0]


def _whole_rows(stream: IO[bytes]) -> bytes:
    start = stream.tell()
    stream.seek(start + CHUNK)  # to find the end first, and so read the chunk without a copy
    rest = len(stream.readline(LINE))
    limits.require(rest + 1, LINE, "a line, in bytes,")
    stream.seek(start)
    parts = [stream.read(CHUNK + rest)]
    quotes = parts[0].count(b'"') if b'"' in parts[0] else 0
    while quotes % 2 and len(parts) < 1000 and (more := stream.readline(LINE)):
        parts.append(more)
        quotes += more.count(b'"')
    return b"".join(parts)


def _single_spaced(chunk: bytes) -> bytes:
    chunk = chunk.translate(bytes.maketrans(b"\t\r", b"  "))
    while b"  " in chunk:
        chunk = chunk.replace(b"  ", b" ")
    return chunk.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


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
    with _reading("data"):
        return pl.DataFrame(columns).lazy()


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _spooled(stream: IO[Any]) -> Callable[[], IO[bytes]]:
    """A copy on disk, so that a pipe can be read again without being held in memory."""
    import tempfile

    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the result)
    while block := stream.read(CHUNK):
        copy.write(block.encode() if isinstance(block, str) else block)
    copy.flush()

    def reopened() -> IO[bytes]:
        copy.seek(0)
        return open(os.dup(copy.fileno()), "rb")

    return reopened


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(f"{label} is not UTF-8 text: save it as CSV UTF-8") from None
    except pl.exceptions.PolarsError as error:
        raise InputError(f"cannot read {label}: {str(error).splitlines()[0]}") from None


@contextmanager
def _progress(label: str, size: int) -> Iterator[Callable[[int], Any]]:
    if size < 4 * CHUNK or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=size, desc=Path(label).name, unit="B", unit_scale=True, leave=False, delay=0.5) as bar:
        yield bar.update
