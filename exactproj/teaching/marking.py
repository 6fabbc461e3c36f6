"""`mark`: a table of students' answers to a quiz, as a table of marks and feedback."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.isolation import isolated
from exactproj.publishing import files
from exactproj.reading import answer_tables
from exactproj.reading.options import FileOptions
from exactproj.teaching import claimed
from exactproj.teaching.checking import answers_of, judge
from exactproj.teaching.quizzes import Question, Quiz
from exactproj.teaching.trial import Trial

Column = tuple[int, str]  # the number of a problem, and the name of a value
HEADING = re.compile(r"(?:q|question|problem|p)?[\s#]*([0-9]{1,4})(?![0-9])[\s._:)(-]*(.*?)\)?", re.IGNORECASE)
BLANK = ("", "-", "–", "?", "n/a", "na")


@dataclass(frozen=True)
class Script:
    """One student's marks."""

    student: dict[str, str]  # the cells of their row that are not answers, by heading
    marks: list[Fraction | None]  # for each problem; None where it was not marked
    feedback: list[str]
    review: list[str]  # what could not be read, and needs the instructor's eye

    @property
    def total(self) -> Fraction | None:
        """None if nothing was marked."""
        marked = [mark for mark in self.marks if mark is not None]
        return sum(marked, Fraction(0)) if marked else None


class Marks(list[Script]):
    def __init__(self, quiz: Quiz, headings: Sequence[str], sources: Sequence[Path]) -> None:
        self.out_of = sum((question.worth for question in quiz.problems if question.ask), Fraction(0))
        self._headings, self._count, self._sources = list(headings), len(quiz.problems), list(sources)

    def csv(self) -> str:
        problems = [f"problem {number}" for number in range(1, self._count + 1)]
        rows = [[*self._headings, *problems, "total", "out of", "feedback", "review"]]
        for script in self:
            numbers = [_number(value) for value in (*script.marks, script.total, self.out_of)]
            rows.append([*script.student.values(), *numbers, " ".join(script.feedback), " ".join(script.review)])
        return as_csv(rows)

    def save(self, path: files.PathLike) -> None:
        save_csv(path, self.csv(), self._sources)


@isolated
def mark(quiz: files.PathLike, answers: files.PathLike, *, reveal: bool = True, encoding: str = "utf-8") -> Marks:
    """docs/instructors.md gives the headings of the table. An answer that cannot be read stops nothing."""
    paper, path = Quiz(quiz, 1), Path(answers)
    table = answer_tables.read(
        path, FileOptions(encoding=encoding), lambda cell: _is_version(cell) or bool(_column(paper, cell))
    )
    with located(str(path)):
        version, columns = _layout(paper, table.header if table else [])
    assert table
    others = [k for k, heading in enumerate(table.header) if heading and k not in columns.values()]
    headings = [table.header[k] + "′" * table.header[:k].count(table.header[k]) for k in others]
    marks = Marks(paper, headings, [paper.path, path.absolute()])
    for number, row in table.rows:
        cells = row + [""] * len(table.header)
        script = Script({heading: cells[k] for heading, k in zip(headings, others)}, [], [], [])
        found = re.fullmatch(r"(?:v|version)?\s*([0-9]{1,4})(?:\.0*)?", cells[version], re.IGNORECASE)
        if any(row[len(table.header) :]):
            script.review.append(
                f"Row {number} has more cells than the header: put quotes round an answer that holds the separator."
            )
        elif not found or not 1 <= int(found[1]) <= limits.VERSIONS:
            script.review.append(f"Row {number}: {quoted(cells[version])} is not the number of a version.")
        for k, question in enumerate(paper.problems, 1) if not script.review else ():
            written = {name: cells[columns[k, name]] for name in question.ask}
            script.marks.append(
                _marked(paper, k, int(found[1]) if found else 1, written, script, reveal) if written else None
            )
        script.marks.extend([None] * (len(paper.problems) - len(script.marks)))
        marks.append(script)
    return marks


def blank_table(quiz: Quiz) -> str:
    """The header that `mark` expects."""
    return as_csv([["student", "version", *(f"{number} {name}" for number, name in quiz.columns())]])


