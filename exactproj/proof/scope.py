"""Where claims with parameters hold. Each is an identity between fractions, so it holds wherever its
inputs are defined, no denominator vanishes, and what it calls positive is so. The checker finds these
conditions for itself."""

from collections.abc import Iterable, Iterator, Sequence

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.symbolic import SymbolicMat
from exactproj.exact.tidy import to_expr
from exactproj.proof import shapes
from exactproj.proof.claims import Positive, Staircase, Theorem
from exactproj.proof.definitions import properties
from exactproj.proof.document import Block, walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Name, Quotient


def missing_for_answer(facts: Facts) -> list[sp.Rel]:
    """What the problem and its defining properties need, beyond the conditions of the facts."""
    if not facts.numbers.parameters:
        return []
    with symbolic.conditions.assuming(facts.numbers, facts.conditions):
        needed = [_defined(facts), *_needs(facts, [claim for _, claim in properties(facts)])]
        return _unstated(facts, needed, facts.conditions)


def missing_for_steps(facts: Facts, blocks: Sequence[Block], working: Sequence[sp.Rel]) -> list[sp.Rel]:
    """What the steps need, beyond the conditions of the facts and those in `working`."""
    if not facts.numbers.parameters:
        return []
    stated = [*facts.conditions, *working]
    with symbolic.conditions.assuming(facts.numbers, stated):
        return _unstated(facts, list(_needs(facts, blocks)), stated)


def _defined(facts: Facts) -> list[sp.Rel]:
    entries = [to_expr(x) for key in sorted(shapes.given(facts)) for x in _symbolic_entries(facts.values[key])]
    named = facts.problem.formulas
    formulas = [expr for key in ("f", "weight", "interval", "basis") for expr in named.get(key, ())]
    return symbolic.conditions.domain(
        facts.numbers, entries + formulas, (*named.get("variable", ()), *facts.problem.variables)
    )


def _needs(facts: Facts, tree: object) -> Iterator[list[sp.Rel]]:
    value, nodes = Evaluator(facts), list(walk(tree, stop=Theorem))
    for node in nodes:
        match node:
            case Positive(term, strictly):
                for x in _symbolic_entries(value(term).diagonal()):
                    yield symbolic.conditions.positive(x, strictly=strictly) or []
            case Quotient(_, bottom):
                yield symbolic.conditions.nonzero(value.scalar(bottom))
            case Staircase(term):
                yield from (
                    symbolic.conditions.nonzero(next(filter(None, row.entries()))) for row in value(term).T.columns()
                )
    named = [facts.values[node.key] for node in nodes if isinstance(node, Name) and node.key in facts.values]
    matrices = dict.fromkeys(M for M in (*named, *nodes) if isinstance(M, Mat))
    yield symbolic.conditions.poles(facts.numbers, (x for M in matrices for x in _symbolic_entries(M)))


def _symbolic_entries(M: Mat) -> list[Number]:
    M = M.weights if isinstance(M, DiagonalMat) else M
    return M.entries() if isinstance(M, SymbolicMat) else []


def _unstated(facts: Facts, needed: Iterable[list[sp.Rel]], stated: Sequence[sp.Rel]) -> list[sp.Rel]:
    missing = [condition for condition in symbolic.conditions.merged(needed) if condition not in stated]
    implied = {consequence for condition in stated if missing for consequence in _consequences(facts, condition)}
    return [condition for condition in missing if condition not in implied]


def _consequences(facts: Facts, condition: sp.Rel) -> Iterator[sp.Rel]:
    """The condition again, in the forms in which `conditions` would have found it."""
    gap = symbolic.convert.to_number(facts.numbers, condition.lhs) - symbolic.convert.to_number(
        facts.numbers, condition.rhs
    )
    if isinstance(condition, sp.Ne | sp.Gt | sp.Lt):
        yield from symbolic.conditions.nonzero(gap)
    if not isinstance(condition, sp.Ne):
        for strictly in (False, True) if isinstance(condition, sp.Gt | sp.Lt) else (False,):
            with symbolic.conditions.assuming(facts.numbers, ()):
                found = symbolic.conditions.positive(
                    -gap if isinstance(condition, sp.Lt | sp.Le) else gap, strictly=strictly
                )
            yield from found or []
