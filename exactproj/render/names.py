"""What each name is called on the page."""

import re
from typing import Any

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.errors import InputError
from exactproj.exact.symbolic import SymbolicMat
from exactproj.exact.tidy import Printable, printable, to_expr
from exactproj.proof.document import Document
from exactproj.render.boxes import ATOM, Box
from exactproj.render.factors import Plain, assembled, elided, is_negative, split
from exactproj.render.notation import Notation, name_parts
from exactproj.render.style import Style

LETTERS = {"S": "Sigma", "ridge": "lambda", "orthogonal_basis": "U", "null_basis": "N", "complement": "V"}
LETTERS |= {"normal": "n", "origin": "v_0", "shifted": "w"}
LETTERS_OF_KIND = {
    "fit": {"x_hat": "beta_hat", "b": "y", "x_0": "beta_p", "projection": "y_hat"},
    "approximate": {"x_hat": "c_hat", "c": "r", "x_0": "c_0"},
}
SEVERAL_SIDES = {"b": "B", "B": "M", "x_hat": "X_hat", "x_0": "X_0", "projection": "B_hat", "error": "E"}
UNPRINTED = ("c", "s", "y", "G", "X", "Y", "Z", "H", "W_basis")  # witnesses, as a rule
WORDS = {"sse": "SSE", "total": "SST", "rank": "rank", "singular_values": "singular values"}
SETTINGS = {"A": "matrix", "b": "vector"}  # what `Style` calls them
LONG = 6  # terms, from which a denominator is given a letter


