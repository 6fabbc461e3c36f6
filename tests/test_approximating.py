import pytest
import sympy as sp
from sympy import E, Rational, pi

import exactproj as ep
from exactproj import limits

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
        ep.approximate("exp(3x)", degree=0, on=(0, 7))


def test_the_search_for_a_closed_form_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "INTEGRAL_SECONDS", 0.05)
    monkeypatch.setattr(sp, "integrate", lambda *_: any(False for _ in iter(int, 1)))
    with pytest.raises(ep.InputError, match="limit"):
        ep.approximate("exp(5x)", degree=0, on=(0, 7))
