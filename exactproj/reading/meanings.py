"""What each name in users' text stands for: a constant, or else a parameter."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError

# Each with SymPy's name for it.
CONSTANTS = {
    "pi": "pi",
    "Pi": "pi",
    "e": "E",
    "E": "E",
    "i": "I",
    "I": "I",
    "EulerGamma": "EulerGamma",
    "Catalan": "Catalan",
}
TWO_JS = "j could be the imaginary unit or a parameter: write i for the one, or say symbols='j' for the other"


@dataclass
class Meanings:
    """What each name means, and which have been met."""

    symbols: dict[str, sp.Symbol] = field(default_factory=dict)
    met: dict[str, sp.Expr] = field(default_factory=dict)
    guessed: list[str] = field(default_factory=list)  # parameters that nobody declared

    def imaginary_j(self) -> sp.Expr:
        """The j of Python's 2j."""
        if "j" in self.guessed:
            raise InputError(TWO_JS)
        self.met["j"] = sp.I
        return sp.I

    def require_no_product(self, pattern: str) -> None:
        """`nx` is one name, but where x is the variable it is surely meant as a product."""
        for name in self.guessed:
            if re.fullmatch(pattern, name) and name != "xi":
                raise InputError(f"{name} reads as one name: write a product with *, and an argument in brackets")

    def meaning(self, name: str) -> sp.Expr:
        if name not in self.symbols and name not in CONSTANTS:
            if self.met.get(name) is sp.I:
                raise InputError(TWO_JS)
            self.symbols[name] = sp.Symbol(name)
            self.guessed.append(name)
        self.met[name] = self.symbols[name] if name in self.symbols else getattr(sp, CONSTANTS[name])
        return self.met[name]
