"""`quiz`: one file of kinds and points, as many versions that are about equally hard, with their key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from statistics import median_low
from typing import Any

from exactproj import limits, topics
from exactproj.errors import InputError, located, quoted, require_whole
from exactproj.exact.enclosed import BallMat
from exactproj.exact.factoring import size
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import printable
from exactproj.isolation import isolated, isolated_members
from exactproj.problems.result import Result
from exactproj.proof.answers import function_of
from exactproj.publishing import files
from exactproj.publishing.derivation import Derivation
from exactproj.render.writer import Answer, Chapter
from exactproj.teaching import problem_files
from exactproj.teaching.checking import read_tolerance
from exactproj.teaching.exercising import Source
from exactproj.teaching.inventing import Draft
from exactproj.teaching.problem_files import WORDS, authored, require_keys
from exactproj.topics.records import Form

KEYS = {"points": object, "room": object, "ask": object, "method": str}
SAMPLE = 24  # problems whose middling difficulty sets the level
SPREAD = Fraction(4, 3)  # the factor by which a version may be easier or harder than that level
PATIENCE = 150  # problems in a row that are off the level, after which earlier ones are used again
ROOM = 6  # centimetres
TABULATED = 150  # the size of an answer past which the table sends the reader to the worked solution


class Question:
    """One problem of the file. Unless the file gives its numbers, each version has others."""

    def __init__(self, table: dict[str, Any], seed: int, folder: Path) -> None:
        kind, self._results = table.get("kind", "solve"), list[Result]()
        self._stream, ask = _stream(kind, table, seed, folder)
        self.title, self.method = table.get("title", ""), table.get("method")
        self.statement, self.remark = authored(table, "statement"), authored(table, "remark")
        self.room = float(_amount("room", table.get("room", ROOM), 20))
        points, first = table.get("points", 1), self.result(1)
        ask = table.get("ask", list(points) if isinstance(points, dict) else ask)
        self.ask = first.goals(ask) if first else ()
        self.points = _shares(points, self.ask or ("",))

    @property
    def worth(self) -> Fraction:
        return sum(self.points.values(), Fraction(0))

    def result(self, version: int) -> Result | None:
        """None for a question that is prose alone. A version is the same however many others are made."""
        self._results += islice(self._stream, max(version - len(self._results), 0))
        return self._results[version - 1] if self._results else None


@isolated_members
class Quiz:
    def __init__(self, path: files.PathLike, versions: int) -> None:
        file = problem_files.load(path, "Quiz", {"seed": int, "tolerance": object})
        self.title, self.style, self.versions, self.path = file.title, file.style, versions, Path(path).absolute()
        with located(str(path)):
            self.tolerance = read_tolerance(file.settings.get("tolerance", "0.01"))
            require_whole("seed", seed := file.settings.get("seed", 0), 0)
        self.problems: list[Question] = []
        for k, table in enumerate(file.problems):
            with located(f"{path}: problem {k + 1}"):
                self.problems.append(Question(table, seed * limits.EXERCISES + k, Path(path).parent))

    def questions(self) -> Derivation:
        """A paper for each version, each on a new page."""
        chapters = []
        for version in range(1, self.versions + 1):
            for number, question in enumerate(self.problems, 1):
                result = question.result(version)
                chapter = result.question(ask=question.ask).chapters[0] if result else Chapter(None, brief=True)
                cover = f"{self.title}, version {version}" if number == 1 else ""
                title = f"Problem {number}{'. ' if question.title else ''}{question.title} ({_points(question.worth)})"
                chapters.append(
                    replace(chapter, title=title, statement=question.statement, cover=cover, room=question.room)
                )
        return Derivation(self.title, chapters, self.style, sources=self._sources())

    def key(self, detail: Any = "steps") -> Derivation:
        """A table of the answers by version, and then each worked solution."""
        versions, chapters = range(1, self.versions + 1), list[Chapter]()
        if columns := self.columns():
            rows = [[str(v), *(_answer(self.problems[n - 1].result(v), name) for n, name in columns)] for v in versions]
            chapters.append(
                Chapter(None, "Answers", answers=[["version", *(f"{n} {name}" for n, name in columns)], *rows])
            )
        for version in versions:
            for number, question in enumerate(self.problems, 1):
                with located(f"{self.path.name}: problem {number}"):
                    result = question.result(version)
                    worked = result and result.derivation(question.method, detail, plot=False, ask=question.ask)
                if worked or version == 1:
                    title = f"Version {version}, problem {number}" if worked else f"Every version, problem {number}"
                    chapter = worked.chapters[0] if worked else Chapter(None)
                    chapters.append(replace(chapter, title=title, statement=question.statement, remark=question.remark))
        return Derivation(f"{self.title}: key", chapters, self.style, sources=self._sources())

    def columns(self) -> list[tuple[int, str]]:
        """The number of the problem and the name of the value, for each answer that is handed in."""
        return [(number, name) for number, question in enumerate(self.problems, 1) for name in question.ask]

    def _sources(self) -> list[Path]:
        results = filter(None, (question.result(1) for question in self.problems))
        return [self.path, *(path for result in results for path in result.given.reader.files)]


@isolated
def quiz(path: files.PathLike, *, versions: int = 1) -> Quiz:
    """docs/instructors.md gives the format. The same file gives the same versions on every machine."""
    require_whole("versions", versions, 1)
    limits.require(versions, limits.VERSIONS, "versions: their number")
    return Quiz(path, versions)


def _stream(kind: Any, table: dict[str, Any], seed: int, folder: Path) -> tuple[Iterator[Result], Sequence[str] | None]:
    """The problem of each version in turn, and what its kind asks for by default."""
    kinds = dict.fromkeys([*topics.with_exercises(), *topics.TOPICS, "text"])
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f"kind: expected one of {', '.join(kinds)}, not {quoted(kind)}")
    if kind == "text":
        require_keys(table, WORDS | {"points": object, "room": object})
        if not table.get("statement", "").strip():
            raise InputError("text needs a statement")
        return iter(()), None
    topic = topics.TOPICS.get(kind)
    if topic and (not topic.practices or any(given.name in table for given in topic.inputs if given.name != "points")):
        numbers = {key: value for key, value in table.items() if key != "points"}  # here they are the marks
        return cycle([topic.function(**problem_files.arguments(topic, numbers, folder, KEYS))]), None
    require_keys(table, WORDS | KEYS | {"shape": object, "rank": int})
    shape = table.get("shape")
    source = Source(kind, shape, table.get("rank"))
    return (source.exercise(draft).solution for draft in cycle(_alike(source, seed))), source.maker.ask


def _alike(source: Source, seed: int) -> Iterator[Draft]:
    """Different problems that are about equally hard. The level depends on the kind and the size, and not the seed."""
    difficulty, misses = source.maker.difficulty, 0
    if not (sample := list(islice(source.drafts(0), SAMPLE))):
        raise InputError("no problem of this shape has a pleasant answer")
    level, found = median_low(map(difficulty, sample)), False
    for draft in source.drafts(seed):
        if level / SPREAD <= difficulty(draft) <= level * SPREAD:
            misses, found = 0, True
            yield draft
        elif (misses := misses + 1) > PATIENCE:
            break
    if not found:
        yield from (draft for draft in sample if difficulty(draft) == level)


def _shares(points: Any, names: Sequence[str]) -> dict[str, Fraction]:
    """The points for each value. One number is shared equally."""
    if not isinstance(points, dict):
        return dict.fromkeys(names, _amount("points", points, 1000) / len(names))
    if points.keys() != set(names):
        raise InputError(f"points: expected one number, or one for each of {', '.join(names)}")
    return {name: _amount("points", points[name], 1000) for name in names}


def _amount(key: str, value: Any, most: int) -> Fraction:
    if type(value) not in (int, Decimal, float) or value != value or not 0 <= value <= most:
        raise InputError(f"{key}: expected a number from 0 to {most}, not {quoted(value)}")
    return Fraction(round(value * 1000), 1000)


def _points(worth: Fraction) -> str:
    return f"{float(worth):g} point{'' if worth == 1 else 's'}"


def _answer(result: Result | None, name: str) -> str | Answer:
    assert result
    output, problem = result.topic.named[name], result.facts.problem
    M: Mat = result.confirmed(output.key or name)
    if (
        isinstance(M, BallMat)
        or sum(map(size, M.entries())) > TABULATED
        or "CRootOf" in str(problem.numbers.generators)
    ):
        return "see below"
    if output.form is Form.FUNCTION or output.form is Form.BASIS and problem.holds_functions:
        return Answer([[function_of(column, problem.basis)] for column in M.columns()])
    are_rows = output.form is not Form.BASIS and M.n > 1
    vectors = [list(map(printable, line.entries())) for line in (M.T if are_rows else M).columns()]
    return Answer(vectors, are_rows) if vectors else "none"
