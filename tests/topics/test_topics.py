"""A topic is declared once: its record agrees with its function, and a record is all that a new topic adds."""

import inspect
import json
import shlex

import pytest
from forging import resealed, with_leaf

import exactproj as ep
from exactproj.cli import main
from exactproj.problems.result import Given, Result
from exactproj.proof.claims import equal
from exactproj.proof.facts import A, Facts
from exactproj.proof.terms import Name
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import Reader
from exactproj.topics import TOPICS, options
from exactproj.topics.records import Definition, Form, Output, Topic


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
    assert answers[0].keys() - {"conditions", "function", "is_exact"} == {output.name for output in topic.outputs}


# A small topic, by the recipe in docs/architecture.md.


def sum_with_transpose(facts):
    yield "it is A plus its transpose", equal(Name("S"), A + A.H)


PROPERTIES = (sum_with_transpose,)


class Symmetrised(Result):
    title = "A symmetric matrix"
    headline = ("S",)

    def _posed_again(self, at):
        return symmetrise(at(self._facts.values["A"]))

    def _narrate(self, page, method):
        page.say("Add the transpose to {A}:")
        page.show(page.stated(Name("S"), A + A.H))


def symmetrise(A, floats="decimal"):
    reader = Reader(floats)
    M = reader.matrix(A, "A")
    return Symmetrised(Given(reader), Facts("symmetrise", reader.field, {"A": M, "S": M + M.H}))


SYMMETRISE = Topic(
    name="symmetrise",
    summary="a matrix plus its transpose",
    example='"1 2; 3 4"',
    home=__name__,
    inputs=(options.A, options.FLOATS),
    outputs=(Output("S", Form.MATRIX),),
    definition=Definition(f"{__name__}:PROPERTIES", given=("A",), sizes={"S": "mm"}),
)


def test_a_new_topic_gets_its_command_its_problem_file_and_its_certificate(monkeypatch, saved, capsys):
    monkeypatch.setitem(TOPICS, "symmetrise", SYMMETRISE)
    assert main(["symmetrise", str(source := saved("1 2\n3 4\n")), "--format", "json"]) == 0
    certificate = json.loads(capsys.readouterr().out)
    assert certificate["answer"]["S"] == [["2", "5"], ["5", "8"]]
    assert ep.verify(saved(json.dumps(certificate), "true.json")) > 0
    with pytest.raises(ep.VerificationError, match="plus its transpose"):
        ep.verify(saved(resealed(with_leaf(certificate, ("values", "A", 0, 1), "7")), "false.json"))
    assert main(["symmetrise", str(source), "--format", "text", "-o", str(source)]) == 2
    problems = saved('version = 1\n[[problem]]\nkind = "symmetrise"\nA = "1 2; 3 4"\n', "p.toml")
    assert "Add the transpose" in ep.sheet(problems).text()
