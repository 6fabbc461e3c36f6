"""What each name is called on the page."""

import re

import sympy as sp

from exactproj.exact.symbolic import SymbolicMat
from exactproj.exact.tidy import to_expr
from exactproj.proof.document import Document
from exactproj.render.boxes import ATOM, Box
from exactproj.render.notation import Notation, name_parts
from exactproj.render.style import Style

LETTERS = {"S": "Sigma", "ridge": "lambda", "orthogonal_basis": "U", "null_basis": "N"}
LETTERS_OF_KIND = {
    "fit": {"x_hat": "beta_hat", "b": "y", "x_0": "beta_0", "projection": "y_hat"},
    "approximate": {"x_hat": "c_hat", "c": "r", "x_0": "c_0"},
}
WORDS = {"sse": "SSE", "total": "SST"}


class Names:
    def __init__(self, document: Document, notation: Notation, style: Style) -> None:
        self.n, self.style, self.facts = notation, style, document.facts
        self.letters = LETTERS | {"projection": style.projection, "error": style.error}
        self.letters |= LETTERS_OF_KIND.get(self.facts.kind, {})
        if "null_basis" in self.facts and self.facts.values["null_basis"].n == 1:
            self.letters["null_basis"] = "n"
        generators = self.facts.numbers.generators
        # Matrices and vectors turn bold when a parameter, or Euler's e, has one of their letters.
        self.taken = {name_parts(s.name)[0] for s in self.facts.numbers.parameters}
        self.taken |= {"e"} if any(g is sp.E or g.has(sp.exp) for g in generators) else set()
        ours = {name_parts(self.letters.get(key, key).replace("_hat", ""))[0] for key in self.facts.values}
        self.bold = bool(self.taken & ours - {"lambda", "c", "s", "y", "G", "X"})
        complex_input = any(
            not M.H.equals(M.T) for key, M in self.facts.values.items() if sp.I in generators and len(key) == 1
        )
        self.adjoint = notation.sign("H" if complex_input else style.transpose)
        self.roots = self._roots()

    def __call__(self, key: str) -> Box:
        n = self.n
        if key in WORDS:
            return n.words(WORDS[key])
        if key in ("pinv", "S_plus"):
            return n.power(self("A" if key == "pinv" else "S"), n.sign("plus"))
        if key == "distance":
            return self.norm(self("error"), "W" in self.facts)
        whole, index = (m[1], m[2]) if (m := re.fullmatch(r"(x_hat|c)_([0-9]+)", key)) else (key, "")
        letter = self.letters.get(whole, whole) + (f"_{index}" if index else "")
        if key == "ridge" and "lambda" in self.taken:
            letter = "rho" if "rho" not in self.taken else "kappa"
        starred = whole == "x_hat" and self.style.solution == "star"
        name = n.symbol(letter.replace("_hat", ""), bold=self.bold and not index, hat="_hat" in letter and not starred)
        return n.power(name, n.sign("star")) if starred else name

    def norm(self, inner: Box, weighted: bool) -> Box:
        plain = self.n.fenced(inner, "‖")
        return self.n.subscript(plain, "W")._replace(level=ATOM) if weighted else plain

    def _roots(self) -> dict[sp.Expr, str]:
        """An eigenvalue that is a CRootOf keeps its own name; any other is called ρₖ."""
        values, found = self.facts.values, {}
        for key, M in values.items():
            if key.startswith("lambda_") and isinstance(M, SymbolicMat):
                found.setdefault(to_expr(M[0, 0]), key)
        roots = dict.fromkeys(r for g in reversed(self.facts.numbers.generators) for r in g.atoms(sp.CRootOf))
        roots |= dict.fromkeys(r for e in self.facts.formulas.get("at", ()) for r in e.atoms(sp.CRootOf))
        return {root: found.get(root, f"rho_{k + 1}") for k, root in enumerate(roots)}
