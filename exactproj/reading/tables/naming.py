"""Which columns of a table a fit means: by their names, their numbers, a formula in them, or by default."""

import re
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import polars as pl
import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading import grammar
from exactproj.reading.formulas import REST, ModelFormula, argument_of, named_in, with_columns
from exactproj.reading.meanings import Meanings
from exactproj.reading.spellings import is_value
from exactproj.reading.tables.cells import are_times
from exactproj.reading.tables.dates import are_dates
from exactproj.reading.tables.layout import simplified
from exactproj.reading.tables.table import DataTable

FORMULA = r"[(^/*]"
# A column without a name has its number. Under any other name, such as Duration or Sunrise, a time is data.
TIME_OF_DAY = r"(?i)[0-9]+|(local |utc )?(time|timestamp|hour|clock|(uhr)?zeit|heure|h?ora|tijd|utc|hh:mm(:ss)?)"
TIME_OF_DAY += r"( ?[(\[].*|[ _](utc|gmt|local|of day))?"


@dataclass(frozen=True)
class Request:
    """The user's words for the columns."""

    xs: list[str]
    y: str | None
    weights: str | None
    role: str = "weights"  # or sigma
    formula: ModelFormula | None = None

    @staticmethod
    def of(x: Any, y: Any, weights: Any, role: str, formula: ModelFormula | None) -> Request:
        asked = [] if x is None else list(x) if isinstance(x, list | tuple) or hasattr(x, "tolist") else [x]
        if not all(isinstance(name, str | int | None) for name in (*asked, y, weights)):
            raise InputError(f"with data=, x, y and {role} are names of columns")
        y, weights = (None if name is None else str(name) for name in (y, weights))
        return Request(list(map(str, asked)), formula.response if formula else y, weights, role, formula)

    @property
    def names(self) -> list[str]:
        """Those that are surely plain names, by which the header can be found."""
        words = (*self.xs, self.y, self.weights, *(named_in(self.formula) if self.formula else ()))
        return [name for name in dict.fromkeys(words) if name and not re.search(f"{FORMULA}|[,`]", name)]


@dataclass(frozen=True)
class Quantity:
    """A column, a formula in columns, or the groups that a column names."""

    expr: sp.Expr  # in the symbols of `column_symbol`
    label: str = field(compare=False)
    is_factor: bool = False  # by the user's word

    @property
    def columns(self) -> list[int]:
        return sorted(int(symbol.name[1:]) for symbol in self.expr.free_symbols)


@dataclass(frozen=True)
class Choice:
    terms: list[tuple[Quantity, ...]]  # empty if x counts the rows, or the model is a constant
    y: Quantity
    weights: Quantity | None


def column_symbol(j: int) -> sp.Symbol:
    return sp.Symbol(f"c{j}")


def choose(table: DataTable, request: Request) -> Choice:
    weights = None if request.weights is None else _of_one_column(table, request.weights, request.role)
    y = None if request.y is None else _of_one_column(table, request.y, "y")
    used = [j for quantity in (y, weights) if quantity for j in quantity.columns]
    if request.formula and y:
        return Choice(_terms(table, request.formula, used), y, weights)
    xs = [quantity for name in request.xs for quantity in _predictors(table, name)]
    if y is None:
        chosen, j = _by_default(table, [j for x in xs for j in x.columns], used)
        xs, y = xs or [_plain(table, k) for k in chosen], _plain(table, j)
    if not xs and table.index is not None and [table.index] != y.columns:
        xs = [_plain(table, table.index)]
    return Choice([(x,) for x in xs], y, weights)


def parts_of_moment(table: DataTable, j: int) -> list[int]:
    """The column, and if it holds dates without times, those after it that hold the time and its AM or PM."""

    def first(k: int) -> str:
        cells = table.glimpse(k) if k < len(table.names) else pl.Series([], dtype=pl.String)
        return next(filter(None, cells), "").strip() if cells.dtype == pl.String else ""

    if not first(j + 1) or not re.fullmatch(TIME_OF_DAY, table.names[j + 1]):
        return [j]
    if not are_times(table.glimpse(j + 1)) or ":" in first(j) or not are_dates(table.glimpse(j)):
        return [j]
    return [j, j + 1, *([j + 2] if first(j + 2).lower() in ("am", "pm") else [])]


def _matches(table: DataTable, name: str) -> list[int]:
    exact = [j for j, known in enumerate(table.names) if known == name]
    loose = [j for j, known in enumerate(table.names) if simplified(known) == simplified(name)]
    numbered = [int(name) - 1] if re.fullmatch("[0-9]{1,6}", name) and 0 < int(name) <= len(table.names) else []
    return exact or loose or numbered


def _column(table: DataTable, name: str, role: str) -> int:
    found = _matches(table, name)
    if len(found) > 1:
        raise InputError(
            f"{role}: columns {found[0] + 1} and {found[1] + 1} of {table.label} are both named {quoted(name)}: "
            "give its number"
        )
    if not found:
        raise InputError(f"{role}: {table.label} has no column {quoted(name)}; it has {_listing(table)}")
    return found[0]


