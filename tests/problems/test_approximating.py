import mpmath
import pytest
import sympy as sp
from sympy import E, Rational, pi

import exactproj as ep
from exactproj import limits
from exactproj.algebra import waves
from exactproj.symbolic.closed_forms import Domain, assurance

x = sp.Symbol("x")


def test_the_exponential_by_a_line():
    found = ep.approximate("exp(x)", degree=1, on=(0, 1))
    assert sp.expand(found.function - (4 * E - 10) - (18 - 6 * E) * x) == 0
    assert sp.expand(found.sse - sp.integrate((sp.exp(x) - found.function) ** 2, (x, 0, 1))) == 0
    assert "quadrature" in found.derivation().text()


@pytest.mark.parametrize(
    ("f", "options", "coefficients"),
    [
        ("abs(x)", {"basis": "fourier", "degree": 1, "on": ("-pi", "pi")}, [pi / 2, -4 / pi, 0]),
        ("x^3", {"basis": "legendre", "degree": 2, "on": (-1, 1)}, [0, Rational(3, 5), 0]),
        ("x^4", {"degree": 2, "on": (-1, 1), "weight": "1/sqrt(1-x^2)"}, [Rational(-1, 8), 0, 1]),  # Chebyshev
        ("x^2", {"degree": 1, "on": (0, "oo"), "weight": "exp(-x)"}, [-2, 4]),  # Laguerre
        ("t", {"basis": ["exp(i t)"], "on": ("-pi", "pi")}, [-sp.I]),
        ("x^2", {"degree": 1, "on": (0, "L")}, [-(sp.Symbol("L") ** 2) / 6, sp.Symbol("L")]),
        ("sign(x)", {"basis": "fourier", "degree": 1, "on": ("-pi", "pi")}, [0, 0, 4 / pi]),
        ("sqrt(x^2)", {"degree": 0, "on": ("-L", "L")}, [sp.Symbol("L") / 2]),
        ("x", {"degree": 0, "on": ("a", "b")}, [sum(sp.symbols("a b")) / 2]),
        ("x^(-2/5)", {"degree": 0, "on": (0, 1)}, [Rational(5, 3)]),
        ("x", {"degree": 0, "on": (0, "pi"), "weight": "sin(x)"}, [pi / 2]),
    ],
)
def test_known_expansions(f, options, coefficients):
    assert list(ep.approximate(f, **options).coefficients) == coefficients


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        ("1/x", {"on": (0, 1)}, "1/x .*diverges"),
        ("1/x", {"on": (-1, 2)}, "diverge"),
        ("x", {"on": (0, "oo")}, "diverges"),
        ("x^x", {"on": (0, 1)}, "no closed form"),
        ("sqrt(x)", {"on": (-1, 1)}, "real"),
        ("sqrt(x)^2", {"on": (-1, 1)}, "real"),
        ("x", {"on": (1, 0)}, "empty"),
        ("x", {"on": (-1, 1), "weight": "x"}, "positive"),
        ("x", {"on": (0, "oo"), "weight": "exp(-x/1000)*(200-x)"}, "positive"),
        ("x", {"on": (0, 1), "weight": "x+a"}, "for all values"),
        ("1/(x-a)^2", {"on": (0, 1)}, "depends on its parameters"),
        ("1/(10-x)^2", {"on": (0, "a")}, "depends on its parameters"),
        ("x", {"on": (0, "x")}, "cannot be in the ends"),
        ("sign(cos(x))", {"on": (1, "a")}, "cannot list"),
        ("sign(sign(x))", {"on": (-1, 1)}, "cases of its own"),
        ("sin(nx)", {"on": (0, 1)}, "nx reads as one name"),
    ],
)
def test_refusals_name_the_cause(f, options, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.approximate(f, **options)


def test_conditions_on_a_whole_number_and_on_the_weight():
    k = sp.Symbol("k", positive=True, integer=True)
    found = ep.approximate(sp.cos(k * x), on=(0, pi), basis=[sp.cos(x)])
    assert (found.function, found.conditions, found.subs({k: 1}).function) == (0, (sp.Ne(k, 1),), sp.cos(x))
    assert ep.approximate(x, on=(0, pi), basis=[sp.sin(k * x)]).coefficients[0] == -2 * (-1) ** k / k
    assert ep.approximate("x^2", on=(0, 1), weight="a").conditions == (sp.Symbol("a") > 0,)


def test_a_wrong_integral_from_sympy_is_caught(monkeypatch):
    monkeypatch.setattr(sp, "integrate", lambda *_: sp.Integer(1))
    with pytest.raises(ep.InputError, match="quadrature"):
        ep.approximate("sqrt(x + 3)", degree=0, on=(0, 7))


def test_a_wrong_integral_by_parts_is_caught(monkeypatch):
    monkeypatch.setattr(waves, "_integrated", lambda *_: sp.Integer(1))
    with pytest.raises(ep.InputError, match="quadrature"):
        ep.approximate("sin(11x)", degree=0, on=(0, 7))


def test_the_search_for_a_closed_form_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "INTEGRAL_SECONDS", 0.05)
    monkeypatch.setattr(sp, "integrate", lambda *_: any(False for _ in iter(int, 1)))
    with pytest.raises(ep.InputError, match="limit"):
        ep.approximate("sqrt(x + 5)", degree=0, on=(0, 7))


