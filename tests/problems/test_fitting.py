import datetime
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure
from sympy import Matrix, Rational

import exactproj as ep
from exactproj.reading.reader import Reader

x = sp.Symbol("x")
YS = [2, 1, 3, 5, 1, 4, 6, 3, 4, 7, 7, 8, 7, 6, 5, 7, 8, 7, 9, 7, 6, 6, 9]


def test_the_founding_fits():
    assert ep.fit(None, YS).function == Rational(241, 92) + 271 * x / 1012
    noisy = ep.polyfit(np.arange(8) / 2, [0.9, 0.225, -0.4, -0.975, -0.9, -0.775, -0.6, 0.225], 2)
    assert noisy.function == Rational(39, 40) - 271 * x / 140 + 17 * x**2 / 35
    assert noisy.predict(0) == Rational(39, 40) and noisy.predict([0, 1]).shape == (2, 1)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_statistics_follow_their_definitions(intercept, weighted):
    r = random.Random(1)
    X, y = Matrix(9, 2, lambda *_: r.randint(-9, 9)), Matrix(9, 1, lambda *_: Rational(r.randint(-99, 99), 10))
    w = [r.randint(1, 5) if weighted else 1 for _ in y]
    found = ep.fit(X, y, intercept=intercept, weights=w if weighted else None)
    A, W = sp.ones(9, intercept + 0).row_join(X), sp.diag(*w)
    K = (A.T * W * A).inv()
    e, centred = y - A * K * A.T * W * y, y - sp.ones(9, 1) * int(intercept) * sum(W * y) / sum(w)
    sse, total, freedom = (e.T * W * e)[0], (centred.T * W * centred)[0], 9 - A.cols
    assert (found.residuals, found.sse, found.r_squared) == (e, sse, 1 - sse / total)
    assert found.adjusted_r_squared == 1 - (sse / freedom) / (total / (9 - intercept))
    assert found.f_statistic == (total - sse) / 2 / (sse / freedom)
    assert [s**2 for s in found.standard_errors] == list(K.diagonal() * sse / freedom)
    with mpmath.workdps(40):

        def tail(t):
            return mpmath.betainc(
                freedom / 2, 0.5, 0, freedom / (freedom + mpmath.mpf(t.evalf(40)) ** 2), regularized=True
            )

        assert abs(found.p_values[0] - tail(found.t_values[0])) < 1e-30
        reach = found.confidence_intervals("0.9")[0, 1] - found.coefficients[0]
        assert abs(tail(reach / found.standard_errors[0]) - mpmath.mpf("0.1")) < 1e-30


def test_statistics_that_do_not_exist():
    assert ep.fit([1, 2], [1, 5]).residual_sd is sp.nan
    assert ep.fit([1, 2, 3], [4, 4, 4]).r_squared is sp.nan
    assert ep.fit([1, 2, 3], [2, 4, 6]).f_statistic is sp.oo
    dependent = ep.fit([[1, 2, 3], [2, 4, 1], [3, 6, 2], [4, 8, 8], [5, 10, 1]], [2, 3, 5, 9, 1])
    assert [error is sp.nan for error in dependent.standard_errors] == [False, True, True, False]
    assert "x₁ and x₂ are dependent" in (summary := dependent.summary().text()) and "undefined" in summary


