"""How a problem was read, and the same problem posed again at a point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.errors import InputError, located
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_constant, is_positive
from exactproj.reading.entries import NumberLike
from exactproj.reading.reader import Reader


@dataclass
class Given:
    reader: Reader
    # The arguments of the topic's function, as exact values. One that is costly to list is a `partial`.
    arguments: dict[str, Any] = field(default_factory=dict)
    conditions: list[sp.Rel] = field(default_factory=list)  # of weights and the like

    def assume_positive(self, x: Scalar, *, strictly: bool = True) -> bool:
        """Whether x can be positive, or not negative. If that depends on the parameters, it becomes a condition."""
        if is_constant(x):
            return is_positive(x, strictly=strictly)
        needed = symbolic.conditions.positive(x, strictly=strictly)
        self.conditions += needed or []
        return needed is not None

    def note_domain(self) -> None:
        """Adds where the entries are defined. From then on, roots are taken with those signs in mind."""
        self.conditions = symbolic.conditions.merged(
            [self.conditions, symbolic.conditions.domain(self.reader.field, self.reader.typed)]
        )

    def arguments_at(self, point: Mapping[Any, NumberLike]) -> dict[str, Any]:
        known = self.reader.names.symbols
        reader, values = Reader(self.reader.floats, known.values()), {}
        for name, number in point.items():
            with located(f"subs: {name}"):
                if (symbol := known.get(str(name))) is None:
                    raise InputError(f"not a parameter of this problem ({', '.join(known) or 'it has none'})")
                value = values[symbol] = reader.expression(number)
                if broken := [k for k, v in symbol.assumptions0.items() if getattr(value, f"is_{k}") is (not v)]:
                    raise InputError(f"{value} contradicts what the symbol assumes ({min(broken, key=len)})")
        return {name: _at(argument, values) for name, argument in self.arguments.items()}


def _at(argument: Any, values: Mapping[sp.Symbol, sp.Expr]) -> Any:
    match argument:
        case partial():
            return _at(argument(), values)
        case Mat():
            return argument.to_sympy().applyfunc(partial(symbolic.operations.substituted, values=values))
        case list() | tuple():
            return [_at(item, values) for item in argument]
        case sp.Eq():
            return sp.Eq(*_at(argument.args, values), evaluate=False)
        case sp.Expr():
            return symbolic.operations.substituted(argument, values)
    return argument
