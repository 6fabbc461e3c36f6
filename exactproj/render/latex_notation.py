"""How mathematics is spelled in LaTeX, with the width that each piece will take."""

import re
from collections.abc import Sequence

from exactproj.render.boxes import ATOM, POWER, PRODUCT, SUM, Box, Edge, Trait, around, box, row
from exactproj.render.latex_words import Escaper
from exactproj.render.notation import GREEK, Notation

OPERATORS = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "ln", "det"}
OPERATORS |= {"arcsin", "arccos", "arctan"}


class Latex(Notation):
    line = 80.0
    new_row = r" \\ "
    sub = "_"
    aligned = r"\begin{aligned}", r"\end{aligned}"
    spellings: dict[str, tuple[str, float]] = {
        **{s: (f" {s} ", 2.6) for s in "+-=<>"},
        **{
            s: (f" \\{name} ", 2.8)
            for s, name in zip(
                "≈≠≤≥←↔×∈⊆⊥", "approx neq leq geq leftarrow leftrightarrow times in subseteq perp".split()
            )
        },
        "→": (r" \longrightarrow ", 4.4),
        "minus": ("-", 1.6),
        "times": (r" \cdot ", 1.5),
        "beside": (" ", 0.3),
        "tight": (" ", 0),
        ",": (", ", 1),
        "gap": (r", \qquad ", 5),
        "aside": (r" \qquad ", 4),
        "pi": (r"\pi ", 1.2),
        "e": (r"\mathrm{e}", 1),
        "i": (r"\mathrm{i}", 0.7),
        "oo": (r"\infty ", 2),
        "…": (r"\ldots ", 2.7),
        "⋯": (r"\cdots ", 2.7),
        "⋮": (r"\vdots ", 1),
        "⋱": (r"\ddots ", 2.5),
        "(": ("(", 0.8),
        ")": (")", 0.8),
        "/": ("/", 1),
        "⟨": (r"\langle ", 0.8),
        "⟩": (r"\rangle ", 0.8),
        "perp": (r"\perp ", 1.6),
        "&": (r"\text{ and }", 5),
        "or": (r"\text{ or }", 4),
        "star": (r"\ast ", 1),
        "plus": ("+", 1.6),
        "T": (r"\mathsf{T}", 1.4),
        "H": (r"\mathsf{H}", 1.4),
        "prime": (r"\prime ", 0.6),
        "bar": (r" \mid ", 1.6),
    }

    def __init__(self, round_brackets: bool = False) -> None:
        super().__init__(round_brackets)
        self.escaped = Escaper()

    def sign(self, key: str) -> Box:
        return box(*self.spellings[key])._replace(plain="pi" if key == "pi" else "")

    def words(self, text: str) -> Box:
        return box(rf"\text{{{self.escaped(text)}}}", len(text) * 1.1)

    def letter(self, name: str, *, bold: bool = False, hat: bool = False) -> Box:
        name = {letter: word for word, letter in GREEK.items()}.get(name, name)
        if name in GREEK:
            source, width = f"\\{name} ", 1.3
        elif not re.fullmatch("[A-Za-z]+", name):
            return self.words(name)
        else:
            font = r"\mathbf" if bold else r"\mathit" if len(name) > 1 else ""
            source, width = f"{font}{{{name}}}" if font else name, sum(1.6 if c.isupper() else 1.15 for c in name)
        if hat:
            return box(rf"\hat{{{source.strip()}}}", width)
        edge = Edge.WORD if len(name) > 1 and not bold and name not in GREEK else Edge.LETTER
        return box(source, width)._replace(first=edge, last=edge, plain="" if bold or edge is Edge.WORD else name)

    def subscript(self, base: Box, index: str) -> Box:
        return _scripted(base, f"{self.sub}{{{index}}}", 0.85 * len(index), ATOM, base.traits)

    def parens(self, inner: Box) -> Box:
        if inner.traits & Trait.TALL:
            return around(rf"\left({inner.source}\right)", inner.width + 3, ATOM, [inner])
        return super().parens(inner)

    def fenced(self, inner: Box, fence: str) -> Box:
        bar = "vert" if fence == "|" else "Vert"
        left, right = (r"\left", r"\right") if inner.last is Edge.MATRIX else ("", "")
        return around(rf"{left}\l{bar} {inner.source} {right}\r{bar} ", inner.width + 2, ATOM, [inner])

    def fraction(self, top: Box, bottom: Box) -> Box:
        source, width = rf"\frac{{{top.source}}}{{{bottom.source}}}", max(top.width, bottom.width) + 0.5
        return around(source, width, PRODUCT, [top, bottom], Trait.FRACTION | Trait.TALL)._replace(first=Edge.FRACTION)

    def juxtaposed(self, factors: Sequence[Box]) -> Box:
        if len(factors) == 1:
            return factors[0]
        parts: list[Box] = []
        for factor in (self.bound(factor, PRODUCT) for factor in factors):
            if parts:
                left, right = parts[-1], factor
                runs_on = right.first is Edge.DIGIT or right.first is Edge.FRACTION and left.last is not Edge.MATRIX
                wordy = Edge.WORD in (left.first, right.first)
                parts.append(self.sign("times" if runs_on or wordy else "beside"))
            parts.append(factor)
        return row(parts)

    def power(self, base: Box, exponent: Box) -> Box:
        base = self.bound(base, ATOM)
        return _scripted(base, f"^{{{exponent.source}}}", 0.85 * exponent.width, POWER, base.traits | exponent.traits)

    def roughly(self, decimal: Box) -> Box:
        return box(rf"{{\approx}}{{{decimal.source}}}", decimal.width + 1.6, SUM)

    def scientific(self, mantissa: str, exponent: Box) -> Box:
        return row([self.atom(mantissa), self.sign("×"), self.power(box("10"), exponent)])

    def root(self, inner: Box, index: int) -> Box:
        return around(
            rf"\sqrt{f'[{index}]' if index > 2 else ''}{{{inner.source}}}",
            inner.width + 2.2,
            POWER,
            [inner],
            Trait.TALL,
        )

    def function(self, name: str, argument: Box, exponent: Box | None = None) -> Box:
        command = f"\\{name}" if name in OPERATORS else name if len(name) == 1 else rf"\mathrm{{{name}}}"
        head = box(command, len(name) + 0.5)
        head = head if exponent is None else self.power(head, exponent)
        if name in OPERATORS and (argument.plain.islower() or argument.plain.isdigit()):
            return row([head, self.sign("beside"), argument], PRODUCT)
        return row([head, self.parens(argument)], ATOM if exponent is None else POWER)

    def integral(self, integrand: Box, variable: Box, lower: Box, upper: Box) -> Box:
        head = box(rf"\int{self.sub}{{{lower.source}}}^{{{upper.source}}} ", 3 + max(lower.width, upper.width))
        return row([head._replace(traits=Trait.TALL), self.bound(integrand, PRODUCT), box(r"\ d", 1.8), variable], SUM)

    def cases(self, branches: Sequence[tuple[Box, Box | None]]) -> Box:
        pairs = [(value, self.words("otherwise") if when is None else when) for value, when in branches]
        body = self.new_row.join(f"{value.source} & {when.source}" for value, when in pairs)
        width = max(value.width for value, _ in pairs) + max(when.width for _, when in pairs) + 5
        return _rows(rf"\begin{{cases}} {body} \end{{cases}}", width, pairs)._replace(level=SUM)

    def arrow(self, labels: Sequence[Box]) -> Box:
        stack = self.new_row.join(label.source for label in labels)
        stack = rf"\substack{{{stack}}}" if len(labels) > 1 else stack
        return box(rf" \xrightarrow{{{stack}}} ", 0.7 * max(label.width for label in labels) + 3)

    def matrix(self, cells: Sequence[Sequence[Box]], bar: int | None = None) -> Box:
        widths = [max(cell.width for cell in column) for column in zip(*cells)]
        tall = any(cell.traits & Trait.FRACTION for entries in cells for cell in entries)
        body = self._row_break(tall).join(" & ".join(cell.source for cell in entries) for entries in cells)
        width = sum(widths) + 1.85 * len(widths) + 1.5
        if bar is None and len(widths) <= 10:  # amsmath's own matrices stop at ten columns
            name = "pmatrix" if self.round else "bmatrix"
            return _rows(rf"\begin{{{name}}} {body} \end{{{name}}}", width, cells)
        layout = "".join(("|" if j == bar else "") + "c" for j in range(len(widths)))
        left, right = "()" if self.round else "[]"
        return _rows(rf"\left{left}\begin{{array}}{{{layout}}} {body} \end{{array}}\right{right}", width + 2, cells)

    def height(self, inner: Box) -> int:
        return 2 + inner.breaks

    def stacked(self, head: Box, lines: Sequence[Box]) -> Box:
        body = self._row_break(True).join(f"&{line.source}" for line in lines)
        begin, end = self.aligned
        return box(f"{begin} {head.source} {body} {end}", head.width + max(b.width for b in lines))

    def framed(self, inner: Box) -> Box:
        return box(rf"\boxed{{{inner.source}}}", inner.width + 1.5)

    def _row_break(self, tall: bool) -> str:
        return r" \\[5pt] " if tall else self.new_row


