"""From rows of data to the Gram matrix of a model: exactly where that is readable, else in balls."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import sympy as sp
from flint import arb_mat, ctx

from exactproj.algebra.gram import gram_matrix
from exactproj.algebra.moments import moments
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.batches import Batch, Row
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import BallMat
from exactproj.exact.matrix import Mat
from exactproj.exact.zero_test import as_ball
from exactproj.problems.models import Model
from exactproj.reading.datasets import Dataset
from exactproj.reading.reader import Reader

SHORT = 100  # rows, up to which a fit keeps its design matrix and its page shows it
CLOSED_FORM = 2_000  # rows, past which only a polynomial model is fitted exactly
IN_DESIGN, IN_RESPONSE = 6, 12  # distinct irrational values that a closed form may hold
DENOMINATOR_BITS = 2_000  # as from 1/x on hundreds of values
BLOCK = 4_096  # rows of balls in hand at once


@dataclass
class Gathered:
    gram: Mat  # ZᴴWZ for Z = [basis | response | 1]
    count: int = 0
    left_out: int = 0
    first: list[Row] = field(default_factory=list)  # up to SHORT rows
    last: Row = ()
    design: Mat | None = None  # Z, if it is exact and was formed

    def note(self, batch: Batch) -> None:
        self.count, self.left_out = self.count + len(batch), self.left_out + batch.left_out
        if len(batch):
            self.first += batch.rows(range(min(len(batch), SHORT - len(self.first))))
            (self.last,) = batch.rows([len(batch) - 1])


def exactly(reader: Reader, model: Model, data: Dataset) -> Gathered | None:
    """None if a closed form would be unreadable or out of reach."""
    found = Gathered(build.zeros(0, 0))
    if model.polynomial is not None:
        monomials, combinations = model.polynomial
        total = build.zeros(len(monomials), len(monomials))
        for batch in _batches(data, found):
            total += moments(batch, monomials, data.weighted)
        found.gram = (combinations.H @ total @ combinations).lowest_terms()
        found.design = model.polynomially(found.first) if found.count <= SHORT else None
        return found
    rows: list[Row] = []
    for batch in _batches(data, found):
        if found.count > CLOSED_FORM:
            return None
        rows += batch.rows()
    if (
        entries := _readable(
            model, rows, bool(reader.field.parameters or reader.names.met.keys() & reader.names.symbols.keys())
        )
    ) is None:
        return None
    found.design = build.matrix(len(rows), len(model.terms), list(map(reader.scalar, entries)))
    found.gram = gram_matrix(found.design, weights_of(rows, data))
    return found


def in_balls(model: Model, data: Dataset, bits: int) -> Gathered:
    size = len(model.terms)
    found, total = Gathered(build.zeros(0, 0)), arb_mat(size, size)
    with ctx.workprec(bits):
        for batch in _batches(data, found):
            for start in range(0, len(batch), BLOCK):
                rows = batch.rows(range(start, min(start + BLOCK, len(batch))))
                entries = model.enclosed(rows)
                Z = WZ = arb_mat(len(rows), size, entries)
                if data.weighted:
                    weights = [as_ball(row[-1]) for row in rows]
                    WZ = arb_mat(len(rows), size, [x * weights[k // size] for k, x in enumerate(entries)])
                total += Z.transpose() * WZ
    found.gram = BallMat(total)
    return found


def weights_of(rows: list[Row], data: Dataset) -> Mat | None:
    return DiagonalMat(build.vector([row[-1] for row in rows])) if data.weighted else None


def _batches(data: Dataset, found: Gathered) -> Iterator[Batch]:
    for batch in data.batches():
        found.note(batch)
        yield batch
    if not found.count:
        raise InputError(f"there is no complete row to fit ({found.left_out:,} left out)")


def _readable(model: Model, rows: list[Row], needed: bool) -> list[sp.Expr] | None:
    """Z, unless its entries are too varied. Balls cannot hold parameters or complex numbers."""
    entries: list[sp.Expr] = []
    design, response, denominator = set(), set(), sp.S.One
    for row in rows:
        entries += (values := model.exactly([row]))
        design |= {part for value in values[:-2] for part in _irrational(value)}
        response |= set(_irrational(values[-2]))
        for value in values:
            denominator = sp.Integer(sp.ilcm(denominator, value.q)) if value.is_Rational else denominator
        roots = sum(part.is_Pow for part in design | response)
        # A sine with its cosine doubles the work of every division.
        pairs = sum(isinstance(part, sp.sin) and sp.cos(*part.args) in design for part in design)
        nested = any(inner.has(sp.Function) for part in design for inner in part.args)
        crowded = (len(design) + pairs) * max(len(model.basis), 3) > 3 * IN_DESIGN or len(response) > IN_RESPONSE
        hard = nested or crowded or roots > 5
        needed = needed or any(value.has(sp.I) for value in values)
        if not needed and (hard or denominator.p.bit_length() > DENOMINATOR_BITS):
            return None
    return entries


def _irrational(value: sp.Expr) -> Iterator[sp.Expr]:
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        for part in value.args:
            yield from _irrational(part)
    elif not value.is_Rational:
        yield value
