"""A faulty solver can cause a refusal, and never a wrong value or a false page."""

import importlib
import sys
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from pkgutil import resolve_name

import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq

import exactproj as ep
from exactproj.exact import build
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.topics import TOPICS

LINE, DEPENDENT = ("1 1; 1 2; 1 3", "2 2 4"), ("1 2; 2 4; 1 2", "1 1 3")
TALL = np.arange(1500).reshape(500, 3) ** 2 % 19, np.arange(500) % 7
CURVE = range(1, 30), [k * k % 7 for k in range(1, 30)]
JOBS = {
    "solve": lambda: ep.solve(*LINE, weights="2 1 0; 1 2 0; 0 0 1"),
    "dependent": lambda: ep.solve(*DEPENDENT),
    "constrained": lambda: ep.solve(*LINE, ridge=1, subject_to=("1 1", "2")),
    "wide": lambda: ep.solve("1 2 3; 2 4 6", "1 1"),
    "tall": lambda: ep.solve(*TALL, weights=np.arange(1, 501)),
    "parameter": lambda: ep.solve("1 1; 1 a; 1 1", "1 2 3"),
    "projector": lambda: ep.projector("x + y + z = 0"),
    "pinv": lambda: ep.pinv(DEPENDENT[0]),
    "qr": lambda: ep.qr("1 2 0; 2 4 1; 1 2 1"),
    "svd": lambda: ep.svd("3 0; 4 5; 0 0"),
    "fit": lambda: ep.fit(*CURVE, degree=2),
    "logarithms": lambda: ep.fit([0, 1, 2, 3], [1, 2, 4, 4], response="log(y)"),
    "balls": lambda: ep.fit(*CURVE, basis="1, log(x)"),
    "approximate": lambda: ep.approximate("x^3", on=(0, 2)),
}
# Where the fault goes, and the jobs that it must reach.
SOLVERS = {
    "algebra.gram.InnerProduct.gram": "solve dependent constrained tall parameter",
    "algebra.gram.InnerProduct.gram_matrix": "solve projector qr fit logarithms",
    "algebra.gram.pivot_rows": "solve qr",
    "exact.tall.gram": "tall",
    "algebra.least_squares.minimise": "solve dependent constrained parameter fit balls approximate",
    "algebra.least_squares.minimise_wide": "wide",
    "algebra.least_squares.sum_of_squares": "solve fit balls approximate",
    "algebra.operators.projector": "solve projector",
    "algebra.operators.pseudoinverse": "pinv",
    "exact.symbolic.SymbolicMat.inverse": "parameter",
    "exact.matrix.Mat.inverse": "solve pinv fit balls",
    "algebra.rank.cleared": "dependent projector qr svd",
    "algebra.gram_schmidt.orthogonalise": "qr",
    "algebra.gram_schmidt.factorise": "qr",
    "algebra.svd.decompose": "svd",
    "exact.matrix.Mat.characteristic": "svd",
    "algebra.moments.moments": "fit",
    "algebra.moments.design": "fit",
    "algebra.statistics.goodness": "fit balls",
    "algebra.statistics.errors": "fit balls",
    "algebra.enclosure.sharp_minimiser": "balls",
    "problems.fitting.gathering.in_balls": "balls",
    "problems.fitting.gathering.exactly": "fit logarithms",
    "algebra.integrals.integral": "approximate",
}


def corruptions(value):
    """Copies of a solver's result, each wrong in one place."""
    if isinstance(value, Mat):
        entries = value.entries()
        for k in {0, len(entries) - 1} if entries else ():
            yield build.matrix(*value.shape, [x + int(j == k) for j, x in enumerate(entries)])
        yield from [build.scaled(value, 2)] * bool(entries)
    elif isinstance(value, fmpq | Number | arb | sp.Expr):
        yield value + 1
    elif isinstance(value, list | tuple | dict):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            for wrong in corruptions(value[key]):
                copy = dict(value) if isinstance(value, dict) else list(value)
                copy[key] = wrong
                yield type(value)(copy)
    elif is_dataclass(value):
        for name in (field.name for field in fields(value)):
            yield from (replace(value, **{name: wrong}) for wrong in corruptions(getattr(value, name)))


