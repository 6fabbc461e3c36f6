"""The pen that every topic writes with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.algebra.rank import inverse
from exactproj.errors import VerificationError
from exactproj.exact import build
from exactproj.exact.enclosed import BallMat
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.root_matrix import RootMat
from exactproj.exact.signs import is_numeric
from exactproj.exact.tidy import size
from exactproj.proof import terms as t
from exactproj.proof.claims import Claim, Equal, Rounds, Shown, equal
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.document import Block, Display, Heading, Math, Text, Unprinted, walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Form

Detail: TypeAlias = Literal["answer", "steps", "full"]

FOLLOWABLE = 8  # rows or columns; nobody follows a larger product entry by entry


def text(template: str, *parts: str | Math) -> Text:
    """`{}` takes the next part and `{A}` is the name A. Users' words only ever come as parts."""
    waiting, pieces = iter(parts), re.split(r"\{(\w*)\}", template)
    filled = [(t.Name(p) if p else next(waiting)) if k % 2 else p for k, p in enumerate(pieces)]
    return Text(tuple(part for part in filled if part != ""))


def joined(parts: Sequence[str | Math]) -> tuple[str, list[str | Math]]:
    """A template for "a, b and c", and its parts."""
    template = ", ".join(["{}"] * (len(parts) - 1)) + " and {}" if len(parts) > 1 else "{}"
    return template, list(parts)


class Page:
    def __init__(self, facts: Facts, detail: Detail, *, proofs: bool = True, decimals: bool = False) -> None:
        self.plain: Form = "positional" if decimals else "plain"  # as the data was typed
        self.problem, self.has = facts.problem, facts.has
        self.value = Evaluator(facts)
        self.detail = detail
        self.proofs = proofs  # whether the general theory is told too
        self.blocks: list[Block] = []

    @property
    def facts(self) -> Facts:
        """The facts, with the letters that the page has introduced so far."""
        return self.value.facts

    @property
    def pivots(self) -> list[int]:
        """The indices of independent columns of A that span the rest."""
        return self.facts.found(Dimension).pivots

    def __getitem__(self, key: str) -> Mat:
        return self.facts[key]

    def heading(self, template: str, *parts: str | Math) -> None:
        self.blocks.append(Heading(text(template, *parts)))

    def say(self, template: str, *parts: str | Math) -> None:
        self.blocks.append(text(template, *parts))

    def show(self, *items: Math) -> None:
        self.blocks.append(Display(items))

    def box(self, name: t.Term, form: Form = "factored") -> None:
        """The answer: exact first, and decimals second where they add something."""
        self.blocks.append(Display((self.stated(name, form, decimals=True),), boxed=True))

    def because(self, *claims: Claim) -> None:
        self.blocks.append(Unprinted(claims))

    def let(self, key: str, value: t.Term | Mat) -> t.Name:
        M = value if isinstance(value, Mat) else self.value(value)
        if key not in self.facts.values:
            self.value.facts = replace(self.facts, letters={**self.facts.letters, key: M})
        elif not self[key].equals(M):
            raise VerificationError(f"a page gives {key} a second value")
        return t.Name(key)

    def inverse(self, term: t.Term) -> t.Inverse:
        return t.Inverse(term, inverse(self.value(term)))

    def written(self, term: t.Term, form: Form = "factored") -> t.Value:
        exact = form == "plain" and not (isinstance(term, t.Name) and term.key == "x_hat")
        return t.Value(self.value(term), self.plain if exact else form)

    def stated(self, *terms: t.Term | Form, decimals: bool = False) -> Equal | Rounds:
        """The terms, then their value, in the form named last if one is."""
        chain = [term for term in terms if isinstance(term, t.Term)]
        value = self.written(chain[0], terms[-1] if isinstance(terms[-1], str) else "factored")
        if isinstance(value.matrix, BallMat):
            return Rounds((*chain, value))
        rounded = [t.Value(value.matrix, "decimal")] if decimals and wants_decimals(value.matrix) else []
        return equal(*chain, value, *rounded)

    def cell(self, term: t.Term, form: Form = "decimal") -> Text:
        """The value alone, for a table."""
        return text("{}", Shown(term, t.Value(self.value(term), form)))

    def worked(self, *terms: t.Term, form: Form = "factored", decimals: bool = False) -> Equal | Rounds:
        """Formula, numbers put in, result."""
        operands = (node for node in walk(terms[-1]) if isinstance(node, t.Name | t.Inverse))
        followable = all(is_followable(self.value(operand)) for operand in operands)
        middle = [self.numbers_in(terms[-1])] if followable else []
        return self.stated(*terms, *middle, form, decimals=decimals)

    def numbers_in(self, term: t.Term) -> t.Term:
        match term:
            case t.Product(factors):
                return _fractions_first(list(map(self.numbers_in, factors)))
            case t.Sum(terms):
                return t.Sum(tuple(map(self.numbers_in, terms)))
            case t.Negative(inner):
                return t.Negative(self.numbers_in(inner))
            case t.Quotient(top, bottom):
                return self.numbers_in(top) / self.numbers_in(bottom)
            case t.Name("A" | "b" | "W") | t.Adjoint(t.Name("A" | "b")):
                return self.written(term, "plain")
        return self.written(term)


def _fractions_first(factors: list[t.Term]) -> t.Term:
    """A·(1/6)[…]·B as (1/6)·A·[…]·B."""
    share = fmpq(1)
    for k, factor in enumerate(factors):
        if isinstance(factor, t.Value) and factor.form == "factored" and isinstance(factor.matrix, RationalMat):
            M = factor.matrix.lowest_terms()
            if sum(x.q > 1 for x in M.entries()) > 1 and isinstance(M, RationalMat):
                share, factors[k] = share / M.den, t.Value(RationalMat(M.num))
    return t.Product((*([t.Value(build.scalar(share))] if share != 1 else []), *factors))


def is_followable(M: Mat) -> bool:
    return max(M.shape) <= FOLLOWABLE and all(size(x) <= 24 for x in M.entries())


def wants_decimals(M: Mat) -> bool:
    if isinstance(M, RootMat):
        return True
    if not is_numeric(M) or (M.n > 1 and isinstance(M, RationalMat)) or not M.m * M.n:
        return False
    entries = M.entries()
    if isinstance(entries[0], Number):
        return any(g is not sp.I for x in entries for g in x.support)
    return any(getattr(x, "q", 0) != 1 for x in entries)
