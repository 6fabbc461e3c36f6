"""Sheets with an author's words, quizzes, and their marks."""

import csv
import hashlib
import io
import re

import pytest
import sympy as sp
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import exactproj as ep
from exactproj import topics
from exactproj.cli import main
from exactproj.reading.authored import SIGNS, prose

LINE = "1 1; 1 2; 1 3", "2 2 4"
FIXED = """version = 1
[[problem]]
A = "1 1; 1 2; 1 3"
b = "2 2 4"
points = { AtA = 1, Atb = 1, x_hat = 2, error = 1 }
[[problem]]
kind = "text"
statement = "Why?"
"""
HEADER = ["name", "version", "1 AtA", "1 Atb", "1 x_hat", "1 error"]
RIGHT = ["Ada", "1", "3 6; 6 14", "8, 18", "(2/3, 1)", "1/3 -2/3 1/3"]


def said(statement, saved):
    return ep.sheet(saved(f"version = 1\n[[problem]]\nkind = 'text'\nstatement = '''{statement} '''", "s.toml"))


def table(*rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def test_every_allowed_command_is_typeset_in_every_format(saved, typeset):
    signs = " ".join(f"$\\{name}$" for name in SIGNS)
    page = said(
        signs + r" $$\left\|\frac{\hat x_1^2}{\sqrt{2}}\right\| \begin{pmatrix}1&[2\\[3&4\end{pmatrix}$$", saved
    )
    typeset(page.latex())
    assert all(character in page.text() for character in SIGNS.values()) and "author’s own" in page.text()
    assert not re.search(r"\\[a-zA-Z]", page.html())


@pytest.mark.parametrize(
    "mathematics",
    [
        r"\input{x}",
        r"\def\a{1}",
        "^^5cinput",
        r"\text{\input{x}}",
        "a}",
        "{a",
        "a^1^2",
        "a # b",
        "a & b",
        r"\left(a",
        r"\begin{document}",
        "{" * 99,
    ],
)
def test_any_other_mathematics_is_refused(mathematics, saved):
    with pytest.raises(ep.InputError, match="problem 1: statement"):
        said(f"${mathematics}$", saved)


def test_everything_else_stays_text(saved):
    page = said(r"\input{x} <script> costs $5 or $10, and $\text{<script>\_} < 1$", saved)
    assert r"\input" not in page.latex() and r"\$5 or \$10" in page.latex()
    assert "<script" not in page.html() + page.markdown()


@given(st.text(r"$\{}^_&a1 '[left", max_size=24))
def test_any_statement_is_read_or_refused(text):
    try:
        assert isinstance(prose(text), tuple)
    except ep.InputError as error:
        assert "mathematics" in str(error)


@pytest.mark.parametrize("kind", topics.with_exercises())
def test_the_answers_in_the_key_earn_full_marks(kind, saved):
    path = saved(f'version = 1\n[[problem]]\nkind = "{kind}"\npoints = 6', "quiz.toml")
    quiz, rows = ep.quiz(path, versions=3), []
    for version in (1, 2, 3):
        values = (getattr(quiz.problems[0].result(version), name) for _, name in quiz.columns())
        rows.append(
            [
                version,
                *(
                    ", ".join(str(tuple(v)) if hasattr(v, "rows") else str(v) for v in value)
                    if isinstance(value, list)
                    else str(value)
                    for value in values
                ),
            ]
        )
    marks = ep.mark(path, saved(table(["version", *(f"1 {name}" for _, name in quiz.columns())], *rows)))
    assert [(script.total, script.feedback, script.review) for script in marks] == [(6, [], [])] * 3
    assert quiz.questions().text().count("Name: ") == 3 and quiz.key().text().index("Answers") < 40


def test_the_versions_differ_are_about_equally_hard_and_never_change(saved, typeset):
    path = saved("version = 1\nseed = 2\n[[problem]]\n[[problem]]\nkind = 'plane'", "quiz.toml")
    quiz = ep.quiz(path, versions=30)
    matrices = [quiz.problems[0].result(v).confirmed("A").to_sympy() for v in range(1, 31)]
    determinants = [(A.T * A).det() for A in matrices]
    assert max(determinants) < 2 * min(determinants) and len(set(map(str, matrices))) > 25
    assert ep.quiz(path).problems[0].result(7).confirmed("A").to_sympy() == matrices[6]
    # The digest is a record: papers that were handed out must still be marked by the same problems.
    assert hashlib.sha256(str([list(A) for A in matrices]).encode()).hexdigest()[:16] == "996ccdad43ad4ad7"
    typeset(ep.quiz(path, versions=2).questions().latex())
    typeset(ep.quiz(path, versions=2).key().latex())


@pytest.mark.parametrize(
    ("changes", "total", "feedback", "review"),
    [
        ({}, 5, "", ""),
        ({4: "0.667 1.0", 5: "0.333 -0.667 0.333"}, 5, "", ""),
        ({4: "0.6 1"}, 3, "1 x_hat", ""),
        ({3: "8 19", 4: "-1/3 3/2", 5: "5/6 -2/3 -1/6"}, 4, "follows correctly", ""),
        ({3: "8 19", 4: "-1/3 2"}, 2, "1 x_hat", ""),
        ({4: "0 0", 5: "2 2 4"}, 2, "1 error", ""),
        ({4: ""}, 3, "no answer", ""),
        ({4: "no idea"}, 3, "", "is not a number"),
        ({4: "0,667 1"}, 3, "", "1 x_hat"),
        ({4: "9^9^9^9 1"}, 3, "", "too large"),
        ({1: "first"}, None, "", "not the number of a version"),
        ({6: "spill"}, None, "", "more cells"),
    ],
)
def test_marks(changes, total, feedback, review, saved):
    row = list((dict(enumerate(RIGHT)) | changes).values())
    script, other = ep.mark(saved(FIXED, "quiz.toml"), saved(table(HEADER, row, RIGHT)))
    assert (script.total, other.total, other.marks) == (total, 5, [5, None])
    for expected, lines in ((feedback, script.feedback), (review, script.review)):
        assert expected in " ".join(lines) and bool(expected) == bool(lines)


def test_a_table_as_people_save_it(saved, tmp_path):
    quiz, loose = saved(FIXED, "quiz.toml"), ["Name", "VERSION", "Q1: ata", "1.Atb", "Problem 1 (x̂)", "1_error"]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("cover").write(0, 0, "Answers")
        sheet = book.add_worksheet()
        for k, row in enumerate((loose, [RIGHT[0], 1, *RIGHT[2:]])):
            sheet.write_row(k + 2, 1, row)
    texts = [table(["Week 3"], [], loose, [], RIGHT, separator=separator) for separator in ",;\t"]
    for path in (tmp_path / "a.xlsx", *(saved("\ufeff" + text, f"{k}.csv") for k, text in enumerate(texts))):
        assert [(script.student["Name"], script.total) for script in ep.mark(quiz, path)] == [("Ada", 5)]
    with pytest.raises(ep.InputError, match="no column '1 error'"):
        ep.mark(quiz, saved(table(HEADER[:-1], RIGHT[:-1])))


def test_the_commands_lose_nothing_and_write_no_formula(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(FIXED, "quiz.toml")
    assert main(["quiz", "quiz.toml", "-o", "quiz.html", "--table", "a.csv"]) == 0
    assert (tmp_path / "a.csv").read_text("utf-8-sig").strip().split(",")[1:] == HEADER[1:]
    answers = saved(table(HEADER, ["=1+1", *RIGHT[1:]]), "a.csv").read_bytes()
    assert main(["quiz", "quiz.toml", "--table", "a.csv"]) == main(["mark", "quiz.toml", "a.csv", "-o", "a.csv"]) == 2
    assert main(["mark", "quiz.toml", "a.csv", "-o", "marks.csv"]) == 0 and (tmp_path / "a.csv").read_bytes() == answers
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[1].startswith("'=1+1,1,5,,5,5")


def test_check_takes_intermediate_work_and_leads_with_the_hint():
    verdict = ep.check(*LINE, AtA="2 3 4; 3 5 7; 4 7 10", Atb="8 18")
    assert str(verdict).splitlines()[1].startswith("Hint: this is AAᵀ") and verdict.standing == {
        "AtA": "wrong",
        "Atb": "right",
    }


@pytest.mark.parametrize("claim", [{"x_hat": "5 1"}, {"x_hat": "2 3"}, {"sse": "7"}, {"projection": "5 5 5"}])
def test_check_can_hold_back_the_answer(claim):
    assert not re.search("[0-9]/[0-9]|should be|gives", str(ep.check(*LINE, reveal=False, **claim)))
    assert re.search("gives", str(ep.check(*LINE, **claim)))


def test_check_takes_a_fitted_function():
    line, parabola = ep.fit([1, 2, 3], [2, 2, 4]), ep.approximate("x^3", on=(0, 1), degree=2)
    assert all(ep.check(line, function=text) for text in ("x + 2/3", "y = (3x + 2)/3", line.function))
    assert "reverse" in ep.check(line, function="1 + (2/3) x").hint and not ep.check(line, function="x^2")
    assert not ep.check(line, function="0.667 + x") and ep.check(line, function="0.667 + x", tolerance=0.001)
    assert ep.check(parabola, function=sp.factor(parabola.function)) and not ep.check(parabola, function="x^3")
    assert not ep.check(line, r_squared="k") and line.conditions == () and line.has_picture


def test_a_fit_that_is_not_exact_is_checked_to_a_tolerance():
    found = ep.fit(range(1, 30), [k * k % 7 for k in range(1, 30)], basis="1, log(x)")
    near = [f"{value:.4f}" for value in found.coefficients]
    assert ep.check(found, coefficients=near, tolerance=0.01) and not ep.check(found, coefficients=near, tolerance=1e-9)
    with pytest.raises(ep.InputError, match="tolerance"):
        ep.check(found, coefficients=near)
