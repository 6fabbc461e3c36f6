"""Vectors and matrices in any accepted form, and the files that hold them."""

import numbers
import re
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from flint import fmpz_mat

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.errors import InputError, counted, located
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.reading import containers, pasted
from exactproj.reading.entries import EntryReader, Floats, Symbols
from exactproj.reading.options import FileOptions
from exactproj.reading.pasted import Cells

type MatrixLike = Any
"""Nested lists, a NumPy array, a SymPy matrix, a data frame, pasted text, or a Path."""

TALL = 400  # rows from which the BLAS kernel beats FLINT's product, conversion included
MANY = 5_000  # entries, from which it does so with fewer rows


class Reader(EntryReader):
    def __init__(self, floats: Floats = "decimal", symbols: Symbols = None, **file_options: Any) -> None:
        super().__init__(floats, symbols)
        self.options = FileOptions(**file_options)
        self._opened: dict[int, tuple[Any, Cells]] = {}  # by the identity of a path or stream, while a problem is read
        self.files: list[Path] = []  # that were read, so that no output replaces one

    @property
    def has_opened_a_file(self) -> bool:
        return bool(self._opened)

    def note_files(self, *values: Any) -> None:
        self.files += [Path(value).absolute() for value in values if isinstance(value, PathLike)]

    def cells(self, value: MatrixLike) -> Cells:
        """The entries, unread. A file is opened once."""
        if isinstance(value, PathLike) or hasattr(value, "read"):
            from exactproj.reading.tables.matrices import matrix_file

            if id(value) not in self._opened:
                self.note_files(value)
                self._opened[id(value)] = value, matrix_file(value, self.options, self.binary)
            found = self._opened[id(value)][1]
        elif isinstance(value, str) and self.options.decimal == "," and re.search("[0-9],[0-9]", value):
            raise InputError("decimal describes files: in text, write 1.5 for a number, and 1, 5 for two")
        else:
            found = pasted.cells(value) if isinstance(value, str) else Cells(*rows_of(value))
        self.notes += found.notes
        return found

    def matrix(self, value: MatrixLike, name: str, *, flat: str = "", spanning: bool = False) -> Mat:
        """One line of entries is a "row" or a "column" as `flat` says.

        By default it is a row in text, as in MATLAB, and a column in a list, as in SymPy.
        `spanning` says that the problem takes the columns as vectors, so that a set of vectors can only mean them.
        """
        with located(name):
            if containers.is_array(value) and (quick := self._from_array(containers.plain(value), flat)):
                return quick
            found = self.cells(value)
            M = self._from_rows(found.rows, found.flat)
            if found.vectors:
                return M.T if self._are_columns(found, name, spanning) else M
        is_text = isinstance(value, str | PathLike) or hasattr(value, "read")
        return M.T if found.flat and (flat == "column" or not flat and not is_text) else M

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": {}}

    def vector(self, value: MatrixLike, name: str) -> Mat:
        v = self.matrix(value, name, flat="column")
        if min(v.shape) > 1:
            raise InputError(f"{name}: expected a vector, but it has {v.m} rows and {v.n} columns")
        return v if v.n == 1 else v.T

    def sides(self, value: MatrixLike, name: str) -> Mat:
        """One right side, or several as the columns of a matrix."""
        M = self.matrix(value, name, flat="column")
        return M.T if M.m == 1 else M

    def vectors(self, value: MatrixLike, name: str, length: int = 0) -> Mat:
        """A list or a set holds vectors. A matrix holds them as columns, unless only its rows have their length."""
        listed = value
        if not isinstance(value, list | tuple | set | frozenset):
            with located(name):
                found = self.cells(value)
            if not found.vectors:
                M = self.matrix(value, name, flat="column")
                return M.T if M.m != length == M.n else M
            listed = found.rows
        elif listed and all(_is_one_entry(item) for item in listed):
            listed = [list(listed)]
        columns = [self.vector(vector, name) for vector in listed]
        if len({column.m for column in columns}) > 1:
            raise InputError(f"{name}: the vectors have different lengths")
        return build.from_columns(columns[0].m if columns else length, columns)

    def _are_columns(self, found: Cells, name: str, spanning: bool) -> bool:
        if found.vectors == "surely" or found.vectors == "set" and spanning:
            self.notes.append("The listed vectors are the columns of the matrix.")
            return True
        if spanning or found.vectors == "set":
            raise InputError("these could be vectors or rows: put span{ } around vectors, or [ ] around rows")
        self.notes.append(f"Each bracket listed for {name} is one of its rows.")
        return False

    def _from_rows(self, rows: Sequence[Sequence[Any]], flat: bool) -> Mat:
        m, n = shape_of(rows)
        limits.require(m * n, limits.ENTRIES, "the number of entries")
        if (m >= n and (m >= TALL or m * n >= MANY) or flat and n >= TALL) and (tall := _tall_integers(rows)):
            return tall
        entries = list(chain.from_iterable(rows))
        if set(map(type, entries)) == {int}:
            return RationalMat(fmpz_mat(m, n, entries))
        for k, entry in enumerate(entries):
            try:
                entries[k] = self.scalar(entry)
            except InputError as error:
                place = f"entry {k + 1}" if flat else f"row {k // n + 1}, entry {k % n + 1}"
                raise InputError(f"{place}: {error}") from None
        return build.matrix(m, n, entries)

    def _from_array(self, value: Any, flat: str) -> Mat | None:
        value = value[:, None] if value.ndim == 1 and flat == "column" else value
        if value.ndim != 2 or len(value) < TALL or not value.size:
            return None
        from exactproj.reading.arrays import array_matrix

        limits.require(value.size, limits.ENTRIES, "the number of entries")
        return array_matrix(value, binary=self.binary)


