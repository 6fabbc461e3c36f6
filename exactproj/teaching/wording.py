"""Exact values inside a sentence."""

from exactproj.exact.factoring import size
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.signs import is_constant
from exactproj.exact.tidy import printable
from exactproj.render.notation import Notation
from exactproj.render.scalars import Scalars
from exactproj.render.source import source
from exactproj.render.values import Values

LONG = 60  # characters, past which a number is given by a decimal


def number(x: Scalar) -> str:
    if size(x) <= LONG and len(text := source(printable(x))) <= LONG:
        return text
    if not is_constant(x):
        return "a long expression"
    return f"about {decimal(x, 12)}"


def decimal(x: Entry, digits: int) -> str:
    return Values(Scalars(Notation()), digits, printable).decimal(x).source


def position(M: Mat, k: int) -> str:
    """Names the place of the kth entry, counted row by row."""
    return f"entry {k + 1}" if M.n == 1 else f"row {k // M.n + 1}, column {k % M.n + 1}"


def differences(left: Mat, right: Mat) -> list[int]:
    return [k for k, gap in enumerate((left - right).entries()) if gap]


def contrast(left: Mat, right: Mat) -> str:
    """What the left side is, against what it should be."""
    if left.shape != right.shape:
        return f"it is {left.m} × {left.n}, not {right.m} × {right.n}"
    if left.n == 1 and left.m <= 6:
        sides = [", ".join(map(number, M.entries())) for M in (left, right)]
        got, wanted = (f"({side})" if left.m > 1 else side for side in sides)
        return f"it gives {got}, not {'0' if right.is_zero() else wanted}"
    k = differences(left, right)[0]
    return f"{position(left, k)} gives {number(left.entries()[k])}, not {number(right.entries()[k])}"
