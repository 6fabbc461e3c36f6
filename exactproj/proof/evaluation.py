"""The value of a term: by addition and multiplication, with a witness for anything more."""

from typing import Any

from exactproj import deferred_sympy as sp
from exactproj import limits, symbolic
from exactproj.errors import VerificationError
from exactproj.exact import build
from exactproj.exact.factoring import remember_divisor
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.root_matrix import square_root
from exactproj.exact.tidy import to_expr
from exactproj.proof import models
from exactproj.proof import terms as t
from exactproj.proof.facts import Facts


class Evaluator:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.field = facts, facts.numbers
        self.named: set[str] = set()  # the keys that terms have asked for
        # Each integrand that was met, and how it was confirmed.
        self.integrals: dict[sp.Expr, symbolic.closed_forms.Assurance] = {}
        self._products: dict[tuple[Mat, Mat], Mat] = {}  # by identity: a page repeats AᴴA often

    def __call__(self, term: t.Term) -> Mat:
        match term:
            case t.Name(key) | t.Variable(key):
                self.named.add(key)
                return self.facts[key]
            case t.Value(matrix):
                return matrix
            case t.Product(factors):
                return self._chain([self(factor) for factor in factors])
            case t.Adjoint(inner):
                return self(inner).H
            case t.Sum((first, *rest)):
                return sum(map(self, rest), start=self(first))
            case t.Negative(inner):
                return -self(inner)
            case t.Group(inner):
                return self(inner)
            case t.Identity(size) if size <= max(max(M.shape) for M in self.facts.values.values()):
                return build.identity(size)
            case t.Square(inner):
                return self(t.Product((inner, inner)))
            case t.Power(inner, exponent) if 0 < exponent <= limits.STATEMENT_POWER:
                return self(t.Product((inner,) * exponent))
            case t.Pseudoinverse(inner, Mat() as X) if X.shape == (M := self(inner)).shape[::-1]:
                left, right = X @ M, M @ X
                if not all(a.equals(b) for a, b in ((right @ M, M), (left @ X, X), (left.H, left), (right.H, right))):
                    raise VerificationError("the witness of a pseudoinverse is not the pseudoinverse")
                return X
            case t.NormSquared(inner, weight):
                return self(t.Trace(inner.H * inner if weight is None else inner.H * weight * inner))
            case t.Inner(left, right, weight):
                return self(left.H * weight * right)
            case t.Trace(inner) if (M := self(inner)).m == M.n:
                return M if M.m == 1 else build.scalar(M.trace())
            case t.Fitted(t.Value(point)):
                return models.basis_at(self.facts, point) @ self(t.Name("x_hat"))
            case t.Unlogged(inner):
                return build.scalar(models.unlogged(self.facts.problem, self.scalar(inner)))
            case t.Quotient(top, bottom):
                if isinstance(divisor := self.scalar(bottom), Number):
                    remember_divisor(divisor)
                return build.scaled(self(top), 1 / divisor)
            case t.Root(inner):
                return square_root(self.field, self.scalar(inner))
            case t.Diagonal(inner):
                return self(inner).diagonal()
            case t.Part(inner, row, column):
                M = self(inner)
                return M.take(
                    *(None if k is None else [range(size).index(k)] for k, size in zip((row, column), M.shape))
                )
            case t.Blocks(rows):
                return build.from_blocks([[self(block) for block in row] for row in rows])
            case t.Inverse(inner, Mat() as witness):
                M = self(inner)
                if witness.shape != M.shape or not self._times(M, witness).equals(build.identity(M.n)):
                    raise VerificationError("the witness of an inverse is not the inverse")
                return witness
            case t.Integral(integrand, x, lower, upper, witness) if (x, lower, upper) == self.facts.domain[:3]:
                if not (
                    how := symbolic.closed_forms.assurance(
                        integrand, self.facts.domain, to_expr(self.scalar(t.Value(witness)))
                    )
                ):
                    raise VerificationError(f"quadrature does not confirm the integral of {integrand}")
                self.integrals[integrand] = how
                return witness
        raise VerificationError(f"a term of kind {type(term).__name__} has no value here")

    def scalar(self, term: t.Term) -> Any:
        (entry,) = self(term).entries()
        return entry

    def _chain(self, factors: list[Mat]) -> Mat:
        """The smallest product first, so that Aᴴ(Ax) never becomes a large AᴴA by accident."""
        while len(factors) > 2:
            fitting = [k for k in range(len(factors) - 1) if factors[k].n == factors[k + 1].m]
            k = min(fitting or [0], key=lambda k: factors[k].m * factors[k + 1].n)
            factors[k : k + 2] = [self._times(factors[k], factors[k + 1])]
        return self._times(*factors) if len(factors) == 2 else factors[0]

    def _times(self, left: Mat, right: Mat) -> Mat:
        if (left, right) not in self._products:
            if left.n != right.m and (1, 1) in (left.shape, right.shape):
                scalar, other = (left, right) if left.shape == (1, 1) else (right, left)
                self._products[left, right] = build.scaled(other, scalar[0, 0])
            else:
                self._products[left, right] = left @ right
        return self._products[left, right]
