"""An author's own words. Mathematics between $ signs is read into a tree, from a list of allowed commands.

Every format prints from the tree, so nothing that the author typed reaches TeX or a browser as it was typed.
"""

import re
from typing import Literal, NamedTuple

from exactproj import limits
from exactproj.errors import InputError, quoted, shortened


def _table(text: str) -> dict[str, str]:
    return dict(zip(text.split()[::2], text.split()[1::2]))


# Each command with its character.
SIGNS = _table(
    """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ
    pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π
    Sigma Σ Phi Φ Psi Ψ Omega Ω perp ⊥ parallel ∥ top ⊤ dagger † ast ∗ cdot ⋅ times × div ÷ pm ± mp ∓ circ ∘ oplus ⊕
    otimes ⊗ cap ∩ cup ∪ setminus ∖ le ≤ ge ≥ ne ≠ approx ≈ equiv ≡ sim ∼ in ∈ notin ∉ subset ⊂ subseteq ⊆ supset ⊃
    supseteq ⊇ to → mapsto ↦ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ forall ∀ exists ∃ emptyset ∅ infty ∞ partial ∂
    nabla ∇ ell ℓ angle ∠ sum ∑ prod ∏ int ∫ ldots … cdots ⋯ vdots ⋮ ddots ⋱ langle ⟨ rangle ⟩ lbrace { rbrace }
    Vert ‖ vert | mid ∣ prime ′"""
)
OPERATORS = "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan exp log ln det dim ker deg min max lim".split()
# How many arguments each takes.
CALLS = {"frac": 2, "sqrt": 1} | dict.fromkeys(
    "hat bar tilde vec overline mathbf mathbb mathcal mathrm mathsf".split(), 1
)
ENVIRONMENTS = ("bmatrix", "pmatrix", "vmatrix", "cases")
OTHER_SPELLINGS = _table(
    r"""leq le geq ge neq ne dots ldots rightarrow to implies Rightarrow iff Leftrightarrow { lbrace } rbrace | Vert
    lVert Vert rVert Vert lvert vert rvert vert bot perp intercal top dfrac frac tfrac frac widehat hat bm mathbf
    boldsymbol mathbf textrm text mbox text"""
)
SPACES = (",", ";", ":", "!", " ", "quad", "qquad")
DELIMITERS = ("(", ")", "[", "]", ".", "vert", "Vert", "lbrace", "rbrace", "langle", "rangle")
BY_CHARACTER = {character: name for name, character in SIGNS.items()} | {"*": "ast"}
DOUBLE_STRUCK = dict(zip("ℝℂℚℤℕ", "RCQZN"))
# A pair of dollars is not mathematics in "$5 and $10", in "5$ and 10$", or in "$5 for $x$".
_INSIDE = r"((?:[^$\\]|\\.)+)"
_MATHEMATICS = re.compile(rf"\\\$|\$\${_INSIDE}\$\$|(?<![0-9])\$(?![0-9][^$]* \$){_INSIDE}\$(?![0-9])", re.DOTALL)
_TOKEN = re.compile(r"\\(?:text|textrm|mbox|operatorname|begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S", re.DOTALL)


class Node(NamedTuple):
    """A `sign` is a character or a command. `rows` holds a group of cells for each row of its environment."""

    kind: Literal["sign", "operator", "words", "space", "group", "call", "script", "fenced", "rows", "display"]
    text: str = ""
    parts: tuple[Node, ...] = ()


type Paragraph = tuple[str | Node, ...]
type Prose = tuple[Paragraph, ...]


def prose(text: str) -> Prose:
    """An empty line starts a paragraph."""
    return tuple(_paragraph(part) for part in re.split(r"\n\s*\n", text.strip()) if part)


