"""Boxes: pieces of set mathematics that know their width, so that lines can be broken."""

import unicodedata
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a box binds


class Edge(Enum):
    """What stands at one end of a box. It decides what goes between two factors."""

    SIGN = auto()
    DIGIT = auto()
    LETTER = auto()
    WORD = auto()  # several letters that are read as one name
    FRACTION = auto()
    MATRIX = auto()
    OPEN = auto()  # the end of √x, a^x or a_x in text, which a following letter would seem to continue


class Trait:
    """What a box holds anywhere inside it. These are bits, since an enumeration of flags is slow to combine."""

    FRACTION = 1
    TALL = 2  # so that brackets round it must grow
    SPACE = 4
    DOTS = 8  # in place of columns that did not fit
    ROUNDED = 16  # an entry that is marked ≈, since it was too long
    EXACT = 32  # beside such entries, one that stayed exact and has decimals to give


class Box(NamedTuple):
    """In text, a block of lines. In LaTeX, one line of source with an estimate of its width."""

    lines: tuple[str, ...]
    width: float  # in digits
    level: int = ATOM
    baseline: int = 0
    first: Edge = Edge.SIGN
    last: Edge = Edge.SIGN
    traits: int = 0
    breaks: int = 0  # between the rows of matrices in LaTeX, by which its height is judged
    plain: str = ""  # the number or letter, if it is just that

    @property
    def source(self) -> str:
        return self.lines[self.baseline]


def box(source: str, width: float | None = None, level: int = ATOM) -> Box:
    return Box((source,), columns(source) if width is None else width, level)


def around(source: str, width: float, level: int, parts: Iterable[Box], traits: int = 0) -> Box:
    """LaTeX that encloses these parts."""
    boxes = list(parts)
    return Box(
        (source,), width, level, 0, Edge.SIGN, Edge.SIGN, traits_of(boxes) | traits, sum(b.breaks for b in boxes)
    )


@lru_cache(maxsize=1024)
def atom(text: str, level: int) -> Box:
    """A number, a name or a sign. Its edges come from its characters, before they are set."""

    def edge(outer: str, inner: str) -> Edge:
        is_word = (pair := outer + inner).isascii() and pair.isalpha() and pair.islower() and len(pair) == 2
        return (
            Edge.WORD if is_word else Edge.DIGIT if outer.isdigit() else Edge.LETTER if outer.isalpha() else Edge.SIGN
        )

    first, last = edge(text[:1], text[1:2]), edge(text[-1:], text[-2:-1])
    return Box((text,), columns(text), level, 0, first, last, Trait.SPACE if " " in text else 0, 0, text)


@lru_cache(maxsize=1024)
def columns(text: str) -> int:
    """The width in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def row(parts: Iterable[Box], level: int = PRODUCT) -> Box:
    """Side by side, on one baseline."""
    boxes = [b for b in parts if b.lines != ("",)] or [box("")]
    width, traits, breaks, height = 0.0, 0, 0, 1
    for b in boxes:
        width, traits, breaks, height = width + b.width, traits | b.traits, breaks + b.breaks, max(height, len(b.lines))
    known = boxes[0].first, boxes[-1].last, traits, breaks, boxes[0].plain if len(boxes) == 1 else ""
    if height == 1:
        return Box(("".join([b.lines[0] for b in boxes]),), width, level, 0, *known)
    above = max(b.baseline for b in boxes)
    height = above + max(len(b.lines) - b.baseline for b in boxes)
    lines = [""] * height
    for b in boxes:
        for k in range(height):
            inside = 0 <= (i := k - above + b.baseline) < len(b.lines)
            lines[k] += b.lines[i] if inside else " " * int(b.width)
    return Box(tuple(lines), width, level, above, *known)


def between(separator: Box, parts: Iterable[Box], level: int = PRODUCT) -> Box:
    return row([piece for part in parts for piece in (separator, part)][1:], level)


def fill(pieces: Iterable[Box], width: float) -> list[Box]:
    """Puts as many pieces on each line as fit."""
    lines: list[list[Box]] = [[]]
    used = 0.0
    for piece in pieces:
        if lines[-1] and used + piece.width > width:
            lines.append([])
            used = 0
        lines[-1].append(piece)
        used += piece.width
    return [row(line) for line in lines]


def traits_of(boxes: list[Box]) -> int:
    return reduce(or_, {b.traits for b in boxes}, 0)
