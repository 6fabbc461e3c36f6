"""What every table offers: batches of cells that know where they came from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from exactproj.errors import InputError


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


@contextmanager
def reading(label: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(f"{label} is not UTF-8 text: save it as CSV UTF-8") from None
    except pl.exceptions.PolarsError as error:
        raise InputError(f"cannot read {label}: {str(error).splitlines()[0]}") from None
