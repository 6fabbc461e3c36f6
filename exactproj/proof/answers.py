"""Which values of a problem are its answer, under their public names and in their public shape."""

from collections.abc import Sequence
from typing import Any

from exactproj import deferred_sympy as sp
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Claim, Refutation, Theorem
from exactproj.proof.definitions.fits import ERROR_KEY, Goodness, StandardErrors, has_errors
from exactproj.proof.definitions.variance import STEP_KEY
from exactproj.proof.document import Block, walk
from exactproj.proof.facts import Facts
from exactproj.proof.problem import GENERAL
from exactproj.proof.statements import Asked
from exactproj.topics import TOPICS
from exactproj.topics.records import Form, Output


def outputs(facts: Facts) -> tuple[Output, ...]:
    """The parts of the answer that the topic declares. A general page has none."""
    return () if facts.kind in GENERAL else TOPICS[facts.kind].outputs


def answer(facts: Facts) -> dict[str, Any]:
    """Nested lists of exact entries. A statistic that does not exist is nan, or ∞ in the limit."""
    found: dict[str, Any] = {}
    for output in outputs(facts):
        if M := facts.values.get(output.key or output.name):
            found[output.name] = _listed(M, output.form)
            if output.form is Form.BASIS and facts.problem.holds_functions:
                found[output.name] = [function_of(column, facts.problem.basis) for column in M.columns()]
        elif output.is_statistic and (value := statistic(facts, output.name)) is not None:
            found[output.name] = value
    return found


def answer_with_function(facts: Facts) -> dict[str, Any]:
    """As a certificate has it."""
    has_function = facts.problem.basis and not facts.problem.holds_functions
    return answer(facts) | ({"function": function_of(facts["x_hat"], facts.problem.basis)} if has_function else {})


def keys(facts: Facts) -> set[str]:
    """The keys of the values that `answer` or a table of statistics would report, if the facts have them."""
    reported = {output.key or output.name for output in outputs(facts)} | {"freedom", "explained", "variance", "total"}
    return reported | {key for key in facts.values if ERROR_KEY.fullmatch(key) or STEP_KEY.fullmatch(key)}


def _listed(M: Mat, form: Form) -> Any:
    """A matrix by its rows, and a basis by its vectors."""
    if form is Form.SCALAR or form is Form.VECTOR and M.n == 1:
        return M.written(0, 0) if form is Form.SCALAR else M.entries()
    return (M.T if form is Form.BASIS else M).rows()


def is_statistic(facts: Facts, name: str) -> bool:
    declared = {output.name for output in outputs(facts) if output.is_statistic}
    return name in declared | {"variance"} or bool(ERROR_KEY.fullmatch(name))


def statistic(facts: Facts, name: str) -> Any:
    """A statistic of a fit, or None if it has not been worked out."""
    if name in facts.values:
        return facts[name][0, 0]
    if not facts.has(Goodness):
        return None
    goodness, prefix = facts.found(Goodness), {"standard_errors": "se", "t_values": "t"}.get(name)
    if (prefix or ERROR_KEY.fullmatch(name)) and has_errors(facts) and not facts.has(StandardErrors):
        return None
    if prefix:
        return [statistic(facts, f"{prefix}_{j + 1}") for j in range(facts["x_hat"].m)]
    # If F has both its degrees of freedom and something to explain, it is missing only because the fit is perfect.
    perfect = name == "f_statistic" and goodness.adjusted_r_squared and goodness.explained[0, 0]
    return sp.oo if perfect else sp.nan


def combination(coefficients: list[sp.Expr], basis: tuple[sp.Expr, ...]) -> sp.Expr:
    return sp.Add(*(c * function for c, function in zip(coefficients, basis)))


def function_of(coefficients: Mat, basis: tuple[sp.Expr, ...]) -> sp.Expr:
    return combination(list(coefficients.to_sympy()), basis)


def verdict(blocks: Sequence[Block]) -> str | None:
    """What the checked claims of a page show about the statement that it asks, if it asks one."""
    nodes = list(walk(blocks, stop=Claim | Asked))
    if (asked := next((node for node in nodes if isinstance(node, Asked)), None)) is None:
        return None
    if any(isinstance(node, Refutation) and node.asked == asked for node in nodes):
        return "refuted"
    proved = {claim for node in nodes if isinstance(node, Theorem) and node.asked == asked for claim in node.claims}
    return "proved" if asked.claims and proved >= set(asked.claims) else "undecided"