@pytest.mark.parametrize("a", [-3, Rational(-1, 2), 2])
@pytest.mark.parametrize("f", ["sqrt(x**2 + a**2)", "1/sqrt(x**2 + a**2)", "1/(x**2 + a**2)", "exp(a*x)"])
def test_an_integral_is_right_on_each_side_of_zero(f, a):
    mean = ep.approximate(f, on=(0, 1), degree=0).function.subs("a", a)
    assert float(mean) == pytest.approx(
        float(mpmath.quad(sp.lambdify(x, sp.sympify(f).subs("a", a), "mpmath"), [0, 1]))
    )


@pytest.mark.parametrize(
    ("f", "ends", "true", "false"),
    [
        ("exp(x)", "0, 1", "E - 1", "E - 1 + 10**-70"),
        ("10**200 + sin(x)", "0, pi", "10**200*pi + 2", "10**200*pi + 2 + exp(-50)"),
        ("10**90*exp(x) + 1/sqrt(x)", "0, 1", "10**90*(E - 1) + 2", "10**90*(E - 1) + 3"),
        ("x*exp(-(x - 70)**2)", "-oo, oo", "70*sqrt(pi)", "0"),
        ("log(x**2)", "-1, 1", "-4", "0"),
        ("sqrt(x)", "1, 4", "14/3", "4669414894781006338774348/10**24"),  # what FLINT gives if the cut is ignored
        ("a*x", "0, 2", "2*a", "2*Abs(a)"),
        ("a*x", "0, 2", "2*a", "2*a + Abs(a - 500) + a - 500"),
        ("a*x", "0, 2", "2*a", "2*a + Abs(exp(a) - 9) + exp(a) - 9"),
        ("a*x + b", "0, 2", "2*a + 2*b", "2*a + 2*b + Abs((a - 7)**2 + (b - 9)**2 - 1) - (a - 7)**2 - (b - 9)**2 + 1"),
        ("a*x", "0, 2", "2*a", "2*atan(tan(a))"),
        ("a*x", "0, 2", "2*a", "2*a*(101*a - 130)"),
        ("sin(50*x)*exp(-x)", "0, oo", "50/2501", "1/50"),
        ("cos(x)**2*exp(-x/10)", "0, oo", "2010/401", "5"),
        ("cos(9*x)*exp(-x**2)", "-oo, oo", "sqrt(pi)*exp(-81/4)", "0"),
        ("1 + exp(-x)", "3000, 3001", "1 + exp(-3000) - exp(-3001)", "1"),
        ("x**2/(a*b*c) + x/d", "p, q", "(q**3 - p**3)/(3*a*b*c) + (q**2 - p**2)/(2*d)", "0"),
        ("1/x**2", "1, 2", "1/2", "1/2 + I"),
    ],
)
def test_quadrature_tells_a_right_closed_form_from_a_wrong_one(f, ends, true, false):
    on = Domain(x, *sp.sympify(ends), ())
    assert [bool(assurance(sp.sympify(f), on, sp.sympify(value))) for value in (true, false)] == [True, False]


def test_a_whole_number_is_tried_where_the_integrand_singles_it_out():
    k = sp.Symbol("k", integer=True, positive=True)
    f, on = sp.cos(k * x) * sp.cos(7 * x), Domain(x, sp.S.Zero, pi, ())
    assert not assurance(f, on, sp.S.Zero) and assurance(f, on._replace(conditions=(sp.Ne(k, 7),)), sp.S.Zero)


def test_the_page_says_which_integrals_were_only_sampled():
    def closing(f, **options):
        return " ".join(ep.approximate(f, degree=0, **options).derivation(detail="answer").text().split())

    assert "All were enclosed" in closing("sqrt(x)", on=(0, 1))
    assert "All were only sampled" in closing("x", on=(0, "oo"), weight="exp(-x)")
    assert closing("log(x)", on=(0, 1)).endswith("only sampled: ∫[0, 1] ln(x) dx, ∫[0, 1] ln(x)² dx")
    assert "sample values of the parameters" in closing("a*x", on=(0, 1))
