"""The fields of each topic on the web page, from its record."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from exactproj.render.style import CHOICES
from exactproj.topics import TOPICS, options
from exactproj.topics.records import Form, Input, Output, Sample, Topic

# These are about files, which only the installed package reads.
INSTALLED = {"data", "formula", "missing", "dates", *(given.name for given in options.FILES)}
TYPESET = {"x_hat": "x̂", "AtA": "AᵀA", "Atb": "Aᵀb", "pinv": "A⁺", "S": "Σ", "null_basis": "a basis of the null space"}
DETAIL = Input("detail", Form.TEXT, "how much is shown", choices=options.DETAILS)
STYLE = (
    *(Input(name, Form.TEXT, "", choices=choices) for name, choices in CHOICES.items()),
    *(Input(name, Form.TEXT, "its letter") for name in ("matrix", "vector", "projection", "error")),
    Input("digits", Form.WHOLE, "of a decimal"),
)


class Sheet(NamedTuple):
    """The form of one kind of problem."""

    title: str
    summary: str
    inputs: tuple[Input, ...]
    telling: tuple[Input, ...]
    samples: tuple[Sample, ...]
    outputs: tuple[Output, ...] = ()  # that can be checked
    practices: tuple[str, ...] = ()


PROVE = Sheet(
    "Prove or refute",
    "a statement about matrices of every size",
    (
        Input("claim", Form.TEXT, "such as QQ' = I; a chain a = b = c is judged link by link", required=True),
        Input("given", Form.TEXT, "what is assumed, one to a line", arity="+"),
    ),
    (DETAIL,),
    (
        Sample("A reflection", {"claim": "I - 2P is orthogonal", "given": "P is a projection"}),
        Sample("True or false?", {"claim": "QQ' = I", "given": "Q has orthonormal columns"}),
        Sample("Find the slip", {"claim": "(A + B)^2 = A^2 + AB + BA + B^2 = A^2 + 2AB + B^2"}),
    ),
    practices=("prove",),
)


def _of_topic(topic: Topic) -> Sheet:
    method = (
        [Input("method", Form.TEXT, "the route to the answer", choices=topic.routes)] if len(topic.routes) > 1 else []
    )
    return Sheet(
        topic.title or topic.name,
        topic.summary,
        tuple(given for given in topic.inputs if given.name not in INSTALLED),
        (*method, DETAIL, options.ASK, options.PROOFS, *topic.telling),
        topic.samples,
        (*topic.outputs, *topic.working),
        tuple(practice.kind for practice in topic.practices),
    )


def sheets() -> dict[str, Sheet]:
    return {name: _of_topic(topic) for name, topic in TOPICS.items()} | {"prove": PROVE}


def catalogue() -> dict[str, Any]:
    """What the page builds its forms from."""
    return {
        kind: {
            "title": sheet.title,
            "summary": sheet.summary,
            "fields": list(_fields(sheet)),
            "samples": [sample._asdict() for sample in sheet.samples],
            "outputs": {output.name: _label(output) for output in sheet.outputs},
            "has_practice": bool(sheet.practices),
        }
        for kind, sheet in sheets().items()
    }


def _label(output: Output) -> str:
    return TYPESET.get(output.name) or re.sub(r" \{.*", "", output.words) or output.name.replace("_", " ")


def _fields(sheet: Sheet) -> Iterator[dict[str, Any]]:
    """An input stands in front if a sample has it. The rest are folded away."""
    usual = {name for sample in sheet.samples for name in sample.inputs} | {"method", "detail"}
    for group, inputs in (("more", sheet.inputs), ("telling", sheet.telling), ("style", STYLE)):
        for given in inputs:
            is_block = given.form is Form.MATRIX or given.name == "given"
            yield {
                "name": given.name,
                "help": re.sub(
                    r"(a column|columns of the table)[^:]*, or else values", "values", given.help.replace("--", "")
                ),
                "group": "main" if given.required or given.name in usual else group,
                "lines": 2 if given.name == "b" else 4 if is_block else 1,
                "parts": given.placeholder if given.arity == 2 else (),
                "count": given.arity if isinstance(given.arity, int) else 1,
                "choices": ("yes", "no") if given.form is Form.FLAG else given.choices,
            }
