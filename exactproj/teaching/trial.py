"""Claimed values on trial. The checker decides their criteria, and this puts each failure into words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pkgutil import resolve_name

from exactproj import topics
from exactproj.algebra.rank import RankFactors
from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_numeric
from exactproj.problems.given import Given
from exactproj.problems.result import Result
from exactproj.problems.spaces import subspace_of
from exactproj.proof import criteria, shapes
from exactproj.proof.checker import holds
from exactproj.proof.claims import Claim, Descending, Equal, Rank, equal
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import A, Facts, Properties, whole
from exactproj.proof.gate import Referee
from exactproj.proof.problem import SIZES, Problem
from exactproj.proof.terms import ZERO, Group, Term, Value
from exactproj.teaching import wording
from exactproj.topics.records import Topic


class Answers:
    """Our own confirmed answers to one problem. Each topic solves it once, if it is asked."""

    def __init__(self, given: Given, problem: Problem, result: Result | None = None) -> None:
        """With a result, the names are those of its topic alone."""
        self.given, self.problem, self._result = given, problem, result
        self.in_balls = bool(result and result.facts.in_balls)
        self._results = {result.topic.name: result} if result else {}
        self.names = (
            {name: (result.topic, out) for name, out in result.topic.named.items()} if result else topics.judged()
        )

    def __getitem__(self, name: str) -> Mat:
        topic, output = self.names[name]
        if topic.name not in self._results:
            self._results[topic.name] = topic.solve(self.given, self.facts_for(topic).problem)
        return self._results[topic.name].confirmed(output.key or name)

    def facts_for(self, topic: Topic) -> Facts:
        """The problem without what that topic does not take, as the pseudoinverse takes no weights."""
        if self._result:  # a problem without an A is given by its inner products
            facts = self._result.facts
            return replace(facts, findings=tuple(f for f in facts.findings if isinstance(f, InnerProducts)))
        taken = {*topic.definition.given, *topic.definition.optional} & SIZES.keys()
        taken |= {"W_basis"} if "W" in taken else set()
        return Facts(Problem(topic.name, self.problem.numbers, **{key: getattr(self.problem, key) for key in taken}))


class Trial:
    """One claimed value, beside the others of its topic."""

    def __init__(self, answers: Answers, name: str, claimed: Mapping[str, Mat], slack: float = 0) -> None:
        """`slack` is the relative error that the claimed entries may have."""
        self._slack = slack
        self.answers, self._name, (topic, self._output) = answers, name, answers.names[name]
        peers = [other for other in (*claimed, name) if answers.names[other][0] is topic]
        letters = {answers.names[other][1].key or other: claimed[other] for other in peers}
        facts, self._key, self._claim = answers.facts_for(topic), self._output.key or name, claimed[name]
        self._misfits = dict(shapes.misfits(facts.problem, {**facts.values, **letters}))
        kept = {key: M for key, M in letters.items() if key not in self._misfits and key not in facts.values}
        self.facts = replace(facts, letters=kept)
        self._referee = Referee(self.facts)
        self.value = self._referee.value

    @property
    def has_its_size(self) -> bool:
        return self._key not in self._misfits

    def failures(self, *, reveal: bool) -> Iterator[str]:
        """If the answer is not to be revealed, they come without the numbers that show them."""
        if not self.has_its_size:
            yield "it must be {} × {}, but it is {} × {}".format(*self._misfits[self._key], *self._claim.shape)
            return
        own = self._output.criteria
        for words, claim in resolve_name(own)(self) if own else criteria.unique(self, Value(self._claim)):
            if isinstance(claim, Descending) and not is_numeric(self.value(claim.term)):
                raise InputError("singular values with parameters have no fixed order, so they cannot be checked")
            if not self._holds(claim):
                yield f"{words}: {self._evidence(claim)}" if reveal else words

    def meets(self, criteria: Properties) -> bool:
        return all(self._holds(claim) for _, claim in criteria)

    def own(self) -> Term:
        return Value(self.answers[self._name])

    def projected(self, term: Term) -> Term:
        projection = A * Value(subspace_of(self.facts.problem).coordinates(self.value(term)))
        self._referee.require(equal(self.facts.dot(A, Group(term - projection)), ZERO), "a projection is not one")
        return projection

    def null_space(self, term: Term) -> Term:
        N = Value(RankFactors(M := self.value(term)).null_basis())
        counts = whole(self.rank(N) + self.rank(term)), whole(M.n)
        for claim in (equal(term * N, ZERO), Equal(counts)):
            self._referee.require(claim, "a null space is not one")
        return N

    def rank(self, term: Term) -> int:
        witness = RankFactors(self.value(term)).witness()
        self._referee.require(Rank(term, witness), "a rank has no witness")
        return len(witness.rows)

    def _holds(self, claim: Claim) -> bool:
        if (is_exact := holds(claim, self.value)) or not self._slack:
            return is_exact
        from exactproj.teaching.roughly import holds_roughly

        return holds_roughly(claim, self.value, self._slack)

    def _evidence(self, claim: Claim) -> str:
        match claim:
            case Equal((left, right)):
                M = self.value(left)
                return wording.contrast(M, M - M if right == ZERO else self.value(right))
            case Descending(term):
                return "they are " + ", ".join(map(wording.number, self.value(term).diagonal().entries()[:6]))
        raise TypeError(f"no words for a {type(claim).__name__}")
