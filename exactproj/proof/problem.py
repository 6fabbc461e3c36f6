"""What a problem gives, before anything is solved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from exactproj import deferred_sympy as sp
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.topics import TOPICS
from exactproj.topics.records import Definition

if TYPE_CHECKING:
    from sympy import Expr, Symbol

SIZES = {"A": "mn", "b": "mt", "W": "mm", "ridge": "11", "C": "kn", "d": "kt", "E": "em", "points": "m."}
SIZES |= {"rows_used": "11", "W_basis": "mm", "h": "e1", "origin": "m1", "D": "nn", "known_variance": "11"}
GENERAL = ("laws", "prove")  # the kinds of page that speak of every size
LISTS = ("coordinates", "unknowns", "basis", "variables", "interval", "at")
SINGLES = ("response", "f", "weight", "variable")


@dataclass(frozen=True)
class Problem:
    """The record of each topic says which of these fields its problems have."""

    kind: str
    numbers: Field
    # To minimise (b − Ax)ᴴW(b − Ax) + ridge·‖x‖², subject to Cx = d. Each column of b is a right side.
    A: Mat | None = None
    b: Mat | None = None
    W: Mat | None = None
    ridge: Mat | None = None
    C: Mat | None = None
    d: Mat | None = None
    W_basis: Mat | None = None  # of a full W: a basis in which it is diagonal, and so plainly positive definite
    unknowns: tuple[sp.Symbol, ...] = ()  # the names of the entries of x, if it came as a system of equations
    # A line or a plane that misses 0 is this point plus the column space of A.
    origin: Mat | None = None
    # A set that was given by the equations Ev = h, or Ev = 0. Then A and the origin make up their solutions.
    E: Mat | None = None
    h: Mat | None = None
    E_witness: RankWitness | None = None
    coordinates: tuple[sp.Symbol, ...] = ()
    # A fit of the response by the basis. Only a short fit keeps its points, each as a row (x…, y).
    basis: tuple[sp.Expr, ...] = ()
    variables: tuple[sp.Symbol, ...] = ()
    response: Expr = None
    points: Mat | None = None
    rows_used: Mat | None = None
    D: Mat | None = None  # the penalty is ridge·xᴴDx, where it leaves the intercept out
    known_variance: Mat | None = None  # of a point of weight 1, where the data need not estimate it
    # Functions, with a weight function on an interval: the basis, and the f that it is to approximate.
    f: Expr = None
    weight: Expr = None
    variable: Symbol = None
    interval: tuple[sp.Expr, ...] = ()
    # An exceptional case of another problem has the parameter here, and then its value.
    at: tuple[sp.Expr, ...] = ()

    @property
    def definition(self) -> Definition:
        """A general page belongs to no topic, and is given nothing."""
        return Definition() if self.kind in GENERAL else TOPICS[self.kind].definition

    @property
    def formulas(self) -> dict[str, tuple[sp.Expr, ...]]:
        """Whatever it gives that is not a matrix, by name."""
        singles = {key: (formula,) for key in SINGLES if (formula := getattr(self, key)) is not None}
        return singles | {key: formulas for key in LISTS if (formulas := getattr(self, key))}

    @property
    def is_plain(self) -> bool:
        """Whether its least squares are a projection, with neither a ridge nor constraints."""
        return not (self.ridge or self.C)

    @property
    def is_projection(self) -> bool:
        """Whether p = Pb for a projection matrix P."""
        return self.is_plain and not self.origin

    @property
    def holds_functions(self) -> bool:
        """Whether a column stands for a function: the combination of the basis with those coefficients."""
        return bool(self.interval and self.A)

    @property
    def symbols(self) -> list[sp.Symbol]:
        """The parameters and the variables."""
        in_formulas = (s for group in self.formulas.values() for expr in group for s in expr.free_symbols)
        return sorted({*self.numbers.parameters, *in_formulas}, key=str)

    @property
    def intercept(self) -> int | None:
        """The index of the constant in the basis of a fit, if it has one."""
        return next((j for j, u in enumerate(self.basis) if u != 0 and not u.has(*self.variables)), None)

    @property
    def first_index(self) -> int:
        """The number of the first entry of x̂. It is 0 for an intercept, which books call β₀."""
        return int(self.kind != "fit" or self.basis[0] != 1)
