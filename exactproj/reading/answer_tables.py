"""A table of students' answers. Its cells are text, such as "2/3 1", so its header is found by its names."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from exactproj.errors import InputError
from exactproj.reading import files
from exactproj.reading.literals import float_fraction
from exactproj.reading.options import FileOptions

HEAD = 50  # lines among which the header is looked for


class TextTable(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its number in the file; none is empty


def read(path: Path, options: FileOptions, is_known: Callable[[str], bool]) -> TextTable | None:
    """The header is the line with the most known names, under any separator and on any sheet. None if there is none."""
    best, table = 0, None
    for grid in _sheets(path) if files.suffix(path) in files.WORKBOOKS else _splittings(path, options.encoding):
        for k, line in enumerate(grid[:HEAD]):
            if (known := sum(map(is_known, line))) > best:
                rows = [(number, row) for number, row in enumerate(grid[k + 1 :], k + 2) if any(row) and row != line]
                best, table = known, TextTable(line, rows)
    return table


def _splittings(path: Path, encoding: str) -> Iterator[list[list[str]]]:
    with files.reading(str(path)), files.opened(path) as stream:
        text = files.text_of(stream, encoding)
    for separator in ",;\t|":
        try:
            lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
            yield [[cell.strip() for cell in line] for line in lines]
        except csv.Error:
            continue  # the quotes do not go with this separator


def _sheets(path: Path) -> Iterator[list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with files.reading(str(path)):
            book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        for name in book.sheet_names:
            yield [
                list(map(_written, row))
                for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            ]
    except CalamineError as error:
        raise InputError(f"cannot read {path} as a spreadsheet: {str(error).splitlines()[0]}") from None


def _written(cell: Any) -> str:
    """A date stays one, so that a fraction which the spreadsheet took for a date is reported."""
    if isinstance(cell, float):
        return str(float_fraction(cell) or repr(cell).removesuffix(".0"))
    return str(cell).strip()
