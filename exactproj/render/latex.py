"""LaTeX, as a whole document or as a fragment that needs only amsmath, amssymb and graphicx."""

import re

from exactproj.render.boxes import Box
from exactproj.render.latex_notation import Latex
from exactproj.render.latex_words import CYRILLIC_PREAMBLE
from exactproj.render.layout import Lines
from exactproj.render.style import Style
from exactproj.render.writer import Words, Writer

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,graphicx}
\usepackage[margin=1in]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy
\raggedbottom"""
SECTIONS = ("section", "subsection", "subsubsection")


class LatexWriter(Writer):
    def __init__(self, style: Style, *, fragment: bool = False) -> None:
        super().__init__(style)
        self.notation: Latex = Latex(style.brackets == "round")
        self.fragment = fragment
        if fragment:  # it may be pasted into the narrow text of a slide
            self.notation.line = 54

    def heading(self, words: Words, depth: int) -> str:
        if self.fragment:  # the document that it is pasted into has its own sections, and a slide may have none
            return rf"\par\medskip\noindent\textbf{{{self.paragraph(words)}}}\par\nopagebreak"
        return rf"\{SECTIONS[depth]}*{{{self.paragraph(words)}}}"

    def paragraph(self, words: Words) -> str:
        return "".join(self._breakable(w) if isinstance(w, str) else f"${w.source.strip()}$" for w in words)

    def display(self, lines: Lines) -> str:
        if lines.head is None and len(lines.lines) == 1:
            return f"\\[\n{self._fitted(lines.lines[0], 0)}\n\\]"
        head, indent = (lines.head.source, lines.head.width) if lines.head else ("", 0)
        rows = [f"&{self._fitted(line, indent)}" for line in lines.lines]
        body = (r" \displaybreak[0]\\" + ("" if lines.tight else "[2pt]") + "\n").join(rows)
        return f"\\begin{{align*}}\n{head} {body}\n\\end{{align*}}"

    def table(self, rows: list[list[Words]]) -> str:
        header, *body = (" & ".join(map(self.paragraph, line)) + r" \\" for line in rows)
        layout = "l" + "r" * (len(rows[0]) - 1)
        table = "\n".join([rf"\begin{{tabular}}{{{layout}}}", header + r" \hline", *body, r"\end{tabular}"])
        return f"\\begin{{center}}\\renewcommand{{\\arraystretch}}{{1.2}}\n{_shrunk(table, 1)}\n\\end{{center}}"

    def figure(self, address: str) -> list[str]:
        size = r"width=0.85\linewidth,height=0.36\textheight,keepaspectratio"
        return [f"\\begin{{center}}\n\\includegraphics[{size}]{{{address}}}\n\\end{{center}}"]

    def quotation(self, paragraphs: list[str]) -> list[str]:
        return [f"\\begin{{quote}}\\itshape\n{_joined(paragraphs)}\n\\end{{quote}}"]

    def cover(self, title: str, *, is_first: bool) -> list[str]:
        start = "" if is_first else "\\clearpage\\setcounter{page}{1}\n"
        return [start + self.heading([title], 0), r"\bigskip\noindent Name: \rule[-2pt]{0.6\linewidth}{0.4pt}"]

    def with_room(self, question: list[str], centimetres: float) -> list[str]:
        opening = r"\medskip\noindent\begin{minipage}{\linewidth}\setlength{\parskip}{6pt}"
        return [opening, *question, rf"\rule{{0pt}}{{{centimetres:g}cm}}\end{{minipage}}"]

    def whole(self, title: str, body: list[str]) -> str:
        text, has_cyrillic = _joined(body), bool(self.notation.escaped.cyrillic)
        self.notation.escaped.warn()
        if self.fragment:
            return ("\\providecommand\\cyrillic[2]{#2}\n" if has_cyrillic else "") + f"{text}\n"
        preamble = f"{PREAMBLE}\n{CYRILLIC_PREAMBLE}" if has_cyrillic else PREAMBLE
        return f"{preamble}\n\\begin{{document}}\n\n{text}\n\n\\end{{document}}\n"

    def _breakable(self, text: str) -> str:
        """TeX cannot hyphenate a path or a column name, so a long one is given places to break."""
        return r"\allowbreak{}".join(map(self.notation.escaped, re.split(r"(?<=\S{24})(?=\S{4})", text)))

    def _fitted(self, line: Box, indent: float) -> str:
        """Widths are estimates, so a line near the margin is scaled down if TeX finds it too wide."""
        source = line.source.strip()
        if line.width + indent < 0.8 * self.notation.line:
            return source
        share = 1 - (indent + 2) / self.notation.line if indent else 1
        return _shrunk(rf"$\displaystyle {{}}{source}$", share)


def _shrunk(material: str, share: float) -> str:
    room = r"\linewidth" if share == 1 else rf"{share:.2f}\linewidth"
    return rf"\resizebox{{\ifdim\width>{room}{room}\else\width\fi}}{{!}}{{{material}}}"


def _joined(parts: list[str]) -> str:
    """A blank line before a display would add an empty line to the page."""
    return "".join(("\n" if p.startswith(("\\[", r"\begin{align")) else "\n\n") + p for p in parts).strip()
