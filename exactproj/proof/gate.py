"""The one door to "checked", for an answer and for a whole document.

Every value must be covered: one in the answer by a defining property, a letter of the page by a claim,
and a number on the page by a claim or by the label `Unproved`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.errors import InputError, VerificationError
from exactproj.exact.matrix import Mat
from exactproj.proof import answers, scope, shapes
from exactproj.proof.cases import require_case_of
from exactproj.proof.checker import holds
from exactproj.proof.claims import Claim, Equal, Rounds, Shown, Theorem
from exactproj.proof.definitions import properties
from exactproj.proof.document import Conditions, Document, Heading, Posed, Refused, Unproved, walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.statements import Asked
from exactproj.proof.terms import Formula, Integral, Letter, Name, Value, Variable

MALFORMED = (ValueError, LookupError, ZeroDivisionError)


class Referee:
    """Confirms the defining properties of facts as they grow."""

    def __init__(self, facts: Facts) -> None:
        self.value = Evaluator(facts)
        self._confirmed: tuple[Finding, ...] | None = None  # until the problem itself has been
        self._covered: set[str] = set()

    @property
    def facts(self) -> Facts:
        return self.value.facts

    def confirm(self, *findings: Finding) -> None:
        """Adds the findings, if the facts then have every property and no value is left uncovered."""
        before = self.facts, self._confirmed, set(self._covered)
        try:
            self.value.facts = self.facts.including(*findings)
            if uncovered := self.check_properties():
                raise VerificationError(f"no defining property covers the value {min(uncovered)}")
        except BaseException:
            self.value.facts, self._confirmed, self._covered = before
            raise

    def check_properties(self) -> set[str]:
        """Returns the keys of the values that are neither given nor named by a property."""
        whole = self.facts
        facts = replace(whole, letters={}) if whole.letters else whole  # no property may rest on a page's letters
        shapes.require_well_formed(facts)
        self.value.facts, self.value.named = facts, self._covered
        try:
            with facts.precision(), _refusing("a defining property lacks a value"):
                for name, claim in properties(facts, after=self._confirmed):
                    self.require(claim, f"a defining property fails: {name}")
            self._confirmed = facts.findings
        finally:
            self.value.facts, self.value.named = whole, set()
        return whole.values.keys() - self._covered - shapes.given(facts)

    def require(self, claim: Claim, complaint: str) -> None:
        with _refusing(complaint, (*MALFORMED, VerificationError)):
            true = holds(claim, self.value)
        if not true:
            raise VerificationError(complaint)


@dataclass(frozen=True)
class Checked:
    """A document all of whose claims hold. Making one checks it, and renderers take nothing else."""

    document: Document
    cases: tuple[Checked, ...] = ()  # the same problem at exceptional values of its parameter
    claims: int = field(init=False)
    unproved: tuple[str, ...] = field(init=False)  # what the page shows without proof
    # Each integrand, and how it was confirmed.
    integrals: Mapping[sp.Expr, symbolic.closed_forms.Assurance] = field(init=False)

    def __post_init__(self) -> None:
        facts = replace(self.document.facts, letters=dict(self.document.facts.letters))
        blocks = tuple(self.document.blocks)
        referee = Referee(facts)
        letters = referee.check_properties()
        if unchecked := letters & answers.keys(facts):
            raise VerificationError(f"no defining property covers the value {min(unchecked)}")
        count, named = _check_claims(referee, blocks)
        if idle := letters - named:
            raise VerificationError(f"no claim says what the value {min(idle)} is")
        _require_no_loose_numbers(facts, blocks)
        _require_conditions(self.document)
        for case in self.cases:
            require_case_of(facts, case.document.facts)
        unproved = tuple(dict.fromkeys(node.what for node in walk(blocks, stop=Theorem) if isinstance(node, Unproved)))
        document = replace(self.document, facts=facts, blocks=blocks)
        vars(self).update(document=document, claims=count, unproved=unproved, integrals=referee.value.integrals)


def confirmed_residuals(facts: Facts, A: Mat, b: Mat, W: Mat | None) -> Mat:
    """b − Ax̂ for a fit that started from its sums. They must give the sum of squares that those sums gave."""
    referee = Referee(facts := replace(facts, problem=replace(facts.problem, A=A, b=b, W=W)))
    e = referee.value(Name("b") - Name("A") * Name("x_hat"))
    squares = facts.norm_squared(Value(e)), Name("sse")
    complaint = "the residuals do not give the sum of squares: has the file changed?"
    referee.require(facts.same(*squares), complaint)
    return e


def _check_claims(referee: Referee, blocks: Any) -> tuple[int, set[str]]:
    """How many there are, and the letters that they name. Only writing out a value says nothing of it."""
    section, count, named = "the opening", 0, set[str]()
    with referee.facts.precision():
        for node in walk(blocks, stop=Theorem):
            if isinstance(node, Heading):
                section = repr("".join(p for p in node.text.parts if isinstance(p, str)).strip())
            elif isinstance(node, Claim):
                count, referee.value.named = count + 1, set()
                referee.require(node, f"claim {count} ({type(node).__name__}), in {section}, is false")
                named |= set() if _only_writes_out(node) else referee.value.named
    return count, named


def _only_writes_out(claim: Claim) -> bool:
    if isinstance(claim, Equal | Rounds):
        return isinstance(claim.terms[0], Name | Variable) and all(isinstance(term, Value) for term in claim.terms[1:])
    return isinstance(claim, Shown)


def _require_no_loose_numbers(facts: Facts, blocks: Any) -> None:
    formulas = [expr for group in facts.problem.formulas.values() for expr in group]
    for node in walk(blocks, stop=Claim | Unproved | Asked):
        is_foreign = isinstance(node, Formula) and not _is_letter(node.expr) and node.expr not in formulas
        if is_foreign or isinstance(node, Value | Integral):
            raise VerificationError("the page shows a number or a formula that no claim covers")
        if isinstance(node, Posed) and not any(_is_unknown(facts, part) for part in walk(node)):
            raise VerificationError("an equation without an unknown is posed, and not checked")
        if isinstance(node, Posed) and any(Name(key) in walk(node) for key in answers.keys(facts)):
            raise VerificationError("an equation about the answer is posed, and not checked")


def _is_letter(expr: sp.Expr) -> bool:
    return bool(expr.is_Symbol or expr.is_NumberSymbol or expr is sp.I)


def _is_unknown(facts: Facts, node: object) -> bool:
    if isinstance(node, Formula):
        return bool(node.expr.is_Symbol)
    return isinstance(node, Letter) or isinstance(node, Name) and node.key not in facts.values


def _require_conditions(document: Document) -> None:
    facts, blocks, working = document.facts, document.blocks, document.working
    if missing := scope.missing_for_answer(facts) or scope.missing_for_steps(facts, blocks, working):
        raise VerificationError(f"the claims need the condition {missing[0]}, which is not stated")
    for refused in (block for block in blocks if isinstance(block, Refused)):
        if all(condition.subs(refused.symbol, refused.value) == sp.true for condition in facts.conditions):
            raise VerificationError("the page gives no answer at a value for which it has one")
    if blocks and (facts.conditions or working) and Conditions() not in blocks:
        raise VerificationError("the page does not print its conditions")


@contextmanager
def _refusing(complaint: str, caught: tuple[type[Exception], ...] = MALFORMED) -> Iterator[None]:
    """Turns what goes wrong with a malformed claim into a refusal. What cannot be decided stays an InputError."""
    try:
        yield
    except InputError:
        raise
    except caught as error:
        raise VerificationError(f"{complaint} ({error})") from None
