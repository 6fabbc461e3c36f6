"""The data of a fit, as batches of rows (x…, y, weight)."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from flint import fmpq, fmpz

from exactproj.errors import InputError, quoted
from exactproj.exact.batches import Batch
from exactproj.exact.field import Scalar
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.exact.tidy import to_expr
from exactproj.reading import containers
from exactproj.reading.reader import TALL

if TYPE_CHECKING:
    from exactproj.exact.decimals import Decimals

LISTED = 500  # rows in a batch of exact numbers
CODED_BITS = 1_000  # of the common denominator of weights that stay in an array


def _as_it_is() -> None:
    """Data without a factor has no level to drop."""


class Source(NamedTuple):
    """A column that the predictors come from. A factor gives one of them for each of its levels."""

    name: str
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    batches: Callable[[], Iterator[Batch]]  # each call starts again from the first row
    predictors: int
    weighted: bool
    names: list[str] = field(default_factory=list)  # of a table's columns: x…, y; "" for an index
    titles: list[str] = field(default_factory=list)  # those names as the page has them, with any unit
    origins: dict[int, datetime.date] = field(default_factory=dict)  # of predictors that are dates
    labels: list[str] = field(default_factory=list)  # of predictors that were given as a frame
    account: Callable[[], list[str]] = list  # of how a table was read, after a pass over it
    sources: list[Source] = field(default_factory=list)  # of a table's predictors, in their order
    # After a pass: the data without the levels that no complete row has, or None if there are none such.
    narrowed: Callable[[], Dataset | None] = _as_it_is
    has_derived_weights: bool = False  # whether they are a function of a column
    has_sigma: bool = False  # whether the weights are 1/σ², for known uncertainties


def reweighted(data: Dataset, weight: Callable[[Scalar], Scalar], *, has_sigma: bool) -> Dataset:
    """The data with a function of its last column for the weights."""
    return replace(
        data,
        batches=partial(_reweighted, data.batches, weight),
        narrowed=partial(_narrowed, data, weight, has_sigma),
        weighted=True,
        has_derived_weights=True,
        has_sigma=has_sigma,
    )


def inverse_square(sigma: Scalar) -> Scalar:
    if not is_constant(sigma) or not is_real(sigma) or sign(sigma) <= 0:
        raise InputError(f"sigma: an uncertainty must be a positive number, and one is {to_expr(sigma)}")
    return fmpq(1) / (sigma * sigma)


def _narrowed(data: Dataset, weight: Callable[[Scalar], Scalar], has_sigma: bool) -> Dataset | None:
    return (fewer := data.narrowed()) and reweighted(fewer, weight, has_sigma=has_sigma)


def _reweighted(batches: Callable[[], Iterator[Batch]], weight: Callable[[Scalar], Scalar]) -> Iterator[Batch]:
    """Many fractions with unlike denominators have no place in an array. Their rows are listed, a few at a time."""
    for batch in batches():
        if batch.columns and len(batch) >= TALL and (coded := _coded(batch.columns[-1], weight)):
            weighed = complete_rows([*batch.columns[:-1], coded], True, str)
            yield replace(weighed, left_out=batch.left_out + weighed.left_out)
            continue
        yield Batch(left_out=batch.left_out)
        for start in range(0, len(batch), LISTED):
            rows = [(*row[:-1], weight(row[-1])) for row in batch.rows(range(start, min(start + LISTED, len(batch))))]
            yield Batch(listed=(kept := [row for row in rows if row[-1]]), left_out=len(rows) - len(kept))


def _coded(column: Decimals, weight: Callable[[Scalar], Scalar]) -> Decimals | None:
    """The weights as a table of their different values, or None if those are too many or too unlike."""
    from exactproj.exact.decimals import Coded

    (firsts, places), table, common = column.distinct(), [], fmpz(1)
    for row in firsts:
        table.append(found := cast(fmpq, weight(column.values([row])[0])))
        if (common := common.lcm(found.q)).bit_length() + found.p.bit_length() > CODED_BITS or len(table) > LISTED:
            return None
    return Coded(places, table=table)


def complete_rows(columns: Sequence[Decimals], weighted: bool, place: Callable[[int], str]) -> Batch:
    """The batch without the rows that lack a value or have no weight. The weights are the last column."""
    import numpy as np

    keep = np.ones(len(columns[0]), bool)
    for column in columns:
        if column.missing is not None:
            keep &= ~column.missing
    if weighted:
        signs = columns[-1].signs()
        if (negative := keep & (signs < 0)).any():
            raise InputError(f"{place(int(negative.argmax()))}: a weight must not be negative")
        keep &= signs > 0
    left_out = int((~keep).sum())
    return Batch([column.take(keep) for column in columns] if left_out else columns, left_out=left_out)


def days_since(origin: datetime.date, moment: Any) -> fmpq:
    days, start = containers.days(moment) if containers.is_moment(moment) else None, containers.days(origin)
    if days is None or start is None:
        raise InputError(f"{quoted(moment)} stands among dates")
    return days - start
