"""What every result shares: its confirmed facts, its conditions, `subs`, and its derivation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any, ClassVar, Self

import sympy as sp

from exactproj.derive import opening
from exactproj.derive.page import Detail, Page
from exactproj.errors import InputError, located, quoted
from exactproj.exact import build, conditions
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.operations import substituted
from exactproj.exact.pickling import Picklable
from exactproj.exact.tidy import to_expr
from exactproj.isolation import isolated_members
from exactproj.problems.derivation import Derivation, Picture
from exactproj.proof.document import Block, Display, Document, Heading, Text
from exactproj.proof.facts import Facts
from exactproj.proof.gate import Checked, Referee, check, unstated_conditions
from exactproj.proof.terms import Name
from exactproj.reading.reader import NumberLike, Reader
from exactproj.render.style import Style
from exactproj.render.writer import Chapter

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from exactproj.plots.canvas import Drawing

At = Callable[[Any], Any]  # puts a point into a Mat or an expression, and leaves None alone
CASES = 8  # exceptional values that a derivation works out
GLIMPSE = 3_000  # characters of a result's repr, past which it only gives its size


@dataclass
class Given:
    """How a problem was read."""

    reader: Reader
    conditions: list[sp.Rel] = field(default_factory=list)  # of weights and the like
    divisors: list[Scalar] = field(default_factory=list)  # determinants that must not vanish


@isolated_members
class Result(Picklable, ABC):
    title: ClassVar[str]
    methods: ClassVar[tuple[str, ...]] = ("normal",)
    illustrated: ClassVar[bool] = False
    headline: ClassVar[tuple[str, ...]]  # the values that a glance at the result shows

    def __init_subclass__(cls) -> None:
        isolated_members(cls)

    def __init__(self, given: Given, facts: Facts, rank: int) -> None:
        self._given, self._facts, self._referee = given, facts, Referee(facts)
        self.rank = rank
        self._confirm(rank=build.scalar(rank))

    @property
    def conditions(self) -> tuple[sp.Rel, ...]:
        """Where the answer holds. Empty without parameters."""
        return self._conditions

    @cached_property
    def _conditions(self) -> tuple[sp.Rel, ...]:
        numbers, given = self._facts.numbers, self._given
        if not numbers.parameters:
            return ()
        needed = [given.conditions, conditions.domain(numbers, given.reader.typed)]
        needed += map(conditions.nonzero, given.divisors)
        written = [to_expr(x) for key in self.headline for x in self._facts.values[key].entries()]
        return tuple(conditions.merged([*needed, conditions.poles(numbers, written)]))

    def subs(self, point: Mapping[Any, NumberLike] | Any, value: NumberLike = None) -> Self:
        """The problem solved again at a point, since the answer can jump where a condition fails."""
        pairs = [(point, value)] if value is not None else point
        known = self._given.reader.names.symbols
        reader, values = Reader("binary" if self._given.reader.binary else "decimal", known.values()), {}
        for name, number in pairs.items() if isinstance(pairs, Mapping) else pairs:
            with located(f"subs: {name}"):
                if (symbol := known.get(str(name))) is None:
                    raise InputError(f"not a parameter of this problem ({', '.join(known) or 'it has none'})")
                values[symbol] = reader.expression(number)
                if broken := [
                    k for k, v in symbol.assumptions0.items() if getattr(values[symbol], f"is_{k}") is (not v)
                ]:
                    raise InputError(f"{values[symbol]} contradicts what the symbol assumes ({min(broken, key=len)})")

        def at(given: Any) -> Any:
            if isinstance(given, Mat):
                return given.to_sympy().applyfunc(at)
            return None if given is None else substituted(given, values)

        result: Self = self._posed_again(at)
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
        cases, refusals = self._exceptional_cases(method, detail)
        chapter = Chapter(self._checked(method, detail, proofs, refusals=refusals), tuple(cases))
        if plot:
            self._require_picture()
        shown = self.has_picture and (self.illustrated if plot is None else plot)
        picture = Picture(self.picture, bool(plot)) if shown else None
        return Derivation(self.title, [chapter], styled(style, digits), [picture], self._given.reader.files)

    def question(self, style: Style | None = None) -> Derivation:
        """The statement of the problem alone, for a question sheet."""
        document = self._checked(self.methods[0], "answer", False).document
        stated = takewhile(lambda b: not (isinstance(b, Display) and b.boxed), document.blocks)
        blocks: list[Block] = [block for block in stated if not isinstance(block, Heading)]
        chapter = Chapter(check(replace(document, blocks=blocks)))
        return Derivation(self.title, [chapter], styled(style, None), sources=self._given.reader.files)

    def plot(self, ax: Axes | None = None) -> Figure:
        from exactproj.plots import canvas

        self._require_picture()
        return canvas.figure(self._drawing(), ax)

    def __repr__(self) -> str:
        return self._glance(lambda glimpse: glimpse.text().split("\n", 3)[3].rstrip())

    def _repr_markdown_(self) -> str:
        return self._glance(lambda glimpse: glimpse.markdown().split("\n", 2)[2])

    @abstractmethod
    def _posed_again(self, at: At) -> Any:
        """The result of the same problem, with `at` applied to each input."""

    @abstractmethod
    def _narrate(self, page: Page, method: str) -> None: ...

    def _prepare(self, detail: Detail) -> None:  # noqa: B027
        """Works out whatever a page shows that is otherwise only formed on request."""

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

    def _confirm(self, **values: Mat) -> None:
        """Adds to the facts. Nothing is returned to a user before it has passed through here."""
        self._facts.values.update(values)
        self._referee.confirm()

    def _matrix(self, key: str) -> sp.Matrix:
        return self._facts.values[key].to_sympy()

    def _checked(
        self,
        method: str,
        detail: Detail,
        proofs: bool,
        at: tuple[sp.Expr, ...] = (),
        refusals: Sequence[tuple[sp.Eq, str]] = (),
    ) -> Checked:
        self._prepare(detail)
        page = Page(self._facts, detail, proofs=proofs, decimals=self._given.reader.saw_decimals)
        if at:
            page.facts.formulas = page.facts.formulas | {"at": at}
        else:
            opening.letters(page, self._given.reader.names.met)
        self._narrate(page, method)
        if at:  # a case is one section of its problem
            page.blocks = [Text((*b.text.parts, ".")) if isinstance(b, Heading) else b for b in page.blocks[1:]]
        return self._sealed(page, refusals)

    def _sealed(self, page: Page, refusals: Sequence[tuple[sp.Eq, str]] = ()) -> Checked:
        """Puts the conditions after the statement of the problem, and has the page checked."""
        document = Document(self.title, page.facts, page.blocks, list(self.conditions))
        working = unstated_conditions(document)
        document.conditions += working
        note = Page(self._facts, "answer")
        opening.conditions(note, self.conditions, working, refusals)
        ends = [k for k, b in enumerate(page.blocks) if isinstance(b, Heading) or isinstance(b, Display) and b.boxed]
        after_problem = ends[1] if len(ends) > 1 else len(page.blocks)
        page.blocks[after_problem:after_problem] = note.blocks
        return check(document)

    def _exceptional_cases(self, method: str, detail: Detail) -> tuple[list[Checked], list[tuple[sp.Eq, str]]]:
        cases, refusals = [], []
        points = conditions.exceptions(self._facts.numbers, self.conditions)
        for value in points if len(points) <= CASES else ():
            (symbol,) = self._facts.numbers.parameters
            try:
                special = self.subs({symbol: value})
                route = method if method in special.methods else special.methods[0]
                cases.append(special._checked(route, detail, False, (symbol, value)))
            except InputError as error:
                refusals.append((sp.Eq(symbol, value, evaluate=False), str(error)))
        return cases, refusals

    def _glance(self, write: Callable[[Derivation], str]) -> str:
        shapes = [self._facts.values[key].shape for key in self.headline]
        page = Page(self._facts, "answer")
        self._glimpse(page)
        sizes = ", ".join(f"{key} is {m} × {n}" for key, (m, n) in zip(self.headline, shapes))
        shown = write(Derivation(self.title, [Chapter(self._sealed(page))], Style()))
        return shown if len(shown) <= GLIMPSE else f"{self.title}: rank {self.rank}, {sizes}"

    def _glimpse(self, page: Page) -> None:
        page.show(*(page.stated(Name(key), "plain" if key == "x_hat" else "factored") for key in self.headline))


def styled(style: Style | None, digits: int | None) -> Style:
    if not isinstance(style, Style | None):
        raise InputError(f"style: expected an exactproj.Style, not {quoted(style)}")
    return style or Style() if digits is None else replace(style or Style(), digits=digits)
