"""One self-contained web page: the LaTeX converted to MathML, with no script and no network."""

import re
from html import escape

from latex2mathml.converter import convert

from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.proof.document import Document
from exactproj.proof.facts import Facts
from exactproj.proof.problem import Problem
from exactproj.proof.terms import Value
from exactproj.render.boxes import Box, row
from exactproj.render.latex_notation import WebLatex
from exactproj.render.layout import Lines
from exactproj.render.style import Style
from exactproj.render.terms import Terms
from exactproj.render.values import COLUMNS
from exactproj.render.writer import Words, Writer

PAGE = """
body { font: 18px/1.5 "Latin Modern Roman", Georgia, serif; max-width: 44em; margin: 2em auto;
       padding: 0 1em; color: #111; background: #fff }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math }
@media (max-width: 40em) { body { font-size: 15px } }
"""
# What a fragment needs, wherever it is put.
STYLESHEET = """
body { overflow-wrap: anywhere }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin-top: 1.6em } h3 { font-size: 1em }
.display, .table { overflow-x: auto; overflow-y: hidden; margin: .7em 0; padding: .2em 0 }
.display > p { display: flex; flex-wrap: wrap; justify-content: safe center; align-items: baseline;
               gap: .5em 2em; margin: 0 }
.display > div { display: grid; grid-template-columns: auto auto; width: max-content;
                 margin: auto; align-items: baseline; row-gap: .5em }
.whole { white-space: nowrap }
mtd { padding: .22em .45em }
menclose { border: 1px solid; padding: .4em }
table { border-collapse: collapse; margin: auto; white-space: nowrap }
th { border-bottom: 1px solid } th, td { padding: .15em .6em; text-align: right }
th:first-child, td:first-child { text-align: left }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid #bbb }
.paper { break-before: page } .name { border-bottom: 1px solid; max-width: 24em }
summary { cursor: pointer } img { display: block; max-width: 100%; max-height: 30em; margin: auto }
@media print {
  body { font-size: 11pt; max-width: none; margin: 0 }
  .display, .table { overflow: visible; break-inside: avoid }
  h2, h3 { break-after: avoid }
  details::details-content { content-visibility: visible }
}
"""

# Browsers draw only MathML Core, which has no lines between columns.
BARS = ", ".join(f'mtable[columnlines^="{"none " * k}solid"] mtd:nth-child({k + 2})' for k in range(COLUMNS))
STYLESHEET += BARS + " { border-left: 1px solid }\n"


class _Convertible(WebLatex):
    new_row, sub = r" \\ ", "_"

    aligned = r"\begin{array}{rl}", r"\end{array}"
    spellings = WebLatex.spellings | {"→": (r" \ \longrightarrow \ ", 4.4)}

    def fenced(self, inner: Box, fence: str) -> Box:
        """In a group, or the bars would grow as tall as the whole line."""
        fenced = super().fenced(inner, fence)
        return fenced._replace(lines=(f"{{{fenced.source}}}",))


class HtmlWriter(Writer):
    def __init__(self, style: Style, *, fragment: bool = False) -> None:
        super().__init__(style)
        self.fragment = fragment
        self.notation = _Convertible(style.brackets == "round")

    def heading(self, words: Words, depth: int) -> str:
        return f"<h{depth + 1}>{_inline(words)}</h{depth + 1}>"

    def paragraph(self, words: Words) -> str:
        return f"<p>{_inline(words)}</p>"

    def display(self, lines: Lines) -> str:
        if lines.head is None and len(lines.lines) == 1:  # formulas side by side wrap on a phone
            formulas = "".join(_math(formula, True) for formula in lines.apart or lines.lines)
            return f'<div class="display"><p>{formulas}</p></div>'
        heads = [lines.head or row([]), *[row([])] * len(lines.lines)]
        cells = "".join(f"<span>{_math(b, True)}</span>" for pair in zip(heads, lines.lines) for b in pair)
        return f'<div class="display"><div>{cells}</div></div>'

    def table(self, rows: list[list[Words]]) -> str:
        tags = ["th", *["td"] * len(rows)]
        body = "".join(
            "<tr>" + "".join(f"<{tag}>{_inline(cell)}</{tag}>" for cell in line) + "</tr>"
            for tag, line in zip(tags, rows)
        )
        return f'<div class="table"><table>{body}</table></div>'

    def folded(self, summary: str, body: list[str]) -> list[str]:
        return [f"<details><summary>{escape(summary)}</summary>", *body, "</details>"]

    def figure(self, address: str) -> list[str]:
        return [f'<img alt="The picture of this problem" src="{escape(address)}">']

    def quotation(self, paragraphs: list[str]) -> list[str]:
        return ["<blockquote>", *paragraphs, "</blockquote>"]

    def cover(self, title: str, *, is_first: bool) -> list[str]:
        return [f"<h1{'' if is_first else ' class=paper'}>{escape(title)}</h1>", '<p class="name">Name:</p>']

    def with_room(self, question: list[str], centimetres: float) -> list[str]:
        return [f'<section style="break-inside: avoid; padding-bottom: {centimetres:g}cm">', *question, "</section>"]

    def whole(self, title: str, body: list[str]) -> str:
        if self.fragment:
            return "\n".join([*body, ""])
        head = (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(title)}</title>\n<style>{PAGE}{STYLESHEET}</style>"
        )
        return "\n".join([head, *body, "</html>\n"])


def matrix_as_mathml(M: Mat, numbers: Field, *, has_decimals: bool) -> str:
    """A matrix by itself."""
    terms = Terms(Document(Facts(Problem("laws", numbers)), ()), _Convertible(), Style())
    return _math(terms(Value(M, "positional" if has_decimals else "plain"), terms.n.line), True)


def _inline(words: Words) -> str:
    """A browser would break a line between a formula and the punctuation after it."""
    markup = "".join(escape(word) if isinstance(word, str) else _math(word, False) for word in words)
    return re.sub(r"(<math(?:(?!</math>).)*</math>[.,:;])", r'<span class="whole">\1</span>', markup)


def _math(formula: Box, large: bool) -> str:
    if not formula.source:
        return ""
    markup = convert(formula.source).replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return markup.replace('display="inline"', 'displaystyle="true"') if large else markup
