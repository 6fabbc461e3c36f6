"""The right answers to a problem that is being checked. Each is confirmed when it is first needed."""

from dataclasses import dataclass, replace
from functools import cached_property

from exactproj.algebra.gram import weighted
from exactproj.algebra.rank import RankFactors
from exactproj.errors import InputError, VerificationError
from exactproj.exact import build
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.problems.factoring import QR, SVD, Pseudoinverse
from exactproj.problems.options import present
from exactproj.problems.result import Given
from exactproj.problems.solving import Solution
from exactproj.proof.claims import Rank
from exactproj.proof.facts import Facts
from exactproj.proof.gate import Referee
from exactproj.proof.terms import Value

QR_NAMES = ("Q", "R", "orthogonal_basis")


@dataclass
class Reference:
    given: Given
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

    @property
    def field(self) -> Field:
        return self.given.reader.field

    @cached_property
    def G(self) -> Mat:
        return self.inner_products(self.A, self.A)

    def inner_products(self, left: Mat, right: Mat) -> Mat:
        return left.H @ weighted(self.W, right)

    def answer(self, name: str) -> Mat:
        """The value that exactproj gives, though others may be right too."""
        if name in ("x_hat", "projection", "error", "sse", "distance"):
            return self._solution.confirmed(name)
        if name in ("P", "null_basis", "rank"):
            return self._homogeneous.confirmed(name)
        return (self._pinv if name == "pinv" else self._qr if name in QR_NAMES else self._svd).confirmed(name)

    def projected(self, M: Mat) -> Mat:
        """Onto the column space of A, without forming P."""
        X = RankFactors(self.G).shortest_solution(self.inner_products(self.A, M))[0]
        if not self.inner_products(self.A, M - (projection := self.A @ X)).is_zero():
            raise VerificationError("a projection leaves an error that is not perpendicular to the columns")
        return projection

    def rank_of(self, M: Mat) -> int:
        witness = RankFactors(M).witness()
        Referee(Facts("laws", self.field, {})).require(Rank(Value(M), witness), "a rank has no witness")
        return len(witness.rows)

    @cached_property
    def _solution(self) -> Solution:
        C, d = self.constraints or (None, None)
        return Solution(*self._posed("solve", b=self.b, W=self.W, ridge=self.ridge, C=C, d=d))

    @cached_property
    def _homogeneous(self) -> Solution:
        """With right sides of zero, for what does not depend on them."""
        C, d = (self.constraints[0], build.zeros(*self.constraints[1].shape)) if self.constraints else (None, None)
        return Solution(*self._posed("solve", b=build.zeros(self.A.m, 1), W=self.W, ridge=self.ridge, C=C, d=d))

    @cached_property
    def _pinv(self) -> Pseudoinverse:
        return Pseudoinverse(*self._posed("pinv"))

    @cached_property
    def _qr(self) -> QR:
        return QR(*self._posed("qr", W=self.W))

    @cached_property
    def _svd(self) -> SVD:
        if self.field.parameters:
            raise InputError("the SVD needs numbers")
        return SVD(*self._posed("svd"), full=False)

    def _posed(self, kind: str, **values: Mat | None) -> tuple[Given, Facts]:
        given = self.given if values.get("W") else replace(self.given, witnesses={})
        return given, Facts(kind, self.field, present(A=self.A, **values))