def as_csv(rows: Sequence[Sequence[str]]) -> str:
    """A cell that a spreadsheet would take for a formula gets an apostrophe, which keeps it text."""
    csv.writer(text := io.StringIO()).writerows(
        ["'" + c if re.match(r"\s*[-=+@]", c) else c for c in row] for row in rows
    )
    return text.getvalue()


def save_csv(path: files.PathLike, text: str, sources: Sequence[Path]) -> None:
    if Path(path).suffix.lower() != ".csv":
        raise InputError(f"a table is written as CSV, so end {quoted(path)} in .csv")
    files.require_apart([path], sources)
    files.write(path, text.encode("utf-8-sig", errors="replace"))  # Excel needs the mark to take it for UTF-8


def _marked(quiz: Quiz, number: int, version: int, written: dict[str, str], script: Script, reveal: bool) -> Fraction:
    question, readable = quiz.problems[number - 1], {}
    for name, text in written.items():
        if text.casefold() in BLANK:
            script.feedback.append(f"{number} {name}: no answer.")
        elif trouble := _trouble(question, version, name, text):
            script.review.append(f"{number} {name}: {trouble}.")
        else:
            readable[name] = text
    result = question.result(version)
    assert result
    try:
        verdict = judge(answers_of(result), readable, quiz.tolerance, reveal)
    except InputError as error:
        script.review.append(f"{number}: {error}.")
        return Fraction(0)
    for name, standing in verdict.standing.items():
        failure = next((line for line in verdict.failed if line.startswith(f"{name}: ")), f"{name}: not correct")
        if standing != "right":
            script.feedback.append(
                f"{number} {name}: {verdict.hints[name]}." if name in verdict.hints else f"{number} {failure}."
            )
    return sum(
        (question.points[name] for name, standing in verdict.standing.items() if standing != "wrong"), Fraction(0)
    )


def _trouble(question: Question, version: int, name: str, text: str) -> str:
    """Why the answer cannot be marked as it is written, or nothing."""
    result = question.result(version)
    assert result
    answers = answers_of(result)
    reader, problem = answers.given.reader, answers.problem
    known, reader.bounded = set(reader.names.guessed) | set(map(str, problem.symbols)), False
    try:
        value = claimed.read(reader, problem, answers.names[name][1], text).value
    except claimed.OutsideTheSpan:
        value = None
    except InputError as error:
        return str(error).removeprefix(f"{name}: ")
    if strange := [word for word in reader.names.guessed if word not in known]:
        return f"{quoted(strange[0])} in {quoted(text)} is not a number"
    if value and re.search("[0-9],[0-9]", text) and not Trial(answers, name, {name: value}).has_its_size:
        return f"{quoted(text)} has the wrong number of entries, unless its commas are decimal marks"
    return ""


def _layout(quiz: Quiz, header: list[str]) -> tuple[int, dict[Column, int]]:
    """Where the version stands, and each answer."""
    expected = "version, " + ", ".join(f"{number} {name}" for number, name in quiz.columns())
    found = [(column, k) for k, heading in enumerate(header) if (column := _column(quiz, heading))]
    columns, versions = dict(found), [k for k, heading in enumerate(header) if _is_version(heading)]
    if len(columns) < len(found) or len(versions) > 1:
        raise InputError("two of its columns have the same meaning")
    missing = [f"{number} {name}" for number, name in quiz.columns() if (number, name) not in columns]
    if missing or not versions:
        raise InputError(
            f"it has no column {quoted(missing[0] if versions else 'version')}; this quiz needs {expected}"
        )
    return versions[0], columns


def _is_version(heading: str) -> bool:
    return heading.casefold().rstrip(" .:#") in ("version", "ver", "quiz version", "variant")


def _column(quiz: Quiz, heading: str) -> Column | None:
    """ "2 x_hat", "Q2.xhat" and "problem 2: x̂" are one column. "2" alone will do where one value is asked for."""
    match = HEADING.fullmatch(unicodedata.normalize("NFKD", heading).replace("\u0302", "hat"))
    if not match or not 1 <= (number := int(match[1])) <= len(quiz.problems):
        return None
    asked, word = quiz.problems[number - 1].ask, re.sub(r"[\s_^-]", "", match[2]).casefold()
    names = [name for name in asked if word in (name.replace("_", "").casefold(), "" if len(asked) == 1 else None)]
    return (number, names[0]) if names else None


def _number(value: Fraction | None) -> str:
    return "" if value is None else f"{round(float(value), 2):g}"
