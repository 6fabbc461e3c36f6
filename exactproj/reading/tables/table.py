"""What every table offers: batches of cells that know where they came from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from exactproj.errors import InputError
from exactproj.reading import files


@dataclass(frozen=True)
class Excerpt:
    """Some consecutive rows of the chosen columns."""

    columns: list[pl.Series]
    place: Callable[[int], str]  # of a row, for a message


class DataTable(ABC):
    label: str
    names: list[str]
    mark = "."  # the decimal mark, or "" if the table does not show it
    labels: int | None = None  # the column that holds the names of the rows
    index: int | None = None  # a frame's index, where that can be the predictor

    @abstractmethod
    def batches(self, chosen: Sequence[int]) -> Iterator[Excerpt]:
        """The chosen columns. Blank rows and comments are not rows."""

    @abstractmethod
    def glimpse(self, j: int) -> pl.Series:
        """The first cells of a column."""

    def account(self) -> list[str]:
        """How the table was read and what was passed over, as clauses. It is complete after a pass over the rows."""
        return []

    def note(self, clauses: list[str]) -> str:
        """A sentence for the page. It names no folder, since pages are handed to others."""
        return f"In {Path(self.label.partition(', sheet ')[0]).name}, {'; '.join(clauses)}."


@contextmanager
def parsing(label: str) -> Iterator[None]:
    try:
        with files.reading(label):
            yield
    except pl.exceptions.PolarsError as error:
        raise InputError(f"cannot read {label}: {str(error).splitlines()[0]}") from None
