"""Whether the answer for one right side is stable."""

import math
from typing import Any, NamedTuple

import numpy as np

from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.numerics import causes
from exactproj.numerics.backward import Exact, length
from exactproj.numerics.causes import Floating
from exactproj.numerics.precisions import Precision
from exactproj.numerics.reading import SolverReader, as_array
from exactproj.numerics.spectra import MARGIN, Spectrum

NOISE = 10  # tolerances, up to which dropped singular values count as rounding

STABLE = "The answer is stable: it exactly solves a problem that differs from this one by rounding"
NOT_SHORTEST = "Many x fit equally well. This is one of them, but not the shortest: if any will do, say any_minimiser."
NO_MINIMISER = (
    "The answer is unstable. The columns are dependent, and x is so long that it no longer minimises the residual."
)


class Standard(NamedTuple):
    """What a solver is held to."""

    precision: Precision
    rcond: float | None
    any_minimiser: bool


class Side(NamedTuple):
    """The judgement of the answer for one right side."""

    is_stable: bool
    backward: float
    tolerance: float
    forward: float
    allowed: float
    cause: str


def judged(
    problem: Exact, x_hat: Mat, computed: list[Any], floating: Floating, spectrum: Spectrum, standard: Standard
) -> Side:
    allowed = spectrum.allowed_error(problem, x_hat, standard.precision.unit)
    tolerance = standard.precision.tolerance(*floating.A.shape)
    if any(entry is None for entry in computed):
        return Side(
            False, math.inf, tolerance, math.inf, allowed, "The answer is unstable: the solver returned nan or inf."
        )
    x = build.vector(computed)
    floats, backward, tail = as_array(x)[:, 0], problem.backward_error(x), 0.0
    if backward > tolerance:
        backward, tolerance, tail = _under_the_cut_off(backward, x, floating, spectrum, standard)
    side = Side(
        False, backward, tolerance, float(length(x - x_hat) / (1 if x_hat.is_zero() else length(x_hat))), allowed, ""
    )
    has_underflowed = length(x - x_hat) <= x.m * float(np.finfo(standard.precision.dtype).smallest_subnormal)
    if backward > tolerance and not has_underflowed:
        evidence = causes.cause(floating, floats, as_array(x_hat)[:, 0], standard.precision, backward)
        return side._replace(cause=f"The answer is unstable. {evidence}".strip())
    if not spectrum.is_shortest(floats, standard.rcond or 0, tolerance + tail):
        # A long enough x solves some nearby problem of full rank, however badly it fits this one.
        excess = abs(problem.residual(x) ** 2 - problem.residual(x_hat) ** 2).upper().sqrt() / problem.residual(x - x)
        if spectrum.rank < x.m and not tail and excess > max(math.sqrt(tolerance), float(tolerance * spectrum.spread)):
            return side._replace(cause=NO_MINIMISER)
        if not standard.any_minimiser:
            return side._replace(cause=NOT_SHORTEST)
    words = STABLE + (" and the rank cut-off." if tail else ".")
    if side.forward > 1e-3 and spectrum.spread > 1e3 and not standard.rcond and spectrum.rank == x.m:
        words += " The digits are lost to the conditioning, so try centring and scaling the columns."
    return side._replace(is_stable=True, cause=words)


def _under_the_cut_off(
    backward: float, x: Mat, floating: Floating, spectrum: Spectrum, standard: Standard
) -> tuple[float, float, float]:
    """The backward error, its tolerance and the change of A, at the rank that is kindest to x.

    Singular values near rounding only add to the tolerance. Larger ones would hide any other fault in it, so x is
    then judged against A without them.
    """
    tolerance, reader = standard.precision.tolerance(*floating.A.shape), SolverReader()
    # Where no cut-off is given, the solver may still have that of NumPy.
    window = (
        (0, 4 * standard.precision.unit * max(floating.A.shape))
        if standard.rcond is None
        else (standard.rcond / MARGIN, standard.rcond * MARGIN)
    )
    found = [(backward, tolerance, 0.0)]
    for kept in spectrum.ranks_shown_by(as_array(x)[:, 0], window[0], window[1], tolerance):
        if (tail := spectrum.tail(kept)) <= NOISE * tolerance:
            found.append((backward, tolerance + 2 * tail, tail))
            break
        b = reader.vector(floating.plain()[1], "b")
        found += [
            (Exact.of(reader.matrix(A, "A"), b).backward_error(x), NOISE * tolerance, tail)
            for A in spectrum.truncated(kept)
        ]
    return min(found, key=lambda option: option[0] / option[1])
