"""The engine's side of the web page. web/tests drives the page itself."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactproj as ep
from exactproj.browser import forms
from exactproj.browser.serving import respond

SHEETS = forms.sheets()
SAMPLES = {
    f"{kind}: {sample.title}": {"kind": kind, **sample.inputs} for kind in SHEETS for sample in SHEETS[kind].samples
}


def ask(action, fields, **more):
    listed = {name: [text] if isinstance(text, str) else text for name, text in fields.items()}
    return json.loads(respond(json.dumps({"action": action, "fields": listed, **more})))


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_has_its_page_its_question_and_its_picture(name):
    page, question = ask("page", SAMPLES[name]), ask("page", SAMPLES[name] | {"show": "question"})
    assert "<math" in question["html"] and len(question["html"]) < len(page["html"])
    assert not page["has_picture"] or "NaN" not in json.dumps(ask("picture", SAMPLES[name]))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", [kind for kind, sheet in SHEETS.items() if sheet.practices])
def test_an_exercise_as_text_is_the_same_problem(kind, seed):
    fields = ask("exercise", {"kind": kind}, seed=seed)["fields"]
    practices = SHEETS[kind].practices
    (problem,) = ep.exercises(practices[seed % len(practices)], count=1, seed=seed)
    ours = json.loads(ask("export", {"kind": kind, **fields}, form="json")["text"])["answer"]
    theirs = json.loads(problem.solution.derivation(**{"ask": problem.ask} if problem.ask else {}).json())["answer"]
    assert ours == theirs


@pytest.mark.parametrize(
    "text",
    [
        "t\th\n1\t2,5\n2\t2,5\n3\t4,5\n",
        "1\t2.5\r\n2\t2.5\r\n9\t\r\n\r\n3\t4.5",
        "(1, 2.5), (2, 2.5), (3, 4.5)",
        "y\tx\n2.5\t1\n2.5\t2\n4.5\t3",
        "t\t1\t2\t3\nh\t2.5\t2.5\t4.5",
    ],
)
def test_columns_pasted_from_a_spreadsheet(text):
    assert str(ep.fit(points=text).function) == "x + 7/6"


def test_a_pasted_thousands_mark_is_not_guessed_at():
    assert "thousands" in ask("page", {"kind": "fit", "points": "1\t1,250\n2\t3"})["error"]


YEARS = {"kind": "fit", "points": "(2018, 10), (2019, 12), (2020, 15), (2021, 16)"}
LINE = {"A": "1 0; 1 1; 1 2", "b": "6 0 1"}


@pytest.mark.parametrize(
    ("fields", "name", "value", "verdict"),
    [
        (YEARS, "function", "y = -4227.7 + 2.1x", "Correct."),
        (YEARS, "function", "y = -4228 + 2.1x", "Correct, up to rounding."),
        (YEARS, "function", "y = -4200 + 2.1x", "Not correct."),
        (LINE, "x_hat", "x1 = 29/6, x2 = -5/2", "Correct."),
        (LINE, "x_hat", "4.83 -2.5", "Correct, up to rounding."),
        (LINE, "x_hat", "4.85 -2.5", "Not correct."),
        (LINE, "null_basis", "none", "Correct."),
    ],
)
def test_the_check_takes_a_decimal_only_if_it_is_rounded_correctly(fields, name, value, verdict):
    assert ask("check", fields, name=name, value=value)["text"].startswith(verdict)


def test_equations_over_an_old_right_side_are_told_to_drop_it():
    assert "leave it out" in ask("page", {"A": "x + y = 2\nx - y = 1", "b": "2 2 4"})["error"]


def test_a_field_is_shown_as_it_is_read():
    assert ask("preview", {"A": "1/2 sqrt(2)"}, name="A")["html"].count("<msqrt>") == 1
    assert ask("preview", {"A": "1 2; 3"}, name="A")["field"] == "A"


TEXTS = [
    "",
    "0",
    "2",
    "-1",
    "1 2",
    "1 2; 3 4",
    "x",
    "x = 1",
    "yes",
    "qr",
    "full",
    "1/0",
    "(1, 2)",
    "a\tb",
    "<b>",
    "oo",
    "P",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_any_link_gives_a_page_or_a_message(name, data):
    sheet = SHEETS[SAMPLES[name]["kind"]]
    names = st.sampled_from([given.name for given in (*sheet.inputs, *sheet.telling, *forms.STYLE)])
    changes = data.draw(
        st.dictionaries(names, st.lists(st.sampled_from(TEXTS), min_size=1, max_size=2), min_size=1, max_size=2)
    )
    assert ask("page", SAMPLES[name] | changes).keys() & {"html", "error"}
    assert ask("preview", SAMPLES[name] | changes, name=min(changes)).keys() & {"html", "error"}


@pytest.mark.parametrize("kind", ["qr", "projector", "pinv"])
@pytest.mark.parametrize("text", ["{(1,2,2),(3,4,5)}", "(1,2,2),(3,4,5)", "1 2 3"])
def test_a_preview_is_what_the_solver_reads(kind, text):
    preview, page = ask("preview", {"kind": kind, "A": text}, name="A"), ask("page", {"kind": kind, "A": text})
    assert preview.get("html") == page.get("read", {}).get("A")
