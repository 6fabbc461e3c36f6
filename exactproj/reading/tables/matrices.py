"""A matrix in a file: an array, a table, or text in any of the pasted forms."""

import io
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted
from exactproj.reading import containers, files, grammar, market, pasted, printouts, spellings
from exactproj.reading.arrays import load_array
from exactproj.reading.options import FileOptions
from exactproj.reading.pasted import Cells
from exactproj.reading.tables.cells import Numerals, unit_in
from exactproj.reading.tables.delimited import Delimited
from exactproj.reading.tables.layout import SAY_WHICH
from exactproj.reading.tables.records import COMMENT, Record
from exactproj.reading.tables.sources import open_table
from exactproj.reading.tables.table import DataTable

_PARAMETER = re.compile(r"[^\W\d_](_?[0-9]{1,2})?|alpha|beta|gamma|delta|theta|phi|lambda|mu|omega|sigma|tau|rho")
_SLIP = re.compile(r"\([0-9.]+\)|[-0-9.]+ +[A-Za-z]+|.*[0-9][Ool][0-9.]*|[0-9]+[-/.][0-9]+[-/.][0-9]+")


def matrix_file(source: Any, options: FileOptions, binary: bool) -> Cells:
    """`source` is a path or an open file."""
    is_open = hasattr(source, "read")
    label = str(getattr(source, "name", "the input") if is_open else source)
    if not is_open and files.suffix(Path(source)) in (*files.WORKBOOKS, *files.PARQUET):
        return _from_table(open_table(source, options, binary, is_value=_is_value), options)
    with files.reading(label), located(label):
        if not is_open and files.suffix(Path(source)) == ".npy":
            return _from_array(load_array(Path(source)))
        with io.BytesIO() if is_open else files.opened(Path(source)) as opened:
            text = files.text_of(source if is_open else opened, options.encoding)
        if text.lstrip().lower().startswith(market.BANNER):
            return Cells(market.market_rows(text), False)
        _require_one_variable(text)
        if found := _as_pasted(text, options, Path(label).name):
            return found
    stream = io.StringIO(re.sub(r"(?m)^([ \t]*)%", r"\1#", text), newline="")  # MATLAB's comments
    stream.name = label
    return _from_table(open_table(stream, replace(options, encoding="utf-8"), binary, is_value=_is_value), options)


def _from_array(array: Any) -> Cells:
    if array.ndim > 2:
        raise InputError(f"it has {array.ndim} dimensions, and a matrix has two")
    limits.require(array.size, limits.ENTRIES, "the number of entries")
    rows = array.reshape(-1, 1) if array.ndim < 2 else array
    return Cells([containers.listed(row) for row in rows], False)


def _require_one_variable(text: str) -> None:
    """Octave saves each variable under comments that name it and its type."""
    names, kinds = (re.findall(rf"(?m)^[#%] {key}: (.*?)\s*$", text) for key in ("name", "type"))
    if len(names) > 1 and kinds:
        raise InputError(
            f"it holds the variables {', '.join(map(quoted, names))}: save the one that is wanted by itself"
        )
    if names and kinds and (kinds[0] not in ("matrix", "scalar", "float matrix", "bool matrix") or "# ndims:" in text):
        raise InputError(f"Octave has saved it as {quoted(kinds[0])}: save full({names[0]}) with the option -ascii")


def _as_pasted(text: str, options: FileOptions, name: str) -> Cells | None:
    """None if it is a table."""
    lines = [line for line in text.splitlines()[options.skip :] if line.strip()]
    kept = [line for line in lines if not re.match(f"{COMMENT}|[ \t]*%", line)]
    body = "\n".join(kept).strip()
    is_bracketed = (
        re.match(r"((?!sep=)\w+\s*(=|<-)|\[[^\]]*[-0-9,; ]|\{|\$\D|\([^)]*,|(?i:span))", body) or "\\begin" in body
    )
    has_row_ends = re.search(r"[0-9] +[-.0-9].*;", body) and not re.search(r";\S", body)
    is_matlab = has_row_ends and (len(kept) == 1 or kept[0].strip()[-1] == ";")
    has_numbers = re.search(r"(?im)(^|[\s,;|\"$])[-+]?[.,]?[0-9]|true|false", body)
    if not (is_bracketed or is_matlab or printouts.is_printout(body) or not has_numbers):
        return None
    found = pasted.cells("\n".join(kept[1:]) if options.header else body)
    passed = len(lines) - len(kept) + options.skip + bool(options.header)
    return replace(found, notes=(f"In {name}, passed over: {counted(passed, 'line')}.",)) if passed else found


