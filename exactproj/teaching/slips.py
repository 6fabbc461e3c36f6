"""The usual slips. One is named only where making it gives the claimed answer exactly."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from flint import fmpq

from exactproj.algebra.gram import InnerProduct
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.problems.spaces import subspace_of
from exactproj.proof.problem import Problem
from exactproj.teaching import wording
from exactproj.teaching.claimed import Claimed
from exactproj.teaching.trial import Answers

NO_INVERSE = "the inverse of AᵀA was left out"
LEFT_OUT = {
    "the weights were": ("W", "W_basis"),
    "the ridge was": ("ridge",),
    "the constraints were": ("C", "d"),
    "the distance of the set from the origin was": ("origin",),
}
SIGNED_COLUMNS = ("Q", "U", "V", "orthonormal_basis")


def hint(answers: Answers, name: str, claim: Claimed, *, reveal: bool) -> str:
    try:
        return "" if answers.in_balls else _hint(answers, name, claim, reveal)
    except InputError:  # a claim can be judged where our own answer would be past a limit
        return ""


def aligned(answers: Answers, name: str, claim: Mat) -> Mat:
    """Our answer, with each column that may change its sign pointing as the claim's does."""
    return _with_signs_of(claim, answers[name], name)


def _hint(answers: Answers, name: str, claimed: Claimed, reveal: bool) -> str:
    claim, right = claimed.value, aligned(answers, name, claimed.value)
    comparable = claim.shape == right.shape and not claim.equals(right)
    if (rounding := _rounding(claim, right, claimed.typed) if comparable else "").endswith("not exact"):
        return rounding
    for slip, result in _slips(answers, name, claim, right):
        if result.equals(claim) and not result.equals(right):
            return slip
    return (rounding or _factor(claim, right, reveal) or _one_entry(claim, right, name, reveal)) if comparable else ""


def _slips(answers: Answers, name: str, claim: Mat, right: Mat) -> Iterator[tuple[str, Mat]]:
    problem = answers.problem
    is_projecting = problem.kind in ("solve", "project", "projector", "pinv")
    if name in ("x_hat", "projection", "error") and problem.b:
        x, p, e = (answers[key] for key in ("x_hat", "projection", "error"))
        if name == "projection":
            yield "this is x̂, the coefficients; the projection is p = Ax̂", x
        yield "this is the projection p = Ax̂", p
        yield "this is the error e = b − p", e
        yield "this is b itself" + (", which is not in the column space of A" if problem.is_plain else ""), problem.b
        if name == "error":
            yield "the sign of e is reversed: e = b − p, not p − b", -e
    if name in ("x_hat", "coefficients", "function"):
        yield "the coefficients are in reverse order", right.take(range(right.m - 1, -1, -1))
    if name in ("AtA", "Atb") and problem.A and problem.b:
        A, unweighted = problem.A, problem.A.H @ (problem.A if name == "AtA" else problem.b)
        yield from [("this is AAᵀ: the transpose comes first", A @ A.H)] if name == "AtA" and A.m == claim.m else []
        yield from [("the weights were left out", unweighted)] if problem.W else []
    for words, keys in LEFT_OUT.items() if is_projecting and name in ("x_hat", "projection", "error", "P") else ():
        if (
            getattr(problem, keys[0])
            and not (name == "P" and problem.C)
            and problem.b
            and ("origin" in keys or not problem.origin)
        ):
            without: dict[str, Any] = dict.fromkeys(keys)
            yield f"{words} left out", Answers(answers.given, replace(problem, **without))[name]
    if name in ("x_hat", "projection", "error", "P", "pinv") and is_projecting and problem.is_projection:
        for slip, X in _wrong_left_inverses(answers.problem):
            yield slip, _from_left_inverse(subspace_of(problem).A, problem.b or right, name, X)
    if name == "P":
        other = "subspace itself" if problem.kind == "complement" else "orthogonal complement"
        yield f"this is I − P, which projects onto the {other}", build.identity(right.m) - right
    if name in SIGNED_COLUMNS and claim.m == right.m and not problem.interval:
        products = InnerProduct(problem.W).gram_matrix(claim)
        squares = products.diagonal().entries()
        if products.equals(build.diagonal(squares, claim.n, claim.n)) and any(s - 1 for s in squares):
            yield "the vectors are orthogonal but not normalised: divide each by its length", claim
    if name in ("singular_values", "S", "distance"):
        yield (
            "these are the squares: take the square root",
            build.matrix(*right.shape, [x * x for x in right.entries()]),
        )
    if name == "singular_values":
        yield "the values are in reverse order", right.take(range(right.m - 1, -1, -1))
    if name == "sse" and "distance" in answers.names:
        yield "this is the length of the error, not its square", answers["distance"]
    yield "this is the transpose of the answer", right.T


