from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg as la
import scipy.sparse

import exactproj as ep
from exactproj import testing
from exactproj.testing import assert_least_squares, assert_projector, assert_pseudoinverse

A, b = [[1, 1], [1, 2], [1, 3]], [2, 2, 4]
DICE = np.random.default_rng(16)
M, V, W = DICE.normal(size=(12, 4)), DICE.normal(size=12), DICE.uniform(0.5, 9, 12)


def lstsq(A, b):
    return np.linalg.lstsq(A, b)[0]


def test_audit_uses_the_binary_values():
    report = ep.audit([[0.1]], [0.3], [3.0])
    assert report.x_hat[0] == Fraction(0.3) / Fraction(0.1) != 3
    assert 15.9 < report.digits[0] < 17 and report.digits == ep.audit("0.1", "0.3", "3").digits


def test_audit_finds_the_condition_number_where_floats_cannot():
    M = [[1 / (i + j + 1) for j in range(14)] for i in range(15)]
    with mpmath.workdps(60):
        values = mpmath.svd_r(mpmath.matrix(M), compute_uv=False)
    report = ep.audit(M, [1] * 15, [float("nan")] * 14)
    assert float(report.condition_number) == pytest.approx(float(values[0] / values[13]), rel=1e-9)
    assert report.digits == [0] * 14 and "nan" in report.cause


def test_audit_names_the_likely_cause():
    M, v = np.vander(np.linspace(0, 1, 30), 8), np.sin(np.linspace(0, 1, 30))
    assert "formed AᵀA" in ep.audit(M, v, np.linalg.solve(M.T @ M, M.T @ v)).cause
    assert ep.audit(A, b, [5, 5]).cause == "The answer is unstable."
    assert "not the shortest" in ep.audit("1 1; 1 1", "2 2", [2, 0]).cause


def test_the_assertions_pass_numpy_and_fail_with_the_exact_value():
    M, v = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 2, 4])
    X = np.linalg.pinv(M)
    assert_least_squares(M, v, X @ v)
    assert_projector(M, M @ X)
    assert_pseudoinverse(M, X)
    for assertion, arguments, exact in (
        (assert_least_squares, (M, v, X @ v + 1e-6), "2/3"),
        (assert_projector, (M, M @ X + 1e-6), "/6|/3"),
        (assert_pseudoinverse, (M, X + 1e-6), "/3|/2"),
    ):
        with pytest.raises(AssertionError, match=exact):
            assertion(*arguments)


@pytest.mark.parametrize("size", [1e-2, 1e-6, 1e-11])
def test_the_backward_error_is_near_the_least_one(size):
    """Against the formula of Waldén, Karlson and Sun, in 60 digits."""
    x = lstsq(M, V) + size * np.array([1, -2, 0.5, 3])
    with mpmath.workdps(60):
        A, b, x_ = map(mpmath.matrix, (M, V, x))
        r, theta = b - A * x_, mpmath.mnorm(A, "f") / mpmath.norm(b)
        eta = mpmath.norm(r) * theta / mpmath.sqrt(1 + (theta * mpmath.norm(x_)) ** 2)
        across = mpmath.eye(12) - r * r.T / mpmath.norm(r) ** 2
        least = min(eta, mpmath.sqrt(min(mpmath.eigsy(A * A.T + eta**2 * across, eigvals_only=True)))) / mpmath.mnorm(
            A, "f"
        )
    assert 1 - 1e-6 <= float(least) / ep.audit(M, V, x).backward_error <= 2**0.5


@pytest.mark.parametrize("precision", ["single", "double"])
def test_lapack_passes_every_hard_problem_and_the_normal_equations_do_not(precision):
    failures = 0
    for p in testing.problems(99, precision):
        testing.assert_stable(p.A, p.b, p.x)
        testing.assert_stable(p.A, p.b, lstsq(p.A, p.b))
        for driver in ("gelsd", "gelsy"):
            cut_off = p.rcond or np.finfo(p.A.dtype).eps
            testing.assert_stable(p.A, p.b, la.lstsq(p.A, p.b, cut_off, lapack_driver=driver)[0], rcond=cut_off)
        failures += not ep.audit(p.A, p.b, np.linalg.pinv(p.A.T @ p.A) @ p.A.T @ p.b).is_stable
    assert failures > 10


def test_weights_ridge_several_sides_complex_and_sparse_input():
    root, Z = np.sqrt(W), M + 1j * M[::-1]
    testing.assert_stable(M, V, lstsq(root[:, None] * M, root * V), weights=W)
    testing.assert_stable(M, V, lstsq(root[:, None] * M, root * V), weights=np.diag(W))
    testing.assert_stable(M, V, lstsq(np.vstack([M, 3 * np.eye(4)]), np.pad(V, (0, 4))), ridge=9)
    testing.assert_stable(Z, V, lstsq(Z, V))
    testing.assert_stable(Z.astype("c8"), V.astype("f4"), lstsq(Z.astype("c8"), V.astype("f4")))
    testing.assert_stable(scipy.sparse.csr_array(M), V, lstsq(M, V))
    X = lstsq(M, B := np.column_stack([V, W]))
    testing.assert_stable(M, B, X)
    X[2, 1] += 1e-9
    assert not ep.audit(M, B, X).is_stable and not ep.audit(Z, V, lstsq(Z, V).conj()).is_stable


