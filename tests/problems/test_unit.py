"""The further questions of the unit, against SymPy's own linear algebra and calculus."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from oracles import DIGITS, close, mp_pinv, numeric, problem

import exactproj as ep

KINDS = ["integer", "fraction", "complex", "radical", "parameter", "constant"]
CASES = [(kind, seed) for kind in KINDS for seed in range(4)]
x, y = sp.symbols("x y")


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(DIGITS):
        yield


def projector_of(A):
    inverse, rank = mp_pinv(numeric(A))
    return numeric(A) * inverse, rank


def is_zero(M):
    return mpmath.mnorm(M, 1) < 1e-40


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_the_complement_is_what_the_projection_leaves(kind, seed):
    A, _ = problem(kind, seed)
    found, (P, rank) = ep.complement(A), projector_of(A)
    assert is_zero(numeric(found.P) + P - mpmath.eye(A.rows)) and len(found.basis) == A.rows - rank
    assert all(is_zero(P * numeric(v)) for v in found.basis)
    assert ep.check(A, basis=[3 * v for v in found.basis]).correct


def test_the_complement_of_a_plane_is_its_normal_in_the_inner_product():
    assert ep.complement("x + 2y - z = 0").basis == [sp.Matrix([1, 2, -1])]
    (v,) = ep.complement("x + 2y - z = 0", weights="1 2 3").basis
    assert v.cross(sp.Matrix([1, 1, sp.Rational(-1, 3)])).is_zero_matrix
    with pytest.raises(ep.InputError, match="miss the origin"):
        ep.complement("x + y = 1")


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_gram_schmidt_gives_an_orthonormal_basis_of_the_span(kind, seed):
    A, _ = problem(kind, seed)
    found, (P, rank) = ep.gram_schmidt([list(A.col(j)) for j in range(A.cols)]), projector_of(A)
    assert len(found.orthonormal_basis) == rank
    if rank:
        Q = numeric(sp.Matrix.hstack(*found.orthonormal_basis))
        assert is_zero(Q * Q.H - P) and is_zero(Q.H * Q - mpmath.eye(rank))


@pytest.mark.parametrize(
    ("on", "weight", "family"),
    [((-1, 1), 1, sp.legendre), ((0, "oo"), "exp(-x)", sp.laguerre), (("-oo", "oo"), "exp(-x^2)", sp.hermite)],
)
def test_gram_schmidt_on_powers_gives_the_classical_polynomials(on, weight, family):
    found = ep.gram_schmidt("1, x, x^2, x^3", on=on, weight=weight)
    assert found.orthogonal_basis == [sp.Poly(family(k, x), x).monic().as_expr() for k in range(4)]
    assert ep.check(found, orthogonal_basis=[family(k, x) for k in range(4)]).correct
    assert not ep.check(found, orthogonal_basis="1, x, x^2, x^3").correct


def test_gram_schmidt_drops_a_dependent_function_and_sees_orthogonal_ones():
    assert ep.gram_schmidt("1, x, 2x + 1, x^2", on=(-1, 1)).rank == 3
    for found in (ep.gram_schmidt("1, sin(x), cos(x)", on=("-pi", "pi")), ep.gram_schmidt("(1, 1), (1, -1)")):
        assert found.is_orthogonal and "orthogonal already" in found.derivation().text()
    assert not ep.gram_schmidt("(1, 1), (1, 0)").is_orthogonal
    with pytest.raises(ep.InputError, match="interval"):
        ep.gram_schmidt("1, x, x^2")


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_the_closest_point_of_a_set_that_misses_the_origin(kind, seed):
    A, b = problem(kind, seed)
    point, P = sp.Matrix(range(1, A.rows + 1)), projector_of(A)[0]
    assert close(numeric(ep.project(b, A, through=point).projection), numeric(point) + P * numeric(b - point))


def test_the_distance_to_a_plane_has_its_formula():
    found = ep.project("1 2 k", onto="2x - y + 2z = 5")
    k = sp.Symbol("k")
    assert all(found.distance.subs(k, value) == abs(2 * value - 5) / sp.S(3) for value in (-4, 7))
    assert found.subs({"k": 1}).distance == 1 and found.methods[0] == "normal_vector"
    assert ep.check("2x - y + 2z = 5", "1 2 1", projection="5/3 5/3 5/3", distance=1).correct
    with pytest.raises(ep.InputError, match="contradict"):
        ep.project("1 1", onto="x + y = 1; x + y = 2")
    with pytest.raises(ep.InputError, match="no P"):
        _ = found.P


@pytest.mark.parametrize("options", [{}, {"ridge": 2}, {"weights": "1 2 3"}, {"subject_to": ("1 1", "2")}])
def test_several_right_sides_are_solved_one_by_one(options):
    B = sp.Matrix([[1, 0], [2, 2], [4, 3]])
    whole, parts = (
        ep.solve("1 0; 1 1; 1 2", B, **options),
        [ep.solve("1 0; 1 1; 1 2", B.col(j), **options) for j in (0, 1)],
    )
    assert whole.x_hat == sp.Matrix.hstack(*(part.x_hat for part in parts)) and whole.sse == sum(p.sse for p in parts)
    assert ep.check("1 0; 1 1; 1 2", B, x_hat=whole.x_hat, **options).correct and whole.derivation().text()


@pytest.mark.parametrize(
    ("system", "unknowns"),
    [
        ("y + x = 2; 2y + x = 2; x + 3y = 4", "x y"),
        ("x10 + x2 = 2, x2 + 2x10 = 2 and x2 - 4 = -3 x10", "x2 x10"),
        ("a + b = 2\na + 2b = 2\na + 3b = 4", "a b"),
        (r"\begin{cases} C + D &= 2 \\ C + 2D &= 2 \\ C + 3D &= 4 \end{cases}", "C D"),
        (["x + z = 2", "x + 2z = 2", "x + 3z = 4"], "x z"),
    ],
)
def test_a_system_as_books_print_it(system, unknowns):
    found = ep.solve(system)
    assert list(found.x_hat) == [sp.Rational(2, 3), 1] and found.unknowns == list(sp.symbols(unknowns))
    assert ep.check(system, x_hat="2/3 1").correct


def test_a_letter_that_could_be_an_unknown_or_a_parameter_is_not_guessed():
    with pytest.raises(ep.InputError, match="t could be"):
        ep.solve("x + t = 1; x - t = 3")
    assert list(ep.solve("x + t = 1; x - t = 3", unknowns="t x").x_hat) == [-1, 2]
    assert list(ep.solve("x + t = 1; x - t = 3", symbols="t").x_hat) == [2]
    assert ep.solve("k*x = c; x = 0").unknowns == [x]


@pytest.mark.parametrize(
    "points", ["(1, 2), (2, 2), (3, 4)", "{(1,2),(2,2),(3,4)}", [(1, 2), (2, 2), (3, 4)], "1 2; 2 2; 3 4"]
)
def test_a_list_of_points(points):
    assert ep.fit(points=points).function == x + sp.Rational(2, 3)


@pytest.mark.parametrize(
    ("model", "curve", "printed"), [("power", 3 * x**2, "y = 3x²"), ("exponential", 5 * 2**x, "y = 5e^(ln(2)x)")]
)
def test_a_fit_returns_from_logarithms(model, curve, printed):
    found = ep.fit([1, 2, 3], [curve.subs(x, k) for k in (1, 2, 3)], model=model)
    assert found.curve.subs(x, 7) == curve.subs(x, 7) and printed in found.derivation(detail="answer").text()
    assert ep.check(found, function=f"y = {curve}").correct and not ep.check(found, function=f"y = 2*{curve}").correct


def test_a_curve_in_decimals_is_that_of_a_floating_point_fit():
    data = np.arange(1, 30), np.arange(1, 30) ** 2 % 11 + 1
    slope, level = np.polyfit(*np.log(data), 1)
    page = ep.fit(*data, model="power").derivation(at=[40]).text()
    assert f"y ≈ {np.exp(level):.5f}x^" in page and f"y\u0302(40) ≈ {np.exp(level) * 40**slope:.5f}" in page
