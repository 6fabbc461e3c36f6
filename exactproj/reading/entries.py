"""One number in any accepted form, as an exact value in the Field of its problem."""

import numbers
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal

from flint import fmpq, fmpz

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.errors import InputError, located, quoted
from exactproj.exact.expressions import rational_expr, rational_value
from exactproj.exact.field import Field, Number, Scalar
from exactproj.reading import containers, spellings
from exactproj.reading.literals import from_float, from_mpmath, plain_number
from exactproj.reading.meanings import CONSTANTS, Meanings

type NumberLike = Any
"""An int, Fraction, Decimal, float, complex, SymPy expression, NumPy number, or text."""
type Floats = Literal["decimal", "binary"]
type Symbols = str | Iterable[str | sp.Symbol] | None


class EntryReader:
    def __init__(self, floats: Floats = "decimal", symbols: Symbols = None) -> None:
        if floats not in ("decimal", "binary"):
            raise InputError(f"floats: expected 'decimal' or 'binary', not {quoted(floats)}")
        self.floats, self.binary = floats, floats == "binary"
        self.field, self.names = Field(), Meanings()
        self.saw_decimals = False  # so that a page can show 0.225 and not 9/40
        self.bounded = True  # whether the limits on fields apply, as they must before elimination
        self.typed: list[sp.Expr] = []  # every entry that is not rational
        self.notes: list[str] = []  # for the page: what was passed over or reinterpreted
        listed = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols or ()
        for symbol in listed if isinstance(listed, Iterable) else [listed]:
            with located("symbols"):
                self._declare(sp.Symbol(symbol) if isinstance(symbol, str) else symbol)

    def expression(self, value: NumberLike) -> sp.Expr:
        """A formula of the problem, such as a function. Its decimals are as written, even if floats are binary."""
        exact = self._exact(value, binary_text=False)
        return exact if sp.made(exact) else rational_expr(exact)

    def scalar(self, value: NumberLike) -> Scalar:
        exact = self._exact(value, binary_text=self.binary)
        if not sp.made(exact):
            return exact
        if exact.is_Rational:
            return rational_value(exact)
        self.typed.append(exact)
        number = symbolic.convert.as_typed(self.field, exact)
        if self.bounded and isinstance(number, Number):
            symbolic.convert.require_small(number)
        return number

    def _exact(self, value: NumberLike, *, binary_text: bool) -> Any:
        """A FLINT rational, or else a SymPy expression."""
        self.saw_decimals |= isinstance(value, float | Decimal) or isinstance(value, str) and "." in value
        if isinstance(value, str):
            return self._from_text(value, binary_text)
        if isinstance(value, float):
            return from_float(float(value), binary=self.binary)
        if isinstance(value, int | fmpz | fmpq):
            return fmpq(int(value) if isinstance(value, bool) else value)
        if sp.made(value, "Expr") and not value.is_Matrix:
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
            from exactproj.reading import grammar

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
            if expr.has(getattr(sp, CONSTANTS[name])) and name not in self.names.symbols:
                self.names.meaning(name)
        if expr.has(sp.sign):
            expr = expr.replace(sp.sign, lambda x: symbolic.operations.call("sign", [x]))
        floats = {x: self.expression(float(x) if x == sp.Float(float(x)) else str(x)) for x in expr.atoms(sp.Float)}
        return expr.xreplace(floats) if floats else expr

    def _declare(self, symbol: sp.Symbol) -> None:
        if not isinstance(symbol, sp.Symbol):
            raise InputError(f"{quoted(symbol)} is not a plain symbol")
        if symbol.is_real is False or (symbol.is_real is None and symbol.is_complex):
            raise InputError(f"{symbol} is declared complex, but parameters are real: use x + I*y")
        if self.names.symbols.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {symbol}: list yours in symbols=")
