"""Facts as a certificate stores them: three flat tables, of values, of witnesses of ranks, and of formulas."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from exactproj import deferred_sympy as sp
from exactproj.errors import VerificationError
from exactproj.exact.field import Field
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.proof.definitions import kinds_of_finding
from exactproj.proof.facts import Facts
from exactproj.proof.problem import GENERAL, LISTS, SINGLES, SIZES, Problem

WITNESS = "_witness"


class Flat(NamedTuple):
    values: dict[str, Mat]
    ranks: dict[str, RankWitness]
    formulas: dict[str, tuple[sp.Expr, ...]]


def flattened(facts: Facts) -> Flat:
    records: list[Mapping[str, Any]] = [vars(facts.problem), *(finding.contents() for finding in facts.findings)]
    ranks = {
        key.removesuffix(WITNESS): value
        for record in records
        for key, value in record.items()
        if isinstance(value, RankWitness)
    }
    return Flat(dict(facts.values), ranks, facts.problem.formulas)


def gathered(kind: str, numbers: Field, flat: Flat, conditions: tuple[sp.Rel, ...] = ()) -> Facts:
    """Each finding of the topic takes the values that it is made of. What is left over is a letter of the page."""
    unknown = {key for key, formulas in flat.formulas.items() if not formulas or key not in (*LISTS, *SINGLES)}
    if foreign := unknown or {key for key in flat.values if key.endswith(WITNESS)}:
        raise VerificationError(f"a problem of this kind has no {min(foreign)}")
    named: dict[str, Any] = flat.values | {key + WITNESS: witness for key, witness in flat.ranks.items()}
    given = {key: named.pop(key) for key in (*SIZES, "E_witness") if key in named and kind not in GENERAL}
    for key, formulas in flat.formulas.items():
        if key in SINGLES:
            (given[key],) = formulas
        else:
            given[key] = formulas
    problem, findings = Problem(kind, numbers, **given), []
    for sort in kinds_of_finding(problem.definition):
        if finding := sort.among(named):
            findings.append(finding)
            named = {key: value for key, value in named.items() if key not in finding.contents()}
    return Facts(problem, tuple(findings), {key: M for key, M in named.items() if key in flat.values}, conditions)
