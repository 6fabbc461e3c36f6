"""Equations as rules. Each replaces its heaviest monomial by the lighter ones, so that rewriting ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq

from exactproj.proof.claims import Chain, Deduction
from exactproj.proof.general.algebra import TRACE, Algebra, Monomial, Polynomial, collected, minus
from exactproj.proof.statements import SCALAR, Shape, Statement, shape
from exactproj.proof.terms import ZERO


@dataclass(eq=False)
class Fact:
    """A plain statement that is known, and why."""

    statement: Statement
    step: Chain | Deduction | None = None  # none for a given or a definition
    needs: list[Fact] = field(default_factory=list)
    is_lemma: bool = False  # found on the way, so it may be folded into the chain that uses it
    is_supposed: bool = False


class Rule(NamedTuple):
    fact: Fact
    is_transposed: bool
    shape: Shape
    gap: Polynomial  # its left side less its right
    lead: Monomial


class Place(NamedTuple):
    """Where a rule is applied: between two words, and times some scalars. That may all be a scalar, or the inside
    of a trace, and then it stands before the word `outer`."""

    rule: Rule
    scalars: tuple[str, ...] = ()
    left: str = ""
    right: str = ""
    outer: str | None = None
    is_traced: bool = False


class Step(NamedTuple):
    """Each coefficient times the gap of a rule in its place is taken away, and this is what is left."""

    uses: list[tuple[fmpq, Place]]
    result: Polynomial


class Rewriter:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.rules = algebra, list[Rule]()
        # Definitions that later rules have replaced. A scalar is not rewritten as freely as a word, and may need them.
        self.retired: list[Rule] = []
        self.weights: dict[str, int] = {TRACE: 0}  # a letter that has a definition outweighs it, and so is replaced
        self._orders: dict[Monomial, tuple[object, ...]] = {}
        self.forget()

    def forget(self) -> None:
        """Called whenever the rules change."""
        self._normal: dict[Monomial, Polynomial] = {}

    def rules_of(self, fact: Fact) -> list[Rule]:
        """One for the equation, and one for its transpose if that says something else."""
        left, right = fact.statement.sides
        if not (gap := minus(self.algebra.expand(left), self.algebra.expand(right))):
            return []
        size, other = shape(right if left == ZERO else left), self.algebra.transposed(gap)
        own = Rule(fact, False, size, gap, max(gap, key=self.order))
        is_same = size[0] == size[1] and (other == gap or not collected([*other.items(), *gap.items()]))
        return [own] if is_same else [own, Rule(fact, True, size[::-1], other, max(other, key=self.order))]

    def weight(self, word: str) -> int:
        letters, weights = self.algebra.letters, self.weights
        for letter in word:
            if letter not in weights:
                weights[letter] = 1 if letters[letter][:2] == SCALAR else 2
        return sum(map(weights.__getitem__, word))

    def order(self, monomial: Monomial) -> tuple[object, ...]:
        if monomial not in self._orders:
            scalars, word = monomial
            inside = "".join(scalars)
            self._orders[monomial] = self.weight(word), word, self.weight(inside), sorted(inside, reverse=True), scalars
        return self._orders[monomial]

    def placed(self, place: Place) -> Polynomial:
        """The gap of the rule, in its place."""
        rule, scalars, left, right, outer, is_traced = place
        algebra, pairs = self.algebra, []
        for (own, word), coefficient in rule.gap.items():
            if is_traced:
                found, rest = algebra.traced(scalars + own, word + right, rule.shape[0])
            else:
                found, rest = algebra.monomial(scalars + own, left + word + right)
            pairs.append(((found, rest if outer is None else outer), coefficient))
        return collected(pairs)

    def places(self, monomial: Monomial, rules: Iterable[Rule]) -> Iterator[Place]:
        scalars, word = monomial
        for rule in rules:
            needed, part = rule.lead
            if (spare := without(scalars, needed) if needed else scalars) is None:
                continue
            if not part:
                yield from [Place(rule, spare, outer=word)] if rule.shape == SCALAR else []
                continue
            if (start := word.find(part)) >= 0:
                yield Place(rule, spare, word[:start], word[start + len(part) :])
            for k, own in enumerate(spare):
                others, inside = spare[:k] + spare[k + 1 :], own.removeprefix(TRACE)
                # A real scalar is its own transpose, and is stored as only one of the two.
                for scalar in (inside, self.algebra.reversed(inside)) if self.algebra.is_real else (inside,):
                    if own[0] != TRACE and (start := scalar.find(part)) >= 0:
                        yield Place(rule, others, scalar[:start], scalar[start + len(part) :], word)
                    elif own[0] == TRACE and len(part) <= len(scalar) and (start := (scalar * 2).find(part)) >= 0:
                        yield Place(rule, others, "", (scalar * 2)[start + len(part) : start + len(scalar)], word, True)

    def rewrite(self, monomial: Monomial, rules: Iterable[Rule] | None = None) -> tuple[Place, Polynomial] | None:
        """The first rule that makes the monomial lighter. Inside a trace, one may only turn it round."""
        rules = rules or (self.rules + self.retired if monomial[0] else self.rules)
        for place in self.places(monomial, rules):
            if (gap := self.placed(place)) and max(gap, key=self.order) == monomial:
                return place, gap
        return None

    def normal(self, p: Polynomial) -> Polynomial:
        """What is left when no rule applies."""
        return collected((m, a * b) for monomial, a in p.items() for m, b in self._normal_monomial(monomial).items())

    def steps(self, p: Polynomial) -> Iterator[Step]:
        """The way to the normal form. Each step uses one equation, wherever it is the first to apply."""
        while found := [(m, *rewrite) for m in sorted(p, key=self.order, reverse=True) if (rewrite := self.rewrite(m))]:
            uses = [(p[m] / gap[m], place, gap) for m, place, gap in found if place.rule.fact is found[0][1].rule.fact]
            p = collected([*p.items(), *((m, -share * a) for share, _, gap in uses for m, a in gap.items())])
            yield Step([(share, place) for share, place, _ in uses], p)

    def _normal_monomial(self, monomial: Monomial) -> Polynomial:
        if monomial not in self._normal:
            if found := self.rewrite(monomial):
                gap = found[1]
                self._normal[monomial] = self.normal({m: -a / gap[monomial] for m, a in gap.items() if m != monomial})
            else:
                self._normal[monomial] = {monomial: fmpq(1)}
        return self._normal[monomial]


def without(scalars: tuple[str, ...], removed: tuple[str, ...]) -> tuple[str, ...] | None:
    """None unless they are all there."""
    rest = list(scalars)
    for scalar in removed:
        if scalar not in rest:
            return None
        rest.remove(scalar)
    return tuple(rest)
