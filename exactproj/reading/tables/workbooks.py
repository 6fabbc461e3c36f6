"""A sheet of a workbook as text with tabs, so that it is read by the rules of any other table."""

import csv
import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading import spellings
from exactproj.reading.literals import float_fraction
from exactproj.reading.options import FileOptions
from exactproj.reading.tables.delimited import Delimited
from exactproj.reading.tables.layout import IsValue, simplified


class Sheet(Delimited):
    def __init__(self, label: str, text: bytes, preface: str, *settings: Any) -> None:
        super().__init__(label, partial(io.BytesIO, text), *settings, separator="\t")  # type: ignore[misc]
        self.preface = preface

    def account(self) -> list[str]:
        return [self.preface, *super().account()]


def open_sheet(path: Path, options: FileOptions, wanted: Sequence[str], is_value: IsValue, binary: bool) -> Sheet:
    """The sheet that was asked for, or else the first visible one that holds the table."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]

        def opened(name: str) -> Sheet:
            others = ", ".join(f"“{other}”" for other in names[:20] if other != name)
            preface = f"the sheet is “{name}”" + (f", and not {others}" if others else "")
            text = _as_text(book.get_sheet_by_name(name, load_merged_cells=False), _errors(path, name), binary)
            return Sheet(f"{path}, sheet {quoted(name)}", text, preface, options, wanted, is_value)

        if options.sheet is not None:
            return opened(_named(options.sheet, names, path))
        return _first_table([s.name for s in sheets if s.visible == SheetVisibleEnum.Visible], opened, wanted, path)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise InputError(f"cannot read {path} as a spreadsheet: {str(error).splitlines()[0]}") from None


def _named(sheet: str | int, names: list[str], path: Path) -> str:
    found = [name for name in names if isinstance(sheet, str) and simplified(name) == simplified(sheet)]
    found = found or [name for k, name in enumerate(names, 1) if str(k) == str(sheet).strip()]
    if not found:
        raise InputError(f"sheet: {path} has no sheet {quoted(sheet)}; it has {', '.join(map(quoted, names))}")
    return found[0]


def _first_table(names: list[str], opened: Callable[[str], Sheet], wanted: Sequence[str], path: Path) -> Sheet:
    """A cover sheet has no numbers, or lacks the wanted columns. One that lists settings could be either."""
    doubtful: Sheet | None = None
    fallback: Sheet | InputError = InputError(f"{path} has no visible sheet")
    for k, name in enumerate(names):
        try:
            sheet = opened(name)
        except InputError as error:
            if not str(error).endswith(("it is empty", "it has no rows of numbers")):
                raise
            fallback = error if k == 0 else fallback
            continue
        fallback = sheet if isinstance(fallback, InputError) else fallback
        asked, block = {simplified(name) for name in wanted if not name.isdigit()}, sheet.head.layout.block
        if not asked <= set(map(simplified, sheet.names)):
            continue
        if not asked and block.is_list_of_settings and len(block.numeric) < 2:
            doubtful = doubtful or sheet
        elif doubtful:
            raise InputError(f"the table could be in {doubtful.label} or in sheet {quoted(name)}: say sheet= (--sheet)")
        else:
            return sheet
    if isinstance(fallback := doubtful or fallback, InputError):
        raise fallback
    return fallback


def _as_text(sheet: Any, errors: dict[tuple[int, int], str], binary: bool) -> bytes:
    """Lines are numbered as the sheet's rows are. Columns count from the first that is used."""
    (top, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (0, 0)
    first_row, first_column = top, left
    for i, j in errors:  # a formula without a value may lie outside the cells that have one
        top, left, bottom, right = min(top, i), min(left, j), max(bottom, i), max(right, j)
    limits.require((bottom + 1) * (right + 1 - left), 4 * limits.ENTRIES, "the number of cells in a sheet")
    rows = [[""] * (right + 1 - left) for _ in range(top, bottom + 1)]
    for i, row in enumerate(sheet.to_python(), first_row - top):
        rows[i][first_column - left : first_column - left + len(row)] = (_written(cell, binary) for cell in row)
    for (i, j), error in errors.items():
        rows[i - top][j - left] = error
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows([[]] * top + rows)
    return text.getvalue().encode(errors="replace")


def _written(cell: Any, binary: bool) -> str:
    """Writes a cell as text that means what the cell means."""
    if isinstance(cell, float):
        if fraction := None if binary or cell.is_integer() else float_fraction(cell):
            return str(fraction)
        # With Fortran's exponent it neither passes for thousands nor says what the mark of text cells is.
        text = repr(cell).removesuffix(".0")
        return text if "." not in text else text.replace("e", "d") if "e" in text else f"{text}d0"
    if isinstance(cell, datetime.timedelta):
        minutes, micro = divmod(abs(cell) // datetime.timedelta(microseconds=1), 60_000_000)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{micro // 10**6:02}.{micro % 10**6:06}"
    return " ".join(str(cell).split())


def _errors(path: Path, name: str) -> dict[tuple[int, int], str]:
    """Cells such as #DIV/0!, and formulas that were never calculated, by row and column from 0.

    The reader gives them as empty, so they are found here.
    """
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return {}
    with zipfile.ZipFile(path) as archive:
        sheets, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}")) for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        keys = next(sheet.attrib for sheet in sheets.iterfind(".//{*}sheet") if sheet.get("name") == name)
        link = next(value for key, value in keys.items() if key.endswith("}id"))
        target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
        content = archive.read(posixpath.normpath(posixpath.join("/xl", target))[1:])
    # A program that writes formulas leaves their values out or 0, and asks for them to be calculated on opening.
    is_stale = any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in sheets.iterfind("{*}calcPr"))
    may_have_some = b't="e"' in content or re.search(rb"(</f>|<f\b[^>]*/>)(?!<v>(0[^<]|[^0<]))", content)
    return dict(_error_cells(content, is_stale)) if may_have_some else {}


def _error_cells(content: bytes, is_stale: bool) -> Iterator[tuple[tuple[int, int], str]]:
    for _, cell in ElementTree.iterparse(io.BytesIO(content)):
        value = cell.findtext("{*}v")
        lacks_value = not value and cell.get("t") != "str" or is_stale and value == "0"
        is_uncalculated = lacks_value and cell.find("{*}f") is not None
        if error := spellings.UNCALCULATED if is_uncalculated else cell.get("t") == "e" and value:
            address = cell.get("r", "")
            if not (letters := address.rstrip("0123456789")):
                raise InputError(f"a cell holds {error}")
            column = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            yield (int(address[len(letters) :]) - 1, column - 1), error
        if cell.tag.endswith("}row"):
            cell.clear()
