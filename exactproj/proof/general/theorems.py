"""A proof of a general statement, checked step by step. Nothing here searches."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

from flint import fmpq

from exactproj.proof import terms as t
from exactproj.proof.claims import Chain, Deduction, Theorem, Use
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import UNIT, Algebra, Polynomial, collected, frozen, minus, scaled
from exactproj.proof.general.rules import RULES, axioms
from exactproj.proof.record import rewritten
from exactproj.proof.statements import SCALAR, Asked, Statement, equation, meaning, shape


@lru_cache(maxsize=32)  # every page of a sheet has the same few
def is_proved(theorem: Theorem) -> bool:
    known = Knowledge(theorem.asked)
    known.follow(theorem.steps)
    claims = theorem.claims
    return set(claims) <= set(theorem.asked.claims) and all(
        known.has(part) for claim in claims for part in meaning(claim)
    )


def divisors(node: Any) -> Iterator[t.Term]:
    """Whatever is inverted or divided by."""
    for part in walk(node):
        if isinstance(part, t.Inverse | t.Quotient):
            yield part.term if isinstance(part, t.Inverse) else part.bottom


def filled(formula: t.Term, side: t.Term) -> t.Term:
    result: t.Term = rewritten(formula, lambda node: side if isinstance(node, t.Hole) else node)
    return result


class Knowledge:
    """The plain statements that hold so far. Two that expand alike are one, as are an equation and its transpose."""

    def __init__(self, asked: Asked) -> None:
        self.algebra = Algebra(asked.is_real)
        self._keys: set[object] = set()
        self._variables: dict[str, t.Variable] = {}
        self._meet(asked)
        for part in (Statement("invertible", M) for M in divisors(asked)):
            self._learn(part)
        for given in asked.givens:
            for part in meaning(given):
                self._learn(part)

    def follow(self, steps: Sequence[Chain | Deduction]) -> None:
        for step in steps:
            self._learn(self._chain(step) if isinstance(step, Chain) else self._deduction(step))

    def has(self, statement: Statement) -> bool:
        left, _ = statement.sides
        if statement.relation == "square" and len(set(shape(left))) == 1:
            return True
        if (
            statement.relation == "invertible"
            and len(set(shape(left))) == 1
            and self.algebra.expand(left).keys() == {UNIT}
        ):
            return True
        return self.key(statement) in self._keys or statement.relation == "=" and not self.gap(statement)

    def gap(self, statement: Statement) -> Polynomial:
        """The left side less the right. This checks their sizes."""
        left, right = statement.sides
        if left != t.ZERO or right != t.ZERO:
            shape(t.Sum((left, right)))
        return minus(self.algebra.expand(left), self.algebra.expand(right))

    def key(self, statement: Statement) -> object:
        relation, sides = statement.relation, [side for side in statement.sides if side != t.ZERO]
        if relation not in ("=", ">=", ">"):
            return relation, *(
                side == t.ZERO or (shape(side), frozen(self.algebra.expand(side))) for side in statement.sides
            )
        gap = self.gap(statement)
        if relation != "=" and sides and shape(sides[0]) != SCALAR:
            raise ValueError("only scalars are ordered")
        lead = gap[min(gap)] if gap else fmpq(1)
        return (
            relation,
            shape(sides[0]) if gap else SCALAR,
            frozen(gap and scaled(gap, 1 / (lead if relation == "=" else abs(lead)))),
        )

    def _learn(self, statement: Statement) -> None:
        left, right = statement.sides
        self._keys.add(self.key(statement))
        if statement.relation == ">":
            self._keys.add(self.key(Statement(">=", left, right)))
        elif statement.relation == "=":
            self._keys.add(self.key(_transposed(statement)))
        elif statement.relation in ("invertible", "square"):
            self._keys.add(self.key(Statement(statement.relation, left.H)))

    def _meet(self, node: Any) -> None:
        for part in walk(node):
            if isinstance(part, t.Variable) and self._variables.setdefault(part.key, part) != part:
                raise ValueError(f"{part.key} has two sizes")

    def _admit(self, node: Any) -> None:
        """A hole has no size, so one inside an inverse is refused here too."""
        parts = list(
            {id(part): part for part in walk(node) if isinstance(part, t.Variable | t.Inverse | t.Quotient)}.values()
        )
        self._meet(parts)
        inverted = {id(M): M for M in divisors(parts)}
        if not all(self.has(Statement("invertible", M)) for M in inverted.values()):
            raise ValueError("an inverse is used that is not known to exist")

    def _has_or_defines(self, statement: Statement) -> bool:
        """Its inverses must have been admitted."""
        defining = (axiom for node in walk(statement) if isinstance(node, t.Term) for axiom in axioms(node))
        keys = (self.key(form) for axiom in defining for form in (axiom, _transposed(axiom)))
        return self.has(statement) or self.key(statement) in keys

    def _chain(self, chain: Chain) -> Statement:
        self._admit(chain)
        before = chain.first
        for link in chain.links:
            size = [side for side in (before, link.term) if side != t.ZERO]
            changes = collected(pair for use in link.uses for pair in self._change(use, size).items())
            if self.gap(equation(before, link.term)) != changes:
                raise ValueError("a step of a chain does not follow from its reason")
            before = link.term
        if len({shape(term) for term in (chain.first, *(link.term for link in chain.links)) if term != t.ZERO}) > 1:
            raise ValueError("a chain changes its size")
        return equation(chain.first, before)

    def _change(self, use: Use, beside: list[t.Term]) -> Polynomial:
        """How the formula changes from one side of the equation to the other."""
        if use.equation.relation != "=" or not (use.equation in self._keys or self._has_or_defines(use.equation)):
            raise ValueError("a chain uses an equation that is not known")
        self._keys.add(use.equation)  # as it is written, which is quicker to find again
        left, right = use.equation.sides
        sized = right if left == t.ZERO else left
        zero = t.Sum((sized, t.Negative(sized)))  # which has a size, as the written 0 has not
        both = [filled(use.formula, zero if side == t.ZERO else side) for side in (left, right)]
        shape(t.Sum((*both, *beside)))
        return minus(*map(self.algebra.expand, both))

    def _deduction(self, step: Deduction) -> Statement:
        premises, conclusion, new, supposition = RULES[step.rule](*step.terms)
        self._admit(step.terms if new is None else step.terms[:-1])
        if new is not None and (not isinstance(new, t.Variable) or new.key in self._variables):
            raise ValueError("a letter that is brought in is not new")
        inner = self
        if supposition:  # what follows from it is forgotten afterwards
            inner = copy(self)
            inner._keys, inner._variables = set(self._keys), dict(self._variables)
            inner._learn(supposition)
            inner._meet(new)
            inner.follow(step.steps)
        elif step.steps:
            raise ValueError("a rule that supposes nothing has no steps of its own")
        else:
            self._meet(new)
        if not all(map(inner._has_or_defines, premises)):
            raise ValueError(f"a premise of the rule “{step.rule}” is not known")
        return conclusion


def _transposed(statement: Statement) -> Statement:
    return equation(*(side if side == t.ZERO else side.H for side in statement.sides))
