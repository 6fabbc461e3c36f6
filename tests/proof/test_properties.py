"""Each defining property has a coherent wrong answer that it alone refuses."""

import ast
import re
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import pytest
import sympy as sp
from flint import arb
from forging import changed, forged, matrix, witness

import exactproj as ep
from exactproj.certificates.flat import flattened, gathered
from exactproj.exact import build
from exactproj.proof import definitions
from exactproj.proof.gate import Referee

x = sp.Symbol("x")
MEAN = {"A": "1; 1", "b": "1; 3", "x_hat": "2"}
DEPENDENT = {"A": "1 1; 1 1", "b": "2; 2", "x_hat": "1; 1", "y": "1/2; 0"}
QR = {"A": "3; 4", "V": "3; 4", "X": "1", "whole_lengths": "5", "Q": "3/5; 4/5", "R": "5"}
UNIT_QR = dict.fromkeys(QR, "1 0; 0 1")
SVD = {"A": "2", "U": "1", "S": "2", "V": "1", "singular_values": "2", "rank": "1"}
AREA = {"G": "1", "c": "1/2", "s": "1/3", "x_hat": "1/2"}
CURVE = range(1, 30), [k * k % 7 for k in range(1, 30)]
TINY = CURVE[0], [f"{y}e-200" for y in CURVE[1]]
LINE = [1, 2, 3, 4], [1, 0, 3, 5]


def solve(base=MEAN, **changes):
    return forged("solve", **base | changes)


def complement(**changes):
    return forged("complement", **{"A": "1; 0", "complement": "0; 1"} | changes)


def area(on=(0, 1), weight=1, **changes):
    formulas = {"f": [x], "weight": [weight], "variable": [x], "interval": on, "basis": [1]}
    return forged("approximate", formulas=formulas, **AREA | changes)


def fit(asked=None, data=LINE, options=(), **changes):
    """The facts of a true fit, and then changed."""
    result = ep.fit(*data, **dict(options))
    if asked:
        getattr(result, asked)
    return changed(result._referee.facts, **changes)


def unshrunk(**changes):
    """Its coefficients are zero, so that no penalty moves them."""
    facts = fit(data=([1, 2, 3], [1, -2, 1]), options={"ridge": 1, "penalise_intercept": False}, **changes)
    (flat := flattened(facts)).ranks["system"] = witness(facts["G"] + facts["D"])
    return gathered("fit", facts.numbers, flat)


def analysed(**changes):
    result = ep.fit([1, 2, 3], [2, 2, 4])
    result.anova()
    return changed(result._referee.facts, **changes)


def with_later_pivots():
    """The first of two equal columns is said to add nothing, by a witness of the rank that takes the second."""
    result = ep.fit([1, 2, 3], [2, 2, 4], basis="x, x")
    rows = result.anova()
    facts = changed(result._referee.facts, degrees_1=times(0), degrees_2=plus(1), ratio_1=None)
    flat = flattened(facts)
    flat.ranks["rank"] = replace(flat.ranks["rank"], columns=[1])
    flat.values["ratio_2"] = matrix("0")
    assert rows[0].df == 1
    return gathered("fit", facts.numbers, flat)


def ridge_fit(**changes):
    return fit("r_squared", options={"ridge": 1}, **changes)


def ball_fit(asked=None, data=CURVE, **changes):
    return fit(asked, data, {"basis": "1, log(x)"}, **changes)


def times(factor):
    return lambda M: build.scaled(M, sp.Rational(factor).p).scaled(1 / build.scalar(sp.Rational(factor).q)[0, 0])


def plus(amount):
    return lambda M: M + build.matrix(*M.shape, [amount] * (M.m * M.n))


def column_plus_one(j):
    return lambda M: M + build.matrix(*M.shape, [int(k == j) for _ in range(M.m) for k in range(M.n)])


def with_another_total():
    return ridge_fit(total=times(2), r_squared=lambda M: times("1/2")(plus(1)(M)))


