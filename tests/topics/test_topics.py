"""A topic is declared once: its record agrees with its function, and a record is all that a new topic adds."""

import inspect
import json
import shlex

import pytest
from forging import resealed, with_leaf

import exactproj as ep
from exactproj.cli import main
from exactproj.cli.arguments import parse
from exactproj.cli.inputs import keywords
from exactproj.derive import goals
from exactproj.exact.matrix import Mat
from exactproj.problems.given import Given
from exactproj.problems.result import Result
from exactproj.proof.claims import equal
from exactproj.proof.facts import A, Facts, Finding
from exactproj.proof.problem import Problem
from exactproj.proof.terms import Name
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import Reader
from exactproj.teaching.inventing import Draft
from exactproj.teaching.makers import Maker
from exactproj.topics import TOPICS, options
from exactproj.topics.records import Definition, Form, Output, Practice, Topic


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_a_function_takes_what_its_record_declares(topic):
    parameters = dict(inspect.signature(topic.function).parameters)
    about_files = FileKeywords.__annotations__ if parameters.pop("reading", None) else ()
    assert topic.function is getattr(ep, topic.name)
    assert {given.name for given in topic.inputs} == {*parameters, *about_files}
    required = {name for name, parameter in parameters.items() if parameter.default is parameter.empty}
    assert {given.name for given in topic.inputs if given.required} == required


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_route_gives_the_outputs_that_the_record_declares(topic, capsys):
    answers = []
    for route in topic.routes:
        method = ["--method", route] if len(topic.routes) > 1 else []
        assert main([topic.name, *shlex.split(topic.example), *method, "--format", "json"]) == 0
        answers.append(json.loads(capsys.readouterr().out)["answer"])
    assert all(answer == answers[0] for answer in answers)
    assert answers[0].keys() - {"conditions", "function", "is_exact", "p_values", "confidence_intervals"} == {
        output.name for output in topic.outputs
    }


ARGUMENTS = {"fit": {"x": "1 2 3", "y": "2 2 4"}}  # its command takes words that the function does not


# A small topic, by the recipe in docs/architecture.md.


class SumWithTranspose(Finding):
    total: Mat
    sizes = {"total": "mm"}

    def properties(self, facts):
        yield "it is A plus its transpose", equal(Name("total"), A + A.H)


FINDINGS = (SumWithTranspose,)
MAKER = Maker(lambda dice, m, n, rank: Draft(dice.matrix(m, n)), lambda draft, slack: True)


class Symmetrised(Result):
    title = "A symmetric matrix"
    headline = ("total",)

    def _narrate(self, page, method):
        page.say("Add the transpose to {A}:")
        goals.reach(page, "total", A + A.H)


def symmetrised(given, problem):
    return Symmetrised(given, Facts(problem, (SumWithTranspose(problem.A + problem.A.H),)))


def symmetrise(A, floats="decimal"):
    given = Given(Reader(floats))
    M = given.arguments["A"] = given.reader.matrix(A, "A")
    return symmetrised(given, Problem("symmetrise", given.reader.field, M))


SYMMETRISE = Topic(
    name="symmetrise",
    summary="a matrix plus its transpose",
    example='"1 2; 3 4"',
    home=__name__,
    inputs=(options.A, options.FLOATS),
    outputs=(Output("total", Form.MATRIX),),
    definition=Definition(f"{__name__}:FINDINGS", answer="total", given=("A",)),
    solver="symmetrised",
    practices=(Practice("symmetrise", f"{__name__}:MAKER", (2, 2)),),
)


class TestANewTopic:
    @pytest.fixture(autouse=True)
    def declared(self, monkeypatch):
        monkeypatch.setitem(TOPICS, "symmetrise", SYMMETRISE)

    def test_it_has_a_command_that_guards_its_input(self, saved, capsys):
        assert main(["symmetrise", str(source := saved("1 2\n3 4\n")), "--format", "json"]) == 0
        assert json.loads(capsys.readouterr().out)["answer"]["total"] == [["2", "5"], ["5", "8"]]
        assert main(["symmetrise", str(source), "--format", "text", "-o", str(source)]) == 2

    def test_it_has_a_certificate(self, saved):
        certificate = json.loads(symmetrise("1 2; 3 4").derivation().json())
        assert ep.verify(saved(json.dumps(certificate), "true.json")) > 0
        with pytest.raises(ep.VerificationError, match="plus its transpose"):
            ep.verify(saved(resealed(with_leaf(certificate, ("values", "A", 0, 1), "7")), "false.json"))

    def test_it_is_a_kind_in_problem_files(self, saved):
        problems = saved('version = 1\n[[problem]]\nkind = "symmetrise"\nA = "1 2; 3 4"\n', "p.toml")
        assert "Add the transpose" in ep.sheet(problems).text()

    def test_its_answer_can_be_checked(self, capsys):
        assert ep.check("1 2; 3 4", total="2 5; 5 8").correct
        assert "must be 2 × 2" in ep.check("1 2; 3 4", total="2 5").failed[0]
        assert main(["check", "1 2; 3 4", "--total", "2 5; 5 9"]) == 1
        assert "row 2, column 2 should be 8" in capsys.readouterr().out

    def test_it_has_subs_and_exercises(self):
        assert symmetrise("a 1; 0 1").subs({"a": 3}).confirmed("total")[0, 0] == 6
        assert "Problem 3" in ep.exercises("symmetrise", count=3).key().text()


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_a_page_is_the_same_whatever_was_asked_for_before_it(topic):
    def result():
        return topic.function(
            **ARGUMENTS.get(topic.name) or keywords(parse([topic.name, *shlex.split(topic.example)]), topic.inputs)
        )

    fresh, used = result(), result()
    for output in reversed(topic.outputs):
        getattr(used, output.name)
    assert used.derivation(detail="answer").json() == fresh.derivation(detail="answer").json()
