"""Each rule of the checker has a false claim, or a false page, that it alone refuses."""

from contextlib import suppress
from dataclasses import replace

import pytest
import sympy as sp
from flint import arb
from forging import forged, matrix, reposed

import exactproj as ep
from exactproj.certificates.laws import Law, as_theorem
from exactproj.exact import build
from exactproj.exact.matrix import RankWitness
from exactproj.proof import claims as c
from exactproj.proof import terms as t
from exactproj.proof.definitions.gram import RowProducts
from exactproj.proof.definitions.least_squares import Distance, Split, SumOfSquares
from exactproj.proof.document import Conditions, Display, Document, Posed, Refused, Unproved
from exactproj.proof.facts import A, P, b, e, x
from exactproj.proof.gate import Checked, Referee

a, v = sp.symbols("a x")
MEAN = {"A": "1; 1", "b": "1; 3", "x_hat": "2"}
ONE, UNIT = matrix("1"), "1 0; 0 1"
LINE = [1, 2, 3], [2, 2, 4]


def V(text):
    return t.Value(matrix(text))


def ball(middle, radius):
    return t.Value(build.scalar(arb(middle, radius)))


def rank(text, rows, columns, inverse, modulus=0, factor=None):
    return c.Rank(V(text), RankWitness(rows, columns, matrix(inverse), modulus, factor and matrix(factor)))


def document(result, detail="steps"):
    return result.derivation(detail=detail).chapters[0].checked.document


def is_accepted(facts, claim):
    try:
        with facts.precision():
            Referee(facts).require(claim, "false")
    except ep.VerificationError:
        return False
    return True


