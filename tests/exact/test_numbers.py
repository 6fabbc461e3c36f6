"""Hidden zeros, conditions and rounding."""

import json
import re
from decimal import Context, Decimal

import pytest
import sympy as sp
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import exactproj as ep
from exactproj.exact.field import Field
from exactproj.exact.roots import root
from exactproj.exact.rounding import rounded
from exactproj.symbolic.convert import to_number

a = sp.Symbol("a")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("1+sqrt(2)", "sqrt(3+2*sqrt(2))"),
        ("sqrt(2)+sqrt(3)+sqrt(5)", "sqrt(10+2*sqrt(6)+2*sqrt(10)+2*sqrt(15))"),
        ("cbrt(cbrt(2)-1)", "cbrt(1/9)-cbrt(2/9)+cbrt(4/9)"),  # Ramanujan's
        ("cbrt(7+5*sqrt(2))", "1+sqrt(2)"),
        ("sqrt(3+4i)", "2+i"),
        ("12^pi", "2^(2pi)*3^pi"),
        ("log(12)", "2log(2)+log(3)"),
        ("cos(pi/7)-cos(2pi/7)+cos(3pi/7)", "1/2"),
        ("sin(2t)", "2 sin(t) cos(t)"),
        ("cos(s+t)", "cos(s)cos(t)-sin(s)sin(t)"),
        ("exp(i t)", "cos(t)+i sin(t)"),
        ("exp(t/2)^2 e", "exp(t+1)"),
        ("cosh(t)^2-1", "sinh(t)^2"),
        ("(a^2-2)/(a-sqrt(2))", "a+sqrt(2)"),
    ],
)
def test_hidden_zeros_are_seen_and_near_misses_are_not(left, right):
    assert ep.projector([[1, left], [1, right]]).rank == 1
    assert ep.projector([[1, left], [1, f"{right} + 1e-60"]]).rank == 2


@pytest.mark.parametrize(("left", "right"), [("4atan(1/2)+4atan(1/3)", "pi"), ("sqrt(a^2)", "a")])
def test_what_cannot_be_decided_is_refused(left, right):
    with pytest.raises(ep.InputError, match="cannot decide"):
        ep.projector([[1, left], [1, right]])


@pytest.mark.parametrize(
    ("A", "conditions"),
    [
        ("1 1; 1 a; 1 1", [sp.Ne(a, 1)]),
        ("1; a; 0", []),
        ("1 sqrt(2); 1 a; 0 0", [sp.Ne(a, sp.sqrt(2))]),
        ("1 a; a 2; 0 0", [sp.Ne(a, -sp.sqrt(2)), sp.Ne(a, sp.sqrt(2))]),
        ("1/(a-2); 1; 1", [sp.Ne(a, 2)]),
        ("a/a; 1; 1", [sp.Ne(a, 0)]),
        ("sqrt(a); 1; 1", [a >= 0]),
        ("cos(a); sin(a); 0", []),
        ("2cos(a)^2-23; 0; 0", []),
        ("a+i; 0; 0", []),
    ],
)
def test_conditions(A, conditions):
    assert list(ep.solve(A, "1 2 3").conditions) == conditions


def test_the_exceptional_case_is_worked_out():
    s = ep.solve("1 1; 1 a; 1 1", "1 2 3")
    assert not s.P.has(a) and s.subs({a: 1}).P == sp.ones(3) / 3 == s.subs({"a": "1"}).P
    assert "a ≠ 1" in (page := s.derivation().text()) and "The case a = 1" in page


def test_a_callers_symbols_come_back_and_their_assumptions_are_used():
    k = sp.Symbol("k", positive=True)
    s = ep.solve([[k, 0], [0, "k+1"]], [1, 1])
    assert s.x_hat == sp.Matrix([1 / k, 1 / (k + 1)]) and s.conditions == ()
    with pytest.raises(ep.InputError, match="assumes"):
        s.subs({k: -1})


def test_e_and_i_are_constants_unless_listed():
    assert ep.solve("1", "e+i").x_hat[0] == sp.E + sp.I
    assert ep.solve("1", "e+i", symbols="e i").x_hat[0] == sum(sp.symbols("e i"))


def test_the_projector_onto_an_angle_is_the_textbook_matrix():
    c, s = sp.cos(a), sp.sin(a)
    assert sp.Matrix([[c**2, c * s], [c * s, s**2]]) == ep.projector("cos(a); sin(a)").P


@given(st.integers(-(10**30), 10**30), st.integers(1, 10**12), st.integers(1, 20))
def test_rounding_agrees_with_the_decimal_module(p, q, digits):
    assert rounded(fmpq(p, q), digits) == Context(prec=digits).divide(p, q)


def test_an_irrational_close_to_a_tie_rounds_to_the_right_side():
    for sign, expected in ((1, "0.13"), (-1, "0.12")):
        x = to_number(Field(), sp.Rational(1, 8) + sign * sp.sqrt(2) / 10**80)
        assert rounded(x, 2) == Decimal(expected)


