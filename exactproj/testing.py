"""Assertions for tests of numerical code. Each compares against the exact answer for the binary
values that the code saw, and its message shows that answer."""

from flint import arb

from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.problems.factoring import pinv
from exactproj.problems.solving import projector
from exactproj.reading.reader import MatrixLike
from exactproj.teaching.auditing import SolverReader, audit, correct_digits, magnitude, report_line

__all__ = ["assert_least_squares", "assert_projector", "assert_pseudoinverse"]


def assert_least_squares(A: MatrixLike, b: MatrixLike, x: MatrixLike, digits: float = 10) -> None:
    """Every entry of x has at least so many correct digits."""
    __tracebackhide__ = True
    report = audit(A, b, x)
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
    largest = max(map(magnitude, wanted), key=arb.mid)
    scores = [correct_digits(a, b, largest) for a, b in zip(got, wanted)]
    short = sorted((k for k, score in enumerate(scores) if score < digits), key=scores.__getitem__)
    if short:
        lines = [report_line(f"{name}[{k // exact.n}, {k % exact.n}]", got[k], wanted[k], scores[k]) for k in short[:5]]
        raise AssertionError(
            "\n".join([f"{len(short)} entries of {name} have fewer than {digits} correct digits:", *lines])
        )