# A true claim, and then false ones that each break one of its rules.
CLAIMS = {
    "equal": [c.equal(V("1"), V("1")), c.equal(V("1")), c.equal(V("1"), V("1"), V("2")), c.equal(V("1"), t.ZERO)],
    "equal balls": [c.equal(V("0"), t.ZERO), c.equal(ball(0, 1), t.ZERO), c.equal(ball(1, 1), V("1"))],
    "unequal": [c.Unequal(V("1"), V("2")), c.Unequal(V("1"), V("1")), c.Unequal(ball(1, 1), V("1"))],
    "inverse": [
        c.equal(t.Inverse(V("2"), matrix("1/2")), V("1/2")),
        c.equal(t.Inverse(V("2"), ONE), V("1")),
        c.equal(t.Inverse(V("2 0; 0 2"), matrix("1/2")), V("1/2")),
        c.equal(t.Inverse(V("2")), V("1/2")),
    ],
    "part": [c.equal(t.Part(V("1 2"), 0, 1), V("2")), c.equal(t.Part(V("1 2"), 0, -1), V("2"))],
    "identity": [c.equal(t.Identity(2), V(UNIT)), c.equal(t.Identity(3000), t.Identity(3000))],
    "rank": [
        rank("1 2; 2 4", [0], [0], "1", factor="1 2"),
        rank("1 2; 2 4", [0], [0], "2", factor="1 2"),
        rank("1 2; 2 5", [0], [0], "1", factor="1 2"),
        rank("1 2; 2 5", [0], [0], "1"),
        rank("1 0; 0 1; 0 0", [0], [0, 1], "1; 0", factor=UNIT),
        rank("sqrt(2); 1", [-1], [0], "1"),
        rank("sqrt(2) 1", [0], [-1], "1"),
    ],
    "rank modulo a prime": [
        rank("2", [0], [0], "3", 5),
        rank("2", [0], [0], "0", 5),
        rank("2", [0], [0], "1", 4),
        rank("1 1; 1 1", [0, 1], [0, 1], "1 0; 0 1", 5),
        rank("0", [0], [0], "0", 1),
        rank("2", [0], [0], "3/2", 5),
    ],
    "reduces": [
        c.Reduces(V("2"), V("1"), matrix("1/2"), matrix("2")),
        c.Reduces(V("2"), V("0"), matrix("0"), matrix("2")),
        c.Reduces(V("0"), V("1"), matrix("1"), matrix("0")),
    ],
    "row step": [
        c.RowStep(V("1; 2"), V("2; 3"), (c.RowOperation(0, 1, None), c.RowOperation(1, 0, ONE))),
        c.RowStep(V("1; 2"), V("1; 2"), (c.RowOperation(0, 1, None),)),
    ],
    "staircase": [c.Staircase(V(M)) for M in ("1 -2; 0 3", "1 2; 1 3", "1 2; 0 0", "-1", "i", "1 + i")],
    "descending": [
        c.Descending(V("2 0; 0 1"), V("2")),
        c.Descending(V("2 1; 0 1"), V("2")),
        c.Descending(V("1 0; 0 2"), V("2")),
        c.Descending(V("2 0; 0 -1"), V("2")),
        c.Descending(V("2 + i"), V("1")),
        c.Descending(V("2 0; 0 1"), V("5/2")),
    ],
    "characteristic": [c.Characteristic(V("2"), matrix(f)) for f in ("-2; 1", "-3; 1", "-4; 2", "-2; 1; 5")],
    "positive": [c.Positive(V(M)) for M in ("1 0; 0 2", "1 5; 5 2", "0", "-sqrt(2)")],
    "not negative": [c.Positive(V(M), strictly=False) for M in ("0", "-1")],
    "whole": [c.Whole(V(n)) for n in ("0", "-1", "5/2", "sqrt(2)")],
    "rounds": [
        c.Rounds((ball(1, 1e-60), V("1"))),
        c.Rounds((ball(1, 1e-60),)),
        c.Rounds((ball(1, 1e-30), V("1"))),
        c.Rounds((ball(1, 1e-60), V("1.0000000000000000000000000000000000000000001"))),
        c.Rounds((ball(0, 1e-30), t.ZERO)),
        c.Rounds((ball(1, 1e-60), t.ZERO)),
        c.Rounds((V("1 1"), V("1; 1"))),
    ],
    "wide balls": [c.Rounds((ball(1, 9), ball(1, 9))), c.Rounds((V("1") + ball(0, 9), ball(1, 9)))],
    "sharp": [c.Sharp(ball(*ends)) for ends in ((0, 1e-101), (0, 1e-99), (1, 1e-50))],
    "encloses": [c.Encloses(V("2"), V("1"), X, V("1/2")) for X in (ball(0.5, 0.1), ball(0.3, 0.1), V("1/2"))],
    "shown": [c.Shown(x, V("2")), c.Shown(x, V("3")), c.Shown(V("3"), V("3")), c.Shown(x + x, V("4"))],
}


@pytest.mark.parametrize("name", CLAIMS)
def test_the_first_claim_holds_and_no_other(name):
    verdicts = [is_accepted(forged("solve", **MEAN), claim) for claim in CLAIMS[name]]
    assert verdicts == [True] + [False] * (len(verdicts) - 1)


def test_what_a_fit_shows_is_tied_to_its_problem():
    facts, points, y = document(ep.fit(*LINE)).facts, t.Name("points"), sp.Symbol("y")
    for true, *false in (
        [c.Model((1, v), y), c.Model((1, v**2), y), c.Model((1, v), sp.log(y))],
        [c.RowEquation(1, (V("1"), V(k)), V(right)) for k, right in ("22", "32", "23")],
        [c.Combination(V(k), basis) for k, basis in (("2/3; 1", (1, v)), ("1; 1", (1, v)), ("2/3; 1", (1, v**2)))],
        [c.Samples("response", V(M), points) for M in ("2; 2; 4", "2; 2; 5", "2 2 4")],
        [c.Samples("response", ball(2, radius), V(M)) for radius, M in ((1, "1 2"), (0.1, "1 3"), (1, "1 2 3"))],
    ):
        assert is_accepted(facts, true) and not any(is_accepted(facts, claim) for claim in false)