def rows_of(value: MatrixLike) -> tuple[Sequence[Sequence[Any]], bool]:
    """The entries of a container, unread, and whether they came as one flat line."""
    items = _listed(value)
    if items is None:
        if isinstance(value, numbers.Number | Decimal) or sp.made(value, "Expr"):
            return [[value]], True
        raise InputError(f"cannot read a {type(value).__name__} as a matrix")
    if set(map(type, items)) <= {list, tuple}:
        return items, False
    if all(sp.made(item, "MatrixBase") and item.cols == 1 for item in items):  # a basis
        if len({item.rows for item in items}) > 1:
            raise InputError("the column vectors have different lengths")
        return list(zip(*items)), False
    if set(map(type, items)) <= {int, float, str}:
        return [items], True
    inner = [list(item) if sp.made(item, "MatrixBase") else _listed(item) for item in items]
    if all(row is None for row in inner):
        return [items], True
    return [[item] if row is None else row for item, row in zip(items, inner)], False


def shape_of(rows: Sequence[Sequence[Any]]) -> tuple[int, int]:
    if not rows or not len(rows[0]):
        raise InputError("it is empty")
    n = len(rows[0])
    if len(set(map(len, rows))) > 1:
        i = next(i for i, row in enumerate(rows) if len(row) != n)
        raise InputError(f"row {i + 1} has {counted(len(rows[i]), 'entry', 'entries')}, row 1 has {n}")
    return len(rows), n


def _is_one_entry(item: Any) -> bool:
    return _listed(item) is None and not (isinstance(item, str) and len(pasted.cells(item).rows[0]) > 1)


def _listed(value: Any) -> Sequence[Any] | None:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str | bytes | dict | set) or sp.made(value, "Expr") and not sp.made(value, "MatrixBase"):
        return None
    if containers.is_frame(value):
        return list(zip(*(containers.listed(column) for _, column in containers.frame_columns(value))))
    if containers.is_array(value):
        return containers.listed(containers.plain(value))
    if hasattr(value, "tolist"):
        return listed if isinstance(listed := value.tolist(), list) else None
    if isinstance(value, range):
        limits.require(len(value), limits.ENTRIES, "the number of entries")
    return list(value) if isinstance(value, Iterable) else None


def _tall_integers(rows: Sequence[Sequence[Any]]) -> Mat | None:
    packed = array("q")
    try:
        for row in rows:
            packed.fromlist(row if type(row) is list else list(row))
    except TypeError, OverflowError:
        return None
    import numpy as np

    from exactproj.exact.tall import ArrayMat

    return ArrayMat(np.frombuffer(packed, np.int64).reshape(len(rows), -1))