def _from_table(table: DataTable, options: FileOptions) -> Cells:
    chosen = [j for j in range(len(table.names)) if j != table.labels]
    units = [unit_in(table.glimpse(j)) for j in chosen]
    readers = [Numerals(options.decimal or table.mark, bool(options.decimal), unit=unit) for unit in units]
    rows: list[list[Any]] = []
    for cells in table.batches(chosen):
        columns = []
        for j, reader, column in zip(chosen, readers, cells.columns):
            is_text = str(column.dtype) == "String"
            columns.append(
                reader.standard(column, cells.place).to_list()
                if is_text
                else containers.listed(containers.plain(column))
            )
            for i, cell in enumerate(columns[-1]):
                if problem := _problem_with(cell):
                    raise InputError(f"{cells.place(i)}, column {j + 1}: {problem}")
        rows += map(list, zip(*columns))
        limits.require(len(rows) * len(chosen), limits.ENTRIES, "the number of entries")
    if isinstance(table, Delimited):
        with located(table.label):
            _require_nothing_lost(table, options, rows)
    clauses = [*table.account(), *(f"the sign {unit} is dropped" for unit in dict.fromkeys(units) if unit)]
    return Cells(rows, len(rows) == 1, notes=(table.note(clauses),) if clauses else ())


def _problem_with(cell: Any) -> str:
    """In a table, `total`, `5 kg` or `(12)` is a label or a slip far more often than a formula."""
    if containers.is_gap(cell):
        return "a matrix cannot have a missing entry"
    if not isinstance(cell, str) or spellings.is_numeral(cell) or spellings.clock_days(cell) is not None:
        return ""
    if cell == spellings.UNCALCULATED:
        return spellings.CALCULATE
    if _SLIP.fullmatch(cell) or _formula(cell) is None:
        return f"cannot read {quoted(cell)} as a number; if it is a formula, put the matrix in [brackets]"
    return ""


def _require_nothing_lost(table: Delimited, options: FileOptions, rows: list[list[Any]]) -> None:
    """A line of letters could be names or parameters, and a line of numbers is never a title."""
    head, layout = table.head, table.head.layout
    passed = [record for record in head.above if not record.is_comment]
    if table.passed.ending:
        what, record = table.passed.ending
        if what != "a footer" or all(map(_is_entry, record.cells)):
            raise InputError(
                f"line {record.line}, {quoted(record.text)}, could start another matrix or be part of this one: "
                "delete it, or all from there"
            )
    for record in passed:
        if all(map(_is_entry, record.cells)) and (
            len(record.cells) > 1 or spellings.is_numeral(record.cells[0]) or len(head.names) == 1
        ):
            raise InputError(
                f"line {record.line}, {quoted(record.text)}, could be a title or a row of the matrix: start it with # "
                "if it is a title, or put the matrix in [brackets]"
            )
    first = layout.header or layout.block.rows[0]
    if (
        options.header is None
        and not first.is_comment
        and not layout.has_labels
        and _could_be_either(first, table, rows)
    ):
        raise InputError(
            f"line {first.line}, {quoted(first.text)}, could be a header or a row of the matrix: {SAY_WHICH}"
        )


def _could_be_either(first: Record, table: Delimited, rows: list[list[Any]]) -> bool:
    if table.head.layout.header:
        is_from_r = first.text.startswith('"') or all(re.fullmatch("V[0-9]+", cell) for cell in first.cells)
        return all(map(_is_entry, first.cells)) and not is_from_r
    if len(rows) < 2:
        return False
    if first.cells == [str(j) for j in range(len(table.names))]:  # as pandas names the columns of an array
        return table.head.separator in ",;" and len(first.cells) > 1
    formulas = [_formula(cell) for cell in first.cells]
    has_only_letters = all(formula is not None and formula.free_symbols for formula in formulas)
    return has_only_letters and all(spellings.is_numeral(cell) for row in rows[1:] for cell in row)


def _is_value(cell: str) -> bool:
    """A formula counts too. A name alone does not, since it may be a heading."""
    return spellings.is_value(cell) or not cell.isidentifier() and _formula(cell) is not None


def _is_entry(cell: str) -> bool:
    return spellings.is_numeral(cell) or _formula(cell) is not None


@lru_cache(maxsize=1024)
def _formula(cell: str) -> sp.Expr | None:
    """Returns None unless the grammar reads the text, and its names are such as parameters have."""
    try:
        formula = grammar.expression(spellings.respelled(cell), names := grammar.Meanings())
    except InputError:
        return None
    return formula if all(map(_PARAMETER.fullmatch, names.guessed)) else None
