"""Plain numbers: decimal text and floats, read exactly."""

import math
import re
from itertools import count
from typing import Any

from flint import fmpq, fmpz

from exactproj import limits
from exactproj.errors import InputError

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PLAIN = re.compile(rf"\s*([-+]?)({NUMBER})(?:/({NUMBER}))?\s*")
SMALL = 1000  # a float that is p/q, with neither beyond this, means p/q


def plain_number(text: str, *, binary: bool = False) -> fmpq | None:
    """The value of `-12`, `0.1`, `1e-6` or `2/3`; None for any other text."""
    match = _PLAIN.fullmatch(text)
    if match is None:
        return None
    sign, top, bottom = match.groups()
    value = decimal(top, binary=binary)
    if bottom is not None:
        if not (divisor := decimal(bottom, binary=binary)):
            raise InputError("division by zero")
        value /= divisor
    return -value if sign == "-" else value


def decimal(text: str, *, binary: bool = False) -> fmpq:
    """Exactly as written; or, if binary, the nearest double. A whole number in digits alone is always itself."""
    if binary and not text.isdigit():
        return from_float(float(text), binary=True)
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    limits.require(len(mantissa), limits.ANSWER_DIGITS, "the number of digits in a number")
    shift = int(fmpz(exponent.lstrip("+") or 0))
    limits.require(abs(shift), limits.DIGITS, "the exponent of a number")
    shift -= len(fraction)
    digits = fmpz(whole + fraction)
    return fmpq(digits, fmpz(10) ** -shift) if shift < 0 else fmpq(digits * fmpz(10) ** shift)


def from_float(x: float, *, binary: bool) -> fmpq:
    if not math.isfinite(x):
        raise InputError(f"{x} is not a finite number")
    if binary:
        return fmpq(*x.as_integer_ratio())
    return float_fraction(x) or (decimal(repr(x)) if x > 0 else -decimal(repr(abs(x))))


def float_fraction(x: float) -> fmpq | None:
    """The small fraction that x stands for, where that is not its shortest decimal anyway."""
    # A decimal of 12 digits or fewer is further from any other such fraction than floats are apart.
    return small_fraction(x) if len(repr(abs(x))) > 13 else None


def from_mpmath(x: Any, *, binary: bool) -> fmpq:
    """Reads x by the rule for floats, at its own precision. Its own text follows the caller's setting."""
    from mpmath import libmp

    minus, mantissa, exponent, bits = x._mpf_
    limits.require(0.3 * (abs(exponent) + bits), limits.DIGITS, "the number of digits in a number")
    if bits <= 53 and abs(exponent) < 900:
        return from_float(float(x), binary=binary)
    if binary:
        return (-1) ** minus * fmpq(int(mantissa)) * fmpq(2) ** int(exponent)
    bits = max(bits, 53)
    texts = (libmp.to_str(x._mpf_, digits) for digits in count(int(0.3 * bits) - 3))
    text = next(text for text in texts if libmp.from_str(text, bits, "n") == x._mpf_)
    return (-1) ** minus * decimal(text.lstrip("-"))


def small_fraction(x: float) -> fmpq | None:
    """The p/q that Python would round to x, found among the convergents of x."""
    top, bottom = abs(x).as_integer_ratio()
    p, q, previous_p, previous_q = 1, 0, 0, 1
    while bottom:
        whole, top, bottom = top // bottom, bottom, top % bottom
        p, q, previous_p, previous_q = whole * p + previous_p, whole * q + previous_q, p, q
        if max(p, q) > SMALL:
            break
        if p / q == abs(x):
            return fmpq(p if x > 0 else -p, q)
    return None
