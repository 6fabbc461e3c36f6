import hashlib

import pytest
import sympy as sp
from oracles import problem

import exactproj as ep

A, b = "1 1; 1 2; 1 3", "2 2 4"
KINDS = ("solve", "project", "projector", "fit", "qr", "pinv", "svd")


def claims(M, v, with_svd):
    s, factors = ep.solve(M, v), ep.qr(M)
    yield from ({name: getattr(s, name)} for name in ("x_hat", "projection", "error", "P"))
    yield {"pinv": ep.pinv(M).pinv}
    yield {"Q": factors.Q, "R": factors.R}
    if with_svd:
        found = ep.svd(M)
        yield {"U": found.U, "S": found.S, "V": found.V}
        yield {"singular_values": found.singular_values}


@pytest.mark.parametrize("kind", ["integer", "fraction", "complex", "radical", "parameter"])
def test_check_accepts_our_answers_and_rejects_each_with_one_entry_changed(kind):
    for seed in range(5):
        M, v = problem(kind, seed)
        for claim in claims(M, v, with_svd=kind != "parameter" and min(M.shape) < 4):
            assert ep.check(M, v, **claim).correct, (seed, claim)
            for name, value in claim.items():
                free = [j for j in range(M.cols) if M[:, j].is_zero_matrix] if name == "x_hat" else []
                for k in {0, len(value) // 2, len(value) - 1} - {-1, *free} if len(value) else ():
                    wrong = value.copy()
                    wrong[k] += sp.Rational(1, 7)
                    verdict = ep.check(M, v, **claim | {name: wrong})
                    assert not verdict.correct and verdict.failed, (seed, name, k)


def test_any_valid_answer_passes():
    assert ep.check("1 1; 1 1", "1 3", x_hat="5 -3").correct
    assert ep.check("3 1; 4 2", Q="-3/5 4/5; -4/5 -3/5", R="-5 -11/5; 0 -2/5").correct
    assert ep.check("2 0; 0 2", U="0 1; -1 0", S="2 2", V="0 1; -1 0").correct
    assert ep.check("1 1 1", null_basis=[[1, -1, 0], [1, 1, -2]], pinv="1/3; 1/3; 1/3").correct
    assert ep.check("3 4", U="1", S="5", V="3/5; 4/5").correct and ep.check("1 1", "2", x_hat="1 1").correct
    assert ep.check("x + y + z = 0", "3 -1 2", projection="1/3 (5, -7, 2)").correct


@pytest.mark.parametrize(
    ("claim", "failure", "hint"),
    [
        ({"projection": "2 2 4"}, "column space", "b itself"),
        ({"P": "0 0 0; 0 0 0; 0 0 0"}, "PA = A", ""),
        ({"P": "1 0 0; 0 1 0; 0 0 1"}, "column space", ""),
        ({"x_hat": "8 18"}, "(-124, -282)", "inverse"),
        ({"P": "2 3 4; 3 5 7; 4 7 10"}, "PA = A", "inverse"),
        ({"P": "5 2 -1; 2 2 2; -1 2 5"}, "P² = P", "factor of 1/6"),
        ({"Q": "1 -1; 1 0; 1 1"}, "orthonormal", "not normalised"),
        ({"error": "-1/3 2/3 -1/3"}, "column space", "sign"),
        ({"x_hat": "1 2/3"}, "normal equation", "reverse order"),
        ({"projection": "2/3 1"}, "3 × 1", "this is x̂"),
        ({"pinv": "4/3 1/3 -2/3; -1/2 1 1/2"}, "Penrose", "row 2, column 2 should be 0"),
        ({"x_hat": "0.6667 1.000"}, "normal equation", "right to the 4 digits given"),
        ({"x_hat": [0.666612, 1]}, "normal equation", "of the 6 digits"),
        ({"Q": "-0.577 0.707; -0.577 0; -0.577 -0.707"}, "orthonormal", "right to the 3 digits given"),
    ],
)
def test_a_wrong_answer_gets_its_failing_property_and_its_slip(claim, failure, hint):
    verdict = ep.check(A, b, **claim)
    assert not verdict and failure in " ".join(verdict.failed)
    assert hint in verdict.hint and bool(hint) == bool(verdict.hint)


def test_slips_of_the_transpose():
    assert "AAᵀ" in ep.check("1 2; 0 1", "1 1", x_hat="-5 13").hint
    assert "conjugate" in ep.check("2; i", "3 3", x_hat="2+i").hint


@pytest.mark.parametrize("kind", KINDS)
def test_twenty_exercises_are_pleasant_distinct_and_typeset(kind, typeset):
    found = ep.exercises(kind, count=20, seed=3)
    assert len({str((p.A, p.b)) for p in found}) == 20
    for p in found:
        assert all(entry.is_Integer and abs(entry) < 20 for entry in p.A)
        if p.b is not None:
            x = p.A.pinv() * p.b
            assert all(entry.is_Integer for entry in x) and p.A * x != p.b
    typeset(found.key().latex())
    typeset(found.questions().latex())
    assert "┌" not in found.questions().text()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "fit"])
