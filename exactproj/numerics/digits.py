"""The correct digits of each entry."""

import math
from collections.abc import Sequence

from flint import arb, ctx

from exactproj.exact.field import Scalar
from exactproj.numerics.backward import size
from exactproj.teaching import wording

ALL = 17.0  # the digits of an entry that is exactly right
TINY = 1e-4  # of the largest, below which an entry is judged beside that


def scales(exact: Sequence[Scalar], columns: Sequence[arb], right: arb) -> list[arb]:
    """What the error of each entry is measured against, from the lengths of A's columns and of b.

    An entry is tiny only if its part in Ax is too: the slope against Unix time is small, and matters.
    """
    sizes = list(map(size, exact))
    largest = max(sizes, key=arb.mid)
    part = max((own * column for own, column in zip(sizes, columns)), key=arb.mid)
    found = []
    for own, column in zip(sizes, columns):
        beside = largest if column.is_zero() else (part / column).min(largest) if part > 0 else right / column
        found.append(own if own > TINY * beside else beside)
    return found


def correct_digits(got: Scalar | None, exact: Scalar, scale: arb) -> float:
    if got is None or not got - exact:
        return 0.0 if got is None else ALL
    with ctx.workprec(512):
        error = size(got - exact) / (1 if scale.is_zero() else scale)
    return min(max(0.0, -float(error.log()) / math.log(10)), ALL)


def report_line(label: str, got: Scalar | None, exact: Scalar, digits: float) -> str:
    shown = "not finite" if got is None else wording.decimal(got, 17)
    fraction = wording.number(exact)
    fraction = "" if fraction.startswith("about") or "/" not in fraction else f" ({fraction})"
    score = math.floor(10 * digits) / 10
    return f"{label} = {shown}, exact {wording.decimal(exact, 20)}{fraction}: {score} correct digits"
