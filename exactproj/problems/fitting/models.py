"""The model of a fit: its variables, basis and response, and their values on a row of data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, count
from math import comb
from typing import Any, NamedTuple

import sympy as sp
from flint import arb

from exactproj import limits
from exactproj.algebra.moments import Monomial, design
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.batches import Row
from exactproj.exact.expressions import rational_value
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.reading.datasets import Dataset
from exactproj.reading.formulas import with_columns
from exactproj.reading.functions import RUN_TOGETHER, read_degree, read_functions
from exactproj.reading.reader import Reader
from exactproj.symbolic.operations import substituted
from exactproj.symbolic.sampling import Y, in_balls, value_at

CONSTANT = "constant"


class Shape(NamedTuple):
    """What the user said of the model."""

    degree: Any
    basis: Any
    intercept: bool
    response: Any


class Step(NamedTuple):
    """A term of the model, which may have several coefficients."""

    name: str
    end: int  # the number of coefficients up to and with its own


@dataclass(frozen=True)
class FitModel:
    variables: tuple[sp.Symbol, ...]
    basis: tuple[sp.Expr, ...]
    response: sp.Expr  # a formula in Y
    names: tuple[str, ...]  # of the coefficients
    steps: tuple[Step, ...]  # in which an analysis of variance adds them
    is_formula: bool = False  # then its variables are named after their columns
    relations: tuple[sp.Expr, ...] = ()  # that are zero on every row, and for which terms were dropped

    @property
    def terms(self) -> tuple[sp.Expr, ...]:
        """The columns of Z. The 1 gives Σw and Σwy."""
        return (*self.basis, self.response, sp.S.One)

    @cached_property
    def polynomial(self) -> tuple[list[Monomial], Mat] | None:
        """Monomials in (x…, y), and the rational matrix that combines them into the terms."""
        symbols = (*self.variables, Y)
        if any(term.free_symbols - set(symbols) or not term.is_polynomial(*symbols) for term in self.terms):
            return None
        tables = [_coefficients(term, symbols) for term in self.terms]
        if not all(c.is_Rational for table in tables for c in table.values()):
            return None
        monomials = sorted({powers for table in tables for powers in table})
        limits.require(max(map(sum, monomials)), limits.DEGREE, "basis: its degree")
        entries = [rational_value(table.get(powers, sp.S.Zero)) for powers in monomials for table in tables]
        return monomials, build.matrix(len(monomials), len(tables), entries)

    def exactly(self, rows: Sequence[Row]) -> list[sp.Expr]:
        """Z, row by row."""
        symbols = (*self.variables, Y)
        return [value_at(term, dict(zip(symbols, map(to_expr, row)))) for row in rows for term in self.terms]

    def basis_at(self, values: Sequence[sp.Expr]) -> list[sp.Expr]:
        return [value_at(term, dict(zip(self.variables, values))) for term in self.basis]

    def polynomially(self, rows: Sequence[Row]) -> Mat:
        assert self.polynomial is not None
        monomials, combinations = self.polynomial
        return design(rows, monomials) @ combinations

    def enclosed(self, rows: Sequence[Row]) -> list[arb]:
        """Z as balls, at the working precision."""
        return in_balls(self.terms, (*self.variables, Y), rows)


def read_model(reader: Reader, shape: Shape, data: Dataset) -> FitModel:
    """Names in the model are its own, so that data may hold parameters called x1 or y."""
    (degree, basis, intercept, response), columns = shape, data.names[:-1]
    own = _own_reader(reader, columns)
    functions = [] if basis is None else read_functions(own, _with_plain_names(basis, columns, data.predictors))
    if not columns:
        own.names.require_no_product(RUN_TOGETHER)
    formula = read_response(own, response)
    variables = _variables(data, functions)
    functions = _in_variables(functions, variables, columns)
    _declare_parameters(reader, functions, variables, are_allowed=not columns)
    if basis is None:
        functions = _powers(variables, read_degree(1 if degree is None else degree), intercept)
    elif degree not in (None, 1):
        raise InputError("give a degree or a basis, not both")
    elif not intercept and any(not function.has(*variables) for function in functions):
        raise InputError("intercept=False contradicts the constant in the basis")
    reader.names.met |= {name: meaning for name, meaning in own.names.met.items() if not meaning.is_Symbol}
    titles = dict(zip(variables, data.titles or data.labels))
    names = tuple(_name(function, titles) for function in functions)
    return FitModel(variables, tuple(functions), formula, names, tuple(map(Step, names, count(1))))


def _name(function: sp.Expr, titles: dict[sp.Symbol, str]) -> str:
    named = function.xreplace({variable: sp.Symbol(title) for variable, title in titles.items() if title})
    return CONSTANT if function == 1 else str(named).replace("**", "^")


def _with_plain_names(basis: Any, columns: list[str], predictors: int) -> Any:
    """With its variable in place of each name of a column that the grammar could not read as one."""

    def put(name: str) -> str:
        places = [j for j, column in enumerate(columns, 1) if column.casefold() == name.casefold()]
        if name.isidentifier() or len(places) != 1:
            return name
        return "(x)" if predictors == 1 else f"(x{places[0]})"

    if isinstance(basis, list | tuple):
        return [_with_plain_names(function, columns, predictors) for function in basis]
    return with_columns(basis, columns, put) if isinstance(basis, str) else basis


def _own_reader(reader: Reader, columns: list[str]) -> Reader:
    """It knows the declared symbols, and takes a name such as e or cost for that column."""
    declared = [symbol for symbol in reader.names.symbols.values() if symbol.name not in reader.names.met]
    own = Reader(reader.floats, declared)
    for name in columns:
        own.names.symbols.setdefault(name, sp.Symbol(name))
    return own


def read_response(own: Reader, response: Any) -> sp.Expr:
    with located("response"):
        formula = Y if response is None else own.expression(response)
        if {s.name for s in formula.free_symbols} != {"y"}:
            raise InputError(f"{formula} must be a formula in y, or in one column, alone")
    return substituted(formula, dict.fromkeys(formula.free_symbols, Y))


def _variables(data: Dataset, functions: list[sp.Expr]) -> tuple[sp.Symbol, ...]:
    """x, or x1, x2, …; but columns that are so named keep their own, and a lone letter in the basis is taken."""
    columns, used = data.names[:-1], {s.name: s for function in functions for s in function.free_symbols}
    names = ["x"] if data.predictors == 1 else [f"x{j + 1}" for j in range(data.predictors)]
    if len(set(columns)) == len(columns) > 1 and all(re.fullmatch("x[0-9]+", name) for name in columns):
        names = columns
    elif data.predictors == len(used) == 1 and not columns and not re.match("x|y", *used):
        names = list(used)
    return tuple(used.get(name, sp.Symbol(name)) for name in names)


def _in_variables(functions: list[sp.Expr], variables: tuple[sp.Symbol, ...], columns: list[str]) -> list[sp.Expr]:
    """Replaces each column's name by its variable. Letter case counts only where it tells columns apart."""
    moves = {}
    for symbol in {s for function in functions for s in function.free_symbols}:
        loose = [v for name, v in zip(columns, variables) if name.casefold() == symbol.name.casefold()]
        found = [v for name, v in zip(columns, variables) if name == symbol.name] or loose
        if len(found) > 1:
            raise InputError(f"basis: {symbol} could be either of two columns: write {found[0]} or {found[1]}")
        if found or len(variables) == 1 and symbol.name.casefold() == "x1":
            moves[symbol] = (found or variables)[0]
    return [substituted(function, moves) for function in functions]


