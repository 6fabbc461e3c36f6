"""Numbers, vectors and matrices in any accepted form, as exact values in one Field."""

import numbers
import re
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

import sympy as sp
from flint import fmpq, fmpz, fmpz_mat

from exactproj import limits
from exactproj.errors import InputError, counted, located, quoted
from exactproj.exact import build, operations
from exactproj.exact.convert import as_typed, require_small
from exactproj.exact.expressions import rational_expr, rational_value
from exactproj.exact.field import Field, Number, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.reading import containers, grammar, pasted, spellings
from exactproj.reading.literals import from_float, from_mpmath, plain_number
from exactproj.reading.options import FileOptions
from exactproj.reading.pasted import Cells

NumberLike: TypeAlias = Any
"""An int, Fraction, Decimal, float, complex, SymPy expression, NumPy number, or text."""
MatrixLike: TypeAlias = Any
"""Nested lists, a NumPy array, a SymPy matrix, a data frame, pasted text, or a Path."""
Floats: TypeAlias = Literal["decimal", "binary"]
Symbols: TypeAlias = str | Iterable[str | sp.Symbol] | None

TALL = 400  # rows from which the BLAS kernel beats FLINT's product, conversion included


class Reader:
    def __init__(self, floats: Floats = "decimal", symbols: Symbols = None, **file_options: Any) -> None:
        if floats not in ("decimal", "binary"):
            raise InputError(f"floats: expected 'decimal' or 'binary', not {quoted(floats)}")
        self.binary, self.field, self.names = floats == "binary", Field(), grammar.Names()
        self.saw_decimals = False  # so that a page can show 0.225 and not 9/40
        self.bounded = True  # whether the limits on fields apply, as they must before elimination
        self.typed: list[sp.Expr] = []  # every entry that is not rational
        self.options = FileOptions(**file_options)
        self.notes: list[str] = []  # for the page: what was passed over or reinterpreted
        self._opened: dict[int, tuple[Any, Cells]] = {}  # by the identity of a path or stream, while a problem is read
        self.files: list[Path] = []  # that were read, so that no output replaces one
        listed = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols or ()
        for symbol in listed if isinstance(listed, Iterable) else [listed]:
            with located("symbols"):
                self._declare(sp.Symbol(symbol) if isinstance(symbol, str) else symbol)

    @property
    def has_opened_a_file(self) -> bool:
        return bool(self._opened)

    def note_files(self, *values: Any) -> None:
        self.files += [Path(value).absolute() for value in values if isinstance(value, PathLike)]

    def expression(self, value: NumberLike) -> sp.Expr:
        """A formula of the problem, such as a function. Its decimals are as written, even if floats are binary."""
        exact = self._exact(value, binary_text=False)
        return exact if isinstance(exact, sp.Basic) else rational_expr(exact)

    def scalar(self, value: NumberLike) -> Scalar:
        exact = self._exact(value, binary_text=self.binary)
        if not isinstance(exact, sp.Basic):
            return exact
        if exact.is_Rational:
            return rational_value(exact)
        self.typed.append(exact)
        number = as_typed(self.field, exact)
        if self.bounded and isinstance(number, Number):
            require_small(number)
        return number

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
        if (m >= max(TALL, n) or flat and n >= TALL) and (tall := _tall_integers(rows)):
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

    def _exact(self, value: NumberLike, *, binary_text: bool) -> Any:
        """A FLINT rational, or else a SymPy expression."""
        self.saw_decimals |= isinstance(value, float | Decimal) or isinstance(value, str) and "." in value
        if isinstance(value, str):
            return self._from_text(value, binary_text)
        if isinstance(value, float):
            return from_float(float(value), binary=self.binary)
        if isinstance(value, int | fmpz | fmpq):
            return fmpq(value + 0)
        if isinstance(value, sp.Expr) and not value.is_Matrix:
            return self._from_sympy(value)
        if containers.is_gap(value) and not isinstance(value, Decimal | numbers.Complex):
            raise InputError("it has no value")
        if hasattr(value, "_mpf_") and value == value and abs(value) != float("inf"):
            return from_mpmath(value, binary=self.binary)
        if not containers.is_moment(value) and (days := containers.days(value)) is not None:
            self.notes.append("Durations and times of day are counted in days.")
            return days
        if isinstance(value, numbers.Rational):
            return fmpq(int(value.numerator), int(value.denominator))
        if isinstance(value, Decimal | numbers.Real):  # also NumPy's float32, which prints shortest
            if (number := plain_number(str(value))) is None:
                raise InputError(f"{value} is not a finite number")
            binary = self.binary and not isinstance(value, Decimal) and hasattr(value, "as_integer_ratio")
            return fmpq(*value.as_integer_ratio()) if binary else number  # type: ignore[union-attr]
        if isinstance(value, numbers.Complex):
            return self.expression(value.real) + sp.I * self.expression(value.imag)
        if type(value).__name__ == "bool":  # NumPy's
            return fmpq(int(value))
        raise InputError(f"cannot read {quoted(value)}, a {type(value).__name__}, as a number")

    def _from_text(self, text: str, binary: bool) -> Any:
        if (number := plain_number(text, binary=binary)) is not None:
            return number
        if (days := spellings.clock_days(text.strip())) is not None:
            self.notes.append("Times start with hours, and are counted in days.")
            return days
        if spellings.is_date(text.strip()):
            raise InputError(f"{quoted(text)} looks like a date, and only the x of a fit to dates can be one")
        if (number := plain_number(spellings.respelled(text), binary=binary)) is None:
            return grammar.expression(text, self.names, binary=binary)
        self.notes += [f"The sign {unit} is dropped from the numbers that have it." for unit in spellings.unit_of(text)]
        return number

    def _from_sympy(self, expr: sp.Expr) -> sp.Expr:
        if expr.is_Rational:
            return expr
        if expr.has(sp.nan, sp.zoo):
            raise InputError(f"{expr} is undefined: division by zero, or the like")
        for symbol in sorted(expr.free_symbols, key=str):
            self._declare(symbol)
            self.names.met[symbol.name] = symbol
        for name in ("pi", "e", "i"):
            if expr.has(grammar.CONSTANTS[name]) and name not in self.names.symbols:
                self.names.meaning(name)
        if expr.has(sp.sign):
            expr = expr.replace(sp.sign, lambda x: operations.call("sign", [x]))
        floats = {x: self.expression(float(x) if x == sp.Float(float(x)) else str(x)) for x in expr.atoms(sp.Float)}
        return expr.xreplace(floats) if floats else expr

    def _declare(self, symbol: sp.Symbol) -> None:
        if not isinstance(symbol, sp.Symbol):
            raise InputError(f"{quoted(symbol)} is not a plain symbol")
        if symbol.is_real is False or (symbol.is_real is None and symbol.is_complex):
            raise InputError(f"{symbol} is declared complex, but parameters are real: use x + I*y")
        if self.names.symbols.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {symbol}: list yours in symbols=")


def rows_of(value: MatrixLike) -> tuple[Sequence[Sequence[Any]], bool]:
    """The entries of a container, unread, and whether they came as one flat line."""
    items = _listed(value)
    if items is None:
        if isinstance(value, numbers.Number | sp.Expr | Decimal):
            return [[value]], True
        raise InputError(f"cannot read a {type(value).__name__} as a matrix")
    if set(map(type, items)) <= {list, tuple}:
        return items, False
    if all(isinstance(item, sp.MatrixBase) and item.cols == 1 for item in items):  # a basis
        if len({item.rows for item in items}) > 1:
            raise InputError("the column vectors have different lengths")
        return list(zip(*items)), False
    if set(map(type, items)) <= {int, float, str}:
        return [items], True
    inner = [list(item) if isinstance(item, sp.MatrixBase) else _listed(item) for item in items]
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


def _listed(value: Any) -> Sequence[Any] | None:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str | bytes | dict | set | sp.Expr) and not isinstance(value, sp.MatrixBase):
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
    except (TypeError, OverflowError):
        return None
    import numpy as np

    from exactproj.exact.kernel import ArrayMat

    return ArrayMat(np.frombuffer(packed, np.int64).reshape(len(rows), -1))
