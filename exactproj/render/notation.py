"""How mathematics is spelled in Unicode text. The other notations override what differs."""

import re
import unicodedata
from collections.abc import Sequence

from exactproj.render.boxes import ATOM, POWER, PRODUCT, SUM, Box, Edge, Trait, atom, columns, row, traits_of

GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
    )
)
SUBSCRIPTS = dict(zip("0123456789,ijkn", "₀₁₂₃₄₅₆₇₈₉,ᵢⱼₖₙ"))
SUPERSCRIPTS = dict(zip("0123456789-+THxn′*⊥", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀᴴˣⁿ′*⊥"))
LONGEST_NAME = 30


def name_parts(name: str) -> tuple[str, str]:
    """x1 and x_1 are both x with the subscript 1."""
    name = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 3] + "..."
    match = re.fullmatch(r"([^\W\d_]+)(?:_([A-Za-z0-9,]+)|([0-9]+))", name)
    return (match[1], match[2] or match[3]) if match else (name, "")


def spelling(name: str) -> tuple[str, str]:
    """The letters and the subscript that a name is printed with."""
    letters, index = name_parts(name)
    return GREEK.get(letters, letters), index


class Notation:
    line = 76.0  # the width of a display
    signs: dict[str, str] = {
        **{s: f" {s} " for s in "+-=≈≠<>≤≥→←↔×∈⊆⊥"},
        "minus": "-",
        "times": "·",
        "beside": " ",
        "tight": "",
        ",": ", ",
        "gap": ",   ",
        "aside": "    ",
        "pi": "π",
        "e": "e",
        "i": "i",
        "oo": "∞",
        "…": "…",
        "⋯": "⋯",
        "⋮": "⋮",
        "⋱": "⋱",
        "(": "(",
        ")": ")",
        "/": "/",
        "|": "|",
        "‖": "‖",
        "⟨": "⟨",
        "⟩": "⟩",
        "perp": "⊥",
        "&": " and ",
        "or": " or ",
        "T": "T",
        "H": "H",
        "prime": "′",
        "star": "*",
        "plus": "+",
        "bar": " | ",
    }

    def __init__(self, round_brackets: bool = False) -> None:
        self.round = round_brackets

    def atom(self, text: str, level: int = ATOM) -> Box:
        return atom(text, level)

    def sign(self, key: str) -> Box:
        return self.atom(self.signs[key])

    def words(self, text: str) -> Box:
        return self.atom("".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text))

    def letter(self, name: str, *, bold: bool = False, hat: bool = False) -> Box:
        text = GREEK.get(name, name)
        if bold and len(text) == 1 and text.isascii():
            case = "CAPITAL" if text.isupper() else "SMALL"
            text = unicodedata.lookup(f"MATHEMATICAL BOLD {case} {text.upper()}")
        return self.words(text + "\u0302" if hat else text)

    def symbol(self, name: str, *, bold: bool = False, hat: bool = False) -> Box:
        base, index = name_parts(name)
        letter = self.letter(base, bold=bold, hat=hat)
        return self.subscript(letter, index) if index else letter

    def subscript(self, base: Box, index: str) -> Box:
        small = all(c in SUBSCRIPTS for c in index)
        lowered = self.atom("".join(map(SUBSCRIPTS.__getitem__, index)) if small else f"_{index}")
        return row([base, lowered], ATOM)._replace(last=lowered.last if small else Edge.OPEN)

    def parens(self, inner: Box) -> Box:
        return row([self.sign("("), inner, self.sign(")")], ATOM)

    def bound(self, inner: Box, level: int) -> Box:
        """In brackets, unless it binds at least so tightly."""
        return inner if inner.level >= level else self.parens(inner)

    def fenced(self, inner: Box, fence: str) -> Box:
        return row([self.sign(fence), inner, self.sign(fence)], ATOM)

    def fraction(self, top: Box, bottom: Box) -> Box:
        slash = self.sign("/")._replace(traits=Trait.FRACTION)
        return row([self.bound(top, PRODUCT), slash, self.bound(bottom, POWER)])

    def juxtaposed(self, factors: Sequence[Box]) -> Box:
        """A product. A dot stands only where two factors would run together."""
        if len(factors) == 1:
            return factors[0]
        parts: list[Box] = []
        for factor in factors:
            tall = len(factor.lines) > 1 or factor.first is Edge.MATRIX
            quotient = factor.traits & Trait.FRACTION and factor.level == PRODUCT
            before_matrix = factor is not factors[-1] and len(factors[-1].lines) > 1
            factor = self.bound(factor, POWER if quotient and not before_matrix else PRODUCT)
            if parts:
                parts.append(
                    self.sign("beside" if tall or len(parts[-1].lines) > 1 else self._joint(parts[-1], factor))
                )
            parts.append(factor)
        return row(parts)

    def _joint(self, left: Box, right: Box) -> str:
        if right.first is Edge.DIGIT or right.first in (Edge.LETTER, Edge.WORD) and left.last is Edge.OPEN:
            return "times"
        wordy = Edge.WORD in (left.last, right.first)
        return "beside" if wordy and (not left.plain.isdigit() or right.traits & Trait.SPACE) else "tight"

    def power(self, base: Box, exponent: Box) -> Box:
        if all(c in SUPERSCRIPTS for c in exponent.source):
            raised = self.atom("".join(map(SUPERSCRIPTS.__getitem__, exponent.source)))
        else:
            raised = _left_open(row([self.atom("^"), self.bound(exponent, ATOM)]))
        return row([self.bound(base, ATOM), raised], POWER)

    def roughly(self, decimal: Box) -> Box:
        return row([self.atom("≈"), decimal], SUM)

    def scientific(self, mantissa: str, exponent: Box) -> Box:
        return self.atom(f"{mantissa}e{exponent.source}")

    def root(self, inner: Box, index: int) -> Box:
        if index > 4:
            return self.power(inner, self.atom(f"1/{index}", PRODUCT))
        return _left_open(row([self.atom("√∛∜"[index - 2]), self.bound(inner, ATOM)], POWER))

    def function(self, name: str, argument: Box, exponent: Box | None = None) -> Box:
        head = self.atom(name) if exponent is None else self.power(self.atom(name), exponent)
        return row([head, self.parens(argument)], ATOM if exponent is None else POWER)

    def integral(self, integrand: Box, variable: Box, lower: Box, upper: Box) -> Box:
        ends = row([self.atom("∫["), lower, self.sign(","), upper, self.atom("] ")])
        return row([ends, self.bound(integrand, PRODUCT), self.atom(" d"), variable], SUM)

    def cases(self, branches: Sequence[tuple[Box, Box | None]]) -> Box:
        parts = [
            row([value, self.atom(" otherwise")] if when is None else [value, self.atom(" if "), when, self.atom("; ")])
            for value, when in branches
        ]
        return row([self.atom("{"), *parts, self.atom("}")], ATOM)

    def arrow(self, labels: Sequence[Box]) -> Box:
        width = int(max(label.width for label in labels))
        lines = [f" {label.source}{' ' * int(width - label.width)}  " for label in labels]
        shaft = self.atom(f" {'─' * width}→ ")
        return Box((*lines, shaft.source), width + 3, ATOM, len(lines))

    def matrix(self, cells: Sequence[Sequence[Box]], bar: int | None = None) -> Box:
        widths = [max(cell.width for cell in column) for column in zip(*cells)]
        fences = "⎛⎞⎜⎟⎝⎠()" if self.round else "⎡⎤⎢⎥⎣⎦[]"
        lines, traits = [], traits_of([cell for entries in cells for cell in entries])
        for i, entries in enumerate(cells):
            k = 6 if len(cells) == 1 else 0 if i == 0 else 4 if i == len(cells) - 1 else 2
            padded = [" " * int(w - cell.width) + cell.source for cell, w in zip(entries, widths)]
            body = "".join((" │ " if j == bar else ("  " if j > 0 else "")) + x for j, x in enumerate(padded))
            lines.append(self.atom(fences[k] + body + fences[k + 1]).source)
        return Box(tuple(lines), columns(lines[0]), ATOM, (len(lines) - 1) // 2, Edge.MATRIX, Edge.MATRIX, traits)

    def height(self, inner: Box) -> int:
        return len(inner.lines)

    def stacked(self, head: Box, lines: Sequence[Box]) -> Box:
        """One under another, the later ones indented past the head."""
        indent = self.atom(" " * int(head.width))
        boxes = [row([indent if k else head, line]) for k, line in enumerate(lines)]
        width = max(b.width for b in boxes)
        gap = [" " * int(width)] if any(len(b.lines) > 1 for b in boxes) else []
        rows = [text for b in boxes for text in (*gap, *(x + " " * int(width - b.width) for x in b.lines))]
        return Box(tuple(rows[len(gap) :]), width)

    def framed(self, inner: Box) -> Box:
        rule = "─" * int(inner.width + 2)
        lines = [f"┌{rule}┐", *(f"│ {line} │" for line in inner.lines), f"└{rule}┘"]
        return Box(tuple(self.atom(line).source for line in lines), inner.width + 4, ATOM, inner.baseline + 1)


class Ascii(Notation):
    """The notation for terminals without Unicode. Each piece is respelled before it is measured."""

    SPELLINGS = {
        **{letter: name for name, letter in GREEK.items()},
        **{small: plain for plain, small in SUBSCRIPTS.items()},
        **dict(zip("⎡⎤⎢⎥⎣⎦⎛⎞⎜⎟⎝⎠│─┌┐└┘×·≈→⋮⋱′–", "[][][]()()()|-++++x*~>:.'-")),
        "≠": "!=",
        "∈": "in",
        "⊆": "in",
        "≤": "<=",
        "≥": ">=",
        "←": "<-",
        "↔": "<->",
        "∞": "oo",
        "…": "...",
        "⋯": "...",
        "‖": "||",
        "⟨": "<",
        "⟩": ">",
        "∫": "int",
        "\u0302": "hat",
        "“": '"',
        "”": '"',
        "−": "-",
        "ᵀ": "^T",
        "ᴴ": "^H",
        "²": "^2",
        "⁺": "^+",
        "⊥": "perpendicular to",
    }

    signs = Notation.signs | {"perp": "perp", "⊥": " perp "}

    def atom(self, text: str, level: int = ATOM) -> Box:
        plain = text.translate(str.maketrans(self.SPELLINGS)) if not text.isascii() else text
        return super().atom(unicodedata.normalize("NFKD", plain).encode("ascii", "replace").decode(), level)

    def power(self, base: Box, exponent: Box) -> Box:
        caret = self.atom("" if exponent.plain == "'" else "^")
        return row([self.bound(base, ATOM), caret, self.bound(exponent, ATOM)], POWER)

    def root(self, inner: Box, index: int) -> Box:
        if index == 2:
            return self.function("sqrt", inner)
        return self.power(inner, self.atom(f"1/{index}", PRODUCT))

    def _joint(self, left: Box, right: Box) -> str:
        return "times" if right.first is Edge.DIGIT else "beside"


def _left_open(text: Box) -> Box:
    """A root or a power whose end no bracket marks."""
    return text if text.last is Edge.SIGN else text._replace(last=Edge.OPEN)
