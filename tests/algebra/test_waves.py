"""Closed forms by parts, and their enclosures, against SymPy's own integration."""

import pytest
import sympy as sp

from exactproj.algebra.waves import as_sum, by_parts
from exactproj.symbolic.closed_forms import Domain, assurance

x = sp.Symbol("x", real=True)
ENDS = sp.Rational(-1, 3), sp.Integer(2)
SINGLE = [sp.sin(3 * x), sp.cos(sp.pi * x / 2), sp.exp(-2 * x), sp.S.One]
PAIRS = [u(2 * x) * v(k * x) for u in (sp.sin, sp.cos) for v in (sp.sin, sp.cos) for k in (1, 2, 5)]


@pytest.mark.parametrize("wave", SINGLE, ids=str)
@pytest.mark.parametrize("n", range(5))
def test_by_parts_agrees_with_sympy(wave, n):
    assert sp.expand(by_parts(x**n * wave, x, *ENDS) - sp.integrate(x**n * wave, (x, *ENDS))) == 0


@pytest.mark.parametrize("f", [*PAIRS, sp.sin(x) ** 3 * sp.cos(x + 1) ** 2 * (x + 1)], ids=str)
def test_a_product_of_waves_becomes_an_equal_sum_of_single_ones(f):
    assert all(len(term.atoms(sp.sin, sp.cos)) <= 1 for term in sp.Add.make_args(as_sum(f)))
    assert sp.expand((as_sum(f) - f).rewrite(sp.exp)) == 0


@pytest.mark.parametrize("f", [x * pair for pair in PAIRS[::2]], ids=str)
def test_the_enclosure_of_waves_takes_the_right_value_and_no_other(f):
    value, on = sp.integrate(f, (x, *ENDS)), Domain(x, *ENDS, ())
    assert assurance(f, on, value) == "enclosed"
    assert assurance(f, on, value + sp.Rational(1, 10**35)) is None
