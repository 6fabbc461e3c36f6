"""What must be true of a problem itself, for its answer to mean what it says."""

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.exact.build import scalar
from exactproj.proof.claims import Admissible, Positive, Rank, Samples, Summed, Whole, equal
from exactproj.proof.facts import A, D, E, Facts, Properties, W, b, h, origin, ridge, whole
from exactproj.proof.terms import ZERO, Identity, Name, Value

rank, count = Name("rank"), Name("rows_used")


def hypotheses(facts: Facts) -> Properties:
    problem = facts.problem
    # Without these two, a solution of the normal equations need not be a minimum.
    if problem.W:
        X = Name("W_basis")
        yield "W is positive definite", Positive(X.H * W * X if problem.W_basis else W)
    if problem.ridge:
        yield "the ridge is not negative", Positive(ridge, strictly=False)
    if problem.D:
        yield "D is diagonal and not negative", Positive(D, strictly=False)
        yield "D only chooses coefficients", equal(D * D, D)
    if problem.known_variance:
        yield "the known variance is positive", Positive(Name("known_variance"))
    if problem.E or problem.h:
        yield from _equations(facts)
    if problem.rows_used:
        yield from _data(facts)
    if problem.interval:
        yield from _interval(facts)


def _equations(facts: Facts) -> Properties:
    if not (witness := facts.problem.E_witness):
        raise KeyError("the rank of E")
    yield "the rank of the equations", Rank(E, witness)
    yield "the basis satisfies the equations", equal(E * A, ZERO)
    yield "the basis is complete", equal(rank, whole(facts["E"].n - len(witness.rows)))
    if facts.problem.h or facts.problem.origin:
        yield "the origin satisfies the equations", equal(E * origin, h)


def _data(facts: Facts) -> Properties:
    problem, points = facts.problem, Name("points")
    if problem.points and facts.in_balls:
        yield "the sums are those of the data", Summed()
    elif problem.points:
        yield "A holds the basis at the data", Samples("basis", A, points)
        yield "b holds the response", Samples("response", b, points)
    if rows := problem.points or problem.A:
        yield "the number of rows", equal(count, whole(rows.m))
    else:
        yield "the rows are at least as many as the rank", Whole(count - rank)


def _interval(facts: Facts) -> Properties:
    on = facts.domain
    if sp.oo not in sp.Add.make_args(on.upper - on.lower):
        yield (
            "the interval is not empty",
            Positive(Value(scalar(symbolic.convert.to_number(facts.numbers, on.upper - on.lower)))),
        )
    scale = symbolic.intervals.scale_and_shape(facts.problem.weight, on.x)[0]
    yield "the weight has a positive factor", Positive(Value(scalar(symbolic.convert.to_number(facts.numbers, scale))))
    yield "the functions and the weight are admissible", Admissible()
    if facts.problem.A:
        yield "each function is its own combination", equal(A, Identity(len(facts.problem.basis)))
