"""Correctly rounded decimals, from integers and balls alone."""

from decimal import Decimal
from functools import lru_cache

from flint import arb, ctx, fmpq, fmpz

from exactproj.errors import InputError
from exactproj.exact.field import Number, Scalar
from exactproj.exact.number_balls import PRECISIONS, enclosure
from exactproj.exact.surds import Surd


def rounded(x: Scalar | Surd | arb, digits: int) -> Decimal:
    """A real constant to so many significant digits, ties to even.

    A ball gives as many of those digits as it proves, and 0 if it contains 0.
    """
    if isinstance(x, arb):
        return next(filter(None, (_proved(x, d) for d in range(digits, 0, -1))), Decimal(0))
    if not isinstance(x, Number | Surd):
        return _rounded_rational(fmpq(x), digits)
    if not x:
        return Decimal(0)
    for bits in PRECISIONS:
        with ctx.workprec(bits + 4 * digits):
            value = x.ball() if isinstance(x, Surd) else enclosure(x).real
            if result := _proved(value, digits):
                return result
            if isinstance(x, Number) and bits > PRECISIONS[0] and not value.contains(0):  # perhaps exactly a tie
                tie = fmpq(*rounded(value, digits + 1).as_integer_ratio())
                if not x - tie:
                    return _rounded_rational(tie, digits)
    raise InputError("a decimal cannot be rounded with certainty")


def bounds(x: arb) -> tuple[fmpq, fmpq]:
    middle, radius = x.mid().fmpq(), x.rad().fmpq()
    return middle - radius, middle + radius


def _proved(x: arb, digits: int) -> Decimal | None:
    if not x.is_finite() or x.contains(0):
        return None
    low, high = (_rounded_rational(end, digits) for end in bounds(x))
    return low if low == high else None


@lru_cache(maxsize=1024)  # a page sets each matrix at several widths
def _rounded_rational(x: fmpq, digits: int) -> Decimal:
    if not x:
        return Decimal(0)
    exponent = int((x.p.bit_length() - x.q.bit_length() - 1) * 0.30103) - digits - 1
    while True:
        p, q = abs(x.p) * fmpz(10) ** max(-exponent, 0), x.q * fmpz(10) ** max(exponent, 0)
        whole, left = divmod(p, q)
        whole += int(2 * left > q or (2 * left == q and whole % 2 == 1))
        if whole < fmpz(10) ** digits:
            return Decimal(f"{'-' if x < 0 else ''}{whole}e{exponent}")
        exponent += 1