def test_what_a_system_and_a_plane_show_is_tied_to_them():
    system, plane = document(ep.solve("x + y = 2; 2x + 2y = 4")).facts, document(ep.project("1 1", "x + 2y = 3")).facts
    for facts, true, *false in (
        [system, *(c.Equation("A", 1, V(row), V(right)) for row, right in (("2 2", "4"), ("1 1", "4"), ("2 2", "2")))],
        [plane, *(c.Equation("E", 0, V(row), V(right)) for row, right in (("1 2", "3"), ("1 1", "3"), ("1 2", "0")))],
        [system, c.Assigned(0, V("1")), c.Assigned(0, V("2"))],
        [system, *(c.General(*map(V, pair)) for pair in (("1; 1", "-1; 1"), ("1; 2", "-1; 1"), ("1; 1", "1; 1")))],
    ):
        assert is_accepted(facts, true) and not any(is_accepted(facts, claim) for claim in false)
    nameless = forged("solve", A="1 1", b="2", x_hat="1; 1", N="-1; 1")
    assert not any(
        is_accepted(nameless, claim) for claim in (c.Equation("A", 0, V("1 1"), V("2")), c.Assigned(0, V("1")))
    )


def test_a_curve_and_a_prediction_are_tied_to_their_fit():
    facts, line = document(ep.fit([1, 2], [3, 12], model="power")).facts, document(ep.fit(*LINE)).facts
    right = t.Value(facts["x_hat"])
    assert is_accepted(facts, c.Curve(V("3"), right)) and is_accepted(facts, c.Curve(ball(3, 1e-70), right))
    assert not any(
        is_accepted(facts, c.Curve(*pair)) for pair in ((V("2"), right), (ball(2, 1e-70), right), (V("3"), V("1; 2")))
    )
    assert not is_accepted(line, c.Curve(V("2/3"), V("2/3; 1")))
    for point, value, is_true in (("4", "14/3", True), ("4", "5", False), ("4 1", "14/3", False)):
        assert is_accepted(line, c.equal(t.Fitted(V(point)), V(value))) == is_true


def test_a_statistic_is_undefined_only_where_it_is():
    perfect = document(ep.fit([1, 2, 3], [2, 4, 6])).facts
    assert is_accepted(perfect, c.Undefined("f_statistic", True)) and is_accepted(perfect, c.Undefined("t_1", False))
    assert not is_accepted(perfect, c.Undefined("f_statistic", False))
    assert not is_accepted(perfect, c.Undefined("r_squared", False))
    assert not is_accepted(perfect, c.Undefined("p_values", False))  # which is no statistic that the checker knows
    assert not is_accepted(ep.fit(*LINE)._facts, c.Undefined("se_1", False))  # it is only not worked out yet


def test_what_an_approximation_shows_is_tied_to_its_problem():
    facts = document(ep.approximate("x^2", on=(-1, 1))).facts
    assert is_accepted(facts, c.Stated("f", 0, v**2)) and not is_accepted(facts, c.Stated("f", 0, v**3))
    for lower, integral, is_true in ((-1, "2", True), (-1, "3", False), (0, "1", False)):
        term = t.Integral(sp.S.One, v, sp.Integer(lower), sp.S.One, matrix(integral))
        assert is_accepted(facts, c.equal(term, V(integral))) == is_true
    assert is_accepted(facts, c.Admissible())
    for key, formula in (("weight", v), ("weight", 1 + sp.I * v), ("weight", sp.sqrt(v)), ("f", sp.sqrt(v))):
        assert not is_accepted(reposed(facts, **{key: formula}), c.Admissible())


