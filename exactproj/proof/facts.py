"""A problem with the parts of its answer, and the names that claims call their values by."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

from flint import ctx

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.errors import VerificationError
from exactproj.exact.build import scalar
from exactproj.exact.enclosed import working_bits
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Claim, Equal, Rounds
from exactproj.proof.problem import Problem
from exactproj.proof.record import Record
from exactproj.proof.terms import Group, Identity, Inner, Name, NormSquared, Term, Value

Properties = Iterator[tuple[str, Claim]]

A, b, W, C, d, G, c, s, ridge = map(Name, ("A", "b", "W", "C", "d", "G", "c", "s", "ridge"))
x, p, e, P, N, sse = map(Name, ("x_hat", "projection", "error", "P", "null_basis", "sse"))
D, E, h, origin = map(Name, ("D", "E", "h", "origin"))
Q, R, U, S, V, pinv = map(Name, ("Q", "R", "U", "S", "V", "pinv"))


class Finding(Record, ABC):
    """One part of an answer, with its witnesses. Whoever holds it is held to all of its properties.

    A claim refers to a matrix by the name of its field. A field that ends in `_witness` shows a rank.
    """

    # Rows, then columns, as letters: A is "mn". t counts right sides, k constraints and e equations; r is the rank,
    # and a dot is any size.
    sizes: ClassVar[Mapping[str, str]] = {}
    is_exact: ClassVar[bool] = True

    @abstractmethod
    def properties(self, facts: Facts) -> Properties:
        """Named claims that together define this part, whatever route found it."""

    def contents(self) -> Mapping[str, Any]:
        return vars(self)

    @classmethod
    def among(cls, named: Mapping[str, Any]) -> Self | None:
        """The finding that these named values make up, if they have every field that it cannot do without."""
        if any(part.default is MISSING and part.name not in named for part in fields(cls)):
            return None
        return cls(**{part.name: named[part.name] for part in fields(cls) if part.name in named})


@dataclass(frozen=True)
class Facts:
    problem: Problem
    findings: tuple[Finding, ...] = ()
    letters: Mapping[str, Mat] = field(default_factory=dict)  # that a page introduces on the way, such as u₂
    conditions: tuple[sp.Rel, ...] = ()  # on the parameters

    def including(self, *findings: Finding) -> Facts:
        if not findings:
            return self
        return replace(self, findings=tuple({id(found): found for found in (*self.findings, *findings)}.values()))

    def has(self, kind: type[Finding]) -> bool:
        return any(isinstance(finding, kind) for finding in self.findings)

    def found[Found: Finding](self, kind: type[Found]) -> Found:
        for finding in self.findings:
            if isinstance(finding, kind):
                return finding
        raise KeyError(kind.__name__)

    @cached_property
    def values(self) -> Mapping[str, Mat]:
        """What each name in a claim stands for."""
        records = (vars(self.problem), *(finding.contents() for finding in self.findings), self.letters)
        pairs = [(key, M) for record in records for key, M in record.items() if isinstance(M, Mat)]
        if len(values := dict(pairs)) < len(pairs):
            raise VerificationError("a name has two values")
        return values

    def __getitem__(self, key: str) -> Mat:
        return self.values[key]

    @property
    def kind(self) -> str:
        return self.problem.kind

    @property
    def numbers(self) -> Field:
        return self.problem.numbers

    @property
    def in_balls(self) -> bool:
        """Whether this is a fit that is not exact."""
        return not all(finding.is_exact for finding in self.findings)

    @property
    def domain(self) -> symbolic.closed_forms.Domain:
        """The variable of the functions, with its ends and the conditions on the parameters."""
        lower, upper = self.problem.interval
        return symbolic.closed_forms.Domain(self.problem.variable, lower, upper, self.conditions)

    def precision(self) -> AbstractContextManager[object]:
        """The working precision that the balls of a fit need."""
        return ctx.workprec(working_bits(*map(self.values.get, "Gcs")))

    # The inner product of the problem, as terms.

    @property
    def weight(self) -> Term | None:
        """The W of uᴴWv. Functions are held as their coefficients in the basis, and then it is their Gram matrix."""
        return W if self.problem.W else G if self.problem.interval else None

    def weighted(self, term: Term) -> Term:
        return self.weight * term if self.weight else term

    def adjoint(self, term: Term) -> Term:
        """MᴴW, which takes a vector to its inner products with the columns of M."""
        return term.H * self.weight if self.weight else term.H

    def same(self, *terms: Term) -> Claim:
        """That they are equal; or in balls, that they have the same digits."""
        return Rounds(terms) if self.in_balls else Equal(terms)

    def dot(self, left: Term, right: Term) -> Term:
        return Inner(left, right, G) if self.problem.interval else self.adjoint(left) * right

    def norm_squared(self, term: Term) -> Term:
        return NormSquared(term, self.weight)

    def penalty(self, size: int) -> Term:
        """What the ridge adds to the matrix of the normal equations."""
        return ridge * (D if self.problem.D else Identity(size))

    def penalised(self, term: Term) -> Term:
        """The part of the coefficients that the ridge shrinks."""
        return D * term if self.problem.D else term

    @property
    def target(self) -> Term:
        """What Ax̂ comes closest to."""
        return Group(b - origin) if self.problem.origin else b


@lru_cache(maxsize=256)
def whole(n: int) -> Term:
    return Value(scalar(int(n)))
