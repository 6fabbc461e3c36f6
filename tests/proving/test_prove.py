import json
import random
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import exactproj as ep
from exactproj import limits
from exactproj.certificates.schema import checksum
from exactproj.cli import main

LINES = Path(__file__).with_name("statements.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("line", LINES)
def test_a_known_statement_gets_its_verdict_and_a_certificate(line, tmp_path):
    claim, _, givens = line[2:].partition(" :: ")
    if line[0] == "C":
        with pytest.raises(ep.InputError, match="contradict"):
            ep.prove(claim, givens)
        return
    result = ep.prove(claim, givens)
    assert result.verdict == {"T": "proved", "F": "refuted"}[line[0]]
    result.derivation().save(tmp_path / "proof.json")
    assert ep.verify(tmp_path / "proof.json") > 0


def projection(rng):
    M = sp.Matrix(4, 2, lambda *_: rng.randint(-4, 4))
    return M * M.pinv()


def formula(rng, depth):
    """As text, and as a function of the matrices."""
    if not depth:
        letter = rng.choice("PRI")
        return letter, lambda values: values[letter]
    (a, f), (b, g) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"({a})({b})", lambda values: f(values) * g(values)),
            (f"({a})({b})", lambda values: f(values) * g(values)),
            (f"{a} - ({b})", lambda values: f(values) - g(values)),
            (f"({a})'", lambda values: f(values).T),
        ]
    )


def test_verdicts_on_random_statements_agree_with_sympy():
    rng, verdicts = random.Random(14), []
    trials = [{"P": projection(rng), "R": projection(rng), "I": sp.eye(4)} for _ in range(2)]
    for _ in range(120):
        (a, f), (b, g) = formula(rng, 2), formula(rng, rng.choice((1, 2)))
        result = ep.prove(f"P({a})R = P({b})R", ["P is a projection", "R is a projection"])
        verdicts.append(result.verdict)

        def holds(v, f=f, g=g):
            return v["P"] * f(v) * v["R"] == v["P"] * g(v) * v["R"]

        if values := result.counterexample:
            assert all(M.T == M == M * M for M in values.values())
            assert not holds(values | {"I": sp.eye(values["P"].rows)})
        else:
            assert all(map(holds, trials))
    assert set(verdicts) == {"proved", "refuted"}


def test_a_counterexample_is_small_and_names_the_missing_hypothesis():
    result = ep.prove("QQ' = I", given=["Q has orthonormal columns"])
    Q = np.array(result.counterexample["Q"], dtype=int)
    assert Q.shape == (2, 1) and (Q.T @ Q == 1).all()
    assert "true if also Q is square" in result.derivation().text()
    assert ep.prove("lambda^2 = lambda").counterexample["lambda"].is_Rational


def test_the_page_gives_reasons_and_assumptions():
    result = ep.prove("(I - P)(I - P)^-1 P^2 = P", given="P is idempotent")
    assert result.assumptions == ("P is n × n", "I - P is invertible")
    assert "since P² = P" in ep.prove("P^3 = P", "P is idempotent").derivation().text()


def test_an_inverse_that_only_the_middle_of_a_chain_has_is_pointed_out():
    assert "Beware" in ep.prove("A(A'A)^-1A' = AA^-1(A')^-1A' = I").derivation().text()
    assert "Beware" not in ep.prove("AA^-1 B = IB = B").derivation().text()


def test_a_chain_is_judged_link_by_link():
    text = ep.prove("(A+B)^2 = A^2 + AB + BA + B^2 = A^2 + 2AB + B^2 = B").derivation().text()
    assert "Step 1 holds" in text and "Step 2 fails" in text and "Step 3 fails" not in text


@pytest.mark.parametrize("claim", ["AᵀA = A^T A", r"A^\top A = A^{T}A", "‖Ax‖² = x′A'Ax", "λx = x·λ", "Ax ∈ col(A)"])
def test_other_spellings(claim):
    assert ep.prove(claim).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("x A = b", "x, a column, cannot be multiplied by A"),
        ("A + x'x = B", "cannot be added"),
        ("A is nice", "expected one of"),
        ("rank(A) = 1", "'rank' is not in the language"),
        ("__import__('os') = 1", "not in the language"),
        ("A^999 = A", "limit"),
        ("(A+B+C+D)^12 = A", "limit"),
        ("A" * 5000, "limit"),
        ("N(A'A) = N(A)", "could be a space"),
        ("AI_2 = A", "I alone"),
        ("A + O = A", "could be zero"),
        ("A^1/2 = A", "fractional"),
        ("1'x = x'1", "vector of ones"),
        ("", "empty"),
    ],
)
def test_a_bad_statement_is_refused_with_its_cause(claim, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.prove(claim)


def test_any_text_gives_a_verdict_or_a_message(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_SECONDS", 0.2)
    rng, read = random.Random(3), 0
    pieces = "A A B x x y I 0 2 λ ' ' ^-1 ^+ ^2 + - / ( ) |x|^2 tr(A) col(A) null(B)".split()
    for _ in range(700):
        sides = (" ".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(2))
        try:
            ep.prove(f" {rng.choice(['=', '=', '=', '<=', '>', '!=', 'in', 'perp'])} ".join(sides)).derivation().latex()
            read += 1
        except ep.InputError:
            pass
    assert read > 10


@pytest.mark.parametrize(("claim", "status"), [("A'' = A", 0), ("A' = A", 1), ("A +", 2), ("tr(I) = 1", 3)])
def test_the_exit_status_is_the_verdict(claim, status):
    assert main(["prove", claim]) == status


@pytest.mark.parametrize(
    ("old", "new"),
    [('"verdict": "proved"', '"verdict": "refuted"'), ('"relation": "projection"', '"relation": "symmetric"')],
)
def test_a_changed_certificate_is_refused(old, new, tmp_path):
    text = ep.prove("P^3 = P", "P is a projection").derivation().json()
    whole = json.loads(text.replace(old, new))
    (tmp_path / "proof.json").write_text(json.dumps(whole | {"checksum": checksum(whole)}))
    with pytest.raises(ep.VerificationError):
        ep.verify(tmp_path / "proof.json")


def test_true_or_false_questions_keep_to_their_seed_and_hide_their_verdicts():
    problems = ep.exercises("prove", count=8, seed=1)
    questions = problems.questions().text()
    assert {problem.solution.verdict for problem in problems} == {"proved", "refuted"}
    assert "is true" not in questions and "is false" not in questions and "is false" in problems.key().text()
    assert ep.exercises("prove", count=3, seed=1).questions().text() in questions
    pinned = ep.exercises("prove", count=2, seed=2).questions().text()
    assert pinned.index("AAᵀ is invertible") < pinned.index("Px ⊥ x - Px")


@pytest.mark.parametrize("problem", [{}, {"weights": "1 2 3"}])
@pytest.mark.parametrize("A", ["1 1; 1 2; 1 3", "1 i; 1 2; 1 3", "1 2; 1 2; 1 2"])
def test_a_full_page_proves_what_it_asserts(A, problem):
    text = " ".join(ep.solve(A, "2 2 4", **problem).derivation(detail="full").text().split())
    assert "is invertible. Here is why" in text and "cannot be negative" in text
