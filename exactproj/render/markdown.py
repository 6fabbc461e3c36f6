"""Markdown with mathematics, as GitHub and Jupyter render it."""

import re

from exactproj.render.latex_notation import WebLatex
from exactproj.render.layout import Lines
from exactproj.render.style import Style
from exactproj.render.writer import Words, Writer


class MarkdownWriter(Writer):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.notation = WebLatex(style.brackets == "round")

    def heading(self, words: Words, depth: int) -> str:
        return f"{'#' * (depth + 1)} {self.paragraph(words)}"

    def paragraph(self, words: Words) -> str:
        return "".join(_escaped(w) if isinstance(w, str) else f"${w.source.strip()}$" for w in words)

    def display(self, lines: Lines) -> str:
        head = lines.head.source if lines.head else ""
        if len(lines.lines) == 1:
            return f"$$\n{head}{lines.lines[0].source}\n$$"
        body = r" \cr ".join(f"& {line.source}" for line in lines.lines)
        return f"$$\n\\begin{{aligned}} {head} {body} \\end{{aligned}}\n$$"

    def table(self, rows: list[list[Words]]) -> str:
        cells = [list(map(self.paragraph, line)) for line in rows]
        cells.insert(1, [":--"] + ["--:"] * (len(rows[0]) - 1))
        return "\n".join(f"| {' | '.join(line)} |" for line in cells)

    def figure(self, address: str) -> list[str]:
        return [f"![The picture of this problem]({address})"]

    def whole(self, title: str, body: list[str]) -> str:
        return "\n\n".join([self.heading([title], 0), *body]) + "\n"


def _escaped(text: str) -> str:
    """A dollar needs an element of its own, or MathJax would still find it after Markdown."""
    text = re.sub(r"[\\`*_\[\]<>&|#~!@]|(?<=\w):(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", text)
    return re.sub(r"\s", " ", text).replace("$", "<span>&#36;</span>")
