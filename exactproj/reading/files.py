"""A file as text: unpacked if its name says so, and decoded by one call."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from exactproj.errors import InputError

UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tex", ".m", ".npy", ".mtx", *WORKBOOKS, *PARQUET, *UNPACKERS)


def suffix(path: Path) -> str:
    """The suffix of what the file holds, once it is unpacked."""
    return (path.with_suffix("") if path.suffix.lower() in UNPACKERS else path).suffix.lower()


def opened(path: Path) -> IO[bytes]:
    stream: IO[bytes] = UNPACKERS.get(path.suffix.lower(), open)(path, "rb")
    return stream


def text_of(stream: IO[Any], encoding: str) -> str:
    if isinstance(content := stream.read(), bytes):
        require_text(content, encoding)
        content = content.decode(encoding)
    return str(content).removeprefix("\ufeff")


def require_text(start: bytes, encoding: str) -> None:
    """Only chooses the message for a file that would fail anyway."""
    if b"\0" in start and b"\0" not in "a".encode(encoding):
        if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
            raise InputError("it is not UTF-8 text: for Excel's “Unicode Text”, say encoding='utf-16' (--encoding)")
        raise InputError(
            f"it is a binary file, and only those named {' '.join((*WORKBOOKS, *PARQUET, '.npy', *UNPACKERS))} are read"
        )


@contextmanager
def reading(
    label: str, advice: str = "name its encoding, as in encoding='cp1252' (--encoding cp1252)"
) -> Iterator[None]:
    """Turns the failures of opening, unpacking and decoding into a message."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "the stated encoding").upper()
        raise InputError(f"{label} is not {encoding} text: {advice}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {label}: {getattr(error, 'strerror', None) or error}") from None