def _wrong_left_inverses(problem: Problem) -> Iterator[tuple[str, Mat]]:
    """What stands in for (AᵀA)⁻¹Aᵀ after each slip."""
    space = subspace_of(problem)
    A, G, left = space.A, space.G, space.inner.adjoint(space.A)
    orthogonal = G.equals(build.diagonal(G.diagonal().entries(), G.n, G.n))
    yield NO_INVERSE + (": the vectors were not normalised" if orthogonal else ""), left
    yield NO_INVERSE + ": it was multiplied by AᵀA itself", G @ left
    with suppress(ZeroDivisionError):
        if not A.H.equals(A.T):
            plain = space.inner.weighted(A).T
            yield "there is no conjugate: complex vectors need Aᴴ, not Aᵀ", (plain @ A).inverse @ plain
    with suppress(ZeroDivisionError):
        if A.m == A.n:
            yield "AAᵀ was used for AᵀA", (A @ A.H).inverse @ A.H
    with suppress(ZeroDivisionError):
        scales = build.vector([1 / square for square in G.diagonal().entries()])
        yield "each column was projected onto by itself, which needs orthogonal columns", left.rows_scaled(scales)
    if problem.W is not None:
        with suppress(ZeroDivisionError):
            twice = problem.W @ left.H
            yield "the weights were squared", (twice.H @ A).inverse @ twice.H


def _from_left_inverse(A: Mat, b: Mat, name: str, X: Mat) -> Mat:
    if name in ("pinv", "P"):
        return X if name == "pinv" else A @ X
    x = X @ b
    return x if name == "x_hat" else A @ x if name == "projection" else b - A @ x


def _with_signs_of(claim: Mat, right: Mat, name: str) -> Mat:
    if name == "R":
        return _with_signs_of(claim.T, right.T, "Q").T
    if name not in SIGNED_COLUMNS or claim.shape != right.shape:
        return right
    agreements = (right.H @ claim).diagonal().entries()
    signs = [-1 if is_constant(x) and is_real(x) and sign(x) < 0 else 1 for x in agreements]
    return right.T.rows_scaled(build.vector(signs)).T


def _rounding(claim: Mat, right: Mat, typed: list[Decimal | None]) -> str:
    wrong = wording.differences(claim, right)
    gaps = (claim - right).entries()
    decimals = [d for d in typed if d is not None]
    if not decimals or not all(is_constant(gaps[k]) and is_real(gaps[k]) for k in wrong):
        return ""
    finest = min(decimals, key=lambda d: int(d.as_tuple().exponent))  # stands in for a whole number
    written = [(finest if (d := typed[k]) is None else d).as_tuple() for k in wrong]
    units, digits = [fmpq(10) ** int(d.exponent) for d in written], max(len(d.digits) for d in written)

    def within(share: fmpq) -> bool:
        return all(sign(gaps[k] * sign(gaps[k]) - share * unit) <= 0 for k, unit in zip(wrong, units))

    if within(fmpq(1, 2)):
        return f"right to the {digits} digit{'s' if digits > 1 else ''} given, but not exact"
    lost = next((k for k in range(1, digits - 1) if within(fmpq(10**k, 2))), None)
    return f"right to {digits - lost} of the {digits} digits given" if lost else ""


def _factor(claim: Mat, right: Mat, reveal: bool) -> str:
    pairs = [(a, b) for a, b in zip(claim.entries(), right.entries()) if a or b]
    if len(pairs) < 2 or not pairs[0][0] or not pairs[0][1]:
        return ""
    factor = pairs[0][1] / pairs[0][0]
    if not build.scaled(claim, factor).equals(right):
        return ""
    size = f" of {wording.number(factor)}" if reveal else ""
    return f"a factor{size} was dropped" if factor + 1 else "the sign is reversed"


def _one_entry(claim: Mat, right: Mat, name: str, reveal: bool) -> str:
    wrong = wording.differences(claim, right)
    if len(wrong) != 1 or right.shape == (1, 1):
        return ""
    place, value = wording.position(right, wrong[0]), wording.number(right.entries()[wrong[0]])
    what, place = ("coefficient", f"number {wrong[0] + 1}") if name == "function" else ("entry", place)
    return f"one {what} is wrong: {place}" + (f" should be {value}" if reveal else "")
