"""An author's mathematics, set again from its tree."""

from collections.abc import Iterable

from exactproj.reading.authored import DOUBLE_STRUCK, SIGNS, Node
from exactproj.render.boxes import Box, box
from exactproj.render.latex_notation import Latex
from exactproj.render.notation import SUBSCRIPTS, SUPERSCRIPTS, Notation

SPACED = "+=<>±×≤≥≠≈≡∈∉⊂⊆⊃⊇→↦⇒⇐⇔⊕∩∪∣"  # in text
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303", "vec": "\u20d7"}
FENCES = {"bmatrix": "[]", "pmatrix": "()", "vmatrix": "||", "cases": "{}"}


def mathematics(node: Node, notation: Notation) -> Box:
    if isinstance(notation, Latex):
        return box(_latex_of(node.parts, notation), 0)
    return notation.atom(_text_of(node.parts).strip())


def _latex_of(nodes: Iterable[Node], n: Latex) -> str:
    return "".join(_latex(node, n) for node in nodes)


def _latex(node: Node, n: Latex) -> str:
    kind, text, parts = node
    match kind:
        case "sign":
            return f"\\{text} " if text in SIGNS else f" {text} " if text in "<>" else text
        case "operator":
            return rf"\operatorname{{{text}}}"
        case "words":
            return n.words(text).source
        case "space":
            return r"\ "
        case "call":
            return f"\\{text}" + "".join(f"{{{_latex_of(_inside(part), n)}}}" for part in parts)
        case "script":
            return f"{n.sub if text == '_' else text}{{{_latex_of(_inside(parts[0]), n)}}}"
        case "fenced":
            return rf"\left{_latex(parts[0], n)}{_latex_of(parts[1].parts, n)}\right{_latex(parts[2], n)}"
        case "rows":  # each cell is a group, so that a row cannot start with [ or with what Markdown takes for a list
            body = n.new_row.join(" & ".join(_latex(cell, n) for cell in line.parts) for line in parts)
            return rf"\begin{{{text}}} {body} \end{{{text}}}"
    return f"{{{_latex_of(parts, n)}}}"


def _text_of(nodes: Iterable[Node]) -> str:
    written = ""
    for node in nodes:
        piece = _text(node)
        is_between = piece in SPACED or piece in "-⊥" and written[-1:] not in " (["
        written += f" {piece} " if node.kind == "sign" and written and is_between else piece
    return written.replace("  ", " ")


def _text(node: Node) -> str:
    kind, text, parts = node
    inner = [_text_of(_inside(part)).strip() for part in parts] if kind in ("call", "script") else []
    match kind, text:
        case "sign", ",":
            return ", "
        case "sign", _:
            return SIGNS.get(text, text)
        case "operator" | "words" | "space", _:
            return text if kind == "words" else f"{text} "
        case "call", "frac":
            return f"({'/'.join(map(_bracketed, inner))})"
        case "call", "sqrt":
            return "√" + _bracketed(inner[0])
        case "call", "mathbb":
            return inner[0].translate({ord(letter): double for double, letter in DOUBLE_STRUCK.items()})
        case "call", _:
            return inner[0] + ACCENTS.get(text, "")
        case "script", _:
            small = (SUPERSCRIPTS | {"⊤": "ᵀ"}) if text == "^" else SUBSCRIPTS
            return (
                "".join(map(small.__getitem__, inner[0]))
                if set(inner[0]) <= small.keys()
                else text + _bracketed(inner[0])
            )
        case "fenced", _:
            return _text_of(part for part in parts if part.text != ".")
        case "rows", _:
            return "; ".join(", ".join(map(_text, line.parts)) for line in parts).join(FENCES[text])
    return _text_of(parts)


def _inside(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "group" else (node,)


def _bracketed(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"
