"""Why an answer is unstable. A slip is named only where making it gives that answer, or an error like its own."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from exactproj.numerics.precisions import DOUBLE, SINGLE, Precision

EXPLAINED = 1e-3  # the share of the error that a slip may leave over
ALIKE = 100  # the factor within which two errors have the same size


@dataclass(frozen=True)
class Floating:
    """A problem in floating point, with one right side."""

    A: np.ndarray
    b: np.ndarray
    W: np.ndarray | None = None  # a matrix, or its diagonal
    ridge: float = 0

    def plain(self) -> tuple[np.ndarray, np.ndarray]:
        """The A and b of a problem with the same answer, and neither weights nor a ridge."""
        both, n = np.column_stack([self.A, self.b]), self.A.shape[1]
        if self.W is not None:
            both = np.sqrt(self.W)[:, None] * both if self.W.ndim == 1 else np.linalg.cholesky(self.W).conj().T @ both
        both = np.vstack([both, np.sqrt(self.ridge) * np.eye(n, n + 1)]) if self.ridge else both
        return both[:, :n], both[:, n]

    def solution(self) -> np.ndarray:
        return np.linalg.lstsq(*self.plain())[0]


def cause(problem: Floating, x: np.ndarray, exact: np.ndarray, precision: Precision, backward: float) -> str:
    """Empty where there is no evidence."""
    if not x.any():
        return "Every entry of x is zero."
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        for words, result in _slips(problem, exact):
            if abs(x - result).max() <= EXPLAINED * min(abs(x - exact).max(), abs(x).max()):
                return f"It is the answer {words}."
        if rounding := _rounding(problem, x, exact, precision, backward):
            return rounding
        if _solves_the_normal_equations(*problem.plain(), x, exact, precision):
            return (
                "It solves the normal equations to rounding, and they give an error of this size: the solver formed "
                "AᵀA, or took Qᵀb from Gram–Schmidt. Use Householder QR or the SVD."
            )
    return ""


def _slips(problem: Floating, exact: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    A, b, W, (m, n) = problem.A, problem.b, problem.W, problem.A.shape
    yield "with its entries in reverse order", exact[::-1]
    yield "with the opposite sign", -exact
    yield "conjugated", exact.conj()
    if W is not None:
        yield "without the weights", replace(problem, W=None).solution()
    if W is not None and W.ndim == 1:
        yield (
            "for the squares of the weights, which multiply the squared residuals here",
            replace(problem, W=W**2).solution(),
        )
        yield "for the square roots of the weights", replace(problem, W=W**0.5).solution()
    for words, ridge in (
        ("without the ridge", 0),
        ("for the square of the ridge", problem.ridge**2),
        ("for the square root of the ridge", problem.ridge**0.5),
    ):
        if ridge != problem.ridge:
            yield words, replace(problem, ridge=ridge).solution()
    for words, rows in (("last row", slice(m - 1)), ("first row", slice(1, m)), ("rows past the nth", slice(n))):
        if m > 1 and (W is None or W.ndim == 1):
            yield (
                f"without the {words}",
                Floating(A[rows], b[rows], W if W is None else W[rows], problem.ridge).solution(),
            )
    for mixed in (A.T.reshape(A.shape), A.reshape(n, m).T):
        yield "for A with its rows and columns mixed up in memory", replace(problem, A=mixed).solution()
    M, v = problem.plain()
    if np.iscomplexobj(M):
        yield "from a transpose that does not conjugate", np.linalg.lstsq(M.T @ M, M.T @ v)[0]
    U, values, directions = np.linalg.svd(M, full_matrices=False)
    partial_sums = np.cumsum(directions.conj() * (U.conj().T @ v / values)[:, None], 0)
    for k, result in enumerate(partial_sums[:-1], 1):
        share = values[k] / values[0]
        yield f"with the singular values up to {share:.2g} of the largest dropped: if that is meant, give rcond", result


def _rounding(problem: Floating, x: np.ndarray, exact: np.ndarray, precision: Precision, backward: float) -> str:
    parts = [
        (a, b)
        for own, right in ((x.real, exact.real), (x.imag, exact.imag))
        for a, b in zip(own.tolist(), right.tolist())
    ]
    for digits in range(1, 14):
        for form, words in ((f".{digits - 1}e", "significant digits"), (f".{digits}f", "decimal places")):
            if all(a == float(format(a, form)) for a, _ in parts) and all(
                a == float(format(b, form)) or abs(a - b) < 1e-13 * abs(exact).max() for a, b in parts
            ):
                unit = words.removesuffix("s") if digits == 1 else words
                return f"It is the answer rounded to {digits} {unit}. Write 17 significant digits."
    is_single = all(a == float(np.float32(a)) for a, _ in parts)
    if precision is DOUBLE and is_single and backward <= SINGLE.tolerance(*problem.A.shape):
        return (
            "Every entry is a single-precision number, and in that precision the answer is stable: "
            "say precision='single' (--precision single)."
        )
    return ""


def _solves_the_normal_equations(
    A: np.ndarray, b: np.ndarray, x: np.ndarray, exact: np.ndarray, precision: Precision
) -> bool:
    norm = np.linalg.norm
    if norm(A.conj().T @ (b - A @ x)) > precision.tolerance(*A.shape) * norm(A) * (norm(A) * norm(x) + norm(b)):
        return False
    kind = np.result_type(precision.dtype, np.complex64 if np.iscomplexobj(A) or np.iscomplexobj(b) else np.float32)
    M, v = A.astype(kind), b.astype(kind)
    again = np.linalg.solve(M.conj().T @ M, M.conj().T @ v)
    return bool(1 / ALIKE <= norm(x - exact) / norm(again - exact) <= ALIKE)
