"""Completion, after Knuth, Bendix and Buchberger. Where two rules overlap on one monomial, its two normal forms are
equal, and that is a new rule. It need not end, so it goes lightest first, for as long as it is allowed."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from itertools import count

from flint import fmpq

from exactproj.proof.claims import Deduction
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import UNIT, Algebra, Polynomial, minus, scaled
from exactproj.proof.general.rules import RULES
from exactproj.proof.statements import SCALAR, Shape
from exactproj.proof.terms import Inverse, Term, Unit
from exactproj.proving.chains import Path, written
from exactproj.proving.rewriting import Fact, Place, Rewriter, Rule, Step

Overlap = tuple[Place, Place | None, Shape]  # without a second place, the first rule is only rewritten again


class Contradiction(Exception):
    """The equations imply that 1 = 0."""


def deduced(rule: str, terms: tuple[Term, ...], needs: list[Fact]) -> Fact:
    return Fact(RULES[rule](*terms).conclusion, Deduction(rule, terms), needs)


class Completion(Rewriter):
    def __init__(self, algebra: Algebra, tick: Callable[[], None]) -> None:
        """`tick` is called often, and raises when the time is up."""
        super().__init__(algebra)
        self.tick, self._serial = tick, count()
        self._waiting: list[tuple[int, int, Overlap]] = []

    def branch(self) -> Completion:
        """A copy to which more can be added."""
        other = copy(self)
        other.rules, other._waiting = list(self.rules), list(self._waiting)
        other.forget()
        return other

    def add(self, fact: Fact) -> None:
        for rule in self.rules_of(fact):
            if rule.lead == UNIT:
                raise Contradiction
            if not rule.lead[1] and rule.shape != SCALAR:  # sI = 0
                self.add(deduced("scalar", (written(self.algebra, rule.gap, SCALAR), Unit(rule.shape[0])), [fact]))
                return
            self._enter(rule)
        self.forget()

    def run(self, effort: int, is_done: Callable[[], object] = lambda: False) -> bool:
        """Tries so many overlaps. Returns whether any rule was added."""
        has_grown = False
        for _ in range(effort):
            if not self._waiting:
                break
            self.tick()
            if fact := self._consequence(*heapq.heappop(self._waiting)[2]):
                self.add(fact)
                has_grown = True
                if is_done():
                    break
        return has_grown

    def _enter(self, rule: Rule) -> None:
        if self.rewrite(rule.lead):  # it stays, since a short chain may want it, but it will mostly be passed over
            self._wait(0, (Place(rule), None, rule.shape))
        else:
            for old in self.rules:
                if self.rewrite(old.lead, [rule]):
                    self._wait(0, (Place(old), None, old.shape))
        kept = [old for old in self.rules if not self.rewrite(old.lead, [rule]) or old.lead == rule.lead]
        passed = [old for old in self.rules if old not in kept] + ([rule] if self.rewrite(rule.lead) else [])
        self.rules, self.retired = kept, self.retired + [old for old in passed if not (old.fact.step or old.lead[0])]
        if not self.rewrite(rule.lead):
            self.rules.append(rule)
            for old in self.rules:
                for first, second, size in (
                    *self._overlaps(rule, old),
                    *(self._overlaps(old, rule) if old is not rule else ()),
                ):
                    weight = self.weight(
                        "".join(first.scalars + first.rule.lead[0]) + first.left + first.rule.lead[1] + first.right
                    )
                    self._wait(weight, (first, second, size))
            self._turn_sides(rule)

    def _wait(self, weight: int, overlap: Overlap) -> None:
        heapq.heappush(self._waiting, (weight, next(self._serial), overlap))

    def _overlaps(self, first: Rule, second: Rule) -> Iterator[tuple[Place, Place, Shape]]:
        (own, u), (other, v) = first.lead, second.lead
        lacks, spare = (
            tuple((Counter(a) - Counter(b)).elements()) if a else () for a, b in ((other, own), (own, other))
        )
        if not v and set(own) & set(other) and first is not second:
            yield Place(first, lacks), Place(second, spare, outer=u), first.shape
        for k in range(1, min(len(u), len(v))):
            if u[-k:] == v[:k]:
                yield Place(first, lacks, "", v[k:]), Place(second, spare, u[:-k]), (first.shape[0], second.shape[1])
        if v and lacks and (start := u.find(v)) >= 0:
            yield Place(first, lacks), Place(second, spare, u[:start], u[start + len(v) :]), first.shape

    def _consequence(self, first: Place, second: Place | None, size: Shape) -> Fact | None:
        """The monomial where they meet is rewritten by each, and then both results as far as they go."""
        gaps = [self.placed(place) for place in filter(None, (first, second))]
        scalars, word = first.rule.lead
        meeting = self.algebra.monomial(scalars + first.scalars, first.left + word + first.right)
        if not all(meeting in gap for gap in gaps):
            return None
        start: Polynomial = {meeting: fmpq(1)}
        turns = [
            Step([(1 / gap[meeting], place)], minus(start, scaled(gap, 1 / gap[meeting])))
            for place, gap in zip((first, second), gaps)
            if place
        ]
        ends = [turn.result for turn in turns] if second else [turns[0].result, start]
        if not self.normal(minus(*ends)):
            return None
        ways = [
            [Step([], start), *([turn] if turn else []), *self.steps(end)] for turn, end in zip([*turns, None], ends)
        ]
        ways.sort(key=lambda way: max(map(self.order, way[-1].result), default=()), reverse=True)
        path = Path(self.algebra, size)
        path.forward([Step([], ways[0][-1].result)])
        path.backward(ways[0])
        path.forward(ways[1][1:])
        fact = path.fact()
        fact.is_lemma = True
        return fact

    def _turn_sides(self, rule: Rule) -> None:
        """From XY = I for a square X, YX = I follows, which no overlap would give."""
        scalars, word = rule.lead
        if len(rule.gap) != 2 or UNIT not in rule.gap or rule.shape == SCALAR:
            return
        for k in range(1, len(word)):
            lone = (
                term
                for part in (word[:k], word[k:])
                if len(part) == 1
                for term in walk(self.algebra.letters[part].term)
            )
            if not rule.fact.step and any(isinstance(term, Inverse) for term in lone):
                continue  # an inverse has both equations by its definition
            turned = {(scalars, word[k:] + word[:k]): rule.gap[rule.lead], UNIT: rule.gap[UNIT]}
            self.forget()
            if self.algebra.letters[word[k]].rows == rule.shape[0] and self.normal(turned):
                X = written(self.algebra, {(scalars, word[:k]): -rule.gap[rule.lead] / rule.gap[UNIT]}, rule.shape)
                self.add(
                    deduced("sides", (X, written(self.algebra, {((), word[k:]): fmpq(1)}, rule.shape)), [rule.fact])
                )
