"""`exercises`: seeded problems with pleasant answers, as a question sheet and a worked key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pkgutil import resolve_name
from typing import Any

import sympy as sp

from exactproj import limits, topics
from exactproj.algebra.rank import RankFactors
from exactproj.derive.page import Detail
from exactproj.errors import InputError, quoted, require_whole
from exactproj.isolation import isolated
from exactproj.problems.result import styled
from exactproj.publishing.derivation import Derivation, joined
from exactproj.render.style import Style
from exactproj.teaching import inventing, true_or_false
from exactproj.teaching.inventing import Draft
from exactproj.teaching.makers import Maker

PATIENCE = 60  # failed attempts in a row, after which larger numbers are allowed


@dataclass(frozen=True)
class Exercise:
    kind: str
    A: sp.Matrix | None  # of a fit, the Vandermonde matrix: x is its second column
    b: sp.Matrix | None
    solution: Any  # the result of the function that solves it
    ask: tuple[str, ...] | None = None  # what its key works towards, if not everything


class Exercises(list[Exercise]):
    def questions(self, title: str = "Exercises", style: Style | None = None) -> Derivation:
        return self._numbered(title, [exercise.solution.question(ask=exercise.ask) for exercise in self], style)

    def key(
        self, title: str = "Exercises", method: str | None = None, detail: Detail = "steps", style: Style | None = None
    ) -> Derivation:
        worked = [
            exercise.solution.derivation(method, detail, plot=False, proofs=False, ask=exercise.ask)
            for exercise in self
        ]
        return self._numbered(f"{title}: worked solutions", worked, style)

    def _numbered(self, title: str, parts: Sequence[Derivation], style: Style | None) -> Derivation:
        return joined(title, [(f"Problem {k}", part) for k, part in enumerate(parts, 1)], styled(style, None))


class TrueOrFalse(Exercises):
    def questions(self, title: str = "Exercises", style: Style | None = None) -> Derivation:
        return self._numbered(title, [exercise.solution.question() for exercise in self], style)

    def key(
        self, title: str = "Exercises", method: str | None = None, detail: Detail = "steps", style: Style | None = None
    ) -> Derivation:
        if method:
            raise InputError("method: a general statement has none")
        return self._numbered(
            f"{title}: worked solutions", [exercise.solution.derivation(detail) for exercise in self], style
        )


@isolated
def exercises(
    kind: str, *, count: int = 5, seed: int = 0, shape: tuple[int, int] | str | None = None, rank: int | None = None
) -> Exercises:
    """The same arguments give the same problems on every machine.

    For a fit, the shape is (points, coefficients).

    >>> [problem.solution.rank for problem in exercises("solve", count=2, shape=(4, 3), rank=2)]
    [2, 2]
    """
    require_whole("count", count, 1)
    limits.require(count, limits.EXERCISES, "count: it")
    if kind == "prove":
        return _true_or_false(count, seed, has_size=shape is not None or rank is not None)
    source = Source(kind, shape, rank)
    found = Exercises(map(source.exercise, islice(source.drafts(seed), count)))
    if len(found) < count:
        raise InputError(f"only {len(found)} different {kind} problems of this shape have pleasant answers")
    return found


def _true_or_false(count: int, seed: int, *, has_size: bool) -> Exercises:
    require_whole("seed", seed, 0)
    if has_size:
        raise InputError("a general statement has no shape and no rank")
    found = TrueOrFalse(
        Exercise("prove", None, None, result) for result in islice(true_or_false.questions(seed), count)
    )
    if len(found) < count:
        raise InputError(f"there are only {len(found)} true-or-false questions")
    return found


class Source:
    """The exercises of one kind and size."""

    def __init__(self, kind: str, shape: Any, rank: int | None) -> None:
        kinds = topics.with_exercises()
        if not isinstance(kind, str) or kind not in kinds:
            raise InputError(f"kind: expected one of {', '.join(kinds)}, prove, not {quoted(kind)}")
        self.kind, (self.topic, practice) = kind, kinds[kind]
        self.maker: Maker = resolve_name(practice.maker)
        self.size = _settled(self.maker, practice.shape if shape is None else shape, rank)

    def drafts(self, seed: int) -> Iterator[Draft]:
        """Different pleasant problems, the smallest numbers first, until they run out."""
        require_whole("seed", seed, 0)
        maker, dice, seen, rank = self.maker, inventing.Dice(seed), set(), self.size[2]
        slack, failures = 1.0, 0
        while slack <= 10_000:
            draft = maker.attempt(dice, *self.size)
            if (
                RankFactors(draft.A).rank == rank
                and maker.is_pleasant(draft, slack)
                and maker.identity(draft) not in seen
            ):
                seen.add(maker.identity(draft))
                failures = 0
                yield draft
            elif (failures := failures + 1) % PATIENCE == 0:
                slack *= 1.25
                dice.reach += failures % (8 * PATIENCE) == 0

    def exercise(self, draft: Draft) -> Exercise:
        solution = self.topic.function(**self.maker.arguments(draft))
        return Exercise(self.kind, draft.A.to_sympy(), draft.b and draft.b.to_sympy(), solution, self.maker.ask)


def _settled(maker: Maker, shape: Any, rank: int | None) -> tuple[int, int, int]:
    if isinstance(shape, str) and (size := re.fullmatch(r"([0-9]{1,9})[x×, ]+([0-9]{1,9})", shape.lower())):
        shape = int(size[1]), int(size[2])
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise InputError("shape: expected rows and columns, as 4x2 or (4, 2)")
    require_whole("shape", shape[0], 2)
    require_whole("shape", shape[1], 1)
    limits.require(max(shape), limits.EXERCISE_SIZE, "shape: a side")
    m, n = shape
    spare = maker.spare_rows
    most = min(m - spare, n)
    rank = most if rank is None else rank
    if type(rank) is not int or not 1 <= rank <= most:
        raise InputError(f"rank: expected 1 to {most}" + (", since rank = rows leaves no error" if spare else ""))
    if maker.least_columns and not maker.least_columns <= rank == n:
        raise InputError(
            f"this kind needs at least {maker.least_columns} columns (coefficients, in a fit), and full rank"
        )
    return m, n, rank
