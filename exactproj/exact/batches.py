"""Rows of data, a batch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from exactproj.exact.field import Scalar

if TYPE_CHECKING:
    from exactproj.exact.decimals import Decimals

Row = tuple[Scalar, ...]


@dataclass(frozen=True)
class Batch:
    """Either columns in arrays, or rows of exact numbers of any kind."""

    columns: Sequence[Decimals] = ()
    listed: Sequence[Row] = ()
    left_out: int = 0  # rows with a missing value or a weight of zero

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else len(self.listed)

    def rows(self, chosen: range | list[int] | None = None) -> list[Row]:
        if self.columns:
            return list(zip(*(column.values(chosen) for column in self.columns)))
        return list(self.listed) if chosen is None else [self.listed[k] for k in chosen]
