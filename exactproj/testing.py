"""Assertions for tests of numerical code. Each compares against the exact answer for the binary
values that the code saw, and its message shows that answer."""

from typing import Any

from flint import arb

from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.numerics import factors
from exactproj.numerics.auditing import audit
from exactproj.numerics.backward import size
from exactproj.numerics.digits import correct_digits, report_line
from exactproj.numerics.hard import problems
from exactproj.numerics.reading import SolverReader
from exactproj.problems.factoring import pinv
from exactproj.problems.solving import projector
from exactproj.reading.reader import MatrixLike

__all__ = [
    "assert_least_squares",
    "assert_projector",
    "assert_pseudoinverse",
    "assert_qr",
    "assert_stable",
    "assert_svd",
    "problems",
]


def assert_stable(A: MatrixLike, b: MatrixLike, x: MatrixLike, **options: Any) -> None:
    """x exactly solves a problem that differs from this one by rounding. The options are those of `audit`."""
    __tracebackhide__ = True
    if not (report := audit(A, b, x, **options)).is_stable:
        raise AssertionError(f"x is not a stable answer:\n{report}")


@isolated
def assert_qr(A: MatrixLike, Q: MatrixLike, R: MatrixLike) -> None:
    """To rounding, A = QR and Q is orthonormal; and R is upper triangular. With pivoting, pass A[:, order]."""
    __tracebackhide__ = True
    if faults := list(factors.faults_of_qr(A, Q, R)):
        raise AssertionError("\n".join(["this is not a stable QR factorisation:", *faults]))


@isolated
def assert_svd(A: MatrixLike, U: MatrixLike, s: MatrixLike, Vh: MatrixLike) -> None:
    """To rounding, A = UΣVᴴ with orthonormal U and V, whole or thin; and s descends."""
    __tracebackhide__ = True
    if faults := list(factors.faults_of_svd(A, U, s, Vh)):
        raise AssertionError("\n".join(["this is not a stable singular value decomposition:", *faults]))


def assert_least_squares(A: MatrixLike, b: MatrixLike, x: MatrixLike, digits: float = 10, **options: Any) -> None:
    """Every entry of x has at least so many correct digits. One that is tiny is judged beside the others."""
    __tracebackhide__ = True
    if options.keys() & {"rcond", "any_minimiser"}:
        raise InputError("digits are counted against the exact shortest solution: for another, use assert_stable")
    report = audit(A, b, x, **options)
    if min(report.digits) < digits:
        raise AssertionError(f"x has fewer than {digits} correct digits:\n{report}")


@isolated
def assert_projector(A: MatrixLike, P: MatrixLike, digits: float = 10) -> None:
    """P projects onto the columns of A, to so many digits of its largest entry."""
    __tracebackhide__ = True
    reader = SolverReader()
    exact = projector(reader.matrix(A, "A", flat="column").to_sympy()).P
    _assert_close("P", reader, P, reader.matrix(exact, "P"), digits)


@isolated
def assert_pseudoinverse(A: MatrixLike, X: MatrixLike, digits: float = 10) -> None:
    """X is the pseudoinverse of A, to so many digits of its largest entry."""
    __tracebackhide__ = True
    reader = SolverReader()
    _assert_close("X", reader, X, reader.matrix(pinv(reader.matrix(A, "A").to_sympy()).pinv, "X"), digits)


def _assert_close(name: str, reader: SolverReader, value: MatrixLike, exact: Mat, digits: float) -> None:
    __tracebackhide__ = True
    rows, wanted = reader.computed(value, name), exact.entries()
    got = [entry for row in rows for entry in row]
    if len(got) != len(wanted) or (min(exact.shape) > 1 and len(rows) != exact.m):
        raise AssertionError(f"{name} must be {exact.m} × {exact.n}, but it has {len(got)} entries in {len(rows)} rows")
    largest = max(map(size, wanted), key=arb.mid)
    scores = [correct_digits(a, b, largest) for a, b in zip(got, wanted)]
    short = sorted((k for k, score in enumerate(scores) if score < digits), key=scores.__getitem__)
    if short:
        lines = [report_line(f"{name}[{k // exact.n}, {k % exact.n}]", got[k], wanted[k], scores[k]) for k in short[:5]]
        raise AssertionError(
            "\n".join([f"{len(short)} entries of {name} have fewer than {digits} correct digits:", *lines])
        )
