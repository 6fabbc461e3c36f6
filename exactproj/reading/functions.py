"""Lists of functions, their degree and their variable."""

import operator
from collections.abc import Sequence
from typing import Any

import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.reading import pasted
from exactproj.reading.reader import Reader

RUN_TOGETHER = "([a-zA-Z]|pi|sin|cos|tan|exp|log|ln|sqrt)[xt]|[xt]([a-z]|sin|cos|exp|log|ln)"


def read_degree(degree: Any) -> int:
    if not hasattr(degree, "__index__") or operator.index(degree) < 0:
        raise InputError(f"degree: expected a whole number that is not negative, not {quoted(degree)}")
    limits.require(operator.index(degree), limits.DEGREE, "degree: it")
    return operator.index(degree)


def read_functions(reader: Reader, basis: Any, name: str = "basis") -> list[sp.Expr]:
    """Reads functions from a list, or from text such as "1, x, sin(x)"."""
    with located(name):
        if isinstance(basis, str):
            basis = [entry for row in pasted.cells(basis).rows for entry in row]
        items = list(basis) if hasattr(basis, "__iter__") or isinstance(basis, sp.MatrixBase) else [basis]
        if not items:
            raise InputError("it is empty")
        limits.require(len(items), limits.BASIS, "the number of functions")
    functions = []
    for k, item in enumerate(items, 1):
        with located(f"{name}: function {k}"):
            functions.append(reader.expression(item))
    return functions


def variable_of(functions: Sequence[sp.Expr], reader: Reader) -> sp.Symbol:
    """x if it is there; or else the only symbol, or t among several."""
    reader.names.require_no_product(RUN_TOGETHER)
    symbols = {symbol.name: symbol for function in functions for symbol in function.free_symbols}
    if len(symbols) > 1 and not {"x", "t"} & symbols.keys():
        raise InputError(f"cannot tell the variable among {', '.join(sorted(symbols))}: call it x")
    only = next(iter(symbols.values()), None)
    return symbols.get("x", symbols.get("t", only)) or reader.names.meaning("x")
