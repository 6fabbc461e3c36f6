"""Each value stands or falls by itself, and rounding changes no mark."""

import pytest

import exactproj as ep

FLAT = "1 -2; 2 -4; 0 1"


def standing(result, **claims):
    return " ".join(ep.check(result, **claims).standing.values())


def test_a_wrong_factor_earns_nothing_and_costs_the_others_nothing():
    svd, qr = ep.svd("-3 1; 2 1; 1 3"), ep.qr(FLAT)
    assert standing(svd, U="1 0; 0 1; 0 0", S=svd.singular_values, V="1 0; 0 1") == "wrong right wrong"
    assert standing(qr, Q="1 0; 0 1; 0 0", R=qr.R) == "wrong right"


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"Q": "-0.447 0; -0.894 0; 0 1", "R": "-2.236 4.472; 0 1"}, True),
        ({"Q": "-0.447 0; -0.894 0; 0 1", "R": "2.236 -4.472; 0 1"}, False),
        ({"Q": "0.48 0; 0.877 0; 0 1"}, False),
    ],
)
def test_rounded_factors_must_agree_in_their_signs(claims, expected):
    assert ep.check(ep.qr(FLAT), tolerance="0.01", **claims).correct == expected


def test_any_valid_answer_may_be_rounded():
    rounded = {"U": "0.707 0.707; 0.707 -0.707", "S": "2 0", "V": "0.707 -0.707; 0.707 0.707"}
    assert ep.check(ep.svd("1 1; 1 1"), tolerance="0.01", **rounded)
    vectors = ep.gram_schmidt(FLAT)
    assert ep.check(vectors, orthonormal_basis="(0, 0, 1), (0.447, 0.894, 0)", tolerance="0.01")
    assert not ep.check(vectors, orthonormal_basis="(0, 0, 1), (0.894, 0.447, 0)", tolerance="0.01")
    lines = ep.gram_schmidt("1, x", on=(0, 1))
    assert ep.check(lines, orthogonal_basis="1, 3.464x - 1.733", tolerance="0.01")


def test_copying_the_problem_earns_nothing():
    assert standing(ep.project("1 1 1", "x - 2y - z = 0"), projection="1 1 1", distance="0") == "wrong wrong"
    assert standing(ep.qr(FLAT), Q=FLAT, R="5 -10; -10 21") == "wrong wrong"


def test_an_answer_may_be_written_as_it_is_boxed():
    system = ep.solve("x + y = 2; x + 2y = 2; x + 3y = 4")
    assert ep.check(system, x_hat="y = 1, x = 2/3") and not ep.check(system, x_hat="x = 1, y = 2/3")
    with pytest.raises(ep.InputError, match="one value for each of x, y"):
        ep.check(system, x_hat="y = 2/3, 1")
    assert ep.check(ep.gram_schmidt("1, x", on=(-1, 1)), orthogonal_basis="u₁ = 1, u₂ = x")
    assert ep.check(ep.fit([1, 2], [3, 12], model="power"), function="y ≈ 3.001x^(2.00045)", tolerance="0.01")


def test_a_line_with_a_running_parameter_is_not_taken_for_a_point():
    with pytest.raises(ep.InputError, match="could run along a line"):
        ep.project("1 1 1", "x = 1 + t, y = 2 - t, z = 3t")
    assert ep.project("1 1 1", "x = t, y = t", symbols="t").projection[2] == 1


def test_a_question_holds_back_the_conditions_and_gives_the_basis_that_it_asks_about():
    assert "≠" not in ep.solve("1 1; 1 a; 1 1", "1 2 3").question().text()
    assert "A =" in ep.project("1 1 1", "x + y + z = 3; x - y = 1").question(ask="x_hat").text()


def test_dependent_functions_are_dropped():
    assert len(ep.gram_schmidt("x, 2x, 0", on=(0, 1)).orthogonal_basis) == 1
    assert "is dropped" in ep.gram_schmidt("x, 2x, 0", on=(0, 1)).derivation().text()


def test_a_lone_number_may_have_a_decimal_comma_where_that_is_plain():
    result = ep.solve("1; 1", "0 1")
    assert ep.check(result, sse="0,5")
    with pytest.raises(ep.InputError):
        ep.check(result, sse="0,500")


@pytest.mark.parametrize("written", [1e-5, "1e-5", "1.0e-5"])
def test_a_decimal_needs_no_point(written):
    assert ep.check([[1000]], ["0.01001"], x_hat=[written], tolerance=0.01)


def test_a_verdict_says_only_what_is_true_of_its_problem():
    assert "trace(AᴴA)" in str(ep.check("i 0; 0 1", singular_values=[2, 1]))
    assert ep.check("1 0; 0 1", "1 2", ridge=1, projection="1 2").hint == "this is b itself"
