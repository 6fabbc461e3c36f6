"""The shortest decimal of each double in an array, by arithmetic and without printing.

A double is M·2ᵉ, for an integer M of 53 bits. A power of ten scales it to y = M·gap, where the gap to the next double
lies between 2 and 20. The decimals that round to the double are those within half a gap of y. Of them, the shortest
is a multiple of 100 if there is one (there cannot be two), else the nearest multiple of 10, else the nearest integer.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from flint import fmpq

from exactproj.exact.decimals import Decimals, Mask
from exactproj.exact.kernel import Floats, Integers

POINT = 56  # bits after the point of a gap, as a fixed-point number
MARGIN = 1e-9  # y is known to about 10⁻¹³, so a comparison that is closer than this is not trusted
ROWS = 1 << 14  # worked on at once, so that they stay in cache


class Scales(NamedTuple):
    """For each value of a double's exponent field: the power of ten, and the gap in two parts."""

    tens: Integers
    fixed: Integers
    rest: Floats


def shortest_decimals(floats: Floats) -> tuple[Decimals, Mask]:
    """The decimals, with trailing zeros, and the few rows that arithmetic leaves open and that must be printed."""
    parts = (_of_rows(floats[start : start + ROWS]) for start in range(0, len(floats), ROWS))
    mantissas, exponents, open_rows = map(np.concatenate, zip(*parts))
    return Decimals(mantissas, exponents), open_rows


def _of_rows(floats: Floats) -> tuple[Integers, Integers, Mask]:
    scales, bits = _scales(), np.abs(floats).view(np.int64)
    field, M = bits >> 52, bits & (2**52 - 1) | 2**52
    fixed = scales.fixed.take(field)
    gap = fixed * 2.0**-POINT
    rough = (M * gap).astype(np.int64)
    hundreds = rough // 100 * 100
    # The products wrap around, but their difference is small and so comes out right.
    y = (M * fixed - (rough << POINT)) * 2.0**-POINT + M * scales.rest.take(field) + (rough - hundreds)
    best = np.rint(y)
    closest_call = 0.5 - np.abs(best - y)
    for step in (10, 100):
        candidate = np.rint(y / step) * step
        distance = np.abs(candidate - y)
        room = gap / 2 - distance
        best += (candidate - best) * (room > 0)
        closest_call = np.minimum(closest_call, np.minimum(np.abs(room), step / 2 - distance))
    # Below a power of two the gap is half as wide, and subnormal numbers have fewer bits.
    is_open = (closest_call < MARGIN) | (M == 2**52) | (field == 0)
    return (hundreds + best.astype(np.int64)) * np.sign(floats).astype(np.int64), scales.tens.take(field), is_open


@cache
def _scales() -> Scales:
    tens, fixed, rest = [], [], []
    gap, power = fmpq(10**324, 2**1075), -324
    for _ in range(2047):
        if gap >= 20:
            gap, power = gap / 10, power + 1
        tens.append(power)
        fixed.append(int((gap * 2**POINT).floor()))
        rest.append(float(gap - fmpq(fixed[-1], 2**POINT)))
        gap *= 2
    return Scales(np.array(tens), np.array(fixed), np.array(rest))
