"""A model in R's notation, such as `mass ~ length * species`, as its terms. No column is looked up here."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from exactproj import limits
from exactproj.errors import InputError, quoted

type Term = tuple[str, ...]  # the words for each thing in a product; the constant has none

REST = "."  # every column that is not otherwise used
_PIECE = re.compile(r"`[^`]*`|[0-9.]+[eE][-+][0-9]+|\*\*|.", re.DOTALL)


class ModelFormula(NamedTuple):
    response: str
    terms: list[Term]  # the main effects first, and then by the number of their parts
    has_intercept: bool
    removed: list[Term]  # with a minus sign, and so from the columns that a dot stands for too


def read_formula(text: object) -> ModelFormula:
    if not isinstance(text, str) or len(sides := _split(text, "~")) != 2 or not all(side.strip() for _, side in sides):
        raise InputError("expected a response, ~ and the terms, as in y ~ x + group")
    limits.require(len(text), limits.FORMULA_LENGTH, "it")
    terms = _sum(sides[1][1], [()], 0)
    subtracted = [part for sign, part in _split(sides[1][1], "+-") if sign == "-" and part.strip() not in ("0", "1")]
    removed = [term for part in subtracted for term in _crossed(part, 0) if term not in terms]
    if not terms:
        raise InputError("it leaves nothing to fit")
    return ModelFormula(sides[0][1].strip(), sorted(filter(None, terms), key=len), () in terms, removed)


def named_in(formula: ModelFormula) -> list[str]:
    """The words that are surely plain names of columns."""
    words = (word.strip("`") for word in (formula.response, *(word for term in formula.terms for word in term)))
    return [word for word in dict.fromkeys(words) if word != REST and "(" not in word]


def with_columns(text: str, names: Iterable[str], put: Callable[[str], str]) -> str:
    """Replaces each name of a column in a formula: any in backquotes, and else the longest that stands by itself."""
    known = sorted((name for name in names if name and not re.fullmatch("[0-9.]+", name)), key=len, reverse=True)
    plain = rf"|(?<![\w.])({'|'.join(map(re.escape, known))})(?![\w.(])" if known else ""
    return re.sub(f"`([^`]*)`{plain}", lambda m: put(m[0].strip("`")), text, flags=re.IGNORECASE)


def argument_of(function: str, text: str) -> str | None:
    """What stands inside the brackets, if the text is one call of a function that the pattern matches."""
    call = re.fullmatch(rf"(?s)(?:{function})\s*(\(.*\))", text.strip())
    return call[1][1:-1].strip() if call and _is_bracketed(call[1]) else None


def _sum(text: str, terms: list[Term], depth: int) -> list[Term]:
    limits.require(depth, limits.NESTING, "the depth of its brackets")
    for k, (sign, part) in enumerate(_split(text, "+-")):
        if not k and not part.strip() and text.strip():
            continue
        is_added = (sign != "-") != (part.strip() == "0")  # + 0 takes the constant away, as − 1 does
        own = [()] if part.strip() in ("0", "1") else _crossed(part, depth)
        terms = _distinct([*terms, *own]) if is_added else [term for term in terms if set(term) not in map(set, own)]
    return terms


def _crossed(text: str, depth: int) -> list[Term]:
    """a*b is a + b + a:b."""
    if len(_split(text, "/")) > 1:
        raise InputError(f"in {quoted(text.strip())}, / could nest or divide: write a + a:b, or I(a/b)")
    terms: list[Term] = []
    for _, part in _split(text, "*"):
        own: list[Term] = [()]
        for _, piece in _split(part, ":"):
            own = _products(own, _power(piece, depth))
        terms = _distinct([*terms, *own, *_products(terms, own)])
    return terms


def _power(text: str, depth: int) -> list[Term]:
    """(a + b + c)^2 is every product of at most two."""
    base, *exponents = (part.strip() for _, part in _split(text, ("^", "**")))
    if not base or re.fullmatch(r"[0-9]*\.?[0-9]+", base):
        raise InputError(f"expected a column, and not {quoted(base)}" if base else "a term is missing beside a sign")
    own: list[Term] = _sum(base[1:-1], [], depth + 1) if _is_bracketed(base) else [(base,)]
    terms = own
    if exponents and (len(own) < 2 or len(exponents) > 1 or not re.fullmatch("[1-9]", exponents[0])):
        raise InputError(f"in R, {quoted(text.strip())} is no power: write I({text.strip()})")
    for _ in range(int(exponents[0]) - 1 if exponents else 0):
        terms = _distinct([*terms, *_products(terms, own)])
    return terms


def _products(left: Sequence[Term], right: Sequence[Term]) -> list[Term]:
    return _distinct(tuple(dict.fromkeys(a + b)) for a, b in product(left, right))


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[frozenset[str], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
        limits.require(len(found), limits.BASIS, "the number of terms")
    return list(found.values())


def _is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and not any(depth == 0 for _, depth in _depths(text)[:-1])


def _split(text: str, signs: Sequence[str]) -> list[tuple[str, str]]:
    """Each part between these signs, outside brackets and backquotes, with the sign before it."""
    parts = [("", list[str]())]
    for piece, depth in _depths(text):
        if not depth and piece in list(signs):
            parts.append((piece, []))
        else:
            parts[-1][1].append(piece)
    return [(sign, "".join(pieces)) for sign, pieces in parts]


def _depths(text: str) -> list[tuple[str, int]]:
    found, depth = [], 0
    for piece in _PIECE.findall(text.replace("−", "-")):
        depth += (piece == "(") - (piece == ")")
        found.append((piece, depth))
        if depth < 0 or piece == "`":
            break
    if depth or found and found[-1][0] == "`":
        raise InputError(f"the brackets or backquotes in {quoted(text.strip())} do not match")
    return found
