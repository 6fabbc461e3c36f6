"""An exceptional case is the same problem at one value of its parameter."""

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.errors import VerificationError
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.proof import shapes
from exactproj.proof.facts import Facts
from exactproj.proof.problem import Problem


def require_case_of(general: Facts, case: Facts) -> None:
    (symbol, value), formulas, stated = case.problem.at, general.problem.formulas, case.problem.formulas
    if case.kind != general.kind or symbol not in general.numbers.parameters:
        raise VerificationError("an exceptional case belongs to another problem")
    expected, found = _inputs_at(general, case, {symbol: value}), _inputs(case, like=general.problem)
    for key in expected.keys() | found.keys():
        if key not in expected or key not in found or not expected[key].equals(found[key]):
            raise VerificationError(f"an exceptional case has another {key} than the problem")
    point = {symbol: value, **dict(zip(formulas.get("variable", ()), stated.get("variable", ())))}
    for key in ("f", "weight", "interval", "basis", "response", "variables"):
        moved = [symbolic.operations.substituted(expr, point) for expr in formulas.get(key, ())]
        own = stated.get(key, ())
        if len(moved) != len(own) or any(a != b and sp.expand(a - b) != 0 for a, b in zip(moved, own)):
            raise VerificationError(f"an exceptional case has another {key} than the problem")


def _inputs(facts: Facts, like: Problem) -> dict[str, Mat]:
    """The values that the others follow from."""
    following = ["A", "origin"] if like.E else []
    if like.kind == "fit" and like.points:
        following = ["A", "b", "G", "c", "s", "rows_used"]
    elif like.kind == "fit" and like.A:
        following = ["points", "G", "c", "s", "rows_used"]
    elif like.kind == "fit":
        following = ["points", "A", "b", "W", "rows_used"]
    return {key: facts.values[key] for key in shapes.given(facts).difference(following)}


def _inputs_at(general: Facts, case: Facts, point: dict[sp.Symbol, sp.Expr]) -> dict[str, Mat]:
    def moved(M: Mat) -> Mat:
        if isinstance(M, DiagonalMat):
            return DiagonalMat(moved(M.weights))
        return build.matrix(
            *M.shape,
            [
                symbolic.convert.to_number(case.numbers, symbolic.operations.substituted(to_expr(x), point))
                for x in M.entries()
            ],
        )

    values = {key: moved(M) for key, M in _inputs(general, like=general.problem).items()}
    if "ridge" in values and values["ridge"].is_zero():
        values = {key: M for key, M in values.items() if key not in ("ridge", "D")}
    if "h" in values and values["h"].is_zero():
        del values["h"]
    if general.kind == "fit" and "W" in values:  # a point of no weight is left out
        kept = [i for i, weight in enumerate(values["W"].diagonal().entries()) if weight]
        values |= {key: values[key].take(kept) for key in ("points", "A", "b") if key in values}
        values["W"] = values["W"].take(kept, kept)
    return values
