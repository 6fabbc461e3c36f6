"""The properties that define each answer, whatever route found it.

They are checked before an answer is returned, and again in a certificate.
"""

from pkgutil import resolve_name

import sympy as sp

from exactproj.exact.build import scalar
from exactproj.exact.convert import to_number
from exactproj.exact.expressions import conjugated
from exactproj.exact.intervals import scale_and_shape
from exactproj.exact.matrix import Mat
from exactproj.proof import statistics
from exactproj.proof.claims import (
    Admissible,
    Descending,
    Encloses,
    Positive,
    Rank,
    Rounds,
    Samples,
    Sharp,
    Staircase,
    Summed,
    equal,
)
from exactproj.proof.facts import (
    A,
    C,
    Facts,
    G,
    N,
    P,
    Properties,
    Q,
    R,
    S,
    U,
    V,
    W,
    b,
    c,
    d,
    e,
    p,
    pinv,
    ridge,
    s,
    sse,
    whole,
    x,
)
from exactproj.proof.terms import (
    ZERO,
    Blocks,
    Diagonal,
    Group,
    Identity,
    Integral,
    Name,
    Part,
    Root,
    Term,
    Value,
)


def properties(facts: Facts) -> Properties:
    for part in resolve_name(facts.definition.properties):
        yield from part(facts)


def penrose(X: Term) -> Properties:
    yield "AA⁺A = A", equal(A * X * A, A)
    yield "A⁺AA⁺ = A⁺", equal(X * A * X, X)
    yield "AA⁺ is symmetric", equal((A * X).H, A * X)
    yield "A⁺A is symmetric", equal((X * A).H, X * A)


def _weights(facts: Facts) -> Properties:
    """Without these, a solution of the normal equations need not be a minimum."""
    if "W" in facts:
        X = Name("W_basis")
        yield "W is positive definite", Positive(X.H * W * X if X.key in facts else W)
    if "ridge" in facts:
        yield "the ridge is not negative", Positive(ridge, strictly=False)


def _data(facts: Facts) -> Properties:
    points = Name("points")
    if "points" in facts and facts.in_balls:
        yield "the sums are those of the data", Summed()
    elif "points" in facts:
        yield "A holds the basis at the data", Samples("basis", A, points)
        yield "b holds the response", Samples("response", b, points)


def _gram(facts: Facts) -> Properties:
    if "A" in facts and "G" in facts:
        yield "G is the Gram matrix", equal(G, A.H * facts.weighted(A))
    if "H" in facts:
        yield "H is the Gram matrix of the rows", equal(Name("H"), A * A.H)
    if "A" in facts and "c" in facts:
        yield "c is the right side", equal(c, A.H * facts.weighted(b))
        yield "s is the squared length of b", equal(s, facts.norm_squared(b))


def _rank(facts: Facts) -> Properties:
    witness = facts.ranks["rank"]
    yield "the rank has a witness", Rank(facts.ranked, witness)
    yield "the rank is that of its witness", equal(Name("rank"), whole(len(witness.rows)))
    if "E" in facts:
        count = facts.values["E"].n - len(facts.ranks["E"].rows)
        yield "the rank of the equations", Rank(Name("E"), facts.ranks["E"])
        yield "the basis satisfies the equations", equal(Name("E") * A, ZERO)
        yield "the basis is complete", equal(whole(len(witness.rows)), whole(count))


def _least_squares(facts: Facts) -> Properties:
    M, n = facts.normal_matrix, facts.values["x_hat"].m
    pulls = [*([ridge * x] if "ridge" in facts else []), *([C.H * Name("mu")] if "C" in facts else [])]
    # Aᴴ(Ax̂) shares no product with the solver's AᴴA. A tall array has a second, separate way to form AᴴA.
    if "A" in facts and not facts.values["A"].is_array:
        left, right = A.H * facts.weighted(Group(A * x)), A.H * facts.weighted(b)
    else:
        left, right = G * x, c
    yield "the normal equations", equal(sum(pulls, start=left), right)
    if "C" in facts:
        yield "the constraints", equal(C * x, d)
    system: Term = facts.ranked
    witness = facts.ranks["rank"]
    if pulls:
        system, witness = Blocks(((M,), (C,))) if "C" in facts else M, facts.ranks["system"]
        yield "the rank of the system", Rank(system, witness)
    if len(witness.rows) < n:
        yield "x̂ is the shortest solution", equal(x, system.H * Name("y"))
    if "null_basis" in facts:
        yield "the null vectors", equal(system * N, ZERO)
        yield "the null vectors are independent", Rank(N, facts.ranks["null_basis"])
        counts = (facts.values["null_basis"].n, len(facts.ranks["null_basis"].rows))
        yield "the null basis is complete", equal(*map(whole, (*counts, n - len(witness.rows))))


