"""The text of a form's fields as a solved problem, and a fresh exercise as the text of those fields."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import exactproj as ep
from exactproj import deferred_sympy as sp
from exactproj.browser import forms
from exactproj.errors import InputError, quoted
from exactproj.topics import TOPICS
from exactproj.topics.records import Form, Input

type Fields = Mapping[str, Sequence[str]]  # as in a link, a name may stand twice

NEEDS_THE_PACKAGE = "this needs the installed package, since the page reads no files, dates or formulas in columns"
TRUTHS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def sheet_of(fields: Fields) -> tuple[str, forms.Sheet]:
    kind, sheets = " ".join(fields.get("kind", ["solve"])), forms.sheets()
    if kind not in sheets:
        raise InputError(f"kind: expected one of {', '.join(sheets)}, not {quoted(kind)}")
    known = {"kind", "show", *(given.name for given in (*sheets[kind].inputs, *sheets[kind].telling, *forms.STYLE))}
    if unknown := sorted(fields.keys() - known):
        raise InputError(
            f"{unknown[0]}: {NEEDS_THE_PACKAGE}"
            if unknown[0] in forms.INSTALLED
            else f"{kind} has no {quoted(unknown[0])}"
        )
    return kind, sheets[kind]


def solved(fields: Fields) -> Any:
    kind, sheet = sheet_of(fields)
    arguments = keywords(fields, sheet.inputs)
    if missing := [given.name for given in sheet.inputs if given.required and given.name not in arguments]:
        raise InputError(f"{missing[0]}: it is empty")
    if kind == "fit" and not arguments.keys() & {"points", "y"}:
        raise InputError("points: it is empty")
    return (ep.prove if kind == "prove" else TOPICS[kind].function)(**arguments)


def keywords(fields: Fields, inputs: Sequence[Input]) -> dict[str, Any]:
    """Those that are filled in, as the library takes them."""
    for given in inputs:
        if given.arity == 2 and sorted(bool(text.strip()) for text in fields.get(given.name, ())) == [False, True]:
            raise InputError(f"{given.name}: fill in both boxes")
    filled = {
        given: texts for given in inputs if (texts := [text for text in fields.get(given.name, ()) if text.strip()])
    }
    return {given.name: _value(given, texts) for given, texts in filled.items()}


def _value(given: Input, texts: list[str]) -> Any:
    text = "\n".join(texts).strip("\n ")
    if given.arity == 2:
        pair = (
            texts if len(texts) > 1 or given.form is not Form.SCALAR else re.split(r"\s*,\s*|\s+", text.strip("()[]"))
        )
        if len(pair) != 2:
            raise InputError(f"{given.name}: expected two values")
        return tuple(pair)
    if given.form is Form.FLAG and text.lower() in TRUTHS:
        return TRUTHS[text.lower()]
    if given.form is Form.WHOLE and re.fullmatch("[0-9]{1,9}", text):
        return int(text)
    if given.form in (Form.FLAG, Form.WHOLE):
        raise InputError(f"{given.name}: expected {'a whole number' if given.form is Form.WHOLE else 'yes or no'}")
    return text.splitlines() if given.name == "given" else text


def exercise(fields: Fields, seed: int) -> dict[str, list[str]]:
    from exactproj.teaching import true_or_false
    from exactproj.teaching.exercising import Source

    kind, sheet = sheet_of(fields)
    if kind == "prove":
        statement = next(true_or_false.questions(seed))
        return {"claim": [statement.claim], "given": statement.given}
    if not sheet.practices:
        raise InputError(f"there are no exercises on {sheet.summary}")
    source = Source(sheet.practices[seed % len(sheet.practices)], None, None)
    arguments = source.maker.arguments(next(source.drafts(seed)))
    if kind == "fit":
        arguments["points"] = ", ".join(f"({x}, {y})" for x, y in zip(arguments.pop("x"), arguments.pop("y")))
    arguments["ask"] = " ".join(source.maker.ask or ())
    return {
        name: list(map(_typed, value if isinstance(value, tuple) else [value])) for name, value in arguments.items()
    }


def _typed(value: Any) -> str:
    if sp.made(value, "MatrixBase"):
        return "\n".join(" ".join(map(str, row)) for row in value.tolist())
    if sp.made(value, "Eq"):
        constant, rest = (value.lhs - value.rhs).as_coeff_Add()
        return f"{rest} = {-constant}"
    return ", ".join(map(_typed, value)) if isinstance(value, list) else str(value).replace("**", "^")
