import random

import numpy as np
import pytest
import sympy as sp
from flint import fmpz_mat
from sympy import Matrix, Rational

import exactproj as ep
from exactproj.exact.rational import PRIME

A, b = [[1, 1], [1, 2], [1, 3]], [2, 2, 4]


def test_the_founding_example():
    s = ep.solve(A, b)
    assert s.x_hat == Matrix([Rational(2, 3), 1])
    assert (3 * s.projection, 3 * s.error) == (Matrix([5, 8, 11]), Matrix([1, -2, 1]))
    assert Matrix([[5, 2, -1], [2, 2, 2], [-1, 2, 5]]) == 6 * s.P
    assert (s.rank, s.conditions, s.null_basis, s.distance) == (2, (), [], sp.sqrt(6) / 3)


def test_changing_a_returned_matrix_does_not_change_the_result():
    s = ep.solve(A, b)
    s.x_hat[0] = s.P[0] = 99
    assert s.x_hat[0] == Rational(2, 3) and s.P[0] == Rational(5, 6)


def test_changing_an_array_afterwards_does_not_change_the_result():
    data = np.arange(1000).reshape(500, 2) ** 2
    s = ep.solve(data, np.ones(500, int))
    expected = Matrix(data) * s.x_hat
    data[:] = 0
    assert s.projection == expected


@pytest.mark.parametrize("top", [9, 2**20, 2**40, 2**63 - 1, 2**70])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_blas_kernel_agrees_with_flint_on_tall_matrices(top, weighted):
    r = random.Random(top)
    rows = [[r.choice((top, -top, -top - 1, r.randint(-top, top))) for _ in range(4)] for _ in range(9000)]
    weights = [r.randint(1, top) if weighted else 1 for _ in rows]
    left = fmpz_mat([[w * x for x in row[:3]] for w, row in zip(weights, rows)]).transpose()
    M, v = [row[:3] for row in rows], [row[3] for row in rows]
    expected = (left * fmpz_mat(M)).solve(left * fmpz_mat(len(v), 1, v))
    found = ep.solve(M, v, weights=weights if weighted else None).x_hat
    assert list(found) == [Rational(int(x.p), int(x.q)) for x in expected.entries()]


@pytest.mark.parametrize("floats", ["decimal", "binary"])
def test_a_long_array_of_floats_means_what_its_entries_mean(floats):
    A = np.random.default_rng(1).normal(size=(15_000, 2))
    A[:3, 0] = 1 / 3, 0, 1e-30
    b = A.sum(axis=1) ** 2
    assert ep.solve(A, b, floats=floats).x_hat == ep.solve(A.tolist(), b.tolist(), floats=floats).x_hat


def test_a_determinant_that_the_working_prime_divides():
    M = sp.diag(PRIME, *range(1, 9))
    assert ep.pinv(M).pinv == M.inv()
    assert ep.solve(M[:, :8], sp.ones(9, 1)).rank == 8


@pytest.mark.parametrize(
    "onto",
    [
        "x - 2y - z = 0",
        "x = 2y + z",
        "span{(2, 1, 0), (1, 0, 1), (3, 1, 1)}",
        "x1 - 2x2 - x3 = 0",
        ["x-2y-z=0", "2x-4y=2z"],
        [Matrix([2, 1, 0]), Matrix([1, 0, 1])],
    ],
)
def test_a_subspace_by_equations_or_by_a_basis(onto):
    assert 3 * ep.project([1, 1, 1], onto=onto).projection == Matrix([4, 1, 2])


@pytest.mark.parametrize(
    ("onto", "cause"),
    [
        ("x + y = 1, x + y = 2", "contradict"),
        ("x y = 0", "linear"),
        ("p + q = 0", "coordinates"),
        ("x4 = 0", "3 entries"),
        ("x + ay = 0", "ay reads as one name"),
        ("(1,0,0), (1,1,0), (2,1,0)", "vectors or rows"),
    ],
)
def test_equations_that_give_no_subspace(onto, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.project([1, 1, 1], onto=onto)


def test_a_coordinate_that_cancels_is_still_a_coordinate():
    assert ep.projector("x + y + 0z = 0").P.shape == (3, 3)
    assert sp.eye(3) == ep.projector("a*x + a*z = 0").subs({"a": 0}).P


def test_a_weighted_projector_is_idempotent_and_not_symmetric():
    s = ep.solve(A, b, weights=[1, 4, 1])
    assert s.P * s.P == s.P != s.P.T
    assert "Pᵀ ≠ P, but (WP)ᵀ = WP" in s.derivation().text()


def test_the_ridge_matrix_is_no_projector():
    s = ep.solve(A, b, ridge=1)
    assert s.P * Matrix(b) == s.projection and s.P * s.P != s.P
    assert "no projector" in s.derivation().text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": [1, 0, 1]}, "entry 2 .* positive"),
        ({"weights": [1, 1]}, "2 entries but A has 3 rows"),
        ({"weights": "1 2 0; 2 1 0; 0 0 1"}, "not positive definite"),
        ({"weights": "0 1 0; 1 0 0; 0 0 1"}, "not positive definite"),
        ({"weights": "2 1 0; 0 2 0; 0 0 1"}, "not symmetric"),
        ({"ridge": "1 - sqrt(2)"}, "ridge: .*negative"),
        ({"subject_to": ("1 1; 2 2", "1 3")}, "contradict"),
        ({"subject_to": ("1 1 1", "1")}, "3 columns but A has 2"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.solve(A, b, **options)


def test_a_large_rational_matrix_with_a_right_side_that_is_not_rational():
    A = sp.Matrix(50, 45, lambda i, j: pow(i + 2, j + 1, 101) % 19)
    u, v = sp.ones(50, 1), sp.Matrix(range(50))
    expected = ep.solve(A, u).x_hat + sp.sqrt(2) * ep.solve(A, v).x_hat
    assert ep.solve(A, u + sp.sqrt(2) * v).x_hat == expected


def test_singular_values_in_radicals():
    expected = [sp.sqrt((17 + sign * sp.sqrt(265)) / 2) for sign in (1, -1)]
    assert list(ep.svd(A).singular_values) == expected


def test_the_svd_refuses_parameters():
    with pytest.raises(ep.InputError, match="needs numbers"):
        ep.svd("1 a; 0 1")


def test_weighted_qr_is_orthonormal_in_its_own_inner_product():
    W = Matrix([[2, 1, 0], [1, 2, 1], [0, 1, 2]])
    found = ep.qr(A, weights=W)
    assert sp.eye(2) == found.Q.T * W * found.Q and Matrix(A) == found.Q * found.R