def _listing(table: DataTable) -> str:
    return ", ".join(map(quoted, table.names[:40])) + (", …" if len(table.names) > 40 else "")


def _predictors(table: DataTable, name: str) -> list[Quantity]:
    parts = [name] if _matches(table, name) else re.split(r",(?![^(]*\))", name)
    return [_quantity(table, part.strip(), "x") for part in parts]


def _terms(table: DataTable, formula: ModelFormula, used: list[int]) -> list[tuple[Quantity, ...]]:
    """Two spellings of one term are one term."""
    rest = [_plain(table, j) for j in range(len(table.names)) if j not in (*used, table.index)]
    found: dict[frozenset[Quantity], tuple[Quantity, ...]] = {}
    for term in formula.terms:
        for parts in product(*(rest if word == REST else [_quantity(table, word, "formula")] for word in term)):
            found.setdefault(frozenset(parts), tuple(dict.fromkeys(parts)))
            limits.require(len(found), limits.BASIS, "formula: the number of terms")
    removed = {
        frozenset(_quantity(table, word, "formula") for word in term) for term in formula.removed if REST not in term
    }
    return sorted((term for key, term in found.items() if key not in removed), key=len)


def _plain(table: DataTable, j: int) -> Quantity:
    return Quantity(column_symbol(j), table.names[j])


def _quantity(table: DataTable, text: str, role: str) -> Quantity:
    """A name is looked up as it stands before it is taken for a formula."""
    name = text[1:-1] if re.fullmatch("`[^`]*`", text) else text
    if name != text or _matches(table, text) or not re.search(FORMULA, text) and not _adds_columns(table, text):
        return _plain(table, _column(table, name, role))
    if (inner := argument_of(r"factor|as\.factor|C", text)) is not None:
        return replace(_plain(table, _column(table, inner.strip("`"), role)), is_factor=True)
    if argument_of("poly|scale|offset|ns|bs", text) is not None:
        raise InputError(f"{role}: there is no {text.partition('(')[0]}( ): write the terms out, as in x + I(x^2)")
    label = re.sub(r"\b(?:np|numpy|math)\.", "", argument_of("I", text) or text)
    symbols: dict[str, sp.Symbol] = {}

    def put(word: str) -> str:
        symbol = column_symbol(_column(table, word, role))
        symbols[stand_in := f"column{symbol.name}"] = symbol
        return f" {stand_in} "

    written = with_columns(re.sub(r"\bI\(", "(", label), table.names, put)
    names = Meanings(dict(symbols))
    try:
        expr = grammar.expression(written, names)
    except InputError:
        raise InputError(
            f"{role}: {quoted(text)} is no column and no formula in columns; {table.label} has {_listing(table)}"
        ) from None
    if names.guessed or not expr.free_symbols:
        _column(table, names.guessed[0] if names.guessed else text, role)
    return Quantity(expr, label.replace("`", ""))


def _adds_columns(table: DataTable, text: str) -> bool:
    return bool(re.fullmatch(r"[-+0-9. ]*#[-+0-9. #]*", with_columns(text, table.names, lambda _: "#")))


def _of_one_column(table: DataTable, text: str, role: str) -> Quantity:
    quantity = _quantity(table, text, role)
    if len(quantity.columns) != 1 or quantity.is_factor:
        raise InputError(f"{role}: {quoted(text)} must be a formula in one column alone")
    return quantity


def _by_default(table: DataTable, xs: list[int], weights: list[int]) -> tuple[list[int], int]:
    """The one column of values that is left is y. Of two the first is x, unless a name or a date says not."""
    times = [k for j in range(len(table.names)) for k in parts_of_moment(table, j)[1:]]
    left = [j for j in range(len(table.names)) if j not in (*xs, *weights, table.index)]
    left = [j for j in left if j not in times] if len(table.names) > 2 else left  # of two, the time is y
    if len(left) > 2 - bool(xs):
        left = [j for j in left if _holds_values(table, j)]
        left = [j for j in left if j != table.labels] if len(left) > 2 - bool(xs) else left
    if len(left) == 1:
        return xs, left[0]
    if len(left) == 2 and not xs:
        swapped = simplified(table.names[left[0]]) == "y" or simplified(table.names[left[1]]) == "x"
        swapped |= are_dates(table.glimpse(left[1]))
        return [left[swapped]], left[not swapped]
    raise InputError(f"say which columns are x and y (--x, --y): {table.label} has {_listing(table)}")


def _holds_values(table: DataTable, j: int) -> bool:
    cells = table.glimpse(j)
    return (
        cells.dtype.is_numeric() or cells.dtype.is_temporal() or any(is_value(str(cell)) for cell in cells.drop_nulls())
    )
