"""The one door to "checked": for an answer, and for a whole document."""

from dataclasses import dataclass

import sympy as sp

from exactproj.errors import InputError, VerificationError
from exactproj.exact import conditions
from exactproj.exact.convert import to_number
from exactproj.exact.symbolic import SymbolicMat
from exactproj.exact.tidy import to_expr
from exactproj.proof.checker import holds
from exactproj.proof.claims import Claim, Combination
from exactproj.proof.definitions import properties
from exactproj.proof.document import Document, Heading, walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Quotient

_KEY = object()


class Referee:
    """Confirms the defining properties of facts as they grow, each property once."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.value = facts, Evaluator(facts.numbers, facts.values)
        self._confirmed: set[str] = set()

    def confirm(self) -> None:
        with self.facts.precision():
            for name, claim in properties(self.facts):
                if name not in self._confirmed:
                    self.require(claim, f"a defining property fails: {name}")
                    self._confirmed.add(name)

    def require(self, claim: Claim, complaint: str) -> None:
        try:
            true = holds(claim, self.value)
            true &= not isinstance(claim, Combination) or claim.basis == self.facts.formulas["basis"]
        except InputError:
            raise
        except (VerificationError, ValueError, LookupError, ZeroDivisionError) as error:
            raise VerificationError(f"{complaint} ({error})") from None
        if not true:
            raise VerificationError(complaint)


@dataclass(frozen=True)
class Checked:
    """A document all of whose claims hold. Only `check` makes one; renderers take nothing else."""

    document: Document
    claims: int
    key: object

    def __post_init__(self) -> None:
        if self.key is not _KEY:
            raise VerificationError("this document has not been checked")


def check(document: Document) -> Checked:
    referee, section, count = Referee(document.facts), "the opening", 0
    referee.confirm()
    with document.facts.precision():
        for node in walk(document.blocks):
            if isinstance(node, Heading):
                section = repr("".join(p for p in node.text.parts if isinstance(p, str)).strip())
            elif isinstance(node, Claim):
                count += 1
                referee.require(node, f"claim {count} ({type(node).__name__}), in {section}, is false")
    if missing := unstated_conditions(document):
        raise VerificationError(f"the claims need the condition {missing[0]}, which is not stated")
    return Checked(document, count, _KEY)


def unstated_conditions(document: Document) -> list[sp.Rel]:
    """What keeps every denominator of every value and witness from vanishing, less what is stated.

    Claims are identities between fractions, so they hold wherever these conditions do.
    """
    facts, field = document.facts, document.facts.numbers
    if not field.parameters:
        return []
    nodes = list(walk([document.blocks, list(facts.values.values()), list(facts.ranks.values())]))
    matrices = {node for node in nodes if isinstance(node, SymbolicMat)}
    exprs = (to_expr(x) for M in matrices for x in M.entries() if not x.parts[1].is_one())
    value = Evaluator(field, facts.values)
    divisors = [value.scalar(node.bottom) for node in nodes if isinstance(node, Quotient)]
    with conditions.assuming(field, document.conditions):
        needed = conditions.merged([conditions.poles(field, exprs), *map(conditions.nonzero, divisors)])
        stated = {
            implied
            for condition in document.conditions
            if isinstance(condition, sp.Ne | sp.Gt | sp.Lt)
            for implied in conditions.nonzero(to_number(field, condition.lhs - condition.rhs))
        }
    return sorted((c for c in needed if c not in stated), key=sp.default_sort_key)
