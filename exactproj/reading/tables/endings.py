"""Where a table ends: at a footer, or at another table."""

import re
from collections.abc import Callable
from itertools import pairwise

import polars as pl

from exactproj.errors import InputError, quoted
from exactproj.reading.spellings import is_numeral
from exactproj.reading.tables.layout import TableLayout, simplified
from exactproj.reading.tables.records import Record

TOTAL = r"(?i)\s*((grand |sub-?)?totals?( \(.*\))?|all|sum|summe|gesamt|mean|average):?\s*"
SUBTOTAL = r"(?i)^\s*sub-?total:?\s*$"
LAST_LINE = r"\([0-9]+ rows?\)|_{3,}[,;]*|\x1a"  # as a database, a statistical office and DOS end a table
AHEAD = 200  # records after a blank line that are looked at


def goes_on(layout: TableLayout, rest: list[Record]) -> bool:
    """Whether the next record is plainly a row. This spares a double-spaced file the longer look."""
    return bool(rest) and _is_row(layout, rest[0])


def what_follows(layout: TableLayout, rest: list[Record]) -> str:
    """What the records after a blank line are: "" if the table goes on, and else words for them."""
    telling = [row for row in rest if layout.block.in_numeric_columns(row.cells)]
    if telling and _is_row(layout, telling[0]) or not rest or not telling and _are_missing_rows(layout, rest):
        return ""
    first_row = next((row.line for row in telling if _is_row(layout, row)), None)
    for header, below in pairwise(rest):
        if (first_row is None or header.line < first_row) and _is_header(layout, header, below):
            if layout.header and _simplified(header) == _simplified(layout.header):
                raise InputError(
                    f"line {header.line} repeats the header, so this could be one table or two: "
                    "delete that line to join them, or the table that is not wanted"
                )
            return "another table"
    if first_row is None and len(rest) < AHEAD:
        return "a footer"
    raise InputError(
        f"line {rest[0].line}, {quoted(rest[0].text)}, could end the table or only interrupt it: "
        "delete it or start it with # to go on, or delete what follows it"
    )


def is_remark(layout: TableLayout, record: Record) -> bool:
    """A sentence, as under the last row. One word could be a slip in a row."""
    has_values = any(map(layout.block.is_value, layout.block.in_numeric_columns(record.cells)))
    is_sentence = re.match(r"[^\w,;|\t]*[^\W\d]+(:| +\w+ +\w)", record.text) and not _are_missing_rows(layout, [record])
    return bool(is_sentence or re.fullmatch(LAST_LINE, record.text.strip())) and not has_values


def require_no_total(labels: pl.Series, place: Callable[[int], str]) -> None:
    """A total is among the first or last rows, and its label is used once. A subtotal may be anywhere."""
    ends = [row for row in (0, *range(max(len(labels) - 3, 1), len(labels))) if len(labels) > 1]
    rows = [row for row in ends if re.fullmatch(TOTAL, labels[row] or "") and (labels == labels[row]).sum() == 1]
    if not rows and not any(is_numeral(label) for label in labels.head(1).drop_nulls()):
        rows = labels.str.contains(SUBTOTAL).arg_true().to_list()
    if rows:
        raise InputError(f"{place(rows[0])}: the row {quoted(labels[rows[0]])} looks like a total: delete it")


def _is_row(layout: TableLayout, record: Record) -> bool:
    """A slip such as 1O for 10 still counts here, so that it is reported later."""
    cells = layout.block.in_numeric_columns(record.cells)
    has_words = any(re.search(r"[^\W\d]{3}", cell) and not layout.block.is_value(cell) for cell in cells)
    return any(map(layout.block.is_value, cells)) and not has_words and not re.fullmatch(TOTAL, record.cells[0])


def _are_missing_rows(layout: TableLayout, rows: list[Record]) -> bool:
    """Such as `NA, NA`, or a label with only empty cells after it."""
    return all(
        not layout.block.in_numeric_columns(row.cells)
        and (0 in layout.block.numeric or len(row.cells) > 1 or row.text.rstrip("\r")[-1] in ",;|\t")
        for row in rows
    )


def _is_header(layout: TableLayout, record: Record, below: Record) -> bool:
    is_value = layout.block.is_value
    has_names = len(record.cells) >= max(len(below.cells), min(layout.block.width, 2))
    return has_names and not any(map(is_value, record.cells)) and any(map(is_value, below.cells))


def _simplified(record: Record) -> list[str]:
    return list(map(simplified, record.cells))
