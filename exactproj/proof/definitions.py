"""The properties that define each answer, whatever route found it.

They are checked before an answer is returned, and again in a certificate.
"""

from collections.abc import Callable

import sympy as sp

from exactproj.exact.expressions import conjugated
from exactproj.exact.matrix import Mat
from exactproj.proof import statistics
from exactproj.proof.claims import Descending, Encloses, Rank, Staircase, equal
from exactproj.proof.facts import A, C, Facts, G, N, P, Properties, Q, R, S, U, V, b, c, d, e, p, pinv, s, sse, whole, x
from exactproj.proof.terms import (
    ZERO,
    Blocks,
    Diagonal,
    Identity,
    Integral,
    Name,
    Root,
    Term,
)


def properties(facts: Facts) -> Properties:
    for part in KINDS[facts.kind]:
        yield from part(facts)


def penrose(X: Term) -> Properties:
    yield "AA⁺A = A", equal(A * X * A, A)
    yield "A⁺AA⁺ = A⁺", equal(X * A * X, X)
    yield "AA⁺ is symmetric", equal((A * X).H, A * X)
    yield "A⁺A is symmetric", equal((X * A).H, X * A)


def _gram(facts: Facts) -> Properties:
    if facts.gram_is_confirmed:
        return
    if "A" in facts and "G" in facts:
        yield "G is the Gram matrix", equal(G, A.H * facts.weighted(A))
    if "H" in facts:
        yield "H is the Gram matrix of the rows", equal(Name("H"), A * A.H)
    if "A" in facts and "c" in facts:
        yield "c is the right side", equal(c, A.H * facts.weighted(b))
        yield "s is the squared length of b", equal(s, facts.norm_squared(b))


def _rank(facts: Facts) -> Properties:
    if "near_inverse" in facts:
        yield "the enclosure", Encloses(facts.normal_matrix, c, x, facts.values["near_inverse"])
        yield "the rank", equal(Name("rank"), whole(facts.values["G"].n))
        return
    witness = facts.ranks["rank"]
    yield "the rank has a witness", Rank(facts.ranked, witness)
    if "rank" in facts:
        yield "the rank", equal(Name("rank"), whole(len(witness.rows)))
    if "E" in facts:
        count = facts.values["E"].n - len(facts.ranks["E"].rows)
        yield "the rank of the equations", Rank(Name("E"), facts.ranks["E"])
        yield "the basis satisfies the equations", equal(Name("E") * A, ZERO)
        yield "the basis is complete", equal(whole(len(witness.rows)), whole(count))


def _least_squares(facts: Facts) -> Properties:
    M, n = facts.normal_matrix, facts.values["x_hat"].m
    right = c if "c" in facts else A.H * facts.weighted(b)
    constrained = "C" in facts
    yield "the normal equations", equal(M * x + C.H * Name("mu") if constrained else M * x, right)
    if constrained:
        yield "the constraints", equal(C * x, d)
    if "near_inverse" in facts:
        return
    system: Term = facts.ranked
    witness = facts.ranks["rank"]
    if constrained or "ridge" in facts:
        system, witness = Blocks(((M,), (C,))) if constrained else M, facts.ranks["system"]
        yield "the rank of the system", Rank(system, witness)
    if len(witness.rows) < n:
        yield "x̂ is the shortest solution", equal(x, system.H * Name("y"))
    if "null_basis" in facts:
        yield "the null vectors", equal(system * N, ZERO)
        yield "the null vectors are independent", Rank(N, facts.ranks["null_basis"])
        counts = (facts.values["null_basis"].n, len(facts.ranks["null_basis"].rows))
        yield "the null basis is complete", equal(*map(whole, (*counts, n - len(witness.rows))))


def _residual(facts: Facts) -> Properties:
    if "projection" in facts or "error" in facts:
        yield "p = Ax̂", equal(p, A * x)
        yield "e = b − p", equal(e, b - p)
    if "sse" in facts:
        expansion = s - x.H * c - c.H * x + x.H * G * x
        yield "the sum of squares", equal(sse, expansion if "s" in facts else facts.norm_squared(e))
    if "distance" in facts:
        yield "the distance", equal(Name("distance"), Root(sse))


