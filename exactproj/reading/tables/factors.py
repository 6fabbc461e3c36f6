"""Columns that name groups. Each level becomes a column of zeros and ones."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact.decimals import Decimals
from exactproj.reading.literals import plain_number
from exactproj.reading.spellings import is_date, is_missing, is_numeral, is_value, level_of

MEASURED = re.compile(r"[<>~≈]?\s*[-+]?[0-9.,]*[0-9]")  # starts as a number does, such as "12 kg" or "<0.5"


def names_groups(cells: pl.Series, markers: Sequence[str]) -> bool:
    """Whether the column is a factor unasked. Numbers with a few words among them are a slip, and not groups."""
    if cells.dtype in (pl.Categorical, pl.Enum):
        return True
    if cells.dtype != pl.String:
        return False
    present = [cell for cell in map(str.strip, cells.drop_nulls()) if not is_missing(cell) and cell not in markers]
    words = sum(not (is_value(cell) or MEASURED.match(cell)) for cell in present)
    return 2 * words > len(present)


def first_label(cells: pl.Series, markers: Sequence[str]) -> str:
    """Of a column without a single number, such as one of age groups."""
    present = [cell.strip() for cell in cells.drop_nulls()] if cells.dtype == pl.String else []
    present = [cell for cell in present if not is_missing(cell) and cell not in markers]
    return present[0] if present and not any(map(is_numeral, present)) and not any(map(is_date, present)) else ""


def holds_truths(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.dtype == pl.Boolean
    present = {cell.strip().lower() for cell in cells.drop_nulls() if not is_missing(cell.strip())}
    return bool(present) and present <= {"true", "false"}


@dataclass(frozen=True)
class Factor:
    levels: tuple[str, ...]  # the first is the baseline
    meanings: dict[str, str]  # the level of each cell as it is written; a cell that is missing has none

    @staticmethod
    def of(batches: Iterable[pl.Series], mark: str, markers: Sequence[str], *, is_asked: bool) -> Factor:
        """`is_asked` says that the user called it a factor, and so means each spelling as it stands."""
        meanings, order = dict[str, str](), list[str]()
        for cells in batches:
            order = list(map(level_of, cells.dtype.categories)) if isinstance(cells.dtype, pl.Enum) else order
            written = cells.drop_nulls().cast(pl.String).to_list()
            # None is a usual dose or treatment, − is a level beside +, and a declared category is never missing.
            kept = {"none", *(("-", "--") if "+" in map(str.strip, written) else ())}
            for cell in written:
                if (
                    cells.dtype in (pl.Enum, pl.Categorical)
                    or cell.strip().lower() in kept
                    or not is_missing(cell.strip())
                ):
                    meanings[cell] = level_of(cell.replace(",", ".") if mark == "," and is_value(cell) else cell)
            meanings = {cell: level for cell, level in meanings.items() if level not in map(level_of, markers)}
            limits.require(len(set(meanings.values())), limits.LEVELS, "the number of its levels")
        levels = _sorted(set(meanings.values()), order)
        folded: dict[str, str] = {}
        for level in () if is_asked or order else levels:
            if (twin := folded.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)) != level:
                raise InputError(
                    f"{quoted(twin)} and {quoted(level)} could be one level or two: "
                    "spell them alike, or put factor( ) round the column to keep both"
                )
        numbers: dict[object, str] = {}
        for level in () if order else levels:
            if (number := plain_number(level)) is not None and (twin := numbers.setdefault(number, level)) != level:
                raise InputError(
                    f"{quoted(twin)} and {quoted(level)} could be one level or two: spell them alike, or as words"
                )
        return Factor(levels, meanings)

    def indicators(self, cells: pl.Series) -> list[Decimals]:
        places = {level: k for k, level in enumerate(self.levels)}
        known = {cell: places[level] for cell, level in self.meanings.items() if level in places}
        codes = cells.cast(pl.String).replace_strict(known, default=-1, return_dtype=pl.Int16).to_numpy()
        first, *rest = (Decimals((codes == k).view(np.int8)) for k in range(len(self.levels)))
        return [replace(first, missing=codes < 0), *rest]


def _sorted(levels: set[str], order: list[str]) -> tuple[str, ...]:
    if order:
        return tuple(level for level in dict.fromkeys(order) if level in levels)
    numbers = {level: number for level in levels if (number := plain_number(level)) is not None}
    return tuple(sorted(levels, key=numbers.__getitem__) if len(numbers) == len(levels) else sorted(levels))
