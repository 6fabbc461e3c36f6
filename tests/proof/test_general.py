"""Each rule of the checker for general statements, with what it needs and without."""

from contextlib import suppress
from dataclasses import replace

import pytest

import exactproj as ep
from exactproj.exact import build
from exactproj.exact.field import Field
from exactproj.proof import terms as t
from exactproj.proof.checker import holds
from exactproj.proof.claims import Chain, Deduction, Link, Theorem, Use
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts
from exactproj.proof.general.rules import RULES
from exactproj.proof.general.theorems import is_proved
from exactproj.proof.problem import Problem
from exactproj.proof.statements import Asked, Space, Statement, equation
from exactproj.proving.chains import number
from exactproj.proving.language import read

A, B, X = t.Variable("A", "m", "n"), t.Variable("B", "m", "n"), t.Variable("X", "n", "m")
S, T, W, N = (t.Variable(key, "n", "n") for key in "STWN")
x, y, z = (t.Variable(key, "n", "1") for key in "xyz")
s, r = t.Variable("alpha", "1", "1"), t.Variable("beta", "1", "1")
In, Im, H, ZERO = t.Unit("n"), t.Unit("m"), t.Hole(), t.ZERO
eq, says, norm = equation, Statement, t.NormSquared


def inside(first, M, second, K):
    return Statement("in", Space(first, M), Space(second, K))


def step(rule, *terms, steps=()):
    return Deduction(rule, terms, steps)


def chain(first, last, *uses):
    return Chain(first, (Link(last, tuple(Use(*use) for use in uses)),))


def proves(givens, claim, *steps, is_real=True):
    with suppress(ValueError):
        return is_proved(Theorem(Asked(tuple(givens), (claim,), is_real), (claim,), steps))
    return False


