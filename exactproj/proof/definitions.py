"""The properties that define each answer, whatever route found it.

They are checked before an answer is returned, again in a certificate, and on answers that
users claim. Keys of `Facts.values` are the public attribute names, and

    G = AᴴWA   c = AᴴWb   s = bᴴWb     the Gram matrix of [A | b]
    X, Y, Z, y, mu                      witnesses: "lies in a column space", multipliers
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

import sympy as sp
from flint import ctx

from exactproj.exact.build import scalar
from exactproj.exact.convert import to_number
from exactproj.exact.enclosed import working_bits
from exactproj.exact.expressions import conjugated
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Claim, Descending, Encloses, Rank, Staircase, Unequal, equal
from exactproj.proof.terms import (
    ZERO,
    Blocks,
    Diagonal,
    Identity,
    Integral,
    Name,
    NormSquared,
    Root,
    Term,
    Value,
)

Properties = Iterator[tuple[str, Claim]]

A, b, W, C, d, G, c, s, ridge = map(Name, ("A", "b", "W", "C", "d", "G", "c", "s", "ridge"))
x, p, e, P, N, sse = map(Name, ("x_hat", "projection", "error", "P", "null_basis", "sse"))
Q, R, U, S, V, pinv = map(Name, ("Q", "R", "U", "S", "V", "pinv"))


@dataclass
class Facts:
    """A problem, as much of its answer as has been asked for, and the witnesses."""

    kind: str
    numbers: Field
    values: dict[str, Mat]
    ranks: dict[str, RankWitness] = field(default_factory=dict)
    formulas: dict[str, tuple[sp.Expr, ...]] = field(default_factory=dict)
    gram_is_confirmed: bool = False  # as it was formed; pages and certificates check it again

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def precision(self) -> AbstractContextManager[None]:
        """For arithmetic on the balls of a fit that is not exact."""
        return ctx.workprec(working_bits(*map(self.values.get, "Gcs")))

    def weighted(self, term: Term) -> Term:
        return W * term if "W" in self else term

    def norm_squared(self, term: Term) -> Term:
        return NormSquared(term, W if "W" in self else None)

    @property
    def first_index(self) -> int:
        """Of the entries of x̂. An intercept is β₀."""
        return int(self.kind != "fit" or self.formulas["basis"][0] != 1)

    @property
    def gram(self) -> Term:
        return G if "G" in self else A.H * self.weighted(A)

    @property
    def ranked(self) -> Name:
        """The matrix that the rank witness speaks of. Each of these has the rank of A."""
        return G if "G" in self else Name("H") if "H" in self else A

    @property
    def normal_matrix(self) -> Term:
        size = self.values["G" if "G" in self else "A"].n
        return self.gram + ridge * Identity(size) if "ridge" in self else self.gram


def whole(n: int) -> Term:
    return Value(scalar(int(n)))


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


def _sums(facts: Facts) -> Properties:
    """Σw and Σwy are in the row of the Gram matrix that belongs to a constant function."""
    if "A" in facts:
        yield "the number of rows", equal(Name("rows_used"), whole(facts.values["A"].m))
    if "total" not in facts:
        return
    basis, variables = facts.formulas["basis"], facts.formulas["variables"]
    j = next((j for j, u in enumerate(basis) if u != 0 and not u.has(*variables)), None)
    yield "centring goes with a constant", equal(whole("sum_y" in facts), whole(j is not None))
    if j is not None:
        k, values = Value(scalar(to_number(facts.numbers, basis[j]))), facts.values
        yield "the sum of the weights", equal(k.H * k * Name("sum_w"), Value(values["G"].take([j], [j])))
        yield "the sum of y", equal(k.H * Name("sum_y"), Value(values["c"].take([j])))


def _statistics(facts: Facts) -> Properties:
    """Each has its formula, or else its divisor is 0. `total` is Σw(y − ȳ)², or Σwy² without an intercept."""
    if "total" not in facts:
        return
    total, freedom, variance, explained = map(Name, ("total", "freedom", "variance", "explained"))
    count, rank, one, centred = Name("rows_used"), Name("rank"), whole(1), "sum_y" in facts
    formulas = {
        "total": (s - NormSquared(Name("sum_y")) / Name("sum_w") if centred else s, one),
        "freedom": (count - rank, one),
        "explained": (rank - one if centred else rank, one),
        "r_squared": (one - sse / total, total),
        "variance": (sse / freedom, whole(0) if "ridge" in facts else freedom),
    }
    if "variance" in facts:
        formulas |= {
            "residual_sd": (Root(variance), one),
            "adjusted_r_squared": (one - variance / (total / (count - one if centred else count)), total),
            "f_statistic": (((total - sse) / explained) / variance, explained * variance),
        }
    for key, (formula, divisor) in formulas.items():
        yield f"the statistic {key}", equal(Name(key), formula) if key in facts else equal(divisor, ZERO)


def _standard_errors(facts: Facts) -> Properties:
    if "covariance" not in facts:
        return
    K, variance, n = facts.values["covariance"], Name("variance"), facts.values["G"].n
    full = not facts.ranks or len(facts.ranks["rank"].rows) == n
    yield "the covariance", equal(G * Value(K), Identity(n)) if full else equal(G * Value(K) * G, G)
    for j in range(n):
        se, t = Name(f"se_{j + 1}"), Name(f"t_{j + 1}")
        moves = ZERO if full else Value(facts.values["null_basis"].take([j]))
        yield f"coefficient {j + 1} is determined", equal(moves, ZERO) if se.key in facts else Unequal(moves, ZERO)
        if se.key in facts:
            yield f"standard error {j + 1}", equal(se, Root(variance * Value(K.take([j], [j]))))
            estimate = Value(facts.values["x_hat"].take([j]))
            yield f"t value {j + 1}", equal(t * se, estimate) if t.key in facts else equal(variance, ZERO)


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
    "fit": (_gram, _rank, _least_squares, _residual, _sums, _statistics, _standard_errors),
}
