"""A general statement on the numbers of a page. As everywhere, an inverse or a rank comes with its witness."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from exactproj.errors import VerificationError
from exactproj.exact.rational import RationalMat
from exactproj.proof import claims as c
from exactproj.proof import terms as t
from exactproj.proof.document import walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.general.theorems import divisors
from exactproj.proof.record import rewritten
from exactproj.proof.statements import ONE, Asked, Statement, meaning, shape

Decide = Callable[[c.Claim, Evaluator], bool]


def is_refuted(refutation: c.Refutation, value: Evaluator, holds: Decide) -> bool:
    for side in walk(refutation.asked, stop=t.Term):
        if isinstance(side, t.Term) and side != t.ZERO:
            shape(side)
    instance = Instance(refutation, value, holds)
    for M in divisors(refutation.asked):
        instance.concrete(t.Inverse(M))
    meets_the_givens = all(instance.meets(part) for given in refutation.asked.givens for part in meaning(given))
    is_asked = refutation.claim in refutation.asked.claims
    return is_asked and meets_the_givens and not all(map(instance.meets, meaning(refutation.claim)))


class Instance:
    def __init__(self, refutation: c.Refutation, value: Evaluator, holds: Decide) -> None:
        self.value, self._holds = value, holds
        self._matrices, self._ranks = refutation.matrices, refutation.ranks
        self.sizes = _sizes(refutation.asked, value)

    def concrete(self, term: t.Term) -> t.Term:
        """The term with sizes and witnesses, so that it has a value."""
        result: t.Term = rewritten(term, self._concrete)
        return result

    def meets(self, statement: Statement) -> bool:
        """Whether a plain statement is true of these numbers."""
        relation, (left, right) = statement.relation, map(self.concrete, statement.sides)
        match relation:
            case "=":
                return self._holds(c.equal(left, right), self.value)
            case ">=" | ">":
                a, b = (0 if side == t.ZERO else self.value.scalar(side) for side in (left, right))
                return bool(a > b or a == b and relation == ">=")
            case "definite":
                bases = [t.Value(X) for X in self._matrices if X.shape == self.value(left).shape]
                return bool(self._first(bases, lambda X: c.Positive(t.Product((X.H, left, X)))))
        m, n = self.value(left).shape
        ranks = [len(self.rank(term).witness.rows) for term in self.compared(statement)]
        match relation:
            case "square":
                return m == n
            case "independent" | "invertible":
                return ranks[0] == n and (m == n or relation == "independent")
            case "within" | "kernel":
                return ranks[0] == ranks[1]
            case "filled":  # col(B) meets null(A) in rank B − rank AB dimensions
                return ranks[1] - ranks[2] == n - ranks[0]
        raise ValueError(f"{relation} is not a plain relation")

    def compared(self, statement: Statement) -> list[t.Term]:
        """The matrices whose ranks decide a plain statement."""
        A, B = map(self.concrete, statement.sides)
        return {
            "within": [B, t.Blocks(((B, A),), augmented=True)],
            "kernel": [A.H, t.Blocks(((A.H, B.H),), augmented=True)],
            "filled": [A, B, t.Product((A, B))],
            "square": [],
        }.get(statement.relation, [A])

    def rank(self, term: t.Term) -> c.Rank:
        return self._first([c.Rank(term, witness) for witness in self._ranks], lambda claim: claim)

    def _concrete(self, node: t.Term) -> t.Term:
        match node:
            case t.Unit(size):
                return t.Identity(self.sizes[size])
            case t.Inverse(inner) | t.Pseudoinverse(inner):
                return self._first([type(node)(inner, M) for M in self._matrices], lambda term: c.equal(term, term))
            case t.Sum(terms):
                return t.Sum(tuple(term for term in terms if term != t.ZERO))
        return node

    def _first(self, candidates: Sequence[Any], claim_of: Callable[[Any], c.Claim]) -> Any:
        for candidate in candidates:
            with suppress(VerificationError, ValueError):
                if self._holds(claim_of(candidate), self.value):
                    return candidate
        raise VerificationError("a counterexample lacks a witness")


def _sizes(asked: Asked, value: Evaluator) -> dict[str, int]:
    """What each letter for a size stands for. One that only an identity has is 1."""
    sizes = {ONE: 1}
    for variable in (node for node in walk(asked) if isinstance(node, t.Variable)):
        M = value(variable)
        fits = all(sizes.setdefault(label, size) == size > 0 for label, size in zip(shape(variable), M.shape))
        if not fits or not isinstance(M, RationalMat):
            raise VerificationError(f"{variable.key} is not a rational matrix of its size")
    return {node.size: 1 for node in walk(asked) if isinstance(node, t.Unit)} | sizes
