"""Boxes: pieces of set mathematics that know their width, so that lines can be broken."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a box binds


class Box(NamedTuple):
    """In text, a block of lines. In LaTeX, one line of source with an estimate of its width."""

    lines: tuple[str, ...]
    width: float  # in digits
    level: int = ATOM
    baseline: int = 0

    @property
    def source(self) -> str:
        return self.lines[self.baseline]


def box(source: str, width: float | None = None, level: int = ATOM) -> Box:
    return Box((source,), columns(source) if width is None else width, level)


@lru_cache(maxsize=1024)
def columns(text: str) -> int:
    """The width in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def row(parts: Iterable[Box], level: int = PRODUCT) -> Box:
    """Side by side, on one baseline."""
    boxes = list(parts)
    width = sum(b.width for b in boxes)
    if all(len(b.lines) == 1 for b in boxes):
        return Box(("".join(b.lines[0] for b in boxes),), width, level)
    above = max(b.baseline for b in boxes)
    height = above + max(len(b.lines) - b.baseline for b in boxes)
    lines = [""] * height
    for b in boxes:
        for k in range(height):
            inside = 0 <= (i := k - above + b.baseline) < len(b.lines)
            lines[k] += b.lines[i] if inside else " " * int(b.width)
    return Box(tuple(lines), width, level, above)


def between(separator: Box, parts: Iterable[Box], level: int = PRODUCT) -> Box:
    return row([piece for part in parts for piece in (separator, part)][1:], level)


def fill(pieces: Iterable[Box], width: float) -> list[Box]:
    """As many pieces on each line as fit."""
    lines: list[list[Box]] = [[]]
    used = 0.0
    for piece in pieces:
        if lines[-1] and used + piece.width > width:
            lines.append([])
            used = 0
        lines[-1].append(piece)
        used += piece.width
    return [row(line) for line in lines]
