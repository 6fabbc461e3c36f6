"""A minimiser in balls, where they are narrow enough to give every digit that a fit reports."""

from dataclasses import replace

from flint import arb, arb_mat, ctx

from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, minimise, sum_of_squares, with_ridge
from exactproj.algebra.rank import inverse
from exactproj.algebra.statistics import total_squares
from exactproj.exact.enclosed import DIGITS, BallMat
from exactproj.exact.matrix import Mat

NEGLIGIBLE = 200  # a ball around 0 stands for 0 once it is within 10⁻²⁰⁰, of 1 and of the data's own scale


def sharp_minimiser(gram: Gram, ridge: Mat | None, sums: tuple[arb, arb]) -> tuple[Minimiser, Mat] | None:
    """With an approximate inverse, which is the witness of its enclosure. None if more precision is needed."""
    assert gram.s is not None
    M, s = with_ridge(gram.G, ridge), gram.s[0, 0]
    try:
        found, near_inverse = minimise(gram, ridge), inverse(M)
    except ZeroDivisionError:
        return None
    assert isinstance(near_inverse, BallMat)
    lengths = [square.sqrt() for square in M.diagonal().entries()]
    x = _widened(found.x, lengths)
    sse, total = sum_of_squares(gram, x)[0, 0], total_squares(gram, sums)
    reported = [
        *((entry, s.upper().sqrt() / length) for entry, length in zip(x.entries(), lengths)),
        *((square, s) for square in (sse, total, total - sse, s - sse)),
        *((entry, entry) for entry in near_inverse.diagonal().entries()),
    ]
    if not all(_is_sharp(value, scale) for value, scale in reported):
        return None
    return replace(found, x=x), BallMat(near_inverse.balls.mid())


def _is_sharp(value: arb, scale: arb) -> bool:
    if value.contains(0):
        return bool(value.rad() * 10**NEGLIGIBLE <= (scale.upper() if 0 < scale < 1 else 1))
    return bool(value.rad() * 10 ** (DIGITS + 20) <= abs(value.mid()))


def _widened(x: Mat, lengths: list[arb]) -> Mat:
    """With room for the checker's own rounding. Each coefficient is measured by the length of its column."""
    pairs, unit = list(zip(x.entries(), lengths)), arb(2) ** -ctx.prec
    slack = max(((e.rad() + abs(e.mid()) * 2**24 * unit + unit * unit) * length).upper() for e, length in pairs)
    return BallMat(arb_mat(x.m, 1, [arb(e.mid(), (1024 * slack / length).upper()) for e, length in pairs]))