def test_an_older_law_needs_the_hypotheses_of_its_page():
    def is_upgraded(facts, *terms, letter="A", weighted=False):
        with suppress(ep.VerificationError, ValueError):
            return is_accepted(facts, as_theorem(Law(terms, letter, weighted), facts))

    plain, weighted = forged("solve", **MEAN), forged("solve", **MEAN, W="1 0; 0 2")
    assert is_upgraded(plain, P.H, P) and is_upgraded(weighted, t.Square(P), P, weighted=True)
    assert not is_upgraded(weighted, P.H, P, weighted=True) and not is_upgraded(plain, P * b, b)
    assert not is_upgraded(plain, t.Inverse(A * A.H) * A * A.H * b, b)
    for facts in (
        weighted,
        forged("solve", **MEAN, ridge="1"),
        forged("solve", **MEAN, C="1"),
        forged("solve", A="1 1; 1 1"),
        forged("pinv", A="1; 1"),
    ):
        assert not is_upgraded(facts, P.H, P)
    assert is_upgraded(forged("solve", A="1 1; 1 1", B="1; 1"), P.H, P, letter="B")
    assert not is_upgraded(forged("solve", A="1 1; 1 1", B="1; 2"), P.H, P, letter="B")


def test_a_theorem_about_real_matrices_has_no_place_on_a_complex_page():
    (theorem,) = ep.prove("x'y = y'x")._found
    assert is_accepted(forged("solve", **MEAN), theorem)
    assert not is_accepted(document(ep.solve("1; i", "1 2")).facts, theorem)


def page(*items, kind="solve", working=(), marked=True, **changes):
    blocks = (Conditions(),) * marked + (Display(items),)
    return Document(forged(kind, **{k: M for k, M in (MEAN | changes).items() if M is not None}), blocks, working)


LETTER = t.Name("z")
BY_A = c.equal(t.Quotient(A, t.Name("k")), t.Quotient(A, t.Name("k")))
PAGES = {
    "no claim covers": [page(V("7")), page(t.Formula(v + 7)), page(Posed(A * t.Formula(v), V("7")))],
    "is false": [page(c.equal(LETTER, x + x), c.Shown(LETTER, V("4")), z="4")],
    "about the answer": [page(Posed(x, t.Formula(a))), page(Posed(e, b))],
    "for which it has one": [replace(page(), blocks=(Refused(a, sp.S.One, "it is singular"),))],
    "without an unknown": [page(Posed(A, b))],
    "no claim says what": [page(z="7"), page(c.equal(LETTER, V("7")), z="7")],
    "no defining property covers": [page(c.equal(t.Name("se_1"), x), se_1="2")],
    "has no b": [page(b=None)],
    "has no x_hat": [page(x_hat=None)],
    "of this kind has no": [page(kind="project", ridge="2", x_hat="1"), page(formulas={"basis": [1]})],
    "not a letter": [page(kind="project", formulas={"coordinates": [v, v + 1]})],
    "wrong size": [
        page(kind="project", A=UNIT, b=UNIT, x_hat=UNIT),
        page(kind="project", formulas={"coordinates": [v]}),
    ],
    r"condition Ne\(a, 0\)": [
        page(b="1/a; 1/a", x_hat="1/a"),
        page(b="1/(1/a); a", x_hat="a"),
        page(A="a; a", b="a; a", x_hat="1"),
        page(BY_A, k="a"),
        page(W="a 0; 0 a", conditions=[a >= 0]),
        page(kind="qr", A="a^2", b=None, x_hat=None, V="a^2", X="1", whole_lengths="a^2", Q="1", R="a^2"),
    ],
    "condition a > 0": [
        page(b="log(a); log(a)", x_hat="log(a)"),
        page(W="a 0; 0 a", conditions=[sp.Ne(a, 0)]),
    ],
    "does not print its conditions": [page(b="1/a; 1/a", x_hat="1/a", conditions=[sp.Ne(a, 0)], marked=False)],
}


@pytest.mark.parametrize(("complaint", "false"), [(text, page) for text, pages in PAGES.items() for page in pages])
def test_a_page_of_true_claims_can_still_be_refused(complaint, false):
    with pytest.raises(ep.VerificationError, match=complaint):
        Checked(false)


def test_the_same_pages_pass_once_they_are_mended():
    assert Checked(page(Unproved("a guess", V("7")), Posed(A * t.Formula(v), b))).unproved == ("a guess",)
    assert Checked(page(c.equal(LETTER - x, V("2")), z="4")).claims == 1
    assert Checked(page(BY_A, k="a", working=(sp.Ne(a, 0),))).claims == 1
    assert Checked(page(W="a - 1, 0; 0, a - 1", conditions=[sp.Lt(2, 2 * a)])).claims == 0


