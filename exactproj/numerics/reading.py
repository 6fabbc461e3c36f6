"""What a solver was given and what it returned, as the numbers that it saw."""

import re
from typing import Any, Unpack

import numpy as np

from exactproj.errors import InputError, located
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import as_ball
from exactproj.exact.rational import RationalMat
from exactproj.numerics.precisions import DOUBLE, Precision
from exactproj.reading.literals import plain_number
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader

LOST = re.compile(r"(?i)(?<![a-z])(nan|inf|infinity)(j|\b)")


class SolverReader(Reader):
    """Reads as a floating-point program does: a decimal in text is the nearest number of its precision."""

    def __init__(self, precision: Precision = DOUBLE, **reading: Unpack[FileKeywords]) -> None:
        super().__init__("binary", **reading)
        self.precision = precision

    def scalar(self, value: Any) -> Any:
        if isinstance(value, str) and "/" not in value and plain_number(value) is not None:
            with np.errstate(over="ignore"):
                value = float(self.precision.dtype(float(value)))
        number = super().scalar(value)
        if self.field.parameters:
            raise InputError(f"{self.field.parameters[0]} is not a number")
        return number

    def computed(self, value: MatrixLike, name: str) -> list[list[Scalar | None]]:
        """The entries, with None for nan and inf, which a failing solver returns."""
        with located(name):
            return [[None if _is_lost(x) else self.scalar(x) for x in row] for row in self.cells(value).rows]


def as_array(M: Mat) -> np.ndarray:
    """The nearest doubles."""
    if isinstance(M, RationalMat) and max(M.height(), M.den.bit_length()) < 900:
        with np.errstate(all="ignore"):
            return np.array(M.num.entries(), float).reshape(M.shape) / float(M.den)
    entries = [complex(as_ball(x)) for x in M.entries()]
    array = np.reshape(entries, M.shape)
    return array if array.imag.any() else array.real


def _is_lost(x: Any) -> bool:
    return x is None or not isinstance(x, int) and bool(LOST.search(str(x)))