@pytest.mark.parametrize(
    ("A", "b", "method"),
    [
        ("2a -a", "0", "pinv"),  # the working needs a ≠ 0, and the answer does not
        ("a+1 a; 1/a 1; a -1", "1 1 1", "qr"),  # a ≠ 0 must not change how a root is split
        ("sqrt(2)+1/a 1/a-sqrt(2); a+2 2-a", "1 a", "qr"),  # a constant root collapses beside |a|
        ("cbrt(e/a); 1", "1 1", "normal"),
    ],
)
def test_every_page_of_one_result_states_its_own_conditions(A, b, method, saved):
    result = ep.solve(A, b)
    first, second = (result.derivation(method).json() for _ in range(2))
    assert json.loads(first)["answer"]["conditions"] == json.loads(second)["answer"]["conditions"]
    assert ep.verify(saved(second, "page.json")) > 0


def test_a_certificate_meets_sine_and_cosine_in_the_order_that_the_solver_did(saved):
    onto = "-1, cos(t), 2; 2, 1, 2; 2, sin(t), 1; sin(t), cos(t), 1"
    page = ep.project("-1, sin(t), sin(t), 1", onto, weights=[1, 1, 4, 2]).derivation()
    assert ep.verify(saved(page.json(), "page.json")) > 0


@pytest.mark.parametrize(
    ("entry", "outside"),
    [
        ("1/(1/a)", 0),
        ("exp(log(a))", 0),
        ("e^(2 ln a)", 0),
        ("log(a) - log(a)", 0),
        ("0*log(a)", 0),
        ("(1/a)^0", 0),
        ("1/(a - 2) + 1 - 1/(a - 2)", 2),
        ("2^(-1/(1/a))", 0),
    ],
)
def test_an_entry_that_simplifies_keeps_its_domain(entry, outside):
    point = {sp.Symbol("a"): outside}
    for found in (ep.solve([[1]], [entry]), ep.solve([[1]], [f"b*({entry})"]).subs({"b": 2})):
        assert not all(condition.subs(point) for condition in found.conditions)
        with pytest.raises(ep.InputError):
            found.subs(point)
    assert not all(c.subs(point) for c in ep.project("1 2", f"x + ({entry})*y = 0").conditions)


def test_odd_roots_are_real_wherever_they_are_taken():
    fit = ep.fit([-8, 1, 27], [-3, 3, 7], basis="1, cbrt(x)")
    assert (list(fit.coefficients), fit.predict(-64), fit.function.subs("x", -1)) == ([1, 2], -7, -1)
    assert "∛x" in repr(fit)
    assert ep.solve([[1]], ["root(a, 5)"]).subs({"a": -32}).x_hat[0] == -2
    assert list(ep.approximate("cbrt(x)", on=(-8, 8)).coefficients) == [0, sp.Rational(9, 28)]


@pytest.mark.parametrize("rows", [4, 150])
@pytest.mark.parametrize("basis", ["1, log(x)", "1, sqrt(x)", "1, 1/(x + 1)"])
def test_no_prediction_outside_the_domain_of_the_model(rows, basis):
    with pytest.raises(ep.InputError, match="no real value"):
        ep.fit(range(1, rows), [k % 3 for k in range(1, rows)], basis=basis).predict(-1)


@pytest.mark.parametrize(("one", "other"), [("x1", "x_1"), ("ab", "a*b"), ("alpha", "α"), ("pq", "p*q")])
def test_different_entries_are_printed_differently(one, other):
    def printed(first, second):
        page = ep.solve([[1], [2]], [first, second]).question()
        return [re.sub(r"\\mathit|[{} ]", "", form) for form in (page.text(), page.latex())]

    assert all(map(str.__ne__, printed(one, other), printed(other, one)))


def test_qr_takes_its_roots_within_the_domain_of_the_entries(saved):
    found = ep.qr("sqrt(a) 1; 1 0")
    assert sp.simplify((found.Q * found.R).subs("a", 4)) == sp.Matrix([[2, 1], [1, 0]])
    assert ep.verify(saved(found.derivation().json(), "page.json"))
    assert ep.solve([[1]], ["sin(asin(a))"]).x_hat[0] == sp.Symbol("a")


def test_a_root_is_right_however_its_radicand_splits():
    """Trial division leaves a long number in one piece, which a fraction may bring in two."""
    field = Field()
    for value in (
        "16828381057763463606498598842241173520831448374964614",
        "2119918523453276437270817197183512952143038427896673",
        "24314954380631921513412053083882363203026376551",
        "301925863760922910330863076051/321043959882389558908304640000",
        "377305580685066206892797344207120813/3184788400458599251585978798133760000",
    ):
        assert not root(field, fmpq(value)) ** 2 - fmpq(value)
