"""The analysis of variance: Pythagoras on the projections of y onto more and more of the columns."""

import re
from collections.abc import Mapping
from typing import Any, Self

from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Encloses, equal
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.definitions.least_squares import SQUARES
from exactproj.proof.facts import Facts, Finding, G, Properties, c, whole
from exactproj.proof.terms import ZERO, Group, Name, Term, Value

STEP_KEY = re.compile("(nested|near|gain|degrees|ratio)_[0-9]+")


class Sequential(Finding):
    """Step k fits the first columns by the coefficients nested_k. Its gain is what it adds to ‖ŷ‖², its degrees are
    what it adds to the rank, and its ratio is its F. Step 0, if there is one, is the model that is started from."""

    numbered: Mapping[str, Mat]

    @property
    def steps(self) -> list[int]:
        return sorted(int(key.removeprefix("nested_")) for key in self.numbered if key.startswith("nested_"))

    def properties(self, facts: Facts) -> Properties:
        n = facts["G"].n
        if facts.problem.ridge or not self.steps or facts[f"nested_{self.steps[-1]}"].m != n:
            raise KeyError("a last step that is the whole least-squares fit")
        pivots = list(range(n)) if facts.in_balls else facts.found(Dimension).pivots
        if not facts.in_balls and len(pivots) < n:  # so that the first columns have the pivots among them for a basis
            factor = facts.found(Dimension).rank_witness.factor
            if not factor:
                raise KeyError("the factor of the rank")
            early = [factor[i, j] for i, pivot in enumerate(pivots) for j in range(pivot)]
            yield "no column needs a later one", equal(Value(build.vector([0, *early])), ZERO)
        freedom = facts["rows_used"][0, 0] - len(pivots)
        known = facts.problem.known_variance
        squares, freedom = (Name("known_variance"), 1) if known else (SQUARES, freedom)
        before, end = whole(0), 0
        for k in self.steps:
            own, start, end = Name(f"nested_{k}"), end, facts[f"nested_{k}"].m
            if end <= start:
                raise KeyError("a step that adds columns")
            first = Value(build.selection(n, range(end)))
            left, right = Group(first.H * G * first), Group(first.H * c)
            yield (
                "a step solves its normal equations",
                Encloses(left, right, own, Name(f"near_{k}")) if facts.in_balls else equal(left * own, right),
            )
            length: Term = Group(right.H * own)
            if k:
                degrees = sum(start <= pivot < end for pivot in pivots)
                yield "the gain of a step", facts.same(Name(f"gain_{k}"), length - before)
                yield "the degrees of a step", equal(Name(f"degrees_{k}"), whole(degrees))
                ratio = Group(length - before) * whole(freedom) / (whole(degrees) * squares)
                divisor = whole(degrees * freedom) * squares
                yield (
                    "the F of a step",
                    facts.same(Name(f"ratio_{k}"), ratio)
                    if f"ratio_{k}" in self.numbered
                    else facts.same(divisor, ZERO),
                )
            before = length

    def contents(self) -> Mapping[str, Any]:
        return self.numbered

    @classmethod
    def among(cls, named: Mapping[str, Any]) -> Self | None:
        numbered = {key: M for key, M in named.items() if STEP_KEY.fullmatch(key)}
        return cls(numbered) if numbered else None
