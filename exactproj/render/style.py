"""The few things that books disagree on."""

import re
from dataclasses import dataclass
from typing import Literal

from exactproj import limits
from exactproj.errors import InputError, quoted

CHOICES = {"brackets": ("square", "round"), "solution": ("hat", "star"), "transpose": ("T", "prime")}
NAME = r"[A-Za-z]{1,8}(_hat)?(_[A-Za-z0-9]{1,8})?(_perp|⊥)?"


@dataclass(frozen=True)
class Style:
    brackets: Literal["square", "round"] = "square"
    solution: Literal["hat", "star"] = "hat"
    transpose: Literal["T", "prime"] = "T"
    projection: str = "p"
    error: str = "e"
    digits: int = 6  # significant digits of every decimal
    matrix: str = "A"
    vector: str = "b"

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) not in choices:
                raise InputError(f"style: {name} is {' or '.join(choices)}, not {quoted(given)}")
        for name in self.letters.values():
            if not isinstance(name, str) or not re.fullmatch(NAME, name):
                raise InputError(f"style: {quoted(name)} is not a name such as r, b_hat, b_W or b_perp")
        if type(self.digits) is not int or not 1 <= self.digits <= limits.SHOWN_DIGITS:
            raise InputError(f"digits: expected a whole number from 1 to the limit of {limits.SHOWN_DIGITS}")

    @property
    def letters(self) -> dict[str, str]:
        """By the key of the value that each names."""
        return {"A": self.matrix, "b": self.vector, "projection": self.projection, "error": self.error}
