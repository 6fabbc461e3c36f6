"""Expressions as text that both SymPy and exactproj's own grammar read back."""

import builtins
import json
import keyword
import re
from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq, fmpz

from exactproj import deferred_sympy as sp
from exactproj.exact.expressions import as_real_root
from exactproj.exact.tidy import Printable
from exactproj.render.boxes import ATOM, POWER, PRODUCT, SUM, Box, between, row
from exactproj.render.notation import Notation
from exactproj.render.scalars import Scalars

_RESERVED = {name.lower() for name in (*keyword.kwlist, "na", "null", "inf", "infinity", "e", "i", "j")}


class _Python(Notation):
    signs = Notation.signs | {"pi": "pi", "e": "E", "i": "I", "oo": "oo", "≤": " <= ", "≥": " >= "}

    def symbol(self, name: str, *, bold: bool = False, hat: bool = False) -> Box:
        taken = name.lower() in _RESERVED or hasattr(builtins, name) or hasattr(sp, name)
        word = re.fullmatch(r"[a-zA-Z](_?[0-9]+)?|alpha|theta|phi|omega|mu|sigma|tau|rho", name)
        return self.atom(name if word and not taken else f"Symbol({json.dumps(name, ensure_ascii=False)})")

    def juxtaposed(self, factors: Sequence[Box]) -> Box:
        return between(self.atom("*"), (self.bound(f, POWER) for f in factors)) if len(factors) > 1 else factors[0]

    def power(self, base: Box, exponent: Box) -> Box:
        return row([self.bound(base, ATOM), self.atom("**"), self.bound(exponent, ATOM)], POWER)

    def root(self, inner: Box, index: int) -> Box:
        return self.function("sqrt", inner) if index == 2 else self.power(inner, self.atom(f"1/{index}", PRODUCT))

    def function(self, name: str, argument: Box, exponent: Box | None = None) -> Box:
        call = super().function(name, argument)
        return call if exponent is None else self.power(call, exponent)


class _Source(Scalars):
    def function_name(self, expr: sp.Expr) -> str:
        return str(expr.func.__name__)

    def other(self, expr: sp.Basic) -> Box:
        n = self.n
        if expr.is_Atom and not expr.args and (expr.is_NumberSymbol or expr.is_Float or expr in (sp.nan, sp.true)):
            return n.atom(str(expr), SUM if expr.is_Float and expr < 0 else ATOM)
        if root := as_real_root(expr):
            return self.call("real_root", root.base, sp.Integer(root.exp.q))
        if isinstance(expr, sp.CRootOf):
            return self.call("CRootOf", expr.poly.as_expr(sp.Symbol("x")), sp.Integer(expr.index))
        if isinstance(expr, sp.And | sp.Or):
            joint = n.atom(" & " if isinstance(expr, sp.And) else " | ")
            return between(joint, (n.parens(self(part)) for part in expr.args), SUM)
        if isinstance(expr, sp.Tuple):
            return self.call("", *expr.args)
        if isinstance(expr, sp.Eq | sp.Ne):
            return self.call("Eq" if isinstance(expr, sp.Eq) else "Ne", *expr.args)
        if isinstance(expr, sp.exp | sp.Abs | sp.Piecewise | sp.Integral):
            return self.call(type(expr).__name__, *expr.args)
        return super().other(expr)

    def call(self, name: str, *arguments: sp.Basic) -> Box:
        return self.n.function(name, between(self.n.sign(","), map(self, arguments)))


def source(value: Printable | int) -> str:
    return str(fmpq(value)) if isinstance(value, fmpq | fmpz | int) else _printed(value)


@lru_cache(maxsize=1024)
def _printed(expr: Printable) -> str:
    return _Source(_Python())(expr).source
