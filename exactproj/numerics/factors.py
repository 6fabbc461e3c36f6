"""The errors of floating-point factors, measured in a precision in which they do not round."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import acb_mat, arb_mat, ctx

from exactproj.errors import InputError
from exactproj.numerics import precisions
from exactproj.numerics.precisions import Precision
from exactproj.reading import containers

BITS = 160


def faults_of_qr(A: Any, Q: Any, R: Any) -> Iterator[str]:
    (own, _, precision), (A, Q, R) = _precisions(Q, R), _arrays(A=A, Q=Q, R=R)
    if Q.shape[0] != A.shape[0] or R.shape != (Q.shape[1], A.shape[1]):
        yield f"Q is {_size(Q)} and R is {_size(R)}, but A is {_size(A)}"
        return
    if np.tril(R, -1).any():
        yield "R is not upper triangular"
    yield from _faults(A, [Q, R], "QR", {"QᴴQ": (Q, own)}, precision)


def faults_of_svd(A: Any, U: Any, s: Any, Vh: Any) -> Iterator[str]:
    (left, _, right, precision), (A, U, values, Vh) = _precisions(U, s, Vh), _arrays(A=A, U=U, s=s, Vh=Vh)
    k = values.size
    if min(values.shape) > 1 or (U.shape[0], Vh.shape[1]) != A.shape or k > min(U.shape[1], len(Vh)):
        yield f"U is {_size(U)}, s has {k} entries and Vh is {_size(Vh)}, but A is {_size(A)}"
        return
    values = values.ravel()
    if values.imag.any() or (values.real < 0).any() or (np.diff(values.real) > 0).any():
        yield "the singular values must descend, and not be negative"
    yield from _faults(
        A, [U[:, :k], np.diag(values), Vh[:k]], "UΣVᴴ", {"UᴴU": (U, left), "VᴴV": (Vh.conj().T, right)}, precision
    )


def _faults(
    A: np.ndarray,
    factors: list[np.ndarray],
    name: str,
    orthonormal: dict[str, tuple[np.ndarray, Precision]],
    lowest: Precision,
) -> list[str]:
    if not all(np.isfinite(M).all() for M in (*factors, *(M for M, _ in orthonormal.values()))):
        return ["a factor holds nan or inf"]
    errors = [(f"‖A − {name}‖/‖A‖", _gap(A, factors), lowest)]
    errors += [
        (f"‖{words} − I‖/‖I‖", _gap(np.eye(M.shape[1]), [M.conj().T, M]), own)
        for words, (M, own) in orthonormal.items()
    ]
    return [
        f"{words} is {error:.2g}, where {precision.name} precision allows {tolerance:.2g}"
        for words, error, precision in errors
        if error > (tolerance := precision.tolerance(*A.shape))
    ]


def _gap(whole: np.ndarray, factors: list[np.ndarray]) -> float:
    """In the Frobenius norm, and relative to the whole unless that is zero."""
    kind: Any = acb_mat if any(map(np.iscomplexobj, (whole, *factors))) else arb_mat
    with ctx.workprec(BITS):
        target, first, *rest = (kind(M.tolist()) for M in (whole, *factors))
        gap = (target - math.prod(rest, start=first)) / (float(abs(whole).max()) or 1)
        norm = math.hypot(*(float(abs(x)) for x in gap.entries()))
    return norm / (float(np.linalg.norm(whole / abs(whole).max())) if whole.any() else 1)


def _precisions(*factors: Any) -> list[Precision]:
    """That of each, and then the lowest."""
    own = list(map(precisions.of, factors))
    return [*own, max(own, key=lambda precision: precision.unit)]


def _arrays(**named: Any) -> Iterator[np.ndarray]:
    for name, value in named.items():
        try:
            array = np.asarray(containers.plain(value) if containers.is_array(value) else value)
            array = array.astype(complex if np.iscomplexobj(array) else float)
        except TypeError, ValueError:
            raise InputError(f"{name}: expected an array of floating-point numbers") from None
        if not 0 < array.ndim <= 2 or not array.size or name == "A" and not np.isfinite(array).all():
            raise InputError(f"{name}: expected a matrix of finite numbers")
        yield array.reshape(len(array), -1)


def _size(M: np.ndarray) -> str:
    return f"{M.shape[0]} × {M.shape[1]}"
