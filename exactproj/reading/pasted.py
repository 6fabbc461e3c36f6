"""A matrix as people paste it, cut into rows of entries. `grammar` reads each entry."""

import re
from dataclasses import dataclass

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact.operations import PREFIXES
from exactproj.reading.tokens import plain

OPENERS, CLOSERS = "([{", ")]}"
SPAN = re.compile(r"(?is)\s*span\s*[({](.*)[)}]\s*")
_ASSIGNMENT = re.compile(r"\A[\w\\{}^]{1,20}\s*:?=")
_MATH_MODE = re.compile(r"\A(?:\$+|\\\[|\\\()(.*?)(?:\$+|\\\]|\\\))\Z", re.DOTALL)
_CONSTRUCTOR = re.compile(r"\A(?:\w+\.)?(?:array|matrix|vector)\((.*)\)\Z", re.DOTALL | re.IGNORECASE)
_DTYPE = re.compile(r",\s*dtype=[\w.'\"]+\Z")
_TRANSPOSED = re.compile(r"(?<=[\])}])(?:\.'|\^T|\^\{T\}|\^\{?\\top\}?|ᵀ|\.T|(?P<adjoint>'))\Z")
_ENVIRONMENT = re.compile(
    r"\A(?P<factor>.*?)(?:\\left[\[(]\s*)?\\begin\{(?:[bpB]?matrix|smallmatrix|array\}\s*\{[lcr| ]*)\}"
    r"(?P<body>.*)\\end\{\w+\}(?:\s*\\right[\])])?\Z",
    re.DOTALL,
)
_DIVISOR = re.compile(r"(?<=[\])]) ?/ ?((?:[\w.√]|\([\w.]+\)){1,40})\Z")
_PADDED_IMAGINARY = re.compile(r"(?<=[0-9.]) +(?=[-+] *[0-9.]+(?:e[-+][0-9]+)?j)")
_PIECES = re.compile(r"[()\[\]{}]|[^()\[\]{}]+")
_OPERATORS = tuple("+-−*/^×·⋅÷")


@dataclass(frozen=True)
class Cells:
    rows: list[list[str]]
    flat: bool  # one line of entries, which says nothing of row or column


def cells(text: str) -> Cells:
    text = _unwrapped(text)
    if transposed := _TRANSPOSED.search(text):
        rows = cells(text[: transposed.start()]).rows
        if len(set(map(len, rows))) > 1:
            return Cells(rows, False)
        wrap = "conjugate({})" if transposed["adjoint"] and re.search("[iIj]", text) else "{}"
        return Cells([[wrap.format(x) for x in column] for column in zip(*rows)], False)
    if latex := _ENVIRONMENT.match(text) if r"\begin" in text else None:
        lines = re.split(r"\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\cr\b", latex["body"])
        rows = [[x.strip() for x in line.split("&")] for line in lines if line.strip()]
        return _multiplied(Cells(rows, False), plain(latex["factor"]).strip().rstrip("*"))
    if "..." in text or "…" in text:
        raise InputError("the text has an ellipsis, so some entries are missing")
    text = plain(_PADDED_IMAGINARY.sub("", text) if text.startswith("[") else text)
    if scaled := _scaled(text):
        return scaled
    body = _inside(text) if _is_list(text) else text
    groups = _split(body, r"[\s,;]+")
    if groups and all(_is_list(group) for group in groups):
        return Cells([_row(_inside(group)) for group in groups], False)
    rows = [_row(line) for line in _split(body, r"[;\n\r]+")]
    return Cells(rows, len(rows) == 1)


def spanning(text: str) -> str | None:
    """The list inside span{…}, whose items are vectors and not rows. None for any other text."""
    if span := SPAN.fullmatch(text):
        return span[1]
    items = _split(text.strip().removeprefix("{").removesuffix("}"), ",") if re.match(r"\s*\{?\s*\(", text) else []
    if len(items) > 1 and all(item[0] == "(" and _is_list(item) for item in items):
        raise InputError(f"{quoted(text)} could be vectors or rows: put span{{ }} around vectors, or [ ] around rows")
    return None