def _projector(facts: Facts) -> Properties:
    if "P" not in facts:
        return
    X, WP = Name("X"), facts.weighted(P)
    yield "P maps into the column space", equal(P, A * X)
    if "ridge" in facts:
        yield "X solves the normal equations", equal(facts.normal_matrix * X, facts.weighted(A).H)
    else:
        yield "P is symmetric", equal(WP.H, WP)
        yield "PA = A", equal(A * X * A, A)  # which costs mn², where PA costs m²n


def _pseudoinverse(facts: Facts) -> Properties:
    """Equivalent to the four Penrose equations, without their m×m and n×n products."""
    yield "AᴴAA⁺ = Aᴴ", equal(A.H * A * pinv, A.H)
    if len(facts.ranks["rank"].rows) < facts.values["A"].n:
        yield "A⁺ maps into the row space", equal(pinv, (Name("Z") * A).H * Name("Y"))


def _qr(facts: Facts) -> Properties:
    """Together: QᴴWQ = I, Q spans the columns of A, and R = QᴴWA, so QR = A. No product mixes square roots."""
    X, L, M = map(Name, ("X", "lengths", "whole_lengths"))
    count = facts.values["Q"].n
    yield "the rank", equal(Name("rank"), whole(count))
    if count < min(facts.values["A"].shape):
        yield from (*_gram(facts), *_rank(facts))
    yield "V lies in the column space", equal(V, A * X)
    yield "the columns of V are orthogonal", equal(V.H * facts.weighted(V), M * M)
    yield "Q is V, normalised", equal(Q * M, V)
    yield "R holds the coefficients", equal(M * R, V.H * facts.weighted(A))
    yield "R is triangular with positive leading entries", Staircase(R)
    if "orthogonal_basis" in facts:
        yield "the orthogonal basis is Q, scaled", equal(Name("orthogonal_basis"), Q * L)
    for lengths in (L, M) if "orthogonal_basis" in facts else (M,):
        yield f"the {lengths.key} are positive", Staircase(lengths)
        yield f"the {lengths.key} are diagonal", Staircase(lengths.H)


def _svd(facts: Facts) -> Properties:
    yield "UΣVᴴ = A", equal(U * S * V.H, A)
    for name in (U, V):
        size = facts.values[name.key].n
        yield f"{name.key} has orthonormal columns", equal(name.H * name, Identity(size))
    yield "Σ is diagonal and descends", Descending(S, Name("rank"))
    yield "the singular values", equal(Name("singular_values"), Diagonal(S))


def inner_product(facts: Facts, u: sp.Expr, v: sp.Expr, value: Mat) -> Integral:
    (variable,), (weight,) = facts.formulas["variable"], facts.formulas["weight"]
    lower, upper = facts.formulas["interval"]
    return Integral(conjugated(u) * v * weight, variable, lower, upper, value)


def _integrals(facts: Facts) -> Properties:
    basis, f = facts.formulas["basis"], facts.formulas["f"]
    for key, rows, columns in (("G", basis, basis), ("c", basis, f), ("s", f, f)):
        if key in facts:
            M = facts.values[key]
            entries = tuple(
                tuple(inner_product(facts, u, v, M.take([i], [j])) for j, v in enumerate(columns))
                for i, u in enumerate(rows)
            )
            yield f"the integrals in {key}", equal(Name(key), Blocks(entries))


SOLVE = (_gram, _rank, _least_squares, _residual, _projector)
KINDS: dict[str, tuple[Callable[[Facts], Properties], ...]] = {
    "laws": (),
    "solve": SOLVE,
    "project": SOLVE,
    "projector": (_gram, _rank, _projector),
    "pinv": (_gram, _rank, _pseudoinverse),
    "qr": (_qr,),
    "svd": (_svd,),
    "approximate": (_integrals, _rank, _least_squares, _residual),
    "fit": (_gram, _rank, _least_squares, _residual, statistics.sums, statistics.goodness, statistics.standard_errors),
}
