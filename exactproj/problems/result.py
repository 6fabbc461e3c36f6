"""What every result shares: its confirmed facts, its conditions, `subs`, and its derivation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.derive import goals, opening
from exactproj.derive.page import Detail, Page, Telling, require_detail
from exactproj.errors import InputError, quoted
from exactproj.exact.matrix import Mat
from exactproj.exact.pickling import Picklable
from exactproj.isolation import isolated_members
from exactproj.problems.given import Given
from exactproj.proof import scope
from exactproj.proof.claims import Claim
from exactproj.proof.document import Block, Conditions, Document, Heading, Refused, Text, Unprinted, walk
from exactproj.proof.facts import Facts, Finding
from exactproj.proof.gate import Checked, Referee
from exactproj.proof.terms import Name
from exactproj.publishing.derivation import Derivation, Picture
from exactproj.reading.entries import NumberLike
from exactproj.reading.reader import MatrixLike
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.topics import TOPICS
from exactproj.topics.records import Topic

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from exactproj.plots.canvas import Drawing
    from exactproj.plots.scene import Diagram, Scene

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
    def given(self) -> Given:
        """How the problem was read, for the rest of the package."""
        return self._given

    @property
    def facts(self) -> Facts:
        """The problem and its first findings, for the rest of the package."""
        return self._facts

    @property
    def topic(self) -> Topic:
        return TOPICS[self._problem.kind]

    @property
    def methods(self) -> tuple[str, ...]:
        """The routes that a derivation of this problem can take."""
        return self.topic.routes

    @property
    def conditions(self) -> tuple[sp.Rel, ...]:
        """Where the answer holds. Empty without parameters."""
        return self._conditions

    @cached_property
    def _conditions(self) -> tuple[sp.Rel, ...]:
        return _sufficient(self._facts)

    def subs(self, point: Mapping[Any, NumberLike] | Any, value: NumberLike = None) -> Self:
        """The problem solved again at a point, since the answer can jump where a condition fails."""
        arguments = self._given.arguments_at(dict(point) if value is None else {str(point): value})
        result: Self = self.topic.function(**arguments)
        return result

    def derivation(
        self,
        method: str | None = None,
        detail: Detail = "steps",
        style: Style | None = None,
        *,
        digits: int | None = None,
        plot: bool | None = None,
        proofs: bool | None = None,
        ask: str | Sequence[str] | None = None,
        at: Any = None,
        interval: str | None = None,
        level: NumberLike = None,
        new_weight: MatrixLike = None,
        anova: bool | None = None,
    ) -> Derivation:
        """The worked solution, checked. PDF and HTML show the picture of a fit or a function.

        `ask` names the values that are wanted, and the page works only towards them.
        `plot=True` adds any picture, and saves it beside LaTeX and Markdown files too.
        `proofs` says whether the general theory is told. By default it is, unless `ask` is given.
        `at` lists the points at which a fit predicts, with a confidence or prediction `interval` at that `level`.
        `anova` says whether a fit has its analysis of variance."""
        method = method or self.methods[0]
        if method not in self.methods:
            raise InputError(f"method: this problem takes {', '.join(self.methods)}, not {quoted(method)}")
        require_detail(detail)
        of_fit = {"at": at, "interval": interval, "level": level, "new_weight": new_weight, "anova": anova}
        of_fit = {name: value for name, value in of_fit.items() if value is not None}
        if of_fit and not self.topic.telling:
            raise InputError(f"{min(of_fit)}: only a fit has that")
        telling = Telling(detail, self.goals(ask), ask is None, ask is None if proofs is None else proofs, **of_fit)
        chapter = Chapter(self._checked(method, telling, *self._exceptional_cases(method, telling)))
        if plot:
            self._require_picture()
        shown = self.has_picture and (self.illustrated if plot is None else plot)
        picture = Picture(partial(self.picture, style=style), bool(plot)) if shown else None
        return Derivation(self.title, [chapter], styled(style, digits), [picture], self._given.reader.files)

    def question(self, style: Style | None = None, *, ask: str | Sequence[str] | None = None) -> Derivation:
        """The statement of the problem alone, for a question sheet."""
        page = self._page(self.methods[0], Telling("answer", self.goals(ask), ask is None, False))
        document, hidden = self._sealed(page).document, page.blocks[page.end_of_problem :]
        # What follows the statement is left unprinted, and not left out, since it says what the page's letters are.
        claims = tuple(node for node in walk(hidden) if isinstance(node, Claim))
        stated = document.blocks[: len(document.blocks) - len(hidden)]
        blocks = (*(block for block in stated if not isinstance(block, Heading)), Unprinted(claims))
        chapter = Chapter(Checked(replace(document, blocks=blocks)), brief=True, is_question=True)
        return Derivation(self.title, [chapter], styled(style, None), sources=self._given.reader.files)

    def plot(self, ax: Axes | None = None) -> Figure:
        from exactproj.plots import canvas

        return canvas.figure(self._drawing(Style()), ax)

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

    def _shown(self, telling: Telling) -> Iterable[type[Finding]]:
        """The further parts of the answer that a page has."""
        return ()

    @property
    def has_picture(self) -> bool:
        return False

    def scene(self) -> Scene | Diagram:
        """What its picture shows, for the rest of the package."""
        self._require_picture()
        return self._scene()

    def _scene(self) -> Scene | Diagram:
        raise NotImplementedError

    def _drawing(self, style: Style) -> Drawing:
        from exactproj.plots import canvas
        from exactproj.render.names import in_picture

        return canvas.drawing(self.scene(), {key: in_picture(name) for key, name in style.letters.items()})

    def _require_picture(self) -> None:
        if not self.has_picture:
            raise InputError(
                "plot: there is a picture for fits, for functions, and for projections in two or "
                "three dimensions, all with real numbers and no parameters"
            )

    def picture(self, kind: str = "png", style: Style | None = None) -> bytes:
        """The plot as the content of a "png", "svg" or "pdf" file."""
        from exactproj.plots import canvas

        return canvas.saved(self._drawing(style or Style()), kind)

    def _found[Found: Finding](self, kind: type[Found]) -> Found:
        """A part of the answer. It is found and confirmed when it is first needed."""
        if not self._referee.facts.has(kind):
            with self._facts.precision():
                self._referee.confirm(self.finders[kind](self))
        return self._referee.facts.found(kind)

    def _with(self, kinds: Iterable[type[Finding]]) -> Facts:
        return self._facts.including(*map(self._found, kinds))

    def _matrix(self, key: str) -> sp.Matrix:
        return self.confirmed(key).to_sympy()

    def goals(self, ask: str | Sequence[str] | None = None) -> tuple[str, ...]:
        """The names of the values that a page boxes, when these are asked for."""
        if ask is None:
            return self._usual_goals()
        named = self.topic.named
        names = ask.replace(",", " ").split() if isinstance(ask, str) else ask
        if not isinstance(names, list | tuple) or not names:
            raise InputError(f"ask: expected a list of names from {', '.join(named)}")
        names = [word.replace("-", "_") for name in names for word in str(name).replace(",", " ").split()]
        if unknown := [name for name in names if name not in named]:
            raise InputError(f"ask: there is no {quoted(unknown[0])}; this problem has {', '.join(named)}")
        return tuple(dict.fromkeys(names))

    def _usual_goals(self) -> tuple[str, ...]:
        """The names of the values that a page boxes, where none are asked for."""
        return self.headline

    def _page(self, method: str, telling: Telling, at: tuple[sp.Expr, ...] = ()) -> Page:
        facts = replace(self._with(self._shown(telling)), problem=replace(self._problem, at=at))
        page = Page(facts, telling, decimals=self._given.reader.saw_decimals)
        if not at:
            opening.reading(page, self._given.reader.notes)
            opening.letters(page, self._given.reader.names.met)
        with facts.precision():
            self._narrate(page, method)
            goals.box_the_rest(page)
        return page

    def _checked(self, method: str, telling: Telling, cases: Sequence[Checked], refusals: Sequence[Refused]) -> Checked:
        return self._sealed(self._page(method, telling), cases, refusals)

    def _sealed(self, page: Page, cases: Sequence[Checked] = (), refusals: Sequence[Refused] = ()) -> Checked:
        """Puts the conditions after the statement of the problem, and has the page checked."""
        facts, blocks = replace(page.facts, conditions=self.conditions), page.blocks
        facts = replace(facts, conditions=_sufficient(facts))
        working = tuple(scope.missing_for_steps(facts, blocks, ()))
        end, marks = page.end_of_problem, list[Block]()
        if facts.conditions or working:
            marks = [Conditions(), *refusals]
        blocks = [*blocks[:end], *marks, *blocks[end:]]
        return Checked(Document(facts, tuple(blocks), working), tuple(cases))

    def _exceptional_cases(self, method: str, telling: Telling) -> tuple[list[Checked], list[Refused]]:
        cases, refusals = [], []
        points = symbolic.conditions.exceptions(self._facts.numbers, self.conditions) if self.conditions else []
        for value in points if len(points) <= CASES else ():
            (symbol,) = self._facts.numbers.parameters
            try:
                special = self.subs({symbol: value})
                if special._facts.in_balls and not special._problem.points:
                    raise InputError("the fit there has no closed form")
                route = method if method in special.methods else special.methods[0]
                page = special._page(route, telling._replace(proofs=False), at=(symbol, value))
                # A case is one section of its problem, so its headings become the starts of sentences.
                page.blocks = [Text((*b.text.parts, ".")) if isinstance(b, Heading) else b for b in page.blocks[1:]]
                cases.append(special._sealed(page))
            except InputError as error:
                refusals.append(Refused(symbol, value, str(error)))
        return cases, refusals

    def _glance(self, write: Callable[[Derivation], str]) -> str:
        shapes = [self._facts.values[key].shape for key in self.headline]
        page = Page(self._facts, Telling("answer"))
        self._glimpse(page)
        page.end_of_problem = len(page.blocks)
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
