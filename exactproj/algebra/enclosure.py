"""A minimiser in balls, where they are narrow enough to give every digit that a fit reports."""

from dataclasses import dataclass, replace

from flint import arb, arb_mat, ctx

from exactproj.algebra.gram import Gram
from exactproj.algebra.least_squares import Minimiser, minimise, sum_of_squares, with_ridge
from exactproj.algebra.statistics import total_squares
from exactproj.exact import build
from exactproj.exact.enclosed import DIGITS, BallMat
from exactproj.exact.matrix import Mat

NEGLIGIBLE = 220  # a ball around 0 stands for 0 once it is within 10⁻²²⁰, of 1 and of the data's own scale


@dataclass(frozen=True)
class Enclosure:
    found: Minimiser
    near_inverse: Mat  # of the matrix of the normal equations: the witness of the enclosure
    covariance: Mat  # G⁻¹


def sharp_minimiser(gram: Gram, ridge: Mat | None, sums: tuple[arb, arb]) -> Enclosure | None:
    """None if more precision is needed."""
    assert gram.s is not None
    M, s = with_ridge(gram.G, ridge), gram.s[0, 0]
    try:
        found, near_inverse, covariance = minimise(gram, ridge), M.inverse, enclosed_inverse(gram.G)
    except ZeroDivisionError:
        return None
    assert isinstance(near_inverse, BallMat)
    x = _widened(found.x, M)
    sse, total = sum_of_squares(gram, x)[0, 0], total_squares(gram, sums)
    variances = covariance.diagonal().entries()
    reported = [
        *((entry, s.upper().sqrt() / length) for entry, length in zip(x.entries(), _lengths(M))),
        *((square, s) for square in (sse, total, total - sse, s - sse)),
        *((entry, entry) for entry in variances),
        *((sse * entry, s * entry) for entry in variances),
    ]
    if not all(_is_sharp(value, scale) for value, scale in reported):
        return None
    return Enclosure(replace(found, x=x), BallMat(near_inverse.balls.mid()), covariance)


def enclosed_solution(G: Mat, c: Mat) -> tuple[Mat, Mat]:
    """With the witness of its enclosure."""
    return _widened(G.solve(c), G), build.matrix(G.n, G.n, [entry.mid() for entry in G.inverse.entries()])


def enclosed_inverse(G: Mat) -> Mat:
    return build.from_columns(G.n, [_widened(column, G) for column in G.inverse.columns()])


def _lengths(G: Mat) -> list[arb]:
    return [square.sqrt() for square in G.diagonal().entries()]


def _is_sharp(value: arb, scale: arb) -> bool:
    if value.contains(0):
        return bool(value.rad() * 10**NEGLIGIBLE <= (scale.upper() if 0 < scale < 1 else 1))
    return bool(value.rad() * 10 ** (DIGITS + 20) <= abs(value.mid()))


def _widened(x: Mat, G: Mat) -> Mat:
    """Makes room for the checker's own rounding. Each coefficient is measured by the length of its column."""
    pairs, unit = list(zip(x.entries(), _lengths(G))), arb(2) ** -ctx.prec
    slack = max(((e.rad() + abs(e.mid()) * 2**24 * unit + unit * unit) * length).upper() for e, length in pairs)
    return BallMat(arb_mat(x.m, 1, [arb(e.mid(), (1024 * slack / length).upper()) for e, length in pairs]))