def outcome(job):
    """Every value that a user can get, each by itself, or None where it is refused."""

    def attempt(make):
        try:
            return make()
        except ep.VerificationError, ep.InputError, ArithmeticError, ValueError, LookupError, StopIteration:
            return None

    if (result := attempt(job)) is None:
        return {}
    names = [*(output.name for output in TOPICS[result._facts.kind].outputs), "conditions"]
    names = [name for name in names if name != "P" or job is not JOBS["tall"]]
    return {name: value for name in names if (value := attempt(lambda: getattr(result, name))) is not None}  # noqa: B023


def is_right(name, value, truth):
    if name in ("null_basis", "orthogonal_basis"):  # a multiple will do
        return len(value) == len(truth) and all(u.row_join(w).rank() == 1 and any(u) for u, w in zip(value, truth))
    if name == "conditions":  # more are harmless
        return set(value) >= set(truth)
    return value == truth or sp.Matrix([value - truth]).applyfunc(sp.simplify).is_zero_matrix


@pytest.mark.parametrize(("place", "job"), [(place, job) for place, jobs in SOLVERS.items() for job in jobs.split()])
def test_a_faulty_solver_never_gives_a_wrong_value(place, job, monkeypatch):
    truth = outcome(JOBS[job])
    home, _, name = place.rpartition(".")
    owner = resolve_name(f"exactproj.{home}")
    if isinstance(getattr(owner, name), cached_property):
        owner, name = getattr(owner, name), "func"
    right, state = getattr(owner, name), {"fault": 0, "met": True}

    def faulty(*arguments, **keywords):
        result = right(*arguments, **keywords)
        wrong = list(corruptions(result))[state["fault"] :]
        state["met"] |= bool(wrong)
        return wrong[0] if wrong else result

    for module in [owner, *(module for key, module in sys.modules.items() if key.startswith("exactproj."))]:
        if vars(module).get(name) is right:
            monkeypatch.setattr(module, name, faulty)
    refused = 0
    while state["met"]:
        state["met"] = False
        found = outcome(JOBS[job])
        assert [name for name, value in found.items() if not is_right(name, value, truth[name])] == [], state
        refused, state["fault"] = refused + (len(found) < len(truth)), state["fault"] + 1
    assert refused


def test_a_product_that_is_wrong_every_time_gives_no_wrong_solution(monkeypatch):
    """The checker would form the same wrong AᵀA, so it must not rest on that."""
    right = RationalMat._product
    wrong = lambda M, N: right(M, N).scaled(2 if (M.shape, N.n) == ((2, 3), 2) else 1)  # noqa: E731
    monkeypatch.setattr(RationalMat, "_product", wrong)
    with pytest.raises(ep.VerificationError, match="normal equations"):
        ep.solve(*LINE)


@pytest.mark.parametrize("bits", [4, 20, 40, 62])
def test_the_checkers_product_of_tall_arrays_is_exact(bits):
    M = np.random.default_rng(bits).integers(-(2**bits), 2**bits, (450, 3))
    exact = sp.Matrix(M.tolist())
    assert exact.T * exact * ep.solve(M[:, :2], M[:, 2]).x_hat.col_join(sp.Matrix([-1])) == sp.Matrix(
        [0, 0, -ep.solve(M[:, :2], M[:, 2]).sse]
    )


@pytest.mark.parametrize(
    ("place", "claim"),
    [
        ("least_squares.minimise", {"sse": "2/3"}),
        ("operators.projector", {"P": "1 0 0; 0 1 0; 0 0 1"}),
        ("operators.pseudoinverse", {"pinv": "1 0 0; 0 1 0"}),
    ],
)
def test_check_judges_and_hints_by_no_unconfirmed_value(place, claim, monkeypatch):
    home, name = place.split(".")
    module = importlib.import_module(f"exactproj.algebra.{home}")
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: next(corruptions(right(*given))))
    with pytest.raises(ep.VerificationError):
        ep.check(*LINE, **claim)
