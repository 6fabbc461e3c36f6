"""From rows of data to the Gram matrix of a model: exactly where that is readable, else in balls."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

import sympy as sp
from flint import arb_mat, ctx

from exactproj.algebra.gram import Gram, InnerProduct
from exactproj.algebra.moments import moments
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.statistics import Measure
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.batches import Batch, Row
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import BallMat
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.problems.fitting.models import FitModel, Step
from exactproj.proof.answers import combination
from exactproj.reading.datasets import Dataset
from exactproj.reading.reader import Reader

SHORT = 100  # rows, up to which a fit keeps its design matrix and its page shows it
CLOSED_FORM = 2_000  # rows, past which only a polynomial model is fitted exactly
IN_DESIGN, IN_RESPONSE = 6, 12  # distinct irrational values that a closed form may hold
DENOMINATOR_BITS = 2_000  # as from 1/x on hundreds of values
UNLIKE_WEIGHTS = 500  # bits of the denominator of Σw, for weights such as 1/σ²; past that, every root would be slow
BLOCK = 4_096  # rows of balls in hand at once


@dataclass
class Gathered:
    gram: Mat  # ZᴴWZ for Z = [basis | response | 1]
    count: int = 0
    left_out: int = 0
    first: list[Row] = field(default_factory=list)  # up to SHORT rows
    last: Row = ()
    design: Mat | None = None  # Z, if it is exact and was formed

    @cached_property
    def problem(self) -> Gram:
        """The Gram matrix of the basis and the response."""
        kept = range(self.gram.n - 1)
        return Gram.split(self.gram.take(kept, kept))

    @property
    def sums(self) -> tuple[Measure, Measure]:
        """Σw and Σwy."""
        last = self.gram.n - 1
        return self.gram[last, last], self.gram[last, last - 1]

    @property
    def column_sums(self) -> Mat:
        """AᴴW1."""
        return self.gram.take(range(self.gram.n - 2), [self.gram.n - 1])

    def note(self, batch: Batch) -> None:
        self.count, self.left_out = self.count + len(batch), self.left_out + batch.left_out
        if len(batch):
            self.first += batch.rows(range(min(len(batch), SHORT - len(self.first))))
            (self.last,) = batch.rows([len(batch) - 1])


def exactly(reader: Reader, model: FitModel, data: Dataset) -> Gathered | None:
    """None if a closed form would be unreadable or out of reach."""
    found = Gathered(build.zeros(0, 0))
    if model.polynomial is not None:
        monomials, combinations = model.polynomial
        total = build.zeros(len(monomials), len(monomials))
        for batch in _batches(data, found):
            total += moments(batch, monomials, data.weighted)
            if data.has_derived_weights and not reader.field.generators and total[0, 0].q.bit_length() > UNLIKE_WEIGHTS:
                return None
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
    found.gram = InnerProduct(weights_of(rows, data)).gram_matrix(found.design)
    return found


def without_dependent_terms(reader: Reader, model: FitModel, data: Dataset) -> FitModel:
    """Balls cannot show a dependence, so those among the polynomial terms are found exactly, and dropped as R does."""
    places = [j for j, u in enumerate(model.basis) if u.is_polynomial(*model.variables) and not u.has(sp.Function)]
    part = replace(model, basis=tuple(model.basis[j] for j in places), response=sp.S.One)
    if len(places) < 2 or not any(source.levels for source in data.sources) or part.polynomial is None:
        return model
    if not (found := exactly(reader, part, data)) or not (factors := RankFactors(found.problem.G)).free:
        return model
    dropped = [places[j] for j in factors.free]
    kept = [j for j in range(len(model.basis)) if j not in dropped]
    listed = ", ".join(model.names[j] for j in dropped[:10]) + (" and more" if len(dropped) > 10 else "")
    reader.notes.append(f"These terms depend on earlier ones in this data, and are left out: {listed}.")
    ends = [sum(j < step.end for j in kept) for step in model.steps]
    return replace(
        model,
        basis=tuple(model.basis[j] for j in kept),
        names=tuple(model.names[j] for j in kept),
        steps=tuple(Step(step.name, end) for step, end, start in zip(model.steps, ends, [0, *ends]) if end > start),
        relations=tuple(combination(list(v.to_sympy()), part.basis) for v in factors.null_basis().columns()),
    )


def in_balls(model: FitModel, data: Dataset, bits: int) -> Gathered:
    size = len(model.terms)
    found, total = Gathered(build.zeros(0, 0)), arb_mat(size, size)
    with ctx.workprec(bits):
        for batch in _batches(data, found):
            for start in range(0, len(batch), BLOCK):
                rows = batch.rows(range(start, min(start + BLOCK, len(batch))))
                entries = model.enclosed(rows)
                Z = WZ = arb_mat(len(rows), size, entries)
                if data.weighted:
                    weights = [real_ball(row[-1]) for row in rows]
                    WZ = arb_mat(len(rows), size, [x * weights[k // size] for k, x in enumerate(entries)])
                total += Z.transpose() * WZ
    found.gram = BallMat(total)
    return found


def points_of(rows: list[Row], data: Dataset) -> Mat:
    """One row (x…, y) for each point."""
    width = data.predictors + 1
    return build.matrix(len(rows), width, [value for row in rows for value in row[:width]])


def weights_of(rows: list[Row], data: Dataset) -> Mat | None:
    return DiagonalMat(build.vector([row[-1] for row in rows])) if data.weighted else None


def _batches(data: Dataset, found: Gathered) -> Iterator[Batch]:
    for batch in data.batches():
        found.note(batch)
        yield batch
    if not found.count:
        raise InputError(f"there is no complete row to fit ({found.left_out:,} left out)")


def _readable(model: FitModel, rows: list[Row], needed: bool) -> list[sp.Expr] | None:
    """Z, unless its entries are too varied. Balls cannot hold parameters or complex numbers."""
    entries: list[sp.Expr] = []
    design, response, denominator = set(), set(), sp.S.One
    for row in rows:
        entries += (values := model.exactly([row]))
        design |= {part for value in values[:-2] for part in _irrational(value)}
        response |= set(_irrational(values[-2]))
        for value in values:
            denominator = sp.Integer(sp.ilcm(denominator, value.q)) if value.is_Rational else denominator
        needed = needed or any(value.has(sp.I) for value in values)
        if not needed and (
            _is_hard(design, response, len(model.basis)) or denominator.p.bit_length() > DENOMINATOR_BITS
        ):
            return None
    return entries


def _is_hard(design: set[sp.Expr], response: set[sp.Expr], functions: int) -> bool:
    """Whether these irrational values make a closed form too long to read, or slow to check."""
    # A sine with its cosine doubles the work of every division.
    pairs = sum(isinstance(part, sp.sin) and sp.cos(*part.args) in design for part in design)
    crowded = (len(design) + pairs) * max(functions, 3) > 3 * IN_DESIGN or len(response) > IN_RESPONSE
    nested = any(inner.has(sp.Function) for part in design for inner in part.args)
    # Clearing a root from a denominator multiplies the length of every constant beside it.
    roots = {part for part in design | response if part.is_algebraic}
    # A square root counts for degree 2, and any other algebraic number for 8.
    degree = prod(2 if part.is_Pow and part.base.is_Rational and part.exp.q == 2 else 8 for part in roots)
    constants = {part for part in design - roots if part is not sp.pi}
    if constants and roots & design:
        largest_degree = 1  # no root may stand beside a constant in the design
    elif design and (design | response) - roots:
        largest_degree = 4  # two square roots, where other irrational values appear too
    else:
        largest_degree = 32  # five square roots
    exponents = (k for base, k in (part.as_base_exp() for part in design) if base is sp.E)
    denominators = {k.as_coeff_Mul()[0].q for k in exponents}
    return crowded or nested or degree > largest_degree or len(denominators) > 1


def _irrational(value: sp.Expr) -> Iterator[sp.Expr]:
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        for part in value.args:
            yield from _irrational(part)
    elif not value.is_Rational:
        yield value
