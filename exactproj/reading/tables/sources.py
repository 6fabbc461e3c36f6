"""Files, streams and data frames, each opened as a table."""

import codecs
import io
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl

from exactproj.errors import InputError, located
from exactproj.reading import files, spellings
from exactproj.reading.arrays import load_array
from exactproj.reading.options import FileOptions
from exactproj.reading.tables.delimited import CHUNK, Delimited
from exactproj.reading.tables.frames import Typed, from_frame
from exactproj.reading.tables.layout import IsValue
from exactproj.reading.tables.table import DataTable, parsing


def open_table(
    data: Any, options: FileOptions, binary: bool, wanted: Sequence[str] = (), is_value: IsValue = spellings.is_value
) -> DataTable:
    """`data` is a path, an open file, or a frame."""
    if hasattr(data, "read"):
        with parsing(label := str(getattr(data, "name", "the input"))), located(label):
            opener = _Spooled(data, options.encoding)
        return Delimited(label, opener, options, wanted, is_value)
    if not isinstance(data, str | os.PathLike):
        return _typed(from_frame(data, binary), options)
    path = Path(data)
    with parsing(label := str(path)):
        if files.suffix(path) in files.WORKBOOKS:
            from exactproj.reading.tables.workbooks import open_sheet

            return open_sheet(path, options, wanted, is_value, binary)
        if files.suffix(path) in files.PARQUET:
            path.open("rb").close()
            return _typed(Typed(label, pl.scan_parquet(path.resolve(), glob=False)), options)
        if files.suffix(path) == ".npy":
            return _typed(from_frame(load_array(path), binary, label), options)
        return Delimited(label, _opener(path, options.encoding), options, wanted, is_value)


def _typed(table: Typed, options: FileOptions) -> Typed:
    if options.skip:
        raise InputError(f"skip: {table.label} has no lines to skip")
    return table


def _opener(path: Path, encoding: str) -> Callable[[], IO[bytes]]:
    """A plain UTF-8 file is read where it lies."""
    is_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
    if is_utf8 and path.is_file() and path.suffix.lower() not in files.UNPACKERS:
        return partial(files.opened, path.resolve())
    with files.opened(path) as stream, located(str(path)):
        return _Spooled(stream, encoding)


class _Spooled:
    """A copy on disk in UTF-8, so that a pipe can be read again without being held in memory."""

    def __init__(self, stream: IO[Any], encoding: str = "utf-8") -> None:
        import tempfile

        self.copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the result)
        decoder = codecs.getincrementaldecoder(encoding)()
        while block := stream.read(CHUNK):
            if isinstance(block, bytes):
                files.require_text(block, encoding)
                block = decoder.decode(block)
            self.copy.write(block.encode())
        self.copy.write(decoder.decode(b"", final=True).encode())
        self.copy.flush()

    def __call__(self) -> IO[bytes]:
        self.copy.seek(0)
        return open(os.dup(self.copy.fileno()), "rb")

    def __reduce__(self) -> tuple[Any, ...]:
        with self() as stream:
            return _Spooled, (io.BytesIO(stream.read()),)
