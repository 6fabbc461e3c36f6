"""Markdown with mathematics, as GitHub, Jupyter and pandoc read it."""

import re

from exactproj.render.latex_notation import WebLatex
from exactproj.render.layout import Lines
from exactproj.render.style import Style
from exactproj.render.writer import Words, Writer


class MarkdownWriter(Writer):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.notation: WebLatex = WebLatex(style.brackets == "round")

    def heading(self, words: Words, depth: int) -> str:
        return f"{'#' * (depth + 1)} {self.paragraph(words)}"

    def paragraph(self, words: Words) -> str:
        text = "".join(_escaped(w) if isinstance(w, str) else f"${w.source.strip()}$" for w in words)
        return re.sub(
            r"\A\s*([0-9]*)([-+.)=:])(?=\s|$|[-=])", lambda m: f"{m[1]}&#{ord(m[2])};", text
        )  # or a list would start

    def display(self, lines: Lines) -> str:
        head = lines.head.source if lines.head else ""
        if len(lines.lines) == 1:
            return f"$$\n{head}{lines.lines[0].source}\n$$"
        body = self.notation.new_row.join(f"& {line.source}" for line in lines.lines)
        return f"$$\n\\begin{{aligned}} {head} {body} \\end{{aligned}}\n$$"

    def table(self, rows: list[list[Words]]) -> str:
        cells = [list(map(self.paragraph, line)) for line in rows]
        cells.insert(1, [":--"] + ["--:"] * (len(rows[0]) - 1))
        return "\n".join(f"| {' | '.join(line)} |" for line in cells)

    def figure(self, address: str) -> list[str]:
        return [f"![The picture of this problem]({address})"]

    def quotation(self, paragraphs: list[str]) -> list[str]:
        return ["\n".join(f"> {line}".rstrip() for line in "\n\n".join(paragraphs).split("\n"))]

    def cover(self, title: str, *, is_first: bool) -> list[str]:
        return [*([] if is_first else ["* * *"]), self.heading([title], 0), "Name: " + r"\_" * 40]

    def with_room(self, question: list[str], centimetres: float) -> list[str]:
        return question + ["&nbsp;"] * round(centimetres)

    def whole(self, title: str, body: list[str]) -> str:
        return "\n\n".join(body) + "\n"


def _escaped(text: str) -> str:
    """A dollar needs an element of its own, or MathJax would still find it after Markdown."""
    text = re.sub(r"[\\`*_\[\]<>&|#~!@]|(?<=\w):(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", text)
    return re.sub(r"\s", " ", text).replace("$", "<span>&#36;</span>")
