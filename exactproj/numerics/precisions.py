"""The formats that a solver works in."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from exactproj.errors import InputError, quoted
from exactproj.reading.arrays import load_array


class Precision(NamedTuple):
    name: str
    dtype: Any

    @property
    def unit(self) -> float:
        """The largest relative error of one rounding."""
        return float(np.finfo(self.dtype).eps) / 2

    def tolerance(self, m: int, n: int) -> float:
        """The backward error that a stable solver stays within. Sums gather error with the root of their length.
        LAPACK's SVD also stops once what is left is below 10 roundings, or about 100 in double precision."""
        return (2 * max(10, self.unit**-0.125) + 4 * math.sqrt(max(m, n))) * self.unit

    def nearest(self, value: fmpq) -> float:
        """Correctly rounded. Going by way of a double could round twice, so the neighbours are tried."""
        guess = self.dtype(int(value.p) / int(value.q))
        around = map(float, (guess, *(np.nextafter(guess, self.dtype(end)) for end in (-np.inf, np.inf))))
        return min(filter(math.isfinite, around), key=lambda x: abs(fmpq(*x.as_integer_ratio()) - value))


HALF, SINGLE, DOUBLE = Precision("half", np.float16), Precision("single", np.float32), Precision("double", np.float64)


def named(name: Any) -> Precision:
    for precision in (HALF, SINGLE, DOUBLE):
        if name == precision.name:
            return precision
    raise InputError(f"precision: expected half, single or double, not {quoted(name)}")


def of(values: Any) -> Precision:
    """That of an array, or of the NumPy numbers in a list. Anything else is taken for doubles."""
    if isinstance(values, Path) and values.suffix.lower() == ".npy":
        values = load_array(values)
    while isinstance(values, list | tuple) and values:
        values = values[0]
    kind = str(getattr(values, "dtype", "")).rpartition(".")[2].lower()
    return HALF if kind == "float16" else SINGLE if kind in ("float32", "complex64") else DOUBLE