HALVED = {"se_1": times(2), "t_1": times("1/2")}
FORGERIES = {
    "W is positive definite": lambda: solve(W="2 0; 0 -1", x_hat="-1"),
    "the ridge is not negative": lambda: solve(ridge="-1", x_hat="4"),
    "G is the Gram matrix": lambda: solve(G="5"),
    "c is the right side": lambda: solve(c="7"),
    "s is the squared length of b": lambda: solve(s="7"),
    "H is the Gram matrix of the rows": lambda: forged("pinv", A="1 1", H="5", pinv="1/2; 1/2", Z="1", Y="1/2"),
    "the rank has a witness": lambda: solve(DEPENDENT, x_hat="2; 0", ranks={"rank": witness("1 0; 0 1")}),
    "the rank is that of its witness": lambda: solve(rank="2"),
    "the rank of the equations": lambda: solve(A="1; 0", E="0 0", x_hat="1", ranks={"E": witness("1 0")}),
    "the basis satisfies the equations": lambda: solve(E="1 1"),
    "the basis is complete": lambda: solve(E="0 0"),
    "the normal equations": lambda: solve(x_hat="3"),
    "the constraints": lambda: solve(C="1", d="5", mu="0"),
    "the rank of the system": lambda: solve(
        DEPENDENT, C="1 1", d="2", mu="0", x_hat="2; 0", ranks={"system": witness("1 0; 0 1")}
    ),
    "x̂ is the shortest solution": lambda: solve(DEPENDENT, x_hat="2; 0"),
    "the null vectors": lambda: solve(DEPENDENT, null_basis="1; 0"),
    "the null vectors are independent": lambda: solve(
        DEPENDENT, null_basis="0; 0", ranks={"null_basis": witness("1; 0")}
    ),
    "the null basis is complete": lambda: solve(DEPENDENT, null_basis=build.zeros(2, 0)),
    "p = Ax̂": lambda: solve(projection="0; 0", error="1; 3"),
    "e = b − p": lambda: solve(projection="2; 2", error="1; -1"),
    "the sum of squares": lambda: solve(sse="4", distance="2"),
    "the distance": lambda: solve(sse="2", distance="2"),
    "P maps into the column space": lambda: solve(P="1 0; 0 1", X="1/2 1/2"),
    "P is symmetric": lambda: solve(P="1 0; 1 0", X="1 0"),
    "PA = A": lambda: solve(P="0 0; 0 0", X="0 0"),
    "X solves the normal equations": lambda: solve(ridge="2", x_hat="1", P="1/2 1/2; 1/2 1/2", X="1/2 1/2"),
    "AᴴAA⁺ = Aᴴ": lambda: forged("pinv", A="1; 1", pinv="1 0"),
    "A⁺ maps into the row space": lambda: forged("pinv", A="1 1", pinv="1; 0", Z="1", Y="1/2"),
    "Q has as many columns as the rank": lambda: forged("qr", **QR | {"A": "3 1; 4 2", "X": "1; 0", "R": "5 11/5"}),
    "V lies in the column space": lambda: forged("qr", **QR | {"A": "1; 0", "R": "3/5"}),
    "the columns of V are orthogonal": lambda: forged("qr", **QR | {"whole_lengths": "1", "Q": "3; 4", "R": "25"}),
    "Q is V, normalised": lambda: forged("qr", **QR | {"Q": "1; 0"}),
    "R holds the coefficients": lambda: forged("qr", **QR | {"R": "4"}),
    "R is triangular with positive leading entries": lambda: forged(
        "qr", **QR | {"V": "-3; -4", "X": "-1", "Q": "-3/5; -4/5", "R": "-5"}
    ),
    "the lengths of V are positive": lambda: forged(
        "qr", **UNIT_QR | dict.fromkeys(("A", "X", "Q", "whole_lengths"), "1 1; 0 -1")
    ),
    "the orthogonal basis is Q, scaled": lambda: forged("qr", **QR, orthogonal_basis="1; 0", lengths="5"),
    "the scales are positive": lambda: forged("qr", **UNIT_QR, orthogonal_basis="1 0; 1 1", lengths="1 0; 1 1"),
    "the scales are diagonal": lambda: forged("qr", **UNIT_QR, orthogonal_basis="1 1; 0 1", lengths="1 1; 0 1"),
    "UΣVᴴ = A": lambda: forged("svd", **SVD | {"U": "-1"}),
    "U has orthonormal columns": lambda: forged("svd", **SVD | {"U": "2", "S": "1", "singular_values": "1"}),
    "V has orthonormal columns": lambda: forged("svd", **SVD | {"V": "2", "S": "1", "singular_values": "1"}),
    "Σ is diagonal and descends": lambda: forged("svd", **SVD | {"U": "-1", "S": "-2", "singular_values": "-2"}),
    "the singular values": lambda: forged("svd", **SVD | {"singular_values": "4"}),
    "no singular value is left off": lambda: forged("svd", **SVD | {"A": "2 0; 0 0", "U": "1; 0", "V": "1; 0"}),
    "the origin satisfies the equations": lambda: forged(
        "project", A="1; 0", b="0; 3", E="0 1", h="1", origin="0; 2", x_hat="0"
    ),
    "the product AtA": lambda: solve(AtA="3", Atb="4"),
    "the product Atb": lambda: solve(AtA="2", Atb="5"),
    "the vectors are perpendicular to the subspace": lambda: complement(complement="1; 1"),
    "the vectors are independent": lambda: complement(complement="0; 0", ranks={"complement": witness("0; 1")}),
    "the dimensions add up": lambda: complement(complement=build.zeros(2, 0)),
    "P maps into the complement": lambda: complement(P="1 0; 0 1", X="0 1"),
    "P onto the complement is symmetric": lambda: complement(P="0 0; 1 1", X="1 1"),
    "P keeps the complement": lambda: complement(P="0 0; 0 0", X="0 0"),
    "each function is its own combination": lambda: forged(
        "gram_schmidt",
        formulas={"weight": [1], "variable": [x], "interval": (0, 1), "basis": [1]},
        **dict.fromkeys(("G", "Q", "V", "whole_lengths"), "1") | {"A": "2", "X": "1/2", "R": "2"},
    ),
    "the interval is not empty": lambda: forged(
        "approximate",
        formulas={"f": [0], "weight": [1], "variable": [x], "interval": (1, 0), "basis": [0]},
        **dict.fromkeys(("G", "c", "s", "x_hat", "y"), "0"),
    ),
    "the weight has a positive factor": lambda: area(weight=0, G="0", c="0", s="0", x_hat="0", y="0"),
    "the functions and the weight are admissible": lambda: area(
        weight=300 * x - 1, G="149", c="199/2", s="224/3", x_hat="199/298"
    ),
    "the integrals in G": lambda: area(G="2", x_hat="1/4"),
    "the integrals in c": lambda: area(c="1", x_hat="1"),
    "the integrals in s": lambda: area(s="1", sse="3/4"),
    "A holds the basis at the data": lambda: fit(points=column_plus_one(0)),
    "b holds the response": lambda: fit(points=column_plus_one(1)),
    "the number of rows": lambda: fit(rows_used=plus(1)),
    "the rows are at least as many as the rank": lambda: fit(data=(range(150), range(150)), rows_used=times("1/150")),
    "the degrees of freedom": lambda: ridge_fit(freedom=plus(1)),
    "the degrees that the model explains": lambda: ridge_fit(explained=plus(1)),
    "the total sum of squares": with_another_total,
    "the statistic r_squared": lambda: fit("r_squared", r_squared=None),
    "the statistic variance": lambda: fit(
        "r_squared", **dict.fromkeys(("variance", "residual_sd", "adjusted_r_squared", "f_statistic"))
    ),
    "the statistic residual_sd": lambda: fit("r_squared", residual_sd=times(-1)),
    "the statistic adjusted_r_squared": lambda: fit("r_squared", adjusted_r_squared=times("1/2")),
    "the statistic f_statistic": lambda: fit("r_squared", f_statistic=None),
    "the covariance": lambda: fit("t_values", covariance=times(4), se_2=times(2), t_2=times("1/2"), **HALVED),
    "a determined coefficient has an error": lambda: fit("t_values", se_1=None, t_1=None),
    "a standard error": lambda: fit("t_values", **HALVED),
    "a t value": lambda: fit("t_values", t_2=times(-1)),
    "the sums are those of the data": lambda: ball_fit(points=column_plus_one(0)),
    "the enclosure": lambda: ball_fit(x_hat=plus(arb(2) ** -200)),
    "the enclosure is narrow": lambda: ball_fit(data=(CURVE[0], [0] * 29), x_hat=plus(arb(0, 1e-30))),
    "a coefficient is narrow beside the data": lambda: ball_fit(data=TINY, x_hat=plus(arb(0, 1e-150))),
    "the sum of squares is narrow beside the data": lambda: ball_fit(
        "sse",
        data=(TINY[0], [f"{10**30 + k * k % 7}e-230" for k in TINY[0]]),
        x_hat=lambda M: M + build.vector([arb(0, 1e-255), 0]),
        sse=times(0),
    ),
    "the enclosure of the covariance": lambda: ball_fit(covariance=plus(arb(2) ** -200)),
    "D is diagonal and not negative": lambda: unshrunk(D=lambda M: matrix("1/2 1/2; 1/2 1/2")),
    "D only chooses coefficients": lambda: unshrunk(D=times(2)),
    "the known variance is positive": lambda: fit(options={"sigma": [1] * len(LINE[0])}, known_variance=times(-1)),
    "the combination is 1": lambda: fit("r_squared", options={"basis": "x + 1, x"}, weight_sum=plus(1)),
    "the combination is 1 at each point": lambda: fit(
        "r_squared", options={"basis": "x + 1, x"}, ones=times(2), column_sums=times(2), weight_sum=times(4)
    ),
    "no column needs a later one": lambda: with_later_pivots(),
    "a step solves its normal equations": lambda: analysed(nested_1=lambda M: M + matrix("18; -8")),
    "the gain of a step": lambda: analysed(gain_1=plus(1)),
    "the degrees of a step": lambda: analysed(degrees_1=plus(1)),
    "the F of a step": lambda: analysed(ratio_1=None),
    "the rank is full": lambda: ball_fit(rank=plus(-1)),
    "the digits of the sum of squares": lambda: ball_fit("sse", sse=plus(arb(0, 1000))),
}


