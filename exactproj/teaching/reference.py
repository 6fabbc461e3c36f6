"""The right answers to a problem that is being checked, each worked out when it is first needed."""

from dataclasses import dataclass
from functools import cached_property

from exactproj.algebra import gram_schmidt, least_squares, svd
from exactproj.algebra.gram import gram_matrix, gram_of, weighted
from exactproj.algebra.rank import RankFactors
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.exact.roots import root


@dataclass
class Reference:
    field: Field
    A: Mat
    given_b: Mat | None
    W: Mat | None
    ridge: Mat | None
    constraints: tuple[Mat, Mat] | None

    @property
    def b(self) -> Mat:
        if self.given_b is None:
            raise InputError("b: this claim is about a right-hand side, so b is needed")
        return self.given_b

    @property
    def is_plain(self) -> bool:
        return self.ridge is None and self.constraints is None

    @cached_property
    def G(self) -> Mat:
        return gram_matrix(self.A, self.W)

    @cached_property
    def factors(self) -> RankFactors:
        return RankFactors(self.G)

    @cached_property
    def x_hat(self) -> Mat:
        return least_squares.minimise(gram_of(self.A, self.b, self.W), self.ridge, self.constraints).x

    @cached_property
    def P(self) -> Mat:
        return least_squares.projector(self.A, self.W, self.factors.columns, self.ridge)[0]

    def projected(self, M: Mat) -> Mat:
        """Onto the column space of A, without forming P."""
        return self.A @ self.factors.shortest_solution(self.A.H @ weighted(self.W, M))[0]

    @cached_property
    def _qr(self) -> gram_schmidt.Factorisation:
        return gram_schmidt.factorise(self.field, self.A, self.W)

    @cached_property
    def _svd(self) -> svd.Decomposition:
        if self.field.parameters:
            raise InputError("the SVD needs numbers")
        return svd.decompose(self.field, self.A, full=False)

    def answer(self, name: str) -> Mat:
        """Ours, where several are right."""
        match name:
            case "x_hat" | "P":
                return self.x_hat if name == "x_hat" else self.P
            case "projection":
                return self.A @ self.x_hat
            case "error":
                return self.b - self.A @ self.x_hat
            case "sse":
                return self.answer("error").H @ weighted(self.W, self.answer("error"))
            case "distance":
                return build.scalar(root(self.field, self.answer("sse")[0, 0]))
            case "rank":
                return build.scalar(self.factors.rank)
            case "pinv":
                factors = RankFactors(self.A)
                return least_squares.pseudoinverse(self.A, factors.C, factors.R)[0]
            case "null_basis":
                return self.factors.null_basis()
            case "Q" | "R" | "orthogonal_basis":
                return {"Q": self._qr.Q, "R": self._qr.R}.get(name, self._qr.U)
        return {"U": self._svd.U, "S": self._svd.S, "V": self._svd.V}.get(name) or self._svd.S.diagonal()