def _paragraph(text: str) -> Paragraph:
    parts, position = list[str | Node](), 0
    for match in _MATHEMATICS.finditer(text := " ".join(text.split())):
        parts.append(text[position : match.start()])
        if source := match[1] or match[2]:
            parts.append(Node("display" if match[1] else "group", "", _Parser(source).until("")))
        else:
            parts.append("$")
        position = match.end()
    return tuple(part for part in (*parts, text[position:]) if part)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.tokens, self.depth = source, ["", *reversed(_TOKEN.findall(source))], 0

    def until(self, *ends: str) -> tuple[Node, ...]:
        """The nodes before the first of these tokens, which is left in place."""
        nodes, marks = list[Node](), ""
        while self.tokens[-1] not in ends:
            if (mark := self.tokens[-1]) in ("^", "_", "'"):
                if (mark in marks and mark != "'") or mark == "'" and "^" in marks:
                    raise self.error("it has two exponents or two subscripts in a row: put braces round the first")
                marks += self.tokens.pop()
                nodes.append(Node("sign", mark) if mark == "'" else Node("script", mark, (self.atom(),)))
            else:
                nodes.append(self.atom())
                marks = ""
        return tuple(nodes)

    def atom(self) -> Node:
        self.depth += 1
        limits.require(self.depth, limits.NESTING, "the depth of braces")
        node = self.command(token[1:]) if (token := self.take()).startswith("\\") else self.character(token)
        self.depth -= 1
        return node

    def take(self) -> str:
        if not self.tokens[-1]:
            raise self.error("it ends too soon, or a brace is not closed")
        return self.tokens.pop()

    def character(self, token: str) -> Node:
        if token == "{":
            parts = self.until("}")
            self.take()
            return Node("group", "", parts)
        if token in DOUBLE_STRUCK:
            return Node("call", "mathbb", (Node("sign", DOUBLE_STRUCK[token]),))
        if token.isascii() and token.isalnum() or token in "+-−=<>()[],.;:!?/":
            return Node("sign", token.replace("−", "-"))
        if token in BY_CHARACTER and token != "}":
            return Node("sign", BY_CHARACTER[token])
        if token == "~":
            return Node("space")
        raise self.error(f"{quoted(token)} has no place in it")

    def command(self, token: str) -> Node:
        name, argument = re.findall(r"(?s)([a-zA-Z]+|.)\s*(?:\{(.*)\})?", token)[0]
        name = OTHER_SPELLINGS.get(name, name)
        if name in SIGNS or name in OPERATORS:
            return Node("sign" if name in SIGNS else "operator", name)
        if name in SPACES:
            return Node("space")
        if name in CALLS and not (name == "sqrt" and self.tokens[-1] == "["):
            return Node("call", name, tuple(self.atom() for _ in range(CALLS[name])))
        if name == "operatorname" and argument.isascii() and argument.isalpha():
            return Node("operator", argument)
        if name == "%" or name == "text" and argument:
            return Node("words", argument or name)
        if name == "left":
            return self.fenced()
        if name == "begin" and argument in ENVIRONMENTS:
            return self.rows(argument)
        raise self.error(f"\\{shortened(token)} is not among the allowed commands, which docs/instructors.md lists")

    def fenced(self) -> Node:
        left, inside, _, right = self.atom(), self.until("\\right"), self.take(), self.atom()
        if not all(end.kind == "sign" and end.text in DELIMITERS for end in (left, right)):
            raise self.error("\\left and \\right need brackets or bars")
        return Node("fenced", "", (left, Node("group", "", inside), right))

    def rows(self, environment: str) -> Node:
        rows, end = [list[Node]()], f"\\end{{{environment}}}"
        while True:
            rows[-1].append(Node("group", "", self.until("&", "\\\\", end)))
            if (token := self.take()) == end:
                break
            rows += [[]] if token != "&" else []
        limits.require(max(map(len, rows)), 2 if environment == "cases" else 10, f"a row of {environment}")
        return Node(
            "rows", environment, tuple(Node("group", "", tuple(row)) for row in rows if any(cell.parts for cell in row))
        )

    def error(self, cause: str) -> InputError:
        return InputError(f"cannot read the mathematics ${shortened(self.source)}$: {cause}")