def test_exercises_of_a_chosen_shape_and_rank(kind):
    assert {(p.A.shape, p.A.rank()) for p in ep.exercises(kind, count=3, shape=(5, 3), rank=2)} == {((5, 3), 2)}


def test_a_seed_gives_the_same_sheet_on_every_machine():
    """The digest is a record, so that a change to anyone's sheets cannot pass unnoticed."""
    sheets = [[(p.A.tolist(), p.b and list(p.b)) for p in ep.exercises(kind, seed=1)] for kind in KINDS]
    assert hashlib.sha256(str(sheets).encode()).hexdigest()[:16] == "ee27fe75770d08f7"


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ('A = "1 2; 3"\nb = "1 2"', "problem 2: A: row 2"),
        ('A = "1"', "problem 2: b: it is needed"),
        ('b = "1"', "problem 2: solve needs A"),
        ('kind = "pinv"\nA = "1"\nwieghts = 1', "problem 2: unknown key 'wieghts'"),
        ('A = "1"\nb = "1"\nmethod = "magic"', "problem 2: method"),
    ],
)
def test_a_bad_problem_is_reported_by_its_number(problem, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.sheet(saved(f'version = 1\n[[problem]]\nA = "1"\nb = "1"\n[[problem]]\n{problem}', "sheet.toml"))


def test_a_sheet_reads_decimals_exactly_and_needs_its_version(saved):
    text = "[[problem]]\nA = [[0.1]]\nb = [0.30000000000000000001]\n"
    assert "30000000000000000001/10000000000000000000" in ep.sheet(saved("version = 1\n" + text, "s.toml")).json()
    with pytest.raises(ep.InputError, match="version"):
        ep.sheet(saved("version = 2\n" + text, "s.toml"))


@pytest.mark.parametrize(
    "basis",
    [
        "{(0,1,1), (1,0,0), (0,-2,2)}",
        "span{(0,1,1), (1,0,0), (0,-2,2)}",
        "(0,1,1), (1,0,0), (0,-2,2)",
        "{[0,1,1]^T, [1,0,0]^T, [0,-2,2]^T}",
        {(0, 1, 1), (1, 0, 0), (0, -2, 2)},
    ],
)
def test_a_basis_may_be_written_as_a_set(basis):
    assert ep.check("0 1 1; 1 1 -2; 1 1 2", orthogonal_basis=basis).correct


def test_a_set_of_one_vector_or_of_none():
    assert ep.check("1 2; 2 4", null_basis="{(-2, 1)}").correct and ep.check(A, null_basis="{}").correct
    assert not ep.check("1 2; 2 4", null_basis="{}").correct


def test_a_factor_of_a_size_that_no_factorisation_has_is_wrong():
    for S, right in (
        ("3 0; 0 2", True),
        ("3 0; 0 2; 0 0", True),
        ("3 0 0; 0 2 0", False),
        ("3 0; 0 2; 0 0; 0 0", False),
    ):
        assert ep.check("3 0; 0 2; 0 0", S=S).correct == right
    assert ep.check("3; 4", R="5; 0").correct and not ep.check("3; 4", R="5; 0; 0").correct


def test_what_was_left_out_is_named_and_nothing_else():
    assert ep.check("1; 1", P="1/2 1/2; 1/2 1/2", ridge=1).hint == "the ridge was left out"
    assert ep.check(A, b, x_hat="2/3 1", subject_to=("1 1", "0")).hint == "the constraints were left out"
    assert ep.check(A, b, x_hat="2/3 1", weights="1 2 3").hint == "the weights were left out"
    assert "eigenvalues" in str(ep.check("3 0; 0 2", U="0 1; 1 0"))