def failing(facts):
    referee, found = Referee(facts), set()
    with facts.precision():
        for name, claim in definitions.properties(facts):
            try:
                referee.require(claim, name)
            except ep.VerificationError:
                found.add(name)
    return found


@pytest.mark.parametrize("name", FORGERIES)
def test_one_property_alone_refuses_its_forgery(name):
    assert failing(FORGERIES[name]()) == {name}


def test_every_property_has_a_forgery():
    source = "\n".join(path.read_text("utf-8") for path in Path(definitions.__file__).parent.glob("*.py"))
    yields = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Yield)]
    patterns = {re.sub("{.*}", "*", ast.unparse(node.value.elts[0]).lstrip("f")[1:-1]) for node in yields}
    assert len(patterns) > 50
    assert [pattern for pattern in patterns if not any(fnmatch(name, pattern) for name in FORGERIES)] == []


@pytest.mark.parametrize("key", ["total", "r_squared", "residual_sd", "f_statistic", "se_2", "t_2"])
@pytest.mark.parametrize("change", [plus(arb(2) ** -150), plus(arb(0, 1e-30))], ids=["moved", "widened"])
def test_a_statistic_in_balls_is_held_to_its_digits(key, change):
    assert len(failing(ball_fit("t_values", **{key: change}))) == 1
