"""How a problem was read, and the same problem posed again at a point."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sympy as sp

from exactproj.errors import InputError, located
from exactproj.exact import conditions
from exactproj.exact.matrix import Mat
from exactproj.exact.operations import substituted
from exactproj.reading.entries import NumberLike
from exactproj.reading.reader import Reader


@dataclass
class Given:
    reader: Reader
    # The arguments of the topic's function, as exact values. One that is costly to list is a `partial`.
    arguments: dict[str, Any] = field(default_factory=dict)
    conditions: list[sp.Rel] = field(default_factory=list)  # of weights and the like

    def note_domain(self) -> None:
        """Adds where the entries are defined. From then on, roots are taken with those signs in mind."""
        self.conditions = conditions.merged([self.conditions, conditions.domain(self.reader.field, self.reader.typed)])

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
            return argument.to_sympy().applyfunc(partial(substituted, values=values))
        case list() | tuple():
            return [_at(item, values) for item in argument]
        case sp.Eq():
            return sp.Eq(*_at(argument.args, values), evaluate=False)
        case sp.Expr():
            return substituted(argument, values)
    return argument