@pytest.mark.parametrize(
    ("x", "options", "words"),
    [
        (lstsq(M, V)[::-1], {}, "reverse order"),
        (lstsq(M, V), {"weights": W}, "without the weights"),
        (lstsq(W[:, None] * M, W * V), {"weights": W}, "squares of the weights"),
        (lstsq(M, V), {"ridge": 2}, "without the ridge"),
        (lstsq(M[:-1], V[:-1]), {}, "last row"),
        (lstsq(M.T.reshape(12, 4), V), {}, "mixed up"),
        (np.linalg.lstsq(M, V, rcond=0.9)[0], {}, "give rcond"),
        (lstsq(M, V).round(6), {}, "rounded to"),
        (lstsq(M, V).astype("f4").astype(float), {}, "single-precision"),
        (np.zeros(4), {}, "zero"),
    ],
)
def test_a_cause_is_named_on_evidence(x, options, words):
    report = ep.audit(M, V, x, **options)
    assert not report.is_stable and words in report.cause


def test_noise_gets_no_cause():
    hard = np.vander(np.linspace(0, 1, 20), 9)
    for size in 10.0 ** np.arange(-8, 1):
        x = lstsq(hard, np.ones(20) + hard[:, 0]) + size * DICE.normal(size=9)
        assert ep.audit(hard, np.ones(20) + hard[:, 0], x).cause == "The answer is unstable."


def test_the_shortest_answer_is_required_unless_any_will_do():
    shortest = lstsq(M.T, V[:4])
    other = shortest + la.null_space(M.T)[:, 0] / 1000
    assert ep.audit(M.T, V[:4], shortest).is_stable and not ep.audit(M.T, V[:4], other).is_stable
    assert ep.audit(M.T, V[:4], other, any_minimiser=True).is_stable


def test_a_tiny_entry_is_judged_beside_the_others_unless_its_column_is_large():
    assert_least_squares(M, M @ [1, 0, 1e-9, 2], lstsq(M, M @ [1, 0, 1e-9, 2]), digits=13)
    assert ep.audit([[1, 0], [0, 1e9]], [1, 1], [1, 2e-9]).digits[1] < 0.01


@pytest.mark.parametrize("kind", ["f4", "f8", "c16"])
def test_factors(kind):
    A = (np.vander(np.linspace(0, 1, 15), 7) * (1 + 2j if kind == "c16" else 1)).astype(kind)
    (Q, R), (U, s, Vh), nudge = la.qr(A), la.svd(A), 1 + 1e4 * np.finfo(kind).eps
    testing.assert_qr(A, Q, R)
    testing.assert_svd(A, U, s, Vh)
    for faulty in ((Q * nudge, R / nudge), (Q, R * nudge), (Q[:, ::-1], R[::-1]), (Q * np.nan, R), (Q[1:], R)):
        with pytest.raises(AssertionError):
            testing.assert_qr(A, *faulty)
    for faulty in ((U, s * nudge, Vh), (-U, -s, Vh), (U[:, 6::-1], s[::-1], Vh[::-1]), (U, s / nudge, Vh * nudge)):
        with pytest.raises(AssertionError):
            testing.assert_svd(A, *faulty)


def test_a_large_cut_off_hides_no_other_fault():
    p = next(p for p in testing.problems() if p.name == "vandermonde-noisy")
    for driver in ("gelsd", "gelsy"):
        x = la.lstsq(p.A, p.b, 1e-3, lapack_driver=driver)[0]
        assert [ep.audit(p.A, p.b, y, rcond=1e-3).is_stable for y in (x, x * 1.0001, 0 * x)] == [True, False, False]


def test_a_long_x_that_does_not_fit_is_no_minimiser():
    assert not ep.audit(np.ones((3, 2)), [1, 2, 3], [1e15, -1e15], any_minimiser=True).is_stable
    assert ep.audit(np.ones((3, 2)), [1, 2, 3], [1002, -1000], any_minimiser=True).is_stable


def test_a_short_x_is_not_taken_for_a_slip_because_the_answer_is_long():
    p = next(p for p in testing.problems() if p.name == "scaled-columns")
    assert ep.audit(p.A, p.b, np.ones(5)).cause == "The answer is unstable."


def test_underflow_a_very_wide_problem_and_a_saved_precision(tmp_path):
    testing.assert_stable([[3.0]], [1e-320], [1e-320 / 3])
    wide = DICE.normal(size=(12, 600))
    testing.assert_stable(wide, V, lstsq(wide, V))
    np.save(tmp_path / "x.npy", lstsq(M, V).astype("f4"))
    testing.assert_stable(M, V, tmp_path / "x.npy")
