"""A problem with its answer, and the names that claims call its parts by.

Keys of `Facts.values` are the public attribute names, and

    G = AᴴWA   c = AᴴWb   s = bᴴWb     the Gram matrix of [A | b]
    X, Y, Z, y, mu                      witnesses: "lies in a column space", multipliers
    points                              the data of a short fit, with a row (x…, y) for each point
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import lru_cache

import sympy as sp
from flint import ctx

from exactproj.exact.build import scalar
from exactproj.exact.closed_forms import Domain
from exactproj.exact.enclosed import working_bits
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.claims import Claim
from exactproj.proof.terms import (
    Identity,
    Name,
    NormSquared,
    Term,
    Value,
)
from exactproj.topics import TOPICS
from exactproj.topics.records import Definition

Properties = Iterator[tuple[str, Claim]]

A, b, W, C, d, G, c, s, ridge = map(Name, ("A", "b", "W", "C", "d", "G", "c", "s", "ridge"))
x, p, e, P, N, sse = map(Name, ("x_hat", "projection", "error", "P", "null_basis", "sse"))
Q, R, U, S, V, pinv = map(Name, ("Q", "R", "U", "S", "V", "pinv"))


@dataclass
class Facts:
    """A problem, as much of its answer as has been asked for, and the witnesses."""

    kind: str
    numbers: Field
    values: dict[str, Mat]
    ranks: dict[str, RankWitness] = field(default_factory=dict)
    formulas: dict[str, tuple[sp.Expr, ...]] = field(default_factory=dict)
    conditions: tuple[sp.Rel, ...] = ()  # on the parameters

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def copy(self) -> "Facts":
        return replace(self, values=dict(self.values), ranks=dict(self.ranks), formulas=dict(self.formulas))

    @property
    def definition(self) -> Definition:
        """A page of general laws belongs to no topic, and is given nothing."""
        return Definition("exactproj.proof.definitions:LAWS") if self.kind == "laws" else TOPICS[self.kind].definition

    @property
    def in_balls(self) -> bool:
        """Whether this is a fit that is not exact."""
        return self.kind == "fit" and "near_inverse" in self

    @property
    def has_errors(self) -> bool:
        """Whether the standard errors of a fit have been worked out. In balls the covariance comes with x̂."""
        return "variance" in self and ("se_1" if self.in_balls else "covariance") in self

    @property
    def interval(self) -> Domain:
        """The variable of an approximation, with its ends and the conditions on the parameters."""
        (variable,), (lower, upper) = self.formulas["variable"], self.formulas["interval"]
        return Domain(variable, lower, upper, self.conditions)

    def precision(self) -> AbstractContextManager[None]:
        """For arithmetic on the balls of a fit that is not exact."""
        return ctx.workprec(working_bits(*map(self.values.get, "Gcs")))

    def weighted(self, term: Term) -> Term:
        return W * term if "W" in self else term

    def adjoint(self, term: Term) -> Term:
        """MᴴW, which takes a vector to its inner products with the columns of M."""
        return term.H * W if "W" in self else term.H

    def norm_squared(self, term: Term) -> Term:
        return NormSquared(term, W if "W" in self else None)

    @property
    def symbols(self) -> list[sp.Symbol]:
        """The parameters and the variables."""
        in_formulas = (s for group in self.formulas.values() for expr in group for s in expr.free_symbols)
        return sorted({*self.numbers.parameters, *in_formulas}, key=str)

    @property
    def intercept(self) -> int | None:
        """Where the basis of a fit has a constant."""
        basis, variables = self.formulas["basis"], self.formulas["variables"]
        return next((j for j, u in enumerate(basis) if u != 0 and not u.has(*variables)), None)

    @property
    def first_index(self) -> int:
        """Of the entries of x̂. An intercept is β₀."""
        return int(self.kind != "fit" or self.formulas["basis"][0] != 1)

    @property
    def gram(self) -> Term:
        return G if "G" in self else A.H * self.weighted(A)

    @property
    def ranked(self) -> Name:
        """The matrix that the rank witness speaks of. Each of these has the rank of A."""
        return G if "G" in self else Name("H") if "H" in self else A

    @property
    def normal_matrix(self) -> Term:
        size = self.values["G" if "G" in self else "A"].n
        return self.gram + ridge * Identity(size) if "ridge" in self else self.gram


@lru_cache(maxsize=256)
def whole(n: int) -> Term:
    return Value(scalar(int(n)))
