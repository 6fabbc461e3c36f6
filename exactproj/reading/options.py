"""What a user can say about a file, where the file itself leaves it open."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from exactproj.errors import InputError, quoted

DATE_ORDERS = ("ymd", "dmy", "mdy")


class FileKeywords(TypedDict, total=False):
    """The keywords of every function that can read a matrix from a file."""

    header: bool | None
    sheet: str | int | None
    encoding: str
    skip: int
    decimal: str


@dataclass(frozen=True)
class FileOptions:
    header: bool | None = None  # whether the first row holds names
    sheet: str | int | None = None  # of a workbook: its name, or its number from 1
    encoding: str = "utf-8"
    skip: int = 0  # lines at the top
    decimal: str = ""
    dates: str = ""
    missing: Sequence[Any] = ()  # further cells that mean "no value"

    def __post_init__(self) -> None:
        for name, is_right, expected in (
            ("header", self.header is None or type(self.header) is bool, "True or False"),
            ("sheet", self.sheet is None or type(self.sheet) in (str, int), "a name, or a number from 1"),
            ("encoding", _is_text_encoding(self.encoding), "the name of one, such as cp1252 or utf-16"),
            ("skip", type(self.skip) is int and self.skip >= 0, "a number of lines"),
            ("decimal", self.decimal in ("", ".", ","), "'.' or ','"),
            ("dates", self.dates in ("", *DATE_ORDERS), ", ".join(DATE_ORDERS)),
        ):
            if not is_right:
                raise InputError(f"{name}: expected {expected}, not {quoted(getattr(self, name))}")

    @property
    def markers(self) -> tuple[str, ...]:
        """The further missing cells, as they would be written."""
        return tuple(str(marker).strip() for marker in self.missing)

    @property
    def given(self) -> list[str]:
        """The names of those that are not at their default."""
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]


def _is_text_encoding(name: Any) -> bool:
    try:
        return isinstance(b"".decode(name), str) and isinstance(codecs.decode(b"", name), str)
    except LookupError, TypeError, ValueError:
        return False