PENROSE = [eq(A * X * A, A), eq(X * A * X, X), eq((A * X).H, A * X), eq((X * A).H, X * A)]
# Each proof needs every one of its givens.
PROOFS = {
    "gram": ([eq(A.H * A)], eq(A), step("gram", A)),
    "vanishes": (
        [says(">", s, ZERO), says(">=", r, ZERO), says("definite", W), eq(s * norm(x, W) + r)],
        eq(x),
        step("vanishes", norm(x, W), s, r),
    ),
    "cancel": ([says("independent", A), eq(A * x)], eq(x), step("cancel", A, x)),
    "scalar": ([eq(s * In)], eq(s), step("scalar", s, In)),
    "sides": ([says("invertible", A), eq(A * X, Im)], eq(X * A, In), step("square", A), step("sides", A, X)),
    "penrose": (PENROSE, eq(t.Pseudoinverse(A), X), step("penrose", A, X)),
    "squares": (
        [says(">=", r, ZERO), says("definite", W), eq(s, r * norm(x, W))],
        says(">=", s, ZERO),
        step("squares", s, ZERO, r * norm(x, W)),
    ),
    "exceeds": ([says(">", r, ZERO), eq(s, r + norm(x))], says(">", s, ZERO), step("exceeds", s, ZERO, r + norm(x))),
    "independent": (
        [eq(X * A, In)],
        says("independent", A),
        step("independent", A, x, steps=(chain(x, ZERO, (eq(X * A, In), t.Negative(H * x)), (eq(A * x), X * H)),)),
    ),
    "invertible": ([says("independent", S)], says("invertible", S), step("invertible", S)),
    "full rank": ([says("independent", A), says("independent rows", A)], says("invertible", A), step("full rank", A)),
    "square": ([says("invertible", A)], says("square", A), step("square", A)),
    "positive": ([says(">", s, ZERO)], says("invertible", s), step("positive", s)),
    "spanned": ([eq(A, B * S)], inside("col", A, "col", B), step("spanned", A, B, S)),
    "kernel": (
        [eq(T, X * A)],
        inside("null", A, "null", T),
        step("kernel", A, T, x, steps=(chain(T * x, ZERO, (eq(T, X * A), H * x), (eq(A * x), X * H)),)),
    ),
    "filled": (
        [eq(S + T, In)],
        inside("null", S, "col", T),
        step(
            "filled", S, T, x,
            steps=(chain(x, T * x, (eq(S + T, In), t.Negative(H * x)), (eq(S * x), H)), step("spanned", x, T, x)),
        ),
    ),
    "columns": (
        [inside("col", A, "col", B), eq(X * B)],
        eq(X * A),
        step("columns", A, B, N),
        chain(X * A, ZERO, (eq(A, B * N), X * H), (eq(X * B), H * N)),
    ),
    "rows": (
        [inside("null", S, "null", T), eq(S * x)],
        eq(T * x),
        step("rows", S, T, N),
        chain(T * x, ZERO, (eq(T, N * S), H * x), (eq(S * x), N * H)),
    ),
    "solutions": (
        [inside("null", S, "col", T)],
        inside("col", In - t.Pseudoinverse(S) * S, "col", T),
        step("solutions", S, T, N),
        step("spanned", In - t.Pseudoinverse(S) * S, T, N),
    ),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_needs_each_of_its_premises(rule):
    givens, claim, *steps = PROOFS[rule]
    assert proves(givens, claim, *steps) and not proves(givens, claim)
    for k in range(len(givens)):
        assert not proves(givens[:k] + givens[k + 1 :], claim, *steps)


FORGERIES = {
    "a link without a reason": ([], eq(S * T, T * S), chain(S * T, T * S)),
    "an unknown equation": ([], eq(S, T), chain(S, T, (eq(S, T), H))),
    "an inequality as an equation": ([says(">=", s, r)], eq(s, r), chain(s, r, (says(">=", s, r), H))),
    "an inverse that need not exist": (
        [eq(S * x)], eq(x),
        chain(x, ZERO, (eq(t.Inverse(S) * S, In), t.Negative(H * x)), (eq(S * x), t.Inverse(S) * H)),
    ),
    "an inverse in a formula alone": (
        [eq(S * x)], eq(x, x), chain(x, x, (eq(S * x), t.Inverse(S) * t.Group(H - H))),
    ),
    "a letter that is not new": ([inside("col", A, "col", B)], eq(A, B * S), step("columns", A, B, S)),
    "a supposed letter that is not new": ([eq(x)], says("independent", A), step("independent", A, x)),
    "a supposition that is kept": ([], eq(A * z), step("kernel", A, A, z)),
    "false steps under a rule that has none": (
        [eq(A.H * A)], eq(A), step("gram", A, steps=(chain(number(1), number(2)),)),
    ),
    "a letter of two sizes": ([eq(t.Variable("A", "n", "n"))], eq(A)),
    "a wide matrix as invertible": ([says("independent", A)], says("invertible", A), step("invertible", A)),
    "a one-sided inverse": ([eq(X * A, In)], eq(A * X, Im), step("sides", X, A)),
    "a negative multiple of a square": (
        [], says(">=", number(-1) * norm(x), ZERO),
        step("squares", number(-1) * norm(x), ZERO, number(-1) * norm(x)),
    ),
    "a square as positive": ([], says(">", norm(x), ZERO), step("exceeds", norm(x), ZERO, norm(x))),
    "a factor that may be zero": (
        [says(">=", s, ZERO), eq(s * norm(x))], eq(x), step("vanishes", norm(x), s, ZERO),
    ),
    "an inequality turned round": ([says(">=", s, r)], says(">=", r, s)),
    "an order of matrices": ([says(">=", S, ZERO)], says(">=", S, ZERO)),
    "a matrix for a scalar": ([eq(A * In)], eq(A), step("scalar", A, In)),
    "identities of two sizes": ([], eq(t.Trace(In), t.Trace(Im))),
    "sizes that do not fit": ([], eq(A * B, A * B)),
    "a sum of two sizes": ([], eq(In, Im)),
    "spaces in two dimensions": ([], inside("col", A, "null", A)),
    "zero as invertible": ([], says("invertible", S - S)),
}  # fmt: skip


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_proof_is_refused(name):
    assert not proves(*FORGERIES[name])


def test_a_theorem_proves_only_what_was_asked():
    assert not is_proved(Theorem(Asked((), (eq(S, T),)), (eq(S, S),), ()))


def test_a_complex_scalar_is_not_its_own_transpose():
    claim = eq(x.H * y, y.H * x)
    assert proves([], claim) and not proves([], claim, is_real=False)


def refutes(claim, givens, **rows):
    """With the witnesses of a true counterexample, and these values in place of its own."""
    values, refutation = ep.prove(claim, givens)._found[-1]
    values = values | {key: build.matrix(len(M), len(M[0]), sum(M, [])) for key, M in rows.items()}
    with suppress(ep.VerificationError, ValueError):
        return holds(refutation, Evaluator(Facts(Problem("prove", Field()), letters=values)))
    return False


@pytest.mark.parametrize(
    ("claim", "givens", "values"),
    [
        ("QQ' = I", ["Q has orthonormal columns"], {"Q": [[2], [0]]}),  # a given fails
        ("QQ' = I", ["Q has orthonormal columns"], {"Q": [[1]]}),  # the claim holds
        ("A^-1 = A", [], {"A": [[0]]}),
        ("A^+ = A'", [], {"A": [[7]]}),
        ("x'y >= 0", [], {"x": [[0]]}),
        ("x'y >= 0", [], {"x": [[1, 1]], "y": [[-1, -1]]}),
        ("x = 0", ["lambda > 0"], {"lambda": [[0]]}),
        ("W = I", ["W is positive definite"], {"W": [[-1]]}),
        ("A is square", ["A has independent columns"], {"A": [[0], [0]]}),
        ("col(A) in col(B)", [], {"A": [[0]], "B": [[0]]}),
    ],
)
def test_a_counterexample_is_checked(claim, givens, values):
    assert refutes(claim, givens) and not refutes(claim, givens, **values)


def test_a_counterexample_refutes_only_what_was_asked():
    values, refutation = ep.prove("A = 0")._found[-1]
    other = replace(refutation, asked=read("A = A", []))
    assert not holds(other, Evaluator(Facts(Problem("prove", Field()), letters=values)))
