"""`exercises`: seeded problems with pleasant answers, as a question sheet and a worked key."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import sympy as sp

from exactproj import limits, topics
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Detail
from exactproj.errors import InputError, quoted
from exactproj.isolation import isolated
from exactproj.problems.result import styled
from exactproj.publishing.derivation import Derivation, joined
from exactproj.render.style import Style
from exactproj.teaching import inventing
from exactproj.teaching.makers import Maker

PATIENCE = 60  # failed attempts in a row, after which larger numbers are allowed


@dataclass(frozen=True)
class Exercise:
    kind: str
    A: sp.Matrix  # of a fit, the Vandermonde matrix: x is its second column
    b: sp.Matrix | None
    solution: Any  # the result of the function named `kind`


class Exercises(list[Exercise]):
    def questions(self, title: str = "Exercises", style: Style | None = None) -> Derivation:
        return self._numbered(title, [exercise.solution.question() for exercise in self], style)

    def key(
        self, title: str = "Exercises", method: str | None = None, detail: Detail = "steps", style: Style | None = None
    ) -> Derivation:
        worked = [exercise.solution.derivation(method, detail, plot=False, proofs=False) for exercise in self]
        return self._numbered(f"{title}: worked solutions", worked, style)

    def _numbered(self, title: str, parts: Sequence[Derivation], style: Style | None) -> Derivation:
        return joined(title, [(f"Problem {k}", part) for k, part in enumerate(parts, 1)], styled(style, None))


@isolated
def exercises(
    kind: str, *, count: int = 5, seed: int = 0, shape: tuple[int, int] | None = None, rank: int | None = None
) -> Exercises:
    """The same arguments give the same problems on every machine.

    For a fit, the shape is (points, coefficients).

    >>> [problem.solution.rank for problem in exercises("solve", count=2, shape=(4, 3), rank=2)]
    [2, 2]
    """
    practices = topics.with_exercises()
    if not isinstance(kind, str) or kind not in practices:
        raise InputError(f"kind: expected one of {', '.join(practices)}, not {quoted(kind)}")
    maker: Maker = resolve_name(practices[kind].maker)
    m, n, rank = _settled(maker, count, seed, practices[kind].shape if shape is None else shape, rank)
    dice, seen, found = inventing.Dice(seed), set(), Exercises()
    slack, failures = 1.0, 0
    while len(found) < count:
        draft = maker.attempt(dice, m, n, rank)
        if RankFactors(draft.A).rank == rank and maker.is_pleasant(draft, slack) and maker.identity(draft) not in seen:
            seen.add(maker.identity(draft))
            A, b = draft.A.to_sympy(), draft.b and draft.b.to_sympy()
            found.append(Exercise(kind, A, b, topics.TOPICS[kind].function(**maker.arguments(A, b))))
            failures = 0
        elif (failures := failures + 1) % PATIENCE == 0:
            slack *= 1.25
            dice.reach += failures % (8 * PATIENCE) == 0
            if slack > 10_000:
                raise InputError(f"only {len(found)} different {kind} problems of this shape have pleasant answers")
    return found


def _settled(maker: Maker, count: int, seed: int, shape: Any, rank: int | None) -> tuple[int, int, int]:
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise InputError("shape: expected (rows, columns)")
    for name, value, least in (("count", count, 1), ("seed", seed, 0), ("shape", shape[0], 2), ("shape", shape[1], 1)):
        if type(value) is not int or value < least:
            raise InputError(f"{name}: expected a whole number from {least}, not {quoted(value)}")
    limits.require(count, limits.EXERCISES, "count: it")
    limits.require(max(shape), limits.EXERCISE_SIZE, "shape: a side")
    m, n = shape
    spare = maker.spare_rows
    most = min(m - spare, n)
    rank = most if rank is None else rank
    if type(rank) is not int or not 1 <= rank <= most:
        raise InputError(f"rank: expected 1 to {most}" + (", since rank = rows leaves no error" if spare else ""))
    if maker.least_columns and not maker.least_columns <= rank == n:
        raise InputError(f"this kind needs at least {maker.least_columns} columns, more rows than that, and full rank")
    return m, n, rank
