"""The properties that define the statistics of a fit."""

from exactproj.exact.build import scalar
from exactproj.exact.convert import to_number
from exactproj.proof.claims import Unequal, equal
from exactproj.proof.facts import Facts, G, Properties, s, sse, whole
from exactproj.proof.terms import (
    ZERO,
    Identity,
    Name,
    NormSquared,
    Root,
    Value,
)


def sums(facts: Facts) -> Properties:
    """Σw and Σwy are in the row of the Gram matrix that belongs to a constant function."""
    if "A" in facts:
        yield "the number of rows", equal(Name("rows_used"), whole(facts.values["A"].m))
    if "total" not in facts:
        return
    basis, j = facts.formulas["basis"], facts.intercept
    yield "centring goes with a constant", equal(whole("sum_y" in facts), whole(j is not None))
    if j is not None:
        k, values = Value(scalar(to_number(facts.numbers, basis[j]))), facts.values
        yield "the sum of the weights", equal(k.H * k * Name("sum_w"), Value(values["G"].take([j], [j])))
        yield "the sum of y", equal(k.H * Name("sum_y"), Value(values["c"].take([j])))


def goodness(facts: Facts) -> Properties:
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


def standard_errors(facts: Facts) -> Properties:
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