def listed_vectors(text: str) -> list[str] | None:
    """The items of span{u, v}, {u, v} or u, v, where each is in brackets. None for any other text."""
    span = SPAN.fullmatch(text := _unwrapped(text))
    is_set = text[:1] == "{" and _is_list(text) and not text[1:].lstrip().startswith("{")
    items = _split(span[1] if span else _inside(text) if is_set else text, "[,;]" if span or is_set else ",")
    are_vectors = all(_is_list(_TRANSPOSED.sub("", item)) for item in items)
    return items if are_vectors and (span or is_set or len(items) > 1) else None


def _scaled(text: str) -> Cells | None:
    """`1/6 [5 2; 2 2]`, `(1/3)(5, 8)` or `[1 2]/5`; but not a call such as `log(8, 2)`."""
    text, divisor = (text[: m.start()], m[1]) if (m := _DIVISOR.search(text)) else (text, "")
    if not text.endswith(("]", ")")) or (text[0] in "[{" and not divisor):
        return None
    pieces = _depths(text)
    start = max((k + 1 for k, (_, depth) in enumerate(pieces[:-1]) if not depth), default=0)
    factor, body = ("".join(piece for piece, _ in part) for part in (pieces[:start], pieces[start:]))
    several = len(_split(_inside(body), "[,;]" if body[0] == "(" else r"[,;\s]+")) > 1
    if not (several and (factor or divisor)) or re.search(r"[A-Za-z]\w* ?\Z|[,;\n]|.[-+] ?\Z", factor):
        return None
    factor = factor.rstrip(" *")
    if _is_list(factor) or len(_words(factor)) > 1:
        return None
    return _multiplied(cells(body), factor, divisor)


def _multiplied(matrix: Cells, factor: str, divisor: str = "") -> Cells:
    before = f"({'-1' if factor == '-' else factor})*" if factor else ""
    after = f"/({divisor})" if divisor else ""
    if not before + after:
        return matrix
    return Cells([[f"{before}({x}){after}" for x in row] for row in matrix.rows], matrix.flat)


def _unwrapped(text: str) -> str:
    text = text.strip().lstrip("\ufeff")
    if dollars := _MATH_MODE.match(text):
        text = dollars[1].strip()
    text = _ASSIGNMENT.sub("", text).strip().removesuffix(";").strip()
    if text[:1] + text[-1:] in ("<>", "⟨⟩"):
        text = f"[{text[1:-1]}]"
    if call := _CONSTRUCTOR.match(text):
        text = _DTYPE.sub("", call[1].strip())
    return text


def _is_list(text: str) -> bool:
    """Whether the text is one bracketed list. `(1 + a)` is an entry and `(1, a)` is a list."""
    if not text or text[0] not in OPENERS or text[-1] not in CLOSERS:
        return False
    if any(depth == 0 for _, depth in _depths(text)[:-1]):
        return False
    return text[0] != "(" or len(_split(text[1:-1], r"[,;\n]")) > 1 or len(_words(text[1:-1])) > 1


def _inside(text: str) -> str:
    return text[1:-1].strip()


def _depths(text: str) -> list[tuple[str, int]]:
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


def _split(text: str, separator: str, keep_empty: bool = False) -> list[str]:
    """Split outside all brackets."""
    parts: list[list[str]] = [[]]
    for piece, depth in _depths(text):
        first, *rest = [piece] if depth else re.split(separator, piece)
        parts[-1].append(first)
        parts += [[part] for part in rest]
    stripped = ["".join(part).strip() for part in parts]
    return stripped if keep_empty else [part for part in stripped if part]


def _row(line: str) -> list[str]:
    entries = _split(line.strip().removesuffix(","), ",", keep_empty=True)
    if len(entries) == 1:
        return _words(entries[0])
    for entry in entries:
        if any(word.startswith(("+", "-", "−")) for word in _words(entry)[1:]):
            raise InputError(f"{quoted(entry)} could be one entry or two: add a comma or a space")
    return entries


def _words(line: str) -> list[str]:
    """Entries between spaces. As in MATLAB, `1 -2` is two entries and `1 - 2` is one."""
    entries: list[str] = []
    joined = False
    for word in _split(line, r"\s+"):
        binary = word in _OPERATORS or word.startswith(_OPERATORS[3:])
        if entries and (joined or binary):
            entries[-1] += " " + word
        else:
            entries.append(word)
        name = re.search(r"([a-zA-Z]+)(\^\d)?$", word[-12:])
        awaits = name is not None and name[1].lower() in PREFIXES
        joined = word.endswith((*_OPERATORS, "√")) or awaits
    return entries
