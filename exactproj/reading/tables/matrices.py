"""A matrix in a file: a table, or text in any of the pasted forms."""

import io
import os
import re
from pathlib import Path

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading import pasted
from exactproj.reading.tables.layout import COMMENT

BINARY = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".parquet", ".pq")
_WORD = re.compile(r"[A-Za-z ]{3,}|\([0-9.]+\)|[-0-9.]+ *[A-Za-z]{2,}|.*[0-9][Ool][0-9.]*|[0-9]+[-/.][0-9]+[-/.][0-9]+")
_ENTRY = re.compile(r"([-+*/^().0-9 √π]|\b[a-zA-Z]\b|(?<=[0-9])[a-z]|sqrt|pi|sin|cos|exp|log)+")
_KNOWN = re.compile("pi|sin|cos|alpha|beta|gamma|theta|phi|lambda")


def matrix_file(path: os.PathLike[str]) -> pasted.Cells:
    path = Path(path)
    if path.suffix.lower() in BINARY:
        return _table(path)
    try:
        return matrix_text(path.read_text("utf-8-sig"), str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None


def matrix_text(text: str, label: str) -> pasted.Cells:
    """The content of a file, or of standard input."""
    lines = [line for line in text.splitlines() if line.strip() and not re.match(f"{COMMENT}|%", line)]
    body = "\n".join(lines).strip()
    bracketed = re.match(r"(\w+\s*=\s*)?(\[|\{|\$|(\w+\.)?(array|Matrix)\()", body) or "\\begin" in body
    matlab = (
        re.search(r"[0-9] +[-.0-9].*;", body)
        and not re.search(r";\S", body)
        and (len(lines) == 1 or lines[0].strip()[-1] == ";")
    )
    if bracketed or matlab or not re.search(r"(?m)(^|[\s,;|\"])[-+]?[.,]?[0-9]", body):
        return pasted.cells(body)
    stream = io.StringIO(text)
    stream.name = label
    return _table(stream)


def _table(source: object) -> pasted.Cells:
    from exactproj.reading.tables.cells import standard
    from exactproj.reading.tables.delimited import Delimited
    from exactproj.reading.tables.sources import open_table

    table = open_table(source)
    for line in table.layout.above if isinstance(table, Delimited) else ():
        _require_words(table.label, line, len(table.names))
    rows: list[list[str]] = []
    for cells in table.batches(range(len(table.names))):
        columns = []
        for j, column in enumerate(cells.columns):
            if column.dtype.is_float():  # so that the rule for floats applies
                columns.append(column.to_list())
            else:
                columns.append(standard(column.cast(str), table.mark, False, cells.place).to_list())
            if None in columns[-1]:
                raise InputError(
                    f"{cells.place(columns[-1].index(None))}, column {j + 1}: a matrix cannot have a missing entry"
                )
        rows += map(list, zip(*columns))
        limits.require(len(rows) * len(table.names), limits.ENTRIES, "the number of entries")
    if isinstance(table, Delimited) and table.layout.has_index:
        rows = [row[1:] for row in rows]
    _require_no_words(table.label, rows)
    return pasted.Cells(rows, len(rows) == 1)


def _require_words(label: str, names: list[str], width: int) -> None:
    """`a, b` or `sqrt(2), pi` above numbers could as well be a row of the matrix."""
    if len(names) == width and all(_ENTRY.fullmatch(name) for name in names):
        raise InputError(
            f"{label}: the line {quoted(' '.join(names))} could be a header or a row of the matrix: "
            "start it with # if it is a header, or put the matrix in [brackets]"
        )


def _require_no_words(label: str, rows: list[list[str]]) -> None:
    """In a table, `total`, `5 kg` or `(12)` is a label or a slip far more often than a formula."""
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if isinstance(cell, str) and _WORD.fullmatch(cell) and not _KNOWN.search(cell):
                raise InputError(
                    f"{label}, row {i + 1}, column {j + 1}: cannot read {quoted(cell)} as a number; "
                    "if it is a formula, put the matrix in [brackets]"
                )
