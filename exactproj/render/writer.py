"""The walk over checked documents. A format says how a heading, a paragraph or a display looks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from flint import ctx

from exactproj import deferred_sympy as sp
from exactproj.errors import VerificationError
from exactproj.exact.balls import ball, real
from exactproj.exact.rounding import rounded
from exactproj.exact.tidy import Printable
from exactproj.proof.claims import Chain, Shown, Theorem, Undefined
from exactproj.proof.document import Block, Display, Folded, Heading, Math, Table, Text, WholeTable
from exactproj.proof.gate import Checked
from exactproj.proof.statements import Asked
from exactproj.proof.terms import Formula, Value
from exactproj.render import notes, proofs
from exactproj.render.boxes import Box, between, fill, row
from exactproj.render.layout import Layout, Lines
from exactproj.render.notation import Notation
from exactproj.render.scalars import Scalars
from exactproj.render.style import Style
from exactproj.render.terms import Terms

if TYPE_CHECKING:
    from exactproj.reading.authored import Prose

Words = list[str | Box]

AUTHORS = "The statements and remarks are the author’s own words, and their mathematics is not checked."
ABRIDGED = "Dots, and entries marked ≈, stand for what is too long to show; the JSON form has it all."


class Answer(NamedTuple):
    """A value for a table, on one line: a number, a vector as (1, 2), or several vectors or rows."""

    vectors: Sequence[Sequence[Printable]]
    are_rows: bool = False


@dataclass(frozen=True)
class Chapter:
    """One problem: its derivation, then those of its exceptional cases. One that is prose alone has none."""

    checked: Checked | None
    title: str = ""
    figure: str = ""  # the address of a picture, as this format refers to one
    brief: bool = False  # a question or a glance, which does not say how its answer was checked
    is_question: bool = False  # so it holds back the conditions of the answer too
    statement: Prose = ()  # the author's words before the derivation
    remark: Prose = ()  # and after it
    cover: str = ""  # the title of a paper for a student to write on, if this chapter starts one
    room: float = 0  # centimetres that are left for the student's work
    answers: Sequence[Sequence[str | Answer]] = ()  # a table of confirmed values, with its header


class Writer(ABC):
    notation: Notation

    def __init__(self, style: Style) -> None:
        self.style = style

    @abstractmethod
    def heading(self, words: Words, depth: int) -> str: ...

    @abstractmethod
    def paragraph(self, words: Words) -> str: ...

    @abstractmethod
    def display(self, lines: Lines) -> str: ...

    @abstractmethod
    def table(self, rows: list[list[Words]]) -> str:
        """The first row is the header."""

    @abstractmethod
    def whole(self, title: str, body: list[str]) -> str: ...

    def folded(self, summary: str, body: list[str]) -> list[str]:
        return [self.paragraph([f"{summary}:"]), *body]

    def figure(self, address: str) -> list[str]:
        return []

    def quotation(self, paragraphs: list[str]) -> list[str]:
        """Sets the author's words apart from those that were checked."""
        return paragraphs

    @abstractmethod
    def cover(self, title: str, *, is_first: bool) -> list[str]:
        """The start of a new page, with a line for the student's name."""

    @abstractmethod
    def with_room(self, question: list[str], centimetres: float) -> list[str]:
        """A question, and room for the student's work on the same page."""

    def write(self, title: str, chapters: Sequence[Chapter]) -> str:
        """Papers for students have their own covers in place of the title."""
        body = [] if chapters[0].cover else [self.heading([title], 0)]
        for chapter in chapters:
            body += self.cover(chapter.cover, is_first=not body) if chapter.cover else []
            parts = [self.heading([chapter.title], 1)] if chapter.title else []
            parts += self._prose(chapter.statement)
            if chapter.answers:
                parts += self._tables([[[self._answer(cell)] for cell in line] for line in chapter.answers])
            parts += self._chapter(chapter) if chapter.checked is not None else []
            parts += self._prose(chapter.remark, "Remark. ")
            body += self.with_room(parts, chapter.room) if chapter.room else parts
        if any(chapter.statement or chapter.remark for chapter in chapters if not chapter.brief):
            body.append(self.paragraph([AUTHORS]))
        return self.whole(title, body)

    def _prose(self, prose: Prose, label: str = "") -> list[str]:
        if not prose:
            return []
        from exactproj.render.authored import mathematics

        blocks, words = list[str](), list[str | Box]([label] if label else [])
        for paragraph in prose:
            for part in (*paragraph, None):
                if isinstance(part, str) or part and part.kind != "display":
                    words.append(
                        mathematics(part, self.notation)
                        if not isinstance(part, str)
                        else part
                        if words
                        else part.lstrip()
                    )
                    continue
                blocks += [self.paragraph(words)] if words else []
                blocks += [self.display(Lines(None, [mathematics(part, self.notation)]))] if part else []
                words = []
        return self.quotation(blocks) if blocks else []

    def _answer(self, cell: str | Answer) -> str | Box:
        if isinstance(cell, str):
            return cell
        n, scalars = self.notation, Scalars(self.notation)
        lines = [between(n.sign(","), map(scalars, vector)) for vector in cell.vectors]
        if cell.are_rows:
            return row([n.atom("["), between(row([n.atom(";"), n.sign("beside")]), lines), n.atom("]")])
        return between(n.sign(","), (n.parens(line) if len(v) > 1 else line for v, line in zip(cell.vectors, lines)))

    def _chapter(self, chapter: Chapter) -> Iterator[str]:
        depth = 2 if chapter.title else 1
        if not isinstance(chapter.checked, Checked):
            raise VerificationError("only a checked document can be rendered")
        for checked in (chapter.checked, *chapter.checked.cases):
            document, self.abridged = checked.document, False
            self.terms = Terms(document, self.notation, self.style)
            if point := document.facts.problem.at:
                case = self.terms.inline(Formula(sp.Eq(*point, evaluate=False)))
                yield self.heading(["The case ", case], depth)
            blocks = document.blocks if chapter.is_question else notes.spelled_out(document)
            for block in (*blocks, *([] if chapter.brief else notes.assurances(checked))):
                with document.facts.precision():
                    parts = list(self._block(block, depth))
                yield from (*self._new_roots(), *parts, *self._new_denominators())
            if self.abridged:
                yield self.paragraph([ABRIDGED])
        if chapter.figure:
            yield from self.figure(chapter.figure)

    def _block(self, block: Block | Chain, depth: int) -> Iterator[str]:
        match block:
            case Display((Asked() as asked,)):
                yield from (part for inner in proofs.posed(asked) for part in self._block(inner, depth))
            case Display((Theorem() as theorem,)):
                passage = proofs.proof(theorem, is_posed=self.terms.facts.kind == "prove")
                yield from (part for inner in passage for part in self._block(inner, depth))
            case Chain():
                yield self.display(Layout(self.terms).argued(block))
            case Heading(text):
                yield self.heading(self._words(text), depth)
            case Text():
                yield self.paragraph(self._words(block))
            case Display():
                yield from map(self.display, list(Layout(self.terms)(block)))
                self.abridged |= self.terms.values.abridged
            case Folded(summary, blocks):
                yield from self.folded(summary, [part for b in blocks for part in self._block(b, depth)])
            case Table(header, rows):
                yield from self._tables(
                    [list(map(self._words, line)) for line in (header, *rows)], isinstance(block, WholeTable)
                )

    def _words(self, text: Text) -> Words:
        return list(map(self._word, text.parts))

    def _word(self, part: str | Math) -> str | Box:
        match part:
            case str():
                return part
            case Shown(_, Value(count, "count")):
                return f"{int(count[0, 0]):,}"
            case Undefined(_, infinite):
                return self.notation.sign("oo") if infinite else "undefined"
        return self.terms.inline(part)

    def _tables(self, rows: list[list[Words]], is_whole: bool = False) -> Iterator[str]:
        """In groups of columns that fit, each with the first column, and of rows that fit a page."""
        widths = [max(map(width_of, column)) + 2 for column in zip(*rows)]
        groups: list[list[int]] = [[0]]
        for j in range(1, len(widths)):
            if not is_whole and len(groups[-1]) > 1 and sum(widths[k] for k in (*groups[-1], j)) > self.notation.line:
                groups.append([0])
            groups[-1].append(j)
        if len(groups) > 1 and len(groups[-1]) == 2 < len(groups[-2]) - 1:  # no column stands alone
            groups[-1].insert(1, groups[-2].pop())
        for group in groups:
            for start in range(1, len(rows), 35):
                yield self.table([[line[j] for j in group] for line in (rows[0], *rows[start : start + 35])])

    def _unexplained(self, kind: str) -> list[sp.Basic]:
        """The meanings of this SymPy class that were given a letter since the last call."""
        names = self.terms.names
        meanings = [meaning for meaning in names.pending if sp.made(meaning, kind)]
        for meaning in meanings:
            del names.pending[meaning]
            names.explained.add(meaning)
        return meanings

    def _new_denominators(self) -> Iterator[str]:
        """Spells out, after a block, the denominators that it abbreviated."""
        n, names, scalars = self.notation, self.terms.names, self.terms.scalars
        for meaning in self._unexplained("Add"):
            head, pieces = scalars(names.denominators[meaning]), [n.sign("="), *scalars.pieces(meaning)]
            yield self.paragraph(["where"])
            yield self.display(Lines(head, fill(pieces, n.line - head.width), tight=True))

    def _new_roots(self) -> Iterator[str]:
        """Explains, before a block, the letters for roots that it is the first to use."""
        n, names, scalars = self.notation, self.terms.names, self.terms.scalars
        for meaning in self._unexplained("PurePoly"):
            listed: Words = []
            for root, (symbol, scale) in names.roots.items():
                if root.poly == meaning:
                    with ctx.workprec(512):
                        value = scalars.decimal(rounded(real(ball(scale * root)), self.style.digits))
                    listed += [", ", row([scalars(symbol), n.sign("≈"), value])]
                    polynomial = (meaning.as_expr(sp.Symbol("lambda") / scale)).as_content_primitive()[1]
            role = " are roots" if len(listed) > 2 else " is a root"
            yield self.paragraph(["Here ", *listed[1:], f"{role} of the irreducible polynomial"])
            yield self.display(Lines(None, fill(scalars.pieces(polynomial), n.line - 2), tight=True))


def width_of(words: Words) -> float:
    return sum(len(word) if isinstance(word, str) else word.width for word in words)
