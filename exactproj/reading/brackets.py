"""Cutting text at separators and spaces, but never inside brackets."""

import re

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading.tokens import PREFIXES

OPENERS, CLOSERS = "([{", ")]}"
_PIECES = re.compile(r"[()\[\]{}]|[^()\[\]{}]+")
_NEVER_A_SIGN = tuple("*/^×·⋅÷:")
_OPERATORS = (*"+-−", *_NEVER_A_SIGN)


def is_list(text: str) -> bool:
    """Whether the text is one bracketed list. `(1 + a)` is an entry and `(1, a)` is a list."""
    if not text or text[0] not in OPENERS or text[-1] not in CLOSERS:
        return False
    if any(depth == 0 for _, depth in depths(text)[:-1]):
        return False
    return text[0] != "(" or len(split(text[1:-1], r"[,;\n]")) > 1 or len(words(text[1:-1])) > 1


def inside(text: str) -> str:
    return text[1:-1].strip()


def depths(text: str) -> list[tuple[str, int]]:
    """Brackets and the runs between them, each with the depth that follows it."""
    pieces, depth = [], 0
    for piece in _PIECES.findall(text):
        depth += (piece in OPENERS) - (piece in CLOSERS)
        limits.require(depth, limits.NESTING, "the depth of brackets")
        if depth < 0:
            raise InputError(f"cannot read {quoted(text)}: {piece!r} closes nothing")
        pieces.append((piece, depth))
    if depth:
        raise InputError(f"cannot read {quoted(text)}: a bracket is not closed")
    return pieces


def split(text: str, separator: str, keep_empty: bool = False) -> list[str]:
    """Split outside all brackets."""
    parts: list[list[str]] = [[]]
    for piece, depth in depths(text):
        first, *rest = [piece] if depth else re.split(separator, piece)
        parts[-1].append(first)
        parts += [[part] for part in rest]
    stripped = ["".join(part).strip() for part in parts]
    return stripped if keep_empty else [part for part in stripped if part]


def words(line: str) -> list[str]:
    """Entries between spaces. As in MATLAB, `1 -2` is two entries and `1 - 2` is one."""
    entries: list[str] = []
    joined = False
    for word in split(line, r"\s+"):
        binary = word in _OPERATORS or word.startswith(_NEVER_A_SIGN)
        if entries and (joined or binary):
            entries[-1] += " " + word
        else:
            entries.append(word)
        name = re.search(r"([a-zA-Z]+)(\^\d|_\{?[0-9]+\}?)?$", word[-12:])
        awaits = name is not None and name[1].lower() in PREFIXES
        joined = word.endswith((*_OPERATORS, "√")) or awaits
    return entries