def test_a_step_s_condition_does_not_stand_in_for_the_answer_s():
    with pytest.raises(ep.VerificationError, match="condition"):
        Checked(page(b="1/a; 1/a", x_hat="1/a", working=(sp.Ne(a, 0),)))


def test_a_copy_of_a_checked_page_is_checked_again():
    checked = Checked(page())
    with pytest.raises(ep.VerificationError):
        replace(checked, document=page(x_hat="3"))
    with pytest.raises(ep.VerificationError):
        derivation = ep.solve("1", "1").derivation()
        derivation.chapters[0] = replace(derivation.chapters[0], checked=page())
        derivation.text()


def test_the_referee_keeps_nothing_that_fails():
    referee = Referee(forged("solve", **MEAN))
    with pytest.raises(ep.VerificationError, match="sum of squares"):
        referee.confirm(SumOfSquares(matrix("3")))
    referee.confirm(SumOfSquares(matrix("2")))
    for wrong in (SumOfSquares(matrix("3")), Distance(ONE), RowProducts(matrix("1 1; 1 1"))):
        with pytest.raises(ep.VerificationError):
            referee.confirm(wrong)
    assert referee.facts.values.keys().isdisjoint({"distance", "H"}) and referee.facts["sse"][0, 0] == 2


def test_a_claim_confirmed_of_a_refused_finding_is_checked_again():
    referee = Referee(forged("solve", **MEAN))
    for split in (Split(matrix("2; 2"), matrix("0; 0")), Split(matrix("0; 0"), matrix("1; 3"))):
        with pytest.raises(ep.VerificationError):
            referee.confirm(split)


def test_no_property_rests_on_a_letter_of_the_page():
    facts = forged("solve", **MEAN, sse="2", distance="sqrt(2)")
    findings = tuple(finding for finding in facts.findings if not isinstance(finding, SumOfSquares))
    with pytest.raises(ep.VerificationError, match="the distance"):
        Referee(replace(facts, findings=findings, letters={"sse": facts["sse"]})).check_properties()


def test_a_value_that_no_property_names_is_refused():
    with pytest.raises(ep.VerificationError, match="covers the value y"):
        Referee(forged("solve", **MEAN, y="7")).confirm()


@pytest.mark.parametrize(
    ("problem", "others"),
    [
        (
            lambda: ep.solve("1 1; 1 a", "1 2", weights="1 2"),
            [
                lambda: ep.solve("1 1; 1 1", "1 3", weights="1 2"),
                lambda: ep.solve("1 1; 1 1", "1 2"),
                lambda: ep.solve("1 1; 1 1", "1 2", weights="1 2", ridge=1),
                lambda: ep.project("1 2", "1 1; 1 1", weights="1 2"),
            ],
        ),
        (lambda: ep.fit("1 a", "1 2"), [lambda: ep.fit("1 1", "1 2", basis="1, x^2"), lambda: ep.fit("2 2", "1 2")]),
        (
            lambda: ep.approximate("x^2", on=(0, 1), basis="1, (a - 1)*x"),
            [
                lambda: ep.approximate("x^3", on=(0, 1), basis="1, 0"),
                lambda: ep.approximate("x^2", on=(0, 1), degree=0),
            ],
        ),
    ],
)
def test_an_exceptional_case_is_of_the_same_problem(problem, others):
    checked = problem().derivation().chapters[0].checked
    (own,) = checked.cases
    at = own.document.facts.problem.at
    for make, point in ((problem, (sp.Symbol("q"), sp.S.One)), *((other, at) for other in others)):
        case = document(make())
        case = replace(case, facts=reposed(case.facts, at=point))
        with pytest.raises(ep.VerificationError, match="exceptional case"):
            replace(checked, cases=(Checked(case),))