def _enclosed_least_squares(facts: Facts) -> Properties:
    """G⁻¹ is enclosed as x̂ is, and that it exists shows that the rank is full."""
    n = facts.values["G"].n
    yield "the enclosure", Encloses(facts.normal_matrix, c, x, Name("near_inverse"))
    yield "the enclosure is narrow", Sharp(x)
    yield "the enclosure of the covariance", Encloses(G, Identity(n), statistics.K, statistics.K)
    yield "the rank is full", equal(Name("rank"), whole(n))
    if "sse" in facts:
        yield "the digits of the sum of squares", Rounds((sse, statistics.SQUARES))
    if facts.values["s"][0, 0] > 0:  # in tiny data, a ball around 0 must be negligible beside the data too
        for j in range(n):
            yield "a coefficient is narrow beside the data", Sharp(Part(x, j, 0) * Root(Part(G, j, j) / s))
        if "sse" in facts:
            yield "the sum of squares is narrow beside the data", Sharp(statistics.SQUARES / s)


def _residual(facts: Facts) -> Properties:
    if "projection" in facts or "error" in facts:
        yield "p = Ax̂", equal(p, A * x)
        yield "e = b − p", equal(e, b - p)
    if "sse" in facts:
        yield "the sum of squares", equal(sse, statistics.SQUARES if "c" in facts else facts.norm_squared(e))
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
    yield "Q has as many columns as the rank", equal(Name("rank"), whole(count))
    if count < min(facts.values["A"].shape):
        yield from (*_gram(facts), *_rank(facts))
    yield "V lies in the column space", equal(V, A * X)
    yield "the columns of V are orthogonal", equal(V.H * facts.weighted(V), M * M)
    yield "Q is V, normalised", equal(Q * M, V)
    yield "R holds the coefficients", equal(M * R, V.H * facts.weighted(A))
    yield "R is triangular with positive leading entries", Staircase(R)
    if "orthogonal_basis" in facts:
        yield "the orthogonal basis is Q, scaled", equal(Name("orthogonal_basis"), Q * L)
        yield "the scales are positive", Staircase(L)
        yield "the scales are diagonal", Staircase(L.H)
    yield "the lengths of V are positive", Staircase(M)  # and so diagonal, since M² is symmetric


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


def squared_error(facts: Facts) -> sp.Integral:
    """What an approximation minimises."""
    formulas, on = facts.formulas, facts.interval
    gap = sp.Function("f")(on.x) - sp.Function("g")(on.x)
    is_complex = any(u.has(sp.I) for u in (*formulas["f"], *formulas["basis"]))
    squared = (sp.Abs(gap, evaluate=False) if is_complex else gap) ** 2
    return sp.Integral(squared * formulas["weight"][0], (on.x, on.lower, on.upper))


def _integrals(facts: Facts) -> Properties:
    basis, f, on = facts.formulas["basis"], facts.formulas["f"], facts.interval
    if sp.oo not in sp.Add.make_args(on.upper - on.lower):
        yield "the interval is not empty", Positive(Value(scalar(to_number(facts.numbers, on.upper - on.lower))))
    scale = scale_and_shape(facts.formulas["weight"][0], on.x)[0]
    yield "the weight has a positive factor", Positive(Value(scalar(to_number(facts.numbers, scale))))
    yield "the functions and the weight are admissible", Admissible()
    for key, rows, columns in (("G", basis, basis), ("c", basis, f), ("s", f, f)):
        if key in facts:
            M = facts.values[key]
            entries = tuple(
                tuple(inner_product(facts, u, v, M.take([i], [j])) for j, v in enumerate(columns))
                for i, u in enumerate(rows)
            )
            yield f"the integrals in {key}", equal(Name(key), Blocks(entries))


def _fit(facts: Facts) -> Properties:
    minimum = (_enclosed_least_squares,) if facts.in_balls else (_rank, _least_squares, _residual)
    for part in (_weights, _data, _gram, *minimum, statistics.properties):
        yield from part(facts)


# The record of each topic names one of these.
SOLVE = (_weights, _gram, _rank, _least_squares, _residual, _projector)
PROJECTOR = (_weights, _gram, _rank, _projector)
PINV = (_gram, _rank, _pseudoinverse)
QR = (_weights, _qr)
SVD = (_svd,)
APPROXIMATE = (_integrals, _rank, _least_squares, _residual)
FIT = (_fit,)
LAWS = ()
