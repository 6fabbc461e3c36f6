"""The pen that every topic writes with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError, VerificationError, quoted
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import BallMat
from exactproj.exact.factoring import size
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.root_matrix import RootMat
from exactproj.exact.signs import is_numeric
from exactproj.proof import terms as t
from exactproj.proof.answers import function_of
from exactproj.proof.claims import Claim, Equal, Rounds, Shown, equal
from exactproj.proof.definitions.functions import integral
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.document import Block, Display, Heading, Math, Text, Unprinted, walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Form
from exactproj.topics.options import DETAILS

type Detail = Literal["answer", "steps", "full"]

COLUMNS = {
    "A": "a",
    "B": "c",
    "Q": "q",
    "U": "u",
    "V": "v",
    "orthogonal_basis": "u",
    "complement": "v",
}  # their letters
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


class Telling(NamedTuple):
    """How a solution is to be told."""

    detail: Detail = "steps"
    goals: tuple[str, ...] = ()  # the names of the values that end in a box
    is_whole: bool = True  # whether the page goes on past its goals, to all else that follows
    proofs: bool = True  # whether the general theory is told too
    # What only a fit has.
    at: Any = None  # the points at which it predicts
    interval: Any = None  # the kind of interval at those points
    level: Any = "0.95"
    new_weight: Any = None  # of a new reading, for a prediction interval
    anova: bool | None = None  # by default, a formula has one


class Page:
    def __init__(self, facts: Facts, telling: Telling, *, decimals: bool = False) -> None:
        self.plain: Form = "positional" if decimals else "plain"  # as the data was typed
        self.problem, self.has = facts.problem, facts.has
        self.value = Evaluator(facts)
        self.telling = telling
        self.detail, self.goals, self.at = telling.detail, telling.goals, telling.at
        self.is_whole, self.proofs = telling.is_whole, telling.proofs
        self.blocks: list[Block] = []
        self.end_of_problem = 0  # the number of blocks that state it
        self.reached: set[str] = set()  # the goals that have their box
        self.known: set[Math] = set()  # what has been worked out, so that nothing is worked twice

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

    @property
    def target(self) -> t.Term:
        """What Ax̂ comes closest to: b, or b as it is seen from the given point of a line or plane."""
        return t.Name("shifted" if self.problem.origin else "b")

    def wants(self, *names: str) -> bool:
        """Whether the page works out any of these values."""
        return self.is_whole or any(name in self.goals for name in names)

    def heading(self, template: str, *parts: str | Math) -> None:
        self.blocks.append(Heading(text(template, *parts)))

    def say(self, template: str, *parts: str | Math) -> None:
        self.blocks.append(text(template, *parts))

    def show(self, *items: Math) -> None:
        self.blocks.append(Display(items))

    def box(self, *items: Math) -> None:
        self.blocks.append(Display(items, boxed=True))

    def because(self, *claims: Claim) -> None:
        self.blocks.append(Unprinted(claims))

    def let(self, key: str, value: t.Term | Mat) -> t.Name:
        M = value if isinstance(value, Mat) else self.value(value)
        if key not in self.facts.values:
            self.value.facts = replace(self.facts, letters={**self.facts.letters, key: M})
        elif not self[key].equals(M):
            raise VerificationError(f"a page gives {key} a second value")
        return t.Name(key)

    def columns_of(self, whole: t.Name) -> list[t.Name]:
        """Gives each column of a matrix a name of its own, such as u₂."""
        letter = "f" if whole.key == "A" and self.problem.holds_functions else COLUMNS[whole.key]
        columns = enumerate(self[whole.key].columns(), self.problem.first_index if whole.key == "A" else 1)
        names = [self.let(f"{letter}_{j}", column.lowest_terms()) for j, column in columns]
        if (claim := equal(whole, t.Blocks((tuple(names),)))) not in self.known:
            self.known.add(claim)
            self.because(claim)
        return names

    def inverse(self, term: t.Term) -> t.Inverse:
        return t.Inverse(term, self.value(term).inverse)

    def written(self, term: t.Term, form: Form = "factored") -> t.Value:
        # x̂ was not typed, so it stays in fractions even where the data was decimal.
        is_as_typed = form == "plain" and not (isinstance(term, t.Name) and term.key == "x_hat")
        return t.Value(self.value(term), self.plain if is_as_typed else form)

    @property
    def vectors(self) -> Form:
        """The form in which a vector is written, which is as a function where it stands for one."""
        return "function" if self.problem.holds_functions else "plain"

    def root(self, square: t.Term) -> t.Term:
        """The root of a number, written as 2 and not as √4."""
        root = t.Root(self.written(square))
        is_plain = isinstance(self.value(root), RationalMat)
        return self.written(root) if is_plain else root

    def over(self, top: t.Term, bottom: t.Term) -> t.Term:
        """The top divided by the value of the bottom, unless that is 1."""
        divisor = bottom if isinstance(bottom, t.Root) else self.written(bottom)
        return top if self.value(divisor).equals(build.scalar(1)) else top / divisor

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

    def worked(self, *terms: t.Term, form: Form = "factored") -> Equal | Rounds:
        """Formula, numbers put in, result."""
        operands = (node for node in walk(terms[-1]) if isinstance(node, t.Name | t.Inverse))
        followable = all(is_followable(self.value(operand)) for operand in operands)
        middle = [self.numbers_in(terms[-1])] if followable else []
        return self.stated(*terms, *middle, form)

    def dot_worked(self, left: t.Term, right: t.Term) -> Equal | Rounds:
        """An inner product, with its products entry by entry, or its integral, where a reader could follow them."""
        dot, (u, v) = self.facts.dot(left, right), map(self.value, (left, right))
        if self.problem.holds_functions:
            f, g = (sp.expand(function_of(M, self.problem.basis), power_exp=False) for M in (u, v))
            return self.stated(dot, integral(self.problem, f, g, self.value(dot)))
        W = self.problem.W
        if (
            not (is_followable(u) and is_followable(v) and u.n == v.n == 1 < u.m)
            or W
            and not isinstance(W, DiagonalMat)
        ):
            return self.worked(dot)
        columns = [u.H.T, *([W.diagonal()] if W else []), v]
        products = (t.Product(tuple(t.Value(M.take([i]), self.plain) for M in columns)) for i in range(u.m))
        return self.stated(dot, t.Sum(tuple(products)))

    def squares_worked(self, vector: t.Value) -> Equal | Rounds:
        """The squared length of a written vector, entry by entry."""
        return self.stated(self.facts.norm_squared(vector), *self.dot_worked(vector, vector).terms[1:-1])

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
            case t.Name("A" | "b" | "W" | "shifted" | "origin") | t.Adjoint(t.Name("A" | "b")):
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


def require_detail(detail: object) -> None:
    if detail not in DETAILS:
        raise InputError(f"detail: expected answer, steps or full, not {quoted(detail)}")
