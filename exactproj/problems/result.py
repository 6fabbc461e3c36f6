"""What every result shares: its confirmed facts, its conditions, `subs`, and its derivation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any, ClassVar, Self

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.derive import opening
from exactproj.derive.page import Detail, Page
from exactproj.errors import InputError, quoted
from exactproj.exact.matrix import Mat
from exactproj.exact.pickling import Picklable
from exactproj.isolation import isolated_members
from exactproj.problems.given import Given
from exactproj.proof import scope
from exactproj.proof.document import Conditions, Display, Document, Heading, Refused, Text
from exactproj.proof.facts import Facts, Finding, Found
from exactproj.proof.gate import Checked, Referee
from exactproj.proof.terms import Name
from exactproj.publishing.derivation import Derivation, Picture
from exactproj.reading.entries import NumberLike
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.topics import TOPICS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from exactproj.plots.canvas import Drawing

CASES = 8  # exceptional values that a derivation works out
GLIMPSE = 3_000  # characters of a result's repr, past which it only gives its size


@isolated_members
class Result(Picklable, ABC):
    """A solver's findings, once the checker has confirmed them."""

    title: ClassVar[str]
    illustrated: ClassVar[bool] = False
    headline: ClassVar[tuple[str, ...]]  # the values that a glance at the result shows
    finders: ClassVar[Mapping[type[Finding], Callable[[Any], Finding]]] = {}  # of the parts that wait to be asked for

    def __init_subclass__(cls) -> None:
        isolated_members(cls)

    def __init__(self, given: Given, facts: Facts) -> None:
        if facts.numbers.parameters or given.conditions:
            given.note_domain()
        self._given, self._problem = given, facts.problem
        # These never grow, so neither the conditions nor a page depend on what has been asked for.
        self._facts = replace(facts, conditions=tuple(given.conditions)) if given.conditions else facts
        self._referee = Referee(self._facts)
        self._referee.confirm()

    @property
    def rank(self) -> int:
        return int(self._facts["rank"][0, 0])

    @property
    def methods(self) -> tuple[str, ...]:
        """The routes that a derivation of this problem can take."""
        return TOPICS[self._facts.kind].routes

    @property
    def conditions(self) -> tuple[sp.Rel, ...]:
        """Where the answer holds. Empty without parameters."""
        return self._conditions

    @cached_property
    def _conditions(self) -> tuple[sp.Rel, ...]:
        return _sufficient(self._facts)

    def subs(self, point: Mapping[Any, NumberLike] | Any, value: NumberLike = None) -> Self:
        """The problem solved again at a point, since the answer can jump where a condition fails."""
        arguments = self._given.arguments_at(dict(point) if value is None else {point: value})
        result: Self = TOPICS[self._problem.kind].function(**arguments)
        return result

    def derivation(
        self,
        method: str | None = None,
        detail: Detail = "steps",
        style: Style | None = None,
        *,
        digits: int | None = None,
        plot: bool | None = None,
        proofs: bool = True,
    ) -> Derivation:
        """The worked solution, checked. PDF and HTML show the picture of a fit or a function.
        `plot=True` adds any picture, and saves it beside LaTeX and Markdown files too.
        `proofs=False` leaves out the general theory and a fit's statistics, as a sheet would."""
        method = method or self.methods[0]
        if method not in self.methods:
            raise InputError(f"method: this problem takes {', '.join(self.methods)}, not {quoted(method)}")
        if detail not in ("answer", "steps", "full"):
            raise InputError(f"detail: expected answer, steps or full, not {quoted(detail)}")
        chapter = Chapter(self._checked(method, detail, proofs, *self._exceptional_cases(method, detail)))
        if plot:
            self._require_picture()
        shown = self.has_picture and (self.illustrated if plot is None else plot)
        picture = Picture(self.picture, bool(plot)) if shown else None
        return Derivation(self.title, [chapter], styled(style, digits), [picture], self._given.reader.files)

    def question(self, style: Style | None = None) -> Derivation:
        """The statement of the problem alone, for a question sheet."""
        document = self._checked(self.methods[0], "answer", False).document
        stated = takewhile(lambda b: not (isinstance(b, Display) and b.boxed), document.blocks)
        blocks = tuple(block for block in stated if not isinstance(block, Heading))
        chapter = Chapter(Checked(replace(document, blocks=blocks)), brief=True)
        return Derivation(self.title, [chapter], styled(style, None), sources=self._given.reader.files)

    def plot(self, ax: Axes | None = None) -> Figure:
        from exactproj.plots import canvas

        self._require_picture()
        return canvas.figure(self._drawing(), ax)

    def confirmed(self, key: str) -> Mat:
        """A value of the answer in our own representation, for the rest of the package."""
        for kind in self.finders:
            if key in kind.__dataclass_fields__ and key not in self._facts.values:
                self._found(kind)
        return self._referee.facts[key]

    def __repr__(self) -> str:
        return self._glance(lambda glimpse: glimpse.text().split("\n", 3)[3].rstrip())

    def _repr_markdown_(self) -> str:
        return self._glance(lambda glimpse: glimpse.markdown().split("\n", 2)[2])

    @abstractmethod
    def _narrate(self, page: Page, method: str) -> None: ...

    def _shown(self, detail: Detail) -> Iterable[type[Finding]]:
        """The further parts of the answer that a page has."""
        return ()

    @property
    def has_picture(self) -> bool:
        return False

    def _drawing(self) -> Drawing:
        raise NotImplementedError

    def _require_picture(self) -> None:
        if not self.has_picture:
            raise InputError(
                "plot: there is a picture for fits, for functions, and for projections in two or "
                "three dimensions, all with real numbers and no parameters"
            )

    def picture(self, kind: str = "png") -> bytes:
        """The plot as the content of a "png", "svg" or "pdf" file."""
        from exactproj.plots import canvas

        self._require_picture()
        return canvas.saved(self._drawing(), kind)

    def _found(self, kind: type[Found]) -> Found:
        """A part of the answer. It is found and confirmed when it is first needed."""
        if not self._referee.facts.has(kind):
            with self._facts.precision():
                self._referee.confirm(self.finders[kind](self))
        return self._referee.facts.found(kind)

    def _with(self, kinds: Iterable[type[Finding]]) -> Facts:
        return self._facts.including(*map(self._found, kinds))

    def _matrix(self, key: str) -> sp.Matrix:
        return self.confirmed(key).to_sympy()

    def _checked(
        self,
        method: str,
        detail: Detail,
        proofs: bool,
        cases: Sequence[Checked] = (),
        refusals: Sequence[Refused] = (),
        *,
        at: tuple[sp.Expr, ...] = (),
    ) -> Checked:
        facts = replace(self._with(self._shown(detail)), problem=replace(self._problem, at=at))
        page = Page(facts, detail, proofs=proofs, decimals=self._given.reader.saw_decimals)
        if not at:
            opening.reading(page, self._given.reader.notes)
            opening.letters(page, self._given.reader.names.met)
        self._narrate(page, method)
        if at:  # a case is one section of its problem
            page.blocks = [Text((*b.text.parts, ".")) if isinstance(b, Heading) else b for b in page.blocks[1:]]
        return self._sealed(page, cases, refusals)

    def _sealed(self, page: Page, cases: Sequence[Checked] = (), refusals: Sequence[Refused] = ()) -> Checked:
        """Puts the conditions after the statement of the problem, and has the page checked."""
        facts, blocks = replace(page.facts, conditions=self.conditions), page.blocks
        facts = replace(facts, conditions=_sufficient(facts))
        working = tuple(scope.missing_for_steps(facts, blocks, ()))
        ends = [k for k, b in enumerate(blocks) if isinstance(b, Heading) or isinstance(b, Display) and b.boxed]
        after_problem = ends[1] if len(ends) > 1 else len(blocks)
        blocks[after_problem:after_problem] = [Conditions(), *refusals] if facts.conditions or working else []
        return Checked(Document(facts, tuple(blocks), working), tuple(cases))

    def _exceptional_cases(self, method: str, detail: Detail) -> tuple[list[Checked], list[Refused]]:
        cases, refusals = [], []
        points = symbolic.conditions.exceptions(self._facts.numbers, self.conditions) if self.conditions else []
        for value in points if len(points) <= CASES else ():
            (symbol,) = self._facts.numbers.parameters
            try:
                special = self.subs({symbol: value})
                if special._facts.in_balls and not special._problem.points:
                    raise InputError("the fit there has no closed form")
                route = method if method in special.methods else special.methods[0]
                cases.append(special._checked(route, detail, False, at=(symbol, value)))
            except InputError as error:
                refusals.append(Refused(symbol, value, str(error)))
        return cases, refusals

    def _glance(self, write: Callable[[Derivation], str]) -> str:
        shapes = [self._facts.values[key].shape for key in self.headline]
        page = Page(self._facts, "answer")
        self._glimpse(page)
        sizes = ", ".join(f"{key} is {m} × {n}" for key, (m, n) in zip(self.headline, shapes))
        rank = f"rank {self.rank}, " if "rank" in self._facts.values else ""
        shown = write(Derivation(self.title, [Chapter(self._sealed(page), brief=True)], Style()))
        return shown if len(shown) <= GLIMPSE else f"{self.title}: {rank}{sizes}"

    def _glimpse(self, page: Page) -> None:
        page.show(*(page.stated(Name(key), "plain" if key == "x_hat" else "factored") for key in self.headline))


def _sufficient(facts: Facts) -> tuple[sp.Rel, ...]:
    """The conditions of the facts, with whatever more the checker finds that their answer needs."""
    groups = facts.conditions, scope.missing_for_answer(facts)
    return tuple(symbolic.conditions.merged(groups)) if any(groups) else ()


def styled(style: Style | None, digits: int | None) -> Style:
    if not isinstance(style, Style | None):
        raise InputError(f"style: expected an exactproj.Style, not {quoted(style)}")
    return style or Style() if digits is None else replace(style or Style(), digits=digits)
