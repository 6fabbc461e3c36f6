"""`prove`: a statement about matrices of every size, with its proof or its counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import Any

from exactproj import limits
from exactproj.derive import statements
from exactproj.derive.page import Detail, Page, Telling, require_detail, text
from exactproj.errors import InputError, VerificationError
from exactproj.exact.field import Field
from exactproj.exact.pickling import Picklable
from exactproj.isolation import isolated, isolated_members
from exactproj.problems.result import styled
from exactproj.proof import answers
from exactproj.proof.claims import Theorem
from exactproj.proof.document import Document, Text, walk
from exactproj.proof.facts import Facts
from exactproj.proof.gate import Checked
from exactproj.proof.problem import Problem
from exactproj.proof.statements import ONE, PROPERTIES, SCALAR, shape
from exactproj.proof.terms import Variable
from exactproj.proving import deciding, language
from exactproj.proving.outcomes import Counterexample
from exactproj.publishing.derivation import Derivation
from exactproj.render import proofs
from exactproj.render.notation import Notation
from exactproj.render.style import Style
from exactproj.render.terms import Terms
from exactproj.render.writer import Chapter

USUAL = ("square", "symmetric", "independent", "independent rows", "invertible", "orthonormal")


@isolated
def prove(claim: str, given: str | Sequence[str] = ()) -> Proof:
    """Decides a claim for real matrices of every size. docs/proving.md gives the language.

    >>> prove("I - P is a projection", given=["P is a projection"]).verdict
    'proved'
    """
    return Proof(claim, given)


@isolated_members
class Proof(Picklable):
    title = "A general statement"

    def __init__(self, claim: str, given: str | Sequence[str]) -> None:
        self._asked = language.read(claim, given)
        self.claim, self.given = claim, [given] if isinstance(given, str) else list(given or ())
        self._found, self._is_met = deciding.decide(self._asked)
        is_false = isinstance(self._found[-1], Counterexample)
        self.verdict = "refuted" if is_false else "proved" if all(self._found) else "undecided"
        self._answer = self._checked(self._page("answer"))
        if answers.verdict(self._answer.document.blocks) != self.verdict:
            raise VerificationError("the verdict is not the one that was checked")

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """A SymPy matrix for each letter, or a number for a scalar. None unless the claim is refuted."""
        if not isinstance(found := self._found[-1], Counterexample):
            return None
        values = {v: found.values[v.key].to_sympy() for v in self._letters}
        return {v.key: M[0] if shape(v) == SCALAR else M for v, M in values.items()}

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the statement takes for granted: sizes, and inverses that exist."""
        terms, (sizes, inverses) = Terms(self._answer.document, Notation(), Style()), proofs.assumptions(self._asked)
        lines: list[Sequence[Any]] = [*(size.parts for size in sizes), *([inverse] for inverse in inverses)]
        return tuple(
            "".join(part if isinstance(part, str) else terms.inline(part).source for part in line) for line in lines
        )

    def derivation(self, detail: Detail = "steps", style: Style | None = None) -> Derivation:
        require_detail(detail)
        page = self._page(detail)
        if detail != "answer" and self.verdict == "refuted" and self._remedy:
            hypothesis, theorems = self._remedy
            page.blocks.append(Text(("The claim is true if also ", *hypothesis.parts, ".")))
            page.because(*theorems)
        return Derivation(self.title, [Chapter(self._checked(page))], styled(style, None))

    def question(self, style: Style | None = None) -> Derivation:
        """The statement alone, for a question sheet."""
        page = Page(Facts(Problem("prove", Field())), Telling())
        page.show(self._asked)
        page.say("True or false? Give a proof or a counterexample.")
        return Derivation(self.title, [Chapter(self._checked(page), brief=True)], styled(style, None))

    def __repr__(self) -> str:
        return Derivation(self.title, [Chapter(self._answer)], Style()).text().split("\n", 3)[3].rstrip()

    def _repr_markdown_(self) -> str:
        return self.derivation().markdown()

    @property
    def _letters(self) -> list[Variable]:
        return list(dict.fromkeys(node for node in walk(self._asked) if isinstance(node, Variable)))

    def _page(self, detail: Detail) -> Page:
        page = Page(Facts(Problem("prove", Field())), Telling(detail))
        statements.narrate(page, self._asked, self.verdict, self._found)
        if not self._is_met:
            page.say("No example that meets the givens was found, though no contradiction among them was either.")
        return page

    def _checked(self, page: Page) -> Checked:
        return Checked(Document(page.facts, tuple(page.blocks)))

    @cached_property
    def _remedy(self) -> tuple[Text, list[Theorem]] | None:
        """One usual hypothesis under which the claim is proved, and which some example meets."""
        tick = deciding.clock(limits.PROOF_SECONDS * 0.2)
        with suppress(deciding.OutOfTime):
            for words, hypothesis in self._hypotheses():
                with suppress(InputError):  # it contradicts the givens
                    asked = language.read(self.claim, [*self.given, words])
                    if asked.givens[-1] not in asked.claims and (theorems := deciding.quickly(asked, tick)):
                        return hypothesis, theorems
        return None

    def _hypotheses(self) -> Iterator[tuple[str, Text]]:
        matrices = {v.key.replace("_hat", "\u0302"): v for v in self._letters if v.columns != ONE}
        for name in USUAL:
            for letter, v in matrices.items():
                yield f"{letter} {PROPERTIES[name]}", text("{} {}", v, PROPERTIES[name])
            for (first, u), (second, v) in combinations(matrices.items(), 2) if name == "square" else ():
                yield f"{first} {second} = {second} {first}", text("{} and {} commute", u, v)
