"""How each kind of plain statement is attacked: the way that a textbook would try first, and then harder."""

from collections.abc import Callable
from copy import copy
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from exactproj.proof import terms as t
from exactproj.proof.claims import Chain, Deduction, Link, Use
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import Polynomial, collected, minus, scaled
from exactproj.proof.general.rules import RULES, axioms
from exactproj.proof.record import rewritten
from exactproj.proof.statements import (
    ONE,
    SCALAR,
    Asked,
    Statement,
    equation,
    identity,
    shape,
    times,
    transposed,
)
from exactproj.proof.terms import ZERO, Term
from exactproj.proving import squares
from exactproj.proving.assembling import assembled
from exactproj.proving.chains import joined, number, written
from exactproj.proving.completion import deduced
from exactproj.proving.groundwork import Groundwork, excess
from exactproj.proving.rewriting import Fact


class Effort(NamedTuple):
    overlaps: int  # that one round of completion tries
    rounds: int
    words: int  # of each shape, among which witnesses and squares are looked for
    is_inventive: bool  # whether it brings in inverses and pseudoinverses that the statement does not have


EFFORTS = (Effort(0, 0, 6, False), Effort(25, 2, 12, False), Effort(150, 3, 24, True), Effort(1500, 4, 40, True))


class Prover(Groundwork):
    def __init__(self, asked: Asked, effort: Effort, tick: Callable[[], None]) -> None:
        super().__init__(asked, tick)
        self.effort = effort
        for fact in list(self.facts) if effort.is_inventive else ():
            self._invent(fact)

    def establish(self, statement: Statement) -> Fact | None:
        left, right = statement.sides
        if statement.relation == "=":
            return self.equation(left, right)
        if known := self._known(statement):
            return known
        match statement.relation:
            case ">=" | ">":
                return self._persist(lambda: self._inequality(left, right, statement.relation))
            case "square":
                return Fact(statement) if len(set(shape(left))) == 1 else self._by("square", left)
            case "invertible":
                return (
                    self._by("invertible" if len(set(shape(left))) == 1 else "full rank", left)
                    if shape(left) != SCALAR
                    else self._by("positive", left)
                )
            case "independent":
                return self._supposing("independent", left)
            case "within":
                return self._within(left, right)
            case "kernel" | "filled":
                return self._supposing(statement.relation, left, right)
        return None

    # Equations

    def equation(self, left: Term, right: Term) -> Fact | None:
        gap = self._knowledge.gap(equation(left, right))
        return self._persist(lambda: self._directly(left, right), lambda: not self.rules.normal(gap))

    def _persist(
        self, attempt: Callable[[], Fact | None], is_done: Callable[[], object] = lambda: False
    ) -> Fact | None:
        """Tries again whenever more is known."""
        found = attempt()
        for round_ in range(self.effort.rounds):
            if found:
                break
            has_grown = self.rules.run(self.effort.overlaps * (round_ + 1), is_done)
            found = attempt() if has_grown else None
            if not found and self._find_null_terms():
                found = attempt()
        return found

    def _directly(self, left: Term, right: Term) -> Fact | None:
        if found := joined(self.rules, left, right):
            return found
        gap = left if right == ZERO else right if left == ZERO else left - right
        for side, other in ((left, right), (right, left)):
            if other != ZERO and (found := self._by_definition(side, other)):
                return found
        return self._is_zero(gap, 2) or self._among_squares(gap)

    def _by_definition(self, side: Term, other: Term) -> Fact | None:
        """That `other` is the inverse or the pseudoinverse that `side` is, since it does what defines that."""
        if isinstance(side, t.Pseudoinverse):
            needs = [joined(self.rules, *part.sides) for part in RULES["penrose"](side.term, other).premises]
            return deduced("penrose", (side.term, other), list(filter(None, needs))) if all(needs) else None
        if isinstance(side, t.Inverse) and (
            unit := joined(self.rules, times(side.term, other), identity(shape(side)[0]))
        ):
            cancelling = Fact(
                axioms(side)[0],
                None,
                [fact for fact in self.facts if fact.statement == Statement("invertible", side.term)][:1],
            )
            middle = times(side, side.term, other)
            links = (
                Link(middle, (Use(unit.statement, t.Negative(times(side, t.Hole()))),)),
                Link(other, (Use(cancelling.statement, times(t.Hole(), other)),)),
            )
            return Fact(equation(side, other), Chain(side, links), [unit, cancelling])
        return None

    def _is_zero(self, M: Term, depth: int) -> Fact | None:
        """Since MᵀM = 0, or since a matrix with independent columns can be cancelled from it."""
        for X in (M, transposed(M)) if ONE not in shape(M) else (transposed(M) if shape(M)[1] != ONE else M,):
            if shape(X)[1] != ONE and (gram := joined(self.rules, times(X.H, X), ZERO)):
                return deduced("gram", (X,), [gram])
        for weight, needs in [(None, []), *((fact.statement.sides[0], [fact]) for fact in self._all("definite"))]:
            square = t.NormSquared(transposed(M) if shape(M)[0] == ONE != shape(M)[1] else M, weight)
            if (not weight or shape(weight)[0] == shape(square.term)[0]) and (zero := joined(self.rules, square, ZERO)):
                return deduced("vanishes", (square, number(1), ZERO), [zero, *needs])
        for fact in self._all("independent") if depth else ():
            A = fact.statement.sides[0]
            for X in (M, transposed(M)):
                if shape(A)[1] == shape(X)[0] and (
                    zero := joined(self.rules, times(A, X), ZERO) or self._is_zero(times(A, X), depth - 1)
                ):
                    return deduced("cancel", (A, X), [fact, zero])
        return None

    def _among_squares(self, M: Term) -> Fact | None:
        """Since its square is one of several that add up to zero."""
        if not self.effort.rounds or not (
            isinstance(M, t.Variable) or any(ONE in rule.shape for rule in self.rules.rules)
        ):
            return None
        offered, square = self._squares(self.effort.words), t.NormSquared(M)
        for factor in (number(1), *map(excess, self._all(">"))):
            rest = squares.combination(
                self.rules, self.rules.normal(scaled(self.algebra.expand(times(factor, square)), -1)), offered
            )
            if rest and (found := self._by("vanishes", square, factor, rest, directly=True)):
                return found
        return None

    def _find_null_terms(self) -> bool:
        """Looks among short words, and their sums and differences, for a term whose squared length is zero."""
        algebra, rules, has_grown = self.algebra, self.rules, False
        for size, words in self._words(self.effort.words).items():
            values: list[Polynomial] = [{((), word): fmpq(1)} for word in words]
            grams = {
                (i, j): rules.normal(algebra.times(algebra.transposed(u), v))
                for i, u in enumerate(values)
                for j, v in enumerate(values)
            }
            for i, j, sign in [
                *((i, i, 0) for i in range(len(words))),
                *((j, i, s) for i, j in combinations(range(len(words)), 2) for s in (-1, 1)),
            ]:
                rules.tick()
                parts = ((grams[i, i], 1), (grams[j, j], sign * sign), (grams[i, j], sign), (grams[j, i], sign))
                gram = collected((m, c * share) for p, share in parts for m, c in p.items())
                if gram and rules.normal(algebra.trace(gram, size[1])):
                    continue
                M = minus(values[i], scaled(values[j], -sign))
                if rules.normal(M) and (found := self._is_zero(written(algebra, M, size), 0)):
                    has_grown = bool(self.learn(found))
        return has_grown

    # Inequalities

    def _inequality(self, left: Term, right: Term, relation: str) -> Fact | None:
        target = self.rules.normal(self._knowledge.gap(equation(left, right)))
        if relation == ">=":
            total = squares.combination(self.rules, target, self._squares(self.effort.words))
            return self._by("squares", left, right, self._tidied(total), directly=True) if total else None
        for first in (
            times(number(fmpq(1, k)), s) for s in (number(1), *map(excess, self._all(">"))) for k in (1, 2, 16)
        ):
            rest = squares.combination(
                self.rules,
                minus(target, self.rules.normal(self.algebra.expand(first))),
                self._squares(self.effort.words),
            )
            total = (
                first if rest in (None, ZERO) else t.Sum((first, *(rest.terms if isinstance(rest, t.Sum) else [rest])))
            )
            if rest and (found := self._by("exceeds", left, right, total, directly=True)):
                return found
        return None

    def _tidied(self, total: Term) -> Term:
        """With ‖Ax − Ay‖² for ‖b − Ay − (b − Ax)‖²."""

        def change(node: Term) -> Term:
            if isinstance(node, t.NormSquared) and isinstance(node.term, t.Sum):
                plain = written(self.algebra, self.algebra.expand(node.term), shape(node.term))
                if plain != ZERO and len(list(walk(plain))) < len(list(walk(node.term))):
                    return t.NormSquared(plain, node.weight)
            return node

        result: Term = rewritten(total, change)
        return result

    # Subspaces

    def _supposing(self, rule: str, *terms: Term) -> Fact | None:
        """Takes any vector that the first matrix sends to zero."""
        x = self._new("xvuwz", (shape(terms[0])[1], ONE))
        premises, conclusion, _, supposition = RULES[rule](*terms, x)
        assert supposition
        inner, supposed = copy(self), Fact(supposition, is_supposed=True)
        inner.rules, inner.facts, inner._defined, inner._names = (
            self.rules.branch(),
            list(self.facts),
            set(self._defined),
            {*self._names, x.key},
        )
        inner.learn(supposed)
        if not (found := inner.establish(premises[0])):
            return None
        steps, outside = assembled(self.algebra, [found], supposed, x)
        return Fact(conclusion, Deduction(rule, (*terms, x), steps), outside)

    def _within(self, A: Term, B: Term) -> Fact | None:
        if found := self._persist(lambda: self._spanned(A, B)):
            return found
        if not self.effort.is_inventive:
            return None
        self._define(t.Pseudoinverse(B), [])
        return self._by("spanned", A, B, times(t.Pseudoinverse(B), A))

    def _spanned(self, A: Term, B: Term) -> Fact | None:
        """Looks for Z with A = BZ, as a combination of short words."""
        algebra, normal, size = self.algebra, self.rules.normal, (shape(B)[1], shape(A)[1])
        rest, weights, columns = normal(algebra.expand(A)), Polynomial(), algebra.expand(B)
        tails = [
            word[k:]
            for _, word in (*algebra.expand(A), *rest)
            for k in range(len(word))
            if algebra.letters[word[k]].rows == size[0]
        ]
        words = dict.fromkeys(
            [
                *([""] if size[0] == size[1] else []),
                *sorted(tails, key=len),
                *self._words(6 * self.effort.words).get(size, []),
            ]
        )
        pivots: list[tuple[Polynomial, Polynomial]] = []
        for monomial in ((scalars, word) for word in words for scalars in dict.fromkeys([(), *(s for s, _ in rest)])):
            self.rules.tick()
            own = {monomial: fmpq(1)}
            image = normal(algebra.times(columns, own))
            for p, q in pivots:
                if share := image.get(min(p), 0) / p[min(p)]:
                    image, own = minus(image, scaled(p, share)), minus(own, scaled(q, share))
            if image:
                pivots.append((image, own))
                share = rest.get(min(image), 0) / image[min(image)]
                rest, weights = minus(rest, scaled(image, share)), minus(weights, scaled(own, -share))
            if not rest:
                Z = written(algebra, weights, size) if weights else times(number(0), B.H, A)
                return self._by("spanned", A, B, t.Group(Z) if isinstance(Z, t.Product) else Z, directly=True)
        return None

    # What they share

    def _by(self, rule: str, *terms: Term, directly: bool = False) -> Fact | None:
        """Applies a rule, if its premises can be established."""
        needs = []
        for premise in RULES[rule](*terms).premises:
            is_joined = directly and premise.relation == "="
            sides = premise.sides[::-1] if rule in ("squares", "exceeds") else premise.sides  # the longer one first
            if not (found := joined(self.rules, *sides) if is_joined else self.establish(premise)):
                return None
            needs.append(found)
        return deduced(rule, terms, needs)

    def _invent(self, fact: Fact) -> None:
        """Brings in the inverse that a given implies: of AᵀA for independent columns, and of what is positive."""
        M, relation = fact.statement.sides[0], fact.statement.relation
        effort, self.effort = self.effort, EFFORTS[0]
        if relation in ("independent", "definite", ">"):
            is_square = len(set(shape(M))) == 1
            inverted = Statement(
                "invertible", excess(fact) if relation == ">" else M if is_square else times(transposed(M), M)
            )
            if not self._known(inverted) and (found := self.establish(inverted)):
                self.learn(found)
        self.effort = effort
