"""Claimed values on trial. The checker decides their criteria, and this puts each failure into words."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from exactproj import topics
from exactproj.algebra.rank import RankFactors
from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_numeric
from exactproj.problems.given import Given
from exactproj.problems.options import subspace_of
from exactproj.problems.result import Result
from exactproj.proof import criteria, shapes
from exactproj.proof.checker import holds
from exactproj.proof.claims import Claim, Descending, Equal, Rank, equal
from exactproj.proof.facts import A, Facts, whole
from exactproj.proof.gate import Referee
from exactproj.proof.problem import SIZES, Problem
from exactproj.proof.terms import ZERO, Group, Name, Term, Value
from exactproj.teaching import wording
from exactproj.topics.records import Topic


class Answers:
    """Our own confirmed answers to one problem. Each topic solves it once, if it is asked."""

    def __init__(self, given: Given, problem: Problem) -> None:
        self.given, self.problem = given, problem
        self._results: dict[str, Result] = {}

    def __getitem__(self, name: str) -> Mat:
        topic, output = topics.judged()[name]
        if topic.name not in self._results:
            self._results[topic.name] = topic.solve(self.given, self.as_posed_for(topic))
        return self._results[topic.name].confirmed(output.key or name)

    def as_posed_for(self, topic: Topic) -> Problem:
        """The problem without what that topic does not take, as the pseudoinverse takes no weights."""
        taken = {*topic.definition.given, *topic.definition.optional}
        taken |= {"W_basis"} if "W" in taken else set()
        return Problem(
            topic.name, self.problem.numbers, **{key: getattr(self.problem, key) for key in taken & SIZES.keys()}
        )


class Trial:
    """The claimed values of one topic."""

    def __init__(self, answers: Answers, topic: Topic, claimed: Mapping[str, Mat]) -> None:
        self.answers, problem = answers, answers.as_posed_for(topic)
        self.misfits = dict(shapes.misfits(problem, {**Facts(problem).values, **claimed}))
        self.facts = Facts(problem, letters={name: M for name, M in claimed.items() if name not in self.misfits})
        self._claimed, self._referee = claimed, Referee(self.facts)
        self.value = self._referee.value

    def failures(self, name: str) -> Iterator[str]:
        output, M = topics.judged()[name][1], self._claimed[name]
        if name in self.misfits:
            yield "it must be {} × {}, but it is {} × {}".format(*self.misfits[name], *M.shape)
            return
        for words, claim in (
            resolve_name(output.criteria)(self) if output.criteria else criteria.unique(self, Name(name))
        ):
            if isinstance(claim, Descending) and not is_numeric(self.value(claim.term)):
                raise InputError("singular values with parameters have no fixed order, so they cannot be checked")
            if not holds(claim, self.value):
                yield f"{words}: {self._evidence(claim)}"

    def own(self, key: str) -> Term:
        return Value(self.answers[key])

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

    def _evidence(self, claim: Claim) -> str:
        match claim:
            case Equal((left, right)):
                M = self.value(left)
                return wording.contrast(M, M - M if right == ZERO else self.value(right))
            case Descending(term):
                return "they are " + ", ".join(map(wording.number, self.value(term).diagonal().entries()[:6]))
        raise TypeError(f"no words for a {type(claim).__name__}")
