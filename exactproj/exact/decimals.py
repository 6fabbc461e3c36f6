"""A column of data held in NumPy arrays: no Python object for each cell, and no rounding."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactproj.exact.kernel import Column, Integers

Mask = NDArray[np.bool_]
WORD = 60  # bits of a mantissa that `mantissas` holds when there is a `high` part


@dataclass(frozen=True)
class Decimals:
    """unit · (high·2⁶⁰ + mantissa) · 10^exponent in each row, except in the `odd` rows."""

    mantissas: NDArray[Any]  # integers; or doubles, which stand for their binary values and take no unit or exponent
    exponents: Integers | int = 0
    unit: fmpq | int = 1
    high: Integers | None = None
    odd: dict[int, fmpq] = field(default_factory=dict)  # such as 1/3; their mantissas are 0
    missing: Mask | None = None

    def __len__(self) -> int:
        return len(self.mantissas)

    def take(self, keep: Mask) -> Decimals:
        places = np.cumsum(keep) - 1
        return replace(
            self,
            mantissas=self.mantissas[keep],
            exponents=self.exponents if isinstance(self.exponents, int) else self.exponents[keep],
            high=None if self.high is None else self.high[keep],
            odd={int(places[row]): value for row, value in self.odd.items() if keep[row]},
            missing=None,
        )

    def column(self, rows: slice) -> Column:
        """These rows, in the form that the Gram kernel takes."""
        if self.mantissas.dtype == np.float64:
            return Column.of_doubles(self.mantissas[rows])
        column = Column.of(self.mantissas[rows], self.unit)
        if self.high is not None:
            low = np.zeros((WORD // 20, len(column.limbs[0])), np.int64)
            low[: len(column.limbs)] = column.limbs
            column = Column(np.concatenate([low, Column.of(self.high[rows]).limbs]), column.unit)
        return column.shifted(self.exponents if isinstance(self.exponents, int) else self.exponents[rows])

    def values(self, rows: range | list[int] | None = None) -> list[fmpq]:
        rows = range(len(self)) if rows is None else rows
        chosen = np.asarray(rows, np.intp)
        whole = self.mantissas[chosen].tolist()
        if self.mantissas.dtype == np.float64:
            whole = [fmpq(*x.as_integer_ratio()) for x in whole]
        if self.high is not None:
            whole = [(high << WORD) + low for high, low in zip(self.high[chosen].tolist(), whole)]
        exponents = np.broadcast_to(self.exponents, len(self))[chosen].tolist()
        scales = {k: self.unit * fmpq(10) ** k for k in set(exponents)}
        return [self.odd.get(row) or scales[k] * m for row, m, k in zip(rows, whole, exponents)]

    def distinct(self) -> tuple[list[int], Integers]:
        """One row for each way in which a value is held here, and for every row its place among those."""
        parts = [self.mantissas, *(part for part in (self.exponents, self.high) if isinstance(part, np.ndarray))]
        places = np.zeros(len(self), np.int64)
        places[list(self.odd)] = range(1, len(self.odd) + 1)
        for part in parts:
            combined = places * len(self) + np.unique(part, return_inverse=True)[1]
            _, firsts, places = np.unique(combined, return_index=True, return_inverse=True)
        return firsts.tolist(), places

    def signs(self) -> Integers:
        signs = np.sign(self.mantissas if self.high is None else np.where(self.high, self.high, self.mantissas))
        signs[list(self.odd)] = [(x > 0) - (x < 0) for x in self.odd.values()]
        return np.asarray(signs)

    def floats(self) -> NDArray[np.float64]:
        """Close to the values, for pictures and for searching."""
        whole = self.mantissas + (0.0 if self.high is None else self.high * 2.0**WORD)
        result = whole * 10.0 ** np.asarray(self.exponents, float) * float(self.unit)
        result[list(self.odd)] = list(map(float, self.odd.values()))
        return np.asarray(result)


@dataclass(frozen=True)
class Coded(Decimals):
    """A column of few different fractions, such as the weights 1/σ². Each mantissa is a place in their table."""

    table: Sequence[fmpq] = ()

    def column(self, rows: slice) -> Column:
        return Column.looked_up(self.table, self.mantissas[rows])

    def values(self, rows: range | list[int] | None = None) -> list[fmpq]:
        return [self.table[k] for k in (self.mantissas if rows is None else self.mantissas[rows]).tolist()]

    def signs(self) -> Integers:
        return np.array([(x > 0) - (x < 0) for x in self.table])[self.mantissas]

    def floats(self) -> NDArray[np.float64]:
        return np.array(list(map(float, self.table)))[self.mantissas]