class WebLatex(Latex):
    """Free of what Markdown would take for its own: \\\\ inside a line, and an underscore next to a letter."""

    line = 68.0
    new_row = " \\\\\n"
    sub = " _ "
    marks = {"[": r"\lbrack ", "]": r"\rbrack ", "_": r"\underline{\phantom{i}}"}

    def words(self, text: str) -> Box:
        parts = []
        for k, piece in enumerate(re.split(r"([][_])", text)):
            safe = "".join(c if c.isalnum() or c in " .,:;()+-=/" else "·" for c in piece)
            parts.append(self.marks[piece] if k % 2 else (rf"\text{{{safe}}}" if piece else ""))
        return box("".join(parts) or r"\text{}", len(text))

    def _row_break(self, tall: bool) -> str:
        return self.new_row


def _scripted(base: Box, script: str, width: float, level: int, traits: int) -> Box:
    return base._replace(lines=(base.source + script,), width=base.width + width, level=level, traits=traits, plain="")


def _rows(source: str, width: float, cells: Sequence[Sequence[Box]]) -> Box:
    grid = around(source, width, ATOM, (cell for entries in cells for cell in entries), Trait.TALL)
    return grid._replace(first=Edge.MATRIX, last=Edge.MATRIX, breaks=grid.breaks + len(cells) - 1)
