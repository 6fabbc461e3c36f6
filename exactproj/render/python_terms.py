"""Terms and claims as Python on plain SymPy. A 1×1 value is a SymPy scalar there, and any other a Matrix."""

import keyword
import re
from collections.abc import Iterator

from flint import fmpq

from exactproj import deferred_sympy as sp
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import printable
from exactproj.proof import claims as c
from exactproj.proof import terms as t
from exactproj.proof.document import walk
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts, N, x
from exactproj.proof.models import basis_at
from exactproj.render.boxes import ATOM, POWER, PRODUCT, SUM
from exactproj.render.proofs import stated_chains
from exactproj.render.source import source

Code = tuple[str, int]  # with how tightly it binds
SHORT = {"projection": "p", "error": "e", "null_basis": "N"}


class Python:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.value = facts, Evaluator(facts)
        self.adjoint = ".H" if facts.numbers.has_i else ".T"

    def name(self, key: str) -> str:
        word = re.sub(r"\W", "_", SHORT.get(key, key))
        return f"{word}_" if keyword.iskeyword(word) else word

    def literal(self, M: Mat) -> str:
        if isinstance(M, DiagonalMat) and M.m > 1:
            return f"diag({', '.join(map(number, M.weights.entries()))})"
        if M.shape == (1, 1):
            return number(M.written(0, 0), is_alone=True)
        if not M.m * M.n:
            return f"zeros({M.m}, {M.n})"
        rows = [", ".join(map(number, line.entries())) for line in M.T.columns()]
        return f"Matrix([{', '.join(rows if M.n == 1 else (f'[{line}]' for line in rows))}])"

    def assertions(self, claim: c.Claim) -> Iterator[str]:
        """Nothing for a claim that only ties words to the problem, or that speaks of a letter without a value."""
        if isinstance(claim, c.Theorem) and claim.is_terse:  # its identities are tried on the numbers of the page
            for identity in stated_chains(claim):
                yield from self.assertions(identity)
        if any(isinstance(node, t.Name | t.Variable) and node.key not in self.facts.values for node in walk(claim)):
            return
        match claim:
            case c.Equal(terms):
                chain = list(dict.fromkeys(map(self, terms)))
                yield from [f"same({', '.join(chain)})"] if len(chain) > 1 else []
            case c.Unequal(left, right):
                yield f"not same({self(left)}, {self(right)})"
            case c.Shown(term, shown):
                yield f"same({self(term)}, {self(shown)})"
            case c.Combination(shown) | c.Curve(_, shown):
                yield f"same({self(x)}, {self(shown)})"
            case c.Assigned(index, shown):
                yield f"same({self(t.Part(x, index, None))}, {self(shown)})"
            case c.General(shortest, directions):
                yield from (f"same({self(x)}, {self(shortest)})", f"same({self(N)}, {self(directions)})")
            case c.Rank(term, witness):
                yield f"{self._matrix(term)}.rank(iszerofunc=is_zero) == {len(witness.rows)}"
            case c.Reduces(before, after) | c.RowStep(before, after):
                yield f"same(reduced({self._matrix(before)}), reduced({self._matrix(after)}))"
            case c.Staircase(term):
                yield f"{self._matrix(term)}.is_upper"
            case c.Characteristic(term, coefficients):
                yield f"same(Matrix({self._matrix(term)}.charpoly().all_coeffs()[::-1]), {self.literal(coefficients)})"

    def __call__(self, term: t.Term) -> str:
        return self._code(term)[0]

    def _code(self, term: t.Term) -> Code:
        match term:
            case t.Name(key) | t.Variable(key):
                return self.name(key), ATOM
            case t.Value(M):
                return self.literal(M), ATOM
            case t.Zero():
                return "0", ATOM
            case t.Identity(size):
                return f"eye({size})" if size != 1 else "1", ATOM
            case t.Group(inner):
                return self._bound(inner, ATOM), ATOM
            case t.Sum((first, *rest)):
                signed = (
                    f" - {self._bound(u.term, PRODUCT)}"
                    if isinstance(u, t.Negative)
                    else f" + {self._bound(u, PRODUCT)}"
                    for u in rest
                )
                return self(first) + "".join(signed), SUM
            case t.Negative(inner):
                return f"-{self._bound(inner, PRODUCT)}", SUM
            case t.Product(factors):
                return self._product(factors)
            case t.Quotient(top, bottom):
                return f"{self._bound(top, PRODUCT)} / {self._bound(bottom, POWER)}", PRODUCT
            case t.Adjoint(inner) if self._is_scalar(inner):
                return (f"conjugate({self(inner)})", ATOM) if self.adjoint == ".H" else self._code(inner)
            case t.Adjoint(inner):
                return self._bound(inner, ATOM) + self.adjoint, ATOM
            case t.Inverse(inner):
                return (
                    (f"1 / {self._bound(inner, POWER)}", PRODUCT)
                    if self._is_scalar(inner)
                    else (f"{self._bound(inner, ATOM)}.inv()", ATOM)
                )
            case t.Square(inner):
                return f"{self._bound(inner, ATOM)}**2", POWER
            case t.Power(inner, exponent):
                return f"{self._bound(inner, ATOM)}**{exponent}", POWER
            case t.Pseudoinverse(inner):
                return f"{self._matrix(inner)}.pinv()" + ("[0]" if self._is_scalar(inner) else ""), ATOM
            case t.Root(inner):
                return f"sqrt({self(inner)})", ATOM
            case t.NormSquared(inner, weight):
                return self._code(t.Trace(inner.H * weight * inner if weight else inner.H * inner))
            case t.Inner(left, right, weight):
                return self._code(left.H * weight * right)
            case t.Trace(inner) | t.Diagonal(inner) | t.Part(inner) if self._is_scalar(inner):
                return self._code(inner)
            case t.Trace(inner):
                return f"{self._bound(inner, ATOM)}.trace()", ATOM
            case t.Diagonal(inner):
                return f"{self._bound(inner, ATOM)}.diagonal()" + ("[0]" if self._is_scalar(term) else ".T"), ATOM
            case t.Part(inner, row, column):
                places = [str(k or 0) if k is not None or self._is_scalar(term) else ":" for k in (row, column)]
                return f"{self._bound(inner, ATOM)}[{', '.join(places)}]", ATOM
            case t.Blocks(((only,),)):
                return self._code(only)
            case t.Blocks(rows):
                return f"blocks({', '.join('[' + ', '.join(map(self, line)) + ']' for line in rows)})", ATOM
            case t.Integral(integrand, variable, lower, upper):
                return f"integral({', '.join(map(number, (integrand, variable, lower, upper)))})", ATOM
            case t.Fitted(point):
                return self._code(t.Value(basis_at(self.facts, point.matrix)) * x)
        raise TypeError(f"no way to write a {type(term).__name__} in Python")

    def _product(self, factors: tuple[t.Term, ...]) -> Code:
        """From the left. Where matrices multiply to a single entry, that entry is taken out."""
        code, shape = self._bound(factors[0], PRODUCT), self._shape(factors[0])
        for factor in factors[1:]:
            code, (m, n) = f"{code} * {self._bound(factor, POWER)}", self._shape(factor)
            are_matrices = (1, 1) not in (shape, (m, n))
            shape = (shape[0], n) if are_matrices else (m, n) if shape == (1, 1) else shape
            code = f"({code})[0]" if are_matrices and shape == (1, 1) else code
        return code, PRODUCT

    def _shape(self, term: t.Term) -> tuple[int, int]:
        """An inverse in a law has no witness, and so no value, but it has the shape of what it inverts."""
        match term:
            case t.Inverse(inner) | t.Group(inner) | t.Negative(inner) | t.Square(inner) | t.Sum((inner, *_)):
                return self._shape(inner)
            case t.Adjoint(inner):
                return self._shape(inner)[::-1]
            case t.Product(factors):
                shape = (1, 1)
                for m, n in map(self._shape, factors):
                    shape = (m, n) if shape == (1, 1) else shape if (m, n) == (1, 1) else (shape[0], n)
                return shape
        return self.value(term).shape

    def _is_scalar(self, term: t.Term) -> bool:
        return self._shape(term) == (1, 1)

    def _bound(self, term: t.Term, level: int) -> str:
        code, own = self._code(term)
        return code if own >= level else f"({code})"

    def _matrix(self, term: t.Term) -> str:
        return f"Matrix([{self(term)}])" if self._is_scalar(term) else self._bound(term, ATOM)


def number(value: object, *, is_alone: bool = False) -> str:
    """A whole number that stands alone is made SymPy's, so that dividing it gives no float."""
    expr = value if sp.made(value) else printable(value)  # type: ignore[arg-type]
    if not isinstance(expr, fmpq):
        return f"exact({source(expr)!r})"
    if expr.height_bits() > 10_000:  # Python reads no longer number in digits
        return f"Rational({int(expr.p):#x}, {int(expr.q):#x})"
    return f"Rational({expr.p}, {expr.q})" if expr.q > 1 else f"Integer({expr})" if is_alone else str(expr)