class Names:
    def __init__(self, document: Document, notation: Notation, style: Style) -> None:
        self.n, self.style, self.facts = notation, style, document.facts
        problem, chosen = (
            self.facts.problem,
            {key: name for key, name in style.letters.items() if name != Style().letters[key]},
        )
        self.letters = LETTERS | style.letters | LETTERS_OF_KIND.get(problem.kind, {})
        self.letters |= SEVERAL_SIDES if problem.b and problem.b.n > 1 else {}
        if problem.response is not None and not problem.response.is_Symbol:
            self.letters["b"] = "w" if style.error == "z" else "z"  # y is still the data
        self.letters |= {key: name for key, name in chosen.items() if (problem.kind, key) != ("fit", "projection")}
        if problem.kind == "prove":  # its letters are the user's own
            self.letters, chosen = {}, {}
        self._require_distinct(chosen)
        if (null_basis := self.facts.values.get("null_basis")) and null_basis.n == 1:
            self.letters["null_basis"] = "n"
        generators = self.facts.numbers.generators
        # Matrices and vectors turn bold when a parameter, or Euler's e, has one of their letters.
        self.taken = {name_parts(s.name)[0] for s in (*problem.numbers.parameters, *problem.unknowns)}
        self.taken |= {s.name for s in problem.coordinates} & {"w"} if problem.origin else set()
        self.taken |= {"e"} if any(g is sp.E or g.has(sp.exp) for g in generators) else set()
        ours = {name_parts(self.letters.get(key, key).replace("_hat", ""))[0] for key in self.facts.values}
        self.bold = bool(self.taken & ours - {"lambda", *UNPRINTED})
        complex_input = any(
            not M.H.equals(M.T) for key, M in self.facts.values.items() if self.facts.numbers.has_i and len(key) == 1
        )
        self.adjoint = notation.sign("H" if complex_input else style.transpose)
        self.unknown = "beta" if problem.kind == "fit" else "x"
        self.free = next(letter for letter in ("t", "s", "tau", "t_free") if letter not in self.taken)
        self.roots = self._roots()
        self.denominators: dict[sp.Expr, sp.Symbol] = {}
        # Polynomials of roots, and denominators, whose letters have been used and need explaining.
        self.pending: dict[sp.Basic, None] = {}
        self.explained: set[sp.Basic] = set()

    def __call__(self, key: str) -> Box:
        n = self.n
        if key in WORDS:
            return n.words(WORDS[key])
        if key in ("pinv", "S_plus"):
            return n.power(self("A" if key == "pinv" else "S"), n.sign("plus"))
        if key == "distance":
            return self.norm(self("error"), bool(self.facts.problem.W))
        whole, index = (m[1], m[2]) if (m := re.fullmatch(r"(x_hat|c)_([0-9]+)", key)) else (key, "")
        letter = self.letters.get(whole, whole) + (f"_{index}" if index else "")
        if key == "ridge" and "lambda" in self.taken:
            letter = "rho" if "rho" not in self.taken else "kappa"
        starred = whole == "x_hat" and self.style.solution == "star"
        return styled(n, letter, bold=self.bold and not index, starred=starred)

    @property
    def fitted(self) -> Box:
        """The fitted function, which is ŷ unless a function of y was fitted."""
        return self.n.symbol(self.letters["b"], hat=True)

    def has_subscript(self, key: str) -> bool:
        return bool(name_parts(self.letters.get(key, key).replace("_hat", ""))[1])

    def norm(self, inner: Box, weighted: bool) -> Box:
        plain = self.n.fenced(inner, "‖")
        return self.n.subscript(plain, "W")._replace(level=ATOM) if weighted else plain

    def expr(self, x: Any) -> Printable:
        """The value as it is printed, with a letter for each root without a formula, and each long denominator."""
        expr = x if sp.made(x) else printable(x)
        if isinstance(expr, Plain) or expr.is_Atom and not isinstance(expr, sp.CRootOf):
            return expr
        if self.facts.numbers.parameters:
            expr = self._abbreviated(expr)
        found = expr.atoms(sp.CRootOf) if self.roots else ()
        self.pending |= dict.fromkeys(root.poly for root in found if root.poly not in self.explained)
        return expr.xreplace({r: self.roots[r][0] / self.roots[r][1] for r in found}) if found else expr

    def _require_distinct(self, chosen: dict[str, str]) -> None:
        letters = {key: self.letters.get(key, key) for key in ("x", *self.facts.values) if key not in UNPRINTED}
        for key in chosen.keys() & letters.keys():
            if list(letters.values()).count(letters[key]) > 1:
                setting = SETTINGS.get(key, key)
                raise InputError(f"style: the {setting} cannot be {letters[key]}, which names something else here")

    def _abbreviated(self, expr: sp.Basic) -> sp.Basic:
        if isinstance(expr, sp.Ne) and len(expr.lhs.args) > 40 * LONG:
            return sp.Ne(elided(expr.lhs, LONG), expr.rhs, evaluate=False)
        if isinstance(expr, sp.Ne):
            return sp.Ne(self._letter(expr.lhs), expr.rhs, evaluate=False) if expr.rhs == 0 else expr
        if not isinstance(expr, sp.Expr) or expr.is_Add:
            return expr
        p, q, powers = split(expr)
        short = [(self._letter(b) if is_negative(k) or b in self.denominators else b, k) for b, k in powers]
        return expr if short == powers else assembled(fmpq(p, q), short)

    def _letter(self, base: sp.Expr) -> sp.Expr:
        if not base.is_Add or not LONG <= len(base.args) <= 40 * LONG:
            return base
        if base not in self.denominators:
            letter = "Delta" if "D" in self.taken else "D"
            self.denominators[base] = sp.Symbol(
                f"{letter}_{len(self.denominators) + 1}" if self.denominators else letter
            )
            self.pending[base] = None
        return self.denominators[base]

    def _roots(self) -> dict[sp.Expr, tuple[sp.Symbol, sp.Expr]]:
        """Each CRootOf with the symbol that stands for a multiple of it: its eigenvalue, or ρₖ."""
        found: dict[sp.Expr, tuple[sp.Symbol, sp.Expr]] = {}
        for key, M in self.facts.values.items():
            if key.startswith("lambda_") and isinstance(M, SymbolicMat):
                scale, root = to_expr(M[0, 0]).as_coeff_Mul()
                if isinstance(root, sp.CRootOf):
                    found.setdefault(root, (sp.Symbol(key), scale))
        sources = [*reversed(self.facts.numbers.generators), *self.facts.problem.at]
        for root in (root for expr in sources for root in expr.atoms(sp.CRootOf)):
            found.setdefault(root, (sp.Symbol(f"rho_{len(found) + 1}"), sp.S.One))
        return found


def styled(n: Notation, letter: str, *, bold: bool = False, starred: bool = False) -> Box:
    """A name as `Style` spells one, such as b_hat, b_W or b_perp."""
    name = n.symbol(re.sub("_hat|_perp|⊥", "", letter), bold=bold, hat="_hat" in letter and not starred)
    mark = "star" if starred else "perp" if letter.endswith(("_perp", "⊥")) else ""
    return n.power(name, n.sign(mark)) if mark else name


def in_picture(letter: str) -> str:
    """The same name, in the LaTeX that matplotlib sets."""
    from exactproj.render.latex_notation import Latex

    return styled(Latex(), letter).source
