"""A matrix as people paste it, cut into rows of entries. `grammar` reads each entry."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading import printouts
from exactproj.reading.brackets import depths, inside, is_list, split, words
from exactproj.reading.literals import NUMBER, plain_number
from exactproj.reading.spellings import CLOCK, GROUP
from exactproj.reading.tokens import plain, require_backslashes

_SPAN = re.compile(r"(?is)(?:\\(?:operatorname|text|mathrm|rm) ?\{ ?span ?\}|\\?span)\s*([({\[].*[)}\]])")
_ASSIGNMENT = re.compile(r"\A[\w\\{}^]{1,20}\s*(?::?=|<-)")
_MATH_MODE = re.compile(r"\A(?:\$+|\\\[|\\\()(.*?)(?:\$+|\\\]|\\\))\Z", re.DOTALL)
_TRANSPOSED = re.compile(r"(?<=[\])}])(?:\.'|\^T|\^\{T\}|\^\{?\\top\}?|ᵀ|\.T|(?P<adjoint>'))\Z")
_ENVIRONMENT = re.compile(
    r"\A(?P<factor>.*?)(?:\\left[\[(]\s*)?\\begin\{(?:[bpB]?matrix|smallmatrix|array\}\s*\{[lcr| ]*)\}"
    r"(?P<body>.*)\\end\{\w+\}(?:\s*\\right[\])])?\Z",
    re.DOTALL,
)
_DIVISOR = re.compile(r"(?<=[\])]) ?/ ?((?:[\w.√]|\([\w.]+\)){1,40})\Z")
_PADDED_IMAGINARY = re.compile(r"(?<=[0-9.]) +(?=[-+] *[0-9.]+(?:e[-+][0-9]+)?j)")
_RANGE = re.compile(rf"\(?(-?{NUMBER}) ?: ?(?:(-?{NUMBER}) ?: ?)?(-?{NUMBER})\)?")
# Nobody types an entry as 000, and a currency sign belongs to a whole amount.
_THOUSANDS = re.compile(rf"(?<![\w.]){GROUP}(?:[ ,][0-9]{{3}})*[ ,]0[0-9]{{2}}(?![0-9])|[$£]{GROUP},[0-9]{{3}}")
_DECIMAL_COMMAS = re.compile(r"(?<![\w.])[0-9]{1,3},0[0-9](?![0-9])|\A\s*(?:-?[0-9]+,[0-9]+,\s+)+-?[0-9]+,[0-9]+\s*\Z")


@dataclass(frozen=True)
class Cells:
    rows: Any  # a sequence of sequences of entries, which are not yet read
    flat: bool  # one line of entries, which says nothing of row or column
    # If the rows were written as vectors: surely so, as in a span; in the braces of a set; or only in a list.
    vectors: Literal["", "surely", "set", "list"] = ""
    notes: tuple[str, ...] = ()  # for the page, on how they were read


def cells(text: str) -> Cells:
    require_backslashes(text)
    printouts.require_whole(text)
    text, scale = printouts.without_scale(_unwrapped(text))
    if found := _vectors(text):
        return found
    return _multiplied(_matrix(printouts.as_rows(text).strip()), scale)


def is_span(text: str) -> bool:
    return bool(_SPAN.fullmatch(_plain_braces(_unwrapped(text))))


def _matrix(text: str) -> Cells:
    if transposed := _TRANSPOSED.search(text):
        rows = cells(text[: transposed.start()]).rows
        if len(set(map(len, rows))) > 1:
            return Cells(rows, False)
        # A letter or a power can make an entry complex, as in sqrt(-1). The e of 2e3 cannot.
        may_be_complex = re.search(r"[^\W\deE]|[√∛^]|\*\*", text[: transposed.start()])
        wrap = "conjugate({})" if transposed["adjoint"] and may_be_complex else "{}"
        return Cells([[wrap.format(x) for x in column] for column in zip(*rows)], False)
    if latex := _ENVIRONMENT.match(text) if r"\begin" in text else None:
        lines = re.split(r"\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\cr\b", latex["body"])
        rows = [[x.strip() for x in line.split("&")] for line in lines if line.strip()]
        return _multiplied(Cells(rows, False), plain(latex["factor"]).strip().rstrip("*"))
    if "..." in text or "…" in text:
        raise InputError("the text has an ellipsis, so some entries are missing")
    text = plain(_PADDED_IMAGINARY.sub("", text) if text.startswith("[") else text)
    _require_whole_numbers(text)
    if scaled := _scaled(text):
        return scaled
    body = inside(text) if is_list(text) else text
    groups = split(body, r"[\s,;]+")
    if groups and all(is_list(group) for group in groups):
        is_stacked = len(split(body, "\n")) == len(groups) and not re.match(r"\([^)]*,", body)
        is_plainly_rows = body != text or is_stacked or len(groups) == 1
        return Cells([_row(inside(group)) for group in groups], False, "" if is_plainly_rows else "list")
    rows = [_row(line) for line in split(body, r"[;\n\r]+")]
    return Cells(rows, len(rows) == 1)


def _vectors(text: str) -> Cells | None:
    """The vectors in span{u, v}, {u, v} or u, v, where each is in brackets. Any other text gives None."""
    span = _SPAN.fullmatch(text := _plain_braces(text))
    is_set = text[:1] == "{" and is_list(text) and not inside(text).startswith("{")
    body = inside(span[1]).translate(str.maketrans("<>⟨⟩", "[][]")) if span else inside(text) if is_set else text
    is_list_of_some = re.search(r"[)\]}'Tᵀ]\s*,", body)
    items = split(body, "[,;]" if span or is_set else ",") if span or is_set or is_list_of_some else []
    if not (span or is_set or len(items) > 1):
        return None
    upright = [bool(_TRANSPOSED.search(item) or r"\begin" in item) for item in items]
    if not all(is_column or is_list(item) or _scaled(item) for item, is_column in zip(items, upright)):
        return replace(_matrix(body), flat=False, vectors="surely") if span else None
    if span and len(items) == 1 and re.match(r"[\[{]\s*[\[({]", body):  # Sage's span([u, v])
        return _vectors(f"span{body}")
    vectors = [cells(item).rows for item in items]
    if any(len(rows) > 1 and len(rows[0]) > 1 for rows in vectors):
        return None
    rows = [[entry for row in vector for entry in row] for vector in vectors]
    return Cells(rows, False, "surely" if span or items and all(upright) else "set" if is_set else "list")


def _plain_braces(text: str) -> str:
    return re.sub(r"(?:\\(?:left|right)\s*)?\\([{}])|\\(?:left|right)(?=[()])|\\[,;]", r"\1", text).strip()


def _require_whole_numbers(text: str) -> None:
    if found := _THOUSANDS.search(text) or _DECIMAL_COMMAS.search(text):
        raise InputError(
            f"{quoted(found[0].strip())} could be several entries, or numbers with commas or spaces in them: write "
            "1000 and 1.5 for numbers, and put a comma and a space between entries"
        )


def _scaled(text: str) -> Cells | None:
    """`1/6 [5 2; 2 2]`, `(1/3)(5, 8)` or `[1 2]/5`; but not a call such as `log(8, 2)`."""
    text, divisor = (text[: m.start()], m[1]) if (m := _DIVISOR.search(text)) else (text, "")
    if not text.endswith(("]", ")")) or (text[0] in "[{" and not divisor):
        return None
    pieces = depths(text)
    start = max((k + 1 for k, (_, depth) in enumerate(pieces[:-1]) if not depth), default=0)
    factor, body = ("".join(piece for piece, _ in part) for part in (pieces[:start], pieces[start:]))
    several = len(split(inside(body), "[,;]" if body[0] == "(" else r"[,;\s]+")) > 1
    if not (several and (factor or divisor)) or re.search(r"[A-Za-z]\w* ?\Z|[,;\n]|.[-+] ?\Z", factor):
        return None
    factor = factor.rstrip(" *")
    if is_list(factor) or len(words(factor)) > 1:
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
    is_angled = text[:1] + text[-1:] in ("<>", "⟨⟩") and not re.search("[<⟨]", text[1:])
    if is_angled and is_list(next(iter(split(text[1:-1], ",")), "")):  # ⟨u, v⟩ is what u and v span
        return f"span[{text[1:-1]}]"
    return f"[{text[1:-1]}]" if is_angled else text


def _row(line: str) -> list[str]:
    entries = split(line.strip().removesuffix(","), ",", keep_empty=True)
    if len(entries) == 1:
        entries = words(entries[0])
    else:
        for entry in entries:
            if any(word.startswith(("+", "-", "−")) for word in words(entry)[1:]):
                raise InputError(f"{quoted(entry)} could be one entry or two: add a comma or a space")
    return _with_ranges(entries) if ":" in line else entries


def _with_ranges(entries: list[str]) -> list[str]:
    """1:4 is 1, 2, 3, 4 and 0:0.5:1 is 0, 0.5, 1. With a zero in front, as in 09:30, they are times."""
    times = [entry for entry in entries if re.match(CLOCK, entry)]
    if any(re.search("(^|:)0[0-9]", entry) for entry in times):
        return entries
    if len(times) > 1:
        raise InputError(f"{quoted(times[0])} could be a time or a range: give times in a list, or write the range out")
    return [value for entry in entries for value in _expanded(entry)]


def _expanded(entry: str) -> list[str]:
    if not (match := _RANGE.fullmatch(entry)):
        return [entry]
    first, step, last = (plain_number(part) for part in match.groups("1"))
    assert first is not None and step is not None and last is not None
    if not step or (last - first) / step < 1 and first != last:
        raise InputError(f"the range {quoted(entry)} takes no step: write first:last, or first:step:last")
    limits.require(count := int((last - first) / step) + 1, limits.RANGE, "the length of a range")
    return [str(first + k * step) for k in range(count)]
