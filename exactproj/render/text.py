"""Plain text that fits 80 columns."""

import textwrap

from exactproj.render.boxes import columns, row
from exactproj.render.layout import Lines
from exactproj.render.notation import Ascii, Notation
from exactproj.render.style import Style
from exactproj.render.writer import Words, Writer

GLUE = "\ue000"  # a space inside a formula, while lines are being broken


class TextWriter(Writer):
    def __init__(self, style: Style, *, ascii_only: bool = False) -> None:
        super().__init__(style)
        self.notation = (Ascii if ascii_only else Notation)(style.brackets == "round")

    def heading(self, words: Words, depth: int) -> str:
        text = self.paragraph(words)
        rule = self.notation.atom("=─·"[depth] * max(map(columns, text.split("\n")))).source
        return f"{text}\n{rule}"

    def paragraph(self, words: Words) -> str:
        return textwrap.fill(self._joined(words, GLUE), 78, break_on_hyphens=False).replace(GLUE, " ")

    def display(self, lines: Lines) -> str:
        block = self.notation.stacked(lines.head or row([]), lines.lines)
        return "\n".join(f"  {line}".rstrip() for line in block.lines)

    def table(self, rows: list[list[Words]]) -> str:
        cells = [[self._joined(words, " ") for words in line] for line in rows]
        widths = [max(map(columns, column)) for column in zip(*cells)]
        cells.insert(1, [self.notation.atom("─" * width).source for width in widths])
        padding = [[" " * (w - columns(cell)) for cell, w in zip(line, widths)] for line in cells]
        return "\n".join(
            "  ".join(["", line[0] + pads[0], *map(str.__add__, pads[1:], line[1:])]).rstrip()
            for line, pads in zip(cells, padding)
        )

    def quotation(self, paragraphs: list[str]) -> list[str]:
        return [textwrap.indent("\n\n".join(paragraphs), "> ", lambda line: True).replace("> \n", ">\n")]

    def cover(self, title: str, *, is_first: bool) -> list[str]:
        return [("" if is_first else "\f") + self.heading([title], 0), "Name: " + "_" * 40]

    def with_room(self, question: list[str], centimetres: float) -> list[str]:
        return [*question, "\n" * round(2 * centimetres)]

    def whole(self, title: str, body: list[str]) -> str:
        return "\n\n".join(body) + "\n"

    def _joined(self, words: Words, space: str) -> str:
        return "".join(
            self.notation.words(word).source if isinstance(word, str) else word.source.replace(" ", space)
            for word in words
        )
