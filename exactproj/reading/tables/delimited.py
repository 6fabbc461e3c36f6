"""Text with a separator between its cells, read a chunk at a time."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any

import polars as pl

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted, shortened
from exactproj.reading import files, printouts, spellings
from exactproj.reading.options import FileOptions
from exactproj.reading.tables import endings
from exactproj.reading.tables.head import Head, read_head
from exactproj.reading.tables.layout import IsValue
from exactproj.reading.tables.records import COMMENT, Record, records
from exactproj.reading.tables.table import DataTable, Excerpt, parsing

SAMPLE = 1 << 18  # bytes that the layout is judged from
CHUNK = 1 << 23  # bytes of text in hand at once
TAIL = 1 << 14  # bytes at the end of a file that stay in one chunk, so that a footer is whole
LINE = 1 << 26  # bytes in one line
BLANK = rb"[ \t\r,;|]*"  # a line with no cell in it
_AFTER_BLANK_LINES = re.compile(rb"(?m)^(?:" + BLANK + rb"\n)+")
_COMMENT_LINE = re.compile(rb"(?m)^" + COMMENT.encode() + rb".*$")


@dataclass
class Passed:
    """What one pass over the rows has left out."""

    blanks: int = 0
    comments: int = 0
    ending: tuple[str, Record] | None = None  # what follows the table, and its first record


class Delimited(DataTable):
    """`opener` gives the text as UTF-8, from its start, each time that it is called."""

    def __init__(
        self,
        label: str,
        opener: Callable[[], IO[bytes]],
        options: FileOptions,
        wanted: Sequence[str] = (),
        is_value: IsValue = spellings.is_value,
        separator: str = "",
    ) -> None:
        self.label, self.opener, self.passed = label, opener, Passed()
        with parsing(label), opener() as stream:
            start = b"".join(islice(iter(partial(stream.readline, LINE), b""), min(options.skip, sys.maxsize)))
            start += stream.read(SAMPLE) + stream.readline(LINE) + stream.readline(LINE)
            self.size = stream.seek(0, os.SEEK_END)
            self.old_mac = b"\n" not in start.rstrip(b"\n")  # lines that end in a carriage return alone
            with located(label):
                files.require_text(start, "utf-8")
            lines = self._one_newline(start).decode("utf-8-sig").split("\n")
        with located(label):
            printouts.require_whole("\n".join(lines[-5:]))
            self.head: Head = read_head(lines, options, wanted, is_value, separator)
        self.names, self.mark, self.labels = self.head.names, self.head.mark, 0 if self.head.layout.has_labels else None

    def batches(self, chosen: Sequence[int]) -> Iterator[Excerpt]:
        line, passed = self.head.layout.start, Passed()
        with parsing(self.label), self.opener() as opened, _progress(self.label, self.size) as advance:
            stream = io.BytesIO(self._one_newline(opened.read())) if self.old_mac else opened
            if stream.read(3) != b"\xef\xbb\xbf":
                stream.seek(0)
            for _ in range(line - 1):
                stream.readline()
            while not passed.ending and (chunk := _whole_rows(stream)):
                cells, lines = self._parsed(chunk, line, chosen, _peek(stream), passed)
                yield cells
                line += lines
                advance(len(chunk))
        self.passed = passed

    def glimpse(self, j: int) -> pl.Series:
        return pl.Series([row[j] for row in self.head.sample if j < len(row)], dtype=pl.String)

    def account(self) -> list[str]:
        counts = (self.passed.blanks, "blank line"), (self.passed.comments, "comment")
        among = " and ".join(counted(count, noun) for count, noun in counts if count)
        clauses = [*self.head.account, *([f"passed over among the rows: {among}"] if among else [])]
        if self.passed.ending:
            what, record = self.passed.ending
            clauses.append(
                f"the rest, from line {record.line} (“{shortened(record.text)}”), is {what} and was not read"
            )
        return clauses

    def _one_newline(self, text: bytes) -> bytes:
        return text.replace(b"\r", b"\n") if self.old_mac else text

    def _parsed(
        self, chunk: bytes, line: int, chosen: Sequence[int], ahead: bytes, passed: Passed
    ) -> tuple[Excerpt, int]:
        """The chosen cells, and the number of lines. Only a chunk that is not plainly regular is searched."""
        separator, comments = self.head.separator, 0
        frame = None if self.head.has_comments and (b"#" in chunk or b"`" in chunk) else self._frame(chunk)
        if frame is None or _blank_rows(frame).any() or not ahead and self._remarks(chunk, line):
            chunk, comments = self._without_comments(self._up_to_the_end(chunk, line, ahead, passed), line)
            frame = self._frame(chunk)
        if frame is None:
            chunk.decode()
            raise self._ragged(chunk, line, too_short=False)
        blank = _blank_rows(frame)
        if separator == " " and (frame[:, -1].is_null() & ~blank).any():
            raise self._ragged(chunk, line, too_short=True)
        rows, has_quotes = (~blank).arg_true() if blank.any() else None, b'"' in chunk
        place = partial(self._place, chunk if has_quotes else b"", line, rows)
        count = chunk.count(b"\n") if has_quotes or rows is not None else frame.height
        if rows is not None:
            frame, last = frame.filter(~blank), len(blank) if ahead else rows[-1] if len(rows) else 0
            passed.blanks += max(int(blank[:last].sum()) - comments, 0)
        passed.comments += comments
        if 0 not in chosen:
            endings.require_no_total(frame[:, 0], place)
        return Excerpt([frame[:, j] for j in chosen], place), count

    def _up_to_the_end(self, chunk: bytes, line: int, ahead: bytes, passed: Passed) -> bytes:
        """The chunk without whatever follows the table."""
        layout, text = self.head.layout, chunk + ahead
        for gap, number in _outside_quotes(_AFTER_BLANK_LINES, chunk, line):
            number += gap[0].count(b"\n")
            if not endings.goes_on(layout, self._records(text[gap.end() : text.find(b"\n", gap.end())], number)):
                rest = self._records(text[gap.end() : gap.end() + SAMPLE], number)
                with located(self.label):
                    if what := endings.what_follows(layout, rest):
                        passed.ending = what, rest[0]
                        return chunk[: gap.start()]
        if not ahead and (remarks := self._remarks(chunk, line)):
            passed.ending = "a footer", remarks[0]
            return b"\n".join(chunk.split(b"\n")[: remarks[0].line - line])
        return chunk

    def _remarks(self, chunk: bytes, line: int) -> list[Record]:
        """Sentences at the very end of the file."""
        tail = b"\n".join(chunk[-TAIL:].split(b"\n")[-20:])
        if tail.count(b'"') % 2:  # it starts inside a cell
            return []
        last = takewhile(partial(endings.is_remark, self.head.layout), reversed(self._records(tail, 0)))
        remarks = list(last)[::-1]
        first = line + chunk.count(b"\n", 0, len(chunk) - len(tail)) if remarks else 0
        return [record._replace(line=first + record.line) for record in remarks]

    def _records(self, text: bytes, line: int) -> list[Record]:
        found = records(text.decode(errors="replace").split("\n"), self.head.separator, line)
        return list(
            islice((r for r in found if r.cells and not (self.head.has_comments and r.is_comment)), endings.AHEAD)
        )

    def _without_comments(self, chunk: bytes, line: int) -> tuple[bytes, int]:
        """Each becomes a blank line, so that the others keep their numbers."""
        kept, start = [], 0
        for match, number in _outside_quotes(_COMMENT_LINE, chunk, line) if self.head.has_comments else ():
            with located(f"{self.label}, line {number}"):
                if not self.head.is_labelled_row(match[0].decode()):
                    kept.append(chunk[start : match.start()])
                    start = match.end()
        return b"".join([*kept, chunk[start:]]), len(kept)

    def _frame(self, chunk: bytes) -> pl.DataFrame | None:
        """Every cell as text. None if a row is wider than the header, which spare columns catch."""
        separator, width = self.head.separator, len(self.names)
        if separator == " ":
            chunk = _single_spaced(chunk)
        elif b'"' in chunk:  # a space after the separator would hide the quotes
            chunk = chunk.replace(separator.encode() + b' "', separator.encode() + b'"')
        spare = max(chunk[: chunk.find(b"\n")].count(separator.encode()) + 1 - width, 0)
        for extra in (spare, 64 + spare):
            header = separator.join(map(str, range(width + extra))).encode() + b"\n"
            try:
                frame = pl.read_csv(header + chunk, separator=separator, infer_schema=False, raise_if_empty=False)
            except pl.exceptions.PolarsError:
                continue
            is_too_wide = any((column.str.strip_chars() != "").any() for column in frame.get_columns()[width:])
            return None if is_too_wide else frame[:, :width]
        return None

    def _ragged(self, chunk: bytes, first: int, too_short: bool) -> InputError:
        width = len(self.names)
        for line, text, cells in records(chunk.decode().split("\n"), self.head.separator, first):
            place = f"{self.label}, line {line}"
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
                    "spaces do not show which is missing: write NA there"
                )
        return InputError(f"{self.label}, from line {first}: a quotation mark stands inside a cell")

    def _place(self, chunk: bytes, first: int, rows: pl.Series | None, row: int) -> str:
        number = row if rows is None else rows[row]
        found = records(chunk.decode(errors="replace").split("\n"), self.head.separator, first)
        record = next(islice(found, number, None), None) if chunk else None
        return f"{self.label}, line {record.line if record else first + number}"


def _blank_rows(frame: pl.DataFrame) -> pl.Series:
    if frame.width > 1 and not (frame[:, 0].has_nulls() or frame[:, -1].has_nulls()):
        return pl.repeat(False, frame.height, eager=True)
    return frame.select(pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")).to_series()


def _outside_quotes(pattern: re.Pattern[bytes], chunk: bytes, line: int) -> Iterator[tuple[re.Match[bytes], int]]:
    """Each match that is not inside a cell, with the number of its line."""
    quotes, seen = 0, 0
    for match in pattern.finditer(chunk):
        line += chunk.count(b"\n", seen, match.start())
        quotes, seen = quotes + chunk.count(b'"', seen, match.start()), match.start()
        if quotes % 2 == 0:
            quotes -= match[0].count(b'"')  # those in a comment open no cell
            yield match, line


def _peek(stream: IO[bytes]) -> bytes:
    place = stream.tell()
    ahead = stream.read(SAMPLE)
    stream.seek(place)
    return ahead


def _whole_rows(stream: IO[bytes]) -> bytes:
    start = stream.tell()
    stream.seek(start + CHUNK)  # to find the end first, and so read the chunk without a copy
    rest = len(stream.readline(LINE))
    limits.require(rest + 1, LINE, "a line, in bytes,")
    rest += len(tail) if len(tail := stream.read(TAIL)) < TAIL else 0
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