def _declare_parameters(
    reader: Reader, functions: list[sp.Expr], variables: tuple[sp.Symbol, ...], *, are_allowed: bool
) -> None:
    names = [variable.name for variable in variables]
    for symbol in sorted({s for function in functions for s in function.free_symbols} - set(variables), key=str):
        if not are_allowed or re.fullmatch("x[0-9]*|y", symbol.name):
            raise InputError(f"basis: {symbol} is not a predictor; they are {', '.join(names)}")
        reader.expression(symbol)
    if clash := {s.name for s in reader.field.parameters} & set(names):
        raise InputError(f"the data holds a parameter named {min(clash)}, like the variable of the fit: rename it")


def _powers(variables: Sequence[sp.Symbol], degree: int, intercept: bool) -> list[sp.Expr]:
    limits.require(comb(len(variables) + degree, degree), limits.BASIS, "the number of terms")
    if not degree and not intercept:
        raise InputError("degree 0 without an intercept leaves nothing to fit")
    orders = range(not intercept, degree + 1)
    return [sp.Mul(*factors) for k in orders for factors in combinations_with_replacement(variables, k)]


def _coefficients(term: sp.Expr, symbols: Sequence[sp.Symbol]) -> dict[Monomial, sp.Expr]:
    powers = term.as_powers_dict()
    if all(base in symbols or base == 1 for base in powers):  # a monomial: no need for Poly
        return {tuple(int(powers.get(symbol, 0)) for symbol in symbols): sp.S.One}
    limits.require(_degree(term), limits.DEGREE, "basis: its degree")
    return dict(sp.Poly(term, *symbols).terms())


def _degree(term: sp.Expr) -> int:
    """An upper bound, found without expanding."""
    if not term.free_symbols or term.is_Symbol:
        return int(term.is_Symbol)
    degrees = [_degree(part) for part in term.args]
    return degrees[0] * int(term.exp) if term.is_Pow else max(degrees) if term.is_Add else sum(degrees)
