"""When a decimal may stand for an exact value."""

from flint import arb, fmpq

from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import as_ball
from exactproj.exact.signs import is_constant
from exactproj.teaching.claimed import Claimed


def is_near(claim: Claimed, right: Mat, tolerance: fmpq | None) -> bool:
    """Whether decimals are within the relative tolerance. Where the right entry is 0, the largest sets the scale."""
    if tolerance is None or not claim.has_decimals or claim.value.shape != right.shape:
        return False
    if not all(map(is_constant, [*claim.value.entries(), *right.entries()])):
        return False
    got, wanted = ([as_ball(x) for x in M.entries()] for M in (claim.value, right))
    largest = max((abs(x) for x in wanted), key=arb.mid, default=arb(0))
    return not any(abs(a - b) > (largest if b.contains(0) else abs(b)) * tolerance for a, b in zip(got, wanted))


def is_rounding(claim: Mat, right: Mat) -> bool:
    """Whether each decimal is the right entry, to as many places as it has. Any other entry must be exact."""
    for got, wanted in zip(claim.entries(), right.entries()):
        places = next((k for k in range(100) if isinstance(got, fmpq) and 10**k % got.q == 0), 100)
        if abs(as_ball(got) - as_ball(wanted)) > fmpq(1, 2 * 10**places):
            return False
    return True
