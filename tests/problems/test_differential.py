"""Random problems of every shape, rank and kind of number, against SymPy and mpmath.

EXACTPROJ_SEEDS=1112 runs 10,008 problems through each test.
"""

import os

import mpmath
import pytest
import sympy as sp
from oracles import DIGITS, ENTRIES, RATIONAL, close, mp_pinv, numeric, problem

import exactproj as ep

SEEDS = range(int(os.environ.get("EXACTPROJ_SEEDS", "8")))


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(DIGITS):
        yield


@pytest.mark.parametrize("kind", ENTRIES)
def test_solutions_match_the_oracles(kind):
    for seed in SEEDS:
        A, b = problem(kind, seed)
        X, rank = mp_pinv(numeric(A))
        found, inverse = ep.solve(A, b), ep.pinv(A)
        assert found.rank == inverse.rank == rank == A.cols - len(found.null_basis), seed
        assert close(numeric(inverse.pinv), X), seed
        assert close(numeric(found.x_hat), X * numeric(b)), seed
        assert close(numeric(found.P), numeric(A) * X), seed
        assert close(numeric(b - found.error), numeric(A) * X * numeric(b)), seed
        if kind in RATIONAL:
            assert inverse.pinv == A.pinv(), seed
            assert found.sse == found.distance**2 == found.error.dot(found.error), seed


@pytest.mark.parametrize("kind", ENTRIES)
def test_factorisations_multiply_back(kind):
    for seed in SEEDS[: max(len(SEEDS) // 4, 4)]:
        A, _ = problem(kind, seed)
        if (found := ep.qr(A)).rank:
            Q, R = numeric(found.Q), numeric(found.R)
            assert close(Q * R, numeric(A)) and close(Q.H * Q, mpmath.eye(Q.cols)), seed
        if kind in ("integer", "fraction", "complex", "radical"):
            found = ep.svd(A, full=seed % 2)
            U, S, V = map(numeric, (found.U, found.S, found.V))
            assert close(U * S * V.H, numeric(A)), seed
            assert close(U.H * U, mpmath.eye(U.cols)) and close(V.H * V, mpmath.eye(V.cols)), seed
            assert close(numeric(found.singular_values), mpmath.svd_c(numeric(A), compute_uv=False)), seed


@pytest.mark.parametrize("kind", ENTRIES)
def test_every_route_writes_a_certificate_that_verifies(kind, tmp_path):
    for seed in SEEDS[: max(len(SEEDS) // 10, 5)]:
        found = ep.solve(*problem(kind, seed), weights=None)
        methods = [m for m in found.methods if m != "svd" or kind in ("integer", "complex")]
        page = found.derivation(methods[seed % len(methods)], "full")
        page.save(tmp_path / "page.json")
        assert ep.verify(tmp_path / "page.json") > 0, seed
        assert max(map(len, page.text().replace("\u0302", "").splitlines())) <= 80, seed


def test_symbolic_answers_agree_with_solving_at_a_point_wherever_the_conditions_hold():
    a, compared, excluded = sp.Symbol("a"), 0, 0
    for seed in SEEDS:
        A, b = problem("parameter", seed)
        found = ep.solve(A, b)
        for value in (-2, -1, 0, 1, 2, sp.sqrt(2), sp.Rational(seed + 1, 3)):
            if all(condition.subs(a, value) for condition in found.conditions):
                there = ep.solve(A.subs(a, value), b.subs(a, value))
                assert there.rank == found.rank, (seed, value)
                for name in ("x_hat", "P"):
                    assert close(numeric(getattr(found, name), {a: value}) + 1, numeric(getattr(there, name)) + 1), (
                        seed,
                        value,
                    )
                compared += 1
            else:
                excluded += 1
    assert compared > excluded > 0


def test_weights_ridge_and_constraints_satisfy_sympys_optimality_conditions(tmp_path):
    for seed in SEEDS:
        A, b = problem("fraction", seed)
        m, n = A.shape
        root = sp.Matrix(m, m, lambda i, j, seed=seed: (i * j + seed) % 3 - 1)
        W, ridge = root.T * root + sp.eye(m), sp.Rational(seed % 3, 2)
        C, d = sp.Matrix([[1, *range(n - 1)]]), sp.Matrix([seed])
        M, right = A.T * W * A + ridge * sp.eye(n), A.T * W * b
        assert ep.solve(A, b, weights=W, ridge=ridge).x_hat == M.pinv() * right
        bordered = sp.Matrix([[M, C.T], [C, sp.zeros(1)]])
        found = ep.solve(A, b, weights=W, ridge=ridge, subject_to=(C, d))
        assert found.x_hat == (bordered.pinv() * right.col_join(d))[:n, :]
        found.derivation().save(tmp_path / "page.json")
        assert ep.verify(tmp_path / "page.json") > 0
