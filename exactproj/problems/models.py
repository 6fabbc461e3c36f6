"""The model of a fit: its variables, basis and response, and their values on a row of data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import sympy as sp
from flint import arb

from exactproj import limits
from exactproj.algebra.moments import Monomial, design
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.batches import Row
from exactproj.exact.expressions import rational_value
from exactproj.exact.matrix import Mat
from exactproj.exact.sampling import Y, in_balls, value_at
from exactproj.exact.tidy import to_expr
from exactproj.reading.datasets import Dataset
from exactproj.reading.functions import RUN_TOGETHER, read_degree, read_functions
from exactproj.reading.reader import Reader


@dataclass(frozen=True)
class Model:
    variables: tuple[sp.Symbol, ...]
    basis: tuple[sp.Expr, ...]
    response: sp.Expr  # a formula in Y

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


def read_model(reader: Reader, data: Dataset, degree: Any, basis: Any, intercept: bool, response: Any) -> Model:
    """Names in the model are its own, so that data may hold parameters called x1 or y."""
    own = Reader(
        "binary" if reader.binary else "decimal",
        [s for s in reader.names.symbols.values() if s.name not in reader.names.met],
    )
    names = ["x"] if data.predictors == 1 else [f"x{j + 1}" for j in range(data.predictors)]
    columns = data.names[:-1]
    if (
        len(set(columns)) > 1
        and all(re.fullmatch("x[0-9]+", name) for name in columns)
        and len(set(columns)) == len(columns)
    ):
        names = columns
    own.names.symbols |= {name: sp.Symbol(name) for name in columns if name in ("e", "E", "i", "I")}
    functions = [] if basis is None else read_functions(own, basis)
    if not columns:
        own.names.require_no_product(RUN_TOGETHER)
    with located("response"):
        formula = own.expression(response)
        if {s.name for s in formula.free_symbols} != {"y"}:
            raise InputError(f"{formula} must be a formula in y, or in one column, alone")
    used = {s.name: s for function in functions for s in function.free_symbols}
    if data.predictors == 1 and "x" not in used and not columns and len(used) == 1 and not re.match("x|y", *used):
        names = list(used)
    variables = tuple(used.get(name, sp.Symbol(name)) for name in names)
    aliases = {"x1": variables[0]} if data.predictors == 1 else {}
    aliases |= {name.casefold(): variable for name, variable in zip(columns, variables)}
    moves = {s: aliases[name.casefold()] for name, s in used.items() if name.casefold() in aliases}
    functions = [function.xreplace(moves) for function in functions]
    for symbol in {s for function in functions for s in function.free_symbols} - set(variables):
        if columns or re.fullmatch("x[0-9]*|y", symbol.name):
            raise InputError(f"basis: {symbol} is not a predictor; they are {', '.join(names)}")
        reader.expression(symbol)
    if clash := {s.name for s in reader.field.parameters} & set(names):
        raise InputError(f"the data holds a parameter named {min(clash)}, like the variable of the fit: rename it")
    if basis is None:
        functions = _powers(variables, read_degree(1 if degree is None else degree), intercept)
    elif degree not in (None, 1):
        raise InputError("give a degree or a basis, not both")
    elif not intercept and any(not function.has(*variables) for function in functions):
        raise InputError("intercept=False contradicts the constant in the basis")
    reader.names.met |= {name: meaning for name, meaning in own.names.met.items() if not meaning.is_Symbol}
    return Model(variables, tuple(functions), formula.xreplace(dict.fromkeys(formula.free_symbols, Y)))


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
