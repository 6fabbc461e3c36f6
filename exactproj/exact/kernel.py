"""Exact Gram matrices of tall data at the speed of floating point.

Integers are cut into limbs of 20 bits. A product of two limbs is at most 2⁴⁰ and a block of
4,096 rows sums to at most 2⁵², so float64 BLAS computes it without rounding.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from exactproj.errors import VerificationError
from exactproj.exact.cores import on_all_cores
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

LIMB = 20
MASK = (1 << LIMB) - 1
BLOCK = 4096
SLICE = 8 * BLOCK  # rows in hand at once: they stay in cache, and int64 holds their sums
_THREAD_POOLS = ThreadpoolController()


@dataclass(frozen=True)
class Column:
    """The numbers unit · Σₖ limbs[k]·2^(20k), one for each row."""

    limbs: NDArray[np.signedinteger]
    unit: fmpq

    @staticmethod
    def of(integers: Integers, unit: fmpq | int = 1) -> Column:
        if (bits := bit_length(integers)) <= LIMB:  # the usual case, which needs no copy
            return Column(integers[None], fmpq(unit))
        limbs = [integers >> shift for shift in range(0, bits, LIMB)]
        return Column(np.array([limb & MASK for limb in limbs[:-1]] + limbs[-1:]), fmpq(unit))

    @staticmethod
    def of_doubles(doubles: Floats) -> Column:
        """Their binary values. Each limb is the leading bits of what is left, so nothing is rounded."""
        rest, scratch = doubles, np.abs(doubles)
        largest = scratch.max()
        smallest = scratch.min() or scratch[scratch > 0].min(initial=largest)
        shifts = range(math.frexp(math.ulp(smallest))[1] - 1, math.frexp(largest or math.ulp(0))[1], LIMB)
        limbs = np.empty((len(shifts), len(rest)), np.int32)
        for k in reversed(range(len(shifts))):
            place = math.ldexp(1, shifts[k])
            limbs[k] = np.divide(rest, place, out=scratch)  # the cast drops the fraction
            if not k:
                break
            scratch[:] = limbs[k]
            scratch *= place
            rest = np.subtract(rest, scratch, out=None if rest is doubles else rest)
            if not (rest[0] or rest.any()):
                break
        return Column(limbs[k:], fmpq(2) ** shifts[k])

    def shifted(self, exponents: Integers | int) -> Column:
        """Each number times 10^exponent."""
        least = int(np.min(exponents))
        column = Column(self.limbs, self.unit * fmpq(10) ** least)
        if least == (most := int(np.max(exponents))):
            return column
        return column * Column.looked_up([fmpq(10**k) for k in range(most - least + 1)], np.asarray(exponents) - least)

    @staticmethod
    def looked_up(values: Sequence[fmpq], places: Integers) -> Column:
        """values[place] for each row. No value may be negative, since these limbs carry no sign."""
        numerators, den = fmpq_mat(1, len(values), values).numer_denom()
        whole = list(map(int, numerators.entries()))
        table = np.array([[x >> shift & MASK for x in whole] for shift in range(0, max(whole).bit_length() or 1, LIMB)])
        return Column(table.take(places, axis=1), fmpq(1, den))

    def __mul__(self, other: Column) -> Column:
        long, short = sorted((self.limbs, other.limbs), key=len, reverse=True)
        if np.int8 in (long.dtype, short.dtype):  # only an indicator, of zeros and ones, is held as int8
            return Column(long * short, self.unit * other.unit)
        limbs = np.zeros((len(long) + len(short) + 1, long.shape[1]), np.int64)
        for k, limb in enumerate(short):
            limbs[k : k + len(long)] += long * limb.astype(np.int64, copy=False)
        for k in range(len(limbs) - 1):
            limbs[k + 1] += limbs[k] >> LIMB
            limbs[k] &= MASK
        while len(limbs) > 1 and np.abs(top := (limbs[-1] << LIMB) + limbs[-2]).max() <= MASK:
            limbs = limbs[:-1]
            limbs[-1] = top
        return Column(limbs, self.unit * other.unit)


def summed(part: Callable[[int], Mat], starts: range) -> Mat:
    """The total over slices of the rows. Each slice has one core, since BLAS's own threads would stall."""
    # The limit holds for the whole process. Public calls take turns, so the caller's setting is what comes back.
    with _THREAD_POOLS.limit(limits=1, user_api="blas"):
        return reduce(operator.add, on_all_cores(part, starts))


def place_values(columns: Sequence[Column]) -> RationalMat:
    """The matrix that puts limbs together again."""
    places = [(j, k) for j, column in enumerate(columns) for k in range(len(column.limbs))]
    values = fmpq_mat(len(places), len(columns))
    for row, (j, k) in enumerate(places):
        values[row, j] = columns[j].unit * (1 << LIMB * k)
    return RationalMat(*values.numer_denom())


def inner_products(left: Sequence[Column], right: Sequence[Column]) -> Integers:
    """The inner product of each limb on the left with each on the right, by BLAS.

    They are confirmed in wrapping 64-bit integers on one probe (Freivalds).
    """
    counts = [sum(len(column.limbs) for column in side) for side in (left, right)]
    probe = np.array([pow(6364136223846793005, k + 1, 2**63) for k in range(counts[1])])
    total, probed = np.zeros(counts, np.int64), np.zeros(counts[0], np.int64)
    for start in range(0, left[0].limbs.shape[1], BLOCK):
        block = _block(left, start)
        other = block if left is right else _block(right, start)
        floats = block.astype(np.float64)
        total += (floats @ (floats if left is right else other.astype(np.float64)).T).astype(np.int64)
        probed += np.einsum("kr,r->k", block, np.einsum("k,kr->r", probe, other))
    if not np.array_equal(probed, total @ probe):
        raise VerificationError("this machine's BLAS returned a wrong product")
    return total


def _block(columns: Sequence[Column], start: int) -> Integers:
    return np.concatenate([column.limbs[:, start : start + BLOCK] for column in columns], dtype=np.int64)


def bit_length(integers: Integers) -> int:
    return max(int(integers.max()), -int(integers.min())).bit_length()
