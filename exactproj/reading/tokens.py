"""The words of the grammar, with LaTeX and typeset characters brought to one spelling."""

import re
import unicodedata
from typing import NamedTuple

from exactproj.errors import InputError, quoted
from exactproj.reading.literals import NUMBER

SPELLINGS = {
    **dict.fromkeys(("−", "–"), "-"),
    **dict.fromkeys(("×", "·", "⋅", r"\cdot", r"\times"), "*"),
    "**": "^",
    "÷": "/",
    "⁄": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "π": "pi",
    "∞": "oo",
    r"\le": "<=",
    r"\leq": "<=",
    r"\ge": ">=",
    r"\geq": ">=",
    r"\infty": "oo",
    r"\dfrac": r"\frac",
    r"\tfrac": r"\frac",
    r"\varphi": "phi",
    r"\lvert": "|",
    r"\rvert": "|",
}
# These may be written without brackets, as in `cos t`; alone, any other name is a parameter.
PREFIXES = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "log", "ln", "sqrt"}
_SPACING = re.compile(r"\\(?:left|right|displaystyle|quad|qquad|[bB]igg?[lr]?)(?![a-zA-Z])|\\[,;:! ]|~")
_UPRIGHT = re.compile(r"\\(?:mathrm|mathit|operatorname)\{(\w+)\}")
_ESCAPES = dict(zip("\a\b\f\v\t\r", "abfvtr"))
_EATEN = re.compile(r"[\a\x08\f\v][a-z]+|\t(heta|imes|frac|ext|op|anh?|au)(?![a-z])|\r(ho|ight|angle|vert)(?![a-z])")
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
_VULGAR = re.compile("([0-9]*)([¼-¾⅐-⅞])")
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<number>{NUMBER})
    |(?P<quoted>Symbol\("(?:[^"\\]|\\.)*"\))
    |(?P<command>\\[a-zA-Z]+(?:_\{{\w+\}}|_\w)?)
    |(?:(?:np|sp|math|numpy|sympy)\.)?(?P<name>π|[^\W\d_](?:_\{{\w+\}}|[^\Wπ])*)
    |(?P<sign>\*\*|<=|>=|!=|[-+*/^()\[\]{{}},<>=&|√∛−–×·⋅÷⁄≤≥≠∞])""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # number, name, quoted, sign or end
    text: str
    spaced: bool  # whether a space comes before it
    start: int
    end: int


def require_backslashes(text: str) -> None:
    """In double quotes, TOML and Python make \\f, \\b, \\t and the like into control characters."""
    if found := _EATEN.search(text):
        command = "\\" + _ESCAPES[found[0][0]] + found[0][1:]
        raise InputError(
            f"the backslash of {command} has been taken for an escape: put the text in 'single quotes' in a "
            "problem file, or write r'…' in Python"
        )


def plain(text: str) -> str:
    """`text` without LaTeX spacing, raised digits and vulgar fractions."""
    if 'Symbol("' in text:
        return text
    require_backslashes(text)
    if found := re.search(r"[0-9] ?[xX] ?10 ?(\^|\*\*|[⁰¹²³⁴-⁹⁻])", text):
        raise InputError(
            f"in {quoted(found[0])} the x could be a times sign or a letter: write 1.5e3 or 1.5*10^3 for the one, "
            "and put * or a comma before the other"
        )
    if found := re.search(r"[0-9] ?[xX×] ?10[-−–][0-9]+", text):
        raise InputError(f"{quoted(found[0])} may have lost its raised exponent: write 1.5e-3, or use * for a product")
    text = _UPRIGHT.sub(r"{\1}", _SPACING.sub(" ", text))
    if not text.isascii():
        text = re.sub("(?<=log)[₀-₉]+", lambda m: f"_{unicodedata.normalize('NFKC', m[0])} ", text)
        text = _RAISED.sub(lambda m: f"^({unicodedata.normalize('NFKC', m[0])})", text)
        text = _VULGAR.sub(lambda m: f"({m[1] or 0}+{unicodedata.normalize('NFKC', m[2])})", text)
    return text


def tokenise(text: str) -> list[Token]:
    tokens, position, spaced = [], 0, False
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise InputError(f"cannot read {quoted(text)}: unexpected {text[position]!r}")
        kind = match.lastgroup or ""
        if kind != "space":
            word = SPELLINGS.get(match[kind], match[kind])
            if kind != "quoted" and word not in (r"\frac", r"\sqrt") and word[0] == "\\":
                word = word[1:]
            if kind in ("name", "command") or word == "oo":
                kind = "name" if word[0].isalpha() else "sign"
                word = word.replace("{", "").replace("}", "")
            tokens.append(Token(kind, word, spaced, match.start(), match.end()))
        position, spaced = match.end(), kind == "space"
    return [*tokens, Token("end", "", spaced, position, position)]
