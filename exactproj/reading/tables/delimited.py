"""Text with a separator between its cells, read a chunk at a time."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted
from exactproj.reading.tables.layout import COMMENT, MISSING, Layout, find_layout, is_value, split
from exactproj.reading.tables.table import Cells, Table, reading

SAMPLE = 1 << 18  # bytes that the layout is judged from
CHUNK = 1 << 23  # bytes of text in hand at once
LINE = 1 << 26  # bytes in one line
TOTAL = r"(?i)\s*((grand )?totals?|sum|summe|gesamt|mean|average):?\s*"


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
        with reading(label), opener() as stream:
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
        with reading(self.label), self.opener() as opened, _progress(self.label, self.size) as advance:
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
        for match in re.finditer(rb"(?m)^(?=#[^\s#])" + COMMENT.encode() + rb".*", chunk):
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


@contextmanager
def _progress(label: str, size: int) -> Iterator[Callable[[int], Any]]:
    if size < 4 * CHUNK or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=size, desc=Path(label).name, unit="B", unit_scale=True, leave=False, delay=0.5) as bar:
        yield bar.update
