"""The answer to each request of the page. Both are JSON."""

import json
import re
from typing import Any

from flint import fmpq

from exactproj.browser import forms, posing
from exactproj.browser.posing import Fields
from exactproj.errors import InputError, VerificationError
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.publishing import formats
from exactproj.publishing.derivation import Derivation
from exactproj.reading.equations import are_equations
from exactproj.reading.reader import Reader
from exactproj.render import html
from exactproj.render.style import Style
from exactproj.topics.records import Form

LATER = {"sympy": "sympy", "mpmath": "sympy", "numpy": "numpy"}  # each module, and the bundle that is fetched for it
ABSENT = ("polars", "matplotlib", "python_calamine")
PREVIEWED = 20_000  # characters

_latest: dict[str, Any] = {}  # the last problem, since its picture, check and exports follow it


@isolated
def respond(request: str) -> str:
    """A reply with `needs` asks for a bundle, and then for the same request again."""
    asked = json.loads(request)
    action, fields = ACTIONS[asked.pop("action")], asked.pop("fields")
    try:
        return json.dumps(action(fields, **asked))
    except ModuleNotFoundError as error:
        if error.name not in (*LATER, *ABSENT):
            raise
        return json.dumps({"needs": LATER[error.name]} if error.name in LATER else {"error": posing.NEEDS_THE_PACKAGE})
    except (InputError, VerificationError) as error:
        return json.dumps({"error": _without_flags(str(error)), "field": re.findall(r"\w*", str(error))[0]})
    except MemoryError, RecursionError:
        return json.dumps({"error": "this problem is too large for the browser; the installed package may manage it"})


def _page(fields: Fields) -> dict[str, Any]:
    result, is_question = _result(fields), fields.get("show") == ["question"]
    page = _question(fields) if is_question else _derivation(fields)
    given = result.given if hasattr(result, "topic") else None
    read = (
        {name: _typeset(M, given.reader) for name, M in given.arguments.items() if isinstance(M, Mat)} if given else {}
    )
    has_picture = not is_question and getattr(result, "has_picture", False)
    goals = result.goals(" ".join(fields.get("ask", ())) or None) if given else ()
    return {"html": page.written("html", fragment=True), "has_picture": has_picture, "read": read, "goals": goals}


def _preview(fields: Fields, name: str) -> dict[str, Any]:
    """One field, typeset as it is read. What is not a matrix by itself has no preview."""
    kind, sheet = posing.sheet_of(fields)
    arguments = posing.keywords(fields, sheet.inputs)
    given, text = next((given for given in sheet.inputs if given.name == name), None), arguments.get(name)
    if not given or given.form not in (Form.MATRIX, Form.VECTOR) or name == "points" or "on" in arguments:
        return {"html": ""}
    if not isinstance(text, str) or len(text) > PREVIEWED or are_equations(text):
        return {"html": ""}
    reader = Reader(arguments.get("floats", "decimal"), arguments.get("symbols"))
    if name == "vectors":
        return {"html": _typeset(reader.vectors(text, name), reader)}
    flat = "column" if kind == "projector" or name != "A" else ""
    return {"html": _typeset(reader.matrix(text, name, flat=flat, spanning=given.is_spanning), reader)}


def _typeset(M: Mat, reader: Reader) -> str:
    return html.matrix_as_mathml(M, reader.field, has_decimals=reader.saw_decimals)


def _picture(fields: Fields) -> dict[str, Any]:
    from exactproj.browser.pictures import plain

    return plain(_result(fields).scene(), _style(fields).letters)


def _check(fields: Fields, name: str, value: str) -> dict[str, Any]:
    if not value.strip():
        raise InputError("type your answer first")
    result = _result(fields)
    if not hasattr(result, "topic") or name not in result.topic.named:
        raise InputError(f"there is no {name} to check")
    from exactproj.teaching.checking import answers_of, judge

    answers, claim = answers_of(result), {name: value}
    verdict = judge(answers, claim, fmpq(1, 100), False, to_last_digit=True)
    is_rounded = verdict.correct and (answers.in_balls or not judge(answers, claim, None, False))
    return {"correct": verdict.correct, "text": "Correct, up to rounding." if is_rounded else str(verdict)}


def _export(fields: Fields, form: str) -> dict[str, Any]:
    return {"text": _derivation(fields).written(form), "suffix": formats.named(form).suffix}


def _exercise(fields: Fields, seed: int) -> dict[str, Any]:
    return {"fields": posing.exercise(fields, seed)}


def _result(fields: Fields) -> Any:
    kind, sheet = posing.sheet_of(fields)
    key = json.dumps([kind, *(fields.get(given.name) for given in sheet.inputs)])
    if key not in _latest:
        _latest.clear()
        _latest[key] = posing.solved(fields)
    return _latest[key]


def _derivation(fields: Fields) -> Derivation:
    kind, sheet = posing.sheet_of(fields)
    telling = posing.keywords(fields, sheet.telling) | ({} if kind == "prove" else {"plot": False})
    derivation: Derivation = _result(fields).derivation(**telling, style=_style(fields))
    return derivation


def _question(fields: Fields) -> Derivation:
    telling = posing.keywords(fields, [given for given in posing.sheet_of(fields)[1].telling if given.name == "ask"])
    question: Derivation = _result(fields).question(_style(fields), **telling)
    return question


def _style(fields: Fields) -> Style:
    return Style(**posing.keywords(fields, forms.STYLE))


def _without_flags(message: str) -> str:
    """Advice names both a keyword and an option of the command. On the page, the keyword is a field."""
    return re.sub(r" \(--[^()]*\)", "", message)


ACTIONS: dict[str, Any] = {
    "page": _page,
    "preview": _preview,
    "picture": _picture,
    "check": _check,
    "export": _export,
    "exercise": _exercise,
}
