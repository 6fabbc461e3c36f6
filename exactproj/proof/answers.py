"""Which values of a problem are its answer, under their public names and in their public shape."""

import re
from typing import Any

import sympy as sp

from exactproj.proof.facts import Facts

_SOLVE = "x_hat null_basis projection error sse distance P rank"
_FIT = (
    "coefficients null_basis residuals rows_used rank sse r_squared adjusted_r_squared "
    "residual_sd f_statistic standard_errors t_values"
)
NAMES = {
    "laws": "",
    "solve": _SOLVE,
    "project": _SOLVE,
    "projector": "P rank",
    "pinv": "pinv rank",
    "qr": "Q R orthogonal_basis rank",
    "svd": "U S V singular_values rank",
    "approximate": "coefficients sse rank",
    "fit": _FIT,
}
KEYS = {"coefficients": "x_hat", "residuals": "error"}
VECTORS = {"x_hat", "projection", "error", "singular_values"}
MATRICES = {"P", "pinv", "Q", "R", "U", "S", "V"}
BASES = {"null_basis", "orthogonal_basis"}


def answer(facts: Facts) -> dict[str, Any]:
    """Nested lists of exact entries. A statistic that does not exist is nan, or ∞ in the limit."""
    found: dict[str, Any] = {}
    for name in NAMES[facts.kind].split():
        key = KEYS.get(name, name)
        if key in facts:
            M = facts.values[key]
            if key in MATRICES | BASES:
                M = M.T if key in BASES else M
                entries = M.entries()
                found[name] = [entries[i * M.n : (i + 1) * M.n] for i in range(M.m)]
            else:
                found[name] = M.entries() if key in VECTORS else M[0, 0]
        elif (
            facts.kind == "fit"
            and key not in ("error", "null_basis", "sse")
            and (value := statistic(facts, name)) is not None
        ):
            found[name] = value
    return found


def keys(facts: Facts) -> set[str]:
    """Of the values that `answer` or a table of statistics would report."""
    reported = {KEYS.get(name, name) for name in NAMES[facts.kind].split()} | {"freedom", "explained", "variance"}
    return {key for key in facts.values if key in reported or re.fullmatch("(se|t)_[0-9]+", key)}


def statistic(facts: Facts, name: str) -> Any:
    """None if it has not been worked out."""
    values = facts.values
    is_error = name in ("standard_errors", "t_values") or name.startswith(("se_", "t_"))
    if name not in values and ("total" not in values or is_error and "variance" in values and not facts.has_errors):
        return None
    if prefix := {"standard_errors": "se", "t_values": "t"}.get(name):
        return [statistic(facts, f"{prefix}_{j + 1}") for j in range(values["x_hat"].m)]
    if name in values:
        return values[name][0, 0]
    # If F has both its degrees of freedom and something to explain, it is missing only because the fit is perfect.
    perfect = name == "f_statistic" and "adjusted_r_squared" in values and values["explained"][0, 0]
    return sp.oo if perfect else sp.nan


def combination(coefficients: list[sp.Expr], basis: tuple[sp.Expr, ...]) -> sp.Expr:
    return sp.Add(*(c * function for c, function in zip(coefficients, basis)))