COLUMNS = {
    "short decimals": lambda r: round(r.gauss(0, 50), 3),
    "17 digits": lambda r: r.gauss(0, 1),
    "many scales": lambda r: r.gauss(0, 1) * 10.0 ** r.randint(-12, 12),
    "small fractions": lambda r: r.choice((r.randint(-999, 999) / r.randint(1, 999), r.random(), 0.0)),
    "long integers": lambda r: r.randint(-(2**63), 2**63 - 1),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("floats", ["decimal", "binary"])
def test_arrays_give_what_their_entries_give_one_by_one(kind, floats):
    r = random.Random(kind)
    xs, ys, ws = ([COLUMNS[kind](r) for _ in range(450)] for _ in range(3))
    ws = [abs(w) or 1 for w in ws]
    exact = [list(map(Reader(floats).expression, column)) for column in (xs, ys, ws)]
    expected = ep.solve([[1, u, u * u] for u in exact[0]], exact[1], weights=exact[2]).x_hat
    assert ep.fit(np.array(xs), np.array(ys), degree=2, weights=np.array(ws), floats=floats).coefficients == expected


def test_an_exact_polynomial_is_recovered_from_a_hundred_thousand_points():
    xs = np.arange(-50_000, 50_000)
    found = ep.fit(xs / 100, 7 - 3 * xs + xs**3, degree=5)
    assert list(found.coefficients) == [7, -300, 0, 10**6, 0, 0] and found.sse == 0


@pytest.mark.parametrize("basis", ["1, log(x), sqrt(x)", "1, sin(x), cos(x), sin(2x)"])
def test_every_digit_of_an_enclosed_fit_is_right(basis):
    xs, ys = range(1, 151), [k * k % 11 for k in range(150)]
    found = ep.fit(xs, ys, basis=basis)
    assert not found.is_exact and "≈" in found.derivation().text()
    with mpmath.workdps(120):
        functions = sp.lambdify(x, found.basis, "mpmath")
        expected, norm = mpmath.qr_solve(mpmath.matrix([functions(mpmath.mpf(u)) for u in xs]), mpmath.matrix(ys))
        for ours, theirs in zip([*found.coefficients, found.sse], [*expected, norm**2]):
            assert str(ours) == mpmath.nstr(theirs, 50, strip_zeros=False)


@pytest.mark.parametrize(
    ("xs", "offset", "basis"),
    [(range(1, 261), 0, "1, exp(x)"), (range(1990, 2024), 0, "1, exp(-x)"), (range(1, 200), 10**400, "1, log(x)")],
)
def test_an_enclosed_fit_takes_the_precision_that_its_scales_need(xs, offset, basis, saved):
    ys = [offset + k % 7 for k in xs]
    found = ep.fit(xs, ys, basis=basis)
    with mpmath.workdps(1000):
        us = list(map(sp.lambdify(x, found.basis[1], "mpmath"), map(mpmath.mpf, xs)))
        u, y = (mpmath.matrix(v) - mpmath.fsum(v) / len(v) for v in (us, ys))
        slope = mpmath.fdot(u, y) / mpmath.fdot(u, u)
        for ours, theirs in ((found.coefficients[1], slope), (found.sse, mpmath.norm(y - slope * u) ** 2)):
            assert abs(mpmath.mpf(str(ours)) / theirs - 1) < 1e-48
    assert ep.verify(saved(found.derivation().json(), "page.json")) > 0


def test_values_too_large_to_write_are_refused_and_those_too_small_are_enclosed(saved):
    with pytest.raises(ep.InputError, match="rescale"):
        ep.fit(range(10**9, 10**9 + 3000), range(3000), basis="1, exp(x)")
    found = ep.fit([*range(30), 10**5], range(31), basis="1, exp(-x^2)")
    assert ep.verify(saved(found.derivation().json(), "page.json")) > 0


@pytest.mark.parametrize(
    ("xs", "basis"), [([0.5, 3, 4, 5], "2^x, exp(x)"), ([5, 7, 8], "sin(x), cbrt(x), x^2"), ([2, 9, 10], "1, exp(x)")]
)
def test_a_few_points_with_mixed_irrationals_have_a_certificate_that_verifies(xs, basis, saved):
    assert ep.verify(saved(ep.fit(xs, YS[: len(xs)], basis=basis).derivation().json(), "page.json")) > 0


def test_coefficients_keep_their_numbers_on_the_short_route():
    page = ep.fit([-1, 0, 1], [1, 2, 6]).derivation().text()
    assert "y ≈ β₀ + β₁x" in page and "β̂₁ = a₁ᵀy/(a₁ᵀa₁) = 5/2" in page


def test_small_fits_keep_their_closed_form():
    assert list(ep.fit([0, 1, 2], [1, 2, 4], response="log(y)").coefficients) == [0, sp.log(2)]
    assert list(ep.fit([-1, 0, 1], [0, 1, 4], basis="x, 2^x").coefficients) == [Rational(10, 11), Rational(16, 11)]


def test_missing_values_and_zero_weights_are_left_out_and_counted():
    found = ep.fit([1, 2, None, 3, 4, 5], [2, 2, 9, 4, float("nan"), 7], weights=[1, 1, 1, 1, 1, 0])
    assert (found.function, found.rows_used, found.rows_left_out) == (x + Rational(2, 3), 3, 3)
    assert "3 rows" in found.summary().text()


def test_dates_in_a_list():
    found = ep.fit([datetime.date(2024, 3, day) for day in (1, 2, 4)], [0, 2, 6])
    assert found.function == 2 * x and found.predict("2024-02-29") == -2


def test_a_fit_with_a_parameter_solves_again_at_a_point():
    found = ep.fit([1, 1, "a"], [1, 3, Fraction(5)])
    assert found.conditions == (sp.Ne(sp.Symbol("a"), 1),) and found.subs({"a": 1}).rank == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"basis": "1, log(x)"}, "log.* x = 0"),
        ({"basis": "1, sqrt(x - 1)"}, "no real value"),
        ({"basis": "1, x2"}, "not a predictor"),
        ({"degree": 10**9}, "limit"),
        ({"degree": 1.5}, "whole number"),
        ({"weights": [1, -1, 1]}, "entry 2"),
        ({"weights": [1, 1]}, "2 entries but y has 3"),
    ],
)
def test_bad_models(options, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit([0, 1, 2], [1, 2, 4], **options)


def test_a_plot_shows_the_data_the_curve_and_the_residuals():
    found = ep.fit(None, YS, degree=2)
    top, bottom = found.plot().axes
    assert list(top.lines[0].get_ydata()) == YS
    assert top.lines[1].get_ydata()[-1] == pytest.approx(float(found.predict(22)))
    assert list(bottom.lines[0].get_ydata()) == pytest.approx(list(map(float, found.residuals)))
    ax = Figure().subplots()
    assert found.plot(ax=ax) is ax.figure and len(ax.lines) == 2
    assert [ax.get_title() for ax in ep.plot_fits([ep.fit(None, YS), found]).axes[:2]] == ["degree 1", "degree 2"]


@pytest.mark.parametrize(("b", "onto"), [([1, 3], [2, 1]), ([1, 3, 2], [2, 1, 0]), ([2, 2, 4], "1 1; 1 2; 1 3")])
def test_the_picture_of_a_projection_ends_at_p(b, onto):
    found = ep.project(b, onto)
    (line,) = (line for line in found.plot().axes[0].lines if line.get_label() == "$p$")
    ends = line.get_data_3d() if len(b) == 3 else line.get_data()
    assert [axis[-1] for axis in ends] == pytest.approx(list(map(float, found.projection)))
